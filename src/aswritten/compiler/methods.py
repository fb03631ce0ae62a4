"""The methods of lists, deques, tuples, sets and dicts, and the statements that change them.

Each takes the arguments that Python's does, after the path and the object.
"""

import ast
import inspect
import itertools
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce
from typing import Any, cast

from aswritten.authoring.classes import fields_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import dicts, numbers, operators, sequences, sets, sorting, special_methods
from aswritten.compiler.comparisons import is_among, is_subset, matches, need_hashable, truth
from aswritten.compiler.heap import late_reads, reachable, reads_of
from aswritten.compiler.lookalikes import need_alike
from aswritten.compiler.merging import first_of, merge
from aswritten.compiler.numbers import integer
from aswritten.compiler.paths import Path
from aswritten.compiler.sequences import as_size, iterate, length, packed
from aswritten.compiler.symbolic_values import (
    NONE,
    SET_ORDER,
    Closure,
    Dict,
    Items,
    Kept,
    Known,
    Member,
    Method,
    Number,
    Partial,
    Range,
    Record,
    Set,
    Stream,
    Truth,
    UnorderedStream,
    Value,
    class_of,
    counted,
    fixed,
    guarded,
    is_mutable,
    lift,
    options_of,
)
from aswritten.terms import terms
from aswritten.terms.terms import FALSE, ONE, TRUE, ZERO, Term, and_, const, eq, le, lt, not_, or_

_NOUGHT, _ONCE, _LAST, _NO = Number(ZERO), Number(ONE), Number(const(-1)), Truth(FALSE)


def _count(path: Path, items: Value, value: Value, /) -> Value:
    return Number(terms.count(*matches(iterate(path, items), value)))


def _index(path: Path, owner: Value, value: Value, /, *ends: Value) -> Value:
    path.fail_if(const(len(ends) > 2 * isinstance(owner, Items)), TypeError)
    items = packed(iterate(path, owner))
    found = matches(items, value)
    for end, is_start in zip(ends, (True, False)):
        at = sequences.from_front(integer(path, end), length(items))
        before = [lt(const(n), at) for n in range(len(found))]
        found = [and_(same, not_(early) if is_start else early) for same, early in zip(found, before)]
    path.fail_if(not_(or_(*found)), ValueError)
    return first_of([(same, lift(at)) for at, same in enumerate(found)])


def _replace(path: Path, items: Items, /, **changes: Value) -> Value:
    names = fields_of(items.cls)
    path.fail_if(const(not set(changes) <= set(names)))
    return fixed(map(changes.get, names, items.values), items.cls)


def _copy(path: Path, owner: Items | Set | Dict, /) -> Value:
    return replace(owner)


def _set_to(path: Path, owner: Value, contents: Value) -> Value:
    path.heap.write(owner, contents)
    return NONE


def _clear(path: Path, owner: Items | Set | Dict, /) -> Value:
    if isinstance(owner, Dict):
        return _set_to(path, owner, dicts.with_entries(owner, ()))
    return _set_to(path, owner, Set(set, None, ()) if isinstance(owner, Set) else fixed((), owner.cls))


def _append(path: Path, items: Items, value: Value, /) -> Value:
    return _set_to(path, items, sequences.joined(items, fixed([value]), items.cls))


def _extend(path: Path, items: Items, more: Value, /) -> Value:
    added = iterate(path, more)
    _set_to(path, items, sequences.joined(items, added, items.cls))
    # Python appends as it reads, so a generator over this very list would see its own items.
    sequences.need_unchanged(path, tuple(each for each in late_reads([more]) if each[0] is items))
    return NONE


def _insert(path: Path, owner: Items, index: Value, value: Value, /) -> Value:
    items = packed(owner)
    size = length(items)
    at = terms.smaller(
        terms.larger(sequences.from_front(as_size(path, integer(path, index)), size), ZERO), size
    )
    old = items.values
    values = [
        first_of([(lt(const(n), at), here), (eq(const(n), at), value), (TRUE, before)])
        for n, (here, before) in enumerate(zip((*old, value), (value, *old)))
    ]
    return _set_to(path, owner, counted(values, terms.add(size, ONE), owner.cls))


def without_first(pairs: Iterable[tuple[Term, Value]]) -> list[tuple[Term, Value]]:
    seen, rest = FALSE, []
    for guard, value in pairs:
        rest.append((and_(guard, seen), value))
        seen = or_(seen, guard)
    return rest


def _pop(path: Path, owner: Items, index: Value = _LAST, /) -> Value:
    if not owner.length and index in (_LAST, _NOUGHT):
        # Taking an end needs no closing of the gaps.
        order = 1 if index == _NOUGHT else -1
        pairs = list(owner.pairs)[::order]
        path.fail_if(not_(or_(*owner.guards)), IndexError)
        _set_to(path, owner, guarded(without_first(pairs)[::order], owner.cls))
        return first_of(pairs)
    items = packed(owner)
    taken = sequences.item(path, items, index)
    values = list(items.values[:-1])
    if index != _LAST:
        at = sequences.from_front(integer(path, index), length(items))
        values = [merge(lt(const(n), at), *pair) for n, pair in enumerate(itertools.pairwise(items.values))]
    size = terms.narrowed(terms.sub(length(items), ONE), 0, len(values))
    _set_to(path, owner, counted(values, size, owner.cls))
    return taken


def _pop_of_list(path: Path, items: Items, index: Value = _LAST, /) -> Value:
    if path.tries:
        as_size(path, integer(path, index), OverflowError)
    return _pop(path, items, index)


def _remove(path: Path, items: Items, value: Value, /) -> Value:
    seen, kept = FALSE, []
    for (guard, each), same in zip(items.pairs, matches(items, value)):
        kept.append((and_(guard, or_(seen, not_(same))), each))
        seen = or_(seen, same)
    path.fail_if(not_(seen), ValueError)
    return _set_to(path, items, guarded(kept, items.cls))


def _reverse(path: Path, items: Items, /) -> Value:
    return _set_to(path, items, guarded(reversed(list(items.pairs)), items.cls))


def _sort(path: Path, items: Items, /, *, key: Value = NONE, reverse: Value = _NO) -> Value:
    unsorted = replace(items)
    # CPython empties the list while it sorts, and a key can see that.
    if any(each is items for each in reachable([key, *items.values])):
        if path.tries:
            raise UnsupportedError("In a `try`, a key can read the list that is sorted.", "Write sorted(…).")
        _clear(path, items)
    return _set_to(path, items, sorting.in_sorted_order(path, unsorted, key=key, reverse=reverse))


def _rotate(path: Path, owner: Items, steps: Value = _ONCE, /) -> Value:
    items = packed(owner)
    cut = terms.mod(terms.neg(as_size(path, integer(path, steps))), length(items))
    front = [(and_(guard, lt(const(n), cut)), each) for n, (guard, each) in enumerate(items.pairs)]
    back = [(and_(guard, le(cut, const(n))), each) for n, (guard, each) in enumerate(items.pairs)]
    turned = packed(guarded([*back, *front], deque)).values[: len(items.values)]
    return _set_to(path, owner, counted(turned, length(items), deque))


def _as_set(path: Path, iterable: Value) -> Set:
    return sets.of_items(iterate(path, iterable, any_order=True), frozenset)


def _combine(operator: type[ast.operator], path: Path, own: Set, /, *others: Value) -> Value:
    path.fail_if(const(operator is ast.BitXor and len(others) != 1), TypeError)
    result = replace(own)
    for other in others:
        result = sets.combined(operator, result, _as_set(path, other))
    return result


def _update(operator: type[ast.operator], path: Path, own: Set, /, *others: Value) -> Value:
    _set_to(path, own, _combine(operator, path, own, *others))
    sequences.need_unchanged(path, tuple(each for each in late_reads(others) if each[0] is own))
    return NONE


def _add(path: Path, own: Set, value: Value, /) -> Value:
    if path.heap.is_sealed(SET_ORDER):
        need_hashable(value)
        need_alike(own.pairs, [(TRUE, value)])
    return _update(ast.BitOr, path, own, fixed([value]))


def _is_disjoint(path: Path, own: Set, other: Value, /) -> Value:
    return Truth(not_(truth(sets.combined(ast.BitAnd, own, _as_set(path, other)))))


def _discard(path: Path, own: Set, value: Value, /) -> Value:
    return _update(ast.Sub, path, own, fixed([value]))


def _remove_member(path: Path, own: Set, value: Value, /) -> Value:
    need_hashable(value)
    path.fail_if(not_(is_among(value, own.pairs)), KeyError)
    return _discard(path, own, value)


def _pop_member(path: Path, own: Set, /) -> Value:
    only = the_only(path, guarded(own.pairs, tuple), KeyError)
    _clear(path, own)
    return only


def the_only(path: Path, items: Items, error: type[Exception]) -> Value:
    """Any one of a set's members, which is known only where there is no other."""
    path.refuse_if(lt(ONE, length(items)), SET_ORDER.construct, "Take min(…) or max(…) of it.")
    path.fail_if(not_(or_(*items.guards)), error)
    return first_of(list(items.pairs))


def _pop_key(path: Path, table: Dict, key: Value, default: Value | None = None, /) -> Value:
    taken = dicts.looked_up(path, table, key, default)
    _set_to(path, table, dicts.without(table, dicts.found_in(table, key)))
    return taken


def filled(path: Path, table: Dict, source: Value | None = None, /, **named: Value) -> Value:
    """The table after `update`."""
    result: Value = replace(table)
    source = None if table.cls is Counter and source == NONE else source
    for each in [*([source] if source else []), *([dicts.of_keywords(named)] if named else [])]:
        if table.cls is Counter:
            result = path.each(lambda own, more: dicts.counted_in(path, own, more, ast.Add()), result, each)
        else:
            result = path.each(lambda own: dicts.updated(path, own, dicts.rows_of(path, each)), result)  # noqa: B023
    return result


def _update_table(path: Path, table: Dict, source: Value | None = None, /, **named: Value) -> Value:
    before = len(path.outcome.failures)
    path.each(partial(_set_to, path, table), filled(path, table, source, **named))
    if path.tries:
        path.refuse_raising(before, "In a `try`, `update` can raise half way.", "Write a `for` loop.")
    sequences.need_unchanged(path, tuple(each for each in late_reads([source or NONE]) if each[0] is table))
    return NONE


def _subtract(path: Path, table: Dict, source: Value, /) -> Value:
    path.each(lambda each: _set_to(path, table, dicts.counted_in(path, table, each, ast.Sub())), source)
    sequences.need_unchanged(path, tuple(each for each in late_reads([source]) if each[0] is table))
    return NONE


def _most_common(path: Path, table: Dict, /, n: Value = NONE) -> Value:
    count = Partial(lambda _, row: operators.subscript(path, row, lift(1)), (), {})
    if made := [each for each in dicts.counted_by_value.get() or () if each[0].keys is table.keys]:
        # The counts in order are known. Which of two equal ones comes first, only the items can tell.
        counts = sorting.in_sorted_order(path, dicts.view(table, "values"), reverse=Truth(TRUE))
        assert isinstance(counts, Items)
        first, items = made[0]
        is_fresh = (first.guards, first.values) == (table.guards, table.values)
        keys = dicts.commonest_first(table, items) if items and is_fresh and items.cls is Stream else []
        keys += [keys[-1] if keys else SET_ORDER] * len(counts.values)
        rows: Value = replace(counts, values=tuple(map(fixed, zip(keys, counts.values))))
    else:
        rows = sorting.in_sorted_order(path, dicts.view(table, "items"), key=count, reverse=Truth(TRUE))
    return rows if n == NONE else sorting.first_few(path, rows, n)


def _elements(path: Path, table: Dict, /) -> Value:
    pairs: list[tuple[Term, Value]] = []
    for guard, key, count in table.entries:
        times = integer(path, merge(guard, count, _NOUGHT))
        pairs += sequences.repeated(path, fixed([key]), times).pairs
    return replace(
        guarded(pairs, Stream if table.ordered else UnorderedStream), reads=reads_of([table], deep=True)
    )


def _total(path: Path, table: Dict, /) -> Value:
    counts = (merge(guard, count, _NOUGHT) for guard, _, count in table.entries)
    return reduce(partial(operators.binary, path, ast.Add()), counts, cast(Value, _NOUGHT))


def _bit_count(path: Path, value: Value, /) -> Value:
    whole = terms.absolute(integer(path, value))
    high = path.bounds(whole)[1]
    if high is None:
        raise UnsupportedError("The bits of an unbounded number are counted.", "Bound its type.")
    return Number(terms.count(*(numbers.bit(whole, place) for place in range(int(high).bit_length()))))


def set_item(path: Path, owner: Value, key: Value, value: Value) -> Value:
    if isinstance(owner, Dict):
        dicts.assign(path, owner, key, value)
        return NONE
    items = packed(_changeable(path, owner))
    at = sequences.position(path, key, length(items))
    values = tuple(merge(eq(at, const(n)), value, old) for n, old in enumerate(items.values))
    path.heap.write(owner, replace(items, values=values), reorders=FALSE)
    return NONE


def delete_item(path: Path, owner: Value, key: Value) -> Value:
    if isinstance(owner, Dict):
        return _pop_key(path, owner, key, NONE if owner.cls is Counter else None)
    return _pop(path, _changeable(path, owner), key)


def set_slice(path: Path, owner: Value, start: Value, stop: Value, new: Value) -> Value:
    items = _changeable(path, owner)
    path.fail_if(const(items.cls is deque), TypeError)
    start = path.each(lambda each: _NOUGHT if each == NONE else each, start)
    front, cut = (
        iterate(path, sequences.sliced(path, items, *ends, NONE)) for ends in ((NONE, start), (start, stop))
    )
    back = sequences.sliced(path, items, Number(terms.add(length(front), length(cut))), NONE, NONE)
    parts = [front, iterate(path, new), iterate(path, back)]
    return _set_to(path, items, guarded([pair for part in parts for pair in part.pairs], list))


def _changeable(path: Path, owner: Value) -> Items:
    if isinstance(owner, Record | Member | Known) and owner != NONE:
        raise UnsupportedError("An item of an object is changed.", "Change the list or dict inside it.")
    return owner if isinstance(owner, Items) and is_mutable(owner) else path.fail(TypeError)


def set_attribute(path: Path, owner: Value, name: str, value: Value) -> Value:
    if isinstance(owner, Member | Known | Closure) and owner != NONE:
        raise UnsupportedError(
            "A class, a module, a function or a member is changed.", "Return the new value."
        )
    if not (isinstance(owner, Record) and is_mutable(owner)):
        raise UnsupportedError(f"`.{name}` of an immutable value is changed.", f"Write replace(x, {name}=…).")
    found = inspect.getattr_static(owner.cls, name, None)
    if type(found) is property:
        return path.call(lift(found.fset), [owner, value], {}) if found.fset else path.fail(AttributeError)
    if name not in fields_of(owner.cls):
        raise UnsupportedError(f"`{name}` is no field of {owner.cls.__name__}.", "Declare it in the class.")
    fields = tuple(value if each == name else old for each, old in zip(fields_of(owner.cls), owner.fields))
    return _set_to(path, owner, replace(owner, fields=fields))


def in_place(path: Path, operator: ast.operator, old: Value, operand: Value) -> Value:
    """The value that `old += operand`, or the like, assigns."""
    if isinstance(old, Record) and any(
        hasattr(old.cls, f"__i{each}__") for each in ("add", "sub", "mul", "or", "and")
    ):
        raise UnsupportedError(f"{old.cls.__name__} changes itself in place.", "Call a method by name.")
    if not (isinstance(old, Items | Set | Dict) and is_mutable(old)):
        return operators.binary(path, operator, old, operand)
    if any(special_methods.reflects(each, operator) for _, each in options_of(operand)):
        raise UnsupportedError(
            "The operand has this operator in its own way.", "Write `a = a + b`, or the like."
        )
    if isinstance(old, Items) and isinstance(operator, ast.Add):
        _extend(path, old, operand)
    elif isinstance(old, Dict) and old.cls is not Counter and isinstance(operator, ast.BitOr):
        _update_table(path, old, operand)
    else:
        result = operators.binary(path, operator, old, operand)
        if any(
            isinstance(each, Kept) or getattr(each, "cls", None) is dict for _, each in options_of(operand)
        ):
            raise UnsupportedError(
                "A view or a dict is the operand here.", "Wrap it in set(…) or Counter(…)."
            )
        path.each(partial(_set_to, path, old), result)
    return old


_SET_OPERATORS = {"intersection": ast.BitAnd, "difference": ast.Sub, "symmetric_difference": ast.BitXor}
Model = Any
"""A function from the path, the object and the arguments to a value."""
_SEQUENCE: dict[str, Model] = {
    "count": _count,
    "index": _index,
    "__getitem__": lambda path, owner, key, /: operators.subscript(path, owner, key),
}
_GROWING: dict[str, Model] = _SEQUENCE | {
    "append": _append,
    "extend": _extend,
    "insert": _insert,
    "remove": _remove,
    "reverse": _reverse,
    "clear": _clear,
    "copy": _copy,
}
_FROZEN_SET: dict[str, Model] = {
    **{name: partial(_combine, each) for name, each in _SET_OPERATORS.items()},
    "union": partial(_combine, ast.BitOr),
    "issubset": lambda path, own, other, /: Truth(is_subset(own, _as_set(path, other))),
    "issuperset": lambda path, own, other, /: Truth(is_subset(_as_set(path, other), own)),
    "isdisjoint": _is_disjoint,
    "copy": _copy,
}
METHODS: dict[type, dict[str, Model]] = {
    int: {"bit_count": _bit_count},
    range: _SEQUENCE,
    tuple: _SEQUENCE
    | {
        "_replace": _replace,
        "_asdict": lambda path, items, /: dicts.of_keywords(dict(zip(fields_of(items.cls), items.values))),
    },
    list: _GROWING | {"pop": _pop_of_list, "sort": _sort},
    deque: _GROWING
    | {
        "pop": lambda path, items, /: _pop(path, items),
        "popleft": lambda path, items, /: _pop(path, items, _NOUGHT),
        "appendleft": lambda path, items, value, /: _insert(path, items, _NOUGHT, value),
        "rotate": _rotate,
    },
    frozenset: _FROZEN_SET,
    set: _FROZEN_SET
    | {f"{name}_update": partial(_update, each) for name, each in _SET_OPERATORS.items()}
    | {
        "update": partial(_update, ast.BitOr),
        "add": _add,
        "discard": _discard,
        "remove": _remove_member,
        "pop": _pop_member,
        "clear": _clear,
    },
    dict: {
        "get": lambda path, table, key, default=NONE, /: dicts.looked_up(path, table, key, default),
        "keys": lambda path, table, /: dicts.view(table, "keys"),
        "values": lambda path, table, /: dicts.view(table, "values"),
        "items": lambda path, table, /: dicts.view(table, "items"),
        "setdefault": lambda path, table, key, value=NONE, /: dicts.with_default(
            path, table, key, lambda: value
        ),
        "__getitem__": _SEQUENCE["__getitem__"],
        "update": _update_table,
        "pop": _pop_key,
        "clear": _clear,
        "copy": _copy,
    },
    Counter: {"most_common": _most_common, "elements": _elements, "total": _total, "subtract": _subtract},
}


def unbound(cls: type, name: str, path: Path, owner: Value, /, *arguments: Value) -> Value:
    """A method that is named by its class, as in `set.union(a, b)`."""

    def call(option: Value) -> Value:
        if class_of(option) is not cls:
            raise UnsupportedError(f"{cls.__name__}.{name} is given another class.", f"Write x.{name}(…).")
        return path.call(Method(option, name), arguments, {})

    return path.each(call, owner)


def model_of(owner: Value, name: str) -> Callable[..., Value] | None:
    classes: dict[type, type] = {Range: range, Number: int}
    cls: type = getattr(owner, "cls", None) or classes.get(type(owner), object)
    return next((METHODS[base][name] for base in cls.__mro__ if name in METHODS.get(base, ())), None)
