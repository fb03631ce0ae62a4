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
    SetShape,
    Shape,
    TextShape,
    TupleShape,
    UnionShape,
    parts,
)
from aswritten.authoring.type_hints import invalidity

_FINEST = 12


@cache
def values_of(shape: Shape) -> st.SearchStrategy[Any]:
    match shape:
        case BoolShape():
            return st.booleans()
        case EnumShape():
            return st.sampled_from(shape.members)
        case TextShape():
            return st.text(max_size=8)
        case IntShape() | FractionShape():
            if shape.low is not None and shape.high is not None and shape.low > shape.high:
                return st.nothing()
            return _integers(shape) if isinstance(shape, IntShape) else _fractions(shape)
        case OptionalShape():
            return st.none() | values_of(shape.inner)
        case UnionShape():
            return st.one_of(*map(values_of, shape.options))
        case RecordShape(keys=EnumShape() as keys) if shape.fields:
            # Each key in turn would rarely give few enough entries.
            inner = values_of(parts(parts(shape)[0])[0])
            if _is_empty(shape, len(keys.names)):
                return st.nothing()
            entries = st.dictionaries(
                st.sampled_from(keys.names), inner, min_size=max(shape.shortest, 0), max_size=shape.longest
            )
            return entries.map(shape.build)
        case RecordShape():
            return facts_of(dict(shape.fields)).map(shape.build).filter(lambda each: not invalidity(each))
        case TupleShape():
            return st.tuples(*map(values_of, shape.items))
    assert isinstance(shape, SequenceShape | SetShape)
    item, is_set = values_of(shape.item), isinstance(shape, SetShape)
    if _is_empty(
        shape, 0 if item.is_empty else len(shape.item.members) if isinstance(shape, SetShape) else None
    ):
        return st.nothing()
    longest = 0 if item.is_empty else shape.longest
    return st.lists(item, min_size=max(shape.shortest, 0), max_size=longest, unique=is_set).map(shape.build)


def _is_empty(shape: RecordShape | SequenceShape | SetShape, most: int | None) -> bool:
    return any(end is not None and end < max(shape.shortest, 0) for end in (most, shape.longest))


def _integers(shape: IntShape) -> st.SearchStrategy[int]:
    low, high = (end and end // shape.step for end in (shape.low, shape.high))
    return st.integers(low, high).map(lambda steps: steps * shape.step)


def facts_of(shapes: Mapping[str, Shape]) -> st.SearchStrategy[dict[str, Any]]:
    return st.tuples(*map(values_of, shapes.values())).map(lambda values: dict(zip(shapes, values)))


def _fractions(shape: FractionShape) -> st.SearchStrategy[Fraction]:
    ends = [end for end in (shape.low, shape.high) if end is not None]
    finest = _FINEST * max([end.denominator for end in ends], default=1)
    excluded = {shape.low if shape.above_low else None, shape.high if shape.below_high else None}
    return st.fractions(shape.low, shape.high, max_denominator=finest).filter(lambda x: x not in excluded)
