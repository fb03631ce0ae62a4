"""One unit over any number of phases. Powers, abilities and Reinforce neither move it nor let it shoot."""

from dataclasses import dataclass, replace

from aswritten import always, invariant, machine, possible
from rules.activation import battle as played
from rules.activation.actions import Action, Actions
from rules.activation.battle import MarkedUnit
from rules.activation.markers import Attack, markers_after_action, markers_after_attack
from rules.activation.phase import Count


@dataclass(frozen=True)
class History:
    unit: MarkedUnit
    moved_since_taking_cover: bool = False
    took_cover_this_phase: bool = False
    defend_actions: int = 0
    reactions: int = 0
    volleys_this_phase: int = 0


def counting(history: History, action: Action, on_the_spot: bool) -> History:
    moves = not on_the_spot and action in (Action.MOVE, Action.CHARGE, Action.RETREAT)
    takes_cover = action is Action.TAKE_COVER
    return replace(
        history,
        moved_since_taking_cover=moves or (history.moved_since_taking_cover and not takes_cover),
        took_cover_this_phase=history.took_cover_this_phase or takes_cover,
        defend_actions=history.defend_actions + int(action is Action.DEFEND),
        volleys_this_phase=history.volleys_this_phase + int(action in (Action.SHOOT, Action.SHOOT_IN_MELEE)),
    )


def deploy() -> History:
    return History(played.deploy())


def be_activated(
    history: History,
    actions: Actions,
    starts_engaged: bool,
    pistols_end_melee: bool,
    psychic_powers: Count,
    ability_uses: Count,
    acted_in_earlier_phase: bool,
    on_the_spot: tuple[bool, bool, bool],
) -> History:
    unit = played.be_activated(
        history.unit,
        actions,
        starts_engaged,
        pistols_end_melee,
        psychic_powers,
        ability_uses,
        acted_in_earlier_phase,
        on_the_spot,
    )
    for action, stays in zip(actions, on_the_spot):
        history = counting(history, action, stays)
    return replace(history, unit=unit)


def be_attacked(history: History, attack: Attack) -> History:
    unit = played.be_attacked(history.unit, attack)
    return replace(
        history,
        unit=unit,
        reactions=history.reactions + unit.fires_back,
        volleys_this_phase=history.volleys_this_phase + unit.fires_back,
    )


def begin_a_new_phase(history: History) -> History:
    unit = played.begin_a_new_phase(history.unit)
    return replace(history, unit=unit, took_cover_this_phase=False, volleys_this_phase=0)


battle = machine(start=deploy, steps=[be_activated, be_attacked, begin_a_new_phase])


@always(battle)
def cover_never_travels(history: History) -> bool:
    """A unit in cover still stands where it last took cover, however many phases have passed."""
    return not (history.unit.in_cover and history.moved_since_taking_cover)


@always(battle)
def each_reaction_needs_its_own_defend(history: History) -> bool:
    """Over a whole game, a unit never gives defensive fire more often than it has taken Defend."""
    return history.reactions + int(history.unit.defending) <= history.defend_actions


@possible(battle)
def three_volleys_in_one_phase(history: History) -> bool:
    """A unit can fire three times in a phase, counting its defensive fire."""
    return history.volleys_this_phase == 3


@possible(battle)
def cover_outlasts_shooting_and_phases(history: History) -> bool:
    """A unit can shoot in a later phase and still be in the cover that it took."""
    from_an_earlier_phase = history.unit.in_cover and not history.took_cover_this_phase
    return from_an_earlier_phase and history.volleys_this_phase > 0 and history.reactions == 0


@invariant
def only_movement_ends_cover(action: Action, changes_position: bool, attack: Attack, defending: bool) -> bool:
    """Only a Move, Charge or Retreat ends cover: neither shooting nor being attacked does."""
    moves = action in (Action.MOVE, Action.CHARGE, Action.RETREAT)
    after_acting = markers_after_action(action, changes_position, True, defending)
    return (moves or after_acting.in_cover) and markers_after_attack(attack, True, defending).in_cover
