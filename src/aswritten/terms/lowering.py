"""Rewrites terms into the arithmetic that solvers decide well, keeping their meaning.

A product or quotient with an operand of few values becomes a choice among linear cases, and fractions with
constant denominators become integers.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from aswritten.terms import terms
from aswritten.terms.evaluate import in_order, rebuilt
from aswritten.terms.terms import ONE, Term, const

_MOST_VALUES = 64

Ratio = tuple[Term, int]


def lowered(roots: Sequence[Term], order: Sequence[Term] = ()) -> list[Term]:
    """`order` is `in_order(roots)`, if the caller has it."""
    new: dict[Term, Term] = {}
    for term in order or in_order(roots):
        if not term.args:
            new[term] = term
            continue
        args = list(map(new.__getitem__, term.args))
        if term.op in ("and", "or", "not"):
            new[term] = rebuilt(term, args)
        elif terms.unnarrowed(term) is not term:
            new[term] = args[0]
        else:
            new[term] = _by_cases(term, args) or _built(term, args)
    return [new[root] for root in roots]


def values_of(term: Term, most: int = _MOST_VALUES) -> list[Term] | None:
    """Return every value that a term can take, or None if there are many."""
    if term.op == "real":
        whole = values_of(term.args[0], most)
        return whole and [terms.real(each) for each in whole]
    if term.cases:
        return _leaves(term)
    if term.sort == "int" and term.low is not None and term.high is not None and term.high - term.low < most:
        return [const(value) for value in range(int(term.low), int(term.high) + 1)]
    return None


def _leaves(term: Term) -> list[Term]:
    return list(dict.fromkeys(_leaves(term.args[1]) + _leaves(term.args[2]))) if term.args else [term]


def _by_cases(term: Term, args: list[Term]) -> Term | None:
    if term.op not in ("mul", "floordiv", "mod", "div") or args[1].op == "const":
        return None
    positions = (0, 1) if term.op == "mul" else (1,)
    options = [(values, at) for at in positions if (values := values_of(term.args[at]))]
    if not options:
        return None
    values, at = min(options, key=lambda option: len(option[0]))
    cases = [_built(term, [value, args[1]] if at == 0 else [args[0], value]) for value in values]
    result = cases[-1]
    for value, case in zip(values[-2::-1], cases[-2::-1]):
        result = _on_ratios("ite", [_on_ratios("eq", [args[at], value]), case, result])
    return result


def _built(term: Term, args: list[Term]) -> Term:
    if term.op in ("add", "sub", "mul", "div", "ite", "eq", "lt", "floor") and args[-1].sort == "real":
        return _on_ratios(term.op, args)
    return rebuilt(term, args)


def _on_ratios(op: str, args: list[Term]) -> Term:
    build = getattr(terms, op)
    first, operands = (args[:1], args[1:]) if op == "ite" else ([], args)
    ratios = [ratio for operand in operands if (ratio := _ratio(operand))]
    result: Term
    if len(ratios) < len(operands) or (op == "div" and args[1].op != "const"):
        result = build(*args)
    elif op == "div":
        result = _on_ratios("mul", [args[0], terms.div(ONE, args[1])])
    elif op == "floor":
        result = terms.floordiv(ratios[0][0], const(ratios[0][1]))
    elif op == "mul":
        result = _fraction(terms.mul(ratios[0][0], ratios[1][0]), ratios[0][1] * ratios[1][1])
    else:
        common = math.lcm(*(denominator for _, denominator in ratios))
        whole = build(*first, *(terms.mul(above, const(common // below)) for above, below in ratios))
        result = whole if op in ("eq", "lt") else _fraction(whole, common)
    return result


def _ratio(term: Term) -> Ratio | None:
    if term.sort != "real":
        return None
    if term.op == "const":
        return const(term.value.numerator), term.value.denominator
    if term.op == "real":
        return term.args[0], 1
    if term.op == "mul" and term.args[0].op == "real" and term.args[1].op == "const":
        factor = term.args[1].value
        return terms.mul(term.args[0].args[0], const(factor.numerator)), factor.denominator
    return None


def _fraction(numerator: Term, denominator: int) -> Term:
    return terms.mul(terms.real(numerator), const(Fraction(1, denominator)))
