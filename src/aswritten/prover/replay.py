"""Runs the solver's counterexamples and witnesses in CPython. One that does not replay is no verdict."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from enum import Enum
from traceback import walk_stack
from types import FrameType
from typing import Any

from aswritten.authoring.declarations import Claim, Machine, Procedure, Rule
from aswritten.authoring.premises import procedures_of
from aswritten.authoring.run import Failure, Run, run, run_function
from aswritten.authoring.signatures import Function, Signature, place_of
from aswritten.authoring.values import canonical, misfit
from aswritten.compiler.machine import part_signature, state_shape
from aswritten.prover.findings import Evidence, Facts
from aswritten.prover.verdicts import Case, Step
from aswritten.terms.layout import decode


def decoded(signature: Signature, facts: Facts) -> dict[str, Any]:
    return {name: decode(signature.parameters[name], scalars) for name, scalars in facts.items()}


def chosen_readings(evidence: Evidence) -> list[Enum]:
    return [list(question.readings)[index] for question, index in evidence.readings.items()]


def replay(subject: Rule | Claim, evidence: Evidence) -> Case | None:
    """Run the solver's evidence in CPython. Return None if it does not show what the solver said."""
    readings = chosen_readings(evidence)
    machine = subject.machine if isinstance(subject, Claim) else None
    if machine is None:
        facts = decoded(subject.signature, evidence.facts)
        if any(misfit(shape, facts[name], name) for name, shape in subject.signature.parameters.items()):
            return None
        case = case_of(subject, facts, readings)
        return case if shows(subject, case) else None
    if (play := play_of(machine, evidence)) is None:
        return None
    case = case_after(subject, play, readings)
    return case if shows(subject, case) else None


def play_of(machine: Machine, evidence: Evidence) -> list[Step] | None:
    """Run the solver's play in CPython. Return None if it cannot be played to its last step."""
    readings = chosen_readings(evidence)
    moves = [(machine.start, evidence.facts), *((machine.steps[at], facts) for at, facts in evidence.steps)]
    play: list[Step] = []
    for function, choices in moves:
        signature = part_signature(function)
        values = decoded(signature, choices)
        if (play and not play[-1].run.finished) or any(
            misfit(signature.parameters[name], value, name) for name, value in values.items()
        ):
            return None
        play.append(take_step(machine, function, play, values, readings))
    return play


def procedure_play(subject: Rule | Claim, case: Case) -> tuple[Procedure, Sequence[Step]] | None:
    """Return a case as a play of a procedure, if it is one or calls one's start and steps in their order."""
    machine = subject.machine if isinstance(subject, Claim) else None
    if isinstance(machine, Procedure):
        return machine, case.play
    calls: list[tuple[FrameType, dict[str, Any]]] = []

    def note(frame: FrameType, event: str, _: object) -> None:
        if (
            event == "call"
            and procedures_of(frame)
            and not any(procedures_of(up) for up, _ in walk_stack(frame.f_back))
        ):
            calls.append((frame, deepcopy(dict(frame.f_locals))))

    profiler = sys.getprofile()
    sys.setprofile(note)
    try:
        for at, step in enumerate(case.play):
            assert machine is not None
            take_step(machine, step.function, case.play[:at], step.choices, case.readings)
        if not case.play:
            run(subject, case.facts, case.readings)
    finally:
        # What cProfile installs is no function, so only the profiler itself can put it back.
        profiler.enable() if profiler and hasattr(profiler, "enable") else sys.setprofile(profiler)
    found = (
        ((each, _retraced(each, calls, case.readings)) for each in procedures_of(calls[0][0]))
        if calls
        else ()
    )
    return next(((procedure, play) for procedure, play in found if play), None)


def _retraced(
    procedure: Procedure, calls: Sequence[tuple[FrameType, dict[str, Any]]], readings: Sequence[Enum]
) -> list[Step] | None:
    play: list[Step] = []
    for frame, arguments in calls:
        functions = procedure.steps if play else [procedure.start]
        function = next((each for each in functions if each.__code__ is frame.f_code), None)
        if function is None or (play and not play[-1].run.finished):
            return None
        shapes = list(part_signature(function).parameters.items())
        if play and canonical(arguments[shapes[0][0]]) != canonical(play[-1].run.value):
            return None
        if any(misfit(shape, arguments[name], name) for name, shape in shapes):
            return None
        choices = {name: arguments[name] for name, _ in shapes[bool(play) :]}
        play.append(take_step(procedure, function, play, choices, readings))
    return play if play[-1].run.applies else None


def shows(subject: Rule | Claim, case: Case) -> bool:
    outcome = case.run
    if subject.kind == "possible":
        return outcome.finished and outcome.value is True
    is_claimed = subject.kind not in ("rule", "chance")
    return outcome.failure is not None or (outcome.finished and is_claimed and not outcome.value)


def case_of(subject: Rule | Claim, facts: dict[str, Any], readings: Iterable[Enum]) -> Case:
    outcome = run(subject, facts, readings)
    return Case(facts, outcome, tuple(outcome.readings))


def take_step(
    machine: Machine,
    function: Function,
    play: Sequence[Step],
    choices: Mapping[str, Any],
    readings: Sequence[Enum],
) -> Step:
    """Run the start if the play is empty, or else one step from its last state."""
    signature = part_signature(function)
    state = dict(zip(signature.parameters, [play[-1].run.value] if play else []))
    ended = is_over(machine, play[-1].run.value, readings) if play else Run(False)
    if ended.value or not ended.finished:
        return Step(function, dict(choices), replace(ended, value=None, applies=ended.failure is not None))
    outcome = run_function(function, signature, {**state, **choices}, readings)
    outcome.readings = list(dict.fromkeys([*ended.readings, *outcome.readings]))
    if outcome.finished and (why := misfit(state_shape(machine), outcome.value, "state")):
        outcome.failure = Failure(f"after {function.__name__}, {why}", place_of(function))
    return Step(function, dict(choices), outcome)


def is_over(machine: Machine, state: object, readings: Sequence[Enum]) -> Run:
    """Run `until` on a state. A machine without one is never over."""
    if machine.until is None:
        return Run(False)
    signature = part_signature(machine.until)
    return run_function(machine.until, signature, dict.fromkeys(signature.parameters, state), readings)


def case_after(claim: Rule | Claim, play: Sequence[Step], readings: Sequence[Enum]) -> Case:
    """Evaluate the claim at the end of a play."""
    names = list(claim.signature.parameters)
    if not play[-1].run.finished:
        case = Case({}, play[-1].run, ())
    elif len(play) < len(names):
        case = Case({}, Run(applies=False), ())
    else:
        case = case_of(claim, dict(zip(names, [step.run.value for step in play[-len(names) :]])), readings)
    consulted = [each for outcome in (*(step.run for step in play), case.run) for each in outcome.readings]
    return replace(case, play=tuple(play), readings=tuple({type(each): each for each in consulted}.values()))
