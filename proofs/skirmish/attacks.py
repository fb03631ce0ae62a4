"""Repeated attacks, range, and the dice of an attack."""

from aswritten import assume, invariant, possible, reading
from rules.skirmish.actions import Action, ActionVerdict, Times, may_take_action
from rules.skirmish.brawling import Trait, improvised_weapon
from rules.skirmish.fatigue import Fatigue
from rules.skirmish.measuring import Inches
from rules.skirmish.shooting import (
    Count,
    attack_dice,
    bonus_dice,
    is_beyond_range,
    is_unlucky,
    may_target,
    storm_dice,
)
from rules.skirmish.support import (
    Crew,
    Gun,
    SupportFatigue,
    SupportVerdict,
    fatigue_after_support,
    is_too_tired_to_support,
    may_support,
    support_dice,
)


@invariant
def only_fast_attacks_repeat(
    action: Action,
    fatigue: Fatigue,
    engaged: bool,
    times_this_turn: Times,
    fast_weapon: bool,
    same_weapon: bool,
    base_rules_allow: bool,
) -> bool:
    """An action repeated within a turn is always an attack with a Fast weapon."""
    assume(times_this_turn > 0)
    verdict = may_take_action(
        action, fatigue, engaged, times_this_turn, fast_weapon, same_weapon, base_rules_allow
    )
    return verdict is not ActionVerdict.ALLOWED or (
        fast_weapon and action in (Action.OPEN_FIRE, Action.BRAWL)
    )


@invariant
def an_improvised_weapon_never_repeats(
    fatigue: Fatigue, engaged: bool, same_weapon: bool, base_rules_allow: bool
) -> bool:
    """The second Brawl of a turn is never made with an improvised weapon."""
    fast = Trait.FAST in improvised_weapon().traits
    verdict = may_take_action(Action.BRAWL, fatigue, engaged, 1, fast, same_weapon, base_rules_allow)
    return verdict is not ActionVerdict.ALLOWED


@invariant
def no_storm_dice_beyond_range(distance: Inches, weapon_range: Inches) -> bool:
    """An attack that gets Storm dice is never unlucky because of its range."""
    return storm_dice(distance, weapon_range) == 0 or not is_unlucky(distance, weapon_range, False)


@invariant
def cqb_is_unlucky_only_into_melee(distance: Inches, weapon_range: Inches, target_engaged: bool) -> bool:
    """A legal attack with a CQB weapon is unlucky only if its target is engaged."""
    assume(may_target(distance, weapon_range, True))
    return target_engaged or not is_unlucky(distance, weapon_range, target_engaged)


@invariant
def unlucky_attacks_roll_only_standard_dice(
    distance: Inches,
    weapon_range: Inches,
    target_engaged: bool,
    storm: bool,
    supporters: Count,
    standard_dice: Count,
    luck_dice: Count,
) -> bool:
    """No mix of support and Storm puts a luck die into an unlucky attack."""
    assume(is_unlucky(distance, weapon_range, target_engaged))
    pool = attack_dice(distance, weapon_range, target_engaged, storm, supporters, standard_dice, luck_dice)
    return pool.luck == 0 and pool.bonus == 0


@invariant
def bonus_dice_are_at_most_crew_size_plus_one(
    allies: Crew, distance: Inches, weapon_range: Inches, target_engaged: bool, storm: bool
) -> bool:
    """Support and Storm together add at most one die more than the crew has models."""
    crew_size = 1 + sum(ally.models for ally in allies)
    return bonus_dice(distance, weapon_range, target_engaged, storm, support_dice(allies)) <= crew_size + 1


@invariant
def every_support_die_tires_an_ally(allies: Crew) -> bool:
    """Each support die comes from a different ally, who is more tired afterwards."""
    assume(reading(SupportFatigue) is SupportFatigue.SAME_AS_AN_ACTION)
    tired = 0
    for ally in allies:
        if is_too_tired_to_support(ally.fatigue):
            continue
        verdict = may_support(
            ally.fatigue, ally.sees_target, ally.gun, ally.distance, ally.weapon_range, ally.in_control_range
        )
        if verdict is SupportVerdict.ALLOWED and fatigue_after_support(ally.fatigue) is not ally.fatigue:
            tired += ally.models
    return support_dice(allies) == tired


@possible
def a_target_beyond_range_can_be_shot(distance: Inches, weapon_range: Inches, cqb: bool) -> bool:
    """A target beyond range can be shot at: without CQB, the attack is merely unlucky."""
    assume(weapon_range >= 1)
    return is_beyond_range(distance, weapon_range) and may_target(distance, weapon_range, cqb)


@possible
def a_model_may_shoot_yet_not_support(distance: Inches, weapon_range: Inches, cqb: bool) -> bool:
    """A fresh, well-placed model with a pistol may be able to shoot a target yet not support against it."""
    assume(weapon_range >= 1)
    verdict = may_support(Fatigue.FRESH, True, Gun.PISTOL, distance, weapon_range, True)
    return may_target(distance, weapon_range, cqb) and verdict is not SupportVerdict.ALLOWED
