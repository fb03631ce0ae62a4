"""Reads what the `__init__` of a simple class, a `__post_init__` or another method does to its object."""

import ast
import inspect
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from opcode import opmap
from pathlib import Path
from types import FunctionType

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place

_STORE = opmap["STORE_ATTR"]


@dataclass(frozen=True)
class Source:
    """Where an attribute gets its value."""

    method: FunctionType
    parameter: str | None
    """The parameter that it is a plain copy of, if any."""
    annotation: str | None
    taken: tuple[FunctionType, str] | None
    """The parameter that fills it, of the last `__init__` so far, with or without an annotation."""
    handed: tuple[FunctionType, ast.expr] | None = None
    """What a subclass passes for that parameter, if not one of its own."""


def attributes_set_by(methods: Iterable[FunctionType]) -> dict[str, Source]:
    found: dict[str, Source] = {}
    for method in methods:
        tree = _tree(method)
        rebound = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name) and _is_stored(each)}
        plain = set(_named_parameters(method)) - rebound
        found = {name: _handed_on(source, method, tree, plain) for name, source in found.items()}
        copies = {
            target: value.id
            for statement in tree.body
            for target, value in _assignments(statement)
            if isinstance(value, ast.Name) and value.id in plain
        }
        may_change = any(_may_change(method, each) for each in ast.walk(tree))
        annotations = {
            each.target: each.annotation for each in ast.walk(tree) if isinstance(each, ast.AnnAssign)
        }
        for target in sorted(_targets(method, tree), key=lambda each: (each.lineno, each.col_offset)):
            earlier = found.get(target.attr)
            annotation = ast.unparse(annotations[target]) if target in annotations else None
            annotation = annotation or (earlier.annotation if earlier else None)
            copied = copies.get(target)
            taken = (method, copied) if copied else None
            found[target.attr] = Source(method, None if earlier or may_change else copied, annotation, taken)
    return found


def set_later(classes: Iterable[type]) -> Iterator[tuple[str, Place]]:
    """Each attribute that an ordinary method or a setter of these classes assigns to, with the method."""
    for name, method in _storing(classes):
        if not name.startswith("__"):
            yield from ((each.attr, _place(method)) for each in _targets(method, _tree(method)))


def constants_stored(
    classes: Iterable[type], initialisers: Iterable[FunctionType]
) -> Iterator[tuple[str, object, Place]]:
    """Each constant that a method of these classes puts into an attribute, also by way of a base."""
    stores: list[tuple[str, FunctionType, ast.expr | None]] = []
    for _, method in _storing(classes):
        targets = set(_targets(method, tree := _tree(method)))
        pairs = (pair for node in ast.walk(tree) for pair in _assignments(node))
        stores += [(each.attr, method, value) for each, value in pairs if each in targets]
    for name, source in attributes_set_by(initialisers).items():
        stores += [(name, *source.handed)] if source.handed else []
        # Any other default is the field's own, and is checked as such.
        if source.taken and source.taken != (source.method, source.parameter):
            parameter = inspect.signature(source.taken[0]).parameters[source.taken[1]]
            if parameter.default is not parameter.empty:
                yield name, parameter.default, _place(source.taken[0])
    for name, method, value in stores:
        yield from ((name, each, _place(method)) for each in _constants(method, value))


def _constants(method: FunctionType, node: ast.expr | None) -> Iterator[object]:
    """The values that it can have without reading a variable, or calling anything but a class."""
    if isinstance(node, ast.IfExp):
        yield from (each for side in (node.body, node.orelse) for each in _constants(method, side))
    elif isinstance(node, ast.BoolOp):
        yield from _constants(method, node.values[-1])
    elif node:
        code, parts = method.__code__, list(ast.walk(node))
        own = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}

        def value(part: ast.expr) -> object:
            return eval(ast.unparse(part), method.__globals__, {})

        if own.isdisjoint(each.id for each in parts if isinstance(each, ast.Name)):
            with suppress(Exception):
                if all(isinstance(value(it.func), type) for it in parts[::-1] if isinstance(it, ast.Call)):
                    yield value(node)


def _storing(classes: Iterable[type]) -> Iterator[tuple[str, FunctionType]]:
    """The methods and setters that the author wrote and that assign to some attribute, by name."""
    for name, held in (each for cls in classes for each in vars(cls).items()):
        method = held.fset if isinstance(held, property) else held
        if not isinstance(method, FunctionType) or _STORE not in method.__code__.co_code[::2]:
            continue
        if not (name.startswith("__") and method.__code__.co_filename.startswith("<")):
            yield name, method


def _place(method: FunctionType) -> Place:
    return Place(Path(method.__code__.co_filename), method.__code__.co_firstlineno)


def _handed_on(source: Source, method: FunctionType, tree: ast.FunctionDef, plain: set[str]) -> Source:
    """The source of an inherited attribute, given what a subclass's `__init__` passes to that of its base."""
    if source.taken is None:
        return source
    base, parameter = source.taken
    calls = [each for each in ast.walk(tree) if isinstance(each, ast.Call)]
    calls = [each for each in calls if getattr(each.func, "attr", None) == "__init__"]
    # Another base may be called too, with other parameters.
    named = [
        each for each in calls if ast.unparse(each.func).split(".")[-2:] == base.__qualname__.split(".")[-2:]
    ]
    for call in named if calls[1:] else calls:
        ordered = [each for each in call.args if getattr(each, "id", None) != method.__code__.co_varnames[0]]
        given = dict(zip(_parameters(base), ordered)) | {
            each.arg: each.value for each in call.keywords if each.arg
        }
        match given.get(parameter):
            case ast.Name(id=name) if name in plain:
                if source.parameter and name in inspect.get_annotations(method):
                    source = replace(source, method=method, parameter=name)
                return replace(source, taken=(method, name))
            case ast.Starred() | None:
                pass
            case value:
                if any(getattr(each, "id", None) in _parameters(method) for each in ast.walk(value)):
                    source = replace(source, parameter=None)
                return replace(source, taken=None, handed=(method, value))
    return source


def only_validates(method: FunctionType, fields: Collection[str]) -> bool:
    """Whether it takes these fields, copies each to its object, and else at most raises."""
    sources = attributes_set_by([method])
    words = {getattr(each, "attr", None) or getattr(each, "id", None) for each in ast.walk(_tree(method))}
    copied = all(source.parameter == name for name, source in sources.items())
    same = set(sources) == set(fields) == set(_parameters(method))
    by_name = method.__code__.co_posonlyargcount <= 1
    return copied and same and by_name and not words & {"setattr", "__setattr__", "__dict__", "vars"}


def can_raise(method: FunctionType) -> bool:
    return any(isinstance(each, ast.Raise | ast.Assert) for each in ast.walk(_tree(method)))


def _may_change(method: FunctionType, node: ast.AST) -> bool:
    """Whether it hands the object to a function, or may change a part of it or of a parameter."""
    own = method.__code__.co_varnames[0]
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return getattr(node.value, "id", None) != own and _root(node) in (own, *_parameters(method))
    if not isinstance(node, ast.Call):
        return False
    arguments = [*node.args, *(each.value for each in node.keywords)]
    handed = any(getattr(each, "id", None) == own for each in arguments)
    is_method = not isinstance(node.func, ast.Name) and _root(node.func) in (own, *_parameters(method))
    return is_method or (handed and getattr(node.func, "attr", None) != "__init__")


def _root(node: ast.expr) -> str | None:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return getattr(node, "id", None)


def _named_parameters(method: FunctionType) -> tuple[str, ...]:
    """Those without a star. The annotation of any other is not the type of its value."""
    code = method.__code__
    return code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]


def _parameters(method: FunctionType) -> list[str]:
    return list(inspect.signature(method).parameters)[1:]


def _is_stored(node: ast.Name | ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store)


def _targets(method: FunctionType, tree: ast.FunctionDef) -> Iterator[ast.Attribute]:
    own = method.__code__.co_varnames[:1]
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and _is_stored(node) and getattr(node.value, "id", None) in own:
            yield node


def _assignments(statement: ast.AST) -> Iterator[tuple[ast.expr, ast.expr | None]]:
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
