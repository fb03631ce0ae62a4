"""One unit and its markers, from phase to phase."""

from dataclasses import dataclass, replace

from aswritten import assume, because, procedure

from .actions import Actions, Verdict
from .markers import Attack, markers_after_action, markers_after_attack
from .movement import MOVEMENTS
from .phase import ActivationVerdict, Count, may_activate
from .reaction import Moment, ReactionVerdict, may_react
from .sequences import may_take_actions


@dataclass(frozen=True)
class MarkedUnit:
    in_cover: bool = False
    defending: bool = False
    already_activated: bool = False
    fires_back: bool = False
    """Whether the last step was an attack that the unit may answer with defensive fire."""


def deploy() -> MarkedUnit:
    because("activation:aktionsphase.1")
    return MarkedUnit()


def be_activated(
    unit: MarkedUnit,
    actions: Actions,
    starts_engaged: bool = False,
    pistols_end_melee: bool = False,
    psychic_powers: Count = 0,
    ability_uses: Count = 0,
    acted_in_earlier_phase: bool = False,
    on_the_spot: tuple[bool, bool, bool] = (False, False, False),
) -> MarkedUnit:
    because("activation:aktionsphase.1")
    assume(may_activate(unit.already_activated, False, True) is ActivationVerdict.ALLOWED)
    verdict = may_take_actions(
        actions, starts_engaged, pistols_end_melee, psychic_powers, ability_uses, acted_in_earlier_phase
    )
    assume(verdict is Verdict.ALLOWED)
    for action, stays in zip(actions, on_the_spot):
        moves = action in MOVEMENTS and not stays
        markers = markers_after_action(action, moves, unit.in_cover, unit.defending)
        unit = MarkedUnit(markers.in_cover, markers.defending)
    return MarkedUnit(unit.in_cover, unit.defending, already_activated=True)


def be_attacked(unit: MarkedUnit, attack: Attack) -> MarkedUnit:
    because("activation:verteidigungsposition-einnehmen.1")
    verdict = may_react(unit.defending, attack, True, True, Moment.RIGHT_AFTER)
    markers = markers_after_attack(attack, unit.in_cover, unit.defending)
    fires_back = verdict is ReactionVerdict.ALLOWED
    return MarkedUnit(markers.in_cover, markers.defending, unit.already_activated, fires_back)


def begin_a_new_phase(unit: MarkedUnit) -> MarkedUnit:
    because("activation:aktionsphase.1")
    return replace(unit, already_activated=False, fires_back=False)


battle = procedure(
    "activation:deckung-suchen.1",
    "activation:verteidigungsposition-einnehmen.1",
    "activation:verteidigungsposition-einnehmen.2",
    "activation:aktionsphase.1",
    start=deploy,
    steps=[be_activated, be_attacked, begin_a_new_phase],
)
