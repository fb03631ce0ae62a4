"""Tunnels, caverns and the rock around them."""

from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Ge, Unit

from aswritten import because, presume, question, reading, rule

Distance = Annotated[Fraction, Ge(0), Unit("cm")]

SMALL_TUNNEL_FROM = 2
LARGE_TUNNEL_FROM = 6
CAVERN_FROM = 10


class Region(Enum):
    SMALL_TUNNEL = auto()
    LARGE_TUNNEL = auto()
    CAVERN = auto()
    ROCK = auto()


@question("tunnels:environement.2", "tunnels:environement.3")
class SixCentimetres(Enum):
    """Both kinds of tunnel claim a width of exactly 6 cm."""

    LARGE_TUNNEL = auto()
    SMALL_TUNNEL = auto()


@question("tunnels:environement.3", "tunnels:environement.4")
class TenCentimetres(Enum):
    """Large tunnels and caverns both claim a width of exactly 10 cm."""

    CAVERN = auto()
    LARGE_TUNNEL = auto()


@rule("tunnels:environement.2", "tunnels:environement.3", "tunnels:environement.4", "tunnels:environement.8")
def width_fits(region: Region, width: Distance) -> bool:
    """Small tunnels measure 2 to 6 cm, large ones 6 to 10, caverns 10 or more; anything less is rock."""
    if region is Region.SMALL_TUNNEL:
        because("tunnels:environement.2")
        return SMALL_TUNNEL_FROM <= width <= LARGE_TUNNEL_FROM
    if region is Region.LARGE_TUNNEL:
        because("tunnels:environement.3")
        return LARGE_TUNNEL_FROM <= width <= CAVERN_FROM
    if region is Region.CAVERN:
        because("tunnels:environement.4")
        return width >= CAVERN_FROM
    because("tunnels:environement.8")
    if 0 < width < SMALL_TUNNEL_FROM:
        presume("tunnels:environement.2/narrow-crack")
    return width < SMALL_TUNNEL_FROM


@rule(
    "tunnels:environement.2",
    "tunnels:environement.3",
    "tunnels:environement.4",
    "tunnels:environement.1",
    "tunnels:environement.8",
)
def region_of_width(width: Distance) -> Region:
    """Its width makes an opening a small tunnel, a large tunnel or a cavern, or leaves it rock."""
    small = width_fits(Region.SMALL_TUNNEL, width)
    large = width_fits(Region.LARGE_TUNNEL, width)
    cavern = width_fits(Region.CAVERN, width)
    if small and (not large or reading(SixCentimetres) is SixCentimetres.SMALL_TUNNEL):
        because("tunnels:environement.2")
        return Region.SMALL_TUNNEL
    if cavern and (not large or reading(TenCentimetres) is TenCentimetres.CAVERN):
        because("tunnels:environement.4")
        return Region.CAVERN
    if large:
        because("tunnels:environement.3")
        return Region.LARGE_TUNNEL
    because("tunnels:environement.8")
    if width > 0:
        presume("tunnels:environement.2/narrow-crack")
    return Region.ROCK
