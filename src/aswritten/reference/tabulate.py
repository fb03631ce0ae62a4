"""Runs a small rule on every input in CPython, to fill its quick-reference table."""

import math
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property
from itertools import groupby, islice, permutations, product
from typing import Any, NamedTuple

from aswritten.authoring.declarations import Rule
from aswritten.authoring.run import Run
from aswritten.authoring.shapes import BoolShape, EnumShape, IntShape, OptionalShape, Shape
from aswritten.authoring.values import canonical
from aswritten.compiler.grounds import presumed_in
from aswritten.light_dataclass import dataclass
from aswritten.reference.bands import Range, bands_of
from aswritten.reference.contents import Contents

_MOST_INPUTS = 4
_MOST_CASES = 250
_MOST_RUNS = 32
"""One situation is run under at most this many combinations of readings."""


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    shape: Shape
    values: Sequence[Any]
    bands: dict[Any, Range]
    """For a number with too many values to list, this maps each sample to the band that it represents."""


class CaseResult(NamedTuple):
    applies: bool
    value: Any
    disputed: bool
    """This is true if other readings give a different result."""
    presumed: bool
    """This is true if a presumption that no ruling confirms takes part, under any reading."""


Branch = tuple[tuple[tuple[Axis, tuple[Any, ...]], ...], CaseResult]
"""A branch pairs the values that some facts must have with the result, which no other fact changes."""


@dataclass(frozen=True)
class Cases:
    axes: list[Axis]
    results: dict[tuple[Any, ...], CaseResult]
    readings: list[Enum]
    """These are the readings in force behind the results that other readings would change."""

    @cached_property
    def branches(self) -> list[Branch]:
        """Returns the shortest decision list that any order of the facts gives."""
        return min((self._branches(order, {}) for order in permutations(self.axes)), key=len)

    def _branches(self, order: tuple[Axis, ...], given: dict[Axis, Any]) -> list[Branch]:
        if not order:
            return [((), self.results[tuple(given[axis] for axis in self.axes)])]
        axis = order[0]
        below = {value: self._branches(order[1:], {**given, axis: value}) for value in axis.values}
        kinds = list(below.values())
        # Numbers join only their neighbours, so that each group is a range.
        values = (
            below if isinstance(axis.shape, Range) else sorted(below, key=lambda v: kinds.index(below[v]))
        )
        groups = [(tuple(alike), rest) for rest, alike in groupby(values, key=below.__getitem__)]
        if len(groups) == 1:
            return groups[0][1]
        return [(((axis, alike), *facts), result) for alike, rest in groups for facts, result in rest]


def tabulate(contents: Contents, rule: Rule) -> Cases | None:
    """Returns the rule's result in every situation, or None if there are too many situations."""
    if not 0 < len(rule.signature.parameters) <= _MOST_INPUTS:
        return None
    axes = []
    for name, shape in rule.signature.parameters.items():
        bands = bands_of(rule, name, shape) if isinstance(shape, Range) and not _values(shape) else {}
        axes.append(Axis(name, shape, _values(shape) or list(bands), bands))
        if not 0 < math.prod(len(axis.values) for axis in axes) <= _MOST_CASES:
            return None
    results, readings = {}, {}
    confirmed = {id for book in contents.books.values() for id in book.confirmations}
    for values in product(*(axis.values for axis in axes)):
        facts = dict(zip(rule.signature.parameters, values))
        first, *others = islice(_under_all_readings(contents, rule, facts, ()), _MOST_RUNS + 1)
        if len(others) == _MOST_RUNS or first.failure:
            return None
        keys = [(each.finished, canonical(each.value, rule.signature.result)) for each in (first, *others)]
        disputed = any(key != keys[0] for key in keys)
        notes = {note for each in (first, *others) for note in presumed_in(rule, facts, each)}
        results[values] = CaseResult(first.applies, first.value, disputed, not notes <= confirmed)
        readings.update({type(each): each for each in first.readings if disputed})
    return Cases(axes, results, list(readings.values()))


def _under_all_readings(
    contents: Contents, rule: Rule, facts: dict[str, Any], fixed: tuple[Enum, ...]
) -> Iterator[Run]:
    """Yields the run under the readings in force, then varies each question that a run has consulted."""
    yield (outcome := contents.run(rule, facts, fixed))
    for consulted in outcome.readings:
        if all(each is not consulted for each in fixed):
            for other in type(consulted):
                if other is not consulted:
                    yield from _under_all_readings(contents, rule, facts, (*fixed, other))
            fixed += (consulted,)


def _values(shape: Shape) -> Sequence[Any]:
    match shape:
        case BoolShape():
            return (False, True)
        case EnumShape():
            return shape.members
        case IntShape(low=int(low), high=int(high)) if (high - low) // shape.step < _MOST_CASES:
            return range(low, high + 1, shape.step)
        case OptionalShape() if inner := _values(shape.inner):
            return (None, *inner)
    return ()
