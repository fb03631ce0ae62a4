"""Python values against their shapes: checking them, showing them, and to and from JSON or TOML."""

import dataclasses
import re
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from typing import Any

from aswritten.authoring.classes import is_named_tuple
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
)
from aswritten.authoring.type_hints import fields_to_check
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.problems import nearest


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
            fits = isinstance(value, int) and _between(shape.low, value, shape.high)
        case FractionShape():
            fits = (
                isinstance(value, int | Fraction)
                and _between(shape.low, value, shape.high)
                and not (shape.above_low and value == shape.low)
                and not (shape.below_high and value == shape.high)
            )
        case EnumShape():
            fits = isinstance(value, shape.cls)
        case OptionalShape():
            return None if value is None else misfit(shape.inner, value, name)
        case RecordShape():
            if fits := isinstance(value, shape.cls):
                fields = shape.fields
                with suppress(UnsupportedError):
                    fields = fields_to_check(shape, type(value))
                inside = [(part, getattr(value, key), f"{name}.{key}") for key, part in fields]
        case TupleShape():
            if fits := isinstance(value, tuple) and len(value) == len(shape.items):
                inside = [(part, value[n], f"{name}[{n}]") for n, part in enumerate(shape.items)]
        case SequenceShape():
            if fits := isinstance(value, tuple) and _between(shape.shortest, len(value), shape.longest):
                inside = [(shape.item, item, f"{name}[{n}]") for n, item in enumerate(value)]
        case SetShape():
            fits = (
                isinstance(value, frozenset)
                and _between(shape.shortest, len(value), shape.longest)
                and all(isinstance(item, shape.item.cls) for item in value)
            )
    if not fits:
        return f"{name} is {show(value)}, outside its type: {describe(shape)}"
    return next((found for each in inside if (found := misfit(*each))), None)


def _between(low: Any, value: Any, high: Any) -> bool:
    return (low is None or low <= value) and (high is None or value <= high)


def fields_in(value: Any) -> dict[str, object] | None:
    if dataclasses.is_dataclass(type(value)):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return dict(zip(value._fields, value)) if is_named_tuple(type(value)) else None


def _in_order(members: frozenset[Any]) -> list[Any]:
    return sorted(members, key=lambda each: list(type(each)).index(each) if isinstance(each, Enum) else each)


def show(value: object) -> str:
    """A value as a rules author reads it."""
    if isinstance(value, Enum):
        return value.name
    if (fields := fields_in(value)) is not None:
        return f"{type(value).__name__}({show_facts(fields)})"
    if isinstance(value, tuple):
        return f"({', '.join(map(show, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, frozenset):
        return f"{{{', '.join(map(show, _in_order(value)))}}}"
    return str(value) if isinstance(value, Fraction) else repr(value)


def show_facts(facts: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={show(value)}" for name, value in facts.items())


def to_json(value: object) -> Any:
    """An enum is its member's name, a fraction "7/2", a record an object, a tuple or set an array."""
    if isinstance(value, Enum):
        return value.name
    if (fields := value if isinstance(value, Mapping) else fields_in(value)) is not None:
        return {name: to_json(part) for name, part in fields.items()}
    if isinstance(value, tuple | list | frozenset):
        return [to_json(item) for item in (_in_order(value) if isinstance(value, frozenset) else value)]
    return value if value is None or isinstance(value, int) else str(value)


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
            return None if data is None or data == "none" else _converted(inner, data, name)
        case BoolShape(), bool():
            return data
        case IntShape(), int() if not isinstance(data, bool):
            return data
        case FractionShape(), _ if re.fullmatch(r"-?\d{1,99}(\.\d{1,99}|/[1-9]\d{0,99})?", str(data)):
            return Fraction(str(data))
        case EnumShape(cls=cls), str():
            if data in cls.__members__:
                return cls[data]
            choices = list(cls.__members__)
            raise BadValueError(
                f"{name} cannot be {data!r}.",
                f"Did you mean {nearest(data, choices)[0]}? The choices are: {', '.join(choices)}.",
            )
        case RecordShape() as record, dict():
            return record.cls(**facts_from_json(dict(record.fields), record.defaults, data, f"{name}."))
        case TupleShape(items=items), list() if len(items) == len(data):
            return tuple(_converted(part, data[n], f"{name}[{n}]") for n, part in enumerate(items))
        case SequenceShape(item=item), list():
            return tuple(_converted(item, each, f"{name}[{n}]") for n, each in enumerate(data))
        case SetShape(item=member), list():
            return frozenset(_converted(member, each, name) for each in data)
    remedy = _about_quotes(shape, data) or f"Give a value of its type: {describe(shape)}."
    raise BadValueError(f"{name} cannot be {data!r}.", remedy)


def _about_quotes(shape: Shape, data: object) -> str | None:
    """Return the remedy for a value that has quotes it must not have, or lacks quotes that it needs."""
    bare = str(data).strip().lower()
    if isinstance(shape, EnumShape):
        names = (name for name in shape.cls.__members__ if name.lower() == bare)
        return next((f'Put the name in quotes: "{name}".' for name in names), None)
    pattern = {BoolShape: "true|false", IntShape: r"[-+]?\d+"}.get(type(shape), "")
    quoted = isinstance(data, str) and pattern and re.fullmatch(pattern, bare)
    return f"Drop the quotes: {bare}." if quoted else None
