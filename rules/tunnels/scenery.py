"""What may stand in a tunnel or cavern, and what it is like to cross."""

from enum import Enum, auto

from aswritten import because, rule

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


@rule("tunnels:environement.5", "tunnels:regles-d-environnement.2", permits=[Placement.ALLOWED])
def may_place(feature: Feature, region: Region) -> Placement:
    """Hills, rocky ground and rivers go in any opening; stalactites and stalagmites in no small tunnel."""
    dripstone = feature in (Feature.STALACTITE, Feature.STALAGMITE)
    because("tunnels:environement.5" if dripstone else "tunnels:regles-d-environnement.2")
    if region is Region.ROCK:
        return Placement.IN_ROCK
    if region is Region.SMALL_TUNNEL and dripstone:
        return Placement.TUNNEL_TOO_SMALL
    return Placement.ALLOWED


@rule("tunnels:environement.7", permits=[True])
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
    if region is Region.ROCK:
        because("tunnels:environement.8")
        return Terrain.SOLID_ROCK
    if feature is Feature.STALAGMITE:
        because("tunnels:regles-d-environnement.6")
        return Terrain.SOLID_ROCK
    if feature is Feature.STALACTITE:
        because("tunnels:environement.6")
    because("tunnels:regles-d-environnement.2")
    if feature in (Feature.HILL, Feature.ROCKY_GROUND, Feature.RIVER):
        return Terrain.AS_ABOVE_GROUND
    return Terrain.NORMAL
