"""Reads and caches everything about a project that can be known without running a rule."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem, Refusal
from aswritten.project import conversions, index, official, tomlfile
from aswritten.project.books import (
    Amendment,
    Book,
    Confirmation,
    Event,
    GlossaryTerm,
    Note,
    Paragraph,
    Ruling,
    books_under,
    event_ids,
)
from aswritten.project.example_files import WorkedExample, worked_examples
from aswritten.project.scan_rules import Declared, read_outline, rule_files
from aswritten.project.text_files import source_files
from aswritten.project.words import Words
from aswritten.runtime.cache import Cache, cache_folder, files_digest
from aswritten.texts.rich_text import Markup

_WORDING = ("labels", "glossary", "paragraphs", "sections", "translations")


@dataclass(frozen=True)
class Catalogue:
    root: Path
    digest: str
    books: Mapping[str, Book]
    outline: tuple[Declared, ...]
    quotes: Mapping[str, str]
    """The verified words of paragraphs, by id."""
    differing: frozenset[str]
    """The ids of paragraphs whose available text does not match the index."""
    examples: Mapping[str, list[WorkedExample]]
    """The worked examples, keyed by their rule's full name."""
    problems: tuple[Problem, ...]
    event_outlines: Mapping[str, tuple[list[Declared], list[Problem]]]
    """What each event's own files declare, and what kept that from being read."""
    event: str | None = None
    """The event under which the project is seen."""

    def under(self, event: str | None) -> "Catalogue":
        """Return the project as it is under an event. A fault in the event's files is refused."""
        if event is None:
            return self
        books = books_under(self.books, event)
        own, unread = self.event_outlines[event]
        if faults := [*(p for book in books.values() if book.event for p in book.event.problems), *unread]:
            raise Refusal(*faults)
        replacements = {each.name: each for each in own if each.replaced_by}
        # A replacement is also found by the paragraphs of the rule that it replaces.
        outline = [
            replace(new, cites=new.cites + each.cites) if (new := replacements.get(each.name)) else each
            for each in self.outline
        ]
        for each in replacements.values():
            books[each.book] = books[each.book].without_summary(each.short_name)
        outline += [each for each in own if not each.replaced_by]
        examples = {**self.examples, **_examples({id: each for id, each in books.items() if each.event})}
        digest = f"{self.digest} {event}"
        return replace(
            self, digest=digest, books=books, outline=tuple(outline), examples=examples, event=event
        )

    def paragraph(self, id: str) -> Paragraph | None:
        """Return the paragraph with this id, or the one that the amendment with this id amends."""
        book = self.books.get(id.partition(":")[0])
        amended = book.amendments[id].amends if book and id in book.amendments else id
        book = self.books.get(amended.partition(":")[0])
        return book.paragraphs.get(amended) if book else None

    def amended_in(self, id: str) -> tuple[str, ...]:
        """Return the paragraphs of the amendment with this id, or else the id itself."""
        book = self.books.get(id.partition(":")[0])
        return book.amendments[id].paragraphs if book and id in book.amendments else (id,)

    def unreviewed(self, ids: Iterable[str]) -> tuple[str, ...]:
        """Return those of the ids that a new edition removed, or reworded without a review since."""
        indexes = [book.index for book in self.books.values()]
        changed = {id for one in indexes for id in (*one.retired, *(each.was.id for each in one.pending))}
        return tuple(id for id in dict.fromkeys(ids) if id in changed)

    def declared(self, kind: str, book: str | None = None) -> list[Declared]:
        return [
            each
            for each in self.outline
            if each.kind == kind and each.book in self.books and book in (None, each.book)
        ]

    def citing(self, kind: str, id: str) -> list[Declared]:
        """Return the rules or questions that cite a paragraph or its amendments, main citations first."""
        amendments = (each for book in self.books.values() for each in book.amendments.values())
        ids = {id, *(each.id for each in amendments if id in each.paragraphs)}
        found = [each for each in self.declared(kind) if ids.intersection(each.cites)]
        return sorted(found, key=lambda each: each.cites[0] not in ids)

    def grave_problems(self, book: str) -> list[Problem]:
        """Return the book's problems that might hide a ruling, an erratum or a paragraph."""
        folder = self.root / "specs" / book
        return [
            each
            for each in self.problems
            if each.place and each.place.file.is_relative_to(folder)
            if each.place.file.relative_to(folder).parts[0].removesuffix(".toml") not in _WORDING
        ]


_CACHED = (
    *(Catalogue, WorkedExample, Declared, Place, Problem, tomlfile.TomlTable, tomlfile._File, type(Path())),
    *(index.Entry, index.Index, index.Pending, Markup),
    *(Amendment, Book, Paragraph, Ruling, GlossaryTerm, Words, Note, Confirmation, Event),
    *(conversions.Measure, official.Counterpart, official.Official),
    *(datetime.date, datetime.datetime, datetime.time, datetime.timedelta, datetime.timezone),
)


def read_catalogue(root: Path) -> Catalogue:
    cache, slot, digest = Cache(cache_folder(root)), f"catalogue {root}", _digest(root)
    if kept := cache.recall(digest, slot=slot, classes=_CACHED):
        catalogue: Catalogue = kept[0]
        if catalogue.digest == digest + files_digest(kept[1]):
            return catalogue
    # Imported here, since the readers of texts would slow down every warm call.
    from aswritten.project.sources import verify_source
    from aswritten.project.specs import read_books

    problems: list[Problem] = []
    imported: list[Path] = []
    # Only `check` points at a line of an index, and its tables would double the time to load a large book.
    books = {
        id: replace(book, index=replace(book.index, _tables={}))
        for id, book in read_books(root, problems).items()
    }
    outline = tuple(read_outline(root, problems, imported))
    unread: dict[str, list[Problem]] = {id: [] for id in event_ids(books)}
    names = {each.name for each in outline}
    event_outlines = {
        id: (read_outline(root, each, imported, id, names), each) for id, each in unread.items()
    }
    sources = [verify_source(root, book.folder, book.index) for book in books.values()]
    catalogue = Catalogue(
        root=root,
        digest=digest + files_digest(imported),
        books=books,
        outline=outline,
        quotes={id: words for source in sources for id, words in source.quotes.items()},
        differing=frozenset(id for source in sources for id in source.differing),
        examples=_examples(books),
        problems=tuple(dict.fromkeys(problems)),
        event_outlines=event_outlines,
    )
    # A file that was saved meanwhile would leave new content under the old digest.
    if not problems and not any(unread.values()) and _digest(root) == digest:
        cache.keep(digest, (catalogue, imported), slot=slot)
    return catalogue


def _digest(root: Path) -> str:
    written = sorted((root / "specs").rglob("*.toml"))
    return files_digest([*written, *rule_files(root), *source_files(root)])


def _examples(books: Mapping[str, Book]) -> dict[str, list[WorkedExample]]:
    examples: dict[str, list[WorkedExample]] = {}
    for book in books.values():
        for example in worked_examples(book):
            examples.setdefault(example.rule, []).append(example)
    return examples
