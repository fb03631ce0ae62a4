"""Cover, grenades and who strikes first."""

from enum import Enum, auto

from aswritten import question, reading, rule

from .engagement import Contact, counts_as_charged, counts_as_charging
from .profile import Count, Initiative
from .weapons import Weapon


class FirstStrike(Enum):
    CHARGER = auto()
    DEFENDER = auto()
    SAME_INITIATIVE = auto()


@question("assault:spezialwaffen.1", "assault:deckung.1", "assault:spezialwaffen.9")
class FistAndCover(Enum):
    """Does a power fist strike at Initiative 1 even when cover or frag grenades give Initiative 10?"""

    STRIKES_AT_ONE = auto()
    STRIKES_AT_TEN = auto()


@question("assault:spezialwaffen.9", "assault:spezialwaffen.10")
class BothGrenades(Enum):
    """Do frag grenades still give Initiative 10 when plasma grenades cancel the cover?"""

    FRAG_STILL_COUNTS = auto()
    PLASMA_PREVAILS = auto()


@rule("assault:deckung.2")
def counts_as_in_cover(obstructed_pairs: Count) -> bool:
    """An obstacle between any one charger and any one defender, before the move, covers the whole unit."""
    return obstructed_pairs >= 1


@rule("assault:deckung.1", "assault:spezialwaffen.10")
def cover_gives_initiative(contact: Contact, defender_in_cover: bool, plasma_grenades: bool = False) -> bool:
    """A unit in cover has Initiative 10 in the phase in which it is charged, except by plasma grenades."""
    return counts_as_charged(contact) and defender_in_cover and not plasma_grenades


@rule("assault:spezialwaffen.9", "assault:spezialwaffen.10")
def grenades_give_initiative(
    contact: Contact, defender_in_cover: bool, frag_grenades: bool, plasma_grenades: bool = False
) -> bool:
    """Frag grenades give a charger Initiative 10 against defenders in cover."""
    if plasma_grenades and reading(BothGrenades) is BothGrenades.PLASMA_PREVAILS:
        return False
    return counts_as_charging(contact) and defender_in_cover and frag_grenades


@rule("assault:deckung.1", "assault:spezialwaffen.1", "assault:spezialwaffen.9")
def striking_initiative(
    initiative: Initiative,
    weapon: Weapon,
    contact: Contact,
    defender_in_cover: bool,
    frag_grenades: bool = False,
    plasma_grenades: bool = False,
) -> Initiative:
    """A model strikes at its own Initiative, at 10 through cover or grenades, or at 1 with a power fist."""
    from_cover = cover_gives_initiative(contact, defender_in_cover, plasma_grenades)
    from_grenades = grenades_give_initiative(contact, defender_in_cover, frag_grenades, plasma_grenades)
    has_fist = weapon is Weapon.POWER_FIST
    if (from_cover or from_grenades) and (
        not has_fist or reading(FistAndCover) is FistAndCover.STRIKES_AT_TEN
    ):
        return 10
    return 1 if has_fist else initiative


@rule("assault:deckung.1", "assault:spezialwaffen.9", "assault:spezialwaffen.10")
def who_strikes_first(
    charger_initiative: Initiative,
    defender_initiative: Initiative,
    defender_in_cover: bool,
    charger_weapon: Weapon = Weapon.ORDINARY,
    defender_weapon: Weapon = Weapon.ORDINARY,
    frag_grenades: bool = False,
    plasma_grenades: bool = False,
) -> FirstStrike:
    """In the round of a charge, blows fall in order of Initiative, after cover, grenades and weapons."""
    charger = striking_initiative(
        charger_initiative,
        charger_weapon,
        Contact.OWN_CHARGE,
        defender_in_cover,
        frag_grenades,
        plasma_grenades,
    )
    defender = striking_initiative(
        defender_initiative,
        defender_weapon,
        Contact.ENEMY_CHARGE,
        defender_in_cover,
        frag_grenades,
        plasma_grenades,
    )
    if charger == defender:
        return FirstStrike.SAME_INITIATIVE
    return FirstStrike.CHARGER if charger > defender else FirstStrike.DEFENDER
