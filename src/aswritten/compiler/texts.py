"""Strings. An operation is done by Python itself, on each combination of constants that it can meet."""

import ast
import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from aswritten.authoring.classes import (
    assembled,
    fields_of,
    is_named_tuple,
    is_plain_key,
    members_of,
)
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.merging import first_of
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    Flags,
    Float,
    Items,
    Member,
    Number,
    Record,
    Text,
    Value,
    constants_of,
    fixed,
    lift,
    options_of,
)
from aswritten.terms.layout import text_code
from aswritten.terms.limits import MOST_ITEMS, meter, need_few_items
from aswritten.terms.terms import FALSE, TRUE, ZERO, Term, add, and_, const, eq, ite, not_, or_

UNREAD = Text(None)
"""A text that is built from too many values to list. It may be carried along, but not looked at."""

Cases = list[tuple[Term, Any]]
_UNKNOWN = "This needs a text to be one of a few known ones."
_LISTED = "Declare the texts that it can be with Literal[…], or use an Enum."


def as_text(value: Value) -> Text | None:
    """The value as a str, which the member of a StrEnum also is."""
    if isinstance(value, Member) and issubclass(value.cls, str):
        members = enumerate(members_of(value.cls))
        value = first_of([(eq(value.index, const(at)), Text(str.__str__(each))) for at, each in members])
    return value if isinstance(value, Text) else None


def code_of(leaf: str | Term | None) -> Term:
    if leaf is None:
        raise UnsupportedError(
            "A text that is built from too many values is looked at.",
            "Compare or return the values themselves, as in a tuple or a dataclass.",
        )
    return const(text_code(leaf)) if isinstance(leaf, str) else leaf


def equal(a: Text, b: Text) -> Term:
    first, second = sorted((a.leaves(), b.leaves()), key=len)
    same = [
        and_(guard, second[leaf]) for leaf, guard in first.items() if isinstance(leaf, str) and leaf in second
    ]
    if not (a.is_listed and b.is_listed):
        pairs = itertools.product(first.items(), second.items())
        same += [
            and_(g, h, eq(code_of(x), code_of(y))) for (x, g), (y, h) in pairs if {type(x), type(y)} != {str}
        ]
    return or_(*same)


def ranks(a: Text, b: Text) -> list[Term]:
    """Two numbers that compare as these texts do."""
    if not (a.is_listed and b.is_listed):
        raise UnsupportedError(_UNKNOWN, _LISTED)
    order = {leaf: const(at) for at, leaf in enumerate(sorted({*a.leaves(), *b.leaves()}, key=str))}
    return [
        reduce(lambda rest, it: ite(it[1], order[it[0]], rest), each.leaves().items(), ZERO)
        for each in (a, b)
    ]


def truth(text: Text) -> Term:
    leaves = text.leaves().items()
    empty = [and_(g, const(not x) if isinstance(x, str) else eq(code_of(x), ZERO)) for x, g in leaves]
    return not_(or_(*empty))


def cases_of(value: Value) -> Cases | None:
    """Each constant that a scalar, tuple, list or frozen record can be, with its condition; None if many."""
    found: Cases = []
    for guard, option in options_of(value):
        own = constants_of(option)
        if isinstance(option, Flags):
            own = _combinations([[(bit, each._value_), (not_(bit), 0)] for bit, each in option.pairs])
            own = own and [(same, option.cls(sum(bits))) for same, bits in own]
        elif isinstance(option, Number) and option.fraction is not FALSE and option.term.cases:
            own = [
                (and_(eq(option.term, each), kind), convert(each.value))
                for each in _leaves(option.term)
                for kind, convert in ((option.fraction, Fraction), (not_(option.fraction), int))
            ]
        elif isinstance(option, Float) and option.term.op == "const" and option.kind == "exact":
            # A term does not tell 0.0 from -0.0, which is written otherwise.
            own = [(TRUE, float(option.term.value))] if option.term.value else None
        elif isinstance(option, Record) and is_plain_key(option.cls):
            own = _combinations([cases_of(field) for field in option.fields])
            own = own and [
                (same, assembled(option.cls, dict(zip(fields_of(option.cls), row)))) for same, row in own
            ]
        elif isinstance(option, Items) and issubclass(option.cls, tuple | list):
            own = _item_cases(option)
        if own is None:
            return None
        found += [(and_(guard, same), each) for same, each in own if same is not FALSE]
    return found


def _leaves(term: Term) -> list[Term]:
    return list(dict.fromkeys([*_leaves(term.args[1]), *_leaves(term.args[2])])) if term.args else [term]


def _item_cases(items: Items) -> Cases | None:
    columns: list[Cases | None] = []
    for present, item in items.pairs:
        cases = cases_of(item)
        columns.append(cases and [(not_(present), []), *((and_(present, g), [each]) for g, each in cases)])
    build = items.cls._make if is_named_tuple(items.cls) else items.cls
    rows = _combinations(columns)
    return rows and [(same, build(itertools.chain(*row))) for same, row in rows]


def _combinations(columns: Sequence[Cases | None]) -> Cases | None:
    rows: Cases = [(TRUE, ())]
    for column in columns:
        if column is None or len(rows) * len(column) > 20 * MOST_ITEMS:
            return None
        joined = ((and_(g, h), (*row, each)) for g, row in rows for h, each in column)
        rows = [each for each in joined if each[0] is not FALSE]
        if len(rows) > MOST_ITEMS:
            return None
    return rows


def on_each(
    path: Path, operation: Callable[..., object], *values: Value, otherwise: Value | None = None
) -> Value:
    """Apply one of Python's own operations. `otherwise` is the result where the cases are too many."""
    rows = _combinations([cases_of(each) for each in values])
    if rows is None:
        if otherwise is None:
            raise UnsupportedError(_UNKNOWN, _LISTED)
        return otherwise

    def result(arguments: Sequence[object]) -> Value:
        meter.count()
        try:
            made = operation(*arguments)
        except UnsupportedError:
            raise
        except Exception as error:
            path.fail(type(error))
        return path.heap.adopt(lift(made))

    return path.choose((same, partial(result, row)) for same, row in rows)


def joined_from(whole: Value, parts: Items) -> Value:
    """Note in a text that it is these parts in a row."""
    found = [(guard, each.in_pieces if isinstance(each, Text) else ()) for guard, each in parts.pairs]
    if not isinstance(whole, Text) or isinstance(whole.node, str) or not all(own for _, own in found):
        return whole
    pieces = tuple((and_(guard, g), each) for guard, own in found for g, each in own)
    return Text(whole.node, pieces) if len(pieces) <= MOST_ITEMS else whole


def letters(text: Text, letter: Value | None = None) -> Term | None:
    """Count one letter, or all, in a text that can be too many to list. None if that is not the case."""
    is_letter = isinstance(letter, Text) and isinstance(letter.node, str) and len(letter.node) == 1
    if text.is_listed or not text.pieces or not (is_letter or letter is None):
        return None
    total = ZERO
    for guard, piece in text.pieces:
        own = ZERO
        for leaf, same in piece.leaves().items():
            n = str(leaf).count(str(letter.node)) if isinstance(letter, Text) else len(str(leaf))
            own = ite(same, const(n), own)
        total = add(total, ite(guard, own, ZERO))
    return total


def binary(path: Path, operator: ast.operator, a: Value, b: Value) -> Value:
    """An operator with a text on at least one side."""
    first, second = as_text(a), as_text(b)
    if isinstance(operator, ast.Add) and first and second:
        return joined_from(
            on_each(path, str.__add__, first, second, otherwise=UNREAD), fixed([first, second])
        )
    if isinstance(operator, ast.Mult):
        return on_each(path, _repeated, *((first, b) if first else (second or b, a)))
    path.fail(TypeError)


def _repeated(text: str, times: Any) -> str:
    need_few_items(times if isinstance(times, int) else 0, "The number of copies")
    return str.__mul__(text, times)
