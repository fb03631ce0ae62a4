"""Get Moving, Hurry and Back Off. `ordered` tells a model under a movement order from the Active one."""

from enum import Enum, auto
from fractions import Fraction
from typing import Annotated

from annotated_types import Ge, Unit

from aswritten import because, presume, question, reading, require, rule

from .actions import Action
from .fatigue import Fatigue, fatigue_after_action, may_be_picked, one_step_more
from .measuring import Inches, is_within

MOVE = 8
HURRIED_MOVE = 12
BACK_OFF = 2
CLEAR_OF_ENEMIES = Fraction(1)


class MoveVerdict(Enum):
    ALLOWED = auto()
    EXHAUSTED = auto()
    ENGAGED = auto()
    TOO_TIRED_TO_HURRY = auto()
    TOO_FAR = auto()


class BackOffVerdict(Enum):
    ALLOWED = auto()
    TOO_FAR = auto()
    TOO_CLOSE_TO_AN_ENEMY = auto()


@question("skirmish:eile.1")
class TiredHurry(Enum):
    """May a model Hurry when the extra fatigue would take it past Exhausted?"""

    ALLOWED = auto()
    FORBIDDEN = auto()


@question("skirmish:eile.1", "skirmish:preamble.2")
class OrderWhenExhausted(Enum):
    """May an Exhausted model move under a movement order?"""

    ALLOWED = auto()
    FORBIDDEN = auto()


@question("skirmish:eile.1", "skirmish:aus-dem-nahkampf-gehen.1")
class OrderWhenEngaged(Enum):
    """May an engaged model move under a movement order?"""

    FORBIDDEN = auto()
    ALLOWED = auto()


@rule("skirmish:eile.1")
def move_allowance(hurry: bool) -> Annotated[int, Ge(0), Unit("in")]:
    """Get Moving covers up to 8 inches, or up to 12 in a Hurry."""
    return HURRIED_MOVE if hurry else MOVE


@rule("skirmish:preamble.2", "skirmish:eile.1")
def is_too_tired_to_move(fatigue: Fatigue, ordered: bool) -> bool:
    """An Exhausted model takes no action; on one reading it still moves under an order, which is none."""
    because("skirmish:preamble.2")
    if may_be_picked(fatigue):
        return False
    if not ordered or reading(OrderWhenExhausted) is OrderWhenExhausted.FORBIDDEN:
        return True
    because("skirmish:eile.1")
    return False


@rule("skirmish:eile.1", permits=[True])
def may_hurry_during(action: Action) -> bool:
    """A Hurry is part of Get Moving, and of no other action."""
    return action is Action.GET_MOVING


@rule("skirmish:eile.1", "skirmish:preamble.2", permits=[True])
def may_hurry(fatigue: Fatigue, ordered: bool) -> bool:
    """Any moving model may Hurry; on one reading, only if it can still take the extra fatigue."""
    if is_too_tired_to_move(fatigue, ordered):
        because("skirmish:preamble.2")
        return False
    after_the_move = fatigue if ordered else fatigue_after_action(fatigue)
    because("skirmish:eile.1")
    if ordered and fatigue is Fatigue.WEARY and reading(TiredHurry) is TiredHurry.FORBIDDEN:
        presume("skirmish:eile.1/orders-do-not-tire")
    return after_the_move is not Fatigue.EXHAUSTED or reading(TiredHurry) is TiredHurry.ALLOWED


@rule(
    "skirmish:eile.1",
    "skirmish:aus-dem-nahkampf-gehen.1",
    "skirmish:preamble.2",
    permits=[MoveVerdict.ALLOWED],
)
def may_move(distance: Inches, fatigue: Fatigue, engaged: bool, ordered: bool, hurry: bool) -> MoveVerdict:
    """Whether a model may move this far during Get Moving, or why not."""
    if is_too_tired_to_move(fatigue, ordered):
        because("skirmish:preamble.2")
        return MoveVerdict.EXHAUSTED
    if engaged and not (ordered and reading(OrderWhenEngaged) is OrderWhenEngaged.ALLOWED):
        because("skirmish:aus-dem-nahkampf-gehen.1")
        return MoveVerdict.ENGAGED
    because("skirmish:eile.1")
    if hurry and not may_hurry(fatigue, ordered):
        return MoveVerdict.TOO_TIRED_TO_HURRY
    if distance > move_allowance(hurry):
        return MoveVerdict.TOO_FAR
    return MoveVerdict.ALLOWED


@rule("skirmish:eile.1", "skirmish:preamble.2")
def fatigue_after_move(fatigue: Fatigue, ordered: bool, hurry: bool) -> Fatigue:
    """The Active model tires for its action, and whoever Hurries tires one step more."""
    because("skirmish:eile.1" if ordered else "skirmish:preamble.2")
    require(ordered or may_be_picked(fatigue))
    after_the_move = fatigue if ordered else fatigue_after_action(fatigue)
    if hurry:
        because("skirmish:eile.1")
        if after_the_move is not Fatigue.EXHAUSTED:
            presume("skirmish:eile.1/one-step")
    in_the_end = one_step_more(after_the_move) if hurry else after_the_move
    if ordered and in_the_end is not Fatigue.EXHAUSTED:
        presume("skirmish:eile.1/orders-do-not-tire")
    return in_the_end


@rule("skirmish:aus-dem-nahkampf-gehen.1", permits=[BackOffVerdict.ALLOWED])
def may_back_off_to(distance: Inches, gap_to_enemy: Inches) -> BackOffVerdict:
    """Back Off covers up to 2 inches, and must not end within 1 inch of any enemy."""
    if distance > BACK_OFF:
        return BackOffVerdict.TOO_FAR
    too_close = is_within(gap_to_enemy, CLEAR_OF_ENEMIES)
    because("skirmish:aus-dem-nahkampf-gehen.1")
    return BackOffVerdict.TOO_CLOSE_TO_AN_ENEMY if too_close else BackOffVerdict.ALLOWED
