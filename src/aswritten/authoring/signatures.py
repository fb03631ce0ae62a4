"""A function's signature: the shapes of its parameters and its result, and its defaults."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from aswritten.authoring.annotations import parameter_hint
from aswritten.authoring.input_types import refusals
from aswritten.authoring.shapes import (
    BoolShape,
    IntShape,
    RecordShape,
    Shape,
    exact_defaults,
    walk,
)
from aswritten.authoring.type_hints import result_shape_of, shape_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import misfit
from aswritten.light_dataclass import dataclass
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
    refused, shapes, defaults = [], {}, {}
    if missing := ["its result" if key == "return" else f"`{key}`" for key in wanted if key not in hints]:
        refused.append(
            UnsupportedError(
                f"{name} has no type annotation for {' and '.join(missing)}.",
                f"Annotate each, as in `def {name}(count: int) -> bool`.",
            )
        )
    for parameter in python.parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            remedy = f"Name each, or write `{parameter.name}: Annotated[tuple[int, ...], MaxLen(6)]`."
            refused.append(UnsupportedError(f"{name} takes any number of arguments.", remedy))
        if parameter.default is not parameter.empty:
            defaults[parameter.name] = parameter.default
    for key in filter(hints.__contains__, wanted):
        try:
            shapes[key] = (result_shape_of if key == "return" else shape_of)(parameter_hint(function, key))
            refused += refusals(shapes[key], function, key) if key != "return" else ()
        except UnsupportedError as error:
            refused.append(error)
    within = {key: list(walk(shape)) for key, shape in shapes.items()}
    for key, parts in within.items():
        numbers = (each for each in parts if isinstance(each, IntShape) and key != "return")
        if any(each.dice and each.dice.explodes and not each.holds(each.dice) for each in numbers):
            cause = f"The bounds of `{key}` leave out some sums of its exploding dice."
            refused.append(UnsupportedError(cause, "Drop the bounds, and cap the roll in the rule."))
        for read in (read for each in parts if each.decided for read in each.decided.reads):
            if key != "return" and (read == key or read not in python.parameters):
                cause = f"The Dice.of of `{key}` reads `{read}`, which is no other parameter of {name}."
                refused.append(UnsupportedError(cause, "Name its function's parameters after the facts."))
    _refuse_all(function, refused)
    result = shapes.pop("return", BoolShape())
    parameters = shapes
    records = {id(each): each for parts in within.values() for each in parts if isinstance(each, RecordShape)}
    _need_fitting_defaults(parameters, defaults, "")
    for record in records.values():
        _need_fitting_defaults(
            dict(record.fields), {**record.defaults, **record.loose_defaults}, f"{record.cls.__name__}."
        )
    exact, loose = exact_defaults(parameters, defaults)
    return Signature(parameters, exact, result, python, loose)


def _need_fitting_defaults(shapes: Mapping[str, Shape], defaults: Mapping[str, object], prefix: str) -> None:
    for name, default in defaults.items():
        if why := misfit(shapes[name], default, f"The default of `{prefix}{name}`"):
            raise UnsupportedError(f"{why}.", "Change the default, or widen the type.")


def need_provable_state(shape: Shape, start: Function) -> None:
    """A machine's state is what its start returns, and is the input of each step."""
    _refuse_all(start, list(refusals(shape, start, "return")))


def _refuse_all(function: Function, refused: Sequence[UnsupportedError]) -> None:
    if refused:
        line = _definition_line(function)
        refused[0].others = list(dict.fromkeys(each.at(line).problem for each in refused))[1:]
        raise refused[0]
