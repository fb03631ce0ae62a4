"""Fumbles, and the wear that they put on weapons."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge, MaxLen

from aswritten import Dice, because, question, reading, rule

WEAR_THAT_DESTROYS_A_WEAPON = 10

Wear = Annotated[int, Ge(0)]
D6 = Annotated[int, Dice(1, 6)]
# The text says 50% and names no die. This is that chance exactly: on 1, the mishap happens.
EvenChance = Annotated[int, Dice(1, 2)]


class Weapon(Enum):
    FIREARM = auto()
    MELEE = auto()
    THROWN = auto()


class Fumble(Enum):
    ONLY_WEAR = auto()
    JAMMED = auto()
    DROPPED = auto()
    DESTROYED = auto()
    NOT_REGULATED = auto()


@question("combat:pech-und-verschleiss.1")
class FumbleRoll(Enum):
    """Is the 1 that fumbles the number on the die, or the result after modifiers?"""

    NATURAL = auto()
    MODIFIED = auto()


@question("combat:pech-und-verschleiss.1", "combat:pech-und-verschleiss.3")
class ThrownFumble(Enum):
    """The text fixes fumbles for firearms and melee weapons. What about a weapon that is thrown?"""

    NOT_REGULATED = auto()
    LIKE_MELEE_WEAPON = auto()


@question("combat:pech-und-verschleiss.2", "combat:pech-und-verschleiss.3", "combat:pech-und-verschleiss.6")
class FoundWornOut(Enum):
    """A weapon can be found with 10 wear. Is it destroyed already?"""

    DESTROYED = auto()
    STILL_REPAIRABLE = auto()


def cite_both_kinds_of_weapon() -> None:
    """Mark the paragraphs on firearms and on melee weapons, which say the same about wear."""
    because("combat:pech-und-verschleiss.3")
    because("combat:pech-und-verschleiss.2")


@rule("combat:pech-und-verschleiss.1")
def is_fumble(roll: Annotated[int, Ge(1)], modifier: int = 0) -> bool:
    """A 1 is a fumble. The text does not say which die is rolled."""
    if reading(FumbleRoll) is FumbleRoll.MODIFIED:
        return roll + modifier <= 1
    return roll == 1


@rule("combat:pech-und-verschleiss.2", "combat:pech-und-verschleiss.3", "combat:pech-und-verschleiss.6")
def weapon_destroyed(wear: Wear, as_found: bool = False) -> bool:
    """At 10 wear a weapon is destroyed beyond repair."""
    cite_both_kinds_of_weapon()
    if as_found and wear == WEAR_THAT_DESTROYS_A_WEAPON:
        because("combat:pech-und-verschleiss.6")
        return reading(FoundWornOut) is FoundWornOut.DESTROYED
    return wear >= WEAR_THAT_DESTROYS_A_WEAPON


@rule("combat:pech-und-verschleiss.2", "combat:pech-und-verschleiss.3")
def wear_after_fumble(wear: Wear, wear_roll: D6) -> Wear:
    """A fumble adds 1D6 wear to a firearm or melee weapon."""
    cite_both_kinds_of_weapon()
    return wear + wear_roll


@rule("combat:pech-und-verschleiss.2", "combat:pech-und-verschleiss.3")
def fumble_destroys_weapon(wear: Wear, wear_roll: D6) -> bool:
    """A fumble destroys the weapon if it brings its wear to 10."""
    return weapon_destroyed(wear_after_fumble(wear, wear_roll))


@rule("combat:pech-und-verschleiss.2", "combat:pech-und-verschleiss.3")
def fumbles_destroy_weapon(wear: Wear, wear_rolls: Annotated[tuple[D6, ...], MaxLen(10)]) -> bool:
    """Without repairs, the wear of one fumble after another adds up."""
    return weapon_destroyed(wear + sum(wear_rolls))


@rule("combat:pech-und-verschleiss.2", "combat:pech-und-verschleiss.3", "combat:pech-und-verschleiss.1")
def fumble_result(weapon: Weapon, wear: Wear, wear_roll: D6, even_chance: EvenChance) -> Fumble:
    """Besides taking wear, half the time a firearm jams and a melee weapon is dropped."""
    if weapon is Weapon.THROWN and reading(ThrownFumble) is ThrownFumble.NOT_REGULATED:
        because("combat:pech-und-verschleiss.1")
        return Fumble.NOT_REGULATED
    destroyed = fumble_destroys_weapon(wear, wear_roll)
    because("combat:pech-und-verschleiss.2" if weapon is Weapon.FIREARM else "combat:pech-und-verschleiss.3")
    if destroyed:
        return Fumble.DESTROYED
    if even_chance == 1:
        return Fumble.JAMMED if weapon is Weapon.FIREARM else Fumble.DROPPED
    return Fumble.ONLY_WEAR
