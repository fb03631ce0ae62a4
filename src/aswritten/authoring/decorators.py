"""The decorators that authors import, with `machine` and `procedure`."""

import dis
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from functools import wraps
from traceback import walk_stack
from types import FrameType, FunctionType
from typing import Any, NamedTuple, TypeVar, cast, overload

from aswritten.authoring.declarations import (
    CODE_FOLDERS,
    RECORD,
    Claim,
    ClaimKind,
    Declaration,
    Machine,
    Permits,
    Procedure,
    Question,
    Rule,
    callee_of,
    innermost,
    place_in,
    question_of,
    rule_of,
    watcher,
)
from aswritten.authoring.premises import mark_as_step
from aswritten.authoring.signatures import Function
from aswritten.problems import Place

F = TypeVar("F", bound=Callable[..., Any])
Q = TypeVar("Q", bound=type[Enum])


def rule(
    *paragraphs: str,
    unproved: str | None = None,
    permits: Collection[object] | Mapping[str, Collection[object]] | None = None,
    replaces: Function | None = None,
) -> Callable[[F], F]:
    """Mark a function as a rule that rests on these paragraphs. `permits` lists the results that mean yes.

    In an event's module, `replaces` names the book's rule that it stands in for.
    """
    _need_ids("rule", paragraphs)
    replaced = rule_of(replaces)
    if replaces is not None and (replaced is None or replaced.replaces):
        name = getattr(replaces, "__name__", repr(replaces))
        raise TypeError(f"replaces= takes a @rule function of the book, and {name} is not one")
    inherited = replaced.permits if replaced else None
    permitting = inherited if permits is None else _permits(permits)
    origin = _origin(sys._getframe(1))

    def decorate(body: F) -> F:
        _need_function("@rule", body)

        @wraps(body)
        def function(*arguments: Any, **keywords: Any) -> Any:
            watching, called = watcher.get(), callee_of(declared, innermost.get())
            token = innermost.set(called.body)
            try:
                if watching:
                    return watching(called, arguments, keywords)
                return called.body(*arguments, **keywords)
            finally:
                innermost.reset(token)

        name = replaced.short_name if replaced else body.__name__
        declared = Rule(
            name,
            origin.name,
            origin.place,
            body,
            function,
            paragraphs,
            unproved,
            permitting,
            "rule",
            replaced,
        )
        _record(origin, function, declared)
        return cast(F, function)

    return decorate


def question(*paragraphs: str) -> Callable[[Q], Q]:
    """Mark an Enum as the readings that these paragraphs allow. The first is the default."""
    _need_ids("question", paragraphs)
    origin = _origin(sys._getframe(1))

    def decorate(readings: Q) -> Q:
        if not (isinstance(readings, type) and issubclass(readings, Enum) and len(readings) >= 2):
            raise TypeError(f"@question needs an Enum with two readings or more, not {readings!r}")
        _record(
            origin, readings, Question(readings.__name__, origin.name, origin.place, readings, paragraphs)
        )
        return readings

    return decorate


def invariant(claim: F) -> F:
    """Claim that the function is true for every input, under every reading."""
    return _claim(sys._getframe(1), "invariant")(claim)


@overload
def possible(subject: Machine, /) -> Callable[[F], F]: ...
@overload
def possible(subject: F, /) -> F: ...
def possible(subject: Any, /) -> Any:
    """Claim that the function is true for some input; or, given a machine, that some play gets there."""
    if isinstance(subject, Machine):
        return _claim(sys._getframe(1), "possible", subject)
    return _claim(sys._getframe(1), "possible")(subject)


def chance(*, at_least: Fraction | float = 0, at_most: Fraction | float = 1) -> Callable[[F], F]:
    """Claim that the chance of its dice making the function true is in bounds, whatever the other facts."""
    example = "as in @chance(at_least=Fraction(1, 2))"
    if not all(type(each) in (int, float, Fraction) and 0 <= each <= 1 for each in (at_least, at_most)):
        raise ValueError(f"@chance takes bounds from 0 to 1, {example}, not {at_least!r} and {at_most!r}")
    # A float means the decimal that was written.
    least, most = Fraction(str(at_least)), Fraction(str(at_most))
    if least > most or most - least == 1:
        raise ValueError(f"@chance needs bounds that some chances meet and others miss, {example}")
    return _claim(sys._getframe(1), "chance", bounds=(least, most))


def always(machine: Machine, /, *, given: Sequence[Function] = ()) -> Callable[[F], F]:
    """Claim that the function is true of every reachable state or, with two parameters, of every step."""
    if not isinstance(machine, Machine):
        raise TypeError(
            f"@always needs what machine() or procedure() returns, as in @always(fight), not {machine!r}"
        )
    lemmas = []
    for function in given:
        lemma = getattr(function, RECORD, None)
        if not (isinstance(lemma, Claim) and lemma.kind == "always" and lemma.machine is machine):
            name = getattr(function, "__name__", function)
            raise TypeError(f"given= takes @always claims of the same machine, and {name} is not one")
        lemmas.append(lemma)
    return _claim(sys._getframe(1), "always", machine, tuple(lemmas))


def machine(
    *,
    start: Function,
    steps: Sequence[Function],
    until: Function | None = None,
    readings: Sequence[Enum] = (),
) -> Machine:
    """A play of any length: `start` gives the first state, then any available step gives the next."""
    made = Machine(start, tuple(steps), tuple(readings), place_in(sys._getframe(1)), until)
    _need_parts("machine()", made)
    return made


def procedure(
    *paragraphs: str,
    start: Function,
    steps: Sequence[Function],
    until: Function | None = None,
    readings: Sequence[Enum] = (),
) -> Procedure:
    """A machine that rests on these paragraphs, and is named by the variable that it is assigned to."""
    if not all(isinstance(each, str) for each in paragraphs):
        raise TypeError('procedure() takes paragraph ids first: procedure("book:heading.1", start=...)')
    frame = sys._getframe(1)
    origin, name = _origin(frame), _assigned_name(frame)
    made = Procedure(name, origin.name, origin.place, start, tuple(steps), tuple(readings), until, paragraphs)
    _need_parts("procedure()", made)
    names = [part.__name__ for part in (start, *made.steps, until) if part]
    if twice := next((each for each in names if names.count(each) > 1), None):
        raise ValueError(f"Two steps are called {twice}. Players choose a step by its name, so rename one")
    for function in (start, *made.steps):
        if not rule_of(function):
            mark_as_step(function, made)
    _record(origin, made, made)
    return made


def _assigned_name(frame: FrameType) -> str:
    """The variable that receives the result of the call that this frame is making."""
    later = (each for each in dis.get_instructions(frame.f_code) if each.offset > frame.f_lasti)
    store = next(each for each in later if each.opname != "EXTENDED_ARG")
    if not store.opname.startswith(("STORE_NAME", "STORE_GLOBAL", "STORE_FAST", "STORE_DEREF")):
        raise TypeError("A procedure needs a name. Assign it to a variable: race = procedure(...)")
    return str(store.argval if isinstance(store.argval, str) else store.argval[0])


def _need_parts(user: str, made: Machine) -> None:
    readings = made.readings
    for function in (made.start, *made.steps, *([] if made.until is None else [made.until])):
        _need_function(user, function)
    if not made.steps:
        raise ValueError(f"{user} needs at least one function in steps=")
    if any(question_of(type(each)) is None for each in readings):
        raise TypeError(f"readings= takes members of @question Enums, not {readings!r}")
    if len({type(each) for each in readings}) < len(readings):
        raise ValueError("readings= names two readings of one question; choose one")


def _claim(
    frame: FrameType,
    kind: ClaimKind,
    subject: Machine | None = None,
    given: tuple[Claim, ...] = (),
    bounds: tuple[Fraction, Fraction] | None = None,
) -> Callable[[F], F]:
    def decorate(body: F) -> F:
        origin = _origin(frame, is_claim=True)
        _need_function(f"@{kind}", body)
        if rule_of(body):
            raise TypeError(f"{body.__name__} is a rule and a claim at once; let a claim call the rule")
        claim = Claim(body.__name__, origin.name, origin.place, body, kind, subject, given, bounds)
        _record(origin, body, claim)
        return body

    return decorate


class _Origin(NamedTuple):
    module: dict[str, Any]
    name: str
    place: Place


def _origin(frame: FrameType, *, is_claim: bool = False) -> _Origin:
    """The module whose import declares something, also where a helper in another file applies the decorator.

    A claim in a module outside rules/ and proofs/ belongs to the module there that imports it.
    """
    running = [each for each, _ in walk_stack(frame) if each.f_code.co_name == "<module>"]
    running = [each for each in running if "__loader__" in each.f_globals]
    in_book = [
        each for each in running if str(each.f_globals.get("__name__")).partition(".")[0] in CODE_FOLDERS
    ]
    # Outside an import, as in a test's function, the innermost module is only the program that is running.
    imported = [each for each in running[:1] if each.f_globals.get("__name__") != "__main__"]
    owner = [*(in_book if is_claim else ()), *imported, frame][0]
    place = place_in(frame if frame.f_globals is owner.f_globals else owner)
    return _Origin(owner.f_globals, str(owner.f_globals.get("__name__", "")), place)


def _record(origin: _Origin, subject: object, declared: Declaration) -> None:
    setattr(subject, RECORD, declared)
    origin.module.setdefault(RECORD, []).append(declared)


def _permits(written: object) -> Permits:
    field, results = None, written
    if isinstance(written, Mapping) and len(written) == 1:
        [(field, results)] = written.items()
    if not (
        isinstance(results, list | tuple | set | frozenset) and results and isinstance(field, str | None)
    ):
        raise TypeError(
            "permits= takes a list of results, as in [Jump.ALLOWED], or one field of a record with its list, "
            f'as in {{"verdict": [Jump.ALLOWED]}}, not {written!r}'
        )
    return Permits(tuple(results), field)


def _need_ids(decorator: str, paragraphs: tuple[object, ...]) -> None:
    for paragraph in paragraphs:
        if not isinstance(paragraph, str):
            raise TypeError(f'@{decorator} takes paragraph ids in brackets: @{decorator}("book:heading.1")')


def _need_function(user: str, function: object) -> None:
    if not isinstance(function, FunctionType):
        raise TypeError(f"{user} needs a plain function with no other decorator, not {function!r}")
