"""Reads a book's spec files: its details, paragraphs, labels, glossary, amendments, rulings and events.

Reading specs runs no rule module. Each fault becomes a problem, and the rest is still read.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar

from aswritten.problems import Place, Problem, nearest, refusal
from aswritten.project.books import Book, Event, GlossaryTerm, Note, Paragraph, full_id
from aswritten.project.conversions import read_conversions
from aswritten.project.event_files import event_specs
from aswritten.project.index import Index, read_index
from aswritten.project.official import read_official
from aswritten.project.root import book_folders
from aswritten.project.rulings import date_in, read_amendments, read_rulings
from aswritten.project.sections import NOT_YET, SECTIONS_FILE, HeadingPath, mark_of, read_marks
from aswritten.project.tomlfile import SUBFOLDERS, TomlTable, new_table, read_toml
from aswritten.project.words import LANGUAGE, Words, optional_words, text_or_words, words_in
from aswritten.runtime.progress import tracked

K = TypeVar("K")

FORMAT = 2
NO_RULE_REASONS = ("flavour", "advice", "example", "procedure", "missing")
NEWER_SECTIONS = ("summaries", "examples", "conditions")
"""Format 1 did not have these sections of labels.toml, so in a book of that format their checks only warn."""
LABEL_SECTIONS = (
    *("book", "headings", "rules", "facts", "values", "questions", "claims", "procedures", "steps"),
    *NEWER_SECTIONS,
)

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
    rulings, confirmations = read_rulings(id, language, ruled)
    amendments = read_amendments(id, language, amended, ())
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
        licence=optional_words(details, "licence", language),
        attribution=optional_words(details, "attribution", language),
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
    title = optional_words(table, "title", language) if problems else text_or_words(table, "title", language)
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
    rulings, confirmations = read_rulings(book, language, table)
    return Event(
        id=file.stem,
        title=title,
        description=optional_words(table, "description", language),
        date=date_in(table) if "date" in table.values else None,
        gives_up=tuple(name if "." in name else f"{book}.{name}" for name in table.texts("gives_up")),
        amendments=read_amendments(book, language, table, taken),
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
        _keep_first(written, full_id(book, key), key, inner)
    # Most paragraphs of a large book have no entry, and share this one.
    paragraphs, blank = {}, Words({}, new_table(tables[0].file))
    for entry in index.entries:
        inner = written.pop(entry.id, blank.table)
        mark = "missing" if entry.empty else mark_of(entry.path, marks)
        no_rule = inner.choice("no_rule", NO_RULE_REASONS) or (mark if mark in NO_RULE_REASONS else None)
        paragraphs[entry.id] = Paragraph(
            entry=entry,
            restatement=blank if inner is blank.table else words_in(inner, *_PARAGRAPH_KEYS),
            no_rule=no_rule,
            see_also=tuple(full_id(book, other) for other in inner.texts("see_also")),
            notes=tuple(_notes(entry.id, inner)),
            not_yet=mark == NOT_YET and not no_rule,
            other_figures=inner.texts("other_figures"),
        )
    return paragraphs, {id: words_in(inner, *_PARAGRAPH_KEYS) for id, inner in written.items()}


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
        words = words_in(note) if is_text else words_in(note, "id")
        yield Note(words.by_language, note, f"{paragraph}/{id}" if id else None)


def _labels(*tables: TomlTable) -> dict[tuple[str, str], Words]:
    written: dict[tuple[str, str], TomlTable] = {}
    for table in tables:
        table.allow_only(*LABEL_SECTIONS)
        for section in LABEL_SECTIONS:
            for key, inner in dict(_entries(table.table(section))).items():
                _keep_first(written, (section, key), f"The label `{key}`", inner)
    return {key: words_in(inner) for key, inner in written.items()}


def _glossary(table: TomlTable) -> Iterator[GlossaryTerm]:
    table.allow_only("term")
    for term in table.tables("term"):
        for key in term.values:
            if not LANGUAGE.fullmatch(key):
                term.complain(key, f"`{key}` is not a language code.", 'Write one such as de = ["Wort"].')
        yield GlossaryTerm({key: term.texts(key) for key in term.values}, term.place())
