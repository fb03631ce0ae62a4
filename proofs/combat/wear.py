"""Claims about gear that nobody repairs."""

from dataclasses import dataclass, replace

from aswritten import always, assume, machine, possible
from rules.combat.armour import (
    Damage,
    FullProtection,
    armour_destroyed,
    armour_protection,
    armour_wear_after_hit,
)
from rules.combat.fumbles import D6, Wear, fumble_destroys_weapon, weapon_destroyed, wear_after_fumble


@dataclass(frozen=True)
class UsedWeapon:
    first_wear: Wear
    wear: Wear
    fumbles: int


def take_up_weapon(wear: Wear) -> UsedWeapon:
    assume(wear <= 9)
    return UsedWeapon(first_wear=wear, wear=wear, fumbles=0)


def fumble(weapon: UsedWeapon, wear_roll: D6) -> UsedWeapon:
    return replace(weapon, wear=wear_after_fumble(weapon.wear, wear_roll), fumbles=weapon.fumbles + 1)


fumbling = machine(start=take_up_weapon, steps=[fumble])


@always(fumbling)
def each_fumble_adds_one_to_six_wear(weapon: UsedWeapon) -> bool:
    """A weapon gains 1 to 6 wear for each fumble."""
    return weapon.fumbles <= weapon.wear - weapon.first_wear <= 6 * weapon.fumbles


@always(fumbling, given=[each_fumble_adds_one_to_six_wear])
def a_weapon_lasts_a_bounded_number_of_fumbles(weapon: UsedWeapon) -> bool:
    """Unrepaired, a weapon survives at least (9 minus wear) / 6 fumbles, rounded down, but never
    (10 minus wear).
    """
    if weapon_destroyed(weapon.wear):
        return weapon.fumbles > (9 - weapon.first_wear) // 6
    return weapon.fumbles < 10 - weapon.first_wear


@possible
def one_fumble_can_destroy_a_good_weapon(wear: Wear, wear_roll: D6) -> bool:
    """A single fumble can destroy a weapon that has less than 5 wear."""
    return wear < 5 and fumble_destroys_weapon(wear, wear_roll)


@dataclass(frozen=True)
class UsedArmour:
    full_protection: FullProtection
    wear: Wear
    damage_let_through: int


def put_on_new_armour(full_protection: FullProtection) -> UsedArmour:
    return UsedArmour(full_protection, wear=0, damage_let_through=0)


def take_hit(armour: UsedArmour, penetrating_damage: Damage) -> UsedArmour:
    wear = armour_wear_after_hit(armour.wear, penetrating_damage)
    return replace(armour, wear=wear, damage_let_through=armour.damage_let_through + penetrating_damage)


under_fire = machine(start=put_on_new_armour, steps=[take_hit])


@always(under_fire)
def armour_wear_is_the_damage_let_through(armour: UsedArmour) -> bool:
    """The wear on unrepaired armour is all the damage that it has let through since it was new."""
    return armour.wear == armour.damage_let_through


@always(under_fire, given=[armour_wear_is_the_damage_let_through])
def only_total_damage_matters_to_armour(armour: UsedArmour) -> bool:
    """Unrepaired armour loses 1 protection per full 10 damage let through, however the hits were split."""
    expected = max(0, armour.full_protection - armour.damage_let_through // 10)
    return armour_protection(armour.full_protection, armour.wear) == expected


@possible
def armour_can_survive_ten_wear(full_protection: FullProtection) -> bool:
    """10 wear does not destroy every item: armour may merely lose 1 protection."""
    return not armour_destroyed(full_protection, 10)
