"""Who takes the wounds in a unit with mixed armour."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Len

from aswritten import because, presume, question, reading, require, rule

from .majority import models_counted
from .profile import Count, Models, Score


@dataclass(frozen=True)
class ArmourGroup:
    """All the models of one unit that have this armour save."""

    save: Score | None
    engaged: Models
    unengaged: Models = 0


ArmourGroups = Annotated[tuple[ArmourGroup, ...], Len(1, 6)]


@question("assault:verluste-und-ruestungswuerfe.4")
class TiedArmour(Enum):
    """Which of equally common armour saves takes wounds first?

    The text breaks other ties both ways: the owner picks the Toughness, but the lowest Weapon Skill counts.
    """

    AS_OWNER_LISTS = auto()
    WORSE_SAVE_FIRST = auto()


@dataclass(frozen=True)
class Allocation:
    per_group: tuple[Models, ...]
    left_over: Count


def wins_tie(save: int | None, other_save: int | None, listed_earlier: bool) -> bool:
    if reading(TiedArmour) is TiedArmour.AS_OWNER_LISTS:
        return listed_earlier
    return other_save is not None and (save is None or save > other_save)


def each_save_once(groups: tuple[ArmourGroup, ...]) -> bool:
    saves = [group.save for group in groups]
    return all(saves.count(save) == 1 for save in saves)


@rule("assault:verluste-und-ruestungswuerfe.2", "assault:verluste-und-ruestungswuerfe.4")
def wounds_for_group(wounds: Count, models_ahead: Count, engaged: Models) -> Models:
    """Once each model with a commoner save has a wound, a group's engaged models take one each."""
    because("assault:verluste-und-ruestungswuerfe.4")
    return min(max(wounds - models_ahead, 0), engaged)


@rule("assault:verluste-und-ruestungswuerfe.4")
def allocate_wounds(groups: ArmourGroups, wounds: Count) -> Allocation:
    """One pass: a wound for each engaged model, commonest save first. The rest wait for the saves."""
    require(each_save_once(groups))
    sizes = [models_counted(group.engaged, group.unengaged) for group in groups]
    models_ahead = [
        sum(
            other.engaged
            for other_place, (other, other_size) in enumerate(zip(groups, sizes))
            if other_size > size
            or (other_size == size and wins_tie(other.save, group.save, other_place < place))
        )
        for place, (group, size) in enumerate(zip(groups, sizes))
    ]
    because("assault:verluste-und-ruestungswuerfe.4")
    return Allocation(
        per_group=tuple(
            wounds_for_group(wounds, ahead, group.engaged) for group, ahead in zip(groups, models_ahead)
        ),
        left_over=max(wounds - sum(group.engaged for group in groups), 0),
    )


@rule("assault:verluste-und-ruestungswuerfe.2", "assault:verluste-und-ruestungswuerfe.4")
def wounds_for_next_pass(left_over: Count, engaged_survivors: Count) -> Count:
    """Wounds left over start again from the top. With no engaged model left, they are lost."""
    if engaged_survivors == 0:
        because("assault:verluste-und-ruestungswuerfe.2")
        return 0
    because("assault:verluste-und-ruestungswuerfe.4")
    return left_over


@rule("assault:verluste-und-ruestungswuerfe.5", permits=[True])
def may_take_invulnerable_save(groups: ArmourGroups, wounds: Count, bearers_save: Score | None) -> bool:
    """An engaged model uses its invulnerable save only if the allocation reaches its armour group."""
    require(each_save_once(groups) and any(group.save == bearers_save for group in groups))
    for group, share in zip(groups, allocate_wounds(groups, wounds).per_group):
        if group.save == bearers_save and share > 0:
            if share < group.engaged:
                presume("assault:verluste-und-ruestungswuerfe.5/owner-chooses")
            return True
    return False
