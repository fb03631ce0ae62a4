"""Modifiers to hit, and pistols in melee."""

from enum import Enum, auto
from typing import Annotated

from annotated_types import MaxLen

from aswritten import because, presume, question, reading, rule

from .actions import Action, Actions
from .phase import Count

STATIONARY_BONUS = 2
DOUBLE_MOVE_PENALTY = -2


class PistolVerdict(Enum):
    ALLOWED = auto()
    NOT_ENGAGED_AT_THE_START = auto()
    TARGET_IS_NOT_IN_THIS_MELEE = auto()
    TOO_MANY_SHOTS = auto()


@question("activation:bewegen.1", "activation:angreifen.1")
class MovingTwice(Enum):
    """Does a Charge count as one of the two moves that spoil a unit's aim?"""

    ONLY_MOVE_ACTIONS = auto()
    A_CHARGE_COUNTS = auto()


@question("activation:stationaer-bleiben.2", "activation:verteidigungsposition-einnehmen.2")
class StationaryLasts(Enum):
    """How long is a unit stationary?"""

    FOR_ITS_ACTIVATION = auto()
    UNTIL_ITS_NEXT_ACTIVATION = auto()


def spoils_aim(action: Action) -> bool:
    if action is Action.CHARGE:
        return reading(MovingTwice) is MovingTwice.A_CHARGE_COUNTS
    return action is Action.MOVE


@rule("activation:stationaer-bleiben.2")
def stationary_bonus(earlier: Actions) -> int:
    """A stationary unit gets +2 to hit with a ranged weapon."""
    return STATIONARY_BONUS if Action.STAY_STATIONARY in earlier else 0


@rule("activation:bewegen.1")
def movement_penalty(earlier: Actions) -> int:
    """A unit that moves twice in a row and then Shoots gets -2 to hit."""
    twice_in_a_row = any(
        spoils_aim(first) and spoils_aim(second) for first, second in zip(earlier, earlier[1:])
    )
    return DOUBLE_MOVE_PENALTY if twice_in_a_row else 0


@rule("activation:bewegen.1", "activation:stationaer-bleiben.2")
def hit_modifier(earlier: Actions) -> int:
    """What the earlier actions of a legal activation add to a unit's roll to hit when it Shoots."""
    bonus, penalty = stationary_bonus(earlier), movement_penalty(earlier)
    if bonus != 0 or penalty == 0:
        because("activation:stationaer-bleiben.2")
    if penalty != 0 or bonus == 0:
        because("activation:bewegen.1")
    return bonus + penalty


@rule("activation:schiessen-im-nahkampf.1", "activation:stationaer-bleiben.2", "activation:bewegen.1")
def pistol_hit_modifier(earlier: Actions) -> int:
    """Shoot in Melee has the +2 of a stationary unit. The -2 for moving falls only on the Shoot action."""
    bonus = stationary_bonus(earlier)
    if bonus == 0:
        because("activation:bewegen.1" if Action.MOVE in earlier else "activation:schiessen-im-nahkampf.1")
        return 0
    because("activation:stationaer-bleiben.2")
    presume("activation:stationaer-bleiben.2/pistols-count")
    return bonus


@rule("activation:stationaer-bleiben.2", "activation:verteidigungsposition-einnehmen.2")
def reaction_hit_modifier(last_activation: Actions) -> int:
    """On one reading, a unit that stayed stationary keeps its +2 for its defensive fire."""
    bonus = stationary_bonus(last_activation)
    if bonus == 0:
        because("activation:verteidigungsposition-einnehmen.2")
        return 0
    because("activation:stationaer-bleiben.2")
    if reading(StationaryLasts) is StationaryLasts.FOR_ITS_ACTIVATION:
        return 0
    presume("activation:stationaer-bleiben.2/pistols-count")
    return bonus


@rule("activation:schiessen-im-nahkampf.1", permits=[PistolVerdict.ALLOWED])
def may_fire_pistols_in_melee(
    starts_engaged: bool,
    pistol_shots: Count,
    shots_per_opponent: Annotated[tuple[Count, ...], MaxLen(6)],
    shots_at_others: Count,
) -> PistolVerdict:
    """A unit that starts engaged may split all its pistol shots at will among the units that it fights."""
    if not starts_engaged:
        return PistolVerdict.NOT_ENGAGED_AT_THE_START
    if shots_at_others > 0:
        return PistolVerdict.TARGET_IS_NOT_IN_THIS_MELEE
    if sum(shots_per_opponent) > pistol_shots:
        return PistolVerdict.TOO_MANY_SHOTS
    return PistolVerdict.ALLOWED
