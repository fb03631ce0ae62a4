"""Fresh, Weary, Exhausted: the track that the text's examples imply."""

from enum import Enum, auto
from typing import Annotated

from aswritten import NotInText, because, question, reading, require, rule


class Fatigue(Enum):
    FRESH = auto()
    WEARY = auto()
    EXHAUSTED = auto()


@question("skirmish:preamble.2")
class LastRound(Enum):
    """Eddie acted twice "in the last round". Is his last turn meant, or the round before this one?"""

    MEANS_LAST_TURN = auto()
    FATIGUE_OUTLASTS_THE_ROUND = auto()


def one_step_more(fatigue: Fatigue) -> Fatigue:
    return Fatigue.WEARY if fatigue is Fatigue.FRESH else Fatigue.EXHAUSTED


@rule("skirmish:preamble.2", permits=[True])
def may_be_picked(fatigue: Fatigue) -> bool:
    """A turn begins by picking the Active model: a fresh or Weary one, never an Exhausted one."""
    return fatigue is not Fatigue.EXHAUSTED


@rule("skirmish:preamble.2", "skirmish:aktions-limit.1")
def fatigue_after_action(fatigue: Fatigue) -> Fatigue:
    """One action leaves a model Weary, a second leaves it Exhausted."""
    because("skirmish:preamble.2")
    require(may_be_picked(fatigue))
    return one_step_more(fatigue)


@rule("skirmish:preamble.2", permits=[True])
def may_be_picked_next_round(fatigue: Fatigue, recovers: Annotated[bool, NotInText]) -> bool:
    """A model that ends a round Exhausted can be picked in the next only if it recovers in between."""
    if may_be_picked(fatigue):
        return True
    return reading(LastRound) is LastRound.MEANS_LAST_TURN and recovers
