"""`min`, `max` and `sorted`, with Python's treatment of ties."""

import itertools
from collections.abc import Sequence
from contextvars import ContextVar
from functools import partial, reduce
from typing import cast

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import dicts, sequences
from aswritten.compiler.comparisons import equal, less, truth
from aswritten.compiler.heap import IN_A_CALLBACK
from aswritten.compiler.merging import merge
from aswritten.compiler.numbers import integer
from aswritten.compiler.object_comparisons import need_consistent_order
from aswritten.compiler.paths import Path
from aswritten.compiler.sequences import iterate, length
from aswritten.compiler.special_methods import ORDER, has_any
from aswritten.compiler.symbolic_values import (
    NONE,
    SET_ORDER,
    Items,
    Member,
    Number,
    Record,
    Stream,
    Text,
    Truth,
    UnorderedStream,
    Value,
    class_of,
    counted,
    fixed,
    guarded,
    options_of,
)
from aswritten.terms import terms
from aswritten.terms.sorted_rows import SortedRows
from aswritten.terms.terms import FALSE, TRUE, ZERO, Term, and_, const, not_, or_

_NO = Truth(FALSE)
_LONGEST_PLAIN = 6
"""Up to this many items, the solver gets through the swaps themselves."""

_FEWEST_CODED = 4

_Row = tuple[Term, Value, Value]


class TieBreaks:
    """Lets odds go on where items have no known order. A tie in `min` or `max` is won first, or freely."""

    def __init__(self, *, are_free: bool) -> None:
        self.are_free, self.has_favourites, self.count = are_free, False, 0
        self.doubts: list[Term] = []
        """Where the order of a loop could show. They are not among the function's failures."""

    def favourite(self, path: Path, items: int) -> Term:
        """Return the position of the item that wins if it is among the best."""
        for outcome in (path.outcome, *(outcome for _, outcome in path.callers)):
            outcome.reusable = False
        self.has_favourites, choice = True, self.choice(items)
        return choice if self.are_free else ZERO

    def choice(self, options: int) -> Term:
        """Return a new variable, of which a doubt tries each value."""
        self.count += 1
        return terms.variable(f"tie {self.count}", "int", 0, options - 1)


tie_breaks: ContextVar[TieBreaks | None] = ContextVar("tie_breaks", default=None)


def _keyed(path: Path, items: Items, key: Value, ties: list[Term] | None = None) -> list[_Row]:
    """Each item's guard, value and key. Ties among unordered items are a doubt, or go into `ties`."""

    def key_of(value: Value) -> Value:
        return path.each(
            lambda function: value if function == NONE else path.call(function, [value], {}), key
        )

    with path.heap.sealed(IN_A_CALLBACK):
        found = [(guard, value, path.where(guard, partial(key_of, value))) for guard, value in items.pairs]
    keyed = [(guard, value, rank) for guard, value, rank in found if rank is not None]
    if any(has_any(rank, (*ORDER, "__eq__")) for _, _, rank in keyed):
        guards, ranks = [guard for guard, _, _ in keyed], [rank for _, _, rank in keyed]
        need_consistent_order(
            path,
            guards,
            lambda a, b: and_(
                both := and_(guards[a], guards[b]), _beats(path, both, ranks[a], ranks[b], False)
            ),
        )
    if items.cls is UnorderedStream and (key != NONE or not _ties_are_identical(items.values)):
        before, tied = len(path.outcome.failures), []
        for (g, _, x), (h, _, y) in itertools.combinations(keyed, 2):
            if _numbers_in(x) and _numbers_in(y) and equal(x, y) is FALSE:
                continue
            apart = [_beats(path, and_(g, h), x, y, largest) for largest in (False, True)]
            tied.append(and_(g, h, not_(or_(*apart))))
        path.refuse_raising(before, f"{SET_ORDER.construct} Comparing two can raise.", SET_ORDER.instead)
        if ties is None:
            path.refuse_if(or_(*tied), f"{SET_ORDER.construct} Two members can tie.", SET_ORDER.instead)
        else:
            ties += [each for each in tied if each is not FALSE]
    return keyed


def _ties_are_identical(values: Sequence[Value]) -> bool:
    rows = [each.values for each in values if _numbers_in(each) and isinstance(each, Items)]
    if rows and len(rows) == len(values):
        return all(map(_ties_are_identical, zip(*rows))) and len(set(map(len, rows))) == 1
    kinds: set[object] = set()
    for _, option in (each for value in values for each in options_of(value)):
        if isinstance(option, Number) and option.fraction.op == "const":
            kinds.add(option.fraction)
        elif isinstance(option, Member | Truth | Text) and not has_any(option, ORDER):
            kinds.add(class_of(option))
        elif option != NONE:
            return False
    return len(kinds) < 2


def _beats(path: Path, both: Term, a: Value, b: Value, largest: bool) -> Term:
    """Whether `a` strictly comes before `b`. They are compared only where both are present."""
    first, second = (b, a) if largest else (a, b)
    return truth(path.where(both, lambda: Truth(less(path, first, second))) or _NO)


def extreme(
    largest: bool, path: Path, /, *values: Value, key: Value = NONE, default: Value | None = None
) -> Value:
    path.fail_if(const(not values or (len(values) > 1 and default is not None)))
    if len(values) > 1 and any(isinstance(each, Items) and issubclass(each.cls, Stream) for each in values):
        raise UnsupportedError("An iterator is compared.", "Wrap it in tuple(…).")
    items = iterate(path, values[0], any_order=True) if len(values) == 1 else fixed(values)
    found = FALSE
    best: tuple[Value, Value] | None = None
    ties: list[Term] = []
    keyed = _keyed(path, items, key, ties if (picks := tie_breaks.get()) else None)
    favourite = picks.favourite(path, len(keyed)) if picks and ties else ZERO
    if dicts.counted_by_value.get() is not None and (integers := _integers(keyed)):
        # For odds, an absent item counts as one that cannot win. Then no order shows in the terms.
        among = _padded([guard for guard, _, _ in keyed], integers, largest)
        number = Number(reduce(terms.larger if largest else terms.smaller, among))
        keyed = [(or_(*(guard for guard, _, _ in keyed)), number, number)]
    for at, (guard, value, rank) in enumerate(keyed):
        if best is None:
            best = value, rank
        else:
            wins = and_(guard, or_(not_(found), _beats(path, and_(found, guard), rank, best[1], largest)))
            if favourite is not ZERO:
                loses = _beats(path, and_(found, guard), best[1], rank, largest)
                wins = or_(wins, and_(guard, terms.eq(favourite, const(at)), not_(loses)))
            best = merge(wins, value, best[0]), merge(wins, rank, best[1])
        found = or_(found, guard)
    if default is None:
        path.fail_if(not_(found), ValueError)
        return best[0] if best else path.fail(ValueError)
    return merge(found, best[0], default) if best else default


def in_sorted_order(path: Path, iterable: Value, /, *, key: Value = NONE, reverse: Value = _NO) -> Value:
    items = iterate(path, iterable, any_order=True)
    keyed = _keyed(path, items, key)

    def ordered(descending: bool) -> Value:
        if dicts.counted_by_value.get() is not None and (coded := _as_integers(path, keyed, descending)):
            return counted(coded, length(items), list)
        # Neighbours swap only when strictly out of order, which keeps it stable. Absent items sink.
        rows = list(keyed)
        integers = _integers(keyed)
        # Each pass settles one more place at the front, so the best few depend on few comparisons.
        for settled in range(len(rows)):
            for at in range(len(rows) - 1, settled, -1):
                (g, a, x), (h, b, y) = rows[at - 1], rows[at]
                if integers and g is h is TRUE:
                    rows[at - 1 : at + 1] = _in_order(a, b, descending)
                    continue
                swap = and_(h, or_(not_(g), _beats(path, and_(g, h), y, x, descending)))
                rows[at - 1] = or_(g, h), merge(swap, b, a), merge(swap, y, x)
                rows[at] = and_(g, h), merge(swap, a, b), merge(swap, x, y)
        if integers:
            rows = _ranked(rows, [guard for guard, _, _ in keyed], integers, descending)
        if len(rows) > _LONGEST_PLAIN and (summary := _summary(keyed, rows, descending)):
            (path.callers[0][1] if path.callers else path.outcome).sorts.append(summary)
        return counted([value for _, value, _ in rows], length(items), list)

    if not isinstance(reverse, Truth):
        raise UnsupportedError("`reverse=` is not a bool.", "Write reverse=True, or reverse=bool(x).")
    return path.fork(reverse.term, partial(ordered, True), partial(ordered, False))


def _as_integers(path: Path, rows: Sequence[_Row], descending: bool) -> list[Value] | None:
    """Sort tuples, or by a key, through one integer for each item, which odds need not follow swap by swap.

    Its digits are the key and then, unless the key has all that, the item's position and the item.
    """
    keys, values = [_digits(key) for _, _, key in rows], [_digits(value) for _, value, _ in rows]
    kinds, key_kinds = ({type(row[at]) for row in rows} for at in (1, 2))
    if len(rows) < _FEWEST_CODED or _integers(rows) or len(kinds) > 1 or len(key_kinds) > 1:
        return None
    if not all(each and len(each) == len(part[0]) for part in (keys, values) for each in part):
        return None
    columns, parts = list(zip(*keys)), list(zip(*values))
    if others := [each for each in parts if each not in columns]:
        places = range(len(rows))[:: -1 if descending else 1]
        columns += [tuple(map(const, places)), *others]
    codes, unit, scales = [ZERO] * len(rows), 1, {}
    for column in reversed(columns):
        low, high = min(int(each.low or 0) for each in column), max(int(each.high or 0) for each in column)
        scales[column] = const(unit), const(high - low + 1), const(low)
        shifted = (terms.mul(terms.sub(each, const(low)), const(unit)) for each in column)
        codes, unit = list(map(terms.add, codes, shifted)), unit * (high - low + 1)
    coded = guarded(((guard, Number(code)) for (guard, _, _), code in zip(rows, codes)), list)
    in_order = in_sorted_order(path, coded, reverse=Truth(const(descending))) if unit < 2**64 else None
    if not isinstance(in_order, Items):
        return None
    found: list[Value] = []
    for code in cast(Sequence[Number], in_order.values):
        digits = [
            Number(terms.add(terms.mod(terms.floordiv(code.term, each), base), low))
            for each, base, low in map(scales.__getitem__, parts)
        ]
        found.append(digits[0] if kinds == {Number} else fixed(digits))
    return found


def _digits(value: Value) -> list[Term]:
    """Return the terms of a bounded integer, or of a plain tuple of them. Of anything else, none."""
    is_tuple = isinstance(value, Items) and value.cls is tuple and value.length is const(len(value.values))
    numbers = value.values if isinstance(value, Items) and is_tuple else [value]
    found = [
        each.term
        for each in numbers
        if isinstance(each, Number)
        and each.fraction is FALSE
        and each.term.sort == "int"
        and None not in each.term.bounds
    ]
    return found if len(found) == len(numbers) else []


def _integers(rows: Sequence[_Row]) -> list[Term]:
    """Return the items if there are several, and all are bounded integers that are their own keys."""
    found = [
        value.term
        for _, value, key in rows
        if value is key and isinstance(value, Number) and value.fraction is FALSE and value.term.sort == "int"
    ]
    return found if len(found) == len(rows) > 2 and not any(None in each.bounds for each in found) else []


def _in_order(a: Value, b: Value, descending: bool) -> list[_Row]:
    assert isinstance(a, Number) and isinstance(b, Number)
    swap = terms.lt(a.term, b.term) if descending else terms.lt(b.term, a.term)
    pair = Number(terms.ite(swap, b.term, a.term)), Number(terms.ite(swap, a.term, b.term))
    return [(TRUE, each, each) for each in pair]


def _padded(guards: Sequence[Term], items: Sequence[Term], descending: bool) -> tuple[Term, ...]:
    ends = [int(end or 0) for each in items for end in each.bounds]
    last = const(min(ends) if descending else max(ends))
    return tuple(terms.ite(guard, each, last) for guard, each in zip(guards, items))


def _ranked(
    rows: Sequence[_Row], guards: Sequence[Term], items: Sequence[Term], descending: bool
) -> list[_Row]:
    """Mark each sorted integer with its rank. An absent item counts as a number that sorts last."""
    among = _padded(guards, items, descending)
    marked: list[_Row] = []
    for at, (guard, value, _) in enumerate(rows):
        assert isinstance(value, Number)
        number = Number(terms.ranked(value.term, len(rows) - 1 - at if descending else at, among))
        marked.append((guard, number, number))
    return marked


def _summary(before: Sequence[_Row], after: Sequence[_Row], descending: bool) -> SortedRows | None:
    """Describe a sort whose keys are numbers or tuples of numbers, by the scalars that all its items have."""
    if len(shapes := {_numbers_in(key) for *_, key in before}) > 1 or not (keys := shapes.pop()):
        return None
    rows = [{**_scalars(key, ("key",)), **_scalars(value, ())} for _, value, key in (*before, *after)]
    columns = [place for place in rows[0] if all(place in row for row in rows)]
    if sum(place[:1] == ("key",) for place in columns) != keys:
        return None
    flat = tuple(tuple(row[place] for place in columns) for row in rows)
    if any(len({term.sort for term in column}) > 1 for column in zip(*flat)):
        return None
    guards = tuple(guard for guard, *_ in before)
    return SortedRows(guards, flat[: len(before)], flat[len(before) :], keys, descending)


def _numbers_in(key: Value) -> int:
    if isinstance(key, Items) and key.cls is tuple and all(each is TRUE for each in key.guards):
        return len(key.values) * all(isinstance(each, Number) for each in key.values)
    return int(isinstance(key, Number))


def _scalars(value: Value, place: tuple[object, ...]) -> dict[tuple[object, ...], Term]:
    match value:
        case Number(term=term) | Truth(term=term) | Member(index=term):
            return {(*place, type(value)): term}
        case Record(fields=parts) | Items(values=parts) if not value.home:
            found = (_scalars(part, (*place, at)) for at, part in enumerate(parts))
            return {key: term for each in found for key, term in each.items()}
    return {}


def first_few(path: Path, items: Value, many: Value) -> Value:
    stop = Number(terms.larger(integer(path, many), ZERO))
    return path.each(lambda each: sequences.sliced(path, each, NONE, stop, NONE), items)
