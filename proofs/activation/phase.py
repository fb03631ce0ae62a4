"""The action phase between armies of any size, with its activations and actions counted."""

from dataclasses import dataclass, replace

from aswritten import always, machine
from rules.activation import action_phase as played
from rules.activation.action_phase import Phase, Stage, active
from rules.activation.actions import Action
from rules.activation.movement import Distance
from rules.activation.phase import Count, Roll, RollOff, Side


@dataclass(frozen=True)
class Tally:
    phase: Phase
    units: int
    """Those that have been activated or still wait."""
    activations: int = 0
    actions_taken: int = 0
    lead: int = 0
    """The starter's activations less the other side's."""


@dataclass(frozen=True)
class Situation:
    """Whatever an action can ask about the table."""

    distance: Distance
    room: Distance
    safest_spot: Distance
    models_touching: Count
    models: Count
    target_defending: bool
    pistols_end_melee: bool


def open_the_phase(attacker_units: Count, defender_units: Count) -> Tally:
    return Tally(played.open_the_phase(attacker_units, defender_units), attacker_units + defender_units)


def roll_for_the_start(tally: Tally, attacker_roll: Roll, defender_roll: Roll, on_a_tie: RollOff) -> Tally:
    phase = played.roll_for_the_start(tally.phase, attacker_roll, defender_roll, on_a_tie)
    return replace(tally, phase=phase)


def activate_a_unit(
    tally: Tally,
    movement_value: Distance,
    starts_engaged: bool,
    in_cover: bool,
    defending: bool,
    psychic_powers: Count,
    ability_uses: Count,
    acted_in_earlier_phase: bool,
    already_activated: bool,
) -> Tally:
    phase = played.activate_a_unit(
        tally.phase,
        movement_value,
        starts_engaged,
        in_cover,
        defending,
        psychic_powers,
        ability_uses,
        acted_in_earlier_phase,
        already_activated,
    )
    lead = tally.lead + (1 if phase.side is phase.starter else -1)
    return replace(tally, phase=phase, activations=tally.activations + 1, lead=lead)


def take_an_action(tally: Tally, action: Action, situation: Situation) -> Tally:
    phase = tally.phase
    match action:
        case Action.MOVE:
            phase = played.move(phase, situation.distance)
        case Action.STAY_STATIONARY:
            phase = played.stay_stationary(phase)
        case Action.SHOOT:
            phase = played.shoot(phase, situation.target_defending)
        case Action.SHOOT_IN_MELEE:
            phase = played.shoot_in_melee(phase, situation.pistols_end_melee)
        case Action.CAST:
            phase = played.cast_a_power(phase)
        case Action.RELOAD:
            phase = played.reload(phase)
        case Action.TAKE_COVER:
            phase = played.take_cover(phase, situation.models_touching, max(situation.models, 1))
        case Action.CHARGE:
            phase = played.charge(phase, situation.distance, situation.target_defending)
        case Action.DEFEND:
            phase = played.defend(phase)
        case Action.RETREAT:
            phase = played.retreat(phase, situation.distance, situation.room, situation.safest_spot)
        case Action.USE_ABILITY:
            phase = played.use_an_ability(phase)
        case Action.REINFORCE:
            phase = played.reinforce(phase)
    return replace(tally, phase=phase, actions_taken=tally.actions_taken + 1)


def give_defensive_fire(tally: Tally, target_stayed_stationary: bool) -> Tally:
    return replace(tally, phase=played.give_defensive_fire(tally.phase, target_stayed_stationary))


def hold_fire(tally: Tally) -> Tally:
    return replace(tally, phase=played.hold_fire(tally.phase))


def end_the_activation(tally: Tally) -> Tally:
    return replace(tally, phase=played.end_the_activation(tally.phase))


def lose_waiting_units(tally: Tally, attacker_loses: Count, defender_loses: Count) -> Tally:
    phase = played.lose_waiting_units(tally.phase, attacker_loses, defender_loses)
    return replace(tally, phase=phase, units=tally.units - attacker_loses - defender_loses)


counted_phase = machine(
    start=open_the_phase,
    steps=[
        roll_for_the_start,
        activate_a_unit,
        take_an_action,
        give_defensive_fire,
        hold_fire,
        end_the_activation,
        lose_waiting_units,
    ],
)


def is_acting(phase: Phase) -> bool:
    return phase.stage in (Stage.ACTIONS, Stage.DEFENSIVE_FIRE)


@always(played.action_phase)
def only_an_activated_unit_acts(phase: Phase) -> bool:
    """A unit is active from its activation until that ends, and at no other time."""
    if phase.unit is not None:
        return phase.stage is Stage.ACTIONS or (is_acting(phase) and len(phase.unit.actions) > 0)
    waiting = phase.attacker_units if phase.side is Side.ATTACKER else phase.defender_units
    return not is_acting(phase) and (phase.stage is not Stage.NEXT_UNIT or waiting > 0)


@always(counted_phase)
def the_side_to_play_has_a_unit(tally: Tally) -> bool:
    """Once the roll-off is decided, a side is asked to activate a unit only if it has one waiting."""
    phase = tally.phase
    if phase.stage is Stage.ROLL_OFF:
        return phase.side is None and tally.lead == 0
    waiting = phase.attacker_units if phase.side is Side.ATTACKER else phase.defender_units
    has_a_turn = phase.side is not None and phase.starter is not None
    return phase.stage is Stage.OVER or (has_a_turn and (is_acting(phase) or waiting > 0))


@always(counted_phase, given=[the_side_to_play_has_a_unit])
def each_activation_uses_up_a_unit(tally: Tally) -> bool:
    """The activations so far and the units still waiting add up to the units on the table."""
    return tally.activations + tally.phase.attacker_units + tally.phase.defender_units == tally.units


@always(counted_phase, given=[the_side_to_play_has_a_unit])
def at_most_three_actions_per_activation(tally: Tally) -> bool:
    """There are never more than three actions for each activation."""
    unused = 3 - len(active(tally.phase).actions) if is_acting(tally.phase) else 0
    return tally.actions_taken + unused <= 3 * tally.activations


@always(counted_phase, given=[each_activation_uses_up_a_unit, at_most_three_actions_per_activation])
def every_phase_ends(tally: Tally) -> bool:
    """A phase is over after at most one activation and three actions for each unit."""
    another_follows = tally.phase.stage is Stage.NEXT_UNIT
    return tally.activations + another_follows <= tally.units and tally.actions_taken <= 3 * tally.units


@always(counted_phase, given=[the_side_to_play_has_a_unit])
def the_starter_leads_by_at_most_one(tally: Tally) -> bool:
    """While both sides have units waiting, the starter is 1 activation ahead after its own, else level."""
    phase = tally.phase
    if phase.attacker_units == 0 or phase.defender_units == 0 or phase.side is None:
        return True
    starter_went_last = (phase.side is phase.starter) == is_acting(phase)
    return tally.lead == (1 if starter_went_last else 0)
