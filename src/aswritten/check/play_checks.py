"""Runs worked plays in CPython, and reports where a procedure does something else."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import reduce

from aswritten.authoring.signatures import Function
from aswritten.authoring.values import canonical, show, show_facts
from aswritten.compiler.grounds import grounds_of
from aswritten.problems import Problem
from aswritten.project.worked_plays import WorkedMove, WorkedPlay
from aswritten.prover.replay import is_over, take_step
from aswritten.prover.verdicts import Step

_TASK = "Make the procedures and their worked plays agree"


def played(play: WorkedPlay) -> Iterator[tuple[WorkedMove, list[Step], Step]]:
    """Yield each move, those taken before it, and how it ran, until the play cannot go on."""
    taken: list[Step] = []
    for move in play.moves:
        step = take_step(play.procedure, move.step.body, taken, move.facts, play.readings)
        yield move, taken, step
        if step.run.failure or step.run.applies != move.available:
            return
        taken = [*taken, step] if step.run.applies else taken


def steps_taken(plays: Iterable[WorkedPlay]) -> set[tuple[object, Function]]:
    """Return each step that some play takes, with its procedure."""
    return {
        (play.procedure, step.function) for play in plays for _, _, step in played(play) if step.run.finished
    }


def play_problems(play: WorkedPlay, amended: Mapping[str, str], *, strict: bool = False) -> Iterator[Problem]:
    """Report the first move with a wrong outcome, since all later ones rest on it, and any wrong grounds.

    With `strict`, a paragraph that is only estimated does not count as deciding, and the play's own
    paragraph must decide its start.
    """
    state = None
    for number, (move, before, step) in enumerate(played(play)):
        lead = f"Step {number}" if number else "The start"
        lead += f", {move.step.short_name}({show_facts(move.facts)}),"
        if wrong := _wrong_outcome(play, move, before, step):
            remedy = f"Read {move.paragraph or play.paragraph}, and correct the procedure or the play."
            yield Problem(move.table.place("state"), f"{lead} {wrong}.", remedy, task=_TASK)
            return
        state = step.run.value if move.available else state
        move = replace(move, paragraph=play.paragraph) if strict and not number else move
        if move.paragraph or move.presumed is not None:
            yield from _wrong_grounds(move, before, step, amended, lead, strict)
    ended = is_over(play.procedure, state, play.readings)
    if ended.failure or (play.over is not None and ended.value != play.over):
        found = (
            f"`until` fails: {ended.failure.message}"
            if ended.failure
            else f"it is{' not' * bool(play.over)} over"
        )
        remedy = f"Read {play.paragraph}, and correct the procedure or the play."
        yield Problem(
            play.table.place("over"), f"After the last step of the play, {found}.", remedy, task=_TASK
        )


def _wrong_outcome(play: WorkedPlay, move: WorkedMove, before: list[Step], step: Step) -> str | None:
    outcome = step.run
    if outcome.failure:
        return f"fails: {outcome.failure.message}"
    if outcome.applies and not move.available:
        return "is available, but the play expects that it is not"
    if move.available and not outcome.applies:
        has_ended = before and is_over(play.procedure, before[-1].run.value, play.readings).value
        return "comes after the end" if has_ended else "is not available"
    for path, (shape, expected) in move.state.items():
        found = reduce(lambda whole, field: getattr(whole, field, None), path, outcome.value)
        if canonical(found, shape) != canonical(expected, shape):
            return f"gives {'.'.join(path) or 'state'} = {show(found)}, but the play expects {show(expected)}"
    return None


def _wrong_grounds(
    move: WorkedMove, before: list[Step], step: Step, amended: Mapping[str, str], lead: str, strict: bool
) -> Iterator[Problem]:
    state = dict(zip(move.step.signature.parameters, [each.run.value for each in before[-1:]]))
    grounds = grounds_of(move.step, {**state, **move.facts}, step.run, amended)
    deciding = () if strict and grounds.estimated else grounds.paragraphs
    if move.paragraph and amended.get(move.paragraph, move.paragraph) not in deciding:
        message = f"{lead} names {move.paragraph}, but is decided by {', '.join(grounds.paragraphs)}."
        remedy = "Read them, and correct the play or the step's `because`."
        yield Problem(move.table.place("paragraph"), message, remedy, task=_TASK)
    if move.presumed is not None and set(move.presumed) != set(grounds.presumed):
        expected, found = (", ".join(each) or "nothing" for each in (move.presumed, grounds.presumed))
        message = f"{lead} presumes {found}, but the play expects {expected}."
        yield Problem(move.table.place("presumed"), message, "Correct the play or the `presume`.", task=_TASK)
