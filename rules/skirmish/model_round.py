"""One model through one round: its turns, its actions and its fatigue."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from aswritten import NotInText, assume, because, procedure

from .actions import Action, ActionVerdict, may_take_action
from .brawling import MeleeWeapon, Trait, improvised_weapon, may_improvise
from .fatigue import Fatigue, fatigue_after_action, may_be_picked
from .measuring import Inches
from .movement import BackOffVerdict, MoveVerdict, fatigue_after_move, may_back_off_to, may_move
from .shooting import Count, DicePool, attack_dice, may_target
from .support import Gun, InControlRange, SupportVerdict, fatigue_after_support, may_support

BaseRulesAllow = Annotated[bool, NotInText]
BaseDice = Annotated[Count, NotInText]


class Stage(Enum):
    WAITING = auto()
    ACTIVE = auto()
    ROUND_OVER = auto()


@dataclass(frozen=True)
class Round:
    stage: Stage = Stage.WAITING
    fatigue: Fatigue = Fatigue.FRESH
    last_action: Action | None = None
    """In this turn. No turn has more than two actions, so it is the only one that could be repeated."""
    dice: DicePool | None = None
    improvised: MeleeWeapon | None = None
    travelled: Inches = Fraction(0)


def may(
    model: Round,
    action: Action,
    engaged: bool,
    fast_weapon: bool = False,
    same_weapon: bool = False,
    base_rules_allow: bool = True,
) -> bool:
    times = 1 if model.last_action is action else 0
    verdict = may_take_action(
        action, model.fatigue, engaged, times, fast_weapon, same_weapon, base_rules_allow
    )
    return verdict is ActionVerdict.ALLOWED


def after(model: Round, action: Action, distance: Fraction = Fraction(0)) -> Round:
    fatigue = fatigue_after_action(model.fatigue)
    return Round(Stage.ACTIVE, fatigue, action, travelled=model.travelled + distance)


def fresh_model() -> Round:
    because("skirmish:preamble.2")
    return Round()


def be_picked(model: Round) -> Round:
    because("skirmish:preamble.2")
    assume(model.stage is Stage.WAITING and may_be_picked(model.fatigue))
    return Round(Stage.ACTIVE, model.fatigue, travelled=model.travelled)


def get_moving(model: Round, distance: Inches, hurry: bool = False, engaged: bool = False) -> Round:
    because("skirmish:eile.1")
    assume(model.stage is Stage.ACTIVE and may(model, Action.GET_MOVING, engaged))
    assume(may_move(distance, model.fatigue, engaged, False, hurry) is MoveVerdict.ALLOWED)
    fatigue = fatigue_after_move(model.fatigue, False, hurry)
    return Round(Stage.ACTIVE, fatigue, Action.GET_MOVING, travelled=model.travelled + distance)


def back_off(model: Round, distance: Inches, gap_to_enemy: Inches, engaged: bool = True) -> Round:
    because("skirmish:aus-dem-nahkampf-gehen.1")
    assume(model.stage is Stage.ACTIVE and may(model, Action.BACK_OFF, engaged))
    assume(may_back_off_to(distance, gap_to_enemy) is BackOffVerdict.ALLOWED)
    return after(model, Action.BACK_OFF, distance)


def open_fire(
    model: Round,
    distance: Inches,
    weapon_range: Inches,
    standard_dice: BaseDice,
    luck_dice: BaseDice,
    base_rules_allow: BaseRulesAllow,
    traits: frozenset[Trait] = frozenset(),
    supporters: Count = 0,
    target_engaged: bool = False,
    engaged: bool = False,
    same_weapon: bool = True,
) -> Round:
    because("skirmish:aktions-limit.1")
    assume(model.stage is Stage.ACTIVE)
    assume(may(model, Action.OPEN_FIRE, engaged, Trait.FAST in traits, same_weapon, base_rules_allow))
    because("skirmish:waffenreichweite.1")
    assume(may_target(distance, weapon_range, Trait.CQB in traits))
    storm = Trait.STORM in traits
    dice = attack_dice(distance, weapon_range, target_engaged, storm, supporters, standard_dice, luck_dice)
    return replace(after(model, Action.OPEN_FIRE), dice=dice)


def brawl(
    model: Round,
    base_rules_allow: BaseRulesAllow,
    fast_weapon: bool = False,
    same_weapon: bool = True,
    engaged: bool = True,
) -> Round:
    because("skirmish:aktions-limit.1")
    assume(model.stage is Stage.ACTIVE)
    assume(may(model, Action.BRAWL, engaged, fast_weapon, same_weapon, base_rules_allow))
    return after(model, Action.BRAWL)


def improvise(
    model: Round, base_rules_allow: BaseRulesAllow, carries_melee_weapon: bool = False, engaged: bool = True
) -> Round:
    because("skirmish:improvisierte-waffe.1")
    assume(model.stage is Stage.ACTIVE and may_improvise(carries_melee_weapon))
    weapon = improvised_weapon()
    assume(may(model, Action.BRAWL, engaged, Trait.FAST in weapon.traits, True, base_rules_allow))
    return replace(after(model, Action.BRAWL), improvised=weapon)


def patch_up(model: Round, engaged: bool = False) -> Round:
    because("skirmish:selbstversorgung.1")
    assume(model.stage is Stage.ACTIVE and may(model, Action.PATCH_UP, engaged))
    return after(model, Action.PATCH_UP)


def end_turn(model: Round) -> Round:
    because("skirmish:aktions-limit.1")
    assume(model.stage is Stage.ACTIVE)
    return Round(Stage.WAITING, model.fatigue, travelled=model.travelled)


def give_support(
    model: Round,
    gun: Gun,
    distance: Inches,
    weapon_range: Inches,
    sees_target: bool,
    in_control_range: InControlRange,
) -> Round:
    because("skirmish:unterstuetzungsfeuer.1")
    assume(model.stage is Stage.WAITING)
    verdict = may_support(model.fatigue, sees_target, gun, distance, weapon_range, in_control_range)
    assume(verdict is SupportVerdict.ALLOWED)
    return replace(model, fatigue=fatigue_after_support(model.fatigue))


def follow_an_order(model: Round, distance: Inches, hurry: bool = False, engaged: bool = False) -> Round:
    because("skirmish:eile.1")
    assume(model.stage is Stage.WAITING)
    assume(may_move(distance, model.fatigue, engaged, True, hurry) is MoveVerdict.ALLOWED)
    return replace(model, fatigue=fatigue_after_move(model.fatigue, True, hurry))


def end_round(model: Round) -> Round:
    because("skirmish:preamble.2")
    assume(model.stage is Stage.WAITING)
    return replace(model, stage=Stage.ROUND_OVER)


def is_over(model: Round) -> bool:
    return model.stage is Stage.ROUND_OVER


model_round = procedure(
    "skirmish:preamble.2",
    "skirmish:aktions-limit.1",
    "skirmish:eile.1",
    "skirmish:aus-dem-nahkampf-gehen.1",
    "skirmish:waffenreichweite.1",
    "skirmish:improvisierte-waffe.1",
    "skirmish:unterstuetzungsfeuer.1",
    "skirmish:selbstversorgung.1",
    start=fresh_model,
    steps=[
        be_picked,
        get_moving,
        back_off,
        open_fire,
        brawl,
        improvise,
        patch_up,
        end_turn,
        give_support,
        follow_an_order,
        end_round,
    ],
    until=is_over,
)
