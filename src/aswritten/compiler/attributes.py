"""Fields, properties and methods."""

import enum
import inspect
import itertools
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from types import FunctionType, ModuleType
from typing import Any

from aswritten.authoring.classes import fields_of, is_record, members_of, written_method
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import formatting, methods, texts
from aswritten.compiler.heap import holds_mutable
from aswritten.compiler.merging import first_of
from aswritten.compiler.methods import model_of
from aswritten.compiler.numbers import number_of
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    NONE,
    UNBOUND,
    Closure,
    Flags,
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
    Text,
    Truth,
    Unreadable,
    Value,
    class_of,
    lift,
    options_of,
)
from aswritten.compiler.syntax import need_constant
from aswritten.terms.terms import FALSE, const, eq, or_

_CLASSES: dict[type, tuple[type, ...]] = {
    Truth: (bool,),
    Number: (int, Fraction),
    Range: (range,),
    Method: (FunctionType,),
}
_ABSENT = object()
_cached = lru_cache(maxsize=512)(cache)
"""A cached_property is held to what a function under @cache may do."""


def attribute(path: Path, name: str, owner: Value) -> Value:
    if isinstance(owner, Float | Kept | Unreadable):
        owner.refuse()
    if isinstance(owner, Closure | Partial):
        raise UnsupportedError(f"`.{name}` of a function cannot be proved.", "Use a constant table.")
    if name == "__class__":
        return path.call(Known(type), [owner], {})
    cls = owner.object if isinstance(owner, Known) and isinstance(owner.object, type) else None
    if cls and (name == "__name__" or (name == "__members__" and issubclass(cls, enum.Enum))):
        return lift(getattr(cls, name))
    if name.startswith("__") and name != "__getitem__" and not written_method(cls or class_of(owner), name):
        raise UnsupportedError(
            f"`{name}` is a special or private name.", "Use a name without two underscores."
        )
    if isinstance(owner, Known) and owner != NONE:
        return _of_known(path, owner, name)
    classes = _CLASSES.get(type(owner)) or (getattr(owner, "cls", type(None)),)
    if isinstance(owner, Record | Items) and is_record(owner.cls) and name in fields_of(owner.cls):
        field = (owner.fields if isinstance(owner, Record) else owner.values)[
            fields_of(owner.cls).index(name)
        ]
        unset = or_(*(guard for guard, each in options_of(field) if each == UNBOUND))
        path.refuse_if(unset, f"`.{name}` can be read before it is set.", "Set it first.")
        return field
    if isinstance(owner, Member | Flags):
        return _of_member(path, owner, name)
    if isinstance(owner, Text):
        return formatting.method_named(name, owner) if hasattr(str, name) else path.fail(AttributeError)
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


def inherited(path: Path, within: object, name: str, owner: Value) -> Value:
    """`super().name`, in a method of the class `within`."""
    if not (isinstance(owner, Record | Member) and within in owner.cls.__mro__):
        raise UnsupportedError("`super()` cannot be proved here.", "Name the base: Base.method(self).")
    later = owner.cls.__mro__[owner.cls.__mro__.index(within) + 1 :]
    base = next((each for each in later if name in vars(each)), None) or path.fail(AttributeError)
    if name == "__init__" and base is object:
        return Partial(_initialise_nothing, (), {})
    found = vars(base)[name]
    return (type(found) is not cached_property and _bound(path, owner, found)) or _constant(found)


def _initialise_nothing(path: Path) -> Value:
    return NONE


def _on_class(cls: type, name: str) -> Any:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), _ABSENT)


def _constant(thing: object) -> Value:
    if hasattr(type(thing), "__get__"):
        raise UnsupportedError(f"A {type(thing).__name__} cannot be proved.", "Use a method or a @property.")
    return lift(thing)


def _bound(path: Path, owner: Record | Items | Member | Flags, thing: object) -> Value | None:
    """A method or property that the author wrote."""
    if type(thing) is property and isinstance(thing.fget, FunctionType):
        return path.call(Known(thing.fget), [owner], {})
    if type(thing) is cached_property and isinstance(thing.func, FunctionType):
        if not owner.cls.__dictoffset__:
            path.fail(TypeError)
        if holds_mutable(owner):
            raise UnsupportedError("A cached_property could keep an old value.", "Write @property.")
        return path.call(Known(_cached(thing.func)), [owner], {})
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


def _of_member(path: Path, owner: Member | Flags, name: str) -> Value:
    found = _on_class(owner.cls, name)
    stored = f"_{name}_" if name in ("name", "value") and found is vars(enum.Enum)[name] else name
    if isinstance(owner, Flags):
        if stored in ("_name_", "_value_"):
            return (
                Number(number_of(owner))
                if "value" in name
                else texts.on_each(path, lambda it: it.name, owner)
            )
        if any(name in vars(each) for each in owner.cls.__members__.values()):
            raise UnsupportedError(f"`.{name}` is set on a Flag's members.", "Use a constant table.")
        return _of_enum_class(path, owner, name)
    members = members_of(owner.cls)
    if type(found) in (property, cached_property) or not any(stored in vars(each) for each in members):
        return _of_enum_class(path, owner, name)

    def of(member: enum.Enum) -> Value:
        return lift(vars(member)[stored]) if stored in vars(member) else _of_enum_class(path, owner, name)

    cases = [(eq(owner.index, const(at)), each) for at, each in enumerate(members)]
    if all(stored in vars(each) for each in members):
        return first_of([(same, of(each)) for same, each in cases if same is not FALSE] or [(FALSE, NONE)])
    return path.choose((same, partial(of, each)) for same, each in cases)


def _of_enum_class(path: Path, owner: Member | Flags, name: str) -> Value:
    """What a member has from its class."""
    found = _on_class(owner.cls, name)
    if name not in owner.cls.__members__:
        if found is _ABSENT:
            path.fail(AttributeError)
        if found is _on_class(str, name):
            return formatting.method_named(name, owner)
        if own := _bound(path, owner, found):
            return own
        if not hasattr(type(found), "__get__"):
            return lift(found)
    elif all(getattr(each, name, None) is owner.cls[name] for each in members_of(owner.cls)):
        return lift(owner.cls[name])
    raise UnsupportedError(
        f"`.{name}` of a member of {owner.cls.__name__} cannot be proved.",
        "Name a member through its class; use `.value`, a method, a @property or a constant table.",
    )


def _of_known(path: Path, owner: Known, name: str) -> Value:
    thing = owner.object
    if thing is str and hasattr(str, name) and name != "maketrans":
        return formatting.method_named(name)
    if (thing, name) in ((dict, "fromkeys"), (itertools.chain, "from_iterable")):
        return Known(getattr(thing, name))
    if (
        thing in (set, frozenset, list, tuple, dict)
        and name in methods.METHODS[thing]
        and hasattr(thing, name)
    ):
        return Partial(partial(methods.unbound, thing, name), (), {})
    if isinstance(thing, ModuleType):
        computed = name not in vars(thing) and "__getattr__" in vars(thing) and thing.__name__ != "aswritten"
        if computed or type(thing) is not ModuleType:
            raise UnsupportedError(f"The module {thing.__name__} computes `{name}`.", "Make it a constant.")
        need_constant(vars(thing), name)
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
