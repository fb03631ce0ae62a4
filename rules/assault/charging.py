"""Whether a unit may charge."""

from enum import Enum, auto

from aswritten import because, question, reading, rule

from .charge_range import USUAL_CHARGE_RANGE, within_charge_range, within_range_through_terrain
from .profile import Inches


class Fired(Enum):
    """What a unit fired this turn. The last that applies counts."""

    NOTHING = auto()
    OTHER_WEAPONS = auto()
    ONE_SHOT = auto()
    ONE_SHOT_EACH = auto()
    TWO_SHOTS = auto()
    HEAVY_WEAPON = auto()


class Charge(Enum):
    ALLOWED = auto()
    NEEDS_TERRAIN_ROLL = auto()
    FALLING_BACK = auto()
    FORBIDDEN_BY_FIRE = auto()
    SHOT_AT_ANOTHER_UNIT = auto()
    OUT_OF_REACH = auto()


@question("assault:schiessen-vor-dem-nahkampf.3")
class TwoShots(Enum):
    """Are the 2 rapid fire or pistol shots counted for each weapon, or for the whole unit?"""

    PER_WEAPON = auto()
    PER_UNIT = auto()


@question("assault:schiessen-vor-dem-nahkampf.3", "assault:attacken.2")
class StationaryFirers(Enum):
    """May bikes, Terminators and the like charge after heavy or double fire?"""

    STILL_FORBIDDEN = auto()
    MAY_CHARGE = auto()


@rule("assault:schiessen-vor-dem-nahkampf.3", permits=[False])
def fire_forbids_charge(fired: Fired, fires_as_stationary: bool = False) -> bool:
    """A unit cannot charge after firing a heavy weapon, or 2 rapid fire or pistol shots."""
    if fires_as_stationary and reading(StationaryFirers) is StationaryFirers.MAY_CHARGE:
        return False
    if fired is Fired.ONE_SHOT_EACH:
        return reading(TwoShots) is TwoShots.PER_UNIT
    return fired in (Fired.TWO_SHOTS, Fired.HEAVY_WEAPON)


@rule(
    "assault:schiessen-vor-dem-nahkampf.1",
    "assault:schiessen-vor-dem-nahkampf.3",
    "assault:angriffsbewegung.1",
    "assault:angriffsbewegung.4",
    "assault:schiessen-beim-rueckzug.1",
    permits=[Charge.ALLOWED, Charge.NEEDS_TERRAIN_ROLL],
)
def may_charge(
    fired: Fired,
    shot_at_another_unit: bool,
    falling_back: bool,
    distance: Inches,
    charge_range: Inches = USUAL_CHARGE_RANGE,
    fires_as_stationary: bool = False,
    difficult_terrain: bool = False,
) -> Charge:
    """A unit may charge a target in reach, unless it is falling back or its shooting rules that out."""
    if falling_back:
        because("assault:schiessen-beim-rueckzug.1")
        return Charge.FALLING_BACK
    if fired is not Fired.NOTHING:
        if fire_forbids_charge(fired, fires_as_stationary):
            because("assault:schiessen-vor-dem-nahkampf.3")
            return Charge.FORBIDDEN_BY_FIRE
        if shot_at_another_unit:
            because("assault:schiessen-vor-dem-nahkampf.1")
            return Charge.SHOT_AT_ANOTHER_UNIT
    if difficult_terrain:
        because("assault:angriffsbewegung.4")
        in_range = within_range_through_terrain(distance, charge_range)
    else:
        because("assault:angriffsbewegung.1")
        in_range = within_charge_range(distance, charge_range)
    if not in_range:
        return Charge.OUT_OF_REACH
    if fired is not Fired.NOTHING:
        because("assault:schiessen-vor-dem-nahkampf.1")
        if fired is not Fired.OTHER_WEAPONS:
            because("assault:schiessen-vor-dem-nahkampf.3")
    return Charge.NEEDS_TERRAIN_ROLL if difficult_terrain else Charge.ALLOWED
