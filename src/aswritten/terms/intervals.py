"""Bounds on the result of arithmetic, from bounds on its operands. None means unbounded."""

import math
from fractions import Fraction
from typing import Any

End = int | Fraction | None
Interval = tuple[End, End]

_HUGE = 2**128


def of_sum(a: Interval, b: Interval) -> Interval:
    (a_low, a_high), (b_low, b_high) = _extended(a), _extended(b)
    return _outward(a_low + b_low, a_high + b_high)


def of_difference(a: Interval, b: Interval) -> Interval:
    (a_low, a_high), (b_low, b_high) = _extended(a), _extended(b)
    return _outward(a_low - b_high, a_high - b_low)


def of_product(a: Interval, b: Interval) -> Interval:
    corners = [x * y if x and y else 0 for x in _extended(a) for y in _extended(b)]
    return _outward(min(corners), max(corners))


def of_quotient(a: Interval, b: Interval) -> Interval:
    low, high = b
    if low is not None and low > 0:
        return of_product(a, (0 if high is None else 1 / Fraction(high), 1 / Fraction(low)))
    if high is not None and high < 0:
        return of_product(a, (1 / Fraction(high), 0 if low is None else 1 / Fraction(low)))
    return None, None


def of_whole_quotient(a: Interval, b: Interval) -> Interval:
    low, high = _extended(b)
    if low > 0 and a[0] is not None and a[1] is not None and b[1] is not None:
        corners = [x // y for x in (a[0], a[1]) for y in (low, high)]
        return min(corners), max(corners)
    if low > 0 or high < 0:
        return of_quotient(a, b)
    return of_product(a, (-1 if low < 0 else 0, 1 if high > 0 else 0))


def of_remainder(b: Interval) -> Interval:
    low, high = _extended(b)
    return _outward(min(low + 1, 0), max(high - 1, 0))


def either(a: Interval, b: Interval) -> Interval:
    (a_low, a_high), (b_low, b_high) = a, b
    return (
        None if a_low is None or b_low is None else b_low if b_low < a_low else a_low,
        None if a_high is None or b_high is None else b_high if b_high > a_high else a_high,
    )


def both(a: Interval, b: Interval) -> Interval:
    (a_low, a_high), (b_low, b_high) = a, b
    return (
        b_low if a_low is None or (b_low is not None and b_low > a_low) else a_low,
        b_high if a_high is None or (b_high is not None and b_high < a_high) else a_high,
    )


def _extended(interval: Interval) -> tuple[Any, Any]:
    """Ends too large for arithmetic with an infinite float move outward."""
    low, high = interval
    if low is not None and high is not None and low >= -_HUGE and high <= _HUGE and type(low) is int:
        return low, high
    return (
        -math.inf if low is None or low < -_HUGE else _untiny(min(low, _HUGE), -1),
        math.inf if high is None or high > _HUGE else _untiny(max(high, -_HUGE), 1),
    )


def _untiny(end: int | Fraction, direction: int) -> int | Fraction:
    """A fraction that a float would round to 0 moves outward too."""
    if end and -1 < end * _HUGE < 1:
        return Fraction(direction, _HUGE) if end * direction > 0 else 0
    return end


def _outward(low: Any, high: Any) -> Interval:
    return None if low == -math.inf else math.floor(low), None if high == math.inf else math.ceil(high)
