"""Rearranges sums of integers, keeping their meaning."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce

from aswritten.terms import terms
from aswritten.terms.evaluate import in_order, rebuilt
from aswritten.terms.terms import ZERO, Term, const


def cancelled(term: Term) -> Term:
    """Drop what is both added and subtracted, as in `(x + 1) - (x - 1)`, if that tightens the bounds."""
    return min(term, _total(_summands({term: 1}).items()), key=_span)


def regrouped(root: Term) -> Term:
    """Where two sums are compared, all that depends on the same variables is added up first.

    Two ways to count twenty dice then agree die by die, which a solver sees at once.
    """
    new: dict[Term, Term] = {}
    reads: dict[Term, int] = {}
    variables = 0
    for term in in_order([root]):
        # One bit for each variable, in the order in which they come up.
        reads[term] = reduce(int.__or__, (reads[arg] for arg in term.args), (term.op == "var") << variables)
        variables += term.op == "var"
        new[term] = rebuilt(term, [new[arg] for arg in term.args])
        if term.op in ("eq", "lt") and term.args[0].sort == "int":
            groups: dict[int, list[tuple[Term, int]]] = {}
            for each, weight in _summands({term.args[0]: 1, term.args[1]: -1}).items():
                groups.setdefault(reads[each], []).append((new[each], weight))
            if any(len(group) > 1 for read, group in groups.items() if read):
                difference = _total((_total(groups[read]), 1) for read in sorted(groups))
                new[term] = getattr(terms, term.op)(difference, ZERO)
    return new[root]


def _is_sum(term: Term) -> bool:
    if term.op == "mul":
        return term.args[1].op == "const"
    return term.op in ("add", "sub") and terms.unnarrowed(term) is term


def _summands(weighted: Mapping[Term, int]) -> dict[Term, int]:
    """The same weighted sum, over terms that are no sums."""
    weights = dict(weighted)
    for term in filter(_is_sum, reversed(in_order(weighted, _is_sum))):
        weight, (a, b) = weights.pop(term), term.args
        weights[a] = weights.get(a, 0) + weight * (b.value if term.op == "mul" else 1)
        if term.op != "mul":
            weights[b] = weights.get(b, 0) + (weight if term.op == "add" else -weight)
    return weights


def _total(weighted: Iterable[tuple[Term, int]]) -> Term:
    return reduce(terms.add, (terms.mul(term, const(weight)) for term, weight in weighted), ZERO)


def _span(term: Term) -> Fraction | float:
    return math.inf if term.low is None or term.high is None else term.high - term.low
