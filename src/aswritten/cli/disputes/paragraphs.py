"""Shows a paragraph: its words, its place and its amendments, and for `cite` all that rests on it."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from aswritten.cli.disputes.pasting import Paste
from aswritten.cli.disputes.screen import Screen
from aswritten.project.labels import Labels, stand_in
from aswritten.rulings.citing import Citation, citation_of, in_language
from aswritten.rulings.command_lines import ask_words
from aswritten.rulings.library import Library
from aswritten.rulings.outline import Declared
from aswritten.rulings.phrases import say
from aswritten.rulings.spelling import labels_of, word_starts

Amendments = Iterable[Mapping[str, Any]]


class Paragraphs:
    def __init__(self, library: Library, language: str) -> None:
        self._library, self._language = library, language

    def citations(self, ids: Iterable[str]) -> list[Citation]:
        """An amendment's id stands for the paragraph that it amends."""
        found = (citation_of(self._library, id, self._language) for id in dict.fromkeys(ids))
        return list({each.id: each for each in found if each}.values())

    def show_grounds(self, screen: Screen, deciding: Sequence[str], amendments: Amendments) -> None:
        for citation in self.citations(deciding):
            screen.gap()
            self.show(screen, citation)
        for line in self._others(amendments, deciding):
            screen.line(line, indent=2, hang=2, style="yellow")

    def paste_grounds(self, paste: Paste, deciding: Sequence[str], amendments: Amendments) -> None:
        for citation in self.citations(deciding):
            self.paste(paste, citation)
        paste.items(self._others(amendments, deciding))

    def show_caution(self, screen: Screen, citation: Citation) -> None:
        if citation.unreviewed:
            screen.line(self._say("unreviewed", id=citation.id), indent=2, style="red")

    def show(self, screen: Screen, citation: Citation, *, prefix: str = "") -> None:
        labels = self._labels(citation.book)
        title = " ".join(filter(None, (citation.number, labels.heading(citation.heading))))
        screen.line(f"{prefix}{title or labels.title()}", style="bold", hang=len(prefix))
        for text in self._words(citation):
            for row in text.split("\n") if citation.quote and citation.quote in text else [text]:
                screen.line(row, indent=2)
        if citation.id in self._library.differing:
            screen.line(self._say("differs"), indent=2, style="yellow")
        screen.line(citation.citation, indent=2, style="dim")
        for amendment in citation.amendments:
            screen.line(self.amendment(amendment), indent=2, hang=2, style="yellow")

    def paste(self, paste: Paste, citation: Citation) -> None:
        for text in self._words(citation):
            paste.quote(text)
        paste.source(citation.citation, citation.link)
        paste.items([self.amendment(each) for each in citation.amendments])

    def amendment(self, amendment: Mapping[str, str]) -> str:
        origin = f"{self._say(amendment['kind'])} ({amendment['author']}, {amendment['date']})"
        return self._say("pair", name=origin, value=amendment["text"])

    def _others(self, amendments: Amendments, deciding: Iterable[str]) -> list[str]:
        """An answer shows all that bear on it, also those on paragraphs that it does not show."""
        shown = {each.id for each in self.citations(deciding)}
        return [
            f"{self.amendment(each)} ({each['amends']})" for each in amendments if each["amends"] not in shown
        ]

    def cautions(self, amendments: Amendments, unreviewed: Iterable[str]) -> list[str]:
        """Where the result may lag behind the book. An FAQ entry only explains, so it needs none."""
        lagging = (each for each in amendments if each["kind"] != "faq" and not each["encoded"])
        changed = [self._say("unreviewed", id=id) for id in unreviewed]
        return changed + [self._say("not encoded", id=each["id"]) for each in lagging]

    def show_surroundings(self, screen: Screen, citation: Citation, shown: set[str]) -> None:
        """`shown` holds the rules and questions that stand higher on the screen, and gains these."""
        if citation.no_rule and not citation.empty:
            screen.line(self._say(citation.no_rule), indent=2)
        for note in citation.notes:
            screen.line(self._pair("note", note), indent=2, hang=2)
        for question in self._library.citing("question", citation.id):
            if question.name not in shown:
                self._show_question(screen, question)
        for id in citation.see_also:
            if other := citation_of(self._library, id, self._language):
                gist = other.text or other.quote or other.heading
                gist = textwrap.shorten(gist, screen.width - 4, placeholder=" …")
                screen.line(f"{self._say('see also')} {other.id}", indent=2, hang=2)
                screen.line(gist, indent=4, style="dim")
        shown.update(citation.questions)

    def show_surroundings_briefly(self, screen: Screen, citation: Citation, shown: set[str]) -> None:
        for question in self._library.citing("question", citation.id):
            if question.name not in shown:
                self._show_question(screen, question, with_readings=False)
        if citation.see_also:
            screen.line(f"{self._say('see also')} {', '.join(citation.see_also)}", indent=2, hang=2)
        shown.update(citation.questions)

    def show_rules(
        self, screen: Screen, citation: Citation, shown: set[str], *, query: str, examples: int
    ) -> None:
        """Those that the query speaks of come first, and the first few with a command to adapt."""

        def shared_words(rule: Declared) -> int:
            titles = labels_of(
                self._library.books[rule.book], "rules", rule.short_name, language=self._language
            )
            return max(len(word_starts(query) & word_starts(each)) for each in (rule.name, *titles))

        rules = sorted(self._library.citing("rule", citation.id), key=shared_words, reverse=True)
        for position, rule in enumerate(rules):
            title = self._pair("rule", self._labels(rule.book).rule(rule.short_name))
            if rule.name in shown or position >= examples:
                screen.line(f"{title} ({rule.name})", indent=2, hang=2)
            else:
                screen.line(title, indent=2, hang=2)
                screen.command(self.example_words(rule.name, citation.id), indent=4)
                shown.add(rule.name)

    def example_words(self, rule: str, paragraph: str | None = None) -> list[str]:
        examples = [each for each in self._library.examples.get(rule, ()) if each.result is not None]
        best = min(examples, key=lambda each: each.paragraph != paragraph, default=None)
        return ask_words(rule, best.facts if best else {}, yes_no=(self._say("yes"), self._say("no")))

    def _words(self, citation: Citation) -> list[str]:
        book = self._library.books[citation.book]
        words = [self._say("empty")] if citation.empty else []
        if citation.quote:
            words.append(self._say("quoted", text=citation.quote))
        paragraph = book.paragraphs[citation.id]
        helps = self._language != book.language and paragraph.restatement.get(self._language)
        if citation.text and (not words or (helps and not citation.empty)):
            words.append(self._pair("restated by model" if book.model_written else "restated", citation.text))
        return words or [self._say("no words")]

    def _show_question(self, screen: Screen, question: Declared, *, with_readings: bool = True) -> None:
        book, name = self._library.books[question.book], question.short_name
        ruling = book.rulings.get(name)
        text = self._pair(
            "ruled question" if ruling else "open question", self._labels(book.id).question(name)
        )
        screen.line(text, indent=2, hang=2)

        def reading(member: str) -> str:
            return book.label("values", f"{name}.{member}", language=self._language) or stand_in(member)

        if ruling is None:
            for member in question.parts if with_readings else ():
                screen.line(f"• {reading(member)}", indent=4, hang=2)
            return
        who = self._say("ruled", by=ruling.by, date=ruling.date.isoformat())
        screen.line(
            self._say("pair", name=who, value=reading(ruling.reading)), indent=4, hang=2, style="yellow"
        )
        screen.line(self._pair("why", in_language(ruling.why, self._language, book) or ""), indent=4, hang=2)

    def _labels(self, book: str) -> Labels:
        return Labels(self._library.books[book], self._language)

    def _say(self, key: str, /, **values: object) -> str:
        return say(self._language, key, **values)

    def _pair(self, key: str, value: str) -> str:
        return self._say("pair", name=self._say(key), value=value)
