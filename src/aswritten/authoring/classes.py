"""Accepts a user's class only if Python alone decides how it is built, compared and converted to bool."""

import collections
import dataclasses
import enum
import gc
import reprlib
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from types import FunctionType, MappingProxyType, MemberDescriptorType
from typing import Any, TypeVar, cast

from aswritten.authoring.unsupported import UnsupportedError

_GENERATED_IN = {"<string>", dataclasses.__file__, reprlib.__file__, collections.__file__, enum.__file__}
_BOOKKEEPING = {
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
    "__module__",
    "__orig_bases__",
    "__qualname__",
    "__slotnames__",
    "__slots__",
    "__static_attributes__",
    "__weakref__",
}
_TUPLE_FIELD = type(vars(collections.namedtuple("_", "field"))["field"])
_SHARED = {"__new__", "__getstate__", "__setstate__", "__replace__"}
"""Python generates each other special method for one class, and names it so."""
_ENUM_TEXT = {"__format__", "__str__", "__repr__", "__reduce_ex__", "__new_member__"}


F = TypeVar("F", bound=Callable[..., Any])


def cached(function: F) -> F:
    """`functools.cache`, keeping the signature."""
    return cast(F, cache(function))


def is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


def is_record(cls: type) -> bool:
    return dataclasses.is_dataclass(cls) or is_named_tuple(cls)


@cached
def members_of(cls: type[enum.Enum]) -> tuple[enum.Enum, ...]:
    """The members of an Enum or IntEnum, without aliases."""
    mixed_in = vars(cls).get("_member_type_", object)
    if issubclass(cls, enum.Flag) or mixed_in not in (object, int) or type(cls) is not enum.EnumType:
        raise UnsupportedError(
            f"{cls.__name__} is neither a plain Enum nor an IntEnum.",
            "Derive it from Enum or IntEnum alone; for flags use a frozenset of an Enum.",
        )
    _refuse_own_dunders(cls)
    members = tuple(cls)
    if not members:
        raise UnsupportedError(f"{cls.__name__} has no members.", "Give it at least one.")
    renamed = any(each.name != each._name_ for each in members)
    if renamed or any(value != each._value_ for value, each in cls._value2member_map_.items()):
        raise UnsupportedError(
            f"{cls.__name__} changes the name or the value of a member.",
            "Use a property with a name of its own.",
        )
    return members


@cached
def fields_of(cls: type[Any]) -> tuple[str, ...]:
    """The field names of a frozen dataclass or a NamedTuple."""
    name = cls.__name__
    if type(cls) is not type:
        raise UnsupportedError(f"{name} has a metaclass.", "Use a plain frozen dataclass.")
    _refuse_own_dunders(cls)
    if is_named_tuple(cls):
        if cls.__bases__ != (tuple,) or dataclasses.is_dataclass(cls):
            raise UnsupportedError(f"{name} extends a NamedTuple.", "Derive it from NamedTuple alone.")
        if changed := [each for each in cls._fields if type(vars(cls).get(each)) is not _TUPLE_FIELD]:
            raise UnsupportedError(f"{name}.{changed[0]} is not an ordinary field.", "Leave it as declared.")
        return tuple(cls._fields)
    options = vars(cls).get("__dataclass_params__")
    plain_bases = all(dataclasses.is_dataclass(base) for base in cls.__mro__[:-1])
    if not (options and options.frozen and options.eq and options.init and plain_bases):
        raise UnsupportedError(
            f"{name} is not a frozen dataclass that is built and compared by its fields.",
            "Write @dataclass(frozen=True), without eq=False, init=False or bases that are no dataclasses.",
        )
    fields = dataclasses.fields(cls)
    if cls.__init__.__code__.co_argcount + cls.__init__.__code__.co_kwonlyargcount > len(fields) + 1:
        raise UnsupportedError(f"{name} has an InitVar.", "Use an ordinary field.")
    for field in fields:
        shadow = next((vars(base)[field.name] for base in cls.__mro__ if field.name in vars(base)), None)
        computed = hasattr(type(shadow), "__get__") and not isinstance(shadow, MemberDescriptorType)
        if not (field.compare and field.init) or computed:
            raise UnsupportedError(
                f"{name}.{field.name} is not an ordinary field.",
                "Remove compare=False or init=False; give a derived value a property of another name.",
            )
    return tuple(field.name for field in fields)


def field_values(record: Any) -> list[object]:
    """The values of a record's fields. A record that holds anything more or less is refused."""
    cls = type(record)
    names = fields_of(cls)
    extra = [name for name in getattr(record, "__dict__", ()) if name not in names]
    extra = [name for name in extra if not isinstance(getattr(cls, name, None), cached_property)]
    if extra or (is_named_tuple(cls) and len(record) != len(names)):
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


def _refuse_own_dunders(cls: type) -> None:
    for base in cls.__mro__:
        if base.__module__ in ("builtins", "enum"):
            continue
        for name, attribute in vars(base).items():
            if not (name.startswith("__") and name.endswith("__")) or name in _BOOKKEEPING:
                continue
            function = getattr(attribute, "__func__", attribute)
            if isinstance(function, FunctionType):
                own = function.__qualname__.split(".")[-2:] == [base.__name__, name]
                generated = function.__code__.co_filename in _GENERATED_IN and name != "__post_init__"
                generated &= own or name in _SHARED or name in _ENUM_TEXT
            else:
                generated = issubclass(cls, enum.Enum) and name in _ENUM_TEXT
            # Enum moves a class's own __new__ to this name.
            if not generated or (name == "__new_member__" and isinstance(function, FunctionType)):
                raise UnsupportedError(
                    f"{cls.__name__} defines its own {name}.",
                    "Use a method or property with an ordinary name, and bounds on the fields' types.",
                )
