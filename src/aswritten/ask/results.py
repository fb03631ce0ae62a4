"""Defines what `ask` and `odds` return. `to_json` gives what they print with `--json`."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import field, replace
from enum import Enum
from fractions import Fraction
from math import isfinite
from typing import Any, Literal

from aswritten.authoring.declarations import Rule
from aswritten.authoring.facts import Fact
from aswritten.authoring.shapes import RecordShape, SequenceShape, Shape
from aswritten.authoring.values import to_json
from aswritten.light_dataclass import dataclass

Firmness = Literal["text_silent", "depends_on_reading", "settled"]
Status = Literal["not_applicable", "needs_facts", "judge_decides"] | Firmness


@contextmanager
def exactly_printed() -> Iterator[None]:
    """The exact chances of a thousand dice have more digits than Python prints by default."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)


@dataclass(frozen=True)
class _AsJson:
    _shapes: Mapping[str, Shape] = field(default_factory=dict, kw_only=True, repr=False, compare=False)
    """The declared shapes of some fields, by which the JSON of a record knows whether to name its class."""

    def to_json(self) -> dict[str, Any]:
        with exactly_printed():
            return {name: self._json(name, value) for name, value in vars(self).items() if name != "_shapes"}

    def _json(self, name: str, value: Any) -> Any:
        if name == "readings":
            return {type(each).__name__: each.name for each in value}
        if name in ("alternatives", "trace", "outcomes"):
            return [each.to_json() for each in value]
        return to_json(value, self._shapes.get(name))


def shapes_for(rule: Rule) -> dict[str, Shape]:
    result = rule.signature.result
    facts = RecordShape(dict, tuple(rule.signature.parameters.items()), {})
    agreed = RecordShape(dict, result.fields if isinstance(result, RecordShape) else (), {})
    return {"value": result, "facts": facts, "assumed": facts, "agreed": agreed}


@dataclass(frozen=True)
class TraceStep(_AsJson):
    rule: str
    depth: int
    """How deeply the call is nested, which is 0 for the rule that was asked."""
    facts: Mapping[str, Any]
    value: Any
    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class Alternative(_AsJson):
    """The result with these readings in place of those in force."""

    readings: tuple[Enum, ...]
    in_force: bool
    applies: bool
    value: Any
    missing: tuple[str, ...]
    """The facts that it would turn on. Where there are any, there is no value."""


@dataclass(frozen=True)
class Answer(_AsJson):
    rule: str
    status: Status
    value: Any
    """The rule's result. It is also None where the status allows no value."""
    sentence: str
    paragraphs: tuple[str, ...]
    """Those that decide this case, the main one first. docs/rules.md defines them."""
    estimated: bool
    """Whether a rule with several citations passed no mark, so that all of them are listed."""
    presumed: tuple[str, ...]
    """The ids of the notes whose presumptions take part."""
    notes: tuple[Mapping[str, Any], ...]
    """For each of those notes, its id, its text and the ruling that confirms it."""
    permitted: bool | None
    """Whether the result is one that permits, where everything left open agrees on that."""
    agreed: Mapping[str, Any] | None
    """The fields on which everything left open agrees, if the result is a record."""
    missing: tuple[str, ...]
    """The facts not given that can change the result."""
    provided: tuple[str, ...]
    """The facts not given that cannot change the result, but could keep the rule from applying."""
    certain: bool
    """Whether Z3 could confirm that all of `missing` matter."""
    assumed: Mapping[str, Any]
    """The facts not given that took their defaults."""
    readings: tuple[Enum, ...]
    """The readings in force that the rule consulted."""
    rulings: tuple[Mapping[str, str], ...]
    """The rulings that picked any of these readings or confirmed a note: who decided, when and why."""
    amendments: tuple[Mapping[str, Any], ...]
    """The amendments to any paragraph that the rule or a step cites."""
    unreviewed: tuple[str, ...]
    """The cited paragraphs that a new edition has changed since the rule was reviewed."""
    alternatives: tuple[Alternative, ...]
    trace: tuple[TraceStep, ...]
    ways: tuple[Mapping[str, Any], ...] | None = None
    """Where a result is wanted, the changes to the facts that give it."""


@dataclass(frozen=True)
class Way:
    changes: Mapping[Fact, Any]
    answer: Answer
    """The answer after these changes."""


def with_ways(answer: Answer, ways: Sequence[Way]) -> Answer:
    changes = tuple({fact.name: new for fact, new in way.changes.items()} for way in ways)
    shape = RecordShape(dict, tuple((fact.name, fact.shape) for way in ways for fact in way.changes), {})
    return replace(answer, ways=changes, _shapes={**answer._shapes, "ways": SequenceShape(shape)})


@dataclass(frozen=True)
class AnswerDetails:
    """What the explanation of an answer needs beside the answer. None of it is in the JSON."""

    sure_no: str | None
    """In a book of format 1, the labels' word for no, where the missing facts can change only the reason."""
    cases: Sequence[tuple[Mapping[Fact, Any], Answer]]
    """The answer for each value of the missing facts, where they have only a few."""
    doubtful_defaults: Sequence[tuple[Fact, bool, Answer]]
    """Each assumed boolean that decides the case, with the opposite value and the answer for that."""
    steps: Sequence[tuple[Rule, TraceStep, tuple[str, ...]]]
    """The steps to show, each with the paragraph that decides it where that is known."""
    has_deeper_steps: bool


@dataclass(frozen=True)
class Chance(_AsJson):
    value: Any
    probability: Fraction
    applies: bool
    """This is false for the rolls that fail the rule's `require`."""
    at_least: Fraction | None = None
    """The chance of this value or a higher one, if the values are numbers. Cut-off rolls are not in it."""

    def to_json(self) -> dict[str, Any]:
        return {key: it for key, it in super().to_json().items() if key != "at_least" or it is not None}


@dataclass(frozen=True)
class OtherOdds(_AsJson):
    """The outcomes with these readings in place of those in force."""

    readings: tuple[Enum, ...]
    in_force: bool
    outcomes: tuple[Chance, ...]
    missing: tuple[str, ...]
    """The facts that they would turn on. Where there are any, there are no outcomes."""
    mean: Fraction | None = None


@dataclass(frozen=True)
class Odds(_AsJson):
    rule: str
    status: Firmness
    paragraphs: tuple[str, ...]
    """Those that decide some roll. This and the next three are as in an `Answer`, over all rolls."""
    estimated: bool
    presumed: tuple[str, ...]
    notes: tuple[Mapping[str, Any], ...]
    dice: tuple[str, ...]
    """The facts that were rolled."""
    of: str | None
    """The field of the result that the outcomes are values of, if one was asked for."""
    outcomes: tuple[Chance, ...]
    cut_off: Fraction
    """The chance that a die explodes more often than is followed. With the outcomes it adds up to 1."""
    mean: Fraction | None
    """The expected value, if every outcome is a number. Where given, it counts the cut-off rolls too."""
    assumed: Mapping[str, Any]
    readings: tuple[Enum, ...]
    rulings: tuple[Mapping[str, str], ...]
    amendments: tuple[Mapping[str, Any], ...]
    unreviewed: tuple[str, ...]
    alternatives: tuple[OtherOdds, ...]


@dataclass(frozen=True, kw_only=True)
class Ending(Chance):
    """One way in which a procedure ends. Its `probability` is None where the players' choices move it."""

    least: Fraction
    most: Fraction


@dataclass(frozen=True, kw_only=True)
class _Length(_AsJson):
    mean_steps: Fraction | None
    """It is None where choices move it, and all three are where a play may never end."""
    least_steps: Fraction | None
    most_steps: Fraction | None
    unending: Fraction | None
    """The chance that a play goes on for ever or gets stuck. It is None where choices move it."""
    least_unending: Fraction
    most_unending: Fraction


@dataclass(frozen=True)
class OtherEndings(_Length):
    """The odds of a procedure with these readings in place of those in force."""

    readings: tuple[Enum, ...]
    in_force: bool
    outcomes: tuple[Ending, ...]
    cut_off: Fraction


@dataclass(frozen=True)
class ProcedureOdds(_Length, Odds):
    """`paragraphs` are the procedure's citations."""

    outcomes: tuple[Ending, ...]
    alternatives: tuple[OtherEndings, ...]  # type: ignore[assignment]


def mean_of(outcomes: Sequence[Chance]) -> Fraction | None:
    if sum(each.probability for each in outcomes) == 1 and all(
        type(each.value) in (int, Fraction) or (type(each.value) is float and isfinite(each.value))
        for each in outcomes
    ):
        return sum((Fraction(each.value) * each.probability for each in outcomes), Fraction())
    return None
