"""One model's route through tunnels, caverns and rock. A move that is refused leaves it where it was."""

from dataclasses import dataclass, replace
from typing import Annotated

from aswritten import NotInText, assume, because, procedure

from .access import Entry, Model, may_enter, may_pass, stopped_by_collapse
from .burrowing import Bore, Burrower, Crossing, may_cross_stalagmite, tunnel_left
from .regions import Distance, Region, region_of_width

DigsLarge = Annotated[bool, NotInText]


@dataclass(frozen=True)
class Journey:
    region: Region
    entry: Entry | None
    crossing: Crossing | None
    tunnel_dug: Region | None
    """These three tell of the last step."""
    model: Model
    skimmer: bool
    burrower: Burrower | None
    arrived: bool = False

    @property
    def burrows(self) -> bool:
        return self.burrower is not None


def moved(journey: Journey, entry: Entry, region: Region) -> Journey:
    region = region if entry is Entry.ALLOWED else journey.region
    return replace(journey, region=region, entry=entry, crossing=None, tunnel_dug=None)


def entered(journey: Journey, region: Region, collapsed: bool) -> Journey:
    if stopped_by_collapse(collapsed, journey.burrows):
        return moved(journey, Entry.COLLAPSED, region)
    region = Region.ROCK if collapsed else region
    return moved(journey, may_enter(journey.model, region, journey.skimmer, journey.burrows), region)


def set_out(
    model: Model, region: Region = Region.CAVERN, skimmer: bool = False, burrower: Burrower | None = None
) -> Journey:
    because("tunnels:environement.1")
    assume(may_stand(model, region, skimmer, burrower))
    return Journey(region, None, None, None, model, skimmer, burrower)


def may_stand(model: Model, region: Region, skimmer: bool, burrower: Burrower | None) -> bool:
    """A cavern has room for any model, even one that may not fight there."""
    return region is Region.CAVERN or may_enter(model, region, skimmer, burrower is not None) is Entry.ALLOWED


def move_through_an_opening(journey: Journey, width: Distance, collapsed: bool = False) -> Journey:
    because("tunnels:regles-d-environnement.4" if collapsed else "tunnels:environement.1")
    entry = may_pass(journey.model, width, journey.skimmer, journey.burrows, collapsed)
    if entry is not Entry.ALLOWED:
        return moved(journey, entry, journey.region)
    return moved(journey, entry, Region.ROCK if collapsed else region_of_width(width))


def enter_a_space(journey: Journey, region: Region, collapsed: bool = False) -> Journey:
    because("tunnels:regles-d-environnement.4" if collapsed else "tunnels:environement.1")
    return entered(journey, region, collapsed)


def follow_a_burrower(journey: Journey, burrower: Burrower, digs_large: DigsLarge) -> Journey:
    because("tunnels:regles-d-environnement.5")
    return entered(journey, tunnel_left(burrower, digs_large) or Region.ROCK, collapsed=False)


def dig_through_rock(journey: Journey, digs_large: DigsLarge) -> Journey:
    because("tunnels:environement.8")
    after = entered(journey, Region.ROCK, collapsed=False)
    if journey.burrower is None or after.entry is not Entry.ALLOWED:
        return after
    because("tunnels:regles-d-environnement.5")
    return replace(after, tunnel_dug=tunnel_left(journey.burrower, digs_large))


def cross_a_stalagmite(journey: Journey, diameter: Distance, bore: Bore) -> Journey:
    because("tunnels:regles-d-environnement.6")
    crossing = may_cross_stalagmite(journey.model, journey.skimmer, journey.burrower, diameter, bore)
    return replace(journey, entry=None, crossing=crossing, tunnel_dug=None)


def end_the_move(journey: Journey) -> Journey:
    because("tunnels:environement.1")
    return replace(journey, entry=None, crossing=None, tunnel_dug=None, arrived=True)


def has_arrived(journey: Journey) -> bool:
    return journey.arrived


route = procedure(
    "tunnels:environement.1",
    "tunnels:environement.8",
    "tunnels:regles-d-environnement.4",
    "tunnels:regles-d-environnement.5",
    "tunnels:regles-d-environnement.6",
    start=set_out,
    steps=[
        move_through_an_opening,
        enter_a_space,
        follow_a_burrower,
        dig_through_rock,
        cross_a_stalagmite,
        end_the_move,
    ],
    until=has_arrived,
)
