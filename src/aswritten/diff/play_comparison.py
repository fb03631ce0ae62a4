"""Compares two versions of a procedure, step by step, and looks for a play that tells them apart.

A step that differs only in states that no play reaches changes nothing.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import field, replace
from enum import Enum
from typing import Any

from aswritten.authoring.declarations import Machine, Procedure, Question, Step
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import facts_to_json
from aswritten.check.play_checks import played
from aswritten.compiler.calls import reading_variable
from aswritten.compiler.machine import System, part_signature, system_of
from aswritten.compiler.steps import procedure_terms
from aswritten.diff.equivalence import (
    Comparison,
    Inputs,
    Version,
    accepted_by,
    compare,
    difference_of,
    version_of,
)
from aswritten.diff.type_comparison import changes, holds
from aswritten.light_dataclass import dataclass
from aswritten.project.worked_plays import WorkedPlay
from aswritten.prover import findings, verdicts
from aswritten.prover.findings import UndecidedError
from aswritten.prover.known_states import known_of_states
from aswritten.prover.reachability import Search, Target, bound, shortest_play
from aswritten.prover.replay import chosen_readings, decoded, is_over, play_of, take_step
from aswritten.solver.query import solve
from aswritten.terms.evaluate import evaluate, in_order, substitute
from aswritten.terms.layout import encode
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, not_, or_

START, END = "<start>", "<until>"
_LARGEST_SEARCHED = 3_000
"""Operations in all steps. Past this, one search can take many minutes."""
Versions = Mapping[str, Version | str]
"""By a step's name, START or END: its terms, or why it cannot be compiled."""


@dataclass(frozen=True)
class Moves:
    """A play as JSON."""

    facts: dict[str, Any]
    steps: list[tuple[str, dict[str, Any]]]

    def to_json(self) -> dict[str, object]:
        return {"start": self.facts, "steps": [{"step": name, "choices": it} for name, it in self.steps]}


@dataclass(frozen=True)
class ProcedureComparison(Comparison):
    part: str | None = field(default=None, kw_only=True)
    """The one that `inputs` are for."""
    moves: Moves | None = field(default=None, kw_only=True)
    """A play that ends with those inputs."""


def parts_of(procedure: Procedure) -> dict[str, Step]:
    start, *steps = procedure.moves
    return {
        START: start,
        **{each.short_name: each for each in steps},
        **({END: procedure.end} if procedure.end else {}),
    }


def versions_of(parts: Mapping[str, Step], rulings: Mapping[str, str]) -> dict[str, Version | str]:
    found: dict[str, Version | str] = {}
    for key, step in parts.items():
        try:
            found[key] = version_of(step, rulings)
        except UnsupportedError as error:
            found[key] = error.construct
    return found


def reached_states(procedure: Procedure, own: Versions, proved: Container[str]) -> dict[str, Term]:
    """Return for each step and the end, over its inputs, what is true wherever a play gets to it."""
    try:
        terms, known = procedure_terms(procedure), known_of_states(procedure, proved)
    except UnsupportedError:
        return {}
    # An end that fails, or is in doubt, has no result to go by.
    end, before = terms.until.program if terms.until else None, terms.before
    going_on = and_(known, or_(end.fails, not_(end.result[0]))) if end else known
    return {
        key: substitute([known if key == END else going_on], bound(before, each.inputs[: len(before)]))[0]
        for key, each in own.items()
        if key != START and isinstance(each, Version) and each.facts.fields[0][1] == terms.shape
    }


def within(versions: Versions, reached: Mapping[str, Term]) -> Versions:
    """Narrow steps to these states. Until two versions first differ, they reach the same ones."""
    return {
        key: each
        if isinstance(each, str)
        else replace(each, domain=and_(each.domain, reached.get(key, TRUE)))
        for key, each in versions.items()
    }


def compare_procedures(
    other: Versions,
    own: Versions,
    procedure: Procedure,
    questions: Mapping[str, Question],
    plays: Sequence[WorkedPlay],
) -> ProcedureComparison:
    """Compare another version with a loaded one, `own`. Parts that both mappings lack must be alike."""
    notes = [
        f"{_named(key)} is {'new' if key in own else 'gone'}."
        for key in {**other, **own}
        if (key in own) != (key in other)
    ]
    found: dict[str, Comparison] = {}
    terms: dict[str, tuple[Version, Term]] = {}
    consulted: dict[Question, Term] = {}
    for key in (key for key in own if key in other):
        old, new = other[key], own[key]
        if isinstance(old, str) or isinstance(new, str):
            found[key] = Comparison("unknown", [new if isinstance(new, str) else str(old)])
            continue
        found[key] = each = compare(old, new, questions)
        if each.change == "differs" and (term := difference_of(old, new, questions)) is not None:
            terms[key] = new, term
            consulted |= {questions[name]: reading_variable(questions[name]) for name in old.questions}
    rest = {key: each for key, each in found.items() if key not in terms}
    notes += [f"{_named(key)}: {note}" for key, each in found.items() for note in each.notes]
    if terms:
        try:
            accepted = _accepted(other, own)
            if apart := PlaySearch(procedure, terms, consulted, plays, accepted).apart():
                key, inputs, moves = apart
                return ProcedureComparison("differs", notes, (inputs, inputs), part=key, moves=moves)
            which = "no play of both versions" if accepted else "no play"
            notes += [f"{_named(key)} differs only in states that {which} reaches." for key in terms]
            # The difference may have hidden a change to the dice, or to the class of a fact.
            elsewhere = {key: not_(term) for key, (_, term) in terms.items()}
            for key in terms:
                old, new = (within(each, elsewhere)[key] for each in (other, own))
                assert isinstance(old, Version) and isinstance(new, Version)
                rest[key] = each = compare(old, new, questions)
                notes += [f"{_named(key)}: {note}" for note in each.notes if note not in found[key].notes]
        except (UndecidedError, UnsupportedError):
            rest |= {key: found[key] for key in terms}
    for change in ("differs", "unknown", "signature"):
        for key, each in rest.items():
            if each.change == change:
                doubt = (
                    ["It is not known whether a play reaches this state."]
                    if each.inputs and key != START
                    else []
                )
                return ProcedureComparison(
                    each.change, notes + doubt, each.inputs, part=key if each.inputs else None
                )
    # Unlike a rule's result, the start's bounds every later state.
    old, new = other.get(START, ""), own.get(START, "")
    bounds = (
        []
        if isinstance(old, str) or isinstance(new, str)
        else [*changes(old.result, new.result, "The state")]
    )
    is_same = own.keys() == other.keys() and not bounds
    return ProcedureComparison("equivalent" if is_same else "signature", notes + bounds)


def _accepted(other: Versions, own: Versions) -> dict[str, tuple[Version, Term]]:
    """Return the start or the steps that take more than the other version's, with what both take."""
    found = {}
    for key, new in own.items():
        if key != END and isinstance(new, Version) and not isinstance(old := other.get(key), str):
            found[key] = new, accepted_by(old, new) if old else FALSE
    return {key: each for key, each in found.items() if each[1] is not TRUE}


def _named(key: str) -> str:
    return {START: "The start", END: "The end"}.get(key, f"The step {key}")


class PlaySearch:
    """Looks for the first move where the versions differ. Up to it they agree, so one can be played."""

    def __init__(
        self,
        procedure: Procedure,
        differences: Mapping[str, tuple[Version, Term]],
        consulted: Mapping[Question, Term],
        plays: Sequence[WorkedPlay],
        accepted: Mapping[str, tuple[Version, Term]],
    ) -> None:
        self._machine: Machine = procedure
        if procedure.readings:
            self._machine = Machine(procedure.start, procedure.steps, (), procedure.place, procedure.until)
        self._system: System = system_of(self._machine)
        self._readings, self._plays = {**self._system.readings, **consulted}, plays
        self._parts, system = parts_of(procedure), self._system
        self._programs = {START: system.start, **dict(zip(list(self._parts)[1:], system.steps))}
        self._differences = {key: self._in_play(key, *each) for key, each in differences.items()}
        self._accepted = {key: self._in_play(key, *each) for key, each in accepted.items()}
        start, *steps = (
            replace(each, domain=and_(each.domain, self._accepted.get(key, TRUE)))
            for key, each in self._programs.items()
        )
        self._system = replace(system, start=start, steps=steps)

    def _in_play(self, key: str, version: Version, term: Term) -> Term:
        """Turn a condition on the inputs of a part into one on the machine's variables."""
        state = [] if key == START else self._system.before
        facts = [] if key == END else [it for each in self._programs[key].inputs.values() for it in each]
        if term.op == "const":
            return term
        if key != START and next(iter(version.facts.fields))[1] != self._system.shape:
            raise UndecidedError(f"{_named(key)} declares the state with another type than the start.")
        return substitute([term], bound(version.inputs, [*state, *facts]))[0]

    def apart(self) -> tuple[str, Inputs, Moves] | None:
        system, differences = self._system, self._differences
        if near := next(self._near_worked_plays(), None):
            return self._told(*near)
        if START not in differences and len(in_order([system.moves, *system.next])) > _LARGEST_SEARCHED:
            raise UndecidedError("The procedure is too large to search.")
        going_on = not_(system.until.result[0] if system.until else FALSE)
        picked = (
            and_(eq(system.pick, const(at)), differences.get(step.__name__, FALSE))
            for at, step in enumerate(self._machine.steps)
        )
        target = Target(
            differences.get(END, FALSE), and_(going_on, or_(*picked)), differences.get(START, FALSE)
        )
        if (evidence := shortest_play(Search(system, target, self._readings), brief=True)) is None:
            # The search stops at a doubt, where a play in CPython goes on.
            for program in (system.start, *system.steps):
                findings.settle_doubts(program, system.typed)
            return None
        if (play := play_of(self._machine, evidence)) is None:
            raise UndecidedError("The solver's play behaves otherwise in CPython.")
        return self._told(play, chosen_readings(evidence))

    def _near_worked_plays(self) -> Iterator[tuple[list[verdicts.Step], Sequence[Enum]]]:
        """Yield the beginning of a worked play with one more step. It may lie too deep for a search."""
        if START in self._differences:
            return
        for worked in self._plays:
            for _, before, step in played(worked):
                if not step.run.finished:
                    continue
                if not self._is_accepted(before, step):
                    break
                play, here = [*before, step], self._at(step.run.value, worked.readings)
                if self._ends_differ(here):
                    yield play, worked.readings
                if is_over(self._machine, step.run.value, worked.readings).value:
                    break
                for key in sorted(self._differences.keys() - {END}):
                    if (
                        found := solve(substitute([self._differences[key]], here), small=True)
                    ).status == "sat":
                        function = self._parts[key].body
                        facts = decoded(
                            part_signature(function), findings.facts_in(found, self._programs[key].inputs)
                        )
                        yield (
                            [*play, take_step(self._machine, function, play, facts, worked.readings)],
                            worked.readings,
                        )

    def _is_accepted(self, before: Sequence[verdicts.Step], step: verdicts.Step) -> bool:
        if (key := step.function.__name__ if before else START) not in self._accepted:
            return True
        shapes, inputs = part_signature(step.function).parameters, self._programs[key].inputs
        facts = [holds(shapes[name], inputs[name], each) for name, each in step.choices.items()]
        state = [holds(self._system.shape, self._system.before, each.run.value) for each in before[-1:]]
        return solve([self._accepted[key], *facts, *state]).status == "sat"

    def _ends_differ(self, here: Mapping[Term, Term]) -> bool:
        return bool(evaluate(substitute([self._differences.get(END, FALSE)], here), {})[0])

    def _at(self, state: object, readings: Sequence[Enum]) -> dict[Term, Term]:
        chosen = {type(each): list(type(each)).index(each) for each in readings}
        here = bound(self._system.before, list(map(const, encode(self._system.shape, state))))
        return here | {term: const(chosen.get(each.readings, 0)) for each, term in self._readings.items()}

    def _told(self, play: Sequence[verdicts.Step], readings: Sequence[Enum]) -> tuple[str, Inputs, Moves]:
        last = play[-1]
        key, states, choices = last.function.__name__ if play[1:] else START, play[-2:-1], last.choices
        if last.run.finished and self._ends_differ(self._at(last.run.value, readings)):
            key, states, choices = END, play[-1:], {}
        shapes = self._parts[key].signature.parameters
        facts = facts_to_json(shapes, {**dict(zip(shapes, [each.run.value for each in states])), **choices})
        chosen = {type(each): each for each in readings}
        named = {
            each.name: chosen.get(each.readings, next(iter(each.readings))).name for each in self._readings
        }
        (_, start), *steps = (
            (each.function.__name__, facts_to_json(part_signature(each.function).parameters, each.choices))
            for each in play
        )
        return key, Inputs(facts, named), Moves(start, steps)
