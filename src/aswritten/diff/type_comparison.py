"""Shapes without their classes, so that two versions of a type can be laid side by side.

Members and fields are matched by name, never by position: reordering an enum changes no ruling.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, TypeVar

from aswritten.authoring import shapes
from aswritten.authoring.marks import Supplier
from aswritten.authoring.values import misfit, show
from aswritten.terms.layout import encode, width
from aswritten.terms.terms import TRUE, Scalar, Term, and_, const, eq, implies, ite, lt, not_, or_

T = TypeVar("T")
Kind = Literal["bool", "number", "enum", "optional", "record", "tuple", "sequence", "set"]


@dataclass(frozen=True)
class Form:
    """Equal forms are laid out alike."""

    kind: Kind
    width: int
    limits: str = ""
    """Its bounds, in words."""
    marks: str = ""
    """Its dice, its unit, who supplies it, and its default."""
    names: tuple[str, ...] = ()
    """Of its members or fields."""
    parts: tuple["Form", ...] = ()
    unit: str | None = None
    class_name: str = field(default="", compare=False)
    """Only labels go by it."""
    default: tuple[Scalar, ...] | None = field(default=None, compare=False)


def form_of(shape: shapes.Shape) -> Form:
    dice = shape.dice if isinstance(shape, shapes.IntShape) else None
    supplier = {Supplier.JUDGE: "JudgesCall", Supplier.NOT_IN_TEXT: "NotInText"}.get(shape.supplier)
    marks = ", ".join(filter(None, (f"{dice.n}D{dice.sides}" if dice else None, shape.unit, supplier)))
    plain = Form("bool", width(shape), marks=marks, parts=tuple(map(form_of, shapes.parts(shape))))
    match shape:
        case shapes.IntShape() | shapes.FractionShape():
            return replace(plain, kind="number", limits=shapes.describe(shape), unit=shape.unit)
        case shapes.EnumShape():
            return replace(
                plain,
                kind="enum",
                names=tuple(each.name for each in shape.members),
                class_name=shape.cls.__name__,
            )
        case shapes.OptionalShape():
            return replace(plain, kind="optional", marks="")
        case shapes.RecordShape():
            fields = named_forms(dict(shape.fields), shape.defaults)
            return replace(record_of(fields), marks=marks, class_name=shape.cls.__name__)
        case shapes.TupleShape():
            return replace(plain, kind="tuple")
        case shapes.SequenceShape() | shapes.SetShape():
            limits = f"length {shape.shortest}..{'' if shape.longest is None else shape.longest}"
            return replace(
                plain, kind="set" if isinstance(shape, shapes.SetShape) else "sequence", limits=limits
            )
    return plain


def named_forms(named: Mapping[str, shapes.Shape], defaults: Mapping[str, object]) -> dict[str, Form]:
    """Of a function's parameters, or of a record's fields."""
    forms = {name: form_of(shape) for name, shape in named.items()}
    for name in forms.keys() & defaults.keys():
        shape, default = named[name], defaults[name]
        forms[name] = replace(
            forms[name],
            marks=", ".join(filter(None, (forms[name].marks, f"default {show(default)}"))),
            default=None if misfit(shape, default, name) else tuple(encode(shape, default)),
        )
    return forms


def record_of(fields: Mapping[str, Form]) -> Form:
    parts = tuple(fields.values())
    return Form("record", sum(part.width for part in parts), names=tuple(fields), parts=parts)


def comparable(old: Form, new: Form) -> bool:
    """Whether one can say of two values, one of each form, that they are the same in all that both have."""
    if "optional" in (old.kind, new.kind):
        return comparable(_present(old), _present(new))
    if old.kind == new.kind == "record":
        ours, theirs = dict(zip(old.names, old.parts)), dict(zip(new.names, new.parts))
        # A field that is gone while another is new may only have been renamed.
        nested = ours.keys() <= theirs.keys() or theirs.keys() <= ours.keys()
        return nested and all(comparable(ours[name], theirs[name]) for name in ours.keys() & theirs.keys())
    alike = old.kind == new.kind and len(old.parts) == len(new.parts)
    return alike and all(map(comparable, old.parts, new.parts))


def _present(form: Form) -> Form:
    return form.parts[0] if form.kind == "optional" else form


def same_value(
    old: Form, ours: Sequence[Term], new: Form, theirs: Sequence[Term], whole: bool = False
) -> Term:
    """True where the two lists of terms stand for the same value. The forms must be comparable.

    A field that only one side has is free. For `whole` values it must hold its default.
    """
    if old == new:
        return and_(*map(eq, ours, theirs))
    if old.kind == new.kind == "optional":
        inner = same_value(old.parts[0], ours[1:], new.parts[0], theirs[1:], whole)
        return ite(ours[0], and_(theirs[0], inner), not_(theirs[0]))
    if new.kind == "optional":
        return and_(theirs[0], same_value(old, ours, new.parts[0], theirs[1:], whole))
    match old.kind:
        case "optional":
            return same_value(new, theirs, old, ours, whole)
        case "enum":
            return same_member(old.names, ours[0], new.names, theirs[0])
        case "record" | "tuple":
            others = dict(zip(new.names or range(len(new.parts)), _split(new.parts, theirs)))
            own = dict(zip(old.names or range(len(old.parts)), _split(old.parts, ours)))
            shared = (same_value(*part, *others[key], whole) for key, part in own.items() if key in others)
            extra = (part for key, part in (own | others).items() if (key in own) != (key in others))
            return and_(*shared, *(holds(terms, form.default) if whole else TRUE for form, terms in extra))
        case "sequence":
            items = enumerate(zip(_items(old, ours), _items(new, theirs)))
            alike = (
                implies(lt(const(at), ours[0]), same_value(*one, *other, whole)) for at, (one, other) in items
            )
            return and_(eq(ours[0], theirs[0]), *alike)
        case "set":
            has, have = dict(zip(old.parts[0].names, ours)), dict(zip(new.parts[0].names, theirs))
            return and_(*(eq(has.get(key, const(False)), have.get(key, const(False))) for key in has | have))
    return eq(ours[0], theirs[0])


def holds(terms: Sequence[Term], scalars: Sequence[Scalar] | None) -> Term:
    return const(False) if scalars is None else and_(*map(eq, terms, map(const, scalars)))


def json_of(form: Form, scalars: Sequence[Any]) -> Any:
    """What `to_json` makes of the value, whose classes may be in another process."""
    match form.kind:
        case "optional":
            return json_of(form.parts[0], scalars[1:]) if scalars[0] else None
        case "enum":
            return form.names[int(scalars[0])]
        case "record" | "tuple":
            parts = [json_of(*each) for each in _split(form.parts, scalars)]
            return dict(zip(form.names, parts)) if form.kind == "record" else parts
        case "sequence":
            return [json_of(*each) for each in _items(form, scalars)][: int(scalars[0])]
        case "set":
            return [name for name, held in zip(form.parts[0].names, scalars) if held]
    return str(scalars[0]) if isinstance(scalars[0], Fraction) else scalars[0]


def same_member(old: Sequence[str], ours: Term, new: Sequence[str], theirs: Term) -> Term:
    pairs = ((at, new.index(name)) for at, name in enumerate(old) if name in new)
    return or_(*(and_(eq(ours, const(one)), eq(theirs, const(other))) for one, other in pairs))


def _split(parts: Sequence[Form], terms: Sequence[T]) -> Iterator[tuple[Form, Sequence[T]]]:
    start = 0
    for part in parts:
        yield part, terms[start : start + part.width]
        start += part.width


def _items(form: Form, terms: Sequence[T]) -> Iterator[tuple[Form, Sequence[T]]]:
    item = form.parts[0]
    return _split([item] * ((form.width - 1) // item.width if item.width else 0), terms[1:])


def changes(old: Form, new: Form, name: str, *, with_limits: bool = True) -> Iterator[str]:
    """How the type changed, a sentence each. `with_limits` takes in bounds and the members of enums."""
    if (old.kind == "optional") != (new.kind == "optional") and with_limits:
        yield f"{name} can {'now' if new.kind == 'optional' else 'no longer'} be None."
    if old.kind == new.kind == "optional" and old.marks != new.marks:
        yield _other_marks(old, new, name)
    old, new = _present(old), _present(new)
    if old.kind != new.kind or (old.kind == "tuple" and len(old.parts) != len(new.parts)):
        yield f"{name} was {_noun(old)} and is now {_noun(new)}."
        return
    if with_limits and old.limits != new.limits:
        yield f"{name} was {old.limits} and is now {new.limits}."
    if old.marks != new.marks:
        yield _other_marks(old, new, name)
    if with_limits or old.kind == "record":
        yield from name_changes(old.names, new.names, name)
    if old.kind == "record":
        theirs = dict(zip(new.names, new.parts))
        pairs = [
            (f"{name}.{key}", part, theirs[key]) for key, part in zip(old.names, old.parts) if key in theirs
        ]
    else:
        places = (f"{name}[{at if old.kind == 'tuple' else ''}]" for at in range(len(old.parts)))
        pairs = list(zip(places, old.parts, new.parts))
    for inner, one, other in pairs:
        yield from changes(one, other, inner, with_limits=with_limits)


def name_changes(old: Sequence[str], new: Sequence[str], owner: str) -> Iterator[str]:
    if gained := [each for each in new if each not in old]:
        yield f"{owner} gained {', '.join(gained)}."
    if lost := [each for each in old if each not in new]:
        yield f"{owner} lost {', '.join(lost)}."


def _noun(form: Form) -> str:
    if form.kind == "tuple":
        return f"a tuple of {len(form.parts)}"
    return {"enum": "an enum", "sequence": "a tuple of varying length"}.get(form.kind, f"a {form.kind}")


def _other_marks(old: Form, new: Form, name: str) -> str:
    return f"{name} was marked ({old.marks or 'nothing'}) and is now marked ({new.marks or 'nothing'})."
