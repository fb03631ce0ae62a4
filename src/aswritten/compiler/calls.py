"""Follows calls: into the author's functions, with a rule's contract checked on the way in and out."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from enum import Enum, Flag
from functools import cached_property, partial
from types import FunctionType
from typing import Any, cast, is_typeddict

from aswritten.authoring.citations import because, presume
from aswritten.authoring.classes import cached, is_record, members_of
from aswritten.authoring.declarations import Question, Rule, callee_of, question_of, replacements, rule_of
from aswritten.authoring.memoised import is_cached, was_filled_at_import
from aswritten.authoring.premises import assume, is_step, require
from aswritten.authoring.readings import reading
from aswritten.authoring.shapes import Shape
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler import (
    builtin_functions,
    by_tally,
    contracts,
    dicts,
    flags,
    methods,
    records,
    special_methods,
    tallies,
)
from aswritten.compiler.comparisons import equal, need_hashable
from aswritten.compiler.heap import (
    ARGUMENT,
    IN_A_CALLBACK,
    Heap,
    changed,
    holds_mutable,
    reachable,
    reads_of,
    snapshot,
)
from aswritten.compiler.lookalikes import Kinds, need_declared
from aswritten.compiler.merging import first_of
from aswritten.compiler.paths import CallEffects, Path, Raised
from aswritten.compiler.statements import Body, Role, misplaced
from aswritten.compiler.symbolic_values import (
    NONE,
    Closure,
    Items,
    Known,
    Member,
    Method,
    Partial,
    Record,
    Stream,
    Unreadable,
    Value,
    fixed,
    lift,
)
from aswritten.compiler.syntax import Definition, definition_of
from aswritten.problems import Place
from aswritten.terms.limits import MOST_NESTED_CALLS, meter
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, not_, or_, variable

_signature = cached(inspect.signature)

_END_IT = "Let each call get nearer to an end, and bound the types that decide how deep it goes."
_UNCACHE = "Remove @cache."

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


def _is_a_property(function: object, arguments: Sequence[Value]) -> bool:
    """Tell whether it is a `cached_property`, whose result is kept for one object and not for its equals."""
    classes = (base for each in arguments if isinstance(each, Record) for base in each.cls.__mro__)
    found = (each for base in classes for each in vars(base).values())
    return any(isinstance(each, cached_property) and each.func is function for each in found)


class Compiler(Path):
    def __init__(
        self, place: Place, heap: Heap, fixed_readings: Sequence[Enum] = (), on_return: OnReturn = None
    ) -> None:
        super().__init__(place, heap)
        self._on_return = on_return
        self.readings: dict[Question, Term] = {}
        self.reaches: dict[Rule, None] = {}
        self.innermost: object = None
        """The body of the innermost rule, or else the function that is being translated."""
        self._fixed = {type(each): each for each in fixed_readings}
        self._running: list[Definition] = []
        self._roles: list[Role] = []
        self._cached = 0
        self._cache_keys: dict[object, Kinds] = {}
        self._done: dict[tuple[object, ...], tuple[CallEffects, Value | None]] = {}

    def call(self, function: Value, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        return self.heap.adopt(self.each(partial(self._call, arguments, keywords), function))

    def check(self, shape: Shape, value: Value) -> Value:
        self.fail_if(not_(contracts.fits(shape, value)))
        if (rejected := records.rejected(self, shape, value)) is not FALSE:
            self.fail_if(rejected)
        return value if self.heap.on and holds_mutable(value) else contracts.checked(shape, value)

    def enter(
        self, function: FunctionType | Closure, arguments: dict[str, Value], role: Role
    ) -> tuple[Body, Value | None]:
        body = Body(self, function, arguments, role)
        if len(self._running) >= MOST_NESTED_CALLS:
            raise LimitError(f"Calls nest past the limit of {MOST_NESTED_CALLS}.", _END_IT)
        place, self.file = self.place, body.definition.file
        self._running.append(body.definition)
        self._roles.append(role)
        try:
            return body, body.run()
        finally:
            self._running.pop()
            self._roles.pop()
            self.file, self.line = place.file, place.line

    def _call(self, arguments: Sequence[Value], keywords: Mapping[str, Value], function: Value) -> Value:
        if isinstance(function, Method):
            if isinstance(function.function, str):
                method = methods.model_of(function.owner, function.function)
                assert method is not None
                return self._built_in(f".{function.function}", method, [function.owner, *arguments], keywords)
            return self._call([function.owner, *arguments], keywords, Known(function.function))
        if isinstance(function, Closure):
            if function.cached is None:
                return self._inline(function, arguments, keywords)
            function.cached = function.cached or reads_of([function], deep=True)
            self.refuse_if(changed(function.cached), "What a cached function reads is changed.", _UNCACHE)
            return self._through_cache(function, arguments, keywords)
        if isinstance(function, Partial):
            arguments, keywords = [*function.arguments, *arguments], {**function.keywords, **keywords}
            if callable(function.function):
                return self._built_in("this function", function.function, arguments, keywords)
            return self.call(function.function, arguments, keywords)
        if isinstance(function, Unreadable):
            function.refuse()
        if own := special_methods.written(function, "__call__"):
            return self._inline(own, [function, *arguments], keywords)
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
            result = self._built_in(thing.__name__, model, arguments, keywords)
            if self.heap.clock and isinstance(result, Items) and issubclass(result.cls, Stream):
                return replace(result, reads=(*result.reads, *reads_of([*arguments, *keywords.values()])))
            return result
        if is_cached(thing):
            if was_filled_at_import(thing):
                raise UnsupportedError(f"{thing.__name__} kept results while its module loaded.", _UNCACHE)
            return self._through_cache(thing.__wrapped__, arguments, keywords)
        if isinstance(thing, FunctionType):
            return self._inline(thing, arguments, keywords)
        if is_typeddict(thing):
            return self._call(arguments, keywords, Known(dict))
        if is_record(thing):
            return records.construct(self, thing, arguments, keywords)
        if len(arguments) != 1 or keywords:
            raise UnsupportedError(f"{thing.__name__} is called with other than one value.", "Give it one.")
        if issubclass(thing, Flag):
            return self.each(partial(flags.by_value, self, thing), arguments[0])
        return self._member_by_value(thing, arguments[0])

    def _built_in(
        self,
        name: str,
        model: Callable[..., Value],
        arguments: Sequence[Value],
        keywords: Mapping[str, Value],
    ) -> Value:
        try:
            _signature(model).bind(self, *arguments, **keywords)
        except TypeError:
            raise UnsupportedError(
                f"`{name}` cannot be proved with these arguments.", "Call it in its usual form."
            ) from None
        if tallies.made.get() is not None:
            return by_tally.call(name, model, self, *arguments, **keywords)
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
        self._need_uncached("a reading")
        need_distinct_names([*self.readings, question])
        members, fixed = members_of(question.readings), self._fixed.get(question.readings)
        self.readings[question] = reading_variable(question) if fixed is None else const(members.index(fixed))
        return Member(question.readings, self.readings[question])

    def _member_by_value(self, cls: type[Enum], value: Value) -> Value:
        if any("_missing_" in vars(base) for base in cls.__mro__ if base.__module__ != "enum"):
            raise UnsupportedError(f"{cls.__name__} defines its own _missing_.", "Use a constant table.")
        cases = [
            (or_(equal(value, lift(each)), equal(value, lift(each._value_))), lift(each))
            for each in members_of(cls)
        ]
        self.fail_if(not_(or_(*(found for found, _ in cases))), ValueError)
        return first_of(cases)

    def _through_cache(
        self, function: FunctionType | Closure, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        """A cache changes nothing if the function depends on its arguments alone and returns no object."""
        given = fixed([*arguments, *keywords.values()])
        need_hashable(given)
        # It takes 1, True and Fraction(1) for one key.
        if not _is_a_property(function, arguments):
            kinds = self._cache_keys.setdefault(function, Kinds())
            kinds.add(given)
            if kinds.are_mixed:
                raise UnsupportedError(
                    "A cached function is given several kinds of number, text or tuple.", _UNCACHE
                )
            if kinds.hide_a_field:
                raise UnsupportedError("A cached function is given a field with compare=False.", _UNCACHE)
            if isinstance(function, FunctionType):
                need_declared(function, arguments, keywords)
        self._cached += 1
        try:
            with self.heap.sealed(IN_A_CALLBACK):
                value = self._inline(function, arguments, keywords)
        finally:
            self._cached -= 1
        if self.heap.on and reachable([value]):
            raise UnsupportedError(
                "A cached function returns a mutable value.", "Return a tuple or a frozenset."
            )
        return value

    def _need_uncached(self, what: str) -> None:
        if self._cached:
            raise UnsupportedError(f"A cached function uses {what}, and would keep an old result.", _UNCACHE)

    def _inline(
        self, function: FunctionType | Closure, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        if rule := rule_of(function):
            rule = callee_of(rule, self.innermost)
            if rule.unproved is not None:
                raise UnsupportedError(
                    f"It reaches {rule.name}, which is marked unproved: {rule.unproved}",
                    "Bring that rule into the provable Python, or pass its result as a parameter.",
                )
            self._need_uncached("a rule")
            self.reaches[rule] = None
            function = cast(FunctionType, rule.body)
        definition = function.definition if isinstance(function, Closure) else definition_of(function)
        named = self._named(function, definition.signature, arguments, keywords)
        objects = reachable([*named.values(), cast(Value, function)]) if self.heap.clock else []
        key = (
            function,
            rule,
            # Which rule a helper's call runs depends on who called the helper.
            self.innermost if replacements.get() and not rule else None,
            bool(self._cached),
            self._in_claim,
            *named.values(),
            *((it.home, it.home.versions) for it in objects),
        )
        if not self.tries and (done := self._done.get(key)):
            outcome, value = done
            meter.count_reused(outcome.operations if not self._cached else 0)
        else:
            if definition in self._running:
                self._need_way_in(definition)
            outcome, value = self._run(function, rule, named)
            if outcome.reusable:
                self._done[key] = outcome, value
        if rule or outcome.calls:
            self.outcome.calls.append((self.reached, outcome))
        if outcome.doubts:
            reached = and_(self.guard, not_(or_(*self.outcome.failures)))
            self.outcome.doubts += [(and_(reached, doubt), why) for doubt, why in outcome.doubts]
        if outcome.turned_away is not FALSE:
            self.turn_away_if(outcome.turned_away)
        self.pass_on(outcome.failures[0])
        if value is None:
            self.pass_on(TRUE)
        return cast(Value, value)

    @property
    def _in_claim(self) -> bool:
        """Whether the code at hand was reached from a claim or a step, with no rule in between."""
        return self._roles[:1] == ["claim"] and "called rule" not in self._roles

    def _need_way_in(self, definition: Definition) -> None:
        """Stop a recursion at the depth that no input gets to."""
        since = len(self._running) - self._running[::-1].index(definition)
        guards = [
            *(guard for guard, _ in self.callers[len(self.callers) - len(self._running) + since :]),
            self.guard,
        ]
        why = f"{definition.name} calls itself, and may go on for ever."
        if and_(*guards) is not TRUE and not self.goes_on(TRUE, why, _END_IT):
            raise Raised

    def _named(
        self,
        function: FunctionType | Closure,
        signature: inspect.Signature,
        arguments: Sequence[Value],
        keywords: Mapping[str, Value],
    ) -> dict[str, Value]:
        """A value for each parameter."""
        given: dict[str, Any] = self._bound(signature, arguments, keywords)
        for name, each in signature.parameters.items():
            if each.kind is each.VAR_POSITIONAL:
                given[name] = fixed(given.get(name, ()))
            elif each.kind is each.VAR_KEYWORD:
                given[name] = dicts.of_keywords(given.get(name, {}))
            elif name not in given:
                given[name] = function.defaults[name] if isinstance(function, Closure) else lift(each.default)
        return {name: self.heap.adopt(given[name]) for name in signature.parameters}

    def _run(
        self, function: FunctionType | Closure, rule: Rule | None, arguments: dict[str, Value]
    ) -> tuple[CallEffects, Value | None]:
        """The effects, which hold the arguments and the result as they are now, and the result itself."""
        heap, started, value = self.heap, meter.done + meter.reused, None
        freeze = snapshot if heap.on and rule else lambda each: each
        began, oldest, heap.oldest_written = heap.clock, heap.oldest_written, math.inf
        self.callers.append((self.guard, self.outcome))
        outcome = self.outcome = CallEffects(rule, {name: freeze(each) for name, each in arguments.items()})
        self.guard = TRUE
        caller, self.innermost = self.innermost, function if rule else self.innermost
        try:
            if rule:
                shapes = rule.signature.parameters
                arguments = {name: self.check(shapes[name], each) for name, each in arguments.items()}
            with heap.sealed(ARGUMENT) if rule else nullcontext():
                role: Role = "claim" if is_step(function) and self._in_claim else "helper"
                _, result = self.enter(function, arguments, "called rule" if rule else role)
            value = self.check(rule.signature.result, result) if rule and result else result
        except Raised:
            pass
        finally:
            self.innermost = caller
            self.guard, self.outcome = self.callers.pop()
            wrote, heap.oldest_written = heap.oldest_written <= began, min(oldest, heap.oldest_written)
        made = value and heap.clock > began and any(each.home.born > began for each in reachable([value]))
        outcome.reusable &= not (wrote or made or self.tries)
        outcome.failures = [or_(outcome.turned_away, *outcome.failures)]
        outcome.operations = meter.done + meter.reused - started
        outcome.value = frozen = value and freeze(value)
        if self._on_return:
            self._on_return(outcome)
        return outcome, value if outcome.value is frozen else outcome.value
