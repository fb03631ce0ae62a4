"""Collects the names in a book's code that can have a label, and notes which of them players see."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from aswritten.authoring.shapes import EnumShape, OptionalShape, RecordShape, Shape, walk
from aswritten.authoring.signatures import Function, Signature, signature_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.project.code import Code
from aswritten.project.specs import LABEL_SECTIONS, Book


@dataclass
class Vocabulary:
    keys: dict[str, dict[str, None]] = field(default_factory=lambda: {each: {} for each in LABEL_SECTIONS})
    """By section, every key that a label may have."""
    shown: dict[tuple[str, tuple[str, ...]], None] = field(default_factory=dict)
    """The section and keys of each name that needs a label. Any key will do; the most general is last."""
    whole: bool = True
    """False if some code could not be read, so that keys may be missing."""

    def add(self, section: str, *keys: str, shown: bool = True) -> None:
        self.keys[section].update(dict.fromkeys(keys))
        if shown:
            self.shown[section, keys] = None


def vocabulary_of(book: Book, code: Code) -> Vocabulary:
    found = Vocabulary(whole=not code.problems)
    found.add("book", "title")
    for entry in book.index.entries:
        for heading in entry.path:
            found.add("headings", heading)
    for question in code.questions.values():
        if question.book == book.id:
            found.add("questions", question.short_name)
            _add_shapes(found, [EnumShape(question.readings, tuple(question.readings))], shown=True)
    for checked in code.checked.values():
        if checked.book != book.id:
            continue
        found.add("rules" if checked.kind == "rule" else "claims", checked.short_name)
        if checked.kind == "rule" and "require" in (names := checked.body.__code__.co_names):
            # A helper or a property in a `require` may have a label, for saying why the rule does not apply.
            found.add("facts", *names, shown=False)
        # Only a witness shows a claim's facts and plays.
        shown = checked.kind in ("rule", "possible")
        try:
            _add_signature(found, checked.short_name, checked.signature, shown)
        except UnsupportedError:
            found.whole = False
        if checked.kind != "rule" and checked.machine:
            for step in (checked.machine.start, *checked.machine.steps):
                _add_step(found, step, shown, takes_state=step is not checked.machine.start)
    return found


def _add_step(found: Vocabulary, step: Function, shown: bool, takes_state: bool) -> None:
    found.add("steps", step.__name__, shown=shown)
    with suppress(UnsupportedError):
        signature = signature_of(step, with_result=not takes_state)
        _add_signature(found, step.__name__, signature, shown, first_shown=int(takes_state))
        return
    found.whole = False


def _add_signature(
    found: Vocabulary, owner: str, signature: Signature, shown: bool, first_shown: int = 0
) -> None:
    for position, name in enumerate(signature.parameters):
        found.add("facts", f"{owner}.{name}", name, shown=shown and position >= first_shown)
    for name, shape in (*signature.parameters.items(), (owner, signature.result)):
        _add_none(found, name, shape)
    _add_shapes(found, [*signature.parameters.values(), signature.result], shown)


def _add_none(found: Vocabulary, name: str, shape: Shape) -> None:
    if any(isinstance(part, OptionalShape) for part in walk(shape)):
        found.add("values", f"{name}.None", shown=False)


def _add_shapes(found: Vocabulary, shapes: Iterable[Shape], shown: bool) -> None:
    for shape in (part for each in shapes for part in walk(each)):
        if isinstance(shape, RecordShape):
            for name, part in shape.fields:
                _add_none(found, name, part)
                found.add("facts", f"{shape.cls.__name__}.{name}", name, shown=shown)
        elif isinstance(shape, EnumShape):
            for member in shape.members:
                found.add("values", f"{shape.cls.__name__}.{member.name}", shown=shown)
