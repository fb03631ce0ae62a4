"""Runs one step: each row of a table meets each of its partners, and equal results are added up."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import islice
from math import gcd
from typing import Any

from aswritten.authoring.unsupported import LimitError
from aswritten.dice.pools import Draw, Row, Rows
from aswritten.terms.evaluate import MEANINGS

MOST_OPERATIONS = 400_000_000
"""About ten seconds. Work is counted, not timed, so that a refusal repeats on any machine."""
MOST_BYTES = 400_000_000
"""Of one table, and of all the tables that wait."""
MOST_MOVES = 500_000
"""Of one draw from a pool."""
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
    "times": "{0} * {value}",
    "case": "({value}, {1}) if {0} else never",
    "taken": "{0}[1]",
    "single": "({0},)",
    "at": "{0}[{value}]",
}


class TooLargeError(LimitError):
    """The exact odds need more work or memory than the limits allow."""

    def __init__(self, dice: int, states: int) -> None:
        super().__init__(
            f"The odds need more than {states:,} states of {dice:,} dice to be told apart.",
            "Roll fewer dice, or let the rule keep less of each, such as a count or a sum.",
        )
        self.dice, self.states = dice, states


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
    scope = {op: MEANINGS[op] for op in ("floordiv", "mod", "div", "floor")} | {"never": (1 << 62, 0)}
    exec(source, scope)
    step: Any = scope["step"]
    return step  # type: ignore[no-any-return]


class Work:
    """Counts operations against the limits."""

    def __init__(self, report: Callable[[], None], most: int) -> None:
        self.done = self._held = 0
        self._report, self._most = report, most

    def hold(self, size: int, states: int, dice: int) -> None:
        """Count this many bytes more as waiting."""
        self._held += size
        if self._held > MOST_BYTES:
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
        self.done += cost
        if self.done > self._most:
            raise TooLargeError(dice, pairs)
        step, items, out = _compiled(source), iter(rows.items()), dict[Row, int]()
        while some := list(islice(items, 1 + len(rows) * _AT_A_TIME // cost)):
            step(some, partners, code.constants, out)
            if len(out) * (200 + 8 * (width + code.size) + bits // 4) > MOST_BYTES:
                raise TooLargeError(dice, len(out))
            if self.done > _WORTH_SHOWING:
                self._report()
        if len(out) < 100 and (common := gcd(*out.values())) > 1:
            return {row: weight // common for row, weight in out.items()}
        return out
