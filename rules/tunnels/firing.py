"""Who may fire at what. Range and line of sight remain the base game's business."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from aswritten import NotInText, because, presume, question, reading, rule

from .access import Model
from .regions import Region

SaveModifier = int
"""With its sign: -2 takes 2 off the saving roll."""


@dataclass(frozen=True)
class Aim:
    model: Model
    firer_in: Region
    target_in: Region
    same_region: bool
    skimmer: bool
    wall_between: bool
    pop_up: bool


class Fire(Enum):
    ALLOWED = auto()
    TITANS_CANNOT_FIGHT = auto()
    FIRER_NOT_IN_CAVERN = auto()
    TARGET_NOT_IN_CAVERN = auto()
    TARGET_IN_OTHER_REGION = auto()
    WALL_IN_THE_WAY = auto()


@question("tunnels:regles-concernant-les-figurines.5")
class SkimmerLimits(Enum):
    """The limits on skimmers' targets follow directly on the sentence about pop-up attacks."""

    ALL_FIRE = auto()
    POP_UPS_ONLY = auto()


@question("tunnels:regles-d-artillerie.1")
class BarrageCaverns(Enum):
    """Barrages stay in caverns. Need firer and target share one?"""

    ANY_CAVERN = auto()
    SAME_CAVERN = auto()


@rule("tunnels:regles-concernant-les-figurines.1", permits=[True])
def may_fight(model: Model) -> bool:
    """Titans do not fight underground, at range or in close combat."""
    return model is not Model.TITAN


@rule("tunnels:regles-concernant-les-figurines.4", permits=[True])
def may_pop_up(skimmer: bool, behind_stalagmite: bool, base_game_allows: Annotated[bool, NotInText]) -> bool:
    """A skimmer may pop up from behind a stalagmite; any other pop-up attack is for the base game."""
    return (skimmer and behind_stalagmite) or base_game_allows


@rule("tunnels:regles-concernant-les-figurines.5", permits=[Fire.ALLOWED])
def skimmer_may_fire(same_region: bool, wall_between: bool, pop_up: bool) -> Fire:
    """A skimmer fires only within its own cavern or tunnel, and never across a wall."""
    if not pop_up and reading(SkimmerLimits) is SkimmerLimits.POP_UPS_ONLY:
        if wall_between:
            presume("tunnels:regles-concernant-les-figurines.5/line-of-sight")
        return Fire.ALLOWED
    if not same_region:
        return Fire.TARGET_IN_OTHER_REGION
    return Fire.WALL_IN_THE_WAY if wall_between else Fire.ALLOWED


@rule("tunnels:regles-d-artillerie.1", permits=[Fire.ALLOWED])
def may_fire_barrage(firer_in: Region, target_in: Region, same_region: bool) -> Fire:
    """A barrage needs both its firer and its target in a cavern."""
    if firer_in is not Region.CAVERN:
        return Fire.FIRER_NOT_IN_CAVERN
    if target_in is not Region.CAVERN:
        return Fire.TARGET_NOT_IN_CAVERN
    if not same_region and reading(BarrageCaverns) is BarrageCaverns.SAME_CAVERN:
        return Fire.TARGET_IN_OTHER_REGION
    return Fire.ALLOWED


@rule(
    "tunnels:regles-d-artillerie.1",
    "tunnels:regles-concernant-les-figurines.1",
    "tunnels:regles-concernant-les-figurines.5",
    permits=[Fire.ALLOWED],
)
def may_fire(aim: Aim, barrage: bool) -> Fire:
    """Titans never fire underground, and barrages and skimmers each keep to their own limits."""
    if not may_fight(aim.model):
        because("tunnels:regles-concernant-les-figurines.1")
        return Fire.TITANS_CANNOT_FIGHT
    together = aim.firer_in is aim.target_in and aim.same_region
    if barrage:
        because("tunnels:regles-d-artillerie.1")
        permission = may_fire_barrage(aim.firer_in, aim.target_in, together)
        if permission is not Fire.ALLOWED:
            return permission
    if aim.skimmer:
        because("tunnels:regles-concernant-les-figurines.5")
        return skimmer_may_fire(together, aim.wall_between, aim.pop_up)
    if aim.wall_between or Region.ROCK in (aim.firer_in, aim.target_in):
        because("tunnels:regles-concernant-les-figurines.5")
        presume("tunnels:regles-concernant-les-figurines.5/line-of-sight")
    else:
        because("tunnels:regles-d-artillerie.1")
    return Fire.ALLOWED


@rule("tunnels:regles-d-artillerie.1", permits=[Fire.ALLOWED])
def may_fire_other_weapon(aim: Aim) -> Fire:
    """A unit that has a barrage weapon fires its other weapons as any unit does."""
    permission = may_fire(aim, barrage=False)
    in_caverns = aim.firer_in is Region.CAVERN and aim.target_in is Region.CAVERN
    if permission is Fire.ALLOWED and not in_caverns:
        presume("tunnels:regles-d-artillerie.1/other-weapons")
    return permission
