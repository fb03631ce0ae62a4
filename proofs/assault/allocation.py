"""Claims about wounds on mixed armour, over any number of passes."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Len

from aswritten import always, assume, invariant, machine
from rules.assault.allocation import (
    ArmourGroup,
    ArmourGroups,
    allocate_wounds,
    each_save_once,
    wounds_for_next_pass,
)
from rules.assault.majority import models_counted
from rules.assault.profile import Count, Models

SAVES = (2, 3, 4, 5, 6, None)
PerSave = Annotated[tuple[Models, ...], Len(6, 6)]


@dataclass(frozen=True)
class Rank:
    """The survivors that share a save, and the fewest and most wounds allocated to an engaged one."""

    models: int
    unengaged: Models
    fewest: int
    most: int

    @property
    def engaged(self) -> int:
        return self.models - self.unengaged


@dataclass(frozen=True)
class Tally:
    ranks: Annotated[tuple[Rank, ...], Len(6, 6)]
    passes: int
    wounds: int
    waiting: Count
    saved: int
    unsaved: int
    discarded: int


def score_wounds(engaged: PerSave, unengaged: PerSave, wounds: Count) -> Tally:
    ranks = tuple(Rank(near + far, far, fewest=0, most=0) for near, far in zip(engaged, unengaged))
    return Tally(ranks, passes=0, wounds=wounds, waiting=wounds, saved=0, unsaved=0, discarded=0)


def allocate_and_save(tally: Tally, failed_saves: PerSave, deaths: PerSave) -> Tally:
    """Any of the saves may fail and any failure may kill, which covers models with several wounds."""
    assume(tally.waiting > 0)
    groups = tuple(ArmourGroup(save, rank.engaged, rank.unengaged) for save, rank in zip(SAVES, tally.ranks))
    allocation = allocate_wounds(groups, tally.waiting)
    failed = [min(count, share) for count, share in zip(failed_saves, allocation.per_group)]
    ranks = tuple(
        Rank(
            models=rank.models - min(dead, unsaved),
            unengaged=rank.unengaged,
            fewest=rank.fewest + (1 if share >= rank.engaged else 0),
            most=rank.most + (0 if share == 0 else 1 if share <= rank.engaged else 2),
        )
        for rank, share, unsaved, dead in zip(tally.ranks, allocation.per_group, failed, deaths)
    )
    waiting = wounds_for_next_pass(allocation.left_over, sum(rank.engaged for rank in ranks))
    return Tally(
        ranks,
        passes=tally.passes + 1,
        wounds=tally.wounds,
        waiting=waiting,
        saved=tally.saved + sum(allocation.per_group) - sum(failed),
        unsaved=tally.unsaved + sum(failed),
        discarded=tally.discarded + allocation.left_over - waiting,
    )


allocating = machine(start=score_wounds, steps=[allocate_and_save])


@always(allocating)
def unengaged_models_are_never_hurt(tally: Tally) -> bool:
    """However many wounds a unit takes, the casualties come only from its engaged models."""
    return all(rank.models >= rank.unengaged for rank in tally.ranks)


@always(allocating, given=[unengaged_models_are_never_hurt])
def nobody_is_skipped(tally: Tally) -> bool:
    """Each pass gives a model at most one wound, and another pass follows only once each has had one."""
    due = tally.passes if tally.waiting > 0 else tally.passes - 1
    return all(due <= rank.fewest and rank.most <= tally.passes for rank in tally.ranks)


@always(allocating, given=[unengaged_models_are_never_hurt, nobody_is_skipped])
def wounds_are_spread_evenly(tally: Tally) -> bool:
    """No engaged survivor is ever allocated 2 wounds more than another."""
    return all(one.most - other.fewest <= 1 for one in tally.ranks for other in tally.ranks)


@always(allocating, given=[unengaged_models_are_never_hurt])
def allocation_comes_to_an_end(before: Tally, after: Tally) -> bool:
    """Each pass leaves fewer wounds to allocate, so the allocation always ends."""
    return after.waiting < before.waiting


@always(allocating, given=[unengaged_models_are_never_hurt])
def every_wound_is_accounted_for(tally: Tally) -> bool:
    """Each wound is saved, suffered, lost as surplus, or still waiting."""
    return tally.wounds == tally.saved + tally.unsaved + tally.discarded + tally.waiting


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
