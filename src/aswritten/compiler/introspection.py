"""Functions that look at a value's class or fields, or copy it; and the module `operator`."""

import abc
import ast
import copy
import dataclasses
import enum
import inspect
import operator
import typing
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial, reduce
from types import MappingProxyType, UnionType
from typing import Any

from aswritten.authoring.classes import fields_of, is_record
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import dicts, methods
from aswritten.compiler.attributes import attribute
from aswritten.compiler.comparisons import compare, truth
from aswritten.compiler.heap import GLOBAL_IN_STATE, holds_mutable, parts_of
from aswritten.compiler.operators import binary, subscript, unary
from aswritten.compiler.paths import Path
from aswritten.compiler.special_methods import written
from aswritten.compiler.symbolic_values import (
    NONE,
    UNBOUND,
    Closure,
    Dict,
    Either,
    Items,
    Kept,
    Known,
    Method,
    Number,
    Partial,
    Record,
    Set,
    Stream,
    Truth,
    Value,
    class_of,
    constants_of,
    fixed,
    is_mutable,
    lift,
    lifted,
    options_of,
)
from aswritten.terms.limits import meter
from aswritten.terms.terms import TRUE, Term, and_, const, not_, or_


def _classes_of(value: Value) -> list[tuple[Term, type]]:
    if isinstance(value, Number):
        return [(value.fraction, Fraction), (not_(value.fraction), int)]
    cls = class_of(value)
    if cls is object or isinstance(value, Kept | Method) or issubclass(cls, Stream):
        raise UnsupportedError("The class of a function or an iterator is tested.", "Leave it out.")
    return [(TRUE, cls)]


def need_exact_class(path: Path, value: Value) -> None:
    if _is_proxy(path, value):
        raise UnsupportedError(
            "The class of a MappingProxyType is tested.", "Give the table a type of its own."
        )


def _is_proxy(path: Path, value: Value) -> bool:
    """A constant Dict may stand for a MappingProxyType. Only with the heap on is its origin known."""
    if not isinstance(value, Dict):
        return False
    path.heap.need()
    return any(each is value and type(it) is MappingProxyType for it, each in (lifted.get() or {}).values())


def _is_instance(path: Path, value: Value, named: Value, /) -> Value:
    def test(option: Value, classes: Value) -> Value:
        if isinstance(classes, Items) and classes.cls is tuple:
            return Truth(
                or_(*(and_(guard, truth(_is_instance(path, option, each))) for guard, each in classes.pairs))
            )
        wanted = classes.object if isinstance(classes, Known) else None
        kinds = typing.get_args(wanted) if isinstance(wanted, UnionType) else (wanted,)
        if not all(type(each) in (type, abc.ABCMeta, enum.EnumType) for each in kinds):
            raise UnsupportedError(
                "`isinstance` is given something other than plain classes.", "Name a class."
            )
        seen = option.cls if isinstance(option, Dict) else dict
        if any(issubclass(seen, each) != issubclass(MappingProxyType, each) for each in kinds):
            need_exact_class(path, option)
        return Truth(or_(*(same for same, cls in _classes_of(option) if issubclass(cls, kinds))))

    return path.each(test, value, named)


def is_callable(value: Value) -> bool:
    if isinstance(value, Known):
        return callable(value.object)
    return isinstance(value, Closure | Method | Partial) or bool(written(value, "__call__"))


def _partial(path: Path, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    path.fail_if(or_(*(guard for guard, each in options_of(function) if not is_callable(each))), TypeError)
    return Partial(function, arguments, keywords)


def _for_each_name(path: Path, name: Value, compute: Callable[[str], Value]) -> Value:
    cases = constants_of(name)
    if cases is None or not all(isinstance(each, str) for _, each in cases):
        raise UnsupportedError(
            "The name of this attribute is not known.", "Take it from a Literal or an Enum."
        )
    return path.choose(
        (same, partial(path.if_reached, partial(compute, str.__str__(each)))) for same, each in cases
    )


def _has(owner: Value, name: str) -> bool:
    if owner == NONE:
        return hasattr(None, name)
    if not (isinstance(owner, Record | Items) and is_record(owner.cls)):
        raise UnsupportedError("Only a record can be asked whether it has an attribute.", "Use isinstance.")
    fields = dict(zip(fields_of(owner.cls), parts_of(owner)))
    unset = name in fields and any(option == UNBOUND for _, option in options_of(fields[name]))
    held = None if name in fields else inspect.getattr_static(owner.cls, name, None)
    if unset or inspect.isdatadescriptor(held) or isinstance(held, cached_property):
        raise UnsupportedError(f"`{name}` may or may not be there.", "Read it directly.")
    return name in fields or any(name in vars(base) for base in owner.cls.__mro__)


def _get_attribute(path: Path, owner: Value, name: Value, default: Value | None = None, /) -> Value:
    def read(each: str, option: Value) -> Value:
        return attribute(path, each, option) if default is None or _has(option, each) else default

    return _for_each_name(path, name, lambda each: path.each(partial(read, each), owner))


def _has_attribute(path: Path, owner: Value, name: Value, /) -> Value:
    return _for_each_name(path, name, lambda each: path.each(lambda it: lift(_has(it, each)), owner))


def _set_attribute(path: Path, owner: Value, name: Value, value: Value, /) -> Value:
    def write(each: str) -> Value:
        return path.each(lambda option: methods.set_attribute(path, option, each, value), owner)

    return _for_each_name(path, name, write)


def _copy(path: Path, value: Value, /) -> Value:
    def copied(option: Value) -> Value:
        if isinstance(option, Kept | Method | Partial):
            raise UnsupportedError("An iterator or a method is copied.", "Copy the list or the object.")
        path.fail_if(const(_is_proxy(path, option)), TypeError)
        return replace(option) if isinstance(option, Items | Set | Dict | Record) else option

    return path.each(copied, value)


def _deep_copy(path: Path, value: Value, /) -> Value:
    """An object that stands in two places has one copy."""
    path.refuse_if(path.heap.shared_with_state(value), *GLOBAL_IN_STATE)
    copies: dict[int, Value] = {}

    def copied(each: Value) -> Value:
        meter.count()
        if id(each) not in copies:
            if isinstance(each, Either):
                copies[id(each)] = Either(tuple((guard, copied(option)) for guard, option in each.options))
                return copies[id(each)]
            new = _copy(path, each)
            if isinstance(new, Record):
                new = replace(new, fields=tuple(map(copied, new.fields)))
            elif isinstance(new, Items | Dict):
                new = replace(new, values=tuple(map(copied, new.values)))
            copies[id(each)] = path.heap.adopt(new)
        return copies[id(each)]

    return copied(value)


def _as_plain(as_dict: bool, path: Path, record: Value, /) -> Value:
    def plain(option: Value) -> Value:
        if not (isinstance(option, Record) and dataclasses.is_dataclass(option.cls)):
            path.fail(TypeError)
        pending = list(option.fields)
        for each in pending:
            pending += parts_of(each)
            if isinstance(each, Record) or is_mutable(each):
                raise UnsupportedError(
                    "A record that holds records or lists is converted.", "Name its fields."
                )
        return (
            dicts.of_keywords(dict(zip(fields_of(option.cls), option.fields)))
            if as_dict
            else fixed(option.fields)
        )

    return path.each(plain, record)


def _getter(read: Callable[[Path, Value, Value], Value], path: Path, first: Value, /, *more: Value) -> Value:
    def get(path: Path, owner: Value, /) -> Value:
        values = [read(path, owner, each) for each in (first, *more)]
        return fixed(values) if more else values[0]

    if holds_mutable(fixed([first, *more])):
        raise UnsupportedError("A mutable value is used as a key.", "Use a tuple or a frozenset.")
    return Partial(get, (), {})


def _dotted(path: Path, owner: Value, name: Value) -> Value:
    def follow(each: str) -> Value:
        return reduce(
            lambda found, part: path.each(partial(attribute, path, part), found), each.split("."), owner
        )

    return _for_each_name(path, name, follow)


def _item(path: Path, owner: Value, key: Value, /) -> Value:
    return path.each(lambda each: subscript(path, each, key), owner)


def _compared(how: ast.cmpop, path: Path, a: Value, b: Value, /) -> Value:
    return Truth(compare(path, how, a, b))


def _operation(how: Any, path: Path, *operands: Value) -> Value:
    path.fail_if(const(len(operands) != 1 + isinstance(how, ast.operator)), TypeError)
    return binary(path, how, *operands) if len(operands) == 2 else unary(path, how, *operands)


_OPERATIONS = {
    "add": ast.Add, "sub": ast.Sub, "mul": ast.Mult, "truediv": ast.Div, "floordiv": ast.FloorDiv,
    "mod": ast.Mod, "pow": ast.Pow, "and_": ast.BitAnd, "or_": ast.BitOr, "xor": ast.BitXor,
    "neg": ast.USub, "pos": ast.UAdd, "not_": ast.Not,
}  # fmt: skip
_COMPARISONS = {"eq": ast.Eq, "ne": ast.NotEq, "lt": ast.Lt, "le": ast.LtE, "gt": ast.Gt, "ge": ast.GtE}
FUNCTIONS: dict[Any, Callable[..., Value]] = {
    isinstance: _is_instance,
    getattr: _get_attribute,
    hasattr: _has_attribute,
    setattr: _set_attribute,
    copy.copy: _copy,
    copy.deepcopy: _deep_copy,
    dataclasses.asdict: partial(_as_plain, True),
    dataclasses.astuple: partial(_as_plain, False),
    typing.cast: lambda path, _, value, /: value,
    partial: _partial,
    pow: lambda path, base, exponent, /: binary(path, ast.Pow(), base, exponent),
    operator.itemgetter: partial(_getter, _item),
    operator.attrgetter: partial(_getter, _dotted),
    operator.getitem: _item,
    **{getattr(operator, name): partial(_operation, how()) for name, how in _OPERATIONS.items()},
    **{getattr(operator, name): partial(_compared, how()) for name, how in _COMPARISONS.items()},
}
