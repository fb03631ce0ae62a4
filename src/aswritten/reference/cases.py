"""Describes worked examples, witnesses and disagreements between readings in a player's words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from functools import partial

from aswritten.authoring.declarations import Claim, Question, Rule, question_of
from aswritten.authoring.run import run
from aswritten.authoring.shapes import Shape
from aswritten.authoring.signatures import Function, signature_of
from aswritten.authoring.values import canonical
from aswritten.light_dataclass import dataclass
from aswritten.prover.verdicts import Step
from aswritten.reference.addresses import ruling_fragment
from aswritten.reference.guarantees import Pairs
from aswritten.reference.localised import LocalisedView
from aswritten.terms.layout import decode, encode

_MOST_RULINGS = 4
_SMALL_STATE = 6


@dataclass(frozen=True)
class ShownCase:
    rule: Rule
    facts: Pairs
    readings: Pairs
    result: str
    fragment: str | None
    """This is the fragment of the link to the ruling, or None if the rule has no form."""


@dataclass(frozen=True)
class Move:
    title: str
    choices: Pairs
    changes: Pairs


@dataclass(frozen=True)
class Witness:
    facts: Pairs
    play: list[Move]
    readings: Pairs
    rulings: list[ShownCase]


@dataclass(frozen=True)
class ShownCases:
    view: LocalisedView
    version_of: Callable[[Rule], str | None]

    def of(self, rule: Rule, facts: Mapping[str, object], chosen: Iterable[Enum]) -> ShownCase:
        """Describes the result under the chosen readings, and under those in force for other questions."""
        chosen = tuple(chosen)
        readings = self.view.contents.readings_for(rule, chosen)
        outcome = self.view.contents.run(rule, facts, chosen)
        wording, signature = self.view.wording(rule), rule.signature
        rows = partial(wording.rows, rule.short_name, signature.parameters, facts)
        # A form cannot hold an instance of a subclass, and would rule on its base class.
        held = {
            name: decode(shape, encode(shape, facts[name]))
            for name, shape in signature.parameters.items()
            if name in facts
        }
        version = self.version_of(rule) if canonical(held) == canonical(facts) else None
        failure = wording.say.name_of("fails" if outcome.applies else "not_applicable")
        return ShownCase(
            rule,
            rows(signature.defaults) or rows(None),
            self.readings(each for each in chosen if each in outcome.readings),
            wording.value(signature.result, outcome.value, name=rule.short_name)
            if outcome.finished
            else failure[0].upper() + failure[1:],
            version and ruling_fragment(rule, facts, readings, version),
        )

    def examples(self, rule: Rule) -> list[tuple[str, ShownCase, str]]:
        """Returns each example's name, case and paragraph. One without a translated name is numbered."""
        view = self.view
        labels = view.wording(rule).labels
        return [
            (
                (each.name and labels.example(each.name)) or view.say("Example {n}", n=number),
                self.of(rule, each.facts, each.readings),
                each.paragraph,
            )
            for number, each in enumerate(view.contents.examples_of[rule], 1)
        ]

    def disagreement(self, question: Question) -> dict[Enum, ShownCase]:
        """Returns each reading's result in one situation where the results differ."""
        found = self.view.contents.partings.get(question.name)
        if found is None:
            return {}
        needed = [
            each
            for each in self._as_checked(found.rule, found.other_readings)
            if type(each) is not question.readings
        ]
        return {each: self.of(found.rule, found.facts, (each, *needed)) for each in question.readings}

    def witness(self, claim: Claim) -> Witness | None:
        case = self.view.contents.witnesses.get(claim)
        if case is None:
            return None
        wording, shapes = self.view.wording(claim), claim.signature.parameters
        if case.play:
            return Witness([], list(self._play(claim, case.play)), self.readings(case.readings), [])
        facts = wording.rows(claim.short_name, shapes, case.facts, claim.signature.defaults)
        # A claim may itself switch readings with `under`; such a call cannot be shown as a ruling.
        rulings = [
            self.of(call.rule, call.facts, self._as_checked(call.rule, case.readings))
            for call in case.run.calls
            if call.depth == 0 and run(call.rule, call.facts, case.readings).value == call.value
        ]
        return Witness(facts, [], self.readings(case.readings), rulings[:_MOST_RULINGS])

    def _play(self, claim: Claim, play: Iterable[Step]) -> Iterator[Move]:
        """Yields each step with the parts of the state that it changed. A small start is shown whole."""
        wording = self.view.wording(claim)
        name, shape = next(iter(claim.signature.parameters.items()))
        before: Pairs | None = None
        for step in play:
            function = step.function.__name__
            state = wording.rows(claim.short_name, {name: shape}, {name: step.run.value}, None)
            if before is None:
                changes = state if len(state) <= _SMALL_STATE else []
            else:
                changes = [row for row in state if row not in before]
            choices = wording.rows(function, _choices(step.function), step.choices, {})
            yield Move(wording.labels.step(function), choices, changes)
            before = state

    def _as_checked(self, rule: Rule, readings: tuple[Enum, ...]) -> list[Enum]:
        """Adds the default readings that the check assumed, wherever a ruling has picked another one."""
        contents = self.view.contents
        given = {type(each) for each in readings}
        defaults = {each: next(iter(each.readings)) for each in contents.questions_of(rule)}
        overruled = (
            first
            for question, first in defaults.items()
            if question.readings not in given and contents.in_force(question) is not first
        )
        return [*readings, *overruled]

    def readings(self, readings: Iterable[Enum]) -> Pairs:
        asked = ((question_of(type(each)), each) for each in readings)
        return [(self.view.title(of), self.view.reading(of, each)) for of, each in asked if of]


def _choices(function: Function) -> Mapping[str, Shape]:
    return signature_of(function, with_result=False).parameters
