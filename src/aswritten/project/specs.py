"""Reads a book's spec files: its details, paragraphs, labels, glossary, amendments, rulings and events.

Reading specs runs no rule module. Each fault becomes a problem, and the rest is still read.
"""

import datetime
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TypeVar

from aswritten.problems import Place, Problem, nearest, refusal
from aswritten.project.conversions import Conversion, read_conversions
from aswritten.project.event_files import event_specs
from aswritten.project.index import Entry, Index, Pending, read_index
from aswritten.project.official import Official, read_official
from aswritten.project.root import book_folders
from aswritten.project.sections import NOT_YET, SECTIONS_FILE, HeadingPath, mark_of, read_marks
from aswritten.project.tomlfile import SUBFOLDERS, TomlTable, new_table, read_toml
from aswritten.runtime.progress import tracked

K = TypeVar("K")

FORMAT = 2
NO_RULE_REASONS = ("flavour", "advice", "example", "procedure", "missing")
AMENDMENT_KINDS = ("erratum", "faq", "house_rule")
NEWER_SECTIONS = ("summaries", "examples", "conditions")
"""Format 1 did not have these sections of labels.toml, so in a book of that format their checks only warn."""
LABEL_SECTIONS = (
    *("book", "headings", "rules", "facts", "values", "questions", "claims", "procedures", "steps"),
    *NEWER_SECTIONS,
)

LANGUAGE = re.compile(r"[a-z]{2,3}([-_][A-Za-z0-9]{2,8})*")

_FILES = (
    "book",
    "index",
    "splitting",
    "paragraphs",
    "sections",
    "labels",
    "glossary",
    "rulings",
    "amendments",
    "reviewed",
)
_PARAGRAPH_KEYS = ("no_rule", "see_also", "notes", "other_figures")


@dataclass(frozen=True)
class Words:
    """One text in each of the languages that it has been written in."""

    by_language: Mapping[str, str]
    table: TomlTable

    @property
    def place(self) -> Place:
        return self.table.place()

    def get(self, language: str) -> str | None:
        return self.by_language.get(language)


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
        return _full_id(self.id, written)


def amended_by(books: Mapping[str, Book]) -> dict[str, str]:
    """Return the id of the paragraph that each amendment amends, keyed by the amendment's id."""
    return {id: each.amends for book in books.values() for id, each in book.amendments.items()}


def event_ids(books: Mapping[str, Book]) -> list[str]:
    """Return the ids of all events. Several books may take part in one."""
    return sorted({id for book in books.values() for id in book.events})


def books_under(books: Mapping[str, Book], event: str | None) -> dict[str, Book]:
    """Return the books as they are under an event, which one of them must have."""
    if event is not None and event not in (known := event_ids(books)):
        file = f"specs/{next(iter(books)) if len(books) == 1 else '<book>'}/events/{event}.toml"
        remedy = (
            f"Did you mean {nearest(event, known)[0]}? The events are: {', '.join(known)}. " if known else ""
        )
        raise refusal(f"There is no event {event!r}.", f"{remedy}A new one is described in {file}.")
    return {id: book.under(event) for id, book in books.items()}


def read_books(root: Path, problems: list[Problem], only: Sequence[str] = ()) -> dict[str, Book]:
    folders = tracked(book_folders(root, only).items(), "Reading specs")
    return {id: read_book(folder, problems) for id, folder in folders}


def read_book(folder: Path, problems: list[Problem]) -> Book:
    id = folder.name
    before = len(problems)
    details = read_toml(folder / "book.toml", problems)
    if len(problems) == before:
        _check_details(details)
    problems += _unread_files(folder)
    language = details.get("language", str) or "en"
    languages = details.texts("languages")
    index = read_index(folder, problems)
    marks = read_marks(read_toml(folder / SECTIONS_FILE, problems), index, NO_RULE_REASONS)
    paragraphs, orphans = _paragraphs(id, index, marks, _parts(folder, "paragraphs", problems))
    ruled, amended = (read_toml(folder / f"{name}s.toml", problems) for name in ("ruling", "amendment"))
    ruled.allow_only("ruling")
    amended.allow_only("amendment")
    rulings, confirmations = _rulings(id, language, ruled)
    amendments = _amendments(id, language, amended, ())
    return Book(
        id=id,
        folder=folder,
        format=version if isinstance(version := details.values.get("format"), int) else 1,
        title=details.get("title", str) or id,
        author=details.get("author", str),
        origin=details.get("origin", str),
        edition=str(details.values["edition"]) if "edition" in details.values else None,
        language=language,
        languages=tuple(filter(LANGUAGE.fullmatch, dict.fromkeys((*languages, language)))),
        public=details.choice("quote", ("private", "public")) == "public",
        complete=bool(details.get("complete", bool)),
        model_written=bool(details.get("model_written", bool)),
        site=details.get("site", str),
        licence=_optional_words(details, "licence", language),
        attribution=_optional_words(details, "attribution", language),
        index=index,
        paragraphs=paragraphs,
        orphans=orphans,
        labels=_labels(*_parts(folder, "labels", problems)),
        glossary=tuple(_glossary(read_toml(folder / "glossary.toml", problems))),
        amendments=amendments,
        rulings=rulings,
        confirmations=confirmations,
        conversions=tuple(read_conversions(details.table("conversions"))),
        official=read_official(folder, problems),
        events={file.stem: _event(id, language, file, amendments) for file in event_specs(folder)},
    )


def _parts(folder: Path, name: str, problems: list[Problem]) -> list[TomlTable]:
    """Read `name.toml`, and each file of the folder `name/`."""
    files = [folder / f"{name}.toml", *sorted(folder.glob(f"{name}/[!.]*.toml"))]
    return [read_toml(file, problems) for file in files]


def _event(book: str, language: str, file: Path, taken: Collection[str]) -> Event:
    problems: list[Problem] = []
    table = read_toml(file, problems)
    title = (
        _optional_words(table, "title", language) if problems else _text_or_words(table, "title", language)
    )
    table.allow_only(
        "title", "description", "date", "gives_up", "ruling", "amendment", "example", "play", "labels"
    )
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", file.stem):
        remedy = 'Name the file with a-z, digits and "-", as in winter-cup.toml.'
        problems.append(Problem(Place(file), f"{file.stem!r} cannot be an event's id.", remedy))
    for key in ("ruling", "amendment", "example"):
        for entry in table.tables(key):
            if entry.values.pop("gives_up", None) is not None:
                message = f"Down here, `gives_up` is part of the last [[{key}]]."
                entry.complain("gives_up", message, "Move it to the top of the file.")
    rulings, confirmations = _rulings(book, language, table)
    return Event(
        id=file.stem,
        title=title,
        description=_optional_words(table, "description", language),
        date=_date(table) if "date" in table.values else None,
        gives_up=tuple(name if "." in name else f"{book}.{name}" for name in table.texts("gives_up")),
        amendments=_amendments(book, language, table, taken),
        rulings=rulings,
        confirmations=confirmations,
        labels=_labels(table.table("labels")),
        table=table,
        problems=problems,
    )


def _unread_files(folder: Path) -> Iterator[Problem]:
    """Report TOML files that nothing reads, such as `ruling.toml` or `rulings.toml.txt`."""
    known = [f"{name}.toml" for name in _FILES]
    for file in sorted(folder.rglob("[!.]*")):
        if not re.search(r"(?i)\.toml(\.txt|\.rtf)?$", file.name):
            continue
        *folders, name = file.relative_to(folder).parts
        if len(folders) == 1 and folders[0] in SUBFOLDERS:
            right = name[: name.lower().index(".toml")] + ".toml" if file.suffix != ".toml" else name
            remedy = None if name == right else f"Rename it to {right}."
        elif name.lower().startswith("example") or any(
            each.lower().startswith("example") for each in folders
        ):
            remedy = f"Examples belong in specs/{folder.name}/examples/, with no folder in between."
        elif (folders or [name])[0].lower().removesuffix(".toml") in ("event", "events"):
            remedy = f"Each event has one file, specs/{folder.name}/events/<event>.toml."
        elif folders and (meant := folders[0].lower().removesuffix("s") + "s") in SUBFOLDERS:
            remedy = f"Move it to specs/{folder.name}/{meant}/, with no folder in between."
        elif not folders and name not in known:
            remedy = f"Did you mean {nearest(name, known)[0]}? The names are: {', '.join(known)}."
        else:
            remedy = None
        if remedy:
            yield Problem(Place(file), "Nothing reads a file of this name, so it has no effect.", remedy)


def refuse_later_format(details: TomlTable, version: int | None) -> None:
    if version is not None and version > FORMAT:
        raise refusal(
            f"The book has format {version}, and this aswritten reads formats up to {FORMAT}.",
            "Upgrade aswritten.",
            details.place("format"),
        )


def _check_details(details: TomlTable) -> None:
    refuse_later_format(details, details.need("format", int))
    details.allow_only(
        *("format", "title", "author", "origin", "edition", "language", "languages"),
        *("quote", "complete", "model_written", "site", "licence", "attribution", "conversions"),
    )
    for key in ("title", "language"):
        if details.values.get(key, "") == "":
            details.need(key, str)
    for key in ("language", "languages"):
        written = details.values.get(key, [])
        for code in written if isinstance(written, list) else [written]:
            if isinstance(code, str) and not LANGUAGE.fullmatch(code):
                details.complain(key, f"{code!r} is not a language code.", 'Write one such as "de" or "fr".')
    if not re.match(r"https?://\S+$", str(details.values.get("site", "https://unset"))):
        details.complain("site", "`site` is not a web address.", "Start it with https://.")


def _full_id(book: str, written: str) -> str:
    return written if ":" in written else f"{book}:{written}"


def unwrapped(text: str | None) -> str:
    """Join wrapped lines. Only an empty line starts a new paragraph, and a table keeps its rows."""
    paragraphs = re.split(r"\n\s*\n", (text or "").strip())
    return "\n\n".join(
        ("\n" if each.lstrip().startswith("|") else " ").join(map(str.strip, each.split("\n")))
        for each in paragraphs
    )


def _words(table: TomlTable, *other_keys: str) -> Words:
    texts = {}
    for key in table.values:
        if key in other_keys:
            continue
        if not LANGUAGE.fullmatch(key):
            guess = "".join(f" Or did you mean `{near}`?" for near in nearest(key, other_keys))
            table.complain(key, f"`{key}` is not a language code.", f'Write one such as de = "…".{guess}')
        elif text := unwrapped(table.get(key, str)):
            texts[key] = text
    return Words(texts, table)


def _text_or_words(table: TomlTable, key: str, language: str) -> Words:
    """Read a string as a text in the book's language, or a table as one in several languages."""
    if isinstance(table.values.get(key), dict) and table.values[key]:
        return _words(table.table(key))
    text = unwrapped(table.need(key, str))
    return Words({language: text} if text else {}, table)


def _optional_words(table: TomlTable, key: str, language: str) -> Words:
    return _text_or_words(table, key, language) if table.values.get(key, "") != "" else Words({}, table)


def _entries(table: TomlTable, prefix: str = "") -> Iterator[tuple[str, TomlTable]]:
    """Yield the innermost tables with their dotted keys, so that `"a.b"` and `a.b` mean the same."""
    for key in table.values:
        inner = table.table(key)
        if inner.values and all(isinstance(value, dict) for value in inner.values.values()):
            yield from _entries(inner, f"{prefix}{key}.")
        else:
            yield " ".join((prefix + key).split()), inner


def _keep_first(kept: dict[K, TomlTable], key: K, name: str, table: TomlTable) -> None:
    if (first := kept.setdefault(key, table)) is not table:
        other = first.place().shown_from(first.file.parent.parent)
        table.complain(None, f"{name} has two entries.", f"Merge them into one. The other is at {other}.")


def _paragraphs(
    book: str, index: Index, marks: Mapping[HeadingPath, str], tables: Sequence[TomlTable]
) -> tuple[dict[str, Paragraph], dict[str, Words]]:
    written: dict[str, TomlTable] = {}
    for key, inner in chain.from_iterable(map(_entries, tables)):
        _keep_first(written, _full_id(book, key), key, inner)
    # Most paragraphs of a large book have no entry, and share this one.
    paragraphs, blank = {}, Words({}, new_table(tables[0].file))
    for entry in index.entries:
        inner = written.pop(entry.id, blank.table)
        mark = "missing" if entry.empty else mark_of(entry.path, marks)
        no_rule = inner.choice("no_rule", NO_RULE_REASONS) or (mark if mark in NO_RULE_REASONS else None)
        paragraphs[entry.id] = Paragraph(
            entry=entry,
            restatement=blank if inner is blank.table else _words(inner, *_PARAGRAPH_KEYS),
            no_rule=no_rule,
            see_also=tuple(_full_id(book, other) for other in inner.texts("see_also")),
            notes=tuple(_notes(entry.id, inner)),
            not_yet=mark == NOT_YET and not no_rule,
            other_figures=inner.texts("other_figures"),
        )
    return paragraphs, {id: _words(inner, *_PARAGRAPH_KEYS) for id, inner in written.items()}


def _notes(paragraph: str, table: TomlTable) -> Iterator[Note]:
    taken = set()
    for note in table.tables("notes"):
        # "id" is also the code of Indonesian, but a sentence has spaces.
        is_text = " " in str(note.values.get("id", "")).strip() and "id" in table.values
        id = None if is_text else note.get("id", str)
        if id is not None and not re.fullmatch(r"[a-z0-9][a-z0-9._-]*", id):
            note.complain("id", f"{id!r} cannot be an id.", 'Use a-z, digits and "-", as in "on-the-spot".')
        elif id and id in taken:
            note.complain("id", f"Two notes on {paragraph} have the id {id!r}.", "Give this one another.")
        taken.add(id)
        words = _words(note) if is_text else _words(note, "id")
        yield Note(words.by_language, note, f"{paragraph}/{id}" if id else None)


def _labels(*tables: TomlTable) -> dict[tuple[str, str], Words]:
    written: dict[tuple[str, str], TomlTable] = {}
    for table in tables:
        table.allow_only(*LABEL_SECTIONS)
        for section in LABEL_SECTIONS:
            for key, inner in dict(_entries(table.table(section))).items():
                _keep_first(written, (section, key), f"The label `{key}`", inner)
    return {key: _words(inner) for key, inner in written.items()}


def _glossary(table: TomlTable) -> Iterator[GlossaryTerm]:
    table.allow_only("term")
    for term in table.tables("term"):
        for key in term.values:
            if not LANGUAGE.fullmatch(key):
                term.complain(key, f"`{key}` is not a language code.", 'Write one such as de = ["Wort"].')
        yield GlossaryTerm({key: term.texts(key) for key in term.values}, term.place())


def _date(table: TomlTable) -> datetime.date | None:
    written = table.values.get("date", "")
    try:
        return datetime.date.fromisoformat(str(written.date() if hasattr(written, "date") else written))
    except ValueError:
        cause = f"{str(written)!r} is not a date." if written else "`date` is missing."
        table.complain("date", cause, "Write year, month and day: date = 2026-03-14.")
        return None


def _amendments(book: str, language: str, table: TomlTable, taken: Collection[str]) -> dict[str, Amendment]:
    amendments: dict[str, Amendment] = {}
    for entry in table.tables("amendment"):
        entry.allow_only("id", "kind", "date", "author", "amends", "text")
        id, author = entry.need("id", str), entry.need("author", str)
        if entry.values.get("amends", "") in ("", []):
            entry.complain(
                "amends", "`amends` is missing.", "Add `amends = ` with a paragraph's id, or a list."
            )
        amends = tuple(dict.fromkeys(_full_id(book, each) for each in entry.texts("amends") if each))
        kind = entry.need("kind", str) and entry.choice("kind", AMENDMENT_KINDS)
        date, text = _date(entry), _text_or_words(entry, "text", language)
        if id and not re.fullmatch(r"[a-z0-9][a-z0-9._-]*", id.removeprefix(f"{book}:")):
            entry.complain("id", f"{id!r} cannot be an id.", 'Use a-z, digits, "." and "-", as in "faq.1".')
        elif id and _full_id(book, id) in (*amendments, *taken):
            entry.complain("id", f"Two amendments have the id {id!r}.", "Give this one another.")
        elif id and kind and date and author and amends:
            id = _full_id(book, id)
            amendments[id] = Amendment(id, kind, date, author, amends, text, entry.place())
    return amendments


def _rulings(book: str, language: str, table: TomlTable) -> tuple[dict[str, Ruling], dict[str, Confirmation]]:
    rulings: dict[str, Ruling] = {}
    confirmations: dict[str, Confirmation] = {}
    for entry in table.tables("ruling"):
        if "presumption" in entry.values:
            entry.allow_only("presumption", "by", "date", "why")
            note, by = entry.need("presumption", str), entry.need("by", str)
            date, why = _date(entry), _text_or_words(entry, "why", language)
            if note and (note := _full_id(book, note)) in confirmations:
                entry.complain("presumption", f"{note} has two rulings.", "Keep the one that is in force.")
            elif note and by and date:
                confirmations[note] = Confirmation(note, by, date, why, entry.place())
            continue
        entry.allow_only("question", "reading", "by", "date", "why")
        question = (entry.need("question", str) or "").removeprefix(f"{book}.")
        reading, by = entry.need("reading", str), entry.need("by", str)
        date, why = _date(entry), _text_or_words(entry, "why", language)
        if question in rulings:
            entry.complain("question", f"{question} has two rulings.", "Keep the one that is in force.")
        elif question and reading and by and date:
            rulings[question] = Ruling(question, reading, by, date, why, entry.place())
    return rulings, confirmations
