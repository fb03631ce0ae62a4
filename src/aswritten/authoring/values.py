"""Python values against their shapes: checking them, showing them, and to and from JSON or TOML."""

import dataclasses
import re
from collections import Counter, deque
from collections.abc import Collection, Hashable, Mapping, Set
from contextlib import suppress
from enum import Enum, Flag
from fractions import Fraction
from functools import partial
from itertools import chain, repeat, starmap
from typing import Any, cast

from aswritten.authoring.classes import fields_of, is_named_tuple, is_record
from aswritten.authoring.shapes import (
    AnyShape,
    BoolShape,
    Boxed,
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
    name_of,
    parts,
)
from aswritten.authoring.type_hints import family_of, fields_to_check, invalidity, record_of, shape_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.problems import nearest

CLASS_KEY = "class"
"""Where a record may be of several classes, its JSON object names the class under this key."""


class BadValueError(ValueError):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(f"{message} {remedy}")
        self.message = message
        self.remedy = remedy


def misfit(shape: Shape, value: Any, name: str) -> str | None:
    """Why the value is not of the shape, or None if it is. As in Python, a bool is an int is a Fraction."""
    inside: list[tuple[Shape, object, str]] = []
    match shape:
        case BoolShape():
            fits = isinstance(value, bool)
        case IntShape():
            fits = (
                isinstance(value, int) and _between(shape.low, value, shape.high) and not value % shape.step
            )
        case FractionShape():
            fits = (
                (isinstance(value, int | Fraction) or (shape.floats and isinstance(value, float)))
                and _between(shape.low, value, shape.high)
                and not (shape.above_low and value == shape.low)
                and not (shape.below_high and value == shape.high)
            )
        case EnumShape():
            fits = shape.index(value) is not None
        case TextShape():
            fits = isinstance(value, str)
        case AnyShape():
            fits = True
        case OptionalShape():
            return None if value is None else misfit(shape.inner, value, name)
        case UnionShape():
            at = option_of(shape, value)
            if fits := at is not None:
                inside = [(shape.options[at or 0], value, name)]
        case RecordShape(is_dict=True):
            keys, needed = shape.entries, shape.entries.keys() - shape.omissible
            if fits := (
                isinstance(value, Counter if shape.cls is Counter else Mapping)
                and _between(shape.shortest, len(value), shape.longest)
                and all(keys[each] in value for each in needed)
                and all(shape.keys.index(key) is not None if shape.keys else key in keys for key in value)
            ):
                taken = shape.take(value)
                inside = [
                    (part.inner if key in shape.omissible else part, taken[key], f"{name}.{key}")  # type: ignore[union-attr]
                    for key, part in shape.fields
                    if keys[key] in value
                ]
        case RecordShape():
            if fits := isinstance(value, shape.cls):
                fields = shape.fields
                with suppress(UnsupportedError):
                    fields = fields_to_check(shape, type(value))
                inside = [(part, getattr(value, key), f"{name}.{key}") for key, part in fields]
        case TupleShape():
            if fits := isinstance(value, tuple) and len(value) == len(shape.items):
                inside = [(part, value[n], f"{name}[{n}]") for n, part in enumerate(shape.items)]
        case SequenceShape() | SetShape():
            # An iterator would be used up by a check.
            if (fits := isinstance(value, shape.cls)) and isinstance(value, Collection | Flag):
                items = list(value) if isinstance(shape, SetShape) else shape.take(value)
                fits = _between(shape.shortest, len(items), shape.longest)
                if isinstance(shape, SetShape):
                    fits = (
                        fits
                        and all(shape.item.index(item) is not None for item in items)
                        and shape.build(items) == value
                    )
                else:
                    inside = [(shape.item, item, f"{name}[{n}]") for n, item in enumerate(items)]
    if not fits:
        return f"{name} is {show(value)}, outside its type: {describe(shape)}"
    why = next((found for each in inside if (found := misfit(*each))), None)
    if not why and isinstance(shape, RecordShape) and not shape.is_dict and (raised := invalidity(value)):
        return f"{name} is {show(value)}, which {type(value).__name__} does not accept ({raised})"
    return why


def option_of(union: UnionShape, value: object) -> int | None:
    """The position of the option that a value belongs to: that of its very class, else the first it fits."""
    numbered = list(enumerate(union.options))
    own = [at for at, each in numbered if isinstance(each, RecordShape) and each.cls is type(value)]
    fitting = [at for at, each in numbered if misfit(each, value, "") is None]
    exact = [at for at in fitting if at in own or isinstance(union.options[at], BoolShape | EnumShape)]
    return next(iter([*exact, *fitting, *own]), None)


def actual_shape(shape: Shape, value: Any) -> Shape:
    """The shape by which to take apart a value that fits: a union's option, a subclass's own shape, or for
    an undeclared type that of the value's class. It is neither a union nor AnyShape.
    """
    match shape:
        case UnionShape():
            return actual_shape(shape.options[option_of(shape, value) or 0], value)
        case RecordShape(is_dict=False) if type(value) is not shape.cls:
            return record_of(type(value))
        case AnyShape():
            cls = type(value)
            if value is None:
                return OptionalShape(shape)
            if is_record(cls):
                return record_of(cls)
            return shape_of(dict if isinstance(value, Mapping) else cls)
    return shape


def _between(low: Any, value: Any, high: Any) -> bool:
    return (low is None or low <= value) and (high is None or value <= high)


def fields_in(value: Any) -> dict[str, object] | None:
    cls = type(value)
    if dataclasses.is_dataclass(cls):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if is_named_tuple(cls):
        return dict(zip(value._fields, value))
    with suppress(UnsupportedError, AttributeError):
        return {name: getattr(value, name) for name in fields_of(cls)} if is_record(cls) else None
    return None


def canonical(value: Any, shape: Shape | None = None) -> Hashable:
    """A key that is equal for equal results, also where they are mutable or compare by identity.

    Given the declared shape, it also tells apart what Python takes for equal and the type does not, such as
    Hit(1) and Heal(1) in a union of named tuples.
    """
    if isinstance(shape, OptionalShape):
        shape = shape.inner
    if value is None:
        return None
    if isinstance(shape, UnionShape) and (at := option_of(shape, value)) is not None:
        return at, canonical(value, shape.options[at])
    if isinstance(value, int | str | Fraction | Enum):
        is_open = isinstance(shape, AnyShape) or (isinstance(shape, EnumShape) and shape.cls is object)
        if is_open and isinstance(value, bool | Enum):
            return cast(Hashable, (type(value), value))
        return value
    if isinstance(shape, RecordShape) and shape.is_dict and isinstance(value, Mapping):
        entries = zip(shape.take(value).values(), parts(shape))
        return Mapping, frozenset(value), *starmap(canonical, entries)
    item = shape.item if isinstance(shape, SequenceShape | SetShape) else None
    item = shape if isinstance(shape, AnyShape) else item
    if isinstance(value, Mapping):
        return Mapping, frozenset(canonical(each, item) for each in value.items())
    if isinstance(value, Set):
        return frozenset(canonical(each, item) for each in value)
    if isinstance(value, tuple | list | deque) and not (
        is_named_tuple(type(value)) and isinstance(shape, RecordShape | AnyShape)
    ):
        items = shape.items if isinstance(shape, TupleShape) else ()
        keys = tuple(map(canonical, value, chain(items, repeat(item))))
        return (type(value), keys) if isinstance(shape, AnyShape) else keys
    fields = fields_in(value)
    if fields is not None:
        declared: dict[str, Shape] = {}
        with suppress(UnsupportedError):
            if isinstance(shape, RecordShape | AnyShape):
                declared = dict(getattr(actual_shape(shape, value), "fields", ()))
        return type(value), *(canonical(each, declared.get(name)) for name, each in fields.items())
    return value if isinstance(value, Hashable) else repr(value)


def in_order(members: Collection[Any]) -> list[Any]:
    def rank(each: Any) -> tuple[Any, ...]:
        if isinstance(each, Enum):
            return type(each).__name__, list(type(each)).index(each) if each in list(type(each)) else -1
        inside = each if isinstance(each, tuple) else (fields_in(each) or {}).values()
        return type(each).__name__, each if isinstance(each, int | str | Fraction) else [*map(rank, inside)]

    return sorted(members, key=rank)


def show(value: object, *, with_enums: bool = False) -> str:
    """A value as a rules author reads it. `with_enums` names each member's class."""
    shown = partial(show, with_enums=with_enums)
    if isinstance(value, Enum) and with_enums and value.name:
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, Flag):
        return value.name or f"{type(value).__name__}(0)"
    if isinstance(value, Enum):
        return value.name
    if (fields := fields_in(value)) is not None:
        return f"{type(value).__name__}({', '.join(f'{name}={shown(it)}' for name, it in fields.items())})"
    if isinstance(value, tuple):
        return f"({', '.join(map(shown, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, list | deque):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{shown(key)}: {shown(each)}' for key, each in value.items())}}}"
    if isinstance(value, Set):
        return f"{{{', '.join(map(shown, in_order(value)))}}}"
    return str(value) if isinstance(value, Fraction) else repr(value)


def show_facts(facts: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={show(value)}" for name, value in facts.items())


def to_json(value: Any, shape: Shape | None = None) -> Any:
    """An enum is its member's name, a fraction "7/2", a record or dict an object, any other collection an
    array. Given the declared shape, a record also names its class wherever that is not the only one declared.
    """
    while isinstance(shape, OptionalShape | Boxed):
        (shape,) = parts(shape)
    declared = shape
    if shape and value is not None and not isinstance(shape, AnyShape):
        with suppress(UnsupportedError):
            shape = actual_shape(shape, value)
    if isinstance(value, Enum) and not isinstance(value, Flag):
        return value.name
    fields = (
        {name_of(key): each for key, each in value.items()}
        if isinstance(value, Mapping)
        else fields_in(value)
    )
    if fields is not None:
        shapes: dict[str, Shape] = dict(shape.fields) if isinstance(shape, RecordShape) else {}
        if isinstance(shape, SequenceShape) and isinstance(shape.item, TupleShape):
            shapes = dict.fromkeys(fields, shape.item.items[-1])
        named = isinstance(shape, RecordShape) and not shape.is_dict and shape is not declared
        inside = {name: to_json(part, shapes.get(name)) for name, part in fields.items()}
        return {CLASS_KEY: type(value).__name__, **inside} if named else inside
    if isinstance(value, Flag):
        return [each.name for each in value]
    if isinstance(value, tuple | list | deque | Set):
        items = in_order(value) if isinstance(value, Set) else value
        if isinstance(shape, TupleShape) and len(shape.items) == len(items):
            return list(map(to_json, items, shape.items))
        return [to_json(item, shape.item if isinstance(shape, SequenceShape) else None) for item in items]
    if isinstance(value, float) and value - value == 0:
        return to_json(Fraction(value))
    return value if value is None or isinstance(value, int) else str(value)


def facts_to_json(shapes: Mapping[str, Shape], facts: Mapping[str, object]) -> dict[str, Any]:
    return {name: to_json(value, shapes.get(name)) for name, value in facts.items()}


def from_json(shape: Shape, data: object, name: str) -> Any:
    """The value that JSON or TOML data stands for. TOML has no null, so "none" means None."""
    value = _converted(shape, data, name)
    if why := misfit(shape, value, name):
        raise BadValueError(f"{why}.", "Give a value of that type.")
    return value


def facts_from_json(
    shapes: Mapping[str, Shape], defaults: Mapping[str, object], data: Mapping[str, object], prefix: str = ""
) -> dict[str, Any]:
    """A value for each of a function's parameters, or of a record's fields."""
    for key in data:
        if key not in shapes:
            guess = "".join(f"Did you mean `{near}`? " for near in nearest(key, shapes))
            raise BadValueError(
                f"There is no fact `{prefix}{key}`.", f"{guess}The facts are: {', '.join(shapes) or 'none'}."
            )
    if missing := [key for key in shapes if key not in data and key not in defaults]:
        needs = "; ".join(f"{key} ({describe(shapes[key])})" for key in missing)
        raise BadValueError(f"The fact `{prefix}{missing[0]}` is missing.", f"Add: {needs}.")
    return {
        key: from_json(shape, data[key], prefix + key) if key in data else defaults[key]
        for key, shape in shapes.items()
    }


def _converted(shape: Shape, data: Any, name: str) -> object:
    match shape, data:
        case OptionalShape(inner=inner), _:
            is_none = data == "none" and not any(
                isinstance(each, EnumShape) and data in each.named
                for each in (inner.options if isinstance(inner, UnionShape) else [inner])
            )
            return None if data is None or is_none else _converted(inner, data, name)
        case UnionShape() as union, _:
            return _of_union(union, data, name)
        case (AnyShape(), _) | (TextShape(), str()):
            return data
        case BoolShape(), bool():
            return data
        case IntShape(), int() if not isinstance(data, bool):
            return data
        case FractionShape(), _ if re.fullmatch(r"-?\d{1,99}(\.\d{1,99}|/[1-9]\d{0,99})?", str(data)):
            return Fraction(str(data))
        case EnumShape() as choice, _ if isinstance(data, str) or choice.cls is object:
            if isinstance(data, str) and data in choice.named:
                return choice.named[data]
            for member in choice.members:
                is_text = isinstance(member, str) and member == data
                if is_text or (type(written := to_json(member)) is type(data) and written == data):
                    return member
            choices = list(choice.named)
            guess = "".join(f"Did you mean {near}? " for near in nearest(str(data), choices)[:1])
            raise BadValueError(
                f"{name} cannot be {data!r}.", f"{guess}The choices are: {', '.join(choices)}."
            )
        case RecordShape(is_dict=True) as table, dict():
            given = {key: [each] if table.is_boxed(key) else each for key, each in data.items()}
            lacking = dict.fromkeys(table.omissible)
            return table.build(facts_from_json(dict(table.fields), lacking, given, f"{name}."))
        case RecordShape() as record, dict():
            if data.get(CLASS_KEY, record.cls.__name__) != record.cls.__name__:
                record = record_of(_class_named(data[CLASS_KEY], [record.cls], name))
            fields = {key: each for key, each in data.items() if key != CLASS_KEY}
            return record.build(facts_from_json(dict(record.fields), record.defaults, fields, f"{name}."))
        case TupleShape(items=items), list() | tuple() if len(items) == len(data):
            return tuple(_converted(part, data[n], f"{name}[{n}]") for n, part in enumerate(items))
        case SequenceShape(item=TupleShape(items=(key, part))) as pairs, dict() if issubclass(
            pairs.cls, Mapping
        ):
            return {
                _converted(
                    key,
                    int(each) if isinstance(key, IntShape) and re.fullmatch(r"-?\d{1,99}", each) else each,
                    name,
                ): _converted(part, value, f"{name}.{each}")
                for each, value in data.items()
            }
        case SequenceShape(item=item) as sequence, list():
            return sequence.build(_converted(item, each, f"{name}[{n}]") for n, each in enumerate(data))
        case SetShape(item=member) as members, list():
            return members.build(_converted(member, each, name) for each in data)
    remedy = _about_quotes(shape, data) or f"Give a value of its type: {describe(shape)}."
    raise BadValueError(f"{name} cannot be {data!r}.", remedy)


def _of_union(union: UnionShape, data: Any, name: str) -> object:
    """The value by the one option that reads the data. A record may name its class."""
    records = [each for each in union.options if isinstance(each, RecordShape) and not each.is_dict]
    if isinstance(data, dict) and CLASS_KEY in data and records:
        cls = _class_named(data[CLASS_KEY], [each.cls for each in records], name)
        return _converted(
            next((each for each in records if each.cls is cls), None) or record_of(cls), data, name
        )
    values = []
    for option in union.options:
        with suppress(BadValueError):
            values.append(from_json(option, data, name))
    if values and not (isinstance(data, dict) and len(values) > 1):
        return values[0]
    example = f' Name the class, as in {{{CLASS_KEY} = "{records[0].cls.__name__}"}}.' if records else ""
    raise BadValueError(
        f"{name} {'is ambiguous as' if values else 'cannot be'} {data!r}.",
        f"Give a value of its type: {describe(union)}.{example}",
    )


def _class_named(written: object, declared: list[type], name: str) -> type:
    family = [each for cls in declared for each in family_of(cls)]
    if found := next((cls for cls in family if cls.__name__ == written), None):
        return found
    names = ", ".join(dict.fromkeys(cls.__name__ for cls in family))
    raise BadValueError(f"{name} cannot be of the class {written!r}.", f"The classes are: {names}.")


def _about_quotes(shape: Shape, data: object) -> str | None:
    """Return the remedy for a value that has quotes it must not have, or lacks quotes that it needs."""
    bare = str(data).strip().lower()
    if isinstance(shape, EnumShape):
        names = (name for name in shape.named if name.lower() == bare)
        return next((f'Put the name in quotes: "{name}".' for name in names), None)
    pattern = {BoolShape: "true|false", IntShape: r"[-+]?\d+"}.get(type(shape), "")
    quoted = isinstance(data, str) and pattern and re.fullmatch(pattern, bare)
    return f"Drop the quotes: {bare}." if quoted else None
