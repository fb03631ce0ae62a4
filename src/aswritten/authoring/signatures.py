"""A function's signature: the shapes of its parameters and its result, and its defaults."""

import inspect
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aswritten.authoring.annotations import parameter_hint
from aswritten.authoring.shapes import (
    AnyShape,
    BoolShape,
    RecordShape,
    SequenceShape,
    Shape,
    exact_defaults,
    walk,
)
from aswritten.authoring.type_hints import shape_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import misfit
from aswritten.problems import Place

Function = Callable[..., Any]


@dataclass(frozen=True)
class Signature:
    parameters: Mapping[str, Shape]
    defaults: Mapping[str, object]
    """Each is of exactly its type: a default of 6 for a Fraction is Fraction(6)."""
    result: Shape
    """A claim's is bool."""
    python: inspect.Signature
    loose_defaults: Mapping[str, object]
    """The defaults as written, where they are of a subtype."""


def place_of(function: Function) -> Place:
    code = inspect.unwrap(function).__code__
    return Place(Path(code.co_filename), code.co_firstlineno)


def signature_of(function: Function, *, with_result: bool) -> Signature:
    """Read a function's annotations and defaults. Raises UnsupportedError for what cannot be proved."""
    try:
        return _signature(function, with_result)
    except UnsupportedError as error:
        raise error.at(_definition_line(function)) from None


def _definition_line(function: Function) -> Place:
    """The line of `def`, which a function's code does not know if it has decorators."""
    first = place_of(function)
    try:
        lines, _ = inspect.getsourcelines(function)
    except OSError:
        return first
    offset = next((n for n, line in enumerate(lines) if line.lstrip().startswith("def ")), 0)
    return Place(first.file, first.line + offset)


def _signature(function: Function, with_result: bool) -> Signature:
    python = inspect.signature(function)
    hints = inspect.get_annotations(function)
    name = function.__name__
    wanted = [*python.parameters, *(["return"] if with_result else [])]
    if missing := ["its result" if key == "return" else f"`{key}`" for key in wanted if key not in hints]:
        raise UnsupportedError(
            f"{name} has no type annotation for {' and '.join(missing)}.",
            f"Annotate each, as in `def {name}(count: int) -> bool`.",
        )
    parameters, defaults = {}, {}
    for parameter in python.parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise UnsupportedError(f"{name} takes any number of arguments.", "Name each, or take a tuple.")
        parameters[parameter.name] = shape = shape_of(parameter_hint(function, parameter.name))
        if parameter.default is not parameter.empty:
            defaults[parameter.name] = parameter.default
    for key, shape in parameters.items():
        need_bounded_lengths(shape, f"`{key}` of {name}")
    result = shape_of(parameter_hint(function, "return")) if with_result else BoolShape()
    records = [
        each
        for shape in (*parameters.values(), result)
        for each in walk(shape)
        if isinstance(each, RecordShape)
    ]
    _need_fitting_defaults(parameters, defaults, "")
    for record in records:
        _need_fitting_defaults(
            dict(record.fields), {**record.defaults, **record.loose_defaults}, f"{record.cls.__name__}."
        )
    exact, loose = exact_defaults(parameters, defaults)
    return Signature(parameters, exact, result, python, loose)


def _need_fitting_defaults(shapes: Mapping[str, Shape], defaults: Mapping[str, object], prefix: str) -> None:
    for name, default in defaults.items():
        if why := misfit(shapes[name], default, f"The default of `{prefix}{name}`"):
            raise UnsupportedError(f"{why}.", "Change the default, or widen the type.")


def need_bounded_lengths(shape: Shape, subject: str) -> None:
    if any(isinstance(part, AnyShape) or getattr(part, "floats", False) for part in walk(shape)):
        raise UnsupportedError(f"{subject} holds a float, or a value of any type.", "Declare an exact type.")
    if any(isinstance(part, SequenceShape) and issubclass(part.cls, Set | Mapping) for part in walk(shape)):
        raise UnsupportedError(f"{subject} holds a set or dict with any keys.", "List them in a Literal.")
    if any(isinstance(part, SequenceShape) and part.longest is None for part in walk(shape)):
        raise UnsupportedError(
            f"{subject} holds a tuple of any length.", "Bound it: Annotated[tuple[T, ...], MaxLen(6)]."
        )
