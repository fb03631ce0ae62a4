"""The wear on gear that is found, bought blind or taken from the dead."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Le

from aswritten import Dice, because, presume, question, reading, rule

from .armour import Damage, FullProtection, Protection, armour_protection, armour_wear_after_hit
from .fumbles import D6, Wear, fumble_destroys_weapon, weapon_destroyed

D10 = Annotated[int, Dice(1, 10)]


class Origin(Enum):
    FOUND = auto()
    BOUGHT_BLIND = auto()
    OTHER = auto()


class Fate(Enum):
    DESTROYED_WHEN_FOUND = auto()
    DESTROYED_BY_FUMBLE = auto()
    SURVIVES = auto()


@question("combat:pech-und-verschleiss.4", "combat:pech-und-verschleiss.6")
class LootedDamage(Enum):
    """Which combat damage is added to the wear of a slain enemy's armour?"""

    PENETRATING_ONLY = auto()
    ALL_DAMAGE = auto()


@rule("combat:pech-und-verschleiss.6")
def rolled_wear(origin: Origin, found_roll: D10) -> Wear:
    """Weapons and armour that are found or bought blind come with 1D10 wear. For others none is rolled."""
    if origin is Origin.OTHER:
        presume("combat:pech-und-verschleiss.6/other-gear")
        return 0
    return found_roll


@rule("combat:pech-und-verschleiss.6")
def found_weapon_destroyed(found_roll: D10) -> bool:
    """The wear rolled for a found weapon can be enough to destroy it."""
    because("combat:pech-und-verschleiss.6")
    return weapon_destroyed(rolled_wear(Origin.FOUND, found_roll), as_found=True)


@rule("combat:pech-und-verschleiss.6", "combat:pech-und-verschleiss.2", "combat:pech-und-verschleiss.3")
def found_weapon_fate(found_roll: D10, wear_roll: D6) -> Fate:
    """What has become of a found weapon by the end of its first fumble, if nobody repairs it."""
    because("combat:pech-und-verschleiss.6")
    if found_weapon_destroyed(found_roll):
        return Fate.DESTROYED_WHEN_FOUND
    if fumble_destroys_weapon(rolled_wear(Origin.FOUND, found_roll), wear_roll):
        return Fate.DESTROYED_BY_FUMBLE
    return Fate.SURVIVES


@rule("combat:pech-und-verschleiss.6", "combat:pech-und-verschleiss.2", "combat:pech-und-verschleiss.3")
def found_weapon_outlasts_a_fumble(found_roll: D10, wear_roll: D6) -> bool:
    """A found weapon outlasts its first fumble unless one of the two rolls for wear destroys it."""
    because("combat:pech-und-verschleiss.6")
    return found_weapon_fate(found_roll, wear_roll) is Fate.SURVIVES


@rule("combat:pech-und-verschleiss.6", "combat:pech-und-verschleiss.2", "combat:pech-und-verschleiss.3")
def fumble_destroys_intact_find(found_roll: Annotated[D10, Le(9)], wear_roll: D6) -> bool:
    """Whether the first fumble destroys a weapon that was found with less than 10 wear."""
    because("combat:pech-und-verschleiss.6")
    return found_weapon_fate(found_roll, wear_roll) is Fate.DESTROYED_BY_FUMBLE


@rule("combat:pech-und-verschleiss.6")
def looted_armour_wear(found_roll: D10, penetrating_damage: Damage, stopped_damage: Damage) -> Wear:
    """A slain enemy's armour has 1D10 wear, and more for the damage suffered in the fight."""
    wear = armour_wear_after_hit(rolled_wear(Origin.FOUND, found_roll), penetrating_damage)
    return wear + stopped_damage if reading(LootedDamage) is LootedDamage.ALL_DAMAGE else wear


@rule("combat:pech-und-verschleiss.6", "combat:pech-und-verschleiss.4")
def looted_armour_protection(
    full_protection: FullProtection, found_roll: D10, penetrating_damage: Damage, stopped_damage: Damage
) -> Protection:
    """Looted armour protects as its wear allows."""
    because("combat:pech-und-verschleiss.6")
    wear = looted_armour_wear(found_roll, penetrating_damage, stopped_damage)
    return armour_protection(full_protection, wear)
