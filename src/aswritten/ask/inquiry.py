"""One rule, the facts that are known, and the readings in force: what `ask` and `odds` start from."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from aswritten.ask.parse.fact_arguments import assignments, read_situation
from aswritten.ask.parse.rule_names import (
    load_rule,
    no_single_rule,
    ruled_readings,
    rules_named,
    tried_readings,
)
from aswritten.ask.situation import Situation, any_value, completed
from aswritten.ask.speech import Speech, question_for
from aswritten.authoring.declarations import Rule
from aswritten.authoring.facts import Fact, FactPath, facts_of
from aswritten.authoring.run import Run, run
from aswritten.i18n.messages import Messages
from aswritten.problems import Refusal, refusal
from aswritten.project.catalogue import Catalogue
from aswritten.project.labels import Labels
from aswritten.project.specs import Ruling

Readings = Mapping[type[Enum], Enum]
"""By question. One that is left out takes its first reading."""

_Written = Callable[[Speech, Fact], Iterable[tuple[str, object]]]


@dataclass(frozen=True)
class Inquiry:
    speech: Speech
    rule: Rule
    situation: Situation
    ruled: Readings
    tried: Readings

    @property
    def readings(self) -> Readings:
        return {**self.ruled, **self.tried}

    def in_force(self, question: type[Enum]) -> Enum:
        return self.readings.get(question, next(iter(question)))

    def is_open(self, question: type[Enum]) -> bool:
        """Trying a reading settles nothing, and trying one against a ruling opens the question again."""
        return self.ruled.get(question) is not self.in_force(question)

    def ruling_on(self, question: type[Enum]) -> Ruling | None:
        declared = question_for(self.in_force(question))
        return self.speech.about(declared).book.rulings.get(declared.short_name)

    def facts(self, filling: Mapping[FactPath, Any]) -> dict[str, Any]:
        """A gap that `filling` leaves out gets a stand-in, so it must be known not to matter."""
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

    def knowing(self, situation: Situation) -> "Inquiry":
        return replace(self, situation=situation)


def inquiry_about(
    catalogue: Catalogue,
    name: str,
    facts: Iterable[tuple[str, object]],
    readings: Iterable[str | Enum],
    say: Messages,
    book: str | None = None,
) -> Inquiry:
    pairs = list(facts)
    return _inquiry(catalogue, name, (lambda *_: pairs) if pairs else None, readings, say, book)


def inquiry_from_words(
    catalogue: Catalogue, words: Sequence[str], readings: Iterable[str], say: Messages, book: str | None
) -> Inquiry:
    """The rule's name may be several words, and so may the first fact's."""
    first_fact = next((n for n, word in enumerate(words) if "=" in word), len(words))
    named = (n for n in range(first_fact, 0, -1) if rules_named(catalogue, " ".join(words[:n]), say, book))
    end = next(named, first_fact)
    name, rest = " ".join(words[:end]), words[end:]
    if rest and first_fact == len(words) and not any(sign in name for sign in "._:"):
        # With no fact in sight, a title followed by more words is more likely another rule's, mistyped.
        name, rest = " ".join(words), []
    written = (lambda speech, top: assignments(speech, top, rest)) if rest else None
    return _inquiry(catalogue, name, written, readings, say, book)


def _inquiry(
    catalogue: Catalogue,
    name: str,
    written: _Written | None,
    readings: Iterable[str | Enum],
    say: Messages,
    book: str | None,
) -> Inquiry:
    """Where a paragraph or a title stands for several rules, the facts may fit just one, or one exactly."""
    named = rules_named(catalogue, name, say, book)
    fitting, exact = [], []
    for declared in named:
        rule, speech = (
            load_rule(catalogue, declared),
            Speech(Labels(catalogue.books[declared.book], say.language), say, catalogue),
        )
        top = facts_of(rule)
        try:
            pairs = list(written(speech, top)) if written else []
            # Names alone tell rules apart: a bad value must be reported, not lead to another rule.
            named_only = read_situation(speech, top, ((fact, "?") for fact, _ in pairs))
        except Refusal:
            if len(named) == 1:
                raise
        else:
            fitting.append((declared, rule, speech, top, pairs))
            if pairs and {path[0] for path in named_only.entries} == set(rule.signature.parameters):
                exact.append(fitting[-1])
    fitting = exact or fitting
    if len(fitting) != 1:
        raise no_single_rule(catalogue, name, say, book, [each[0] for each in fitting] or named)
    _, rule, speech, top, pairs = fitting[0]
    situation = read_situation(speech, top, pairs)
    ruled, tried = ruled_readings(speech), tried_readings(speech, readings)
    return Inquiry(
        speech, rule, situation, {type(each): each for each in ruled}, {type(each): each for each in tried}
    )
