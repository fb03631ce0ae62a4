"""Claims about special weapons."""

from aswritten import invariant
from rules.assault.profile import Score, Strength
from rules.assault.weapons import Weapon, armour_save, striking_strength


@invariant
def strength_never_exceeds_ten(strength: Strength, weapon: Weapon) -> bool:
    """No weapon lifts Strength above 10."""
    return striking_strength(strength, weapon) <= 10


@invariant
def no_weapon_improves_a_save(save: Score | None, weapon: Weapon, monstrous: bool, rending_six: bool) -> bool:
    """No weapon improves an armour save, or gives one to a model that has none."""
    left = armour_save(save, weapon, monstrous, rending_six)
    return left is None or (save is not None and left >= save)
