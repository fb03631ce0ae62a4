"""Python values whose contents are terms, and the merging of two into one that is either."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NoReturn

from aswritten.authoring.classes import (
    field_values,
    is_named_tuple,
    is_record,
    members_of,
    viewed_dict,
)
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.terms.limits import meter, need_few_items
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, ite, lt, not_, or_


@dataclass(frozen=True, slots=True)
class Truth:
    term: Term


@dataclass(frozen=True, slots=True)
class Number:
    term: Term
    fraction: Term = FALSE
    """Where it is a Fraction, not an int."""


@dataclass(frozen=True, slots=True)
class Member:
    cls: type[Enum]
    index: Term


@dataclass(frozen=True, slots=True)
class Record:
    """A frozen dataclass."""

    cls: type[Any]
    fields: tuple["Value", ...]


@dataclass(frozen=True, slots=True)
class Items:
    """A tuple, NamedTuple or list: those of its values, in order, whose guards are true."""

    cls: type[Any]
    guards: tuple[Term, ...]
    values: tuple["Value", ...]
    length: Term | None
    """Known where the values that are present come first."""

    @property
    def pairs(self) -> Iterable[tuple[Term, "Value"]]:
        return zip(self.guards, self.values)


class Stream:
    """The class of Items that can be read only once, such as those of `zip`."""


class KeyStream(Stream):
    """The class of the keys or items of a dict, which `in` looks up by their hash."""


class UnorderedStream(Stream):
    """The class of Items that come from a set."""


@dataclass(frozen=True, slots=True)
class Range:
    start: Term
    step: Term
    length: Term


@dataclass(frozen=True, slots=True)
class Set:
    cls: type[Any]
    """set or frozenset."""
    of: type | None
    """An enum or int; `object` for a constant of other things; None while it is surely empty."""
    members: tuple[tuple[Any, Term], ...]


@dataclass(frozen=True, slots=True)
class Dict:
    """A dict with constant keys."""

    keys: tuple["Value", ...]
    values: tuple["Value", ...]


@dataclass(frozen=True, slots=True)
class Known:
    """None, a function, a class or a module."""

    object: Any


@dataclass(frozen=True, slots=True)
class Method:
    owner: "Value"
    function: FunctionType | str
    """A name stands for a method of a built-in type."""


@dataclass(frozen=True, slots=True)
class Unbound:
    pass


@dataclass(frozen=True, slots=True)
class Unreadable:
    """It may lie in a table or a variable, and is refused as soon as anything looks at it."""

    construct: str
    instead: str

    def refuse(self) -> NoReturn:
        raise UnsupportedError(self.construct, self.instead)


@dataclass(frozen=True, slots=True)
class Either:
    """Values of several kinds, of which exactly one has a true guard."""

    options: tuple[tuple[Term, "Value"], ...]


Plain = Truth | Number | Member | Record | Items | Range | Set | Dict | Known | Method
Value = Plain | Unbound | Unreadable | Either

NONE = Known(None)
UNBOUND = Unbound()
TEXT = Unreadable(
    "Text cannot be proved.", "Use an Enum, with a member for each text; write a fraction as Fraction(3, 2)."
)
SET_ORDER = Unreadable(
    "This can depend on the order of a set.",
    "Use sum, any or all; or go through the Enum in its own order: `for x in TheEnum if x in the_set`.",
)


def fixed(values: Iterable[Value], cls: type[Any] = tuple) -> Items:
    return guarded(((TRUE, value) for value in values), cls)


def guarded(pairs: Iterable[tuple[Term, Value]], cls: type[Any]) -> Items:
    kept = [(guard, value) for guard, value in pairs if guard is not FALSE]
    need_few_items(len(kept), "The number of items")
    length = const(len(kept)) if all(guard is TRUE for guard, _ in kept) else None
    return Items(cls, tuple(guard for guard, _ in kept), tuple(value for _, value in kept), length)


def counted(values: Sequence[Value], length: Term, cls: type[Any]) -> Items:
    """The first `length` of the values."""
    items = guarded(((lt(const(at), length), value) for at, value in enumerate(values)), cls)
    return Items(cls, items.guards, items.values, length)


def options_of(value: Value) -> tuple[tuple[Term, Value], ...]:
    return value.options if isinstance(value, Either) else ((TRUE, value),)


def lift(thing: Any) -> Value:
    """A Python object as a value."""
    meter.count()
    cls = type(thing)
    if cls is bool:
        return Truth(const(thing))
    if cls in (int, Fraction):
        return Number(const(thing), const(cls is Fraction))
    if isinstance(thing, Enum):
        return Member(cls, const(members_of(cls).index(thing)))
    if cls is str:
        return TEXT
    if thing is None or isinstance(thing, FunctionType | BuiltinFunctionType | ModuleType | type):
        return Known(thing)
    if cls in (tuple, list, set, frozenset, dict, MappingProxyType):
        need_few_items(len(thing), f"The size of this {cls.__name__}")
    if cls in (tuple, list):
        return fixed(map(lift, thing), cls)
    if cls in (dict, MappingProxyType):
        return Dict(tuple(map(lift, viewed_dict(thing))), tuple(map(lift, thing.values())))
    if cls in (set, frozenset):
        kinds = {type(each) if type(each) is int or isinstance(each, Enum) else object for each in thing}
        of = object if len(kinds) > 1 else next(iter(kinds), None)
        return set_of(cls, of, dict.fromkeys(thing, TRUE))
    if cls is range:
        return Range(
            const(thing.start), const(thing.step), const(max(0, -((thing.start - thing.stop) // thing.step)))
        )
    if is_record(cls):
        return record(cls, map(lift, field_values(thing)))
    raise _unliftable(thing)


def record(cls: type[Any], fields: Iterable[Value]) -> Value:
    return fixed(fields, cls) if is_named_tuple(cls) else Record(cls, tuple(fields))


def _unliftable(thing: object) -> UnsupportedError:
    if isinstance(thing, float | complex):
        return UnsupportedError(
            f"The float {thing} is not exact.", "Write a Fraction, such as Fraction(1, 10)."
        )
    name = getattr(thing, "__name__", type(thing).__name__)
    return UnsupportedError(
        f"`{name}` is not a constant, a plain function or a type that can be proved.",
        "Pass what it would give as a parameter; a roll is a parameter too. Remove other decorators.",
    )


def common_kind(a: type | None, b: type | None) -> type | None:
    """What a set holds that has members of both kinds."""
    if (a and b and a is not b) or object in (a, b):
        raise UnsupportedError("A set can hold the members of one Enum, or small ints.", "Use a tuple.")
    return a or b


def set_of(cls: type[Any], of: type | None, members: dict[Any, Term]) -> Set:
    order = members_of(of) if of and issubclass(of, Enum) else sorted(members, key=int if of is int else repr)
    return Set(
        cls, of, tuple((each, members[each]) for each in order if members.get(each, FALSE) is not FALSE)
    )


def merge(condition: Term, a: Value, b: Value) -> Value:
    """`a if condition else b`."""
    if a is b or condition.op == "const":
        return b if condition is FALSE else a
    meter.count()
    if not isinstance(a, Either) and _kind(a) == _kind(b):
        return _merge_alike(condition, a, b)
    first = {_kind(value): (guard, value) for guard, value in options_of(a)}
    second = {_kind(value): (guard, value) for guard, value in options_of(b)}
    options = []
    for kind in {**first, **second}:
        if kind in first and kind in second:
            guard = ite(condition, first[kind][0], second[kind][0])
            options.append((guard, _merge_alike(condition, first[kind][1], second[kind][1])))
        else:
            side, (guard, value) = (
                (condition, first[kind]) if kind in first else (not_(condition), second[kind])
            )
            options.append((and_(side, guard), value))
    possible = tuple(option for option in options if option[0] is not FALSE) or tuple(options[:1])
    return possible[0][1] if len(possible) == 1 else Either(possible)


def first_of(cases: Sequence[tuple[Term, Value]]) -> Value:
    """The first value whose condition is true, else the last."""
    result = cases[-1][1]
    for condition, value in reversed(cases[:-1]):
        result = merge(condition, value, result)
    return result


def _kind(value: Value) -> object:
    match value:
        case Member() | Record() | Items():
            return value.cls
        case Set():
            return (value, repr(value.members)) if value.of is object else (value.cls, value.of)
        case Dict():
            return Dict, value.keys
        case Known() | Method() | Unreadable():
            return value
    return type(value)


def _merge_alike(condition: Term, a: Any, b: Any) -> Value:
    def each(first: Sequence[Value], second: Sequence[Value]) -> tuple[Value, ...]:
        shared = tuple(merge(condition, x, y) for x, y in zip(first, second))
        return (*shared, *first[len(shared) :], *second[len(shared) :])

    match a:
        case Truth():
            return Truth(ite(condition, a.term, b.term))
        case Number():
            return Number(ite(condition, a.term, b.term), ite(condition, a.fraction, b.fraction))
        case Member():
            return Member(a.cls, ite(condition, a.index, b.index))
        case Record():
            return Record(a.cls, each(a.fields, b.fields))
        case Dict():
            return Dict(a.keys, each(a.values, b.values))
        case Range():
            ends = zip((a.start, a.step, a.length), (b.start, b.step, b.length))
            return Range(*(ite(condition, x, y) for x, y in ends))
        case Items():
            values = each(a.values, b.values)
            padded = [(*items.guards, *[FALSE] * (len(values) - len(items.guards))) for items in (a, b)]
            guards = tuple(ite(condition, x, y) for x, y in zip(*padded))
            return Items(a.cls, guards, values, a.length and b.length and ite(condition, a.length, b.length))
        case Set():
            x, y = dict(a.members), dict(b.members)
            return set_of(
                a.cls, a.of, {key: ite(condition, x.get(key, FALSE), y.get(key, FALSE)) for key in x | y}
            )
    same: Value = a
    return same


def is_none(value: Value) -> Term:
    return or_(*(guard for guard, option in options_of(value) if option == NONE))
