"""A whole function as terms.

For all inputs in its domain, under all readings, the terms agree with `authoring.run.run` on whether the
function applies, whether it fails, and else on its result. Anything less certain is refused.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from functools import cached_property, partial
from types import FunctionType
from typing import cast

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Checked, Question, Rule, Step, rule_of
from aswritten.authoring.shapes import Shape, TextShape, walk
from aswritten.authoring.signatures import Function, Signature, place_of
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler import contracts, records, special_methods
from aswritten.compiler.calls import Compiler, OnReturn
from aswritten.compiler.defaults import LooseDefaults, abstract_classes, loose_defaults, loose_problem
from aswritten.compiler.expressions import REFUSED
from aswritten.compiler.heap import GLOBAL_IN_STATE, Heap, HeapNeeded, holds_mutable, shared, snapshot
from aswritten.compiler.paths import CallEffects, Raised
from aswritten.compiler.result_shapes import settled
from aswritten.compiler.statements import Role
from aswritten.compiler.symbolic_values import Known, Value, lifted
from aswritten.light_dataclass import dataclass
from aswritten.problems import Problem
from aswritten.terms import layout
from aswritten.terms.limits import meter
from aswritten.terms.terms import FALSE, TRUE, Term, and_, eq, not_, or_

_DEEPEST_PYTHON = 6_000


@dataclass(frozen=True)
class CallTerms:
    rule: Rule
    depth: int
    guard: Term
    """True where the call happens."""
    inputs: dict[str, list[Term]]
    result: list[Term]
    result_shape: Shape


@dataclass(frozen=True)
class Program:
    parameters: Mapping[str, Shape]
    """The types for which it was translated, which may be narrower than the declared ones."""
    inputs: dict[str, list[Term]]
    """By parameter, in the flat layout."""
    domain: Term
    readings: dict[Question, Term]
    applies: Term
    """Its own `require` and `assume` hold, or it fails before it gets to them."""
    fails: Term
    """It raises or breaks a contract. Never true where it does not apply."""
    reaches: tuple[Rule, ...]
    unmet: Mapping[tuple[int, int], Term]
    """Where each `and`-part of its own `require` is false, by line and column."""
    doubts: tuple[tuple[Term, Problem], ...]
    """It is unsupported if one of these can be true. The terms count them as failures."""
    _declared: Shape
    effects: CallEffects
    """Its calls and marks, from which ground_terms.py works."""
    is_loose: bool = False
    """Its last doubt is the one of defaults.py, which is no failure and has variables of its own."""
    gives_state: bool = False
    """Its result is the next step's input, so it is laid out as declared, and not narrowed to its values."""

    @property
    def exact_doubts(self) -> tuple[tuple[Term, Problem], ...]:
        """Those for inputs of exactly their declared classes, which is how the toolkit builds them."""
        return self.doubts[:-1] if self.is_loose else self.doubts

    @cached_property
    def result_shape(self) -> Shape:
        return self._declared if self.gives_state else _shape_for(self._declared, self.effects.value)

    @cached_property
    def result(self) -> list[Term]:
        """Meaningful where it applies and does not fail."""
        return contracts.to_layout(self.result_shape, self.effects.value)

    def calls(self) -> list[CallTerms]:
        """The calls of rules, in the order in which they begin."""
        return list(self._all_calls)

    @cached_property
    def _all_calls(self) -> tuple[CallTerms, ...]:
        return tuple(_calls(self.effects, TRUE, 0))


def program_of(checked: Checked, prefix: str = "") -> Program:
    """Variables are named by prefix, parameter and path, so that like signatures share them."""
    if isinstance(checked, Rule) and checked.unproved is not None:
        raise UnsupportedError(f"{checked.name} is marked unproved.", checked.unproved, checked.place)
    return translate(checked.body, checked.signature, role_of(checked), prefix)


def role_of(checked: Checked) -> Role:
    return "rule" if isinstance(checked, Rule) and not isinstance(checked, Step) else "claim"


def translate(
    function: Function,
    signature: Signature,
    role: Role,
    prefix: str,
    *,
    states: Mapping[str, Sequence[Term]] | None = None,
    state_shape: Shape | None = None,
    gives_state: bool = False,
    readings: Sequence[Enum] = (),
    on_return: OnReturn = None,
) -> Program:
    """The parameters in `states` take a machine's states, and their types are checked, not assumed."""
    run = partial(
        _translate,
        function,
        signature,
        role,
        prefix,
        states or {},
        state_shape,
        gives_state,
        readings,
        on_return,
    )
    program = _with_heap_if_needed(partial(run, None))
    shapes = [shape for name, shape in signature.parameters.items() if name not in (states or {})]
    loose, abstract = loose_defaults(signature, shapes), abstract_classes(shapes)
    if loose or abstract:
        twin = _with_heap_if_needed(lambda heap: run(LooseDefaults(prefix), heap))
        same = (
            and_(*map(eq, program.result, twin.result))
            if twin.result_shape == program.result_shape
            else FALSE
        )
        alike = and_(eq(program.fails, twin.fails), eq(program.applies, twin.applies))
        alike = and_(alike, or_(program.fails, not_(program.applies), same))
        doubt = not_(alike), loose_problem(loose, abstract, function)
        program = replace(program, doubts=(*program.doubts, doubt), is_loose=True)
    return program


def _with_heap_if_needed(run: Callable[[Heap], Program]) -> Program:
    try:
        return run(Heap(on=False))
    except HeapNeeded:
        return run(Heap(on=True))


def diagnose(function: Function, signature: Signature, role: Role, refusals: list[Problem]) -> Program:
    """Add each refused statement to the list and go on. Only the doubts of the result mean anything."""
    return _translate(function, signature, role, "", {}, None, False, (), None, None, Heap(on=True), refusals)


def _translate(
    function: Function,
    signature: Signature,
    role: Role,
    prefix: str,
    states: Mapping[str, Sequence[Term]],
    state_shape: Shape | None,
    gives_state: bool,
    readings: Sequence[Enum],
    on_return: OnReturn,
    loose: LooseDefaults | None,
    heap: Heap,
    refusals: list[Problem] | None = None,
) -> Program:
    path = Compiler(place_of(function), heap, readings, on_return)
    path.innermost, heap.states = function, states
    path.refusals, outer_constants = refusals, lifted.set({} if heap.on else None)
    outer_path = special_methods.running.set(path)
    inputs: dict[str, list[Term]] = {}
    domains = []
    unmet: dict[tuple[int, int], Term] = {}
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_PYTHON))
    try:
        with meter.counting():
            for name, shape in signature.parameters.items():
                if name not in states:
                    inputs[name], domain = layout.fresh(shape, prefix + name)
                    domains.append(domain)
            path.domain = and_(*domains)
            try:
                arguments = {
                    n: contracts.from_layout(signature.parameters[n], each) for n, each in inputs.items()
                }
                for name, each in arguments.items():
                    if (rejected := records.rejected(path, signature.parameters[name], each)) is not FALSE:
                        domains.append(not_(rejected))
                path.domain = and_(*domains)
                if loose:
                    arguments = loose.among(signature.parameters, signature.loose_defaults, arguments)
                for name, scalars in states.items():
                    assert state_shape is not None
                    state = contracts.from_layout(state_shape, scalars)
                    declared = signature.parameters[name]
                    arguments[name] = state if declared == state_shape else path.check(declared, state)
                for name in signature.python.parameters:
                    heap.adopt(arguments.setdefault(name, REFUSED), name)
                value: Value | None
                if rule_of(function):
                    value = _call_by_name(path, function, signature, arguments)
                else:
                    body, value = path.enter(cast(FunctionType, function), arguments, role)
                    unmet = body.unmet
                if value is not None and refusals is None:
                    path.guard = not_(path.outcome.turned_away)
                    if gives_state and holds_mutable(value):
                        heap.need()
                        path.refuse_if(shared(value), "The state holds one object in two places.", "Copy it.")
                        path.refuse_if(heap.shared_with_state(value), *GLOBAL_IN_STATE)
                    value = snapshot(value) if heap.on else value
                    value = path.check(signature.result, value)
                    path.outcome.value = _as_state(path, state_shape, value) if gives_state else value
            except Raised:
                pass
    except RecursionError:
        message = f"It nests past the limit of {_DEEPEST_PYTHON:,} levels."
        raise LimitError(message, "Split the longest expression or chain of `elif`.", path.place) from None
    except UnsupportedError as error:
        raise error.at(path.place) from None
    finally:
        lifted.reset(outer_constants)
        special_methods.running.reset(outer_path)
    turned_away = path.outcome.turned_away
    return Program(
        parameters=signature.parameters,
        inputs=inputs,
        domain=and_(*domains),
        readings=path.readings,
        applies=not_(turned_away),
        fails=and_(or_(*path.outcome.failures), not_(turned_away)),
        reaches=tuple(path.reaches),
        unmet=unmet,
        doubts=tuple(path.outcome.doubts),
        _declared=state_shape if gives_state and state_shape else signature.result,
        effects=path.outcome,
        gives_state=gives_state,
    )


def _call_by_name(
    path: Compiler, function: Function, signature: Signature, arguments: dict[str, Value]
) -> Value:
    """A rule that is a machine's step is called like any rule, so its `require` is checked."""
    bound = signature.python.bind_partial()
    bound.arguments.update(arguments)
    return path.call(Known(function), bound.args, bound.kwargs)


def _as_state(path: Compiler, shape: Shape | None, value: Value) -> Value:
    assert shape is not None
    value = path.check(shape, value)
    path.refuse_if(
        not_(contracts.fits(shape, value, exactly=True)),
        "The state can hold a value of a subtype, such as an int where a Fraction is declared.",
        "Convert it, as with Fraction(x), int(x) or tuple(x).",
    )
    if any(isinstance(each, TextShape) for each in walk(shape)):
        contracts.to_layout(shape, value)  # It refuses a text that the next step could not read.
    return value


def _shape_for(declared: Shape, value: Value | None) -> Shape:
    shape = settled(declared, [value] if value else [])
    layout.need_narrow(shape, "The result")
    return shape


def _calls(outcome: CallEffects, reached: Term, depth: int) -> Iterator[CallTerms]:
    for guard, inner in outcome.calls:
        guard = and_(reached, guard)
        if guard is FALSE or isinstance(inner, Mark):
            continue
        if rule := inner.rule:
            shapes, result = rule.signature.parameters, _shape_for(rule.signature.result, inner.value)
            inputs = {name: contracts.to_layout(shapes[name], each) for name, each in inner.arguments.items()}
            yield CallTerms(rule, depth, guard, inputs, contracts.to_layout(result, inner.value), result)
        yield from _calls(inner, guard, depth + bool(rule))
