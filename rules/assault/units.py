"""A unit in close combat, as a few groups of like models."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated

from annotated_types import Len, MaxLen

from aswritten import presume

from .allocation import ArmourGroup
from .engagement import Contact
from .initiative import striking_initiative
from .majority import Group, unit_toughness, unit_weapon_skill
from .profile import Attacks, Count, Initiative, Models, Score, Strength, Toughness, WeaponSkill, Wounds
from .weapons import Weapon

MOST_GROUPS = 4


@dataclass(frozen=True)
class Fighters:
    """Models with the same profile and weapons."""

    engaged: Models
    weapon_skill: WeaponSkill
    strength: Strength
    toughness: Toughness
    initiative: Initiative
    base_attacks: Attacks
    save: Score | None
    weapon: Weapon = Weapon.ORDINARY
    two_weapons: bool = False
    strong_poison: bool = False
    unengaged: Models = 0


@dataclass(frozen=True)
class LinedUp(Fighters):
    """Fighters, with their place in the order of blows."""

    strikes_at: Initiative = 1
    yet_to_strike: Models = 0


@dataclass(frozen=True)
class Roster:
    """What a player says of a unit."""

    groups: Annotated[tuple[Fighters, ...], Len(1, MOST_GROUPS)]
    wounds_per_model: Wounds = 1
    wounds_carried: Count = 0
    monstrous: bool = False


@dataclass(frozen=True)
class Unit:
    losses: Count
    """Wounds lost in this round."""
    groups: Annotated[tuple[LinedUp, ...], MaxLen(MOST_GROUPS)]
    wounds_per_model: Wounds
    wounds_carried: Count
    monstrous: bool

    @property
    def can_be_hit(self) -> bool:
        return any(group.engaged > 0 for group in self.groups)

    @property
    def wiped_out(self) -> bool:
        return all(group.engaged + group.unengaged == 0 for group in self.groups)


NOBODY = Unit(0, (), 1, 0, False)
Stragglers = Annotated[tuple[Models, ...], MaxLen(MOST_GROUPS)]


def mustered(roster: Roster) -> Unit:
    groups = tuple(LinedUp(**asdict(group)) for group in roster.groups)
    return Unit(0, groups, roster.wounds_per_model, roster.wounds_carried, roster.monstrous)


def for_a_new_round(
    unit: Unit, contact: Contact, in_cover: bool = False, frag: bool = False, plasma: bool = False
) -> Unit:
    groups = tuple(
        replace(
            group,
            strikes_at=striking_initiative(group.initiative, group.weapon, contact, in_cover, frag, plasma),
            yet_to_strike=group.engaged,
        )
        for group in unit.groups
    )
    return replace(unit, groups=groups, losses=0)


def piled_in(unit: Unit, stragglers: Stragglers) -> Unit:
    """Return the unit with all its models engaged, but for so many of each group."""
    groups = []
    for place, group in enumerate(unit.groups):
        models = group.engaged + group.unengaged
        left_out = min(stragglers[place], models) if place < len(stragglers) else 0
        groups.append(replace(group, engaged=models - left_out, unengaged=left_out))
    return replace(unit, groups=tuple(groups))


def weapon_skill_of(unit: Unit) -> int:
    return unit_weapon_skill(tuple(Group(it.weapon_skill, it.engaged, it.unengaged) for it in unit.groups))


def toughness_of(unit: Unit) -> int:
    """Where the owner may pick, this is the best on offer."""
    groups = tuple(Group(it.toughness, it.engaged, it.unengaged) for it in unit.groups)
    return max(unit_toughness(groups), default=1)


def armour_of(unit: Unit) -> tuple[ArmourGroup, ...]:
    """Return one group for each armour save, in the order in which the saves are first listed."""
    return tuple(
        ArmourGroup(
            group.save,
            sum(other.engaged for other in unit.groups if other.save == group.save),
            sum(other.unengaged for other in unit.groups if other.save == group.save),
        )
        for place, group in enumerate(unit.groups)
        if all(other.save != group.save for other in unit.groups[:place])
    )


def without_casualties(unit: Unit, save: int | None, casualties: int, initiative: int) -> Unit:
    """Return the unit after blows at this Initiative have killed so many models with this save."""
    alike = [group.engaged for group in unit.groups if group.save == save and group.engaged > 0]
    if len(alike) > 1 and 0 < casualties < sum(alike):
        presume("assault:verluste-und-ruestungswuerfe.4/first-listed-falls")
    groups = []
    for group in unit.groups:
        dead = min(casualties, group.engaged) if group.save == save else 0
        casualties -= dead
        survivors = group.engaged - dead
        strikers = min(group.yet_to_strike, survivors)
        if group.strikes_at == initiative and strikers < group.yet_to_strike:
            presume("assault:deckung.1/equal-initiative")
            strikers = group.yet_to_strike
        groups.append(replace(group, engaged=survivors, yet_to_strike=strikers))
    return replace(unit, groups=tuple(groups))
