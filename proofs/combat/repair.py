"""Claims about gear that is worn and repaired in any order."""

from dataclasses import dataclass, replace

from aswritten import always, assume, machine
from rules.combat.armour import Damage, FullProtection, armour_destroyed, armour_wear_after_hit
from rules.combat.fumbles import D6, Wear, weapon_destroyed, wear_after_fumble
from rules.combat.repair import (
    Repair,
    RepairMaterials,
    Specialisation,
    Stock,
    materials_used,
    may_repair,
    wear_after_repair,
)


@dataclass(frozen=True)
class Item:
    full_protection: FullProtection | None
    """None for a weapon."""
    wear: Wear
    as_found: bool


def is_destroyed(item: Item) -> bool:
    if item.full_protection is None:
        return weapon_destroyed(item.wear, item.as_found)
    return armour_destroyed(item.full_protection, item.wear)


def get_item(full_protection: FullProtection | None, wear: Wear, as_found: bool) -> Item:
    return Item(full_protection, wear, as_found)


def wear_out(item: Item, wear_roll: D6, penetrating_damage: Damage) -> Item:
    if item.full_protection is None:
        return replace(item, wear=wear_after_fumble(item.wear, wear_roll), as_found=False)
    return replace(item, wear=armour_wear_after_hit(item.wear, penetrating_damage), as_found=False)


def repair_item(
    item: Item,
    suitable_skill: bool,
    suitable_tools: bool,
    crafting_supplies: Stock,
    scrap: Stock,
    specialisation: Specialisation,
    success: bool,
) -> Item:
    verdict = may_repair(is_destroyed(item), suitable_skill, suitable_tools, crafting_supplies, scrap)
    assume(verdict is Repair.ALLOWED)
    return replace(item, wear=wear_after_repair(item.wear, specialisation, success))


life_of_an_item = machine(start=get_item, steps=[wear_out, repair_item])


@always(life_of_an_item)
def destroyed_items_stay_destroyed(before: Item, after: Item) -> bool:
    """A destroyed weapon or suit of armour stays destroyed, whatever repairs are tried."""
    return is_destroyed(after) or not is_destroyed(before)


@dataclass(frozen=True)
class Workshop:
    specialisation: Specialisation
    crafting_supplies: Stock
    scrap: Stock
    sets_at_first: Stock
    wear_removed: int

    @property
    def sets_left(self) -> int:
        return min(self.crafting_supplies, self.scrap)


def stock_workshop(specialisation: Specialisation, crafting_supplies: Stock, scrap: Stock) -> Workshop:
    return Workshop(specialisation, crafting_supplies, scrap, min(crafting_supplies, scrap), wear_removed=0)


def attempt_repair(shop: Workshop, wear: Wear, success: bool) -> Workshop:
    verdict = may_repair(
        destroyed=False,
        suitable_skill=True,
        suitable_tools=True,
        crafting_supplies=shop.crafting_supplies,
        scrap=shop.scrap,
    )
    assume(verdict is Repair.ALLOWED)
    used = materials_used(success)
    return replace(
        shop,
        crafting_supplies=shop.crafting_supplies - used,
        scrap=shop.scrap - used,
        wear_removed=shop.wear_removed + wear - wear_after_repair(wear, shop.specialisation, success),
    )


repairing = machine(start=stock_workshop, steps=[attempt_repair], readings=[RepairMaterials.EVERY_ATTEMPT])


@always(repairing)
def each_set_of_materials_buys_one_repair(shop: Workshop) -> bool:
    """Each set of crafting supplies and scrap used up has removed at most the specialisation in wear."""
    return shop.wear_removed <= shop.specialisation * (shop.sets_at_first - shop.sets_left)


@always(repairing, given=[each_set_of_materials_buys_one_repair])
def materials_limit_all_repairs(shop: Workshop) -> bool:
    """Without resupply, repairs remove at most the specialisation times the stock of the scarcer material."""
    return shop.wear_removed <= shop.specialisation * shop.sets_at_first
