"""Fields, properties and methods."""

import ast
import enum
import inspect
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from types import FunctionType, MethodDescriptorType, ModuleType
from typing import Any

from aswritten.authoring.classes import fields_of, is_record, members_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import sequences, sets
from aswritten.compiler.comparisons import matches
from aswritten.compiler.numbers import integer
from aswritten.compiler.operators import looked_up
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    NONE,
    Dict,
    Items,
    KeyStream,
    Known,
    Member,
    Method,
    Number,
    Range,
    Record,
    Set,
    Stream,
    Truth,
    Value,
    first_of,
    fixed,
    lift,
)
from aswritten.terms import terms
from aswritten.terms.terms import FALSE, and_, const, eq, lt, not_, or_

_SET_OPERATORS: dict[str, type[ast.operator]] = {
    "union": ast.BitOr,
    "intersection": ast.BitAnd,
    "difference": ast.Sub,
    "symmetric_difference": ast.BitXor,
}
_METHODS: dict[type, tuple[str, ...]] = {
    Items: ("count", "index", "_replace"),
    Range: ("count", "index"),
    Dict: ("get", "keys", "values", "items"),
    Set: (*_SET_OPERATORS, "issubset", "issuperset", "isdisjoint"),
}
_CLASSES: dict[type, tuple[type, ...]] = {
    Truth: (bool,),
    Number: (int, Fraction),
    Range: (range,),
    Dict: (dict,),
    Method: (FunctionType,),
}
_ABSENT = object()


def attribute(path: Path, name: str, owner: Value) -> Value:
    if name.startswith("__"):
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
        path.fail()
    if isinstance(owner, Record | Items) and is_record(owner.cls) and (own := _bound(path, owner, found[0])):
        return own
    if name in _METHODS.get(type(owner), ()) and isinstance(found[0], MethodDescriptorType | FunctionType):
        return Method(owner, name)
    if isinstance(owner, Record | Items) and is_record(owner.cls):
        return _constant(found[0])
    if isinstance(owner, Number | Truth | Range):
        raise UnsupportedError(
            f"`.{name}` of a number or range cannot be proved.", "Write it with arithmetic."
        )
    raise UnsupportedError(
        f"`.{name}` of a {classes[0].__name__} cannot be proved.",
        "Nothing may be changed in place: build a new value, with + or a comprehension.",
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
            if (thing.__module__, thing.__name__) == ("collections", "_replace")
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


def call_method(
    path: Path, owner: Value, name: str, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    """A method of a built-in type."""
    match owner, name, arguments:
        case Items() as items, "_replace", []:
            names = fields_of(items.cls)
            path.fail_if(const(not set(keywords) <= set(names)))
            return fixed(map(keywords.get, names, items.values), items.cls)
        case _ if keywords:
            pass
        case Items() | Range(), "count", [value]:
            return Number(terms.count(*matches(sequences.iterate(path, owner), value)))
        case Items() | Range(), "index", [value, *ends] if len(ends) <= 2 * isinstance(owner, Items):
            return _index(path, sequences.packed(sequences.iterate(path, owner)), value, ends)
        case Dict() as table, "get", [key, *default] if len(default) < 2:
            return looked_up(path, table, key, default[0] if default else NONE)
        case Dict() as table, "keys" | "values" | "items", []:
            rows = {
                "keys": table.keys,
                "values": table.values,
                "items": map(fixed, zip(table.keys, table.values)),
            }
            return fixed(rows[name], Stream if name == "values" else KeyStream)
        case Set(), "union" | "intersection" | "difference", _:
            for other in arguments:
                owner = path.each(lambda own, theirs: _set_method(path, own, name, theirs), owner, other)
            return owner
        case Set() as own, _, [other]:
            return path.each(partial(_set_method, path, own, name), other)
    raise UnsupportedError(f"`.{name}` cannot be proved with these arguments.", "Give it one, by position.")


def _index(path: Path, items: Items, value: Value, ends: Sequence[Value]) -> Value:
    found = matches(items, value)
    for end, is_start in zip(ends, (True, False)):
        at = sequences.from_front(integer(path, end), sequences.length(items))
        before = [lt(const(n), at) for n in range(len(found))]
        found = [and_(same, not_(early) if is_start else early) for same, early in zip(found, before)]
    path.fail_if(not_(or_(*found)))
    return first_of([(same, lift(at)) for at, same in enumerate(found)])


def _set_method(path: Path, own: Set, name: str, other: Value) -> Value:
    theirs = sets.gathered(path, sequences.iterate(path, other, any_order=True).pairs, frozenset)
    if name in _SET_OPERATORS:
        return sets.combined(_SET_OPERATORS[name], own, theirs)
    if name == "isdisjoint":
        return Truth(not_(sets.has_members(sets.combined(ast.BitAnd, own, theirs))))
    return Truth(sets.is_subset(own, theirs) if name == "issubset" else sets.is_subset(theirs, own))
