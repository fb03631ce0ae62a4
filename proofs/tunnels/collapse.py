"""What brings a tunnel down, and what never does."""

from dataclasses import dataclass, replace
from typing import Annotated

from annotated_types import MaxLen

from aswritten import always, assume, invariant, machine, possible
from rules.tunnels import demolition as played
from rules.tunnels.burrowing import Burrower, tunnel_left
from rules.tunnels.collapse import (
    Collapse,
    WeaponGroup,
    Weapons,
    collapse_attempt,
    collapse_modifier,
    tunnel_collapses,
)
from rules.tunnels.firing import Aim, Fire, SaveModifier, may_fire
from rules.tunnels.regions import Region
from rules.tunnels.ricochet import TwoD6

WeaponsSoFar = Annotated[tuple[WeaponGroup, ...], MaxLen(5)]
"""Leaves room for one more group."""


@invariant
def another_weapon_never_saves_a_tunnel(weapons: WeaponsSoFar, added: WeaponGroup, save_roll: TwoD6) -> bool:
    """Adding weapons with a save modifier of 0 or worse never turns a collapse into a save."""
    assume(added.save_modifier <= 0)
    assume(collapse_attempt(Region.SMALL_TUNNEL, weapons, save_roll) is Collapse.COLLAPSES)
    return collapse_attempt(Region.SMALL_TUNNEL, (added, *weapons), save_roll) is Collapse.COLLAPSES


@invariant
def barrage_weapons_add_nothing_to_a_collapse(weapons: WeaponsSoFar, added: WeaponGroup) -> bool:
    """Barrage weapons never change the total that a tunnel saves against."""
    assume(added.barrage)
    return collapse_modifier((added, *weapons)) == collapse_modifier(weapons)


@invariant
def no_barrage_aims_at_a_collapsible_spot(aim: Aim, weapons: Weapons, save_roll: TwoD6) -> bool:
    """No legal barrage is aimed at a spot that anyone could try to collapse."""
    assume(collapse_attempt(aim.target_in, weapons, save_roll) is not Collapse.NOT_A_SMALL_TUNNEL)
    return may_fire(aim, barrage=True) is not Fire.ALLOWED


@invariant
def minus_eleven_always_collapses_a_tunnel(total_modifier: SaveModifier, save_roll: TwoD6) -> bool:
    """A total save modifier of -11 or worse brings a small tunnel down on every roll."""
    assume(total_modifier <= -11)
    return tunnel_collapses(total_modifier, save_roll)


@possible
def a_unit_can_have_no_chance_of_a_collapse(weapon: WeaponGroup) -> bool:
    """A unit can fire at a small tunnel with no chance at all of collapsing it."""
    assume(weapon.own_unit and weapon.can_reach and not weapon.barrage and weapon.save_modifier <= 0)
    rolls = range(2, 13)
    return all(collapse_attempt(Region.SMALL_TUNNEL, (weapon,), roll) is Collapse.HOLDS for roll in rolls)


@dataclass(frozen=True)
class DugTunnel:
    burrower: Burrower
    region: Region
    attempts: int
    collapsed: bool


def dig_a_tunnel(burrower: Burrower, digs_large: bool) -> DugTunnel:
    region = tunnel_left(burrower, digs_large)
    assert region is not None
    return DugTunnel(burrower, region, attempts=0, collapsed=False)


def shoot_at_the_tunnel(tunnel: DugTunnel, weapons: Weapons, save_roll: TwoD6) -> DugTunnel:
    """A whole attempt, which may follow any number of others."""
    attempt = played.aim_at_a_tunnel(weapons, tunnel.region)
    if played.is_over(attempt):
        return tunnel
    outcome = played.roll_the_save(attempt, save_roll).outcome
    collapsed = tunnel.collapsed or outcome is Collapse.COLLAPSES
    return replace(tunnel, attempts=tunnel.attempts + 1, collapsed=collapsed)


siege = machine(start=dig_a_tunnel, steps=[shoot_at_the_tunnel])


@always(siege)
def a_hellbore_tunnel_stays_large(tunnel: DugTunnel) -> bool:
    """A Hellbore's tunnel is a large one, whatever is fired at it."""
    return tunnel.burrower is not Burrower.HELLBORE or tunnel.region is Region.LARGE_TUNNEL


@always(siege, given=[a_hellbore_tunnel_stays_large])
def a_hellbore_tunnel_never_collapses(tunnel: DugTunnel) -> bool:
    """However often it is shot at, a Hellbore's tunnel never has to save, and never collapses."""
    return tunnel.burrower is not Burrower.HELLBORE or (tunnel.attempts == 0 and not tunnel.collapsed)


@possible(siege)
def a_mole_tunnel_can_collapse(tunnel: DugTunnel) -> bool:
    """The tunnel behind a Mole can be shot down."""
    return tunnel.burrower is Burrower.MOLE and tunnel.collapsed
