"""Open Fire: range, unlucky attacks, Storm, and the dice of the attack test."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge

from aswritten import NotInText, question, reading, rule

from .measuring import Inches, is_within

STORM_DICE = 2

Count = Annotated[int, Ge(0)]


@dataclass(frozen=True)
class DicePool:
    standard: Count
    luck: Count
    bonus: Count


@question("skirmish:waffenreichweite.1")
class EngagedTarget(Enum):
    """Is a shot at an engaged target always unlucky, or only beyond range like any other?"""

    ALWAYS_UNLUCKY = auto()
    ONLY_BEYOND_RANGE = auto()


@question("skirmish:waffenreichweite.1")
class UnluckyLuckDice(Enum):
    """An unlucky attack uses only standard dice. Are its luck dice left out, or replaced?"""

    LEFT_OUT = auto()
    REPLACED_BY_STANDARD_DICE = auto()


@question("skirmish:waffenreichweite.1", "skirmish:unterstuetzungsfeuer.6", "skirmish:sturm-2.1")
class UnluckyBonusDice(Enum):
    """What becomes of bonus dice in an unlucky attack?"""

    ROLLED_AS_STANDARD = auto()
    LOST = auto()


@rule("skirmish:waffenreichweite.1")
def is_beyond_range(distance: Inches, weapon_range: Inches) -> bool:
    """The range that counts is that of the weapon which the Active model fires."""
    return distance > weapon_range


@rule("skirmish:waffenreichweite.1", "skirmish:waffenreichweite.2")
def may_target(distance: Inches, weapon_range: Inches, cqb: bool) -> bool:
    """Only a CQB weapon is barred from targets beyond its range."""
    return not (cqb and is_beyond_range(distance, weapon_range))


@rule("skirmish:waffenreichweite.1")
def is_unlucky(distance: Inches, weapon_range: Inches, target_engaged: bool) -> bool:
    """An attack is unlucky beyond range and, on one reading, against any engaged target."""
    if is_beyond_range(distance, weapon_range):
        return True
    return target_engaged and reading(EngagedTarget) is EngagedTarget.ALWAYS_UNLUCKY


@rule("skirmish:sturm-2.1")
def storm_dice(distance: Inches, weapon_range: Inches) -> Count:
    """Storm (+2) gives 2 bonus dice within half the weapon's range."""
    return STORM_DICE if is_within(distance, weapon_range / 2) else 0


@rule("skirmish:unterstuetzungsfeuer.6", "skirmish:sturm-2.1")
def bonus_dice(
    distance: Inches, weapon_range: Inches, target_engaged: bool, storm: bool, supporters: Count
) -> Count:
    """One bonus die for each supporter, plus those from Storm; on one reading, none if unlucky."""
    if is_unlucky(distance, weapon_range, target_engaged) and (
        reading(UnluckyBonusDice) is UnluckyBonusDice.LOST
    ):
        return 0
    return supporters + (storm_dice(distance, weapon_range) if storm else 0)


@rule("skirmish:waffenreichweite.1", "skirmish:unterstuetzungsfeuer.6", "skirmish:sturm-2.1")
def attack_dice(
    distance: Inches,
    weapon_range: Inches,
    target_engaged: bool,
    storm: bool,
    supporters: Count,
    standard_dice: Annotated[Count, NotInText],
    luck_dice: Annotated[Count, NotInText],
) -> DicePool:
    """The dice of an Open Fire test. An unlucky attack rolls standard dice and nothing else."""
    bonus = bonus_dice(distance, weapon_range, target_engaged, storm, supporters)
    if is_unlucky(distance, weapon_range, target_engaged):
        replaced = 0 if reading(UnluckyLuckDice) is UnluckyLuckDice.LEFT_OUT else luck_dice
        return DicePool(standard=standard_dice + replaced + bonus, luck=0, bonus=0)
    return DicePool(standard=standard_dice, luck=luck_dice, bonus=bonus)
