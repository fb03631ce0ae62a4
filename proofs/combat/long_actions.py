"""Claims about one action that outlasts its round."""

from dataclasses import dataclass, replace

from aswritten import always, assume, machine
from rules.combat.actions import Action, WholeRound, further_rounds_needed
from rules.combat.play import Round, next_round, round_after_action
from rules.combat.points import Cost, PointsLeft


@dataclass(frozen=True)
class Task:
    so_far: Round
    cost: Cost
    begun_with: Cost
    points_paid: int
    rounds_later: int


def begin_action(action: Action, cost: Cost, points_left: PointsLeft) -> Task:
    assume(action is not Action.FREE and points_left >= 1)
    so_far = round_after_action(Round(points_left, done=frozenset()), action, cost)
    return Task(so_far, cost, points_left, points_paid=points_left - so_far.points_left, rounds_later=0)


def carry_on(task: Task) -> Task:
    assume(task.so_far.unfinished is not None)
    so_far = next_round(task.so_far)
    paid = task.points_paid + 2 - so_far.points_left
    return replace(task, so_far=so_far, points_paid=paid, rounds_later=task.rounds_later + 1)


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
