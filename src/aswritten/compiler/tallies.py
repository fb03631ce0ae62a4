"""Keeps, beside a list's items, how often it holds each value. Only the odds ask for that.

A tally says the same as the items, less their order. What reads no order can use it instead, and its
terms then speak of how many dice show each face. What does read the order still has the items.
"""

from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import replace

from aswritten.compiler.symbolic_values import (
    Counts,
    Items,
    Member,
    Number,
    Tally,
    Truth,
    Value,
    constants_of,
    lift,
)
from aswritten.terms import terms
from aswritten.terms.evaluate import variables_of
from aswritten.terms.terms import FALSE, ONE, ZERO, Term, ite

_SMALLEST_POOL = 3

made: ContextVar[list[Counts] | None] = ContextVar("made", default=None)
"""Tallies are kept while this holds a list, and are added to it."""


def counts_of(items: Items) -> Counts | None:
    """Return the tally of a list. Without one, count a list that looks like a pool."""
    if items.counts is not None or (tallies := made.get()) is None:
        return items.counts
    if len(items.values) < _SMALLEST_POOL or not all(map(_is_scalar, items.values)):
        return None
    # Counting is right for any list, but pays only where the items come from different dice.
    first, last = ({*variables_of([_term(items.values[at])])} for at in (0, -1))
    if first == last or (counts := by_constant(_one_each(items))) is None:
        return None
    tallies.append(counts)
    return {value: terms.kept_whole(n) for value, n in counts.items()}


def with_counts(items: Items, counts: Iterable[tuple[Value, Term]]) -> Items:
    counts = list(counts)
    if not all(is_plain(value) for value, _ in counts):
        return items
    return replace(items, tally=Tally(items.guards, items.values, _added(counts)))


def joined(whole: Items, *parts: Items) -> Items:
    """Give a tally to a list that holds the items of these parts, if one of them has any."""
    if all(part.counts is None for part in parts):
        return whole
    return with_counts(whole, (each for part in parts for each in _entries(part)))


def merged(whole: Items, condition: Term, a: Items, b: Items) -> Items:
    """The same for a list that is `a if condition else b`."""
    if (a.counts is None and b.counts is None) or not all(map(is_plain, whole.values)):
        return whole
    first, second = (_added(_entries(each)) for each in (a, b))
    return with_counts(
        whole,
        ((each, ite(condition, first.get(each, ZERO), second.get(each, ZERO))) for each in first | second),
    )


def extreme_if(condition: Term, new: Term, old: Term) -> Term | None:
    """Write `if condition: best = max(best, x)`, or the like, as one more operand of a plain maximum."""
    if (tallies := made.get()) is None or old.sort != "int" or new.sort != "int":
        return None
    parts = condition.args if condition.op == "and" else (condition,)
    for fold, idle, test in (
        (terms.larger, old.low, terms.lt(old, new)),
        (terms.smaller, old.high, terms.lt(new, old)),
    ):
        others = [
            each for each in new.args[1:] if new.op == "ite" and new in (fold(old, each), fold(each, old))
        ]
        if idle is not None and (others or (test in parts and len(parts) > 1)):
            tallies.append({})
            when = terms.and_(*(each for each in parts if others or each is not test))
            return fold(old, ite(when, others[0] if others else new, terms.const(idle)))
    return None


def by_constant(counts: Iterable[tuple[Value, Term]]) -> Counts | None:
    """Return the count of each constant that the values can be, or None if they can be many."""
    found: list[tuple[Value, Term]] = []
    for value, n in counts:
        if not _is_scalar(value) or (cases := constants_of(value)) is None:
            return None
        # The odds take the faces in this order, and more rules turn on the highest than on the lowest.
        found += [(lift(each), ite(same, n, ZERO)) for same, each in reversed(cases)]
    return _added(found)


def _entries(items: Items) -> Iterable[tuple[Value, Term]]:
    return _one_each(items) if (counts := counts_of(items)) is None else counts.items()


def _one_each(items: Items) -> list[tuple[Value, Term]]:
    return [(value, ite(guard, ONE, ZERO)) for guard, value in items.pairs]


def _added(counts: Iterable[tuple[Value, Term]]) -> Counts:
    totals: dict[Value, Term] = {}
    for value, n in counts:
        totals[value] = terms.add(totals.get(value, ZERO), n)
    return {value: n for value, n in totals.items() if n is not ZERO}


def _is_scalar(value: Value) -> bool:
    return isinstance(value, Truth | Member) or (isinstance(value, Number) and value.fraction is FALSE)


def is_plain(value: Value) -> bool:
    return _is_scalar(value) or (
        isinstance(value, Items) and value.cls is tuple and all(map(is_plain, value.values))
    )


def _term(value: Value) -> Term:
    assert isinstance(value, Truth | Number | Member)
    return value.index if isinstance(value, Member) else value.term
