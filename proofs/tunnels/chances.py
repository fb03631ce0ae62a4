"""How likely ricochets and collapses are."""

from fractions import Fraction

from aswritten import assume, chance
from rules.tunnels.collapse import tunnel_collapses
from rules.tunnels.firing import SaveModifier
from rules.tunnels.regions import Distance
from rules.tunnels.ricochet import D6, TwoD6, ricochets


@chance(at_least=Fraction(1, 2), at_most=Fraction(1, 2))
def half_of_all_long_barrages_ricochet(distance: Distance, ricochet_die: D6) -> bool:
    """Beyond 50 cm a barrage ricochets exactly half the time, however far it goes."""
    assume(distance > 50)
    return ricochets(distance, barrage=True, ricochet_die=ricochet_die)


@chance(at_least=Fraction(7, 12))
def minus_six_mostly_collapses_a_tunnel(total_modifier: SaveModifier, save_roll: TwoD6) -> bool:
    """A total save modifier of -6 or worse brings a small tunnel down more often than not."""
    assume(total_modifier <= -6)
    return tunnel_collapses(total_modifier, save_roll)


@chance(at_most=Fraction(1, 6))
def light_fire_seldom_collapses_a_tunnel(total_modifier: SaveModifier, save_roll: TwoD6) -> bool:
    """A total save modifier no worse than -3 brings a small tunnel down at most 1 time in 6."""
    assume(total_modifier >= -3)
    return tunnel_collapses(total_modifier, save_roll)
