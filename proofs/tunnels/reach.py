"""How collapses and new tunnels change where a model that cannot burrow can get to.

A place is within reach if some route to it is open. So what holds of every route, built here spot by
spot, holds of the reachable area of every map, whatever its size.
"""

from dataclasses import dataclass

from aswritten import always, machine, possible
from rules.tunnels.access import Entry, Model
from rules.tunnels.burrowing import Burrower, tunnel_left
from rules.tunnels.collapse import Collapse, Weapons, collapse_attempt
from rules.tunnels.regions import Region
from rules.tunnels.ricochet import TwoD6
from rules.tunnels.route import Journey, enter_a_space, set_out


@dataclass(frozen=True)
class Route:
    """One route on three versions of a map: as it is, once shot at, and once bored through."""

    journey: Journey
    """On the map as it is."""
    open_now: bool
    open_after_shooting: bool
    open_after_boring: bool


def is_open(route: Route, region: Region, collapsed: bool) -> bool:
    return enter_a_space(route.journey, region, collapsed).entry is Entry.ALLOWED


def start_a_route(model: Model, skimmer: bool) -> Route:
    return Route(
        set_out(model, skimmer=skimmer), open_now=True, open_after_shooting=True, open_after_boring=True
    )


def add_a_spot(
    route: Route,
    region: Region,
    collapsed: bool,
    weapons: Weapons,
    save_roll: TwoD6,
    burrower: Burrower | None,
    digs_large: bool,
) -> Route:
    shot_down = collapse_attempt(region, weapons, save_roll) is Collapse.COLLAPSES
    dug = None if burrower is None else tunnel_left(burrower, digs_large, through=region)
    bored = region if dug is None else dug
    journey = enter_a_space(route.journey, region, collapsed)
    return Route(
        journey,
        open_now=route.open_now and journey.entry is Entry.ALLOWED,
        open_after_shooting=route.open_after_shooting and is_open(route, region, collapsed or shot_down),
        open_after_boring=route.open_after_boring and is_open(route, bored, collapsed),
    )


survey = machine(start=start_a_route, steps=[add_a_spot])


@always(survey)
def a_collapse_never_opens_a_way(route: Route) -> bool:
    """On any map, collapses never open a route to a model that cannot burrow."""
    return not route.journey.burrows and (route.open_now or not route.open_after_shooting)


@always(survey)
def boring_never_closes_a_way(route: Route) -> bool:
    """On any map, new tunnels never close a route to a model that cannot burrow."""
    return not route.journey.burrows and (route.open_after_boring or not route.open_now)


@possible(survey)
def a_collapse_can_close_a_way(route: Route) -> bool:
    """A collapse can cut a route that was open."""
    return route.open_now and not route.open_after_shooting


@possible(survey)
def boring_can_open_a_way(route: Route) -> bool:
    """A burrower can open a route for models that cannot burrow."""
    return route.open_after_boring and not route.open_now
