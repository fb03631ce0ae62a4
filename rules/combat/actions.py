"""Which actions a participant may take in one round."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge

from aswritten import because, presume, question, reading, rule

from .points import ACTION_POINTS_PER_ROUND, Cost, PointsLeft, points_carried_over


class Action(Enum):
    """The text's lists of actions are missing, so two members stand for any two different paid ones."""

    SHOOT = auto()
    STRIKE = auto()
    THROW = auto()
    RELOAD = auto()
    MOVE = auto()
    OTHER_A = auto()
    OTHER_B = auto()
    FREE = auto()


ATTACKS = frozenset({Action.SHOOT, Action.STRIKE, Action.THROW})


class Permission(Enum):
    ALLOWED = auto()
    NO_POINTS_LEFT = auto()
    SECOND_ATTACK = auto()
    REPEATED_ACTION = auto()
    NEEDS_WHOLE_ROUND = auto()


@question("combat:aktionspunkte.1")
class SecondAttack(Enum):
    """Is a second attack in a round always banned, or only straight after the first?"""

    NEVER = auto()
    NOT_BACK_TO_BACK = auto()


@question("combat:aktionspunkte.1", "combat:nachladen.2", "combat:nachladen.3", "combat:nachladen.4")
class RepeatedLoading(Enum):
    """Actions must differ, yet loading is priced per point. May it be done twice in a round?"""

    MAY_REPEAT = auto()
    ONCE_PER_ROUND = auto()


@question("combat:aktionspunkte.2", "combat:aktionspunkte.4")
class WholeRound(Enum):
    """Can an action that takes the whole round be begun with the round's last point?"""

    MAY_BE_SPLIT = auto()
    NEEDS_UNTOUCHED_ROUND = auto()


def presume_moving_is_paid(action: Action, cost: Cost) -> None:
    """Mark a move that is taken to cost 1 point. Any other cost is one that the game master has set."""
    if action is Action.MOVE and cost == 1:
        presume("combat:aktionspunkte.1/moving-is-paid")


@rule("combat:aktionspunkte.1")
def is_banned_second_attack(action: Action, done: frozenset[Action], just_attacked: bool) -> bool:
    """An attack may not follow another in the same round."""
    if action not in ATTACKS:
        return False
    return just_attacked or (bool(done & ATTACKS) and reading(SecondAttack) is SecondAttack.NEVER)


@rule("combat:aktionspunkte.1", "combat:aktionspunkte.3")
def is_banned_repeat(action: Action, done: frozenset[Action]) -> bool:
    """The paid actions of a round must differ. Reloading has rules of its own."""
    because("combat:aktionspunkte.1")
    if action is Action.FREE or action not in done:
        return False
    if action is Action.RELOAD and reading(RepeatedLoading) is RepeatedLoading.MAY_REPEAT:
        because("combat:aktionspunkte.3")
        return False
    return True


@rule("combat:aktionspunkte.2", "combat:aktionspunkte.4")
def must_wait_for_new_round(cost: Cost, points_left: PointsLeft) -> bool:
    """On one reading, an action that takes a whole round or more cannot start in a round already touched."""
    because("combat:aktionspunkte.2")
    if cost < ACTION_POINTS_PER_ROUND or points_left == ACTION_POINTS_PER_ROUND:
        return False
    if reading(WholeRound) is WholeRound.MAY_BE_SPLIT:
        because("combat:aktionspunkte.4")
        return False
    return True


@rule("combat:aktionspunkte.2", "combat:aktionspunkte.4")
def further_rounds_needed(cost: Cost, points_left: PointsLeft) -> Annotated[int, Ge(0)]:
    """An action is begun as soon as it may be, and runs on at 2 points a round until it is paid for."""
    waits = must_wait_for_new_round(cost, points_left)
    because("combat:aktionspunkte.2" if waits else "combat:aktionspunkte.4")
    usable = 0 if waits else points_left
    full_rounds, rest = divmod(points_carried_over(cost, usable), ACTION_POINTS_PER_ROUND)
    return full_rounds + 1 if rest > 0 else full_rounds


@rule(
    "combat:aktionspunkte.1",
    "combat:aktionspunkte.2",
    "combat:aktionspunkte.3",
    "combat:aktionspunkte.4",
    permits=[Permission.ALLOWED],
)
def may_act(
    action: Action, points_left: PointsLeft, done: frozenset[Action], just_attacked: bool, cost: Cost = 1
) -> Permission:
    """A paid action needs a point to begin. It may not be a third action, a second attack or a repeat."""
    because("combat:aktionspunkte.1")
    if action is Action.FREE:
        return Permission.ALLOWED
    if points_left == 0 or len(done - frozenset({Action.FREE})) >= ACTION_POINTS_PER_ROUND:
        presume_moving_is_paid(action, cost)
        return Permission.NO_POINTS_LEFT
    if is_banned_second_attack(action, done, just_attacked):
        return Permission.SECOND_ATTACK
    if is_banned_repeat(action, done):
        presume_moving_is_paid(action, cost)
        return Permission.REPEATED_ACTION
    if must_wait_for_new_round(cost, points_left):
        because("combat:aktionspunkte.2")
        return Permission.NEEDS_WHOLE_ROUND
    if cost > points_left:
        because("combat:aktionspunkte.4")
    else:
        because("combat:aktionspunkte.3" if action in done else "combat:aktionspunkte.1")
    return Permission.ALLOWED
