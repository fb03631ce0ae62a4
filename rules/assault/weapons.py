"""What special weapons do to Strength and to armour."""

from enum import Enum, auto

from aswritten import because, rule

from .profile import D6, Score, Strength

MAX_STRENGTH = 10


class Weapon(Enum):
    ORDINARY = auto()
    POWER_FIST = auto()
    LIGHTNING_CLAW = auto()
    POWER_WEAPON = auto()
    POISONED = auto()
    HEAVY_CLOSE_COMBAT = auto()
    RENDING_CLAWS = auto()
    FORCE_WEAPON = auto()


@rule("assault:spezialwaffen.1")
def power_fist_strength(strength: Strength) -> Strength:
    """A power fist doubles its bearer's Strength, up to 10."""
    return min(2 * strength, MAX_STRENGTH)


@rule("assault:spezialwaffen.1")
def striking_strength(strength: Strength, weapon: Weapon) -> Strength:
    """Of all the weapons, only the power fist changes its bearer's Strength."""
    return power_fist_strength(strength) if weapon is Weapon.POWER_FIST else strength


def because_of_the_weapon(weapon: Weapon, monstrous: bool) -> None:
    """Marks the paragraph that says what this blow does to armour."""
    if monstrous:
        because("assault:spezialwaffen.11")
        return
    match weapon:
        case Weapon.ORDINARY:
            because("assault:verluste-und-ruestungswuerfe.4")
        case Weapon.POWER_FIST:
            because("assault:spezialwaffen.1")
        case Weapon.LIGHTNING_CLAW:
            because("assault:spezialwaffen.2")
        case Weapon.POWER_WEAPON:
            because("assault:spezialwaffen.3")
        case Weapon.POISONED:
            because("assault:spezialwaffen.5")
        case Weapon.HEAVY_CLOSE_COMBAT:
            because("assault:spezialwaffen.6")
        case Weapon.RENDING_CLAWS:
            because("assault:spezialwaffen.7")
        case Weapon.FORCE_WEAPON:
            because("assault:spezialwaffen.8")


@rule(
    "assault:spezialwaffen.1",
    "assault:spezialwaffen.2",
    "assault:spezialwaffen.3",
    "assault:spezialwaffen.5",
    "assault:spezialwaffen.6",
    "assault:spezialwaffen.7",
    "assault:spezialwaffen.8",
    "assault:spezialwaffen.11",
    "assault:verluste-und-ruestungswuerfe.4",
)
def ignores_armour(weapon: Weapon, monstrous: bool = False) -> bool:
    """Power fists, lightning claws, power and force weapons and monstrous creatures ignore armour."""
    because_of_the_weapon(weapon, monstrous)
    return monstrous or weapon in (
        Weapon.POWER_FIST,
        Weapon.LIGHTNING_CLAW,
        Weapon.POWER_WEAPON,
        Weapon.FORCE_WEAPON,
    )


@rule("assault:spezialwaffen.6")
def save_against_heavy_weapon(save: Score) -> Score:
    """Against a heavy close combat weapon, no armour saves on better than 4+."""
    return max(save, 4)


@rule(
    "assault:spezialwaffen.1",
    "assault:spezialwaffen.2",
    "assault:spezialwaffen.3",
    "assault:spezialwaffen.5",
    "assault:spezialwaffen.6",
    "assault:spezialwaffen.7",
    "assault:spezialwaffen.8",
    "assault:spezialwaffen.11",
    "assault:verluste-und-ruestungswuerfe.4",
)
def armour_save(
    save: Score | None, weapon: Weapon, monstrous: bool = False, rending_six: bool = False
) -> Score | None:
    """The armour save that a weapon leaves its victim, if any."""
    because_of_the_weapon(weapon, monstrous)
    if save is None or ignores_armour(weapon, monstrous):
        return None
    if weapon is Weapon.RENDING_CLAWS and rending_six:
        return None
    return save_against_heavy_weapon(save) if weapon is Weapon.HEAVY_CLOSE_COMBAT else save


@rule(
    "assault:spezialwaffen.1",
    "assault:spezialwaffen.2",
    "assault:spezialwaffen.3",
    "assault:spezialwaffen.5",
    "assault:spezialwaffen.6",
    "assault:spezialwaffen.7",
    "assault:spezialwaffen.8",
    "assault:spezialwaffen.11",
    "assault:verluste-und-ruestungswuerfe.4",
)
def armour_holds(
    save: Score | None, weapon: Weapon, save_roll: D6, monstrous: bool = False, rending_six: bool = False
) -> bool:
    """Armour stops a wound if the die reaches the save that the weapon leaves."""
    because_of_the_weapon(weapon, monstrous)
    needed = armour_save(save, weapon, monstrous, rending_six)
    return needed is not None and save_roll >= needed
