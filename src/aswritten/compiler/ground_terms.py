"""Gives the grounds of a rule's outcome as guarded terms, so that they are known without running it."""

from collections.abc import Mapping, Sequence
from itertools import count

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Rule
from aswritten.authoring.permits import is_listed, judged_shape
from aswritten.authoring.shapes import EnumShape, OptionalShape, RecordShape, Shape, UnionShape
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import misfit
from aswritten.compiler.contracts import fits, to_layout
from aswritten.compiler.deciding import Callee, Deciding, Guarded, Step, deciding, same_kind
from aswritten.compiler.paths import CallEffects
from aswritten.compiler.presumptions import own_steps, presumption_terms
from aswritten.compiler.program import CallTerms, Program
from aswritten.compiler.result_shapes import settled
from aswritten.compiler.symbolic_values import Value
from aswritten.light_dataclass import dataclass
from aswritten.terms.layout import decode, encode, fields_in, options_in
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, ite, or_, variable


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
    numbers = count()

    def of(caller: Rule, effects: CallEffects, returns: Term) -> Deciding:
        if id(effects) not in done:
            steps: list[Step] = []
            for guard, step in own_steps(effects):
                if isinstance(step, Mark):
                    steps.append((guard, step))
                elif step.rule:
                    inner = of(step.rule, step, TRUE)
                    same = FALSE
                    if inner.marked is not FALSE and same_kind(caller, step.rule):
                        same = _same_result(caller.signature.result, effects.value, step.value, next(numbers))
                    steps.append((guard, Callee(inner, and_(returns, same))))
            done[id(effects)] = deciding(caller, steps, amended)
        return done[id(effects)]

    return of(rule, program.effects, program.applies)


def result_fields(program: Program | CallTerms) -> dict[str, tuple[Shape, Sequence[Term]]]:
    """Return the shape and the terms of each field of a result that is a record."""
    shape = program.result_shape
    return fields_in(shape, program.result) if isinstance(shape, RecordShape) else {}


def permitted_term(rule: Rule, program: Program | CallTerms) -> Term | None:
    """Return where the result is one that permits, or None if the rule declares none."""
    if not (rule.permits and judged_shape(rule)):
        return None
    results = rule.permits.results

    def listed(shape: Shape, terms: Sequence[Term], field: str | None) -> Term:
        if isinstance(shape, OptionalShape):
            return ite(terms[0], listed(shape.inner, terms[1:], field), const(is_listed(rule, None)))
        if isinstance(shape, UnionShape):
            return or_(*(and_(taken, listed(it, own, field)) for taken, it, own in options_in(shape, terms)))
        if field and isinstance(shape, RecordShape):
            return listed(*fields_in(shape, terms)[field], None)
        # A result may be narrowed to the texts that it can be, and a member of a StrEnum stands for its text.
        values = shape.members if isinstance(shape, EnumShape) else results
        rows = [encode(shape, each) for each in values if not misfit(shape, each, "result")]
        rows = [row for row in rows if is_listed(rule, decode(shape, row))]
        return or_(*(and_(*map(eq, terms, map(const, row))) for row in rows))

    return listed(program.result_shape, program.result, rule.permits.field)


def _same_result(shape: Shape, ours: Value | None, theirs: Value | None, number: int) -> Term:
    """Mirrors `grounds._hands_on`."""
    if ours is None or theirs is None:
        return FALSE
    if ours is theirs:
        return TRUE
    try:
        both = settled(shape, [ours, theirs])
        return and_(fits(shape, theirs), *map(eq, to_layout(both, ours), to_layout(both, theirs)))
    except UnsupportedError:
        return variable(f"same result {number}", "bool")
