"""Fields, properties and methods."""

import enum
import inspect
from fractions import Fraction
from types import FunctionType, ModuleType
from typing import Any

from aswritten.authoring.classes import fields_of, is_record, members_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.methods import model_of
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    NONE,
    Closure,
    Float,
    Items,
    Kept,
    Known,
    Member,
    Method,
    Number,
    Partial,
    Range,
    Record,
    Truth,
    Unreadable,
    Value,
    first_of,
    lift,
)
from aswritten.terms.terms import FALSE, const, eq

_CLASSES: dict[type, tuple[type, ...]] = {
    Truth: (bool,),
    Number: (int, Fraction),
    Range: (range,),
    Method: (FunctionType,),
}
_ABSENT = object()


def attribute(path: Path, name: str, owner: Value) -> Value:
    if isinstance(owner, Float | Kept | Unreadable):
        owner.refuse()
    if isinstance(owner, Closure | Partial):
        raise UnsupportedError(f"`.{name}` of a function cannot be proved.", "Use a constant table.")
    if name.startswith("__") and name != "__getitem__":
        raise UnsupportedError(
            f"`{name}` is a special or private name.", "Use a name without two underscores."
        )
    if isinstance(owner, Known) and owner != NONE:
        return _of_known(path, owner, name)
    classes = _CLASSES.get(type(owner)) or (getattr(owner, "cls", type(None)),)
    if isinstance(owner, Record | Items) and is_record(owner.cls) and name in fields_of(owner.cls):
        return (owner.fields if isinstance(owner, Record) else owner.values)[fields_of(owner.cls).index(name)]
    if isinstance(owner, Member):
        return _of_member(path, owner, name)
    found = [each for cls in classes if (each := _on_class(cls, name)) is not _ABSENT]
    if not found:
        path.fail(AttributeError)
    if isinstance(owner, Record | Items) and is_record(owner.cls) and (own := _bound(path, owner, found[0])):
        return own
    if model_of(owner, name) and inspect.isroutine(found[0]):
        return Method(owner, name)
    if isinstance(owner, Record | Items) and is_record(owner.cls):
        return _constant(found[0])
    if isinstance(owner, Number | Truth | Range):
        raise UnsupportedError(
            f"`.{name}` of a number or range cannot be proved.", "Write it with arithmetic."
        )
    raise UnsupportedError(
        f"`.{name}` of a {classes[0].__name__} cannot be proved.",
        "Write it with a loop or a comprehension.",
    )


def _on_class(cls: type, name: str) -> Any:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), _ABSENT)


def _constant(thing: object) -> Value:
    if hasattr(type(thing), "__get__"):
        raise UnsupportedError(f"A {type(thing).__name__} cannot be proved.", "Use a method or a @property.")
    return lift(thing)


def _bound(path: Path, owner: Record | Items | Member, thing: object) -> Value | None:
    """A method or property that the author wrote."""
    if type(thing) is property and isinstance(thing.fget, FunctionType):
        return path.call(Known(thing.fget), [owner], {})
    if isinstance(thing, FunctionType):
        return (
            None
            if (thing.__module__, thing.__name__) in (("collections", "_replace"), ("collections", "_asdict"))
            else Method(owner, thing)
        )
    return _class_level(owner.cls, thing)


def _class_level(cls: type, thing: object) -> Value | None:
    function = getattr(thing, "__func__", None)
    if type(thing) in (staticmethod, classmethod) and isinstance(function, FunctionType):
        return Known(function) if type(thing) is staticmethod else Method(Known(cls), function)
    return None


def _of_member(path: Path, owner: Member, name: str) -> Value:
    members = members_of(owner.cls)
    found = _on_class(owner.cls, name)
    if name == "value" and found is vars(enum.Enum)["value"]:
        cases = [(eq(owner.index, const(at)), each) for at, each in enumerate(members)]
        return first_of(
            [(same, lift(each.value)) for same, each in cases if same is not FALSE] or [(FALSE, NONE)]
        )
    shadowed = any(name in vars(each) for each in members)
    if found is _ABSENT and not shadowed and name not in owner.cls.__members__:
        path.fail()
    if not shadowed and (own := _bound(path, owner, found)):
        return own
    raise UnsupportedError(
        f"`.{name}` of a member of {owner.cls.__name__} cannot be proved.",
        "Compare members with `is`; use `.value`, a method, a @property or a constant table.",
    )


def _of_known(path: Path, owner: Known, name: str) -> Value:
    thing = owner.object
    if isinstance(thing, ModuleType):
        computed = name not in vars(thing) and "__getattr__" in vars(thing) and thing.__name__ != "aswritten"
        if computed or type(thing) is not ModuleType:
            raise UnsupportedError(f"The module {thing.__name__} computes `{name}`.", "Make it a constant.")
        return lift(getattr(thing, name)) if hasattr(thing, name) else path.fail()
    if isinstance(thing, type) and (issubclass(thing, enum.Enum) or is_record(thing)):
        if not hasattr(thing, name):
            path.fail()
        if issubclass(thing, enum.Enum) and name in thing.__members__:
            return lift(thing[name])
        found = inspect.getattr_static(thing, name)
        return (
            Known(found)
            if isinstance(found, FunctionType)
            else _class_level(thing, found) or _constant(found)
        )
    raise UnsupportedError(
        f"`{thing.__name__}.{name}` cannot be proved.",
        "Keep constants in the module, an Enum or a dataclass.",
    )
