"""A whole barrage, from the aim to the last template."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Interval

from aswritten import NotInText, because, presume, rule

from .firing import Aim, Fire, SaveModifier, may_fire
from .regions import Distance
from .ricochet import D6, TwoD6, ricochets, risks_ricochet
from .templates import (
    Measured,
    Points,
    Scatter,
    Template,
    ceiling_struck,
    debris_template,
    deflected_template,
)

HitFaces = Annotated[int, Interval(ge=0, le=6), NotInText]


class Flight(Enum):
    ON_TARGET = auto()
    USUAL_SCATTER = auto()
    RICOCHET = auto()
    CEILING = auto()


@dataclass(frozen=True)
class Impact:
    flight: Flight
    debris: Template | None
    shot: Template | None


@dataclass(frozen=True)
class Salvo:
    permission: Fire
    impact: Impact | None


@rule("tunnels:regles-d-artillerie.2", "tunnels:regles-d-artillerie.5")
def barrage_flight(
    distance: Distance, indirect: bool, ricochet_die: D6, scatter: Scatter, hit_rolled: bool
) -> Flight:
    """A barrage flies true, scattering as usual if indirect, or ricochets and may strike the ceiling."""
    if ricochets(distance, barrage=True, ricochet_die=ricochet_die):
        ceiling = ceiling_struck(scatter, hit_rolled)
        because("tunnels:regles-d-artillerie.5" if ceiling else "tunnels:regles-d-artillerie.2")
        return Flight.CEILING if ceiling else Flight.RICOCHET
    because("tunnels:regles-d-artillerie.2")
    if indirect and scatter is Scatter.HIT and risks_ricochet(distance, barrage=True):
        presume("tunnels:regles-d-artillerie.5/only-after-a-ricochet")
    return Flight.USUAL_SCATTER if indirect else Flight.ON_TARGET


@rule("tunnels:regles-d-artillerie.5")
def ceiling_struck_with_dice(
    distance: Distance, ricochet_die: D6, scatter_die: D6, hit_faces: HitFaces, hit_rolled: bool
) -> bool:
    """The strike on the ceiling as two dice, so that it has odds once the players count the HIT faces."""
    scatter = Scatter.HIT if scatter_die <= hit_faces else Scatter.ARROW
    return ricochets(distance, barrage=True, ricochet_die=ricochet_die) and ceiling_struck(
        scatter, hit_rolled
    )


@rule(
    "tunnels:regles-d-artillerie.2",
    "tunnels:regles-d-artillerie.3",
    "tunnels:regles-d-artillerie.4",
    "tunnels:regles-d-artillerie.5",
    "tunnels:exemple.1",
)
def barrage_impact(
    points: Points,
    save_modifier: SaveModifier,
    distance: Distance,
    indirect: bool,
    ricochet_die: D6,
    debris_roll: TwoD6,
    scatter: Scatter,
    hit_rolled: bool,
) -> Impact:
    """A barrage that flies true arrives whole; one that ricochets becomes debris and a weaker shot."""
    flight = barrage_flight(distance, indirect, ricochet_die, scatter, hit_rolled)
    if flight in (Flight.ON_TARGET, Flight.USUAL_SCATTER):
        because("tunnels:regles-d-artillerie.2")
        whole = Template(points, save_modifier, distance, Measured.TOWARDS_TARGET)
        return Impact(flight, debris=None, shot=whole)
    because("tunnels:regles-d-artillerie.5" if flight is Flight.CEILING else "tunnels:regles-d-artillerie.4")
    return Impact(
        flight,
        debris=debris_template(points, distance, debris_roll, ceiling=flight is Flight.CEILING),
        shot=deflected_template(points, save_modifier, distance, debris_roll, scatter),
    )


@rule(
    "tunnels:regles-d-artillerie.1",
    "tunnels:regles-d-artillerie.2",
    "tunnels:regles-concernant-les-figurines.1",
    "tunnels:regles-concernant-les-figurines.5",
    permits={"permission": [Fire.ALLOWED]},
)
def fire_barrage(
    aim: Aim,
    points: Points,
    save_modifier: SaveModifier,
    distance: Distance,
    indirect: bool,
    ricochet_die: D6,
    debris_roll: TwoD6,
    scatter: Scatter,
    hit_rolled: bool,
) -> Salvo:
    """A barrage is refused with the reason, or fired and followed through to its templates."""
    permission = may_fire(aim, barrage=True)
    if permission is Fire.TITANS_CANNOT_FIGHT:
        because("tunnels:regles-concernant-les-figurines.1")
    elif aim.skimmer and permission in (Fire.TARGET_IN_OTHER_REGION, Fire.WALL_IN_THE_WAY):
        because("tunnels:regles-concernant-les-figurines.5")
    else:
        because("tunnels:regles-d-artillerie.1")
    if permission is not Fire.ALLOWED:
        return Salvo(permission, impact=None)
    because("tunnels:regles-d-artillerie.2")
    impact = barrage_impact(
        points, save_modifier, distance, indirect, ricochet_die, debris_roll, scatter, hit_rolled
    )
    return Salvo(permission, impact)
