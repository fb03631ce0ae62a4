"""Who wins a combat, and which units nearby take fright."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Len

from aswritten import NotInText, because, question, reading, rule

from .profile import Count, Inches

LossesPerUnit = Annotated[tuple[Count, ...], Len(1, 6)]
Radius = Annotated[Inches, NotInText]


class Result(Enum):
    WON = auto()
    LOST = auto()
    DRAW = auto()
    NOBODY_LEFT = auto()


@question("assault:nahkampfergebnis.2")
class MutualWipeOut(Enum):
    """Who wins when both sides are wiped out?"""

    NOBODY_WINS = auto()
    LOSSES_DECIDE = auto()


@question("assault:nahkampfergebnis.2")
class NearbyUnitsTest(Enum):
    """Do the loser's nearby units test only after a wipe-out, or after any defeat?"""

    AFTER_WIPE_OUT = auto()
    AFTER_ANY_DEFEAT = auto()


@rule("assault:nahkampfergebnis.1", "assault:nahkampfergebnis.2")
def combat_result(
    own_losses: Count, enemy_losses: Count, own_wiped_out: bool, enemy_wiped_out: bool
) -> Result:
    """The side that lost more wounds loses, but wiping out the enemy wins whatever it cost."""
    if own_wiped_out or enemy_wiped_out:
        because("assault:nahkampfergebnis.2")
        if own_wiped_out != enemy_wiped_out:
            return Result.WON if enemy_wiped_out else Result.LOST
        if reading(MutualWipeOut) is MutualWipeOut.NOBODY_WINS:
            return Result.NOBODY_LEFT
    because("assault:nahkampfergebnis.1")
    if own_losses == enemy_losses:
        return Result.DRAW
    return Result.WON if own_losses < enemy_losses else Result.LOST


@rule("assault:multiple-nahkaempfe.1")
def multiple_combat_result(
    own_losses: LossesPerUnit, enemy_losses: LossesPerUnit, own_wiped_out: bool, enemy_wiped_out: bool
) -> Result:
    """With several units, each side adds up the losses of them all."""
    because("assault:multiple-nahkaempfe.1")
    return combat_result(sum(own_losses), sum(enemy_losses), own_wiped_out, enemy_wiped_out)


@rule("assault:nahkampfergebnis.2")
def nearby_unit_must_test(
    loser_wiped_out: bool, in_combat: bool, distance_to_winner: Inches, radius: Radius
) -> bool:
    """The loser's units outside combat test morale if they stand near the winner before it consolidates."""
    if not loser_wiped_out and reading(NearbyUnitsTest) is NearbyUnitsTest.AFTER_WIPE_OUT:
        return False
    return not in_combat and distance_to_winner <= radius


@rule("assault:nahkampfergebnis.2")
def nearby_unit_falls_back(
    loser_wiped_out: bool,
    in_combat: bool,
    distance_to_winner: Inches,
    radius: Radius,
    morale_test_passed: bool,
) -> bool:
    """A nearby unit that must test, and fails, falls back."""
    must_test = nearby_unit_must_test(loser_wiped_out, in_combat, distance_to_winner, radius)
    return must_test and not morale_test_passed
