"""Defines the inquiry that `ask` and `odds` start from: a rule, the known facts and the readings in force."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar

from aswritten.ask.situation import KnownFacts, any_value, completed
from aswritten.ask.speech import Speech, question_for
from aswritten.authoring.declarations import Rule
from aswritten.authoring.facts import Fact, FactPath
from aswritten.authoring.run import Run, run
from aswritten.authoring.shapes import RecordShape
from aswritten.authoring.values import canonical, misfit
from aswritten.light_dataclass import dataclass
from aswritten.problems import refusal
from aswritten.project.books import Confirmation, Ruling, amended_by

if TYPE_CHECKING:
    from aswritten.compiler.ground_terms import GroundTerms
    from aswritten.compiler.program import Program

Readings = Mapping[type[Enum], Enum]
"""The chosen reading of each question. A question that is left out takes its first reading."""


@dataclass(frozen=True)
class Inquiry:
    speech: Speech
    rule: Rule
    situation: KnownFacts
    ruled: Readings
    tried: Readings

    has_history: ClassVar[bool] = False
    """Whether more than one run of the rule stands behind it, as in a play. Only its terms then know all."""

    @property
    def readings(self) -> Readings:
        return {**self.ruled, **self.tried}

    @property
    def amended(self) -> dict[str, str]:
        return amended_by(self.speech.catalogue.books)

    def confirmation_of(self, note: str) -> Confirmation | None:
        book = self.speech.catalogue.books.get(note.partition(":")[0])
        return book.confirmations.get(note) if book else None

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

    def value_of(self, fact: Fact) -> Any:
        """Return the value of a fact that is known, and is a parameter or lies within records and tuples."""
        whole = self.situation.top
        value: Any = self.facts({})
        for key in fact.path:
            values = whole.shape.take(value).values() if isinstance(whole.shape, RecordShape) else value
            whole, value = next(each for each in zip(whole.parts(), values) if each[0].path[-1] == key)
        return value

    def program(self) -> "Program":
        from aswritten.compiler.program import program_of

        return program_of(self.rule)

    def ground_terms(self, program: "Program") -> "GroundTerms":
        from aswritten.compiler.ground_terms import ground_terms

        return ground_terms(self.rule, program, self.amended)

    def outcome(self, facts: Mapping[str, Any], readings: Readings) -> Run:
        return run(self.rule, facts, readings.values())

    def run(self, facts: Mapping[str, Any], changed: Readings) -> Run:
        # A `print` left in a rule must not end up in the JSON.
        with redirect_stdout(sys.stderr):
            outcome = self.outcome(facts, {**self.readings, **changed})
        if outcome.failure:
            for name, shape in self.rule.signature.parameters.items():
                if why := misfit(shape, facts[name], name):
                    raise self.speech.say.refuse(
                        "The values of {fact} do not go together ({why}).",
                        "Change one of them.",
                        fact=name,
                        why=why,
                    )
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
        # Its items are yet to be computed, perhaps under a reading that no run has seen.
        if isinstance(outcome.value, Iterator):
            message = self.speech.say("The rule {rule} returns an iterator.", rule=self.rule.name)
            raise refusal(message, self.speech.say("Its author can let it return a tuple."), self.rule.place)
        return outcome

    def knowing(self, situation: KnownFacts) -> "Inquiry":
        return replace(self, situation=situation)

    def result_in_words(self, applies: bool, value: object) -> str:
        """Word a result. Of a record that the rule was also given, only the fields that changed are named."""
        speech, shape = self.speech, self.rule.signature.result
        if not applies:
            return speech.say.name_of("not_applicable")
        missing = {gap.path[0] for gap in self.situation.gaps()}
        alike = [each for each in self.situation.top.parts() if each.shape == shape]
        if (
            isinstance(shape, RecordShape)
            and len(alike) == 1
            and alike[0].path[0] not in missing
            and (shape.is_dict or type(value) is type(self.value_of(alike[0])) is shape.cls)
        ):
            before, after = shape.take(self.value_of(alike[0])), shape.take(value)
            changes = [
                f"{speech.fact(part, alone=True)} "
                + " → ".join(speech.fact_value(part, v) for v in (old, new))
                for part, old, new in zip(alike[0].parts(), before.values(), after.values())
                if canonical(old, part.shape) != canonical(new, part.shape)
            ]
            return speech.say.listed(changes) or speech.say("nothing changes")
        return speech.result(self.rule, value)
