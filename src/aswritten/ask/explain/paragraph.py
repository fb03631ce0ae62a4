"""Presents paragraphs: their words, their place in the book and their amendments."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from aswritten.ask.cite import Citation, citation_of
from aswritten.ask.explain.blocks_of_text import GAP, Blocks, Sentence, Table, items
from aswritten.i18n.messages import Messages
from aswritten.light_dataclass import dataclass
from aswritten.project.catalogue import Catalogue
from aswritten.project.labels import Labels
from aswritten.texts.rich_text import RichText, Run, Runs, plain

Amendments = Iterable[Mapping[str, Any]]
_MOST_IN_FULL = 3


def confirmation_in_words(say: Messages, ruling: Mapping[str, str]) -> str:
    who = say("Confirmed by {by}, {date}", by=ruling["by"], date=ruling["date"])
    return f"{who}. {say.pair(say('Why'), ruling['why'])}"


@dataclass(frozen=True)
class Paragraphs:
    catalogue: Catalogue
    say: Messages
    brief: bool = False
    """Whether to give the short form, for a forum or a chat."""

    def citations(self, ids: Iterable[str]) -> list[Citation]:
        """Look up each paragraph once. An amendment's id stands for the paragraph that it amends."""
        found = (citation_of(self.catalogue, id, self.say) for id in dict.fromkeys(ids))
        return list({each.id: each for each in found if each}.values())

    def grounds(self, deciding: Sequence[str], amendments: Amendments, *, estimated: bool = False) -> Blocks:
        """Present the deciding paragraph, name the rest, and add the amendments to any other paragraph."""
        found = self.citations(deciding)
        citations = found[: _MOST_IN_FULL if estimated else 1]
        for position, citation in enumerate(citations):
            yield GAP
            if estimated and not position:
                yield Sentence(
                    self.say("The rule does not say which of its paragraphs decides here:"), "aside"
                )
            yield from self.paragraph(citation)
        if further := [each.id for each in found[len(citations) :]]:
            yield from items([f"{self.say('See also')} {', '.join(further)}"], "aside", 2)
        others = (each for each in amendments if all(each["amends"] != one.id for one in citations))
        yield from items((f"{self._amendment(each)} ({each['amends']})" for each in others), "doubtful", 2)

    def paragraph(self, citation: Citation, marker: str = "") -> Blocks:
        labels = self.labels(citation.book)
        if not self.brief:
            headings = " > ".join(map(labels.heading, citation.headings))
            title = " ".join(filter(None, (citation.number, headings)))
            yield Sentence(title or labels.title(), "strong", marker=marker)
        yield from self._quote(citation)
        yield from (Sentence(text, None, 2, "quote") for text in self._words(citation))
        if other := citation.id_is_number_of:
            renumbered = self.say(
                "Caution: the id {id} is from an earlier edition. Rule {number} is now {other}.",
                id=citation.id,
                number=citation.id.partition(":")[2],
                other=other,
            )
            yield Sentence(renumbered, "doubtful", 2)
        if citation.id in self.catalogue.differing and not self.brief:
            differs = self.say("Your copy of the text reads differently here, so it is not quoted.")
            yield Sentence(differs, "doubtful", 2)
        yield Sentence(citation.citation, "aside", 2, "source", link=citation.link)
        yield from items(map(self._amendment, citation.amendments), "doubtful", 2)

    def cautions(self, amendments: Amendments, unreviewed: Iterable[str]) -> list[str]:
        """Warn where the result may lag behind the book. An FAQ entry only explains, so it never does."""
        changed = (
            self.say(
                "Caution: a new edition changed or removed {id}, and what rests on it has not been reviewed.",
                id=id,
            )
            for id in unreviewed
        )
        lagging = (
            self.say(
                "Caution: no rule follows the amendment {id} yet, so it may overturn this result.",
                id=each["id"],
            )
            for each in amendments
            if each["kind"] != "faq" and not each["encoded"]
        )
        return [*changed, *lagging]

    def labels(self, book: str) -> Labels:
        return Labels(self.catalogue.books[book], self.say.language)

    def _amendment(self, amendment: Mapping[str, str]) -> str:
        origin = f"{self.say.name_of(amendment['kind'])} ({amendment['author']}, {amendment['date']})"
        return self.say.pair(origin, amendment["text"])

    def _quote(self, citation: Citation) -> Blocks:
        """Present the book's own words as it sets them, and then their footnotes."""
        index = self.catalogue.books[citation.book].index
        entry = index.by_id[citation.id]
        for each in (entry, *index.footnotes(entry)) if citation.quote else ():
            if words := self.catalogue.quotes.get(each.id):
                yield from self._rich(each.rich(words))

    def _rich(self, rich: RichText) -> Blocks:
        def with_marks(runs: Runs) -> list[Run]:
            notes = {run: self.catalogue.paragraph(run.target) for run in runs if run.note}
            return [Run(f"[{note.entry.markup.mark}]") if (note := notes.get(run)) else run for run in runs]

        markup = rich.markup
        if rich.rows:
            yield Table([[plain(with_marks(cell)) for cell in row] for row in rich.rows], markup.head_rows, 2)
            return
        opening, _, closing = self.say("“{text}”", text="\0").partition("\0")
        mark = markup.mark.strip("•") and (f"[{markup.mark}] " if markup.footnote else f"{markup.mark} ")
        runs = [Run(mark + opening), *with_marks(rich.runs), Run(closing)]
        yield Sentence(plain(runs), None, 2, "quote", runs=runs if markup.spans else ())

    def _words(self, citation: Citation) -> list[str]:
        say, book = self.say, self.catalogue.books[citation.book]
        words = (
            [say("This section is empty: the book has the heading, but no text.")] if citation.empty else []
        )
        helps = say.language != book.language and book.paragraphs[citation.id].restatement.get(say.language)
        if citation.translation:
            words.append(say.pair(say("Official translation"), say("“{text}”", text=citation.translation)))
        elif citation.text and (not (words or citation.quote) or (helps and not citation.empty)):
            label = say("Translation") if book.is_translated(citation.id) else say("Restated")
            label = say("Restated by a language model") if book.model_written else label
            words.append(say.pair(label, citation.text.replace("\n", " ")))
        if words or citation.quote:
            return words
        return [say("The text is not at hand, and there is no restatement. Look it up in the book.")]
