"""Wounds on one unit, pass by pass: allocation, saves and casualties."""

from dataclasses import dataclass, replace
from typing import Annotated

from annotated_types import Len, MaxLen

from aswritten import Dice, assume, because, procedure

from .allocation import ArmourGroup, ArmourGroups, allocate_wounds, each_save_once, wounds_for_next_pass
from .casualties import models_removed
from .profile import D6, HANDFUL, Count, Models, Score, Wounds
from .weapons import Weapon, armour_holds, armour_save


@dataclass(frozen=True)
class Rank:
    """The survivors that share an armour save."""

    save: Score | None
    to_save: Count
    engaged: Models
    unengaged: Models


@dataclass(frozen=True)
class Volley:
    """Wounds from like weapons, on their way to becoming casualties."""

    save_dice: Count
    save_needed: Score | None
    waiting: Count
    losses: Count
    ranks: Annotated[tuple[Rank, ...], Len(1, 6)]
    wounds_carried: Count
    wounds_per_model: Wounds
    weapon: Weapon
    monstrous: bool
    rending_six: bool

    @property
    def groups(self) -> tuple[ArmourGroup, ...]:
        return tuple(ArmourGroup(rank.save, rank.engaged, rank.unengaged) for rank in self.ranks)

    @property
    def engaged(self) -> int:
        return sum(rank.engaged for rank in self.ranks)

    @property
    def saves_are_due(self) -> bool:
        return any(rank.to_save > 0 for rank in self.ranks)


def next_to_save(volley: Volley) -> Rank:
    return next((rank for rank in volley.ranks if rank.to_save > 0), Rank(None, 0, 0, 0))


def save_needed(volley: Volley) -> int | None:
    return armour_save(next_to_save(volley).save, volley.weapon, volley.monstrous, volley.rending_six)


def save_dice(volley: Volley) -> int:
    return 0 if save_needed(volley) is None else min(next_to_save(volley).to_save, HANDFUL)


SaveRolls = Annotated[tuple[D6, ...], MaxLen(HANDFUL), Dice.of(save_dice)]


def ready(volley: Volley) -> Volley:
    """Return the volley, showing the saves to roll next and without wounds that nobody can take."""
    waiting = wounds_for_next_pass(volley.waiting, volley.engaged)
    return replace(volley, waiting=waiting, save_dice=save_dice(volley), save_needed=save_needed(volley))


def score_wounds(
    groups: ArmourGroups,
    wounds: Count,
    weapon: Weapon = Weapon.ORDINARY,
    wounds_per_model: Wounds = 1,
    wounds_carried: Count = 0,
    monstrous: bool = False,
    rending_six: bool = False,
) -> Volley:
    because("assault:verluste-und-ruestungswuerfe.4")
    assume(each_save_once(groups))
    ranks = tuple(Rank(group.save, 0, group.engaged, group.unengaged) for group in groups)
    return Volley(0, None, wounds, 0, ranks, wounds_carried, wounds_per_model, weapon, monstrous, rending_six)


def deal_out_wounds(volley: Volley) -> Volley:
    because("assault:verluste-und-ruestungswuerfe.4")
    assume(not volley.saves_are_due and volley.waiting > 0)
    assume(each_save_once(volley.groups))
    allocation = allocate_wounds(volley.groups, volley.waiting)
    ranks = tuple(replace(rank, to_save=share) for rank, share in zip(volley.ranks, allocation.per_group))
    return ready(replace(volley, ranks=ranks, waiting=allocation.left_over))


def past_the_armour(volley: Volley, save_rolls: tuple[int, ...]) -> int:
    """How many wounds these saves fail to stop. With no save to roll, that is all of the group's."""
    rank = next_to_save(volley)
    if not save_rolls:
        return rank.to_save
    return sum(
        not armour_holds(rank.save, volley.weapon, roll, volley.monstrous, volley.rending_six)
        for roll in save_rolls
    )


def after_saves(volley: Volley, save_rolls: tuple[int, ...], invulnerable_saves: int) -> Volley:
    rank = next_to_save(volley)
    if invulnerable_saves > 0:
        because("assault:verluste-und-ruestungswuerfe.5")
    lost = past_the_armour(volley, save_rolls) - invulnerable_saves
    suffered = volley.wounds_carried + lost
    due = models_removed(volley.engaged, volley.wounds_per_model, suffered, len(volley.ranks) > 1)
    removed = min(due, lost, rank.engaged)
    taken = len(save_rolls) or rank.to_save
    after = Rank(rank.save, rank.to_save - taken, rank.engaged - removed, rank.unengaged)
    place = [each.to_save > 0 for each in volley.ranks].index(True)
    return ready(
        replace(
            volley,
            ranks=tuple(after if at == place else each for at, each in enumerate(volley.ranks)),
            losses=volley.losses + lost,
            wounds_carried=max(suffered - removed * volley.wounds_per_model, 0),
        )
    )


def roll_saves(volley: Volley, save_rolls: SaveRolls, invulnerable_saves: Count = 0) -> Volley:
    because("assault:verluste-und-ruestungswuerfe.4")
    assume(save_dice(volley) > 0 and len(save_rolls) == save_dice(volley))
    assume(invulnerable_saves <= past_the_armour(volley, save_rolls))
    return after_saves(volley, save_rolls, invulnerable_saves)


def remove_casualties(volley: Volley, invulnerable_saves: Count = 0) -> Volley:
    because("assault:verluste-und-ruestungswuerfe.4")
    assume(volley.saves_are_due and save_dice(volley) == 0)
    assume(invulnerable_saves <= past_the_armour(volley, ()))
    return after_saves(volley, (), invulnerable_saves)


def is_resolved(volley: Volley) -> bool:
    return volley.waiting == 0 and not volley.saves_are_due


wound_allocation = procedure(
    "assault:verluste-und-ruestungswuerfe.4",
    "assault:verluste-und-ruestungswuerfe.1",
    "assault:verluste-und-ruestungswuerfe.2",
    "assault:verluste-und-ruestungswuerfe.5",
    start=score_wounds,
    steps=[deal_out_wounds, roll_saves, remove_casualties],
    until=is_resolved,
)
