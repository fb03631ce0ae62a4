"""What may stand in a tunnel or cavern, and what it is like to cross."""

from enum import Enum, auto

from aswritten import rule

from .regions import Distance, Region

THINNEST_STALAGMITE = 1
THICKEST_STALAGMITE = 4


class Feature(Enum):
    HILL = auto()
    ROCKY_GROUND = auto()
    RIVER = auto()
    STALACTITE = auto()
    STALAGMITE = auto()


class Placement(Enum):
    ALLOWED = auto()
    IN_ROCK = auto()
    TUNNEL_TOO_SMALL = auto()


class Terrain(Enum):
    NORMAL = auto()
    AS_ABOVE_GROUND = auto()
    SOLID_ROCK = auto()


@rule("tunnels:environement.5", "tunnels:regles-d-environnement.2")
def may_place(feature: Feature, region: Region) -> Placement:
    """Hills, rocky ground and rivers go in any opening; stalactites and stalagmites in no small tunnel."""
    if region is Region.ROCK:
        return Placement.IN_ROCK
    if region is Region.SMALL_TUNNEL and feature in (Feature.STALACTITE, Feature.STALAGMITE):
        return Placement.TUNNEL_TOO_SMALL
    return Placement.ALLOWED


@rule("tunnels:environement.7")
def legal_stalagmite(diameter: Distance) -> bool:
    """A stalagmite is a circle 1 to 4 cm across."""
    return THINNEST_STALAGMITE <= diameter <= THICKEST_STALAGMITE


@rule(
    "tunnels:regles-d-environnement.2",
    "tunnels:environement.6",
    "tunnels:environement.8",
    "tunnels:regles-d-environnement.6",
)
def terrain(region: Region, feature: Feature | None) -> Terrain:
    """Tunnels and caverns are normal terrain, unless something stands on the floor; stalactites do not."""
    if region is Region.ROCK or feature is Feature.STALAGMITE:
        return Terrain.SOLID_ROCK
    if feature in (Feature.HILL, Feature.ROCKY_GROUND, Feature.RIVER):
        return Terrain.AS_ABOVE_GROUND
    return Terrain.NORMAL
