"""How collapses and new tunnels change where a model can get to, on any map of 8 spots."""

from dataclasses import dataclass, replace
from typing import Annotated

from annotated_types import Interval, Len

from aswritten import always, assume, invariant, machine
from rules.tunnels.access import Entry, Model, may_enter, stopped_by_collapse
from rules.tunnels.burrowing import Burrower, tunnel_left
from rules.tunnels.collapse import Collapse, WeaponGroup, collapse_attempt
from rules.tunnels.regions import Region
from rules.tunnels.ricochet import TwoD6

SPOTS = 8

Spot = Annotated[int, Interval(ge=0, lt=SPOTS)]
Regions = Annotated[tuple[Region, ...], Len(SPOTS, SPOTS)]
Marks = Annotated[tuple[bool, ...], Len(SPOTS, SPOTS)]
Neighbours = Annotated[tuple[Marks, ...], Len(SPOTS, SPOTS)]


@dataclass(frozen=True)
class Map:
    """A model that cannot burrow, and the spots around it. It sets out from the first."""

    model: Model
    skimmer: bool
    neighbours: Neighbours
    regions: Regions
    collapsed: Marks
    collapses: int
    borings: int


def lay_out_a_map(model: Model, skimmer: bool, neighbours: Neighbours, regions: Regions) -> Map:
    return Map(model, skimmer, neighbours, regions, tuple(False for _ in range(SPOTS)), 0, 0)


def collapse_a_spot(table: Map, spot: Spot, weapon: WeaponGroup, save_roll: TwoD6) -> Map:
    assume(collapse_attempt(table.regions[spot], (weapon,), save_roll) is Collapse.COLLAPSES)
    collapsed = tuple(table.collapsed[each] or each == spot for each in range(SPOTS))
    return replace(table, collapsed=collapsed, collapses=table.collapses + 1)


def bore_through_a_spot(table: Map, spot: Spot, burrower: Burrower, digs_large: bool) -> Map:
    tunnel = tunnel_left(burrower, table.regions[spot], digs_large)
    regions = tuple(
        tunnel if tunnel is not None and each == spot else table.regions[each] for each in range(SPOTS)
    )
    return replace(table, regions=regions, borings=table.borings + 1)


excavation = machine(start=lay_out_a_map, steps=[collapse_a_spot, bore_through_a_spot])


def is_open(table: Map, spot: int) -> bool:
    fits = may_enter(table.model, table.regions[spot], table.skimmer, burrows=False) is Entry.ALLOWED
    return fits and not stopped_by_collapse(table.collapsed[spot], burrows=False)


def reachable(table: Map) -> tuple[bool, ...]:
    passable = tuple(is_open(table, spot) for spot in range(SPOTS))
    reached = tuple(spot == 0 and passable[spot] for spot in range(SPOTS))
    for _ in range(SPOTS - 1):
        reached = tuple(
            reached[spot]
            or (
                passable[spot]
                and any(reached[each] and table.neighbours[each][spot] for each in range(SPOTS))
            )
            for spot in range(SPOTS)
        )
    return reached


def reaches_no_further(one: Map, other: Map) -> bool:
    return all(there or not here for here, there in zip(reachable(one), reachable(other)))


@invariant
def boring_leaves_open_ground_alone(
    model: Model, skimmer: bool, region: Region, burrower: Burrower, digs_large: bool
) -> bool:
    """On a map of any size, a burrower changes no spot that a model which cannot burrow may enter."""
    assume(may_enter(model, region, skimmer, burrows=False) is Entry.ALLOWED)
    return tunnel_left(burrower, region, digs_large) is None


@always(excavation)
def a_collapse_never_opens_a_way(before: Map, after: Map) -> bool:
    """On any map of 8 spots, a collapse never lets a model that cannot burrow reach more of them."""
    return after.collapses == before.collapses or reaches_no_further(after, before)


@always(excavation)
def boring_never_closes_a_way(before: Map, after: Map) -> bool:
    """On any map of 8 spots, a new tunnel never leaves a model that cannot burrow fewer to reach."""
    return after.borings == before.borings or reaches_no_further(before, after)
