"""The life of a weapon or a suit of armour: wear, repairs and ruin."""

from dataclasses import dataclass, replace

from aswritten import assume, because, procedure

from .armour import (
    Damage,
    FullProtection,
    Protection,
    armour_destroyed,
    armour_wear_after_hit,
    repaired_armour_protection,
)
from .fumbles import D6, EvenChance, Fumble, Weapon, Wear, fumble_result, weapon_destroyed, wear_after_fumble
from .loot import D10, Origin, looted_armour_wear, rolled_wear
from .repair import Repair, Specialisation, Stock, materials_used, may_repair, wear_after_repair


@dataclass(frozen=True)
class Item:
    wear: Wear
    destroyed: bool
    mishap: Fumble | None
    """What the last step did, if it was a fumble."""
    protection: Protection | None
    wear_unknown: bool
    crafting_supplies: Stock
    scrap: Stock
    weapon: Weapon | None
    full_protection: FullProtection | None
    highest_wear: Wear
    as_found: bool


def is_ruined(item: Item) -> bool:
    if item.full_protection is None:
        return weapon_destroyed(item.wear, item.as_found)
    return armour_destroyed(item.full_protection, item.wear)


def with_wear(item: Item, wear: int, as_found: bool = False, mishap: Fumble | None = None) -> Item:
    """Return the item with this wear, and all that follows from it."""
    highest = max(wear, item.highest_wear)
    item = replace(item, wear=wear, highest_wear=highest, as_found=as_found, mishap=mishap)
    full = item.full_protection
    protection = None if full is None else repaired_armour_protection(full, wear, highest)
    return replace(item, protection=protection, destroyed=is_ruined(item))


def get_item(
    weapon: Weapon | None = None,
    full_protection: FullProtection | None = None,
    wear: Wear = 0,
    wear_unknown: bool = False,
) -> Item:
    because("combat:pech-und-verschleiss.6" if wear_unknown else "combat:pech-und-verschleiss.1")
    assume((weapon is None) != (full_protection is None))
    assume(wear == 0 or not wear_unknown)
    return with_wear(Item(0, False, None, None, wear_unknown, 0, 0, weapon, full_protection, 0, False), wear)


def roll_starting_wear(
    item: Item, found_roll: D10, penetrating_damage: Damage = 0, stopped_damage: Damage = 0
) -> Item:
    """The damage is what a slain wearer took."""
    because("combat:pech-und-verschleiss.6")
    assume(item.wear_unknown)
    if item.full_protection is None:
        wear = rolled_wear(Origin.FOUND, found_roll)
    else:
        wear = looted_armour_wear(found_roll, penetrating_damage, stopped_damage)
    return with_wear(replace(item, wear_unknown=False), wear, as_found=True)


def fumble(item: Item, wear_roll: D6, even_chance: EvenChance) -> Item:
    because("combat:pech-und-verschleiss.1")
    assume(not item.wear_unknown and item.full_protection is None)
    mishap = fumble_result(item.weapon or Weapon.MELEE, item.wear, wear_roll, even_chance)
    if mishap is Fumble.NOT_REGULATED:
        return replace(item, mishap=mishap)
    after = with_wear(item, wear_after_fumble(item.wear, wear_roll), mishap=mishap)
    because(
        "combat:pech-und-verschleiss.2" if item.weapon is Weapon.FIREARM else "combat:pech-und-verschleiss.3"
    )
    return after


def take_hit(item: Item, penetrating_damage: Damage) -> Item:
    because("combat:pech-und-verschleiss.4")
    assume(not item.wear_unknown and item.full_protection is not None)
    return with_wear(item, armour_wear_after_hit(item.wear, penetrating_damage))


def gain_materials(item: Item, crafting_supplies: Stock, scrap: Stock) -> Item:
    because("combat:pech-und-verschleiss.5")
    return replace(
        item, crafting_supplies=item.crafting_supplies + crafting_supplies, scrap=item.scrap + scrap
    )


def repair_item(
    item: Item,
    specialisation: Specialisation,
    success: bool,
    suitable_skill: bool = True,
    suitable_tools: bool = True,
) -> Item:
    because("combat:pech-und-verschleiss.5")
    assume(not item.wear_unknown)
    verdict = may_repair(is_ruined(item), suitable_skill, suitable_tools, item.crafting_supplies, item.scrap)
    assume(verdict is Repair.ALLOWED)
    used = materials_used(success)
    paid = replace(item, crafting_supplies=item.crafting_supplies - used, scrap=item.scrap - used)
    return with_wear(paid, wear_after_repair(item.wear, specialisation, success), item.as_found)


def is_destroyed(item: Item) -> bool:
    return item.destroyed


life_of_an_item = procedure(
    "combat:pech-und-verschleiss.1",
    "combat:pech-und-verschleiss.2",
    "combat:pech-und-verschleiss.3",
    "combat:pech-und-verschleiss.4",
    "combat:pech-und-verschleiss.5",
    "combat:pech-und-verschleiss.6",
    start=get_item,
    steps=[roll_starting_wear, fumble, take_hit, gain_materials, repair_item],
    until=is_destroyed,
)


def take_up_weapon(wear: Wear = 0, is_firearm: bool = True) -> Item:
    return get_item(Weapon.FIREARM if is_firearm else Weapon.MELEE, None, wear)


# With nothing left to choose, the odds of this one are those of a weapon's whole life.
unrepaired_weapon = procedure(
    "combat:pech-und-verschleiss.2",
    "combat:pech-und-verschleiss.3",
    "combat:pech-und-verschleiss.1",
    "combat:pech-und-verschleiss.6",
    start=take_up_weapon,
    steps=[fumble],
    until=is_destroyed,
)
