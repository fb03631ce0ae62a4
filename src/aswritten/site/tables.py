"""Quick-reference tables for rules with few inputs, laid out to fit a phone. CPython fills them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby, product
from typing import Any, NamedTuple

from aswritten.authoring.declarations import Question, Rule
from aswritten.authoring.shapes import BoolShape, EnumShape, IntShape, OptionalShape, Shape
from aswritten.checking.running import Run, run
from aswritten.site.wording import Wording

_MOST_INPUTS = 3
_MOST_CASES = 250
_MOST_READING_COMBINATIONS = 16
_MOST_ROWS = 24
_MOST_COLUMNS = 11
_MOST_LETTERS = 46
"""In one row, on a screen 360 pixels wide."""


@dataclass(frozen=True)
class Case:
    facts: tuple[Any, ...]
    run: Run
    parts: bool
    """Whether other readings give another result."""


class Cell(NamedTuple):
    text: str
    parts: bool


Row = tuple[list[str], list[Cell]]


@dataclass(frozen=True)
class Table:
    down: list[str]
    """The facts that the rows' headings give."""
    across: str | None
    """The fact that the columns give; None where there is just one column, of results."""
    columns: list[str]
    rows: list[Row]

    @property
    def parts(self) -> bool:
        return any(cell.parts for _, cells in self.rows for cell in cells)


def tabulate(rule: Rule, readings: dict[Question, Enum]) -> list[Case]:
    """Every situation, the last fact changing fastest. Empty if there are too many."""
    domains = [_values(shape) for shape in rule.signature.parameters.values()]
    others = [list(question.readings) for question in readings]
    if not 0 < len(domains) <= _MOST_INPUTS or math.prod(map(len, domains)) > _MOST_CASES:
        return []
    if math.prod(map(len, others)) > _MOST_READING_COMBINATIONS:
        return []
    cases = []
    for values in product(*domains):
        facts = dict(zip(rule.signature.parameters, values))
        outcome = run(rule, facts, readings.values())
        rivals = (run(rule, facts, each) for each in product(*others)) if outcome.readings else ()
        parts = any((each.finished, each.value) != (outcome.finished, outcome.value) for each in rivals)
        cases.append(Case(values, outcome, parts))
    return cases


def _values(shape: Shape) -> Sequence[Any]:
    match shape:
        case BoolShape():
            return (False, True)
        case EnumShape():
            return shape.members
        case IntShape(low=int(low), high=int(high)) if high - low < _MOST_CASES:
            return range(low, high + 1)
        case OptionalShape() if inner := _values(shape.inner):
            return (None, *inner)
    return ()


def lay_out(rule: Rule, cases: list[Case], wording: Wording) -> Table | None:
    if not cases:
        return None
    shapes = list(rule.signature.parameters.values())
    labels = [wording.labels.fact(rule.short_name, name) for name in rule.signature.parameters]
    cells = {
        case.facts: Cell(wording.outcome(rule, case.run) if case.run.finished else "–", case.parts)
        for case in cases
    }
    if len(shapes) == 2:
        for down, across in ((0, 1), (1, 0)):
            columns = [wording.value(shapes[across], value) for value in _values(shapes[across])]
            rows = [
                (
                    [wording.value(shapes[down], value)],
                    [cell for facts, cell in cells.items() if facts[down] == value],
                )
                for value in _values(shapes[down])
            ]
            if not isinstance(shapes[down], IntShape):
                rows = _merged(rows)
            if _fits(grid := Table([labels[down]], labels[across], columns, rows)):
                return grid
    rows = []
    numeric = isinstance(shapes[-1], IntShape)
    for (leading, cell), alike in groupby(cells, key=lambda facts: (facts[:-1], cells[facts])):
        last = [wording.value(shapes[-1], facts[-1]) for facts in alike]
        span = wording.say("range", low=last[0], high=last[-1]) if numeric and last[1:] else " / ".join(last)
        rows.append(([*map(wording.value, shapes, leading), span], [cell]))
    return Table(labels, None, [wording.say("table_result")], rows) if len(rows) <= _MOST_ROWS else None


def _merged(rows: list[Row]) -> list[Row]:
    alike: dict[tuple[Cell, ...], list[str]] = {}
    for headings, cells in rows:
        alike.setdefault(tuple(cells), []).append(headings[0])
    return [([" / ".join(headings)], list(cells)) for cells, headings in alike.items()]


def _fits(grid: Table) -> bool:
    texts = [*grid.columns, *(cell.text for _, cells in grid.rows for cell in cells)]
    heading = max(len(word) for headings, _ in grid.rows for word in headings[0].split())
    column = max((len(word) for text in texts for word in text.split(" ")), default=0) + grid.parts
    wordy = max(map(len, texts)) > 24
    return (
        not wordy
        and len(grid.rows) <= _MOST_ROWS
        and len(grid.columns) <= _MOST_COLUMNS
        and heading + len(grid.columns) * (column + 1) <= _MOST_LETTERS
    )
