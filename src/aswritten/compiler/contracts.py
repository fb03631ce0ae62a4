"""Symbolic values against shapes: whether one fits, and to and from the flat layout."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Flag
from fractions import Fraction
from typing import Any

from aswritten.authoring.classes import fields_of, is_record, validator_of
from aswritten.authoring.shapes import (
    AnyShape,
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
    concrete,
    parts,
)
from aswritten.authoring.type_hints import fields_to_check
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import texts
from aswritten.compiler.comparisons import equal
from aswritten.compiler.merging import first_of, merge
from aswritten.compiler.numbers import as_number
from aswritten.compiler.sequences import length, packed
from aswritten.compiler.symbolic_values import (
    NONE,
    Dict,
    Either,
    Flags,
    Float,
    Items,
    Member,
    Number,
    Record,
    Set,
    Text,
    Truth,
    Value,
    class_of,
    counted,
    fixed,
    is_listable,
    is_none,
    lift,
    options_of,
    record,
    set_of,
)
from aswritten.terms import terms
from aswritten.terms.layout import between, blank, highest, slots, within
from aswritten.terms.terms import FALSE, TRUE, ZERO, Term, and_, const, eq, implies, ite, narrowed, not_, or_

Part = tuple[Term, Shape, Value]
"""A part of a value: the condition that it is there, its shape, and the part itself."""


def inside(shape: Shape, value: Value, *, own_fields: bool = False) -> list[Part] | None:
    """The parts of a record, a dict or a sequence; None if the value is of another kind."""
    if not issubclass(class_of(value), _class(shape)):
        return None
    match shape, value:
        case RecordShape(is_dict=True) as declared, Dict() as table:
            return [_entry(declared, name, table) for name in declared.entries]
        case RecordShape() as declared, Record(fields=values) | Items(values=values) if is_record(
            class_of(value)
        ):
            fields = dict(zip(fields_of(class_of(value)), values))
            shapes = fields_to_check(declared, class_of(value)) if own_fields else declared.fields
            return [(TRUE, part, fields[name]) for name, part in shapes]
        case TupleShape(items=declared_items), Items() as items:
            found = [(TRUE, part, item) for part, item in zip(declared_items, packed(items).values)]
            return found if len(found) == len(declared_items) else None
        case SequenceShape(item=item) as sequence, Dict() as table if issubclass(sequence.cls, Mapping):
            return [(guard, item, fixed([key, each])) for guard, key, each in table.entries]
        case SequenceShape(item=item), Items(pairs=pairs) | Set(pairs=pairs):
            return [(guard, item, each) for guard, each in pairs]
        case SequenceShape() as sequence, _:
            raise UnsupportedError(
                f"A {sequence.cls.__name__} is given something other than a tuple, a list or a set.",
                "Wrap it in tuple(…).",
            )
    return None


def _class(shape: Shape) -> type:
    if isinstance(shape, RecordShape) and shape.is_dict:
        return Counter if shape.cls is Counter else Mapping
    return shape.cls if isinstance(shape, RecordShape | SequenceShape | SetShape) else tuple


def _is_key(shape: RecordShape, value: Value, key: object) -> Term:
    return _is_constant(value, key) if shape.keys else equal(value, lift(key))


def _entry(shape: RecordShape, name: str, table: Dict) -> Part:
    cases = [
        (and_(guard, _is_key(shape, key, shape.entries[name])), each) for guard, key, each in table.entries
    ]
    cases = [case for case in cases if case[0] is not FALSE]
    value, declared = first_of(cases) if cases else NONE, dict(shape.fields)[name]
    declared = parts(declared)[0] if name in shape.omissible else declared
    return or_(*(guard for guard, _ in cases)), declared, fixed([value]) if shape.is_boxed(name) else value


def _is_constant(value: Value, constant: object) -> Term:
    """Mirrors `EnumShape.index`: the value equals the constant, and is of its very class."""
    found = []
    kind: Any = type(constant)
    for guard, option in options_of(value):
        if isinstance(option, Number):
            alike = {int: not_(option.fraction), Fraction: option.fraction}.get(kind, FALSE)
        else:
            alike = const(class_of(option) is kind)
        if alike is not FALSE:
            found.append(and_(guard, alike, equal(option, lift(constant))))
    return or_(*found)


def _memberships(shape: SetShape, value: Value) -> list[Term] | None:
    if isinstance(value, Flags):
        return list(value.bits) if value.cls is shape.cls else None
    if not (isinstance(value, Set) and issubclass(value.cls, shape.cls)):
        return None
    known = {shape.item.index(member): guard for member, guard in value.members}
    return [
        or_(known.get(at, FALSE), *(and_(guard, _is_constant(each, member)) for guard, each in value.others))
        for at, member in enumerate(shape.item.members)
    ]


def _taken(union: UnionShape, value: Value) -> list[Term]:
    """Mirrors `authoring.values.option_of`: where a value that fits belongs to each option."""

    def is_exact(option: Shape) -> bool:
        is_own = isinstance(option, RecordShape) and option.cls is class_of(value)
        return is_own or isinstance(option, BoolShape | EnumShape)

    order = sorted(union.options, key=is_exact, reverse=True)
    taken, earlier = {}, FALSE
    for option in order:
        taken[id(option)] = and_(fitting := fits(option, value), not_(earlier))
        earlier = or_(earlier, fitting)
    return [taken[id(option)] for option in union.options]


def fits(shape: Shape, value: Value, *, exactly: bool = False) -> Term:
    """Mirrors `authoring.values.misfit`, but for what records validate themselves: see `validated`.

    `exactly` admits no subtype, such as an int for a Fraction.
    """
    if isinstance(value, Either):
        return and_(*(implies(guard, fits(shape, each, exactly=exactly)) for guard, each in value.options))
    match shape:
        case AnyShape():
            return TRUE
        case OptionalShape():
            return TRUE if value == NONE else fits(shape.inner, value, exactly=exactly)
        case UnionShape():
            options = zip(_taken(shape, value), shape.options)
            return or_(*(and_(taken, fits(each, value, exactly=exactly)) for taken, each in options))
        case BoolShape():
            return const(isinstance(value, Truth))
        case IntShape() | FractionShape():
            return _number_fits(shape, value, exactly)
        case EnumShape() if shape.cls is not object:
            return const(isinstance(value, Member) and value.cls is shape.cls)
        case EnumShape():
            if isinstance(value, Text) and all(shape.index(leaf) is not None for leaf in value.leaves()):
                return TRUE
            return or_(*(_is_constant(value, each) for each in shape.members))
        case TextShape():
            return const(isinstance(value, Text) or (not exactly and texts.as_text(value) is not None))
    if exactly and class_of(value) is not concrete(_class(shape)):
        return FALSE
    if isinstance(shape, SetShape):
        if (members := _memberships(shape, value)) is None:
            return FALSE
        strays = [guard for each, guard in getattr(value, "members", ()) if shape.item.index(each) is None]
        strays += [
            and_(guard, not_(fits(replace(shape.item, cls=object), each)))
            for guard, each in getattr(value, "others", ())
        ]
        return and_(not_(or_(*strays)), between(terms.count(*members), shape.shortest, shape.longest))
    if (found := inside(shape, value, own_fields=True)) is None:
        return FALSE
    fitting = [implies(guard, fits(part, item, exactly=exactly)) for guard, part, item in found]
    return and_(_size_fits(shape, value, found), *fitting)


def _number_fits(shape: IntShape | FractionShape, value: Value, exactly: bool) -> Term:
    if isinstance(value, Float):
        if not (isinstance(shape, FractionShape) and shape.floats):
            return FALSE
        if value.kind != "exact" and (shape.low, shape.high) != (None, None):
            value.refuse()
        return within(shape, value.term)
    number = as_number(value)
    if number is None or (exactly and number is not value):
        return FALSE
    kind = not_(number.fraction) if isinstance(shape, IntShape) else number.fraction if exactly else TRUE
    return and_(kind, within(shape, number.term))


def _size_fits(shape: RecordShape | TupleShape | SequenceShape, value: Value, found: Sequence[Part]) -> Term:
    if isinstance(shape, RecordShape):
        if not isinstance(value, Dict):
            return TRUE
        keys = shape.entries
        needed = [guard for name, (guard, _, _) in zip(keys, found) if name not in shape.omissible]
        known = [
            implies(g, or_(*(_is_key(shape, key, each) for each in keys.values())))
            for g, key, _ in value.entries
        ]
        return and_(*needed, *known, between(terms.count(*value.guards), shape.shortest, shape.longest))
    size = length(value) if isinstance(value, Items) else terms.count(*(guard for guard, _, _ in found))
    if isinstance(shape, TupleShape):
        return eq(size, const(len(shape.items)))
    return between(size, shape.shortest, shape.longest)


def validated(shape: Shape, value: Value, present: Term = TRUE) -> Iterator[tuple[Term, Record]]:
    """The records within a value that validate themselves, the innermost first, with their conditions."""
    shape = shape.inner if isinstance(shape, OptionalShape) else shape
    for guard, option in options_of(value):
        guard = and_(present, guard)
        if isinstance(shape, UnionShape):
            for taken, each in zip(_taken(shape, option), shape.options):
                yield from validated(each, option, and_(guard, taken))
        elif guard is not FALSE and (found := inside(shape, option, own_fields=True)) is not None:
            for there, part, item in found:
                yield from validated(part, item, and_(guard, there))
            if isinstance(option, Record) and validator_of(option.cls):
                yield guard, option


def checked(shape: Shape, value: Value) -> Value:
    """The same value, knowing the bounds that it has just been checked against."""
    shape = shape.inner if isinstance(shape, OptionalShape) else shape
    match shape, value:
        case _, Either(options=options):
            return Either(tuple((guard, checked(shape, option)) for guard, option in options))
        case (IntShape() | FractionShape()) as bounded, Number() as number:
            low, high = bounded.low, highest(bounded)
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
                narrowed(next(scalars), shape.low, highest(shape)), const(isinstance(shape, FractionShape))
            )
        case EnumShape() if shape.cls is not object:
            return Member(shape.cls, next(scalars))
        case EnumShape():
            return _picked(next(scalars), list(map(lift, shape.members)))
        case TextShape():
            return Text(next(scalars))
        case OptionalShape():
            return merge(next(scalars), _read(shape.inner, scalars), NONE)
        case UnionShape():
            return _picked(next(scalars), [_read(each, scalars) for each in shape.options])
        case RecordShape(is_dict=True):
            guards, values = [], []
            for name, part in shape.fields:
                guards.append(next(scalars) if name in shape.omissible else TRUE)
                part = parts(part)[0] if name in shape.omissible else part
                values.append(_read(parts(part)[0] if shape.is_boxed(name) else part, scalars))
            return Dict(
                tuple(map(lift, shape.entries.values())),
                tuple(values),
                tuple(guards),
                shape.container,
                ordered=False,
            )
        case RecordShape():
            return record(shape.cls, [_read(part, scalars) for part in parts(shape)])
        case TupleShape():
            return fixed([_read(part, scalars) for part in shape.items])
        case SequenceShape():
            size = narrowed(next(scalars), shape.shortest, shape.longest)
            return counted(
                [_read(shape.item, scalars) for _ in range(slots(shape))], size, concrete(shape.cls)
            )
    assert isinstance(shape, SetShape)
    members: dict[Any, Term] = {member: next(scalars) for member in shape.item.members}
    if issubclass(shape.cls, Flag):
        return Flags(shape.cls, tuple(members.values()))
    kind, *others = {type(each) for each in members}
    if not others and is_listable(kind):
        return set_of(concrete(shape.cls), kind, members)
    return Set(concrete(shape.cls), object, (), tuple((guard, lift(each)) for each, guard in members.items()))


def _picked(index: Term, values: Sequence[Value]) -> Value:
    return first_of([(eq(index, const(at)), each) for at, each in enumerate(values)])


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
            if isinstance(value, Float) and not getattr(shape, "floats", False):
                return None
            number = value if isinstance(value, Float) and value.kind == "exact" else as_number(value)
            convert = terms.floor if isinstance(shape, IntShape) else terms.real
            return [convert(number.term)] if number else None
        case EnumShape() if shape.cls is not object:
            return [value.index] if isinstance(value, Member) and value.cls is shape.cls else None
        case EnumShape():
            return [
                _chosen([(_is_constant(value, each), const(at)) for at, each in enumerate(shape.members)])
            ]
        case TextShape():
            if (text := texts.as_text(value)) is None:
                return None
            return [_chosen([(guard, texts.code_of(leaf)) for leaf, guard in text.leaves().items()])]
        case UnionShape():
            taken = _taken(shape, value)
            rows = [_where(here, each, value) for here, each in zip(taken, shape.options)]
            return [
                _chosen([(here, const(at)) for at, here in enumerate(taken)]),
                *(x for row in rows for x in row),
            ]
        case SetShape():
            return _memberships(shape, value)
    found = inside(shape, packed(value) if isinstance(value, Items) else value)
    if found is None:
        return None
    scalars = []
    if isinstance(shape, SequenceShape):
        if not isinstance(value, Items):
            raise UnsupportedError(f"A set is given for a {shape.cls.__name__}.", "Wrap it in sorted(…).")
        scalars = [length(value)]
        found = [*found, *[(FALSE, shape.item, NONE)] * slots(shape)][: slots(shape)]
    for at, (guard, part, item) in enumerate(found):
        if isinstance(shape, RecordShape) and shape.fields[at][0] in shape.omissible:
            scalars.append(guard)
        scalars += _where(guard, part, item)
    return scalars


def _where(guard: Term, shape: Shape, value: Value) -> list[Term]:
    scalars = to_layout(shape, None if guard is FALSE else value)
    return [ite(guard, new, const(old)) for new, old in zip(scalars, blank(shape))]


def _chosen(cases: Sequence[tuple[Term, Term]]) -> Term:
    """The number whose condition holds, and 0 if none does."""
    result = ZERO
    for condition, number in reversed(cases):
        result = ite(condition, number, result)
    return result
