"""Visits every state of a small machine, breadth first, where a solver would search for long.

It is never believed by itself. A play is replayed in CPython, and the set of states is checked by Z3.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from aswritten.light_dataclass import dataclass
from aswritten.terms.evaluate import compiled, in_order, substitute, variables_of
from aswritten.terms.smtlib import Clause
from aswritten.terms.terms import FALSE, TRUE, Scalar, Term, and_, const, eq, or_

Model = dict[str, Scalar]
State = tuple[Scalar, ...]

_COST_OF_A_CALL, _COST_OF_A_FRACTION = 100, 60


@dataclass(frozen=True)
class Explored:
    play: list[Model] | None = None
    """The values of the variables at the start and at each step, if something forbidden is reached."""
    states: Term | None = None
    """Else the reachable states, if the work sufficed."""


def explore(
    state: Sequence[Term], start: Clause, step: Clause, pick: Term, forbidden: Term, work: int
) -> Explored:
    """Search the states for one where `forbidden` holds, evaluating at most `work` terms."""
    assert start.after is not None and step.after is not None
    first, later = [start.condition, *start.after], [forbidden, step.condition, *step.after]
    # Each step by itself, so that the numbers of their choices add up and do not multiply.
    steps = [substitute(later, {pick: const(at)}) for at in _range(pick) or ()]
    if max(cost := sum(_cost(roots, state) for roots in steps), _cost(first, [])) > work:
        return Explored()
    came_from: dict[State, tuple[State | None, Model]] = {}
    for begin, values, chosen in _options(first, [], {}):
        started, *scalars = begin(*values)
        if started:
            came_from.setdefault(tuple(scalars), (None, chosen))
    queue = list(came_from)
    named: list[Model] = [{pick.value: at} if pick.op == "var" else {} for at in range(len(steps))]
    options = [option for roots, picked in zip(steps, named) for option in _options(roots, state, picked)]
    for visited, here in enumerate(queue):
        if visited * cost > work:
            return Explored()
        for advance, values, chosen in options:
            hit, moves, *scalars = advance(*here, *values)
            if hit:
                play = [chosen]
                at: State | None = here
                while at is not None:
                    at, chosen = came_from[at]
                    play.append(chosen)
                return Explored(play=play[::-1])
            if moves and tuple(scalars) not in came_from:
                came_from[tuple(scalars)] = here, chosen
                queue.append(tuple(scalars))
    return Explored(states=_among(state, queue))


def _range(variable: Term) -> Sequence[Scalar] | None:
    if variable.sort == "bool":
        return (False, True)
    if variable.sort == "real" or variable.low is None or variable.high is None:
        return None
    return range(int(variable.low), int(variable.high) + 1) if variable.high - variable.low < 10**9 else None


def _choices(roots: Sequence[Term], state: Sequence[Term]) -> list[Term]:
    return [each for each in variables_of(roots) if each not in state]


def _cost(roots: Sequence[Term], state: Sequence[Term]) -> int:
    """Return the number of terms that it takes to evaluate the roots for every choice."""
    once = _COST_OF_A_CALL + sum(
        _COST_OF_A_FRACTION if each.sort == "real" else 1 for each in in_order(roots)
    )
    ranges = map(_range, _choices(roots, state))
    return once * math.prod(10**18 if values is None else len(values) for values in ranges)


def _options(
    roots: Sequence[Term], state: Sequence[Term], picked: Model
) -> Iterator[tuple[Callable[..., tuple[Any, ...]], tuple[Scalar, ...], Model]]:
    """Compile the roots and list the choices, small values first so that the play found is small."""
    choices = _choices(roots, state)
    function = compiled(roots, [*state, *choices])
    ranges = [sorted(_range(each) or (), key=lambda value: max(value, -value)) for each in choices]
    for values in itertools.product(*ranges):
        yield function, values, picked | {each.value: value for each, value in zip(choices, values)}


def _among(state: Sequence[Term], states: Iterable[State]) -> Term:
    """Return the condition that the state is one of these. States that end alike share terms."""
    endings = dict.fromkeys(sorted(states), TRUE)
    for scalar in reversed(state):
        shorter: dict[State, list[Term]] = {}
        for values, ending in endings.items():
            shorter.setdefault(values[:-1], []).append(and_(eq(scalar, const(values[-1])), ending))
        endings = {values: or_(*options) for values, options in shorter.items()}
    return endings.get((), FALSE)
