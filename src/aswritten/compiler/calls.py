"""Follows calls: into the author's functions, with a rule's contract checked on the way in and out."""

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from functools import partial
from types import FunctionType
from typing import Any, cast

from aswritten.authoring.citations import because, presume
from aswritten.authoring.classes import cached, fields_of, is_named_tuple, is_record, members_of
from aswritten.authoring.declarations import Question, Rule, question_of, rule_of
from aswritten.authoring.premises import assume, require
from aswritten.authoring.readings import reading
from aswritten.authoring.shapes import Shape
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler import builtin_functions, contracts
from aswritten.compiler.attributes import call_method
from aswritten.compiler.comparisons import equal
from aswritten.compiler.paths import CallEffects, Path, Raised
from aswritten.compiler.statements import Body, Role, misplaced
from aswritten.compiler.symbolic_values import NONE, Known, Member, Method, Value, first_of, lift, record
from aswritten.compiler.syntax import definition_of
from aswritten.problems import Place
from aswritten.terms.limits import MOST_NESTED_CALLS, meter
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, not_, or_, variable

_signature = cached(inspect.signature)

OnReturn = Callable[[CallEffects], None] | None
"""It sees each call as it ends, and may put another value in place of the result."""


def reading_variable(question: Question) -> Term:
    return variable(f"reading {question.name}", "int", 0, len(question.readings) - 1)


def need_distinct_names(questions: Iterable[Question]) -> None:
    """Namesakes would share a variable, and so never differ in their readings."""
    named: dict[str, Question] = {}
    for question in questions:
        if named.setdefault(question.name, question) is not question:
            raise UnsupportedError(f"Two questions are called {question.name}.", "Rename one.")


class Compiler(Path):
    def __init__(self, place: Place, fixed_readings: Sequence[Enum] = (), on_return: OnReturn = None) -> None:
        super().__init__(place)
        self._on_return = on_return
        self.readings: dict[Question, Term] = {}
        self.reaches: dict[Rule, None] = {}
        self._fixed = {type(each): each for each in fixed_readings}
        self._running: list[FunctionType] = []
        self._done: dict[tuple[object, ...], CallEffects] = {}

    def call(self, function: Value, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        return self.each(partial(self._call, arguments, keywords), function)

    def check(self, shape: Shape, value: Value) -> Value:
        self.fail_if(not_(contracts.fits(shape, value)))
        return contracts.checked(shape, value)

    def enter(
        self, function: FunctionType, arguments: dict[str, Value], role: Role
    ) -> tuple[Body, Value | None]:
        if function in self._running:
            raise UnsupportedError(
                f"{function.__name__} calls itself.", "Write a `for` over a bounded range."
            )
        if len(self._running) >= MOST_NESTED_CALLS:
            raise LimitError(f"Calls nest past the limit of {MOST_NESTED_CALLS}.", "Flatten the helpers.")
        body = Body(self, function, arguments, role)
        place, self.file = self.place, body.definition.file
        self._running.append(function)
        try:
            return body, body.run()
        finally:
            self._running.pop()
            self.file, self.line = place.file, place.line

    def _call(self, arguments: Sequence[Value], keywords: Mapping[str, Value], function: Value) -> Value:
        if isinstance(function, Method):
            if isinstance(function.function, str):
                return call_method(self, function.owner, function.function, arguments, keywords)
            return self._call([function.owner, *arguments], keywords, Known(function.function))
        if not isinstance(function, Known) or function == NONE:
            self.fail()
        thing = function.object
        builtin_functions.need_provable(thing)
        if thing is require or thing is assume:
            raise misplaced(thing)
        if thing is because or thing is presume:
            raise UnsupportedError(f"`{thing.__name__}` is used as a value.", "Give it a line of its own.")
        if thing is reading:
            return self.each(self._reading, *self._bound(_signature(reading), arguments, keywords).values())
        if model := builtin_functions.FUNCTIONS.get(thing):
            return self._built_in(thing, model, arguments, keywords)
        if isinstance(thing, FunctionType):
            return self._inline(thing, arguments, keywords)
        if is_record(thing):
            return self._construct(thing, arguments, keywords)
        if len(arguments) != 1 or keywords:
            raise UnsupportedError(f"{thing.__name__} is called with other than one value.", "Give it one.")
        return self._member_by_value(thing, arguments[0])

    def _built_in(
        self,
        thing: Any,
        model: Callable[..., Value],
        arguments: Sequence[Value],
        keywords: Mapping[str, Value],
    ) -> Value:
        try:
            _signature(model).bind(self, *arguments, **keywords)
        except TypeError:
            raise UnsupportedError(
                f"`{thing.__name__}` cannot be proved with these arguments.", "Call it in its usual form."
            ) from None
        return model(self, *arguments, **keywords)

    def _bound(
        self, signature: inspect.Signature, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> dict[str, Value]:
        """The arguments that were given, by name."""
        try:
            return dict(signature.bind(*arguments, **keywords).arguments)
        except TypeError:
            self.fail()

    def _reading(self, subject: Value) -> Value:
        question = question_of(subject.object) if isinstance(subject, Known) else None
        if question is None:
            self.fail()
        need_distinct_names([*self.readings, question])
        members, fixed = members_of(question.readings), self._fixed.get(question.readings)
        self.readings[question] = reading_variable(question) if fixed is None else const(members.index(fixed))
        return Member(question.readings, self.readings[question])

    def _construct(self, cls: type[Any], arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        names, signature = fields_of(cls), _signature(cls)
        given = self._bound(signature, arguments, keywords)
        factories = (
            {} if is_named_tuple(cls) else {f.name: f.default_factory for f in dataclasses.fields(cls)}
        )

        def default(name: str) -> Value:
            factory = factories.get(name, dataclasses.MISSING)
            if factory is dataclasses.MISSING:
                return lift(signature.parameters[name].default)
            return self.call(lift(factory), [], {})

        return record(cls, [given[name] if name in given else default(name) for name in names])

    def _member_by_value(self, cls: type[Enum], value: Value) -> Value:
        if any("_missing_" in vars(base) for base in cls.__mro__ if base.__module__ != "enum"):
            raise UnsupportedError(f"{cls.__name__} defines its own _missing_.", "Use a constant table.")
        cases = [
            (or_(equal(value, lift(each)), equal(value, lift(each._value_))), lift(each))
            for each in members_of(cls)
        ]
        self.fail_if(not_(or_(*(found for found, _ in cases))))
        return first_of(cases)

    def _inline(
        self, function: FunctionType, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        if rule := rule_of(function):
            if rule.unproved is not None:
                raise UnsupportedError(
                    f"It reaches {rule.name}, which is marked unproved: {rule.unproved}",
                    "Bring that rule into the provable Python, or pass its result as a parameter.",
                )
            self.reaches[rule] = None
            function = cast(FunctionType, rule.body)
        signature = definition_of(function).signature
        given = self._bound(signature, arguments, keywords)
        named = {name: given.get(name) or lift(each.default) for name, each in signature.parameters.items()}
        key = (function, rule, *named.values())
        if outcome := self._done.get(key):
            meter.count_reused(outcome.operations)
        else:
            outcome = self._run(function, rule, named)
            if outcome.reusable:
                self._done[key] = outcome
        if rule or outcome.calls:
            self.outcome.calls.append((self.guard, outcome))
        if outcome.doubts:
            reached = and_(self.guard, not_(or_(*self.outcome.failures)))
            self.outcome.doubts += [(and_(reached, doubt), why) for doubt, why in outcome.doubts]
        self.fail_if(outcome.failures[0])
        return outcome.value or self.fail()

    def _run(self, function: FunctionType, rule: Rule | None, arguments: dict[str, Value]) -> CallEffects:
        started = meter.done + meter.reused
        self.callers.append((self.guard, self.outcome))
        outcome = self.outcome = CallEffects(rule, arguments)
        self.guard = TRUE
        try:
            if rule:
                shapes = rule.signature.parameters
                arguments = {name: self.check(shapes[name], value) for name, value in arguments.items()}
            _, value = self.enter(function, arguments, "called rule" if rule else "helper")
            outcome.value = self.check(rule.signature.result, value) if rule and value else value
        except Raised:
            pass
        finally:
            self.guard, self.outcome = self.callers.pop()
        outcome.failures = [or_(FALSE, *outcome.failures)]
        outcome.operations = meter.done + meter.reused - started
        if self._on_return:
            self._on_return(outcome)
        return outcome
