"""How each rule and each verdict changed between a git revision and the files as they are now."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from aswritten.diff.equivalence import Outcome, Situation, Version, compare
from aswritten.diff.git_checkout import commit_named, write_out
from aswritten.diff.revision import Survey, in_own_process, outcomes, survey
from aswritten.problems import Place, Problem, Refusal, refusal
from aswritten.project.code import Code, load_code
from aswritten.project.examples import Example, read_examples
from aswritten.project.specs import Book, read_books
from aswritten.runtime.cache import cache_folder
from aswritten.runtime.process_pool import run_jobs


@dataclass(frozen=True)
class RuleChange:
    name: str
    change: Literal["equivalent", "differs", "signature", "added", "removed", "unknown"]
    notes: list[str] = field(default_factory=list)
    situation: Situation | None = None
    before: Outcome | None = None
    after: Outcome | None = None
    through: list[str] = field(default_factory=list)
    """The rules that it calls and that differ too."""


@dataclass(frozen=True)
class ClaimChange:
    name: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Revision:
    books: dict[str, Book]
    survey: Survey


@dataclass(frozen=True)
class Difference:
    commit: str
    old: Revision
    new: Revision
    rules: list[RuleChange]
    claims: list[ClaimChange]


def difference_since(root: Path, revision: str, only: Sequence[str] = ()) -> Difference:
    commit, cache = commit_named(root, revision), cache_folder(root)
    faults: list[Problem] = []
    books = read_books(root, faults, only)
    code = load_code(root, only)
    if faults or code.problems:
        raise Refusal(*faults, *code.problems)
    with TemporaryDirectory(prefix="aswritten-") as folder:
        past = Path(folder).resolve()
        old = _earlier(root, commit, revision, past, only)
        new = Revision(books, survey(root, only, _picked(books), cache))
        names = list(new.survey.versions | old.survey.versions)
        examples = [each for book in books.values() for each in read_examples(book, code, [])]
        rules = run_jobs(
            lambda name: _compared(name, old.survey, new.survey, code, examples),
            names,
            progress="Comparing",
            lost=_lost,
        )
        parted = {each.name: each.situation for each in rules if each.situation}
        situations = {name: (each.old_facts, each.old_readings) for name, each in parted.items()}
        before = in_own_process(outcomes, past, only, situations) if parted else {}
    after = outcomes(root, only, {name: (each.facts, each.new_readings) for name, each in parted.items()})
    rules = [_replayed(each, before, after, new.survey) if each.situation else each for each in rules]
    return Difference(commit, old, new, rules, _claim_changes(old.survey, new.survey))


def _earlier(root: Path, commit: str, revision: str, past: Path, only: Sequence[str]) -> Revision:
    try:
        write_out(root, commit, past)
    except OSError as error:
        raise refusal(f"That revision cannot be written out: {error.strerror}.", "Free some space.") from None
    faults: list[Problem] = []
    try:
        books = {id: book for id, book in read_books(past, faults).items() if not only or id in only}
        # Other faults in the specs cost a label at most.
        if faults := [each for each in faults if each.place and each.place.file.name == "rulings.toml"]:
            raise Refusal(*faults)
        found = in_own_process(survey, past, only, _picked(books), cache_folder(root).absolute())
        if found.problems:
            raise Refusal(*found.problems)
    except Refusal as refused:
        raise Refusal(*(_in_revision(each, past, revision) for each in refused.problems)) from None
    return Revision(books, found)


def _in_revision(problem: Problem, past: Path, revision: str) -> Problem:
    """The folder is about to go, so the place is given as git names it."""
    if problem.place is None:
        return problem
    place = Place(Path(f"{revision}:{problem.place.path_from(past)}"), problem.place.line)
    remedy = (
        problem.remedy if "Upgrade" in problem.remedy else "Compare with a revision that has no such fault."
    )
    return Problem(place, problem.message.replace(f"{past}/", ""), remedy)


def _picked(books: Mapping[str, Book]) -> dict[str, str]:
    return {f"{id}.{name}": each.reading for id, book in books.items() for name, each in book.rulings.items()}


def _compared(name: str, old: Survey, new: Survey, code: Code, examples: Sequence[Example]) -> RuleChange:
    if name not in old.versions or name not in new.versions:
        return RuleChange(name, "added" if name in new.versions else "removed")
    earlier, later = old.versions[name], new.versions[name]
    if not (isinstance(earlier, Version) and isinstance(later, Version)):
        return RuleChange(name, "unknown", [later if isinstance(later, str) else f"Before: {earlier}"])
    familiar = [each.facts for each in examples if each.rule.name == name]
    found = compare(earlier, old.questions, code.rules[name], new.questions, familiar)
    undecided = ["Z3 could not decide within its budget."] if found.change == "unknown" else []
    return RuleChange(name, found.change, found.notes + undecided, found.situation)


def _lost(name: str) -> RuleChange:
    return RuleChange(name, "unknown", ["The solver's process was ended at the limit of its time or memory."])


def _replayed(
    rule: RuleChange, before: Mapping[str, Outcome], after: Mapping[str, Outcome], new: Survey
) -> RuleChange:
    if before[rule.name] == after[rule.name]:
        note = "Z3's situation gave the same ruling twice in CPython, which is a fault of aswritten."
        return RuleChange(rule.name, "unknown", [note])
    through = [name for name in new.reaches[rule.name] if name in before]
    return replace(rule, before=before[rule.name], after=after[rule.name], through=through)


def _claim_changes(old: Survey, new: Survey) -> list[ClaimChange]:
    claims = new.summaries | old.summaries
    return [
        ClaimChange(name, old.statuses.get(name), new.statuses.get(name))
        for name in new.statuses | old.statuses
        if old.statuses.get(name) != new.statuses.get(name)
        and (name in claims or (name in old.statuses and name in new.statuses))
    ]
