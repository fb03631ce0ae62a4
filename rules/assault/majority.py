"""The Weapon Skill and Toughness of a unit of unlike models."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Len

from aswritten import because, question, reading, require, rule

from .engagement import Contact, counts_as_charging
from .profile import Characteristic, Count, Models, Toughness, WeaponSkill

VALUES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)


@dataclass(frozen=True)
class Group:
    """Models of one unit that share a Weapon Skill, or a Toughness."""

    value: Characteristic
    engaged: Models
    unengaged: Models = 0


Groups = Annotated[tuple[Group, ...], Len(1, 6)]


@question("assault:treffen.1", "assault:verwunden.1")
class Majority(Enum):
    """Is a majority more than half of the models, or just the largest group?"""

    MORE_THAN_HALF = auto()
    LARGEST_GROUP = auto()


@question("assault:treffen.1", "assault:verwunden.1", "assault:verluste-und-ruestungswuerfe.4")
class MajorityAmong(Enum):
    """Which models count towards a majority?"""

    WHOLE_UNIT = auto()
    ENGAGED_MODELS = auto()


@question("assault:treffen.2")
class OwnSkill(Enum):
    """Who are the attacking models that use their own Weapon Skill?"""

    WHOEVER_STRIKES = auto()
    CHARGERS_ONLY = auto()


@rule("assault:treffen.1", "assault:verwunden.1", "assault:verluste-und-ruestungswuerfe.4")
def models_counted(engaged: Models, unengaged: Models) -> Count:
    """The models of a group that count towards a majority."""
    because("assault:verluste-und-ruestungswuerfe.4")
    because("assault:verwunden.1")
    because("assault:treffen.1")
    return engaged + unengaged if reading(MajorityAmong) is MajorityAmong.WHOLE_UNIT else engaged


def tally(groups: tuple[Group, ...]) -> list[int]:
    """How many models have each of the VALUES."""
    sizes = [models_counted(group.engaged, group.unengaged) for group in groups]
    return [sum(size for group, size in zip(groups, sizes) if group.value == value) for value in VALUES]


@rule("assault:treffen.1", "assault:verwunden.1")
def majority_value(groups: Groups) -> Characteristic | None:
    """The value that the majority of a unit's models have, if there is a majority."""
    counts = tally(groups)
    because("assault:verwunden.1")
    because("assault:treffen.1")
    for value, count in zip(VALUES, counts):
        rivals = [other for rival, other in zip(VALUES, counts) if rival != value]
        to_beat = sum(rivals) if reading(Majority) is Majority.MORE_THAN_HALF else max(rivals)
        # The first test follows from the second, but spares the solver from finding that out.
        if count > 0 and count > to_beat:
            return value
    return None


@rule("assault:treffen.1")
def unit_weapon_skill(groups: Groups) -> WeaponSkill:
    """A unit uses the Weapon Skill of its majority, or without a majority its lowest."""
    require(any(group.engaged > 0 for group in groups))
    skill = majority_value(groups)
    if skill is None:
        skill = min(group.value for group in groups if models_counted(group.engaged, group.unengaged) > 0)
    because("assault:treffen.1")
    return skill


@rule("assault:verwunden.1")
def unit_toughness(groups: Groups) -> tuple[Toughness, ...]:
    """A unit uses the Toughness of its majority. Without one, its owner picks among its models' values."""
    require(any(group.engaged > 0 for group in groups))
    majority = majority_value(groups)
    counted = {group.value for group in groups if models_counted(group.engaged, group.unengaged) > 0}
    present = tuple(value for value in VALUES if value in counted)
    because("assault:verwunden.1")
    return present if majority is None else (majority,)


@rule("assault:treffen.2")
def striking_weapon_skill(own_skill: WeaponSkill, unit_skill: WeaponSkill, contact: Contact) -> WeaponSkill:
    """An attacking model uses its own Weapon Skill rather than its unit's."""
    uses_own = counts_as_charging(contact) or reading(OwnSkill) is OwnSkill.WHOEVER_STRIKES
    because("assault:treffen.2")
    return own_skill if uses_own else unit_skill
