"""Settles what a result's declared type leaves open, from the values that the result can take.

That is the length of a list, the members of a set, the keys of a dict, the texts, the subclasses, and any
part without a type. The shape that comes out has a flat layout.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import replace
from fractions import Fraction
from typing import Any

from aswritten.authoring.classes import fields_of, is_record
from aswritten.authoring.shapes import (
    AnyShape,
    BoolShape,
    EnumShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TextShape,
    TupleShape,
    UnionShape,
    has_any,
    name_of,
    parts,
)
from aswritten.authoring.type_hints import dict_of, record_of, shape_of, union_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.contracts import inside
from aswritten.compiler.symbolic_values import (
    NONE,
    Dict,
    Number,
    Text,
    Unreadable,
    Value,
    class_of,
    options_of,
)
from aswritten.compiler.texts import as_text, cases_of
from aswritten.terms.terms import FALSE

_WIDENESS = {str: 1, int: 1, Fraction: 2, float: 3}


def settled(shape: Shape, values: Sequence[Value]) -> Shape:
    options = [option for value in values for _, option in options_of(value)]
    match shape:
        case OptionalShape():
            return replace(shape, inner=settled(shape.inner, [each for each in options if each != NONE]))
        case AnyShape():
            # A bool is also an int, and so on: the narrowest class must come first.
            kinds = sorted(dict.fromkeys(map(_class, options)), key=lambda cls: _WIDENESS.get(cls, 0))
            return settled(union_of(list(map(_unchecked, kinds))), options) if options else BoolShape()
        case UnionShape():
            return union_of([settled(each, options) for each in shape.options])
        case TextShape():
            known = [each for each in options if as_text(each)]
            if known and all(isinstance(each, Text) and each.is_listed for each in known):
                return _choice(known)
        case RecordShape(is_dict=False):
            classes = {cls for each in options if issubclass(cls := class_of(each), shape.cls)} or {shape.cls}
            shapes = [
                shape if cls is shape.cls else replace(record_of(cls), is_undeclared=True)
                for cls in sorted(classes, key=repr)
            ]
            return union_of(
                [_with_parts(each, [v for v in options if class_of(v) is each.cls]) for each in shapes]
            )
        case RecordShape() | TupleShape():
            return _with_parts(shape, options)
        case SequenceShape():
            return _collection(shape, options)
    return shape


def _class(value: Value) -> type:
    if isinstance(value, Unreadable):
        value.refuse()
    if class_of(value) is object:
        raise UnsupportedError("The result holds a function.", "Call it, or return a member of an Enum.")
    if isinstance(value, Number) and value.fraction is not FALSE:
        return Fraction
    return dict if isinstance(value, Dict) and value.cls is not Counter else class_of(value)


def _unchecked(cls: type) -> Shape:
    """No contract holds an undeclared value to the types of its fields."""
    if is_record(cls):
        return RecordShape(cls, tuple((name, AnyShape()) for name in fields_of(cls)), {}, is_undeclared=True)
    return replace(shape_of(cls), is_undeclared=True)


def _with_parts(shape: RecordShape | TupleShape, values: Sequence[Value]) -> Shape:
    rows = [row for value in values if (row := inside(shape, value))]
    columns = [[row[at][2] for row in rows if row[at][0] is not FALSE] for at in range(len(parts(shape)))]
    inner = list(map(settled, parts(shape), columns))
    if isinstance(shape, TupleShape):
        return replace(shape, items=tuple(inner))
    return replace(shape, fields=tuple(zip((name for name, _ in shape.fields), inner)))


def _collection(shape: SequenceShape, values: Sequence[Value]) -> Shape:
    rows = [row for value in values if (row := inside(shape, value))]
    items = [each for row in rows for _, _, each in row]
    if issubclass(shape.cls, AbstractSet):
        return SetShape(
            _choice(items), shape.shortest, shape.longest, shape.cls, is_undeclared=has_any(shape)
        )
    if issubclass(shape.cls, Mapping):
        keys = _choice([key for each in values if isinstance(each, Dict) for key in each.keys])
        key, value = parts(shape.item)
        table = dict_of(shape.cls, keys, [value] * len(keys.members))
        return _with_parts(replace(table, is_undeclared=has_any(key)), values)
    longest = max(map(len, rows), default=0) if shape.longest is None else shape.longest
    return replace(shape, item=settled(shape.item, items), longest=longest)


def _choice(values: Sequence[Value]) -> EnumShape:
    constants: dict[tuple[type, Any], None] = {}
    for value in values:
        if (cases := cases_of(value)) is None:
            raise UnsupportedError(
                "The result holds a set or a dict with too many possible members or keys.",
                "Return a sorted tuple, or bound their type.",
            )
        constants |= {(type(each), each): None for _, each in cases}
    members = sorted(
        (each for _, each in constants),
        key=lambda each: (len(name_of(each)) * isinstance(each, int), name_of(each)),
    )
    choice = EnumShape(object, tuple(members))
    if len(set(choice.names)) < len(members):
        raise UnsupportedError("Two members or keys in the result are written alike.", "Give them one type.")
    return choice
