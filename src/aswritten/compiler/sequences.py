"""Tuples, lists and ranges of any bounded length: reading, slicing and iterating."""

import math
import sys
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from functools import partial

from aswritten.authoring.classes import members_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import special_methods, tallies, texts
from aswritten.compiler.heap import changed
from aswritten.compiler.merging import first_of, merge
from aswritten.compiler.numbers import integer
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    NONE,
    SET_ORDER,
    Dict,
    Flags,
    Items,
    Kept,
    Known,
    Number,
    Range,
    Reads,
    Set,
    Stream,
    UnorderedStream,
    Unreadable,
    Value,
    class_of,
    counted,
    fixed,
    guarded,
    is_none,
    lift,
    options_of,
)
from aswritten.terms import terms
from aswritten.terms.layout import between
from aswritten.terms.limits import meter, need_few_items
from aswritten.terms.lowering import values_of
from aswritten.terms.sums import cancelled
from aswritten.terms.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    and_,
    const,
    eq,
    ite,
    le,
    lt,
    not_,
    sub,
)


def length(items: Items) -> Term:
    return items.length or terms.count(*items.guards)


def packed(items: Items) -> Items:
    """The same items with no gaps, so that a value's position is its index."""
    if items.length:
        return items
    values: list[Value] = []
    for guard, value in reversed(list(items.pairs)):
        shifted = [value, *values]
        values = shifted if guard is TRUE else [*map(partial(merge, guard), shifted, values), shifted[-1]]
        meter.count()
    return counted(values, length(items), items.cls)


def joined(front: Items, back: Items, cls: type) -> Items:
    return tallies.joined(guarded([*front.pairs, *back.pairs], cls), front, back)


def plain_class(items: Items) -> type:
    """What slicing or adding gives: a NamedTuple becomes a tuple."""
    return tuple if issubclass(items.cls, tuple) else items.cls


def is_enum_class(value: Value) -> bool:
    return isinstance(value, Known) and isinstance(value.object, type) and issubclass(value.object, Enum)


def iterate(path: Path, value: Value, *, any_order: bool = False) -> Items:
    """What iterating gives. A set is accepted only where the caller's result does not depend on the order."""
    unordered = any(is_unordered(option) for _, option in options_of(value))
    if unordered and not any_order:
        SET_ORDER.refuse()
    cls = UnorderedStream if unordered else Stream
    items = path.each(lambda option: replace(_items_of(path, option), cls=cls, reads=()), value)
    assert isinstance(items, Items)
    return items


def is_unordered(value: Value) -> bool:
    value = value.items if isinstance(value, Kept) else value
    if isinstance(value, Dict):
        return not value.ordered
    return isinstance(value, Set) or (isinstance(value, Items) and value.cls is UnorderedStream)


def need_unchanged(path: Path, reads: Reads) -> None:
    path.refuse_if(
        changed(reads),
        "Something is changed while a loop or an iterator goes through it.",
        "Go through a copy: `for x in list(items)`, or `for key, value in list(table.items())`.",
    )


def unread(path: Path, kept: Kept) -> Items:
    """What is left of an iterator."""
    path.refuse_if(kept.spent, "An iterator is read a second time.", "Wrap it in list(…) where it is made.")
    need_unchanged(path, kept.items.reads)
    return kept.items


def _items_of(path: Path, value: Value) -> Items:
    match value:
        case Items():
            need_unchanged(path, value.reads)
            return value
        case Kept():
            items = unread(path, value)
            if not value.is_view:
                path.heap.write(value, replace(value, spent=TRUE))
            return items
        case Range():
            return unrolled(path, value)
        case Set():
            return guarded(value.pairs, Stream)
        case Dict():
            return guarded(zip(value.guards, value.keys), Stream)
        case Flags():
            return guarded(((guard, lift(member)) for guard, member in value.pairs), Stream)
        case _ if text := texts.as_text(value):
            return iterate(path, texts.on_each(path, tuple, text))
        case _ if own := special_methods.iterator(path, value):
            if not all(issubclass(class_of(each), Stream | Iterator) for _, each in options_of(own)):
                raise UnsupportedError("__iter__ gives no iterator.", "Return iter(…).")
            return iterate(path, own)
        case Known() if is_enum_class(value):
            return fixed(map(lift, members_of(value.object)))
        case Known(object=type()):
            raise UnsupportedError("A class is iterated.", "Iterate over a tuple or an Enum.")
        case Unreadable():
            value.refuse()
    path.fail()


def greatest(path: Path, term: Term, what: str) -> int:
    """A bound on a count, which decides how far a loop is unrolled."""
    high = term.value if term.op == "const" else path.bounds(term)[1]
    if high is None:
        raise UnsupportedError(
            f"{what} has no upper bound.",
            "Bound its type, as in Annotated[int, Interval(ge=0, le=20)], or use min(n, 20).",
        )
    need_few_items(math.floor(high), what)
    return max(math.floor(high), 0)


def range_of(path: Path, start: Term, stop: Term, step: Term) -> Range:
    path.fail_if(eq(step, ZERO))
    if step.op == "const" and step.value < 0:
        distance, stride = sub(start, stop), terms.neg(step)
    else:
        distance, stride = sub(stop, start), step
    distance = cancelled(distance)
    turns = distance if stride is ONE else terms.neg(terms.floordiv(terms.neg(distance), stride))
    return Range(start, step, terms.larger(turns, ZERO))


def unrolled(path: Path, numbers: Range) -> Items:
    turns = greatest(path, numbers.length, "The number of turns of this loop")
    values = [Number(add(numbers.start, terms.mul(const(turn), numbers.step))) for turn in range(turns)]
    return counted(values, terms.narrowed(numbers.length, 0, turns), Stream)


def from_front(written: Term, size: Term) -> Term:
    return ite(lt(written, ZERO), add(written, size), written)


def position(path: Path, index: Value, size: Term) -> Term:
    """An index counted from the front. Raises where it is out of range."""
    at = from_front(integer(path, index), size)
    path.fail_if(not_(and_(le(ZERO, at), lt(at, size))), IndexError)
    return at


def item(path: Path, items: Items, index: Value) -> Value:
    items = packed(items)
    at = position(path, index, length(items))
    cases = [(eq(at, const(n)), value) for n, value in enumerate(items.values)]
    possible = [case for case in cases if case[0] is not FALSE]
    return first_of(possible) if possible else path.fail(IndexError)


def sliced(path: Path, items: Items, start: Value, stop: Value, step: Value) -> Value:
    if items.counts and start == stop == step == NONE:
        return replace(items, cls=plain_class(items))
    items = packed(items)
    size = length(items)

    def end(value: Value, default: Term) -> Term:
        def written() -> Value:
            return Number(from_front(integer(path, value), size))

        return integer(path, path.fork(is_none(value), lambda: Number(default), written))

    def by(stride: int) -> Value:
        path.fail_if(const(stride == 0))
        places = [(const(at), guard, value) for at, (guard, value) in enumerate(items.pairs)]
        if stride > 0:
            first, last = terms.larger(end(start, ZERO), ZERO), end(stop, const(len(places)))
        else:
            top = sub(size, ONE)
            first, last = terms.smaller(end(start, top), top), end(stop, const(-1))
            places.reverse()
        kept = []
        for at, guard, value in places:
            inside = and_(le(first, at), lt(at, last)) if stride > 0 else and_(le(at, first), lt(last, at))
            kept.append((and_(guard, inside, eq(terms.mod(sub(at, first), const(abs(stride))), ZERO)), value))
        part = guarded(kept, plain_class(items))
        return replace(part, length=length(part)) if stride > 0 and first.op == "const" else part

    stride = integer(path, path.fork(is_none(step), lambda: Number(ONE), lambda: step))
    strides = values_of(stride)
    if strides is None:
        raise UnsupportedError("The step of this slice has too many values.", "Use a constant step.")
    return path.choose((eq(stride, each), partial(by, each.value)) for each in strides)


def as_size(path: Path, size: Term, error: type[Exception] | None = None) -> Term:
    """CPython raises where a length or a number of copies does not fit a machine word."""
    path.fail_if(not_(between(size, -sys.maxsize - 1, sys.maxsize)), error)
    return size


def repeated(path: Path, items: Items, times: Term) -> Items:
    copies = greatest(path, as_size(path, times), "The number of copies")
    need_few_items(copies * len(items.values), "The number of items")
    pairs = [
        (and_(lt(const(copy), times), guard), value) for copy in range(copies) for guard, value in items.pairs
    ]
    result = guarded(pairs, plain_class(items))
    if all(guard is TRUE for guard in items.guards):
        return replace(result, length=terms.mul(terms.larger(times, ZERO), length(items)))
    return result


def unpacked(path: Path, items: Items, targets: int, star: int | None) -> list[Value]:
    """A value for each target of `a, b = …`; the one at `star` takes what is left, as a list."""
    items = packed(items)
    path.fail_if(not_(fits_targets(items, targets, star)), ValueError)
    after = 0 if star is None else targets - star - 1
    values = []
    for at in range(targets):
        if at == star:
            stop = lift(-after if after else None)
            rest = sliced(path, replace(items, cls=list), lift(at), stop, lift(None))
            values.append(path.heap.adopt(rest))
        else:
            values.append(item(path, items, lift(at if star is None or at < star else at - targets)))
    return values


def fits_targets(items: Items, targets: int, star: int | None) -> Term:
    return eq(length(items), const(targets)) if star is None else le(const(targets - 1), length(items))
