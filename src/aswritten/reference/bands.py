"""Cuts the range of a number into bands within which a rule cannot tell two values apart."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from aswritten.authoring.declarations import Rule
from aswritten.authoring.shapes import FractionShape, IntShape
from aswritten.authoring.values import misfit
from aswritten.compiler.program import program_of
from aswritten.terms.evaluate import in_order
from aswritten.terms.terms import Term, unnarrowed

Range = IntShape | FractionShape


def bands_of(rule: Rule, name: str, shape: Range) -> dict[int | Fraction, Range]:
    """Maps a sample value to each band, in ascending order, if the number is only compared with constants."""
    cuts = _thresholds(rule, name)
    if cuts is None or (isinstance(shape, IntShape) and shape.step > 1):
        return {}
    ends = sorted({*cuts, *(end for end in (shape.low, shape.high) if end is not None)})
    bands = [_band(shape, end, end) for end in ends]
    bands += [_band(shape, low, high) for low, high in zip([None, *ends], [*ends, None])]
    # Between two neighbouring integers there is nothing, and beyond the shape's ends nothing is admitted.
    inside = [each for each in bands if not (misfit(shape, each[0], name) or misfit(each[1], each[0], name))]
    return dict(sorted(inside, key=lambda each: each[0]))


def _band(shape: Range, low: Any, high: Any) -> tuple[int | Fraction, Range]:
    """Returns a sample and the range strictly between two ends, or that one number if the ends are equal."""
    strict = low is None or low != high
    if isinstance(shape, IntShape):
        low, high = (None if low is None else low + strict), (None if high is None else high - strict)
        return next((end for end in (low, high) if end is not None), 0), replace(shape, low=low, high=high)
    if low is None or high is None:
        value = Fraction(low + 1 if low is not None else high - 1 if high is not None else 0)
    else:
        value = Fraction(low + high, 2)
    return value, replace(shape, low=low, high=high, above_low=strict, below_high=strict)


def joined(first: Range, last: Range) -> Range:
    if isinstance(first, FractionShape) and isinstance(last, FractionShape):
        return replace(first, high=last.high, below_high=last.below_high)
    return replace(first, high=last.high)  # type: ignore[arg-type]


def _thresholds(rule: Rule, name: str) -> set[Fraction] | None:
    program = program_of(rule)
    (number,) = program.inputs[name]
    roots = [program.applies, program.fails, *program.result]
    if number in map(unnarrowed, roots):
        return None
    cuts: set[Fraction] = set()
    for term in in_order(roots):
        arguments = [unnarrowed(each) for each in term.args]
        if number in arguments and unnarrowed(term) is not number:
            other = arguments[arguments[0] is number] if term.op in ("lt", "eq") else number
            other = unnarrowed(other.args[0]) if other.op == "real" else other
            if not other.cases:
                return None
            cuts.update(_leaves(other))
    return cuts


def _leaves(term: Term) -> Iterator[Fraction]:
    if term.op == "const":
        yield term.value
    else:
        yield from (leaf for branch in term.args[1:] for leaf in _leaves(branch))
