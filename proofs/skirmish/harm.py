"""Harm over any sequence of hits and Patch Up actions."""

from dataclasses import dataclass, replace

from aswritten import always, machine, possible
from rules.skirmish.harm import Health, Injuries, Points, harm_after_patch_up, suffer_harm


@dataclass(frozen=True)
class Model:
    harm: int
    health: Health
    injuries: Injuries
    incapacitated: bool
    suffered: int
    patched: int
    """Harm removed before the first injury."""


def is_hurt(model: Model) -> bool:
    return model.injuries > 0 or model.incapacitated


def unharmed_model(health: Health) -> Model:
    return Model(harm=0, health=health, injuries=0, incapacitated=False, suffered=0, patched=0)


def take_a_hit(model: Model, points: Points) -> Model:
    after = suffer_harm(model.harm, points, model.health, model.injuries)
    return replace(
        model,
        harm=after.harm,
        injuries=after.injuries,
        incapacitated=model.incapacitated or after.incapacitated,
        suffered=model.suffered + points,
    )


def patch_up(model: Model) -> Model:
    harm = harm_after_patch_up(model.harm)
    removed = 0 if is_hurt(model) else model.harm - harm
    return replace(model, harm=harm, patched=model.patched + removed)


fight = machine(start=unharmed_model, steps=[take_a_hit, patch_up])


@always(fight)
def harm_never_exceeds_three(model: Model) -> bool:
    """Whatever hits and Patch Up actions follow one another, Harm stays between 0 and 3."""
    return 0 <= model.harm <= 3


@always(fight, given=[harm_never_exceeds_three])
def no_harm_goes_missing(model: Model) -> bool:
    """Until its first injury, a model's Harm is what it has suffered less what it has patched up."""
    return is_hurt(model) or model.harm == model.suffered - model.patched


@always(fight, given=[harm_never_exceeds_three, no_harm_goes_missing])
def an_injury_takes_four_harm(model: Model) -> bool:
    """To injure or incapacitate an unharmed model takes 4 Harm, plus all that it patches up first."""
    return not is_hurt(model) or model.suffered >= 4 + model.patched


@possible
def the_fourth_harm_can_incapacitate(health: Health) -> bool:
    """The fourth point of Harm does not always injure: it can incapacitate at once."""
    after = suffer_harm(harm=3, points=1, health=health, injuries=0)
    return after.incapacitated and after.injuries == 0
