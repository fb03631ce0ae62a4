"""Repairing wear."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge

from aswritten import NotInText, because, question, reading, rule

from .fumbles import Wear, cite_both_kinds_of_weapon

Stock = Annotated[int, Ge(0)]
Specialisation = Annotated[int, Ge(0)]


class RepairSkill(Enum):
    CRAFT = auto()
    TECHNOLOGY = auto()


class Repair(Enum):
    ALLOWED = auto()
    BEYOND_REPAIR = auto()
    WRONG_SKILL = auto()
    NO_TOOLS = auto()
    NO_CRAFTING_SUPPLIES = auto()
    NO_SCRAP = auto()


@question("combat:pech-und-verschleiss.5")
class RepairMaterials(Enum):
    """A repair needs crafting supplies and scrap. When are they used up?"""

    EVERY_ATTEMPT = auto()
    ONLY_ON_SUCCESS = auto()
    NEVER = auto()


@rule("combat:pech-und-verschleiss.5")
def skill_suits_item(skill: RepairSkill, item_needs: Annotated[RepairSkill, NotInText]) -> bool:
    """The item decides whether Craft or Technology repairs it. The text does not say which needs which."""
    return skill is item_needs


@rule(
    "combat:pech-und-verschleiss.5",
    "combat:pech-und-verschleiss.2",
    "combat:pech-und-verschleiss.3",
    "combat:pech-und-verschleiss.4",
    permits=[Repair.ALLOWED],
)
def may_repair(
    destroyed: bool, suitable_skill: bool, suitable_tools: bool, crafting_supplies: Stock, scrap: Stock
) -> Repair:
    """A repair takes the right skill and tools, 1 unit of crafting supplies and 1 of scrap."""
    if destroyed:
        because("combat:pech-und-verschleiss.4")
        cite_both_kinds_of_weapon()
        return Repair.BEYOND_REPAIR
    because("combat:pech-und-verschleiss.5")
    if not suitable_skill:
        return Repair.WRONG_SKILL
    if not suitable_tools:
        return Repair.NO_TOOLS
    if crafting_supplies < 1:
        return Repair.NO_CRAFTING_SUPPLIES
    if scrap < 1:
        return Repair.NO_SCRAP
    return Repair.ALLOWED


@rule("combat:pech-und-verschleiss.5")
def wear_after_repair(wear: Wear, specialisation: Specialisation, success: bool) -> Wear:
    """A success at moderate difficulty removes as much wear as the repairer's specialisation."""
    return max(0, wear - specialisation) if success else wear


@rule("combat:pech-und-verschleiss.5")
def materials_used(success: bool) -> Stock:
    """How many units of crafting supplies, and as many of scrap, an attempt at repair uses up."""
    match reading(RepairMaterials):
        case RepairMaterials.EVERY_ATTEMPT:
            return 1
        case RepairMaterials.ONLY_ON_SUCCESS if success:
            return 1
    return 0
