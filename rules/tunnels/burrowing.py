"""The tunnels that burrowers leave, and who gets past a stalagmite."""

from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Gt, Unit

from aswritten import NotInText, because, presume, question, reading, rule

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
    large = burrower is Burrower.HELLBORE or (burrower is Burrower.OTHER and digs_large)
    if through is Region.ROCK:
        return Region.LARGE_TUNNEL if large else Region.SMALL_TUNNEL
    if through is Region.SMALL_TUNNEL and large:
        presume("tunnels:regles-d-environnement.5/no-widening")
    return None


@rule(
    "tunnels:regles-d-environnement.6",
    "tunnels:regles-d-environnement.5",
    "tunnels:environement.2",
    "tunnels:environement.3",
    permits=[True],
)
def digs_through_stalagmite(burrower: Burrower, diameter: Distance, bore: Bore) -> bool:
    """A burrower gets through a stalagmite only if its tunnel is narrower than the stalagmite.

    A Termite's or Mole's tunnel is at least 2 cm wide and a Hellbore's at least 6, however slim the model.
    """
    if burrower is Burrower.OTHER:
        because("tunnels:regles-d-environnement.6")
        return bore < diameter
    large = tunnel_left(burrower, digs_large=False) is Region.LARGE_TUNNEL
    narrowest = LARGE_TUNNEL_FROM if large else SMALL_TUNNEL_FROM
    thick_enough = narrowest < diameter
    if not thick_enough:
        because("tunnels:environement.3" if large else "tunnels:environement.2")
        because("tunnels:regles-d-environnement.5")
    because("tunnels:regles-d-environnement.6")
    return thick_enough and bore < diameter


@rule("tunnels:regles-d-environnement.6", permits=[Crossing.ALLOWED])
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
