"""Works out how an official translation pairs with its book, without writing."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from aswritten.check.translations.figure_checks import import_warnings
from aswritten.check.translations.number_match import figures_in
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem, nearest, refusal
from aswritten.project.books import Book
from aswritten.project.index import Entry
from aswritten.project.official import Counterpart, Official, official_file, official_files
from aswritten.project.toml_writer import edited_tables
from aswritten.runtime.progress import tracked
from aswritten.texts.blocks import RawParagraph
from aswritten.texts.fingerprint import fingerprint, measure
from aswritten.translate.alignment import Passage, align

_NAME = re.compile(r"([^\W\d][\w'’-]{0,40}(?: [\w'’-]{1,40}){0,3})(?: ?[:(]|\. | [-–—] |$)")


@dataclass(frozen=True)
class OfficialImport:
    official: Official
    untranslated: list[Entry]
    """The book's paragraphs that have no counterpart."""
    unpaired: list[RawParagraph]
    """The translation's paragraphs that have none."""
    by_order: frozenset[str]
    """The ids of the pairs that no number or figure vouches for."""
    warnings: list[Problem]
    files: dict[Path, bytes]


def plan_official(
    book: Book,
    quotes: Mapping[str, str],
    language: str,
    file: Path,
    translation: Sequence[RawParagraph],
    same: Sequence[tuple[str, str]],
) -> OfficialImport:
    """Plan the import. `same` pairs an id with the line, or the first words, of its translation."""
    entries, measured = book.index.entries, [measure(each.text) for each in translation]
    ours = [
        _passage(book, each, each.words, quotes.get(each.id, ""), book.language)
        for each in tracked(entries, "Reading the original")
    ]
    theirs = [
        _passage(book, each, words, each.text, language)
        for each, (_, words, _) in zip(tracked(translation, "Reading the translation"), measured)
    ]
    known = dict(_named(book, translation, *pair) for pair in same)
    for at, other in _earlier_pairs(book, language, [each[0] for each in measured]).items():
        known.setdefault(at, other)
    alignment = align(ours, theirs, known)
    pairs = {at: other for at, other in alignment.paragraphs.items() if translation[other].text}
    if not pairs:
        raise refusal(
            f"No paragraph of this file pairs with one of `{book.id}`.",
            "Check that it is this book's translation. Name a first pair with --same ID=LINE.",
            Place(file),
        )
    paragraphs = {
        entries[at].id: Counterpart(entries[at].fingerprint, measured[to][0], each.line, each.text)
        for at, to in pairs.items()
        for each in [translation[to]]
    }
    official = Official(official_file(book.folder, language), alignment.headings, paragraphs)
    files = {}
    if not book.public and not (ignore := book.folder.parent.parent / "sources" / ".gitignore").exists():
        files[ignore] = b"*\n"
    files |= official_files(book.folder, language, official, public=book.public)
    if language not in book.languages:
        details = book.folder / "book.toml"
        files[details] = edited_tables(details, {(): {"languages": [*book.languages, language]}}).encode()
    taken = set(pairs.values())
    return OfficialImport(
        official,
        [each for each in entries if each.id not in paragraphs and not each.empty],
        [each for at, each in enumerate(translation) if at not in taken and each.text],
        frozenset(entries[at].id for at in alignment.by_order & pairs.keys()),
        _warnings(book, quotes, language, official, file),
        files,
    )


def _passage(book: Book, place: Entry | RawParagraph, words: int, text: str, language: str) -> Passage:
    figures = figures_in(text, language)
    values = sorted(
        each.value for each in figures if not (each.in_words or each.is_measure(book.conversions))
    )
    name = _NAME.match(text)
    return Passage(place.path, place.number, words, tuple(values), name[1] if name else "")


def _named(book: Book, translation: Sequence[RawParagraph], name: str, where: str) -> tuple[int, int]:
    ids = list(book.paragraphs)
    if (id := book.full_id(name)) not in ids:
        raise refusal(f"The book has no {id}.", f"Did you mean {nearest(id, ids)[0]}?")
    found = [at for at, each in enumerate(translation) if each.text and where == str(each.line)]
    found = found or [at for at, each in enumerate(translation) if each.text.startswith(where)]
    if len(found) != 1:
        cause = f"{len(found) or 'No'} paragraphs of the translation start at {where!r}."
        raise refusal(cause, "Write --same ID=LINE, or --same 'ID=Its first words'.")
    return ids.index(id), found[0]


def _earlier_pairs(book: Book, language: str, fingerprints: Sequence[str]) -> dict[int, int]:
    """Return the last import's pairs whose translation stands once in this file, so that --same lasts."""
    earlier = book.official[language].paragraphs if language in book.official else {}
    places: dict[str, list[int]] = {}
    for at, each in enumerate(fingerprints):
        places.setdefault(each, []).append(at)
    return {
        at: found[0]
        for at, id in enumerate(book.paragraphs)
        if id in earlier and len(found := places.get(earlier[id].fingerprint, [])) == 1
    }


def _warnings(
    book: Book, quotes: Mapping[str, str], language: str, official: Official, file: Path
) -> list[Problem]:
    earlier = book.official[language].paragraphs if language in book.official else {}
    warnings = []
    for id, each in official.paragraphs.items():
        place, text = Place(file, each.line), each.text or ""
        if (
            id in earlier
            and earlier[id].original != each.original
            and earlier[id].fingerprint == fingerprint(text)
        ):
            message = f"{id} was reworded, and its translation is the same as before."
            warnings.append(Problem(place, message, "Check that it still fits.", warning=True))
        if id in quotes:
            warnings += import_warnings(book, id, (book.language, quotes[id]), (language, text), place)
    return warnings
