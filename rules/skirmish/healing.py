"""One model's Harm and injuries, through hits and Patch Up actions."""

from dataclasses import dataclass, replace

from aswritten import assume, because, procedure

from .actions import Action, ActionVerdict, may_take_action
from .fatigue import Fatigue
from .harm import Harm, Health, Injuries, Points, harm_after_patch_up, suffer_harm


@dataclass(frozen=True)
class Patient:
    harm: Points
    injuries: Injuries
    incapacitated: bool
    engaged: bool
    patched_this_turn: bool
    health: Health


def field_a_model(health: Health, harm: Harm = 0, injuries: Injuries = 0, engaged: bool = False) -> Patient:
    because("skirmish:zusaetzlicher-schaden.1")
    return Patient(harm, injuries, False, engaged, False, health)


def take_a_hit(patient: Patient, points: Points) -> Patient:
    because("skirmish:zusaetzlicher-schaden.1")
    after = suffer_harm(patient.harm, points, patient.health, patient.injuries)
    return replace(patient, harm=after.harm, injuries=after.injuries, incapacitated=after.incapacitated)


def may_patch_up(patient: Patient, fatigue: Fatigue) -> bool:
    times = int(patient.patched_this_turn)
    verdict = may_take_action(Action.PATCH_UP, fatigue, patient.engaged, times, False, False, True)
    return verdict is ActionVerdict.ALLOWED


def patch_up(patient: Patient, fatigue: Fatigue) -> Patient:
    because("skirmish:selbstversorgung.1")
    assume(may_patch_up(patient, fatigue))
    return replace(patient, harm=harm_after_patch_up(patient.harm), patched_this_turn=True)


def enter_or_leave_melee(patient: Patient) -> Patient:
    because("skirmish:selbstversorgung.1")
    return replace(patient, engaged=not patient.engaged)


def wait_for_next_turn(patient: Patient) -> Patient:
    because("skirmish:aktions-limit.1")
    return replace(patient, patched_this_turn=False)


def is_incapacitated(patient: Patient) -> bool:
    return patient.incapacitated


harm_and_healing = procedure(
    "skirmish:zusaetzlicher-schaden.1",
    "skirmish:selbstversorgung.1",
    "skirmish:aktions-limit.1",
    start=field_a_model,
    steps=[take_a_hit, patch_up, enter_or_leave_melee, wait_for_next_turn],
    until=is_incapacitated,
)
