"""A fight with one firearm: what shots and reloads do to its cartridges and to the action points."""

from dataclasses import dataclass, replace

from aswritten import assume, because, procedure

from . import fight
from .actions import Action
from .fight import Participant
from .play import Outcome, action_outcome
from .points import Cost, points_still_owed
from .reloading import (
    AtLeastOne,
    Cartridges,
    Firearm,
    Readiness,
    cartridges_after_reload,
    cite_kind_of_firearm,
    may_fire,
    may_load_singly,
    reload_cost,
    revolver_reload_cost,
)


@dataclass(frozen=True)
class Shooter:
    cartridges: Cartridges
    once_reloaded: Cartridges | None
    """What the firearm will hold when the reload that was carried over is finished."""
    participant: Participant
    firearm: Firearm
    capacity: AtLeastOne


def goes_ahead(shooter: Shooter, action: Action, cost: int) -> bool:
    return action_outcome(shooter.participant.so_far, action, cost) is not Outcome.FAILS


def draw_gun(firearm: Firearm, capacity: AtLeastOne, cartridges: Cartridges) -> Shooter:
    because("combat:nachladen.1")
    assume(cartridges <= capacity)
    return Shooter(cartridges, None, fight.fight_begins(), firearm, capacity)


def shoot(shooter: Shooter, cartridges_used: AtLeastOne = 1, cost: Cost = 1) -> Shooter:
    because("combat:nachladen.1")
    assume(shooter.once_reloaded is None and may_fire(shooter.cartridges) is Readiness.READY)
    assume(cartridges_used <= shooter.cartridges)
    because("combat:aktionspunkte.1")
    assume(goes_ahead(shooter, Action.SHOOT, cost))
    participant = fight.act(shooter.participant, Action.SHOOT, cost)
    return replace(shooter, participant=participant, cartridges=shooter.cartridges - cartridges_used)


def loaded(shooter: Shooter, participant: Participant, singly: bool) -> Shooter:
    cartridges = cartridges_after_reload(shooter.cartridges, shooter.capacity, singly)
    if participant.last_attempt is not None and participant.last_attempt.outcome is Outcome.CARRIED_OVER:
        return replace(shooter, participant=participant, once_reloaded=cartridges)
    return replace(shooter, participant=participant, cartridges=cartridges)


def load_one_cartridge(shooter: Shooter, filled_spare: bool) -> Shooter:
    cite_kind_of_firearm(shooter.firearm, filled_spare)
    assume(shooter.once_reloaded is None and shooter.cartridges < shooter.capacity)
    assume(may_load_singly(shooter.firearm, filled_spare) and goes_ahead(shooter, Action.RELOAD, 1))
    after = loaded(shooter, fight.act(shooter.participant, Action.RELOAD), singly=True)
    cite_kind_of_firearm(shooter.firearm, filled_spare)
    return after


def fills_in_one_go(firearm: Firearm, filled_spare: bool) -> bool:
    if firearm is Firearm.REVOLVER or filled_spare:
        return True
    return firearm is not Firearm.LARGE_WITH_CELLS and not may_load_singly(firearm, filled_spare)


def cost_of_filling(shooter: Shooter, filled_spare: bool, magazines_or_cells: int) -> int:
    if shooter.firearm is Firearm.REVOLVER:
        return revolver_reload_cost(filled_spare)
    missing = shooter.capacity - shooter.cartridges
    return reload_cost(shooter.firearm, filled_spare, missing, magazines_or_cells)


def can_pay(shooter: Shooter, cost: int) -> bool:
    return cost == 0 or goes_ahead(shooter, Action.RELOAD, cost)


def reload_fully(shooter: Shooter, filled_spare: bool, magazines_or_cells: AtLeastOne = 1) -> Shooter:
    cite_kind_of_firearm(shooter.firearm, filled_spare)
    assume(shooter.once_reloaded is None and shooter.cartridges < shooter.capacity)
    assume(fills_in_one_go(shooter.firearm, filled_spare))
    cost = cost_of_filling(shooter, filled_spare, magazines_or_cells)
    assume(can_pay(shooter, cost))
    participant = fight.act(shooter.participant, Action.RELOAD if cost > 0 else Action.FREE, max(cost, 1))
    after = loaded(shooter, participant, singly=False)
    if after.once_reloaded is not None:
        because("combat:aktionspunkte.4")
    cite_kind_of_firearm(shooter.firearm, filled_spare)
    return after


def do_something_else(shooter: Shooter, action: Action, cost: Cost = 1) -> Shooter:
    because("combat:aktionspunkte.1")
    assume(goes_ahead(shooter, action, cost))
    return replace(shooter, participant=fight.act(shooter.participant, action, cost))


def end_round(shooter: Shooter, fight_decided: bool = False, abandons: bool = False) -> Shooter:
    because("combat:kampfrunden.2")
    after = replace(shooter, participant=fight.end_round(shooter.participant, fight_decided, abandons))
    if shooter.once_reloaded is None or after.participant.so_far.unfinished is not None:
        return after
    if points_still_owed(shooter.participant.so_far.points_owed, abandons) == 0:
        return replace(after, once_reloaded=None)
    return replace(after, cartridges=shooter.once_reloaded, once_reloaded=None)


def is_decided(shooter: Shooter) -> bool:
    return fight.is_decided(shooter.participant)


gunfight = procedure(
    "combat:nachladen.1",
    "combat:nachladen.2",
    "combat:nachladen.3",
    "combat:nachladen.4",
    "combat:aktionspunkte.1",
    "combat:aktionspunkte.4",
    "combat:kampfrunden.2",
    start=draw_gun,
    steps=[shoot, load_one_cartridge, reload_fully, do_something_else, end_round],
    until=is_decided,
)
