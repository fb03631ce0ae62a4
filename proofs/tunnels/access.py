"""Widths, and who gets where."""

from dataclasses import dataclass, replace

from aswritten import always, assume, invariant, machine, possible, reading
from rules.tunnels.access import Entry, Model, SkimmerAccess, may_enter, may_pass
from rules.tunnels.burrowing import Burrower, tunnel_left
from rules.tunnels.deployment import Deployment, may_deploy
from rules.tunnels.regions import Distance, Region, region_of_width, width_fits


@invariant
def only_six_and_ten_fit_two_regions(width: Distance) -> bool:
    """Every width from 2 cm fits exactly one kind of opening, except 6 and 10 cm, which fit two."""
    assume(width >= 2)
    kinds = (Region.SMALL_TUNNEL, Region.LARGE_TUNNEL, Region.CAVERN)
    return sum(1 for kind in kinds if width_fits(kind, width)) == (2 if width in (6, 10) else 1)


@invariant
def every_reading_respects_the_widths(width: Distance) -> bool:
    """However the borderline widths are read, an opening is of a kind that its width allows."""
    return width_fits(region_of_width(width), width)


@invariant
def access_is_nested(model: Model, skimmer: bool, burrows: bool) -> bool:
    """Whoever may enter a small tunnel may enter a large one, and whoever may enter that, a cavern."""
    small = may_enter(model, Region.SMALL_TUNNEL, skimmer, burrows) is Entry.ALLOWED
    large = may_enter(model, Region.LARGE_TUNNEL, skimmer, burrows) is Entry.ALLOWED
    cavern = may_enter(model, Region.CAVERN, skimmer, burrows) is Entry.ALLOWED
    return (large or not small) and (cavern or not large)


@invariant
def a_wider_opening_stops_nobody(model: Model, skimmer: bool, width: Distance, wider: Distance) -> bool:
    """A model that gets through an opening without burrowing gets through every wider one."""
    assume(wider >= width)
    assume(may_pass(model, width, skimmer, burrows=False, collapsed=False) is Entry.ALLOWED)
    return may_pass(model, wider, skimmer, burrows=False, collapsed=False) is Entry.ALLOWED


@invariant
def nobody_deploys_deeper_than_forty(
    model: Model, region: Region, skimmer: bool, distances: tuple[Distance, Distance, Distance, Distance]
) -> bool:
    """No reading lets a unit deploy where its whole cavern or tunnel is over 40 cm from every edge."""
    assume(min(distances) > 40)
    own, region_own, other, region_other = distances
    return may_deploy(model, region, own, region_own, other, region_other, skimmer) is not Deployment.ALLOWED


@possible
def a_knight_can_enter_a_small_tunnel(model: Model) -> bool:
    """A Knight can enter a small tunnel, if it moves as infantry like a Carnifex."""
    assume(model in (Model.KNIGHT, Model.KNIGHT_AS_INFANTRY))
    return may_enter(model, Region.SMALL_TUNNEL, skimmer=False, burrows=False) is Entry.ALLOWED


@dataclass(frozen=True)
class Journey:
    model: Model
    skimmer: bool
    burrows: bool
    region: Region
    reached_cavern_by_tunnel: bool
    followed_termite_or_mole: bool


def start_in_a_cavern(model: Model, skimmer: bool, burrows: bool) -> Journey:
    return Journey(model, skimmer, burrows, Region.CAVERN, False, False)


def move_through_an_opening(journey: Journey, width: Distance, collapsed: bool) -> Journey:
    assume(may_pass(journey.model, width, journey.skimmer, journey.burrows, collapsed) is Entry.ALLOWED)
    region = Region.ROCK if collapsed else region_of_width(width)
    emerges = region is Region.CAVERN and journey.region in (Region.SMALL_TUNNEL, Region.LARGE_TUNNEL)
    return replace(
        journey, region=region, reached_cavern_by_tunnel=journey.reached_cavern_by_tunnel or emerges
    )


def follow_a_burrower(journey: Journey, burrower: Burrower, digs_large: bool) -> Journey:
    tunnel = tunnel_left(burrower, digs_large)
    assert tunnel is not None
    assume(may_enter(journey.model, tunnel, journey.skimmer, journey.burrows) is Entry.ALLOWED)
    followed = journey.followed_termite_or_mole or burrower in (Burrower.TERMITE, Burrower.MOLE)
    return replace(journey, region=tunnel, followed_termite_or_mole=followed)


march = machine(start=start_in_a_cavern, steps=[move_through_an_opening, follow_a_burrower])


@always(march)
def no_titan_is_ever_in_a_tunnel(journey: Journey) -> bool:
    """However it moves, a Titan never stands in a tunnel."""
    return journey.model is not Model.TITAN or journey.region in (Region.CAVERN, Region.ROCK)


@always(march, given=[no_titan_is_ever_in_a_tunnel])
def no_titan_changes_cavern_by_tunnel(journey: Journey) -> bool:
    """No sequence of moves takes a Titan through a tunnel into another cavern."""
    return not (journey.model is Model.TITAN and journey.reached_cavern_by_tunnel)


@always(march)
def big_models_never_follow_a_termite_or_mole(journey: Journey) -> bool:
    """Super-heavies, flyers and ordinary Knights never use a Termite's or Mole's tunnel, unless they
    are skimmers and skimmers are read as entering any tunnel."""
    big = journey.model in (Model.SUPER_HEAVY, Model.FLYER, Model.KNIGHT)
    excused = journey.skimmer and reading(SkimmerAccess) is SkimmerAccess.ANY_TUNNEL
    return not (big and journey.followed_termite_or_mole) or excused


@possible(march)
def a_super_heavy_can_change_cavern_by_tunnel(journey: Journey) -> bool:
    """A super-heavy vehicle can drive through a tunnel into another cavern."""
    return journey.model is Model.SUPER_HEAVY and journey.reached_cavern_by_tunnel
