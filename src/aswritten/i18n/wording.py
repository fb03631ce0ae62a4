"""Values, bounds and names in a player's words. static/facts.js words a live result the same way."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from aswritten.authoring.declarations import Rule
from aswritten.authoring.marks import Supplier
from aswritten.authoring.run import Run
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
)
from aswritten.i18n.interface import Interface
from aswritten.i18n.units import with_unit
from aswritten.project.labels import Labels

_DECIMAL_PLACES = 4


def unit_sign(shape: Shape) -> str:
    """What follows a number, with its space."""
    return with_unit("", shape.unit).replace(" ", "\u00a0").replace('"', "″")


@dataclass(frozen=True)
class Wording:
    labels: Labels
    say: Interface

    def number(self, number: int | Fraction) -> str:
        scaled = Fraction(number) * 10**_DECIMAL_PLACES
        if number.denominator == 1 or scaled.denominator != 1:
            return str(Fraction(number))
        exact = Decimal(f"{scaled.numerator}e-{_DECIMAL_PLACES}")
        return f"{exact:f}".rstrip("0").replace(".", self.say("decimal"))

    def value(self, shape: Shape, value: Any, *, nested: bool = False) -> str:
        match shape:
            case OptionalShape():
                return self.say("nothing") if value is None else self.value(shape.inner, value, nested=nested)
            case BoolShape():
                return self.say("yes" if value else "no")
            case IntShape() | FractionShape():
                return self.number(value) + unit_sign(shape)
            case EnumShape():
                return self.labels.member(value)
            case RecordShape():
                parts = [
                    self.pair(
                        self.labels.fact(shape.cls.__name__, name),
                        self.value(part, getattr(value, name), nested=True),
                    )
                    for name, part in shape.fields
                ]
            case TupleShape():
                parts = [self.value(part, item, nested=True) for part, item in zip(shape.items, value)]
            case SequenceShape():
                parts = [self.value(shape.item, item, nested=True) for item in value]
            case SetShape():
                parts = [self.labels.member(member) for member in shape.item.members if member in value]
        text = "; ".join(parts) or self.say("nothing")
        return f"({text})" if nested and (len(parts) > 1 or isinstance(shape, RecordShape)) else text

    def fact(self, owner: str, name: str, shape: Shape) -> str:
        """Its label. One that players cannot know says so, lest its value pass for the book's."""
        label = self.labels.fact(owner, name)
        return label if shape.supplier is Supplier.PLAYER else f"{label} ({self.say(shape.supplier.value)})"

    def pair(self, label: str, text: str) -> str:
        return f"{label}{self.say('colon')}{text}"

    def rows(
        self,
        owner: str,
        shapes: Mapping[str, Shape],
        facts: Mapping[str, Any],
        defaults: Mapping[str, object] | None,
    ) -> list[tuple[str, str]]:
        """A row for each fact and each field of a record. Given `defaults`, what is as usual is left out."""
        rows = []
        for name, shape in shapes.items():
            if name not in facts or (defaults and name in defaults and defaults[name] == facts[name]):
                continue
            label, value = self.fact(owner, name, shape), facts[name]
            inner = shape.inner if isinstance(shape, OptionalShape) and value is not None else shape
            if isinstance(inner, RecordShape):
                fields = {field: getattr(value, field) for field, _ in inner.fields}
                inside = partial(self.rows, inner.cls.__name__, dict(inner.fields), fields)
                found = (defaults is not None and inside(inner.defaults)) or inside(None)
                above = f"{label} › " if len(shapes) > 1 else ""
                rows += [(above + part, text) for part, text in found]
            elif isinstance(inner, SequenceShape) and isinstance(inner.item, RecordShape) and value:
                rows += [(f"{label} ({n})", self.value(inner.item, item)) for n, item in enumerate(value, 1)]
            else:
                rows.append((label, self.value(shape, value)))
        return rows

    def outcome(self, rule: Rule, run: Run) -> str:
        if run.finished:
            return self.value(rule.signature.result, run.value)
        return self.say("fails" if run.applies else "not_applicable")

    def bounds(self, shape: Shape) -> str:
        """Which values a shape admits."""
        match shape:
            case BoolShape():
                return self.say("either", one=self.say("yes"), other=self.say("no"))
            case IntShape() | FractionShape():
                return self.limits(shape) or self.say("any_number")
            case EnumShape():
                return " / ".join(map(self.labels.member, shape.members))
            case OptionalShape():
                return self.say("either", one=self.bounds(shape.inner), other=self.say("nothing"))
            case RecordShape():
                fields = self.fact_bounds(shape.cls.__name__, dict(shape.fields))
                return f"({'; '.join(self.pair(*each) for each in fields)})"
            case TupleShape():
                return f"({'; '.join(map(self.bounds, shape.items))})"
            case SequenceShape():
                return f"{self.bounds(shape.item)} ({self.limits(shape)})"
            case SetShape():
                members = self.say("any_of", members=self.bounds(shape.item))
                return f"{members} ({self.limits(shape)})" if self.limits(shape) else members

    def fact_bounds(self, owner: str, shapes: Mapping[str, Shape]) -> list[tuple[str, str]]:
        return [(self.labels.fact(owner, name), self.bounds(shape)) for name, shape in shapes.items()]

    def limits(self, shape: IntShape | FractionShape | SequenceShape | SetShape) -> str:
        """The range of a number or of a length. Empty where there is none."""
        if isinstance(shape, SequenceShape | SetShape):
            count = self.limits(IntShape(shape.shortest or None, shape.longest))
            return count and self.say("entries", count=count)
        low, high = (end if end is None else self.value(shape, end) for end in (shape.low, shape.high))
        above, below = (shape.above_low, shape.below_high) if isinstance(shape, FractionShape) else (0, 0)
        if low and high and not (above or below):
            return low if low == high else self.say("range", low=low, high=high)
        ends = [
            low and self.say("above" if above else "at_least", low=low),
            high and self.say("below" if below else "at_most", high=high),
        ]
        return ", ".join(filter(None, ends))
