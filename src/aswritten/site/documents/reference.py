"""Lists every page of the reference in every language, and finds the page that a link leads to."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from aswritten.project.urls import paragraph_anchor
from aswritten.reference.addresses import event_folder
from aswritten.reference.chapters import anchors_in
from aswritten.reference.contents import Contents
from aswritten.reference.events import EventContents
from aswritten.site.documents import (
    book,
    chapter_pages,
    claim_cards,
    errata_page,
    home,
    procedure,
    questions,
    rule,
    source_code,
)
from aswritten.site.documents.overlay import EventCode, Overlay
from aswritten.site.documents.page import Page
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.shown_code import ShownCode

PAGES: tuple[Callable[[Parts], Iterable[Page]], ...] = (
    book.pages,
    chapter_pages.pages,
    questions.pages,
    claim_cards.pages,
    errata_page.pages,
    procedure.pages,
    rule.pages,
    source_code.pages,
)
"""On paper, a book's pages stand in this order."""


def _pages(parts: Parts) -> Iterator[Page]:
    return (page for pages in PAGES for page in pages(parts))


class Document(NamedTuple):
    page: Page
    parts: Parts
    base: str
    """The language's folder, such as "de/". It is empty for the pages that have no language."""

    @property
    def path(self) -> str:
        return self.base + self.page.name

    @property
    def parent(self) -> str | None:
        """The page under which this one stands on paper: its event's or its book's first."""
        folder = self.parts.folder or (f"{self.page.book.id}/" if self.page.book else None)
        first = folder and f"{self.base}{folder}index"
        return first if first != self.path else None


class Reference:
    def __init__(self, contents: Contents, title: str | None = None) -> None:
        self.contents, self._title = contents, title
        code = ShownCode(contents)
        self.parts = {language: Parts(contents, language, code) for language in contents.languages}
        self._chapter_of = {
            (f"{id}/index", paragraph_anchor(each)): chapter.page
            for id in contents.books
            for chapter in code.chapters(id)
            for each in anchors_in(contents, chapter)
        }
        self.main = self.parts[contents.main_language]
        self.documents: dict[str, Document] = {}
        """Each page by its path from the top of the site, without a suffix."""
        for page in home.gateways(self.main, self.parts.values(), self.title(self.main)):
            self.documents[page.name] = Document(page, self.main, "")
        events = [EventContents(contents, id) for id in contents.report.events]
        codes = {each: EventCode(each, code) for each in events}
        for language, parts in self.parts.items():
            at_events = [Parts(each, language, codes[each], event_folder(each.id)) for each in events]
            usual = {page.name: page for page in _pages(parts)}
            self.add(parts, [home.home_page(parts, self.title(parts), at_events), *usual.values()])
            for each in at_events:
                self.add(each, Overlay(each, _pages(each), usual, code).pages())

    def add(self, parts: Parts, pages: Iterable[Page]) -> None:
        for page in pages:
            moved = replace(page, name=parts.folder + page.name)
            document = Document(moved, parts, f"{parts.view.language}/")
            self.documents[document.path] = document

    def title(self, parts: Parts) -> str:
        books = list(self.contents.books.values())
        return self._title or (parts.view.title(books[0]) if len(books) == 1 else parts.say("Rules"))

    def locate(self, origin: Document, address: str) -> tuple[str, str]:
        """Returns the path of the page that a link leads to, and the link's fragment as it is written.

        On an event's page, that is the event's own page if there is one, unless the address starts with "/".
        """
        file, _, fragment = address.partition("#")
        if not file:
            return origin.path, fragment
        name = unquote(file).removesuffix(".html")
        if chapter := self._chapter_of.get((name.removeprefix("/"), unquote(fragment))):
            return origin.base + chapter, fragment
        nearer = origin.base + origin.parts.folder + name
        return nearer if nearer in self.documents else origin.base + name.removeprefix("/"), fragment
