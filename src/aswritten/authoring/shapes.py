"""A shape is a declared type with its bounds and marks: the set of values that a proof ranges over."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from typing import Any

from aswritten.authoring.marks import Dice, Supplier
from aswritten.authoring.unsupported import UnsupportedError


@dataclass(frozen=True, kw_only=True)
class _Marked:
    supplier: Supplier = Supplier.PLAYER
    """A mark also covers all that the shape contains."""
    unit: str | None = None


@dataclass(frozen=True)
class BoolShape(_Marked):
    pass


@dataclass(frozen=True)
class IntShape(_Marked):
    low: int | None = None
    high: int | None = None
    dice: Dice | None = None


@dataclass(frozen=True)
class FractionShape(_Marked):
    low: Fraction | None = None
    high: Fraction | None = None
    above_low: bool = False
    below_high: bool = False


@dataclass(frozen=True)
class EnumShape(_Marked):
    cls: type[Enum]
    members: tuple[Enum, ...]


@dataclass(frozen=True)
class OptionalShape(_Marked):
    inner: "Shape"


@dataclass(frozen=True)
class RecordShape(_Marked):
    """A frozen dataclass or a NamedTuple."""

    cls: type[Any]
    fields: tuple[tuple[str, "Shape"], ...]
    defaults: Mapping[str, object] = field(compare=False)
    """Each is of exactly its type: a default of 6 for a Fraction is Fraction(6)."""
    loose_defaults: Mapping[str, object] = field(compare=False, default_factory=dict)
    """The defaults as written, where they are of a subtype."""


@dataclass(frozen=True)
class TupleShape(_Marked):
    items: tuple["Shape", ...]


@dataclass(frozen=True)
class SequenceShape(_Marked):
    """`tuple[T, ...]`. Only a result may lack a greatest length."""

    item: "Shape"
    shortest: int = 0
    longest: int | None = None


@dataclass(frozen=True)
class SetShape(_Marked):
    item: EnumShape
    shortest: int = 0
    longest: int | None = None


Shape = (
    BoolShape
    | IntShape
    | FractionShape
    | EnumShape
    | OptionalShape
    | RecordShape
    | TupleShape
    | SequenceShape
    | SetShape
)


def parts(shape: Shape) -> tuple[Shape, ...]:
    match shape:
        case OptionalShape():
            return (shape.inner,)
        case RecordShape():
            return tuple(part for _, part in shape.fields)
        case TupleShape():
            return shape.items
        case SequenceShape() | SetShape():
            return (shape.item,)
    return ()


def walk(shape: Shape) -> Iterator[Shape]:
    """The shape and all that it contains."""
    yield shape
    for part in parts(shape):
        yield from walk(part)


def exact_defaults(
    shapes: Mapping[str, Shape], defaults: Mapping[str, object]
) -> tuple[dict[str, object], dict[str, object]]:
    """The defaults converted to exactly their types, and the originals of those that this changes."""
    exact = {name: _exactly(shapes[name], value) for name, value in defaults.items()}
    return exact, {name: value for name, value in defaults.items() if repr(value) != repr(exact[name])}


def _exactly(shape: Shape, value: Any) -> object:
    """A value that does not fit its shape stays as it is."""
    match shape, value:
        case OptionalShape(inner=inner), _:
            return _exactly(inner, value)
        case IntShape() | FractionShape(), int():
            return int(value) if isinstance(shape, IntShape) else Fraction(value)
        case RecordShape(cls=cls, fields=fields), _ if isinstance(value, cls):
            if type(value) is not cls:
                raise UnsupportedError(
                    f"A default is a {type(value).__name__}, a subclass of the declared {cls.__name__}.",
                    "Declare that class, or remove the default.",
                )
            return cls(**{name: _exactly(part, getattr(value, name)) for name, part in fields})
        case TupleShape(items=items), tuple() if len(items) == len(value):
            return tuple(map(_exactly, items, value))
        case SequenceShape(item=item), tuple():
            return tuple(_exactly(item, each) for each in value)
    return value


def describe(shape: Shape) -> str:
    """The values of a shape in a few words, for a rules author."""
    match shape:
        case BoolShape():
            return "bool"
        case IntShape():
            return f"int{_range(shape.low, shape.high)}"
        case FractionShape():
            return f"Fraction{_range(shape.low, shape.high, shape.above_low, shape.below_high)}"
        case EnumShape():
            return shape.cls.__name__
        case OptionalShape():
            return f"{describe(shape.inner)} or None"
        case RecordShape():
            fields = ", ".join(f"{name}: {describe(part)}" for name, part in shape.fields)
            return f"{shape.cls.__name__}({fields})"
        case TupleShape():
            return f"({', '.join(map(describe, shape.items))})"
    kind = "set" if isinstance(shape, SetShape) else "tuple"
    sized = f", length{_range(shape.shortest, shape.longest)}" if shape.shortest or shape.longest else ""
    return f"{kind}[{describe(shape.item)}{sized}]"


def _range(low: object, high: object, above: bool = False, below: bool = False) -> str:
    if low is not None and high is not None and not (above or below):
        return f" {low}..{high}"
    ends = [(">" if above else ">=", low), ("<" if below else "<=", high)]
    return " and".join(f" {sign} {end}" for sign, end in ends if end is not None)
