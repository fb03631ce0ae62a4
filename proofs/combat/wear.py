"""Claims about gear that nobody repairs."""

from dataclasses import dataclass, replace

from aswritten import always, assume, machine, possible
from rules.combat import items as played
from rules.combat.armour import Damage, FullProtection, armour_destroyed
from rules.combat.fumbles import D6, EvenChance, Weapon, Wear, fumble_destroys_weapon
from rules.combat.items import Item


@dataclass(frozen=True)
class UsedWeapon:
    item: Item
    first_wear: Wear
    fumbles: int


def take_up_weapon(wear: Wear, is_firearm: bool) -> UsedWeapon:
    assume(wear <= 9)
    return UsedWeapon(played.take_up_weapon(wear, is_firearm), first_wear=wear, fumbles=0)


def fumble(weapon: UsedWeapon, wear_roll: D6, even_chance: EvenChance) -> UsedWeapon:
    return replace(
        weapon, item=played.fumble(weapon.item, wear_roll, even_chance), fumbles=weapon.fumbles + 1
    )


fumbling = machine(start=take_up_weapon, steps=[fumble])


@always(fumbling)
def each_fumble_adds_one_to_six_wear(weapon: UsedWeapon) -> bool:
    """A weapon gains 1 to 6 wear for each fumble."""
    gained = weapon.item.wear - weapon.first_wear
    return weapon.item.weapon is not Weapon.THROWN and weapon.fumbles <= gained <= 6 * weapon.fumbles


@always(fumbling, given=[each_fumble_adds_one_to_six_wear])
def a_weapon_lasts_a_bounded_number_of_fumbles(weapon: UsedWeapon) -> bool:
    """Unrepaired, a weapon survives at least (9 minus wear) / 6 fumbles, rounded down, but never
    (10 minus wear).
    """
    if weapon.item.destroyed:
        return weapon.fumbles > (9 - weapon.first_wear) // 6
    return weapon.fumbles < 10 - weapon.first_wear


@possible
def one_fumble_can_destroy_a_good_weapon(wear: Wear, wear_roll: D6) -> bool:
    """A single fumble can destroy a weapon that has less than 5 wear."""
    return wear < 5 and fumble_destroys_weapon(wear, wear_roll)


@dataclass(frozen=True)
class UsedArmour:
    item: Item
    damage_let_through: int


def put_on_new_armour(full_protection: FullProtection) -> UsedArmour:
    return UsedArmour(played.get_item(None, full_protection), damage_let_through=0)


def take_hit(armour: UsedArmour, penetrating_damage: Damage) -> UsedArmour:
    item = played.take_hit(armour.item, penetrating_damage)
    return replace(armour, item=item, damage_let_through=armour.damage_let_through + penetrating_damage)


under_fire = machine(start=put_on_new_armour, steps=[take_hit])


@always(under_fire)
def armour_wear_is_the_damage_let_through(armour: UsedArmour) -> bool:
    """The wear on unrepaired armour is all the damage that it has let through since it was new."""
    item = armour.item
    return item.wear == item.highest_wear == armour.damage_let_through


@always(under_fire, given=[armour_wear_is_the_damage_let_through])
def only_total_damage_matters_to_armour(armour: UsedArmour) -> bool:
    """Unrepaired armour loses 1 protection per full 10 damage let through, however the hits were split."""
    expected = max(0, (armour.item.full_protection or 0) - armour.damage_let_through // 10)
    return armour.item.protection == expected


@possible
def armour_can_survive_ten_wear(full_protection: FullProtection) -> bool:
    """10 wear does not destroy every item: armour may merely lose 1 protection."""
    return not armour_destroyed(full_protection, 10)
