"""Lays a rule's results out as a quick-reference table that fits a phone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from aswritten.authoring.declarations import Rule
from aswritten.authoring.shapes import IntShape
from aswritten.i18n.format_values import Formatter
from aswritten.light_dataclass import dataclass
from aswritten.reference.bands import joined
from aswritten.reference.tabulate import Axis, CaseResult, Cases

_MOST_LINES = 36
_MOST_COLUMNS = 11
_MOST_LETTERS = 46
"""This many letters fit in one row on a screen 360 pixels wide."""


class Cell(NamedTuple):
    text: str
    signs: str
    """Holds * if another reading gives a different result, and † if the result is presumed."""


class Row(NamedTuple):
    facts: list[tuple[str, str]]
    cells: list[Cell]


@dataclass(frozen=True)
class QuickTable:
    down: str | None
    """This fact heads each row. It is None if the rows have different facts."""
    across: str | None
    """This fact heads the columns. It is None if there is just one column of results."""
    columns: list[str]
    rows: list[Row]

    @property
    def wordy(self) -> bool:
        return any(len(cell.text) > 8 for row in self.rows for cell in row.cells)

    @property
    def stacked(self) -> bool:
        """Returns whether each row's heading needs a line of its own."""
        return len(self.columns) > 4 and any(len(row.facts[0][1]) > 6 for row in self.rows)


def lay_out(rule: Rule, cases: Cases, wording: Formatter) -> QuickTable | None:
    """Returns a grid if one fits, or else a list, or None if even the list would be too long."""

    def label(axis: Axis) -> str:
        return wording.fact_label(rule.short_name, axis.name, axis.shape)

    def cell(result: CaseResult) -> Cell:
        text = wording.value(rule.signature.result, result.value, name=rule.short_name)
        return Cell(text if result.applies else "–", "*" * result.disputed + "†" * result.presumed)

    axes = cases.axes
    squared = len(axes) == 2 and len(cases.results) > 4 and not any(axis.bands for axis in axes)
    for down, across in (axes, axes[::-1]) if squared else ():
        alike: dict[tuple[object, ...], tuple[list[Any], list[Cell]]] = {}
        for value in down.values:
            cells = [
                cell(result) for facts, result in cases.results.items() if facts[axes.index(down)] == value
            ]
            key = (value,) if isinstance(down.shape, IntShape) else tuple(cells)
            alike.setdefault(key, ([], cells))[0].append(value)
        rows = [Row([(label(down), _span(down, values, wording))], cells) for values, cells in alike.values()]
        columns = [wording.value(across.shape, value, name=across.name) for value in across.values]
        if _fits(grid := QuickTable(label(down), label(across), columns, rows)):
            return grid
    rows = [
        Row([(label(axis), _span(axis, values, wording)) for axis, values in facts], [cell(result)])
        for facts, result in cases.branches
    ]
    if not 0 < sum(len(row.facts) for row in rows) <= _MOST_LINES:
        return None
    return QuickTable(label(axes[0]) if len(axes) == 1 else None, None, [wording.say("Result")], rows)


def _span(axis: Axis, values: Sequence[Any], wording: Formatter) -> str:
    if axis.bands:
        return wording.bounds(joined(axis.bands[values[0]], axis.bands[values[-1]]))
    if isinstance(axis.shape, IntShape):
        return wording.bounds(replace(axis.shape, low=values[0], high=values[-1]))
    return " / ".join(wording.value(axis.shape, value, name=axis.name) for value in values)


def _fits(grid: QuickTable) -> bool:
    texts = [*grid.columns, *(cell.text + cell.signs for row in grid.rows for cell in row.cells)]
    column = max(len(word) for text in texts for word in text.split(" "))
    heading = (
        0 if grid.stacked else max(len(word) for row in grid.rows for word in row.facts[0][1].split(" "))
    )
    return (
        max(map(len, texts)) <= 24
        and len(grid.rows) * (1 + grid.stacked) <= _MOST_LINES
        and len(grid.columns) <= _MOST_COLUMNS
        and heading + len(grid.columns) * (column + 1) <= _MOST_LETTERS
    )
