"""The action phase, step by step: the roll-off, then each unit's activation, action by action."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Ge

from aswritten import NotInText, assume, because, procedure

from .actions import Action, Actions, Verdict, actions_left
from .markers import Attack, markers_after_action, may_take_cover
from .movement import Distance, RetreatVerdict, may_charge, may_move, may_retreat
from .phase import ActivationVerdict, Count, Roll, RollOff, Side, Turn, may_activate, roll_off, whose_turn
from .reaction import Moment, ReactionVerdict, may_react
from .restrictions import is_engaged, is_stray_reload
from .sequences import may_take_action
from .shooting import hit_modifier, pistol_hit_modifier, reaction_hit_modifier


class Stage(Enum):
    ROLL_OFF = auto()
    NEXT_UNIT = auto()
    ACTIONS = auto()
    DEFENSIVE_FIRE = auto()
    OVER = auto()


@dataclass(frozen=True)
class ActiveUnit:
    actions: Actions
    actions_left: Count
    engaged: bool
    in_cover: bool
    defending: bool
    movement_value: Distance
    starts_engaged: bool
    pistols_end_melee: bool
    psychic_powers: Count
    ability_uses: Count
    acted_in_earlier_phase: bool


@dataclass(frozen=True)
class Phase:
    stage: Stage
    side: Side | None
    to_hit: int | None
    """The modifier for the shots that the last step fired."""
    attacker_units: Count
    defender_units: Count
    starter: Side | None
    unit: ActiveUnit | None


NO_UNIT = ActiveUnit((), 0, False, False, False, Fraction(0), False, False, 0, 0, False)


def active(phase: Phase) -> ActiveUnit:
    return NO_UNIT if phase.unit is None else phase.unit


def verdict_on(action: Action, unit: ActiveUnit) -> Verdict:
    return may_take_action(
        action,
        unit.actions,
        unit.starts_engaged,
        unit.pistols_end_melee,
        unit.psychic_powers,
        unit.ability_uses,
        unit.acted_in_earlier_phase,
    )


def may(phase: Phase, action: Action) -> bool:
    return verdict_on(action, active(phase)) is Verdict.ALLOWED


def after(phase: Phase, action: Action, changes_position: bool = False, to_hit: int | None = None) -> Phase:
    """Return the phase once the active unit has taken this action."""
    unit = active(phase)
    actions = (*unit.actions, action)
    markers = markers_after_action(action, changes_position, unit.in_cover, unit.defending)
    unit = replace(
        unit,
        actions=actions,
        actions_left=actions_left(actions),
        engaged=is_engaged(actions, unit.starts_engaged, unit.pistols_end_melee),
        in_cover=markers.in_cover,
        defending=markers.defending,
    )
    return replace(phase, unit=unit, to_hit=to_hit)


def against(phase: Phase, attack: Attack, target_defending: bool) -> Phase:
    """Return the phase, held up if the target of this attack may give defensive fire."""
    verdict = may_react(target_defending, attack, True, True, Moment.RIGHT_AFTER)
    return replace(phase, stage=Stage.DEFENSIVE_FIRE) if verdict is ReactionVerdict.ALLOWED else phase


def next_turn(phase: Phase, starter: Side) -> Phase:
    turn = whose_turn(phase.side, starter, phase.attacker_units, phase.defender_units)
    if turn is Turn.PHASE_IS_OVER:
        return Phase(Stage.OVER, None, None, phase.attacker_units, phase.defender_units, starter, None)
    side = Side.ATTACKER if turn is Turn.ATTACKER else Side.DEFENDER
    return Phase(Stage.NEXT_UNIT, side, None, phase.attacker_units, phase.defender_units, starter, None)


def open_the_phase(attacker_units: Count, defender_units: Count) -> Phase:
    because("activation:aktionsphase.1")
    return Phase(Stage.ROLL_OFF, None, None, attacker_units, defender_units, None, None)


def roll_for_the_start(
    phase: Phase, attacker_roll: Roll, defender_roll: Roll, on_a_tie: Annotated[RollOff, NotInText]
) -> Phase:
    because("activation:aktionsphase.1")
    assume(phase.stage is Stage.ROLL_OFF)
    outcome = roll_off(attacker_roll, defender_roll, on_a_tie)
    if outcome is RollOff.ROLL_AGAIN:
        return phase
    return next_turn(phase, Side.ATTACKER if outcome is RollOff.ATTACKER_STARTS else Side.DEFENDER)


def activate_a_unit(
    phase: Phase,
    movement_value: Distance,
    starts_engaged: bool = False,
    in_cover: bool = False,
    defending: bool = False,
    psychic_powers: Count = 0,
    ability_uses: Count = 0,
    acted_in_earlier_phase: bool = False,
    already_activated: bool = False,
) -> Phase:
    because("activation:aktionsphase.1")
    assume(phase.stage is Stage.NEXT_UNIT)
    assume(may_activate(already_activated, False, True) is ActivationVerdict.ALLOWED)
    unit = ActiveUnit(
        actions=(),
        actions_left=actions_left(()),
        engaged=starts_engaged,
        in_cover=in_cover,
        defending=defending,
        movement_value=movement_value,
        starts_engaged=starts_engaged,
        pistols_end_melee=False,
        psychic_powers=psychic_powers,
        ability_uses=ability_uses,
        acted_in_earlier_phase=acted_in_earlier_phase,
    )
    if phase.side is Side.ATTACKER:
        return replace(phase, stage=Stage.ACTIONS, unit=unit, attacker_units=max(phase.attacker_units - 1, 0))
    return replace(phase, stage=Stage.ACTIONS, unit=unit, defender_units=max(phase.defender_units - 1, 0))


def move(phase: Phase, distance: Distance) -> Phase:
    because("activation:bewegen.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.MOVE))
    assume(may_move(distance, active(phase).movement_value))
    return after(phase, Action.MOVE, changes_position=distance > 0)


def stay_stationary(phase: Phase) -> Phase:
    because("activation:stationaer-bleiben.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.STAY_STATIONARY))
    return after(phase, Action.STAY_STATIONARY)


def shoot(phase: Phase, target_defending: bool = False) -> Phase:
    because("activation:schiessen.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.SHOOT))
    fired = after(phase, Action.SHOOT, to_hit=hit_modifier(active(phase).actions))
    return against(fired, Attack.OTHER_ATTACK, target_defending)


def shoot_in_melee(phase: Phase, pistols_end_melee: bool) -> Phase:
    because("activation:schiessen-im-nahkampf.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.SHOOT_IN_MELEE))
    unit = replace(active(phase), pistols_end_melee=pistols_end_melee)
    return after(replace(phase, unit=unit), Action.SHOOT_IN_MELEE, to_hit=pistol_hit_modifier(unit.actions))


def cast_a_power(phase: Phase) -> Phase:
    because("activation:eine-psikraft-wirken.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.CAST))
    return after(phase, Action.CAST)


def may_stop(phase: Phase) -> bool:
    return not is_stray_reload(None, active(phase).actions)


def can_go_on(phase: Phase) -> bool:
    return may_stop(phase) or may(phase, Action.SHOOT)


def reload(phase: Phase) -> Phase:
    because("activation:nachladen.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.RELOAD))
    reloaded = after(phase, Action.RELOAD)
    assume(can_go_on(reloaded))
    return reloaded


def take_cover(phase: Phase, models_touching: Count, models: Annotated[int, Ge(1)]) -> Phase:
    because("activation:deckung-suchen.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.TAKE_COVER))
    assume(models_touching <= models and may_take_cover(models_touching, models))
    return after(phase, Action.TAKE_COVER)


def charge(phase: Phase, distance_to_contact: Distance, target_defending: bool) -> Phase:
    because("activation:angreifen.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.CHARGE))
    assume(may_charge(distance_to_contact, active(phase).movement_value))
    charged = after(phase, Action.CHARGE, changes_position=distance_to_contact > 0)
    return against(charged, Attack.CHARGE, target_defending)


def defend(phase: Phase) -> Phase:
    because("activation:verteidigungsposition-einnehmen.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.DEFEND))
    return after(phase, Action.DEFEND)


def give_defensive_fire(phase: Phase, target_stayed_stationary: bool) -> Phase:
    because("activation:verteidigungsposition-einnehmen.2")
    assume(phase.stage is Stage.DEFENSIVE_FIRE)
    last_activation = (Action.STAY_STATIONARY,) if target_stayed_stationary else ()
    return replace(phase, stage=Stage.ACTIONS, to_hit=reaction_hit_modifier(last_activation))


def hold_fire(phase: Phase) -> Phase:
    because("activation:verteidigungsposition-einnehmen.2")
    assume(phase.stage is Stage.DEFENSIVE_FIRE)
    return replace(phase, stage=Stage.ACTIONS, to_hit=None)


def retreat(phase: Phase, distance: Distance, room: Distance, safest_spot: Distance) -> Phase:
    because("activation:rueckzug.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.RETREAT))
    unit = active(phase)
    verdict = may_retreat(distance, unit.starts_engaged, unit.movement_value, room, safest_spot)
    assume(verdict is RetreatVerdict.ALLOWED)
    return after(phase, Action.RETREAT, changes_position=distance > 0)


def use_an_ability(phase: Phase) -> Phase:
    because("activation:spezial-faehigkeiten.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.USE_ABILITY))
    return after(phase, Action.USE_ABILITY)


def reinforce(phase: Phase) -> Phase:
    because("activation:verstaerkungen.1")
    assume(phase.stage is Stage.ACTIONS and may(phase, Action.REINFORCE))
    return after(phase, Action.REINFORCE)


def end_the_activation(phase: Phase) -> Phase:
    because("activation:aktionsphase.1")
    assume(phase.stage is Stage.ACTIONS and may_stop(phase))
    return next_turn(phase, Side.ATTACKER if phase.starter is Side.ATTACKER else Side.DEFENDER)


def lose_waiting_units(phase: Phase, attacker_loses: Count = 0, defender_loses: Count = 0) -> Phase:
    """A unit that is destroyed before its turn is no longer there to be activated."""
    because("activation:aktionsphase.1")
    assume(phase.stage is Stage.ACTIONS)
    assume(attacker_loses <= phase.attacker_units and defender_loses <= phase.defender_units)
    return replace(
        phase,
        attacker_units=phase.attacker_units - attacker_loses,
        defender_units=phase.defender_units - defender_loses,
    )


def is_over(phase: Phase) -> bool:
    return phase.stage is Stage.OVER


action_phase = procedure(
    "activation:aktionsphase.1",
    "activation:aktionsphase.2",
    "activation:bewegen.1",
    "activation:stationaer-bleiben.1",
    "activation:schiessen.1",
    "activation:schiessen-im-nahkampf.1",
    "activation:eine-psikraft-wirken.1",
    "activation:nachladen.1",
    "activation:deckung-suchen.1",
    "activation:angreifen.1",
    "activation:verteidigungsposition-einnehmen.1",
    "activation:verteidigungsposition-einnehmen.2",
    "activation:rueckzug.1",
    "activation:spezial-faehigkeiten.1",
    "activation:verstaerkungen.1",
    start=open_the_phase,
    steps=[
        roll_for_the_start,
        activate_a_unit,
        move,
        stay_stationary,
        shoot,
        shoot_in_melee,
        cast_a_power,
        reload,
        take_cover,
        charge,
        defend,
        give_defensive_fire,
        hold_fire,
        retreat,
        use_an_ability,
        reinforce,
        end_the_activation,
        lose_waiting_units,
    ],
    until=is_over,
)
