"""Claims about wounds on mixed armour, over any number of passes."""

from dataclasses import dataclass, replace
from typing import Annotated

from annotated_types import Len, MaxLen

from aswritten import always, assume, invariant, machine
from rules.assault import saving as played
from rules.assault.allocation import ArmourGroups, allocate_wounds, each_save_once
from rules.assault.majority import models_counted
from rules.assault.profile import D6, HANDFUL, Count, Models, Wounds
from rules.assault.saving import Volley, wound_allocation
from rules.assault.weapons import Weapon


@dataclass(frozen=True)
class Share:
    """For one armour group: who stood back at first, and the fewest and most wounds on an engaged model."""

    unengaged: Models
    fewest: int
    most: int


@dataclass(frozen=True)
class Tally:
    volley: Volley
    shares: Annotated[tuple[Share, ...], Len(1, 6)]
    wounds: int
    passes: int = 0
    saved: int = 0
    discarded: int = 0


def saves_due(volley: Volley) -> int:
    return sum(rank.to_save for rank in volley.ranks)


def score_wounds(
    groups: ArmourGroups,
    wounds: Count,
    weapon: Weapon,
    wounds_per_model: Wounds,
    wounds_carried: Count,
    monstrous: bool,
    rending_six: bool,
) -> Tally:
    volley = played.score_wounds(
        groups, wounds, weapon, wounds_per_model, wounds_carried, monstrous, rending_six
    )
    return Tally(volley, tuple(Share(group.unengaged, 0, 0) for group in groups), wounds)


def deal_out_wounds(tally: Tally) -> Tally:
    volley = played.deal_out_wounds(tally.volley)
    shares = tuple(
        replace(
            share,
            fewest=share.fewest + (1 if rank.to_save >= rank.engaged else 0),
            most=share.most + (0 if rank.to_save == 0 else 1 if rank.to_save <= rank.engaged else 2),
        )
        for share, rank in zip(tally.shares, volley.ranks)
    )
    surplus = tally.volley.waiting if volley.engaged == 0 else 0
    return replace(
        tally, volley=volley, shares=shares, passes=tally.passes + 1, discarded=tally.discarded + surplus
    )


def with_saves(tally: Tally, after: Volley) -> Tally:
    before = tally.volley
    saved = saves_due(before) - saves_due(after) - (after.losses - before.losses)
    surplus = before.waiting if after.engaged == 0 else 0
    return replace(tally, volley=after, saved=tally.saved + saved, discarded=tally.discarded + surplus)


def roll_saves(
    tally: Tally, save_rolls: Annotated[tuple[D6, ...], MaxLen(HANDFUL)], invulnerable_saves: Count
) -> Tally:
    return with_saves(tally, played.roll_saves(tally.volley, save_rolls, invulnerable_saves))


def remove_casualties(tally: Tally, invulnerable_saves: Count) -> Tally:
    return with_saves(tally, played.remove_casualties(tally.volley, invulnerable_saves))


allocating = machine(start=score_wounds, steps=[deal_out_wounds, roll_saves, remove_casualties])


@always(allocating)
def unengaged_models_are_never_hurt(tally: Tally) -> bool:
    """However many wounds a unit takes, the casualties come only from its engaged models."""
    ranks, shares = tally.volley.ranks, tally.shares
    return len(ranks) == len(shares) and all(
        rank.unengaged == share.unengaged for rank, share in zip(ranks, shares)
    )


@always(allocating, given=[unengaged_models_are_never_hurt])
def nobody_is_skipped(tally: Tally) -> bool:
    """Each pass gives a model at most one wound, and another pass follows only once each has had one."""
    due = tally.passes if tally.volley.waiting > 0 else tally.passes - 1
    return all(due <= share.fewest and share.most <= tally.passes for share in tally.shares)


@always(allocating, given=[unengaged_models_are_never_hurt, nobody_is_skipped])
def wounds_are_spread_evenly(tally: Tally) -> bool:
    """No engaged survivor is ever allocated 2 wounds more than another."""
    return all(one.most - other.fewest <= 1 for one in tally.shares for other in tally.shares)


@always(allocating, given=[unengaged_models_are_never_hurt])
def allocation_comes_to_an_end(before: Tally, after: Tally) -> bool:
    """Each pass leaves fewer wounds to allocate, so the allocation always ends."""
    if after.passes > before.passes:
        return after.volley.waiting < before.volley.waiting
    no_more_waiting = after.volley.waiting <= before.volley.waiting
    return no_more_waiting and saves_due(after.volley) < saves_due(before.volley)


@always(allocating, given=[unengaged_models_are_never_hurt])
def every_wound_is_accounted_for(tally: Tally) -> bool:
    """Each wound is saved, suffered, lost as surplus, or still waiting."""
    volley = tally.volley
    return tally.wounds == tally.saved + volley.losses + tally.discarded + volley.waiting + saves_due(volley)


@always(wound_allocation)
def armour_groups_stay_apart(volley: Volley) -> bool:
    """However many passes there are, each armour save has a single group."""
    return each_save_once(volley.groups)


@invariant
def minority_armour_is_wounded_last(groups: ArmourGroups, wounds: Count) -> bool:
    """A model with rarer armour takes no wound until each engaged model with commoner armour has one."""
    assume(each_save_once(groups))
    shares = allocate_wounds(groups, wounds).per_group
    sizes = [models_counted(group.engaged, group.unengaged) for group in groups]
    return all(
        rare_share == 0 or common_share == common.engaged
        for rare_size, rare_share in zip(sizes, shares)
        for common, common_size, common_share in zip(groups, sizes, shares)
        if rare_size < common_size
    )
