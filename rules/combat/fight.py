"""One participant's action points, round after round."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge

from aswritten import because, procedure

from .actions import Action, Permission, may_act
from .play import FRESH_ROUND, Outcome, Round, action_outcome, next_round, round_after_action
from .points import Cost
from .rounds import Event, RoundChange, round_change


@dataclass(frozen=True)
class Attempt:
    outcome: Outcome
    permission: Permission


@dataclass(frozen=True)
class Participant:
    round_number: Annotated[int, Ge(1)]
    last_attempt: Attempt | None
    so_far: Round
    fight_decided: bool = False


def fight_begins() -> Participant:
    because("combat:kampfrunden.2")
    return Participant(1, None, FRESH_ROUND)


def act(participant: Participant, action: Action, cost: Cost = 1) -> Participant:
    """An action may always be tried. One too many fails or is punished."""
    because("combat:aktionspunkte.1")
    so_far = participant.so_far
    permission = may_act(action, so_far.points_left, so_far.done, so_far.just_attacked, cost)
    attempt = Attempt(action_outcome(so_far, action, cost), permission)
    return Participant(participant.round_number, attempt, round_after_action(so_far, action, cost))


def end_round(participant: Participant, fight_decided: bool = False, abandons: bool = False) -> Participant:
    because("combat:kampfrunden.2")
    if round_change(Event.END_SYMBOL, True, fight_decided) is RoundChange.LAST_ROUND_ENDS:
        return Participant(participant.round_number, None, participant.so_far, fight_decided=True)
    because("combat:aktionspunkte.4")
    return Participant(participant.round_number + 1, None, next_round(participant.so_far, abandons))


def is_decided(participant: Participant) -> bool:
    return participant.fight_decided


fight = procedure(
    "combat:aktionspunkte.1",
    "combat:aktionspunkte.4",
    "combat:kampfrunden.2",
    start=fight_begins,
    steps=[act, end_round],
    until=is_decided,
)
