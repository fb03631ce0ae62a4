"""A variant is an option of a union, or a subclass of a declared record. Its name stands in paths."""

from contextlib import suppress
from dataclasses import replace
from inspect import isabstract

from aswritten.authoring.shapes import (
    EnumShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    Shape,
    TupleShape,
    UnionShape,
)
from aswritten.authoring.type_hints import family_of, record_of
from aswritten.authoring.unsupported import UnsupportedError


def variant_name(shape: Shape) -> str:
    if isinstance(shape, RecordShape):
        return shape.cls.__name__
    kind = type(shape).__name__.removesuffix("Shape").lower()
    return shape.title or "choice" if isinstance(shape, EnumShape) else kind


def variants_of(shape: Shape) -> dict[str, Shape]:
    """Return a union's options in their order, or those subclasses of a record that have a shape."""
    named: dict[str, Shape] = {}
    for option in shape.options if isinstance(shape, UnionShape) else ():
        name = variant_name(option)
        named[f"{name}{len(named) + 1}" if name in named else name] = option
    for cls in subclasses_of(shape):
        with suppress(UnsupportedError):
            named[cls.__name__] = record_of(cls)
    return named


def subclasses_of(shape: Shape) -> list[type]:
    if not isinstance(shape, RecordShape) or shape.is_dict:
        return []
    # A module that was loaded again leaves its earlier classes behind.
    latest = {(cls.__module__, cls.__qualname__): cls for cls in family_of(shape.cls)[1:]}
    return [cls for cls in latest.values() if not isabstract(cls)]


def with_subclasses(shape: Shape, enclosing: tuple[type, ...] = ()) -> Shape:
    """Return the shape in which each record is a union with its subclasses."""

    def exactly(record: RecordShape) -> RecordShape:
        if record.cls in enclosing and not record.is_dict:
            raise UnsupportedError(
                f"A {record.cls.__name__} can contain another.", "Declare a narrower type."
            )
        inside = (*enclosing, record.cls)
        return replace(
            record, fields=tuple((key, with_subclasses(part, inside)) for key, part in record.fields)
        )

    match shape:
        case OptionalShape():
            return replace(shape, inner=with_subclasses(shape.inner, enclosing))
        case SequenceShape():
            return replace(shape, item=with_subclasses(shape.item, enclosing))
        case TupleShape():
            return replace(shape, items=tuple(with_subclasses(each, enclosing) for each in shape.items))
        case UnionShape() | RecordShape():
            options = list(shape.options if isinstance(shape, UnionShape) else [shape])
            listed = {each.cls for each in options if isinstance(each, RecordShape)}
            derived = dict.fromkeys(cls for each in options for cls in subclasses_of(each))
            options += [record_of(cls) for cls in derived if cls not in listed]
            wide = tuple(
                exactly(each) if isinstance(each, RecordShape) else with_subclasses(each, enclosing)
                for each in options
            )
            if isinstance(shape, UnionShape):
                return replace(shape, options=wide)
            return UnionShape(wide) if wide[1:] else wide[0]
    return shape
