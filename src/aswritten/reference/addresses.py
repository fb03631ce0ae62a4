"""Gives the address of each page, relative to a language's folder, and writes the link to a ruling.

People keep these addresses, so none may change: docs/publishing.md promises them. In the browser,
site/static/engine/link.js reads what `ruling_fragment` writes, and play-link.js what `play_fragment` does.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from pathlib import Path
from typing import Any
from urllib.parse import quote

from aswritten.authoring.declarations import Declaration, Procedure, Question, Rule
from aswritten.authoring.shapes import (
    BoolShape,
    EnumShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TextShape,
    TupleShape,
    UnionShape,
    name_of,
)
from aswritten.authoring.values import option_of
from aswritten.authoring.variants import variants_of
from aswritten.reference.contents import Contents

ABSENT = "-"


def anchor(contents: Contents, declared: Declaration) -> str:
    return declared.short_name if declared.book in contents.books else declared.name


def rule_page(contents: Contents, rule: Declaration) -> str:
    return f"{contents.book_of(rule).id}/rules/{anchor(contents, rule)}.html"


def procedure_page(contents: Contents, procedure: Procedure) -> str:
    return f"{contents.book_of(procedure).id}/procedures/{anchor(contents, procedure)}.html"


def address(contents: Contents, declared: Declaration) -> str:
    if isinstance(declared, Procedure):
        return quote(procedure_page(contents, declared))
    if isinstance(declared, Rule):
        return quote(rule_page(contents, declared))
    page = "questions" if isinstance(declared, Question) else "guarantees"
    return f"{quote(contents.book_of(declared).id)}/{page}.html#{quote(anchor(contents, declared))}"


def event_folder(id: str) -> str:
    return f"events/{id}/"


def errata_address(amendment: str) -> str:
    book, _, name = amendment.partition(":")
    return f"{quote(book)}/errata.html#{quote(name)}"


def code_page(root: Path, file: Path) -> str:
    return f"source-code/{file.relative_to(root).with_suffix('.html').as_posix()}"


def reading_key(rule: Declaration, question: Question) -> str:
    # No fact can have a hyphen in its name.
    return f"reading-{question.short_name if question.book == rule.book else question.name}"


def ruling_fragment(
    rule: Rule, facts: Mapping[str, object], readings: Mapping[Question, Enum], version: str
) -> str:
    """Writes a link's fragment. The version comes last, so that a truncated link can be recognised."""
    facts = {**rule.signature.defaults, **facts}
    pairs = [("v1", rule.name)]
    for name, shape in rule.signature.parameters.items():
        pairs += entries(shape, facts[name], name)
    pairs += [(reading_key(rule, question), reading.name) for question, reading in readings.items()]
    return _fragment(pairs, version)


def play_fragment(
    procedure: Procedure,
    moves: Iterable[tuple[str, Mapping[str, object]]],
    readings: Mapping[Question, Enum],
    version: str,
    *,
    at_the_start: bool = False,
) -> str:
    """Writes the link to a play from the name and the facts of its start, and then of each step.

    A play that opens `at_the_start` leaves its steps for the reader to take.
    """
    pairs = [("v1", procedure.name)]
    pairs += [(reading_key(procedure, question), reading.name) for question, reading in readings.items()]
    signatures = {step.short_name: step.signature for step in procedure.moves}
    for at, (step, facts) in enumerate(moves):
        pairs.append(("later-step" if at and at_the_start else "take-step", step))
        facts = {**signatures[step].defaults, **facts}
        for name, shape in list(signatures[step].parameters.items())[min(at, 1) :]:
            pairs += entries(shape, facts[name], name)
    return _fragment(pairs, version)


def _fragment(pairs: list[tuple[str, str]], version: str) -> str:
    return "&".join(
        f"{quote(key)}={quote(text, safe='/,')}" for key, text in (*pairs, ("rule-version", version))
    )


def link_name(name: str) -> str:
    """Writes the name of a choice or a key without the signs that mean something in a link."""
    escaped = re.sub("[%,.]", lambda sign: f"%{ord(sign[0]):X}", name)
    return f"%{escaped}" if escaped in ("", "?", ABSENT) else escaped


def entries(shape: Shape, value: Any, path: str) -> Iterator[tuple[str, str]]:
    """Yields a value as links and forms store it, which is one text for each dotted path."""
    match shape:
        case OptionalShape():
            yield from [(path, ABSENT)] if value is None else entries(shape.inner, value, path)
        case RecordShape():
            fields = shape.take(value)
            for name, part in shape.fields:
                yield from entries(part, fields[name], f"{path}.{link_name(name)}")
        case UnionShape():
            name, option = list(variants_of(shape).items())[option_of(shape, value) or 0]
            yield path, name
            yield from entries(option, value, f"{path}.{name}")
        case TextShape():
            yield path, value
        case TupleShape():
            for position, part in enumerate(shape.items):
                yield from entries(part, value[position], f"{path}.{position}")
        case SequenceShape():
            yield path, str(len(value))
            for position, item in enumerate(value):
                yield from entries(shape.item, item, f"{path}.{position}")
        case SetShape():
            yield path, ",".join(link_name(name_of(member)) for member in shape.take(value))
        case EnumShape():
            yield path, link_name(name_of(value))
        case BoolShape():
            yield path, "yes" if value else "no"
        case _:
            yield path, str(value + 0)  # A bool may stand for a number.
