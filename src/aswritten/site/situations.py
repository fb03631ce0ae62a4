"""Situations in a player's words: worked examples, witnesses, and where readings part."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum

from aswritten.authoring.declarations import Claim, Function, Question, Rule, question_of
from aswritten.authoring.shapes import Shape
from aswritten.authoring.signatures import signature_of
from aswritten.checking.running import run
from aswritten.site.addresses import ruling_fragment
from aswritten.site.translation import Translation

Pairs = list[tuple[str, str]]

_MOST_RULINGS = 4


@dataclass(frozen=True)
class Situation:
    rule: Rule
    facts: Pairs
    readings: Pairs
    result: str
    fragment: str | None
    """None where the rule has no form."""


@dataclass(frozen=True)
class Move:
    title: str
    choices: Pairs
    state: str = ""


@dataclass(frozen=True)
class Witness:
    facts: Pairs
    play: list[Move]
    readings: Pairs
    rulings: list[Situation]


@dataclass(frozen=True)
class Situations:
    view: Translation
    versions: Mapping[Rule, str]

    def of(self, rule: Rule, facts: Mapping[str, object], chosen: Iterable[Enum]) -> Situation:
        """The ruling under the chosen readings, and otherwise under those in force."""
        chosen = tuple(chosen)
        readings = self.view.contents.readings_for(rule, chosen)
        outcome = run(rule, facts, (*readings.values(), *chosen))
        wording, signature = self.view.wording(rule), rule.signature
        # Facts that stand at their default would bury those that matter.
        telling = {
            k: v for k, v in facts.items() if k not in signature.defaults or signature.defaults[k] != v
        }
        version = self.versions.get(rule)
        return Situation(
            rule,
            wording.facts(rule.short_name, signature.parameters, telling or facts, nested=False),
            self._readings(each for each in chosen if each in outcome.readings),
            wording.outcome(rule, outcome),
            version and ruling_fragment(rule, facts, readings, version),
        )

    def examples(self, rule: Rule) -> list[tuple[str, Situation, str]]:
        """Name, situation and paragraph. Names have no translations, and are taken to be English."""
        view = self.view
        named = view.say.spoken == "en" or len(view.contents.book_of(rule).languages) == 1
        return [
            (
                (named and each.name) or view.say("preset", n=number),
                self.of(rule, each.facts, each.readings),
                each.paragraph,
            )
            for number, each in enumerate(view.contents.examples_of[rule], 1)
        ]

    def parting(self, question: Question) -> dict[Enum, Situation]:
        found = self.view.contents.report.partings.get(question.name)
        if found is None:
            return {}
        needed = [
            each
            for each in self._as_checked(found.rule, found.other_readings)
            if type(each) is not question.readings
        ]
        return {each: self.of(found.rule, found.facts, (each, *needed)) for each in question.readings}

    def witness(self, claim: Claim) -> Witness | None:
        case = self.view.contents.verdicts[claim.name].case
        if case is None:
            return None
        wording, shapes = self.view.wording(claim), claim.signature.parameters
        if case.play:
            state = next(iter(shapes.values()))
            play = [
                Move(
                    wording.labels.step(step.function.__name__),
                    wording.facts(
                        step.function.__name__, _choices(step.function), step.choices, nested=False
                    ),
                    wording.value(state, step.run.value),
                )
                for step in case.play
            ]
            return Witness([], play, self._readings(case.readings), [])
        facts = wording.facts(claim.short_name, shapes, case.facts, nested=False)
        # A claim may itself switch readings with `under`; such a call cannot be shown as a ruling.
        rulings = [
            self.of(call.rule, call.facts, self._as_checked(call.rule, case.readings))
            for call in case.run.calls
            if call.depth == 0 and run(call.rule, call.facts, case.readings).value == call.value
        ]
        return Witness(facts, [], self._readings(case.readings), rulings[:_MOST_RULINGS])

    def moves(self, claim: Claim) -> list[Move]:
        """How a machine starts and goes on, with the bounds of each choice."""
        wording, machine = self.view.wording(claim), claim.machine
        moves = []
        for function in (machine.start, *machine.steps) if machine else ():
            shapes = list(_choices(function).items())
            free = dict(shapes if machine and function is machine.start else shapes[1:])
            name = function.__name__
            moves.append(Move(wording.labels.step(name), wording.fact_bounds(name, free)))
        return moves

    def _as_checked(self, rule: Rule, readings: tuple[Enum, ...]) -> list[Enum]:
        """The check knows nothing of rulings, so where one is in force its default must be spelt out."""
        contents = self.view.contents
        given = {type(each) for each in readings}
        defaults = {each: next(iter(each.readings)) for each in contents.questions_of(rule)}
        overruled = (
            first
            for question, first in defaults.items()
            if question.readings not in given and contents.in_force(question) is not first
        )
        return [*readings, *overruled]

    def _readings(self, readings: Iterable[Enum]) -> Pairs:
        asked = ((question_of(type(each)), each) for each in readings)
        return [(self.view.title(of), self.view.reading(of, each)) for of, each in asked if of]


def _choices(function: Function) -> Mapping[str, Shape]:
    return signature_of(function, with_result=False).parameters
