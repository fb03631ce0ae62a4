from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Annotated

from annotated_types import Interval, MaxLen

from aswritten import Dice, NotInText, assume, because, presume, procedure, question, reading, rule

D6 = Annotated[int, Dice(1, 6)]
Frogs = Annotated[int, Interval(ge=0, le=4)]
Squares = Annotated[int, Interval(ge=0, le=20)]
Courage = Annotated[int, Interval(ge=1, le=6)]


class Stage(Enum):
    BANK = auto()
    WATER = auto()
    SHORE = auto()
    DONE = auto()


class Dive(Enum):
    ALLOWED = auto()
    TOO_TIRED = auto()


@dataclass(frozen=True)
class Party:
    frogs: Frogs
    tired: bool


@dataclass(frozen=True)
class Crossing:
    stage: Stage
    to_go: Squares
    party: Party
    score: Frogs | None
    courage: Courage


@question("river:swimming.1")
class Reeds(Enum):
    HALVE = auto()
    IGNORED = auto()


@question("river:swimming.2")
class Diving(Enum):
    TIRES = auto()
    REFRESHES = auto()


@rule("river:swimming.1")
def stroke_length(roll: D6, in_reeds: bool) -> int:
    if in_reeds and reading(Reeds) is Reeds.HALVE:
        if roll == 1:
            presume("river:swimming.1/at-least-one")
            return 1
        return roll // 2
    return roll


@rule("river:swimming.2", permits=[Dive.ALLOWED])
def may_dive(tired: bool) -> Dive:
    return Dive.TOO_TIRED if tired else Dive.ALLOWED


@rule("river:swimming.2")
def diving_tires() -> bool:
    return reading(Diving) is Diving.TIRES


def gather(frogs: Frogs, width: Squares, courage: Courage) -> Crossing:
    because("river:setting-out.1")
    assume(frogs > 0)
    return Crossing(Stage.BANK, width, Party(frogs, False), None, courage)


def set_out(crossing: Crossing, rolls: Annotated[tuple[D6, ...], MaxLen(4)]) -> Crossing:
    because("river:setting-out.1")
    assume(crossing.stage is Stage.BANK and len(rolls) == crossing.party.frogs)
    frogs = sum(roll >= 3 for roll in rolls)
    return replace(crossing, stage=Stage.WATER if frogs else Stage.DONE, party=Party(frogs, False))


def moved(crossing: Crossing, squares: int, tired: bool) -> Crossing:
    to_go = max(crossing.to_go - squares, 0)
    party = Party(crossing.party.frogs, tired)
    return replace(crossing, stage=Stage.WATER if to_go else Stage.SHORE, to_go=to_go, party=party)


def swim(crossing: Crossing, roll: D6, pushes_on: bool, in_reeds: bool = False) -> Crossing:
    because("river:swimming.1")
    assume(crossing.stage is Stage.WATER)
    return moved(crossing, stroke_length(roll, in_reeds), crossing.party.tired or pushes_on)


def rest(crossing: Crossing) -> Crossing:
    because("river:swimming.2")
    assume(crossing.stage is Stage.WATER and crossing.party.tired)
    return moved(crossing, 0, False)


def dive(crossing: Crossing, depth: Annotated[int, Interval(ge=1, le=3), NotInText]) -> Crossing:
    because("river:swimming.2")
    assume(crossing.stage is Stage.WATER and may_dive(crossing.party.tired) is Dive.ALLOWED)
    return moved(crossing, depth, diving_tires())


def land(crossing: Crossing, roll: D6) -> Crossing:
    because("river:landing.1")
    assume(crossing.stage is Stage.SHORE)
    return replace(crossing, stage=Stage.DONE, score=crossing.party.frogs if roll <= crossing.courage else 0)


def is_done(crossing: Crossing) -> bool:
    return crossing.stage is Stage.DONE


cross = procedure(
    "river:setting-out.1",
    "river:swimming.1",
    "river:swimming.2",
    "river:landing.1",
    start=gather,
    steps=[set_out, swim, rest, dive, land],
    until=is_done,
)


def first_ripple(size: Squares) -> Squares:
    return size


def spread(size: Squares, by: Annotated[int, Interval(ge=-3, le=3)]) -> Squares:
    assume(0 <= size + by <= 20)
    return size + by


ripple = procedure("river:swimming.1", start=first_ripple, steps=[spread])
