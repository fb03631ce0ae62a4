"""What every legal activation has in common."""

from dataclasses import dataclass, replace

from aswritten import assume, invariant, possible, reading
from rules.activation.actions import Action, Plan, Verdict
from rules.activation.movement import Distance, greatest_travel
from rules.activation.phase import Count
from rules.activation.restrictions import LoneReload
from rules.activation.sequences import may_take_actions
from rules.activation.shooting import MovingTwice, hit_modifier, movement_penalty, stationary_bonus


@dataclass(frozen=True)
class Activation:
    actions: Plan
    starts_engaged: bool
    pistols_end_melee: bool
    psychic_powers: Count
    ability_uses: Count
    acted_in_earlier_phase: bool


def is_legal(activation: Activation) -> bool:
    verdict = may_take_actions(
        activation.actions,
        activation.starts_engaged,
        activation.pistols_end_melee,
        activation.psychic_powers,
        activation.ability_uses,
        activation.acted_in_earlier_phase,
    )
    return verdict is Verdict.ALLOWED


def shoots_at(actions: Plan, modifier: int) -> bool:
    return any(
        action is Action.SHOOT and hit_modifier(actions[:position]) == modifier
        for position, action in enumerate(actions)
    )


@invariant
def shooting_twice_takes_the_whole_activation(activation: Activation) -> bool:
    """The only way to Shoot twice is Shoot, Reload, Shoot."""
    assume(is_legal(activation))
    actions = activation.actions
    return actions.count(Action.SHOOT) < 2 or actions == (Action.SHOOT, Action.RELOAD, Action.SHOOT)


@invariant
def only_move_move_shoot_is_penalised(activation: Activation) -> bool:
    """A unit Shoots at -2 in Move, Move, Shoot and in no other activation."""
    assume(reading(MovingTwice) is MovingTwice.ONLY_MOVE_ACTIONS and is_legal(activation))
    actions = activation.actions
    return shoots_at(actions, -2) == (actions == (Action.MOVE, Action.MOVE, Action.SHOOT))


@invariant
def two_moves_before_a_shot_are_consecutive(activation: Activation) -> bool:
    """Any two Moves before a Shoot are in a row, and so bring the -2."""
    assume(is_legal(activation))
    actions = activation.actions
    return all(
        hit_modifier(actions[:position]) == -2
        for position, action in enumerate(actions)
        if action is Action.SHOOT and actions[:position].count(Action.MOVE) == 2
    )


@invariant
def bonus_and_penalty_never_combine(activation: Activation) -> bool:
    """No activation earns both the +2 and the -2, and one that Shoots twice earns neither."""
    assume(is_legal(activation))
    actions = activation.actions
    earned = int(stationary_bonus(actions) != 0) + int(movement_penalty(actions) != 0)
    return earned <= (0 if actions.count(Action.SHOOT) == 2 else 1)


@invariant
def opening_actions_exclude_each_other(activation: Activation) -> bool:
    """Stay Stationary, Reinforce and Retreat never share an activation."""
    assume(is_legal(activation))
    openers = (Action.STAY_STATIONARY, Action.REINFORCE, Action.RETREAT)
    return sum(1 for action in activation.actions if action in openers) <= 1


@invariant
def a_stationary_unit_never_moves(activation: Activation, movement_value: Distance) -> bool:
    """An activation with Stay Stationary has no movement at all, not even a Retreat."""
    assume(is_legal(activation))
    actions = activation.actions
    return Action.STAY_STATIONARY not in actions or greatest_travel(actions, movement_value) == 0


@invariant
def travel_is_at_most_triple(activation: Activation, movement_value: Distance) -> bool:
    """A unit covers at most triple its movement value; beyond double, it only Moves and Charges."""
    assume(is_legal(activation))
    actions = activation.actions
    travel = greatest_travel(actions, movement_value)
    flat_out = len(actions) == 3 and actions.count(Action.MOVE) == 2 and Action.CHARGE in actions
    return travel <= (3 * movement_value if flat_out else 2 * movement_value)


@invariant
def melee_actions_need_an_engaged_start(activation: Activation) -> bool:
    """A unit that starts unengaged never Shoots in Melee or Retreats, not even after a Charge."""
    assume(is_legal(activation))
    actions = activation.actions
    return activation.starts_engaged or not (Action.SHOOT_IN_MELEE in actions or Action.RETREAT in actions)


@invariant
def a_unit_may_stop_at_any_point(activation: Activation) -> bool:
    """A legal activation stays legal if the unit stops early."""
    assume(reading(LoneReload) is LoneReload.ALLOWED and is_legal(activation))
    return all(is_legal(replace(activation, actions=activation.actions[:length])) for length in range(3))


@possible
def two_moves_and_a_shot_without_penalty(activation: Activation) -> bool:
    """Two Moves and a Shoot need not mean -2: the unit can Move, Shoot, Move."""
    actions = activation.actions
    return is_legal(activation) and actions.count(Action.MOVE) == 2 and shoots_at(actions, 0)


@possible
def travel_beyond_double_movement(activation: Activation, movement_value: Distance) -> bool:
    """A unit can cover more than double its movement value: Move, Move, Charge."""
    assume(movement_value >= 1)
    return is_legal(activation) and greatest_travel(activation.actions, movement_value) > 2 * movement_value


@possible
def one_action_three_times(activation: Activation) -> bool:
    """A unit with enough powers or abilities can spend its whole activation on the same action."""
    return is_legal(activation) and any(
        activation.actions.count(action) == 3 for action in activation.actions
    )
