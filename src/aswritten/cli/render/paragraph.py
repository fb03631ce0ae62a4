"""Shows a paragraph: its words, its place and its amendments."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from aswritten.ask.cite import Citation, citation_of
from aswritten.cli.render.paste import Paste
from aswritten.cli.screen import Screen
from aswritten.i18n.messages import Messages
from aswritten.project.catalogue import Catalogue
from aswritten.project.labels import Labels

Amendments = Iterable[Mapping[str, Any]]


class Paragraphs:
    def __init__(self, catalogue: Catalogue, say: Messages) -> None:
        self._library, self.say = catalogue, say

    def citations(self, ids: Iterable[str]) -> list[Citation]:
        """An amendment's id stands for the paragraph that it amends."""
        found = (citation_of(self._library, id, self.say) for id in dict.fromkeys(ids))
        return list({each.id: each for each in found if each}.values())

    def show_grounds(
        self, screen: Screen, deciding: Sequence[str], amendments: Amendments, *, estimated: bool = False
    ) -> None:
        for position, citation in enumerate(self.citations(deciding)):
            screen.gap()
            if estimated and not position:
                screen.line(self.say("Several paragraphs bear on this. Probably decisive:"), style="dim")
            self.show(screen, citation)
        for line in self._others(amendments, deciding):
            screen.line(line, indent=2, hang=2, style="yellow")

    def paste_grounds(
        self, paste: Paste, deciding: Sequence[str], amendments: Amendments, *, estimated: bool = False
    ) -> None:
        if estimated:
            paste.plain(self.say("Several paragraphs bear on this. Probably decisive:"))
        for citation in self.citations(deciding):
            self.paste(paste, citation)
        paste.items(self._others(amendments, deciding))

    def show(self, screen: Screen, citation: Citation, *, prefix: str = "") -> None:
        labels = self.labels(citation.book)
        title = " ".join(filter(None, (citation.number, labels.heading(citation.heading))))
        screen.line(f"{prefix}{title or labels.title()}", style="bold", hang=len(prefix))
        for text in self._words(citation):
            for row in text.split("\n") if citation.quote and citation.quote in text else [text]:
                screen.line(row, indent=2)
        if citation.id in self._library.differing:
            screen.line(
                self.say("Your copy of the text reads differently here, so it is not quoted."),
                indent=2,
                style="yellow",
            )
        screen.line(citation.citation, indent=2, style="dim")
        for amendment in citation.amendments:
            screen.line(self.amendment(amendment), indent=2, hang=2, style="yellow")

    def paste(self, paste: Paste, citation: Citation) -> None:
        for text in self._words(citation):
            paste.quote(text)
        paste.source(citation.citation, citation.link)
        paste.items([self.amendment(each) for each in citation.amendments])

    def amendment(self, amendment: Mapping[str, str]) -> str:
        origin = f"{self.say.name_of(amendment['kind'])} ({amendment['author']}, {amendment['date']})"
        return self.say.pair(origin, amendment["text"])

    def _others(self, amendments: Amendments, deciding: Iterable[str]) -> list[str]:
        """An answer shows all that bear on it, also those on paragraphs that it does not show."""
        shown = {each.id for each in self.citations(deciding)}
        return [
            f"{self.amendment(each)} ({each['amends']})" for each in amendments if each["amends"] not in shown
        ]

    def cautions(self, amendments: Amendments, unreviewed: Iterable[str]) -> list[str]:
        """Where the result may lag behind the book. An FAQ entry only explains, so it needs none."""
        lagging = (each for each in amendments if each["kind"] != "faq" and not each["encoded"])
        changed = [
            self.say(
                "Caution: a new edition changed or removed {id}, and what rests on it has not been reviewed.",
                id=id,
            )
            for id in unreviewed
        ]
        return changed + [
            self.say(
                "Caution: no rule follows the amendment {id} yet, so it may overturn this result.",
                id=each["id"],
            )
            for each in lagging
        ]

    def _words(self, citation: Citation) -> list[str]:
        book = self._library.books[citation.book]
        words = (
            [self.say("This section is empty: the book has the heading, but no text.")]
            if citation.empty
            else []
        )
        if citation.quote:
            words.append(self.say("“{text}”", text=citation.quote))
        paragraph = book.paragraphs[citation.id]
        helps = self.say.language != book.language and paragraph.restatement.get(self.say.language)
        if citation.text and (not words or (helps and not citation.empty)):
            label = self.say("Restated by a language model") if book.model_written else self.say("Restated")
            words.append(self.say.pair(label, citation.text))
        return words or [
            self.say("The text is not at hand, and there is no restatement. Look it up in the book.")
        ]

    def labels(self, book: str) -> Labels:
        return Labels(self._library.books[book], self.say.language)
