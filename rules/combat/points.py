"""Action points: what actions cost, and what is carried into the next round."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge, Interval

from aswritten import JudgesCall, because, question, reading, rule

ACTION_POINTS_PER_ROUND = 2

Points = Annotated[int, Ge(0)]
PointsLeft = Annotated[int, Interval(ge=0, le=ACTION_POINTS_PER_ROUND)]
Cost = Annotated[int, Ge(1)]


class Effort(Enum):
    FREE = auto()
    ORDINARY = auto()
    WHOLE_ROUND = auto()
    UNSPECIFIED = auto()


@question("combat:aktionspunkte.4")
class BegunAction(Enum):
    """Must an action that was carried over be finished?"""

    MUST_BE_FINISHED = auto()
    MAY_BE_ABANDONED = auto()


@rule("combat:aktionspunkte.1", "combat:aktionspunkte.2")
def action_cost(effort: Effort, judged_cost: Annotated[Points, JudgesCall]) -> Points:
    """An action is free, costs 1 point or takes the whole round. The game master prices any other."""
    if effort in (Effort.FREE, Effort.ORDINARY):
        because("combat:aktionspunkte.1")
        return 0 if effort is Effort.FREE else 1
    because("combat:aktionspunkte.2")
    return ACTION_POINTS_PER_ROUND if effort is Effort.WHOLE_ROUND else judged_cost


@rule("combat:aktionspunkte.4")
def points_carried_over(cost: Points, points_left: PointsLeft) -> Points:
    """What this round's points do not cover is owed in the next round."""
    return max(0, cost - points_left)


@rule("combat:aktionspunkte.4")
def points_still_owed(points_owed: Points, abandons: bool = False) -> Points:
    """A begun action stays owed when the round ends, unless it may be abandoned and is."""
    if abandons and reading(BegunAction) is BegunAction.MAY_BE_ABANDONED:
        return 0
    return points_owed


@rule("combat:aktionspunkte.1", "combat:aktionspunkte.4")
def points_in_new_round(points_owed: Points, abandons: bool = False) -> PointsLeft:
    """A new round brings 2 points, less what a begun action still needs. Unspent points are never added."""
    because("combat:aktionspunkte.4")
    return max(0, ACTION_POINTS_PER_ROUND - points_still_owed(points_owed, abandons))
