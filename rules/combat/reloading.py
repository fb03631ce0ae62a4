"""Emptying a firearm, and what it costs to fill it again."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge

from aswritten import because, question, reading, require, rule

from .actions import Action, is_banned_repeat
from .points import ACTION_POINTS_PER_ROUND, Cost, Points, PointsLeft

Cartridges = Annotated[int, Ge(0)]
AtLeastOne = Annotated[int, Ge(1)]


class Firearm(Enum):
    REVOLVER = auto()
    MAGAZINE_WEAPON = auto()
    LARGE = auto()
    LARGE_WITH_MAGAZINES = auto()
    LARGE_WITH_CELLS = auto()


class Readiness(Enum):
    READY = auto()
    DESTROYED = auto()
    JAMMED = auto()
    EMPTY = auto()


@question("combat:nachladen.2")
class Speedloader(Enum):
    """A speedloader takes less than the whole round. How much less?"""

    ONE_POINT = auto()
    FREE = auto()


@question("combat:nachladen.3", "combat:nachladen.4")
class LargeWithoutMagazine(Enum):
    """With no filled magazine at hand, is a large magazine weapon loaded as the one or as the other?"""

    CARTRIDGE_BY_CARTRIDGE = auto()
    WHOLE_ROUND = auto()


def cite_kind_of_firearm(firearm: Firearm, filled_spare: bool) -> None:
    """Mark the paragraph on loading this firearm. A large one that lacks its magazine falls under two."""
    if firearm is Firearm.REVOLVER:
        because("combat:nachladen.2")
    elif firearm is Firearm.MAGAZINE_WEAPON:
        because("combat:nachladen.3")
    else:
        because("combat:nachladen.4")
        if firearm is Firearm.LARGE_WITH_MAGAZINES and not filled_spare:
            because("combat:nachladen.3")


@rule("combat:nachladen.1", "combat:pech-und-verschleiss.2", permits=[Readiness.READY])
def may_fire(cartridges: Cartridges, jammed: bool = False, destroyed: bool = False) -> Readiness:
    """An empty firearm must be reloaded before it fires again. Nor does a jammed or destroyed one fire."""
    because("combat:pech-und-verschleiss.2" if destroyed or jammed else "combat:nachladen.1")
    if destroyed:
        return Readiness.DESTROYED
    if jammed:
        return Readiness.JAMMED
    return Readiness.EMPTY if cartridges == 0 else Readiness.READY


@rule("combat:nachladen.2")
def revolver_reload_cost(speedloader: bool) -> Points:
    """Filling a revolver in one go takes the whole round, except with a filled speedloader."""
    if not speedloader:
        return ACTION_POINTS_PER_ROUND
    return 1 if reading(Speedloader) is Speedloader.ONE_POINT else 0


@rule("combat:nachladen.3")
def magazine_reload_cost(filled_magazine: bool, cartridges_missing: AtLeastOne) -> Cost:
    """Changing the magazine costs 1 point. With no filled one at hand, each cartridge costs 1 point."""
    return 1 if filled_magazine else cartridges_missing


@rule("combat:nachladen.2", "combat:nachladen.3", "combat:nachladen.4", permits=[True])
def may_load_singly(firearm: Firearm, filled_spare: bool) -> bool:
    """Single cartridges go into a revolver, and into a magazine weapon when no filled magazine is at hand."""
    cite_kind_of_firearm(firearm, filled_spare)
    match firearm:
        case Firearm.REVOLVER:
            return True
        case Firearm.MAGAZINE_WEAPON:
            return not filled_spare
        case Firearm.LARGE_WITH_MAGAZINES if not filled_spare:
            return reading(LargeWithoutMagazine) is LargeWithoutMagazine.CARTRIDGE_BY_CARTRIDGE
    return False


@rule("combat:nachladen.2", "combat:nachladen.3", "combat:nachladen.4", "combat:aktionspunkte.1")
def cartridges_loaded_singly(firearm: Firearm, filled_spare: bool, points_left: PointsLeft) -> Cartridges:
    """Each point left in the round loads one cartridge, provided that loading may be repeated."""
    once_only = is_banned_repeat(Action.RELOAD, frozenset({Action.RELOAD}))
    cite_kind_of_firearm(firearm, filled_spare)
    if not may_load_singly(firearm, filled_spare):
        return 0
    if once_only and points_left > 1:
        because("combat:aktionspunkte.1")
        return 1
    return points_left


@rule("combat:nachladen.2", "combat:nachladen.3", "combat:nachladen.4", "combat:aktionspunkte.3")
def reload_cost(
    firearm: Firearm, filled_spare: bool, cartridges_missing: AtLeastOne, magazines_or_cells: AtLeastOne = 1
) -> Points:
    """The fewest points that fill a firearm. One that runs on cells needs filled ones at hand."""
    if firearm is Firearm.LARGE_WITH_CELLS:
        because("combat:nachladen.4")
    require(filled_spare or firearm is not Firearm.LARGE_WITH_CELLS)
    cite_kind_of_firearm(firearm, filled_spare)
    match firearm:
        case Firearm.REVOLVER:
            return min(revolver_reload_cost(filled_spare), cartridges_missing)
        case Firearm.MAGAZINE_WEAPON:
            return magazine_reload_cost(filled_spare, cartridges_missing)
        case Firearm.LARGE_WITH_MAGAZINES | Firearm.LARGE_WITH_CELLS if filled_spare:
            return magazines_or_cells
    return cartridges_missing if may_load_singly(firearm, filled_spare) else ACTION_POINTS_PER_ROUND


@rule("combat:nachladen.2", "combat:nachladen.3")
def cartridges_after_reload(cartridges: Cartridges, capacity: AtLeastOne, singly: bool) -> Cartridges:
    """Loading singly adds one cartridge, if there is room. Any other reload fills the weapon."""
    because("combat:nachladen.3")
    because("combat:nachladen.2")
    require(cartridges <= capacity)
    return min(cartridges + 1, capacity) if singly else capacity
