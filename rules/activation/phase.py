"""The action phase: who starts, whose turn it is, and which unit may be activated."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge, Len

from aswritten import NotInText, procedure, question, reading, rule

Count = Annotated[int, Ge(0)]
# The text names no die, so a roll is a plain result and has no odds.
Roll = Annotated[int, Ge(0)]


class Side(Enum):
    ATTACKER = auto()
    DEFENDER = auto()


class RollOff(Enum):
    ATTACKER_STARTS = auto()
    DEFENDER_STARTS = auto()
    ROLL_AGAIN = auto()


class Turn(Enum):
    ATTACKER = auto()
    DEFENDER = auto()
    PHASE_IS_OVER = auto()


class ActivationVerdict(Enum):
    ALLOWED = auto()
    ALREADY_ACTIVATED = auto()
    ANOTHER_UNIT_IS_ACTING = auto()
    NOT_THIS_SIDES_TURN = auto()


@question("activation:aktionsphase.1")
class OutOfUnits(Enum):
    """The sides always alternate. What if the side whose turn it would be has no unit left to activate?"""

    THE_OTHER_SIDE_GOES_ON = auto()
    THE_PHASE_ENDS = auto()


@rule("activation:aktionsphase.1")
def roll_off(attacker_roll: Roll, defender_roll: Roll, on_a_tie: Annotated[RollOff, NotInText]) -> RollOff:
    """Each phase opens with a roll-off. The higher result must start; ties are left open."""
    if attacker_roll == defender_roll:
        return on_a_tie
    return RollOff.ATTACKER_STARTS if attacker_roll > defender_roll else RollOff.DEFENDER_STARTS


@rule("activation:aktionsphase.1")
def roll_off_with_dice(
    rolls: Annotated[tuple[Roll, ...], Len(2, 2)], on_a_tie: Annotated[RollOff, NotInText]
) -> RollOff:
    """The roll-off as a pair of rolls, so that it has odds once the players say which die they use."""
    return roll_off(rolls[0], rolls[1], on_a_tie)


def agree_to_roll_again() -> RollOff:
    return RollOff.ROLL_AGAIN


def roll_once_more(so_far: RollOff, rolls: Annotated[tuple[Roll, ...], Len(2, 2)]) -> RollOff:
    return roll_off_with_dice(rolls, on_a_tie=RollOff.ROLL_AGAIN)


def someone_starts(so_far: RollOff) -> bool:
    return so_far is not RollOff.ROLL_AGAIN


# For players who roll again on a tie. It has odds once they say which die they use.
repeated_roll_off = procedure(
    "activation:aktionsphase.1", start=agree_to_roll_again, steps=[roll_once_more], until=someone_starts
)


@rule("activation:aktionsphase.1")
def whose_turn(last_side: Side | None, starter: Side, attacker_units: Count, defender_units: Count) -> Turn:
    """The winner of the roll-off activates first, then the sides alternate.

    The counts are of units not yet activated in this phase.
    """
    attacker_is_due = starter is Side.ATTACKER if last_side is None else last_side is Side.DEFENDER
    if attacker_is_due and attacker_units > 0:
        return Turn.ATTACKER
    if not attacker_is_due and defender_units > 0:
        return Turn.DEFENDER
    if attacker_units + defender_units == 0 or reading(OutOfUnits) is OutOfUnits.THE_PHASE_ENDS:
        return Turn.PHASE_IS_OVER
    return Turn.DEFENDER if attacker_is_due else Turn.ATTACKER


@rule("activation:aktionsphase.1", permits=[ActivationVerdict.ALLOWED])
def may_activate(already_activated: bool, another_unit_is_acting: bool, own_turn: bool) -> ActivationVerdict:
    """A unit is activated once a phase and in one piece, however few of its actions it uses."""
    if already_activated:
        return ActivationVerdict.ALREADY_ACTIVATED
    if another_unit_is_acting:
        return ActivationVerdict.ANOTHER_UNIT_IS_ACTING
    if not own_turn:
        return ActivationVerdict.NOT_THIS_SIDES_TURN
    return ActivationVerdict.ALLOWED
