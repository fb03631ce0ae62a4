"""Cover and the defensive position, which last from one phase into the next."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge

from aswritten import because, presume, question, reading, require, rule

from .actions import Action, Actions
from .movement import MOVEMENTS
from .phase import Count


@dataclass(frozen=True)
class Markers:
    in_cover: bool
    defending: bool


class Attack(Enum):
    CHARGE = auto()
    OTHER_ATTACK = auto()


@question("activation:deckung-suchen.1")
class CoverContact(Enum):
    """How many of a unit's models must touch the wall or object?"""

    ONE_MODEL = auto()
    EVERY_MODEL = auto()


@question("activation:deckung-suchen.1", "activation:verteidigungsposition-einnehmen.1")
class MoveOnTheSpot(Enum):
    """Is a movement action that leaves the unit where it stood a movement?"""

    KEEPS_THE_MARKERS = auto()
    ENDS_THE_MARKERS = auto()


@question("activation:verteidigungsposition-einnehmen.1", "activation:verteidigungsposition-einnehmen.2")
class Attacked(Enum):
    """The text's word for attacking is also its name for the Charge. Which is meant?"""

    ONLY_BY_A_CHARGE = auto()
    IN_ANY_WAY = auto()


@rule("activation:deckung-suchen.1", permits=[True])
def may_take_cover(models_touching: Count, models: Annotated[int, Ge(1)]) -> bool:
    """Taking cover needs direct contact with a wall or another object."""
    require(models_touching <= models)
    if reading(CoverContact) is CoverContact.EVERY_MODEL:
        return models_touching == models
    return models_touching > 0


def because_of_the_markers(cover: bool, defence: bool) -> None:
    """Marks the paragraph of each marker that is at stake, or of both if neither is."""
    if defence or not cover:
        because("activation:verteidigungsposition-einnehmen.1")
    if cover or not defence:
        because("activation:deckung-suchen.1")


@rule("activation:deckung-suchen.1", "activation:verteidigungsposition-einnehmen.1")
def markers_after_action(action: Action, changes_position: bool, in_cover: bool, defending: bool) -> Markers:
    """Take Cover and Defend each set a marker, and the unit's next movement removes both."""
    because_of_the_markers(in_cover or action is Action.TAKE_COVER, defending or action is Action.DEFEND)
    if action in MOVEMENTS:
        if changes_position or reading(MoveOnTheSpot) is MoveOnTheSpot.ENDS_THE_MARKERS:
            return Markers(in_cover=False, defending=False)
    elif changes_position and (
        (in_cover and action is not Action.TAKE_COVER) or (defending and action is not Action.DEFEND)
    ):
        presume("activation:deckung-suchen.1/only-movement-actions")
    return Markers(in_cover or action is Action.TAKE_COVER, defending or action is Action.DEFEND)


@rule("activation:deckung-suchen.1", "activation:verteidigungsposition-einnehmen.1")
def markers_after_activation(actions: Actions, in_cover: bool, defending: bool) -> Markers:
    """The markers that a unit takes into later phases, if each of its movements changes its position."""
    markers = Markers(in_cover, defending)
    for action in actions:
        markers = markers_after_action(action, action in MOVEMENTS, markers.in_cover, markers.defending)
    because_of_the_markers(in_cover or Action.TAKE_COVER in actions, defending or Action.DEFEND in actions)
    return markers


@rule("activation:verteidigungsposition-einnehmen.1", "activation:verteidigungsposition-einnehmen.2")
def counts_as_attacked(attack: Attack) -> bool:
    """A Charge is an attack on the unit; on one reading, so is shooting or any other."""
    because("activation:verteidigungsposition-einnehmen.1")
    return attack is Attack.CHARGE or reading(Attacked) is Attacked.IN_ANY_WAY


@rule("activation:verteidigungsposition-einnehmen.1", "activation:deckung-suchen.1")
def markers_after_attack(attack: Attack, in_cover: bool, defending: bool) -> Markers:
    """Being attacked ends the defensive position, but not cover."""
    because_of_the_markers(in_cover, defending)
    return Markers(in_cover, defending and not counts_as_attacked(attack))
