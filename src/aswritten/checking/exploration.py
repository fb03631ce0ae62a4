"""Visits every state of a small machine, breadth first, where a solver would search for long.

It is never believed by itself. A play is replayed in CPython, and the set of states is checked by Z3.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from aswritten.symbolic.graphs import compiled, in_order, variables_of
from aswritten.symbolic.smtlib import Clause
from aswritten.symbolic.terms import FALSE, TRUE, Scalar, Term, and_, const, eq, or_

Model = dict[str, Scalar]
State = tuple[Scalar, ...]


@dataclass(frozen=True)
class Explored:
    play: list[Model] | None = None
    """The values of the variables at the start and at each step, if something forbidden is reached."""
    states: Term | None = None
    """Else the reachable states, if the work sufficed."""


def explore(state: Sequence[Term], start: Clause, step: Clause, forbidden: Term, work: int) -> Explored:
    """`forbidden` is over the state and a step's choices. `work` counts the terms that may be evaluated."""
    assert start.after is not None and step.after is not None
    own = [each for each in state if each.op == "var"]
    first, later = [start.condition, *start.after], [forbidden, step.condition, *step.after]
    openings, choices = variables_of(first), [each for each in variables_of(later) if each not in own]
    cost = len(in_order(later)) * _count(choices)
    if max(cost, len(in_order(first)) * _count(openings)) > work:
        return Explored()
    begin, advance = compiled(first, openings), compiled(later, [*state, *choices])
    came_from: dict[State, tuple[State | None, tuple[Any, ...]]] = {}
    for values in _assignments(openings):
        started, *scalars = begin(*values)
        if started:
            came_from.setdefault(tuple(scalars), (None, values))
    queue, options = list(came_from), list(_assignments(choices))
    for visited, here in enumerate(queue):
        if visited * cost > work:
            return Explored()
        for values in options:
            hit, moves, *scalars = advance(*here, *values)
            if hit:
                play = [_named(choices, values)]
                at: State | None = here
                while at is not None:
                    at, chosen = came_from[at]
                    play.append(_named(openings if at is None else choices, chosen))
                return Explored(play=play[::-1])
            if moves and tuple(scalars) not in came_from:
                came_from[tuple(scalars)] = here, values
                queue.append(tuple(scalars))
    return Explored(states=_among(state, queue))


def _range(variable: Term) -> Sequence[Scalar] | None:
    if variable.sort == "bool":
        return (False, True)
    if variable.sort == "real" or variable.low is None or variable.high is None:
        return None
    return range(int(variable.low), int(variable.high) + 1) if variable.high - variable.low < 10**9 else None


def _count(variables: Sequence[Term]) -> int:
    return math.prod(10**18 if (values := _range(each)) is None else len(values) for each in variables)


def _assignments(variables: Sequence[Term]) -> Iterable[tuple[Any, ...]]:
    """Small values first, so that a play is small too."""
    return itertools.product(
        *(sorted(_range(each) or (), key=lambda value: max(value, -value)) for each in variables)
    )


def _named(variables: Sequence[Term], values: Sequence[Any]) -> Model:
    return {each.value: value for each, value in zip(variables, values)}


def _among(state: Sequence[Term], states: Iterable[State]) -> Term:
    """Built from the last scalar to the first, so that states with like endings share their terms."""
    endings = dict.fromkeys(sorted(states), TRUE)
    for scalar in reversed(state):
        shorter: dict[State, list[Term]] = {}
        for values, ending in endings.items():
            shorter.setdefault(values[:-1], []).append(and_(eq(scalar, const(values[-1])), ending))
        endings = {values: or_(*options) for values, options in shorter.items()}
    return endings.get((), FALSE)
