"""Cover, grenades and who strikes first."""

from enum import Enum, auto

from aswritten import because, presume, question, reading, rule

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
    if obstructed_pairs == 0:
        presume("assault:deckung.2/only-obstacles")
        return False
    return True


@rule("assault:deckung.1", "assault:spezialwaffen.10")
def cover_gives_initiative(contact: Contact, defender_in_cover: bool, plasma_grenades: bool = False) -> bool:
    """A unit in cover has Initiative 10 in the phase in which it is charged, except by plasma grenades."""
    because("assault:deckung.1")
    if not (counts_as_charged(contact) and defender_in_cover):
        return False
    if plasma_grenades:
        because("assault:spezialwaffen.10")
        return False
    return True


@rule("assault:spezialwaffen.9", "assault:spezialwaffen.10")
def grenades_give_initiative(
    contact: Contact, defender_in_cover: bool, frag_grenades: bool, plasma_grenades: bool = False
) -> bool:
    """Frag grenades give a charger Initiative 10 against defenders in cover."""
    thrown = counts_as_charging(contact) and defender_in_cover and frag_grenades
    if thrown and plasma_grenades and reading(BothGrenades) is BothGrenades.PLASMA_PREVAILS:
        because("assault:spezialwaffen.10")
        return False
    because("assault:spezialwaffen.9")
    return thrown


@rule("assault:deckung.1", "assault:spezialwaffen.1", "assault:spezialwaffen.9", "assault:spezialwaffen.10")
def striking_initiative(
    initiative: Initiative,
    weapon: Weapon,
    contact: Contact,
    defender_in_cover: bool,
    frag_grenades: bool = False,
    plasma_grenades: bool = False,
) -> Initiative:
    """A model strikes at its own Initiative, at 10 through cover or grenades, or at 1 with a power fist."""
    at_ten = False
    if defender_in_cover and contact is Contact.OWN_CHARGE:
        because("assault:spezialwaffen.9")
        at_ten = grenades_give_initiative(contact, defender_in_cover, frag_grenades, plasma_grenades)
    elif defender_in_cover:
        because(
            "assault:spezialwaffen.10"
            if plasma_grenades and counts_as_charged(contact)
            else "assault:deckung.1"
        )
        at_ten = cover_gives_initiative(contact, defender_in_cover, plasma_grenades)
    if weapon is Weapon.POWER_FIST and not (at_ten and reading(FistAndCover) is FistAndCover.STRIKES_AT_TEN):
        because("assault:spezialwaffen.1")
        return 1
    if not defender_in_cover:
        because("assault:deckung.1")
    return 10 if at_ten else initiative


@rule("assault:deckung.1", "assault:spezialwaffen.1", "assault:spezialwaffen.9", "assault:spezialwaffen.10")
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
    if defender_in_cover:
        because("assault:spezialwaffen.10" if plasma_grenades else "assault:deckung.1")
        if frag_grenades:
            because("assault:spezialwaffen.9")
    if Weapon.POWER_FIST in (charger_weapon, defender_weapon):
        because("assault:spezialwaffen.1")
    elif not defender_in_cover:
        # Only the paragraph on plasma grenades names the order of blows without cover.
        because("assault:spezialwaffen.10")
        because("assault:deckung.1")
    if charger == defender:
        presume("assault:deckung.1/equal-initiative")
        return FirstStrike.SAME_INITIATIVE
    return FirstStrike.CHARGER if charger > defender else FirstStrike.DEFENDER
