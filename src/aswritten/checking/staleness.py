"""Finds what rests on paragraphs that a new edition reworded or removed."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from aswritten.problems import Place, Problem
from aswritten.project.code import Code
from aswritten.project.examples import Example
from aswritten.project.specs import Book


def stale_problems(root: Path, book: Book, code: Code, examples: Sequence[Example]) -> list[Problem]:
    """A problem for each thing that needs another look. A change that nothing rests on is none."""
    problems = []
    for pending in book.index.pending:
        id = pending.was.id
        for noun, place in resting_on(id, book, code, examples):
            message = f"{noun} rests on {id}, which the new edition {pending.change}."
            problems.append(
                Problem(place, message, f"Review it, then run `aswritten accept {shlex.quote(id)}`.")
            )
    return problems


def resting_on(id: str, book: Book, code: Code, examples: Iterable[Example]) -> Iterator[tuple[str, Place]]:
    amendments = [each for each in book.amendments.values() if each.amends == id]
    ids = {id, *(each.id for each in amendments)}
    for rule in code.rules.values():
        if ids.intersection(rule.cites):
            yield f"The rule {rule.name}", rule.place
    for question in code.questions.values():
        if ids.intersection(question.cites):
            yield f"The question {question.name}", question.place
            if question.book == book.id and (ruling := book.rulings.get(question.short_name)):
                yield f"The ruling on {question.name}", ruling.place
    for example in examples:
        if example.paragraph in ids:
            name = f' "{example.name}"' if example.name else ""
            yield f"The example{name} of {example.rule.name}", example.place
    for amendment in amendments:
        yield f"The amendment {amendment.id}", amendment.place
    words = book.paragraphs[id].restatement if id in book.paragraphs else book.orphans.get(id)
    if words is not None:
        written = words.table.values
        if words.by_language or "notes" in written:
            yield "The restatement" if words.by_language else "A note", words.place
        elif "no_rule" in written:
            yield "The mark `no_rule`", words.table.place("no_rule")
