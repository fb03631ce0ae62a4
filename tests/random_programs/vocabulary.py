"""The types, tables and helpers that random programs are written with."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, IntEnum
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple, assert_never

from annotated_types import Interval, Len, MaxLen

from aswritten import Dice

IMPORTED = (math, Literal, replace, assert_never)

Small = Annotated[int, Interval(ge=-3, le=3)]
Tiny = Annotated[int, Interval(gt=0, lt=4)]
Die = Annotated[int, Dice(1, 4)]
Roll = Annotated[int, Dice(2, 3)]
Pool = Annotated[tuple[Annotated[int, Interval(ge=-1, le=1)], ...], MaxLen(3)]
Hand = Annotated[tuple[Tiny, ...], Len(1, 2)]
Share = Annotated[Fraction, Interval(gt=-2, le=2)]


class Trait(Enum):
    FAST = 3
    HEAVY = 1
    CLOSE = -2
    SWIFT = 3

    @property
    def slow(self):
        return self is Trait.HEAVY

    def bonus(self, level=1):
        return self.value * level


class Band(IntEnum):
    NONE = 0
    NEAR = 2
    FAR = -3


class Spot(NamedTuple):
    x: Annotated[int, Interval(ge=-1, le=1)]
    y: Annotated[int, Interval(ge=0, le=2)] = 1

    def away(self):
        return abs(self.x) + self.y


@dataclass(frozen=True, order=True)
class Fighter:
    wounds: Annotated[int, Interval(ge=0, le=2)]
    save: Annotated[int, Interval(ge=2, le=3)] | None = None

    @property
    def alive(self):
        return self.wounds > 0

    def hit(self, times=1):
        return replace(self, wounds=self.wounds - times)


@dataclass(frozen=True)
class Squad:
    leader: Fighter
    traits: frozenset[Trait] = field(default_factory=frozenset)


class Marks(Flag):
    WET = 1
    WORN = 2


@dataclass
class Purse:
    coins: Tiny
    owner: str


@dataclass(frozen=True, kw_only=True)
class Veteran(Fighter):
    scars: Annotated[int, Interval(ge=0, le=1)] = 1

    def hit(self, times=1):
        return Fighter.hit(self, max(times - self.scars, 0))


class Gun(Enum):
    PISTOL = ("pistol", 1)
    RIFLE = ("rifle", 3)


BEATS = {(Trait.FAST, 1), (Trait.HEAVY, -1), None}
GUNS = {Trait.FAST: Gun.PISTOL, Trait.HEAVY: Gun.RIFLE, Trait.CLOSE: Gun.PISTOL}
PENALTY = {Trait.FAST: 0, Trait.HEAVY: -2}
BY_NUMBER = {0: 5, 1: -1, 2: 3, -1: 2}
GRID = ((1, 2, 3), (0, -1, 4))
STEPS = [2, -1, 0, 3]
HALF = Fraction(1, 2)


def loosely(level: Tiny) -> Tiny:
    return level - 1


def around(middle, reach):
    return range(middle - reach, middle + reach + 1)


def triangle(count):
    return sum(range(count))
