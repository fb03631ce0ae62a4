"""Carries a play forward as terms, so that each step can be asked about like a rule.

The answer for a step is that of `ask` for one rule which makes all the moves so far, and which requires each
to be available. The terms' variables are the readings, and the facts that were left out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from aswritten.ask.plays import Move
from aswritten.authoring.declarations import Question
from aswritten.authoring.shapes import Shape
from aswritten.compiler.program import CallTerms, Program
from aswritten.compiler.steps import StepTerms
from aswritten.light_dataclass import dataclass
from aswritten.terms.evaluate import compiled, in_order, substitute, variables_of
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, ite, not_, or_

_SMALL = 80
_MOST_TABULATED = 1_024

Notes = Mapping[str, Sequence[Term]]
"""For each presumption, where it bears on whether the moves were available, and then on each slot."""


@dataclass(frozen=True)
class OpenMove:
    """A move with facts that were left out."""

    number: int
    move: Move
    inputs: list[Term]
    domain: Term


@dataclass(frozen=True)
class Position:
    """Where a play stands. The default is before its start."""

    state: Sequence[Term] = ()
    """Meaningful where every move was available and none failed."""
    applies: Term = TRUE
    fails: Term = FALSE
    notes: Notes = field(default_factory=dict)
    open_moves: Mapping[str, OpenMove] = field(default_factory=dict)
    """By the name that their facts begin with."""
    readings: Mapping[Question, Term] = field(default_factory=dict)
    size: int = 0
    """The number of its terms, once it has been trimmed."""

    @property
    def alive(self) -> Term:
        return and_(self.applies, not_(self.fails))

    @property
    def domain(self) -> Term:
        return and_(*(each.domain for each in self.open_moves.values()))

    @property
    def presumed(self) -> list[tuple[str, Term]]:
        return [
            (id, or_(first, and_(self.applies, or_(*slots))))
            for id, (first, *slots) in sorted(self.notes.items())
        ]

    def bound(self, part: StepTerms) -> dict[Term, Term]:
        """The value here of each variable of the state."""
        return {slot: term for slot, term in zip(part.before, self.state) if slot.op == "var"}

    def through(self, part: StepTerms, facts: Mapping[Term, Term]) -> "Position":
        """Run a part from here. Its result takes the place of the state."""
        program, bound = part.program, {**self.bound(part), **facts}
        applies, fails, *result = substitute([program.applies, program.fails, *program.result], bound)
        return replace(
            self,
            state=result,
            applies=or_(self.fails, and_(self.applies, applies)),
            fails=or_(self.fails, and_(self.applies, fails)),
            notes=self._notes_through(part, bound),
            readings={**self.readings, **program.readings},
        )

    def going_on(self, until: StepTerms | None) -> "Position":
        """The same state, given that the play is not over."""
        if until is None:
            return self
        end = self.through(until, {})
        clean = [FALSE] * (1 + len(self.state))
        notes = {id: [or_(*each), *self.notes.get(id, clean)[1:]] for id, each in end.notes.items()}
        applies = or_(end.fails, and_(end.applies, not_(end.state[0])))
        return replace(end, state=self.state, applies=applies, notes=notes)

    def trimmed(self) -> "Position":
        """Drop the notes, facts and questions that no term holds any longer."""
        notes = {id: terms for id, terms in self.notes.items() if or_(*terms) is not FALSE}
        roots = [self.applies, self.fails, *self.state, *(term for terms in notes.values() for term in terms)]
        if len(in_order(roots)) > _SMALL and set(variables_of(roots)) <= set(self.readings.values()):
            roots = _tabulated(roots)
        left, width = set(variables_of(roots)), len(self.state)
        rows = (roots[at : at + width + 1] for at in range(2 + width, len(roots), width + 1))
        return Position(
            state=roots[2 : 2 + width],
            applies=roots[0],
            fails=roots[1],
            notes=dict(zip(notes, rows)),
            open_moves={
                key: each for key, each in self.open_moves.items() if not left.isdisjoint(each.inputs)
            },
            readings={question: term for question, term in self.readings.items() if term in left},
            size=len(in_order(roots)),
        )

    def _notes_through(self, part: StepTerms, bound: Mapping[Term, Term]) -> Notes:
        reach, held = part.reach, {id: slots for id, (_, *slots) in self.notes.items()}
        if not (held or reach.notes):
            return {}
        some = {each: or_(*(slots[at] for slots in held.values())) for at, each in enumerate(reach.some)}
        found = {}
        for id in {**held, **reach.notes}:
            sources = [reach.notes[id]] if id in reach.notes else []
            sources += [reach.carried] if or_(*held.get(id, ())) is not FALSE else []
            this = dict(zip(reach.this, held.get(id, ())))
            # That a presumption could make a step fail changes no ruling.
            _, first, *slots = substitute(
                [or_(*(each[at] for each in sources)) for at in range(2 + len(part.program.result))],
                {**bound, **some, **this},
            )
            found[id] = [or_(first, *self.notes.get(id, ())[:1]), *slots]
        return found


def _tabulated(roots: list[Term]) -> list[Term]:
    """Rewrite terms over readings alone as tables of their values, so that a long play does not grow them."""
    questions = variables_of(roots)
    options = [range(int(each.high or 0) + 1) for each in questions]
    if prod(map(len, options)) > _MOST_TABULATED:
        return roots
    run = compiled(roots, questions)
    rows = [list(map(const, run(*each))) for each in product(*options)]
    for question, values in zip(reversed(questions), reversed(options)):
        merged = []
        for at in range(0, len(rows), len(values)):
            row = rows[at]
            for value in values[1:]:
                row = [ite(eq(question, const(value)), a, b) for a, b in zip(rows[at + value], row)]
            merged.append(row)
        rows = merged
    return rows[0]


@dataclass(frozen=True, kw_only=True)
class PlayProgram(Program):
    """The play so far. Its calls are those of the last move."""

    after: Position
    last: Program
    bound: Mapping[Term, Term]

    @cached_property
    def result_shape(self) -> Shape:
        return self.last.result_shape

    @cached_property
    def result(self) -> list[Term]:
        return list(self.after.state)

    def calls(self) -> list[CallTerms]:
        every = self.last.calls()
        guards = substitute([each.guard for each in every], self.bound)
        calls = [call for call, guard in zip(every, guards) if guard is not FALSE]
        roots = [
            term for it in calls for terms in ([it.guard], it.result, *it.inputs.values()) for term in terms
        ]
        here: Any = dict(zip(roots, substitute(roots, self.bound))).get
        return [
            replace(
                call,
                guard=here(call.guard),
                result=list(map(here, call.result)),
                inputs={name: list(map(here, terms)) for name, terms in call.inputs.items()},
            )
            for call in calls
        ]
