"""Hypothesis strategies for the values of a shape."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any

from hypothesis import strategies as st

from aswritten.authoring.shapes import (
    BoolShape,
    EnumShape,
    FractionShape,
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    Shape,
    TupleShape,
)

_FINEST = 12


@cache
def values_of(shape: Shape) -> st.SearchStrategy[Any]:
    match shape:
        case BoolShape():
            return st.booleans()
        case EnumShape():
            return st.sampled_from(shape.members)
        case IntShape() | FractionShape():
            if shape.low is not None and shape.high is not None and shape.low > shape.high:
                return st.nothing()
            return st.integers(shape.low, shape.high) if isinstance(shape, IntShape) else _fractions(shape)
        case OptionalShape():
            return st.none() | values_of(shape.inner)
        case RecordShape():
            return facts_of(dict(shape.fields)).map(lambda fields: shape.cls(**fields))
        case TupleShape():
            return st.tuples(*map(values_of, shape.items))
    item, shortest = values_of(shape.item), max(shape.shortest, 0)
    most = shape.longest if isinstance(shape, SequenceShape) else len(shape.item.members)
    if item.is_empty:
        return st.nothing() if shortest else st.just(())
    if any(end is not None and end < shortest for end in (most, shape.longest)):
        return st.nothing()
    if isinstance(shape, SequenceShape):
        return st.lists(item, min_size=shortest, max_size=shape.longest).map(tuple)
    return st.frozensets(item, min_size=shortest, max_size=shape.longest)


def facts_of(shapes: Mapping[str, Shape]) -> st.SearchStrategy[dict[str, Any]]:
    return st.tuples(*map(values_of, shapes.values())).map(lambda values: dict(zip(shapes, values)))


def _fractions(shape: FractionShape) -> st.SearchStrategy[Fraction]:
    ends = [end for end in (shape.low, shape.high) if end is not None]
    finest = _FINEST * max([end.denominator for end in ends], default=1)
    excluded = {shape.low if shape.above_low else None, shape.high if shape.below_high else None}
    return st.fractions(shape.low, shape.high, max_denominator=finest).filter(lambda x: x not in excluded)
