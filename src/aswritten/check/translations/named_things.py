"""Collects the names in a book's code that can have a label, and notes which of them players see."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import field
from enum import Enum

from aswritten.authoring.declarations import rule_of
from aswritten.authoring.shapes import (
    EnumShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    Shape,
    TupleShape,
    UnionShape,
    walk,
)
from aswritten.authoring.signatures import Function, Signature, signature_of
from aswritten.authoring.type_hints import record_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import fields_in
from aswritten.authoring.variants import variants_of
from aswritten.conditions.conjuncts import Condition, conditions_of, end_condition
from aswritten.light_dataclass import dataclass
from aswritten.project.books import Book, Paragraph
from aswritten.project.code import Code
from aswritten.project.example_files import example_tables, worked_examples
from aswritten.project.labels import value_key
from aswritten.project.specs import LABEL_SECTIONS


@dataclass
class Vocabulary:
    keys: dict[str, dict[str, None]] = field(default_factory=lambda: {each: {} for each in LABEL_SECTIONS})
    """By section, every key that a label may have."""
    shown: dict[tuple[str, tuple[str, ...]], int] = field(default_factory=dict)
    """The section and keys of each name that needs a label, with the first format that demands it.

    Any key will do; the most general is last.
    """
    conditions: list[tuple[Condition, int]] = field(default_factory=list)
    """Each condition, with the number of its function's parameters that are states."""
    whole: bool = True
    """False if some code could not be read, so that keys may be missing."""

    def add(self, section: str, *keys: str, since: int | None = 1) -> None:
        """Record a name. If players never see it, `since` is None."""
        self.keys[section].update(dict.fromkeys(keys))
        if since:
            self.shown[section, keys] = min(since, self.shown.get((section, keys), since))


def in_hand(book: Book, code: Code) -> list[Paragraph]:
    """Return the paragraphs that need translating: all but the uncited ones that are not yet encoded."""
    cited = {id for each in code.encoded.values() for id in each.cites}
    return [each for id, each in book.paragraphs.items() if id in cited or not each.not_yet]


def vocabulary_of(book: Book, code: Code) -> Vocabulary:
    found = Vocabulary(whole=not code.problems)
    found.add("book", "title")
    for paragraphs, since in ((book.paragraphs.values(), None), (in_hand(book, code), 1)):
        for heading in dict.fromkeys(heading for each in paragraphs for heading in each.entry.path):
            found.add("headings", heading, since=since)
    for question in code.questions.values():
        if question.book == book.id:
            found.add("questions", question.short_name)
            _add_shapes(found, [EnumShape(question.readings, tuple(question.readings))], since=1)
    for checked in code.checked.values():
        if checked.book != book.id:
            continue
        found.add("rules" if checked.kind == "rule" else "claims", checked.short_name)
        if checked.kind == "rule":
            found.add("summaries", checked.short_name, since=2 if checked.summary else None)
        machine = None if checked.kind == "rule" else checked.machine
        since = 1 if checked.kind in ("rule", "possible") else 2
        try:
            states = len(checked.signature.parameters) if machine else 0
            # Only a witness names the parameter that holds a state.
            first_shown = 0 if checked.kind == "possible" else states
            _add_signature(found, checked.short_name, checked.signature, since, first_shown)
            _add_conditions(found, conditions_of(checked.body), states)
        except UnsupportedError:
            found.whole = False
        for step in (machine.start, *machine.steps) if machine else ():
            _add_step(found, step, since, takes_state=bool(machine and step is not machine.start))
    for procedure in code.procedures.values():
        if procedure.book == book.id:
            found.add("procedures", procedure.short_name)
            found.add("summaries", procedure.short_name, since=None)
            for step in (procedure.start, *procedure.steps):
                _add_step(found, step, 1, takes_state=step is not procedure.start)
            if procedure.until and not rule_of(procedure.until):
                with suppress(UnsupportedError):
                    _add_conditions(found, [end_condition(procedure.until)], 1)
    plays = [table.get("name", str) or "" for table in example_tables(book, [], "play")]
    for written in (*(example.name for example in worked_examples(book)), *plays):
        if name := " ".join(written.split()):
            found.add("examples", name, since=2)
    return found


def _add_conditions(found: Vocabulary, conditions: Iterable[Condition], states: int) -> None:
    for condition in conditions:
        found.conditions.append((condition, states))
        found.add("conditions", *condition.keys, since=None)
        # A helper or a property in a condition may have a label of its own.
        for name in condition.names:
            found.add("facts", f"{condition.scope.function.__name__}.{name}", name, since=None)


def _add_step(found: Vocabulary, step: Function, since: int, takes_state: bool) -> None:
    found.add("steps", step.__name__, since=since)
    with suppress(UnsupportedError):
        signature = signature_of(step, with_result=not takes_state)
        _add_signature(found, step.__name__, signature, since, first_shown=int(takes_state))
        _add_conditions(found, conditions_of(step), int(takes_state))
        return
    found.whole = False


def _add_signature(
    found: Vocabulary, owner: str, signature: Signature, since: int, first_shown: int = 0
) -> None:
    for position, name in enumerate(signature.parameters):
        found.add("facts", f"{owner}.{name}", name, since=since if position >= first_shown else None)
    for name, shape in (*signature.parameters.items(), (owner, signature.result)):
        _add_optional_labels(found, name, shape)
    _add_shapes(found, [*signature.parameters.values(), signature.result], since)


def _add_optional_labels(found: Vocabulary, name: str, shape: Shape) -> None:
    if any(isinstance(part, OptionalShape) for part in walk(shape)):
        found.add("values", f"{name}.None", since=None)
    if any(isinstance(part, SequenceShape | TupleShape) for part in walk(shape)):
        found.add("values", f"{name}.item", since=None)


def _add_shapes(found: Vocabulary, shapes: Iterable[Shape], since: int | None) -> None:
    for shape in (part for each in shapes for part in walk(each)):
        for variant in variants_of(shape).values():
            if isinstance(variant, RecordShape) and value_key(variant.cls) not in found.keys["values"]:
                # A subclass may never be shown, so its labels are allowed but not demanded.
                found.add("values", value_key(variant.cls), since=None)
                _add_shapes(found, [variant], None)
            if isinstance(variant, RecordShape) and isinstance(shape, UnionShape):
                found.add("values", value_key(variant.cls), since=since)
        if isinstance(shape, RecordShape) and shape.keys:
            _add_shapes(found, [shape.keys], since)
        elif isinstance(shape, RecordShape):
            for name, part in shape.fields:
                _add_optional_labels(found, name, part)
                found.add("facts", f"{shape.cls.__name__}.{name}", name, since=since)
        elif isinstance(shape, EnumShape):
            _add_constants(found, shape.members, since)


def _add_constants(found: Vocabulary, constants: Sequence[object], since: int | None) -> None:
    for each in constants:
        if isinstance(each, Enum | str):
            found.add("values", value_key(each), since=since)
        elif isinstance(each, tuple) and not fields_in(each):
            _add_constants(found, each, since)
    records = dict.fromkeys(
        type(each) for each in constants if fields_in(each) and not isinstance(each, Enum)
    )
    _add_shapes(found, map(record_of, records), since)
