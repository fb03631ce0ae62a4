"""`iter`, `next`, `map`, `filter`, `reduce`, and the usual functions of itertools, heapq and bisect."""

import ast
import bisect
import heapq
import itertools
import math
import operator
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any, cast

from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler import methods, sequences, sorting, spreading
from aswritten.compiler.comparisons import less, truth
from aswritten.compiler.heap import IN_A_CALLBACK, reads_of
from aswritten.compiler.merging import first_of, merge
from aswritten.compiler.numbers import as_number, integer
from aswritten.compiler.operators import binary
from aswritten.compiler.paths import Path
from aswritten.compiler.sequences import iterate, length, packed
from aswritten.compiler.symbolic_values import (
    NONE,
    SET_ORDER,
    Float,
    Items,
    Kept,
    Known,
    Number,
    Partial,
    Range,
    Stream,
    Truth,
    UnorderedStream,
    Value,
    constants_of,
    counted,
    fixed,
    guarded,
    is_none,
    lift,
    options_of,
)
from aswritten.terms import terms
from aswritten.terms.layout import between
from aswritten.terms.limits import MOST_ITEMS, need_few_items
from aswritten.terms.terms import FALSE, ONE, TRUE, ZERO, Term, and_, const, eq, implies, lt, not_, or_

Pairs = list[tuple[Term, Value]]
_ONE, _NO = Number(ONE), Truth(FALSE)


def applied(path: Path, function: Value, *arguments: Value) -> Value:
    result = path.call(function, arguments, {})
    if any(isinstance(each, Items) and issubclass(each.cls, Stream) for _, each in options_of(result)):
        raise UnsupportedError("This makes an iterator for each item.", "Write a comprehension with list(…).")
    return result


def _lazily(path: Path, reads: Sequence[Value], cls: type, compute: Callable[[], Pairs]) -> Value:
    """An iterator that runs the author's code. It runs at once, so it must not raise or change anything."""
    before = len(path.outcome.failures)
    with path.heap.sealed(IN_A_CALLBACK):
        pairs = compute()
    path.refuse_raising(
        before, "An iterator can raise, and may not be read to its end.", "Write a list comprehension."
    )
    return replace(guarded(pairs, cls), reads=reads_of(reads, deep=True))


def _each(path: Path, items: Items, compute: Callable[[Value], Value]) -> Pairs:
    results = [(guard, path.where(guard, partial(compute, value))) for guard, value in items.pairs]
    return [(guard, result) if result else (FALSE, NONE) for guard, result in results]


def _iter(path: Path, iterable: Value, /) -> Value:
    return (
        iterable
        if isinstance(iterable, Kept) and not iterable.is_view
        else iterate(path, iterable, any_order=True)
    )


def _next(path: Path, iterator: Value, default: Value | None = None, /) -> Value:
    def first(source: Value) -> Value:
        if isinstance(source, Kept) and not source.is_view:
            items = sequences.unread(path, source)
            rest = methods.without_first(items.pairs)
            path.heap.write(
                source, replace(source, items=replace(guarded(rest, items.cls), reads=items.reads))
            )
        elif isinstance(source, Items) and issubclass(source.cls, Stream):
            items = source
        else:
            path.fail(TypeError)
        if items.cls is UnorderedStream:
            path.refuse_if(lt(ONE, length(items)), SET_ORDER.construct, "Take min(…) or max(…) of it.")
        if default is None:
            path.fail_if(not_(or_(*items.guards)), StopIteration)
        return first_of([*items.pairs, *([(TRUE, default)] if default else [])])

    return path.each(first, iterator)


def _spread(path: Path, function: Value, row: Value) -> Value:
    return spreading.call(path, Partial(applied, (function,), {}), iterate(path, row), {}, ())


def zipped(path: Path, /, *iterables: Value, strict: Value = _NO) -> Items:
    columns = [packed(iterate(path, each)) for each in iterables]
    shortest = length(columns[0]) if columns else ZERO
    for column in columns[1:]:
        # Python raises only if the loop runs to the end, which is not known here.
        path.refuse_if(
            and_(truth(strict), not_(eq(shortest, length(column)))),
            "`zip(strict=True)` can meet sequences of different lengths.",
            "Compare their lengths first.",
        )
        shortest = terms.smaller(shortest, length(column))
    return counted([fixed(row) for row in zip(*(column.values for column in columns))], shortest, Stream)


def _map(path: Path, function: Value, first: Value, /, *more: Value) -> Value:
    items = zipped(path, first, *more) if more else iterate(path, first, any_order=True)
    compute = partial(_spread if more else applied, path, function)
    return _lazily(path, [function, first, *more], items.cls, partial(_each, path, items, compute))


def _starmap(path: Path, function: Value, rows: Value, /) -> Value:
    items = iterate(path, rows, any_order=True)
    return _lazily(
        path, [function, rows], items.cls, partial(_each, path, items, partial(_spread, path, function))
    )


def _passes(path: Path, test: Value, value: Value) -> Value:
    return Truth(truth(value if test == NONE else applied(path, test, value)))


def _filter(wanted: bool, path: Path, test: Value, iterable: Value, /) -> Value:
    items = iterate(path, iterable, any_order=True)

    def kept() -> Pairs:
        results = zip(_each(path, items, partial(_passes, path, test)), items.values)
        return [(and_(guard, eq(truth(passes), const(wanted))), value) for (guard, passes), value in results]

    return _lazily(path, [test, iterable], items.cls, kept)


def _split(front: bool, path: Path, test: Value, iterable: Value, /) -> Value:
    items = iterate(path, iterable)

    def kept() -> Pairs:
        going, pairs = TRUE, []
        for guard, value in items.pairs:
            passes = path.where(and_(going, guard), partial(applied, path, test, value))
            going = and_(going, implies(guard, truth(passes or NONE)))
            pairs.append((and_(guard, going if front else not_(going)), value))
        return pairs

    return _lazily(path, [test, iterable], Stream, kept)


def _running(path: Path, items: Items, function: Value, start: Value | None) -> Pairs:
    """Each total so far. The last is the total of all, even where its guard is false."""
    totals: Pairs = [(TRUE, start)] if start else []
    begun = const(start is not None)
    for guard, value in items.pairs:
        total = value
        if totals:
            last = totals[-1][1]
            both = path.where(and_(guard, begun), partial(applied, path, function, last, value))
            total = merge(guard, merge(begun, both or last, value), last)
        totals.append((guard, total))
        begun = or_(begun, guard)
    return totals


def _reduce(path: Path, function: Value, iterable: Value, start: Value | None = None, /) -> Value:
    items = iterate(path, iterable)
    reads = reads_of([iterable])
    path.fail_if(FALSE if start else not_(or_(*items.guards)), TypeError)
    total = _running(path, items, function, start)[-1][1]
    sequences.need_unchanged(path, reads)
    return total


def _accumulate(path: Path, /, iterable: Value, func: Value = NONE, *, initial: Value = NONE) -> Value:
    if is_none(initial).op != "const":
        raise UnsupportedError("`initial=` may or may not be None.", "Give it a number.")
    function, start = Known(operator.add) if func == NONE else func, None if initial == NONE else initial
    compute = partial(_running, path, iterate(path, iterable), function, start)
    return _lazily(path, [iterable, func, initial], Stream, compute)


def _product_of(path: Path, iterable: Value, /, *, start: Value = _ONE) -> Value:
    items = iterate(path, iterable, any_order=True)
    factors = [path.each(partial(_factor, path), merge(guard, value, _ONE)) for guard, value in items.pairs]
    return reduce(partial(binary, path, ast.Mult()), factors, _factor(path, start))


def _factor(path: Path, value: Value) -> Value:
    if not isinstance(value, Float) and as_number(value) is None:
        raise UnsupportedError("`prod` is given something other than numbers.", "Multiply in a `for`.")
    return value


def _chain(path: Path, /, *iterables: Value) -> Value:
    return _flattened(path, fixed(iterables))


def _flattened(path: Path, iterables: Value, /) -> Value:
    outer = iterate(path, iterables, any_order=True)
    unordered = outer.cls is UnorderedStream

    def pairs() -> Pairs:
        nonlocal unordered
        found: Pairs = []
        for guard, inner in zip(outer.guards, inners):
            if isinstance(inner, Items):
                unordered |= inner.cls is UnorderedStream
                found += [(and_(guard, present), value) for present, value in inner.pairs]
        return found

    before = len(path.outcome.failures)
    inners = [path.where(guard, partial(iterate, path, each, any_order=True)) for guard, each in outer.pairs]
    path.refuse_raising(before, "Something that is chained may not be iterable.", "Leave it out with `if`.")
    items = guarded(pairs(), UnorderedStream if unordered else Stream)
    return replace(items, reads=reads_of(outer.values))


def _for_each_count(path: Path, count: Value, compute: Callable[[int], Value]) -> Value:
    cases = constants_of(Number(integer(path, count)))
    if cases is None:
        raise UnsupportedError(
            "This count has too many possible values.", "Bound its type, or use a constant."
        )
    return path.choose(
        (same, partial(compute, n) if n >= 0 else partial(path.fail, ValueError)) for same, n in cases
    )


def _rows(choices: Iterable[Sequence[tuple[Term, Value]]], cls: type) -> Items:
    rows = list(itertools.islice(choices, MOST_ITEMS + 1))
    if len(rows) > MOST_ITEMS:
        raise LimitError(
            f"The number of combinations is past the limit of {MOST_ITEMS:,}.",
            "Make each choice a parameter: a claim already ranges over all their combinations.",
        )
    return guarded(
        ((and_(*(guard for guard, _ in row)), fixed(value for _, value in row)) for row in rows), cls
    )


def _product(path: Path, /, *iterables: Value, repeat: Value = _ONE) -> Value:
    columns = [iterate(path, each, any_order=True) for each in iterables]
    cls = UnorderedStream if any(each.cls is UnorderedStream for each in columns) else Stream

    def repeated(times: int) -> Value:
        need_few_items(times, "The number of repeats")
        return _rows(itertools.product(*(list(each.pairs) for each in columns), repeat=times), cls)

    return _for_each_count(path, repeat, repeated)


def _selections(select: Any, path: Path, /, iterable: Value, r: Value = NONE) -> Value:
    items = iterate(path, iterable, any_order=select is itertools.permutations)
    path.fail_if(const(r == NONE and select is not itertools.permutations), TypeError)
    size = Number(length(items)) if r == NONE else r

    def of_size(count: int) -> Value:
        need_few_items(count, "The size of a selection")
        return _rows(select(list(items.pairs), count), items.cls)

    return _for_each_count(path, size, of_size)


def _pairwise(path: Path, iterable: Value, /) -> Value:
    items = packed(iterate(path, iterable))
    return guarded(zip(items.guards[1:], map(fixed, itertools.pairwise(items.values))), Stream)


def _zip_longest(path: Path, /, *iterables: Value, fillvalue: Value = NONE) -> Value:
    columns = [packed(iterate(path, each)).pairs for each in iterables]
    rows = itertools.zip_longest(*columns, fillvalue=(FALSE, fillvalue))
    return guarded(
        ((or_(*(guard for guard, _ in row)), fixed(merge(*pair, fillvalue) for pair in row)) for row in rows),
        Stream,
    )


def _islice(path: Path, iterable: Value, first: Value, /, *rest: Value) -> Value:
    path.fail_if(const(len(rest) > 2), TypeError)
    start, stop, step = [first, *rest, NONE][:3] if rest else [NONE, first, NONE]
    for end, least in ((start, ZERO), (stop, ZERO), (step, ONE)):
        given = integer(path, path.each(lambda each: _ONE if each == NONE else each, end))
        path.fail_if(not_(between(given, least.value, sys.maxsize)), ValueError)
    return sequences.sliced(path, iterate(path, iterable), start, stop, step)


def _repeat(path: Path, /, object: Value, times: Value) -> Value:
    return sequences.repeated(path, fixed([object], Stream), integer(path, times))


def _compress(path: Path, /, data: Value, selectors: Value) -> Value:
    rows = [(guard, cast(Items, row).values) for guard, row in zipped(path, data, selectors).pairs]
    chosen = guarded(((and_(guard, truth(selector)), value) for guard, (value, selector) in rows), Stream)
    return replace(chosen, reads=reads_of([selectors], deep=True))


def _best(largest: bool, path: Path, /, n: Value, iterable: Value, key: Value = NONE) -> Value:
    before = len(path.outcome.failures)
    ordered = sorting.in_sorted_order(path, iterable, key=key, reverse=Truth(const(largest)))
    path.refuse_raising(before, "Putting these in order can raise.", "Write sorted(…)[:n].")
    return sorting.first_few(path, ordered, n)


def _bisect(right: bool, path: Path, /, a: Value, x: Value) -> Value:
    def search(items: Items, low: int, high: int) -> Value:
        if low >= high:
            return lift(low)
        middle = (low + high) // 2
        there = items.values[middle]
        before = less(path, x, there) if right else not_(less(path, there, x))
        return path.fork(
            before, partial(search, items, low, middle), partial(search, items, middle + 1, high)
        )

    def within(sequence: Value) -> Value:
        if not isinstance(sequence, Items | Range):
            raise UnsupportedError("`bisect` is given no list or tuple.", "Wrap it in list(…).")
        items = packed(iterate(path, sequence))
        sizes = range(len(items.values) + 1)
        return path.choose((eq(length(items), const(n)), partial(search, items, 0, n)) for n in sizes)

    return path.each(within, a)


FUNCTIONS: dict[Any, Callable[..., Value]] = {
    iter: _iter,
    next: _next,
    zip: zipped,
    map: _map,
    filter: partial(_filter, True),
    reduce: _reduce,
    math.prod: _product_of,
    itertools.accumulate: _accumulate,
    itertools.chain: _chain,
    itertools.chain.from_iterable: _flattened,
    itertools.combinations: partial(_selections, itertools.combinations),
    itertools.combinations_with_replacement: partial(_selections, itertools.combinations_with_replacement),
    itertools.compress: _compress,
    itertools.dropwhile: partial(_split, False),
    itertools.filterfalse: partial(_filter, False),
    itertools.islice: _islice,
    itertools.pairwise: _pairwise,
    itertools.permutations: partial(_selections, itertools.permutations),
    itertools.product: _product,
    itertools.repeat: _repeat,
    itertools.starmap: _starmap,
    itertools.takewhile: partial(_split, True),
    itertools.zip_longest: _zip_longest,
    heapq.nlargest: partial(_best, True),
    heapq.nsmallest: partial(_best, False),
    bisect.bisect_left: partial(_bisect, False),
    bisect.bisect_right: partial(_bisect, True),
}
