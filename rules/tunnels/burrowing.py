"""The tunnels that burrowers leave, and who gets past a stalagmite."""

from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Gt, Unit

from aswritten import NotInText, question, reading, require, rule

from .access import Model
from .regions import Distance, Region, width_fits

Bore = Annotated[Fraction, Gt(0), Unit("cm"), NotInText]
"""How wide a burrower's tunnel is. The text gives only its kind."""


class Burrower(Enum):
    TERMITE = auto()
    MOLE = auto()
    HELLBORE = auto()
    OTHER = auto()


class Crossing(Enum):
    ALLOWED = auto()
    GROUND_UNIT = auto()
    BORE_TOO_WIDE = auto()


@question("tunnels:regles-d-environnement.6", "tunnels:regles-concernant-les-figurines.4")
class SkimmersAtStalagmites(Enum):
    """Stalagmites stop ground units. Is a skimmer one?"""

    FLY_OVER = auto()
    BLOCKED = auto()


@rule("tunnels:regles-d-environnement.5")
def tunnel_left(burrower: Burrower, through: Region, digs_large: Annotated[bool, NotInText]) -> Region | None:
    """In rock, a Termite or Mole leaves a small tunnel and a Hellbore a large one; others are not listed."""
    if through is not Region.ROCK:
        return None
    if burrower in (Burrower.TERMITE, Burrower.MOLE):
        return Region.SMALL_TUNNEL
    if burrower is Burrower.HELLBORE or digs_large:
        return Region.LARGE_TUNNEL
    return Region.SMALL_TUNNEL


@rule("tunnels:regles-d-environnement.5", "tunnels:environement.2", "tunnels:environement.3")
def bore_fits(burrower: Burrower, bore: Bore) -> bool:
    """A Termite, Mole or Hellbore digs within the widths of its kind of tunnel."""
    if burrower is Burrower.OTHER:
        return True
    tunnel = tunnel_left(burrower, Region.ROCK, digs_large=False)
    return tunnel is not None and width_fits(tunnel, bore)


@rule("tunnels:regles-d-environnement.6")
def digs_through_stalagmite(burrower: Burrower, diameter: Distance, bore: Bore) -> bool:
    """A burrower gets through a stalagmite only if its tunnel is narrower than the stalagmite."""
    require(bore_fits(burrower, bore))
    return bore < diameter


@rule("tunnels:regles-d-environnement.6")
def may_cross_stalagmite(
    model: Model, skimmer: bool, burrower: Burrower | None, diameter: Distance, bore: Bore
) -> Crossing:
    """No ground unit crosses a stalagmite, except a burrower that digs narrowly enough."""
    require(burrower is None or bore_fits(burrower, bore))
    if model is Model.FLYER:
        return Crossing.ALLOWED
    if skimmer and reading(SkimmersAtStalagmites) is SkimmersAtStalagmites.FLY_OVER:
        return Crossing.ALLOWED
    if burrower is None:
        return Crossing.GROUND_UNIT
    return Crossing.ALLOWED if digs_through_stalagmite(burrower, diameter, bore) else Crossing.BORE_TOO_WIDE
