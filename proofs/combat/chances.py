"""How likely wear is to ruin a weapon. The text names no die for tests, so a fumble has no odds."""

from fractions import Fraction

from aswritten import assume, chance
from rules.combat.fumbles import D6, EvenChance, Fumble, Weapon, Wear, fumble_destroys_weapon, fumble_result
from rules.combat.loot import D10, found_weapon_outlasts_a_fumble


@chance(at_most=Fraction(1, 2))
def a_fumble_jams_or_drops_at_most_half_the_time(
    weapon: Weapon, wear: Wear, wear_roll: D6, even_chance: EvenChance
) -> bool:
    """At most half of all fumbles leave a weapon jammed or dropped, whatever its wear."""
    return fumble_result(weapon, wear, wear_roll, even_chance) in (Fumble.JAMMED, Fumble.DROPPED)


@chance(at_least=Fraction(1, 2))
def a_worn_weapon_risks_ruin(wear: Wear, wear_roll: D6) -> bool:
    """From 6 wear on, a fumble destroys a weapon at least half the time."""
    assume(wear >= 6)
    return fumble_destroys_weapon(wear, wear_roll)


@chance(at_least=Fraction(11, 20))
def a_found_weapon_mostly_outlasts_a_fumble(found_roll: D10, wear_roll: D6) -> bool:
    """A found weapon outlasts its first fumble more often than not."""
    return found_weapon_outlasts_a_fumble(found_roll, wear_roll)
