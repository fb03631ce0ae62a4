"""The state of a translation: under which condition the code at hand runs, and when it has raised.

Both sides of each branch are followed and merged. A value computed on a path that is not taken, or after
something has raised, means nothing and is never looked at.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Rule
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler.symbolic_values import Either, Value, first_of
from aswritten.problems import Place, Problem
from aswritten.terms.evaluate import bounds_given
from aswritten.terms.intervals import Interval
from aswritten.terms.terms import FALSE, TRUE, Term, and_, not_, or_


class Raised(Exception):
    """The path at hand surely raises, so it has no value."""


@dataclass
class CallEffects:
    """What one call does. Its conditions take for granted that the call happens."""

    rule: Rule | None = None
    arguments: Mapping[str, Value] = field(default_factory=dict)
    value: Value | None = None
    """None where it always raises."""
    failures: list[Term] = field(default_factory=list)
    doubts: list[tuple[Term, Problem]] = field(default_factory=list)
    """Conditions under which it leaves the provable Python. Each is among the failures too."""
    calls: list[tuple[Term, "CallEffects | Mark"]] = field(default_factory=list)
    """Its marks, and those of its calls that reach a rule or a mark, in order."""
    operations: int = 0
    reusable: bool = True


class Path:
    def __init__(self, place: Place) -> None:
        self.guard = TRUE
        """Relative to the start of the call at hand."""
        self.outcome = CallEffects()
        self.callers: list[tuple[Term, CallEffects]] = []
        self.file, self.line = place.file, place.line

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)

    def call(self, function: Value, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        raise NotImplementedError

    def fail_if(self, condition: Term) -> None:
        self.outcome.failures.append(and_(self.guard, condition))
        if condition is TRUE:
            raise Raised

    def fail(self) -> NoReturn:
        self.outcome.failures.append(self.guard)
        raise Raised

    def refuse_if(self, condition: Term, construct: str, instead: str) -> None:
        """For what is unsupported only on some inputs. The solver decides later whether there are any."""
        if and_(self.guard, condition) is FALSE:
            return
        if condition is TRUE:
            raise UnsupportedError(construct, instead)
        self._doubt(condition, Problem(self.place, construct, instead))

    def _doubt(self, condition: Term, problem: Problem) -> None:
        self.outcome.doubts.append((and_(self.guard, condition, not_(or_(*self.outcome.failures))), problem))
        self.fail_if(condition)

    def refuse_raising(self, since: int, construct: str, instead: str) -> None:
        """The failures from this one on lie in code of which CPython may run only a part."""
        failures = self.outcome.failures
        raising, failures[since:] = or_(*failures[since:]), []
        self.refuse_if(raising, construct, instead)

    def where(self, condition: Term, compute: Callable[[], Value]) -> Value | None:
        """Compute only where the condition holds. None if that is nowhere, or it always raises."""
        outer = self.guard
        self.guard = and_(outer, condition)
        try:
            return None if self.guard is FALSE else compute()
        except Raised:
            return None
        finally:
            self.guard = outer

    def choose(self, cases: Iterable[tuple[Term, Callable[[], Value]]]) -> Value:
        """Exactly one of the conditions must hold."""
        results = [(condition, self.where(condition, compute)) for condition, compute in cases]
        alive = [(condition, value) for condition, value in results if value is not None]
        if not alive:
            raise Raised
        return first_of(alive)

    def fork(self, condition: Term, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        if condition.op == "const":
            return then() if condition.value else otherwise()
        return self.choose([(condition, then), (not_(condition), otherwise)])

    def each(self, compute: Callable[..., Value], *values: Value) -> Value:
        """Apply a function that takes values of one kind each."""
        for at, value in enumerate(values):
            if isinstance(value, Either):
                return self.choose(
                    (guard, partial(self._one_kind, compute, *values[:at], option, *values[at + 1 :]))
                    for guard, option in value.options
                )
        return compute(*values)

    def _one_kind(self, compute: Callable[..., Value], *values: Value) -> Value:
        """The branches that lead here may rule this kind out, so a refusal waits for the solver."""
        try:
            return self.each(compute, *values)
        except LimitError:
            raise
        except UnsupportedError as error:
            self._doubt(TRUE, error.at(self.place).problem)
            raise Raised from None

    def bounds(self, term: Term) -> Interval:
        """Bounds on an integer here, given the branches that lead here."""
        own = bounds_given(term, [self.guard])
        given_callers = bounds_given(term, [self.guard, *(guard for guard, _ in self.callers)])
        if given_callers != own:
            for outcome in (self.outcome, *(outcome for _, outcome in self.callers)):
                outcome.reusable = False
        return given_callers
