"""What the solver says of a rule or claim, as plain data. It becomes a verdict only after a replay."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from aswritten.authoring.declarations import Checked, Question, Rule
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.program import Program
from aswritten.problems import Problem
from aswritten.prover.verdicts import Status
from aswritten.solver.query import Answer, Obligation, solve
from aswritten.terms.evaluate import variables_of
from aswritten.terms.terms import ZERO, Scalar, Term, const, eq

Facts = dict[str, list[Scalar]]
"""By parameter, in the flat layout."""

ON_UNKNOWN = (
    "Bound the numbers that it multiplies or divides, give like things one entry with a count, "
    "or split the claim; for a machine, lend it lemmas with given=."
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
    premises: tuple[str, ...] = ()
    follows_from_types: bool = False
    obligations: list[Obligation] = field(default_factory=list)


def proof_to_json(finding: Finding, declarations: Sequence[Rule | Question]) -> dict[str, Any]:
    """Rules and questions are written as their positions among the declarations."""
    at, evidence = declarations.index, finding.evidence

    def written(facts: Facts) -> dict[str, list[Any]]:
        return {
            name: [x if isinstance(x, int) else str(x) for x in scalars] for name, scalars in facts.items()
        }

    return {
        "witness": evidence
        and {
            "facts": written(evidence.facts),
            "readings": [(at(question), index) for question, index in evidence.readings.items()],
            "steps": [(step, written(facts)) for step, facts in evidence.steps],
        },
        "reaches": [at(rule) for rule in finding.reaches],
        "questions": [(at(question), kept) for question, kept in finding.questions.items()],
        "premises": finding.premises,
        "follows_from_types": finding.follows_from_types,
    }


def proof_from_json(data: Mapping[str, Any], declarations: Sequence[Any]) -> Finding:
    def read(facts: Mapping[str, list[Any]]) -> Facts:
        return {
            name: [x if isinstance(x, int) else Fraction(x) for x in each] for name, each in facts.items()
        }

    evidence = None
    if witness := data["witness"]:
        readings = {declarations[at]: index for at, index in witness["readings"]}
        evidence = Evidence(
            read(witness["facts"]), readings, tuple((n, read(x)) for n, x in witness["steps"])
        )
    return Finding(
        "proved",
        evidence,
        reaches=tuple(declarations[at] for at in data["reaches"]),
        questions={declarations[at]: tuple(kept) for at, kept in data["questions"]},
        premises=tuple(data["premises"]),
        follows_from_types=data["follows_from_types"],
    )


class UndecidedError(Exception):
    """The solver reached a limit, which the message names."""


def decided(answer: Answer) -> Answer:
    if answer.status == "unknown":
        raise UndecidedError(answer.why)
    return answer


def unknown(subject: Checked, why: str) -> Problem:
    return Problem(subject.place, why, ON_UNKNOWN)


def settle_doubts(program: Program, *context: Term) -> None:
    """Refuse a function that leaves the provable Python on some input."""
    for doubt, problem in program.doubts:
        if solve([program.domain, *context, doubt], purpose="subset").status != "unsat":
            raise UnsupportedError(problem.message, problem.remedy, problem.place)


def facts_in(answer: Answer, inputs: Mapping[str, Sequence[Term]]) -> Facts:
    return {name: answer.values(scalars) for name, scalars in inputs.items()}


def readings_in(answer: Answer, readings: Mapping[Question, Term]) -> dict[Question, int]:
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
