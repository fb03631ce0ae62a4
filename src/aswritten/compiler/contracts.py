"""Symbolic values against shapes: whether one fits, and to and from the flat layout."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from aswritten.authoring.classes import fields_of, is_record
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
    TupleShape,
    parts,
)
from aswritten.authoring.type_hints import fields_to_check
from aswritten.compiler.numbers import as_number
from aswritten.compiler.sequences import length, packed
from aswritten.compiler.symbolic_values import (
    NONE,
    Either,
    Items,
    Member,
    Number,
    Record,
    Set,
    Truth,
    Value,
    counted,
    fixed,
    is_none,
    merge,
    options_of,
    record,
    set_of,
)
from aswritten.terms import terms
from aswritten.terms.layout import between, blank, slots, within
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, implies, ite, narrowed, not_


def _inside(
    shape: Shape, value: Value, *, own_fields: bool = False
) -> list[tuple[Term, Shape, Value]] | None:
    """The guarded parts of a record or tuple with their shapes; None if the value is of another kind."""
    if isinstance(shape, RecordShape):
        if not (
            isinstance(value, Record | Items) and is_record(value.cls) and issubclass(value.cls, shape.cls)
        ):
            return None
        fields = dict(zip(fields_of(value.cls), value.fields if isinstance(value, Record) else value.values))
        declared = fields_to_check(shape, value.cls) if own_fields else shape.fields
        return [(TRUE, part, fields[name]) for name, part in declared]
    if not (isinstance(value, Items) and issubclass(value.cls, tuple)):
        return None
    if isinstance(shape, SequenceShape):
        return [(guard, shape.item, item) for guard, item in value.pairs]
    if isinstance(shape, TupleShape) and len(items := packed(value).values) >= len(shape.items):
        return [(TRUE, part, item) for part, item in zip(shape.items, items)]
    return None


def fits(shape: Shape, value: Value, *, exactly: bool = False) -> Term:
    """Mirrors `authoring.values.misfit`. `exactly` admits no subtype, such as an int for a Fraction."""
    if isinstance(value, Either):
        return and_(*(implies(guard, fits(shape, each, exactly=exactly)) for guard, each in value.options))
    match shape:
        case OptionalShape():
            return TRUE if value == NONE else fits(shape.inner, value, exactly=exactly)
        case BoolShape():
            return const(isinstance(value, Truth))
        case IntShape() | FractionShape():
            number = as_number(value)
            if number is None or (exactly and number is not value):
                return FALSE
            kind = (
                not_(number.fraction) if isinstance(shape, IntShape) else number.fraction if exactly else TRUE
            )
            return and_(kind, within(shape, number.term))
        case EnumShape():
            return const(isinstance(value, Member) and value.cls is shape.cls)
        case SetShape():
            if not (isinstance(value, Set) and value.cls is frozenset):
                return FALSE
            size = terms.count(*(guard for _, guard in value.members))
            most = shape.longest if value.of is shape.item.cls else min(0, shape.longest or 0)
            return between(size, shape.shortest, most)
    inside = _inside(shape, value, own_fields=True)
    if inside is None or (exactly and getattr(value, "cls", None) is not getattr(shape, "cls", tuple)):
        return FALSE
    sized = TRUE
    if isinstance(value, Items) and isinstance(shape, TupleShape):
        sized = eq(length(value), const(len(shape.items)))
    elif isinstance(value, Items) and isinstance(shape, SequenceShape):
        sized = between(length(value), shape.shortest, shape.longest)
    return and_(sized, *(implies(guard, fits(part, item, exactly=exactly)) for guard, part, item in inside))


def holds_subclass(shape: Shape, value: Value) -> Term:
    """Where a record in the value is of a subclass, whose class and further fields the layout would lose."""
    shape = shape.inner if isinstance(shape, OptionalShape) else shape
    found = []
    for guard, option in options_of(value):
        inside = _inside(shape, option)
        if (
            inside is not None
            and isinstance(shape, RecordShape)
            and getattr(option, "cls", None) is not shape.cls
        ):
            found.append(guard)
        found += [and_(guard, present, holds_subclass(part, item)) for present, part, item in inside or ()]
    return terms.or_(*found)


def checked(shape: Shape, value: Value) -> Value:
    """The same value, knowing the bounds that it has just been checked against."""
    shape = shape.inner if isinstance(shape, OptionalShape) else shape
    match shape, value:
        case _, Either(options=options):
            return Either(tuple((guard, checked(shape, option)) for guard, option in options))
        case (IntShape() | FractionShape()) as bounded, Number() as number:
            low, high = bounded.low, bounded.high
            if number.term.sort == "int" and isinstance(bounded, FractionShape):
                return number
            return Number(narrowed(number.term, low, high), number.fraction)
        case RecordShape() as declared, Record() as given if given.cls is declared.cls:
            return Record(given.cls, tuple(map(checked, parts(declared), given.fields)))
        case SequenceShape(item=item), Items() as items:
            return replace(items, values=tuple(checked(item, each) for each in items.values))
        case TupleShape() | RecordShape(), Items() as items if items.length is const(len(parts(shape))):
            return replace(
                items, values=(*map(checked, parts(shape), items.values), *items.values[len(parts(shape)) :])
            )
    return value


def from_layout(shape: Shape, scalars: Sequence[Term]) -> Value:
    return _read(shape, iter(scalars))


def _read(shape: Shape, scalars: Iterator[Term]) -> Value:
    match shape:
        case BoolShape():
            return Truth(next(scalars))
        case IntShape() | FractionShape():
            return Number(
                narrowed(next(scalars), shape.low, shape.high), const(isinstance(shape, FractionShape))
            )
        case EnumShape():
            return Member(shape.cls, next(scalars))
        case OptionalShape():
            return merge(next(scalars), _read(shape.inner, scalars), NONE)
        case RecordShape():
            return record(shape.cls, [_read(part, scalars) for part in parts(shape)])
        case TupleShape():
            return fixed([_read(part, scalars) for part in shape.items])
        case SequenceShape():
            size = narrowed(next(scalars), shape.shortest, shape.longest)
            return counted([_read(shape.item, scalars) for _ in range(slots(shape))], size, tuple)
    assert isinstance(shape, SetShape)
    return set_of(frozenset, shape.item.cls, {member: next(scalars) for member in shape.item.members})


def to_layout(shape: Shape, value: Value | None) -> list[Term]:
    """Meaningful where the value fits."""
    result = [const(scalar) for scalar in blank(shape)]
    if isinstance(shape, OptionalShape):
        return result if value is None else [not_(is_none(value)), *to_layout(shape.inner, value)]
    for guard, option in options_of(value) if value is not None else ():
        if (scalars := _written(shape, option)) is not None:
            result = [ite(guard, new, old) for new, old in zip(scalars, result, strict=True)]
    return result


def _written(shape: Shape, value: Value) -> list[Term] | None:
    match shape:
        case BoolShape():
            return [value.term] if isinstance(value, Truth) else None
        case IntShape() | FractionShape():
            number = as_number(value)
            convert = terms.floor if isinstance(shape, IntShape) else terms.real
            return [convert(number.term)] if number else None
        case EnumShape():
            return [value.index] if isinstance(value, Member) and value.cls is shape.cls else None
        case SetShape():
            if not (isinstance(value, Set) and value.of is shape.item.cls):
                return None
            return [dict(value.members).get(member, FALSE) for member in shape.item.members]
    inside = _inside(shape, packed(value) if isinstance(value, Items) else value)
    if inside is None:
        return None
    scalars = []
    if isinstance(shape, SequenceShape) and isinstance(value, Items):
        scalars = [length(value)]
        inside = [*inside, *[(FALSE, shape.item, NONE)] * slots(shape)][: slots(shape)]
    for guard, part, item in inside:
        scalars += [ite(guard, new, const(old)) for new, old in zip(to_layout(part, item), blank(part))]
    return scalars


def with_lengths(shape: Shape, values: Sequence[Value]) -> Shape:
    """The shape with a greatest length for each tuple that has none, long enough for these values."""
    if isinstance(shape, OptionalShape):
        return replace(shape, inner=with_lengths(shape.inner, values))
    if not isinstance(shape, RecordShape | TupleShape | SequenceShape):
        return shape
    rows = [row for value in values for _, option in options_of(value) if (row := _inside(shape, option))]
    if isinstance(shape, SequenceShape):
        item = with_lengths(shape.item, [each for row in rows for _, _, each in row])
        longest = max(map(len, rows), default=0) if shape.longest is None else shape.longest
        return replace(shape, item=item, longest=longest)
    inner = [with_lengths(part, [row[at][2] for row in rows]) for at, part in enumerate(parts(shape))]
    if isinstance(shape, TupleShape):
        return replace(shape, items=tuple(inner))
    return replace(shape, fields=tuple(zip((name for name, _ in shape.fields), inner)))
