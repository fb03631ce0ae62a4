"""What is known of a rule or claim after a check."""

from dataclasses import field
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from aswritten.authoring.declarations import Claim, Procedure, Question, Rule
from aswritten.authoring.run import Run
from aswritten.authoring.signatures import Function
from aswritten.authoring.values import facts_to_json, to_json
from aswritten.compiler.machine import part_signature, state_shape
from aswritten.light_dataclass import dataclass
from aswritten.problems import Problem

Status = Literal["proved", "refuted", "vacuous", "unknown", "unsupported", "unproved", "fault"]
"""`unproved` is a rule that its author exempted. `fault` is no verdict: the toolkit went wrong."""


@dataclass(frozen=True)
class Step:
    """The start of a play, or one step of it."""

    function: Function
    choices: dict[str, Any]
    run: Run
    """Its value is the state afterwards."""


@dataclass(frozen=True)
class Case:
    """A counterexample or a witness, as it ran in CPython."""

    facts: dict[str, Any]
    """The claim's or rule's arguments; none where a play failed before the claim was asked."""
    run: Run
    """The last thing that ran."""
    readings: tuple[Enum, ...]
    """Those that were consulted."""
    play: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Draws:
    """The inputs that Hypothesis drew for a test that passed. Drawing them takes longer than running them."""

    questions: tuple[str, ...]
    """Those whose readings were drawn too."""
    pickled: tuple[bytes, ...]


@dataclass
class Verdict:
    subject: Rule | Claim
    status: Status
    case: Case | None = None
    reason: Problem | None = None
    """Why it is not proved, where no case shows it."""
    reaches: tuple[Rule, ...] = ()
    """The rules that it can call, directly or not."""
    questions: dict[Question, tuple[Enum, ...]] = field(default_factory=dict)
    """Each question that it can consult, with the readings that the verdict covers."""
    warnings: list[Problem] = field(default_factory=list)
    tested: Literal["passed", "failed", "skipped"] | None = None
    """Hypothesis's opinion; None where it was not asked. It skips what has too few valid inputs."""
    draws: Draws | None = field(default=None, repr=False)
    refusals: tuple[Problem, ...] = ()
    """If it is unsupported, all that is refused in it. The first is the reason."""
    chance: Fraction | None = None
    """For a refuted `chance` claim, the exact chance in its case."""
    reads: frozenset[Rule | Question] | None = None
    """Every rule and question that its code names, directly or not; None where that is not known."""
    digest: str | None = None
    """Of all that its code can read, as a key for other results; None where that is not known."""
    given_up: bool = False
    """Whether the event in force knowingly breaks it."""

    @property
    def passed(self) -> bool:
        return self.status in ("proved", "unproved") or self.given_up

    @property
    def paragraphs(self) -> tuple[str, ...]:
        citing = self.subject if isinstance(self.subject, Rule) else self.subject.machine
        own = citing.cites if isinstance(citing, Rule | Procedure) else ()
        return tuple(dict.fromkeys([*own, *(id for rule in self.reaches for id in rule.cites)]))

    @property
    def narrowed(self) -> dict[Question, tuple[Enum, ...]]:
        """The questions of which it covers only some readings."""
        return {each: kept for each, kept in self.questions.items() if len(kept) < len(each.readings)}

    def to_json(self, root: Path | None) -> dict[str, object]:
        case = self.case
        place = self.reason.place if self.reason and self.reason.place else self.subject.place
        failure = case.run.failure if case else None
        if case:
            readings = {type(each).__name__: each.name for each in case.readings}
        else:
            readings = {
                each.short_name: kept[0].name for each, kept in self.narrowed.items() if len(kept) == 1
            }
        return {
            "name": self.subject.name,
            "kind": self.subject.kind,
            "status": self.status,
            "example": facts_to_json(self.subject.signature.parameters, case.facts) if case else None,
            "start": _step_json(case.play[0], self.subject) if case and case.play else None,
            "steps": [_step_json(step, self.subject) for step in case.play[1:]]
            if case and case.play
            else None,
            "chance": None if self.chance is None else str(self.chance),
            "readings": readings,
            "covers": {each.short_name: to_json(kept) for each, kept in self.questions.items()},
            "paragraphs": list(self.paragraphs),
            "tested": self.tested,
            **({"given_up": True} if self.given_up else {}),
            "file": place.path_from(root),
            "line": place.line,
            "message": self.reason.message if self.reason else failure.message if failure else None,
            "remedy": self.reason.remedy if self.reason else None,
            "refusals": [each.to_json(root) for each in self.refusals],
        }


def _step_json(step: Step, claim: Rule | Claim) -> dict[str, object]:
    assert isinstance(claim, Claim) and claim.machine
    return {
        "step": step.function.__name__,
        "choices": facts_to_json(part_signature(step.function).parameters, step.choices),
        "state": to_json(step.run.value, None if step.run.failure else state_shape(claim.machine)),
    }


@dataclass(frozen=True)
class Parting:
    """A small situation in which the readings of a question give different results."""

    question: Question
    rule: Rule
    facts: dict[str, Any]
    runs: dict[Enum, Run]
    """By reading."""
    other_readings: tuple[Enum, ...]
    """Readings of other questions that the situation needs, where they are not the defaults."""
