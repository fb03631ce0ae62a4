"""Finds a procedure's phases: the values of an enum in its state that decides which steps are available.

The arrows come from the terms. They hold every move that a play can make, and may hold one that it cannot.
"""

from collections.abc import Iterator
from enum import Enum
from itertools import accumulate

from aswritten.authoring.shapes import EnumShape, RecordShape
from aswritten.compiler.steps import ProcedureTerms, StepTerms
from aswritten.i18n.format_values import Formatter
from aswritten.light_dataclass import dataclass
from aswritten.terms.evaluate import substitute
from aswritten.terms.layout import width
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, not_, unnarrowed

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


def phases_of(terms: ProcedureTerms, wording: Formatter) -> list[Phase]:
    """Returns the phases that the start leads to, in the order of their enum."""
    field = phase_field(terms)
    if field is None:
        return []
    variable, count = terms.before[field.slot], len(field.shape.members)
    first = _values(terms.start.program.result[field.slot], count)
    arrows: dict[int, set[int]] = {}
    waiting = set(first)
    while waiting:
        number = waiting.pop()
        results = substitute(
            [step.program.result[field.slot] for step in field.steps[number]], {variable: const(number)}
        )
        arrows[number] = {value for term in results for value in _values(term, count)}
        waiting |= arrows[number] - arrows.keys()
    return [
        Phase(
            number,
            wording.member(field.shape.members[number]),
            [wording.labels.step(step.step.short_name) for step in field.steps[number]],
            sorted(arrows[number] - {number}),
            number in first,
            substitute([_end(terms)], {variable: const(number)})[0] is TRUE,
        )
        for number in sorted(arrows)
    ]


def _end(terms: ProcedureTerms) -> Term:
    return terms.until.program.result[0] if terms.until else FALSE


def _steps_by_member(terms: ProcedureTerms, slot: int, shape: EnumShape) -> Iterator[list[StepTerms]]:
    steps = list(terms.steps.values())
    available = [and_(not_(_end(terms)), step.program.applies) for step in steps]
    for number in range(len(shape.members)):
        here = substitute(available, {terms.before[slot]: const(number)})
        yield [step for step, term in zip(steps, here) if term is not FALSE]


def _values(term: Term, count: int) -> set[int]:
    """Returns the constants that a term chooses among, or every value if it does more than choose."""
    found, seen, waiting = set(), set(), [term]
    while waiting:
        if (each := unnarrowed(waiting.pop())) in seen:
            continue
        seen.add(each)
        if each.op == "ite":
            waiting += each.args[1:]
        else:
            found |= {int(each.value)} if each.op == "const" else set(range(count))
    return found & set(range(count))
