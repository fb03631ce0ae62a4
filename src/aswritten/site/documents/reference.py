"""Lists every page of the reference in every language, and finds the page that a link leads to."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from aswritten.reference.contents import Contents
from aswritten.site.documents import book, claim_cards, home, questions, rule, source_code
from aswritten.site.documents.page import Page
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.shown_code import ShownCode

PAGES: tuple[Callable[[Parts], Iterable[Page]], ...] = (
    book.pages,
    questions.pages,
    claim_cards.pages,
    rule.pages,
    source_code.pages,
)
"""On paper, a book's pages stand in this order."""


class Document(NamedTuple):
    page: Page
    parts: Parts
    base: str
    """The language's folder, such as "de/". It is empty for the pages that have no language."""

    @property
    def path(self) -> str:
        return self.base + self.page.name


class Reference:
    def __init__(self, contents: Contents, title: str | None = None) -> None:
        self.contents, self._title = contents, title
        code = ShownCode(contents)
        self.parts = {language: Parts(contents, language, code) for language in contents.languages}
        self.main = self.parts[contents.main_language]
        self.documents: dict[str, Document] = {}
        """Each page by its path from the top of the site, without a suffix."""
        for page in home.gateways(self.main, self.parts.values(), self.title(self.main)):
            self.documents[page.name] = Document(page, self.main, "")
        for parts in self.parts.values():
            self.add(parts, [home.home_page(parts, self.title(parts))])
            self.add(parts, (page for pages in PAGES for page in pages(parts)))

    def add(self, parts: Parts, pages: Iterable[Page]) -> None:
        for page in pages:
            moved = replace(page, name=parts.folder + page.name)
            document = Document(moved, parts, f"{parts.view.language}/")
            self.documents[document.path] = document

    def title(self, parts: Parts) -> str:
        books = list(self.contents.books.values())
        return self._title or (parts.view.title(books[0]) if len(books) == 1 else parts.say("Rules"))

    def locate(self, origin: Document, address: str) -> tuple[str, str]:
        """Returns the path of the page that a link leads to, and the link's fragment as it is written."""
        file, _, fragment = address.partition("#")
        if not file:
            return origin.path, fragment
        name = unquote(file).removesuffix(".html")
        nearer = origin.base + origin.parts.folder + name
        return nearer if nearer in self.documents else origin.base + name, fragment
