"""Supporting Fire, given by other models of the shooter's crew."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated

from annotated_types import MaxLen

from aswritten import NotInText, because, question, reading, require, rule

from .actions import Action
from .fatigue import Fatigue, one_step_more
from .measuring import Inches, is_within
from .shooting import Count

# The text does not say how far the control range reaches.
InControlRange = Annotated[bool, NotInText]


class Gun(Enum):
    PISTOL = auto()
    RIFLE = auto()
    OTHER_LONG_GUN = auto()
    NONE_OF_THESE = auto()


class SupportVerdict(Enum):
    ALLOWED = auto()
    TOO_TIRED = auto()
    CANNOT_SEE_THE_TARGET = auto()
    NO_PISTOL_OR_RIFLE = auto()
    TARGET_OUT_OF_RANGE = auto()
    OUTSIDE_CONTROL_RANGE = auto()


@dataclass(frozen=True)
class Allies:
    """Models that offer Supporting Fire and are alike in all that matters for it."""

    models: Count
    fatigue: Fatigue
    sees_target: bool
    gun: Gun
    distance: Inches
    weapon_range: Inches
    in_control_range: InControlRange


Crew = Annotated[tuple[Allies, ...], MaxLen(6)]


@question("skirmish:unterstuetzungsfeuer.5", "skirmish:preamble.2")
class WearySupport(Enum):
    """The text has one word for Weary and for Exhausted. May a Weary model give Supporting Fire?"""

    ALLOWED = auto()
    FORBIDDEN = auto()


@question("skirmish:unterstuetzungsfeuer.4")
class Rifle(Enum):
    """Is a rifle only a weapon of that type, or any long gun?"""

    ONLY_THAT_TYPE = auto()
    ANY_LONG_GUN = auto()


@question("skirmish:unterstuetzungsfeuer.6")
class SupportFatigue(Enum):
    """The text has a word of its own for a supporter's fatigue. Is it the fatigue that actions cause?"""

    SAME_AS_AN_ACTION = auto()
    SEPARATE_CONDITION = auto()


@rule("skirmish:unterstuetzungsfeuer.1", permits=[True])
def may_be_supported(action: Action) -> bool:
    """Supporting Fire helps an Open Fire action, and no other."""
    return action is Action.OPEN_FIRE


@rule("skirmish:unterstuetzungsfeuer.5")
def is_too_tired_to_support(fatigue: Fatigue) -> bool:
    """An Exhausted model gives no Supporting Fire; on one reading, nor does a Weary one."""
    if fatigue is Fatigue.WEARY:
        return reading(WearySupport) is WearySupport.FORBIDDEN
    return fatigue is Fatigue.EXHAUSTED


@rule("skirmish:unterstuetzungsfeuer.4")
def is_support_weapon(gun: Gun) -> bool:
    """Supporting Fire takes a pistol or a rifle."""
    if gun is Gun.OTHER_LONG_GUN:
        return reading(Rifle) is Rifle.ANY_LONG_GUN
    return gun in (Gun.PISTOL, Gun.RIFLE)


@rule(
    "skirmish:unterstuetzungsfeuer.1",
    "skirmish:unterstuetzungsfeuer.2",
    "skirmish:unterstuetzungsfeuer.3",
    "skirmish:unterstuetzungsfeuer.4",
    "skirmish:unterstuetzungsfeuer.5",
    permits=[SupportVerdict.ALLOWED],
)
def may_support(
    fatigue: Fatigue,
    sees_target: bool,
    gun: Gun,
    distance: Inches,
    weapon_range: Inches,
    in_control_range: InControlRange,
) -> SupportVerdict:
    """Whether another model of the crew may support an Open Fire action, or why not."""
    if is_too_tired_to_support(fatigue):
        because("skirmish:unterstuetzungsfeuer.5")
        return SupportVerdict.TOO_TIRED
    if not sees_target:
        because("skirmish:unterstuetzungsfeuer.3")
        return SupportVerdict.CANNOT_SEE_THE_TARGET
    if not is_support_weapon(gun):
        because("skirmish:unterstuetzungsfeuer.4")
        return SupportVerdict.NO_PISTOL_OR_RIFLE
    if not is_within(distance, weapon_range):
        because("skirmish:unterstuetzungsfeuer.4")
        return SupportVerdict.TARGET_OUT_OF_RANGE
    if not in_control_range:
        because("skirmish:unterstuetzungsfeuer.2")
        return SupportVerdict.OUTSIDE_CONTROL_RANGE
    because("skirmish:unterstuetzungsfeuer.1")
    if gun is Gun.OTHER_LONG_GUN or distance == weapon_range:
        because("skirmish:unterstuetzungsfeuer.4")
    if fatigue is Fatigue.WEARY:
        because("skirmish:unterstuetzungsfeuer.5")
    return SupportVerdict.ALLOWED


@rule("skirmish:unterstuetzungsfeuer.1", "skirmish:unterstuetzungsfeuer.6")
def support_dice(allies: Crew) -> Count:
    """Each ally that meets all four conditions adds one bonus die."""
    because("skirmish:unterstuetzungsfeuer.6")
    dice = 0
    for ally in allies:
        verdict = may_support(
            ally.fatigue, ally.sees_target, ally.gun, ally.distance, ally.weapon_range, ally.in_control_range
        )
        if verdict is SupportVerdict.ALLOWED:
            dice += ally.models
    return dice


@rule("skirmish:unterstuetzungsfeuer.6", "skirmish:unterstuetzungsfeuer.5")
def fatigue_after_support(fatigue: Fatigue) -> Fatigue:
    """Each supporter tires when the action ends."""
    if is_too_tired_to_support(fatigue):
        because("skirmish:unterstuetzungsfeuer.5")
    require(not is_too_tired_to_support(fatigue))
    because("skirmish:unterstuetzungsfeuer.6")
    if reading(SupportFatigue) is SupportFatigue.SEPARATE_CONDITION:
        return fatigue
    return one_step_more(fatigue)
