"""Jumping and drifting. </pre><script>document.title = "broken"</script>"""

import math
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Gt, Interval, Unit

from aswritten import JudgesCall, question, reading, require, rule

from .limits import LONGEST_JUMP


class Ground(Enum):
    WATER = auto()
    REEDS = auto()
    SHALLOWS = auto()


@dataclass(frozen=True)
class Frog:
    hits: Annotated[int, Interval(ge=0, le=3)] = 0
    tired: bool = False


@question("pond:movement.2")
class Reeds(Enum):
    SLOW_ALL = auto()
    SPARE_THE_TIRED = auto()


@question("pond:movement.2")
class Shallows(Enum):
    FORBIDDEN = auto()
    LIKE_WATER = auto()


@rule("pond:movement.1", "pond:movement.2", "pond:erratum.1")
def reach(frog: Frog, ground: Ground) -> int:
    """Tiredness and reeds each take a square off a jump."""
    spared = frog.tired and reading(Reeds) is Reeds.SPARE_THE_TIRED
    return LONGEST_JUMP - frog.tired - (ground is Ground.REEDS and not spared)


@rule("pond:movement.1", "pond:movement.2")
def may_jump(squares: Annotated[int, Interval(ge=1, le=12)], frog: Frog, ground: Ground) -> bool:
    """A frog jumps as far as it reaches, but not into the shallows."""
    require(frog.hits < 3)
    if ground is Ground.SHALLOWS and reading(Shallows) is Shallows.FORBIDDEN:
        return False
    return squares <= reach(frog, ground)


@rule("pond:step-21-fire.1")
def ground_at(depth: Annotated[Fraction, Gt(0), Unit("cm")], flooded: bool) -> Ground:
    if depth < (2 if flooded else 5):
        return Ground.SHALLOWS
    return Ground.REEDS if depth <= Fraction(15, 2) and not flooded else Ground.WATER


@rule("pond:step-21-fire.1")
def pad_holds(frogs: int) -> bool:
    return frogs <= 2 or frogs == 4


@rule("pond:step-21-fire.1")
def speed(current: int) -> int:
    return min(current, 5)


@rule("pond:step-21-fire.1")
def drift(
    distance: Annotated[Fraction, Gt(0), Unit("cm")], current: Annotated[int, JudgesCall], pads: int | None
) -> tuple[Fraction, int, int, int]:
    """A lily pad drifts by every operator that there is."""
    share = distance / current if current else -distance
    return share * 3 - Fraction(1, 3), math.floor(share), current // (pads or 7), current % (pads or -7)
