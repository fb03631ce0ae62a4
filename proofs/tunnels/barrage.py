"""Where a ricochet lands, and how hard. Distances are between the centres of templates."""

from dataclasses import dataclass, replace

from aswritten import assume, invariant, possible
from rules.tunnels.barrage import Flight, Impact, barrage_impact
from rules.tunnels.firing import SaveModifier
from rules.tunnels.regions import Distance
from rules.tunnels.ricochet import D6, TwoD6
from rules.tunnels.templates import Measured, Points, Scatter


@dataclass(frozen=True)
class Barrage:
    """A barrage and all its dice."""

    points: Points
    save_modifier: SaveModifier
    distance: Distance
    indirect: bool
    ricochet_die: D6
    debris_roll: TwoD6
    scatter: Scatter
    hit_rolled: bool


def impact_of(fired: Barrage) -> Impact:
    return barrage_impact(
        fired.points,
        fired.save_modifier,
        fired.distance,
        fired.indirect,
        fired.ricochet_die,
        fired.debris_roll,
        fired.scatter,
        fired.hit_rolled,
    )


@invariant
def short_barrages_never_ricochet(fired: Barrage) -> bool:
    """A barrage at 50 cm or less raises no debris and keeps all its points."""
    assume(fired.distance <= 50)
    impact = impact_of(fired)
    return impact.debris is None and impact.shot is not None and impact.shot.points == fired.points


@invariant
def debris_falls_between_firer_and_midpoint(fired: Barrage) -> bool:
    """Debris falls more than 13 cm from the firer, and at least 2 cm short of half way."""
    impact = impact_of(fired)
    assume(impact.flight in (Flight.RICOCHET, Flight.CEILING))
    return impact.debris is not None and 13 < impact.debris.distance <= fired.distance / 2 - 2


@invariant
def a_deflected_shot_always_falls_short(fired: Barrage) -> bool:
    """Wherever the arrow points, a deflected shot lands at least 4 cm nearer the firer than the target is."""
    impact = impact_of(fired)
    assume(impact.debris is not None and impact.shot is not None)
    assert impact.debris is not None and impact.shot is not None
    # The two legs end furthest from the firer when they form a straight line.
    first_leg = impact.debris.distance if impact.shot.measured is Measured.ARROW_FROM_DEBRIS else 0
    return first_leg + impact.shot.distance <= fired.distance - 4


@invariant
def a_plain_ricochet_adds_no_points(fired: Barrage) -> bool:
    """Without a HIT, the two templates total the barrage's points if these are even, and 1 less if odd."""
    impact = impact_of(fired)
    assume(impact.flight is Flight.RICOCHET and fired.scatter is Scatter.ARROW)
    if impact.debris is None or impact.shot is None:
        return False
    return impact.debris.points + impact.shot.points == fired.points - fired.points % 2


@invariant
def debris_ignores_the_weapons_modifier(fired: Barrage, other_modifier: SaveModifier) -> bool:
    """Weapons with equal points, range and dice cause the same debris, whatever their save modifiers."""
    return impact_of(fired).debris == impact_of(replace(fired, save_modifier=other_modifier)).debris


@possible
def a_ricochet_can_keep_its_full_strength(fired: Barrage) -> bool:
    """A barrage of 8 points can ricochet and still strike with all 8, as debris from the ceiling."""
    assume(fired.points == 8)
    debris = impact_of(fired).debris
    return debris is not None and debris.points == 8


@possible
def a_long_shot_can_land_on_its_firer(fired: Barrage) -> bool:
    """A long barrage can come down on its own firer, if the scatter arrow points straight back."""
    assume(fired.scatter is Scatter.ARROW)
    impact = impact_of(fired)
    if impact.debris is None or impact.shot is None or impact.shot.points == 0:
        return False
    starts_at_debris = impact.shot.measured is Measured.ARROW_FROM_DEBRIS
    return starts_at_debris and impact.shot.distance == impact.debris.distance
