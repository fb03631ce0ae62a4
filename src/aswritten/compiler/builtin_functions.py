"""The built-in functions that can be proved. Each takes the arguments that Python's does, after the path."""

import ast
import dataclasses
import itertools
import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from functools import partial
from types import FunctionType
from typing import Any, assert_never, is_typeddict

from aswritten.authoring.classes import is_record
from aswritten.authoring.memoised import is_cached
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import (
    dicts,
    floats,
    formatting,
    introspection,
    iterators,
    methods,
    numbers,
    records,
    sequences,
    sets,
    sorting,
    special_methods,
    texts,
)
from aswritten.compiler.comparisons import truth
from aswritten.compiler.merging import merge
from aswritten.compiler.numbers import integer, number
from aswritten.compiler.operators import binary
from aswritten.compiler.paths import Path
from aswritten.compiler.sequences import iterate, length
from aswritten.compiler.symbolic_values import (
    NONE,
    SET_ORDER,
    Closure,
    Flags,
    Float,
    Kept,
    Known,
    Number,
    Partial,
    Range,
    Record,
    Set,
    Stream,
    Text,
    Truth,
    UnorderedStream,
    Value,
    class_of,
    fixed,
    guarded,
    lift,
    options_of,
)
from aswritten.terms import terms
from aswritten.terms.limits import MOST_ITEMS
from aswritten.terms.lowering import values_of
from aswritten.terms.terms import FALSE, ONE, TRUE, ZERO, Term, and_, const, eq, or_

_EMPTY, _NO_TEXT = fixed(()), Text("")
_NO, _NOUGHT = Truth(FALSE), Number(ZERO)


def _sum(path: Path, iterable: Value, /, start: Value = _NOUGHT) -> Value:
    items = iterate(path, iterable, any_order=isinstance(start, Number))
    path.fail_if(or_(*(guard for guard, each in options_of(start) if texts.as_text(each))), TypeError)
    total = start
    for guard, value in items.pairs:
        if isinstance(total, Number) and not any(
            isinstance(it, Float | Record) or special_methods.written(it, "__radd__")
            for _, it in options_of(value)
        ):
            # Adding 0 for an absent item gives the solver a flat sum, not nested choices.
            addend = path.where(guard, partial(number, path, value)) or _NOUGHT
            total = binary(path, ast.Add(), total, merge(guard, addend, _NOUGHT))
        else:
            if items.cls is UnorderedStream:
                SET_ORDER.refuse()
            total = merge(
                guard, path.where(guard, partial(binary, path, ast.Add(), total, value)) or total, total
            )
    return total


def _any(path: Path, iterable: Value, /) -> Value:
    return Truth(
        or_(*(and_(guard, truth(each)) for guard, each in iterate(path, iterable, any_order=True).pairs))
    )


def _all(path: Path, iterable: Value, /) -> Value:
    pairs = iterate(path, iterable, any_order=True).pairs
    return Truth(and_(*(terms.implies(guard, truth(each)) for guard, each in pairs)))


def _len(path: Path, sized: Value, /) -> Value:
    def size(option: Value) -> Value:
        if own := special_methods.call(path, option, "__len__"):
            count = integer(path, own)
            path.fail_if(terms.lt(count, ZERO), ValueError)
            return Number(sequences.as_size(path, count))
        if isinstance(option, Text) and (letters := texts.letters(option)):
            return Number(letters)
        path.fail_if(const(isinstance(option, Record)), TypeError)
        if isinstance(option, Range):
            return Number(sequences.as_size(path, option.length))
        path.fail_if(const(isinstance(option, Kept) and not option.is_view), TypeError)
        return Number(length(iterate(path, option, any_order=True)))

    return path.each(size, sized)


def _reversed(path: Path, sequence: Value, /) -> Value:
    def backwards(option: Value) -> Value:
        if isinstance(option, Record | Flags):
            raise UnsupportedError("An object is reversed.", "Make it a list first.")
        path.fail_if(const(isinstance(option, Set) or (isinstance(option, Kept) and not option.is_view)))
        return guarded(reversed(list(iterate(path, option).pairs)), Stream)

    return path.each(backwards, sequence)


def _enumerate(path: Path, /, iterable: Value, start: Value = _NOUGHT) -> Value:
    items, index = iterate(path, iterable), integer(path, start)
    values = []
    for guard, value in items.pairs:
        values.append(fixed([Number(index), value]))
        index = terms.add(index, ONE if items.length else terms.count(guard))
    return dataclasses.replace(items, values=tuple(values))


def _range(path: Path, first: Value, stop: Value | None = None, step: Value | None = None, /) -> Value:
    ends = [integer(path, each) for each in (first, stop, step) if each is not None]
    return sequences.range_of(path, *([ZERO, *ends, ONE] if len(ends) == 1 else [*ends, ONE][:3]))


def _abs(path: Path, value: Value, /) -> Value:
    def size(option: Value) -> Value:
        if own := special_methods.call(path, option, "__abs__"):
            return own
        operand = option if isinstance(option, Float) else number(path, option)
        return replace(operand, term=terms.absolute(operand.term))

    return path.each(size, value)


def _divmod(path: Path, a: Value, b: Value, /) -> Value:
    x, y = number(path, a), number(path, b)
    return fixed(numbers.arithmetic(path, operator, x, y) for operator in (ast.FloorDiv(), ast.Mod()))


def _round(path: Path, /, number: Value, ndigits: Value = NONE) -> Value:
    if ndigits == NONE:
        return _to_whole(numbers.rounded, path, number)
    value = numbers.number(path, number)
    if isinstance(ndigits, Number) and ndigits.fraction is FALSE:
        return numbers.rounded_to(value, terms.floor(ndigits.term))
    raise UnsupportedError("`round` needs a constant number of digits.", "Write round(x, 1).")


def _to_whole(convert: Callable[[Term], Term], path: Path, value: Value, /) -> Value:
    return Number(convert(floats.finite(path, value)))


def _int(path: Path, value: Value = _NOUGHT, /) -> Value:
    def whole(option: Value) -> Value:
        if own := special_methods.call(path, option, "__int__"):
            return Number(integer(path, own))
        text = texts.as_text(option)
        return texts.on_each(path, int, text) if text else _to_whole(numbers.truncated, path, option)

    return path.each(whole, value)


def _written_out(conversion: str, path: Path, value: Value = _NO_TEXT, /) -> Value:
    return formatting.field(path, value, conversion, _NO_TEXT)


def _on_constants(function: Callable[..., object], path: Path, value: Value, /) -> Value:
    return texts.on_each(path, function, value)


def _type(path: Path, value: Value, /) -> Value:
    def exact(option: Value) -> Value:
        if isinstance(option, Number):
            return merge(option.fraction, Known(Fraction), Known(int))
        introspection.need_exact_class(path, option)
        cls = class_of(option)
        if cls is object or isinstance(option, Kept) or issubclass(cls, Stream):
            raise UnsupportedError("The class of a function or an iterator is asked for.", "Leave it out.")
        return Known(cls)

    return path.each(exact, value)


def _bool(path: Path, value: Value = _NO, /) -> Value:
    return Truth(truth(value))


def _fraction(path: Path, /, numerator: Value = _NOUGHT, denominator: Value = NONE) -> Value:
    if denominator == NONE and (text := texts.as_text(numerator)):
        return texts.on_each(path, Fraction, text)
    if denominator == NONE and isinstance(numerator, Float):
        return Number(floats.exact(path, numerator).term, TRUE)
    above = number(path, numerator).term
    below = number(path, path.each(lambda each: Number(ONE) if each == NONE else each, denominator)).term
    path.fail_if(eq(below, ZERO), ZeroDivisionError)
    return Number(terms.div(above, below), TRUE)


def _sequence(cls: type, path: Path, iterable: Value = _EMPTY, /) -> Value:
    return dataclasses.replace(iterate(path, iterable), cls=cls)


def _set(cls: type, path: Path, iterable: Value = _EMPTY, /) -> Value:
    return sets.of_items(iterate(path, iterable, any_order=True), cls)


def _table(cls: type, path: Path, source: Value | None = None, /, **named: Value) -> Value:
    return methods.filled(path, dicts.empty(cls), source, **named)


def _from_keys(path: Path, keys: Value, value: Value = NONE, /) -> Value:
    items = iterate(path, keys, any_order=True)
    return dicts.updated(
        path, dicts.empty(), replace(items, values=tuple(fixed([key, value]) for key in items.values))
    )


def _float(path: Path, value: Value = _NOUGHT, /) -> Value:
    def converted(option: Value) -> Value:
        if text := texts.as_text(option):
            return texts.on_each(path, float, text)
        return option if isinstance(option, Float) else floats.exact(path, option)

    return path.each(converted, value)


def _is_infinite(path: Path, value: Value, /) -> Value:
    def test(option: Value) -> Value:
        return Truth(
            const((option if isinstance(option, Float) else floats.exact(path, option)).kind == "infinite")
        )

    return path.each(test, value)


def _tabulated(function: Callable[..., int], path: Path, /, *operands: Value) -> Value:
    """A function of a few small integers, as the table of its results."""
    wholes = [integer(path, each) for each in operands]
    cases = [values_of(terms.narrowed(each, *path.bounds(each))) or [] for each in wholes]
    if not 0 < math.prod(map(len, cases)) <= MOST_ITEMS or any(
        abs(n.value) > MOST_ITEMS for each in cases for n in each
    ):
        raise UnsupportedError(
            f"`{function.__name__}` is given numbers that are not few and small.", "Bound their types."
        )

    def result(row: Sequence[Term]) -> Value:
        try:
            return lift(function(*(each.value for each in row)))
        except (ValueError, TypeError) as error:
            path.fail(type(error))

    return path.choose(
        (and_(*map(eq, wholes, row)), partial(result, row)) for row in itertools.product(*cases)
    )


def _default_table(path: Path, factory: Value = NONE, source: Value | None = None, /) -> Value:
    if factory != NONE and not (
        isinstance(factory, Known | Closure | Partial) and introspection.is_callable(factory)
    ):
        raise UnsupportedError("The factory of this defaultdict is no function.", "Write defaultdict(int).")
    return methods.filled(path, dicts.empty(defaultdict, factory), source)


def _assert_never(path: Path, value: Value, /) -> Value:
    path.fail()


FUNCTIONS: dict[Any, Callable[..., Value]] = {
    min: partial(sorting.extreme, False),
    max: partial(sorting.extreme, True),
    sorted: sorting.in_sorted_order,
    sum: _sum,
    any: _any,
    all: _all,
    len: _len,
    reversed: _reversed,
    enumerate: _enumerate,
    range: _range,
    abs: _abs,
    divmod: _divmod,
    round: _round,
    int: _int,
    bool: _bool,
    Fraction: _fraction,
    math.floor: partial(_to_whole, terms.floor),
    math.ceil: partial(_to_whole, numbers.ceiling),
    tuple: partial(_sequence, tuple),
    list: partial(_sequence, list),
    frozenset: partial(_set, frozenset),
    set: partial(_set, set),
    dataclasses.replace: records.replaced,
    dataclasses.fields: records.declared_fields,
    str: partial(_written_out, "!s"),
    repr: partial(_written_out, "!r"),
    ord: partial(_on_constants, ord),
    chr: partial(_on_constants, chr),
    type: _type,
    assert_never: _assert_never,
    deque: partial(_sequence, deque),
    dict: partial(_table, dict),
    Counter: partial(_table, Counter),
    defaultdict: _default_table,
    dict.fromkeys: _from_keys,
    float: _float,
    math.trunc: partial(_to_whole, numbers.truncated),
    math.isinf: _is_infinite,
    **{
        each: partial(_tabulated, each)
        for each in (math.gcd, math.lcm, math.comb, math.factorial, math.isqrt)
    },
    **iterators.FUNCTIONS,
    **introspection.FUNCTIONS,
}
_INSTEAD: dict[Any, str] = {
    super: "Write super().name, directly in a method.",
    print: "Leave it out.",
    itertools.count: "Write a `while`, or range(…).",
    itertools.cycle: "Write items[turn % len(items)].",
    itertools.groupby: "Write Counter(…), or a `for` that compares each item with the last.",
    math.sqrt: "Compare the squares.",
    math.hypot: "Compare the squares.",
}


def need_provable(thing: Any) -> None:
    """Refuse a call of anything but the functions above, a Python function, a record or an Enum."""
    own = isinstance(thing, type) and (is_record(thing) or is_typeddict(thing) or issubclass(thing, Enum))
    if not (own or isinstance(thing, FunctionType) or is_cached(thing) or thing in FUNCTIONS):
        raise UnsupportedError(
            f"`{getattr(thing, '__name__', thing)}` is not among the functions that can be proved.",
            _INSTEAD.get(thing, "Write what it does with a loop, or pass its result as a parameter."),
        )


READ_TO_THE_END = (min, max, sorted, sum, tuple, list, frozenset, set, deque, dict, Counter, math.prod)
"""Their first argument may be a generator."""
READ_ONCE = (*READ_TO_THE_END, any, all, enumerate, zip)
"""Their first argument may be an iterator, and each argument of `zip`."""
READ_IN_ANY_ORDER = (min, max, sorted, sum, frozenset, set, any, all, len, Counter)
"""Their only argument may be a list that is made from a set."""
