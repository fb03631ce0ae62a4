"""Calls with `*` and `**`, as one call for each number of arguments and each set of names."""

from collections.abc import Mapping, Sequence
from functools import partial

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.dicts import UnorderedName
from aswritten.compiler.paths import Path
from aswritten.compiler.sequences import length, packed
from aswritten.compiler.symbolic_values import Dict, Items, Value, constants_of, fixed
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, not_

_MOST_CASES = 256


def call(
    path: Path, function: Value, arguments: Items, keywords: Mapping[str, Value], tables: Sequence[Value]
) -> Value:
    if not all(guard is TRUE for guard in arguments.guards):
        items = packed(arguments)
        return path.choose(
            (
                eq(length(items), const(n)),
                partial(
                    path.if_reached, partial(call, path, function, fixed(items.values[:n]), keywords, tables)
                ),
            )
            for n in range(len(items.values) + 1)
        )
    if not tables:
        return path.call(function, arguments.values, keywords)

    def spread(table: Dict) -> Value:
        cases: list[tuple[Term, dict[str, Value]]] = [(TRUE, {})]
        keyword = str if table.ordered else UnorderedName
        for guard, key, value in table.entries:
            names = constants_of(key)
            if (
                names is None
                or not all(isinstance(name, str) for _, name in names)
                or len(cases) > _MOST_CASES
            ):
                raise UnsupportedError(
                    "The names that `**` spreads are not few and known.", "Name each argument."
                )
            absent = [(and_(so_far, not_(guard)), named) for so_far, named in cases]
            present = [
                (and_(so_far, guard, same), named | {keyword(str.__str__(name)): value})
                for so_far, named in cases
                for same, name in names
                if name not in named
            ]
            cases = [case for case in (*present, *absent) if case[0] is not FALSE]
        return path.choose((condition, partial(with_names, named)) for condition, named in cases)

    def with_names(named: dict[str, Value]) -> Value:
        path.fail_if(const(bool(named.keys() & keywords.keys())), TypeError)
        return call(path, function, arguments, {**keywords, **named}, tables[1:])

    return path.each(spread, tables[0])
