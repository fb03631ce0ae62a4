"""Inputs that are not of exactly the class that a proof ranges over.

A caller who leaves a fact out gets its default as written, such as 6 for a Fraction, and 6 / 4 is a float. A
caller may pass a list for a Sequence, where a proof takes a tuple. So the function is translated once more
with each of these as a further possible value, and is refused if that can change what it does.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from inspect import isabstract
from itertools import count

from aswritten.authoring.shapes import (
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TupleShape,
    UnionShape,
    parts,
    walk,
)
from aswritten.authoring.signatures import Function, Signature, place_of
from aswritten.authoring.values import show
from aswritten.compiler.contracts import to_layout
from aswritten.compiler.merging import merge
from aswritten.compiler.symbolic_values import Dict, Either, Items, Record, Set, Value, class_of, lift, record
from aswritten.problems import Problem
from aswritten.terms.terms import and_, eq, variable


def loose_defaults(signature: Signature, shapes: Iterable[Shape]) -> dict[str, object]:
    """Those of the parameters, and of the fields within these shapes, by name."""
    found = dict(signature.loose_defaults)
    for shape in (part for each in shapes for part in walk(each) if isinstance(part, RecordShape)):
        found |= {f"{shape.cls.__name__}.{name}": value for name, value in shape.loose_defaults.items()}
    return found


def abstract_classes(shapes: Iterable[Shape]) -> list[str]:
    """The names of the classes within these shapes, such as Sequence, for which a caller may pass several."""
    return sorted({part.cls.__name__ for each in shapes for part in walk(each) if _is_abstract(part)})  # type: ignore[union-attr]


def _is_abstract(shape: Shape) -> bool:
    return isinstance(shape, SequenceShape | SetShape) and isabstract(shape.cls)


def loose_problem(defaults: Mapping[str, object], abstract: Iterable[str], function: Function) -> Problem:
    if not defaults:
        return Problem(
            place_of(function),
            f"What this does can depend on which kind of {' or '.join(abstract)} it is given.",
            "Declare a list, a tuple or a set; or convert the argument first, as with list(x).",
        )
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
            default = lift(defaults[name])
            # Not `==`, which a class may define in its own way.
            same = map(eq, to_layout(shapes[name], values[name]), to_layout(shapes[name], default))
            result[name] = merge(and_(variable(next(self._names), "bool"), *same), default, result[name])
        return result

    def _inside(self, shape: Shape, value: Value) -> Value:
        shape = shape.inner if isinstance(shape, OptionalShape) else shape
        if isinstance(value, Either):
            return Either(tuple((guard, self._inside(shape, each)) for guard, each in value.options))
        if isinstance(shape, UnionShape):
            for option in shape.options:
                if issubclass(class_of(value), getattr(option, "cls", tuple)):
                    value = self._inside(option, value)
            return value
        if isinstance(shape, RecordShape) and isinstance(value, Dict):
            inner = [parts(part)[0] if name in shape.omissible else part for name, part in shape.fields]
            inner = [
                parts(part)[0] if shape.is_boxed(name) else part for name, part in zip(shape.entries, inner)
            ]
            return replace(value, values=tuple(map(self._inside, inner, value.values)))
        if isinstance(shape, RecordShape) and isinstance(value, Record | Items) and value.cls is shape.cls:
            shapes = dict(shape.fields)
            fields = dict(zip(shapes, value.fields if isinstance(value, Record) else value.values))
            return record(shape.cls, self.among(shapes, shape.loose_defaults, fields).values())
        if isinstance(value, Items) and isinstance(shape, SequenceShape | TupleShape):
            items = parts(shape) * (len(value.values) if isinstance(shape, SequenceShape) else 1)
            inside = map(self._inside, items, value.values)
            value = replace(value, values=(*inside, *value.values[len(items) :]))
        if _is_abstract(shape) and isinstance(value, Items | Set):
            mutable = replace(value, cls=list if isinstance(value, Items) else set)
            return merge(variable(next(self._names), "bool"), mutable, value)
        return value
