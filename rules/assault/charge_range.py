"""How far a charge reaches."""

from enum import Enum, auto
from fractions import Fraction

from aswritten import because, question, reading, rule

from .profile import D6, Inches

USUAL_CHARGE_RANGE = Fraction(6)


@question("assault:angriffsbewegung.4")
class TerrainRoll(Enum):
    """How are the 2D6 for a charge through difficult terrain read?"""

    SUM = auto()
    HIGHER_DIE = auto()
    SUM_BEYOND_RANGE = auto()


def roll_covers(distance: Fraction, first_die: int, second_die: int, charge_range: Fraction) -> bool:
    because("assault:angriffsbewegung.4")
    if distance > charge_range and reading(TerrainRoll) is not TerrainRoll.SUM_BEYOND_RANGE:
        because("assault:angriffsbewegung.1")
        return False
    if reading(TerrainRoll) is TerrainRoll.HIGHER_DIE:
        return distance <= max(first_die, second_die)
    return distance <= first_die + second_die


@rule("assault:angriffsbewegung.1", permits=[True])
def within_charge_range(distance: Inches, charge_range: Inches = USUAL_CHARGE_RANGE) -> bool:
    """At least one model must reach base contact within 6", or the unit's own charge range."""
    return distance <= charge_range


@rule("assault:angriffsbewegung.4", "assault:angriffsbewegung.1", permits=[True])
def reaches_through_terrain(
    distance: Inches, first_die: D6, second_die: D6, charge_range: Inches = USUAL_CHARGE_RANGE
) -> bool:
    """Through difficult terrain, a roll of 2D6 must cover the distance."""
    return roll_covers(distance, first_die, second_die, charge_range)


@rule("assault:angriffsbewegung.4", "assault:angriffsbewegung.1", permits=[True])
def within_range_through_terrain(distance: Inches, charge_range: Inches = USUAL_CHARGE_RANGE) -> bool:
    """Through difficult terrain, a target is in range if the best roll would reach it."""
    return roll_covers(distance, 6, 6, charge_range)
