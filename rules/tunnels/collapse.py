"""Shooting a small tunnel down."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge, MaxLen

from aswritten import because, presume, question, reading, rule

from .firing import Fire, SaveModifier, may_fire_barrage
from .regions import Region
from .ricochet import TwoD6

TUNNEL_SAVE = 2
DOUBLE_ONE = 2


@dataclass(frozen=True)
class WeaponGroup:
    """Weapons that are alike in every respect below."""

    number: Annotated[int, Ge(1)]
    save_modifier: SaveModifier
    can_reach: bool
    barrage: bool
    own_unit: bool


Weapons = Annotated[tuple[WeaponGroup, ...], MaxLen(6)]


class Collapse(Enum):
    COLLAPSES = auto()
    HOLDS = auto()
    NOT_A_SMALL_TUNNEL = auto()


class Coverage(Enum):
    OUTSIDE = auto()
    PARTLY_UNDER = auto()
    WHOLLY_UNDER = auto()


@question("tunnels:regles-d-environnement.3")
class CollapseWeapons(Enum):
    """One unit makes the attempt, yet all weapons that can fire at the spot are added up."""

    OWN_UNIT = auto()
    EVERY_UNIT = auto()


@question("tunnels:regles-d-environnement.4")
class PartlyCovered(Enum):
    """Is a model under the template if only part of it is?"""

    DESTROYED = auto()
    SPARED = auto()


@rule("tunnels:regles-d-environnement.3", permits=[True])
def may_attempt_collapse(region: Region) -> bool:
    """Any unit may try to bring down a small tunnel, and nothing wider."""
    if region in (Region.LARGE_TUNNEL, Region.CAVERN):
        presume("tunnels:regles-d-environnement.3/only-small-tunnels")
    return region is Region.SMALL_TUNNEL


@rule("tunnels:regles-d-environnement.3", "tunnels:regles-d-artillerie.1")
def counts_for_collapse(can_reach: bool, barrage: bool, own_unit: bool) -> bool:
    """A weapon counts if it could fire at the spot, which a barrage cannot, even from a cavern."""
    from_a_cavern = may_fire_barrage(Region.CAVERN, Region.SMALL_TUNNEL, same_region=False)
    because("tunnels:regles-d-environnement.3")
    if not can_reach:
        return False
    if barrage and from_a_cavern is not Fire.ALLOWED:
        because("tunnels:regles-d-artillerie.1")
        return False
    return own_unit or reading(CollapseWeapons) is CollapseWeapons.EVERY_UNIT


@rule("tunnels:regles-d-environnement.3")
def collapse_modifier(weapons: Weapons) -> SaveModifier:
    """The save modifiers of all weapons that count are added up."""
    return sum(
        group.number * group.save_modifier
        for group in weapons
        if counts_for_collapse(group.can_reach, group.barrage, group.own_unit)
    )


@rule("tunnels:regles-d-environnement.3")
def tunnel_save(total_modifier: SaveModifier) -> int:
    """The tunnel saves on 2+ with 2D6, and needs 1 more for each -1 in the total."""
    if total_modifier != 0:
        presume("tunnels:regles-d-environnement.3/modifier-sign")
    return TUNNEL_SAVE - total_modifier


@rule("tunnels:regles-d-environnement.3", "tunnels:regles-d-environnement.4")
def tunnel_collapses(total_modifier: SaveModifier, save_roll: TwoD6) -> bool:
    """A small tunnel that fails its save comes down."""
    holds_whatever_the_sign = save_roll >= TUNNEL_SAVE + abs(total_modifier)
    collapses = not holds_whatever_the_sign and save_roll < tunnel_save(total_modifier)
    if collapses:
        because("tunnels:regles-d-environnement.4")
    elif save_roll == DOUBLE_ONE:
        presume("tunnels:regles-d-environnement.3/double-one")
    because("tunnels:regles-d-environnement.3")
    return collapses


@rule("tunnels:regles-d-environnement.3", "tunnels:regles-d-environnement.4")
def collapse_attempt(region: Region, weapons: Weapons, save_roll: TwoD6) -> Collapse:
    """Any unit may try to bring down a small tunnel, which saves against the weapons' total modifier."""
    because("tunnels:regles-d-environnement.3")
    if not may_attempt_collapse(region):
        return Collapse.NOT_A_SMALL_TUNNEL
    return Collapse.COLLAPSES if tunnel_collapses(collapse_modifier(weapons), save_roll) else Collapse.HOLDS


@rule("tunnels:regles-d-environnement.4")
def destroyed_by_collapse(coverage: Coverage) -> bool:
    """A collapse destroys whatever is under a barrage template laid on the spot."""
    if coverage is Coverage.PARTLY_UNDER:
        return reading(PartlyCovered) is PartlyCovered.DESTROYED
    return coverage is Coverage.WHOLLY_UNDER
