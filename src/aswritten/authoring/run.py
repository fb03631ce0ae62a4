"""Runs a function in CPython, checking types and `require` at every call and return of a rule.

Replay, Hypothesis, worked examples and rulings all run rules through here, so they agree on what fails.
"""

import copy
import inspect
import operator
from collections.abc import Iterable, Mapping
from dataclasses import field
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Any

from aswritten.authoring.citations import Mark, passing
from aswritten.authoring.classes import is_frozen
from aswritten.authoring.declarations import Checked, Rule, innermost, watcher
from aswritten.authoring.memoised import forget_results
from aswritten.authoring.premises import UnmetPremiseError
from aswritten.authoring.readings import consulted, under
from aswritten.authoring.signatures import Function, Signature, place_of
from aswritten.authoring.values import fields_in, misfit
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place

_TOOLKIT = Path(__file__).parent


@dataclass
class Call:
    rule: Rule
    facts: dict[str, Any]
    depth: int
    """0 for a call made by the function that was run."""
    returned: bool = False
    value: Any = None
    passed: list["Mark | Call"] = field(default_factory=list)
    """The marks that it passed and the rules that it called itself or through plain helpers, in order."""


@dataclass(frozen=True)
class Failure:
    message: str
    place: Place


@dataclass
class Run:
    value: Any = None
    applies: bool = True
    """False where the facts do not meet the function's own `require` or `assume`."""
    failure: Failure | None = None
    calls: list[Call] = field(default_factory=list)
    """The rules that it called, in the order in which the calls began."""
    readings: list[Enum] = field(default_factory=list)
    """The readings that it consulted, each once."""
    passed: list[Mark | Call] = field(default_factory=list)
    """The function's own marks and calls, as in a `Call`."""

    @property
    def finished(self) -> bool:
        return self.applies and self.failure is None


class _BrokenContract(BaseException):
    """Not an Exception, so that an unproved rule cannot swallow it."""

    def __init__(self, message: str, place: Place) -> None:
        self.failure = Failure(message, place)


def run(checked: Checked, facts: Mapping[str, object], readings: Iterable[Enum] = ()) -> Run:
    return run_function(checked.body, checked.signature, facts, readings)


def run_function(
    function: Function, signature: Signature, facts: Mapping[str, object], readings: Iterable[Enum] = ()
) -> Run:
    """Run a function on these facts under these readings, and record the rules that it calls."""
    outcome = Run()
    asked: list[Enum] = []
    depth = 0

    def watch(rule: Rule, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        nonlocal depth
        bound = rule.signature.python.bind(*arguments, **keywords)
        bound.apply_defaults()
        call = Call(rule, _copied(dict(bound.arguments)), depth)
        outcome.calls.append(call)
        _check_facts(rule.body, rule.signature, bound.arguments)
        depth += 1
        if (callers := passing.get()) is not None:
            callers.append(call)
        inside = passing.set(call.passed)
        try:
            value = rule.body(*arguments, **keywords)
        except UnmetPremiseError as error:
            raise _BrokenContract(str(error), _place_of_error(error, rule.body)) from None
        finally:
            depth -= 1
            passing.reset(inside)
        call.returned, call.value = True, _copied(value)
        _check_result(rule.body, rule.signature, value)
        return value

    forget_results()
    watching, listening, marking = watcher.set(watch), consulted.set(asked), passing.set(outcome.passed)
    running = innermost.set(function)
    try:
        with under(*readings):
            # One by one, since two arguments are never the same object in a proof.
            everything = {name: _copied(value) for name, value in {**signature.defaults, **facts}.items()}
            _check_facts(function, signature, everything)
            bound = inspect.BoundArguments(signature.python, everything)
            outcome.value = function(*bound.args, **bound.kwargs)
            _check_result(function, signature, outcome.value)
    except _BrokenContract as broken:
        outcome.failure = broken.failure
    except BaseException as error:
        if is_interruption(error):
            raise
        if isinstance(error, UnmetPremiseError) and (error.code is function.__code__ or error.in_step):
            outcome.applies = False
        else:
            message = f"{type(error).__name__}: {error}".removesuffix(": ")
            outcome.failure = Failure(message, _place_of_error(error, function))
    finally:
        watcher.reset(watching)
        consulted.reset(listening)
        passing.reset(marking)
        innermost.reset(running)
    outcome.readings = list({type(each): each for each in asked}.values())
    return outcome


def _copied(value: Any) -> Any:
    """A value that shares nothing mutable with this one, so that a change spoils no other run or trace."""
    cls = type(value)
    if value is None or isinstance(value, (int, Enum, str, Fraction, frozenset)):
        return value
    if cls in (tuple, list):
        return cls(map(_copied, value))
    if cls is dict:
        return {key: _copied(each) for key, each in value.items()}
    if isinstance(value, dict | list | set):
        return copy.copy(value)
    if (fields := fields_in(value)) is None:
        return value
    copies = {name: _copied(each) for name, each in fields.items()}
    if is_frozen(cls) and all(map(operator.is_, copies.values(), fields.values())):
        return value
    if isinstance(value, tuple):
        return tuple.__new__(cls, copies.values())
    twin = copy.copy(value)
    for name, each in copies.items():
        object.__setattr__(twin, name, each)
    return twin


def is_interruption(error: BaseException) -> bool:
    """Ctrl-C, or the toolkit itself ending a run. Whatever else comes out, the function raised."""
    ours = type(error).__module__.startswith("aswritten.") and not isinstance(error, Exception)
    return ours or isinstance(error, KeyboardInterrupt)


def _check_facts(function: Function, signature: Signature, facts: Mapping[str, object]) -> None:
    for name, shape in signature.parameters.items():
        if why := misfit(shape, facts[name], name):
            raise _BrokenContract(f"in the call of {function.__name__}, {why}", place_of(function))


def _check_result(function: Function, signature: Signature, value: object) -> None:
    if why := misfit(signature.result, value, "result"):
        raise _BrokenContract(f"{function.__name__}'s {why}", place_of(function))


def _place_of_error(error: BaseException, function: Function) -> Place:
    """The innermost line that the author wrote."""
    import traceback

    library = Path(traceback.__file__).parent
    place = place_of(function)
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = Path(frame.f_code.co_filename)
        if file.is_absolute() and not any(file.is_relative_to(each) for each in (library, _TOOLKIT)):
            place = Place(file, line)
    return place
