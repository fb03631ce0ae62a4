"""Python's arithmetic on bool, int, IntEnum and Fraction."""

import ast
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from aswritten.authoring.classes import members_of
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler.merging import first_of
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    Flags,
    Float,
    Kept,
    Member,
    Number,
    Truth,
    Unreadable,
    Value,
    class_of,
    lift,
    options_of,
)
from aswritten.terms import terms
from aswritten.terms.limits import HIGHEST_POWER, need_few_items
from aswritten.terms.terms import FALSE, ONE, TRUE, ZERO, Term, and_, const, eq, ite, not_, or_

_FLOAT = "This gives a float, which is not exact."
_BOUND_IT = "Bound its type, as in Annotated[int, Interval(ge=0, le=20)]."


def as_number(value: Value) -> Number | None:
    match value:
        case Number():
            return value
        case Truth():
            return Number(terms.count(value.term))
        case Member() if issubclass(value.cls, int):
            members = enumerate(members_of(value.cls))
            number = first_of([(eq(value.index, const(at)), lift(int(each))) for at, each in members])  # type: ignore[call-overload]
            assert isinstance(number, Number)
            return number
        case Flags() if issubclass(value.cls, int):
            return Number(number_of(value))
        case Unreadable() | Float() | Kept():
            value.refuse()
    return None


def number_of(flags: Flags) -> Term:
    total = ZERO
    for present, member in flags.pairs:
        total = terms.add(total, ite(present, const(member._value_), ZERO))
    return total


def number(path: Path, value: Value) -> Number:
    """Raises on the paths where the value is no number."""
    if texts := [guard for guard, option in options_of(value) if issubclass(class_of(option), str)]:
        path.refuse_if(or_(*texts), "A text is used as a number.", "Write int(x), or Fraction(3, 2).")
    found = path.each(lambda option: as_number(option) or path.fail(), value)
    assert isinstance(found, Number)
    return found


def integer(path: Path, value: Value) -> Term:
    """As an index or a count, which cannot be a Fraction."""
    found = number(path, value)
    path.fail_if(found.fraction)
    return terms.floor(found.term)


def arithmetic(path: Path, operator: ast.operator, a: Number, b: Number) -> Number:
    fraction = or_(a.fraction, b.fraction)
    match operator:
        case ast.Add():
            return Number(terms.add(a.term, b.term), fraction)
        case ast.Sub():
            return Number(terms.sub(a.term, b.term), fraction)
        case ast.Mult():
            return Number(terms.mul(a.term, b.term), fraction)
        case ast.Div():
            path.fail_if(eq(b.term, ZERO), ZeroDivisionError)
            return Number(terms.div(a.term, b.term), TRUE)
        case ast.FloorDiv():
            path.fail_if(eq(b.term, ZERO), ZeroDivisionError)
            return Number(_whole_quotient(a.term, b.term))
        case ast.Mod():
            path.fail_if(eq(b.term, ZERO), ZeroDivisionError)
            if a.term.sort == b.term.sort == "int":
                return Number(terms.mod(a.term, b.term), fraction)
            return Number(terms.sub(a.term, terms.mul(b.term, _whole_quotient(a.term, b.term))), fraction)
        case ast.Pow():
            return _power(path, a, b)
    path.fail_if(const(isinstance(operator, ast.MatMult)), TypeError)
    path.fail_if(fraction, TypeError)
    x, y = terms.floor(a.term), terms.floor(b.term)
    if isinstance(operator, ast.LShift | ast.RShift):
        path.fail_if(terms.lt(y, ZERO), ValueError)
        build = terms.mul if isinstance(operator, ast.LShift) else terms.floordiv
        return _by_cases(path, y, lambda places: Number(build(x, const(2 ** max(places, 0)))))
    both = _common_bits(path, x, y)
    if isinstance(operator, ast.BitAnd):
        return Number(both)
    return Number(
        terms.sub(terms.add(x, y), both if isinstance(operator, ast.BitOr) else terms.add(both, both))
    )


def _common_bits(path: Path, a: Term, b: Term) -> Term:
    """`a & b`. Above the width of a number, all its bits are its sign."""
    if a.op == b.op == "const":
        return const(a.value & b.value)
    ends: list[tuple[Any, Any]] = [path.bounds(a), path.bounds(b)]
    widths = [None if None in pair else max(int(abs(end or 0)).bit_length() for end in pair) for pair in ends]
    masks = [width for width, (low, _) in zip(widths, ends) if width is not None and (low or 0) >= 0]
    if not masks and None in widths:
        raise UnsupportedError("The bits of an unbounded number are used.", _BOUND_IT)
    width = min(masks) if masks else max(each or 0 for each in widths)
    need_few_items(width, "The number of bits")
    total = ZERO if masks else ite(and_(terms.lt(a, ZERO), terms.lt(b, ZERO)), const(-(2**width)), ZERO)
    for place in range(width):
        total = terms.add(total, ite(and_(bit(a, place), bit(b, place)), const(2**place), ZERO))
    return total


def bit(number: Term, place: int) -> Term:
    return eq(terms.mod(terms.floordiv(number, const(2**place)), const(2)), ONE)


def _by_cases(path: Path, exponent: Term, compute: Callable[[int], Number]) -> Number:
    low, high = exponent.bounds if exponent.op == "const" else path.bounds(exponent)
    if low is None or high is None:
        raise UnsupportedError("An exponent or a shift has no bounds.", _BOUND_IT)
    if (most := max(-low, high)) > HIGHEST_POWER:
        raise LimitError(f"The exponent {most} is past the limit of {HIGHEST_POWER}.", "Use a smaller one.")
    cases = range(int(low), int(high) + 1)
    return number(path, path.choose((eq(exponent, const(n)), partial(compute, n)) for n in cases))


def _whole_quotient(a: Term, b: Term) -> Term:
    return terms.floordiv(a, b) if a.sort == b.sort == "int" else terms.floor(terms.div(a, b))


def _power(path: Path, base: Number, exponent: Number) -> Number:
    path.refuse_if(exponent.fraction, f"An exponent is a Fraction. {_FLOAT}", "Compare the squares.")
    return _by_cases(
        path,
        terms.floor(exponent.term),
        lambda n: number(path, path.if_reached(partial(_to_the, path, base, n))),
    )


def _to_the(path: Path, base: Number, times: int) -> Number:
    result = ONE
    for _ in range(abs(times)):
        result = terms.mul(result, base.term)
    if times < 0:
        path.refuse_if(not_(base.fraction), f"An int has a negative exponent. {_FLOAT}", "Use a Fraction.")
        path.fail_if(eq(base.term, ZERO), ZeroDivisionError)
        result = terms.div(ONE, result)
    return Number(result, base.fraction)


def ceiling(term: Term) -> Term:
    return terms.neg(terms.floor(terms.neg(term))) if term.sort == "real" else term


def truncated(term: Term) -> Term:
    return ite(terms.lt(term, ZERO), ceiling(term), terms.floor(term))


def rounded(term: Term) -> Term:
    """To the nearest integer, and halves to the even one."""
    if term.sort == "int":
        return term
    shifted = terms.add(term, const(Fraction(1, 2)))
    up = terms.floor(shifted)
    return ite(eq(shifted, up), terms.sub(up, terms.mod(up, const(2))), up)


def rounded_to(value: Number, digits: Term) -> Number:
    if digits.op != "const" or abs(digits.value) > HIGHEST_POWER:
        raise UnsupportedError("`round` needs a small constant number of digits.", "Write round(x, 1).")
    scale = const(Fraction(10) ** digits.value)
    result = terms.div(rounded(terms.mul(value.term, scale)), scale)
    return Number(terms.floor(result) if value.fraction is FALSE else result, value.fraction)
