"""The tunnels that burrowers leave, and who gets past a stalagmite."""

from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Gt, Unit

from aswritten import NotInText, question, reading, rule

from .access import Model
from .regions import LARGE_TUNNEL_FROM, SMALL_TUNNEL_FROM, Distance, Region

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
def tunnel_left(
    burrower: Burrower, digs_large: Annotated[bool, NotInText], through: Region = Region.ROCK
) -> Region | None:
    """In rock, a Termite or Mole leaves a small tunnel and a Hellbore a large one; others are not listed."""
    if through is not Region.ROCK:
        return None
    if burrower in (Burrower.TERMITE, Burrower.MOLE):
        return Region.SMALL_TUNNEL
    if burrower is Burrower.HELLBORE or digs_large:
        return Region.LARGE_TUNNEL
    return Region.SMALL_TUNNEL


@rule(
    "tunnels:regles-d-environnement.6",
    "tunnels:regles-d-environnement.5",
    "tunnels:environement.2",
    "tunnels:environement.3",
)
def digs_through_stalagmite(burrower: Burrower, diameter: Distance, bore: Bore) -> bool:
    """A burrower gets through a stalagmite only if its tunnel is narrower than the stalagmite.

    A Termite's or Mole's tunnel is at least 2 cm wide and a Hellbore's at least 6, however slim the model.
    """
    if burrower is Burrower.OTHER:
        return bore < diameter
    large = tunnel_left(burrower, digs_large=False) is Region.LARGE_TUNNEL
    narrowest = LARGE_TUNNEL_FROM if large else SMALL_TUNNEL_FROM
    return narrowest < diameter and bore < diameter


@rule("tunnels:regles-d-environnement.6")
def may_cross_stalagmite(
    model: Model, skimmer: bool, burrower: Burrower | None, diameter: Distance, bore: Bore
) -> Crossing:
    """No ground unit crosses a stalagmite, except a burrower that digs narrowly enough."""
    if model is Model.FLYER:
        return Crossing.ALLOWED
    if skimmer and reading(SkimmersAtStalagmites) is SkimmersAtStalagmites.FLY_OVER:
        return Crossing.ALLOWED
    if burrower is None:
        return Crossing.GROUND_UNIT
    return Crossing.ALLOWED if digs_through_stalagmite(burrower, diameter, bore) else Crossing.BORE_TOO_WIDE
