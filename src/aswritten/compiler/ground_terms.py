"""Gives the grounds of a rule's outcome as guarded terms, so that they are known without running it."""

from collections.abc import Mapping

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Rule
from aswritten.authoring.shapes import RecordShape, Shape
from aswritten.authoring.values import misfit
from aswritten.compiler.comparisons import equal
from aswritten.compiler.deciding import Callee, Deciding, Guarded, Step, deciding, same_kind
from aswritten.compiler.paths import CallEffects
from aswritten.compiler.presumptions import own_steps, presumption_terms
from aswritten.compiler.program import CallTerms, Program
from aswritten.light_dataclass import dataclass
from aswritten.terms.layout import encode, width
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, or_


@dataclass(frozen=True)
class GroundTerms:
    """These are meaningful where the rule does not fail."""

    paragraphs: Guarded
    """Those whose terms are true decide, in this order. An id counts where it first stands."""
    estimated: Term
    presumed: Guarded
    """Each note once, sorted by id, with the term that is true where it takes part in the outcome."""


def ground_terms(
    rule: Rule, program: Program, amended: Mapping[str, str], notes: Mapping[str, Term] | None = None
) -> GroundTerms:
    """`notes` are the presumptions' terms, where they are known already."""
    found = deciding_terms(rule, program, amended)
    notes = presumption_terms(rule, program) if notes is None else notes
    presumed = [(id, term) for id, term in notes.items() if term is not FALSE]
    return GroundTerms(found.paragraphs, found.estimated, sorted(presumed, key=lambda each: each[0]))


def deciding_terms(rule: Rule, program: Program, amended: Mapping[str, str]) -> Deciding:
    done: dict[int, Deciding] = {}

    def of(caller: Rule, effects: CallEffects, returns: Term) -> Deciding:
        if id(effects) not in done:
            steps: list[Step] = []
            for guard, step in own_steps(effects):
                if isinstance(step, Mark):
                    steps.append((guard, step))
                elif step.rule:
                    inner = of(step.rule, step, TRUE)
                    can_hand_on = inner.marked is not FALSE and same_kind(caller, step.rule)
                    same = and_(returns, _same_result(effects, step)) if can_hand_on else FALSE
                    steps.append((guard, Callee(inner, same)))
            done[id(effects)] = deciding(caller, steps, amended)
        return done[id(effects)]

    return of(rule, program.effects, program.applies)


def result_fields(program: Program | CallTerms) -> dict[str, tuple[Shape, list[Term]]]:
    """Return the shape and the terms of each field of a result that is a record."""
    fields, start = {}, 0
    for name, shape in program.result_shape.fields if isinstance(program.result_shape, RecordShape) else ():
        fields[name] = shape, program.result[start : start + width(shape)]
        start += width(shape)
    return fields


def permitted_term(rule: Rule, program: Program | CallTerms) -> Term | None:
    """Return where the result is one that permits, or None if the rule declares none."""
    if rule.permits is None:
        return None
    whole = program.result_shape, program.result
    if (found := result_fields(program).get(rule.permits.field) if rule.permits.field else whole) is None:
        return None
    shape, terms = found
    fitting = [each for each in rule.permits.results if not misfit(shape, each, "result")]
    return or_(*(and_(*map(eq, terms, map(const, encode(shape, each)))) for each in fitting))


def _same_result(caller: CallEffects, callee: CallEffects) -> Term:
    if caller.value is None or callee.value is None:
        return FALSE
    return equal(caller.value, callee.value)
