"""Finds where a translation has all of its original's figures, but in other places."""

from collections.abc import Sequence
from typing import NamedTuple

from aswritten.check.translations.number_match import Figure, disagreement, figures_in
from aswritten.i18n.folding import is_alphabetical
from aswritten.project.conversions import Conversion
from aswritten.texts.rich_text import Markup, is_table, plain, rich_text

Wording = tuple[str, str]
"""A language, and a text in it."""

_Row = list[list[Figure]]


class MovedRows(NamedTuple):
    rows: tuple[str, str]
    """The first row whose figures differ, in each language."""
    whole: bool
    """Whether each row's figures stand together in some row, so that the rows may only be sorted anew."""


def moved_rows(
    original: Wording, translation: Wording, conversions: Sequence[Conversion]
) -> MovedRows | None:
    """Compare two tables of one shape cell by cell. Rows that are sorted by name may change places."""
    if not (is_table(original[1]) and is_table(translation[1])):
        return None
    tables = [_cells(text) for _, text in (original, translation)]
    if list(map(len, tables[0])) != list(map(len, tables[1])):
        return None
    ours, theirs = (
        [[figures_in(f"| {cell} |", language) for cell in row] for row in table]
        for (language, _), table in zip((original, translation), tables)
    )

    def agree(one: _Row, other: _Row) -> bool:
        return not any(any(disagreement(a, b, conversions)) for a, b in zip(one, other))

    if not (differing := [at for at in range(len(ours)) if not agree(ours[at], theirs[at])]):
        return None
    free = list(differing)
    for at in differing:
        if (partner := next((each for each in free if agree(ours[at], theirs[each])), None)) is None:
            return MovedRows((original[1].split("\n")[at], translation[1].split("\n")[at]), False)
        free.remove(partner)
    if all(is_alphabetical([row[0] for row in table[1:]]) for table in tables):
        return None
    return MovedRows((original[1].split("\n")[differing[0]], translation[1].split("\n")[differing[0]]), True)


def _cells(table: str) -> list[list[str]]:
    return [[plain(cell) for cell in row] for row in rich_text(table, Markup(), "").rows]


def is_reordered(original: Wording, translation: Wording, conversions: Sequence[Conversion]) -> bool:
    """Return whether two sentences have as many figures in digits, which do not agree one by one."""
    ours, theirs = (
        [each for each in figures_in(text, language) if not each.in_words]
        for language, text in (original, translation)
    )
    if len(ours) != len(theirs) or is_table(original[1]) or any(disagreement(ours, theirs, conversions)):
        return False
    return not all(one.agrees_with(other, conversions) for one, other in zip(ours, theirs))
