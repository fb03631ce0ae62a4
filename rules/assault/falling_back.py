"""Where and how far a unit falls back."""

import math
from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Ge, Unit

from aswritten import NotInText, because, question, reading, rule

from .profile import Inches

FallBackDistance = Annotated[int, Ge(0), Unit("in"), NotInText]


class Destination(Enum):
    OWN_TABLE_EDGE = auto()
    ARRIVAL_POINT = auto()
    ELSEWHERE = auto()


class FallBackPath(Enum):
    ALLOWED = auto()
    WRONG_DIRECTION = auto()
    LEAVES_CORRIDOR = auto()
    BREAKS_COHERENCY = auto()


@question("assault:rueckzug.1")
class ArrivalPoint(Enum):
    """May a unit that arrived elsewhere choose between its table edge and where it appeared?"""

    OWNER_CHOOSES = auto()
    COMPULSORY = auto()


@question("assault:rueckzug.4")
class HalfDistance(Enum):
    """Is a halved fall-back distance rounded?"""

    EXACT = auto()
    ROUNDED_DOWN = auto()
    ROUNDED_UP = auto()


@question("assault:rueckzug.4")
class TerrainOnPath(Enum):
    """Does terrain halve the move if the full move would enter it, or only if the halved one does?"""

    FULL_MOVE = auto()
    HALVED_MOVE = auto()


@rule("assault:rueckzug.1", permits=[True])
def may_fall_back_towards(destination: Destination, arrived_elsewhere: bool = False) -> bool:
    """A unit falls back straight towards its own table edge, or towards where it appeared."""
    if destination is Destination.OWN_TABLE_EDGE:
        return not arrived_elsewhere or reading(ArrivalPoint) is ArrivalPoint.OWNER_CHOOSES
    return destination is Destination.ARRIVAL_POINT


@rule("assault:rueckzug.1", "assault:rueckzug.2", "assault:rueckzug.3", permits=[FallBackPath.ALLOWED])
def fall_back_path(
    destination: Destination,
    stays_in_corridor: bool,
    keeps_coherency: bool,
    coherency_possible: bool,
    arrived_elsewhere: bool = False,
) -> FallBackPath:
    """A unit falls back inside the corridor between its outermost models, in coherency if it can."""
    if not may_fall_back_towards(destination, arrived_elsewhere):
        because("assault:rueckzug.1")
        return FallBackPath.WRONG_DIRECTION
    if not stays_in_corridor:
        because("assault:rueckzug.3")
        return FallBackPath.LEAVES_CORRIDOR
    if not keeps_coherency:
        because("assault:rueckzug.2")
        return FallBackPath.BREAKS_COHERENCY if coherency_possible else FallBackPath.ALLOWED
    because("assault:rueckzug.3")
    because("assault:rueckzug.1")
    return FallBackPath.ALLOWED


@rule("assault:rueckzug.4")
def halved_distance(full_distance: FallBackDistance) -> Inches:
    """Half of a fall-back move."""
    half = Fraction(full_distance) / 2
    if reading(HalfDistance) is HalfDistance.ROUNDED_DOWN:
        return Fraction(math.floor(half))
    if reading(HalfDistance) is HalfDistance.ROUNDED_UP:
        return Fraction(math.ceil(half))
    return half


@rule("assault:rueckzug.4")
def fall_back_distance(full_distance: FallBackDistance, distance_to_terrain: Inches | None) -> Inches:
    """Falling back into, out of or through difficult terrain halves the distance."""
    full = Fraction(full_distance)
    if distance_to_terrain is None:
        return full
    half = halved_distance(full_distance)
    tested = full if reading(TerrainOnPath) is TerrainOnPath.FULL_MOVE else half
    starts_in_terrain = distance_to_terrain == 0
    return half if starts_in_terrain or distance_to_terrain < tested else full
