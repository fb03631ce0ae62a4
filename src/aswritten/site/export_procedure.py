"""Exports a procedure's start and steps as JSON, each as a rule's terms are, for static/engine/play.js."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from aswritten.authoring.declarations import Procedure, Question, Rule
from aswritten.authoring.shapes import RecordShape
from aswritten.compiler.ground_terms import permitted_term, result_fields
from aswritten.compiler.steps import ProcedureTerms, StepTerms, procedure_terms
from aswritten.light_dataclass import dataclass
from aswritten.site.export_terms import Export, Graph, export_program
from aswritten.terms.evaluate import substitute
from aswritten.terms.terms import FALSE, Term, and_, not_, or_, unnarrowed


@dataclass(frozen=True)
class ProcedureExport:
    terms: ProcedureTerms
    moves: dict[str, Export]
    """The start, and then the steps, by name."""
    version: str
    questions: dict[Question, Term]
    """Every question that any part can consult, in the order of their names."""
    fixed: list[str]
    """The fields of the state that no step changes."""

    @property
    def called(self) -> list[Rule]:
        return list(dict.fromkeys(rule for move in self.moves.values() for rule in move.called))


def export_procedure(
    procedure: Procedure, amended: Mapping[str, str], *, never_fails: bool
) -> ProcedureExport:
    """Raises UnsupportedError. Unless a proof shows that it `never_fails`, the terms say where it does."""
    terms = procedure_terms(procedure)
    asked = {question: term for part in terms.parts for question, term in part.program.readings.items()}
    questions = dict(sorted(asked.items(), key=lambda each: each[0].name))
    moves = {
        part.step.short_name: _move(terms, part, questions, amended, never_fails)
        for part in (terms.start, *terms.steps.values())
    }
    end = terms.until and Graph().digest(terms.until.program.result[0])
    # The order of the steps changes no play.
    meaning = sorted((name, move.version) for name, move in moves.items()), end
    version = hashlib.sha256(repr(meaning).encode()).hexdigest()[:8]
    return ProcedureExport(terms, moves, version, questions, _fixed(terms))


def _move(
    terms: ProcedureTerms,
    part: StepTerms,
    questions: dict[Question, Term],
    amended: Mapping[str, str],
    never_fails: bool,
) -> Export:
    """The end is asked of the step's result, so that its questions and presumptions count as the step's."""
    program, grounds, graph = part.program, part.grounds(amended), Graph()
    over, fails = FALSE, program.fails
    if terms.until:
        end, notes = terms.until.program, terms.until.grounds(amended).presumed
        result = {slot: term for slot, term in zip(terms.before, program.result) if slot.op == "var"}
        over, end_fails, *guards = substitute(
            [end.result[0], end.fails, *(each for _, each in notes)], result
        )
        fails, presumed = or_(fails, end_fails), dict(grounds.presumed)
        for (id, _), guard in zip(notes, guards):
            presumed[id] = or_(presumed.get(id, FALSE), and_(program.applies, guard))
        grounds = replace(grounds, presumed=sorted(presumed.items(), key=lambda each: each[0]))
    facts = [] if part is terms.start else [graph.tree(terms.shape, iter(terms.before))]
    exported = export_program(part.step, program, grounds, graph, facts, questions)
    asked = ((at, call, permitted_term(call.rule, call)) for at, call in enumerate(program.calls()))
    exported.data.update(
        isStart=part is terms.start,
        over=graph.number(over),
        fails=graph.number(FALSE if never_fails else fails),
        refusals=[
            [at, graph.number(and_(call.guard, not_(permitted)))]
            for at, call, permitted in asked
            if permitted is not None and not call.depth
        ],
    )
    return exported


def _fixed(terms: ProcedureTerms) -> list[str]:
    if not isinstance(terms.shape, RecordShape):
        return []
    kept = [name for name, _ in terms.shape.fields]
    for step in terms.steps.values():
        before = iter(terms.before)
        for name, (_, after) in result_fields(step.program).items():
            same = [unnarrowed(each) is next(before) for each in after]
            if name in kept and not all(same):
                kept.remove(name)
    return kept
