"""Dicts, Counters and defaultdicts, as their entries in order. A key need not be constant."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Any

from aswritten.authoring.classes import is_record, written_method
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import sequences, tallies
from aswritten.compiler.comparisons import equal, need_hashable
from aswritten.compiler.lookalikes import need_alike
from aswritten.compiler.merging import first_of, merge
from aswritten.compiler.numbers import arithmetic, number
from aswritten.compiler.paths import Path
from aswritten.compiler.sequences import iterate
from aswritten.compiler.symbolic_values import (
    NONE,
    SET_ORDER,
    Dict,
    Items,
    KeyStream,
    Member,
    Number,
    Stream,
    UnorderedStream,
    Value,
    class_of,
    constants_of,
    fixed,
    guarded,
    is_listable,
    lift,
    options_of,
)
from aswritten.terms import terms
from aswritten.terms.limits import need_few_items
from aswritten.terms.terms import FALSE, ONE, TRUE, ZERO, Term, and_, conjuncts, eq, lt, not_, or_

_NOUGHT = Number(ZERO)

ByValue = list[tuple[Dict, Items | None]]
counted_by_value: ContextVar[ByValue | None] = ContextVar("counted_by_value", default=None)
"""While it holds a list, a key of few possible values gets an entry for each.

Each such dict is added to it, and with a new Counter the items that it counts.
"""


def empty(cls: type[Any] = dict, factory: Value = NONE) -> Dict:
    return Dict((), (), (), cls, factory=factory)


def found_in(table: Dict, key: Value) -> list[Term]:
    need_hashable(key)
    members = [each for each in table.keys if isinstance(each, Member)]
    # The usual table is keyed by a plain Enum, and may be large.
    if (
        isinstance(key, Member)
        and len(members) == len(table.keys)
        and all(each.cls is key.cls for each in members)
        and not written_method(key.cls, "__eq__")
    ):
        found = [eq(each.index, key.index) for each in members]
        return [same if guard is TRUE else and_(guard, same) for guard, same in zip(table.guards, found)]
    return [and_(guard, equal(each, key)) for guard, each, _ in table.entries]


def looked_up(path: Path, table: Dict, key: Value, default: Value | None) -> Value:
    cases = [case for case in zip(found_in(table, key), table.values) if case[0] is not FALSE]
    if default is not None:
        return first_of([*cases, (TRUE, default)])
    path.fail_if(not_(or_(*(found for found, _ in cases))), KeyError)
    return first_of(cases)


def item(path: Path, table: Dict, key: Value) -> Value:
    """`table[key]`, which adds a missing key to a defaultdict."""
    if table.factory == NONE:
        return looked_up(path, table, key, _NOUGHT if table.cls is Counter else None)
    return with_default(path, table, key, lambda: path.call(table.factory, [], {}))


def with_default(path: Path, table: Dict, key: Value, default: Callable[[], Value]) -> Value:
    def insert() -> Value:
        assign(path, table, key, value := default())
        return value

    found = _covered(table, key, found_in(table, key), path.guard)
    return path.fork(found, partial(looked_up, path, table, key, None), partial(path.if_reached, insert))


def _covered(table: Dict, key: Value, found: Sequence[Term], given: Term) -> Term:
    """Where the key is present, if `given` holds. Seeing that it surely is spares an entry."""
    anywhere = or_(*found)
    if anywhere.op != "const" and given is not TRUE:
        # A key that a loop takes from the dict is there wherever the loop's body runs.
        known = conjuncts(given)
        if any(conjuncts(each) <= known for each, it in zip(found, table.keys) if it == key):
            return TRUE
    if anywhere.op != "const" and (cases := constants_of(key)):
        sure = [each for guard, each, _ in table.entries if guard is TRUE]
        if all(any(equal(lift(case), each) is TRUE for each in sure) for _, case in cases):
            return TRUE
    return anywhere


def stored(table: Dict, key: Value, value: Value, where: Term = TRUE, given: Term = TRUE) -> Dict:
    """The table with `table[key] = value` done where the condition holds, for use where `given` holds."""
    if (where_is := _where_each_is([(where, key)])) and _is_by_value(table):
        for each, conditions in where_is.items():
            same = or_(*conditions)
            if (
                at := next((at for at, it in enumerate(table.keys) if equal(it, lift(each)) is TRUE), None)
            ) is None:
                table = with_entries(table, [*table.entries, (same, lift(each), value)])
            else:
                entries = list(table.entries)
                entries[at] = (
                    or_(table.guards[at], same),
                    table.keys[at],
                    merge(same, value, table.values[at]),
                )
                table = with_entries(table, entries)
        return _without_order(table)
    found = found_in(table, key)
    values = [merge(and_(where, same), value, old) for same, old in zip(found, table.values)]
    new = and_(where, not_(_covered(table, key, found, and_(given, where))))
    return with_entries(table, [*zip(table.guards, table.keys, values), (new, key, value)])


def with_entries(table: Dict, entries: Iterable[tuple[Term, Value, Value]]) -> Dict:
    kept = [entry for entry in entries if entry[0] is not FALSE]
    need_few_items(len(kept), "The size of this dict")
    guards, keys, values = zip(*kept) if kept else ((), (), ())
    return replace(table, keys=keys, values=values, guards=guards)


def assign(path: Path, table: Dict, key: Value, value: Value) -> None:
    path.heap.write(
        table, stored(table, key, value, given=path.guard), reorders=not_(or_(*found_in(table, key)))
    )


def without(table: Dict, gone: Sequence[Term]) -> Dict:
    return with_entries(table, [(and_(g, not_(out)), k, v) for (g, k, v), out in zip(table.entries, gone)])


def rows_of(path: Path, source: Value) -> Items:
    """The pairs of key and value in a mapping, or in an iterable of pairs."""

    def rows(option: Value) -> Value:
        if is_record(cls := class_of(option)) and hasattr(cls, "keys"):
            raise UnsupportedError(f"A {cls.__name__} is used as a mapping.", "Pass the dict inside it.")
        return view(option, "items") if isinstance(option, Dict) else option

    return iterate(path, path.each(rows, source), any_order=True)


def view(table: Dict, kind: str) -> Items:
    values = {"keys": table.keys, "values": table.values, "items": map(fixed, zip(table.keys, table.values))}
    cls = (Stream if kind == "values" else KeyStream) if table.ordered else UnorderedStream
    rows = guarded(zip(table.guards, values[kind]), cls)
    if table.home:
        keys_only = int(kind == "keys")
        return replace(rows, reads=((table, keys_only, table.home.versions[keys_only]),))
    return rows


def updated(path: Path, table: Dict, rows: Items) -> Dict:
    """The table with these pairs stored in it, one after the other."""

    def pair(row: Value) -> Value:
        return fixed(sequences.unpacked(path, iterate(path, row), 2, None))

    unordered = rows.cls is UnorderedStream
    written = empty()
    for guard, row in rows.pairs:
        both = path.where(guard, partial(pair, row))
        if isinstance(both, Items):
            key, value = both.values
            if unordered:
                twice = and_(guard, or_(*found_in(written, key)))
                path.refuse_if(twice, f"{SET_ORDER.construct} Two members give one key.", SET_ORDER.instead)
                written = stored(written, key, NONE, guard)
            table = stored(table, key, value, guard)
    return replace(table, ordered=table.ordered and not unordered)


def counted_in(path: Path, table: Dict, source: Value, sign: ast.operator) -> Value:
    """A Counter with the items of an iterable, or the counts of a mapping, added or subtracted."""
    if isinstance(source, Dict):
        rows, ordered = list(source.entries), source.ordered
    else:
        items = iterate(path, source, any_order=True)
        if not table.keys and isinstance(sign, ast.Add) and (where := _where_each_is(items.pairs)):
            counts = items.counts and tallies.by_constant(items.counts.items())
            counts = counts or {lift(value): terms.count(*each) for value, each in where.items()}
            entries = [(lt(ZERO, n), value, Number(n)) for value, n in counts.items()]
            return _without_order(with_entries(table, entries), items)
        rows = [(guard, each, Number(ONE)) for guard, each in items.pairs]
        if not (ordered := items.cls is not UnorderedStream):
            need_alike(list(items.pairs))
    for guard, key, amount in rows:
        count = _as_count(path, merge(guard, amount, _NOUGHT))
        found = found_in(table, key)
        # Adding 0 to the other entries gives the solver flat sums.
        values = [
            _total(path, sign, same, old, count) if same is not FALSE else old
            for same, old in zip(found, table.values)
        ]
        new = and_(guard, not_(or_(*found))), key, arithmetic(path, sign, _NOUGHT, count)
        table = with_entries(table, [*zip(table.guards, table.keys, values), new])
    return replace(table, ordered=table.ordered and ordered)


def _where_each_is(pairs: Iterable[tuple[Term, Value]]) -> dict[Any, list[Term]]:
    """While keys are taken by value, return each value that these can have, with its conditions."""
    if counted_by_value.get() is None:
        return {}
    cases = [(guard, constants_of(key)) for guard, key in pairs]
    kinds = {type(value) for _, each in cases for _, value in each or [(TRUE, None)]}
    if len(kinds) != 1 or not all(map(is_listable, kinds)) or all(len(each or ()) < 2 for _, each in cases):
        return {}
    where: dict[Any, list[Term]] = {}
    for guard, each in cases:
        for same, value in each or ():
            where.setdefault(value, []).append(and_(guard, same))
    return where


def _is_by_value(table: Dict) -> bool:
    """Tell whether its keys are constants that all differ."""
    cases = [constants_of(key) or [] for key in table.keys]
    return all(len(each) == 1 for each in cases) and len({each[0][1] for each in cases}) == len(cases)


def _without_order(table: Dict, counted: Items | None = None) -> Dict:
    if (made := counted_by_value.get()) is not None:
        made.append((table, counted))
    return replace(table, ordered=False, counted=counted)


def commonest_first(table: Dict, items: Items) -> list[Value]:
    """Return the keys of a Counter of these items as `most_common` does: the first seen wins a tie.

    The items are taken from the last to the first. Each then goes ahead of all that are no commoner, so a
    place depends only on the counts and on the places before it.
    """
    counts = [ZERO] * len(table.keys)
    rows: list[tuple[Value, Term]] = [(table.keys[0], ZERO)] * min(len(table.keys), len(items.values))
    for guard, item in reversed(list(items.pairs)):
        same = [and_(guard, equal(key, item)) for key in table.keys]
        counts = [terms.kept_whole(terms.add(n, terms.count(each))) for n, each in zip(counts, same)]
        own = ZERO
        for each, n in zip(same, counts):
            own = terms.ite(each, n, own)
        moving, pushed, old, rows = guard, (item, own), rows, []
        for key, n in old:
            here = and_(moving, not_(lt(own, n)))
            rows.append((merge(here, pushed[0], key), terms.ite(here, pushed[1], n)))
            pushed = merge(here, key, item), terms.ite(here, n, own)
            moving = and_(moving, not_(and_(lt(ZERO, n), equal(key, item))))
    return [key for key, _ in rows]


def _as_count(path: Path, value: Value) -> Number:
    """A Counter keeps some counts as they are, so a bool must not pass for an int."""
    other = or_(*(guard for guard, each in options_of(value) if not isinstance(each, Number)))
    path.refuse_if(other, "A count is neither an int nor a Fraction.", "Wrap it in int(…), or use a dict.")
    return number(path, value)


def _total(path: Path, sign: ast.operator, same: Term, old: Value, count: Number) -> Value:
    return arithmetic(path, sign, _as_count(path, old), number(path, merge(same, count, _NOUGHT)))


def combined(path: Path, operator: ast.operator, a: Dict, b: Dict) -> Value:
    """`|` on dicts, and `+`, `-`, `|` and `&` on Counters, which keep the positive counts."""
    if not (a.cls is b.cls is Counter):
        if not isinstance(operator, ast.BitOr):
            path.fail(TypeError)
        if b.cls is not dict or a.cls is Counter:
            raise UnsupportedError("`|` joins dicts of different classes.", "Write {**a, **b}.")
        return updated(path, a, view(b, "items"))
    if type(operator) not in _COUNTS:
        path.fail(TypeError)
    extra = without(b, [_covered(a, key, found_in(a, key), guard) for guard, key, _ in b.entries])
    rows = [(guard, key, count, looked_up(path, b, key, _NOUGHT)) for guard, key, count in a.entries]
    rows += [(guard, key, _NOUGHT, count) for guard, key, count in extra.entries]
    entries = []
    for guard, key, mine, theirs in rows:
        x, y = (_as_count(path, each) for each in (mine, theirs))
        path.refuse_if(and_(guard, or_(x.fraction, y.fraction)), "A count is a Fraction.", "Use a dict.")
        count = _COUNTS[type(operator)](x.term, y.term)
        entries.append((and_(guard, lt(ZERO, count)), key, Number(count)))
    return replace(with_entries(a, entries), ordered=a.ordered and b.ordered)


_COUNTS: dict[type, Callable[[Term, Term], Term]] = {
    ast.Add: terms.add,
    ast.Sub: terms.sub,
    ast.BitOr: terms.larger,
    ast.BitAnd: terms.smaller,
}


class UnorderedName(str):
    """A keyword that `**` took from a dict of unknown order. It stays one through any further calls."""


def of_keywords(named: Mapping[str, Value]) -> Dict:
    table = with_entries(empty(), [(TRUE, lift(str(name)), value) for name, value in named.items()])
    return replace(table, ordered=UnorderedName not in map(type, named))
