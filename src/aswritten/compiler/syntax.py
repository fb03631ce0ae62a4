"""Finds the syntax tree of a function, and makes sure that it is the code that CPython runs."""

import ast
import builtins
import inspect
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType

from aswritten.authoring.annotations import compile_module
from aswritten.authoring.declarations import always, invariant, possible, rule
from aswritten.authoring.signatures import place_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.problems import Place

_DECORATORS = (rule, invariant, possible, always, property, staticmethod, classmethod)
_TOP_LEVEL = "Move it to the top level of the module."
_REFUSED: dict[tuple[type[ast.AST], ...], tuple[str, str]] = {
    (ast.While,): ("`while`", "Write `for` over a bounded range, with `break`."),
    (ast.Try, ast.TryStar): ("`try`", "Test the condition with `if` first."),
    (ast.With, ast.AsyncWith): ("`with`", "To pick a reading in a claim, write assume(reading(Q) is Q.X)."),
    (ast.Global, ast.Nonlocal): ("Changing an outer variable", "Return the new value."),
    (ast.Delete,): ("`del`", "Leave the name unused."),
    (ast.Import, ast.ImportFrom): ("An import inside a function", _TOP_LEVEL),
    (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef): ("A definition inside a function", _TOP_LEVEL),
    (ast.Yield, ast.YieldFrom, ast.Await): ("`yield` or `await`", "Return a tuple."),
    (ast.NamedExpr,): ("`:=`", "Assign on a line of its own."),
}
_REFUSED_BY_TYPE = {kind: why for kinds, why in _REFUSED.items() for kind in kinds}


@dataclass(frozen=True)
class Definition:
    body: list[ast.stmt]
    """Without the docstring."""
    locals: frozenset[str]
    file: Path
    signature: inspect.Signature


@lru_cache(maxsize=4096)
def definition_of(function: FunctionType) -> Definition:
    module = str(function.__module__).partition(".")[0]
    if module in sys.stdlib_module_names or module == "aswritten":
        raise UnsupportedError(
            f"`{function.__name__}` is not among the functions that can be proved.",
            "Write what it does with plain loops, or pass its result as a parameter.",
        )
    place = place_of(function)
    if hasattr(function, "__wrapped__") or hasattr(function, "__signature__"):
        raise UnsupportedError(f"{function.__name__} has another decorator.", "Remove it.", place)
    node = _node_of(function)
    for decorator in node.decorator_list:
        if not any(_resolved(decorator, function) is allowed for allowed in _DECORATORS):
            where = Place(place.file, decorator.lineno)
            raise UnsupportedError(
                f"The decorator @{ast.unparse(decorator)} cannot be proved.", "Remove it.", where
            )
    if node.args.vararg or node.args.kwarg:
        raise UnsupportedError(
            f"{node.name} takes any number of arguments.", "Name each, or take a tuple.", place
        )
    for inner in (each for statement in node.body for each in ast.walk(statement)):
        if why := _REFUSED_BY_TYPE.get(type(inner)):
            where = Place(place.file, getattr(inner, "lineno", place.line))
            raise UnsupportedError(f"{why[0]} cannot be proved.", why[1], where)
    signature = inspect.signature(function)
    names = frozenset([*signature.parameters, *(name for each in node.body for name in assigned(each))])
    body = node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body
    return Definition(body, names, place.file, signature)


def _node_of(function: FunctionType) -> ast.FunctionDef:
    code = function.__code__
    loader = function.__globals__.get("__loader__")
    text = getattr(loader, "text", None) if getattr(loader, "path", None) == code.co_filename else None
    if not isinstance(text, str):
        linecache.checkcache(code.co_filename)
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    nodes, codes = _parsed(text, code.co_filename)
    key = code.co_name, code.co_firstlineno
    if code.co_name == "<lambda>" or code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise UnsupportedError("A lambda or an async function cannot be proved.", "Write a plain `def`.")
    if key not in nodes or code not in codes:
        raise UnsupportedError(
            f"The source of {code.co_name} is missing, or is not the code that is running.",
            "Keep it in a file of rules or claims. If that has changed, delete __pycache__ and start again.",
        )
    return nodes[key]


@lru_cache(maxsize=512)
def _parsed(text: str, file: str) -> tuple[dict[tuple[str, int], ast.FunctionDef], set[CodeType]]:
    """Each function's tree by name and first line, and all code that the text compiles to."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, file)
            pending = [compile(tree, file, "exec", dont_inherit=True, optimize=0)]
            # The project's own loader compiles a function that holds definitions a little differently.
            if re.search(r"\n[ \t]+(def|class) ", text):
                pending.append(compile_module(text, file))
    except (SyntaxError, ValueError):
        return {}, set()
    for code in pending:
        pending += [each for each in code.co_consts if isinstance(each, CodeType)]
    nodes = {}
    statements: list[ast.AST] = [tree]
    for node in statements:
        statements += [each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr)]
        if isinstance(node, ast.FunctionDef):
            nodes[node.name, (node.decorator_list[0] if node.decorator_list else node).lineno] = node
    return nodes, set(pending)


def _resolved(node: ast.expr, function: FunctionType) -> object:
    match node:
        case ast.Call():
            return _resolved(node.func, function)
        case ast.Attribute():
            return getattr(_resolved(node.value, function), node.attr, None)
        case ast.Name():
            return function.__globals__.get(node.id, getattr(builtins, node.id, None))
    return None


def assigned(node: ast.AST) -> Iterator[str]:
    """The local names that a statement binds. A comprehension has its own."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
        yield node.name
    elif isinstance(node, ast.MatchMapping) and node.rest:
        yield node.rest
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.comprehension):
            yield from assigned(child)
