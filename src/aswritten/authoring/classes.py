"""Accepts a user's class only if the prover can follow how it is built, read and compared."""

import abc
import collections
import dataclasses
import enum
import fractions
import functools
import gc
import inspect
import reprlib
import sys
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from types import FunctionType, MappingProxyType, MemberDescriptorType
from typing import Any, Generic, TypeVar, cast

from aswritten.authoring.initialisers import attributes_set_by, only_validates
from aswritten.authoring.unsupported import UnsupportedError

_GENERATED_IN = {"<string>", dataclasses.__file__, reprlib.__file__, collections.__file__, enum.__file__}
_BOOKKEEPING = {
    "__abstractmethods__",
    "__annotate__",
    "__annotate_func__",
    "__annotations__",
    "__annotations_cache__",
    "__aswritten__",
    "__aswritten_annotations__",
    "__classdictcell__",
    "__dataclass_fields__",
    "__dataclass_params__",
    "__dict__",
    "__doc__",
    "__firstlineno__",
    "__match_args__",
    "__final__",
    "__module__",
    "__orig_bases__",
    "__parameters__",
    "__qualname__",
    "__slotnames__",
    "__slots__",
    "__static_attributes__",
    "__type_params__",
    "__weakref__",
}
_TUPLE_FIELD = type(vars(collections.namedtuple("_", "field"))["field"])
_SHARED = {"__new__", "__getstate__", "__setstate__", "__replace__"}
"""Python generates each other special method for one class, and names it so."""
_ENUM_TEXT = {"__format__", "__str__", "__repr__", "__reduce_ex__", "__new_member__"}
_ORDER = {"__lt__", "__le__", "__gt__", "__ge__"}
_OPERATORS = ("add", "sub", "mul", "floordiv", "truediv", "mod", "and", "or", "xor")
_ARITHMETIC = {"__neg__", "__abs__", *(f"__{side}{name}__" for name in _OPERATORS for side in ("", "r"))}
_OF_ANY_CLASS = {
    *_ORDER,
    *_ARITHMETIC,
    *("__init__", "__str__", "__repr__", "__format__"),
    *("__int__", "__bool__", "__len__", "__contains__", "__getitem__"),
}
"""The special methods that the prover follows."""
_OF_RECORDS = {*_OF_ANY_CLASS, "__post_init__", "__eq__", "__ne__", "__hash__", "__iter__", "__call__"}
_OF_MIXED_CLASSES = {"__init__", "__str__", "__repr__"}
"""A class that is also an int, a str or a Flag must behave as one."""


F = TypeVar("F", bound=Callable[..., Any])


def cached(function: F) -> F:
    """`functools.cache`, keeping the signature."""
    return cast(F, cache(function))


def is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


@cached
def is_record(cls: type) -> bool:
    """Whether it is a dataclass, a named tuple, or a simple class: one whose bases are all the author's."""
    if dataclasses.is_dataclass(cls) or is_named_tuple(cls):
        return True
    own = authored(cls)
    return bool(own) and set(cls.__mro__) <= {*own, object, abc.ABC, Generic}


def authored(cls: type) -> list[type]:
    """The class and its bases, without those of Python's own library and of this toolkit."""
    packages = {base: str(base.__module__).partition(".")[0] for base in cls.__mro__}
    return [
        base for base, name in packages.items() if name not in sys.stdlib_module_names and name != "aswritten"
    ]


def is_plain_key(cls: type) -> bool:
    """Whether equal values of a class are alike in all, so that a set or dict can be said to hold one."""
    if not dataclasses.is_dataclass(cls):
        return not is_record(cls) or is_named_tuple(cls)
    written = written_method(cls, "__eq__") or written_method(cls, "__hash__")
    options = vars(cls).get("__dataclass_params__")
    return bool(options and options.frozen and options.eq and not written) and all(
        field.compare for field in dataclasses.fields(cls)
    )


def is_frozen(cls: type) -> bool:
    return is_named_tuple(cls) or getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)


@cached
def written_method(cls: type, name: str) -> FunctionType | None:
    """The special method that the class has by this name, if the author wrote it."""
    found = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
    generated = _GENERATED_IN | {functools.__file__, fractions.__file__}
    return found if isinstance(found, FunctionType) and found.__code__.co_filename not in generated else None


@cached
def members_of(cls: type[enum.Enum]) -> tuple[enum.Enum, ...]:
    """The members of an Enum, without aliases. Those of a Flag are its single bits."""
    mixed_in, is_flag = vars(cls).get("_member_type_", object), issubclass(cls, enum.Flag)
    if mixed_in not in ((object, int) if is_flag else (object, int, str)) or type(cls) is not enum.EnumType:
        raise UnsupportedError(
            f"{cls.__name__} is not an Enum, IntEnum, StrEnum, Flag or IntFlag.",
            "Derive it from one of those alone.",
        )
    _refuse_other_dunders(cls, _OF_ANY_CLASS if mixed_in is object and not is_flag else _OF_MIXED_CLASSES)
    members = tuple(cls)
    if not members:
        raise UnsupportedError(f"{cls.__name__} has no members.", "Give it at least one.")
    if is_flag:
        bits = sum(each._value_ for each in members)
        if any(each._value_ & ~bits for each in (*cls.__members__.values(), ~cls(0))):  # type: ignore[operator]
            raise UnsupportedError(
                f"{cls.__name__} has a bit with no name of its own.", "Use auto() for each."
            )
    values = {} if is_flag else cls._value2member_map_
    renamed = any(each.name != each._name_ for each in members)
    # Members are told apart by `==`, which for an int or a str does not look at the value.
    recoded = mixed_in is not object and any(each != each._value_ for each in members)
    if renamed or recoded or any(value != each._value_ for value, each in values.items()):
        raise UnsupportedError(
            f"{cls.__name__} changes the name or the value of a member.",
            "Use a property with a name of its own.",
        )
    return members


@cached
def fields_of(cls: type[Any]) -> tuple[str, ...]:
    """The field names of a record. Those of a simple class are the attributes that `__init__` sets."""
    name = cls.__name__
    if type(cls) not in (type, abc.ABCMeta):
        raise UnsupportedError(f"{name} has a metaclass.", "Use a plain dataclass.")
    _refuse_other_dunders(cls, {*_ARITHMETIC, "__str__", "__repr__"} if is_named_tuple(cls) else _OF_RECORDS)
    if is_named_tuple(cls):
        if dataclasses.is_dataclass(cls) or set(cls.__mro__) - {*authored(cls), cls, tuple, Generic, object}:
            raise UnsupportedError(f"{name} is a named tuple and more.", "Derive it from NamedTuple alone.")
        if sum("_fields" in vars(base) for base in cls.__mro__) > 1:
            raise UnsupportedError(f"{name} has two lists of fields.", "Derive it from NamedTuple alone.")
        if changed := [each for each in cls._fields if type(getattr(cls, each)) is not _TUPLE_FIELD]:
            raise UnsupportedError(f"{name}.{changed[0]} is not an ordinary field.", "Leave it as declared.")
        return tuple(cls._fields)
    if dataclasses.is_dataclass(cls):
        names = _dataclass_fields(cls)
    else:
        names = tuple(attributes_set_by(initialisers(cls)))
    for field in names:
        shadow = next((vars(base)[field] for base in cls.__mro__ if field in vars(base)), None)
        if not cls.__dictoffset__ and not isinstance(shadow, MemberDescriptorType):
            raise UnsupportedError(f"{name}.{field} has no slot.", "Add it to __slots__.")
        intercepts = any(hasattr(type(shadow), each) for each in ("__get__", "__set__"))
        if field.startswith("__") or (intercepts and not isinstance(shadow, MemberDescriptorType)):
            raise UnsupportedError(
                f"{name}.{field} is not an ordinary field.",
                "Give it a name that no property has, and that starts with one underscore at most.",
            )
    return names


def initialisers(cls: type) -> list[FunctionType]:
    """The `__init__` that the author wrote for the class and for each base, the bases' first."""
    return list(dict.fromkeys(filter(None, (written_method(base, "__init__") for base in cls.__mro__[::-1]))))


def _dataclass_fields(cls: type[Any]) -> tuple[str, ...]:
    name, fields = cls.__name__, dataclasses.fields(cls)
    declared = [
        vars(base)["__dataclass_params__"] for base in cls.__mro__ if "__dataclass_params__" in vars(base)
    ]
    foreign = set(cls.__mro__) - {*authored(cls), cls, object, abc.ABC, Generic}
    if foreign or initialisers(cls) or not all(options.init for options in declared):
        raise UnsupportedError(
            f"{name} is a dataclass that is not built from its fields alone.",
            "Remove init=False, its own __init__, and bases that come from a library.",
        )
    for field in fields:
        owner = next((base for base in cls.__mro__ if field.name in inspect.get_annotations(base)), cls)
        if "__dataclass_fields__" not in vars(owner):
            raise UnsupportedError(
                f"{owner.__name__} is no dataclass, so Python ignores its declaration of {field.name}.",
                f"Put @dataclass above {owner.__name__}.",
            )
        # No __init__ stores such a default, so an object reads it from its class.
        unstored = not field.init and field.default is not dataclasses.MISSING
        held = inspect.getattr_static(cls, field.name, None)
        if unstored and held is not field.default and not isinstance(held, MemberDescriptorType):
            raise UnsupportedError(
                f"{name}.{field.name} hides the default of a field with init=False.",
                "Declare the field again with its new default, or make it a ClassVar.",
            )
        if field.hash and not field.compare:
            raise UnsupportedError(f"{name}.{field.name} is hashed but not compared.", "Remove hash=True.")
    code = cls.__init__.__code__
    if code.co_argcount + code.co_kwonlyargcount > sum(field.init for field in fields) + 1:
        raise UnsupportedError(f"{name} has an InitVar.", "Use an ordinary field.")
    return tuple(field.name for field in fields)


def post_init_of(cls: type[Any]) -> FunctionType | None:
    """The `__post_init__` that building a dataclass runs."""
    runs = dataclasses.is_dataclass(cls) and "__post_init__" in cls.__init__.__code__.co_names
    return written_method(cls, "__post_init__") if runs else None


@cached
def validator_of(cls: type) -> FunctionType | None:
    """The method that raises where fields do not make a valid record. It may also be a plain `__init__`."""
    if dataclasses.is_dataclass(cls):
        method = post_init_of(cls)
        return method if method and only_validates(method, ()) else None
    methods = initialisers(cls)
    return methods[0] if len(methods) == 1 and only_validates(methods[0], fields_of(cls)) else None


@cached
def derivers_of(cls: type) -> tuple[FunctionType, ...]:
    """The methods that build a record, if they do more to its fields than copy and check them."""
    if dataclasses.is_dataclass(cls):
        return (method,) if (method := post_init_of(cls)) and not validator_of(cls) else ()
    methods = initialisers(cls)
    return () if all(each.parameter for each in attributes_set_by(methods).values()) else tuple(methods)


def validate(record: Any) -> None:
    """Raise what the record's class would raise on building it from its fields."""
    cls = type(record)
    if (method := validator_of(cls)) and dataclasses.is_dataclass(cls):
        method(record)
    elif method:
        method(object.__new__(cls), **dict(zip(fields_of(cls), field_values(record))))


def assembled(cls: type[Any], fields: Mapping[str, object]) -> Any:
    """A record with these fields, made without running any of the author's code."""
    if is_named_tuple(cls):
        return cls(**fields)
    record = object.__new__(cls)
    for name, value in fields.items():
        object.__setattr__(record, name, value)
    return record


def field_values(record: Any) -> list[object]:
    """The values of a record's fields. A record that holds anything more or less is refused."""
    cls = type(record)
    names = fields_of(cls)
    extra = [name for name in getattr(record, "__dict__", ()) if name not in names]
    extra = [name for name in extra if not isinstance(getattr(cls, name, None), cached_property)]
    lacking = not all(hasattr(record, name) for name in names)
    if extra or lacking or (is_named_tuple(cls) and len(record) != len(names)):
        raise UnsupportedError(
            f"A {cls.__name__} holds other attributes than its fields.", "Make each of them a field."
        )
    return [getattr(record, name) for name in names]


def viewed_dict(table: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """The dict behind a MappingProxyType. Any other mapping may answer for keys that it does not hold."""
    while type(table) is MappingProxyType:
        (table,) = gc.get_referents(table)
    if type(table) not in (dict, collections.OrderedDict):
        raise UnsupportedError(
            f"A view of a {type(table).__name__} cannot be proved.", "Write MappingProxyType(dict(…))."
        )
    return table


def _refuse_other_dunders(cls: type, followed: set[str]) -> None:
    for base in cls.__mro__:
        if base.__module__ in ("builtins", "enum", "abc", "typing"):
            continue
        for name, attribute in vars(base).items():
            if not (name.startswith("__") and name.endswith("__")) or name in _BOOKKEEPING:
                continue
            function = getattr(attribute, "__func__", attribute)
            unhashable = name == "__hash__" and attribute is None and name in followed
            if unhashable or (issubclass(cls, enum.Flag) and attribute is vars(enum.Flag).get(name, cls)):
                continue
            if isinstance(function, FunctionType):
                if name in followed and attribute is written_method(base, name):
                    continue
                own = function.__qualname__.split(".")[-2:] == [base.__name__, name]
                generated = function.__code__.co_filename in _GENERATED_IN and name != "__post_init__"
                derived = function.__code__.co_filename == functools.__file__ and name in _ORDER & followed
                generated &= own or name in _SHARED or name in _ENUM_TEXT
                # Enum moves a class's own __new__ to this name, and has made all members by now.
                generated |= derived or name == "__new_member__"
            else:
                generated = issubclass(cls, enum.Enum) and name in _ENUM_TEXT
            if not generated:
                raise UnsupportedError(
                    f"{cls.__name__} defines its own {name}.",
                    "Give the method an ordinary name, and call it by that name.",
                )
