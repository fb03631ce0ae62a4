"""Terms: a shared graph of exact operations on booleans, integers and rationals.

Equal terms are one object. Every operation is total: a division by zero gives 0, and the fact that Python
would have raised is a term of its own. The builders simplify, and keep bounds on each number.
"""

import math
from collections.abc import KeysView, Sequence
from fractions import Fraction
from typing import Any, Literal
from weakref import ref

from aswritten.authoring.unsupported import LimitError
from aswritten.terms import intervals
from aswritten.terms.intervals import End, Interval
from aswritten.terms.limits import MOST_BITS, meter

Sort = Literal["bool", "int", "real"]
Scalar = bool | int | Fraction

_MOST_CASES = 48
_MOST_FLATTENED = 24
_LEAST_SWEPT = 50_000


class Term:
    __slots__ = ("__weakref__", "args", "cases", "high", "low", "op", "sort", "value")

    op: str
    args: tuple["Term", ...]
    sort: Sort
    value: Any
    """A constant's value, a variable's name, or the mark of `ranked`."""
    low: End
    high: End
    cases: int
    """For a small tree of `ite` over constants, its number of leaves; else 0."""

    @property
    def bounds(self) -> Interval:
        return self.low, self.high

    def __repr__(self) -> str:
        return f"<{self.op} {self.value}>" if not self.args else f"<{self.op} of {len(self.args)}>"


_interned: dict[tuple[object, ...], ref[Term]] = {}
"""Most terms are dropped at once, and a WeakValueDictionary would run Python code for each."""
_sweep_at = _LEAST_SWEPT


def _sweep() -> None:
    """Forget the terms that are no longer used. A key holds older terms, so the newest go first."""
    global _sweep_at
    keys = list(_interned)
    while keys:
        if _interned[key := keys.pop()]() is None:
            del _interned[key]
    _sweep_at = _LEAST_SWEPT + 2 * len(_interned)


def _make(
    op: str, args: tuple[Term, ...], sort: Sort, bounds: Interval = (None, None), value: object = None
) -> Term:
    meter.count()
    if args and bounds[0] is not None and bounds[0] == bounds[1]:
        return const(int(bounds[0]) if sort == "int" else Fraction(bounds[0]))
    key = (op, args, sort, bounds, value)
    known = _interned.get(key)
    if known is None or (term := known()) is None:
        if len(_interned) > _sweep_at:
            _sweep()
        term = Term()
        term.op, term.args, term.sort, term.value = op, args, sort, value
        term.low, term.high = bounds
        cases = args[1].cases + args[2].cases if op == "ite" and args[1].cases and args[2].cases else 0
        term.cases = 1 if op == "const" else cases if cases <= _MOST_CASES else 0
        _interned[key] = ref(term)
    return term


def const(value: Scalar) -> Term:
    if isinstance(value, bool):
        meter.count()
        return TRUE if value else FALSE
    if value.numerator.bit_length() + value.denominator.bit_length() > MOST_BITS:
        raise LimitError(f"A number grows past the limit of {MOST_BITS:,} bits.", "Use smaller numbers.")
    return _make("const", (), "int" if isinstance(value, int) else "real", (value, value), value)


TRUE: Term = _make("const", (), "bool", value=True)
FALSE: Term = _make("const", (), "bool", value=False)
ZERO, ONE = const(0), const(1)


def variable(name: str, sort: Sort, low: End = None, high: End = None) -> Term:
    """Return a variable. Any value that it is given must lie within its bounds."""
    assert low is None or high is None or low <= high
    return _make("var", (), sort, (low, high), name)


def narrowed(term: Term, low: End, high: End) -> Term:
    """The same number with tighter bounds, for a value that matters only where it keeps within them."""
    bounds = intervals.both(term.bounds, (low, high))
    empty = bounds[0] is not None and bounds[1] is not None and bounds[0] > bounds[1]
    if bounds == term.bounds or empty:
        return term
    return _make("add", (unnarrowed(term), _like(term, 0)), term.sort, bounds)


def unnarrowed(term: Term) -> Term:
    return term.args[0] if term.op == "add" and _is(term.args[1], 0) else term


def ranked(term: Term, at: int, items: tuple[Term, ...]) -> Term:
    """The same integer, marked as the one at this position of the items in rising order."""
    return _make("mul", (term, ONE), "int", term.bounds, (at, items))


def ranked_among(term: Term) -> tuple[int, tuple[Term, ...]] | None:
    """Return the mark of `ranked`, with which odds need not follow a sort swap by swap."""
    return term.value if term.op == "mul" else None


def kept_whole(term: Term) -> Term:
    """The same integer, marked so that odds do not spread its summands over the sums that use it."""
    return _make("floordiv", (term, ONE), "int", term.bounds) if term.op in ("add", "sub") else term


Row = tuple[str, tuple[int, ...], Sort, Interval, Any]
"""A term as plain data. It names its arguments by their positions among the rows."""


def to_rows(order: Sequence[Term]) -> list[Row]:
    """Write terms, each of which comes after its arguments. The mark of `ranked` is left out."""
    position = {term: at for at, term in enumerate(order)}.__getitem__
    return [
        (term.op, tuple(map(position, term.args)), term.sort, term.bounds, None if term.args else term.value)
        for term in order
    ]


def from_rows(rows: Sequence[Row]) -> list[Term]:
    made: list[Term] = []
    for op, args, sort, bounds, value in rows:
        made.append(_make(op, tuple(map(made.__getitem__, args)), sort, bounds, value))
    return made


def not_(a: Term) -> Term:
    if a.op == "const":
        return FALSE if a.value else TRUE
    return a.args[0] if a.op == "not" else _make("not", (a,), "bool")


def and_(*parts: Term) -> Term:
    return _junction("and", parts, TRUE, FALSE)


def or_(*parts: Term) -> Term:
    return _junction("or", parts, FALSE, TRUE)


def conjuncts(term: Term) -> KeysView[Term]:
    """Return the parts of a condition that must all be true, in order."""
    seen: dict[Term, None] = {}
    stack = [term]
    while stack:
        if (each := stack.pop()) not in seen:
            seen[each] = None
            stack += reversed(each.args) if each.op == "and" else ()
    return {each: None for each in seen if each.op != "and" and each is not TRUE}.keys()


def implies(a: Term, b: Term) -> Term:
    return or_(not_(a), b)


def _junction(op: str, parts: tuple[Term, ...], neutral: Term, decisive: Term) -> Term:
    kept: dict[Term, None] = {}
    for part in parts:
        if part is decisive:
            return decisive
        if part.op == op and len(part.args) < _MOST_FLATTENED:
            for each in part.args:
                kept[each] = None
        elif part is not neutral:
            kept[part] = None
    if len(kept) < 2:
        return kept.popitem()[0] if kept else neutral
    for part in kept:
        if part.op == "not" and part.args[0] in kept:
            return decisive
    return _make(op, tuple(kept), "bool")


def ite(condition: Term, a: Term, b: Term) -> Term:
    if a.sort != b.sort:
        a, b = real(a), real(b)
    if condition.op == "const":
        return a if condition.value else b
    if condition.op == "not":
        condition, a, b = condition.args[0], b, a
    a = a.args[1] if a.op == "ite" and a.args[0] is condition else a
    b = b.args[2] if b.op == "ite" and b.args[0] is condition else b
    if a is b:
        return a
    if a.sort != "bool":
        return _make("ite", (condition, a, b), a.sort, _bounds_of_choice(condition, a, b))
    if a.op == "const":
        return or_(condition, b) if a.value else and_(not_(condition), b)
    if b.op == "const":
        return implies(condition, a) if b.value else and_(condition, a)
    return _make("ite", (condition, a, b), "bool")


def _bounds_of_choice(condition: Term, a: Term, b: Term) -> Interval:
    """Bound an `ite`, using that the smaller of two numbers is below both upper bounds."""
    first, second = a.bounds, b.bounds
    if condition.op == "lt":
        left, right = condition.args
        first = intervals.both(first, (left.low if a is right else None, right.high if a is left else None))
        second = intervals.both(second, (right.low if b is left else None, left.high if b is right else None))
    return intervals.either(first, second)


def eq(a: Term, b: Term) -> Term:
    a, b = _alike(a, b)
    if a is b:
        return TRUE
    if a.op == "const":
        a, b = b, a
    if a.sort == "bool":
        return (a if b.value else not_(a)) if b.op == "const" else _make("eq", (a, b), "bool")
    if _below(a, b) or _below(b, a):
        return FALSE
    if b.op == "const" and a.cases > 1:
        return ite(a.args[0], eq(a.args[1], b), eq(a.args[2], b))
    return _make("eq", (unnarrowed(a), unnarrowed(b)), "bool")


def lt(a: Term, b: Term) -> Term:
    a, b = _alike(a, b)
    if _below(a, b):
        return TRUE
    if a is b or (a.low is not None and b.high is not None and a.low >= b.high):
        return FALSE
    if b.op == "const" and a.cases > 1:
        return ite(a.args[0], lt(a.args[1], b), lt(a.args[2], b))
    if a.op == "const" and b.cases > 1:
        return ite(b.args[0], lt(a, b.args[1]), lt(a, b.args[2]))
    return _make("lt", (a, b), "bool")


def le(a: Term, b: Term) -> Term:
    return not_(lt(b, a))


def add(a: Term, b: Term) -> Term:
    a, b = _alike(a, b)
    if a.op == "const":
        a, b = b, a
    if a.op == "const":
        return const(a.value + b.value)
    return a if _is(b, 0) else _make("add", (a, b), a.sort, intervals.of_sum(a.bounds, b.bounds))


def sub(a: Term, b: Term) -> Term:
    a, b = _alike(a, b)
    if b.op == "const":
        return add(a, const(-b.value))
    if a is b:
        return _like(a, 0)
    if a.op == "add" and b in a.args:
        return a.args[1] if a.args[0] is b else a.args[0]
    return _make("sub", (a, b), a.sort, intervals.of_difference(a.bounds, b.bounds))


def neg(a: Term) -> Term:
    return sub(ZERO, a)


def mul(a: Term, b: Term) -> Term:
    a, b = _alike(a, b)
    if a.op == "const":
        a, b = b, a
    if a.op == "const":
        return const(a.value * b.value)
    return a if _is(b, 1) else _make("mul", (a, b), a.sort, intervals.of_product(a.bounds, b.bounds))


def floordiv(a: Term, b: Term) -> Term:
    """Divide integers, rounding down as Python does."""
    if _is(b, 0) or _is(b, 1):
        return mul(a, b)
    if a.op == b.op == "const":
        return const(a.value // b.value)
    return _make("floordiv", (a, b), "int", intervals.of_whole_quotient(a.bounds, b.bounds))


def mod(a: Term, b: Term) -> Term:
    """Return the remainder of integers, with the divisor's sign as in Python."""
    if b.op == "const" and (a.op == "const" or not b.value):
        return const(a.value % b.value) if b.value else ZERO
    return _make("mod", (a, b), "int", intervals.of_remainder(b.bounds))


def div(a: Term, b: Term) -> Term:
    a, b = real(a), real(b)
    if b.op == "const":
        return mul(a, const(1 / b.value) if b.value else b)
    return _make("div", (a, b), "real", intervals.of_quotient(a.bounds, b.bounds))


def real(a: Term) -> Term:
    if a.sort == "real":
        return a
    return const(Fraction(a.value)) if a.op == "const" else _make("real", (a,), "real", a.bounds)


def floor(a: Term) -> Term:
    if a.sort == "int" or a.op == "real":
        return a if a.sort == "int" else a.args[0]
    if a.op == "div" and a.args[0].op == a.args[1].op == "real":
        return floordiv(a.args[0].args[0], a.args[1].args[0])
    low, high = (None if end is None else math.floor(end) for end in a.bounds)
    return _make("floor", (a,), "int", (low, high))


def smaller(a: Term, b: Term) -> Term:
    return ite(lt(b, a), b, a)


def larger(a: Term, b: Term) -> Term:
    return ite(lt(a, b), b, a)


def absolute(a: Term) -> Term:
    return larger(a, neg(a))


def count(*conditions: Term) -> Term:
    """Return how many of the conditions are true."""
    total = ZERO
    for condition in conditions:
        total = add(total, ite(condition, ONE, ZERO))
    return total


def _alike(a: Term, b: Term) -> tuple[Term, Term]:
    return (a, b) if a.sort == b.sort else (real(a), real(b))


def _like(term: Term, number: int) -> Term:
    return const(number if term.sort == "int" else Fraction(number))


def _is(term: Term, number: int) -> bool:
    return term.op == "const" and term.value == number


def _below(a: Term, b: Term) -> bool:
    return a.high is not None and b.low is not None and a.high < b.low
