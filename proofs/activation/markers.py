"""One unit over any number of phases. Powers, abilities and Reinforce neither move it nor let it shoot."""

from dataclasses import dataclass, replace

from aswritten import always, assume, invariant, machine, possible
from rules.activation.actions import Action
from rules.activation.markers import Attack, markers_after_action, markers_after_attack
from rules.activation.phase import ActivationVerdict, may_activate
from rules.activation.reaction import Moment, ReactionVerdict, may_react

from .sequences import Activation, is_legal


@dataclass(frozen=True)
class History:
    in_cover: bool = False
    defending: bool = False
    already_activated: bool = False
    moved_since_taking_cover: bool = False
    took_cover_this_phase: bool = False
    defend_actions: int = 0
    reactions: int = 0
    volleys_this_phase: int = 0


def after_action(unit: History, action: Action, changes_position: bool) -> History:
    markers = markers_after_action(action, changes_position, unit.in_cover, unit.defending)
    moves = changes_position and action in (Action.MOVE, Action.CHARGE, Action.RETREAT)
    takes_cover = action is Action.TAKE_COVER
    return replace(
        unit,
        in_cover=markers.in_cover,
        defending=markers.defending,
        moved_since_taking_cover=moves or (unit.moved_since_taking_cover and not takes_cover),
        took_cover_this_phase=unit.took_cover_this_phase or takes_cover,
        defend_actions=unit.defend_actions + int(action is Action.DEFEND),
        volleys_this_phase=unit.volleys_this_phase + int(action in (Action.SHOOT, Action.SHOOT_IN_MELEE)),
    )


def deploy() -> History:
    return History()


def be_activated(unit: History, activation: Activation, changes_position: tuple[bool, bool, bool]) -> History:
    assume(may_activate(unit.already_activated, False, True) is ActivationVerdict.ALLOWED)
    assume(is_legal(activation))
    for position, action in enumerate(activation.actions):
        unit = after_action(unit, action, changes_position[position])
    return replace(unit, already_activated=True)


def be_attacked(unit: History, attack: Attack, fires_back: bool) -> History:
    allowed = may_react(unit.defending, attack, True, True, Moment.RIGHT_AFTER) is ReactionVerdict.ALLOWED
    volleys = int(allowed and fires_back)
    markers = markers_after_attack(attack, unit.in_cover, unit.defending)
    return replace(
        unit,
        in_cover=markers.in_cover,
        defending=markers.defending,
        reactions=unit.reactions + volleys,
        volleys_this_phase=unit.volleys_this_phase + volleys,
    )


def begin_a_new_phase(unit: History) -> History:
    return replace(unit, already_activated=False, took_cover_this_phase=False, volleys_this_phase=0)


battle = machine(start=deploy, steps=[be_activated, be_attacked, begin_a_new_phase])


@always(battle)
def cover_never_travels(unit: History) -> bool:
    """A unit in cover still stands where it last took cover, however many phases have passed."""
    return not (unit.in_cover and unit.moved_since_taking_cover)


@always(battle)
def each_reaction_needs_its_own_defend(unit: History) -> bool:
    """Over a whole game, a unit never gives defensive fire more often than it has taken Defend."""
    return unit.reactions + int(unit.defending) <= unit.defend_actions


@possible(battle)
def three_volleys_in_one_phase(unit: History) -> bool:
    """A unit can fire three times in a phase, counting its defensive fire."""
    return unit.volleys_this_phase == 3


@possible(battle)
def cover_outlasts_shooting_and_phases(unit: History) -> bool:
    """A unit can shoot in a later phase and still be in the cover that it took."""
    from_an_earlier_phase = unit.in_cover and not unit.took_cover_this_phase
    return from_an_earlier_phase and unit.volleys_this_phase > 0 and unit.reactions == 0


@invariant
def only_movement_ends_cover(action: Action, changes_position: bool, attack: Attack, defending: bool) -> bool:
    """Only a Move, Charge or Retreat ends cover: neither shooting nor being attacked does."""
    moves = action in (Action.MOVE, Action.CHARGE, Action.RETREAT)
    after_acting = markers_after_action(action, changes_position, True, defending)
    return (moves or after_acting.in_cover) and markers_after_attack(attack, True, defending).in_cover
