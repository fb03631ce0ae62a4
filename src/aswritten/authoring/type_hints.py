"""Reads a type hint into a shape. A hint that is not understood in full is refused."""

import dataclasses
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from annotated_types import Ge, Gt, Interval, Le, Len, Lt, MaxLen, MinLen, Unit

from aswritten.authoring.annotations import field_hint
from aswritten.authoring.classes import cached, fields_of, is_named_tuple, is_record, members_of
from aswritten.authoring.marks import Dice, Supplier
from aswritten.authoring.shapes import (
    BoolShape,
    EnumShape,
    FractionShape,
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TupleShape,
    describe,
    exact_defaults,
)
from aswritten.authoring.unsupported import UnsupportedError

_TYPES = (
    "Use bool, int, Fraction, an Enum, X | None, a frozen dataclass, a NamedTuple, a tuple, "
    "or a frozenset of an Enum."
)


def shape_of(hint: Any, enclosing: tuple[type, ...] = ()) -> Shape:
    """Return the shape of a type hint. `enclosing` holds the records and aliases that contain it."""
    origin, arguments = get_origin(hint), get_args(hint)
    if any(getattr(each, "__unpacked__", False) for each in arguments):
        origin = None
    if type(hint).__name__ == "TypeAliasType" and hint not in enclosing:
        return shape_of(hint.__value__, (*enclosing, hint))
    if origin is Annotated:
        shape = shape_of(arguments[0], enclosing)
        for mark in _ungrouped(arguments[1:]):
            shape = _marked(shape, mark)
        return shape
    if origin in (Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
        inner = shape_of(next(each for each in arguments if each is not NoneType), enclosing)
        if isinstance(inner, OptionalShape):
            return inner
        return OptionalShape(inner, supplier=inner.supplier, unit=inner.unit)
    if origin is tuple and len(arguments) == 2 and arguments[1] is ...:
        return SequenceShape(shape_of(arguments[0], enclosing))
    if origin is tuple and hasattr(hint, "__args__"):
        return TupleShape(tuple(shape_of(each, enclosing) for each in arguments))
    if origin is frozenset and arguments and isinstance(item := shape_of(arguments[0], enclosing), EnumShape):
        return SetShape(item)
    if origin is None and isinstance(hint, type):
        if hint in (bool, int, Fraction):
            return BoolShape() if hint is bool else IntShape() if hint is int else FractionShape()
        if issubclass(hint, Enum):
            return EnumShape(hint, members_of(hint))
        if hint in enclosing:
            raise UnsupportedError(f"{hint.__name__} contains itself.", "Use a tuple with MaxLen.")
        if is_record(hint):
            return _record(hint, enclosing)
        hint = hint.__name__
    raise UnsupportedError(f"The type {hint} cannot be proved.", _TYPES)


def fields_to_check(declared: RecordShape, cls: type) -> tuple[tuple[str, Shape], ...]:
    """The declared fields, and for an instance of a subclass also the fields as that class declares them."""
    if cls is declared.cls:
        return declared.fields
    own = _record(cls, ()).fields
    if lost := dict(declared.fields).keys() - dict(own):
        raise UnsupportedError(
            f"{cls.__name__} drops the field `{min(lost)}` of its base.", "Keep it a field."
        )
    return (*declared.fields, *(each for each in own if each not in declared.fields))


@cached
def _record(cls: type[Any], enclosing: tuple[type, ...]) -> RecordShape:
    hints = {name: field_hint(cls, name) for name in fields_of(cls)}
    if None in hints.values():
        raise UnsupportedError(f"{cls.__name__} has fields without a type.", "Use typing.NamedTuple.")
    fields = {name: shape_of(hint, (*enclosing, cls)) for name, hint in hints.items()}
    defaults = dict(getattr(cls, "_field_defaults", {}))
    for field in () if is_named_tuple(cls) else dataclasses.fields(cls):
        if field.default is not dataclasses.MISSING:
            defaults[field.name] = field.default
        elif field.default_factory is not dataclasses.MISSING:
            defaults[field.name] = field.default_factory()
    return RecordShape(cls, tuple(fields.items()), *exact_defaults(fields, defaults))


def _ungrouped(marks: Iterable[object]) -> Iterator[object]:
    for mark in marks:
        if isinstance(mark, Interval | Len) and type(mark) in (Interval, Len):
            yield from mark
        else:
            yield mark


def _marked(shape: Shape, mark: object) -> Shape:
    if isinstance(shape, OptionalShape):
        inner = _marked(shape.inner, mark)
        return OptionalShape(inner, supplier=inner.supplier, unit=inner.unit)
    match mark, shape:
        case Supplier() as supplier, _:
            return replace(shape, supplier=supplier)
        case Unit(unit=unit), IntShape() | FractionShape():
            return replace(shape, unit=unit)
        case Dice() as dice, IntShape(dice=None) as whole:
            return replace(_narrowed(whole, dice.n, dice.n * dice.sides), dice=dice)
        case MinLen(min_length=int(length)), SequenceShape() | SetShape() as sized:
            return replace(sized, shortest=max(sized.shortest, length))
        case MaxLen(max_length=int(length)), SequenceShape() | SetShape() as sized:
            return replace(sized, longest=length if sized.longest is None else min(sized.longest, length))
        case MinLen(min_length=int(length)), TupleShape(items=items) if len(items) >= length:
            return shape
        case MaxLen(max_length=int(length)), TupleShape(items=items) if len(items) <= length:
            return shape
        case Ge(ge=end) | Gt(gt=end) | Le(le=end) | Lt(lt=end), IntShape() | FractionShape() as number:
            if isinstance(end, int | Fraction) and type(mark) in (Ge, Gt, Le, Lt):
                return _bounded(number, Fraction(end), isinstance(mark, Ge | Gt), isinstance(mark, Gt | Lt))
    raise UnsupportedError(
        f"The constraint {mark!r} on {describe(shape)} is not understood.",
        "Use Interval, Ge, Gt, Le, Lt (with an int or Fraction), Unit or Dice on numbers; Len, MinLen or "
        "MaxLen on tuples and sets; JudgesCall or NotInText on anything. Say the rest with `require`.",
    )


def _bounded(shape: IntShape | FractionShape, end: Fraction, lower: bool, strict: bool) -> Shape:
    if isinstance(shape, IntShape):
        if lower:
            return _narrowed(shape, math.floor(end) + 1 if strict else math.ceil(end), None)
        return _narrowed(shape, None, math.ceil(end) - 1 if strict else math.floor(end))
    if lower and (shape.low is None or (end, strict) > (shape.low, shape.above_low)):
        return replace(shape, low=end, above_low=strict)
    if not lower and (shape.high is None or (-end, strict) > (-shape.high, shape.below_high)):
        return replace(shape, high=end, below_high=strict)
    return shape


def _narrowed(shape: IntShape, low: int | None, high: int | None) -> IntShape:
    lows = [end for end in (shape.low, low) if end is not None]
    highs = [end for end in (shape.high, high) if end is not None]
    return replace(shape, low=max(lows, default=None), high=min(highs, default=None))
