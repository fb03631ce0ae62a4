"""Python values whose contents are terms, and how a constant becomes one."""

import itertools
import math
from collections import Counter, abc, defaultdict, deque
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from dataclasses import field, replace
from enum import Enum, Flag
from fractions import Fraction
from functools import partial
from heapq import heappop, heappush
from types import BuiltinFunctionType, FunctionType, MappingProxyType, ModuleType, UnionType
from typing import Any, Literal, NewType, NoReturn

from aswritten.authoring.classes import (
    field_values,
    is_frozen,
    is_named_tuple,
    is_record,
    members_of,
    viewed_dict,
    written_method,
)
from aswritten.authoring.memoised import is_cached
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.light_dataclass import dataclass
from aswritten.terms.limits import FINEST_FLOAT, meter, need_few_items
from aswritten.terms.lowering import values_of
from aswritten.terms.terms import FALSE, TRUE, ZERO, Term, and_, const, eq, lt, not_, or_

CONSTANT, GIVEN = -1, 0
"""The time of birth of a global or a default, and of an argument. Neither may be changed."""


@dataclass(eq=False, slots=True)
class Home:
    """The identity of a mutable object. See heap.py."""

    born: int
    versions: tuple[Term, Term] = (ZERO, ZERO)
    """The time of its last change, and of the last change to its keys."""


Reads = tuple[tuple[Any, int, Term], ...]
"""The objects behind an iterator, each with the position and the value of a version that must not change."""


@dataclass(frozen=True, slots=True)
class Mutable:
    home: Home | None = field(default=None, init=False)
    """A copy has none."""


@dataclass(frozen=True, slots=True)
class Truth:
    term: Term


@dataclass(frozen=True, slots=True)
class Number:
    term: Term
    fraction: Term = FALSE
    """Where it is a Fraction, not an int."""


@dataclass(frozen=True, slots=True)
class Float:
    term: Term
    kind: Literal["exact", "infinite", "quotient"] = "exact"
    """An infinite one holds its sign. A quotient of integers holds its true value, unrounded."""

    def refuse(self) -> NoReturn:
        raise UnsupportedError(
            "A float is used here, and may not be exact.", "Write Fraction(a, b) for a / b, or use a // b."
        )


@dataclass(frozen=True, slots=True)
class Member:
    cls: type[Enum]
    index: Term


@dataclass(frozen=True, slots=True)
class Flags:
    """The value of a Flag, with a condition for each of its single bits."""

    cls: type[Flag]
    bits: tuple[Term, ...]

    @property
    def pairs(self) -> Iterable[tuple[Term, Enum]]:
        return zip(self.bits, members_of(self.cls))


Leaf = str | Term | None
"""A known text, the `layout.text_code` of an input, or None for a text that is not followed."""


@dataclass(eq=False, slots=True)
class Fork:
    condition: Term
    then: "Text"
    otherwise: "Text"
    depth: int
    is_listed: bool
    leaves: dict[Leaf, Term] | None = None


@dataclass(frozen=True, slots=True)
class Text:
    """A str. Merging two only notes the choice, so the names in a large table cost nothing until read."""

    node: Leaf | Fork
    pieces: tuple[tuple[Term, "Text"], ...] = ()
    """If it was joined from listed texts, those with their guards. Its letters can always be counted."""

    @property
    def in_pieces(self) -> tuple[tuple[Term, "Text"], ...]:
        return self.pieces or ((TRUE, self),) * self.is_listed

    @property
    def is_listed(self) -> bool:
        """Whether each text that it can be is known."""
        return self.node.is_listed if isinstance(self.node, Fork) else isinstance(self.node, str)

    @property
    def depth(self) -> int:
        return self.node.depth if isinstance(self.node, Fork) else 0

    def leaves(self) -> dict[Leaf, Term]:
        """Each text that it can be, with its condition."""
        if not isinstance(root := self.node, Fork):
            return {root: TRUE}
        if root.leaves is None:
            reached: dict[Any, Term] = {root: TRUE}
            # The deepest fork comes first, so that all the ways to a fork are known when it is split.
            pending, order = [(-root.depth, 0, root)], itertools.count(1)
            while pending:
                fork = heappop(pending)[2]
                here = reached.pop(fork)
                for condition, side in ((fork.condition, fork.then), (not_(fork.condition), fork.otherwise)):
                    if isinstance(side.node, Fork) and side.node not in reached:
                        heappush(pending, (-side.depth, next(order), side.node))
                    reached[side.node] = or_(reached.get(side.node, FALSE), and_(here, condition))
            root.leaves = {leaf: guard for leaf, guard in reached.items() if guard is not FALSE}
        return root.leaves


@dataclass(frozen=True, slots=True)
class Record(Mutable):
    """An instance of a dataclass or of a simple class."""

    cls: type[Any]
    fields: tuple["Value", ...]


Counts = dict["Value", Term]


class Tally:
    """How often each value is among just these guarded values. See tallies.py."""

    def __init__(self, guards: tuple[Term, ...], values: tuple["Value", ...], counts: Counts) -> None:
        self.guards, self.values, self.counts = guards, values, counts


@dataclass(frozen=True, slots=True)
class Items(Mutable):
    """A tuple, NamedTuple or list: those of its values, in order, whose guards are true."""

    cls: type[Any]
    guards: tuple[Term, ...]
    values: tuple["Value", ...]
    length: Term | None
    """Known where the values that are present come first."""
    reads: Reads = field(default=(), compare=False)
    tally: Tally | None = None

    @property
    def counts(self) -> Counts | None:
        """The tally, unless this is a copy with other items."""
        tally = self.tally
        return tally.counts if tally and tally.guards is self.guards and tally.values is self.values else None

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
class Set(Mutable):
    cls: type[Any]
    """set or frozenset."""
    of: type | None
    """An enum, int or str; `object` for other things; None while it is surely empty."""
    members: tuple[tuple[Any, Term], ...]
    """Those that are constants."""
    others: tuple[tuple[Term, "Value"], ...] = ()
    """The rest, of which those that are present differ."""

    @property
    def pairs(self) -> list[tuple[Term, "Value"]]:
        return [*((guard, lift(member)) for member, guard in self.members), *self.others]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Set):
            return NotImplemented
        ours, theirs = ((each.home, each.cls, each.of, each.members, each.others) for each in (self, other))
        # Python's `==` on the members takes (1, 2) for (True, 2), and a helper's result would be reused.
        return ours == theirs and (
            self.of is not object or self.members is other.members or self.pairs == other.pairs
        )


@dataclass(frozen=True, slots=True)
class Dict(Mutable):
    """Those of its entries whose guards are true. Their keys differ."""

    keys: tuple["Value", ...]
    values: tuple["Value", ...]
    guards: tuple[Term, ...]
    cls: type[Any] = dict
    ordered: bool = True
    """Whether the entries stand in the order of their insertion."""
    factory: "Value" = field(default_factory=lambda: Known(None))
    """What a defaultdict calls for a missing key."""
    counted: Items | None = None
    """For odds, the items that first filled a Counter. Equal counts of other items break ties otherwise."""

    @property
    def entries(self) -> Iterable[tuple[Term, "Value", "Value"]]:
        return zip(self.guards, self.keys, self.values)


@dataclass(frozen=True, slots=True)
class Kept(Mutable):
    """An iterator or a view of a dict, where it is not read at once."""

    items: Items
    is_view: bool
    spent: Term = FALSE
    """Where something has read an unknown part of it."""

    def refuse(self) -> NoReturn:
        raise UnsupportedError("An iterator or a view is used as a value.", "Wrap it in list(…) or set(…).")


@dataclass(frozen=True, slots=True)
class Cell(Mutable):
    """A variable that more than its own statements can see or change."""

    value: "Value"


@dataclass(eq=False, slots=True)
class Closure:
    """A lambda or a `def` within a function."""

    host: FunctionType
    definition: Any
    cells: dict[str, Cell]
    defaults: dict[str, "Value"]
    cached: Reads | None = None
    """Under @cache, what its stored results depend on."""


@dataclass(eq=False, slots=True)
class Partial:
    """A function with some of its arguments given. It may be a model in place of a Python function."""

    function: Any
    arguments: tuple["Value", ...]
    keywords: dict[str, "Value"]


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


Plain = Truth | Number | Member | Flags | Text | Record | Items | Range | Set | Dict | Known | Method
Value = Plain | Float | Kept | Cell | Closure | Partial | Unbound | Unreadable | Either

NONE = Known(None)
UNBOUND = Unbound()
SET_ORDER = Unreadable(
    "This can depend on the order of a set, or of a dict that is passed in.",
    "Use sum, any, all or sorted; or go through the Enum in its own order: `for x in TheEnum if x in it`.",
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


_CLASSES: dict[type, type] = {Truth: bool, Float: float, Text: str, Range: range}


def class_of(value: Value) -> type[Any]:
    """The Python class of a value of one kind. A number that may be an int counts as one."""
    match value:
        case Number():
            return Fraction if value.fraction is TRUE else int
        case Known():
            return type(value.object)
        case Unreadable():
            value.refuse()
        case Kept():
            return abc.Collection if value.is_view else abc.Iterator
    return _CLASSES.get(type(value)) or getattr(value, "cls", object)


def is_mutable(value: object) -> bool:
    if isinstance(value, Record):
        return not is_frozen(value.cls)
    return isinstance(value, Dict | Kept) or (
        isinstance(value, Items | Set) and value.cls in (list, set, deque)
    )


def constants_of(value: Value) -> list[tuple[Term, Any]] | None:
    """Each Python constant that the value can be, with its condition; None if there are many."""
    cases: list[tuple[Term, Any]] = []
    for guard, option in options_of(value):
        own: list[tuple[Term, Any]]
        if isinstance(option, Member):
            own = [(eq(option.index, const(at)), each) for at, each in enumerate(members_of(option.cls))]
        elif isinstance(option, Number) and option.fraction is FALSE and (values := values_of(option.term)):
            own = [(eq(option.term, each), int(each.value)) for each in values]
        elif isinstance(option, Text) and option.is_listed:
            own = [(same, each) for each, same in option.leaves().items()]
        elif isinstance(option, Truth):
            own = [(option.term, True), (not_(option.term), False)]
        elif isinstance(option, Known):
            own = [(TRUE, option.object)]
        else:
            return None
        cases += [(and_(guard, same), each) for same, each in own if same is not FALSE]
    return cases


lifted: ContextVar[dict[int, tuple[object, Value]] | None] = ContextVar("lifted", default=None)
"""While the heap is on, each mutable constant that has been read, so that it keeps one identity."""


def lift(thing: Any) -> Value:
    """A Python object as a value."""
    known = lifted.get()
    if known and id(thing) in known:
        return known[id(thing)][1]
    value = _lift(thing)
    if known is not None and is_mutable(value):
        object.__setattr__(value, "home", Home(CONSTANT))
        known[id(thing)] = thing, value
    return value


def _lift(thing: Any) -> Value:
    meter.count()
    cls = type(thing)
    if cls is bool:
        return Truth(const(thing))
    if cls in (int, Fraction):
        return Number(const(thing), const(cls is Fraction))
    if isinstance(thing, Flag):
        if thing._value_ & ~sum(each._value_ for each in members_of(cls)):
            raise UnsupportedError(f"A {cls.__name__} holds a bit that has no name.", "Name each bit.")
        return Flags(cls, tuple(const(bool(thing._value_ & each._value_)) for each in members_of(cls)))
    if isinstance(thing, Enum):
        return Member(cls, const(members_of(cls).index(thing)))
    if cls is NewType:
        return Partial(_unchanged, (), {})
    if cls is str:
        return Text(thing)
    if cls is float and math.isinf(thing):
        return Float(const(1 if thing > 0 else -1), "infinite")
    if cls is float and Fraction(thing if thing == thing else 1e-9).denominator <= FINEST_FLOAT:
        return Float(const(Fraction(thing)))
    if thing is None or isinstance(thing, FunctionType | BuiltinFunctionType | ModuleType | type):
        return Known(thing)
    if cls is partial:
        keywords = {name: lift(each) for name, each in thing.keywords.items()}
        return Partial(lift(thing.func), tuple(map(lift, thing.args)), keywords)
    if is_cached(thing) or cls is UnionType or thing is NotImplemented:
        return Known(thing)
    if cls in (tuple, list, set, frozenset, dict, MappingProxyType):
        need_few_items(len(thing), f"The size of this {cls.__name__}")
    if isinstance(thing, abc.Set | abc.Mapping) and any(
        written_method(type(each), "__eq__") for each in thing
    ):
        raise UnsupportedError("A key or a set's member has its own __eq__.", "Use a tuple of them.")
    if cls in (tuple, list):
        return fixed(map(lift, thing), cls)
    if cls in (dict, MappingProxyType):
        keys = tuple(map(lift, viewed := viewed_dict(thing)))
        return Dict(keys, tuple(map(lift, thing.values())), (TRUE,) * len(keys), type(viewed))
    if cls in (Counter, defaultdict):
        table = _lift(dict(thing))
        assert isinstance(table, Dict)
        return replace(table, cls=cls, factory=lift(getattr(thing, "default_factory", None)))
    if cls in (set, frozenset):
        kinds = {kind if is_listable(kind := type(each)) else object for each in thing}
        of = object if len(kinds) > 1 else next(iter(kinds), None)
        return set_of(cls, of, dict.fromkeys(thing, TRUE))
    if cls is range:
        return Range(
            const(thing.start), const(thing.step), const(max(0, -((thing.start - thing.stop) // thing.step)))
        )
    if is_record(cls):
        return record(cls, map(_field, field_values(thing)))
    raise _unliftable(thing)


def _unchanged(path: object, value: Value, /) -> Value:
    return value


def _field(thing: object) -> Value:
    """A column of a table that cannot be proved is refused only if it is read."""
    try:
        return lift(thing)
    except LimitError:
        raise
    except UnsupportedError as error:
        return Unreadable(error.construct, error.instead)


def is_listable(kind: type) -> bool:
    """Whether a set of constants of this class is kept as one condition for each."""
    return kind in (int, str) or (issubclass(kind, Enum) and not issubclass(kind, Flag))


def record(cls: type[Any], fields: Iterable[Value]) -> Value:
    return fixed(fields, cls) if is_named_tuple(cls) else Record(cls, tuple(fields))


def _unliftable(thing: object) -> UnsupportedError:
    if isinstance(thing, float | complex):
        exact = Fraction(str(thing) if isinstance(thing, float) and thing == thing else "0.1")
        return UnsupportedError(
            f"The float {thing} is not exact.", f"Write Fraction({exact.numerator}, {exact.denominator})."
        )
    name = getattr(thing, "__name__", type(thing).__name__)
    return UnsupportedError(
        f"`{name}` is not a constant, a plain function or a type that can be proved.",
        "Pass what it would give as a parameter; a roll is a parameter too. Remove other decorators.",
    )


def aligned(a: Set, b: Set) -> dict[Any, tuple[Term, Term]] | None:
    """Where each member is in each of two sets of like constants; None for any other sets."""
    if (a.of and b.of and a.of is not b.of) or object in (a.of, b.of):
        return None
    first, second = dict(a.members), dict(b.members)
    return {member: (first.get(member, FALSE), second.get(member, FALSE)) for member in first | second}


def set_of(cls: type[Any], of: type | None, members: dict[Any, Term]) -> Set:
    order = members_of(of) if of and issubclass(of, Enum) else sorted(members, key=int if of is int else repr)
    return Set(
        cls, of, tuple((each, members[each]) for each in order if members.get(each, FALSE) is not FALSE)
    )


def is_none(value: Value) -> Term:
    return or_(*(guard for guard, option in options_of(value) if option == NONE))
