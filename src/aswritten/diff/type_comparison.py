"""Compares two versions of a shape, and of the values in it.

Members and fields are matched by name, never by position or declared class: their order changes no ruling.
"""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum

from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import (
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
    describe,
    parts,
    walk,
)
from aswritten.authoring.values import show
from aswritten.authoring.variants import variant_name, variants_of
from aswritten.terms.layout import encode, slots, width
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, implies, ite, lt, not_, or_

_NOUNS = {
    "Int": "an int",
    "Fraction": "a Fraction",
    "Enum": "an enum",
    "Sequence": "a tuple of varying length",
}


def same_layout(old: Shape, new: Shape) -> bool:
    """Return whether the two shapes hold the same values, laid out in the same way."""
    ours, theirs = ([(_noun(each), _keys(each), _bounds(each)) for each in walk(top)] for top in (old, new))
    return ours == theirs and not any(map(_are_other_classes, walk(old), walk(new)))


def _are_other_classes(old: Shape, new: Shape) -> bool:
    """A declared class may just have been renamed, but not one that the rule picks among several."""
    if type(old) is not type(new) or not (old.is_undeclared or new.is_undeclared):
        return False
    if isinstance(old, SequenceShape) and isinstance(new, SequenceShape):
        return not (issubclass(old.cls, new.cls) or issubclass(new.cls, old.cls))
    if isinstance(old, RecordShape) and not old.keys:
        return variant_name(old) != variant_name(new)
    ours, theirs = _constants(old), _constants(new)
    return any(theirs.get(name, each) != each for name, each in ours.items())


def _constants(shape: Shape) -> dict[str, str]:
    """Return the members of a choice or a set, or the keys of a dict, by name and with their classes."""
    choice = (
        shape.item if isinstance(shape, SetShape) else shape.keys if isinstance(shape, RecordShape) else shape
    )
    pairs = zip(choice.names, choice.members) if isinstance(choice, EnumShape) else ()
    return {name: show(each, with_enums=True) for name, each in pairs}


def _are_texts(*shapes: Shape) -> bool:
    """A result's texts are listed where they are known, so one version may list them and the other not."""
    return all(
        isinstance(it, TextShape) or (isinstance(it, EnumShape) and {*map(type, it.members)} == {str})
        for it in shapes
    )


def comparable(old: Shape, new: Shape) -> bool:
    """Return whether `same_value` can compare a value of one shape with a value of the other."""
    old, new = _present(old), _present(new)
    if isinstance(old, UnionShape) or isinstance(new, UnionShape):
        ours, theirs = _options(old), _options(new)
        return all(comparable(part, theirs[key]) for key, part in ours.items() if key in theirs)
    if _are_other_classes(old, new) or _are_texts(old, new):
        return True
    numbers = all(isinstance(each, IntShape | FractionShape) for each in (old, new))
    ours, theirs = _named_parts(old), _named_parts(new)
    # If one field is gone and another is new, it may only have been renamed.
    nested = ours.keys() <= theirs.keys() or theirs.keys() <= ours.keys() or _noun(old) == "a dict"
    shared = (comparable(part, theirs[key]) for key, part in ours.items() if key in theirs)
    return numbers or (_noun(old) == _noun(new) and nested and all(shared))


def same_value(
    old: Shape, ours: Sequence[Term], new: Shape, theirs: Sequence[Term], *, at_defaults: bool = False
) -> Term:
    """Return the condition that two lists of terms stand for the same value of two comparable shapes.

    A field that only one side has may hold anything or, with `at_defaults`, only its default.
    """
    if same_layout(old, new):
        return and_(*map(eq, ours, theirs))
    if _are_other_classes(old, new):
        return FALSE
    match old, new:
        case OptionalShape(inner=one), OptionalShape(inner=other):
            inner = same_value(one, ours[1:], other, theirs[1:], at_defaults=at_defaults)
            return ite(ours[0], and_(theirs[0], inner), not_(theirs[0]))
        case _, OptionalShape(inner=other):
            return and_(theirs[0], same_value(old, ours, other, theirs[1:], at_defaults=at_defaults))
        case OptionalShape(), _:
            return same_value(new, theirs, old, ours, at_defaults=at_defaults)
        case (UnionShape(), _) | (_, UnionShape()):
            mine, yours = _variants(old, ours), _variants(new, theirs)
            return or_(
                *(
                    and_(
                        taken,
                        yours[key][0],
                        same_value(part, terms, *yours[key][1:], at_defaults=at_defaults),
                    )
                    for key, (taken, part, terms) in mine.items()
                    if key in yours
                )
            )
        case TextShape(), EnumShape():
            return same_value(new, theirs, old, ours)
        case EnumShape(members=texts), TextShape():
            return or_(*(and_(holds(old, ours, each), holds(new, theirs, each)) for each in texts))
        case EnumShape(), _:
            return same_member(_keys(old), ours[0], _keys(new), theirs[0])
        case SetShape(item=one), SetShape(item=other):
            has, have = dict(zip(_keys(one), ours)), dict(zip(_keys(other), theirs))
            return and_(*(eq(has.get(key, FALSE), have.get(key, FALSE)) for key in has | have))
        case IntShape() | FractionShape(), _:
            return eq(ours[0], theirs[0])
    own, others = split(old, ours), split(new, theirs)
    shared = [same_value(*own[key], *others[key], at_defaults=at_defaults) for key in own if key in others]
    if isinstance(old, SequenceShape):
        items = (implies(lt(const(at), ours[0]), each) for at, each in enumerate(shared))
        return and_(eq(ours[0], theirs[0]), *items)
    # A kind of shape that has no case above must fail here, and not pass as equal.
    assert isinstance(old, RecordShape | TupleShape)
    if isinstance(old, RecordShape) and isinstance(new, RecordShape):
        for record, fields, rest in ((old, own, others), (new, others, own)):
            for key in (key for key in fields if key not in rest):
                if key in record.omissible:
                    shared.append(not_(fields[key][1][0]))
                elif at_defaults or record.keys:
                    shared.append(
                        holds(*fields[key], record.defaults[key]) if key in record.defaults else FALSE
                    )
    return and_(*shared)


def _options(shape: Shape) -> dict[str, Shape]:
    return variants_of(shape) if isinstance(shape, UnionShape) else {variant_name(shape): shape}


def _variants(shape: Shape, terms: Sequence[Term]) -> dict[str, tuple[Term, Shape, Sequence[Term]]]:
    """Return where each option of a union is taken, with its shape and terms. Any other shape has one."""
    if not isinstance(shape, UnionShape):
        return {variant_name(shape): (TRUE, shape, terms)}
    options = split(shape, terms[1:])
    return {key: (eq(terms[0], const(at)), *options[key]) for at, key in enumerate(options)}


def holds(shape: Shape, terms: Sequence[Term], value: object) -> Term:
    """Return the condition that the terms stand for this value."""
    return and_(*map(eq, terms, map(const, encode(shape, value))))


def same_member(old: Sequence[str], ours: Term, new: Sequence[str], theirs: Term) -> Term:
    """Return the condition that two indexes, one into each list of names, pick the same name."""
    pairs = ((at, new.index(name)) for at, name in enumerate(old) if name in new)
    return or_(*(and_(eq(ours, const(one)), eq(theirs, const(other))) for one, other in pairs))


def split(shape: Shape, terms: Sequence[Term]) -> dict[str, tuple[Shape, Sequence[Term]]]:
    """Return each field of a record, or each item of a tuple, with its shape and its terms."""
    named, start, found = _named_parts(shape), 0, {}
    if isinstance(shape, SequenceShape):
        named, start = {f"[{at}]": shape.item for at in range(slots(shape))}, 1
    for key, part in named.items():
        found[key] = part, terms[start : start + width(part)]
        start += width(part)
    return found


def changes(old: Shape, new: Shape, name: str, *, with_limits: bool = True) -> Iterator[str]:
    """Yield a sentence for each change to a type. The limits are its bounds, its members and None."""
    if with_limits and isinstance(old, OptionalShape) != isinstance(new, OptionalShape):
        yield f"{name} can {'now' if isinstance(new, OptionalShape) else 'no longer'} be None."
    old, new = _present(old), _present(new)
    if not with_limits and isinstance(old, UnionShape) != isinstance(new, UnionShape):
        old, new = (UnionShape(tuple(_options(each).values())) for each in (old, new))
    if not with_limits and _are_texts(old, new):
        return
    if _noun(old) != _noun(new):
        yield f"{name} was {_noun(old)} and is now {_noun(new)}."
        return
    if with_limits and _bounds(old) != _bounds(new):
        yield f"{name} was {_bounds(old)} and is now {_bounds(new)}."
    if _marks(old) != _marks(new):
        yield f"{name} was marked ({_marks(old)}) and is now marked ({_marks(new)})."
    if with_limits or _noun(old) == "a record":
        yield from name_changes(_names(old), _names(new), name or "The facts")
    ours, theirs = _named_parts(old), _named_parts(new)
    for key in (key for key in ours if key in theirs):
        inner = f"{name}.{key}" if name and isinstance(old, RecordShape | UnionShape) else name + key
        if _default(old, key) != _default(new, key):
            yield f"{inner} had {_default(old, key)} and now has {_default(new, key)}."
        yield from changes(ours[key], theirs[key], inner, with_limits=with_limits)


def name_changes(old: Collection[str], new: Collection[str], owner: str) -> Iterator[str]:
    if gained := [each for each in new if each not in old]:
        yield f"{owner} gained {', '.join(gained)}."
    if lost := [each for each in old if each not in new]:
        yield f"{owner} lost {', '.join(lost)}."


def _present(shape: Shape) -> Shape:
    return shape.inner if isinstance(shape, OptionalShape) else shape


def _named_parts(shape: Shape) -> dict[str, Shape]:
    if isinstance(shape, RecordShape):
        return dict(shape.fields)
    if isinstance(shape, UnionShape):
        return variants_of(shape)
    return {f"[{at if isinstance(shape, TupleShape) else ''}]": part for at, part in enumerate(parts(shape))}


def _names(shape: Shape) -> list[str]:
    if isinstance(shape, EnumShape):
        return list(shape.names)
    return list(_named_parts(shape))


def _keys(shape: Shape) -> list[str]:
    """The names, with a number told from the text that spells it."""
    if not isinstance(shape, EnumShape):
        return _names(shape)
    return [
        name if isinstance(it, str | Enum) else f"= {name}" for name, it in zip(shape.names, shape.members)
    ]


def _noun(shape: Shape) -> str:
    if isinstance(shape, RecordShape) and shape.keys:
        return "a dict"
    kind = type(shape).__name__.removesuffix("Shape")
    return f"a tuple of {len(parts(shape))}" if kind == "Tuple" else _NOUNS.get(kind, f"a {kind.lower()}")


def _bounds(shape: Shape) -> str:
    if isinstance(shape, SequenceShape | SetShape) or (isinstance(shape, RecordShape) and shape.keys):
        return f"length {shape.shortest}..{'' if shape.longest is None else shape.longest}"
    return "" if isinstance(shape, EnumShape | RecordShape) or parts(shape) else describe(shape)


def _marks(shape: Shape) -> str:
    dice = shape.dice if isinstance(shape, IntShape) else None
    supplier = {Supplier.JUDGE: "JudgesCall", Supplier.NOT_IN_TEXT: "NotInText"}.get(shape.supplier)
    rolled = f"{dice.n}D{dice.sides}" + f" (explodes={dice.explodes})" * bool(dice.explodes) if dice else ""
    return (
        ", ".join(filter(None, (rolled, "Dice.of" * bool(shape.decided), shape.unit, supplier))) or "nothing"
    )


def _default(shape: Shape, field: str) -> str:
    defaults = shape.defaults if isinstance(shape, RecordShape) else {}
    return f"the default {show(defaults[field])}" if field in defaults else "no default"
