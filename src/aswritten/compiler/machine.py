"""A machine as terms: its first state, and its next state from the present one."""

from collections.abc import Sequence
from dataclasses import fields, replace
from enum import Enum
from functools import cached_property, lru_cache
from typing import cast

from aswritten.authoring.declarations import Claim, Machine, Question, Rule
from aswritten.authoring.replacements import replacements_key
from aswritten.authoring.shapes import BoolShape, Shape
from aswritten.authoring.signatures import Function, Signature, need_provable_state, place_of, signature_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.calls import OnReturn, need_distinct_names
from aswritten.compiler.program import Program, translate
from aswritten.light_dataclass import dataclass
from aswritten.problems import Problem
from aswritten.terms import layout
from aswritten.terms.terms import ZERO, Term, and_, const, eq, ite, not_, or_, variable

_MOST_KEPT = 1_024
"""Each step of a play needs these shapes again, and reading them takes longer than the step."""


@dataclass(frozen=True)
class Transition:
    """What a search needs of the `Program` of a start or a step."""

    inputs: dict[str, list[Term]]
    domain: Term
    readings: dict[Question, Term]
    applies: Term
    fails: Term
    result: list[Term]
    reaches: tuple[Rule, ...]
    doubts: tuple[tuple[Term, Problem], ...]


@dataclass(frozen=True)
class System:
    machine: Machine
    shape: Shape
    before: list[Term]
    after: list[Term]
    """Variables for two states. Claims are translated over them."""
    typed: Term
    """`before` is a state of the declared type."""
    typed_after: Term
    start: Transition
    steps: list[Transition]
    """None of them applies after the end."""
    pick: Term
    """The position of the step that is taken."""
    until: Program | None
    """Over `before`."""

    @cached_property
    def started(self) -> Term:
        return _finishes(self.start)

    @cached_property
    def moves(self) -> Term:
        return self._picked([_finishes(step) for step in self.steps])

    @cached_property
    def breaks(self) -> Term:
        return self._picked([and_(step.domain, step.fails) for step in self.steps])

    @cached_property
    def next(self) -> list[Term]:
        return [self._picked(list(column)) for column in zip(*(step.result for step in self.steps))]

    @property
    def readings(self) -> dict[Question, Term]:
        return {key: term for part in (self.start, *self.steps) for key, term in part.readings.items()}

    @property
    def reaches(self) -> list[Rule]:
        return [rule for part in (self.start, *self.steps) for rule in part.reaches]

    def _picked(self, options: list[Term]) -> Term:
        result = options[-1]
        for at in reversed(range(len(options) - 1)):
            result = ite(eq(self.pick, const(at)), options[at], result)
        return result


def _finishes(program: Transition) -> Term:
    return and_(program.domain, program.applies, not_(program.fails))


@lru_cache(_MOST_KEPT)
def part_signature(function: Function) -> Signature:
    return signature_of(function, with_result=True)


@lru_cache(_MOST_KEPT)
def state_shape(machine: Machine) -> Shape:
    """What `start` is declared to return."""
    shape = part_signature(machine.start).result
    try:
        need_provable_state(shape, machine.start)
        layout.need_narrow(shape, "The state")
    except UnsupportedError as error:
        raise error.at(place_of(machine.start)) from None
    return shape


def system_of(machine: Machine) -> System:
    """The programs' doubts are left for the prover to settle."""
    if (key := replacements_key()) not in machine.compiled:
        machine.compiled[key] = compile_machine(machine, [None] * (1 + len(machine.steps)))
    return cast(System, machine.compiled[key])


def compile_machine(machine: Machine, known: Sequence[Transition | None]) -> System:
    """`known` has, for the start and then for each step, its terms if they need no translating."""
    shape = state_shape(machine)
    (before, typed), (after, typed_after) = layout.fresh(shape, "before:"), layout.fresh(shape, "after:")

    fixed = machine.readings
    start = known[0] or _transition(translate_step(machine.start, shape, None, "start:", fixed))
    steps = [
        kept or _transition(translate_step(step, shape, before, f"step {n}:", fixed))
        for n, (step, kept) in enumerate(zip(machine.steps, known[1:], strict=True))
    ]
    until = translate_until(machine.until, shape, before, fixed) if machine.until else None
    if until:
        steps = [kept or _before_the_end(step, until) for step, kept in zip(steps, known[1:])]
    pick = variable("step:", "int", 0, len(steps) - 1) if len(steps) > 1 else ZERO
    return System(machine, shape, before, after, typed, typed_after, start, steps, pick, until)


def _transition(program: Program) -> Transition:
    return Transition(*(getattr(program, each.name) for each in fields(Transition)))


def translate_step(
    function: Function,
    shape: Shape,
    state: list[Term] | None,
    prefix: str,
    readings: Sequence[Enum] = (),
    on_return: OnReturn = None,
) -> Program:
    """Translate a step from this state or, without one, a start."""
    signature = part_signature(function)
    if state is not None and not signature.parameters:
        remedy = "Give it the state as its first parameter."
        raise UnsupportedError(f"The step {function.__name__} takes no state.", remedy, place_of(function))
    return translate(
        function,
        signature,
        "claim",
        prefix,
        states=dict(zip(signature.parameters, [] if state is None else [state])),
        state_shape=shape,
        gives_state=True,
        readings=readings,
        on_return=on_return,
    )


def translate_until(
    function: Function,
    shape: Shape,
    state: list[Term],
    readings: Sequence[Enum] = (),
    on_return: OnReturn = None,
) -> Program:
    signature = part_signature(function)
    if len(signature.parameters) != 1 or signature.result != BoolShape():
        remedy = "Let it take the state alone, and return bool."
        raise UnsupportedError(f"{function.__name__} cannot serve as until=.", remedy, place_of(function))
    states = dict.fromkeys(signature.parameters, state)
    return translate(
        function,
        signature,
        "helper",
        "",
        states=states,
        state_shape=shape,
        readings=readings,
        on_return=on_return,
    )


def _before_the_end(step: Transition, until: Program) -> Transition:
    """The step, with `until` asked first."""
    goes_on = and_(not_(until.fails), not_(until.result[0]))
    return replace(
        step,
        applies=or_(until.fails, and_(goes_on, step.applies)),
        fails=or_(until.fails, and_(goes_on, step.fails)),
        readings=until.readings | step.readings,
        reaches=tuple(dict.fromkeys([*step.reaches, *until.reaches])),
        doubts=(*until.doubts, *((and_(goes_on, doubt), why) for doubt, why in step.doubts)),
    )


def claim_program(system: System, claim: Claim) -> Program:
    """Over `before`, and for a claim about steps over `after` too."""
    names = claim.signature.parameters
    if len(names) not in (1, 2):
        remedy = "Give it the state, or the states before and after a step."
        raise UnsupportedError(f"{claim.short_name} takes {len(names)} parameters.", remedy, claim.place)
    for extra in list(claim.signature.python.parameters.values())[1:]:
        if extra.default is not extra.empty or extra.kind is extra.KEYWORD_ONLY:
            raise UnsupportedError(
                f"`{extra.name}` would be the state after a step, but it has a default or is keyword-only.",
                "Make it a constant. For a claim about steps, take two plain parameters: before and after.",
                claim.place,
            )
    program = translate(
        claim.body,
        claim.signature,
        "claim",
        "",
        states=dict(zip(names, (system.before, system.after))),
        state_shape=system.shape,
        readings=system.machine.readings,
    )
    need_distinct_names([*system.readings, *program.readings])
    return program
