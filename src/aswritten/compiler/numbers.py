"""Python's arithmetic on bool, int, IntEnum and Fraction."""

import ast
from fractions import Fraction

from aswritten.authoring.classes import members_of
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import Member, Number, Truth, Unreadable, Value, first_of, lift
from aswritten.terms import terms
from aswritten.terms.limits import HIGHEST_POWER
from aswritten.terms.terms import FALSE, ONE, TRUE, ZERO, Term, const, eq, ite, not_, or_

_FLOAT = "This gives a float, which is not exact."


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
        case Unreadable():
            value.refuse()
    return None


def number(path: Path, value: Value) -> Number:
    """Raises on the paths where the value is no number."""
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
            if fraction is not FALSE:
                path.fail_if(eq(b.term, ZERO))
            path.refuse_if(
                not_(fraction), f"`/` can meet two ints. {_FLOAT}", "Write Fraction(a, b), or a // b."
            )
            return Number(terms.div(a.term, b.term), TRUE)
        case ast.FloorDiv():
            path.fail_if(eq(b.term, ZERO))
            return Number(_whole_quotient(a.term, b.term))
        case ast.Mod():
            path.fail_if(eq(b.term, ZERO))
            if a.term.sort == b.term.sort == "int":
                return Number(terms.mod(a.term, b.term), fraction)
            return Number(terms.sub(a.term, terms.mul(b.term, _whole_quotient(a.term, b.term))), fraction)
        case ast.Pow():
            return _power(path, a, b)
    raise UnsupportedError(
        "Operations on the bits of a number cannot be proved.", "Use *, // and %, or a frozenset of an Enum."
    )


def _whole_quotient(a: Term, b: Term) -> Term:
    return terms.floordiv(a, b) if a.sort == b.sort == "int" else terms.floor(terms.div(a, b))


def _power(path: Path, base: Number, exponent: Number) -> Number:
    if exponent.term.op != "const" or exponent.fraction is not FALSE:
        raise UnsupportedError(
            "`**` needs a constant whole exponent.", "Look the power up in a tuple, or multiply in a loop."
        )
    times = int(exponent.term.value)
    if abs(times) > HIGHEST_POWER:
        raise LimitError(f"The exponent {times} is past the limit of {HIGHEST_POWER}.", "Use a smaller one.")
    result = ONE
    for _ in range(abs(times)):
        result = terms.mul(result, base.term)
    if times < 0:
        path.refuse_if(not_(base.fraction), f"An int has a negative exponent. {_FLOAT}", "Use a Fraction.")
        path.fail_if(eq(base.term, ZERO))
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
