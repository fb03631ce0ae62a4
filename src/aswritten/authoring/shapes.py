"""A shape is a declared type with its bounds and marks: the set of values that a proof ranges over."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field
from enum import Enum, Flag
from fractions import Fraction
from functools import cached_property, reduce
from inspect import isabstract
from operator import or_
from typing import Any

from aswritten.authoring.classes import assembled, field_values, is_record
from aswritten.authoring.marks import DecidedDice, Dice, Supplier
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.light_dataclass import dataclass


@dataclass(frozen=True, kw_only=True)
class _Marked:
    supplier: Supplier = Supplier.PLAYER
    """A mark also covers all that the shape contains."""
    unit: str | None = None
    decided: DecidedDice | None = None
    """On an integer or a list, the dice that other facts give it."""
    doc: str | None = field(default=None, compare=False)
    is_undeclared: bool = field(compare=False, default=False)
    """A result was found to be of this class, and its type names another. So the class is a part of it."""


@dataclass(frozen=True)
class BoolShape(_Marked):
    pass


@dataclass(frozen=True)
class IntShape(_Marked):
    low: int | None = None
    high: int | None = None
    dice: Dice | None = None
    step: int = 1
    """Each value is a multiple of this, and so are the bounds."""

    def holds(self, dice: Dice) -> bool:
        """Tell whether each sum of these dice is of this type."""
        low, high = self.low, self.high
        return self.step == 1 and (low is None or low <= dice.n) and (high is None or dice.highest <= high)


@dataclass(frozen=True)
class FractionShape(_Marked):
    low: Fraction | None = None
    high: Fraction | None = None
    above_low: bool = False
    below_high: bool = False
    floats: bool = False
    """It is declared `float`, which only a result may be."""


@dataclass(frozen=True)
class EnumShape(_Marked):
    """A choice among constants: the members of an Enum, the values of a Literal, or what a set can hold."""

    cls: type[Any]
    """The Enum, or `object` for any other constants."""
    members: tuple[Any, ...]
    names: tuple[str, ...] = field(init=False)
    """What each member is called in commands, files and labels."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "names", tuple(map(name_of, self.members)))

    @property
    def title(self) -> str:
        """The name under which its members' labels stand."""
        kinds = {type(each) for each in self.members}
        return kinds.pop().__name__ if len(kinds) == 1 and isinstance(self.members[0], Enum) else ""

    @cached_property
    def named(self) -> Mapping[str, Any]:
        """The members by name, and by an Enum's aliases too."""
        aliases = getattr(self.cls, "__members__", {})
        return {name: each for name, each in aliases.items() if self.index(each) is not None} | dict(
            zip(self.names, self.members)
        )

    def index(self, value: object) -> int | None:
        """The position of a member. True is not 1 here, and a StrEnum's member is not its text."""
        try:
            return self._positions.get((type(value), value))
        except TypeError:
            return None

    @cached_property
    def _positions(self) -> dict[tuple[type, object], int]:
        return {(type(each), each): at for at, each in enumerate(self.members)}


@dataclass(frozen=True)
class TextShape(_Marked):
    """Any str."""


@dataclass(frozen=True)
class AnyShape(_Marked):
    """A part of a result whose type is not declared. The values that it takes decide its shape."""


@dataclass(frozen=True)
class OptionalShape(_Marked):
    inner: "Shape"


@dataclass(frozen=True)
class UnionShape(_Marked):
    """One of several shapes, none of which is optional."""

    options: tuple["Shape", ...]


@dataclass(frozen=True)
class RecordShape(_Marked):
    """A dataclass, a named tuple, a simple class, a TypedDict, or a dict with finitely many possible keys."""

    cls: type[Any]
    fields: tuple[tuple[str, "Shape"], ...]
    defaults: Mapping[str, object] = field(compare=False)
    """Each is of exactly its type: a default of 6 for a Fraction is Fraction(6)."""
    loose_defaults: Mapping[str, object] = field(compare=False, default_factory=dict)
    """The defaults as written, where they are of a subtype."""
    keys: EnumShape | None = None
    """For a dict, the key of each field."""
    omissible: frozenset[str] = frozenset()
    """The entries that a dict may lack. The shape of each is an `entry`."""
    shortest: int = 0
    longest: int | None = None

    @property
    def is_dict(self) -> bool:
        return issubclass(self.cls, Mapping)

    def build(self, fields: Mapping[str, Any]) -> Any:
        """The value with these fields. It is not validated: `values.misfit` does that."""
        if not self.is_dict:
            return assembled(self.cls, fields)
        entries = {
            key: fields[name][0] if self.is_boxed(name) else fields[name]
            for name, key in self.entries.items()
            if name not in self.omissible or fields.get(name) is not None
        }
        return self.container(entries)

    @property
    def container(self) -> type[Any]:
        """The class of a dict's values at run time."""
        return Counter if self.cls is Counter else dict

    def take(self, value: Any) -> dict[str, Any]:
        """The fields of a value, by name. An entry that a dict lacks is None."""
        if not self.is_dict:
            return {name: getattr(value, name) for name, _ in self.fields}
        return {
            name: None if key not in value else (value[key],) if self.is_boxed(name) else value[key]
            for name, key in self.entries.items()
        }

    @cached_property
    def entries(self) -> Mapping[str, Any]:
        """A dict's keys, by the names of their fields."""
        names = [name for name, _ in self.fields]
        return dict(zip(names, self.keys.members if self.keys else names))

    def is_boxed(self, name: str) -> bool:
        return name in self.omissible and isinstance(parts(dict(self.fields)[name])[0], Boxed)


@dataclass(frozen=True)
class TupleShape(_Marked):
    items: tuple["Shape", ...]


@dataclass(frozen=True)
class Boxed(TupleShape):
    """A tuple of one item, which tells an entry that is None from one that is lacking."""


@dataclass(frozen=True)
class SequenceShape(_Marked):
    """Any number of like items. Only a result may lack a greatest length, or be a set or a dict.

    It is one of those where the members or keys are too many to list. A dict's items are pairs.
    """

    item: "Shape"
    shortest: int = 0
    longest: int | None = None
    cls: type[Any] = tuple

    def build(self, items: Iterable[Any]) -> Any:
        return concrete(self.cls)(items)

    def take(self, value: Any) -> list[Any]:
        return list(value.items() if issubclass(self.cls, Mapping) else value)


@dataclass(frozen=True)
class SetShape(_Marked):
    """A set of some of finitely many constants, or a Flag."""

    item: EnumShape
    shortest: int = 0
    longest: int | None = None
    cls: type[Any] = frozenset

    def build(self, members: Iterable[Any]) -> Any:
        if issubclass(self.cls, Flag):
            return reduce(or_, members, self.cls(0))
        return concrete(self.cls)(members)

    def take(self, value: Any) -> list[Any]:
        """The members, in their declared order."""
        return [each for each in self.item.members if each in value]


Shape = (
    BoolShape
    | IntShape
    | FractionShape
    | EnumShape
    | TextShape
    | AnyShape
    | OptionalShape
    | UnionShape
    | RecordShape
    | TupleShape
    | SequenceShape
    | SetShape
)


def concrete(cls: type[Any]) -> type[Any]:
    """The class that stands for an abstract one, such as Sequence, where a value is built."""
    return (
        next(each for each in (tuple, frozenset, dict) if issubclass(each, cls)) if isabstract(cls) else cls
    )


def name_of(constant: Any) -> str:
    """What a member of a choice is called."""
    if isinstance(constant, Flag):
        return constant.name or "0"
    if isinstance(constant, Enum):
        return constant.name
    if isinstance(constant, tuple) or is_record(type(constant)):
        inside = constant if isinstance(constant, tuple) else field_values(constant)
        return "-".join(map(name_of, inside)) or type(constant).__name__
    return str(constant).lower() if constant is None or isinstance(constant, bool) else str(constant)


def optional(inner: Shape) -> OptionalShape:
    if isinstance(inner, OptionalShape):
        return inner
    return OptionalShape(inner, supplier=inner.supplier, unit=inner.unit, doc=inner.doc)


def entry(value: Shape) -> OptionalShape:
    """The field for an entry that a dict may lack."""
    return optional(Boxed((value,)) if isinstance(value, OptionalShape | AnyShape) else value)


def parts(shape: Shape) -> tuple[Shape, ...]:
    match shape:
        case OptionalShape():
            return (shape.inner,)
        case UnionShape():
            return shape.options
        case RecordShape():
            return tuple(part for _, part in shape.fields)
        case TupleShape():
            return shape.items
        case SequenceShape() | SetShape():
            return (shape.item,)
    return ()


def walk(shape: Shape) -> Iterator[Shape]:
    """The shape and all that it contains."""
    pending = [shape]
    while pending:
        yield (shape := pending.pop())
        pending += parts(shape)[::-1]


def exact_defaults(
    shapes: Mapping[str, Shape], defaults: Mapping[str, object]
) -> tuple[dict[str, object], dict[str, object]]:
    """The defaults converted to exactly their types, and the originals that are of other classes."""
    exact = {name: _exactly(shapes[name], value) for name, value in defaults.items()}
    return exact, {name: value for name, value in defaults.items() if not is_exact(shapes[name], value)}


def is_exact(shape: Shape, value: Any) -> bool:
    """Whether a value and all its parts are of the classes that a proof ranges over."""
    cls = type(value)
    match shape:
        case OptionalShape():
            return value is None or is_exact(shape.inner, value)
        case UnionShape():
            return any(is_exact(each, value) for each in shape.options)
        case EnumShape():
            at = shape.index(value)
            return at is not None and name_of(shape.members[at]) == name_of(value)
        case RecordShape() if cls is (shape.container if shape.is_dict else shape.cls):
            return all(map(is_exact, parts(shape), shape.take(value).values()))
        case TupleShape() if cls is tuple:
            return all(map(is_exact, shape.items, value))
        case SequenceShape() | SetShape():
            mutable = list if isinstance(shape, SequenceShape) else set
            classes = (concrete(shape.cls), mutable) if isabstract(shape.cls) else (shape.cls,)
            return cls in classes and all(is_exact(shape.item, each) for each in value)
    scalars = {BoolShape: bool, IntShape: int, FractionShape: Fraction, TextShape: str, AnyShape: cls}
    return cls is scalars.get(type(shape))


def _exactly(shape: Shape, value: Any) -> object:
    """A value that does not fit its shape stays as it is."""
    match shape, value:
        case OptionalShape(inner=inner), _:
            return _exactly(inner, value)
        case IntShape() | FractionShape(), int():
            return int(value) if isinstance(shape, IntShape) else Fraction(value)
        case RecordShape(cls=cls, fields=fields) as record, _ if is_record(cls) and isinstance(value, cls):
            if type(value) is not cls:
                raise UnsupportedError(
                    f"A default is a {type(value).__name__}, a subclass of the declared {cls.__name__}.",
                    "Declare that class, or remove the default.",
                )
            return record.build({name: _exactly(part, getattr(value, name)) for name, part in fields})
        case TupleShape(items=items), tuple() if len(items) == len(value):
            return tuple(map(_exactly, items, value))
        case SequenceShape(item=item), tuple() | list():
            return (list if isinstance(value, list) else tuple)(_exactly(item, each) for each in value)
        case RecordShape(is_dict=True) as table, dict() if type(value) is table.container:
            exact = table.build(
                {name: _exactly(dict(table.fields)[name], each) for name, each in table.take(value).items()}
            )
            return type(value)({key: exact.get(key, each) for key, each in value.items()})
    return value


def describe(shape: Shape) -> str:
    """The values of a shape in a few words, for a rules author."""
    match shape:
        case BoolShape():
            return "bool"
        case IntShape():
            return f"int{_range(shape.low, shape.high)}{f' in steps of {shape.step}' * (shape.step > 1)}"
        case FractionShape():
            kind = "float" if shape.floats else "Fraction"
            return f"{kind}{_range(shape.low, shape.high, shape.above_low, shape.below_high)}"
        case EnumShape() if shape.cls is object:
            shown = [repr(each) if type(each) is str else name_of(each) for each in shape.members[:12]]
            return f"Literal[{', '.join(shown)}{', …' * (len(shape.members) > len(shown))}]"
        case EnumShape():
            return shape.cls.__name__
        case TextShape():
            return "str"
        case AnyShape():
            return "anything"
        case OptionalShape():
            return f"{describe(shape.inner)} or None"
        case UnionShape():
            return " or ".join(map(describe, shape.options))
        case RecordShape(keys=EnumShape() as keys) if shape.fields:
            return f"dict[{describe(keys)}, {describe(parts(parts(shape)[0])[0])}{_lengths(shape)}]"
        case RecordShape():
            fields = ", ".join(f"{name}: {describe(part)}" for name, part in shape.fields)
            return f"{shape.cls.__name__}({fields})"
        case TupleShape():
            return f"({', '.join(map(describe, shape.items))})"
    if issubclass(shape.cls, Flag):
        return shape.cls.__name__
    kind = "set" if isinstance(shape, SetShape) and shape.cls is frozenset else shape.cls.__name__
    return f"{'mutable ' * (shape.cls is set)}{kind}[{describe(shape.item)}{_lengths(shape)}]"


def _lengths(shape: RecordShape | SequenceShape | SetShape) -> str:
    return f", length{_range(shape.shortest, shape.longest)}" if shape.shortest or shape.longest else ""


def _range(low: object, high: object, above: bool = False, below: bool = False) -> str:
    if low is not None and high is not None and not (above or below):
        return f" {low}..{high}"
    ends = [(">" if above else ">=", low), ("<" if below else "<=", high)]
    return " and".join(f" {sign} {end}" for sign, end in ends if end is not None)


def has_any(shape: Shape) -> bool:
    return AnyShape in map(type, walk(shape))


def explodes(shape: Shape) -> bool:
    marks = shape.decided, shape.dice if isinstance(shape, IntShape) else None
    return any(each and each.explodes for each in marks)


def has_dice(shape: Shape) -> bool:
    return any(each.decided or (isinstance(each, IntShape) and each.dice) for each in walk(shape))
