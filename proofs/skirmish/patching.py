"""How fast a model with 3 Harm can be rid of it."""

from dataclasses import dataclass, replace

from aswritten import always, machine, possible
from rules.skirmish import healing as played
from rules.skirmish.fatigue import Fatigue
from rules.skirmish.harm import Health
from rules.skirmish.healing import Patient


@dataclass(frozen=True)
class Recovery:
    patient: Patient
    turns: int


def badly_harmed_model(health: Health, engaged: bool) -> Recovery:
    return Recovery(played.field_a_model(health, harm=3, engaged=engaged), turns=1)


def patch_up(recovery: Recovery, fatigue: Fatigue) -> Recovery:
    return replace(recovery, patient=played.patch_up(recovery.patient, fatigue))


def enter_or_leave_melee(recovery: Recovery) -> Recovery:
    return replace(recovery, patient=played.enter_or_leave_melee(recovery.patient))


def wait_for_next_turn(recovery: Recovery) -> Recovery:
    return Recovery(played.wait_for_next_turn(recovery.patient), recovery.turns + 1)


recovering = machine(start=badly_harmed_model, steps=[patch_up, enter_or_leave_melee, wait_for_next_turn])


@always(recovering)
def clearing_three_harm_takes_two_turns(recovery: Recovery) -> bool:
    """Patch Up cannot clear 3 Harm in fewer than two turns."""
    least = 1 if recovery.patient.patched_this_turn else 3
    harm = recovery.patient.harm
    return harm <= 3 and (recovery.turns >= 2 or (recovery.turns == 1 and harm >= least))


@always(recovering, given=[clearing_three_harm_takes_two_turns])
def nobody_patches_up_in_melee(before: Recovery, after: Recovery) -> bool:
    """An engaged model never patches up any Harm."""
    return not before.patient.engaged or after.patient.harm == before.patient.harm


@possible(recovering)
def two_turns_can_clear_three_harm(recovery: Recovery) -> bool:
    """Two turns are enough to clear 3 Harm."""
    return recovery.patient.harm == 0 and recovery.turns == 2
