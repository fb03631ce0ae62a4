"""Lists the conditions of a function's `require` and `assume` calls, split at each `and`."""

import ast
import builtins
import inspect
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from enum import Enum, EnumType
from functools import cached_property, lru_cache
from types import FunctionType, ModuleType

from aswritten.authoring.premises import assume, require
from aswritten.authoring.readings import reading
from aswritten.authoring.signatures import Function, place_of
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.syntax import assigned, conjuncts, node_of
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place

VARIABLE = object()
"""What `Scope.constant` returns for an expression that is not a constant."""


@dataclass(frozen=True, eq=False)
class Scope:
    """Tells what the names in a function's body stand for."""

    function: FunctionType
    rebound: frozenset[str]
    """The variables whose value depends on the place in the function."""
    bindings: Mapping[str, ast.expr]
    """The value of each local variable that is assigned once, outside any branch or loop."""

    @property
    def outer(self) -> dict[str, object]:
        """The values of the names that come from outside the function."""
        cells = zip(self.function.__code__.co_freevars, self.function.__closure__ or ())
        return vars(builtins) | self.function.__globals__ | {name: cell.cell_contents for name, cell in cells}

    def constant(self, node: ast.expr) -> object:
        """Return the object that a name from outside the function, or a dotted name, refers to."""
        code = self.function.__code__
        match node:
            case ast.Attribute() if isinstance(whole := self.constant(node.value), EnumType | ModuleType):
                return getattr(whole, node.attr, VARIABLE)
            case ast.Name() if node.id in self.bindings:
                return self.constant(self.bindings[node.id])
            case ast.Name() if node.id not in (*code.co_varnames, *code.co_cellvars):
                return self.outer.get(node.id, VARIABLE)
        return VARIABLE


@dataclass(frozen=True)
class Condition:
    scope: Scope
    test: ast.expr
    guards: tuple[ast.expr, ...]
    """The condition is demanded only where all of these hold."""
    traceable: bool
    """False if it stands in a loop or the like, so that the guards do not tell when it is demanded."""
    line: int
    """The line of the `require` or `assume`."""

    @property
    def place(self) -> Place:
        return Place(place_of(self.scope.function).file, self.line)

    @cached_property
    def source(self) -> str:
        """The condition as Python, with each local variable replaced by its value."""
        test = ast.unparse(self._inlined(self.test))
        if not self.guards:
            return test
        guard = ast.BoolOp(ast.And(), list(self.guards)) if self.guards[1:] else self.guards[0]
        return f"if {ast.unparse(self._inlined(guard))}: {test}"

    @property
    def names(self) -> list[str]:
        """The identifiers in its source."""
        return re.findall(r"[^\W\d]\w*", self.source)

    @property
    def keys(self) -> tuple[str, str]:
        """The keys of its label. They quote the code, so a label does not outlive a change to it."""
        source = " ".join(self.source.split())
        return f"{self.scope.function.__name__}.{source}", source

    @property
    def picks_a_reading(self) -> bool:
        """Whether it only narrows the readings of one question, as a verdict says anyway."""
        match self.test:
            case ast.Compare(left=ast.Call(func=called), comparators=[chosen]) if self.traceable:
                is_reading = self.scope.constant(called) is reading
                return is_reading and not self.guards and isinstance(self.scope.constant(chosen), Enum)
        return False

    def holds_for(self, facts: Mapping[str, object]) -> bool | None:
        """Evaluate the condition in CPython. The result is None if these facts do not decide it."""
        unknown = (inspect.signature(self.scope.function).parameters.keys() - facts) | self.scope.rebound
        either = [self._inlined(each) for each in (*map(_opposite, self.guards), self.test)]
        if not self.traceable or any(unknown & _names(each) for each in either):
            return None
        try:
            return any(eval(ast.unparse(each), {**self.scope.outer, **facts}) for each in either)
        except Exception:  # It may rest on an earlier condition that is undecided.
            return None

    def _inlined(self, node: ast.expr) -> ast.expr:
        inlined: ast.expr = _Inliner(self.scope.bindings).visit(deepcopy(node))
        return inlined


@lru_cache(maxsize=1024)
def conditions_of(function: Function) -> tuple[Condition, ...]:
    """Return the function's own conditions in the order of its source, or none if it has no source."""
    function = inspect.unwrap(function)
    assert isinstance(function, FunctionType)
    try:
        definition = node_of(function)
    except UnsupportedError:
        return ()
    body = definition.body if isinstance(definition, ast.FunctionDef) else []
    parameters = inspect.signature(function).parameters
    stores = Counter([*parameters, *(name for statement in body for name in assigned(statement))])
    stores.update(
        name for node in ast.walk(definition) if isinstance(node, ast.Nonlocal) for name in node.names
    )
    bindings: dict[str, ast.expr] = {}
    rebound = {name for name in stores if stores[name] > 1 or name not in parameters}
    for statement in body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ) if (
                stores[name] == 1 and rebound.isdisjoint(_names(value)) and not _may_change(name, value, body)
            ):
                bindings[name] = value
                rebound.remove(name)
    return tuple(_in_block(Scope(function, frozenset(rebound), bindings), body, (), traceable=True))


def _in_block(
    scope: Scope, block: Sequence[ast.stmt], guards: tuple[ast.expr, ...], *, traceable: bool
) -> Iterator[Condition]:
    for statement in block:
        if isinstance(statement, ast.If):
            test, otherwise = statement.test, _opposite(statement.test)
            yield from _in_block(scope, statement.body, (*guards, test), traceable=traceable)
            yield from _in_block(scope, statement.orelse, (*guards, otherwise), traceable=traceable)
            if isinstance(statement.body[-1], ast.Return) and not any(map(_returns, statement.orelse)):
                guards = (*guards, otherwise)
                continue
        else:
            for node in ast.walk(statement):
                if isinstance(node, ast.Call) and node.args and _is_premise(scope.constant(node.func)):
                    direct = isinstance(statement, ast.Expr) and statement.value is node
                    for test in conjuncts(node.args[0]):
                        yield Condition(scope, test, guards, traceable and direct, node.lineno)
        traceable = traceable and not _returns(statement)


def _opposite(test: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), test)


def _is_premise(called: object) -> bool:
    return called is require or called is assume


def _may_change(name: str, value: ast.expr, body: Sequence[ast.stmt]) -> bool:
    """Tell whether a variable holds a new list, set or dict, or is written to or has a method called."""
    if isinstance(value, ast.List | ast.Set | ast.Dict | ast.ListComp | ast.SetComp | ast.DictComp):
        return True
    for node in (each for statement in body for each in ast.walk(statement)):
        match node:
            case (
                ast.Call(func=ast.Attribute(value=whole))
                | ast.Attribute(value=whole, ctx=ast.Store() | ast.Del())
                | ast.Subscript(value=whole, ctx=ast.Store() | ast.Del())
            ) if name in _names(whole):
                return True
    return False


def _returns(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Return) for node in ast.walk(statement))


def _names(node: ast.expr) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


class _Inliner(ast.NodeTransformer):
    def __init__(self, bindings: Mapping[str, ast.expr]) -> None:
        self._bindings = bindings

    def visit_Name(self, node: ast.Name) -> object:
        return self.visit(deepcopy(self._bindings[node.id])) if node.id in self._bindings else node


def end_condition(until: Function) -> Condition:
    """Return what a procedure's `until` returns. If it has more than one statement, return a call of it."""
    function = inspect.unwrap(until)
    assert isinstance(function, FunctionType)
    match node := node_of(function):
        case ast.FunctionDef(
            body=[ast.Return(value=test)] | [ast.Expr(ast.Constant()), ast.Return(value=test)]
        ) if test:
            pass
        case ast.Lambda(body=test):
            pass
        case _:
            test = ast.Call(ast.Name(function.__name__), [ast.Name(each.arg) for each in node.args.args], [])
    return Condition(Scope(function, frozenset(), {}), test, (), True, node.lineno)
