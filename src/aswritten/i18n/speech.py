"""Rules, facts and values in a player's words."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

from aswritten.authoring.declarations import Declaration, Question, Rule, question_of
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Dice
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
from aswritten.i18n.phrases import refuse, say
from aswritten.i18n.units import with_unit
from aswritten.problems import Refusal
from aswritten.project.catalogue import Catalogue
from aswritten.project.labels import Labels, labels_of
from aswritten.project.specs import Book


def question_for(reading: Enum) -> Question:
    question = question_of(type(reading))
    assert question is not None
    return question


@dataclass(frozen=True)
class Speech:
    catalogue: Catalogue
    book: Book
    language: str

    def __call__(self, key: str, /, **values: object) -> str:
        return say(self.language, key, **values)

    def refuse(self, key: str, /, **values: object) -> Refusal:
        return refuse(self.language, key, **values)

    def about(self, declared: Declaration) -> "Speech":
        """A rule may call another book's, which has labels of its own."""
        return Speech(self.catalogue, self.catalogue.books.get(declared.book or "", self.book), self.language)

    @property
    def labels(self) -> Labels:
        return Labels(self.book, self.language)

    def title(self, rule: Rule) -> str:
        return self.about(rule).labels.rule(rule.short_name)

    def question(self, question: Question) -> str:
        return self.about(question).labels.question(question.short_name)

    def reading(self, reading: Enum) -> str:
        return self.about(question_for(reading)).labels.member(reading)

    def pair(self, name: str, value: str) -> str:
        """A label and its value. A label may be a question, which needs no colon."""
        return (f"{name} {value}" if name.endswith("?") else self("pair", name=name, value=value)).rstrip()

    def stated(self, fact: str, value: str) -> str:
        return f"{fact} {value}" if fact.endswith("?") else f"{fact} = {value}"

    def fact(self, fact: Fact, *, alone: bool = False) -> str:
        """With `alone`, a field is named without the record that holds it."""
        steps, label = list(zip(fact.path, fact.owners)), ""
        start = max(n for n, (key, _) in enumerate(steps) if isinstance(key, str)) if alone else 0
        for key, owner in steps[start:]:
            label += f" {key + 1}" if isinstance(key, int) else f", {self.labels.fact(owner, key)}"
        return label.removeprefix(", ")

    def names_of_fact(self, fact: Fact) -> list[str]:
        """What the last step of its path may be called."""
        name = str(fact.path[-1])
        return [
            name,
            *labels_of(self.book, "facts", f"{fact.owners[-2]}.{name}", name, language=self.language),
        ]

    def names_of_member(self, member: Enum) -> list[str]:
        key = f"{type(member).__name__}.{member.name}"
        return [member.name, *labels_of(self.book, "values", key, language=self.language)]

    def number(self, number: int | Fraction, unit: str | None = None) -> str:
        """As a decimal where a short one is exact, else as a fraction."""
        thousandths = number * 1000
        if number.denominator == 1 or thousandths.denominator != 1:
            return with_unit(str(number), unit)
        whole, rest = divmod(abs(int(thousandths)), 1000)
        digits = f"{rest:03}".rstrip("0")
        return with_unit(f"{'-' if number < 0 else ''}{whole}{self('decimal point')}{digits}", unit)

    def dice(self, dice: Dice) -> str:
        return f"{dice.n if dice.n > 1 else ''}{self('die')}{dice.sides}"

    def value(self, shape: Shape, value: Any, *, nested: bool = False) -> str:
        match shape:
            case OptionalShape():
                return self("none") if value is None else self.value(shape.inner, value, nested=nested)
            case BoolShape():
                return self("yes" if value else "no")
            case IntShape() | FractionShape():
                return self.number(Fraction(value), shape.unit)
            case EnumShape():
                return self.labels.member(value)
            case RecordShape():
                parts = self.fields(shape, value)
            case TupleShape():
                parts = [self.value(part, item, nested=True) for part, item in zip(shape.items, value)]
            case SequenceShape():
                parts = [self.value(shape.item, item, nested=True) for item in value]
            case SetShape():
                parts = [self.labels.member(each) for each in shape.item.members if each in value]
        listed = self.listed(parts) or self("none")
        return f"({listed})" if nested and len(parts) > 1 else listed

    def fields(self, shape: RecordShape, value: Any) -> list[str]:
        return [
            self.stated(
                self.labels.fact(shape.cls.__name__, name),
                self.value(part, getattr(value, name), nested=True),
            )
            for name, part in shape.fields
        ]

    def listed(self, parts: Iterable[str]) -> str:
        return self("separator").join(parts)

    def accepts(self, shape: Shape) -> str:
        """What may be typed for a fact of this shape."""
        match shape:
            case BoolShape():
                return f"{self('yes')} {self('or')} {self('no')}"
            case IntShape() | FractionShape():
                return self._range(shape)
            case EnumShape():
                return " | ".join(map(self.labels.member, shape.members))
            case OptionalShape():
                return f"{self.accepts(shape.inner)}, {self('or')} {self('none')}"
            case RecordShape():
                return ", ".join(f"{name}=…" for name, _ in shape.fields)
            case TupleShape():
                kinds = list(map(self.accepts, shape.items))
                each = kinds[0] if len(set(kinds)) == 1 else self.listed(kinds)
                return self("list of", count=len(kinds), each=each)
        return self("list of", count=self.lengths(shape), each=self.accepts(shape.item))

    def lengths(self, shape: SequenceShape | SetShape) -> str:
        longest = (
            len(shape.item.members)
            if isinstance(shape, SetShape) and shape.longest is None
            else shape.longest
        )
        return (
            str(longest) if longest == shape.shortest else self("between", low=shape.shortest, high=longest)
        )

    def _range(self, shape: IntShape | FractionShape) -> str:
        low, high = (None if end is None else self.number(end, shape.unit) for end in (shape.low, shape.high))
        above, below = (
            (shape.above_low, shape.below_high) if isinstance(shape, FractionShape) else (False, False)
        )
        if low and high and not (above or below):
            ends = self("between", low=low, high=high)
        else:
            lower = low and self("above" if above else "at least", end=low)
            upper = high and self("below" if below else "at most", end=high)
            ends = ", ".join(filter(None, (lower, upper)))
        if isinstance(shape, IntShape) and shape.dice:
            return f"{self.dice(shape.dice)}, {ends}"
        if isinstance(shape, IntShape) and low and high:
            return ends
        kind = self("whole number" if isinstance(shape, IntShape) else "number")
        return f"{kind}, {ends}" if ends else f"{kind} ({shape.unit})" if shape.unit else kind
