"""Open Fire: range, unlucky attacks, Storm, and the dice of the attack test."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge

from aswritten import NotInText, because, question, reading, rule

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


@rule("skirmish:waffenreichweite.1", "skirmish:waffenreichweite.2", permits=[True])
def may_target(distance: Inches, weapon_range: Inches, cqb: bool) -> bool:
    """Only a CQB weapon is barred from targets beyond its range."""
    barred = cqb and is_beyond_range(distance, weapon_range)
    because("skirmish:waffenreichweite.2" if cqb else "skirmish:waffenreichweite.1")
    return not barred


@rule("skirmish:waffenreichweite.1")
def is_unlucky(distance: Inches, weapon_range: Inches, target_engaged: bool) -> bool:
    """An attack is unlucky beyond range and, on one reading, against any engaged target."""
    if is_beyond_range(distance, weapon_range):
        return True
    return target_engaged and reading(EngagedTarget) is EngagedTarget.ALWAYS_UNLUCKY


@rule("skirmish:waffenreichweite.1", permits=[True])
def may_use_luck_dice(distance: Inches, weapon_range: Inches, target_engaged: bool) -> bool:
    """An attack may use luck dice unless it is unlucky."""
    return not is_unlucky(distance, weapon_range, target_engaged)


@rule("skirmish:sturm-2.1")
def storm_dice(distance: Inches, weapon_range: Inches) -> Count:
    """Storm (+2) gives 2 bonus dice within half the weapon's range."""
    close_enough = is_within(distance, weapon_range / 2)
    because("skirmish:sturm-2.1")
    return STORM_DICE if close_enough else 0


@rule("skirmish:unterstuetzungsfeuer.6", "skirmish:sturm-2.1", "skirmish:waffenreichweite.1")
def bonus_dice(
    distance: Inches, weapon_range: Inches, target_engaged: bool, storm: bool, supporters: Count
) -> Count:
    """One bonus die for each supporter, plus those from Storm; on one reading, none if unlucky."""
    if is_unlucky(distance, weapon_range, target_engaged) and (
        reading(UnluckyBonusDice) is UnluckyBonusDice.LOST
    ):
        because("skirmish:waffenreichweite.1")
        return 0
    because("skirmish:unterstuetzungsfeuer.6")
    if storm:
        because("skirmish:sturm-2.1")
        return supporters + storm_dice(distance, weapon_range)
    return supporters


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
    unlucky = is_unlucky(distance, weapon_range, target_engaged)
    if supporters > 0:
        because("skirmish:unterstuetzungsfeuer.6")
    if storm:
        because("skirmish:sturm-2.1")
    if unlucky or bonus == 0:
        because("skirmish:waffenreichweite.1")
    if unlucky:
        replaced = 0 if reading(UnluckyLuckDice) is UnluckyLuckDice.LEFT_OUT else luck_dice
        return DicePool(standard=standard_dice + replaced + bonus, luck=0, bonus=0)
    return DicePool(standard=standard_dice, luck=luck_dice, bonus=bonus)
