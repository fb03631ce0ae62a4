"""Names a project's rules, facts and readings for a player, and describes what may be typed for a fact."""

from dataclasses import replace
from enum import Enum

from aswritten.authoring.declarations import Declaration, Question, Rule, question_of
from aswritten.authoring.facts import Fact
from aswritten.authoring.shapes import (
    Boxed,
    EnumShape,
    FractionShape,
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TupleShape,
    UnionShape,
    name_of,
    parts,
)
from aswritten.i18n.format_values import Formatter
from aswritten.light_dataclass import dataclass
from aswritten.project.books import Book
from aswritten.project.catalogue import Catalogue
from aswritten.project.labels import Labels, labels_of, value_key


def question_for(reading: Enum) -> Question:
    question = question_of(type(reading))
    assert question is not None
    return question


@dataclass(frozen=True)
class Speech(Formatter):
    catalogue: Catalogue

    @property
    def book(self) -> Book:
        return self.labels.book

    def about(self, declared: Declaration) -> "Speech":
        """Switch to the labels of the book that declares this, since a rule may call another book's rule."""
        book = self.catalogue.books.get(declared.book or "", self.book)
        return replace(self, labels=Labels(book, self.say.language))

    def title(self, rule: Rule) -> str:
        return self.about(rule).labels.rule(rule.short_name)

    def question(self, question: Question) -> str:
        return self.about(question).labels.question(question.short_name)

    def reading(self, reading: Enum) -> str:
        return self.about(question_for(reading)).labels.member(reading)

    def fact(self, fact: Fact, *, alone: bool = False) -> str:
        """Return a fact's label. With `alone`, a field is named without the record that holds it."""
        steps, label = fact.lineage, ""
        named = [n for n, each in enumerate(steps) if isinstance(each.path[-1], str) and not each.is_variant]
        for step in steps[named[-1] if alone and named else 0 :]:
            key, above = step.path[-1], step.path[-2:-1]
            if isinstance(key, int) and above and (item := self.labels.item(str(*above))):
                label = f"{label.removesuffix(self._step(step.whole or step))}{item} {key + 1}"
            elif isinstance(key, int):
                label += "" if step.whole and isinstance(step.whole.inner, Boxed) else f" {key + 1}"
            elif not step.is_variant or isinstance(step.inner, RecordShape):
                label += f", {self._step(step)}"
        return label.removeprefix(", ").lstrip()

    def _step(self, fact: Fact) -> str:
        whole, name = fact.whole and fact.whole.inner, str(fact.path[-1])
        if fact.is_variant and isinstance(fact.inner, RecordShape):
            return self.labels.kind(fact.inner.cls)
        if isinstance(whole, RecordShape) and whole.keys:
            return self.field_label(whole, name)
        return self.labels.fact(fact.owners[-2], name)

    def fact_value(self, fact: Fact, value: object) -> str:
        name = next((key for key in reversed(fact.path) if isinstance(key, str)), "")
        return (value is None and self.labels.none(name)) or self.value(fact.shape, value, nested=True)

    def result(self, rule: Rule, value: object) -> str:
        own, shape = self.about(rule), rule.signature.result
        item = own.labels.item(rule.short_name)
        if item and isinstance(shape, SequenceShape) and isinstance(value, tuple | list) and value:
            texts = (own.value(shape.item, each, nested=True) for each in value)
            return own.say.listed(own.stated(f"{item} {n}", text) for n, text in enumerate(texts, 1))
        return (value is None and own.labels.none(rule.short_name)) or own.value(shape, value)

    def names_of_fact(self, fact: Fact) -> list[str]:
        """Return the name of the last step of a fact's path, and then its labels in all languages."""
        name, owner, whole = str(fact.path[-1]), fact.owners[-2], fact.whole and fact.whole.inner
        if fact.is_variant and isinstance(fact.inner, RecordShape):
            return [
                name,
                *labels_of(self.book, "values", value_key(fact.inner.cls), language=self.say.language),
            ]
        if isinstance(whole, RecordShape) and whole.keys:
            return self.names_of_member(whole.entries[name])
        return [name, *labels_of(self.book, "facts", f"{owner}.{name}", name, language=self.say.language)]

    def names_of_member(self, member: object) -> list[str]:
        name = name_of(member)
        if not isinstance(member, Enum | str):
            return [name, self.member(member), name.replace("true", "yes").replace("false", "no")]
        return [name, *labels_of(self.book, "values", value_key(member), language=self.say.language)]

    def accepts(self, shape: Shape) -> str:
        """Describe what may be typed for a fact of this shape."""
        say = self.say
        match shape:
            case IntShape() | FractionShape():
                return self._numbers(shape)
            case EnumShape():
                return self._members(shape)
            case UnionShape():
                return self.either(
                    *(
                        f"{self.labels.kind(each.cls)} ({self.accepts(each)})".removesuffix(" ()")
                        if isinstance(each, RecordShape)
                        else self.accepts(each)
                        for each in shape.options
                    )
                )
            case RecordShape(keys=EnumShape() as keys) if shape.fields:
                return say(
                    "entries ('a=1;b=2') for: {keys}; each: {each}",
                    keys=self.accepts(keys),
                    each=self.accepts(parts(parts(shape)[0])[0]),
                )
            case Boxed():
                return self.accepts(shape.items[0])
            case OptionalShape():
                return self.either(f"{self.accepts(shape.inner)},", say("none"))
            case RecordShape():
                return ", ".join(f"{name}=…" for name, _ in shape.fields)
            case TupleShape():
                kinds = list(map(self.accepts, shape.items))
                count, each = str(len(kinds)), kinds[0] if len(set(kinds)) == 1 else say.listed(kinds)
            case SequenceShape() | SetShape():
                count, each = self.lengths(shape), self.accepts(shape.item)
            case _:
                return self.bounds(shape)
        return say("a list of {count} ('a;b'), each: {each}", count=count, each=each)

    def _members(self, shape: EnumShape) -> str:
        if all(isinstance(each, Enum | str | int) for each in shape.members):
            return self.choices(shape, " | ")
        return self.choices(EnumShape(object, shape.names), " | ")

    def lengths(self, shape: RecordShape | SequenceShape | SetShape) -> str:
        most = len(shape.item.members) if isinstance(shape, SetShape) else None
        return self.limits(IntShape(shape.shortest, most if shape.longest is None else shape.longest))

    def _numbers(self, shape: IntShape | FractionShape) -> str:
        ends = self.limits(shape)
        if isinstance(shape, IntShape) and shape.dice:
            return f"{self.dice(shape.dice)}, {ends}"
        if isinstance(shape, IntShape) and None not in (shape.low, shape.high):
            return ends
        kind = self.say("a whole number") if isinstance(shape, IntShape) else self.say("a number")
        return f"{kind}, {ends}" if ends else f"{kind} ({shape.unit})" if shape.unit else kind
