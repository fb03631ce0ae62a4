from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Interval, MaxLen

from aswritten import Dice, question, reading, rule

from .limits import NEEDED_TO_HIT
from .moving import Frog, Ground

D6 = Annotated[int, Dice(1, 6)]
TwoD6 = Annotated[int, Dice(2, 6)]


@dataclass(frozen=True)
class Muster:
    fresh: int
    hits: tuple[int, ...]
    leader: Frog | None
    dry: frozenset[Ground]


@question("pond:degats.1")
class Tongue(Enum):
    SHORT = auto()
    LONG = auto()


@question("pond:degats.1")
class Wind(Enum):
    CALM = auto()
    GUSTY = auto()


@rule("pond:degats.1")
def tongue_hits(roll: TwoD6) -> bool:
    return roll >= NEEDED_TO_HIT


@rule("pond:degats.1")
def wins_duel(own: TwoD6, other: TwoD6) -> bool:
    return own > other


@rule("pond:degats.1")
def sixes(rolls: Annotated[tuple[D6, ...], MaxLen(8)]) -> int:
    return rolls.count(6)


@rule("pond:degats.1")
def catches_fly(squares: Annotated[int, Interval(ge=1, le=3)]) -> bool:
    return squares <= (reading(Tongue) is Tongue.LONG) + (reading(Wind) is Wind.GUSTY) + 1


@rule("pond:degats.2")
def after_hit(frog: Frog) -> Frog:
    return Frog(min(frog.hits + 1, 3), tired=True)


@rule("pond:3-bewegung.1")
def muster(
    frogs: Annotated[tuple[Frog, ...], MaxLen(3)], wet: frozenset[Ground], king: Frog | None
) -> Muster:
    leader = frogs[0] if king is None and frogs else king
    hits = tuple(after_hit(frog).hits for frog in frogs)
    return Muster(sum(not frog.tired for frog in frogs), hits, leader, frozenset(Ground) - wet)


@rule("pond:step-2-1-fire.1", unproved="It counts <down> in a loop.")
def score(gold: Annotated[int, Interval(ge=0, le=2)], gems: Annotated[int, Interval(ge=0, le=3)]) -> int:
    total = 2 * gold
    while gems:
        total, gems = total + 3, gems - 1
    return total
