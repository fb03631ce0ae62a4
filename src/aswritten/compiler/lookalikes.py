"""Keys that are equal and can still be told apart, such as 1 and True, or a tuple and a named tuple.

A set, a dict or a cache keeps the first that it meets, so that one must be known.
"""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from types import FunctionType

from aswritten.authoring.annotations import parameter_hint
from aswritten.authoring.classes import cached
from aswritten.authoring.shapes import AnyShape, SequenceShape, walk
from aswritten.authoring.type_hints import shape_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.comparisons import equal
from aswritten.compiler.contracts import from_layout
from aswritten.compiler.heap import parts_of
from aswritten.compiler.sequences import packed
from aswritten.compiler.symbolic_values import (
    NONE,
    Float,
    Items,
    Number,
    Record,
    Set,
    Text,
    Truth,
    Value,
    class_of,
    options_of,
)
from aswritten.terms.layout import fresh
from aswritten.terms.terms import FALSE, TRUE, Term, and_, eq, not_, or_

_Pair = tuple[Term, Value]


class Kinds:
    """The classes that have been met at each place within some keys."""

    def __init__(self) -> None:
        self._met: dict[tuple[tuple[int, ...], type], object] = {}
        self.are_mixed = False
        """Whether one place has held two classes whose values can be equal."""
        self.hide_a_field = False
        """Whether a record has a field that `==` passes over."""

    def add(self, key: Value, *, plain: bool = False) -> None:
        """With `plain`, a place that has held nothing yet counts as having held an int, a str or a tuple."""
        for at, each in _by_position(key):
            if isinstance(each, Record):
                self.hide_a_field |= _hides_a_field(each.cls)
            elif family := _family(each):
                kind = each.fraction if isinstance(each, Number) else class_of(each)
                kind = int if kind is FALSE else kind
                self.are_mixed |= self._met.setdefault((at, family), family if plain else kind) is not kind


def need_declared(function: FunctionType, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> None:
    """A module's cache serves callers that are proved apart, so its function alone must fix each class."""
    code = function.__code__
    names = itertools.chain(code.co_varnames[: code.co_argcount], itertools.repeat("*"))
    for name, value in (*zip(names, arguments), *keywords.items()):
        kinds = Kinds()
        kinds.add(_any_declared(function, name))
        kinds.add(value, plain=True)
        if kinds.are_mixed:
            raise UnsupportedError(
                f"The cache of {function.__name__} can mix up equal values of `{name}`, such as 1 and True.",
                "Annotate the parameter with the one type that it is given, or remove @cache.",
            )


@cached
def _any_declared(function: FunctionType, name: str) -> Value:
    """Any value of the parameter's type; None if it has no type whose values can be laid out."""
    with suppress(KeyError, UnsupportedError):
        shape = shape_of(parameter_hint(function, name))
        if not any(
            isinstance(each, AnyShape) or (isinstance(each, SequenceShape) and each.longest is None)
            for each in walk(shape)
        ):
            return from_layout(shape, fresh(shape, "declared")[0])
    return NONE


def need_alike(first: Sequence[_Pair], second: Sequence[_Pair] | None = None) -> None:
    """Refuse if a key can have a lookalike in `second`, or without that among the other keys."""
    kinds = Kinds()
    for _, key in (*first, *(second or ())):
        kinds.add(key)
    if not (kinds.are_mixed or kinds.hide_a_field):
        return
    both = itertools.combinations(first, 2) if second is None else itertools.product(first, second)
    if _any_unlike(both) is not FALSE:
        raise UnsupportedError(
            "Two members or keys can be equal and yet differ, and either may be kept.",
            "Give them one class, as with int(x) or tuple(x), and no field with compare=False.",
        )


def _family(value: Value) -> type | None:
    """Return the built-in class whose values this one can equal."""
    if isinstance(value, Truth | Number | Float):
        return int
    cls = str if isinstance(value, Text) else getattr(value, "cls", object)
    return next((each for each in (int, str, tuple) if issubclass(cls, each)), None)


def _hides_a_field(cls: type) -> bool:
    return dataclasses.is_dataclass(cls) and not all(each.compare for each in dataclasses.fields(cls))


def _by_position(value: Value, at: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Value]]:
    """A key and all its parts. Parts that `==` may compare between two keys get the same position."""
    for _, option in options_of(value):
        yield at, option
        if isinstance(option, Set):
            parts = [(0, member) for _, member in option.pairs]
        elif isinstance(option, Items | Record):
            parts = list(enumerate(parts_of(packed(option) if isinstance(option, Items) else option)))
        else:
            continue
        for index, part in parts:
            yield from _by_position(part, (*at, index))


def _any_unlike(both: Iterable[tuple[_Pair, _Pair]]) -> Term:
    """Where the two of some pair are present and equal, and can be told apart."""
    found = []
    for (g, a), (h, b) in both:
        for (i, x), (j, y) in itertools.product(options_of(a), options_of(b)):
            if x != y and (same := and_(g, h, i, j, equal(x, y))) is not FALSE:
                found.append(and_(same, _unlike(x, y)))
    return or_(*found)


def _unlike(a: Value, b: Value) -> Term:
    if isinstance(a, Number) and isinstance(b, Number):
        return not_(eq(a.fraction, b.fraction))
    if class_of(a) is not class_of(b):
        return TRUE
    if isinstance(a, Items) and isinstance(b, Items):
        return _any_unlike(zip(packed(a).pairs, packed(b).pairs))
    if isinstance(a, Set) and isinstance(b, Set):
        return _any_unlike(itertools.product(a.pairs, b.pairs))
    if isinstance(a, Record) and isinstance(b, Record):
        fields = [(x, y) for x, y in zip(a.fields, b.fields) if x != y]
        hidden = [not_(equal(x, y)) for x, y in fields if _hides_a_field(a.cls)]
        return or_(*hidden, _any_unlike(((TRUE, x), (TRUE, y)) for x, y in fields))
    return FALSE
