"""Claims about ammunition and reloading."""

from dataclasses import dataclass, replace

from aswritten import always, assume, machine, possible
from rules.combat import gunfight as played
from rules.combat.actions import Action, Permission
from rules.combat.gunfight import Shooter
from rules.combat.play import Outcome, SurplusAction, may_follow
from rules.combat.points import Cost
from rules.combat.reloading import (
    AtLeastOne,
    Cartridges,
    Firearm,
    Readiness,
    cartridges_after_reload,
    cartridges_loaded_singly,
    may_fire,
    reload_cost,
)

from .fight import ATTACKS, outcome_of


@dataclass(frozen=True)
class Gunfight:
    shooter: Shooter
    supplied: int
    fired: int = 0
    attacked: bool = False
    reloaded_within_round: bool = False


def draw_gun(firearm: Firearm, capacity: AtLeastOne, cartridges: Cartridges) -> Gunfight:
    return Gunfight(played.draw_gun(firearm, capacity, cartridges), supplied=cartridges)


def shoot(gunfight: Gunfight, cartridges_used: AtLeastOne, cost: Cost) -> Gunfight:
    shooter = played.shoot(gunfight.shooter, cartridges_used, cost)
    return replace(gunfight, shooter=shooter, fired=gunfight.fired + cartridges_used, attacked=True)


def load_one_cartridge(gunfight: Gunfight, filled_spare: bool) -> Gunfight:
    shooter = played.load_one_cartridge(gunfight.shooter, filled_spare)
    return replace(gunfight, shooter=shooter, supplied=gunfight.supplied + 1)


def reload_fully(gunfight: Gunfight, filled_spare: bool, magazines_or_cells: AtLeastOne) -> Gunfight:
    before = gunfight.shooter
    shooter = played.reload_fully(before, filled_spare, magazines_or_cells)
    by_hand = before.firearm is Firearm.REVOLVER and not filled_spare
    completed = by_hand and outcome_of(shooter.participant) is Outcome.COMPLETED
    return replace(
        gunfight,
        shooter=shooter,
        supplied=gunfight.supplied + before.capacity - before.cartridges,
        reloaded_within_round=gunfight.reloaded_within_round or completed,
    )


def do_something_else(gunfight: Gunfight, action: Action, cost: Cost) -> Gunfight:
    shooter = played.do_something_else(gunfight.shooter, action, cost)
    return replace(gunfight, shooter=shooter, attacked=gunfight.attacked or action in ATTACKS)


def end_round(gunfight: Gunfight, fight_decided: bool, abandons: bool) -> Gunfight:
    shooter = played.end_round(gunfight.shooter, fight_decided, abandons)
    if played.is_decided(shooter):
        return replace(gunfight, shooter=shooter)
    carried = gunfight.shooter.participant.so_far.unfinished
    attacks = carried is not None and carried in ATTACKS and shooter.participant.so_far.points_left < 2
    return replace(gunfight, shooter=shooter, attacked=attacks, reloaded_within_round=False)


shooting = machine(
    start=draw_gun, steps=[shoot, load_one_cartridge, reload_fully, do_something_else, end_round]
)
strict_shooting = machine(start=draw_gun, steps=shooting.steps, readings=[SurplusAction.FAILS])


@always(shooting)
def cartridges_come_from_somewhere(gunfight: Gunfight) -> bool:
    """A firearm holds no more than fits in, and no more than was put in and not yet fired."""
    shooter = gunfight.shooter
    held = max(shooter.cartridges, shooter.once_reloaded or 0)
    return shooter.participant.so_far.adds_up and held <= min(
        shooter.capacity, gunfight.supplied - gunfight.fired
    )


@always(shooting, given=[cartridges_come_from_somewhere])
def no_more_fired_than_loaded(gunfight: Gunfight) -> bool:
    """Nobody fires more cartridges than the weapon held at first, plus those reloaded."""
    return gunfight.fired <= gunfight.supplied


@always(strict_shooting)
def attacks_and_full_reloads_use_up_points(gunfight: Gunfight) -> bool:
    """An attack leaves at most 1 point in its round, and filling a revolver by hand leaves none."""
    so_far = gunfight.shooter.participant.so_far
    most = 0 if gunfight.reloaded_within_round else 1 if gunfight.attacked else 2
    return so_far.adds_up and so_far.points_left <= most


@always(strict_shooting, given=[attacks_and_full_reloads_use_up_points])
def no_full_reload_in_a_round_with_an_attack(gunfight: Gunfight) -> bool:
    """Without a speedloader, a full revolver reload never starts and ends in a round with an attack."""
    return not (gunfight.attacked and gunfight.reloaded_within_round)


@possible
def an_empty_revolver_can_fire_this_round(capacity: AtLeastOne) -> bool:
    """An empty revolver needs no speedloader to fire this round: load 1 cartridge, then shoot."""
    assume(capacity >= 6)
    return (
        cartridges_loaded_singly(Firearm.REVOLVER, filled_spare=False, points_left=1) == 1
        and may_fire(cartridges_after_reload(0, capacity, singly=True)) is Readiness.READY
        and may_follow(Action.RELOAD, Action.SHOOT) is Permission.ALLOWED
    )


@possible
def a_large_weapon_can_reload_quickly(firearm: Firearm, cartridges_missing: AtLeastOne) -> bool:
    """Large weapons do not always reload slowly: a cell or a magazine costs just 1 point."""
    assume(firearm in (Firearm.LARGE, Firearm.LARGE_WITH_MAGAZINES, Firearm.LARGE_WITH_CELLS))
    assume(cartridges_missing >= 10)
    return reload_cost(firearm, filled_spare=True, cartridges_missing=cartridges_missing) == 1
