"""How fast a model with 3 Harm can be rid of it."""

from dataclasses import dataclass, replace

from aswritten import always, assume, machine, possible
from rules.skirmish.actions import Action, ActionVerdict, Times, may_take_action
from rules.skirmish.fatigue import Fatigue
from rules.skirmish.harm import Harm, harm_after_patch_up


@dataclass(frozen=True)
class Patient:
    harm: Harm
    engaged: bool
    turns: int
    times_this_turn: Times


def badly_harmed_model(engaged: bool) -> Patient:
    return Patient(harm=3, engaged=engaged, turns=1, times_this_turn=0)


def try_to_patch_up(patient: Patient, fatigue: Fatigue, fast_weapon: bool, same_weapon: bool) -> Patient:
    verdict = may_take_action(
        Action.PATCH_UP,
        fatigue,
        patient.engaged,
        patient.times_this_turn,
        fast_weapon,
        same_weapon,
        base_rules_allow=True,
    )
    assume(verdict is ActionVerdict.ALLOWED)
    return replace(
        patient, harm=harm_after_patch_up(patient.harm), times_this_turn=patient.times_this_turn + 1
    )


def enter_or_leave_melee(patient: Patient) -> Patient:
    return replace(patient, engaged=not patient.engaged)


def wait_for_next_turn(patient: Patient) -> Patient:
    return replace(patient, turns=patient.turns + 1, times_this_turn=0)


recovery = machine(
    start=badly_harmed_model, steps=[try_to_patch_up, enter_or_leave_melee, wait_for_next_turn]
)


@always(recovery)
def clearing_three_harm_takes_two_turns(patient: Patient) -> bool:
    """Patch Up cannot clear 3 Harm in fewer than two turns."""
    return patient.harm > 0 or patient.turns >= 2


@always(recovery)
def nobody_patches_up_in_melee(before: Patient, after: Patient) -> bool:
    """An engaged model never patches up any Harm."""
    return not before.engaged or after.harm == before.harm


@possible(recovery)
def two_turns_can_clear_three_harm(patient: Patient) -> bool:
    """Two turns are enough to clear 3 Harm."""
    return patient.harm == 0 and patient.turns == 2
