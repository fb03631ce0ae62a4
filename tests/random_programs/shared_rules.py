"""The rules and open questions that random programs call. Toolkit and reference each run this file."""

from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Interval

from aswritten import always, assume, invariant, machine, possible, question, reading, require, rule
from random_programs.vocabulary import Small, Tiny

IMPORTED = (always, assume, invariant, machine, possible)


@question()
class Edge(Enum):
    INSIDE = auto()
    OUTSIDE = auto()


@question()
class Cover(Enum):
    NONE = auto()
    SOFT = auto()
    HARD = auto()


@rule()
def capped(level: Small, bonus: Tiny = 1) -> Annotated[int, Interval(ge=-2, le=4)]:
    return min(level + bonus, 4)


@rule()
def shared(total: int, among: int) -> Fraction:
    require(among > 0)
    return Fraction(total, max(among, 1))


@rule()
def within(distance: Fraction) -> bool:
    return distance <= 1 if reading(Edge) is Edge.INSIDE else distance < 1
