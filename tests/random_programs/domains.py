"""What an annotation admits, worked out from the annotation itself and with no help from the toolkit."""

import dataclasses
import itertools
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from inspect import Parameter
from math import inf
from types import NoneType, UnionType
from typing import Annotated, Literal, NamedTuple, Union, get_args, get_origin

NO_DEFAULT = Parameter.empty
SOME_FRACTIONS = [
    Fraction(n, d) for n, d in [(0, 1), (1, 1), (2, 1), (-1, 1), (1, 2), (-1, 2), (3, 2), (-5, 3)]
]


class Slot(NamedTuple):
    """A parameter or a field."""

    domain: "Domain"
    default: object = NO_DEFAULT

    def values(self):
        """A default is a value that the slot can have, whatever its annotation says."""
        values = self.domain.values()
        known = self.default is NO_DEFAULT or any(
            each == self.default and type(each) is type(self.default) for each in values
        )
        return values if known else [*values, self.default]


class Domain:
    """`kind` is a class, `Union` for `X | None`, or `list` for a tuple of any length.

    Other unions, literals, texts, dicts and flags can only be asked what they admit.
    """

    def __init__(self, annotation):
        annotation, *marks = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
        self.kind, arguments = get_origin(annotation) or annotation, get_args(annotation)
        self.kind = Union if self.kind is UnionType else list if ... in arguments else self.kind
        self.arguments = arguments
        self.items = [
            domain_of(each) for each in arguments if each not in (..., NoneType) and self.kind is not Literal
        ]
        self.fields = _fields(self.kind)

        def mark(name, otherwise):
            return next((x for each in marks if (x := getattr(each, name, None)) is not None), otherwise)

        self.rolls = None
        self.ge, self.le, self.gt, self.lt = (
            mark("ge", -inf),
            mark("le", inf),
            mark("gt", -inf),
            mark("lt", inf),
        )
        if sides := mark("sides", None):
            self.rolls = Counter(map(sum, itertools.product(range(1, sides + 1), repeat=mark("n", None))))
            self.ge, self.le = min(self.rolls), max(self.rolls)
        self.shortest, self.longest = mark("min_length", 0), mark("max_length", inf)

    @property
    def finite(self):
        parts = [*self.items, *(each.domain for each in (self.fields or {}).values())]
        endless = self.kind is Fraction or (self.kind is int and min(self.le, self.lt) is inf)
        return not endless and all(each.finite for each in parts)

    def values(self):
        """Every value, but only a few of the fractions, and of the integers that have no bounds."""
        if self.kind is bool:
            return [False, True]
        if self.kind is int:
            low, high = (max(self.ge, self.gt + 1), min(self.le, self.lt - 1)) if self.finite else (-1, 2)
            return list(range(low, high + 1))
        if self.kind is Fraction:
            return [each for each in SOME_FRACTIONS if self.admits(each, [])]
        if self.kind is Union:
            return [None, *self.items[0].values()]
        if self.fields is not None:
            return [self.kind(**each) for each in all_facts(self.fields)]
        if self.kind is tuple:
            return list(itertools.product(*(each.values() for each in self.items)))
        if self.kind not in (list, frozenset):
            return list(self.kind)
        items = self.items[0].values()
        sizes = range(self.shortest, (len(items) if self.longest is inf else self.longest) + 1)
        if self.kind is frozenset:
            return [frozenset(each) for size in sizes for each in itertools.combinations(items, size)]
        return [each for size in sizes for each in itertools.product(items, repeat=size)]

    def admits(self, value, subclasses):
        """An instance of a subclass must fit its own class, and is added to `subclasses`."""
        if self.kind in (int, Fraction):
            number = isinstance(value, int | self.kind)
            return number and self.ge <= value <= self.le and self.gt < value < self.lt
        if self.kind is Union:
            return value is None or any(each.admits(value, subclasses) for each in self.items)
        if self.kind is Literal:
            return any(each == value and type(each) is type(value) for each in self.arguments)
        if not isinstance(value, tuple if ... in self.arguments else self.kind):
            return False
        if self.fields is not None:
            if type(value) is not self.kind:
                subclasses.append(value)
            fields = domain_of(type(value)).fields
            return all(each.domain.admits(getattr(value, name), subclasses) for name, each in fields.items())
        if self.kind is tuple:
            fitting = (each.admits(item, subclasses) for each, item in zip(self.items, value))
            return len(value) == len(self.items) and all(fitting)
        if self.kind in (list, frozenset):
            fitting = (self.items[0].admits(item, subclasses) for item in value)
            return self.shortest <= len(value) <= self.longest and all(fitting)
        return True

    def plain(self, value):
        """The value with names in place of classes, so that two runs of one module can be compared."""
        if value is None or self.kind in (bool, int, Fraction):
            return value
        if self.kind is Union:
            return self.items[0].plain(value)
        if self.fields is not None:
            own = {name: each.domain.plain(getattr(value, name)) for name, each in self.fields.items()}
            return type(value).__name__, *(getattr(value, "__dict__", {}) | own).items()
        if self.kind is tuple:
            return tuple(each.plain(item) for each, item in zip(self.items, value))
        if self.kind in (list, frozenset):
            return (tuple if self.kind is list else frozenset)(map(self.items[0].plain, value))
        return value.name

    def from_json(self, data):
        if data is None or self.kind in (bool, int):
            return data
        if self.kind is Union:
            return self.items[0].from_json(data)
        if self.fields is not None:
            named = data.get("class", self.kind.__name__)
            cls = next(each for each in _family(self.kind) if each.__name__ == named)
            return cls(**{name: each.domain.from_json(data[name]) for name, each in _fields(cls).items()})
        if self.kind is tuple:
            return tuple(each.from_json(item) for each, item in zip(self.items, data, strict=True))
        if self.kind in (list, frozenset):
            return (tuple if self.kind is list else frozenset)(map(self.items[0].from_json, data))
        return Fraction(data) if self.kind is Fraction else self.kind[data]


domain_of = lru_cache(maxsize=500)(Domain)


def _family(cls):
    return [cls, *(each for child in cls.__subclasses__() for each in _family(child))]


def _fields(cls):
    if dataclasses.is_dataclass(cls):
        return {each.name: Slot(domain_of(each.type), _default(each)) for each in dataclasses.fields(cls)}
    if hasattr(cls, "_field_defaults"):
        cls = next(each for each in cls.__mro__ if "_field_defaults" in vars(each))
        return {
            name: Slot(domain_of(each), cls._field_defaults.get(name, NO_DEFAULT))
            for name, each in cls.__annotations__.items()
        }
    return None


def _default(field):
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return NO_DEFAULT if field.default is dataclasses.MISSING else field.default


def all_facts(slots):
    return [dict(zip(slots, each)) for each in itertools.product(*(it.values() for it in slots.values()))]
