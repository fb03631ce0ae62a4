"""The two templates of a ricochet: the debris, and the deflected shot."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge

from aswritten import because, question, reading, require, rule

from .firing import SaveModifier
from .regions import Distance, Region
from .ricochet import SAFE_RANGE, TwoD6, debris_distance

DEBRIS_SAVE_MODIFIER = 0

Points = Annotated[int, Ge(1)]
PointsLeft = Annotated[int, Ge(0)]


class Scatter(Enum):
    """The face that the scatter die shows. The text does not say how many of each it has."""

    ARROW = auto()
    HIT = auto()


class Measured(Enum):
    TOWARDS_TARGET = auto()
    ARROW_FROM_DEBRIS = auto()
    ARROW_FROM_FIRER = auto()


@dataclass(frozen=True)
class Template:
    """Where a template goes, and what its roll to hit and the saves against it use."""

    points: PointsLeft
    save_modifier: SaveModifier
    distance: Distance
    measured: Measured


class Landing(Enum):
    STRIKES_THERE = auto()
    STOPS_AT_WALL = auto()
    LOST = auto()


@question("tunnels:regles-d-artillerie.4", "tunnels:exemple.1")
class DeflectionOrigin(Enum):
    """The diagram measures the second template from the first; the sentence also allows from the firer."""

    DEBRIS = auto()
    FIRER = auto()


@question("tunnels:regles-d-artillerie.4", "tunnels:regles-d-artillerie.6")
class DeflectedModifier(Enum):
    """Only the debris is said to lose the weapon's save modifier."""

    KEPT = auto()
    LOST = auto()


@question("tunnels:regles-d-artillerie.4", "tunnels:regles-d-artillerie.1")
class StrayTemplate(Enum):
    """A template may come to lie in rock, or in a tunnel that no barrage may aim at."""

    STRIKES_THERE = auto()
    STOPS_AT_WALL = auto()
    LOST = auto()


@question("tunnels:regles-d-artillerie.5")
class CeilingHit(Enum):
    """The HIT that strikes the ceiling: a face of the scatter die, or the roll to hit named just before?"""

    SCATTER_DIE = auto()
    ROLL_TO_HIT = auto()


@question("tunnels:regles-d-artillerie.5", "tunnels:regles-d-artillerie.4")
class ShotAfterHit(Enum):
    """A HIT on the scatter die gives the second template no direction."""

    SPENT = auto()
    STILL_PLACED = auto()


@question("tunnels:regles-d-artillerie.5")
class CeilingPoints(Enum):
    """The "whole number" of points: all of them, or the half that was rounded to a whole number?"""

    FULL = auto()
    HALVED = auto()


@question("tunnels:regles-d-artillerie.4")
class ZeroPoints(Enum):
    """Half of 1 point rounds down to 0, yet every template is to roll to hit."""

    NO_ATTACK = auto()
    WEAKEST_ATTACK = auto()


@rule("tunnels:regles-d-artillerie.4")
def ricochet_points(points: Points) -> PointsLeft:
    """A ricochet halves the barrage points, rounding down."""
    return points // 2


@rule("tunnels:regles-d-artillerie.4")
def ricochet_rolls_to_hit(points: Points) -> bool:
    """A template whose points were halved by a ricochet rolls to hit with them, if any are left."""
    return ricochet_points(points) > 0 or reading(ZeroPoints) is ZeroPoints.WEAKEST_ATTACK


@rule("tunnels:regles-d-artillerie.5")
def ceiling_struck(scatter: Scatter, hit_rolled: bool) -> bool:
    """A HIT after a ricochet means that the shot struck the ceiling."""
    return scatter is Scatter.HIT if reading(CeilingHit) is CeilingHit.SCATTER_DIE else hit_rolled


@rule("tunnels:regles-d-artillerie.5", "tunnels:regles-d-artillerie.4", "tunnels:exemple.1")
def debris_points(points: Points, ceiling: bool) -> PointsLeft:
    """Debris attacks with half the barrage points, or with all of them if the ceiling was struck."""
    if ceiling:
        because("tunnels:regles-d-artillerie.5")
        return points if reading(CeilingPoints) is CeilingPoints.FULL else ricochet_points(points)
    because("tunnels:exemple.1")  # The diagram shows that the debris is halved too.
    because("tunnels:regles-d-artillerie.4")
    return ricochet_points(points)


@rule("tunnels:regles-d-artillerie.6")
def debris_save_modifier() -> SaveModifier:
    """Saves against debris have a modifier of 0, whatever weapon brought it down."""
    return DEBRIS_SAVE_MODIFIER


@rule(
    "tunnels:regles-d-artillerie.3",
    "tunnels:regles-d-artillerie.6",
    "tunnels:regles-d-artillerie.4",
    "tunnels:regles-d-artillerie.2",
)
def debris_template(points: Points, distance: Distance, debris_roll: TwoD6, ceiling: bool) -> Template:
    """The first template is debris on the line of fire, with a save modifier of 0 whatever the weapon."""
    because("tunnels:regles-d-artillerie.3" if distance > SAFE_RANGE else "tunnels:regles-d-artillerie.2")
    require(distance > SAFE_RANGE)
    away = debris_distance(distance, debris_roll)
    return Template(debris_points(points, ceiling), debris_save_modifier(), away, Measured.TOWARDS_TARGET)


@rule(
    "tunnels:regles-d-artillerie.4",
    "tunnels:exemple.1",
    "tunnels:regles-d-artillerie.2",
    "tunnels:regles-d-artillerie.5",
)
def deflected_template(
    points: Points, save_modifier: SaveModifier, distance: Distance, debris_roll: TwoD6, scatter: Scatter
) -> Template | None:
    """The weakened shot flies on along the scatter arrow, as far as the debris lies from the firer."""
    if distance <= SAFE_RANGE:
        because("tunnels:regles-d-artillerie.2")
    require(distance > SAFE_RANGE)
    if scatter is Scatter.HIT and reading(ShotAfterHit) is ShotAfterHit.SPENT:
        because("tunnels:regles-d-artillerie.5")
        return None
    keeps_modifier = reading(DeflectedModifier) is DeflectedModifier.KEPT
    from_debris = reading(DeflectionOrigin) is DeflectionOrigin.DEBRIS
    because("tunnels:regles-d-artillerie.4")
    return Template(
        points=ricochet_points(points),
        save_modifier=save_modifier if keeps_modifier else debris_save_modifier(),
        distance=debris_distance(distance, debris_roll),
        measured=Measured.ARROW_FROM_DEBRIS if from_debris else Measured.ARROW_FROM_FIRER,
    )


@rule("tunnels:regles-d-artillerie.4", "tunnels:regles-d-artillerie.1")
def template_landing(lands_in: Region) -> Landing:
    """A ricochet's template strikes where it lies in a cavern; elsewhere the text leaves its fate open."""
    if lands_in is Region.CAVERN or reading(StrayTemplate) is StrayTemplate.STRIKES_THERE:
        because("tunnels:regles-d-artillerie.4")
        return Landing.STRIKES_THERE
    because("tunnels:regles-d-artillerie.1")
    return Landing.STOPS_AT_WALL if reading(StrayTemplate) is StrayTemplate.STOPS_AT_WALL else Landing.LOST
