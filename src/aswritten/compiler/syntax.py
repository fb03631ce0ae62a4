"""Finds the syntax tree of a function, and makes sure that it is the code that CPython runs."""

import abc
import ast
import builtins
import inspect
import linecache
import re
import sys
import typing
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from aswritten.authoring.annotations import compile_module
from aswritten.authoring.decorators import always, chance, invariant, possible, rule
from aswritten.authoring.signatures import place_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place

_DECORATORS = (
    *(rule, invariant, possible, always, chance, property, staticmethod, classmethod),
    *(
        cache,
        lru_cache,
        cached_property,
        abc.abstractmethod,
        typing.final,
        getattr(typing, "override", property),
    ),
)
Scope = ast.FunctionDef | ast.Lambda
_OF_SCOPE = {
    *(ast.FunctionDef, ast.Lambda, ast.GeneratorExp, ast.NamedExpr, ast.Try),
    *(ast.Nonlocal, ast.Global, ast.Yield, ast.YieldFrom),
}


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    body: list[ast.stmt]
    """Without the docstring."""
    locals: frozenset[str]
    file: Path
    signature: inspect.Signature
    shared: frozenset[str]
    """The names that a function within it mentions, or that `:=` or a `try` binds. They need a cell."""
    read_late: frozenset[str]
    """Those that a generator expression mentions."""
    is_generator: bool

    @cached_property
    def mentioned(self) -> frozenset[str]:
        return mentioned(self.body)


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
    node = node_of(function)
    for decorator in getattr(node, "decorator_list", ()):
        known = any(_resolved(decorator, function) is allowed for allowed in _DECORATORS)
        if not (known or _is_setter(decorator, function.__name__)):
            where = Place(place.file, decorator.lineno)
            raise UnsupportedError(
                f"The decorator @{ast.unparse(decorator)} cannot be proved.", "Remove it.", where
            )
    return _definition(node, place.file, inspect.signature(function))


def need_constant(module: Mapping[str, Any], name: str, keyword: str = "global") -> None:
    text = getattr(module.get("__loader__"), "text", None)
    if isinstance(text, str) and name in _declared(text, keyword):
        raise UnsupportedError(
            f"`{name}` is no constant: a function declares it `{keyword}`.",
            "Pass it as a parameter, or assign it once at the top level of the module.",
        )


@lru_cache(maxsize=512)
def _declared(text: str, keyword: str) -> frozenset[str]:
    nodes = ast.walk(ast.parse(text)) if f"{keyword} " in text else ()
    kind = ast.Global if keyword == "global" else ast.Nonlocal
    return frozenset(name for each in nodes if isinstance(each, kind) for name in each.names)


def _is_setter(decorator: ast.expr, name: str) -> bool:
    return ast.unparse(decorator) == f"{name}.setter"


@lru_cache(maxsize=4096)
def inner_definition(node: Scope, file: Path) -> Definition:
    """A function within a function. Each default in its signature is the expression that gives it."""
    given, kind = node.args, inspect.Parameter
    positional = [*given.posonlyargs, *given.args]
    defaults = dict(zip(reversed(positional), reversed(given.defaults)))
    defaults |= {name: each for name, each in zip(given.kwonlyargs, given.kw_defaults) if each}
    groups = (
        (kind.POSITIONAL_ONLY, given.posonlyargs),
        (kind.POSITIONAL_OR_KEYWORD, given.args),
        (kind.VAR_POSITIONAL, [given.vararg]),
        (kind.KEYWORD_ONLY, given.kwonlyargs),
        (kind.VAR_KEYWORD, [given.kwarg]),
    )
    parameters = [
        kind(each.arg, how, default=defaults.get(each, kind.empty))
        for how, group in groups
        for each in group
        if each
    ]
    return _definition(node, file, inspect.Signature(parameters))


def _definition(node: Scope, file: Path, signature: inspect.Signature) -> Definition:
    if isinstance(node, ast.Lambda):
        name, body = "A lambda", list[ast.stmt]([ast.copy_location(ast.Return(node.body), node.body)])
    else:
        name, body = (
            node.name,
            node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body,
        )
    own = [each for statement in body for each in within_scope(statement) if type(each) in _OF_SCOPE]
    outer = {name for each in own if isinstance(each, ast.Nonlocal | ast.Global) for name in each.names}
    for each in own:
        if isinstance(each, ast.Global):
            raise UnsupportedError(
                "`global` cannot be proved.", "Return the new value.", Place(file, each.lineno)
            )
    shared = mentioned(each for each in own if isinstance(each, Scope))
    shared |= {name for each in own if isinstance(each, ast.NamedExpr | ast.Try) for name in assigned(each)}
    return Definition(
        name,
        body,
        frozenset([*signature.parameters, *(name for each in body for name in assigned(each))]) - outer,
        file,
        signature,
        shared,
        mentioned(each for each in own if isinstance(each, ast.GeneratorExp)),
        any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own),
    )


def is_authored(function: object) -> bool:
    """Whether it is a function that stands in a file outside Python's own library."""
    function = inspect.unwrap(function) if isinstance(function, FunctionType) else None
    library = str(Path(ast.__file__).parent)
    return function is not None and not function.__code__.co_filename.startswith(("<", library))


def mentioned(nodes: Iterable[ast.AST]) -> frozenset[str]:
    parts = [part for node in nodes for part in ast.walk(node)]
    declared = [name for each in parts if isinstance(each, ast.Nonlocal) for name in each.names]
    return frozenset([*declared, *(each.id for each in parts if isinstance(each, ast.Name))])


def within_scope(node: ast.AST) -> Iterator[ast.AST]:
    """A node and its parts, without the bodies of the functions in it."""
    pending = [node]
    for each in pending:
        yield each
        if type(each) not in (ast.Name, ast.Constant):
            pending += [each.args] if isinstance(each, Scope) else ast.iter_child_nodes(each)


def conjuncts(test: ast.expr) -> list[ast.expr]:
    """Split a condition at each `and`, in the order in which Python evaluates the parts."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [part for each in test.values for part in conjuncts(each)]
    return [test]


def node_of(function: FunctionType) -> Scope:
    code = function.__code__
    loader = function.__globals__.get("__loader__")
    text = getattr(loader, "text", None) if getattr(loader, "path", None) == code.co_filename else None
    if not isinstance(text, str):
        linecache.checkcache(code.co_filename)
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    nodes, codes = _parsed(text, code.co_filename)
    key = code.co_name, code.co_firstlineno
    if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise UnsupportedError("An async function cannot be proved.", "Write a plain `def`.")
    # Of the lambdas on one line, the innermost whose body holds any of the code.
    found = [each for each in nodes.get(key, ()) if len(nodes[key]) == 1 or _holds(each, code)]
    if not found or code not in codes:
        raise UnsupportedError(
            f"The source of {code.co_name} is missing, or is not the code that is running.",
            "Keep it in a file of rules or claims. If that has changed, delete __pycache__ and start again.",
        )
    return found[-1]


def _holds(node: Scope, code: CodeType) -> bool:
    if not isinstance(node, ast.Lambda):
        return True
    start, end = (
        (node.body.lineno, node.body.col_offset),
        (node.body.end_lineno or 0, node.body.end_col_offset or 0),
    )
    spans = [each for each in code.co_positions() if None not in each and each[3]]
    return any(start <= (line, column) and (last, stop) <= end for line, last, column, stop in spans)


@lru_cache(maxsize=512)
def _parsed(text: str, file: str) -> tuple[dict[tuple[str, int], list[Scope]], set[CodeType]]:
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
    nodes: dict[tuple[str, int], list[Scope]] = {}
    parts: list[ast.AST] = [tree]
    has_lambdas = "lambda" in text
    for node in parts:
        parts += [
            each for each in ast.iter_child_nodes(node) if has_lambdas or not isinstance(each, ast.expr)
        ]
        if isinstance(node, ast.FunctionDef):
            nodes[node.name, (node.decorator_list[0] if node.decorator_list else node).lineno] = [node]
        elif isinstance(node, ast.Lambda):
            nodes.setdefault(("<lambda>", node.lineno), []).append(node)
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
    if isinstance(node, ast.Name):
        yield from () if isinstance(node.ctx, ast.Load) else (node.id,)
        return
    if isinstance(node, ast.MatchAs | ast.MatchStar | ast.ExceptHandler | ast.FunctionDef | ast.ClassDef):
        yield from [node.name] if node.name else []
    elif isinstance(node, ast.MatchMapping) and node.rest:
        yield node.rest
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
    for child in [node.args] if isinstance(node, Scope) else ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield from assigned(child)
