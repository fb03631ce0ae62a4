"""Claims about a unit's Weapon Skill and Toughness."""

from dataclasses import replace

from aswritten import assume, invariant, possible
from rules.assault.majority import Group, Groups, unit_toughness, unit_weapon_skill


def someone_has(groups: tuple[Group, ...], value: int) -> bool:
    return any(group.value == value and group.engaged + group.unengaged > 0 for group in groups)


@invariant
def unit_skill_is_a_members(groups: Groups) -> bool:
    """A unit's Weapon Skill is always that of one of its models."""
    assume(any(group.engaged > 0 for group in groups))
    return someone_has(groups, unit_weapon_skill(groups))


@invariant
def unit_toughness_is_a_members(groups: Groups) -> bool:
    """A unit always has a Toughness to use, and each choice is that of one of its models."""
    assume(any(group.engaged > 0 for group in groups))
    choices = unit_toughness(groups)
    return len(choices) > 0 and all(someone_has(groups, value) for value in choices)


@invariant
def order_of_models_never_matters(a: Group, b: Group, c: Group, d: Group, e: Group, f: Group) -> bool:
    """The order in which a unit's models are listed changes neither its Weapon Skill nor its Toughness."""
    listed = (a, b, c, d, e, f)
    assume(any(group.engaged > 0 for group in listed))
    # Swapping and rotating, repeated, give every order. Empty groups stand for shorter lists.
    return all(
        unit_weapon_skill(other) == unit_weapon_skill(listed)
        and unit_toughness(other) == unit_toughness(listed)
        for other in ((b, a, c, d, e, f), (b, c, d, e, f, a))
    )


@possible
def a_casualty_can_raise_unit_skill(hit_group: Group, other_group: Group) -> bool:
    """Losing a model can raise a unit's Weapon Skill, even while others like it remain."""
    assume(hit_group.engaged >= 2)
    after = (replace(hit_group, engaged=hit_group.engaged - 1), other_group)
    return unit_weapon_skill(after) > unit_weapon_skill((hit_group, other_group))
