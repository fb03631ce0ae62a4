"""Finds a procedure's phases: the values of an enum in its state that decides which steps are available.

An arrow is a move from some state that the proved claims allow. So the arrows hold every move that a play
can make, and a claim about the states removes those that none can.
"""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from itertools import accumulate

from aswritten.authoring.shapes import EnumShape, RecordShape
from aswritten.compiler.program import Program
from aswritten.compiler.steps import ProcedureTerms, StepTerms
from aswritten.i18n.format_values import Formatter
from aswritten.light_dataclass import dataclass
from aswritten.solver.query import possible
from aswritten.terms.evaluate import substitute
from aswritten.terms.layout import width
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, not_, unnarrowed

_FEWEST, _MOST = 3, 24


@dataclass(frozen=True)
class PhaseField:
    position: int | None
    """Among the state's fields. It is None where the enum is the whole state."""
    slot: int
    shape: EnumShape
    steps: list[list[StepTerms]]
    """For each member, the steps that it does not rule out."""


@dataclass(frozen=True)
class Phase:
    number: int
    """The member's position in its enum."""
    title: str
    steps: list[str]
    leads_to: list[int]
    """The numbers of the other phases that a step can lead to."""
    is_first: bool
    is_last: bool
    """Whether the play is over in it, whatever else the state holds."""


def phase_field(terms: ProcedureTerms) -> PhaseField | None:
    """Returns the enum that a step changes and that rules out the most steps, if any does."""
    is_record = isinstance(terms.shape, RecordShape)
    shapes = (
        [part for _, part in terms.shape.fields] if isinstance(terms.shape, RecordShape) else [terms.shape]
    )
    found = [
        PhaseField(position if is_record else None, slot, shape, list(_steps_by_member(terms, slot, shape)))
        for position, (shape, slot) in enumerate(zip(shapes, accumulate(map(width, shapes), initial=0)))
        if isinstance(shape, EnumShape)
        and issubclass(shape.cls, Enum)
        and _FEWEST <= len(shape.members) <= _MOST
        and any(
            unnarrowed(step.program.result[slot]) is not terms.before[slot] for step in terms.steps.values()
        )
    ]

    def ruled_out(field: PhaseField) -> int:
        return sum(len(terms.steps) - len(steps) for steps in field.steps if steps)

    best = max(found, key=ruled_out, default=None)
    return best if best and ruled_out(best) else None


@dataclass(frozen=True)
class Arrows:
    field: PhaseField
    first: list[int]
    onward: dict[int, list[int]]
    """For each phase that the start leads to, where its steps lead."""


def arrows_of(terms: ProcedureTerms, known: Term) -> Arrows | None:
    """`known` is true of every state that a play reaches."""
    field = phase_field(terms)
    if field is None:
        return None

    def targets(programs: Iterable[Program], premise: Term, here: Mapping[Term, Term]) -> list[int]:
        found: set[int] = set()
        for each in programs:
            taken = and_(premise, each.domain, each.applies, not_(each.fails))
            taken, phase = substitute([taken, each.result[field.slot]], here)
            others = (number for number in range(len(field.shape.members)) if number not in found)
            found.update(possible(taken, {number: eq(phase, const(number)) for number in others}))
        return sorted(found)

    arrows = Arrows(field, targets([terms.start.program], TRUE, {}), {})
    waiting, going_on = set(arrows.first), and_(terms.typed, known, not_(_end(terms)))
    while waiting:
        number = waiting.pop()
        programs = (step.program for step in field.steps[number])
        arrows.onward[number] = targets(programs, going_on, {terms.before[field.slot]: const(number)})
        waiting |= set(arrows.onward[number]) - arrows.onward.keys()
    return arrows


def phases_of(terms: ProcedureTerms, arrows: Arrows, wording: Formatter) -> list[Phase]:
    """Returns the phases that the start leads to, in the order of their enum."""
    field = arrows.field
    return [
        Phase(
            number,
            wording.member(field.shape.members[number]),
            [wording.labels.step(step.step.short_name) for step in field.steps[number]],
            [each for each in onward if each != number],
            number in arrows.first,
            substitute([_end(terms)], {terms.before[field.slot]: const(number)})[0] is TRUE,
        )
        for number, onward in sorted(arrows.onward.items())
    ]


def _end(terms: ProcedureTerms) -> Term:
    return terms.until.program.result[0] if terms.until else FALSE


def _steps_by_member(terms: ProcedureTerms, slot: int, shape: EnumShape) -> Iterator[list[StepTerms]]:
    steps = list(terms.steps.values())
    available = [and_(not_(_end(terms)), step.program.applies) for step in steps]
    for number in range(len(shape.members)):
        here = substitute(available, {terms.before[slot]: const(number)})
        yield [step for step, term in zip(steps, here) if term is not FALSE]
