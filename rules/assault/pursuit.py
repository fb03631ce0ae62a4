"""Chasing beaten units, and how a round of combat ends."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Len

from aswritten import because, presume, question, reading, rule

from .profile import Count, TwoD6
from .result import Result, combat_result

FlightRolls = Annotated[tuple[TwoD6, ...], Len(1, 6)]


class Flight(Enum):
    CAUGHT = auto()
    ESCAPES_ON_A_TIE = auto()
    ESCAPES = auto()


class WinnersMove(Enum):
    PILES_IN = auto()
    MAY_CONSOLIDATE = auto()


class RoundEnd(Enum):
    DRAW = auto()
    LOSER_HOLDS = auto()
    LOSER_CAUGHT = auto()
    LOSER_ESCAPES = auto()
    LOSER_WIPED_OUT = auto()
    NOBODY_LEFT = auto()


@question("assault:multiple-nahkaempfe.2")
class WhoMustFlee(Enum):
    """Before a unit may pursue, must only its own opponents flee, or those of its whole side?"""

    OWN_OPPONENTS = auto()
    ALL_OPPONENTS = auto()


@question("assault:multiple-nahkaempfe.3", "assault:vorstuermen.2")
class PartialCatch(Enum):
    """What does the pursuer do after catching some fleeing units but not all?"""

    PILES_IN = auto()
    MAY_CONSOLIDATE = auto()


@rule("assault:vorstuermen.1", "assault:vorstuermen.2")
def pursuit_catches(pursuit_roll: TwoD6, flight_roll: TwoD6) -> bool:
    """The pursuer catches a fleeing unit by rolling higher on 2D6."""
    if pursuit_roll > flight_roll:
        because("assault:vorstuermen.1")
        return True
    because("assault:vorstuermen.2")
    return False


@rule("assault:vorstuermen.1", "assault:vorstuermen.2")
def flight_outcome(pursuit_roll: TwoD6, flight_roll: TwoD6) -> Flight:
    """A fleeing unit that is not caught gets away, even on equal rolls."""
    if pursuit_catches(pursuit_roll, flight_roll):
        because("assault:vorstuermen.1")
        return Flight.CAUGHT
    because("assault:vorstuermen.2")
    return Flight.ESCAPES_ON_A_TIE if pursuit_roll == flight_roll else Flight.ESCAPES


@rule("assault:multiple-nahkaempfe.2", permits=[True])
def may_pursue(opponents_fleeing: Count, opponents_holding: Count, other_losers_holding: Count) -> bool:
    """The winner may pursue only if all the beaten units that it fought directly are fleeing."""
    if other_losers_holding > 0 and reading(WhoMustFlee) is WhoMustFlee.ALL_OPPONENTS:
        return False
    if opponents_fleeing + opponents_holding == 0:
        presume("assault:multiple-nahkaempfe.2/no-opponent-left")
        return False
    return opponents_holding == 0


@rule("assault:multiple-nahkaempfe.3")
def units_caught(pursuit_roll: TwoD6, flight_rolls: FlightRolls) -> tuple[bool, ...]:
    """One pursuit roll faces each flight roll, and catches every unit that rolled lower."""
    return tuple(pursuit_catches(pursuit_roll, flight_roll) for flight_roll in flight_rolls)


@rule("assault:multiple-nahkaempfe.3")
def caught_out_of_two(pursuit_roll: TwoD6, first_flight_roll: TwoD6, second_flight_roll: TwoD6) -> Count:
    """How many of two fleeing units one pursuit roll catches."""
    return units_caught(pursuit_roll, (first_flight_roll, second_flight_roll)).count(True)


@rule("assault:vorstuermen.1", "assault:vorstuermen.2", "assault:multiple-nahkaempfe.3")
def move_after_pursuit(pursuit_roll: TwoD6, flight_rolls: FlightRolls) -> WinnersMove:
    """After a catch the models pile in. After an escape the winner may consolidate."""
    caught = units_caught(pursuit_roll, flight_rolls)
    if all(caught):
        because("assault:vorstuermen.1")
        return WinnersMove.PILES_IN
    if not any(caught):
        because("assault:vorstuermen.2")
        return WinnersMove.MAY_CONSOLIDATE
    because("assault:multiple-nahkaempfe.3")
    return (
        WinnersMove.PILES_IN
        if reading(PartialCatch) is PartialCatch.PILES_IN
        else WinnersMove.MAY_CONSOLIDATE
    )


@rule(
    "assault:nahkampfergebnis.1",
    "assault:nahkampfergebnis.2",
    "assault:vorstuermen.1",
    "assault:vorstuermen.2",
    "assault:neu-gruppieren.1",
)
def end_of_round(
    own_losses: Count,
    enemy_losses: Count,
    own_wiped_out: bool,
    enemy_wiped_out: bool,
    morale_test_passed: bool,
    winner_pursues: bool,
    pursuit_roll: TwoD6,
    flight_roll: TwoD6,
) -> RoundEnd:
    """A loser that fails its morale test flees, and gets away unless the winner pursues and catches it."""
    if own_wiped_out or enemy_wiped_out:
        because("assault:nahkampfergebnis.2")
        return RoundEnd.NOBODY_LEFT if own_wiped_out and enemy_wiped_out else RoundEnd.LOSER_WIPED_OUT
    if combat_result(own_losses, enemy_losses, own_wiped_out, enemy_wiped_out) is Result.DRAW:
        because("assault:nahkampfergebnis.1")
        return RoundEnd.DRAW
    if morale_test_passed:
        because("assault:nahkampfergebnis.1")
        return RoundEnd.LOSER_HOLDS
    if not winner_pursues:
        because("assault:neu-gruppieren.1")
        return RoundEnd.LOSER_ESCAPES
    if pursuit_catches(pursuit_roll, flight_roll):
        because("assault:vorstuermen.1")
        return RoundEnd.LOSER_CAUGHT
    because("assault:vorstuermen.2")
    return RoundEnd.LOSER_ESCAPES
