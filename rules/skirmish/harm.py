"""Harm, injury and Patch Up."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import Ge, Interval

from aswritten import question, reading, rule

MAX_HARM = 3
PATCH_UP = 2

Harm = Annotated[int, Interval(ge=0, le=MAX_HARM)]
Points = Annotated[int, Ge(0)]
Health = Annotated[int, Ge(1)]
Injuries = Annotated[int, Ge(0)]


@dataclass(frozen=True)
class Condition:
    harm: Harm
    injuries: Injuries
    incapacitated: bool


@question("skirmish:zusaetzlicher-schaden.1")
class HarmAfterInjury(Enum):
    """What becomes of a model's Harm, and of any further points, when a fourth point injures it?"""

    STAYS = auto()
    STAYS_AND_EACH_POINT_INJURES = auto()
    CLEARS = auto()
    CLEARS_AND_THE_REST_CARRIES_OVER = auto()


@question("skirmish:zusaetzlicher-schaden.1")
class LastHealth(Enum):
    """Does "only 1 Health" mean what is left after injuries, or the printed value?"""

    LEFT_AFTER_INJURIES = auto()
    AS_PRINTED = auto()


@rule("skirmish:zusaetzlicher-schaden.1")
def harm_after_hit(harm: Harm, points: Points) -> Harm:
    """Harm adds up, but a model never has more than 3."""
    total = harm + points
    if total <= MAX_HARM:
        return total
    if reading(HarmAfterInjury) is HarmAfterInjury.CLEARS:
        return 0
    if reading(HarmAfterInjury) is HarmAfterInjury.CLEARS_AND_THE_REST_CARRIES_OVER:
        return total % (MAX_HARM + 1)
    return MAX_HARM


@rule("skirmish:zusaetzlicher-schaden.1")
def injuries_from_hit(harm: Harm, points: Points) -> Injuries:
    """A point that would be the fourth causes an injury instead, unless it incapacitates."""
    total = harm + points
    if total <= MAX_HARM:
        return 0
    if reading(HarmAfterInjury) is HarmAfterInjury.STAYS_AND_EACH_POINT_INJURES:
        return total - MAX_HARM
    if reading(HarmAfterInjury) is HarmAfterInjury.CLEARS_AND_THE_REST_CARRIES_OVER:
        return total // (MAX_HARM + 1)
    return 1


@rule("skirmish:zusaetzlicher-schaden.1")
def next_injury_incapacitates(health: Health, injuries: Injuries) -> bool:
    """A model with only 1 Health is Incapacitated rather than Injured."""
    if reading(LastHealth) is LastHealth.AS_PRINTED:
        return health == 1
    return health - injuries <= 1


@rule("skirmish:zusaetzlicher-schaden.1")
def suffer_harm(harm: Harm, points: Points, health: Health, injuries: Injuries) -> Condition:
    """The state of a model after it suffers these points of Harm."""
    injuries_now = injuries + injuries_from_hit(harm, points)
    if injuries_now > injuries and next_injury_incapacitates(health, injuries_now - 1):
        # The point that incapacitates takes the place of an injury: it clears no Harm, and none follows it.
        return Condition(MAX_HARM, max(injuries, health - 1), incapacitated=True)
    return Condition(harm_after_hit(harm, points), injuries_now, incapacitated=False)


@rule("skirmish:selbstversorgung.1")
def harm_after_patch_up(harm: Harm) -> Harm:
    """Patch Up removes 2 points of Harm, or all that the model has if that is less."""
    return max(harm - PATCH_UP, 0)
