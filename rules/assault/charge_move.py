"""How far chargers move, and by which paths."""

from enum import Enum, auto
from fractions import Fraction

from aswritten import because, question, reading, rule

from .charge_range import USUAL_CHARGE_RANGE, reaches_through_terrain, within_charge_range
from .profile import D6, Inches


class ChargePath(Enum):
    ALLOWED = auto()
    BREAKS_COHERENCY = auto()
    TOO_CLOSE_TO_OTHER_ENEMY = auto()
    GAP_TOO_NARROW = auto()


@question("assault:angriffsbewegung.3", "assault:charaktermodelle-im-nahkampf.2")
class AttachedCharacter(Enum):
    """During the charge move, is a character attached to the target already a unit of its own?"""

    PART_OF_TARGET = auto()
    SEPARATE_UNIT = auto()


@rule("assault:angriffsbewegung.1", "assault:angriffsbewegung.4")
def charge_move(
    distance: Inches,
    difficult_terrain: bool,
    first_die: D6,
    second_die: D6,
    charge_range: Inches = USUAL_CHARGE_RANGE,
) -> Inches:
    """The nearest charger moves all the way into contact, or else nobody moves."""
    if difficult_terrain:
        because("assault:angriffsbewegung.4")
        reaches = reaches_through_terrain(distance, first_die, second_die, charge_range)
    else:
        because("assault:angriffsbewegung.1")
        reaches = within_charge_range(distance, charge_range)
    return distance if reaches else Fraction(0)


@rule("assault:angriffsbewegung.3", permits=[True])
def keeps_clear_of_other_enemy(distance_to_other_enemy: Inches, attached_to_target: bool = False) -> bool:
    """No charger comes closer than 1" to a model of an enemy unit that is not being charged."""
    if attached_to_target and reading(AttachedCharacter) is AttachedCharacter.PART_OF_TARGET:
        return True
    return distance_to_other_enemy >= 1


@rule("assault:angriffsbewegung.5", permits=[True])
def fits_through_gap(gap_width: Inches, base_width: Inches) -> bool:
    """A gap must be at least as wide as the base of the model that passes it."""
    return gap_width >= base_width


@rule(
    "assault:angriffsbewegung.2",
    "assault:angriffsbewegung.3",
    "assault:angriffsbewegung.5",
    permits=[ChargePath.ALLOWED],
)
def charge_path(
    keeps_coherency: bool,
    distance_to_other_enemy: Inches | None,
    gap_width: Inches | None,
    base_width: Inches,
    attached_to_target: bool = False,
) -> ChargePath:
    """Chargers keep coherency, stay clear of other enemies, and pass only gaps that their bases fit."""
    if not keeps_coherency:
        because("assault:angriffsbewegung.2")
        return ChargePath.BREAKS_COHERENCY
    if distance_to_other_enemy is not None and not keeps_clear_of_other_enemy(
        distance_to_other_enemy, attached_to_target
    ):
        because("assault:angriffsbewegung.3")
        return ChargePath.TOO_CLOSE_TO_OTHER_ENEMY
    if gap_width is not None and not fits_through_gap(gap_width, base_width):
        because("assault:angriffsbewegung.5")
        return ChargePath.GAP_TOO_NARROW
    because("assault:angriffsbewegung.2")
    if distance_to_other_enemy is not None:
        because("assault:angriffsbewegung.3")
    if gap_width is not None:
        because("assault:angriffsbewegung.5")
    return ChargePath.ALLOWED
