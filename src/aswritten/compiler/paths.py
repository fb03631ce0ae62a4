"""The state of a translation: under which condition the code at hand runs, and when it has raised.

Both sides of each branch are followed and merged. A value computed on a path that is not taken, or after
something has raised, means nothing and is never looked at.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from functools import partial
from typing import NoReturn

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Rule
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler.heap import Heap, Writes
from aswritten.compiler.merging import first_of
from aswritten.compiler.symbolic_values import Either, Value
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem
from aswritten.terms.evaluate import bounds_given
from aswritten.terms.intervals import Interval
from aswritten.terms.limits import MOST_QUESTIONS, meter
from aswritten.terms.sorted_rows import SortedRows
from aswritten.terms.terms import FALSE, TRUE, Term, and_, not_, or_, variable


class FollowsRefusal(UnsupportedError):
    """It reads what a refused statement would have made, so it says nothing new."""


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
    turned_away: Term = FALSE
    """Where an `assume` ends it before anything has failed. For a caller, this is among the failures."""
    doubts: list[tuple[Term, Problem]] = field(default_factory=list)
    """Conditions under which it leaves the provable Python. Each is among the failures too."""
    calls: list[tuple[Term, "CallEffects | Mark"]] = field(default_factory=list)
    """Its marks, and those of its calls that reach a rule or a mark, in order."""
    sorts: list[SortedRows] = field(default_factory=list)
    """The long sorts of the whole translation, which only the outermost call holds."""
    operations: int = 0
    reusable: bool = True


@dataclass
class Raise:
    """An exception inside a `try`."""

    condition: Term
    error: type[BaseException] | None
    """None if its class is not known."""
    state: Writes


class Path:
    def __init__(self, place: Place, heap: Heap) -> None:
        self.heap = heap
        self.tries: list[tuple[int, list[Raise]]] = []
        """Each `try` that is running, with the number of its callers."""
        self.domain = TRUE
        self.constants: dict[int, tuple[object, Value]] = {}
        """The globals that were read, by id, so that a large table is converted once."""
        self.refusals: list[Problem] | None = None
        """If this is a list, a refused statement is added to it, and the translation goes on."""
        self._questions = self._unknowns = 0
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

    def fail_if(self, condition: Term, error: type[BaseException] | None = None) -> None:
        if self.tries:
            depth, raises = self.tries[-1]
            here = and_(*(guard for guard, _ in self.callers[depth:]), self.guard, condition)
            raises += [Raise(here, error, self.heap.everything())] if here is not FALSE else []
        self.pass_on(condition)

    def pass_on(self, condition: Term) -> None:
        """Fail with an exception that any `try` knows of already."""
        self.outcome.failures.append(and_(self.guard, condition))
        if condition is TRUE:
            raise Raised

    def turn_away_if(self, condition: Term) -> None:
        outcome = self.outcome
        here = and_(self.guard, condition, not_(or_(*outcome.failures)))
        outcome.turned_away = or_(outcome.turned_away, here)

    def fail(self, error: type[BaseException] | None = None) -> NoReturn:
        self.fail_if(TRUE, error)
        raise Raised

    @property
    def reached(self) -> Term:
        """The guard, without the paths whose exception a `try` may yet catch."""
        return and_(self.guard, not_(or_(*self.outcome.failures))) if self.tries else self.guard

    def goes_on(self, condition: Term, construct: str, instead: str) -> bool:
        """Tell whether to unroll once more. If not, the prover must show that the condition is false here."""
        frames = [*self.callers, (self.guard, self.outcome)]
        context = [and_(guard, not_(or_(*outcome.failures))) for guard, outcome in frames]
        self._questions += 1
        if self._questions > MOST_QUESTIONS:
            raise LimitError(f"{construct} It is past the limit of {MOST_QUESTIONS} unrollings.", instead)
        if meter.can_hold is None:
            raise UnsupportedError(construct, "Load the solver, which decides how far to unroll it.")
        if meter.can_hold([self.domain, *context, condition]):
            return True
        for _, outcome in frames:
            outcome.reusable = False
        self.where(condition, partial(self._give_up, Problem(self.place, construct, instead)))
        return False

    def refuse_if(self, condition: Term, construct: str, instead: str) -> None:
        """For what is unsupported only on some inputs. The solver decides later whether there are any."""
        if and_(self.guard, condition) is FALSE:
            return
        if condition is TRUE:
            raise UnsupportedError(construct, instead)
        self._doubt(condition, Problem(self.place, construct, instead))

    def _doubt(self, condition: Term, problem: Problem) -> None:
        self.outcome.doubts.append((and_(self.guard, condition, not_(or_(*self.outcome.failures))), problem))
        self.pass_on(condition)

    def _give_up(self, problem: Problem) -> NoReturn:
        self._doubt(TRUE, problem)
        raise Raised

    def refuse_raising(self, since: int, construct: str, instead: str) -> None:
        """The failures from this one on lie in code of which CPython may run only a part."""
        failures = self.outcome.failures
        raising, failures[since:] = or_(*failures[since:]), []
        self.refuse_if(raising, construct, instead)

    def where(self, condition: Term, compute: Callable[[], Value]) -> Value | None:
        """Compute only where the condition holds. None if that is nowhere, or it always raises."""
        value, writes = self._side(condition, compute)
        self.heap.apply(condition, writes)
        return value

    def _side(self, condition: Term, compute: Callable[[], Value]) -> tuple[Value | None, Writes]:
        outer, value = self.guard, None
        self.guard = and_(outer, condition)
        self.heap.begin()
        try:
            value = None if self.guard is FALSE else compute()
        except Raised:
            pass
        finally:
            self.guard, writes = outer, self.heap.take_back()
        return value, writes

    def choose(self, cases: Iterable[tuple[Term, Callable[[], Value]]]) -> Value:
        """Exactly one of the conditions must hold."""
        results = [(condition, *self._side(condition, compute)) for condition, compute in cases]
        alive = [(condition, value) for condition, value, _ in results if value is not None]
        if not alive:
            raise Raised
        for condition, value, writes in results:
            if value is not None:
                self.heap.apply(condition if len(alive) > 1 else TRUE, writes)
        return first_of(alive)

    def unknown(self) -> Term:
        """A condition of which nothing is known."""
        self._unknowns += 1
        return variable(f"unknown {self._unknowns}", "bool")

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
        return self.if_reached(partial(self.each, compute, *values))

    def if_reached(self, compute: Callable[[], Value]) -> Value:
        """The branches that lead here may rule this case out, so a refusal waits for the solver."""
        refusals, self.refusals = self.refusals, None
        try:
            return compute()
        except (LimitError, FollowsRefusal):
            raise
        except UnsupportedError as error:
            self._give_up(error.at(self.place).problem)
        finally:
            self.refusals = refusals

    def bounds(self, term: Term) -> Interval:
        """Bounds on an integer here, given the branches that lead here."""
        own = bounds_given(term, [self.guard])
        given_callers = bounds_given(term, [self.guard, *(guard for guard, _ in self.callers)])
        if given_callers != own:
            for outcome in (self.outcome, *(outcome for _, outcome in self.callers)):
                outcome.reusable = False
        return given_callers
