"""Evaluates and rolls the same terms in many states, sharing the work among states that they treat alike."""

from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from fractions import Fraction
from math import lcm, prod
from typing import Any

from aswritten.dice.rolling import distribution
from aswritten.light_dataclass import dataclass
from aswritten.terms.evaluate import compiled, in_order, substitute, variables_of
from aswritten.terms.terms import Scalar, Term, const, variable

State = tuple[Scalar, ...]
Values = dict[Term, Scalar]
COST_OF_A_ROLL = 3_000
_MOST_ROWS = 2_000


class TooMuchWorkError(Exception):
    """A game has too many states, or its equations are too large."""


@dataclass
class Effort:
    """What exploring may still take, in about microseconds."""

    left: int = 10_000_000

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise TooMuchWorkError


class GivenState:
    """Puts a state into terms, once for all states that agree on what the terms read of it."""

    def __init__(self, roots: Sequence[Term], state: Sequence[Term]) -> None:
        self._roots, self._size = roots, len(in_order(roots))
        others = set(variables_of(roots)) - set(state)
        self._parts = _parts_without(roots, others)
        self._read = compiled(self._parts, state)
        self._known: dict[Hashable, list[Term]] = {}

    def at(self, state: State, effort: Effort) -> list[Term]:
        effort.spend(2 + self._size // 10)
        if (values := self._read(*state)) not in self._known:
            effort.spend(self._size * 5)
            self._known[values] = substitute(self._roots, dict(zip(self._parts, map(const, values))))
        return self._known[values]


class RollPlan:
    """Splits terms into what is rolled, which few states tell apart, and what is then computed from it.

    In a battle, say, the losses turn on how many dice each side has, and not on how large it is.
    """

    def __init__(self, roots: Sequence[Term], fixed: Sequence[Term], dice: set[Term]) -> None:
        self._fixed, self.size = fixed, len(in_order(roots))
        parameters = _parts_without(roots, dice)
        few_rolls = prod(size_of(each) or _MOST_ROWS + 1 for each in dice) <= _MOST_ROWS
        for widest in [0] if few_rolls else [8, 32, None]:
            wide = (
                set() if widest is None else {each for each in parameters if not 0 < size_of(each) <= widest}
            )
            self._cut = _parts_without(roots, wide, holding=dice, whole=set(parameters))
            if prod(size_of(each) or _MOST_ROWS + 1 for each in self._cut) <= _MOST_ROWS:
                break
        self._read = compiled(_parts_without(self._cut, dice), fixed)
        stand_ins = [variable(f"rolled {at}", each.sort, *each.bounds) for at, each in enumerate(self._cut)]
        outer = substitute(roots, dict(zip(self._cut, stand_ins)))
        self._finish: Callable[..., tuple[Any, ...]] = compiled(outer, [*fixed, *stand_ins])
        self._cost = 4 + len(in_order(outer)) // 10
        self._known: dict[Hashable, tuple[list[tuple[State, int]], int]] = {}

    def rows(
        self, known: Values, dice: Mapping[Term, Mapping[int, int]], effort: Effort
    ) -> tuple[list[tuple[tuple[Any, ...], int]], int]:
        """Return the values of the roots with their weights, and the sum of those."""
        values = [known[each] for each in self._fixed]
        key = self._read(*values), *(tuple(faces.items()) for faces in dice.values())
        if key not in self._known:
            effort.spend(COST_OF_A_ROLL + 20 * self.size if self._cut else 0)
            chances = distribution(self._cut, dice, known) if self._cut else {(): Fraction(1)}
            total = lcm(*(each.denominator for each in chances.values()))
            self._known[key] = [(row, int(chance * total)) for row, chance in chances.items()], total
        rolled, total = self._known[key]
        effort.spend(20 + len(rolled) * self._cost)
        return [(self._finish(*values, *row), weight) for row, weight in rolled], total


def _parts_without(
    roots: Sequence[Term], barred: Set[Term], holding: Set[Term] | None = None, whole: Set[Term] = frozenset()
) -> list[Term]:
    """The largest parts of the roots that hold nothing barred and, if `holding` is given, one of those.

    What is within a `whole` term does not count.
    """
    is_barred, holds = set(barred), set(holding or ())
    for term in in_order(roots):
        if term not in whole and not is_barred.isdisjoint(term.args):
            is_barred.add(term)
        if not holds.isdisjoint(term.args):
            holds.add(term)
    found = in_order(roots, is_barred.__contains__)
    return [
        it for it in found if it not in is_barred and it.op != "const" and (holding is None or it in holds)
    ]


def reading_any(roots: Sequence[Term], variables: Set[Term]) -> list[Term]:
    """The roots that read one of these variables."""
    reading = set(variables)
    for term in in_order(roots):
        if not reading.isdisjoint(term.args):
            reading.add(term)
    return [each for each in roots if each in reading]


def size_of(term: Term) -> int:
    """The number of values that its bounds allow, or 0 if they are not counted."""
    if term.sort == "bool":
        return 2
    low, high = term.bounds
    return 0 if term.sort == "real" or low is None or high is None else int(high - low) + 1
