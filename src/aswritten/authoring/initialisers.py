"""Reads what the `__init__` of a simple class, or a `__post_init__`, does to its object."""

import ast
import inspect
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from types import FunctionType

from aswritten.authoring.unsupported import UnsupportedError


@dataclass(frozen=True)
class Source:
    """Where an attribute gets its value."""

    method: FunctionType
    parameter: str | None
    """The parameter that it is a plain copy of, if any."""
    annotation: str | None


def attributes_set_by(methods: Iterable[FunctionType]) -> dict[str, Source]:
    found: dict[str, Source] = {}
    for method in methods:
        tree = _tree(method)
        rebound = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name) and _is_stored(each)}
        copies = {
            target: value.id
            for statement in tree.body
            for target, value in _assignments(statement)
            if isinstance(value, ast.Name) and value.id in _parameters(method) and value.id not in rebound
        }
        if any(_may_change(method, each) for each in ast.walk(tree)):
            copies = {}
        annotations = {
            each.target: each.annotation for each in ast.walk(tree) if isinstance(each, ast.AnnAssign)
        }
        for target in sorted(_targets(method, tree), key=lambda each: (each.lineno, each.col_offset)):
            earlier = found.get(target.attr)
            annotation = ast.unparse(annotations[target]) if target in annotations else None
            annotation = annotation or (earlier.annotation if earlier else None)
            found[target.attr] = Source(method, None if earlier else copies.get(target), annotation)
    return found


def only_validates(method: FunctionType, fields: Collection[str]) -> bool:
    """Whether it takes these fields, copies each to its object, and else at most raises."""
    sources = attributes_set_by([method])
    words = {getattr(each, "attr", None) or getattr(each, "id", None) for each in ast.walk(_tree(method))}
    copied = all(source.parameter == name for name, source in sources.items())
    same = set(sources) == set(fields) == set(_parameters(method))
    return copied and same and not words & {"setattr", "__setattr__", "__dict__", "vars"}


def can_raise(method: FunctionType) -> bool:
    return any(isinstance(each, ast.Raise | ast.Assert) for each in ast.walk(_tree(method)))


def _may_change(method: FunctionType, node: ast.AST) -> bool:
    """Whether it hands the object to a function, or calls a method of it or of a parameter."""
    if not isinstance(node, ast.Call):
        return False
    own, subject = method.__code__.co_varnames[0], node.func
    while isinstance(subject, ast.Attribute | ast.Subscript):
        subject = subject.value
    handed = any(getattr(each, "id", None) == own for each in node.args)
    is_method = subject is not node.func and getattr(subject, "id", None) in (own, *_parameters(method))
    return is_method or (handed and getattr(node.func, "attr", None) != "__init__")


def _parameters(method: FunctionType) -> list[str]:
    return list(inspect.signature(method).parameters)[1:]


def _is_stored(node: ast.Name | ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store)


def _targets(method: FunctionType, tree: ast.FunctionDef) -> Iterator[ast.Attribute]:
    own = method.__code__.co_varnames[:1]
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and _is_stored(node) and getattr(node.value, "id", None) in own:
            yield node


def _assignments(statement: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr | None]]:
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
            if not any(isinstance(each, ast.Starred) for each in (*targets, *values)):
                yield from zip(targets, values)
        case ast.Assign():
            yield from ((target, statement.value) for target in statement.targets)
        case ast.AnnAssign():
            yield statement.target, statement.value


def _tree(method: FunctionType) -> ast.FunctionDef:
    code, loader = method.__code__, method.__globals__.get("__loader__")
    text = getattr(loader, "text", None) if getattr(loader, "path", None) == code.co_filename else None
    try:
        lines = text.splitlines(keepends=True) if isinstance(text, str) else inspect.findsource(code)[0]
        block = "".join(inspect.getblock(lines[code.co_firstlineno - 1 :]))
        # Indenting under an `if` keeps working where a string's later lines stand further left.
        module = ast.parse(f"if 1:\n{block}" if block[:1].isspace() else block)
        return next(each for each in ast.walk(module) if isinstance(each, ast.FunctionDef))
    except (OSError, SyntaxError, StopIteration):
        raise UnsupportedError(
            f"The source of {method.__qualname__} is missing.", "Write it as a plain `def` in a file."
        ) from None
