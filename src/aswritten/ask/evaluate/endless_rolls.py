"""Finds what can be said of a rule's result over the rolls of exploding dice that are not followed."""

from collections.abc import Collection
from enum import Enum
from fractions import Fraction

from aswritten.ask.evaluate.each_roll import field_of
from aswritten.ask.evaluate.rolled_terms import blanked, laid_out
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.ask.results import Chance, mean_of
from aswritten.ask.situation import dice_of
from aswritten.authoring.facts import Fact
from aswritten.authoring.shapes import IntShape
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.for_odds import endless_program
from aswritten.dice.faces import faces_within
from aswritten.dice.rolling import distribution
from aswritten.dice.tails import Tails, faces_with_mean
from aswritten.terms.evaluate import simplest, variables_of
from aswritten.terms.layout import decode
from aswritten.terms.partial import Partial
from aswritten.terms.terms import Scalar, Term


class EndlessRolls:
    def __init__(self, inquiry: Inquiry, field: Fact | None) -> None:
        """Raises UnsupportedError where the rule has no terms for such dice."""
        self._inquiry, self._field = inquiry, field
        parameters, slots = laid_out(inquiry.situation)
        program, self._spoilers = endless_program(inquiry.rule, parameters)
        result = blanked(program.result_shape, program.result, field.path if field else ())
        self._program, self._roots = program, [*self._spoilers, *result]
        inputs = [*zip((term for terms in program.inputs.values() for term in terms), slots, strict=True)]
        self._known: dict[Term, Scalar] = {
            term: slot for term, slot in inputs if term.op == "var" and not isinstance(slot, Fact)
        }
        self._gaps = {term: slot for term, slot in inputs if isinstance(slot, Fact)}
        self._exploding = {
            term: dice for term, gap in self._gaps.items() if (dice := dice_of(gap)) and dice.explodes
        }
        self.idle = {self._gaps[die] for die in Tails(self._roots, self._exploding, self._known).idle()}
        """The dice whose further explosions change nothing, under any readings."""

    def mean(self, changed: Readings, compared: Collection[type[Enum]]) -> Fraction | None:
        """Return None also if it turns on a missing fact, or on a question that is not `compared`."""
        known = self._known | {
            term: list(it.readings).index(changed.get(it.readings, self._inquiry.in_force(it.readings)))
            for it, term in self._program.readings.items()
            if it.readings in compared
        }
        shapes = {term: it.shape for term, it in self._gaps.items() if isinstance(it.shape, IntShape)}
        dice = {term: shape for term, shape in shapes.items() if shape.dice}
        far = Tails(self._roots, self._exploding, known).linear()
        if far is None or not Partial(self._roots, known).variables() <= dice.keys():
            return None
        unread = {each: simplest(each) for each in variables_of(self._roots) if each not in dice}
        try:
            faces = {it: faces_with_mean(far[it]) if it in far else faces_within(dice[it]) for it in dice}
            rows = distribution(self._roots, faces, unread | known)
        except UnsupportedError:
            return None
        if any(any(row[: len(self._spoilers)]) for row in rows):
            return None
        results = (decode(self._program.result_shape, row[len(self._spoilers) :]) for row in rows)
        return mean_of([Chance(field_of(it, self._field), p, True) for it, p in zip(results, rows.values())])
