"""Kinds of attack, and how far they reach."""

from enum import Enum, IntEnum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Ge, Unit

from aswritten import JudgesCall, NotInText, because, question, reading, require, rule

OUT_OF_RANGE_PENALTY = -2

Metres = Annotated[Fraction, Ge(0), Unit("m")]


class Manoeuvre(Enum):
    """The text has a heading for each, and nothing under it."""

    NORMAL_ATTACK = auto()
    AIMED_ATTACK = auto()
    BURST_OR_DOUBLE_SHOT = auto()
    TAKING_AIM = auto()
    DOUBLE_ATTACK = auto()
    SUSTAINED_OR_SUPPRESSIVE_FIRE = auto()
    THROWN_ATTACK = auto()


class Range(IntEnum):
    MELEE = auto()
    SHORT = auto()
    MEDIUM = auto()
    LONG = auto()
    MAXIMUM = auto()


class RangeResult(Enum):
    IN_RANGE = auto()
    PENALISED = auto()
    FAILS = auto()
    IMPOSSIBLE = auto()


@question("combat:waffenreichweite.1", "combat:waffenreichweite.2")
class RangeLimits(Enum):
    """Are the limits for aimed throws and unaided shots absolute, or ranges that a penalty can stretch?"""

    ABSOLUTE = auto()
    LIKE_ANY_RANGE = auto()


@rule("combat:kampfaktionen.1", permits=[True])
def manoeuvre_available(
    manoeuvre: Annotated[Manoeuvre, JudgesCall], weapon_offers: Annotated[frozenset[Manoeuvre], NotInText]
) -> bool:
    """The game master picks the manoeuvre that fits what the character does, among those of the weapon."""
    return manoeuvre in weapon_offers


@rule("combat:waffenreichweite.2")
def range_band(distance: Metres) -> Range:
    """Melee reaches to 2 metres, short to 10, medium to 50 and long to 100. Beyond lies maximum range."""
    if distance <= 2:
        return Range.MELEE
    if distance <= 10:
        return Range.SHORT
    if distance <= 50:
        return Range.MEDIUM
    if distance <= 100:
        return Range.LONG
    return Range.MAXIMUM


@rule("combat:waffenreichweite.2")
def beyond_range_limit(distance: Metres, aiming_aid: bool, aimed_throw: bool = False) -> bool:
    """An aimed throw ends at short range, and maximum range needs an aiming aid."""
    band = range_band(distance)
    if aimed_throw:
        return band > Range.SHORT
    return band is Range.MAXIMUM and not aiming_aid


@rule(
    "combat:waffenreichweite.1",
    "combat:waffenreichweite.2",
    permits=[RangeResult.IN_RANGE, RangeResult.PENALISED],
)
def attack_at_range(
    distance: Metres,
    weapon_range: Range,
    aiming_aid: bool,
    game_master_allows: Annotated[bool, JudgesCall],
    aimed_throw: bool = False,
) -> RangeResult:
    """Past the weapon's effective range, the game master has the attack fail or gives it a penalty."""
    beyond_limit = beyond_range_limit(distance, aiming_aid, aimed_throw)
    if beyond_limit and reading(RangeLimits) is RangeLimits.ABSOLUTE:
        because("combat:waffenreichweite.2")
        return RangeResult.IMPOSSIBLE
    because("combat:waffenreichweite.1")
    if range_band(distance) > weapon_range or beyond_limit:
        return RangeResult.PENALISED if game_master_allows else RangeResult.FAILS
    return RangeResult.IN_RANGE


@rule("combat:waffenreichweite.1")
def range_modifier(range_result: RangeResult) -> int:
    """An attack that gets a roll makes it unchanged in range, and at -2 beyond it."""
    require(range_result in (RangeResult.IN_RANGE, RangeResult.PENALISED))
    return OUT_OF_RANGE_PENALTY if range_result is RangeResult.PENALISED else 0
