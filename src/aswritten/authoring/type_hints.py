"""Reads a type hint into a shape. A hint that is not understood in full is refused."""

import dataclasses
import inspect
import itertools
import math
from collections import Counter, abc, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, Flag
from fractions import Fraction
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Final,
    Literal,
    NewType,
    NotRequired,
    Required,
    TypeVar,
    Union,
    get_args,
    get_origin,
    is_typeddict,
)

from annotated_types import DocInfo, Ge, Gt, Interval, Le, Len, Lt, MaxLen, MinLen, MultipleOf, Unit

from aswritten.authoring.annotations import field_hint, parameter_hint
from aswritten.authoring.classes import (
    cached,
    fields_of,
    initialisers,
    is_named_tuple,
    is_plain_key,
    is_record,
    members_of,
    validate,
)
from aswritten.authoring.initialisers import attributes_set_by
from aswritten.authoring.marks import DecidedDice, Dice, Supplier
from aswritten.authoring.shapes import (
    AnyShape,
    BoolShape,
    EnumShape,
    FractionShape,
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TextShape,
    TupleShape,
    UnionShape,
    describe,
    entry,
    exact_defaults,
    optional,
    parts,
)
from aswritten.authoring.unsupported import UnsupportedError

MOST_CHOICES = 1_000
"""The most members that a set can have to choose from, and the most keys of a dict."""

_TYPES = (
    "Use bool, int, Fraction, str, a Literal, an Enum, a dataclass, a NamedTuple, a TypedDict, "
    "or a tuple, list, set, dict or union of these."
)
_SCALARS: dict[object, Shape] = {
    bool: BoolShape(),
    int: IntShape(),
    Fraction: FractionShape(),
    float: FractionShape(floats=True),
    str: TextShape(),
    Any: AnyShape(),
    object: AnyShape(),
}
_SEQUENCES = (tuple, list, deque, abc.Sequence, abc.Collection, abc.Iterable)
_SETS = (frozenset, set, abc.Set)
_DICTS = (dict, Counter, abc.Mapping)


def shape_of(hint: Any, enclosing: tuple[type, ...] = ()) -> Shape:
    """Return the shape of a type hint. `enclosing` holds the records and aliases that contain it."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)

    def inner(at: int) -> Shape:
        return shape_of(arguments[at], enclosing) if arguments else AnyShape()

    if any(getattr(each, "__unpacked__", False) for each in arguments):
        raise UnsupportedError(f"The type {hint} cannot be proved.", _TYPES)
    if type(origin).__name__ == "TypeAliasType" and origin not in enclosing:
        meant = _substituted(origin.__value__, dict(zip(origin.__type_params__, arguments)))
        return shape_of(meant, (*enclosing, origin))
    if isinstance(hint, NewType):
        return shape_of(hint.__supertype__, enclosing)
    if origin in (Annotated, Final, Required, NotRequired) and arguments:
        shape = inner(0)
        for mark in _ungrouped(arguments[1:]):
            shape = _marked(shape, mark)
        return shape
    if origin in (Union, UnionType):
        return union_of([shape_of(each, enclosing) for each in arguments])
    if origin is Literal or hint in (None, NoneType):
        return choice_of(arguments or [None])
    if origin is tuple and hasattr(hint, "__args__") and arguments[1:] != (...,):
        return TupleShape(tuple(shape_of(each, enclosing) for each in arguments))
    if origin in _SEQUENCES:
        return SequenceShape(inner(0), cls=origin)
    if origin in _SETS:
        members = _as_choice(inner(0))
        return SetShape(members, cls=origin) if members else SequenceShape(inner(0), cls=origin)
    if origin in _DICTS and len(arguments) in (0, 2 - (origin is Counter)):
        key, value = inner(0), IntShape() if origin is Counter else inner(1)
        if keys := _as_choice(key):
            return dict_of(origin, keys, [value] * len(keys.members))
        return SequenceShape(TupleShape((key, value)), cls=origin)
    if isinstance(origin, type):
        if origin in _SCALARS:
            return _SCALARS[origin]
        if issubclass(origin, Enum):
            members = EnumShape(origin, members_of(origin))
            return SetShape(members, cls=origin) if issubclass(origin, Flag) else members
        if origin in enclosing:
            raise UnsupportedError(f"{origin.__name__} contains itself.", "Use a tuple with MaxLen.")
        if is_typeddict(origin):
            return _typed_dict(origin, (*enclosing, origin))
        if is_record(origin):
            kinds = _kinds_of(origin)
            if again := [each for each in kinds if each in enclosing]:
                raise UnsupportedError(
                    f"{again[0].__name__} contains any {origin.__name__}, and so itself.",
                    "Name the subclasses that it can hold, as in `A | B`.",
                )
            return union_of([record_of(each, enclosing, arguments * _hands_on(each)) for each in kinds])
        hint = origin.__name__
    raise UnsupportedError(f"The type {hint} cannot be proved.", _TYPES)


def result_shape_of(hint: Any) -> Shape:
    """A result may be of any subclass, so a base class will do where its family cannot be listed."""
    try:
        return shape_of(hint)
    except UnsupportedError:
        if isinstance(hint, type) and dataclasses.is_dataclass(hint) and not inspect.isabstract(hint):
            return record_of(hint)
        raise


def _substituted(hint: Any, given: Mapping[object, object]) -> Any:
    if isinstance(hint, TypeVar):
        return given.get(hint, hint)
    variables = getattr(hint, "__parameters__", ()) if given and get_origin(hint) else ()
    return hint[tuple(given.get(each, each) for each in variables)] if variables else hint


def _hands_on(cls: type) -> bool:
    """Whether a type variable means the same in the class and in all its bases."""
    aliases = [each for base in cls.__mro__ for each in vars(base).get("__orig_bases__", ())]
    return len({str(get_args(each)) for each in aliases if get_args(each)}) < 2


def names_a_family(cls: type) -> bool:
    return inspect.isabstract(cls) or not fields_of(cls)


def _kinds_of(cls: type) -> list[type]:
    """The classes that a declared class stands for."""
    family = family_of(cls) if names_a_family(cls) else [cls]
    if kinds := [each for each in family if not inspect.isabstract(each)]:
        return kinds
    raise UnsupportedError(f"{cls.__name__} is abstract and has no subclass.", "Define one beside it.")


def family_of(cls: type) -> list[type]:
    """The class and all that derive from it."""
    family = [cls]
    for each in family:
        subclasses: list[type] = type.__subclasses__(each)
        # dataclass(slots=True) leaves behind the class that it replaces, which shares its options.
        latest = {id(vars(sub).get("__dataclass_params__", sub)): sub for sub in subclasses}
        family += [sub for sub in latest.values() if sub not in family]
    return family


def choice_of(constants: Iterable[object]) -> Shape:
    members = [each for _, each in dict.fromkeys((type(each), each) for each in constants)]
    if None in members and len(members) > 1:
        return optional(choice_of(each for each in members if each is not None))
    if any(isinstance(each, bytes | Flag) for each in members):
        raise UnsupportedError("A Literal of bytes or flags cannot be proved.", "Use strings or an Enum.")
    return _distinctly_named(EnumShape(object, tuple(members)))


def _distinctly_named(choice: EnumShape) -> EnumShape:
    if len(set(choice.names)) < len(choice.names):
        raise UnsupportedError(f"Two values of {describe(choice)} are written alike.", "Rename one.")
    return choice


def union_of(shapes: Sequence[Shape]) -> Shape:
    """The shape of a value of any of these. Literals join into one choice."""
    options: list[Shape] = []
    constants: list[object] = []
    pending = list(shapes)
    while pending:
        match pending.pop(0):
            case OptionalShape(inner=inner):
                constants.append(None)
                pending.insert(0, inner)
            case UnionShape() as union:
                marked = union.supplier is not Supplier.PLAYER
                pending[:0] = [
                    replace(each, supplier=union.supplier) if marked else each for each in union.options
                ]
            case EnumShape() as choice if choice == EnumShape(object, choice.members):
                constants += choice.members
            case option if option not in options:
                options.append(option)
    if listed := [each for each in constants if each is not None or not options]:
        options.append(choice_of(listed))
    whole = options[0] if len(options) == 1 else UnionShape(tuple(options))
    return optional(whole) if None in constants and None not in listed else whole


def dict_of(cls: type, keys: EnumShape, values: Sequence[Shape]) -> RecordShape:
    """A dict that may have any of the keys, each with a value of its own shape."""
    fields = tuple(zip(keys.names, map(entry, values)))
    return RecordShape(cls, fields, {}, keys=keys, omissible=frozenset(keys.names))


def _as_choice(shape: Shape) -> EnumShape | None:
    members = listed_values(shape)
    if members and len(set(members)) < len({(type(each), each) for each in members}):
        raise UnsupportedError(
            f"Two values of {describe(shape)} are equal, so a set or a dict takes them for one.",
            "Use one Enum for the members or keys.",
        )
    if isinstance(shape, EnumShape):
        return shape
    return _distinctly_named(EnumShape(object, tuple(members))) if members else None


def listed_values(shape: Shape, most: int = MOST_CHOICES) -> list[Any] | None:
    """All values of a shape that has few, and whose values can be a set's members or a dict's keys."""
    match shape:
        case BoolShape():
            return [False, True]
        case IntShape(low=int(low), high=int(high)) if (high - low) // shape.step < most:
            return list(range(low, high + 1, shape.step))
        case EnumShape():
            return list(shape.members)
        case RecordShape() if shape.is_dict or not is_plain_key(shape.cls):
            return None
        case OptionalShape() | UnionShape() | TupleShape() | RecordShape():
            columns = [column for part in parts(shape) if (column := listed_values(part, most)) is not None]
            if len(columns) < len(parts(shape)):
                return None
            if isinstance(shape, OptionalShape | UnionShape):
                return [*[None] * isinstance(shape, OptionalShape), *itertools.chain(*columns)]
            if math.prod(map(len, columns)) > most:
                return None
            if isinstance(shape, TupleShape):
                return list(itertools.product(*columns))
            records = (shape.build(dict(zip(dict(shape.fields), row))) for row in itertools.product(*columns))
            return [each for each in records if invalidity(each) is None]
    return None


def invalidity(record: object) -> str | None:
    """What the record's class raises on these fields, if anything."""
    try:
        validate(record)
    except Exception as error:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    return None


def _typed_dict(cls: type[Any], enclosing: tuple[type, ...]) -> RecordShape:
    hints = {name: field_hint(cls, name) for name in inspect.get_annotations(cls)}

    def is_omissible(name: str) -> bool:
        # Python does not see these marks in an annotation that is postponed.
        hint = get_args(hints[name])[0] if get_origin(hints[name]) is Annotated else hints[name]
        return {Required: False, NotRequired: True}.get(get_origin(hint), name in cls.__optional_keys__)

    shapes = {name: shape_of(hint, enclosing) for name, hint in hints.items()}
    omissible = frozenset(filter(is_omissible, hints))
    fields = tuple((name, entry(shape) if name in omissible else shape) for name, shape in shapes.items())
    return RecordShape(cls, fields, {}, omissible=omissible)


def fields_to_check(declared: RecordShape, cls: type) -> tuple[tuple[str, Shape], ...]:
    """The declared fields, and for an instance of a subclass also the fields as that class declares them."""
    if cls is declared.cls:
        return declared.fields
    own = record_of(cls).fields
    if lost := dict(declared.fields).keys() - dict(own):
        raise UnsupportedError(
            f"{cls.__name__} drops the field `{min(lost)}` of its base.", "Keep it a field."
        )
    return (*declared.fields, *(each for each in own if each not in declared.fields))


@cached
def record_of(
    cls: type[Any], enclosing: tuple[type, ...] = (), arguments: tuple[Any, ...] = ()
) -> RecordShape:
    """The shape of exactly this class. `arguments` are those of a generic class."""
    hints = {name: field_hint(cls, name) for name in fields_of(cls)}
    defaults = dict(getattr(cls, "_field_defaults", {}))
    if dataclasses.is_dataclass(cls):
        for field in dataclasses.fields(cls):
            if field.default is not dataclasses.MISSING:
                defaults[field.name] = field.default
            elif field.default_factory is not dataclasses.MISSING:
                defaults[field.name] = field.default_factory()
    elif not is_named_tuple(cls):
        for name, source in attributes_set_by(initialisers(cls)).items():
            parameter = inspect.signature(source.method).parameters.get(source.parameter or "")
            if hints[name] is None and source.annotation:
                hints[name] = eval(source.annotation, source.method.__globals__)
            elif hints[name] is None and parameter and parameter.annotation is not parameter.empty:
                hints[name] = parameter_hint(source.method, parameter.name)
            if parameter and parameter.default is not parameter.empty:
                defaults[name] = parameter.default
    given = dict(zip(getattr(cls, "__parameters__", ()), arguments))
    fields = {
        name: AnyShape() if hint is None else shape_of(_substituted(hint, given), (*enclosing, cls))
        for name, hint in hints.items()
    }
    return RecordShape(cls, tuple(fields.items()), *exact_defaults(fields, defaults))


def _ungrouped(marks: Iterable[object]) -> Iterator[object]:
    for mark in marks:
        if isinstance(mark, Interval | Len) and type(mark) in (Interval, Len):
            yield from mark
        else:
            yield mark


def _marked(shape: Shape, mark: object) -> Shape:
    if isinstance(shape, OptionalShape):
        return optional(_marked(shape.inner, mark))
    is_sized = isinstance(shape, SequenceShape | SetShape) or (isinstance(shape, RecordShape) and shape.keys)
    match mark, shape:
        case DocInfo(documentation=text) | (str() as text), _:
            return replace(shape, doc=text)
        case MultipleOf(multiple_of=int(step)), IntShape(dice=None) as whole if step > 0:
            return _narrowed(replace(whole, step=math.lcm(whole.step, step)), None, None)
        case Supplier() as supplier, _:
            return replace(shape, supplier=supplier)
        case Unit(unit=unit), IntShape() | FractionShape():
            return replace(shape, unit=unit)
        case Dice() as dice, IntShape(dice=None, step=1, decided=None) as whole:
            return replace(_narrowed(whole, dice.n, dice.highest), dice=dice)
        case DecidedDice() as decided, IntShape(dice=None) if decided.sides:
            return replace(shape, decided=decided)
        case DecidedDice() as decided, SequenceShape(item=IntShape(dice=own)) if decided.suits(own):
            return replace(shape, decided=decided)
        case DecidedDice(sides=None) as decided, SequenceShape():
            return replace(shape, decided=decided)
        case MinLen(min_length=int(length)), SequenceShape() | SetShape() | RecordShape() as sized if (
            is_sized
        ):
            return replace(sized, shortest=max(sized.shortest, length))
        case MaxLen(max_length=int(length)), SequenceShape() | SetShape() | RecordShape() as sized if (
            is_sized
        ):
            return replace(sized, longest=length if sized.longest is None else min(sized.longest, length))
        case MinLen(min_length=int(length)), TupleShape(items=items) if len(items) >= length:
            return shape
        case MaxLen(max_length=int(length)), TupleShape(items=items) if len(items) <= length:
            return shape
        case Ge(ge=end) | Gt(gt=end) | Le(le=end) | Lt(lt=end), IntShape() | FractionShape() as number:
            if isinstance(end, int | Fraction) and type(mark) in (Ge, Gt, Le, Lt):
                return _bounded(number, Fraction(end), isinstance(mark, Ge | Gt), isinstance(mark, Gt | Lt))
    if isinstance(mark, DecidedDice):
        raise UnsupportedError(
            f"This Dice.of does not suit {describe(shape)}.",
            "Give an int a count and sides. Give a list a count, and sides too if its items are plain ints.",
        )
    raise UnsupportedError(
        f"The constraint {mark!r} on {describe(shape)} is not understood.",
        "Use Interval, Ge, Gt, Le, Lt (with an int or Fraction), MultipleOf, Unit or Dice on numbers; Len, "
        "MinLen or MaxLen on collections; doc, JudgesCall or NotInText on anything. "
        "Say the rest with `require`.",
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
    lows = [end + -end % shape.step for end in (shape.low, low) if end is not None]
    highs = [end - end % shape.step for end in (shape.high, high) if end is not None]
    return replace(shape, low=max(lows, default=None), high=min(highs, default=None))
