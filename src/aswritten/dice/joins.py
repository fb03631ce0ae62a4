"""Runs one step: each row of a table meets each of its partners, and equal results are added up."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import islice
from math import gcd
from typing import Any, TypeVar

from aswritten.authoring.unsupported import LimitError
from aswritten.dice.pools import Draw, Row, Rows
from aswritten.runtime.progress import progress
from aswritten.terms.evaluate import MEANINGS

T = TypeVar("T")

MOST_OPERATIONS = 400_000_000
"""About ten seconds. Work is counted, not timed, so that a refusal repeats on any machine."""
MOST_BYTES = 400_000_000
"""Of one table, and of all the tables that wait."""
MOST_MOVES = 500_000
"""Of one draw from a pool."""
FIRST_ROOM = 600_000
_GROWTH = 2
_PATIENCE = 32
_AT_A_TIME = 2_000_000
_WORTH_SHOWING = 10_000_000

Partners = Callable[[Any], Collection[tuple[Row, int]]]

_FORMS = {
    "not": "not {0}",
    "ite": "{1} if {0} else {2}",
    "eq": "{0} == {1}",
    "given": "{0} == {1}",
    "lt": "{0} < {1}",
    "mul": "{0} * {1}",
    "floordiv": "{0} // {1} if {1} else 0",
    "mod": "{0} % {1} if {1} else 0",
    "times": "{0} * {value}",
    "case": "({value}, {1}) if {0} else never",
    "taken": "{0}[1]",
    "single": "({0},)",
    "at": "{0}[{value}]",
}


class TooLargeError(LimitError):
    """The exact odds need more work or memory than the limits allow."""

    def __init__(self, dice: int, states: int, room: int = 0) -> None:
        super().__init__(
            f"The odds need more than {states:,} states of {dice:,} dice to be told apart.",
            "Roll fewer dice, or let the rule keep less of each, such as a count or a sum.",
        )
        self.dice, self.states = dice, states
        self.room = room
        """The room with which it would get further, or 0."""


class WrongWayError(Exception):
    """One of several ways turns out not to lead to the result."""


class Code:
    """The lines of a step. Equal expressions get one name."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.constants: list[Any] = []
        self.checks: list[str] = []
        """A row is dropped unless these are true."""
        self.size = 0

    def constant(self, value: Any) -> str:
        if type(value) is int and abs(value) < 2**64:
            return f"({value})"
        self.constants.append(value)
        return f"constants[{len(self.constants) - 1}]"

    def apply(self, op: str, args: Sequence[str], value: Any) -> str:
        """Return the name of the result. The `value` of a sort is the slice of it that is kept."""
        if op in _FORMS:
            text = _FORMS[op].format(*args, value=None if value is None else self.constant(value))
        elif op == "sort":
            text = f"tuple(sorted([{', '.join('*' + each for each in args)}])[{value}])"
        elif op in ("and", "or") or (op == "sum" and len(args) < 50):
            text = f" {'+' if op == 'sum' else op} ".join(args)
        elif op in ("min", "max") and len(args) == 2:
            text = "{0} if {0} {sign} {1} else {1}".format(*args, sign="<" if op == "min" else ">")
        else:
            text = f"{op}([{', '.join(args)}])" if op in ("sum", "min", "max") else f"{op}({', '.join(args)})"
        self.size += (text not in self.names) * (len(args) + 12 * (op == "sort"))
        name = self.names.setdefault(text, f"v{len(self.names)}")
        self.checks += [name] * (op == "given")
        return name

    def source(self, left: Sequence[str], right: Sequence[str], state: str, kept: Sequence[str]) -> str:
        def row(names: Sequence[str]) -> str:
            return f"({''.join(name + ',' for name in names)})"

        return "\n".join(
            [
                "def step(rows, partners, constants, out):",
                f" for {row(left)}, weight in rows:",
                f"  for {row(right)}, times in partners({state}):",
                *(f"   {name} = {text}" for text, name in self.names.items()),
                *(f"   if not {name}: continue" for name in self.checks),
                f"   row = {row(kept)}",
                "   out[row] = out.get(row, 0) + weight * times",
            ]
        )


@lru_cache(maxsize=512)
def _compiled(source: str) -> Callable[..., None]:
    scope = {op: MEANINGS[op] for op in ("div", "floor")} | {"never": (1 << 62, 0)}
    exec(source, scope)
    step: Any = scope["step"]
    return step  # type: ignore[no-any-return]


class Work:
    """Counts operations against the limits, and shows the progress of long work."""

    def __init__(self, stack: ExitStack) -> None:
        self.done = self.held = 0
        self.room = FIRST_ROOM
        """The most operations that one step of the way at hand may take."""
        self.share = 0.0
        """How much of that way is done."""
        self._bar = cache(lambda: stack.enter_context(progress("Working out the odds", 100)))

    def spend(self, cost: int, dice: int, states: int, room: int = 0) -> None:
        if self.done + cost > MOST_OPERATIONS:
            raise TooLargeError(dice, states)
        if (room := max(room, cost)) > self.room:
            raise TooLargeError(dice, states, room)
        self.done += cost
        if self.done > _WORTH_SHOWING:
            self._bar()(int(100 * self.share))

    def hold(self, size: int, states: int, dice: int) -> None:
        """Count this many bytes more as waiting."""
        self.held += size
        if self.held > MOST_BYTES:
            raise TooLargeError(dice, states)

    def moves(self, draw: Draw, rows: Rows, column: int, dice: int) -> Partners:
        """List a draw's moves from each state that this column holds."""
        found, count = {}, 0
        for state in dict.fromkeys(row[column] for row in rows):
            found[state] = list(islice(draw.moves(state), MOST_MOVES + 1))
            if (count := count + len(found[state])) > MOST_MOVES:
                raise TooLargeError(dice, count)
        self.done += 40 * count
        return found.__getitem__

    def run(
        self, source: str, code: Code, rows: Rows, partners: Partners, pairs: int, width: int, dice: int
    ) -> Rows:
        """Run a step over this many pairs of rows, for results with this many columns."""
        bits = max(rows.values()).bit_length()
        cost = pairs * (10 + code.size + width + bits // 200)
        self.spend(cost, dice, pairs)
        step, items, out = _compiled(source), iter(rows.items()), dict[Row, int]()
        while some := list(islice(items, 1 + len(rows) * _AT_A_TIME // cost)):
            step(some, partners, code.constants, out)
            if len(out) * (200 + 8 * (width + code.size) + bits // 4) > MOST_BYTES:
                raise TooLargeError(dice, len(out))
            self.spend(0, dice, pairs)
        if len(out) < 100 and (common := gcd(*out.values())) > 1:
            return {row: weight // common for row, weight in out.items()}
        return out


def first_to_finish(ways: Iterable[Callable[[Work], T]], work: Work | None = None) -> T:
    """Try several ways to one result, each with little room. Then give more to whichever asked for least.

    They share the limit on work. With `work`, this is part of another way, and has only its room.
    """
    with ExitStack() as stack:
        is_part, work = work is not None, work or Work(stack)
        waiting: list[tuple[int, int, int, Callable[[Work], T]]] = []
        stops = Counter[tuple[int, int, int]]()
        largest: tuple[int, int] | None = None

        def turns() -> Iterator[tuple[int, Callable[[Work], T]]]:
            yield from enumerate(ways)
            while waiting and not is_part:
                _, at, room, way = heappop(waiting)
                work.room = _GROWTH * room
                yield at, way

        for at, way in turns():
            try:
                return way(work)
            except WrongWayError:
                pass
            except TooLargeError as error:
                largest = max(largest or (0, 0), (error.states, error.dice))
                if error.room:
                    # Two ways that stop at the same point are most likely one, so the second waits longer.
                    stop = error.dice, error.states, error.room
                    heappush(waiting, (error.room * _PATIENCE ** stops[stop], at, error.room, way))
                    stops[stop] += 1
    room = min((room for _, _, room, _ in waiting), default=0)
    raise TooLargeError(*largest[::-1], room) if largest else WrongWayError
