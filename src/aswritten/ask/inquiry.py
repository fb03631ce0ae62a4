"""Defines the inquiry that `ask` and `odds` start from: a rule, the known facts and the readings in force."""

import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from aswritten.ask.situation import KnownFacts, any_value, completed
from aswritten.ask.speech import Speech, question_for
from aswritten.authoring.declarations import Rule
from aswritten.authoring.facts import FactPath
from aswritten.authoring.run import Run, run
from aswritten.problems import refusal
from aswritten.project.specs import Ruling

Readings = Mapping[type[Enum], Enum]
"""The chosen reading of each question. A question that is left out takes its first reading."""


@dataclass(frozen=True)
class Inquiry:
    speech: Speech
    rule: Rule
    situation: KnownFacts
    ruled: Readings
    tried: Readings

    @property
    def readings(self) -> Readings:
        return {**self.ruled, **self.tried}

    def in_force(self, question: type[Enum]) -> Enum:
        return self.readings.get(question, next(iter(question)))

    def is_open(self, question: type[Enum]) -> bool:
        """Tell whether no ruling backs the reading in force. A reading that is only tried settles nothing."""
        return self.ruled.get(question) is not self.in_force(question)

    def ruling_on(self, question: type[Enum]) -> Ruling | None:
        declared = question_for(self.in_force(question))
        return self.speech.about(declared).book.rulings.get(declared.short_name)

    def facts(self, filling: Mapping[FactPath, Any]) -> dict[str, Any]:
        """Return the rule's arguments. A missing fact that is not in `filling` gets an arbitrary value."""
        stand_ins = {gap.path: any_value(gap.shape) for gap in self.situation.gaps()}
        return dict(completed(self.situation.tree(), {**stand_ins, **filling}))

    def run(self, facts: Mapping[str, Any], changed: Readings) -> Run:
        # A `print` left in a rule must not end up in the JSON.
        with redirect_stdout(sys.stderr):
            outcome = run(self.rule, facts, {**self.readings, **changed}.values())
        if outcome.failure:
            message = self.speech.say(
                "The rule {rule} fails on these facts: {why}.",
                rule=self.rule.name,
                why=outcome.failure.message,
            )
            raise refusal(
                message,
                self.speech.say("This is a fault in the rule; `aswritten check` shows it to its author."),
                outcome.failure.place,
            )
        return outcome

    def knowing(self, situation: KnownFacts) -> "Inquiry":
        return replace(self, situation=situation)

    def result_in_words(self, applies: bool, value: object) -> str:
        speech = self.speech
        return (
            speech.value(self.rule.signature.result, value)
            if applies
            else speech.say.name_of("not_applicable")
        )
