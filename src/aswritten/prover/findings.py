"""What the solver says of a rule or claim, as plain data. It becomes a verdict only after a replay."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from fractions import Fraction

from aswritten.authoring.declarations import Checked, Question, Rule
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.machine import Transition
from aswritten.compiler.program import Program
from aswritten.light_dataclass import dataclass
from aswritten.problems import Problem
from aswritten.prover.verdicts import Status
from aswritten.solver.query import Obligation, SolverAnswer, solve
from aswritten.terms.evaluate import variables_of
from aswritten.terms.terms import ZERO, Scalar, Term, const, eq, or_

Facts = dict[str, list[Scalar]]
"""By parameter, in the flat layout."""

ON_UNKNOWN = (
    "Bound the numbers that it multiplies or divides, give like things one entry with a count, "
    "or split the claim; for a machine, pass lemmas with given=."
)


@dataclass(frozen=True)
class Evidence:
    """A counterexample or a witness that has not yet run in CPython."""

    facts: Facts
    """For a play, the choices of its start."""
    readings: dict[Question, int]
    steps: tuple[tuple[int, Facts], ...] = ()
    """Each with its position among the machine's steps."""


@dataclass
class Finding:
    status: Status
    evidence: Evidence | None = None
    reason: Problem | None = None
    reaches: tuple[Rule, ...] = ()
    questions: dict[Question, tuple[int, ...]] = field(default_factory=dict)
    follows_from_types: bool = False
    obligations: list[Obligation] = field(default_factory=list)
    refusals: tuple[Problem, ...] = ()
    chance: Fraction | None = None
    """The chance that refutes a `chance` claim. The evidence then lacks the dice."""


class UndecidedError(Exception):
    """The solver reached a limit, which the message names."""


def decided(answer: SolverAnswer) -> SolverAnswer:
    if answer.status == "unknown":
        raise UndecidedError(answer.why)
    return answer


def unknown(subject: Checked, why: str) -> Problem:
    return Problem(subject.place, why, ON_UNKNOWN)


def settle_doubts(program: Program | Transition, *context: Term) -> None:
    """Refuse a function that leaves the provable Python on some input."""
    for problem in open_doubts(program, *context):
        raise UnsupportedError(problem.message, problem.remedy, problem.place)


def open_doubts(program: Program | Transition, *context: Term) -> Iterator[Problem]:
    """Yield the refusals that some input may meet. Those of one line are put to the solver together."""
    by_problem: dict[Problem, list[Term]] = {}
    for doubt, problem in program.doubts:
        by_problem.setdefault(problem, []).append(doubt)
    for problem, doubts in by_problem.items():
        if solve([program.domain, *context, or_(*doubts)], purpose="subset").status != "unsat":
            yield problem


def facts_in(answer: SolverAnswer, inputs: Mapping[str, Sequence[Term]]) -> Facts:
    return {name: answer.values(scalars) for name, scalars in inputs.items()}


def readings_in(answer: SolverAnswer, readings: Mapping[Question, Term]) -> dict[Question, int]:
    return dict(zip(readings, answer.values(list(readings.values()))))


def defaults(readings: Mapping[Question, Term]) -> list[Term]:
    return [eq(each, ZERO) for each in readings.values() if each.op == "var"]


def covered(readings: Mapping[Question, Term], premises: Iterable[Term]) -> dict[Question, tuple[int, ...]]:
    """For each question, the readings under which the premises can hold."""
    premises = list(premises)
    narrowing = set(variables_of(premises))

    def admits(reading: Term, index: int) -> bool:
        if reading.op == "const":
            return bool(reading.value == index)
        return reading not in narrowing or solve([*premises, eq(reading, const(index))]).status == "sat"

    return {
        question: tuple(index for index in range(len(question.readings)) if admits(reading, index))
        for question, reading in readings.items()
    }
