"""Builds records as their classes do, and asks a record's class whether it accepts its fields."""

import dataclasses
import inspect
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from aswritten.authoring.classes import (
    cached,
    fields_of,
    is_named_tuple,
    post_init_of,
    validator_of,
    written_method,
)
from aswritten.authoring.shapes import Shape
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler import contracts
from aswritten.compiler.heap import snapshot
from aswritten.compiler.merging import first_of
from aswritten.compiler.paths import Path
from aswritten.compiler.special_methods import has_any
from aswritten.compiler.symbolic_values import (
    NONE,
    UNBOUND,
    Known,
    Record,
    Unreadable,
    Value,
    class_of,
    fixed,
    is_none,
    lift,
    options_of,
    record,
)
from aswritten.terms.terms import FALSE, Term, and_, not_, or_

_signature = cached(inspect.signature)
_CHECKS = Unreadable("A check of a record's fields changes an object.", "Let it only raise.")
_ONLY_NAME = Unreadable("Of a dataclass's field, only `.name` can be proved.", "Use a constant table.")


_OTHER_PARTS = [name for name in dataclasses.Field.__slots__ if name != "name"]
_Field = dataclasses.make_dataclass("Field", ["name", *_OTHER_PARTS], frozen=True)


def construct(path: Path, cls: type[Any], arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    names = fields_of(cls)
    if inspect.isabstract(cls):
        path.fail(TypeError)
    if is_named_tuple(cls) or dataclasses.is_dataclass(cls):
        made = path.heap.adopt(record(cls, _fields(path, cls, arguments, keywords)))
        if method := post_init_of(cls):
            path.call(Known(method), [made], {})
    elif method := written_method(cls, "__init__"):
        made = path.heap.adopt(Record(cls, (UNBOUND,) * len(names)))
        path.fail_if(not_(is_none(path.call(Known(method), [made, *arguments], keywords))), TypeError)
    else:
        made = path.fail(TypeError) if arguments or keywords else Record(cls, ())
    if isinstance(made, Record) and any(each == UNBOUND for it in made.fields for _, each in options_of(it)):
        path.heap.write(made, Record(cls, tuple(map(partial(_surely_set, path, cls), names, made.fields))))
    return made


def _surely_set(path: Path, cls: type, name: str, value: Value) -> Value:
    unset = or_(*(guard for guard, each in options_of(value) if each == UNBOUND))
    path.refuse_if(unset, f"{cls.__name__}.{name} can be left unset.", "Give it a value on every path.")
    return first_of([option for option in options_of(value) if option[1] != UNBOUND])


def _fields(
    path: Path, cls: type[Any], arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> list[Value]:
    signature = _signature(cls)
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError:
        path.fail(TypeError)
    declared = {} if is_named_tuple(cls) else {each.name: each for each in dataclasses.fields(cls)}

    def default(name: str) -> Value:
        if (
            factory := getattr(declared.get(name), "default_factory", dataclasses.MISSING)
        ) is not dataclasses.MISSING:
            return path.call(lift(factory), [], {})
        value = signature.parameters[name].default if name in signature.parameters else declared[name].default
        return UNBOUND if value is dataclasses.MISSING else lift(value)

    return [given[name] if name in given else default(name) for name in fields_of(cls)]


def replaced(path: Path, original: Value, /, **changes: Value) -> Value:
    """`dataclasses.replace`, which builds the record anew."""

    def rebuilt(option: Value) -> Value:
        if not (isinstance(option, Record) and dataclasses.is_dataclass(option.cls)):
            path.fail(TypeError)
        declared = zip(dataclasses.fields(option.cls), option.fields)
        kept = {field.name: value for field, value in declared if field.init}
        if not changes.keys() <= kept.keys():
            path.fail()
        return construct(path, option.cls, [], kept | changes)

    return path.each(rebuilt, original)


def declared_fields(path: Path, subject: Value, /) -> Value:
    """`dataclasses.fields`. Of each field only the name can be read."""

    def of_one(option: Value) -> Value:
        cls = option.object if isinstance(option, Known) else class_of(option)
        if not dataclasses.is_dataclass(cls):
            path.fail(TypeError)
        return fixed(
            Record(_Field, (lift(each.name), *[_ONLY_NAME] * len(_OTHER_PARTS)))
            for each in dataclasses.fields(cls)
        )

    return path.each(of_one, subject)


def rejected(path: Path, shape: Shape, value: Value) -> Term:
    """Where a record within the value has fields on which its class would raise."""
    if not has_any(value, ("__post_init__", "__init__")):
        return FALSE
    outcome = path.outcome
    failures, doubts, calls = len(outcome.failures), len(outcome.doubts), len(outcome.calls)
    tries, path.tries = path.tries, []
    try:
        with path.heap.sealed(_CHECKS):
            for guard, each in contracts.validated(shape, snapshot(value)):
                path.where(guard, partial(_validate, path, each))
    finally:
        path.tries = tries
    if len(outcome.calls) > calls:
        raise UnsupportedError("A check of a record's fields calls a rule.", "Call a plain function there.")
    raising, outcome.failures[failures:] = or_(*outcome.failures[failures:]), []
    # What could not be followed must stay among the inputs, or its refusal would be lost.
    unknown = or_(*(doubt for doubt, _ in outcome.doubts[doubts:]))
    path.pass_on(unknown)
    return and_(raising, not_(unknown))


def _validate(path: Path, subject: Record) -> Value:
    if dataclasses.is_dataclass(subject.cls):
        path.call(Known(validator_of(subject.cls)), [subject], {})
    else:
        construct(path, subject.cls, [], dict(zip(fields_of(subject.cls), subject.fields)))
    return NONE
