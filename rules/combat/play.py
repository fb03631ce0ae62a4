"""One participant's round, action by action, and on into the next round."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from aswritten import because, presume, question, reading, require, rule

from .actions import ATTACKS, Action, Permission, may_act, presume_moving_is_paid
from .points import (
    ACTION_POINTS_PER_ROUND,
    Cost,
    Points,
    PointsLeft,
    points_carried_over,
    points_in_new_round,
    points_still_owed,
)


@dataclass(frozen=True)
class Round:
    """Where one participant stands."""

    points_left: PointsLeft
    done: frozenset[Action]
    just_attacked: bool = False
    unfinished: Action | None = None
    points_owed: Points = 0

    @property
    def adds_up(self) -> bool:
        """Points are owed exactly when an action is unfinished, and then none are left."""
        if self.unfinished is None:
            return self.points_owed == 0
        return self.points_owed > 0 and self.points_left == 0


FRESH_ROUND = Round(ACTION_POINTS_PER_ROUND, done=frozenset())


class Outcome(Enum):
    COMPLETED = auto()
    CARRIED_OVER = auto()
    FAILS = auto()
    PUNISHED = auto()


@question("combat:aktionspunkte.1")
class SurplusAction(Enum):
    """An action too many fails or is punished. The text does not say which, or who chooses."""

    FAILS = auto()
    HAPPENS_BUT_IS_PUNISHED = auto()


@question("combat:aktionspunkte.1", "combat:aktionspunkte.4")
class CarriedAction(Enum):
    """Is an action that was carried over one of the new round's actions, which must differ?"""

    COUNTS_AS_ACTION = auto()
    ONLY_COSTS_POINTS = auto()


@rule("combat:aktionspunkte.1", "combat:aktionspunkte.4", "combat:aktionspunkte.2")
def action_outcome(so_far: Round, action: Action, cost: Cost = 1) -> Outcome:
    """An allowed action is completed, or carried over if the points run out. Others fail or are punished."""
    if may_act(action, so_far.points_left, so_far.done, so_far.just_attacked, cost) is not Permission.ALLOWED:
        because("combat:aktionspunkte.1")
        return Outcome.FAILS if reading(SurplusAction) is SurplusAction.FAILS else Outcome.PUNISHED
    if action is Action.FREE or cost <= so_far.points_left:
        because("combat:aktionspunkte.1" if action is Action.FREE or cost == 1 else "combat:aktionspunkte.2")
        return Outcome.COMPLETED
    because("combat:aktionspunkte.4")
    return Outcome.CARRIED_OVER


def after_paying(so_far: Round, action: Action, cost: Cost, outcome: Outcome) -> Round:
    """Return where a participant stands once an action has had this outcome."""
    if action is Action.FREE:
        return replace(so_far, just_attacked=False)
    if outcome is Outcome.FAILS:
        return so_far
    paid = replace(
        so_far,
        points_left=max(0, so_far.points_left - cost),
        done=so_far.done | frozenset({action}),
        just_attacked=action in ATTACKS,
    )
    if outcome is not Outcome.CARRIED_OVER:
        return paid
    return replace(paid, unfinished=action, points_owed=points_carried_over(cost, so_far.points_left))


@rule("combat:aktionspunkte.1", "combat:aktionspunkte.4")
def round_after_action(so_far: Round, action: Action, cost: Cost = 1) -> Round:
    """An action that goes ahead is paid for as far as the points go. An allowed one owes the rest."""
    if not so_far.adds_up:
        because("combat:aktionspunkte.4")
    require(so_far.adds_up)
    outcome = action_outcome(so_far, action, cost)
    because("combat:aktionspunkte.4" if outcome is Outcome.CARRIED_OVER else "combat:aktionspunkte.1")
    if outcome is Outcome.COMPLETED:
        presume_moving_is_paid(action, cost)
    if outcome is Outcome.FAILS and so_far.points_left > 0:
        presume("combat:aktionspunkte.1/failure-is-free")
    if outcome is Outcome.PUNISHED:
        presume("combat:aktionspunkte.1/punished-action")
    return after_paying(so_far, action, cost, outcome)


@rule("combat:aktionspunkte.4")
def next_round(so_far: Round, abandons: bool = False) -> Round:
    """Unspent points lapse. An unfinished action goes on, and is paid for out of the new round's points."""
    require(so_far.adds_up)
    carried, debt = so_far.unfinished, points_still_owed(so_far.points_owed, abandons)
    if carried is None or debt == 0:
        return FRESH_ROUND
    counts = reading(CarriedAction) is CarriedAction.COUNTS_AS_ACTION
    owed = points_carried_over(debt, ACTION_POINTS_PER_ROUND)
    return Round(
        points_left=points_in_new_round(debt),
        done=frozenset(action for action in Action if counts and action is carried),
        just_attacked=counts and carried in ATTACKS,
        unfinished=carried if owed > 0 else None,
        points_owed=owed,
    )


@rule("combat:aktionspunkte.1", "combat:aktionspunkte.2", permits=[Permission.ALLOWED])
def may_follow(first: Action, second: Action, first_cost: Cost = 1, second_cost: Cost = 1) -> Permission:
    """In a fresh round, may the second action come straight after the first?"""
    so_far = after_paying(FRESH_ROUND, first, first_cost, action_outcome(FRESH_ROUND, first, first_cost))
    permission = may_act(second, so_far.points_left, so_far.done, so_far.just_attacked, second_cost)
    if permission is Permission.NO_POINTS_LEFT:
        because("combat:aktionspunkte.1")
        because("combat:aktionspunkte.2")
    if permission is Permission.NEEDS_WHOLE_ROUND:
        presume_moving_is_paid(first, first_cost)
    return permission
