"""The twelve actions, and how often one activation may hold each."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import MaxLen

from aswritten import rule

from .phase import Count

MAX_ACTIONS = 3


class Action(Enum):
    MOVE = auto()
    STAY_STATIONARY = auto()
    SHOOT = auto()
    SHOOT_IN_MELEE = auto()
    CAST = auto()
    RELOAD = auto()
    TAKE_COVER = auto()
    CHARGE = auto()
    DEFEND = auto()
    RETREAT = auto()
    USE_ABILITY = auto()
    REINFORCE = auto()


Actions = Annotated[tuple[Action, ...], MaxLen(MAX_ACTIONS)]
# Room for far too many actions, so that asking about them gets an answer.
Plan = Annotated[tuple[Action, ...], MaxLen(6)]


class Verdict(Enum):
    ALLOWED = auto()
    NO_ACTIONS_LEFT = auto()
    NO_USES_LEFT = auto()
    RETREAT_STANDS_ALONE = auto()
    MUST_COME_FIRST = auto()
    STATIONARY = auto()
    ENGAGED = auto()
    NOT_ENGAGED_AT_THE_START = auto()
    MUST_RELOAD = auto()
    RELOAD_ONLY_BETWEEN_SHOTS = auto()


@rule("activation:aktionsphase.2")
def actions_left(earlier: Actions) -> Count:
    """A unit has up to three actions in its activation."""
    return MAX_ACTIONS - len(earlier)


@rule(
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
    "activation:rueckzug.1",
    "activation:spezial-faehigkeiten.1",
    "activation:verstaerkungen.1",
)
def limit_per_activation(action: Action, psychic_powers: Count, ability_uses: Count) -> Count:
    """Move and Shoot twice, powers and abilities as often as the unit can use them, all else once.

    Powers and abilities still cost an action each.
    """
    if action in (Action.MOVE, Action.SHOOT):
        return 2
    if action is Action.CAST:
        return min(psychic_powers, MAX_ACTIONS)
    if action is Action.USE_ABILITY:
        return min(ability_uses, MAX_ACTIONS)
    return 1
