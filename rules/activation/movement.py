"""How far Move, Charge and Retreat take a unit. The text names no unit of length."""

from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Ge, Len

from aswritten import because, presume, question, reading, rule

from .actions import Action, Actions

Distance = Annotated[Fraction, Ge(0)]

MOVEMENTS = (Action.MOVE, Action.CHARGE, Action.RETREAT)


class RetreatVerdict(Enum):
    ALLOWED = auto()
    NOT_ENGAGED_AT_THE_START = auto()
    NO_ROOM = auto()
    TOO_SHORT = auto()
    TOO_FAR = auto()


@question("activation:rueckzug.1")
class RetreatGoal(Enum):
    """A Retreat goes the full distance and ends farthest from the enemy. Which wins when they clash?"""

    FULL_DISTANCE = auto()
    FARTHEST_FROM_THE_ENEMY = auto()


@question("activation:rueckzug.1")
class BlockedRetreat(Enum):
    """What if there is no room for the whole Retreat?"""

    FORBIDDEN = auto()
    AS_FAR_AS_POSSIBLE = auto()


@question("activation:rueckzug.1")
class FarthestFromAll(Enum):
    """What does ending as far as possible from every enemy unit make as large as it can?"""

    THE_NEAREST_GAP = auto()
    THE_SUM_OF_THE_GAPS = auto()


@rule("activation:bewegen.1", permits=[True])
def may_move(distance: Distance, movement_value: Distance) -> bool:
    """One Move covers any distance up to the movement value in the unit's profile."""
    return distance <= movement_value


@rule("activation:angreifen.1", permits=[True])
def may_charge(distance_to_contact: Distance, movement_value: Distance) -> bool:
    """A Charge covers the movement value, and is allowed only if that brings base contact with the enemy."""
    return distance_to_contact <= movement_value


@rule(
    "activation:bewegen.1",
    "activation:angreifen.1",
    "activation:rueckzug.1",
    "activation:stationaer-bleiben.1",
    "activation:verstaerkungen.1",
)
def greatest_travel(actions: Actions, movement_value: Distance) -> Distance:
    """In a legal activation, each Move, Charge or Retreat takes a unit up to its movement value further."""
    if Action.REINFORCE in actions:
        presume("activation:verstaerkungen.1/no-movement")
    if not any(action in MOVEMENTS for action in actions):
        because(
            "activation:stationaer-bleiben.1" if Action.STAY_STATIONARY in actions else "activation:bewegen.1"
        )
    travel = Fraction(0)
    for action in actions:
        if action is Action.MOVE:
            because("activation:bewegen.1")
        elif action is Action.CHARGE:
            because("activation:angreifen.1")
        elif action is Action.RETREAT:
            because("activation:rueckzug.1")
        else:
            continue
        travel += movement_value
    return travel


@rule("activation:rueckzug.1")
def retreat_distance(movement_value: Distance, safest_spot: Distance) -> Distance:
    """A Retreat covers the whole movement value; on one reading, it stops where the enemy is farthest."""
    if reading(RetreatGoal) is RetreatGoal.FARTHEST_FROM_THE_ENEMY:
        return min(safest_spot, movement_value)
    return movement_value


@rule("activation:rueckzug.1", permits=[RetreatVerdict.ALLOWED])
def may_retreat(
    distance: Distance, starts_engaged: bool, movement_value: Distance, room: Distance, safest_spot: Distance
) -> RetreatVerdict:
    """Whether a unit may Retreat exactly this far, or why not.

    `room` is how far it can get.
    """
    if not starts_engaged:
        return RetreatVerdict.NOT_ENGAGED_AT_THE_START
    demanded = retreat_distance(movement_value, safest_spot)
    if room < demanded and reading(BlockedRetreat) is BlockedRetreat.FORBIDDEN:
        return RetreatVerdict.NO_ROOM
    due = min(demanded, room)
    if distance == due:
        return RetreatVerdict.ALLOWED
    return RetreatVerdict.TOO_SHORT if distance < due else RetreatVerdict.TOO_FAR


@rule("activation:rueckzug.1")
def distance_from_enemies(gaps: Annotated[tuple[Distance, ...], Len(1, 20)]) -> Distance:
    """A Retreat must end where this is greatest, given the gap from there to each enemy unit."""
    if reading(FarthestFromAll) is FarthestFromAll.THE_NEAREST_GAP:
        return min(gaps)
    return sum(gaps, Fraction(0))
