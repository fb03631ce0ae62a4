"""Tries each mutant of a book: runs the examples, compares the rules with Z3, then proves the claims.

A mutant counts as killed only if something fails that passes without it, and as equivalent only by proof.
"""

import ast
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import field, replace
from importlib import import_module
from pathlib import Path
from typing import Literal

from aswritten.authoring.declarations import Procedure, Rule
from aswritten.authoring.shapes import EnumShape, RecordShape, TupleShape, walk
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import show
from aswritten.check.coverage import example_problem
from aswritten.check.mark_checks import example_problems
from aswritten.compiler.grounds import Grounds
from aswritten.diff.equivalence import (
    NOT_REPLAYED,
    Inputs,
    RuleResult,
    Version,
    compare,
    result_of,
    version_of,
)
from aswritten.diff.play_comparison import (
    END,
    Moves,
    PlaySearch,
    compare_procedures,
    parts_of,
    reached_states,
    versions_of,
    within,
)
from aswritten.light_dataclass import dataclass
from aswritten.mutate.affected_code import Mentions, Statement
from aswritten.mutate.mark_mutants import SAME_RESULT, OtherGrounds, breaks_grounds, grounds_in, other_grounds
from aswritten.mutate.mutants import Mutant, is_type, mutants_of
from aswritten.mutate.play_trials import WorkedPlays
from aswritten.mutate.sample_tables import SampledTable, sampled
from aswritten.problems import Problem
from aswritten.project.books import Book, amended_by
from aswritten.project.code import Code, load_code, module_name
from aswritten.project.example_files import example_tables
from aswritten.project.examples import Example, examples_from
from aswritten.project.import_hook import SourceLoader, read_python
from aswritten.project.scan_marks import marks_in
from aswritten.prover.code_digest import Fingerprints
from aswritten.prover.decide import prove
from aswritten.prover.findings import UndecidedError
from aswritten.runtime.cache import cache_folder
from aswritten.runtime.process_pool import LOST, run_jobs
from aswritten.runtime.time_limit import TimeLimitReached, time_limit
from aswritten.solver.query import answers_kept_in
from aswritten.terms.terms import TRUE

_SECONDS = 10
"""The processor time that loading the code, or running one example, may take."""
_CHECK_FIRST = "`aswritten check` tells why. Put that right first."


@dataclass(frozen=True)
class Fate:
    mutant: Mutant
    status: Literal["killed", "survived", "equivalent", "undecided", "bound"]
    """A `bound` mutant changes only a type, a default or `permits`, and is not counted."""
    reason: str = ""
    rule: str | None = None
    """A rule that gives `original` for the `inputs` as written, and `mutated` with the mutant."""
    inputs: Inputs | None = None
    mutated: RuleResult | None = None
    original: RuleResult | None = None
    part: str | None = None
    """If `rule` is a procedure, its start, step or end that `inputs` are for."""
    moves: Moves | None = None


@dataclass
class Mutation:
    book: str
    fates: list[Fate] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    sampled: list[SampledTable] = field(default_factory=list)

    def having(self, status: str) -> list[Fate]:
        return [each for each in self.fates if each.status == status]


def mutate_book(root: Path, book: Book, *, whole_tables: bool = False) -> Mutation:
    """Try the mutants, unless the book already fails, which would make every mutant seem caught."""
    result = Mutation(book.id)
    code = load_code(root, [book.id])
    result.problems += code.problems
    if result.problems:
        return result
    trial = _Trial(root, book, code, result.problems)
    if any(not each.warning for each in result.problems):
        return result
    mutants = list(trial.mutants())
    if not whole_tables:
        mutants, result.sampled = sampled(mutants, trial.mentions.by_file)
    with answers_kept_in(cache_folder(root)):
        result.fates = run_jobs(trial.fate_of, mutants, progress=f"Mutating {book.id}", lost=_lost)
    return result


def _lost(mutant: Mutant) -> Fate:
    return Fate(mutant, "undecided", LOST)


class _Trial:
    """Holds what is known of the unchanged book, and tries mutants against it."""

    def __init__(self, root: Path, book: Book, code: Code, problems: list[Problem]) -> None:
        self.root, self.book = root, book
        self.sources = {file: read_python(file) for file in code.files}
        self.namespaces = {file: vars(import_module(module_name(root, file))) for file in code.files}
        self.mentions = Mentions(_loaded_sources() | self.sources)
        self.digests = _digests(code)
        self.declared: dict[Statement, list[str]] = {}
        for name, checked in code.subjects.items():
            for statement in self.mentions.statements:
                if statement.holds(checked.place):
                    self.declared.setdefault(statement, []).append(name)
        self.rules, self.procedures, self.questions = code.rules, code.procedures, code.questions
        self.examples = examples_from(example_tables(book, problems), book, code)
        problems += filter(None, map(_failure_of, self.examples))
        self.amended = amended_by({book.id: book})
        self.worked = WorkedPlays(book, code, self.amended, _SECONDS, problems)
        self.parts = {name: versions_of(parts_of(each), {}) for name, each in code.procedures.items()}
        self.part_digests = {name: _part_digests(each) for name, each in code.procedures.items()}
        self.has_marks = any(map(marks_in, (code.rules | code.steps).values()))
        self.grounds: dict[int, Grounds] = {}
        if self.has_marks and all(each.warning for each in problems):
            for each in self.examples:
                problems += example_problems(each, {book.id: book})
                self.grounds[id(each.table)] = grounds_in(each, self.amended)
        self.proved = self._proved(code, problems)
        self.versions: dict[str, Version] = {}
        for name, rule in code.rules.items():
            with suppress(UnsupportedError):
                self.versions[name] = version_of(rule, {})
        self.reached = {
            name: reached_states(each, self.parts[name], self.proved)
            for name, each in code.procedures.items()
        }
        self.seconds: dict[str, float] = {}

    def _proved(self, code: Code, problems: list[Problem]) -> set[str]:
        verdicts = prove(list(code.subjects.values()), cache=cache_folder(self.root))
        for verdict in (each for each in verdicts if not each.passed):
            message = f"{verdict.subject.name} is {verdict.status} as the rules stand"
            if verdict.status in ("unknown", "unsupported"):
                message += ", so it catches no mutant."
                problems.append(Problem(verdict.subject.place, message, _CHECK_FIRST, warning=True))
            else:
                problems.append(Problem(verdict.subject.place, f"{message}.", _CHECK_FIRST))
        return {each.subject.name for each in verdicts if each.status == "proved"}

    def mutants(self) -> Iterator[Mutant]:
        texts = _next_texts(
            [*self.rules.values(), *(it for each in self.procedures.values() for it in each.parts)]
        )
        for file, source in self.sources.items():
            if file.is_relative_to(self.root / "rules"):
                statements = self.mentions.by_file[file]
                skipped = {at for at, each in enumerate(statements) if not self._decides(each)}
                mutants = mutants_of(file, source, self.namespaces[file], texts)
                yield from (each for each in mutants if each.statement not in skipped)

    def _decides(self, statement: Statement) -> bool:
        """Return whether a rule or a procedure uses the statement, other than as a type."""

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
        return not {*self.rules, *self.procedures}.isdisjoint(self._names(affected))

    def _names(self, statements: Sequence[Statement]) -> list[str]:
        return [name for each in statements for name in self.declared.get(each, ())]

    def fate_of(self, mutant: Mutant) -> Fate:
        file = mutant.place.file
        changed = self.mentions.by_file[file][mutant.statement]
        affected = self._names(self.mentions.affected_by(changed))
        tables = [each.table for each in self.examples if each.rule.name in affected]
        try:
            with time_limit(_SECONDS):
                code = load_code(
                    self.root, [self.book.id], edits={file: mutant.applied_to(self.sources[file])}
                )
        except TimeLimitReached:
            return Fate(mutant, "killed")
        examples = examples_from(tables, self.book, code)
        if code.problems or len(examples) < len(tables) or any(map(_failure_of, examples)):
            return Fate(mutant, "killed")
        if self.has_marks and any(
            breaks_grounds(e, self.grounds[id(e.table)], self.amended) for e in examples
        ):
            return Fate(mutant, "killed")
        if self.worked.kill(code, affected, self.proved):
            return Fate(mutant, "killed")
        if mutant.of_mark:
            return self._by_grounds(mutant, affected, code)
        fate = self._compared(mutant, affected, code)
        if fate.status == "equivalent":
            fate = self._played(mutant, code)
        if fate.status == "equivalent" and self.has_marks:
            fate = self._by_grounds(mutant, affected, code)
        if fate.status == "bound":
            return fate
        # Even an equivalent mutant can break a claim, which may pass a bool for an int, say.
        claims = [name for name in affected if name in self.proved and name in code.subjects]
        if fate.status == "equivalent":
            # Claims about plays take the longest by far, and the mutant has been shown to change no step.
            claims = [name for name in claims if not getattr(code.subjects[name], "machine", None)]
        return self._against_claims(fate, claims, code)

    def _compared(self, mutant: Mutant, affected: list[str], code: Code) -> Fate:
        """Compare every rule that the mutant can reach.

        The callers of an equivalent rule can still differ: they may pass it a value of a subtype, or tell
        apart two results that are equal, such as 1 and True.
        """
        fate = Fate(mutant, "equivalent")
        for name in self._rules_to_compare(affected, code):
            if name not in self.versions:
                fate = Fate(mutant, "undecided", f"{name} is outside the Python that can be proved.")
                continue
            if name not in code.rules:
                return Fate(mutant, "undecided", f"With this mutant, there is no rule {name}.")
            try:
                found = compare(self.versions[name], version_of(code.rules[name], {}), code.questions)
            except UnsupportedError as error:
                fate = Fate(mutant, "undecided", f"This mutant of {name} cannot be proved. {error.construct}")
                continue
            if found.inputs:
                old, new = found.inputs
                inputs = replace(new, readings=old.readings | new.readings)
                mutated, original = (result_of(rules[name], inputs) for rules in (code.rules, self.rules))
                if mutated.is_like(original):
                    return Fate(mutant, "undecided", NOT_REPLAYED)
                return Fate(mutant, "survived", "", name, inputs, mutated, original)
            if found.change == "unknown":
                reason = f"It is unknown whether this mutant changes {name}."
                fate = Fate(mutant, "undecided", " ".join([reason, *found.notes]))
            elif fate.status == "equivalent" and (
                found.change == "signature" or _permitted(self.rules[name]) != _permitted(code.rules[name])
            ):
                fate = Fate(mutant, "bound")
        return fate

    def _played(self, mutant: Mutant, code: Code) -> Fate:
        """Compare the parts of procedures that the mutant changes."""
        fate = Fate(mutant, "equivalent")
        for name, procedure in self.procedures.items():
            if name not in code.procedures:
                return Fate(mutant, "undecided", f"With this mutant, there is no procedure {name}.")
            before, digests = self.part_digests[name], _part_digests(code.procedures[name])
            alike = {key for key, each in digests.items() if each and each == before.get(key)}
            parts = {key: each for key, each in parts_of(code.procedures[name]).items() if key not in alike}
            own = {key: each for key, each in self.parts[name].items() if key not in alike}
            plays = [each for each in self.worked.plays if each.procedure is procedure]
            old, new = (within(each, self.reached[name]) for each in (versions_of(parts, {}), own))
            found = compare_procedures(old, new, procedure, self.questions, plays)
            if found.inputs and found.part:
                inputs = replace(
                    found.inputs[1], readings=found.inputs[0].readings | found.inputs[1].readings
                )
                mutated, original = (
                    result_of(each[found.part], inputs) for each in (parts, parts_of(procedure))
                )
                if mutated.is_like(original):
                    return Fate(mutant, "undecided", NOT_REPLAYED)
                status: Literal["survived", "undecided"] = "survived" if found.moves else "undecided"
                reason = "" if found.moves else " ".join(found.notes)
                return Fate(mutant, status, reason, name, inputs, mutated, original, found.part, found.moves)
            if found.change == "unknown":
                reason = f"It is unknown whether this mutant changes {name}."
                fate = Fate(mutant, "undecided", " ".join([reason, *found.notes]))
            elif found.change == "signature" and fate.status == "equivalent":
                fate = Fate(mutant, "bound")
        return fate

    def _by_grounds(self, mutant: Mutant, affected: list[str], code: Code) -> Fate:
        """Compare the paragraphs and presumptions of the rules, where a mutant changes no result."""
        fate = Fate(mutant, "equivalent")
        pairs: list[tuple[str, str | None, Rule, Rule]] = [
            (name, None, self.rules[name], code.rules[name]) for name in affected if name in self.rules
        ]
        for name in (each for each in affected if each in self.procedures):
            mutated, digests = parts_of(code.procedures[name]), _part_digests(code.procedures[name])
            pairs += [
                (name, key, part, mutated[key])
                for key, part in parts_of(self.procedures[name]).items()
                if key != END and (digests[key] is None or digests[key] != self.part_digests[name][key])
            ]
        for name, key, old, new in pairs:
            # A mark must have an example wherever it stands. Other code counts only where a play gets.
            in_play = None if mutant.of_mark else key
            try:
                given = self.reached[name].get(in_play, TRUE) if in_play else TRUE
                found = other_grounds(old, new, self.amended, given)
            except UnsupportedError as error:
                fate = Fate(
                    mutant, "undecided", f"The grounds of {name} cannot be compared. {error.construct}"
                )
                continue
            if not found:
                continue
            result = result_of(old, found.inputs)
            other = Fate(mutant, "survived", found.reason, name, found.inputs, result, result, key)
            other = self._if_reached(other, name, in_play, found) if in_play else other
            if other.status == "survived":
                return other
            fate = fate if other.status == "equivalent" else other
        return fate

    def _if_reached(self, fate: Fate, name: str, key: str, found: OtherGrounds) -> Fate:
        """Look for a play in which a step has other grounds."""
        procedure, version = self.procedures[name], self.parts[name][key]
        plays = [each for each in self.worked.plays if each.procedure is procedure]
        with suppress(UndecidedError, UnsupportedError):
            if isinstance(version, Version) and not version.wide:
                search = PlaySearch(procedure, {key: (version, found.where)}, found.readings, plays, {})
                if not (apart := search.apart()):
                    return Fate(fate.mutant, "equivalent")
                _, inputs, moves = apart
                result = result_of(parts_of(procedure)[key], inputs)
                return Fate(fate.mutant, "survived", SAME_RESULT, name, inputs, result, result, key, moves)
        reason = f"{found.reason} It is not known whether a play reaches this state."
        return replace(fate, status="undecided", reason=reason)

    def _rules_to_compare(self, affected: list[str], code: Code) -> Iterator[str]:
        """Yield the affected rules, then any others that changed, as through a table filled on import."""
        yield from (name for name in affected if name in self.rules)
        digests = _digests(code)
        for name, digest in self.digests.items():
            changed = digest != digests.get(name, "gone") or (digest is None and name in self.versions)
            if changed and name not in affected:
                yield name

    def _against_claims(self, fate: Fate, names: list[str], code: Code) -> Fate:
        for name in sorted(names, key=lambda name: self.seconds.get(name, 0)):
            started = time.process_time()
            (verdict,) = prove([code.subjects[name]], cache=cache_folder(self.root), parallel=False)
            self.seconds[name] = time.process_time() - started
            if verdict.status in ("refuted", "vacuous"):
                return Fate(fate.mutant, "killed")
            if verdict.status != "proved" and fate.status == "survived":
                fate = replace(fate, status="undecided", reason=f"With it, {name} is {verdict.status}.")
        return fate


def _next_texts(rules: Iterable[Rule]) -> dict[str, str]:
    """Map each text of a Literal in the rules' signatures to the next one."""
    following: dict[str, str] = {}
    for rule in rules:
        with suppress(UnsupportedError):
            for shape in walk(TupleShape((*rule.signature.parameters.values(), rule.signature.result))):
                choice = shape.keys if isinstance(shape, RecordShape) else shape
                if isinstance(choice, EnumShape):
                    texts = [each for each in choice.members if type(each) is str]
                    following = dict(zip(texts, texts[1:] + texts[:1])) | following
    return following


def _permitted(rule: Rule) -> set[str]:
    return set(map(show, rule.permits.results if rule.permits else ()))


def _digests(code: Code) -> dict[str, str | None]:
    fingerprints = Fingerprints()
    return {
        name: each.digest if (each := fingerprints.of(rule)) else None for name, rule in code.rules.items()
    }


def _part_digests(procedure: Procedure) -> dict[str, str | None]:
    fingerprints = Fingerprints()
    return {
        key: each.digest if (each := fingerprints.of(part)) else None
        for key, part in parts_of(procedure).items()
    }


def _loaded_sources() -> dict[Path, str]:
    """Return the text of each project module, since a rule may reach its book through one outside it."""
    loaders = (getattr(module, "__loader__", None) for module in list(sys.modules.values()))
    return {Path(each.path): each.text or "" for each in loaders if isinstance(each, SourceLoader)}


def _failure_of(example: Example) -> Problem | None:
    try:
        with time_limit(_SECONDS):
            return example_problem(example)
    except TimeLimitReached:
        message = f"{example.rule.name} gives no result for this example within {_SECONDS} seconds."
        return Problem(example.place, message, "Look for a loop that never ends.")
