"""Harm over any sequence of hits and Patch Up actions."""

from dataclasses import dataclass, replace

from aswritten import always, machine, possible
from rules.skirmish import healing as played
from rules.skirmish.fatigue import Fatigue
from rules.skirmish.harm import Health, Points, suffer_harm
from rules.skirmish.healing import Patient


@dataclass(frozen=True)
class Chart:
    patient: Patient
    suffered: int
    patched: int
    """Harm removed before the first injury."""


def is_hurt(chart: Chart) -> bool:
    return chart.patient.injuries > 0 or chart.patient.incapacitated


def unharmed_model(health: Health) -> Chart:
    return Chart(played.field_a_model(health), suffered=0, patched=0)


def take_a_hit(chart: Chart, points: Points) -> Chart:
    return replace(chart, patient=played.take_a_hit(chart.patient, points), suffered=chart.suffered + points)


def patch_up(chart: Chart, fatigue: Fatigue) -> Chart:
    patient = played.patch_up(chart.patient, fatigue)
    removed = 0 if is_hurt(chart) else chart.patient.harm - patient.harm
    return replace(chart, patient=patient, patched=chart.patched + removed)


def enter_or_leave_melee(chart: Chart) -> Chart:
    return replace(chart, patient=played.enter_or_leave_melee(chart.patient))


def wait_for_next_turn(chart: Chart) -> Chart:
    return replace(chart, patient=played.wait_for_next_turn(chart.patient))


def is_incapacitated(chart: Chart) -> bool:
    return played.is_incapacitated(chart.patient)


fight = machine(
    start=unharmed_model,
    steps=[take_a_hit, patch_up, enter_or_leave_melee, wait_for_next_turn],
    until=is_incapacitated,
)


@always(fight)
def harm_never_exceeds_three(chart: Chart) -> bool:
    """Whatever hits and Patch Up actions follow one another, Harm stays between 0 and 3."""
    return 0 <= chart.patient.harm <= 3


@always(fight, given=[harm_never_exceeds_three])
def no_harm_goes_missing(chart: Chart) -> bool:
    """Until its first injury, a model's Harm is what it has suffered less what it has patched up."""
    return is_hurt(chart) or chart.patient.harm == chart.suffered - chart.patched


@always(fight, given=[harm_never_exceeds_three, no_harm_goes_missing])
def an_injury_takes_four_harm(chart: Chart) -> bool:
    """To injure or incapacitate an unharmed model takes 4 Harm, plus all that it patches up first."""
    return not is_hurt(chart) or chart.suffered >= 4 + chart.patched


@possible
def the_fourth_harm_can_incapacitate(health: Health) -> bool:
    """The fourth point of Harm does not always injure: it can incapacitate at once."""
    after = suffer_harm(harm=3, points=1, health=health, injuries=0)
    return after.incapacitated and after.injuries == 0
