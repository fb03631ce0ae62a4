"""Exact arithmetic on numbers that are known only to lie within a range. The site's ranges.js is its twin.

Unlike the bounds in intervals.py, which every term carries and which must be cheap, these are not rounded,
and an end can be excluded.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from aswritten.terms.terms import Scalar


class End(NamedTuple):
    number: Any
    """An exact number, or an infinite float."""
    side: int = 0
    """1 is just above the number, -1 just below it, and 0 on it."""


class Range(NamedTuple):
    """At least two values. One alone is a plain scalar."""

    low: End
    high: End
    whole: bool


Bounded = Scalar | Range

BOTTOM, ZERO, TOP = End(-math.inf), End(0), End(math.inf)
EITHER = Range(End(False), End(True), True)
"""A boolean that is not known. It is told from a range of numbers by identity."""


def low_of(value: Bounded) -> End:
    return value.low if isinstance(value, Range) else End(value)


def high_of(value: Bounded) -> End:
    return value.high if isinstance(value, Range) else End(value)


def between(low: End, high: End, whole: bool) -> Bounded:
    """Return the numbers between two ends. There must be at least one."""
    if whole:
        low, high = _negated(_rounded_down(_negated(low))), _rounded_down(high)
    assert low <= high
    return Range(low, high, whole) if low < high else int(low.number) if whole else Fraction(low.number)


def within(value: Bounded, low: End, high: End) -> Bounded:
    return between(max(low_of(value), low), min(high_of(value), high), _is_whole(value))


def either(a: Bounded, b: Bounded) -> Bounded:
    if a is EITHER or isinstance(a, bool):
        return a if a is b else EITHER
    return between(min(low_of(a), low_of(b)), max(high_of(a), high_of(b)), _is_whole(a))


def _is_whole(value: Bounded) -> bool:
    return value.whole if isinstance(value, Range) else isinstance(value, int)


def _is_infinite(end: End) -> bool:
    return isinstance(end.number, float)


def _sign(number: Any) -> int:
    return int(number > 0) - int(number < 0)


def _negated(end: End) -> End:
    return End(-end.number, -end.side)


def _rounded_down(end: End) -> End:
    if _is_infinite(end):
        return end
    return End(math.floor(end.number) - (end.number.denominator == 1 and end.side < 0))


def _plus(a: End, b: End) -> End:
    return (
        a if _is_infinite(a) else b if _is_infinite(b) else End(a.number + b.number, _sign(a.side + b.side))
    )


def _below(a: Bounded, b: Bounded) -> bool:
    return high_of(a) < low_of(b)


def _product(a: Bounded, b: Bounded) -> Bounded:
    if isinstance(b, Range) and not isinstance(a, Range):
        a, b = b, a

    def corner(x: End, y: End) -> End:
        if _is_infinite(x) or _is_infinite(y):
            return (BOTTOM, ZERO, TOP)[_sign(x.number) * _sign(y.number) + 1]
        # An end stays excluded only when it is scaled by a known number.
        return End(x.number * y.number, 0 if isinstance(b, Range) else x.side * _sign(y.number))

    corners = [corner(x, y) for x in (low_of(a), high_of(a)) for y in (low_of(b), high_of(b))]
    return between(min(corners), max(corners), _is_whole(a))


def _real(a: Bounded) -> Bounded:
    return between(low_of(a), high_of(a), False)


def _floor(a: Bounded) -> Bounded:
    return between(_rounded_down(low_of(a)), _rounded_down(high_of(a)), True)


def _quotient(a: Bounded, b: Bounded) -> Bounded:
    low, high = low_of(b), high_of(b)
    if low.number == high.number == 0:
        return Fraction(0)
    if low.number <= 0 <= high.number:
        return _product(_real(a), Range(BOTTOM, TOP, False))
    least, most = (ZERO if _is_infinite(end) else End(1 / Fraction(end.number)) for end in (high, low))
    return _product(_real(a), between(least, most, False))


def _remainder(_: Bounded, b: Bounded) -> Bounded:
    return between(min(_plus(low_of(b), End(1)), ZERO), max(_plus(high_of(b), End(-1)), ZERO), True)


OPERATIONS: dict[str, Callable[..., Bounded]] = {
    "not": lambda _: EITHER,
    "eq": lambda a, b: False if _below(a, b) or _below(b, a) else EITHER,
    "lt": lambda a, b: True if _below(a, b) else False if low_of(a) >= high_of(b) else EITHER,
    "add": lambda a, b: between(_plus(low_of(a), low_of(b)), _plus(high_of(a), high_of(b)), _is_whole(a)),
    "sub": lambda a, b: between(
        _plus(low_of(a), _negated(high_of(b))), _plus(high_of(a), _negated(low_of(b))), _is_whole(a)
    ),
    "mul": _product,
    "div": _quotient,
    "floordiv": lambda a, b: _floor(_quotient(a, b)),
    "mod": _remainder,
    "real": _real,
    "floor": _floor,
}
"""Each operation of terms, where at least one operand is a range."""
