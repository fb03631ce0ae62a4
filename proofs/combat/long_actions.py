"""Claims about one action that outlasts its round."""

from dataclasses import dataclass, replace

from aswritten import always, assume, machine
from rules.combat import fight as played
from rules.combat.actions import Action, WholeRound, further_rounds_needed
from rules.combat.fight import Participant
from rules.combat.play import Round
from rules.combat.points import Cost, PointsLeft


@dataclass(frozen=True)
class Task:
    participant: Participant
    cost: Cost
    begun_with: Cost
    points_paid: int
    rounds_later: int

    @property
    def so_far(self) -> Round:
        return self.participant.so_far


def begin_action(action: Action, cost: Cost, points_left: PointsLeft) -> Task:
    assume(action is not Action.FREE and points_left >= 1)
    before = played.fight_begins()
    if points_left == 1:
        before = played.act(before, Action.OTHER_B if action is Action.OTHER_A else Action.OTHER_A)
    after = played.act(before, action, cost)
    return Task(after, cost, points_left, points_paid=points_left - after.so_far.points_left, rounds_later=0)


def carry_on(task: Task) -> Task:
    assume(task.so_far.unfinished is not None)
    after = played.end_round(task.participant)
    paid = task.points_paid + 2 - after.so_far.points_left
    return replace(task, participant=after, points_paid=paid, rounds_later=task.rounds_later + 1)


long_action = machine(start=begin_action, steps=[carry_on], readings=[WholeRound.MAY_BE_SPLIT])


@always(long_action)
def an_unfinished_action_takes_every_point(task: Task) -> bool:
    """Until an action is finished it takes every point there is, and each counts towards its cost."""
    available = task.begun_with + 2 * task.rounds_later
    return (
        task.so_far.adds_up
        and task.begun_with <= 2
        and task.rounds_later >= 0
        and task.points_paid + task.so_far.points_owed == task.cost
        and (task.so_far.unfinished is None or task.points_paid == available)
    )


@always(long_action, given=[an_unfinished_action_takes_every_point])
def a_long_action_ends_on_time(task: Task) -> bool:
    """An action costs exactly its price, and 1 more round for every 2 points carried over, rounded up."""
    if task.so_far.unfinished is not None:
        return True
    rounds = (max(0, task.cost - task.begun_with) + 1) // 2
    foretold = further_rounds_needed(task.cost, task.begun_with)
    return task.points_paid == task.cost and task.rounds_later == rounds == foretold
