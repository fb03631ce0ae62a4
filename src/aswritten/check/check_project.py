"""Runs every check of a project, and reports all faults in one run."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import field, replace
from functools import partial
from pathlib import Path
from typing import Any

from aswritten.authoring.declarations import Question
from aswritten.authoring.replacements import replacing
from aswritten.check import coverage, event_checks, mark_checks
from aswritten.check.play_checks import play_problems, steps_taken
from aswritten.check.procedure_checks import procedure_warnings
from aswritten.check.references import References
from aswritten.check.staleness import stale_problems
from aswritten.check.translations.completeness import language_problems
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem
from aswritten.project.books import Book, amended_by, books_under, event_ids
from aswritten.project.code import Code, load_code, nothing_to_check
from aswritten.project.event_code import under_event
from aswritten.project.example_files import example_tables
from aswritten.project.examples import Example, examples_from, read_examples
from aswritten.project.root import book_folders
from aswritten.project.sources import Source, verify_source
from aswritten.project.specs import read_book, read_books
from aswritten.project.worked_plays import WorkedPlay, plays_from
from aswritten.prover.decide import Subject, prove
from aswritten.prover.fuzz.retest import retest
from aswritten.prover.kept_steps import Systems
from aswritten.prover.machine_claims import idle_step
from aswritten.prover.reading_witness import find_parting, replay_parting
from aswritten.prover.verdicts import Parting, Verdict
from aswritten.runtime.cache import cache_folder
from aswritten.runtime.process_pool import run_jobs
from aswritten.runtime.progress import tracked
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
    other_books: dict[str, Book] = field(default_factory=dict)
    """Those that were not checked. A checked book may still cite them."""
    events: dict[str, "Report"] = field(default_factory=dict)
    """The whole project as it is under each event, with only that event's problems."""
    usual: "Report | None" = None
    """In the report under one event alone, the report of the books."""
    reproved: list[Verdict] = field(default_factory=list)
    """In an event's report, the verdicts that are not simply the book's."""
    plays: dict[str, list[WorkedPlay]] = field(default_factory=dict)
    """Each book's worked plays."""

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
                    "procedures": sum(each.book == id for each in self.code.procedures.values()),
                    "plays": len(self.plays.get(id, ())),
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
            "events": [
                {"id": id, "ok": each.ok, "claims": [one.to_json(self.root) for one in each.reproved]}
                for id, each in self.events.items()
            ],
        }


def check_project(
    root: Path,
    only: Sequence[str] = (),
    *,
    hypothesis: bool = True,
    as_format: int | None = None,
    event: str | None = None,
    carry_over: bool = True,
) -> Report:
    """Run every check, of the books and of each event, or return the report under the one `event`.

    With `as_format`, the books are held to that format, whichever they have. Without `carry_over`, the
    reports in `events` lack the book's examples, plays and partings, which only a reference shows.
    """
    report = read_project(root, only, as_format)
    books_under(report.books | report.other_books, event)
    code, cache = report.code, cache_folder(root)
    verdicts = _verdicts(report, list(code.subjects.values()), None, hypothesis)
    report.verdicts = {verdict.subject.name: verdict for verdict in verdicts}
    report.problems += _example_problems(report, (each for one in report.examples.values() for each in one))
    plays = _runnable(report, (each for one in report.plays.values() for each in one))
    amended = amended_by(report.books)
    report.problems += (problem for play in plays for problem in play_problems(play, amended))
    with answers_kept_in(cache):
        report.problems += _find_partings(report, list(code.questions.values()))
        report.problems += mark_checks.unmarked_paths(report.books, report.verdicts, cache)
        report.problems += procedure_warnings(list(code.procedures.values()), report.verdicts, amended, cache)
        taken = steps_taken(plays)
        steps = [
            (it, at) for it in code.machines for at, step in enumerate(it.steps) if (it, step) not in taken
        ]
        systems = Systems(cache)
        idle = run_jobs(
            lambda step: idle_step(*step, systems),
            steps,
            progress="Playing",
            lost=lambda s: _lost(s[0].place),
        )
    report.problems += dict.fromkeys(filter(None, idle))
    # An event's code is loaded last, so that nothing it does can reach the book's verdicts.
    for id in event_ids(report.books) if event is None else [event]:
        report.events[id] = _check_event(report, id, only, hypothesis, carry_over or event is not None)
    report.problems += dict.fromkeys(each for under in report.events.values() for each in under.problems)
    return report if event is None else replace(report.events[event], problems=report.problems, usual=report)


def _verdicts(
    report: Report, subjects: list[Subject], event: str | None, hypothesis: bool, usual: Report | None = None
) -> list[Verdict]:
    cache = cache_folder(report.root)
    verdicts = prove(subjects, cache=cache)
    if hypothesis:
        retest(verdicts, report.code, cache, parallel=True, usual=usual.verdicts if usual else None)
    for verdict in verdicts:
        report.problems += verdict.warnings
        # The verdict has these, but programs that read only `problems` need them too.
        report.problems += [each for each in verdict.refusals if each not in report.problems]
    report.problems += event_checks.leaks(event, verdicts, report.root)
    return verdicts


def _check_event(usual: Report, id: str, only: Sequence[str], hypothesis: bool, carry_over: bool) -> Report:
    """Check the project under an event. What the event cannot change is taken from the book's report."""
    root, code = usual.root, under_event(usual.code, id, only)
    books, others = (
        {key: each.under(id) for key, each in some.items()} for some in (usual.books, usual.other_books)
    )
    for rule in code.replacements:
        if rule.book in books:
            books[rule.book] = books[rule.book].without_summary(rule.short_name)
    report = Report(
        root, books, code, list(code.problems), {}, usual.sources, usual.languages, other_books=others
    )
    own_examples = _read_event(report)
    subjects = [
        each
        for name, each in code.subjects.items()
        if not event_checks.still_stands(usual.verdicts.get(name), code)
    ]
    with replacing(code.replacements), answers_kept_in(cache_folder(root)):
        again = {each.subject.name: each for each in _verdicts(report, subjects, id, hypothesis, usual)}
        verdicts = [again.get(name) or usual.verdicts[name] for name in code.subjects]
        verdicts = event_checks.give_up(books, verdicts, report.problems)
        report.verdicts = {each.subject.name: each for each in verdicts}
        # What fails in the book too has been reported there.
        failing = {
            name
            for name, each in usual.verdicts.items()
            if not each.passed and code.subjects.get(name) is each.subject
        }
        report.reproved = [
            report.verdicts[name] for name in again if name not in failing or again[name].passed
        ]
        report.problems += event_checks.broken(id, report.reproved, books, root)
        report.problems += event_checks.idle_house_rules(books, code, verdicts)
        report.problems += _example_problems(report, own_examples)
        report.problems += mark_checks.unmarked_paths(books, again, cache_folder(root))
        amended, own_plays = amended_by(books), [each for one in report.plays.values() for each in one]
        report.problems += (
            it for play in _runnable(report, own_plays) for it in play_problems(play, amended)
        )
        changed = [each for name, each in code.procedures.items() if name in again]
        report.problems += procedure_warnings(changed, report.verdicts, amended, cache_folder(root))
        if carry_over:
            _carry_over(report, usual, again, own_examples)
    known = set(usual.problems)
    report.problems = [each for each in dict.fromkeys(report.problems) if each not in known]
    return report


def _carry_over(
    report: Report, usual: Report, again: Container[str], own_examples: Sequence[Example]
) -> None:
    """Add what still holds of the book's plays, examples and partings. One that is overturned is no fault."""
    code, amended = report.code, amended_by(report.books)
    for book, plays in usual.plays.items():
        holding = (each for each in _runnable(report, plays) if not any(play_problems(each, amended)))
        report.plays.setdefault(book, []).extend(holding)
    for book, examples in usual.examples.items():
        rebound = (replace(each, rule=code.rules[each.rule.name]) for each in examples)
        report.examples[book] = [
            *(each for each in own_examples if each.rule.book == book),
            *(
                each
                for each in rebound
                if each.rule.name not in again or not any(_example_problems(report, [each]))
            ),
        ]
    report.partings = {name: each for name, each in usual.partings.items() if each.rule.name not in again}
    _find_partings(report, [each for name, each in code.questions.items() if name not in report.partings])


def _read_event(report: Report) -> list[Example]:
    """Run the checks of an event that need not execute a rule, and return its own examples."""
    code, own, examples = report.code, report.code.of_event, list[Example]()
    assert own is not None
    all_books = report.books | report.other_books
    references = References(all_books, code)
    report.problems += References(all_books, own).in_code()
    report.problems += [*mark_checks.mark_problems(own, references), *mark_checks.permits_problems(own)]
    for book in report.books.values():
        if book.event:
            examples += (its := examples_from(book.event.table.tables("example"), book, code))
            plays = report.plays[book.id] = plays_from(book.event.table.tables("play"), book, code)
            report.problems += [*book.event.problems, *references.in_specs(book, its, plays)]
            report.problems += stale_problems(report.root, book, own, [*its, *plays])
            report.problems += [
                *event_checks.unknown_claims(book, code),
                *event_checks.wording_problems(book, code),
            ]
    return examples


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
    report = Report(root, books, code, problems, other_books=others)
    for id, book in tracked(books.items(), "Checking texts and translations"):
        examples = report.examples[id] = read_examples(book, code, problems)
        found: list[Problem] = []
        plays = report.plays[id] = plays_from(example_tables(book, found, "play"), book, code)
        problems += [each for each in found if each not in problems]
        source = report.sources[id] = verify_source(root, book.folder, book.index)
        untranslated, report.languages[id] = language_problems(book, code, source.quotes)
        problems += references.in_specs(book, examples, plays)
        problems += coverage.completeness_problems(book, code, examples, plays)
        problems += coverage.source_problems(book, source, citing)
        problems += [*stale_problems(root, book, code, [*examples, *plays]), *untranslated]
    return report


def _runnable(report: Report, plays: Iterable[WorkedPlay]) -> list[WorkedPlay]:
    # An unsupported step may never return.
    return [each for each in plays if report.verdicts[each.procedure.name].status != "unsupported"]


def _example_problems(report: Report, examples: Iterable[Example]) -> Iterator[Problem]:
    for example in examples:
        # An unsupported rule may never return.
        if report.verdicts[example.rule.name].status not in ("unsupported", "unknown"):
            wrong_result = coverage.example_problem(example)
            yield from [wrong_result] if wrong_result else mark_checks.example_problems(example, report.books)


def _find_partings(report: Report, questions: list[Question]) -> list[Problem]:
    """Add each question's parting to the report, and return the problems of those that have none."""
    problems = []
    find = partial(find_parting, report.verdicts)
    results = run_jobs(find, questions, progress="Comparing readings", lost=lambda each: _lost(each.place))
    for question, found in zip(questions, results):
        result = replay_parting(question, *found) if isinstance(found, tuple) else found
        if isinstance(result, Parting):
            report.partings[question.name] = result
        elif result and not report.code.problems:
            problems.append(result)
    return problems


def _lost(place: Place) -> Problem:
    return Problem(
        place, "The solver's process was ended at the limit of its time or memory.", "Simplify it."
    )
