"""Merges the values of two paths into one that is either."""

import itertools
from collections.abc import Sequence
from typing import Any

from aswritten.compiler import tallies
from aswritten.compiler.symbolic_values import (
    Cell,
    Closure,
    Dict,
    Either,
    Flags,
    Float,
    Fork,
    Items,
    Kept,
    Known,
    Member,
    Method,
    Mutable,
    Number,
    Partial,
    Range,
    Record,
    Set,
    Text,
    Truth,
    Unreadable,
    Value,
    aligned,
    fixed,
    options_of,
    set_of,
)
from aswritten.terms.limits import MOST_ITEMS, meter
from aswritten.terms.terms import FALSE, TRUE, Term, and_, ite, not_, or_

_LARGE_TABLE = 64


def merge(condition: Term, a: Value, b: Value) -> Value:
    """`a if condition else b`."""
    if a is b or condition.op == "const":
        return b if condition is FALSE else a
    meter.count()
    if not isinstance(a, Either) and _kind(a) == _kind(b):
        return merge_alike(condition, a, b)
    first = {_kind(value): (guard, value) for guard, value in options_of(a)}
    second = {_kind(value): (guard, value) for guard, value in options_of(b)}
    options = []
    for kind in {**first, **second}:
        if kind in first and kind in second:
            guard = ite(condition, first[kind][0], second[kind][0])
            options.append((guard, merge_alike(condition, first[kind][1], second[kind][1])))
        else:
            side, (guard, value) = (
                (condition, first[kind]) if kind in first else (not_(condition), second[kind])
            )
            options.append((and_(side, guard), value))
    possible = tuple(option for option in options if option[0] is not FALSE) or tuple(options[:1])
    return possible[0][1] if len(possible) == 1 else Either(possible)


def first_of(cases: Sequence[tuple[Term, Value]]) -> Value:
    """The first value whose condition is true, else the last."""
    conditions = [condition for condition, _ in cases[:-1]]
    if len(cases) > _LARGE_TABLE and _pick_rows(conditions):
        return _by_columns(conditions, [value for _, value in cases])
    return _chained(cases)


def _chained(cases: Sequence[tuple[Term, Value]]) -> Value:
    result = cases[-1][1]
    for condition, value in reversed(cases[:-1]):
        result = merge(condition, value, result)
    return result


def _pick_rows(conditions: Sequence[Term]) -> bool:
    """Whether each compares the same term with another constant, so that one at most is true."""
    alike = all(each.op == "eq" and each.args[0] is conditions[0].args[0] for each in conditions)
    return alike and len({each.args[1] for each in conditions if each.args[1].op == "const"}) == len(
        conditions
    )


def _by_columns(conditions: Sequence[Term], rows: Sequence[Any]) -> Value:
    """A row of a table. A column has few distinct values, and needs only one choice for each."""
    last = rows[-1]
    if all(
        isinstance(row, Record | Items) and row.cls is getattr(last, "cls", None) and not row.home
        for row in rows
    ):
        if isinstance(last, Record):
            return Record(
                last.cls, tuple(_by_columns(conditions, each) for each in zip(*(row.fields for row in rows)))
            )
        if issubclass(last.cls, tuple) and all(row.guards == (TRUE,) * len(last.values) for row in rows):
            return fixed(
                (_by_columns(conditions, each) for each in zip(*(row.values for row in rows))), last.cls
            )
    groups: dict[object, tuple[Value, list[Term]]] = {}
    for condition, row in zip(conditions, rows):
        groups.setdefault(row if isinstance(row, Number | Member | Truth) else id(row), (row, []))[1].append(
            condition
        )
    return _chained([*((or_(*where), row) for row, where in groups.values()), (TRUE, last)])


def _kind(value: Value) -> object:
    if isinstance(value, Mutable) and value.home:
        return value.home
    match value:
        case Member() | Flags() | Record() | Items():
            return value.cls
        case Set():
            return value if value.of is object and value.members else (value.cls, value.of)
        case Dict():
            return value.cls, value.keys, value.ordered, value.factory
        case Float():
            return value.kind
        case Known() | Method() | Unreadable() | Closure() | Partial() | Kept():
            return value
    return type(value)


def _pieces(condition: Term, a: Text, b: Text) -> tuple[tuple[Term, Text], ...]:
    if not ((a.pieces or b.pieces) and (first := a.in_pieces) and (second := b.in_pieces)):
        return ()
    shared = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(first, second)))
    sides = (condition, first[shared:]), (not_(condition), second[shared:])
    pieces = (*first[:shared], *((and_(side, guard), each) for side, rest in sides for guard, each in rest))
    return pieces if len(pieces) <= MOST_ITEMS else ()


def merge_alike(condition: Term, a: Any, b: Any) -> Value:
    """Merge two values of one kind, or two states of one object."""

    def present(first: Sequence[Term], second: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(ite(condition, x, y) for x, y in itertools.zip_longest(first, second, fillvalue=FALSE))

    def each(first: Sequence[Value], second: Sequence[Value]) -> tuple[Value, ...]:
        shared = tuple(merge(condition, x, y) for x, y in zip(first, second))
        return (*shared, *first[len(shared) :], *second[len(shared) :])

    match a:
        case _ if a is b:
            pass
        case Cell():
            return Cell(merge(condition, a.value, b.value))
        case Kept():
            items = merge_alike(condition, a.items, b.items)
            assert isinstance(items, Items)
            return Kept(items, a.is_view, ite(condition, a.spent, b.spent))
        case Float():
            return Float(ite(condition, a.term, b.term), a.kind)
        case Truth():
            return Truth(ite(condition, a.term, b.term))
        case Number():
            term = tallies.extreme_if(condition, a.term, b.term) or ite(condition, a.term, b.term)
            return Number(term, ite(condition, a.fraction, b.fraction))
        case Member():
            return Member(a.cls, ite(condition, a.index, b.index))
        case Flags():
            return Flags(a.cls, present(a.bits, b.bits))
        case Text() if a != b:
            fork = Fork(condition, a, b, max(a.depth, b.depth) + 1, a.is_listed and b.is_listed)
            return Text(fork, _pieces(condition, a, b))
        case Record():
            return Record(a.cls, each(a.fields, b.fields))
        case Dict():
            parts = each(a.keys, b.keys), each(a.values, b.values), present(a.guards, b.guards)
            return Dict(*parts, a.cls, a.ordered and b.ordered, a.factory)
        case Range():
            ends = zip((a.start, a.step, a.length), (b.start, b.step, b.length))
            return Range(*(ite(condition, x, y) for x, y in ends))
        case Items():
            values = each(a.values, b.values)
            guards, reads = present(a.guards, b.guards), a.reads if a.reads is b.reads else a.reads + b.reads
            length = a.length and b.length and ite(condition, a.length, b.length)
            return tallies.merged(Items(a.cls, guards, values, length, reads), condition, a, b)
        case Set() if (both := aligned(a, b)) is not None:
            return set_of(a.cls, a.of or b.of, {key: ite(condition, *pair) for key, pair in both.items()})
        case Set():
            x, y = a.pairs, b.pairs
            members = each([member for _, member in x], [member for _, member in y])
            return Set(a.cls, object, (), tuple(zip(present([g for g, _ in x], [g for g, _ in y]), members)))
    same: Value = a
    return same
