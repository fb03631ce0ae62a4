"""Defaults that are of a subtype, such as 6 for a Fraction.

A proof ranges over exactly the declared types, but a caller who leaves such a fact out gets the default as
written, and 6 / 4 is a float. So the function is translated once more with each such default as a further
possible value, and is refused if that can change what it does.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

from aswritten.authoring.shapes import (
    OptionalShape,
    RecordShape,
    SequenceShape,
    Shape,
    exact_defaults,
    parts,
    walk,
)
from aswritten.authoring.signatures import Function, Signature, place_of
from aswritten.authoring.values import show
from aswritten.compiler.comparisons import equal
from aswritten.compiler.symbolic_values import Either, Items, Record, Value, lift, merge, record
from aswritten.problems import Problem
from aswritten.terms.terms import and_, variable


def loose_defaults(signature: Signature, shapes: Iterable[Shape]) -> dict[str, object]:
    """Those of the parameters, and of the fields within these shapes, by name."""
    found = dict(signature.loose_defaults)
    for shape in (part for each in shapes for part in walk(each) if isinstance(part, RecordShape)):
        found |= {f"{shape.cls.__name__}.{name}": value for name, value in shape.loose_defaults.items()}
    return found


def loose_problem(defaults: Mapping[str, object], function: Function) -> Problem:
    listed = " or ".join(f"`{name}`, {show(value)}," for name, value in defaults.items())
    return Problem(
        place_of(function),
        f"The default of {listed} is not of exactly its declared type, and that can change the result.",
        "Write it in the declared type, as in Fraction(6) for a Fraction, or 1 for an int.",
    )


class LooseDefaults:
    def __init__(self, prefix: str) -> None:
        self._names = (f"{prefix}default {n}" for n in count())

    def among(
        self, shapes: Mapping[str, Shape], defaults: Mapping[str, object], values: Mapping[str, Value]
    ) -> dict[str, Value]:
        """The values, each of which may also be its default as written."""
        result = {name: self._inside(shapes[name], value) for name, value in values.items()}
        for name in filter(values.__contains__, defaults):
            exact = lift(exact_defaults(shapes, {name: defaults[name]})[0][name])
            left_out = and_(variable(next(self._names), "bool"), equal(values[name], exact))
            result[name] = merge(left_out, lift(defaults[name]), result[name])
        return result

    def _inside(self, shape: Shape, value: Value) -> Value:
        shape = shape.inner if isinstance(shape, OptionalShape) else shape
        if isinstance(value, Either):
            return Either(tuple((guard, self._inside(shape, each)) for guard, each in value.options))
        if isinstance(shape, RecordShape) and isinstance(value, Record | Items):
            shapes = dict(shape.fields)
            fields = dict(zip(shapes, value.fields if isinstance(value, Record) else value.values))
            return record(shape.cls, self.among(shapes, shape.loose_defaults, fields).values())
        if isinstance(value, Items):
            items = parts(shape) * (len(value.values) if isinstance(shape, SequenceShape) else 1)
            return replace(value, values=tuple(map(self._inside, items, value.values)))
        return value
