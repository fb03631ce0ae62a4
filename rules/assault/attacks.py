"""How many attacks a model makes."""

from typing import Annotated

from annotated_types import Interval

from aswritten import rule

from .engagement import Contact, counts_as_charging, is_engaged
from .profile import Attacks, Count, Inches

Bonus = Annotated[int, Interval(ge=0, le=1)]


@rule("assault:attacken.1", "assault:spezialwaffen.2", "assault:spezialwaffen.4")
def two_weapon_bonus(weapons: Count, lightning_claws: Count = 0) -> Bonus:
    """Two or more weapons give +1 attack, once. A lightning claw pairs only with a second claw.

    `weapons` counts all but the claws.
    """
    paired = lightning_claws if lightning_claws > 0 else weapons
    return 1 if paired >= 2 else 0


@rule("assault:attacken.2", "assault:schiessen-vor-dem-nahkampf.2")
def charge_bonus(contact: Contact, has_fired: bool, fires_as_stationary: bool = False) -> Bonus:
    """A charge gives +1 attack, unless the unit fired. Units that fire as if stationary keep it."""
    return 1 if counts_as_charging(contact) and (fires_as_stationary or not has_fired) else 0


@rule("assault:attacken.3")
def bonus_attacks(
    in_base_contact: bool,
    contact: Contact,
    has_fired: bool,
    weapons: Count,
    lightning_claws: Count = 0,
    fires_as_stationary: bool = False,
) -> Count:
    """Only a model in base contact gets the bonuses for two weapons and for charging."""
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
        return 0
    in_base_contact = distance_to_enemy == 0
    return base_attacks + bonus_attacks(
        in_base_contact, contact, has_fired, weapons, lightning_claws, fires_as_stationary
    )
