"""Claims about gear that is worn and repaired in any order."""

from dataclasses import dataclass, replace

from aswritten import always, machine
from rules.combat import items as played
from rules.combat.armour import Damage, FullProtection
from rules.combat.fumbles import D6, EvenChance, Weapon, Wear
from rules.combat.items import Item, is_ruined, life_of_an_item
from rules.combat.repair import RepairMaterials, Specialisation, Stock

# Without the procedure's end, so that only the rules stand between a destroyed item and its repair.
endless_life = machine(start=life_of_an_item.start, steps=life_of_an_item.steps)


@always(endless_life)
def wear_is_rolled_only_for_an_unused_item(item: Item) -> bool:
    """Until its starting wear is rolled, an item has none."""
    return item.wear == 0 or not item.wear_unknown


@always(endless_life, given=[wear_is_rolled_only_for_an_unused_item])
def destroyed_items_stay_destroyed(before: Item, after: Item) -> bool:
    """A destroyed weapon or suit of armour stays destroyed, whatever repairs are tried."""
    return is_ruined(after) or not is_ruined(before)


@dataclass(frozen=True)
class Workshop:
    item: Item
    specialisation: Specialisation
    sets_at_first: Stock
    wear_removed: int

    @property
    def sets_left(self) -> int:
        return min(self.item.crafting_supplies, self.item.scrap)


def stock_workshop(
    weapon: Weapon | None,
    full_protection: FullProtection | None,
    wear: Wear,
    specialisation: Specialisation,
    crafting_supplies: Stock,
    scrap: Stock,
) -> Workshop:
    item = played.gain_materials(played.get_item(weapon, full_protection, wear), crafting_supplies, scrap)
    return Workshop(item, specialisation, min(crafting_supplies, scrap), wear_removed=0)


def fumble(shop: Workshop, wear_roll: D6, even_chance: EvenChance) -> Workshop:
    return replace(shop, item=played.fumble(shop.item, wear_roll, even_chance))


def take_hit(shop: Workshop, penetrating_damage: Damage) -> Workshop:
    return replace(shop, item=played.take_hit(shop.item, penetrating_damage))


def repair_item(shop: Workshop, success: bool) -> Workshop:
    item = played.repair_item(shop.item, shop.specialisation, success)
    return replace(shop, item=item, wear_removed=shop.wear_removed + shop.item.wear - item.wear)


repairing = machine(
    start=stock_workshop, steps=[fumble, take_hit, repair_item], readings=[RepairMaterials.EVERY_ATTEMPT]
)


@always(repairing)
def each_set_of_materials_buys_one_repair(shop: Workshop) -> bool:
    """Each set of crafting supplies and scrap used up has removed at most the specialisation in wear."""
    return shop.wear_removed <= shop.specialisation * (shop.sets_at_first - shop.sets_left)


@always(repairing, given=[each_set_of_materials_buys_one_repair])
def materials_limit_all_repairs(shop: Workshop) -> bool:
    """Without resupply, repairs remove at most the specialisation times the stock of the scarcer material."""
    return shop.wear_removed <= shop.specialisation * shop.sets_at_first
