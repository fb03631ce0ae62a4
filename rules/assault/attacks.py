"""How many attacks a model makes, and which of them hit."""

from typing import Annotated

from annotated_types import Interval

from aswritten import NotInText, because, presume, rule

from .engagement import Contact, counts_as_charging, is_engaged
from .profile import D6, Attacks, Count, Inches, Score

Bonus = Annotated[int, Interval(ge=0, le=1)]
ScoreToHit = Annotated[Score, NotInText]
"""What the main rulebook's chart asks for these two Weapon Skills."""


@rule("assault:attacken.1", "assault:spezialwaffen.2", "assault:spezialwaffen.4")
def two_weapon_bonus(weapons: Count, lightning_claws: Count = 0) -> Bonus:
    """Two or more weapons give +1 attack, once. A lightning claw pairs only with a second claw.

    `weapons` counts all but the claws.
    """
    if lightning_claws == 0:
        because("assault:attacken.1")
        return 1 if weapons >= 2 else 0
    because("assault:spezialwaffen.2")
    if lightning_claws == 1 and weapons >= 2:
        presume("assault:spezialwaffen.2/claw-in-use")
    return 1 if lightning_claws >= 2 else 0


@rule("assault:attacken.2", "assault:schiessen-vor-dem-nahkampf.2")
def charge_bonus(contact: Contact, has_fired: bool, fires_as_stationary: bool = False) -> Bonus:
    """A charge gives +1 attack, unless the unit fired. Units that fire as if stationary keep it."""
    because("assault:attacken.2")
    if not counts_as_charging(contact):
        return 0
    if has_fired and not fires_as_stationary:
        because("assault:schiessen-vor-dem-nahkampf.2")
        return 0
    return 1


def because_of_the_bonuses(in_base_contact: bool, contact: Contact, weapons: Count, claws: Count) -> None:
    """Marks the need for base contact, and ahead of it the bonuses that are at stake once it is met."""
    because("assault:attacken.3")
    if in_base_contact and weapons >= 2 and claws == 0:
        because("assault:attacken.1")
    if in_base_contact and contact is Contact.OWN_CHARGE:
        because("assault:attacken.2")


@rule("assault:attacken.3", "assault:attacken.1", "assault:attacken.2")
def bonus_attacks(
    in_base_contact: bool,
    contact: Contact,
    has_fired: bool,
    weapons: Count,
    lightning_claws: Count = 0,
    fires_as_stationary: bool = False,
) -> Count:
    """Only a model in base contact gets the bonuses for two weapons and for charging."""
    because_of_the_bonuses(in_base_contact, contact, weapons, lightning_claws)
    if not in_base_contact:
        return 0
    return two_weapon_bonus(weapons, lightning_claws) + charge_bonus(contact, has_fired, fires_as_stationary)


@rule("assault:attacken.1", "assault:attacken.2", "assault:attacken.3", "assault:treffen.3")
def number_of_attacks(
    base_attacks: Attacks,
    distance_to_enemy: Inches,
    distance_to_friend_in_contact: Inches | None,
    contact: Contact,
    has_fired: bool,
    weapons: Count,
    lightning_claws: Count = 0,
    fires_as_stationary: bool = False,
) -> Count:
    """An engaged model makes its own attacks plus its bonuses. Any other model makes none."""
    if not is_engaged(distance_to_enemy, distance_to_friend_in_contact):
        because("assault:treffen.3")
        return 0
    in_base_contact = distance_to_enemy == 0
    because_of_the_bonuses(in_base_contact, contact, weapons, lightning_claws)
    if not in_base_contact and base_attacks > 1:
        presume("assault:attacken.3/all-its-own-attacks")
    return base_attacks + bonus_attacks(
        in_base_contact, contact, has_fired, weapons, lightning_claws, fires_as_stationary
    )


@rule("assault:treffen.1")
def attack_hits(score_to_hit: ScoreToHit, hit_roll: D6) -> bool:
    """An attack hits if the die reaches the score that the main rulebook's chart asks for."""
    return hit_roll >= score_to_hit
