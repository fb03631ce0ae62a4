"""Widths, and who gets where."""

from dataclasses import dataclass, replace

from aswritten import always, assume, invariant, machine, possible, reading
from rules.tunnels import route as played
from rules.tunnels.access import Entry, Model, SkimmerAccess, may_enter, may_pass
from rules.tunnels.burrowing import Bore, Burrower
from rules.tunnels.deployment import Deployment, may_deploy
from rules.tunnels.regions import Distance, Region, region_of_width, width_fits
from rules.tunnels.route import Journey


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
class March:
    journey: Journey
    reached_cavern_by_tunnel: bool = False
    followed_termite_or_mole: bool = False


def going_on(march: March, journey: Journey) -> March:
    was_in_tunnel = march.journey.region in (Region.SMALL_TUNNEL, Region.LARGE_TUNNEL)
    emerges = was_in_tunnel and journey.region is Region.CAVERN
    return replace(march, journey=journey, reached_cavern_by_tunnel=march.reached_cavern_by_tunnel or emerges)


def start_in_a_cavern(model: Model, skimmer: bool, burrower: Burrower | None) -> March:
    return March(played.set_out(model, Region.CAVERN, skimmer, burrower))


def move_through_an_opening(march: March, width: Distance, collapsed: bool) -> March:
    return going_on(march, played.move_through_an_opening(march.journey, width, collapsed))


def enter_a_space(march: March, region: Region, collapsed: bool) -> March:
    return going_on(march, played.enter_a_space(march.journey, region, collapsed))


def follow_a_burrower(march: March, burrower: Burrower, digs_large: bool) -> March:
    journey = played.follow_a_burrower(march.journey, burrower, digs_large)
    follows = journey.entry is Entry.ALLOWED and burrower in (Burrower.TERMITE, Burrower.MOLE)
    return replace(
        going_on(march, journey), followed_termite_or_mole=march.followed_termite_or_mole or follows
    )


def dig_through_rock(march: March, digs_large: bool) -> March:
    return going_on(march, played.dig_through_rock(march.journey, digs_large))


def cross_a_stalagmite(march: March, diameter: Distance, bore: Bore) -> March:
    return going_on(march, played.cross_a_stalagmite(march.journey, diameter, bore))


marching = machine(
    start=start_in_a_cavern,
    steps=[move_through_an_opening, enter_a_space, follow_a_burrower, dig_through_rock, cross_a_stalagmite],
)


@always(marching)
def no_titan_is_ever_in_a_tunnel(march: March) -> bool:
    """However it moves, a Titan never stands in a tunnel."""
    return march.journey.model is not Model.TITAN or march.journey.region in (Region.CAVERN, Region.ROCK)


@always(marching, given=[no_titan_is_ever_in_a_tunnel])
def no_titan_changes_cavern_by_tunnel(march: March) -> bool:
    """No sequence of moves takes a Titan through a tunnel into another cavern."""
    return not (march.journey.model is Model.TITAN and march.reached_cavern_by_tunnel)


@always(marching)
def big_models_never_follow_a_termite_or_mole(march: March) -> bool:
    """Super-heavies, flyers and ordinary Knights never use a Termite's or Mole's tunnel, unless they
    are skimmers and skimmers are read as entering any tunnel."""
    big = march.journey.model in (Model.SUPER_HEAVY, Model.FLYER, Model.KNIGHT)
    excused = march.journey.skimmer and reading(SkimmerAccess) is SkimmerAccess.ANY_TUNNEL
    return not (big and march.followed_termite_or_mole) or excused


@possible(marching)
def a_super_heavy_can_change_cavern_by_tunnel(march: March) -> bool:
    """A super-heavy vehicle can drive through a tunnel into another cavern."""
    return march.journey.model is Model.SUPER_HEAVY and march.reached_cavern_by_tunnel
