"""Formats values and their bounds for players: in the terminal, on the site and in errata notes.

The site's script `facts.js` formats a live result in the same way, and a test compares the two.
"""

import math
from collections.abc import Mapping, Set
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from functools import partial
from typing import Any

from aswritten.authoring.marks import Dice, Supplier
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
)
from aswritten.authoring.shapes import parts as parts_of
from aswritten.authoring.values import actual_shape, in_order
from aswritten.i18n.messages import Messages
from aswritten.i18n.units import unit_sign
from aswritten.light_dataclass import dataclass
from aswritten.project.labels import Labels, language_of_examples
from aswritten.texts.language_tags import primary_language

MOST_LISTED = 40
_FIRST_LISTED = 12


@dataclass(frozen=True)
class Formatter:
    labels: Labels
    say: Messages

    def unit(self, unit: str | None) -> str:
        """Return what follows a number of this unit, with its space."""
        sign = unit_sign(unit)
        return sign.replace(" ", "\u00a0").replace('"', "″") if self.say.typeset else sign

    def number(self, number: int | Fraction) -> str:
        """Write a number as a decimal where three places are exact, and else as a fraction."""
        thousandths = number * 1000
        if number.denominator == 1 or thousandths.denominator != 1:
            return str(Fraction(number))
        whole, rest = divmod(abs(int(thousandths)), 1000)
        point = self.say(".", context="decimal point")
        return f"{'-' if number < 0 else ''}{whole}{point}{rest:03}".rstrip("0")

    def dice(self, dice: Dice) -> str:
        return (
            f"{dice.n if dice.n > 1 else ''}{self.say('D', context='die, as in 2D6')}{dice.sides}"
            + "!" * bool(dice.explodes)
        )

    def stated(self, label: str, value: str) -> str:
        return f"{label} {value}" if label.endswith("?") else f"{label} = {value}"

    def value(self, shape: Shape, value: Any, *, nested: bool = False, name: str = "") -> str:
        """Write a value. With `nested`, one that has several parts is put in brackets.

        `name` is that of the fact, field or rule that it belongs to, which may have its own label for None.
        """
        if value is None:
            return self.labels.none(name) or self.say("none")
        if isinstance(shape, OptionalShape):
            return self.value(shape.inner, value, nested=nested, name=name)
        declared, shape = shape, actual_shape(shape, value)
        match shape:
            case BoolShape():
                return self.say("yes") if value else self.say("no")
            case IntShape() | FractionShape():
                if isinstance(value, float) and not math.isfinite(value):
                    return str(value).replace("inf", "∞")
                return self.number(Fraction(value)) + self.unit(shape.unit)
            case EnumShape():
                return self.member(value, nested=nested)
            case RecordShape():
                parts = [
                    self.stated(label, self.value(part, each, nested=True, name=field))
                    for field, (label, part, each) in self._named_fields(shape, value).items()
                ]
                is_variant = shape is not declared and not isinstance(declared, AnyShape)
                if not shape.is_dict and (is_variant or not parts):
                    kind = self.labels.kind(shape.cls)
                    return f"{kind} ({self.say.listed(parts)})" if parts else kind
            case TupleShape():
                parts = [self.value(part, item, nested=True) for part, item in zip(shape.items, value)]
            case SequenceShape(item=TupleShape(items=(key, part))) if isinstance(value, Mapping):
                parts = [
                    self.stated(
                        self.value(key, each, nested=True), self.value(part, value[each], nested=True)
                    )
                    for each in in_order(value)
                ]
            case SequenceShape() | SetShape():
                items = (
                    in_order(value)
                    if isinstance(shape, SequenceShape) and isinstance(value, Set)
                    else shape.take(value)
                )
                parts = [self.value(shape.item, item, nested=True, name=name) for item in items]
            case _:
                return str(value)
        text = self.say.listed(parts) or self.say("none")
        return f"({text})" if nested and len(parts) > 1 else text

    def member(self, member: object, *, nested: bool = True) -> str:
        """Write a member of a choice. Numbers, tuples and records have no label of their own."""
        if isinstance(member, Enum | str):
            return self.labels.member(member)
        return self.value(AnyShape(), member, nested=nested)

    def field_label(self, record: RecordShape, name: str) -> str:
        """Return the label of a record's field, or of a dict's key."""
        return (
            self.member(record.entries[name]) if record.keys else self.labels.fact(record.cls.__name__, name)
        )

    def fields(self, record: RecordShape, value: Any) -> list[tuple[str, Shape, Any]]:
        """Return the label, shape and value of each field, without the entries that a dict lacks."""
        return list(self._named_fields(record, value).values())

    def _named_fields(self, record: RecordShape, value: Any) -> dict[str, tuple[str, Shape, Any]]:
        taken = record.take(value)
        return {
            name: (self.field_label(record, name), part, taken[name])
            for name, part in record.fields
            if taken[name] is not None or name not in record.omissible
        }

    def hint(self, shape: Shape) -> str:
        """Return the author's `doc("…")` on a fact, for readers of the language that it is written in."""
        written_in = primary_language(language_of_examples(self.labels.book))
        return shape.doc if shape.doc and primary_language(self.say.language) == written_in else ""

    def fact_label(self, owner: str, name: str, shape: Shape) -> str:
        """Return a fact's label. If the book does not give its value, the label says so."""
        label, supplier = self.labels.fact(owner, name), shape.supplier
        return label if supplier is Supplier.PLAYER else f"{label} ({self.say.name_of(supplier.value)})"

    def rows(
        self,
        owner: str,
        shapes: Mapping[str, Shape],
        facts: Mapping[str, Any],
        defaults: Mapping[str, object] | None,
    ) -> list[tuple[str, str]]:
        """Return a label and a value for each fact and field, except those that equal their `defaults`."""
        rows = []
        for name, shape in shapes.items():
            if name not in facts or (defaults and name in defaults and defaults[name] == facts[name]):
                continue
            label, value = self.fact_label(owner, name, shape), facts[name]
            inner = shape.inner if isinstance(shape, OptionalShape) and value is not None else shape
            if (
                isinstance(inner, RecordShape)
                and inner.fields
                and type(value) is inner.cls
                and not inner.is_dict
            ):
                inside = partial(self.rows, inner.cls.__name__, dict(inner.fields), inner.take(value))
                found = (defaults is not None and inside(inner.defaults)) or inside(None)
                above = f"{label} › " if len(shapes) > 1 else ""
                rows += [(above + part, text) for part, text in found]
            elif isinstance(inner, SequenceShape) and isinstance(inner.item, RecordShape) and value:
                rows += [(f"{label} ({n})", self.value(inner.item, item)) for n, item in enumerate(value, 1)]
            else:
                rows.append((label, self.value(shape, value, name=name)))
        return rows

    def either(self, *choices: str) -> str:
        return f" {self.say('or')} ".join(choices)

    def bounds(self, shape: Shape) -> str:
        """Describe the values that a shape admits."""
        say = self.say
        match shape:
            case BoolShape():
                return self.either(say("yes"), say("no"))
            case IntShape() | FractionShape():
                return self.limits(shape) or say("any number")
            case EnumShape():
                return self.choices(shape, " / ")
            case TextShape() | AnyShape():
                return say("any text")
            case UnionShape():
                return self.either(
                    *(
                        f"{self.labels.kind(each.cls)} {self.bounds(each)}".removesuffix(" ()")
                        if isinstance(each, RecordShape)
                        else self.bounds(each)
                        for each in shape.options
                    )
                )
            case RecordShape(keys=EnumShape() as keys) if shape.fields:
                entry = say.pair(self.bounds(keys), self.bounds(parts_of(parts_of(shape)[0])[0]))
                return f"({say.listed(filter(None, (entry, self.limits(shape))))})"
            case OptionalShape():
                return self.either(self.bounds(shape.inner), say("none"))
            case RecordShape():
                fields = self.fact_bounds(shape.cls.__name__, dict(shape.fields))
                return f"({say.listed(say.pair(*each) for each in fields)})"
            case TupleShape():
                return f"({say.listed(map(self.bounds, shape.items))})"
            case SequenceShape():
                return f"{self.bounds(shape.item)} ({self.limits(shape)})"
            case SetShape():
                members = say("any of: {members}", members=self.bounds(shape.item))
                return f"{members} ({self.limits(shape)})" if self.limits(shape) else members

    def choices(self, choice: EnumShape, separator: str) -> str:
        """List the members of a choice, or the first of very many."""
        shown = choice.members if len(choice.members) <= MOST_LISTED else choice.members[:_FIRST_LISTED]
        rest = len(choice.members) - len(shown)
        more = [self.say("… and {count} more", count=rest)] if rest else []
        return separator.join([*map(self.member, shown), *more])

    def fact_bounds(self, owner: str, shapes: Mapping[str, Shape]) -> list[tuple[str, str]]:
        return [(self.labels.fact(owner, name), self.bounds(shape)) for name, shape in shapes.items()]

    def limits(self, shape: IntShape | FractionShape | SequenceShape | SetShape | RecordShape) -> str:
        """Describe the range of a number or of a length. The text is empty if there is no limit."""
        say = self.say
        if isinstance(shape, SequenceShape | SetShape | RecordShape):
            count = self.limits(IntShape(shape.shortest or None, shape.longest))
            return count and say("entries: {count}", count=count)
        if isinstance(shape, IntShape) and shape.step > 1 and (shape.low is None or shape.low != shape.high):
            steps = say("in steps of {step}", step=self.value(shape, shape.step))
            return ", ".join(filter(None, (self.limits(replace(shape, step=1)), steps)))
        low, high = (end if end is None else self.value(shape, end) for end in (shape.low, shape.high))
        above, below = (shape.above_low, shape.below_high) if isinstance(shape, FractionShape) else (0, 0)
        if low and high and not (above or below):
            return low if low == high else say("{low} to {high}", low=low, high=high)
        ends = [
            low and (say("more than {end}", end=low) if above else say("at least {end}", end=low)),
            high and (say("less than {end}", end=high) if below else say("at most {end}", end=high)),
        ]
        return ", ".join(filter(None, ends))
