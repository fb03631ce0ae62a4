"""Tries each mutant of a book against its examples, then Z3's equivalence, then its claims.

A mutant is caught only by something that passes without it, and equivalent only by proof.
"""

import ast
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.check.coverage import example_problem
from aswritten.diff.equivalence import Outcome, Version, compare, outcome_of, readings_of, version_of
from aswritten.mutate.affected_code import Mentions, Statement
from aswritten.mutate.mutants import Mutant, is_type, mutants_of
from aswritten.problems import Problem
from aswritten.project.code import Code, load_code, module_name
from aswritten.project.examples import Example, example_tables, examples_from
from aswritten.project.import_hook import SourceLoader, read_python
from aswritten.project.specs import Book
from aswritten.prover.decide import prove
from aswritten.runtime.cache import cache_folder
from aswritten.runtime.process_pool import run_jobs

_SECONDS = 10
"""Of processor time, for loading the code or running one example."""
_CHECK_FIRST = "`aswritten check` tells why. Put that right first."


@dataclass(frozen=True)
class Telling:
    """A situation in which a rule and its mutant part."""

    rule: str
    facts: dict[str, Any]
    readings: dict[str, str]
    mutated: Outcome
    original: Outcome | None = None


@dataclass(frozen=True)
class Fate:
    mutant: Mutant
    status: Literal["killed", "survived", "equivalent", "undecided", "bound"]
    """`bound` only widens or narrows a type, and is not counted."""
    telling: Telling | None = None
    reason: str = ""


@dataclass
class Mutation:
    book: str
    fates: list[Fate] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def having(self, status: str) -> list[Fate]:
        return [each for each in self.fates if each.status == status]


def mutate_book(root: Path, book: Book) -> Mutation:
    """Has no fates where the book fails as it stands, since then every mutant would seem caught."""
    result = Mutation(book.id)
    code = load_code(root, [book.id])
    result.problems += code.problems
    if result.problems:
        return result
    trial = _Trial(root, book, code, result.problems)
    if any(not each.warning for each in result.problems):
        return result
    fates = run_jobs(trial.fate_of, list(trial.mutants()), progress=f"Mutating {book.id}", lost=_lost)
    code = load_code(root, [book.id])
    result.fates = [_replayed(fate, code) for fate in fates]
    return result


def _lost(mutant: Mutant) -> Fate:
    return Fate(mutant, "undecided", reason="Its process was ended at the limit of its time or memory.")


def _replayed(fate: Fate, code: Code) -> Fate:
    if (told := fate.telling) is None:
        return fate
    original = outcome_of(code.rules[told.rule], told.facts, told.readings, code)
    if original == told.mutated:
        reason = "Z3's situation did not tell it apart in CPython, which is a fault of aswritten."
        return Fate(fate.mutant, "undecided", reason=reason)
    return Fate(fate.mutant, fate.status, replace(told, original=original), fate.reason)


class _Trial:
    """What is known of the book as it stands."""

    def __init__(self, root: Path, book: Book, code: Code, problems: list[Problem]) -> None:
        self.root, self.book = root, book
        self.sources = {file: read_python(file) for file in code.files}
        self.namespaces = {file: vars(import_module(module_name(root, file))) for file in code.files}
        self.mentions = Mentions(_loaded_sources() | self.sources)
        self.questions = readings_of(code, {})
        self.declared: dict[Statement, list[str]] = {}
        for name, checked in code.checked.items():
            for statement in self.mentions.statements:
                if statement.holds(checked.place):
                    self.declared.setdefault(statement, []).append(name)
        self.rules = set(code.rules)
        self.examples = examples_from(example_tables(book, problems), book, code)
        problems += filter(None, map(_failure_of, self.examples))
        self.proved = self._proved(code, problems)
        self.versions: dict[str, Version] = {}
        for name, rule in code.rules.items():
            if not rule.unproved:
                with suppress(UnsupportedError):
                    self.versions[name] = version_of(rule)
        self.seconds: dict[str, float] = {}

    def _proved(self, code: Code, problems: list[Problem]) -> set[str]:
        verdicts = prove(list(code.checked.values()), cache=cache_folder(self.root))
        for verdict in (each for each in verdicts if not each.passed):
            message = f"{verdict.subject.name} is {verdict.status} as the rules stand"
            if verdict.status in ("unknown", "unsupported"):
                message += ", so it catches no mutant."
                problems.append(Problem(verdict.subject.place, message, _CHECK_FIRST, warning=True))
            else:
                problems.append(Problem(verdict.subject.place, f"{message}.", _CHECK_FIRST))
        return {each.subject.name for each in verdicts if each.status == "proved"}

    def mutants(self) -> Iterator[Mutant]:
        for file, source in self.sources.items():
            if file.is_relative_to(self.root / "rules"):
                statements = self.mentions.by_file[file]
                skipped = {at for at, each in enumerate(statements) if not self._decides(each)}
                mutants = mutants_of(file, source, self.namespaces[file])
                yield from (each for each in mutants if each.statement not in skipped)

    def _decides(self, statement: Statement) -> bool:
        """False for a claim, and for what no rule uses except as a type."""

        def is_alias(each: Statement) -> bool:
            return isinstance(each.node, ast.Assign) and is_type(
                each.node.value, self.namespaces.get(each.file, {})
            )

        users = self.mentions.users_of(statement)
        if isinstance(statement.node, ast.Assign | ast.AnnAssign) and statement not in self.declared:
            users = [each for each in users if each.computes_with(statement) and not is_alias(each)]
        else:
            users.append(statement)
        affected = [each for user in users for each in self.mentions.affected_by(user, is_alias)]
        return not self.rules.isdisjoint(self._names(affected))

    def _names(self, statements: Sequence[Statement]) -> list[str]:
        return [name for each in statements for name in self.declared.get(each, ())]

    def fate_of(self, mutant: Mutant) -> Fate:
        file = mutant.place.file
        changed = self.mentions.by_file[file][mutant.statement]
        affected = self._names(self.mentions.affected_by(changed))
        tables = [each.table for each in self.examples if each.rule.name in affected]
        try:
            with _time_limit(_SECONDS):
                code = load_code(
                    self.root, [self.book.id], edits={file: mutant.applied_to(self.sources[file])}
                )
        except _Endless:
            return Fate(mutant, "killed")
        examples = examples_from(tables, self.book, code)
        if code.problems or len(examples) < len(tables) or any(map(_failure_of, examples)):
            return Fate(mutant, "killed")
        fate = self._compared(mutant, changed, code)
        if fate.status in ("equivalent", "bound"):
            return fate
        return self._against_claims(fate, [name for name in affected if name in self.proved], code)

    def _compared(self, mutant: Mutant, changed: Statement, code: Code) -> Fate:
        # Types are checked at each call, so what calls only equivalent rules is equivalent too.
        def is_rule(statement: Statement) -> bool:
            return bool(self.rules.intersection(self.declared.get(statement, ())))

        fate = Fate(mutant, "equivalent")
        for name in filter(self.rules.__contains__, self._names(self.mentions.affected_by(changed, is_rule))):
            comparison = None
            with suppress(UnsupportedError):
                if name in self.versions and name in code.rules:
                    comparison = compare(
                        self.versions[name], self.questions, code.rules[name], self.questions
                    )
            if comparison is None:
                fate = Fate(mutant, "undecided", reason=f"{name} is outside the Python that can be proved.")
            elif situation := comparison.situation:
                readings = situation.old_readings | situation.new_readings
                mutated = outcome_of(code.rules[name], situation.facts, readings, code)
                return Fate(mutant, "survived", Telling(name, situation.facts, readings, mutated))
            elif comparison.change == "unknown":
                fate = Fate(mutant, "undecided", reason=f"Z3 could not tell whether {name} changes.")
            elif comparison.change == "signature" and fate.status == "equivalent":
                fate = Fate(mutant, "bound")
        return fate

    def _against_claims(self, fate: Fate, names: list[str], code: Code) -> Fate:
        for name in sorted(names, key=lambda name: self.seconds.get(name, 0)):
            started = time.process_time()
            (verdict,) = prove([code.checked[name]], cache=cache_folder(self.root), parallel=False)
            self.seconds[name] = time.process_time() - started
            if verdict.status in ("refuted", "vacuous"):
                return Fate(fate.mutant, "killed")
            if verdict.status != "proved" and fate.status == "survived":
                fate = replace(fate, status="undecided", reason=f"With it, {name} is {verdict.status}.")
        return fate


def _loaded_sources() -> dict[Path, str]:
    """A rule may reach the book's code by way of a module outside it."""
    loaders = (getattr(module, "__loader__", None) for module in list(sys.modules.values()))
    return {Path(each.path): each.text or "" for each in loaders if isinstance(each, SourceLoader)}


def _failure_of(example: Example) -> Problem | None:
    try:
        with _time_limit(_SECONDS):
            return example_problem(example)
    except _Endless:
        message = f"{example.rule.name} gives no result for this example within {_SECONDS} seconds."
        return Problem(example.place, message, "Look for a loop that never ends.")


class _Endless(BaseException):
    """Not an Exception, so that it passes through the rule that runs."""


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """An unproved rule may loop. Processor time is counted, so that a busy machine catches no mutant."""
    if not hasattr(signal, "setitimer"):
        yield
        return

    def expire(*_: object) -> None:
        raise _Endless

    handler = signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
