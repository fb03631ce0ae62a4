"""The twelve actions, and how often one activation may hold each."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import MaxLen

from aswritten import because, rule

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


def because_of_its_entry(action: Action) -> None:
    """Marks the paragraph that describes this action."""
    match action:
        case Action.MOVE:
            because("activation:bewegen.1")
        case Action.STAY_STATIONARY:
            because("activation:stationaer-bleiben.1")
        case Action.SHOOT:
            because("activation:schiessen.1")
        case Action.SHOOT_IN_MELEE:
            because("activation:schiessen-im-nahkampf.1")
        case Action.CAST:
            because("activation:eine-psikraft-wirken.1")
        case Action.RELOAD:
            because("activation:nachladen.1")
        case Action.TAKE_COVER:
            because("activation:deckung-suchen.1")
        case Action.CHARGE:
            because("activation:angreifen.1")
        case Action.DEFEND:
            because("activation:verteidigungsposition-einnehmen.1")
        case Action.RETREAT:
            because("activation:rueckzug.1")
        case Action.USE_ABILITY:
            because("activation:spezial-faehigkeiten.1")
        case Action.REINFORCE:
            because("activation:verstaerkungen.1")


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
    because_of_its_entry(action)
    if action in (Action.CAST, Action.USE_ABILITY):
        uses = psychic_powers if action is Action.CAST else ability_uses
        if uses > MAX_ACTIONS:
            because("activation:aktionsphase.2")
            return MAX_ACTIONS
        return uses
    return 2 if action in (Action.MOVE, Action.SHOOT) else 1
