"""Strings. An operation is done by Python itself, on each combination of constants that it can meet."""

import ast
import itertools
import re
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
    written_method,
)
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.heap import parts_of
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    NONE,
    Flags,
    Float,
    Items,
    Known,
    Member,
    Number,
    Partial,
    Record,
    Text,
    Truth,
    Value,
    class_of,
    constants_of,
    first_of,
    lift,
    options_of,
)
from aswritten.terms.layout import text_code
from aswritten.terms.limits import MOST_ITEMS, meter, need_few_items
from aswritten.terms.terms import FALSE, TRUE, ZERO, Term, and_, const, eq, ite, not_, or_

UNREAD = Text(None)
"""A text that is built from too many values to list. It may be carried along, but not looked at."""

Cases = list[tuple[Term, Any]]
_UNKNOWN = "This needs a text to be one of a few known ones."
_LISTED = "Declare the texts that it can be with Literal[…], or use an Enum."
_NEVER_RAISING = (
    "lower",
    "upper",
    "title",
    "capitalize",
    "casefold",
    "strip",
    "lstrip",
    "rstrip",
    "swapcase",
)
_OWN_FORMAT = "This runs a format of its own.", "Write out its numbers and texts one by one."
_FORMATTING = ("format", "format_map")


def as_text(value: Value) -> Text | None:
    """The value as a str, which the member of a StrEnum also is."""
    if isinstance(value, Member) and issubclass(value.cls, str):
        members = enumerate(members_of(value.cls))
        value = first_of([(eq(value.index, const(at)), Text(str.__str__(each))) for at, each in members])  # type: ignore[arg-type]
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
        elif isinstance(option, Number) and option.term.op == "const" and option.fraction is TRUE:
            own = [(TRUE, Fraction(option.term.value))]
        elif isinstance(option, Record) and is_plain_key(option.cls):
            own = _combinations([cases_of(field) for field in option.fields])
            own = own and [
                (same, assembled(option.cls, dict(zip(fields_of(option.cls), row)))) for same, row in own
            ]
        elif isinstance(option, Items) and issubclass(option.cls, tuple | list):
            own = _item_cases(option)
        if own is None:
            return None
        found += [(and_(guard, same), each) for same, each in own]
    return found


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


def binary(path: Path, operator: ast.operator, a: Value, b: Value) -> Value:
    """An operator with a text on at least one side."""
    first, second = as_text(a), as_text(b)
    if isinstance(operator, ast.Add) and first and second:
        return on_each(path, str.__add__, first, second, otherwise=UNREAD)
    if isinstance(operator, ast.Mult):
        return on_each(path, _repeated, *((first, b) if first else (second or b, a)))
    path.fail(TypeError)


def _repeated(text: str, times: Any) -> str:
    need_few_items(times if isinstance(times, int) else 0, "The number of copies")
    return str.__mul__(text, times)


def method_named(name: str, *owner: Value) -> Value:
    """A method of str, bound to its text if one is given."""
    return Partial(_call_method, (Text(name), *owner), {})


def _call_method(path: Path, called: Text, subject: Value, /, *arguments: Value, **keywords: Value) -> Value:
    name, owner = str(called.node), path.each(lambda each: as_text(each) or path.fail(TypeError), subject)
    if name == "join" and len(arguments) == 1:
        arguments = (path.call(Known(list), arguments, {}),)
    given = [*arguments, *keywords.values()]
    if name in _FORMATTING and not all(_is_plain(each) for value in given for _, each in options_of(value)):
        raise UnsupportedError(f"`.{name}` is given more than texts and numbers.", "Write an f-string.")
    total = name in _NEVER_RAISING and not given
    if name == "join" and len(arguments) == 1 and isinstance(arguments[0], Items):
        total = all(as_text(each) for item in arguments[0].values for _, each in options_of(item))

    def method(text: str, *constants: Any) -> object:
        if name == "format" and re.search(r"{[^}]*[.\[:]", text):
            raise UnsupportedError(
                "`.format` is given a field with a format or an attribute.", "Write an f-string."
            )
        if name in ("center", "ljust", "rjust", "zfill", "expandtabs"):
            need_few_items(max((each for each in constants if isinstance(each, int)), default=0), "A width")
        return getattr(text, name)(
            *constants[: len(arguments)], **dict(zip(keywords, constants[len(arguments) :]))
        )

    return on_each(path, method, owner, *given, otherwise=UNREAD if total else None)


def _is_plain(value: Value) -> bool:
    """Whether Python alone decides how it is written out."""
    if isinstance(value, Member | Flags):
        return not any(written_method(value.cls, name) for name in ("__str__", "__repr__"))
    return value == NONE or isinstance(value, Text | Number | Float | Truth)


def formatted(path: Path, value: Value, convert: Callable[[Any], str] | None, spec: Value) -> Value:
    """One field of an f-string. `convert` is str, repr or ascii, if the field asks for one."""

    def written(option: Value) -> Value:
        if not _is_plain(option):
            return _of_object(path, option, convert, spec)
        if isinstance(option, Text) and spec == Text("") and convert in (None, str):
            return option
        if cases_of(option) is None:
            # Whether a format suits a value depends only on its class.
            for guard, sample in _samples(option):
                path.where(guard, partial(on_each, path, partial(_format, convert, sample, True), spec))
            return UNREAD
        return on_each(path, lambda each, how: _format(convert, each, False, how), option, spec)

    return path.each(written, value)


def _of_object(path: Path, value: Value, convert: Callable[[Any], str] | None, spec: Value) -> Value:
    cls = class_of(value)
    method = written_method(cls, "__repr__" if convert is repr else "__str__")
    # An IntEnum or a StrEnum takes its format from int or str.
    if method and spec == Text("") and convert is not ascii and (convert or not issubclass(cls, int | str)):
        text = path.call(Known(method), [value], {})
        if isinstance(text, Text):
            return text
    within = [value]
    for each in within:
        within += [part for part in parts_of(each) if not any(part is seen for seen in within)]
        if spec != Text("") or any(written_method(class_of(each), name) for name in ("__str__", "__repr__")):
            raise UnsupportedError(*_OWN_FORMAT)
    return UNREAD


def _samples(value: Value) -> Cases:
    if isinstance(value, Number):
        return [(value.fraction, Fraction(1, 2)), (not_(value.fraction), 1)]
    return [(TRUE, value.cls(0) if isinstance(value, Flags) else 0.5 if isinstance(value, Float) else "a")]


def _format(convert: Callable[[Any], str] | None, value: object, is_sample: bool, spec: str) -> str:
    if (is_sample and spec.endswith("c")) or len(spec) > 8 or "n" in spec:
        raise UnsupportedError(f"The format `{spec}` cannot be proved.", "Leave it out.")
    return format(convert(value) if convert else value, spec)


def joined(path: Path, parts: Sequence[Value]) -> Value:
    """The pieces of an f-string as one text."""
    if len(parts) == 1:
        return parts[0]
    return on_each(path, lambda *pieces: "".join(pieces), *parts, otherwise=UNREAD)
