"""Removing models, and the order in which attacks are resolved."""

from enum import Enum, auto

from aswritten import question, reading, rule

from .profile import Count, Models, Wounds


@question("assault:verluste-und-ruestungswuerfe.1", "assault:verluste-und-ruestungswuerfe.4")
class MultipleWounds(Enum):
    """With mixed armour, do lost wounds still pile up on one model, or stay spread one each?"""

    WHOLE_MODELS = auto()
    SPREAD_EVENLY = auto()


@question("assault:verluste-und-ruestungswuerfe.3", "assault:spezialwaffen.12")
class Should(Enum):
    """Where the text says "should", is that a duty or advice?"""

    DUTY = auto()
    ADVICE = auto()


@rule("assault:verluste-und-ruestungswuerfe.2")
def wounds_suffered(engaged: Models, wounds_per_model: Wounds, unsaved_wounds: Count) -> Count:
    """A unit loses no more wounds than its engaged models have. The surplus is lost."""
    return min(unsaved_wounds, engaged * wounds_per_model)


@rule("assault:verluste-und-ruestungswuerfe.1")
def models_removed(
    engaged: Models, wounds_per_model: Wounds, unsaved_wounds: Count, mixed_armour: bool
) -> Models:
    """Among models with several wounds each, whole models are removed where possible.

    `unsaved_wounds` includes any that an engaged survivor carries from earlier.
    """
    suffered = wounds_suffered(engaged, wounds_per_model, unsaved_wounds)
    if mixed_armour and reading(MultipleWounds) is MultipleWounds.SPREAD_EVENLY:
        return max(suffered - engaged * (wounds_per_model - 1), 0)
    return suffered // wounds_per_model


@rule("assault:verluste-und-ruestungswuerfe.3", permits=[True])
def may_remove_casualty(keeps_coherency: bool, coherency_possible: bool) -> bool:
    """Casualties should be chosen so that the unit stays in coherency."""
    return keeps_coherency or not coherency_possible or reading(Should) is Should.ADVICE


@rule("assault:spezialwaffen.12")
def special_weapons_must_go_first(special_weapons: bool, mixed_armour: bool) -> bool:
    """Against differing armour saves, attacks with special weapons should be resolved first."""
    return special_weapons and mixed_armour and reading(Should) is Should.DUTY
