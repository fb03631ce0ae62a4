"""Hypothesis runs rules, claims and machines in CPython. It shares no code with the translation to terms."""

import pickle
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Any, Literal

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Unsatisfiable

from aswritten.authoring.declarations import Claim, Question, Rule, question_of
from aswritten.authoring.shapes import Shape
from aswritten.authoring.signatures import Function
from aswritten.compiler.machine import part_signature
from aswritten.light_dataclass import dataclass
from aswritten.prover.findings import Evidence, Facts
from aswritten.prover.fuzz.strategies import facts_of
from aswritten.prover.replay import case_after, case_of, shows, take_step
from aswritten.prover.verdicts import Case, Draws, Step
from aswritten.runtime.process_pool import deadline
from aswritten.terms.layout import encode

SECONDS = 120
_ROUNDS = (40, 250)
_ENOUGH = 8
_LONGEST_PLAY = 16


@dataclass(frozen=True)
class Opinion:
    outcome: Literal["passed", "failed", "skipped"]
    evidence: Evidence | None = None
    draws: Draws | None = None


class _FoundError(Exception):
    pass


def opinion_on(subject: Rule | Claim, questions: Sequence[Question], earlier: Draws | None = None) -> Opinion:
    """Search for a counterexample, or for a witness of `possible`, varying these questions' readings.

    The `earlier` draws, which must be for the same parameters, are run in place of new ones if enough apply.
    """
    machine = subject.machine if isinstance(subject, Claim) else None
    fixed = list(machine.readings) if machine else []
    free = [each for each in questions if each.readings not in map(type, fixed)]
    readings = st.tuples(*(st.sampled_from(list(each.readings)) for each in free))
    found: list[Evidence] = []
    names, draws = tuple(each.name for each in free), list[bytes | None]()
    tried = valid = 0

    def judge(case: Case, chosen: Sequence[Enum]) -> None:
        nonlocal valid
        valid += case.run.applies
        if shows(subject, case):
            found.append(_evidence(subject, case, chosen))
            raise _FoundError

    def attempt(drawn: tuple[Any, tuple[Enum, ...]]) -> None:
        nonlocal tried
        tried += 1
        draws.append(_pickled(drawn))
        inputs, chosen = drawn[0], [*fixed, *drawn[1]]
        if isinstance(subject, Claim) and machine:
            _play(subject, inputs, chosen, judge)
        else:
            judge(case_of(subject, inputs, chosen), chosen)

    inputs = (
        _plays(subject) if isinstance(subject, Claim) and machine else facts_of(subject.signature.parameters)
    )
    with deadline(SECONDS):
        if earlier and set(earlier.questions) == set(names):
            with suppress(_FoundError):
                for each in earlier.pickled:
                    attempt(pickle.loads(each))
            if found:
                return Opinion("failed", found[-1])
            if valid >= min(_ENOUGH, len(earlier.pickled)):
                return Opinion("passed")
            valid = 0
        for examples in _ROUNDS:
            tried = 0
            test = hypothesis.given(st.tuples(inputs, readings))(attempt)
            with suppress(_FoundError, Unsatisfiable, hypothesis.errors.Flaky):
                hypothesis.seed(0)(_settings(examples)(test))()
            if found:
                return Opinion("failed", found[-1])
            if valid >= _ENOUGH or (valid and tried < examples):
                kept = Draws(names, tuple(filter(None, draws))) if all(draws) else None
                return Opinion("passed", draws=kept)
    return Opinion("skipped")


def _pickled(drawn: object) -> bytes | None:
    try:
        return pickle.dumps(drawn)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None  # A class that a function declares has no name to be found by.


def keep_files_in(cache: Path | None) -> None:
    """Keep Hypothesis's files in the cache, and out of the user's project."""
    set_hypothesis_home_dir((cache or Path(tempfile.gettempdir())) / "hypothesis")


def _settings(examples: int) -> hypothesis.settings:
    return hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )


def _choices(function: Function, *, is_step: bool) -> dict[str, Shape]:
    return dict(list(part_signature(function).parameters.items())[is_step:])


def _plays(claim: Claim) -> st.SearchStrategy[Any]:
    assert claim.machine is not None
    steps = enumerate(claim.machine.steps)
    moves = [st.tuples(st.just(at), facts_of(_choices(step, is_step=True))) for at, step in steps]
    start = facts_of(_choices(claim.machine.start, is_step=False))
    return st.tuples(start, st.lists(st.one_of(moves), max_size=_LONGEST_PLAY))


def _play(
    claim: Claim, drawn: Any, readings: Sequence[Enum], judge: Callable[[Case, Sequence[Enum]], None]
) -> None:
    """Run a drawn play and judge each state. A step that is not available is skipped."""
    assert claim.machine is not None
    play: list[Step] = []
    moves = ((claim.machine.steps[at], choices) for at, choices in drawn[1])
    for function, choices in [(claim.machine.start, drawn[0]), *moves]:
        step = take_step(claim.machine, function, play, choices, readings)
        if step.run.applies:
            play.append(step)
            judge(case_after(claim, play, readings), readings)
        if not play or play[-1].run.failure:
            return


def _evidence(subject: Rule | Claim, case: Case, readings: Sequence[Enum]) -> Evidence:
    indices = {q: list(type(each)).index(each) for each in readings if (q := question_of(type(each)))}
    if not (isinstance(subject, Claim) and subject.machine):
        shapes = subject.signature.parameters
        return Evidence({name: encode(shapes[name], value) for name, value in case.facts.items()}, indices)

    def encoded(step: Step) -> Facts:
        shapes = part_signature(step.function).parameters
        return {name: encode(shapes[name], value) for name, value in step.choices.items()}

    steps = tuple((subject.machine.steps.index(step.function), encoded(step)) for step in case.play[1:])
    return Evidence(encoded(case.play[0]), indices, steps)
