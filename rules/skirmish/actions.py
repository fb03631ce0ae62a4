"""Which action the Active model may take next."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge

from aswritten import NotInText, because, presume, question, reading, rule

from .fatigue import Fatigue, may_be_picked

Times = Annotated[int, Ge(0)]


class Action(Enum):
    GET_MOVING = auto()
    BACK_OFF = auto()
    OPEN_FIRE = auto()
    BRAWL = auto()
    PATCH_UP = auto()


ATTACKS = (Action.OPEN_FIRE, Action.BRAWL)


class ActionVerdict(Enum):
    ALLOWED = auto()
    EXHAUSTED = auto()
    ENGAGED = auto()
    NOT_ENGAGED = auto()
    ALREADY_TAKEN = auto()
    BARRED_BY_THE_BASE_RULES = auto()


@question("skirmish:aktions-limit.2")
class FastWeapon(Enum):
    """Must both attacks of the turn be made with the Fast weapon?"""

    BOTH_ATTACKS = auto()
    ONLY_THE_SECOND = auto()


@rule("skirmish:aktions-limit.1", "skirmish:aktions-limit.2")
def limit_per_turn(action: Action, fast_weapon: bool, same_weapon: bool) -> Times:
    """Each action once a turn; Open Fire or Brawl twice with a Fast weapon."""
    if action in ATTACKS and fast_weapon:
        because("skirmish:aktions-limit.2")
        return 2 if same_weapon or reading(FastWeapon) is FastWeapon.ONLY_THE_SECOND else 1
    because("skirmish:aktions-limit.1")
    return 1


@rule(
    "skirmish:aktions-limit.1",
    "skirmish:aktions-limit.2",
    "skirmish:preamble.2",
    "skirmish:aus-dem-nahkampf-gehen.1",
    "skirmish:selbstversorgung.1",
    permits=[ActionVerdict.ALLOWED],
)
def may_take_action(
    action: Action,
    fatigue: Fatigue,
    engaged: bool,
    times_this_turn: Times,
    fast_weapon: bool,
    same_weapon: bool,
    base_rules_allow: Annotated[bool, NotInText],
) -> ActionVerdict:
    """Whether the Active model may take this action now, or why not.

    Only this turn counts against a repeat: earlier turns of the round do not.
    The text does not say whether a model may Open Fire while engaged, or Brawl while not.
    """
    if not may_be_picked(fatigue):
        because("skirmish:preamble.2")
        return ActionVerdict.EXHAUSTED
    if engaged and action in (Action.GET_MOVING, Action.PATCH_UP):
        because(
            "skirmish:selbstversorgung.1"
            if action is Action.PATCH_UP
            else "skirmish:aus-dem-nahkampf-gehen.1"
        )
        return ActionVerdict.ENGAGED
    if not engaged and action is Action.BACK_OFF:
        because("skirmish:aus-dem-nahkampf-gehen.1")
        presume("skirmish:aus-dem-nahkampf-gehen.1/only-when-engaged")
        return ActionVerdict.NOT_ENGAGED
    if times_this_turn >= limit_per_turn(action, fast_weapon, same_weapon):
        because(
            "skirmish:aktions-limit.2" if action in ATTACKS and fast_weapon else "skirmish:aktions-limit.1"
        )
        return ActionVerdict.ALREADY_TAKEN
    left_open = action is Action.OPEN_FIRE if engaged else action is Action.BRAWL
    if left_open and not base_rules_allow:
        because("skirmish:preamble.2")
        return ActionVerdict.BARRED_BY_THE_BASE_RULES
    if times_this_turn > 0:
        because("skirmish:aktions-limit.2")
    elif action in ATTACKS:
        because("skirmish:preamble.2" if left_open else "skirmish:aktions-limit.1")
    else:
        because(
            "skirmish:selbstversorgung.1"
            if action is Action.PATCH_UP
            else "skirmish:aus-dem-nahkampf-gehen.1"
        )
    return ActionVerdict.ALLOWED
