"""A procedure's start, steps and end as terms over one state, under every reading, with their grounds."""

from collections.abc import Mapping
from dataclasses import field
from functools import cached_property
from typing import Literal

from aswritten.authoring.declarations import Procedure, Step
from aswritten.authoring.replacements import cached_by_event
from aswritten.authoring.shapes import Shape
from aswritten.compiler.calls import OnReturn, need_distinct_names
from aswritten.compiler.ground_terms import GroundTerms, ground_terms
from aswritten.compiler.machine import state_shape, translate_step, translate_until
from aswritten.compiler.presumptions import Reach
from aswritten.compiler.program import Program
from aswritten.light_dataclass import dataclass
from aswritten.terms import layout
from aswritten.terms.terms import Term


@dataclass(frozen=True, eq=False)
class StepTerms:
    step: Step
    shape: Shape
    before: list[Term]
    """The variables of the state. The start does not read them."""
    role: Literal["start", "step", "until"]
    _grounds: dict[object, GroundTerms] = field(default_factory=dict)

    @cached_property
    def program(self) -> Program:
        """Its inputs are its facts, named as a rule's are. It does not ask whether the play is over."""
        return self._translate(None)

    @cached_property
    def reach(self) -> Reach:
        """How presumptions get from the state, and from this step, into what it gives."""
        return Reach(self.program, self._translate, [] if self.role == "start" else self.before)

    def grounds(self, amended: Mapping[str, str]) -> GroundTerms:
        """Its own, whatever earlier steps presumed."""
        if (key := frozenset(amended.items())) not in self._grounds:
            self._grounds[key] = ground_terms(self.step, self.program, amended, self.reach.presumed)
        return self._grounds[key]

    def _translate(self, on_return: OnReturn) -> Program:
        if self.role == "until":
            return translate_until(self.step.body, self.shape, self.before, on_return=on_return)
        state = self.before if self.role == "step" else None
        return translate_step(self.step.body, self.shape, state, "", on_return=on_return)


@dataclass(frozen=True)
class ProcedureTerms:
    shape: Shape
    before: list[Term]
    typed: Term
    """`before` is a state of the declared type."""
    start: StepTerms
    steps: dict[str, StepTerms]
    until: StepTerms | None

    @property
    def parts(self) -> list[StepTerms]:
        return [self.start, *self.steps.values(), *([self.until] if self.until else [])]


@cached_by_event
def procedure_terms(procedure: Procedure) -> ProcedureTerms:
    """Raises UnsupportedError. The programs' doubts are left to the caller."""
    shape = state_shape(procedure)
    before, typed = layout.fresh(shape, "before:")
    start, *steps = procedure.moves
    terms = ProcedureTerms(
        shape,
        before,
        typed,
        StepTerms(start, shape, before, "start"),
        {step.short_name: StepTerms(step, shape, before, "step") for step in steps},
        StepTerms(procedure.end, shape, before, "until") if procedure.end else None,
    )
    need_distinct_names(question for part in terms.parts for question in part.program.readings)
    return terms
