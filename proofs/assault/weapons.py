"""Claims about special weapons."""

from aswritten import invariant
from rules.assault.profile import Strength
from rules.assault.weapons import Weapon, striking_strength


@invariant
def strength_never_exceeds_ten(strength: Strength, weapon: Weapon) -> bool:
    """No weapon lifts Strength above 10."""
    return striking_strength(strength, weapon) <= 10
