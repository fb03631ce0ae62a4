"""Finds what depends on paragraphs that a new edition reworded or removed."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from aswritten.problems import Place, Problem
from aswritten.project.archive import Unreviewed, unreviewed
from aswritten.project.books import Book
from aswritten.project.code import Code
from aswritten.project.examples import Example
from aswritten.project.worked_plays import WorkedPlay


def stale_problems(
    root: Path, book: Book, code: Code, examples: Sequence[Example | WorkedPlay]
) -> list[Problem]:
    """Return a problem for each rule, example or text that depends on a changed paragraph."""
    resting = {
        each.was.id: list(_resting_on(each.was.id, book, code, examples)) for each in book.index.pending
    }
    problems = []
    for change in unreviewed(root, book.folder, book.index) if any(resting.values()) else ():
        accept = f"`aswritten accept {shlex.quote(change.id)}`"
        for position, (noun, place) in enumerate(resting[change.id]):
            message = f"{noun} is stale: a new edition {change.change} {change.id}."
            if position == 0:
                message += "".join(f"\n  {line}" for line in _evidence(change))
            if change.now:
                remedy = f"Check it against the new words, then run {accept}."
            else:
                remedy = f"Delete it, or base it on another paragraph; then run {accept}."
            task = f"Review what rests on the changed paragraphs of {book.id}, and accept them"
            problems.append(Problem(place, message, remedy, task=task))
    return problems


def _evidence(change: Unreviewed) -> Iterator[str]:
    for side, entry, words in (("old", change.was, change.old), ("new", change.now, change.new)):
        if entry and words is not None:
            yield _hanging(side, words or "(no text)")
        elif entry:
            where = f"page {entry.page}" if entry.page else f"line {entry.line}"
            where = f"{entry.heading}, {where}" if entry.heading else where
            yield f"{side}: not available; see {where} of that edition"
    if change.now and change.difference:
        is_table = "\n" in (change.new or "")
        yield _hanging(
            "changed", change.difference.replace("| | ", "|\n| ") if is_table else change.difference
        )


def _hanging(label: str, words: str) -> str:
    """Put a label before the words, and indent any further lines, such as the rows of a table."""
    return f"{label}: " + words.replace("\n", "\n" + " " * (len(label) + 4))


def _resting_on(
    id: str, book: Book, code: Code, examples: Iterable[Example | WorkedPlay]
) -> Iterator[tuple[str, Place]]:
    amendments = [each for each in book.amendments.values() if id in each.paragraphs]
    ids = {id, *(each.id for each in amendments)}
    for rule in code.rules.values():
        if ids.intersection(rule.cites):
            yield f"The rule {rule.name}", rule.place
    for procedure in code.procedures.values():
        if ids.intersection(procedure.cites):
            yield f"The procedure {procedure.name}", procedure.place
    for question in code.questions.values():
        if ids.intersection(question.cites):
            yield f"The question {question.name}", question.place
            if question.book == book.id and (ruling := book.rulings.get(question.short_name)):
                yield f"The ruling on {question.name}", ruling.place
    for example in examples:
        name = f' "{example.name}"' if example.name else ""
        if isinstance(example, WorkedPlay):
            if any(named in ids for named, _ in example.paragraphs):
                yield f"The play{name} of {example.procedure.name}", example.place
        elif example.paragraph in ids:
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
