"""Finds all that is refused in a rule or claim, once something is. It gives no verdict."""

import dataclasses
import inspect
from contextlib import suppress
from dataclasses import replace
from typing import Any

from aswritten.authoring import input_types
from aswritten.authoring.annotations import parameter_hint
from aswritten.authoring.declarations import Checked, Claim, Rule, rule_of
from aswritten.authoring.shapes import AnyShape, SequenceShape, Shape
from aswritten.authoring.signatures import Function, Signature
from aswritten.authoring.type_hints import shape_of
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.compiler.program import diagnose
from aswritten.compiler.statements import Role
from aswritten.problems import Problem
from aswritten.prover import findings

_STAND_IN_LENGTH = 2


def refusals_of(subject: Checked, first: UnsupportedError) -> tuple[Problem, ...]:
    """Return the refusals of its signature, and then one for each line of a body, the given one first."""
    found = [first.at(subject.place).problem, *first.others]
    if isinstance(first, LimitError) or (isinstance(subject, Rule) and subject.unproved is not None):
        return tuple(found)
    machine = subject.machine if isinstance(subject, Claim) else None
    parts = [subject.body, *([machine.start, *machine.steps] if machine else [])]
    parts = parts[1:] if isinstance(subject, Claim) and subject.kind == "procedure" else parts
    for function in parts:
        rule = rule_of(function)
        is_rule = bool(rule) or (function is subject.body and isinstance(subject, Rule))
        for problem in _in_body(rule.body if rule else function, "rule" if is_rule else "claim"):
            found += [] if any(each.place == problem.place for each in found) else [problem]
    return tuple(found)


def _in_body(function: Function, role: Role) -> list[Problem]:
    found: list[Problem] = []
    # What follows a refused statement runs on guesses, so it may go wrong in any way.
    with suppress(Exception):
        program = diagnose(function, _lenient_signature(function), role, found)
        found += findings.open_doubts(program)
    return sorted(found, key=lambda each: (each.place.file, each.place.line) if each.place else ())


def _lenient_signature(function: Function) -> Signature:
    """Parameters whose types are refused are left out, and a missing length is made up."""
    python, shapes = inspect.signature(function), {}
    for name in python.parameters:
        with suppress(UnsupportedError, KeyError):
            shape = _with_lengths(shape_of(parameter_hint(function, name)))
            if not any(input_types.refusals(shape, function, name)):
                shapes[name] = shape
    return Signature(shapes, {}, AnyShape(), python, {})


def _with_lengths(part: Any) -> Any:
    if type(part) is tuple:
        return tuple(map(_with_lengths, part))
    if not isinstance(part, Shape):
        return part
    if isinstance(part, SequenceShape) and part.longest is None:
        part = replace(part, longest=max(part.shortest, _STAND_IN_LENGTH))
    return replace(
        part, **{each.name: _with_lengths(getattr(part, each.name)) for each in dataclasses.fields(part)}
    )
