"""Claims about charges, attacks and Initiative."""

from aswritten import assume, invariant, possible
from rules.assault.attacks import bonus_attacks, charge_bonus, number_of_attacks, two_weapon_bonus
from rules.assault.charge_move import charge_move
from rules.assault.charging import Charge, Fired, may_charge
from rules.assault.engagement import Contact, is_engaged, may_shoot_or_be_shot
from rules.assault.initiative import FirstStrike, striking_initiative, who_strikes_first
from rules.assault.profile import D6, Attacks, Count, Inches, Initiative
from rules.assault.weapons import Weapon


@invariant
def at_most_two_bonus_attacks(
    in_base_contact: bool,
    contact: Contact,
    has_fired: bool,
    weapons: Count,
    lightning_claws: Count,
    fires_as_stationary: bool,
) -> bool:
    """A model gets at most 2 bonus attacks, and none without base contact."""
    bonus = bonus_attacks(in_base_contact, contact, has_fired, weapons, lightning_claws, fires_as_stationary)
    return 0 <= bonus <= (2 if in_base_contact else 0)


@invariant
def firing_never_allows_a_charge(
    fired: Fired,
    shot_at_another_unit: bool,
    falling_back: bool,
    distance: Inches,
    charge_range: Inches,
    fires_as_stationary: bool,
    difficult_terrain: bool,
) -> bool:
    """Whatever a unit may charge after firing, it could also have charged without firing."""
    firing = may_charge(
        fired,
        shot_at_another_unit,
        falling_back,
        distance,
        charge_range,
        fires_as_stationary,
        difficult_terrain,
    )
    holding = may_charge(
        Fired.NOTHING, False, falling_back, distance, charge_range, fires_as_stationary, difficult_terrain
    )
    return firing not in (Charge.ALLOWED, Charge.NEEDS_TERRAIN_ROLL) or holding is firing


@invariant
def firing_never_adds_attacks(
    in_base_contact: bool, contact: Contact, weapons: Count, lightning_claws: Count, fires_as_stationary: bool
) -> bool:
    """Firing first never gives a model more attacks."""
    firing = bonus_attacks(in_base_contact, contact, True, weapons, lightning_claws, fires_as_stationary)
    holding = bonus_attacks(in_base_contact, contact, False, weapons, lightning_claws, fires_as_stationary)
    return firing <= holding


@invariant
def a_charge_never_stops_short(
    distance: Inches, difficult_terrain: bool, first_die: D6, second_die: D6, charge_range: Inches
) -> bool:
    """A charge ends in base contact, or else nobody has moved. In the open, only its range decides."""
    moved = charge_move(distance, difficult_terrain, first_die, second_die, charge_range)
    if difficult_terrain:
        return moved in (0, distance)
    return moved == (distance if distance <= charge_range else 0)


@invariant
def a_reachable_target_is_in_range(
    distance: Inches, difficult_terrain: bool, first_die: D6, second_die: D6, charge_range: Inches
) -> bool:
    """A target is never ruled out of reach when some roll would get the chargers there."""
    assume(charge_move(distance, difficult_terrain, first_die, second_die, charge_range) > 0)
    charge = may_charge(Fired.NOTHING, False, False, distance, charge_range, False, difficult_terrain)
    return charge in (Charge.ALLOWED, Charge.NEEDS_TERRAIN_ROLL)


@invariant
def struck_or_shot_but_never_both(
    distance_to_enemy: Inches,
    distance_to_friend_in_contact: Inches | None,
    base_attacks: Attacks,
    contact: Contact,
    has_fired: bool,
    weapons: Count,
) -> bool:
    """In a fighting unit, a model strikes and can be struck, or shoots and can be shot, never both."""
    struck = is_engaged(distance_to_enemy, distance_to_friend_in_contact)
    shot = may_shoot_or_be_shot(distance_to_enemy, distance_to_friend_in_contact)
    attacks = number_of_attacks(
        base_attacks, distance_to_enemy, distance_to_friend_in_contact, contact, has_fired, weapons
    )
    return struck != shot and struck == (attacks > 0)


@invariant
def bonuses_need_a_fresh_charge(
    contact: Contact,
    has_fired: bool,
    fires_as_stationary: bool,
    initiative: Initiative,
    weapon: Weapon,
    defender_in_cover: bool,
    frag_grenades: bool,
    plasma_grenades: bool,
) -> bool:
    """After a pursuit, a consolidation or an earlier round, nobody gains a charge attack or Initiative."""
    assume(contact in (Contact.PURSUIT, Contact.CONSOLIDATION, Contact.CONTINUED_FIGHT))
    strikes_at = striking_initiative(
        initiative, weapon, contact, defender_in_cover, frag_grenades, plasma_grenades
    )
    return charge_bonus(contact, has_fired, fires_as_stationary) == 0 and strikes_at <= initiative


@invariant
def frag_grenades_level_cover(
    charger_initiative: Initiative,
    defender_initiative: Initiative,
    charger_weapon: Weapon,
    defender_weapon: Weapon,
) -> bool:
    """Frag grenades against cover always tie Initiative, barring power fists and plasma grenades."""
    assume(Weapon.POWER_FIST not in (charger_weapon, defender_weapon))
    first = who_strikes_first(
        charger_initiative, defender_initiative, True, charger_weapon, defender_weapon, frag_grenades=True
    )
    return first is FirstStrike.SAME_INITIATIVE


@possible
def two_weapons_can_give_no_bonus(weapons: Count, lightning_claws: Count) -> bool:
    """Two weapons do not always add an attack."""
    return weapons + lightning_claws == 2 and two_weapon_bonus(weapons, lightning_claws) == 0


@possible
def a_fighting_unit_can_shoot(distance_to_enemy: Inches, distance_to_friend_in_contact: Inches) -> bool:
    """A model can shoot while others of its unit are in base contact with the enemy."""
    # A straggler, whichever way the 2" are measured.
    assume(distance_to_friend_in_contact > 2)
    return may_shoot_or_be_shot(distance_to_enemy, distance_to_friend_in_contact)
