"""A value of a shape as a flat list of scalars.

A choice is its member's index, an optional `[present, *inner]`, a union `[index, *each option]`, a sequence
`[length, *items]`, a set one boolean for each member, and a text its `text_code`. Absent slots hold 0 or
false, so that equal values have equal lists.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from fractions import Fraction
from typing import Any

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
    explodes,
    parts,
)
from aswritten.authoring.unsupported import LimitError
from aswritten.authoring.values import option_of
from aswritten.terms import intervals
from aswritten.terms.intervals import End
from aswritten.terms.limits import MOST_SCALARS, need_few_items
from aswritten.terms.terms import (
    TRUE,
    ZERO,
    Scalar,
    Sort,
    Term,
    and_,
    const,
    count,
    eq,
    floor,
    implies,
    ite,
    le,
    lt,
    mod,
    not_,
    variable,
)

dice_are_endless = ContextVar("dice are endless", default=False)
"""While this is set, the sum of dice that explode has no upper bound."""

_LETTERS = 0x110000


def text_code(text: str) -> int:
    """Number all texts from 0, the shortest first: "", "a", "b" and so on through all of Unicode."""
    code = 0
    for letter in reversed(text):
        code = code * _LETTERS + (ord(letter) - ord("a")) % _LETTERS + 1
    return code


def coded_text(code: int) -> str:
    letters = []
    while code > 0:
        code, digit = divmod(code - 1, _LETTERS)
        letters.append(chr((digit + ord("a")) % _LETTERS))
    return "".join(letters)


def slots(shape: SequenceShape) -> int:
    assert shape.longest is not None
    return max(shape.longest, 0)


def width(shape: Shape) -> int:
    match shape:
        case SequenceShape():
            need_few_items(slots(shape), "The length of a tuple")
            return 1 + slots(shape) * width(shape.item)
        case SetShape():
            return len(shape.item.members)
        case OptionalShape() | UnionShape() | RecordShape() | TupleShape():
            return isinstance(shape, OptionalShape | UnionShape) + sum(map(width, parts(shape)))
    return 1


def laid_out(shapes: Iterable[Shape], terms: Sequence[Term]) -> Iterator[tuple[Shape, Sequence[Term]]]:
    """Each shape with its own terms, given those of all in a row."""
    start = 0
    for shape in shapes:
        yield shape, terms[start : (start := start + width(shape))]


def fields_in(shape: RecordShape, terms: Sequence[Term]) -> dict[str, tuple[Shape, Sequence[Term]]]:
    return dict(zip(dict(shape.fields), laid_out(parts(shape), terms)))


def options_in(shape: UnionShape, terms: Sequence[Term]) -> Iterator[tuple[Term, Shape, Sequence[Term]]]:
    """Where each option is taken, with its shape and its terms."""
    for at, option in enumerate(laid_out(shape.options, terms[1:])):
        yield eq(terms[0], const(at)), *option


def blank(shape: Shape) -> list[Scalar]:
    """What fills the slots of an absent value."""
    match shape:
        case BoolShape() | SetShape():
            return [False] * width(shape)
        case FractionShape():
            return [Fraction(0)]
        case OptionalShape():
            return [False, *blank(shape.inner)]
        case SequenceShape():
            return [0, *blank(shape.item) * slots(shape)]
        case UnionShape() | RecordShape() | TupleShape():
            return [0] * isinstance(shape, UnionShape) + [
                each for part in parts(shape) for each in blank(part)
            ]
    return [0]


def encode(shape: Shape, value: Any) -> list[Scalar]:
    match shape:
        case BoolShape():
            return [value]
        case IntShape():
            return [int(value)]
        case FractionShape():
            return [Fraction(value)]
        case EnumShape():
            return [shape.index(value) or 0]
        case TextShape():
            return [text_code(value)]
        case OptionalShape():
            return blank(shape) if value is None else [True, *encode(shape.inner, value)]
        case UnionShape():
            taken = option_of(shape, value) or 0
            rows = [
                encode(each, value) if at == taken else blank(each) for at, each in enumerate(shape.options)
            ]
            return [taken, *(scalar for row in rows for scalar in row)]
        case RecordShape():
            fields = shape.take(value)
            return [scalar for name, part in shape.fields for scalar in encode(part, fields[name])]
        case TupleShape():
            return [scalar for part, item in zip(shape.items, value) for scalar in encode(part, item)]
        case SequenceShape():
            items = [scalar for item in shape.take(value) for scalar in encode(shape.item, item)]
            return [len(value), *items, *blank(shape.item) * (slots(shape) - len(value))]
    assert isinstance(shape, SetShape)
    return [member in value for member in shape.item.members]


def decode(shape: Shape, scalars: Sequence[Scalar]) -> Any:
    return _decoded(shape, iter(scalars))


def _decoded(shape: Shape, scalars: Iterator[Any]) -> Any:
    match shape:
        case BoolShape() | IntShape():
            return next(scalars)
        case FractionShape():
            return Fraction(next(scalars))
        case EnumShape():
            return shape.members[next(scalars)]
        case TextShape():
            return coded_text(next(scalars))
        case OptionalShape():
            present, inner = next(scalars), _decoded(shape.inner, scalars)
            return inner if present else None
        case UnionShape():
            taken = next(scalars)
            return [_decoded(each, scalars) for each in shape.options][taken]
        case RecordShape():
            return shape.build({name: _decoded(part, scalars) for name, part in shape.fields})
        case TupleShape():
            return tuple(_decoded(part, scalars) for part in shape.items)
        case SequenceShape():
            length = next(scalars)
            return shape.build([_decoded(shape.item, scalars) for _ in range(slots(shape))][:length])
    assert isinstance(shape, SetShape)
    return shape.build([member for member in shape.item.members if next(scalars)])


def need_narrow(shape: Shape, subject: str) -> None:
    if (scalars := width(shape)) > MOST_SCALARS:
        raise LimitError(
            f"{subject} holds up to {scalars:,} numbers and booleans, past the limit of {MOST_SCALARS:,}.",
            "Shorten its tuples, or give like things one entry with a count.",
        )


def fresh(shape: Shape, name: str) -> tuple[list[Term], Term]:
    """Variables for any value of the shape, and the condition that they stand for one."""
    need_narrow(shape, f"`{name}`")
    conditions: list[Term] = []
    return list(_fresh(shape, name, TRUE, conditions)), and_(*conditions)


def between(term: Term, low: End, high: End) -> Term:
    return and_(
        TRUE if low is None else le(const(low), term), TRUE if high is None else le(term, const(high))
    )


def highest(shape: IntShape | FractionShape) -> End:
    return None if dice_are_endless.get() and explodes(shape) else shape.high


def within(shape: IntShape | FractionShape, term: Term) -> Term:
    ends = []
    if isinstance(shape, FractionShape):
        ends = [(shape.low, shape.above_low), (shape.high, shape.below_high)]
    excluded = [not_(eq(term, const(end))) for end, strict in ends if strict and end is not None]
    on_step = (
        eq(mod(floor(term), const(shape.step)), ZERO)
        if isinstance(shape, IntShape) and shape.step > 1
        else TRUE
    )
    return and_(between(term, shape.low, highest(shape)), on_step, *excluded)


def _fresh(shape: Shape, name: str, present: Term, conditions: list[Term]) -> Iterator[Term]:
    def truth(name: str) -> Term:
        term = variable(name, "bool")
        conditions.append(implies(term, present))
        return term

    def number(name: str, sort: Sort, low: End, high: End) -> Term:
        empty = low is not None and high is not None and low > high
        ends = (low, high) if present is TRUE else intervals.either((low, high), (0, 0))
        ends = (0, 0) if empty else ends
        term = variable(name, sort, *ends)
        if ends[0] is not None and ends[0] == ends[1]:
            term = const(int(ends[0]) if sort == "int" else Fraction(ends[0]))
        conditions.append(ite(present, between(term, low, high), eq(term, ZERO)))
        return term

    match shape:
        case BoolShape():
            yield truth(name)
        case IntShape() | FractionShape():
            sort: Sort = "int" if isinstance(shape, IntShape) else "real"
            yield (term := number(name, sort, shape.low, highest(shape)))
            conditions.append(implies(present, within(shape, term)))
        case EnumShape():
            yield number(name, "int", 0, len(shape.members) - 1)
        case TextShape():
            yield number(name, "int", 0, None)
        case UnionShape():
            yield (taken := number(f"type({name})", "int", 0, len(shape.options) - 1))
            for at, option in enumerate(shape.options):
                yield from _fresh(option, f"{name}|{at}", and_(present, eq(taken, const(at))), conditions)
        case OptionalShape():
            yield (given := truth(f"{name}?"))
            yield from _fresh(shape.inner, name, given, conditions)
        case RecordShape():
            rows = [
                list(_fresh(part, f"{name}.{field}", present, conditions)) for field, part in shape.fields
            ]
            yield from (term for row in rows for term in row)
            if shape.keys:
                size = count(*(row[0] for row in rows))
                conditions.append(implies(present, between(size, shape.shortest, shape.longest)))
        case TupleShape():
            for position, part in enumerate(shape.items):
                yield from _fresh(part, f"{name}[{position}]", present, conditions)
        case SequenceShape():
            yield (length := number(f"len({name})", "int", max(shape.shortest, 0), shape.longest))
            for position in range(slots(shape)):
                yield from _fresh(shape.item, f"{name}[{position}]", lt(const(position), length), conditions)
        case SetShape():
            yield from (members := [truth(f"{member} in {name}") for member in shape.item.names])
            conditions.append(implies(present, between(count(*members), shape.shortest, shape.longest)))
