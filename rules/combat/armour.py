"""How armour wears out."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge

from aswritten import because, presume, question, reading, require, rule

from .fumbles import Wear

WEAR_PER_LOST_PROTECTION = 10

Damage = Annotated[int, Ge(0)]
Protection = Annotated[int, Ge(0)]
FullProtection = Annotated[int, Ge(1)]


@question("combat:pech-und-verschleiss.4", "combat:pech-und-verschleiss.5")
class LostProtection(Enum):
    """A repair removes wear. Does it also bring back the protection that the wear had cost?"""

    RETURNS = auto()
    STAYS_LOST = auto()


@rule("combat:pech-und-verschleiss.4")
def armour_wear_after_hit(wear: Wear, penetrating_damage: Damage) -> Wear:
    """Armour takes as much wear as it lets damage through."""
    return wear + penetrating_damage


@rule("combat:pech-und-verschleiss.4")
def armour_protection(full_protection: FullProtection, wear: Wear) -> Protection:
    """Every full 10 wear costs armour 1 protection."""
    return max(0, full_protection - wear // WEAR_PER_LOST_PROTECTION)


@rule("combat:pech-und-verschleiss.4")
def armour_destroyed(full_protection: FullProtection, wear: Wear) -> bool:
    """Armour whose protection has fallen to 0 is destroyed beyond repair."""
    return armour_protection(full_protection, wear) == 0


@rule("combat:pech-und-verschleiss.4", "combat:pech-und-verschleiss.5")
def repaired_armour_protection(full_protection: FullProtection, wear: Wear, highest_wear: Wear) -> Protection:
    """Repaired armour protects by the wear that is left, unless it was destroyed or losses are for good."""
    because("combat:pech-und-verschleiss.4")
    require(wear <= highest_wear)
    if armour_destroyed(full_protection, highest_wear):
        return 0
    if reading(LostProtection) is LostProtection.RETURNS:
        because("combat:pech-und-verschleiss.5")
        return armour_protection(full_protection, wear)
    protection = armour_protection(full_protection, highest_wear)
    if protection < full_protection and 0 < wear < highest_wear:
        presume("combat:pech-und-verschleiss.4/highest-wear")
    return protection
