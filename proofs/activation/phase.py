"""One action phase between armies of any size."""

from dataclasses import dataclass, replace

from aswritten import always, assume, machine
from rules.activation.phase import Count, Side, Turn, whose_turn

from .sequences import Activation, is_legal


@dataclass(frozen=True)
class Phase:
    starter: Side
    last_side: Side | None
    attacker_units: Count
    defender_units: Count
    units: Count
    activations: Count
    actions_taken: Count
    lead: int
    """The starter's activations less the other side's."""


def turn_in(phase: Phase) -> Turn:
    return whose_turn(phase.last_side, phase.starter, phase.attacker_units, phase.defender_units)


def open_the_phase(starter: Side, attacker_units: Count, defender_units: Count) -> Phase:
    units = attacker_units + defender_units
    return Phase(starter, None, attacker_units, defender_units, units, activations=0, actions_taken=0, lead=0)


def activate_a_unit(phase: Phase, activation: Activation) -> Phase:
    turn = turn_in(phase)
    assume(turn is not Turn.PHASE_IS_OVER and is_legal(activation))
    side = Side.ATTACKER if turn is Turn.ATTACKER else Side.DEFENDER
    return replace(
        phase,
        last_side=side,
        attacker_units=phase.attacker_units - int(side is Side.ATTACKER),
        defender_units=phase.defender_units - int(side is Side.DEFENDER),
        activations=phase.activations + 1,
        actions_taken=phase.actions_taken + len(activation.actions),
        lead=phase.lead + (1 if side is phase.starter else -1),
    )


action_phase = machine(start=open_the_phase, steps=[activate_a_unit])


@always(action_phase)
def each_activation_uses_up_a_unit(phase: Phase) -> bool:
    """The activations so far and the units still waiting add up to the units on the table."""
    return phase.activations + phase.attacker_units + phase.defender_units == phase.units


@always(action_phase)
def at_most_three_actions_per_activation(phase: Phase) -> bool:
    """There are never more than three actions for each activation."""
    return phase.actions_taken <= 3 * phase.activations


@always(action_phase, given=[each_activation_uses_up_a_unit, at_most_three_actions_per_activation])
def every_phase_ends(phase: Phase) -> bool:
    """A phase is over after at most one activation and three actions for each unit."""
    over = turn_in(phase) is Turn.PHASE_IS_OVER
    return (over or phase.activations < phase.units) and phase.actions_taken <= 3 * phase.units


@always(action_phase)
def the_starter_leads_by_at_most_one(phase: Phase) -> bool:
    """While both sides have units waiting, the starter is 1 activation ahead after its own, else level."""
    if phase.attacker_units == 0 or phase.defender_units == 0:
        return True
    return phase.lead == (1 if phase.last_side is phase.starter else 0)
