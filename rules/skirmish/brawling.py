"""Brawling with an improvised weapon."""

from dataclasses import dataclass
from enum import Enum, auto

from aswritten import question, reading, rule


class Trait(Enum):
    FAST = auto()
    CQB = auto()
    STORM = auto()


@dataclass(frozen=True)
class MeleeWeapon:
    test_value: int
    """The number before the S, which the text does not explain."""
    traits: frozenset[Trait]


@question("skirmish:improvisierte-waffe.1")
class Unarmed(Enum):
    """Is a model without a melee weapon one that carries none, or one that uses none?"""

    CARRIES_NONE = auto()
    USES_NONE = auto()


@rule("skirmish:improvisierte-waffe.1", permits=[True])
def may_improvise(carries_melee_weapon: bool) -> bool:
    """A model that brawls without a melee weapon may improvise one."""
    return not carries_melee_weapon or reading(Unarmed) is Unarmed.USES_NONE


@rule("skirmish:improvisierte-waffe.1")
def improvised_weapon() -> MeleeWeapon:
    """An improvised weapon is a melee weapon with a test value of 2S and no traits."""
    return MeleeWeapon(test_value=2, traits=frozenset())
