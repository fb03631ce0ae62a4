"""f-strings, `str`, `%` and the methods of str."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from aswritten.authoring.classes import (
    members_of,
    written_method,
)
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.heap import parts_of
from aswritten.compiler.merging import first_of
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
    Text,
    Truth,
    Value,
    class_of,
    lift,
    options_of,
)
from aswritten.compiler.texts import UNREAD, as_text, joined_from, letters, on_each
from aswritten.terms.limits import need_few_items
from aswritten.terms.terms import TRUE, const

_OWN_FORMAT = "This runs a format of its own.", "Write out its numbers and texts one by one, in an f-string."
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
_WRITERS = ("__str__", "__repr__", "__format__")
_PADDING = ("center", "ljust", "rjust", "zfill", "expandtabs")
_UNFOLLOWED = re.compile(r"{[^}:]*[.\[]|{[^}]*(\d{4}|{|:[^}]*[cn]})|%[-+ #\d.]*(\d{4}|[*c(])")
"""A field that reads an attribute, is very wide, takes its width from a value, or depends on the locale."""
_AS_FLOAT = re.compile(r":[^}]*[efg%]}|%[-+ #\d.]*[efg]", re.IGNORECASE)


def method_named(name: str, *owner: Value) -> Value:
    """A method of str, bound to its text if one is given."""
    return Partial(_call_method, (Text(name), *owner), {})


def _call_method(path: Path, called: Text, subject: Value, /, *arguments: Value, **keywords: Value) -> Value:
    # A member of a StrEnum stays one, since some methods hand back the very object.
    name, owner = str(called.node), path.each(lambda it: it if as_text(it) else path.fail(TypeError), subject)
    total = name in _NEVER_RAISING and not (arguments or keywords)
    if name == "join" and len(arguments) == 1 and not keywords:
        arguments = (items := path.call(Known(list), arguments, {}),)
        total = all(as_text(each) for item in parts_of(items) for _, each in options_of(item))

    def method(text: str, *constants: Any) -> object:
        if name in _PADDING:
            need_few_items(max((each for each in constants if isinstance(each, int)), default=0), "A width")
        named = dict(zip(keywords, constants[len(arguments) :]))
        return getattr(str, name)(text, *constants[: len(arguments)], **named)

    if name in ("format", "format_map"):
        return _filled(path, method, owner, [*arguments, *keywords.values()])
    if (
        name == "count"
        and len(arguments) == 1
        and not keywords
        and isinstance(owner, Text)
        and (n := letters(owner, arguments[0]))
    ):
        return Number(n)
    made = on_each(path, method, owner, *arguments, *keywords.values(), otherwise=UNREAD if total else None)
    is_joined = name == "join" and total and owner == Text("")
    return joined_from(made, arguments[0]) if is_joined and isinstance(arguments[0], Items) else made


def percent(path: Path, template: Value, given: Value) -> Value:
    is_tuple = isinstance(given, Items) and given.cls is tuple and given.length is const(len(given.values))
    return _filled(
        path, lambda text, *values: text % values, template, parts_of(given) if is_tuple else [given]
    )


def field(path: Path, value: Value, conversion: str, spec: Value) -> Value:
    """One field of an f-string. `conversion` is "", "!s", "!r" or "!a"."""

    def written(option: Value) -> Value:
        if not _is_plain(option):
            return _of_object(path, option, conversion, spec)
        if isinstance(option, Text) and spec == Text("") and conversion in ("", "!s"):
            return option
        return _filled(path, str.format, on_each(path, lambda how: f"{{{conversion}:{how}}}", spec), [option])

    return path.each(written, value)


def joined(path: Path, parts: Sequence[Value]) -> Value:
    """The pieces of an f-string as one text."""
    if len(parts) == 1:
        return parts[0]
    return on_each(path, lambda *pieces: "".join(pieces), *parts, otherwise=UNREAD)


def _filled(path: Path, fill: Callable[..., object], template: Value, values: Sequence[Value]) -> Value:
    """A template with values in it. Where those are too many, a sample of each class shows if it raises."""

    def of_kinds(*kinds: Value) -> Value:
        if not all(map(_is_plain, kinds)):
            raise UnsupportedError(*_OWN_FORMAT)
        numbers = [each for each in kinds if isinstance(each, Number | Float)]
        if any(getattr(each, "kind", "") == "infinite" for each in numbers):
            raise UnsupportedError(*_OWN_FORMAT)
        unbounded = any(None in each.term.bounds for each in numbers)

        def checked(text: str, *constants: object) -> object:
            if _UNFOLLOWED.search(text) or (unbounded and _AS_FLOAT.search(text)):
                raise UnsupportedError(f"The format `{text}` cannot be proved.", "Write a plain f-string.")
            return fill(text, *constants)

        made = on_each(path, checked, template, *kinds, otherwise=UNREAD)
        if made is UNREAD:
            on_each(path, checked, template, *map(_sample, kinds))
        return made

    return path.each(of_kinds, *values)


def _sample(value: Value) -> Value:
    if isinstance(value, Number):
        return first_of([(value.fraction, Number(const(Fraction(1, 2)), TRUE)), (TRUE, lift(1))])
    if isinstance(value, Member | Flags):
        return lift(members_of(value.cls)[0])
    return (
        Text("a")
        if isinstance(value, Text)
        else Float(const(Fraction(1, 2)))
        if isinstance(value, Float)
        else value
    )


def _is_plain(value: Value) -> bool:
    """Whether Python alone decides how it is written out."""
    if isinstance(value, Member | Flags):
        return not any(written_method(value.cls, name) for name in _WRITERS)
    return value == NONE or isinstance(value, Text | Number | Float | Truth)


def _of_object(path: Path, value: Value, conversion: str, spec: Value) -> Value:
    cls = class_of(value)
    method = written_method(cls, "__repr__" if conversion == "!r" else "__str__")
    # An IntEnum or a StrEnum takes its format from int or str.
    formats = issubclass(cls, int | str) or written_method(cls, "__format__")
    if method and spec == Text("") and conversion != "!a" and (conversion or not formats):
        text = path.call(Known(method), [value], {})
        if isinstance(text, Text):
            return text
    within = [value]
    for each in within:
        within += [part for part in parts_of(each) if not any(part is seen for seen in within)]
        if spec != Text("") or any(written_method(class_of(each), name) for name in _WRITERS):
            raise UnsupportedError(*_OWN_FORMAT)
    return UNREAD
