"""The built-in functions and methods that read no order, on the tally of a list. See tallies.py.

Each is given the ordinary model, and returns None to leave the call to it.
"""

from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate
from typing import Any, cast

from aswritten.compiler import tallies
from aswritten.compiler.comparisons import equal, truth
from aswritten.compiler.merging import first_of
from aswritten.compiler.numbers import as_number
from aswritten.compiler.paths import Path
from aswritten.compiler.sequences import need_unchanged
from aswritten.compiler.sorting import in_sorted_order
from aswritten.compiler.symbolic_values import (
    NONE,
    Counts,
    Items,
    Number,
    Truth,
    UnorderedStream,
    Value,
    counted,
    fixed,
    guarded,
)
from aswritten.terms import terms
from aswritten.terms.terms import FALSE, ONE, TRUE, ZERO, Term, and_, const, ite, lt, not_, or_

Model = Callable[..., Value]


def call(name: str, model: Model, path: Path, /, *arguments: Value, **keywords: Value) -> Value:
    """Call the model of the built-in of this name, through the first argument's tally if it can."""
    if name in _FORMS and arguments and isinstance(items := arguments[0], Items):
        counts = tallies.counts_of(items) if name in _START_A_TALLY else items.counts
        if counts:
            need_unchanged(path, items.reads)
            if found := _FORMS[name](model, path, items, counts, *arguments[1:], **keywords):
                return found
    return model(path, *arguments, **keywords)


def _on_each_value(
    model: Model, path: Path, _: Items, counts: Counts, /, *more: Value, **named: Value
) -> Value | None:
    values = guarded(((lt(ZERO, n), value) for value, n in counts.items()), UnorderedStream)
    return None if more else model(path, values, **named)


def _extreme(
    largest: bool, model: Model, path: Path, items: Items, counts: Counts, /, *more: Value, **named: Value
) -> Value | None:
    if more or "key" in named or not (faces := _faces(counts)) or faces.keys() != counts.keys():
        return _on_each_value(model, path, items, counts, *more, **named)
    cases = [(lt(ZERO, faces[each]), each) for each in sorted(faces, key=_number, reverse=largest)]
    if "default" in named:
        return first_of([*cases, (TRUE, named["default"])])
    path.fail_if(not_(truth(tallies.with_counts(items, faces.items()))), ValueError)
    return first_of(cases)


def _number(face: Number) -> Any:
    return face.term.value


def _total(counts: Counts) -> Term:
    return reduce(terms.add, counts.values(), ZERO)


def _len(model: Model, path: Path, items: Items, counts: Counts, /) -> Value | None:
    return None if items.length and items.length.op == "const" else Number(_total(counts))


def _sum(model: Model, path: Path, _: Items, counts: Counts, /, *more: Value, **named: Value) -> Value | None:
    numbers = [as_number(value) if isinstance(value, Number | Truth) else None for value in counts]
    products = [Number(terms.mul(n, each.term)) for n, each in zip(counts.values(), numbers) if each]
    return None if more or named or None in numbers else model(path, fixed(products))


def _count(model: Model, path: Path, _: Items, counts: Counts, value: Value, /) -> Value:
    return Number(_total({each: ite(equal(each, value), n, ZERO) for each, n in counts.items()}))


def _remove(model: Model, path: Path, items: Items, counts: Counts, value: Value, /) -> Value | None:
    if not isinstance(value, Number) or not (faces := _faces(counts)) or path.tries:
        return None
    taken = {each: and_(equal(each, value), lt(ZERO, n)) for each, n in faces.items()}
    path.fail_if(not_(or_(*taken.values())), ValueError)
    # The model says again where the value is missing, but die by die.
    before = len(path.outcome.failures)
    model(path, items, value)
    del path.outcome.failures[before:]
    left = ((each, terms.sub(n, ite(taken[each], ONE, ZERO))) for each, n in faces.items())
    path.heap.write(items, tallies.with_counts(items, left))
    return NONE


def _sorted(model: Model, path: Path, items: Items, counts: Counts, /, **named: Value) -> Value | None:
    reverse = named.pop("reverse", Truth(FALSE))
    if named or reverse not in (Truth(TRUE), Truth(FALSE)) or not (faces := _faces(counts)):
        return None
    if items.counts is None:
        # Of plain dice, the odds draw the sorted order itself.
        return tallies.with_counts(cast(Items, model(path, items, reverse=reverse)), faces.items())
    order = sorted(faces, key=_number, reverse=reverse == Truth(TRUE))
    ends = list(accumulate((faces[each] for each in order), terms.add))
    places = range(len(items.values))
    values = [first_of([(lt(const(at), end), each) for each, end in zip(order, ends)]) for at in places]
    size = items.length if items.length and items.length.op == "const" else ends[-1]
    return tallies.with_counts(counted(values, terms.narrowed(size, 0, len(places)), list), faces.items())


def _sort(model: Model, path: Path, items: Items, counts: Counts, /, **named: Value) -> Value | None:
    if ordered := _sorted(in_sorted_order, path, items, counts, **named):
        path.heap.write(items, ordered)
    return ordered and NONE


def _faces(counts: Counts) -> dict[Any, Term] | None:
    """Return the counts by constant integers, if that is what the values are."""
    return tallies.by_constant(counts.items()) if all(isinstance(each, Number) for each in counts) else None


_FORMS: dict[str, Callable[..., Value | None]] = {
    **dict.fromkeys(("any", "all", "set", "frozenset"), _on_each_value),
    "min": partial(_extreme, False),
    "max": partial(_extreme, True),
    "len": _len,
    "sum": _sum,
    "sorted": _sorted,
    ".sort": _sort,
    ".count": _count,
    ".remove": _remove,
}
_START_A_TALLY = ("min", "max", "sorted", ".sort", ".count", ".remove")
