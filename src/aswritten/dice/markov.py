"""Solves a finite game of chance exactly: a Markov chain, or with choices a Markov decision process.

The states are taken one strongly connected component at a time. A component with loops is a system of linear
equations, and its best choices are found by policy iteration.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from aswritten.dice.by_state import TooMuchWorkError
from aswritten.light_dataclass import dataclass

Chances = Mapping[int, Fraction]
"""The chance of each state, by its number."""
MOST_OPERATIONS = 2_000_000
_ZERO, _ONE = Fraction(0), Fraction(1)


@dataclass
class Budget:
    """Counts operations on fractions, longer ones for more."""

    left: int = MOST_OPERATIONS

    def spend(self, count: int, like: Fraction = _ONE) -> None:
        self.left -= count * (1 + like.denominator.bit_length() // 300)
        if self.left < 0:
            raise TooMuchWorkError


@dataclass(frozen=True)
class Range:
    least: Fraction
    most: Fraction

    @property
    def sure(self) -> Fraction | None:
        return self.least if self.least == self.most else None


@dataclass(frozen=True)
class Solution:
    outcomes: dict[Hashable, Range]
    unending: Range
    steps: Range | None
    """The mean number of steps, if every way to play is sure to end."""


@dataclass
class Process:
    start: Chances
    choices: Sequence[Sequence[Chances]]
    """For each state, where each choice leads. A state with none that is no end never ends."""
    ends: Mapping[int, Hashable]
    """The outcome in each state that ends the game."""
    budget: Budget

    def solve(self) -> Solution:
        if all(len(each) <= 1 for each in self.choices):
            return self._as_chain()
        outcomes = {
            outcome: self._range({at: _ONE for at, each in self.ends.items() if each == outcome}, _ZERO)
            for outcome in dict.fromkeys(self.ends.values())
        }
        ending = self._range(dict.fromkeys(self.ends, _ONE), _ZERO)
        steps = self._range({}, _ONE) if ending.least == 1 else None
        return Solution(outcomes, Range(1 - ending.most, 1 - ending.least), steps)

    @cached_property
    def _components(self) -> list[list[int]]:
        """Each comes after all that it leads to."""
        return list(
            _components(len(self.choices), lambda at: {to: None for it in self.choices[at] for to in it})
        )

    def _as_chain(self) -> Solution:
        """Follow the chances forwards, which gives all outcomes at once."""
        arriving, steps = dict(self.start), _ZERO
        outcomes = dict.fromkeys(self.ends.values(), _ZERO)
        for component in reversed(self._components):
            inside = set(component)
            rows = {at: self.choices[at][0] for at in component if self.choices[at]}
            if component[0] in self.ends:
                outcomes[self.ends[component[0]]] += arriving.get(component[0], _ZERO)
            if all(inside.issuperset(row) for row in rows.values()):
                continue
            sources: dict[int, dict[int, Fraction]] = {at: {} for at in component}
            for at, row in rows.items():
                for to in inside.intersection(row):
                    sources[to][at] = row[to]
            visits = _linear(sources, {at: arriving.get(at, _ZERO) for at in component}, self.budget)
            for at, row in rows.items():
                steps += visits[at]
                self.budget.spend(len(row), visits[at])
                for to in row.keys() - inside:
                    arriving[to] = arriving.get(to, _ZERO) + visits[at] * row[to]
        unending = 1 - sum(outcomes.values(), _ZERO)
        sure = {outcome: Range(chance, chance) for outcome, chance in outcomes.items()}
        return Solution(sure, Range(unending, unending), None if unending else Range(steps, steps))

    def _range(self, prizes: Chances, cost: Fraction) -> Range:
        """The least and the most to expect, with these prizes at the ends and this cost for each step."""
        found = []
        for best in (min, max):
            values = dict(prizes)
            for component in self._components:
                if self.choices[component[0]]:
                    self._optimise(component, values, cost, best)
            found.append(self._expected(self.start, values))
        return Range(*found)

    def _expected(self, row: Chances, values: Chances) -> Fraction:
        total = sum((chance * value for to, chance in row.items() if (value := values.get(to))), _ZERO)
        self.budget.spend(1 + len(row) // (1 if total else 8), total)
        return total

    def _optimise(
        self, component: list[int], values: dict[int, Fraction], cost: Fraction, best: Callable[..., Fraction]
    ) -> None:
        choices, first = self.choices, component[0]
        if len(component) == 1 and all(first not in row for row in choices[first]):
            values[first] = cost + best(self._expected(row, values) for row in choices[first])
            return
        # Policy iteration would miss that staying for ever is the way to get the least.
        idle = self._can_get_nothing(component, values) if best is min and not cost else set()
        policy = {at: choices[at][0] for at in component if at not in idle}
        while True:
            for at in policy:
                values.pop(at, None)
            gains = {at: cost + self._expected(row, values) for at, row in policy.items()}
            gaining = _leading_to([at for at, gain in gains.items() if gain], policy)
            rows = {at: {to: p for to, p in policy[at].items() if to in gaining} for at in gaining}
            values.update(_linear(rows, gains, self.budget))
            is_best = True
            for at in policy:
                worth = [cost + self._expected(row, values) for row in choices[at]]
                if best(worth) != values.get(at, _ZERO):
                    policy[at], is_best = choices[at][worth.index(best(worth))], False
            if is_best:
                return

    def _can_get_nothing(self, component: list[int], values: Chances) -> set[int]:
        idle, inside = set(component), set(component)
        while True:
            self.budget.spend(sum(len(row) for at in idle for row in self.choices[at]) // 8)
            kept = {
                at
                for at in idle
                if any(
                    all(to in idle if to in inside else not values.get(to) for to in row)
                    for row in self.choices[at]
                )
            }
            if kept == idle:
                return idle
            idle = kept


def _leading_to(targets: Iterable[int], rows: Mapping[int, Chances]) -> dict[int, None]:
    sources: dict[int, list[int]] = {}
    for at, row in rows.items():
        for to in row:
            sources.setdefault(to, []).append(at)
    queue = list(targets)
    found = dict.fromkeys(queue)
    for at in queue:
        queue += (new := [each for each in sources.get(at, ()) if each not in found])
        found.update(dict.fromkeys(new))
    return found


def _linear(rows: dict[int, dict[int, Fraction]], constants: Chances, budget: Budget) -> dict[int, Fraction]:
    """Solve x = rows · x + constants by eliminating one unknown at a time. It uses up `rows`."""
    rest = {at: constants[at] for at in rows}
    users: dict[int, set[int]] = {at: set() for at in rows}
    for at, row in rows.items():
        for to in row:
            users[to].add(at)
    order, done = sorted(rows, key=lambda at: (len(rows[at]) * len(users[at]), at)), set()
    for at in order:
        done.add(at)
        row = rows[at]
        if stay := row.pop(at, _ZERO):
            rest[at] /= 1 - stay
            row = rows[at] = {to: weight / (1 - stay) for to, weight in row.items()}
        for user in users[at] - done:
            share = rows[user].pop(at)
            budget.spend(2 + 2 * len(row), share)
            rest[user] += share * rest[at]
            for to, weight in row.items():
                rows[user][to] = rows[user].get(to, _ZERO) + share * weight
                users[to].add(user)
    for at in reversed(order):
        rest[at] += sum(weight * rest[to] for to, weight in rows[at].items())
    return rest


def _components(count: int, following: Callable[[int], Iterable[int]]) -> Iterator[list[int]]:
    """Tarjan's algorithm, without recursion."""
    lowest: dict[int, int] = {}
    stack: list[int] = []
    for root in range(count):
        path: list[tuple[int, int, Iterator[int]]] = []
        entering = None if root in lowest else root
        while path or entering is not None:
            if entering is not None:
                lowest[entering] = len(stack)
                path.append((entering, len(stack), iter(following(entering))))
                stack.append(entering)
            at, depth, rest = path[-1]
            entering = None
            for to in rest:
                if to not in lowest:
                    entering = to
                    break
                lowest[at] = min(lowest[at], lowest[to])
            else:
                path.pop()
                if lowest[at] == depth:
                    component, stack[depth:] = stack[depth:], []
                    lowest.update(dict.fromkeys(component, count))
                    yield component
                else:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[at])
