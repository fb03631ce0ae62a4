"""What `ask` and `odds` return. `to_json` gives what they print with `--json`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any, Literal

from aswritten.authoring.values import to_json

Status = Literal[
    "not_applicable", "needs_facts", "text_silent", "judge_decides", "depends_on_reading", "settled"
]


def _readings(readings: Iterable[Enum]) -> dict[str, str]:
    return {type(each).__name__: each.name for each in readings}


@dataclass(frozen=True)
class Step:
    rule: str
    depth: int
    """0 for the rule that was asked."""
    facts: Mapping[str, Any]
    value: Any
    paragraphs: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {name: to_json(value) for name, value in vars(self).items()}


@dataclass(frozen=True)
class Alternative:
    """The result with these readings in place of those in force."""

    readings: tuple[Enum, ...]
    in_force: bool
    applies: bool
    value: Any
    missing: tuple[str, ...]
    """The facts that it would turn on. Where there are any, there is no value."""

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: to_json(value) for name, value in vars(self).items()},
            "readings": _readings(self.readings),
        }


@dataclass(frozen=True)
class Answer:
    rule: str
    status: Status
    value: Any
    """None also where the status allows no value."""
    sentence: str
    paragraphs: tuple[str, ...]
    """Of those that the steps cite, the one or two that most likely decide this case."""
    estimated: bool
    """False where they are not a choice among several, or a worked example of this very case names them."""
    missing: tuple[str, ...]
    """The facts not given that can change the result."""
    provided: tuple[str, ...]
    """The facts not given that cannot change the result, but could keep the rule from applying."""
    certain: bool
    """False where Z3 could not tell whether all of `missing` matter."""
    assumed: Mapping[str, Any]
    """The facts not given that took their defaults."""
    readings: tuple[Enum, ...]
    """Those in force that were consulted."""
    rulings: tuple[Mapping[str, str], ...]
    """Who picked which of them, when and why."""
    amendments: tuple[Mapping[str, Any], ...]
    """Those on any paragraph that the rule or a step cites."""
    unreviewed: tuple[str, ...]
    """Those of the paragraphs cited that a new edition has changed since the rule was reviewed."""
    alternatives: tuple[Alternative, ...]
    trace: tuple[Step, ...]

    def to_json(self) -> dict[str, Any]:
        plain = {
            name: to_json(value)
            for name, value in vars(self).items()
            if name not in ("alternatives", "trace")
        }
        return {
            **plain,
            "readings": _readings(self.readings),
            "alternatives": [each.to_json() for each in self.alternatives],
            "trace": [each.to_json() for each in self.trace],
        }


@dataclass(frozen=True)
class Outcome:
    value: Any
    probability: Fraction
    applies: bool
    """False for the rolls that the rule's `require` turns away."""


@dataclass(frozen=True)
class OtherOdds:
    """The outcomes with these readings in place of those in force."""

    readings: tuple[Enum, ...]
    in_force: bool
    outcomes: tuple[Outcome, ...]
    missing: tuple[str, ...]
    """The facts that they would turn on. Where there are any, there are no outcomes."""

    def to_json(self) -> dict[str, Any]:
        return {
            "readings": _readings(self.readings),
            "in_force": self.in_force,
            "outcomes": to_json(self.outcomes),
            "missing": list(self.missing),
        }


@dataclass(frozen=True)
class Odds:
    rule: str
    paragraphs: tuple[str, ...]
    """Those that the rule cites, then those of the rules that it called."""
    dice: tuple[str, ...]
    """The facts that were rolled."""
    outcomes: tuple[Outcome, ...]
    mean: Fraction | None
    """Where every outcome is a number."""
    assumed: Mapping[str, Any]
    readings: tuple[Enum, ...]
    rulings: tuple[Mapping[str, str], ...]
    amendments: tuple[Mapping[str, Any], ...]
    unreviewed: tuple[str, ...]
    alternatives: tuple[OtherOdds, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: to_json(value) for name, value in vars(self).items() if name != "alternatives"},
            "readings": _readings(self.readings),
            "alternatives": [each.to_json() for each in self.alternatives],
        }
