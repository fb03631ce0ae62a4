"""Finds how each rule, procedure and verdict changed since a git revision, or at an event."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from aswritten.ask.speech import Speech
from aswritten.authoring.declarations import Rule
from aswritten.authoring.replacements import replacing
from aswritten.authoring.shapes import has_dice
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import show
from aswritten.diff.equivalence import (
    NOT_REPLAYED,
    Inputs,
    Readings,
    RuleResult,
    Version,
    compare,
    moved_grounds,
    readings_of,
    result_of,
    shared_inputs,
    version_of,
    with_grounds,
)
from aswritten.diff.git_checkout import Checkout, check_out
from aswritten.diff.moved_odds import MovedOdds, SideOdds
from aswritten.diff.old_process import run_in
from aswritten.diff.play_comparison import Moves, Versions, compare_procedures, parts_of, versions_of
from aswritten.i18n.messages import Messages
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem, Refusal
from aswritten.project.books import Book, books_under
from aswritten.project.catalogue import Catalogue
from aswritten.project.code import Code, load_code
from aswritten.project.event_code import under_event
from aswritten.project.example_files import example_tables
from aswritten.project.examples import Example, read_examples
from aswritten.project.labels import Labels
from aswritten.project.scan_marks import marks_in
from aswritten.project.specs import read_books
from aswritten.project.worked_plays import plays_from
from aswritten.prover.code_digest import Fingerprints
from aswritten.prover.decide import prove
from aswritten.runtime.cache import cache_folder
from aswritten.runtime.process_pool import LOST, run_jobs
from aswritten.solver.query import answers_kept_in

_Calls = Mapping[str, tuple[str | None, Inputs]]
"""The inputs for each rule, or for a part of each procedure."""


@dataclass(frozen=True)
class RuleChange:
    name: str
    change: Literal["equivalent", "differs", "signature", "added", "removed", "unknown"]
    notes: list[str] = field(default_factory=list)
    inputs: tuple[Inputs, Inputs] | None = None
    """The old version gives `before` for the first, and the new one gives `after` for the second."""
    before: RuleResult | None = None
    after: RuleResult | None = None
    through: list[str] = field(default_factory=list)
    """The rules that it calls and that differ too."""
    part: str | None = None
    """In a procedure, the start, step or end that `inputs` are for."""
    moves: Moves | None = None
    """A play that ends with those inputs."""
    odds: MovedOdds | None = None


@dataclass(frozen=True)
class ClaimChange:
    name: str
    before: str | None
    after: str | None


@dataclass
class Survey:
    """What `diff` needs to know of one revision's code. Each mapping is by full name."""

    problems: list[Problem]
    questions: dict[str, Readings] = field(default_factory=dict)
    versions: dict[str, Version | str] = field(default_factory=dict)
    """Each rule's terms, or the reason why it cannot be compiled."""
    procedures: dict[str, Versions] = field(default_factory=dict)
    cites: dict[str, tuple[str, ...]] = field(default_factory=dict)
    marks: dict[str, list[str]] = field(default_factory=dict)
    """What each rule's `because`, `presume` and `permits` name, as written."""
    reaches: dict[str, list[str]] = field(default_factory=dict)
    statuses: dict[str, str] = field(default_factory=dict)
    summaries: dict[str, str] = field(default_factory=dict)
    """Each claim's docstring."""


@dataclass(frozen=True)
class Revision:
    books: dict[str, Book]
    survey: Survey


@dataclass(frozen=True)
class Difference:
    commit: str | None
    """None where an event is compared with its book."""
    old: Revision
    new: Revision
    rules: list[RuleChange]
    claims: list[ClaimChange]


def difference_since(
    root: Path, revision: str, only: Sequence[str] = (), event: str | None = None
) -> Difference:
    """Compare today's files with a revision. An event is in force in each of the two that has it."""
    cache = cache_folder(root).absolute()
    with TemporaryDirectory(prefix="aswritten-") as folder, answers_kept_in(cache):
        checkout = check_out(root, revision, Path(folder).resolve())
        books, code = _read(root, only, event)
        past = checkout.counterpart(root)
        old = _earlier(checkout, past, revision, only, event, cache)
        new = Revision(_among(books, only), _with_grounds(_survey(code, _rulings(books), cache), code))
        rules = _rule_changes(
            old, new, code, partial(run_in, checkout, cache, _old_results, past, only, event)
        )
        rules = [replace(it, notes=it.notes + _mark_notes(it, old.survey, new.survey)) for it in rules]
    return Difference(checkout.commit, old, new, rules, _claim_changes(old.survey, new.survey))


def difference_at(root: Path, event: str, only: Sequence[str] = ()) -> Difference:
    """Compare an event with its books."""
    books, code = _read(root, only, event)
    usual_books, usual = _read(root, only, None)
    return event_difference(usual_books, usual, books, code, only)


def event_difference(
    usual_books: Mapping[str, Book],
    usual: Code,
    books: Mapping[str, Book],
    code: Code,
    only: Sequence[str] = (),
) -> Difference:
    """Compare what is already loaded. Only what names a house rule or an overruled question is compiled."""
    cache = cache_folder(code.root).absolute()
    overruled = {name for name, _ in _rulings(books).items() - _rulings(usual_books).items()}
    changing = {*code.replacements, *(each for name, each in usual.questions.items() if name in overruled)}
    fingerprints = Fingerprints()
    with replacing({}):
        alike = {
            name
            for name, subject in usual.subjects.items()
            if (found := fingerprints.of(subject)) and changing.isdisjoint(found.declarations)
        }
    with answers_kept_in(cache):
        old = Revision(_among(usual_books, only), _survey(usual, _rulings(usual_books), cache, alike))
        new = Revision(_among(books, only), _survey(code, _rulings(books), cache, alike))
        rules = _rule_changes(old, new, code, partial(_results, usual))
    rules += [RuleChange(name, "equivalent") for name in usual.encoded if name in alike]
    return Difference(None, old, new, rules, _claim_changes(old.survey, new.survey))


def _read(root: Path, only: Sequence[str], event: str | None) -> tuple[dict[str, Book], Code]:
    """Return all books, since a rule may consult a question of one that `only` leaves out, and the code."""
    faults: list[Problem] = []
    books = read_books(root, faults, only)
    books = books_under(read_books(root, []) if only else books, event)
    faults += [each for book in books.values() if book.event for each in book.event.problems]
    code = _load(root, only, event)
    if faults or code.problems:
        raise Refusal(*faults, *code.problems)
    return books, code


def _load(root: Path, only: Sequence[str], event: str | None) -> Code:
    return under_event(load_code(root, only), event, only)


def _among(books: Mapping[str, Book], only: Sequence[str]) -> dict[str, Book]:
    return {id: book for id, book in books.items() if not only or id in only}


def _rule_changes(
    old: Revision, new: Revision, code: Code, run_old: Callable[[_Calls], dict[str, RuleResult]]
) -> list[RuleChange]:
    """Compare each rule, and replay every difference in CPython."""
    examples = [each for book in new.books.values() for each in read_examples(book, code, [])]
    plays = [
        it for book in new.books.values() for it in plays_from(example_tables(book, [], "play"), book, code)
    ]

    def compared(name: str) -> RuleChange:
        before, after = old.survey, new.survey
        if (name in before.procedures) != (
            name in after.procedures
        ) and name in before.cites.keys() & after.cites:
            return RuleChange(
                name, "signature", ["It is a rule in one revision, and a procedure in the other."]
            )
        if name not in before.procedures or name not in after.procedures:
            return _compared(name, before, after, examples)
        procedure, questions = (
            code.procedures[name],
            {it: code.questions[it] for it in before.questions if it in code.questions},
        )
        own = [each for each in plays if each.procedure is procedure]
        with replacing(code.replacements):
            found = compare_procedures(
                before.procedures[name], after.procedures[name], procedure, questions, own
            )
        # Steps are compared as rules, so only the verdict sees what goes wrong as a state is handed on.
        statuses = [each.statuses[name] for each in (before, after)]
        if (found.change in ("equivalent", "signature") and "unsupported" in statuses) or (
            found.change == "equivalent" and statuses.count("refuted") == 1
        ):
            why = f"Its plays may differ where its steps do not: it was {statuses[0]}, and is {statuses[1]}."
            return RuleChange(name, "unknown", [*found.notes, why])
        return RuleChange(name, found.change, found.notes, found.inputs, part=found.part, moves=found.moves)

    rules = run_jobs(
        compared,
        list(new.survey.cites | old.survey.cites),
        progress="Comparing",
        lost=lambda name: RuleChange(name, "unknown", [LOST]),
    )
    # Other dice give other odds, though each roll gives the same result as before.
    pairs = {
        each.name: (each.part, inputs)
        for each in rules
        if (inputs := each.inputs or _for_odds(each, old.survey, new.survey, examples))
    }
    old_inputs, new_inputs = (
        {name: (part, it[side]) for name, (part, it) in pairs.items()} for side in (0, 1)
    )
    before, after = run_old(old_inputs) if old_inputs else {}, _results(code, new_inputs)
    differing = {each.name: before[each.name] for each in rules if each.inputs}
    rules = [_replayed(each, differing, after, new.survey) if each.inputs else each for each in rules]
    return [
        _with_odds(each, new_inputs[each.name][1], before[each.name].odds, after[each.name].odds)
        if each.name in pairs and each.change != "unknown"
        else each
        for each in rules
    ]


def _for_odds(
    rule: RuleChange, old: Survey, new: Survey, examples: Sequence[Example]
) -> tuple[Inputs, Inputs] | None:
    earlier, later = old.versions.get(rule.name), new.versions.get(rule.name)
    if (
        rule.change == "signature"
        and isinstance(earlier, Version)
        and isinstance(later, Version)
        and has_dice(later.facts)
    ):
        facts = [each.facts for each in examples if each.rule.name == rule.name]
        return shared_inputs(earlier, later, old.questions.keys() & new.questions.keys(), facts)
    return None


def _with_odds(
    rule: RuleChange, inputs: Inputs, before: SideOdds | None, after: SideOdds | None
) -> RuleChange:
    if not (before and after):
        return rule
    if why := after.refused or before.refused:
        return replace(rule, notes=[*rule.notes, f"Its odds were not compared. {why.splitlines()[0]}"])
    odds = MovedOdds(inputs.facts, before, after)
    return replace(rule, odds=odds) if rule.inputs or odds.largest else rule


def _earlier(
    checkout: Checkout, past: Path, revision: str, only: Sequence[str], event: str | None, cache: Path
) -> Revision:
    faults: list[Problem] = []
    try:
        books = {id: book.under(event) for id, book in read_books(past, faults).items()}
        # Other faults in the specs cost a label at most.
        if faults := [each for each in faults if each.place and each.place.file.name == "rulings.toml"]:
            raise Refusal(*faults)
        found = run_in(checkout, cache, _old_survey, past, only, event, _rulings(books), cache)
        if found.problems:
            raise Refusal(*found.problems)
    except Refusal as refused:
        raise Refusal(*(_in_revision(each, past, revision) for each in refused.problems)) from None
    return Revision(_among(books, only), found)


def _old_survey(
    root: Path, only: Sequence[str], event: str | None, rulings: Mapping[str, str], cache: Path
) -> Survey:
    code = _load(root, only, event)
    return Survey(code.problems) if code.problems else _with_grounds(_survey(code, rulings, cache), code)


def _survey(code: Code, rulings: Mapping[str, str], cache: Path, left_out: Collection[str] = ()) -> Survey:
    found = Survey([], readings_of(code.questions.values(), rulings))
    subjects = {name: each for name, each in code.subjects.items() if name not in left_out}
    for name, rule in ((name, rule) for name, rule in code.rules.items() if name in subjects):
        found.cites[name] = rule.cites
        found.marks[name] = [
            f"{mark.kind} {mark.id}" for mark in sorted(marks_in(rule), key=lambda m: m.line)
        ]
        if permits := rule.permits:
            lead = f"permits {permits.field}" if permits.field else "permits"
            found.marks[name] += sorted(f"{lead} {show(each)}" for each in permits.results)
        try:
            with replacing(code.replacements):
                found.versions[name] = version_of(rule, rulings)
        except UnsupportedError as error:
            found.versions[name] = (
                f"It is marked unproved: {rule.unproved}" if rule.unproved else error.construct
            )
    for name, procedure in ((name, each) for name, each in code.procedures.items() if name in subjects):
        found.cites[name] = procedure.cites
        marks = ((part, mark) for part in procedure.parts for mark in marks_in(part))
        found.marks[name] = sorted(f"{mark.kind} {mark.id} in {part.short_name}" for part, mark in marks)
        with replacing(code.replacements):
            found.procedures[name] = versions_of(parts_of(procedure), rulings)
    with replacing(code.replacements):
        verdicts = prove(list(subjects.values()), cache=cache)
    for verdict in verdicts:
        found.statuses[verdict.subject.name] = verdict.status
        found.reaches[verdict.subject.name] = [each.name for each in verdict.reaches]
    found.summaries = {name: claim.summary for name, claim in code.claims.items()}
    return found


def _with_grounds(survey: Survey, code: Code) -> Survey:
    def filled(version: Version | str, rule: Rule) -> Version | str:
        with suppress(UnsupportedError):
            return version if isinstance(version, str) else with_grounds(version, rule)
        return version

    with replacing(code.replacements):
        survey.versions = {name: filled(each, code.rules[name]) for name, each in survey.versions.items()}
        for name, versions in survey.procedures.items():
            parts = parts_of(code.procedures[name])
            survey.procedures[name] = {key: filled(each, parts[key]) for key, each in versions.items()}
    return survey


def _old_results(root: Path, only: Sequence[str], event: str | None, inputs: _Calls) -> dict[str, RuleResult]:
    return _results(_load(root, only, event), inputs)


def _results(code: Code, inputs: _Calls) -> dict[str, RuleResult]:
    with replacing(code.replacements):
        return {
            name: result_of(parts_of(code.procedures[name])[part], each)
            if part
            else result_of(code.rules[name], each, _speech_for(code, name))
            for name, (part, each) in inputs.items()
        }


def _speech_for(code: Code, name: str) -> Speech | None:
    """Return what the odds of a rule with dice need for their messages. No text of a book is read."""
    if not (code.root and any(map(has_dice, code.rules[name].signature.parameters.values()))):
        return None
    id = name.partition(".")[0]
    books = read_books(code.root, [], [id])
    catalogue = Catalogue(code.root, "", books, (), {}, frozenset(), {}, (), {})
    return Speech(Labels(books[id], "en"), Messages("en"), catalogue) if id in books else None


def _in_revision(problem: Problem, past: Path, revision: str) -> Problem:
    """Name the problem's place as git does, because the temporary folder is about to go."""
    if problem.place is None:
        return problem
    place = Place(Path(f"{revision}:{problem.place.path_from(past)}"), problem.place.line)
    remedy = problem.remedy if "Upgrade" in problem.remedy else "Compare with a revision without this fault."
    return Problem(place, problem.message.replace(f"{past}/", ""), remedy)


def _rulings(books: Mapping[str, Book]) -> dict[str, str]:
    return {f"{id}.{name}": each.reading for id, book in books.items() for name, each in book.rulings.items()}


def _compared(name: str, old: Survey, new: Survey, examples: Sequence[Example]) -> RuleChange:
    if name not in old.cites or name not in new.cites:
        return RuleChange(name, "added" if name in new.cites else "removed")
    earlier, later = old.versions[name], new.versions[name]
    if not (isinstance(earlier, Version) and isinstance(later, Version)):
        return RuleChange(name, "unknown", [later if isinstance(later, str) else f"Before: {earlier}"])
    facts = [each.facts for each in examples if each.rule.name == name]
    found = compare(earlier, later, old.questions.keys() & new.questions.keys(), facts)
    return RuleChange(name, found.change, found.notes, found.inputs)


def _replayed(
    rule: RuleChange, before: Mapping[str, RuleResult], after: Mapping[str, RuleResult], new: Survey
) -> RuleChange:
    if before[rule.name].is_like(after[rule.name]):
        return RuleChange(rule.name, "unknown", [NOT_REPLAYED])
    through = [name for name in dict.fromkeys(new.reaches[rule.name]) if name in before and name != rule.name]
    return replace(rule, before=before[rule.name], after=after[rule.name], through=through)


def _mark_notes(rule: RuleChange, old: Survey, new: Survey) -> list[str]:
    before, after = old.marks.get(rule.name), new.marks.get(rule.name)
    if before is None or after is None:
        return []
    if before == after:
        moved = _moved_grounds(rule.name, old, new) if rule.change == "equivalent" else []
        return [f"It rests on these in other situations than before: {', '.join(moved)}."] if moved else []
    changes = [f"+ {each}" for each in Counter(after) - Counter(before)]
    changes += [f"- {each}" for each in Counter(before) - Counter(after)]
    return [f"Its marks changed: {'; '.join(changes) or 'their order'}."]


def _moved_grounds(name: str, old: Survey, new: Survey) -> list[str]:
    earlier, later = (side.procedures.get(name) or {"": side.versions[name]} for side in (old, new))
    moved = {
        id
        for key in earlier.keys() & later.keys()
        if isinstance(before := earlier[key], Version) and isinstance(after := later[key], Version)
        for id in moved_grounds(before, after, old.questions.keys() & new.questions.keys())
    }
    return sorted(moved)


def _claim_changes(old: Survey, new: Survey) -> list[ClaimChange]:
    claims = new.summaries | old.summaries
    return [
        ClaimChange(name, old.statuses.get(name), new.statuses.get(name))
        for name in new.statuses | old.statuses
        if old.statuses.get(name) != new.statuses.get(name)
        and (name in claims or (name in old.statuses and name in new.statuses))
    ]
