"""A book as `specs/` describes it, and as it is seen under an event."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem, nearest, refusal
from aswritten.project.conversions import Conversion
from aswritten.project.index import Entry, Index, Pending
from aswritten.project.official import Official
from aswritten.project.tomlfile import TomlTable
from aswritten.project.words import Words


@dataclass(frozen=True)
class Note(Words):
    """Something that a paragraph leaves open."""

    id: str | None
    """The full id, `book:paragraph/note`, by which `presume` names it."""


@dataclass(frozen=True)
class Paragraph:
    entry: Entry
    restatement: Words
    no_rule: str | None
    see_also: tuple[str, ...]
    notes: tuple[Note, ...]
    not_yet: bool = False
    """Whether its section is marked as not yet encoded. A rule may cite it all the same."""
    other_figures: tuple[str, ...] = ()
    """The languages in which its numbers are meant to differ from the original's."""

    @property
    def id(self) -> str:
        return self.entry.id


@dataclass(frozen=True)
class Amendment:
    id: str
    kind: str
    date: datetime.date
    author: str
    paragraphs: tuple[str, ...]
    """The ids of all that it amends."""
    text: Words
    place: Place

    @property
    def amends(self) -> str:
        """The first of its paragraphs, under which an answer cites it."""
        return self.paragraphs[0]


@dataclass(frozen=True)
class Ruling:
    question: str
    """The name of the @question's class."""
    reading: str
    by: str
    date: datetime.date
    why: Words
    place: Place


@dataclass(frozen=True)
class Confirmation:
    """A ruling that confirms a presumption."""

    presumption: str
    """The full id of the note."""
    by: str
    date: datetime.date
    why: Words
    place: Place


@dataclass(frozen=True)
class GlossaryTerm:
    """A glossary entry. In each language the usual word comes first."""

    words: Mapping[str, tuple[str, ...]]
    place: Place


@dataclass(frozen=True)
class Event:
    """What one event adds to a book. Its mappings are keyed like the book's."""

    id: str
    title: Words
    description: Words
    date: datetime.date | None
    gives_up: tuple[str, ...]
    """The full names of the claims that it knowingly breaks."""
    amendments: Mapping[str, Amendment]
    rulings: Mapping[str, Ruling]
    confirmations: Mapping[str, Confirmation]
    labels: Mapping[tuple[str, str], Words]
    table: TomlTable
    problems: list[Problem]
    """The faults in its file, which are none of the book's."""


@dataclass(frozen=True)
class Book:
    id: str
    folder: Path
    format: int
    """In format 1, a check that is newer than that format only warns."""
    title: str
    author: str | None
    origin: str | None
    edition: str | None
    language: str
    languages: tuple[str, ...]
    """The languages to publish the book in, including its own."""
    public: bool
    complete: bool
    model_written: bool
    """Whether a language model wrote the restatements and translations."""
    site: str | None
    licence: Words
    attribution: Words
    index: Index
    paragraphs: Mapping[str, Paragraph]
    """The paragraphs in the book's order, keyed by full id."""
    orphans: Mapping[str, Words]
    """Entries of paragraphs.toml whose id is not in the index."""
    labels: Mapping[tuple[str, str], Words]
    """The labels, keyed by section and key."""
    glossary: tuple[GlossaryTerm, ...]
    amendments: Mapping[str, Amendment]
    rulings: Mapping[str, Ruling]
    """The rulings, keyed by the name of the question's class."""
    confirmations: Mapping[str, Confirmation]
    """The rulings that confirm presumptions, keyed by the note's full id."""
    conversions: tuple[Conversion, ...]
    official: Mapping[str, Official]
    """The official translations, keyed by language."""
    events: Mapping[str, Event]
    event: Event | None = None
    """The event under which the book is seen."""

    def under(self, id: str | None) -> "Book":
        """Return the book with an event's rulings, amendments and labels over its own, if it takes part."""
        if (event := self.events.get(id or "")) is None:
            return self
        return replace(
            self,
            labels={**self.labels, **event.labels},
            amendments={**self.amendments, **event.amendments},
            rulings={**self.rulings, **event.rulings},
            confirmations={**self.confirmations, **event.confirmations},
            event=event,
        )

    def without_summary(self, rule: str) -> "Book":
        """Drop the translated summary of a rule that the event replaces, unless the event has its own."""
        key = "summaries", rule
        if self.event is None or key in self.event.labels:
            return self
        return replace(self, labels={each: words for each, words in self.labels.items() if each != key})

    @property
    def notes(self) -> dict[str, Note]:
        """The notes that have an id, keyed by it."""
        return {note.id: note for each in self.paragraphs.values() for note in each.notes if note.id}

    @cached_property
    def unreviewed(self) -> dict[str, Pending]:
        """The changes of new editions that nobody has accepted, keyed by the paragraph's id."""
        return {each.was.id: each for each in self.index.pending}

    def label(self, section: str, *keys: str, language: str) -> str | None:
        """Return the label of the first key that has one in this language."""
        found = (self.labels[section, key].get(language) for key in keys if (section, key) in self.labels)
        official = (self.official_heading(key, language) for key in keys if section == "headings")
        return next(filter(None, chain(found, official)), None)

    def official_heading(self, heading: str, language: str) -> str | None:
        return self.official[language].headings.get(heading) if language in self.official else None

    def is_translated(self, id: str) -> bool:
        """Return whether a paragraph's wordings translate the public text, and not a restatement."""
        return self.public and not self.paragraphs[id].restatement.get(self.language)

    def official_text(self, id: str, language: str) -> str | None:
        """Return a paragraph's official translation, if that is at hand and of today's wording.

        It is as private as the book: publish it only where the original is quoted.
        """
        paired = self.official[language].paragraphs.get(id) if language in self.official else None
        is_current = (
            paired and id in self.paragraphs and paired.original == self.paragraphs[id].entry.fingerprint
        )
        return paired.text if paired and is_current else None

    def full_id(self, written: str) -> str:
        return full_id(self.id, written)


def amended_by(books: Mapping[str, Book]) -> dict[str, str]:
    """Return the id of the paragraph that each amendment amends, keyed by the amendment's id."""
    return {id: each.amends for book in books.values() for id, each in book.amendments.items()}


def event_ids(books: Mapping[str, Book]) -> list[str]:
    """Return the ids of all events. Several books may take part in one."""
    return sorted({id for book in books.values() for id in book.events})


def books_under(books: Mapping[str, Book], event: str | None) -> dict[str, Book]:
    """Return the books as they are under an event, which one of them must have."""
    if event is not None and event not in (known := event_ids(books)):
        name = "-".join(re.findall("[a-z0-9]+", event.lower())) or "<id>"
        file = f"specs/{next(iter(books)) if len(books) == 1 else '<book>'}/events/{name}.toml"
        remedy = "".join(f"Did you mean {near}? " for near in nearest(event, known, cutoff=0.45))
        remedy += f"The events are: {', '.join(known)}. " if known else ""
        raise refusal(f"There is no event {event!r}.", f"{remedy}A new one is described in {file}.")
    return {id: book.under(event) for id, book in books.items()}


def full_id(book: str, written: str) -> str:
    return written if ":" in written else f"{book}:{written}"
