"""Finds the mean of a rule's result where dice explode, with no roll cut off."""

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
from aswritten.dice.tails import are_linear, faces_with_tail
from aswritten.terms.evaluate import simplest, variables_of
from aswritten.terms.layout import decode
from aswritten.terms.terms import Scalar, Term


class EndlessMean:
    def __init__(self, inquiry: Inquiry, field: Fact | None) -> None:
        """Raises UnsupportedError where the rule has no terms for such dice."""
        self._inquiry, self._field = inquiry, field
        parameters, slots = laid_out(inquiry.situation)
        self._program, spoiled = endless_program(inquiry.rule, parameters)
        result = blanked(self._program.result_shape, self._program.result, field.path if field else ())
        self._roots = [spoiled, *result]
        inputs = [
            *zip((term for terms in self._program.inputs.values() for term in terms), slots, strict=True)
        ]
        self._known: dict[Term, Scalar] = {
            term: slot for term, slot in inputs if term.op == "var" and not isinstance(slot, Fact)
        }
        gaps = {term: slot for term, slot in inputs if isinstance(slot, Fact)}
        self._dice = {term: kind for term, gap in gaps.items() if (kind := dice_of(gap))}
        self._faces = {
            term: faces_with_tail(shape.dice) if shape.dice.explodes else faces_within(shape)
            for term, gap in gaps.items()
            if isinstance(shape := gap.shape, IntShape) and shape.dice
        }

    def under(self, changed: Readings, compared: Collection[type[Enum]]) -> Fraction | None:
        """Return the mean, unless it turns on a missing fact, or on a question that is not `compared`."""
        known = self._known | {
            term: list(it.readings).index(changed.get(it.readings, self._inquiry.in_force(it.readings)))
            for it, term in self._program.readings.items()
            if it.readings in compared
        }
        if not are_linear(self._roots, self._dice, known):
            return None
        idle = {each: simplest(each) for each in variables_of(self._roots) if each not in self._dice}
        try:
            rows = distribution(self._roots, self._faces, idle | known)
        except UnsupportedError:
            return None
        if any(spoiled for spoiled, *_ in rows):
            return None
        values = (field_of(decode(self._program.result_shape, row[1:]), self._field) for row in rows)
        return mean_of([Chance(value, chance, True) for value, chance in zip(values, rows.values())])
