"""A fight of any length, as one participant plays it and an onlooker counts it.

The onlooker sees which actions go ahead and how far each gets, and never reads the points or the list of
actions that the rules keep. Other participants' posts change nothing here, so their order does not matter.
"""

from dataclasses import dataclass, replace

from aswritten import machine
from rules.combat import fight as played
from rules.combat.actions import Action, RepeatedLoading, SecondAttack, WholeRound
from rules.combat.fight import Participant
from rules.combat.play import CarriedAction, Outcome, Round, SurplusAction
from rules.combat.points import BegunAction, Cost

ATTACKS = frozenset({Action.SHOOT, Action.STRIKE, Action.THROW})
DEFAULT_READINGS = [
    SecondAttack.NEVER,
    RepeatedLoading.MAY_REPEAT,
    WholeRound.MAY_BE_SPLIT,
    SurplusAction.FAILS,
    CarriedAction.COUNTS_AS_ACTION,
    BegunAction.MUST_BE_FINISHED,
]


@dataclass(frozen=True)
class Tally:
    """What the onlooker has counted in this round."""

    points_spent: int = 0
    paid_actions: int = 0
    attacks: int = 0
    seen: frozenset[Action] = frozenset()
    seen_twice: frozenset[Action] = frozenset()


@dataclass(frozen=True)
class Fight:
    participant: Participant
    tally: Tally
    working_on: Action | None = None
    work_left: int = 0
    earlier_rounds: int = 0
    earlier_points: int = 0
    earlier_attacks: int = 0

    @property
    def so_far(self) -> Round:
        return self.participant.so_far


def work(fight: Fight, action: Action, needed: int, left: int) -> Fight:
    """Count a paid action that needed so many points, and now needs only those that are left."""
    tally, this_action = fight.tally, frozenset(each for each in Action if each is action)
    counted = Tally(
        points_spent=tally.points_spent + needed - left,
        paid_actions=tally.paid_actions + 1,
        attacks=tally.attacks + (1 if action in ATTACKS else 0),
        seen=tally.seen | this_action,
        seen_twice=tally.seen_twice | (tally.seen & this_action),
    )
    return replace(fight, tally=counted, working_on=action if left > 0 else None, work_left=left)


def outcome_of(participant: Participant) -> Outcome | None:
    return None if participant.last_attempt is None else participant.last_attempt.outcome


def fight_begins() -> Fight:
    return Fight(played.fight_begins(), Tally())


def act(fight: Fight, action: Action, cost: Cost) -> Fight:
    after = replace(fight, participant=played.act(fight.participant, action, cost))
    outcome = outcome_of(after.participant)
    if action is Action.FREE or outcome is Outcome.FAILS:
        return after
    return work(after, action, cost, after.so_far.points_owed if outcome is Outcome.CARRIED_OVER else 0)


def end_round(fight: Fight, fight_decided: bool, abandons: bool) -> Fight:
    participant = played.end_round(fight.participant, fight_decided, abandons)
    if participant.fight_decided:
        return replace(fight, participant=participant)
    after = Fight(
        participant,
        tally=Tally(),
        earlier_rounds=fight.earlier_rounds + 1,
        earlier_points=fight.earlier_points + fight.tally.points_spent,
        earlier_attacks=fight.earlier_attacks + fight.tally.attacks,
    )
    if fight.working_on is None:
        return after
    return work(after, fight.working_on, fight.work_left, after.so_far.points_owed)


def is_decided(fight: Fight) -> bool:
    return played.is_decided(fight.participant)


any_fight = machine(start=fight_begins, steps=[act, end_round], until=is_decided, readings=DEFAULT_READINGS)
