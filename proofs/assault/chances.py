"""How likely things are in close combat."""

from fractions import Fraction

from aswritten import assume, chance
from rules.assault.charge_range import reaches_through_terrain
from rules.assault.profile import D6, Inches, Score, TwoD6
from rules.assault.pursuit import pursuit_catches
from rules.assault.weapons import Weapon, armour_holds
from rules.assault.wounding import hit_wounds


@chance(at_most=Fraction(4, 9))
def pursuit_favours_the_fleeing(pursuit_roll: TwoD6, flight_roll: TwoD6) -> bool:
    """A pursuer catches a fleeing unit at most 4 times in 9."""
    return pursuit_catches(pursuit_roll, flight_roll)


@chance(at_least=Fraction(5, 9))
def a_short_charge_mostly_gets_through_terrain(distance: Inches, first_die: D6, second_die: D6) -> bool:
    """A charge of up to 5" through difficult terrain succeeds more often than not."""
    assume(distance <= 5)
    return reaches_through_terrain(distance, first_die, second_die)


@chance(at_least=Fraction(1, 2))
def poison_wounds_at_least_half_the_time(
    score_to_wound: Score | None, strong_poison: bool, hit_roll: D6, wound_roll: D6, reroll: D6
) -> bool:
    """A poisoned hit wounds at least half the time, however tough its victim."""
    return hit_wounds(Weapon.POISONED, score_to_wound, hit_roll, wound_roll, reroll, strong_poison)


@chance(at_most=Fraction(1, 2))
def no_armour_mostly_stops_a_heavy_weapon(save: Score | None, monstrous: bool, save_roll: D6) -> bool:
    """No armour stops a heavy close combat weapon more than half the time."""
    return armour_holds(save, Weapon.HEAVY_CLOSE_COMBAT, save_roll, monstrous)
