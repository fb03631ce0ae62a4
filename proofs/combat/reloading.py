"""Claims about ammunition and reloading."""

from dataclasses import dataclass, replace

from aswritten import always, assume, machine, possible
from rules.combat.actions import Action, Permission
from rules.combat.play import (
    FRESH_ROUND,
    Outcome,
    Round,
    SurplusAction,
    action_outcome,
    may_follow,
    next_round,
    round_after_action,
)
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
    revolver_reload_cost,
)

from .fight import ATTACKS


@dataclass(frozen=True)
class Gun:
    cartridges: Cartridges
    capacity: AtLeastOne
    supplied: int
    fired: int


def draw_gun(cartridges: Cartridges, capacity: AtLeastOne) -> Gun:
    assume(cartridges <= capacity)
    return Gun(cartridges, capacity, supplied=cartridges, fired=0)


def fire(gun: Gun) -> Gun:
    assume(may_fire(gun.cartridges) is Readiness.READY)
    return replace(gun, cartridges=gun.cartridges - 1, fired=gun.fired + 1)


def reload(gun: Gun, singly: bool) -> Gun:
    put_in = 1 if singly else gun.capacity - gun.cartridges
    cartridges = cartridges_after_reload(gun.cartridges, gun.capacity, singly)
    return replace(gun, cartridges=cartridges, supplied=gun.supplied + put_in)


shooting = machine(start=draw_gun, steps=[fire, reload])


@always(shooting)
def cartridges_come_from_somewhere(gun: Gun) -> bool:
    """A firearm holds no more than fits in, and no more than was put in and not yet fired."""
    return gun.cartridges <= min(gun.capacity, gun.supplied - gun.fired)


@always(shooting, given=[cartridges_come_from_somewhere])
def no_more_fired_than_loaded(gun: Gun) -> bool:
    """Nobody fires more cartridges than the weapon held at first, plus those reloaded."""
    return gun.fired <= gun.supplied


@dataclass(frozen=True)
class Gunfight:
    so_far: Round
    attacked: bool = False
    reloaded_within_round: bool = False


def gunfight_begins() -> Gunfight:
    return Gunfight(FRESH_ROUND)


def refill_revolver_by_hand(gunfight: Gunfight) -> Gunfight:
    cost = revolver_reload_cost(speedloader=False)
    completed = action_outcome(gunfight.so_far, Action.RELOAD, cost) is Outcome.COMPLETED
    so_far = round_after_action(gunfight.so_far, Action.RELOAD, cost)
    return Gunfight(so_far, gunfight.attacked, gunfight.reloaded_within_round or completed)


def do_something_else(gunfight: Gunfight, action: Action, cost: Cost) -> Gunfight:
    attacks = action in ATTACKS and action_outcome(gunfight.so_far, action, cost) is not Outcome.FAILS
    so_far = round_after_action(gunfight.so_far, action, cost)
    return Gunfight(so_far, gunfight.attacked or attacks, gunfight.reloaded_within_round)


def end_gunfight_round(gunfight: Gunfight) -> Gunfight:
    carried = gunfight.so_far.unfinished
    return Gunfight(next_round(gunfight.so_far), attacked=carried is not None and carried in ATTACKS)


revolver_fight = machine(
    start=gunfight_begins,
    steps=[refill_revolver_by_hand, do_something_else, end_gunfight_round],
    readings=[SurplusAction.FAILS],
)


@always(revolver_fight)
def attacks_and_full_reloads_use_up_points(gunfight: Gunfight) -> bool:
    """An attack leaves at most 1 point in its round, and filling a revolver by hand leaves none."""
    most = 0 if gunfight.reloaded_within_round else 1 if gunfight.attacked else 2
    return gunfight.so_far.adds_up and gunfight.so_far.points_left <= most


@always(revolver_fight, given=[attacks_and_full_reloads_use_up_points])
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
