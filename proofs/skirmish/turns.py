"""One model through one round: its turns, its fatigue and how far it gets."""

from dataclasses import dataclass, replace
from fractions import Fraction

from aswritten import always, assume, invariant, machine, possible, reading
from rules.skirmish.actions import Action, ActionVerdict, may_take_action
from rules.skirmish.fatigue import Fatigue, fatigue_after_action, may_be_picked
from rules.skirmish.measuring import Inches
from rules.skirmish.movement import (
    BackOffVerdict,
    MoveVerdict,
    TiredHurry,
    fatigue_after_move,
    may_back_off_to,
    may_move,
)
from rules.skirmish.support import fatigue_after_support, is_too_tired_to_support


@dataclass(frozen=True)
class Round:
    fatigue: Fatigue = Fatigue.FRESH
    turns: int = 0
    last_action: Action | None = None
    """In this turn. No turn has more than two actions, so it is the only one that could be repeated."""
    actions: int = 0
    supports: int = 0
    shots: int = 0
    travelled: Inches = Fraction(0)
    hurried: bool = False
    began_with_back_off: bool = False
    used_fast_weapon: bool = False


def allows(model: Round, action: Action, engaged: bool, fast_weapon: bool, same_weapon: bool) -> bool:
    times = 1 if model.last_action is action else 0
    verdict = may_take_action(
        action, model.fatigue, engaged, times, fast_weapon, same_weapon, base_rules_allow=True
    )
    return model.turns > 0 and verdict is ActionVerdict.ALLOWED


def after_action(model: Round, action: Action, fatigue: Fatigue) -> Round:
    return replace(model, fatigue=fatigue, last_action=action, actions=model.actions + 1)


def fresh_model() -> Round:
    return Round()


def be_picked(model: Round) -> Round:
    assume(may_be_picked(model.fatigue))
    return replace(model, turns=model.turns + 1, last_action=None)


def get_moving(model: Round, distance: Inches, hurry: bool, engaged: bool) -> Round:
    assume(allows(model, Action.GET_MOVING, engaged, False, False))
    assume(may_move(distance, model.fatigue, engaged, False, hurry) is MoveVerdict.ALLOWED)
    after = after_action(model, Action.GET_MOVING, fatigue_after_move(model.fatigue, False, hurry))
    return replace(after, travelled=model.travelled + distance, hurried=model.hurried or hurry)


def back_off(model: Round, distance: Inches, gap_to_enemy: Inches, engaged: bool) -> Round:
    assume(allows(model, Action.BACK_OFF, engaged, False, False))
    assume(may_back_off_to(distance, gap_to_enemy) is BackOffVerdict.ALLOWED)
    return replace(
        after_action(model, Action.BACK_OFF, fatigue_after_action(model.fatigue)),
        travelled=model.travelled + distance,
        began_with_back_off=model.began_with_back_off or model.actions == 0,
    )


def act_on_the_spot(
    model: Round, action: Action, engaged: bool, fast_weapon: bool, same_weapon: bool
) -> Round:
    assume(action in (Action.OPEN_FIRE, Action.BRAWL, Action.PATCH_UP))
    assume(allows(model, action, engaged, fast_weapon, same_weapon))
    return replace(
        after_action(model, action, fatigue_after_action(model.fatigue)),
        shots=model.shots + (1 if action is Action.OPEN_FIRE else 0),
        used_fast_weapon=model.used_fast_weapon or fast_weapon,
    )


def give_support(model: Round) -> Round:
    assume(not is_too_tired_to_support(model.fatigue))
    return replace(model, fatigue=fatigue_after_support(model.fatigue), supports=model.supports + 1)


def follow_an_order(model: Round, distance: Inches, hurry: bool, engaged: bool) -> Round:
    assume(may_move(distance, model.fatigue, engaged, True, hurry) is MoveVerdict.ALLOWED)
    return replace(model, fatigue=fatigue_after_move(model.fatigue, True, hurry))


one_round = machine(
    start=fresh_model, steps=[be_picked, get_moving, back_off, act_on_the_spot, give_support, follow_an_order]
)


@always(one_round)
def the_exhausted_sit_out_the_round(before: Round, after: Round) -> bool:
    """Once Exhausted, a model is not picked, takes no action and gives no support in that round."""
    return before.fatigue is not Fatigue.EXHAUSTED or after == before


@always(one_round)
def hurrying_exhausts(model: Round) -> bool:
    """A model that Hurries in its own Get Moving ends up Exhausted."""
    return not model.hurried or model.fatigue is Fatigue.EXHAUSTED


@always(one_round, given=[hurrying_exhausts])
def no_action_follows_a_hurry(before: Round, after: Round) -> bool:
    """After a Hurry in its own Get Moving, a model takes no further action in that round."""
    return not before.hurried or after.actions == before.actions


@always(one_round)
def moving_far_exhausts(model: Round) -> bool:
    """A fresh model has not acted; a Weary one has moved itself at most 8 inches, or 2 by Back Off."""
    if model.fatigue is Fatigue.FRESH:
        return model.actions == 0 and model.travelled == 0 and not model.began_with_back_off
    if model.fatigue is Fatigue.WEARY:
        limit = 2 if model.began_with_back_off else 8
        return model.travelled <= limit and (model.actions != 0 or model.travelled == 0)
    return True


@always(one_round, given=[moving_far_exhausts])
def at_most_twenty_inches_a_round(model: Round) -> bool:
    """Its own actions move a model at most 20 inches a round, or 16 if the Weary cannot Hurry."""
    return model.travelled <= (20 if reading(TiredHurry) is TiredHurry.ALLOWED else 16)


@always(one_round, given=[moving_far_exhausts])
def at_most_fourteen_inches_out_of_melee(model: Round) -> bool:
    """A model that begins with Back Off moves itself at most 14 inches, or 10 if the Weary cannot Hurry."""
    limit = 14 if reading(TiredHurry) is TiredHurry.ALLOWED else 10
    return not model.began_with_back_off or model.travelled <= limit


@possible(one_round)
def two_shots_without_a_fast_weapon(model: Round) -> bool:
    """A model can fire again in the same round without a Fast weapon: in a later turn."""
    return model.shots == 2 and not model.used_fast_weapon


@possible(one_round)
def a_model_can_tire_without_being_picked(model: Round) -> bool:
    """A model can tire without ever having been the Active one."""
    return model.turns == 0 and model.fatigue is not Fatigue.FRESH


@invariant
def a_hurry_under_orders_tires(fatigue: Fatigue) -> bool:
    """A model that Hurries under a movement order tires, unless it is Exhausted already."""
    return fatigue_after_move(fatigue, ordered=True, hurry=True) is (
        Fatigue.WEARY if fatigue is Fatigue.FRESH else Fatigue.EXHAUSTED
    )
