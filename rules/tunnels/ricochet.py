"""Long shots that glance off the rock."""

from enum import Enum, auto
from typing import Annotated

from aswritten import Dice, because, presume, question, reading, require, rule

from .regions import Distance

SAFE_RANGE = 50
FLIES_TRUE_ON = 4

D6 = Annotated[int, Dice(1, 6)]
TwoD6 = Annotated[int, Dice(2, 6)]


@question("tunnels:regles-d-artillerie.2")
class RicochetScope(Enum):
    """The sentence covers every shot, but its section and its consequences concern barrages."""

    EVERY_SHOT = auto()
    BARRAGES_ONLY = auto()


@question("tunnels:regles-d-artillerie.2")
class LongShotHit(Enum):
    """On 4+ the shot hits "normally": after the usual roll, or outright?"""

    ROLL_TO_HIT = auto()
    AUTOMATIC = auto()


@rule("tunnels:regles-d-artillerie.2")
def risks_ricochet(distance: Distance, barrage: bool) -> bool:
    """A shot at a target more than 50 cm away must roll for a ricochet."""
    return distance > SAFE_RANGE and (barrage or reading(RicochetScope) is RicochetScope.EVERY_SHOT)


@rule("tunnels:regles-d-artillerie.2")
def ricochets(distance: Distance, barrage: bool, ricochet_die: D6) -> bool:
    """A long shot ricochets on 1 to 3 and flies true on 4+."""
    return risks_ricochet(distance, barrage) and ricochet_die < FLIES_TRUE_ON


@rule("tunnels:regles-d-artillerie.2")
def direct_shot_hits(distance: Distance, barrage: bool, ricochet_die: D6, hit_rolled: bool) -> bool:
    """A direct shot that does not ricochet hits its target in the usual way."""
    if not risks_ricochet(distance, barrage):
        return hit_rolled
    if ricochets(distance, barrage, ricochet_die):
        if hit_rolled and not barrage:
            presume("tunnels:regles-d-artillerie.2/plain-miss")
        return False
    return hit_rolled or reading(LongShotHit) is LongShotHit.AUTOMATIC


@rule("tunnels:regles-d-artillerie.3", "tunnels:regles-d-artillerie.2")
def debris_distance(distance: Distance, debris_roll: TwoD6) -> Distance:
    """The debris of a ricochet falls 2D6 cm short of half way to the target."""
    because("tunnels:regles-d-artillerie.3" if distance > SAFE_RANGE else "tunnels:regles-d-artillerie.2")
    require(distance > SAFE_RANGE)
    return distance / 2 - debris_roll


@rule("tunnels:regles-d-artillerie.3", "tunnels:regles-d-artillerie.2")
def debris_of_barrage(distance: Distance, ricochet_die: D6, debris_roll: TwoD6) -> Distance | None:
    """A barrage brings debris down, this far from its firer, only if it ricochets."""
    if not ricochets(distance, barrage=True, ricochet_die=ricochet_die):
        because("tunnels:regles-d-artillerie.2")
        return None
    return debris_distance(distance, debris_roll)
