"""One close combat between two units, from the charge until one of them is gone."""

from dataclasses import replace
from fractions import Fraction

from aswritten import assume, because, procedure

from .charge_range import USUAL_CHARGE_RANGE, reaches_through_terrain
from .charging import Charge, Fired, may_charge
from .combat_state import Combat, DeclaredCharge, Side, Stage, contact_of, fighting_on, unit_of
from .engagement import Contact
from .fleeing_units import LastStand, charged_while_falling_back, must_test_leadership
from .profile import D6, Inches, TwoD6
from .pursuit import RoundEnd, end_of_round
from .regrouping import Consolidation, Transport, fight_goes_on, may_consolidate
from .result import Result, combat_result
from .striking import (
    count_attacks,
    deal_out_wounds,
    remove_casualties,
    reroll_to_wound,
    roll_saves,
    roll_to_hit,
    roll_to_wound,
)
from .units import Roster, Stragglers, for_a_new_round, mustered, piled_in
from .weapons import Weapon

NOT_ROLLED = 2
"""Stands for the rolls of a pursuit that does not take place."""


def charging(charge: DeclaredCharge) -> Combat:
    if charge.verdict is Charge.NEEDS_TERRAIN_ROLL:
        return Combat(Stage.TERRAIN_ROLL, charge=charge)
    if charge.verdict is not Charge.ALLOWED:
        return Combat(Stage.OVER, charge=charge)
    must_test = charge.target_falling_back and must_test_leadership(True, Contact.ENEMY_CHARGE)
    return Combat(Stage.LEADERSHIP_TEST if must_test else Stage.CHARGE_MOVE, charge=charge)


def declare_a_charge(
    distance: Inches,
    difficult_terrain: bool = False,
    fired: Fired = Fired.NOTHING,
    shot_at_another_unit: bool = False,
    fires_as_stationary: bool = False,
    charge_range: Inches = USUAL_CHARGE_RANGE,
    falling_back: bool = False,
    target_falling_back: bool = False,
) -> Combat:
    verdict = may_charge(
        fired,
        shot_at_another_unit,
        falling_back,
        distance,
        charge_range,
        fires_as_stationary,
        difficult_terrain,
    )
    if verdict is Charge.FALLING_BACK:
        because("assault:schiessen-beim-rueckzug.1")
    elif verdict is Charge.FORBIDDEN_BY_FIRE:
        because("assault:schiessen-vor-dem-nahkampf.3")
    elif verdict is Charge.SHOT_AT_ANOTHER_UNIT:
        because("assault:schiessen-vor-dem-nahkampf.1")
    else:
        because("assault:angriffsbewegung.4" if difficult_terrain else "assault:angriffsbewegung.1")
    has_fired = fired is not Fired.NOTHING
    return charging(
        DeclaredCharge(verdict, distance, charge_range, has_fired, fires_as_stationary, target_falling_back)
    )


def roll_for_terrain(combat: Combat, first_die: D6, second_die: D6) -> Combat:
    because("assault:angriffsbewegung.4")
    assume(combat.stage is Stage.TERRAIN_ROLL)
    charge = combat.charge
    if charge is None:
        return combat
    reaches = reaches_through_terrain(charge.distance, first_die, second_die, charge.charge_range)
    return charging(replace(charge, verdict=Charge.ALLOWED if reaches else Charge.OUT_OF_REACH))


def take_leadership_test(combat: Combat, leadership_test_passed: bool) -> Combat:
    because("assault:schiessen-beim-rueckzug.2")
    assume(combat.stage is Stage.LEADERSHIP_TEST)
    if charged_while_falling_back(leadership_test_passed) is LastStand.DESTROYED:
        return replace(combat, stage=Stage.OVER, winner=Side.CHARGER, round_end=RoundEnd.LOSER_WIPED_OUT)
    return replace(combat, stage=Stage.CHARGE_MOVE)


def needs_psychic_tests(unit: Roster, enemy: Roster) -> bool:
    return enemy.wounds_per_model > 1 and any(group.weapon is Weapon.FORCE_WEAPON for group in unit.groups)


def is_in_range(unit: Roster) -> bool:
    return any(group.engaged > 0 for group in unit.groups)


def move_into_contact(
    combat: Combat,
    charger: Roster,
    defender: Roster,
    defender_in_cover: bool = False,
    frag_grenades: bool = False,
    plasma_grenades: bool = False,
) -> Combat:
    because("assault:angriffsbewegung.1")
    assume(combat.stage is Stage.CHARGE_MOVE and is_in_range(charger) and is_in_range(defender))
    assume(not (needs_psychic_tests(charger, defender) or needs_psychic_tests(defender, charger)))
    if defender_in_cover:
        because("assault:deckung.1")
    edge = (defender_in_cover, frag_grenades, plasma_grenades)
    chargers = for_a_new_round(mustered(charger), Contact.OWN_CHARGE, *edge)
    defenders = for_a_new_round(mustered(defender), Contact.ENEMY_CHARGE, *edge)
    return fighting_on(Combat(Stage.ATTACKS, charge=combat.charge, charger=chargers, defender=defenders))


def round_ended(
    combat: Combat,
    loser_holds: bool,
    winner_pursues: bool = False,
    pursuit_roll: int = NOT_ROLLED,
    flight_roll: int = NOT_ROLLED,
) -> Combat:
    charger, defender = unit_of(combat, Side.CHARGER), unit_of(combat, Side.DEFENDER)
    round_end = end_of_round(
        charger.losses,
        defender.losses,
        charger.wiped_out,
        defender.wiped_out,
        loser_holds,
        winner_pursues,
        pursuit_roll,
        flight_roll,
    )
    if fight_goes_on(round_end):
        return replace(combat, stage=Stage.PILE_IN, round_end=round_end)
    free = may_consolidate(round_end, Fraction(0), Transport.NO_TRANSPORT) is Consolidation.ALLOWED
    return replace(combat, stage=Stage.CONSOLIDATION if free else Stage.OVER, round_end=round_end)


def decide_the_round(combat: Combat) -> Combat:
    charger, defender = unit_of(combat, Side.CHARGER), unit_of(combat, Side.DEFENDER)
    both_stand = not (charger.wiped_out or defender.wiped_out)
    because("assault:nahkampfergebnis.1")
    assume(combat.stage is Stage.RESULT)
    if not both_stand:
        because("assault:nahkampfergebnis.2")
    result = combat_result(charger.losses, defender.losses, charger.wiped_out, defender.wiped_out)
    winner = Side.CHARGER if result is Result.WON else Side.DEFENDER if result is Result.LOST else None
    decided = replace(combat, winner=winner, round_end=None, charge=None)
    if both_stand and winner is not None:
        return replace(decided, stage=Stage.MORALE)
    return round_ended(decided, loser_holds=False)


def take_morale_test(combat: Combat, morale_test_passed: bool) -> Combat:
    because("assault:nahkampfergebnis.1")
    assume(combat.stage is Stage.MORALE)
    return (
        round_ended(combat, loser_holds=True) if morale_test_passed else replace(combat, stage=Stage.PURSUIT)
    )


def pursue(combat: Combat, pursuit_roll: TwoD6, flight_roll: TwoD6) -> Combat:
    because("assault:vorstuermen.1")
    assume(combat.stage is Stage.PURSUIT)
    after = round_ended(combat, False, True, pursuit_roll, flight_roll)
    because("assault:vorstuermen.1" if after.stage is Stage.PILE_IN else "assault:vorstuermen.2")
    return after


def let_them_go(combat: Combat) -> Combat:
    because("assault:neu-gruppieren.1")
    assume(combat.stage is Stage.PURSUIT)
    return round_ended(combat, loser_holds=False)


def pile_in(
    combat: Combat, charger_stragglers: Stragglers = (), defender_stragglers: Stragglers = ()
) -> Combat:
    because("assault:nahkampfergebnis.3")
    assume(combat.stage is Stage.PILE_IN)
    contact = contact_of(combat, Side.CHARGER)
    charger = for_a_new_round(piled_in(unit_of(combat, Side.CHARGER), charger_stragglers), contact)
    defender = for_a_new_round(piled_in(unit_of(combat, Side.DEFENDER), defender_stragglers), contact)
    because("assault:nahkampfergebnis.3")
    return fighting_on(Combat(Stage.ATTACKS, charger=charger, defender=defender))


def how_it_ended(combat: Combat) -> RoundEnd:
    """A winner gets to consolidate in only these two ways."""
    return (
        RoundEnd.LOSER_WIPED_OUT if combat.round_end is RoundEnd.LOSER_WIPED_OUT else RoundEnd.LOSER_ESCAPES
    )


def consolidate(combat: Combat, distance: Inches, transport: Transport = Transport.NO_TRANSPORT) -> Combat:
    because("assault:neu-gruppieren.1")
    assume(combat.stage is Stage.CONSOLIDATION)
    if transport is not Transport.NO_TRANSPORT:
        because("assault:neu-gruppieren.3")
    assume(may_consolidate(how_it_ended(combat), distance, transport) is Consolidation.ALLOWED)
    return replace(combat, stage=Stage.OVER)


def is_over(combat: Combat) -> bool:
    return combat.stage is Stage.OVER


close_combat = procedure(
    "assault:angriffsbewegung.1",
    "assault:angriffsbewegung.4",
    "assault:schiessen-vor-dem-nahkampf.1",
    "assault:schiessen-vor-dem-nahkampf.3",
    "assault:schiessen-beim-rueckzug.1",
    "assault:schiessen-beim-rueckzug.2",
    "assault:deckung.1",
    "assault:attacken.1",
    "assault:attacken.2",
    "assault:attacken.3",
    "assault:treffen.1",
    "assault:treffen.3",
    "assault:verwunden.1",
    "assault:verluste-und-ruestungswuerfe.4",
    "assault:verluste-und-ruestungswuerfe.5",
    "assault:spezialwaffen.2",
    "assault:spezialwaffen.12",
    "assault:nahkampfergebnis.1",
    "assault:nahkampfergebnis.2",
    "assault:nahkampfergebnis.3",
    "assault:vorstuermen.1",
    "assault:vorstuermen.2",
    "assault:neu-gruppieren.1",
    "assault:neu-gruppieren.3",
    start=declare_a_charge,
    steps=[
        roll_for_terrain,
        take_leadership_test,
        move_into_contact,
        count_attacks,
        roll_to_hit,
        roll_to_wound,
        reroll_to_wound,
        deal_out_wounds,
        roll_saves,
        remove_casualties,
        decide_the_round,
        take_morale_test,
        pursue,
        let_them_go,
        pile_in,
        consolidate,
    ],
    until=is_over,
)
