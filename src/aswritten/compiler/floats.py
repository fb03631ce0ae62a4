"""Floats, where they are exact.

IEEE 754 rounds each true result to the nearest float, so a result that is itself a float is exact. A quotient
of two modest integers is too near its true value to reach an integer, a half or another such quotient, so it
may be compared and rounded, though not calculated with.
"""

import ast
import math

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import numbers
from aswritten.compiler.numbers import as_number, number
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import Float, Number, Value
from aswritten.terms import terms
from aswritten.terms.evaluate import in_order
from aswritten.terms.layout import between
from aswritten.terms.limits import FINEST_FLOAT, LARGEST_FLOAT
from aswritten.terms.terms import TRUE, ZERO, Term, and_, const, eq, not_

_LARGEST_OPERAND = 2**40
_INEXACT = (
    "This float may not be exact.",
    "Write Fraction(a, b) for a / b and Fraction(3, 2) for 1.5, or use //.",
)


def arithmetic(path: Path, operator: ast.operator, a: Value, b: Value) -> Value:
    """An operator on numbers of which one is a float, or `/` on two ints."""
    if any(not isinstance(each, Float) and as_number(each) is None for each in (a, b)):
        path.fail(TypeError)
    if any(isinstance(each, Float) and each.kind == "infinite" for each in (a, b)):
        return _with_infinity(operator, a, b)
    if isinstance(operator, ast.Div) and not (isinstance(a, Float) or isinstance(b, Float)):
        x, y = (terms.floor(number(path, each).term) for each in (a, b))
    else:
        x, y = (exact(path, each).term for each in (a, b))
    if isinstance(operator, ast.Pow):
        raise UnsupportedError(
            "A power with a float cannot be proved.", "Use a Fraction, or compare the squares."
        )
    result = numbers.arithmetic(path, operator, Number(x, TRUE), Number(y, TRUE)).term
    if isinstance(operator, ast.Div) and x.sort == y.sort == "int" and not _is_surely_exact(result):
        modest = and_(
            between(x, -_LARGEST_OPERAND, _LARGEST_OPERAND), between(y, -FINEST_FLOAT, FINEST_FLOAT)
        )
        path.refuse_if(not_(modest), *_INEXACT)
        return Float(result, "quotient")
    return exact(path, Float(terms.real(result)))


def exact(path: Path, value: Value) -> Float:
    """The number as a float. It is refused on the inputs where that would round it."""
    if isinstance(value, Float) and value.kind == "infinite":
        value.refuse()
    term = value.term if isinstance(value, Float) else number(path, value).term
    if not _is_surely_exact(term):
        scaled = terms.mul(term, const(FINEST_FLOAT))
        whole = TRUE if _is_dyadic(term) else eq(terms.floor(scaled), scaled)
        path.refuse_if(not_(and_(whole, between(term, -LARGEST_FLOAT, LARGEST_FLOAT))), *_INEXACT)
    return Float(terms.real(term))


def _is_surely_exact(term: Term) -> bool:
    return _is_dyadic(term) and between(term, -LARGEST_FLOAT, LARGEST_FLOAT) is TRUE


def _is_dyadic(term: Term) -> bool:
    """Whether its form shows that it is a multiple of 1 / FINEST_FLOAT."""
    below: dict[Term, int] = {}
    for each in in_order([term], lambda it: it.sort == "real"):
        if each.sort != "real" or each.op == "real":
            below[each] = 1
        elif each.op == "const":
            below[each] = each.value.denominator
        elif each.op in ("var", "div"):
            return False
        else:
            below[each] = (math.prod if each.op == "mul" else lambda it: math.lcm(*it))(
                [below[a] for a in each.args]
            )
    return FINEST_FLOAT % below[term] == 0


def _with_infinity(operator: ast.operator, a: Value, b: Value) -> Value:
    infinite = [each for each in (a, b) if isinstance(each, Float) and each.kind == "infinite"]
    other = b if a is infinite[0] else a
    term = other.term if isinstance(other, Float) else getattr(as_number(other), "term", ZERO)
    if len(infinite) > 1 or not isinstance(operator, ast.Add | ast.Sub) or None in term.bounds:
        raise UnsupportedError(
            "Infinity can only be compared, or have a bounded number added.",
            "Test for it first, or use None.",
        )
    flipped = isinstance(operator, ast.Sub) and b is infinite[0]
    return Float(terms.neg(infinite[0].term), "infinite") if flipped else infinite[0]


def comparable(a: Value, b: Value) -> tuple[Term, Term] | None:
    """Two terms that compare as these numbers do; None if one is no number."""
    x, y = (each if isinstance(each, Float) else as_number(each) for each in (a, b))
    if x is None or y is None:
        return None
    kinds = [getattr(each, "kind", "exact") for each in (x, y)]
    if "infinite" in kinds:
        return x.term if kinds[0] == "infinite" else ZERO, y.term if kinds[1] == "infinite" else ZERO
    for near, other in ((x, y), (y, x)):
        # With denominators up to 2**16, unequal values below 2**19 lie further apart than floats do.
        small = between(near.term, -(2**19), 2**19) is TRUE
        fine = isinstance(other, Float) or _is_dyadic(other.term)
        # A quotient lies further from each other multiple of 2**-12 than rounding moves it.
        coarse = other.term.sort == "int" or (
            other.term.op == "const" and 2**12 % other.term.value.denominator == 0
        )
        if isinstance(near, Float) and near.kind == "quotient" and not coarse and not (small and fine):
            raise UnsupportedError(*_INEXACT)
    return x.term, y.term


def finite(path: Path, value: Value) -> Term:
    """A number that is about to be rounded to an integer."""

    def term_of(option: Value) -> Value:
        if not isinstance(option, Float):
            return number(path, option)
        path.fail_if(const(option.kind == "infinite"), OverflowError)
        return Number(option.term, TRUE)

    return number(path, path.each(term_of, value)).term
