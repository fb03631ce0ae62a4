"""Checks that restatements and translations have the numbers and dice of their originals."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from aswritten.check.translations.figure_order import Wording, is_reordered, moved_rows
from aswritten.check.translations.number_match import Figure, disagreement, figures_in
from aswritten.check.translations.reviewed import Translated, capital, only_warns, side_by_side
from aswritten.problems import Place, Problem
from aswritten.project.books import Book
from aswritten.project.toml_writer import toml_value

_TASK = "Correct the numbers and dice that differ from their originals"


class Mismatch(NamedTuple):
    told: str
    ways_out: str
    warns: bool = False
    """Whether it is no more than a warning."""


def figure_problems(
    book: Book, translated: Iterable[Translated], quotes: Mapping[str, str]
) -> Iterator[tuple[Problem, str]]:
    """Yield each problem with the language at fault."""
    for each in translated:
        for language, text in each.translations.items():
            if found := mismatch(
                book, f"{book.id}:{each.key}", (each.language, each.original), (language, text)
            ):
                message = f"{capital(each.noun)} has other figures in {language}: {found.told}"
                warning = found.warns or only_warns(book, each.section) or (each.quoted and book.format < 2)
                remedy = "Write the same numbers, signs and dice in both, and as often."
                remedy += f" {found.ways_out}" if each.quoted else ""
                yield Problem(each.place(language), message, remedy, warning, _TASK), language
    yield from _invented(book, quotes if book.public else {})
    for language, official in book.official.items():
        for id in official.paragraphs:
            translation = book.official_text(id, language)
            if not translation or id not in quotes:
                continue
            if found := mismatch(book, id, (book.language, quotes[id]), (language, translation)):
                message = f"The official translation of {id} has other figures in {language}: {found.told}"
                remedy = f"Correct the translation's file, and import it again. {found.ways_out}"
                warning = found.warns or book.format < 2
                yield Problem(official.place_of(id), message, remedy, warning, _TASK), language


def mismatch(book: Book, id: str, original: Wording, translation: Wording) -> Mismatch | None:
    """Return which figures only one side has, or else which row of a table has other ones."""
    if _is_excused(book, id, language := translation[0]):
        return None
    ours, theirs = (figures_in(text, code) for code, text in (original, translation))
    spare = disagreement(ours, theirs, book.conversions)
    lost, added = (_unexcused(book, id, language, side) for side in spare)
    if lost or added:
        sides = ((original[0], lost), (language, added))
        told = "; ".join(f"only {name} has {_listed(book, figures)}" for name, figures in sides if figures)
        ways_out = _ways_out(language, [*lost, *added])
        return Mismatch(f"{told}.{side_by_side([original, translation])}", ways_out)
    if not any(spare) and (moved := moved_rows(original, translation, book.conversions)):
        told = "a table's rows stand in another order" if moved.whole else "a table's values changed places"
        rows = side_by_side(zip((original[0], language), moved.rows))
        return Mismatch(f"{told}, first here.{rows}", _ways_out(language, ()), moved.whole or book.format < 2)
    return None


def import_warnings(
    book: Book, id: str, original: Wording, translation: Wording, place: Place
) -> list[Problem]:
    """Warn of other figures in a translation that comes in, and of another order, which `check` allows."""
    if found := mismatch(book, id, original, translation):
        message, remedy = f"{id} has other figures: {found.told}", f"`check` reports it too. {found.ways_out}"
        return [Problem(place, message, remedy, warning=True, task="figures")]
    if _is_excused(book, id, translation[0]) or not is_reordered(original, translation, book.conversions):
        return []
    message = f"{id} has its figures in another order.{side_by_side([original, translation])}"
    remedy = "Check that each still counts the same thing. `check` allows any order."
    return [Problem(place, message, remedy, warning=True, task="order")]


def _invented(book: Book, quotes: Mapping[str, str]) -> Iterator[tuple[Problem, str]]:
    """Check restatements in the text's own language. They may leave a figure out, but not bring one in."""
    language = book.language
    for id, quote in quotes.items():
        words = book.paragraphs[id].restatement
        if not (restated := words.get(language)) or _is_excused(book, id, language):
            continue
        entry = book.paragraphs[id].entry
        known = figures_in("\n".join((quote, entry.number or "", *entry.path)), language)
        strays = [
            each
            for each in _unexcused(book, id, language, figures_in(restated, language))
            if not each.in_words and not any(other.agrees_with(each, book.conversions) for other in known)
        ]
        if strays:
            message = f"The restatement of {id} has {_listed(book, strays)}, and the text does not."
            message += side_by_side([("text", quote), (language, restated)])
            remedy = f"Use the text's numbers and dice. {_ways_out(language, strays)}"
            yield Problem(words.table.place(language), message, remedy, book.format < 2, _TASK), language


def _is_excused(book: Book, id: str, language: str) -> bool:
    return id in book.paragraphs and language in book.paragraphs[id].other_figures


def _unexcused(book: Book, id: str, language: str, figures: Sequence[Figure]) -> list[Figure]:
    """Leave out the figures that the paragraph names in `other_figures`, as in "fr: 12, 14"."""
    entries = (
        (each.partition(":") for each in book.paragraphs[id].other_figures) if id in book.paragraphs else ()
    )
    named = {each.strip() for code, _, listed in entries if code == language for each in listed.split(", ")}
    return [each for each in figures if named.isdisjoint((each.written.strip(), each.measure.strip()))]


def _ways_out(language: str, figures: Sequence[Figure]) -> str:
    named = ", ".join(dict.fromkeys(each.written.strip() for each in figures))
    entry = toml_value([f"{language}: {named}" if named else language])
    conversion = "declare it under [conversions] in book.toml, or " if figures else ""
    return f"If the difference is meant, {conversion}give the paragraph `other_figures = {entry}`."


def _listed(book: Book, figures: Iterable[Figure]) -> str:
    return ", ".join(f"`{figure.shown(book.conversions)}`" for figure in figures)
