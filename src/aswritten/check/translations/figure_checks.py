"""Checks that restatements and translations have the numbers and dice of their originals."""

from collections.abc import Iterable, Iterator, Mapping

from aswritten.check.translations.number_match import Figure, disagreement, figures_in
from aswritten.check.translations.reviewed import Translated, capital, only_warns, side_by_side
from aswritten.problems import Problem
from aswritten.project.books import Book

Wording = tuple[str, str]
"""A language, and a text in it."""

_TASK = "Correct the numbers and dice that differ from their originals"


def figure_problems(
    book: Book, translated: Iterable[Translated], quotes: Mapping[str, str]
) -> Iterator[tuple[Problem, str]]:
    """Yield each problem with the language at fault."""
    for each in translated:
        for language, text in each.translations.items():
            if is_excused(book, f"{book.id}:{each.key}", language):
                continue
            if told := mismatch(book, (each.language, each.original), (language, text)):
                message = f"{capital(each.noun)} has other figures in {language}: {told}"
                warning = only_warns(book, each.section) or (each.quoted and book.format < 2)
                remedy = "Write the same numbers, signs and dice in both, and as often."
                remedy += f" {ways_out(language)}" if each.quoted else ""
                yield Problem(each.place(language), message, remedy, warning, _TASK), language
    yield from _invented(book, quotes if book.public else {})
    for language, official in book.official.items():
        for id in official.paragraphs:
            translation = book.official_text(id, language)
            if not translation or id not in quotes or is_excused(book, id, language):
                continue
            if told := mismatch(book, (book.language, quotes[id]), (language, translation)):
                message = f"The official translation of {id} has other figures in {language}: {told}"
                remedy = f"Correct the translation's file, and import it again. {ways_out(language)}"
                yield Problem(official.place_of(id), message, remedy, book.format < 2, _TASK), language


def mismatch(book: Book, original: Wording, translation: Wording) -> str:
    """Return which figures only one side has, with both texts below, or an empty text if they agree."""
    ours, theirs = (figures_in(text, language) for language, text in (original, translation))
    sides = zip((original[0], translation[0]), disagreement(ours, theirs, book.conversions))
    only = "; ".join(f"only {name} has {_listed(figures)}" for name, figures in sides if figures)
    return only and f"{only}.{side_by_side([original, translation])}"


def _invented(book: Book, quotes: Mapping[str, str]) -> Iterator[tuple[Problem, str]]:
    """Check restatements in the text's own language. They may leave a figure out, but not bring one in."""
    language = book.language
    for id, quote in quotes.items():
        words = book.paragraphs[id].restatement
        if not (restated := words.get(language)) or is_excused(book, id, language):
            continue
        entry = book.paragraphs[id].entry
        known = figures_in("\n".join((quote, entry.number or "", *entry.path)), language)
        strays = [
            each
            for each in figures_in(restated, language)
            if not each.in_words and not any(other.agrees_with(each, book.conversions) for other in known)
        ]
        if strays:
            message = f"The restatement of {id} has {_listed(strays)}, and the text does not."
            message += side_by_side([("text", quote), (language, restated)])
            remedy = f"Use the text's numbers and dice. {ways_out(language)}"
            yield Problem(words.table.place(language), message, remedy, book.format < 2, _TASK), language


def is_excused(book: Book, id: str, language: str) -> bool:
    return id in book.paragraphs and language in book.paragraphs[id].other_figures


def ways_out(language: str) -> str:
    return (
        "If the difference is meant, declare it under [conversions] in book.toml, "
        f'or give the paragraph `other_figures = ["{language}"]`.'
    )


def _listed(figures: Iterable[Figure]) -> str:
    return ", ".join(f"`{figure.written}`" for figure in figures)
