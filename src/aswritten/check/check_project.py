"""Runs every check of a project, and reports all faults in one run."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from aswritten.check import coverage, mark_checks
from aswritten.check.references import References
from aswritten.check.staleness import stale_problems
from aswritten.check.translations.completeness import language_problems
from aswritten.problems import Place, Problem
from aswritten.project.code import Code, load_code, nothing_to_check
from aswritten.project.examples import Example, read_examples
from aswritten.project.root import book_folders
from aswritten.project.sources import Source, verify_source
from aswritten.project.specs import Book, read_book, read_books
from aswritten.prover.decide import prove
from aswritten.prover.fuzz.retest import retest
from aswritten.prover.machine_claims import idle_step
from aswritten.prover.reading_witness import find_parting, replay_parting
from aswritten.prover.verdicts import Parting, Verdict
from aswritten.runtime.cache import cache_folder
from aswritten.runtime.process_pool import run_jobs
from aswritten.solver.query import answers_kept_in


@dataclass
class Report:
    root: Path
    books: dict[str, Book]
    code: Code
    problems: list[Problem]
    examples: dict[str, list[Example]] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    languages: dict[str, Sequence[str]] = field(default_factory=dict)
    """For each book, the languages in which no translation is missing or out of date."""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    partings: dict[str, Parting] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return all(each.warning for each in self.problems) and all(v.passed for v in self.verdicts.values())

    @property
    def summaries(self) -> list[dict[str, Any]]:
        citing = coverage.citing_rules(self.code)
        rows = []
        for id, book in self.books.items():
            encoded, uncovered = (
                sum(each in citing for each in book.paragraphs),
                coverage.uncovered(book, citing),
            )
            not_yet = sum(each.not_yet and each.id not in citing for each in book.paragraphs.values())
            rows.append(
                {
                    "id": id,
                    "paragraphs": len(book.paragraphs),
                    "encoded": encoded,
                    "not_rules": len(book.paragraphs) - encoded - len(uncovered) - not_yet,
                    "not_yet": not_yet,
                    "uncovered": len(uncovered),
                    "rules": sum(each.book == id for each in self.code.rules.values()),
                    "questions": sum(each.book == id for each in self.code.questions.values()),
                    "examples": len(self.examples[id]),
                    "languages": list(self.languages[id]),
                    "source": self.sources[id].status,
                }
            )
        return rows

    def to_json(self) -> dict[str, object]:
        return {
            "ok": self.ok,
            "claims": [verdict.to_json(self.root) for verdict in self.verdicts.values()],
            "problems": [each.to_json(self.root) for each in self.problems if not each.warning],
            "warnings": [each.to_json(self.root) for each in self.problems if each.warning],
            "books": self.summaries,
        }


def check_project(
    root: Path, only: Sequence[str] = (), *, hypothesis: bool = True, as_format: int | None = None
) -> Report:
    """Run every check. With `as_format`, the books are held to that format, whichever they have."""
    report = read_project(root, only, as_format)
    code, cache = report.code, cache_folder(root)
    verdicts = prove(list(code.checked.values()), cache=cache)
    if hypothesis:
        retest(verdicts, code, cache, parallel=True)
    report.verdicts = {verdict.subject.name: verdict for verdict in verdicts}
    for verdict in verdicts:
        report.problems += verdict.warnings
        # The verdict has these, but programs that read only `problems` need them too.
        report.problems += [each for each in verdict.refusals if each not in report.problems]
    _check_examples(report)
    with answers_kept_in(cache):
        _check_questions(report)
        report.problems += mark_checks.unmarked_paths(report.books, report.verdicts, cache)
        steps = [(machine, at) for machine in code.machines for at in range(len(machine.steps))]
        idle = run_jobs(
            lambda step: idle_step(*step), steps, progress="Playing", lost=lambda s: _lost(s[0].place)
        )
    report.problems += dict.fromkeys(filter(None, idle))
    return report


def read_project(root: Path, only: Sequence[str] = (), as_format: int | None = None) -> Report:
    """Run the checks that need not execute a rule, and return their report."""
    problems: list[Problem] = []
    books = {
        id: replace(b, format=as_format or b.format) for id, b in read_books(root, problems, only).items()
    }
    code = load_code(root, only)
    problems += [*code.problems, *nothing_to_check(code, Place(root / "rules"))]
    others = {id: read_book(folder, []) for id, folder in book_folders(root).items() if id not in books}
    references, citing = References(books | others, code), coverage.citing_rules(code)
    problems += [
        *references.in_code(),
        *mark_checks.mark_problems(code, references),
        *mark_checks.permits_problems(code),
    ]
    report = Report(root, books, code, problems)
    for id, book in books.items():
        examples = report.examples[id] = read_examples(book, code, problems)
        source = report.sources[id] = verify_source(root, book.folder, book.index)
        untranslated, report.languages[id] = language_problems(book, code, source.quotes)
        problems += references.in_specs(book, examples)
        problems += coverage.completeness_problems(book, code, examples)
        problems += coverage.source_problems(book, source, citing)
        problems += [*stale_problems(root, book, code, examples), *untranslated]
    return report


def _check_examples(report: Report) -> None:
    # An unsupported rule may never return.
    examples = [
        example
        for each in report.examples.values()
        for example in each
        if report.verdicts[example.rule.name].status not in ("unsupported", "unknown")
    ]
    for example in examples:
        wrong_result = coverage.example_problem(example)
        report.problems += (
            [wrong_result] if wrong_result else mark_checks.example_problems(example, report.books)
        )


def _check_questions(report: Report) -> None:
    questions = list(report.code.questions.values())
    find = partial(find_parting, report.verdicts)
    results = run_jobs(find, questions, progress="Comparing readings", lost=lambda each: _lost(each.place))
    for question, found in zip(questions, results):
        result = replay_parting(question, *found) if isinstance(found, tuple) else found
        if isinstance(result, Parting):
            report.partings[question.name] = result
        elif result and not report.code.problems:
            report.problems.append(result)


def _lost(place: Place) -> Problem:
    return Problem(
        place, "The solver's process was ended at the limit of its time or memory.", "Simplify it."
    )
