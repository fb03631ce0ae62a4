"""Independent characters and monstrous creatures."""

from enum import Enum, auto

from aswritten import because, presume, question, reading, rule

from .charging import Fired, fire_forbids_charge
from .engagement import is_engaged
from .profile import Count, Inches


class ModelKind(Enum):
    ORDINARY_MODEL = auto()
    INDEPENDENT_CHARACTER = auto()
    MONSTROUS_CREATURE = auto()


class JointCharge(Enum):
    BOTH_CHARGE = auto()
    NOBODY_CHARGES = auto()
    FORBIDDEN_BY_FIRE = auto()


@question("assault:charaktermodelle-im-nahkampf.1")
class WhoDecides(Enum):
    """Whose decision to charge makes the unit follow its character?"""

    THE_CHARACTER = auto()
    THE_UNIT = auto()


@question("assault:charaktermodelle-im-nahkampf.1", "assault:schiessen-vor-dem-nahkampf.3")
class FollowingAfterFire(Enum):
    """Must a unit follow its character's charge when its own shooting forbids a charge?"""

    BAN_PREVAILS = auto()
    MUST_FOLLOW = auto()


@question("assault:charaktermodelle-im-nahkampf.5")
class MonstersAsCharacters(Enum):
    """Do monstrous creatures only fight like independent characters, or also join units like them?"""

    ONLY_IN_FIGHTING = auto()
    ALSO_JOIN_UNITS = auto()


@rule("assault:charaktermodelle-im-nahkampf.2", "assault:charaktermodelle-im-nahkampf.5")
def fights_as_own_unit(kind: ModelKind) -> bool:
    """Each independent character and each monstrous creature is a unit of its own in close combat."""
    if kind is ModelKind.MONSTROUS_CREATURE:
        because("assault:charaktermodelle-im-nahkampf.5")
        return True
    because("assault:charaktermodelle-im-nahkampf.2")
    return kind is ModelKind.INDEPENDENT_CHARACTER


@rule(
    "assault:multiple-nahkaempfe.4",
    "assault:charaktermodelle-im-nahkampf.3",
    "assault:charaktermodelle-im-nahkampf.5",
    permits=[True],
)
def may_attack_units(kind: ModelKind, units_attacked: Count) -> bool:
    """A model attacks one unit only. Characters and monsters may split their attacks between several."""
    if units_attacked > 1 and fights_as_own_unit(kind):
        because("assault:charaktermodelle-im-nahkampf.3")
        if kind is ModelKind.MONSTROUS_CREATURE:
            because("assault:charaktermodelle-im-nahkampf.5")
        return True
    because("assault:multiple-nahkaempfe.4")
    return units_attacked <= 1


@rule("assault:charaktermodelle-im-nahkampf.4", permits=[True])
def may_attack_character(
    distance_to_character: Inches, distance_to_friend_at_character: Inches | None
) -> bool:
    """Only models in base contact with a character, or within 2", may attack it."""
    near_enough = is_engaged(distance_to_character, distance_to_friend_at_character)
    because("assault:charaktermodelle-im-nahkampf.4")
    return near_enough


@rule("assault:charaktermodelle-im-nahkampf.1", "assault:charaktermodelle-im-nahkampf.5", permits=[True])
def may_join_unit(kind: ModelKind) -> bool:
    """Independent characters can join a unit. Whether monstrous creatures can is open."""
    if kind is ModelKind.MONSTROUS_CREATURE:
        because("assault:charaktermodelle-im-nahkampf.5")
        return reading(MonstersAsCharacters) is MonstersAsCharacters.ALSO_JOIN_UNITS
    because("assault:charaktermodelle-im-nahkampf.1")
    if kind is ModelKind.ORDINARY_MODEL:
        presume("assault:charaktermodelle-im-nahkampf.1/only-characters-join")
        return False
    return True


@rule("assault:charaktermodelle-im-nahkampf.1")
def character_must_fight(has_joined_unit: bool, unit_in_combat: bool) -> bool:
    """A character that has joined a unit must take part in that unit's close combat."""
    return has_joined_unit and unit_in_combat


@rule(
    "assault:charaktermodelle-im-nahkampf.1",
    "assault:schiessen-vor-dem-nahkampf.3",
    permits=[JointCharge.BOTH_CHARGE],
)
def joint_charge(
    character_wants_to_charge: bool,
    unit_wants_to_charge: bool,
    fired: Fired,
    fires_as_stationary: bool = False,
) -> JointCharge:
    """A unit and the character that has joined it charge together or not at all."""
    must_follow = character_wants_to_charge and reading(WhoDecides) is WhoDecides.THE_CHARACTER
    charges = unit_wants_to_charge or must_follow
    if (
        charges
        and fire_forbids_charge(fired, fires_as_stationary)
        and not (must_follow and reading(FollowingAfterFire) is FollowingAfterFire.MUST_FOLLOW)
    ):
        because("assault:schiessen-vor-dem-nahkampf.3")
        return JointCharge.FORBIDDEN_BY_FIRE
    because("assault:charaktermodelle-im-nahkampf.1")
    return JointCharge.BOTH_CHARGE if charges else JointCharge.NOBODY_CHARGES
