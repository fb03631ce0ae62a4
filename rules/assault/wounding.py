"""What special weapons do to the roll to wound, and to vehicles."""

from enum import Enum, auto
from typing import Annotated

from aswritten import Dice, NotInText, because, presume, question, reading, rule

from .profile import D6, Count, Score, Wounds
from .weapons import Weapon

ChartScore = Annotated[Score | None, NotInText]
"""What the main rulebook's chart asks for this Strength and Toughness; None if they cannot wound."""


@question("assault:spezialwaffen.7")
class RendingDice(Enum):
    """Against a vehicle, does a 6 on the extra die earn yet another die?"""

    ONE_EXTRA_DIE = auto()
    EVERY_SIX = auto()


@question("assault:spezialwaffen.8")
class PsychicTests(Enum):
    """Does a force weapon's bearer test for each wound lost, or once for each victim?"""

    PER_WOUND = auto()
    PER_VICTIM = auto()


@question("assault:spezialwaffen.8")
class ForceKill(Enum):
    """Which wounds of a victim slain by a force weapon count for the combat result?"""

    ALL_REMAINING = auto()
    ONLY_INFLICTED = auto()


@rule("assault:spezialwaffen.5")
def poison_wounds(wound_roll: D6, strong_poison: bool = False) -> bool:
    """Poison wounds on 4+, and the strongest on 2+, whatever the Strength and Toughness."""
    return wound_roll >= (2 if strong_poison else 4)


@rule("assault:spezialwaffen.2")
def lightning_claw_wounds(score_to_wound: ChartScore, wound_roll: D6, reroll: D6) -> bool:
    """A lightning claw may roll again when it fails to wound."""
    return score_to_wound is not None and (wound_roll >= score_to_wound or reroll >= score_to_wound)


@rule("assault:spezialwaffen.7")
def rends(hit_roll: D6) -> bool:
    """With rending claws, a 6 to hit wounds at once and allows no armour save."""
    return hit_roll == 6


@rule("assault:verwunden.1", "assault:spezialwaffen.2", "assault:spezialwaffen.5", "assault:spezialwaffen.7")
def hit_wounds(
    weapon: Weapon,
    score_to_wound: ChartScore,
    hit_roll: D6,
    wound_roll: D6,
    reroll: D6,
    strong_poison: bool = False,
) -> bool:
    """A hit wounds by the chart, with exceptions for poison, lightning claws and rending claws."""
    if weapon is Weapon.POISONED:
        because("assault:spezialwaffen.5")
        return poison_wounds(wound_roll, strong_poison)
    if weapon is Weapon.LIGHTNING_CLAW:
        because("assault:spezialwaffen.2")
        return lightning_claw_wounds(score_to_wound, wound_roll, reroll)
    if weapon is Weapon.RENDING_CLAWS:
        because("assault:spezialwaffen.7")
        if rends(hit_roll):
            return True
    because("assault:verwunden.1")
    return score_to_wound is not None and wound_roll >= score_to_wound


@rule("assault:spezialwaffen.7")
def rending_adds_die(penetration_roll: D6, is_extra_die: bool) -> bool:
    """Against a vehicle, a 6 for penetration earns rending claws another D6."""
    return penetration_roll == 6 and (not is_extra_die or reading(RendingDice) is RendingDice.EVERY_SIX)


@rule("assault:spezialwaffen.7")
def rending_penetration(first_die: D6, second_die: D6, third_die: D6) -> Count:
    """The total of up to three penetration dice."""
    if not rending_adds_die(first_die, is_extra_die=False):
        return first_die
    if not rending_adds_die(second_die, is_extra_die=True):
        return first_die + second_die
    if rending_adds_die(third_die, is_extra_die=True):
        presume("assault:spezialwaffen.7/three-dice")
    return first_die + second_die + third_die


@rule("assault:spezialwaffen.7")
def rending_chain(chain_total: Annotated[int, Dice(1, 6, explodes=5)]) -> Count:
    """What counts of a penetration roll in which every 6 was followed by another die."""
    if chain_total > 12 and not rending_adds_die(6, is_extra_die=True):
        return 12
    return chain_total


@rule("assault:spezialwaffen.11")
def monstrous_penetration(first_die: D6, second_die: D6) -> Count:
    """A monstrous creature rolls 2D6 for penetration and adds them."""
    return first_die + second_die


@rule("assault:spezialwaffen.8")
def psychic_tests(wounds_lost: Count) -> Count:
    """Losing a wound to a force weapon makes its bearer take a psychic test."""
    return wounds_lost if reading(PsychicTests) is PsychicTests.PER_WOUND else min(wounds_lost, 1)


@rule("assault:spezialwaffen.8")
def force_weapon_slays(victim_wounds: Wounds, wounds_lost: Count, psychic_test_passed: bool) -> bool:
    """A passed psychic test destroys the victim, however many wounds it has left."""
    return wounds_lost >= victim_wounds or (psychic_tests(wounds_lost) > 0 and psychic_test_passed)


@rule("assault:spezialwaffen.8")
def force_weapon_losses(victim_wounds: Wounds, wounds_lost: Count, psychic_test_passed: bool) -> Count:
    """All the wounds of a victim slain by a force weapon count for the combat result."""
    if wounds_lost > victim_wounds:
        presume("assault:spezialwaffen.8/no-surplus")
    slain = force_weapon_slays(victim_wounds, wounds_lost, psychic_test_passed)
    if slain and reading(ForceKill) is ForceKill.ALL_REMAINING:
        return victim_wounds
    return min(wounds_lost, victim_wounds)
