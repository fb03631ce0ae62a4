"""The steps of a close combat from one group's attacks to the casualties."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from annotated_types import MaxLen

from aswritten import Dice, assume, because

from . import saving
from .allocation import each_save_once
from .attacks import ScoreToHit, attack_hits, number_of_attacks
from .combat_state import (
    Blows,
    Combat,
    HitChart,
    Stage,
    WoundChart,
    blows_of,
    contact_of,
    dice_to_roll,
    fighting_on,
    other,
    strikers_of,
    unit_of,
    with_unit,
)
from .engagement import ENGAGEMENT_RANGE, may_strike_after_casualties
from .majority import striking_weapon_skill
from .profile import D6, HANDFUL, Count, Models
from .saving import Volley
from .units import LinedUp, armour_of, toughness_of, weapon_skill_of, without_casualties
from .weapons import Weapon, striking_strength
from .wounding import ChartScore, hit_wounds, rends

Rolls = Annotated[tuple[D6, ...], MaxLen(HANDFUL), Dice.of(dice_to_roll)]


def attacks_of(combat: Combat, group: LinedUp, distance: Fraction) -> int:
    """Return the attacks of one model of the striking group, this far from the enemy and its own front."""
    charge, weapons = combat.charge, 2 if group.two_weapons else 1
    claws = weapons if group.weapon is Weapon.LIGHTNING_CLAW else 0
    return number_of_attacks(
        group.base_attacks,
        distance,
        distance,
        contact_of(combat, strikers_of(combat).side),
        has_fired=charge is not None and charge.has_fired,
        weapons=weapons - claws,
        lightning_claws=claws,
        fires_as_stationary=charge is not None and charge.fires_as_stationary,
    )


def count_attacks(combat: Combat, supporting: Models = 0, cut_off: Models = 0) -> Combat:
    """`supporting` models are engaged but not in base contact. Casualties have put `cut_off` out of range."""
    because("assault:treffen.3")
    assume(combat.stage is Stage.ATTACKS and supporting + cut_off <= strikers_of(combat).models)
    strikers = strikers_of(combat)
    unit, target = unit_of(combat, strikers.side), unit_of(combat, other(strikers.side))
    if strikers.group_number > len(unit.groups) or not target.can_be_hit:
        return fighting_on(combat)
    group = unit.groups[strikers.group_number - 1]
    own_skill = weapon_skill_of(unit) if unit.can_be_hit else group.weapon_skill
    skill = striking_weapon_skill(group.weapon_skill, own_skill, contact_of(combat, strikers.side))
    hit_chart = HitChart(skill, weapon_skill_of(target))
    wound_chart = WoundChart(striking_strength(group.strength, group.weapon), toughness_of(target))
    in_contact = strikers.models - supporting - cut_off
    because("assault:attacken.3")
    attacks = in_contact * attacks_of(combat, group, Fraction(0))
    if cut_off > 0 and may_strike_after_casualties(engaged_at_start=True, engaged_now=False):
        supporting += cut_off
    if supporting > 0:
        attacks += supporting * attacks_of(combat, group, Fraction(ENGAGEMENT_RANGE))
    groups = tuple(
        replace(each, yet_to_strike=0) if number == strikers.group_number else each
        for number, each in enumerate(unit.groups, 1)
    )
    struck = with_unit(combat, strikers.side, replace(unit, groups=groups))
    blows = Blows(max(attacks, 0), weapon=group.weapon, strong_poison=group.strong_poison)
    return fighting_on(replace(struck, blows=blows, hit_chart=hit_chart, wound_chart=wound_chart))


def roll_to_hit(combat: Combat, score_to_hit: ScoreToHit, hit_rolls: Rolls) -> Combat:
    because("assault:treffen.1")
    assume(combat.stage is Stage.TO_HIT and len(hit_rolls) == dice_to_roll(combat))
    blows = blows_of(combat)
    rending = [blows.weapon is Weapon.RENDING_CLAWS and rends(roll) for roll in hit_rolls]
    hits = sum(attack_hits(score_to_hit, roll) and not rent for roll, rent in zip(hit_rolls, rending))
    blows = replace(
        blows,
        attacks=max(blows.attacks - len(hit_rolls), 0),
        hits=blows.hits + hits,
        rending_wounds=blows.rending_wounds + sum(rending),
    )
    return fighting_on(replace(combat, blows=blows))


def wounds_with(blows: Blows, roll: int, reroll: int) -> bool:
    """Whether a hit wounds. Rending hits are counted already, so its own roll no longer matters."""
    return hit_wounds(blows.weapon, blows.score_to_wound, 1, roll, reroll, blows.strong_poison)


def roll_to_wound(combat: Combat, score_to_wound: ChartScore, wound_rolls: Rolls) -> Combat:
    because("assault:verwunden.1")
    assume(combat.stage is Stage.TO_WOUND and len(wound_rolls) == dice_to_roll(combat))
    blows = replace(blows_of(combat), score_to_wound=score_to_wound)
    wounds = [wounds_with(blows, roll, roll) for roll in wound_rolls]
    # A failure is rolled again where the best reroll would turn it into a wound.
    rerolls = sum(not wounded for wounded in wounds) if wounds_with(blows, 1, 6) else 0
    blows = replace(
        blows,
        hits=max(blows.hits - len(wound_rolls), 0),
        wounds=blows.wounds + sum(wounds),
        rerolls=blows.rerolls + rerolls,
        score_to_wound=score_to_wound if blows.rerolls + rerolls > 0 else None,
    )
    return fighting_on(replace(combat, blows=blows))


def reroll_to_wound(combat: Combat, wound_rolls: Rolls) -> Combat:
    because("assault:spezialwaffen.2")
    assume(combat.stage is Stage.REROLLS and len(wound_rolls) == dice_to_roll(combat))
    blows = blows_of(combat)
    wounds = blows.wounds + sum(wounds_with(blows, 1, roll) for roll in wound_rolls)
    blows = replace(blows, rerolls=max(blows.rerolls - len(wound_rolls), 0), wounds=wounds)
    return fighting_on(replace(combat, blows=blows))


def deal_out_wounds(combat: Combat) -> Combat:
    because("assault:verluste-und-ruestungswuerfe.4")
    assume(combat.stage is Stage.ALLOCATION)
    volley, blows, side = combat.volley, blows_of(combat), strikers_of(combat).side
    target = unit_of(combat, other(side))
    if volley is None and target.groups:
        rending = blows.rending_wounds > 0
        if rending:
            because("assault:spezialwaffen.12")
        volley = saving.score_wounds(
            armour_of(target),
            blows.rending_wounds if rending else blows.wounds,
            blows.weapon,
            target.wounds_per_model,
            target.wounds_carried,
            unit_of(combat, side).monstrous,
            rending,
        )
        blows = replace(blows, rending_wounds=0, wounds=blows.wounds if rending else 0)
    if (
        volley is not None
        and volley.waiting > 0
        and not volley.saves_are_due
        and each_save_once(volley.groups)
    ):
        volley = saving.deal_out_wounds(volley)
    return fighting_on(replace(combat, blows=blows, volley=volley))


def save_dice(combat: Combat) -> int:
    return 0 if combat.volley is None else saving.save_dice(combat.volley)


SaveRolls = Annotated[tuple[D6, ...], MaxLen(HANDFUL), Dice.of(save_dice)]


def after_saves(combat: Combat, before: Volley, after: Volley) -> Combat:
    strikers = strikers_of(combat)
    target = without_casualties(
        unit_of(combat, other(strikers.side)),
        saving.next_to_save(before).save,
        before.engaged - after.engaged,
        strikers.strikes_at,
    )
    losses = target.losses + after.losses - before.losses
    target = replace(target, losses=losses, wounds_carried=after.wounds_carried)
    return fighting_on(replace(with_unit(combat, other(strikers.side), target), volley=after))


def roll_saves(combat: Combat, save_rolls: SaveRolls, invulnerable_saves: Count = 0) -> Combat:
    because("assault:verluste-und-ruestungswuerfe.4")
    assume(combat.stage is Stage.SAVES and len(save_rolls) == save_dice(combat))
    volley = combat.volley
    if volley is None or not save_rolls:
        return fighting_on(combat)
    return after_saves(combat, volley, saving.roll_saves(volley, save_rolls, invulnerable_saves))


def remove_casualties(combat: Combat, invulnerable_saves: Count = 0) -> Combat:
    because("assault:verluste-und-ruestungswuerfe.4")
    assume(combat.stage is Stage.NO_SAVES)
    volley = combat.volley
    if volley is None or not volley.saves_are_due or saving.save_dice(volley) > 0:
        return fighting_on(combat)
    return after_saves(combat, volley, saving.remove_casualties(volley, invulnerable_saves))
