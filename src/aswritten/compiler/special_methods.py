"""The special methods that an author wrote, called as Python's operators call them."""

import ast
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from types import FunctionType

from aswritten.authoring.classes import written_method
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.heap import parts_of, reachable
from aswritten.compiler.paths import Path
from aswritten.compiler.symbolic_values import (
    Items,
    Known,
    Member,
    Record,
    Truth,
    Unreadable,
    Value,
    class_of,
)
from aswritten.terms.terms import FALSE, TRUE, Term

NOT_IMPLEMENTED = Known(NotImplemented)
ORDER = ("__lt__", "__le__", "__gt__", "__ge__")
_OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "floordiv",
    ast.Div: "truediv",
    ast.Mod: "mod",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}
_ONLY_ANSWER = "Let it only return a bool, or NotImplemented for another class."
_EFFECTS = Unreadable("A special method changes an object.", _ONLY_ANSWER)

running: ContextVar[Path] = ContextVar("running")
"""The translation at hand. Equality and truth are asked for in too many places to be handed it."""


def written(value: Value, name: str) -> FunctionType | None:
    return written_method(value.cls, name) if isinstance(value, Record | Member | Items) else None


def has_any(value: Value, names: Sequence[str]) -> bool:
    """Whether the value, or one within it, has one of these methods from its author."""
    return any(written(value, name) for name in names) or any(
        has_any(part, names) for part in parts_of(value)
    )


def call(path: Path, owner: Value, name: str, *arguments: Value) -> Value | None:
    """The method's result; None if the author wrote no such method."""
    method = written(owner, name)
    return method and path.call(Known(method), [owner, *arguments], {})


def first_answer(
    path: Path, attempts: Sequence[Callable[[], Value | None]], otherwise: Callable[[], Value]
) -> Value:
    """The first result that is not NotImplemented."""
    if not attempts:
        return otherwise()
    rest = partial(first_answer, path, attempts[1:], otherwise)
    return path.each(
        lambda each: rest() if each == NOT_IMPLEMENTED else each, attempts[0]() or NOT_IMPLEMENTED
    )


def reflects(value: Value, operator: ast.operator) -> bool:
    """Whether its author gave it a method for standing on the right of this operator."""
    return bool(written(value, f"__r{_OPERATORS.get(type(operator))}__"))


def binary(path: Path, operator: ast.operator, a: Value, b: Value) -> Value | None:
    """An arithmetic operator; None if neither side has a method for it."""
    name = _OPERATORS.get(type(operator))
    forward, reflected = f"__{name}__", f"__r{name}__"
    if not (written(a, forward) or written(b, reflected)):
        return None
    attempts = [partial(call, path, a, forward, b)]
    if class_of(a) is not class_of(b):
        overrides = issubclass(class_of(b), class_of(a)) and written(b, reflected) is not written(
            a, reflected
        )
        attempts.insert(0 if overrides else 1, partial(call, path, b, reflected, a))

    def unanswered() -> Value:
        if not all(isinstance(each, Record | Member) for each in (a, b)):
            # A list or a text would now try its own way.
            path.refuse_if(TRUE, "An operator gives NotImplemented.", "Raise TypeError.")
        path.fail(TypeError)

    return first_answer(path, attempts, unanswered)


def iterator(path: Path, owner: Value) -> Value | None:
    """What `__iter__` gives; None for a value that is not iterated by its author's methods."""
    if written(owner, "__iter__") and not reachable([owner]):
        return call(path, owner, "__iter__")
    if written(owner, "__iter__") or written(owner, "__getitem__"):
        raise UnsupportedError(f"This {class_of(owner).__name__} is iterated.", "Iterate over its field.")
    return None


def question(ask: Callable[[Path], Value]) -> Term:
    """Ask methods that CPython may call once, often or never. They must give a bool, and do nothing else."""
    path = running.get()
    failures, calls = len(path.outcome.failures), len(path.outcome.calls)
    with path.heap.sealed(_EFFECTS):
        answer = path.where(TRUE, partial(ask, path))
    path.refuse_raising(failures, "A special method can raise.", _ONLY_ANSWER)
    if len(path.outcome.calls) > calls:
        raise UnsupportedError("A special method calls a rule.", "Call the rule outside it.")
    return as_bool(answer) if answer else FALSE


def as_bool(answer: Value) -> Term:
    if not isinstance(answer, Truth):
        raise UnsupportedError("A special method gives something other than a bool.", "Wrap it in bool(…).")
    return answer.term
