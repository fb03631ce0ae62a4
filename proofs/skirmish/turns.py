"""One model through one round: its turns, its fatigue and how far it gets."""

from dataclasses import dataclass, replace

from aswritten import always, invariant, machine, possible, reading
from rules.skirmish import model_round as played
from rules.skirmish.actions import Action
from rules.skirmish.brawling import Trait
from rules.skirmish.fatigue import Fatigue
from rules.skirmish.measuring import Inches
from rules.skirmish.model_round import Round
from rules.skirmish.movement import TiredHurry, fatigue_after_move
from rules.skirmish.shooting import Count
from rules.skirmish.support import Gun


@dataclass(frozen=True)
class Situation:
    """Whatever an action can ask about the model and the table."""

    distance: Inches
    hurry: bool
    engaged: bool
    gap_to_enemy: Inches
    weapon_range: Inches
    traits: frozenset[Trait]
    same_weapon: bool
    standard_dice: Count
    luck_dice: Count
    supporters: Count
    target_engaged: bool
    improvises: bool
    carries_melee_weapon: bool
    base_rules_allow: bool


def after_action(model: Round, action: Action, it: Situation) -> Round:
    """Take the step of the procedure that is this action."""
    if action is Action.GET_MOVING:
        return played.get_moving(model, it.distance, it.hurry, it.engaged)
    if action is Action.BACK_OFF:
        return played.back_off(model, it.distance, it.gap_to_enemy, it.engaged)
    if action is Action.PATCH_UP:
        return played.patch_up(model, it.engaged)
    if action is Action.BRAWL and it.improvises:
        return played.improvise(model, it.base_rules_allow, it.carries_melee_weapon, it.engaged)
    if action is Action.BRAWL:
        return played.brawl(model, it.base_rules_allow, Trait.FAST in it.traits, it.same_weapon, it.engaged)
    return played.open_fire(
        model,
        it.distance,
        it.weapon_range,
        it.standard_dice,
        it.luck_dice,
        it.base_rules_allow,
        it.traits,
        it.supporters,
        it.target_engaged,
        it.engaged,
        it.same_weapon,
    )


@dataclass(frozen=True)
class Log:
    model: Round
    turns: int = 0
    actions: int = 0
    supports: int = 0
    hurried: bool = False
    began_with_back_off: bool = False


def fresh_model() -> Log:
    return Log(played.fresh_model())


def be_picked(log: Log) -> Log:
    return replace(log, model=played.be_picked(log.model), turns=log.turns + 1)


def take_an_action(log: Log, action: Action, situation: Situation) -> Log:
    return replace(
        log,
        model=after_action(log.model, action, situation),
        actions=log.actions + 1,
        hurried=log.hurried or (action is Action.GET_MOVING and situation.hurry),
        began_with_back_off=log.began_with_back_off or (action is Action.BACK_OFF and log.actions == 0),
    )


def end_turn(log: Log) -> Log:
    return replace(log, model=played.end_turn(log.model))


def give_support(
    log: Log, gun: Gun, distance: Inches, weapon_range: Inches, sees_target: bool, in_control_range: bool
) -> Log:
    model = played.give_support(log.model, gun, distance, weapon_range, sees_target, in_control_range)
    return replace(log, model=model, supports=log.supports + 1)


def follow_an_order(log: Log, distance: Inches, hurry: bool, engaged: bool) -> Log:
    return replace(log, model=played.follow_an_order(log.model, distance, hurry, engaged))


one_round = machine(
    start=fresh_model, steps=[be_picked, take_an_action, end_turn, give_support, follow_an_order]
)


@always(one_round)
def the_exhausted_sit_out_the_round(before: Log, after: Log) -> bool:
    """Once Exhausted, a model is not picked, takes no action and gives no support in that round."""
    if before.model.fatigue is not Fatigue.EXHAUSTED:
        return True
    return after.model.fatigue is Fatigue.EXHAUSTED and replace(after, model=before.model) == before


@always(one_round)
def hurrying_exhausts(log: Log) -> bool:
    """A model that Hurries in its own Get Moving ends up Exhausted."""
    return not log.hurried or log.model.fatigue is Fatigue.EXHAUSTED


@always(one_round, given=[hurrying_exhausts])
def no_action_follows_a_hurry(before: Log, after: Log) -> bool:
    """After a Hurry in its own Get Moving, a model takes no further action in that round."""
    return not before.hurried or after.actions == before.actions


@always(one_round)
def moving_far_exhausts(log: Log) -> bool:
    """A fresh model has not acted; a Weary one has moved itself at most 8 inches, or 2 by Back Off."""
    if log.model.fatigue is Fatigue.FRESH:
        return log.actions == 0 and log.model.travelled == 0 and not log.began_with_back_off
    if log.model.fatigue is Fatigue.WEARY:
        limit = 2 if log.began_with_back_off else 8
        return log.model.travelled <= limit and (log.actions != 0 or log.model.travelled == 0)
    return True


@always(one_round, given=[moving_far_exhausts])
def at_most_twenty_inches_a_round(log: Log) -> bool:
    """Its own actions move a model at most 20 inches a round, or 16 if the Weary cannot Hurry."""
    return log.model.travelled <= (20 if reading(TiredHurry) is TiredHurry.ALLOWED else 16)


@always(one_round, given=[moving_far_exhausts])
def at_most_fourteen_inches_out_of_melee(log: Log) -> bool:
    """A model that begins with Back Off moves itself at most 14 inches, or 10 if the Weary cannot Hurry."""
    limit = 14 if reading(TiredHurry) is TiredHurry.ALLOWED else 10
    return not log.began_with_back_off or log.model.travelled <= limit


def open_fire(log: Log, distance: Inches, weapon_range: Inches) -> Log:
    """With a weapon that has no traits."""
    model = played.open_fire(log.model, distance, weapon_range, 2, 0, base_rules_allow=True)
    return replace(log, model=model, actions=log.actions + 1)


only_shooting = machine(start=fresh_model, steps=[be_picked, open_fire, end_turn])


@possible(only_shooting)
def two_shots_without_a_fast_weapon(log: Log) -> bool:
    """A model can fire again in the same round without a Fast weapon: in a later turn."""
    return log.actions == 2


@possible(one_round)
def a_model_can_tire_without_being_picked(log: Log) -> bool:
    """A model can tire without ever having been the Active one."""
    return log.turns == 0 and log.model.fatigue is not Fatigue.FRESH


@invariant
def a_hurry_under_orders_tires(fatigue: Fatigue) -> bool:
    """A model that Hurries under a movement order tires, unless it is Exhausted already."""
    return fatigue_after_move(fatigue, ordered=True, hurry=True) is (
        Fatigue.WEARY if fatigue is Fatigue.FRESH else Fatigue.EXHAUSTED
    )
