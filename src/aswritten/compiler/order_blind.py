"""Tells from a function's source that it cannot see the order of a list. That needs no terms.

A bag is an expression whose order may be the list's. Each bag must stand where only its items count: in
`sorted`, `sum` and the like, or in another bag. Anything else that touches one is taken to see its order.
"""

import ast
import builtins
from types import FunctionType

from aswritten.authoring.declarations import rule_of
from aswritten.authoring.signatures import Function
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.syntax import definition_of, is_authored, mentioned, node_of

_COPIES = (list, tuple, set)
_READERS = (sorted, sum, len, min, max, bool)
_METHODS = ("count", "remove", "append", "sort")
_DEEPEST = 4


def has_while(function: Function) -> bool:
    nodes = ast.walk(node_of(function)) if isinstance(function, FunctionType) else ()
    return any(isinstance(each, ast.While) for each in nodes)


def ignores_order(function: Function, parameter: str, depth: int = 0) -> bool:
    """Tell whether each order of this list of integers surely gives the same run."""
    if not isinstance(function, FunctionType) or depth >= _DEEPEST:
        return False
    try:
        return _Bags(function, parameter, depth).are_all_safe()
    except UnsupportedError:
        return False


class _Bags:
    def __init__(self, function: FunctionType, parameter: str, depth: int) -> None:
        self._function, self._depth, self._node = function, depth, node_of(function)
        self._locals = definition_of(function).locals
        self._body = self._node.body if isinstance(self._node.body, list) else [self._node]
        self._line = {node: at for at, part in enumerate(self._body) for node in ast.walk(part)}
        self._last: dict[str, int] = {}
        """For each name, the last statement of the body in which it can be a bag."""
        self._last[parameter] = self._end(parameter, -1)
        while found := [
            (target.id, at)
            for node, at in self._line.items()
            if isinstance(node, ast.Assign) and self._is_bag(node.value)
            for target in node.targets
            if isinstance(target, ast.Name) and self._last.get(target.id, -1) < self._end(target.id, at)
        ]:
            self._last[found[0][0]] = self._end(*found[0])

    def _end(self, name: str, start: int) -> int:
        """Return the first statement after this one that sorts the name or assigns to it."""
        for at, statement in enumerate(self._body[start + 1 :], start + 1):
            match statement:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(found), "sort"))) | ast.Assign(
                    [ast.Name(found)]
                ):
                    if found == name:
                        return at
        return len(self._body)

    def are_all_safe(self) -> bool:
        reflects = mentioned(self._body) & {"locals", "vars", "eval", "exec"}
        unusual = (ast.Global, ast.Nonlocal, ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.AugAssign)
        if reflects or any(isinstance(it, unusual) and self._escapes(it) for it in self._line):
            return False
        parents = {child: node for node in self._line for child in ast.iter_child_nodes(node)}
        return all(self._is_safe(node, parents) for node in self._line if self._is_bag(node))

    def _escapes(self, node: ast.AST) -> bool:
        if isinstance(node, ast.AugAssign):
            return isinstance(node.target, ast.Name) and node.target.id in self._last
        names = node.names if isinstance(node, ast.Global | ast.Nonlocal) else mentioned([node])
        return not self._last.keys().isdisjoint(names)

    def _is_bag(self, node: ast.AST) -> bool:
        match node:
            case ast.Name(name, ast.Load()):
                return self._line[node] <= self._last.get(name, -1)
            case ast.Call(function, [argument], []):
                return self._called(function) in _COPIES and self._is_bag(argument)
            case ast.BinOp(a, ast.Add(), b):
                # Dice that follow a float would be rounded into a sum one by one.
                if isinstance(a, ast.List | ast.Tuple):
                    return all(type(getattr(it, "value", None)) is int for it in a.elts) and self._is_bag(b)
                return self._is_bag(a) and isinstance(b, ast.List | ast.Tuple)
            case ast.ListComp(ast.Name(item), [ast.comprehension(ast.Name(target), source) as loop]):
                return item == target and self._is_bag(source) and all(map(self._is_inert, loop.ifs))
        return False

    def _is_safe(self, bag: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
        match parent := parents[bag]:
            case ast.Assign(targets):
                return all(isinstance(each, ast.Name) for each in targets)
            case ast.If() | ast.While() | ast.UnaryOp(ast.Not()):
                return True
            case ast.BoolOp():
                return isinstance(parents[parent], ast.If | ast.While)
            case ast.IfExp(test):
                return test is bag
            case ast.Compare(left, [ast.In() | ast.NotIn()]):
                return left is not bag
            case ast.Attribute(_, name):
                call = parents[parent]
                return (
                    name in _METHODS and isinstance(call, ast.Call) and call.func is parent and _no_key(call)
                )
            case ast.comprehension(ast.Name(), source, tests) if source is bag:
                return self._is_bag(whole := parents[parent]) or self._is_count(whole, tests, parents[whole])
            case ast.Call(function, arguments) if bag in arguments and not self._is_bag(parent):
                called = self._called(function)
                if called in _READERS:
                    return len(arguments) == 1 and _no_key(parent)
                return self._helper_ignores(called, arguments, bag)
        return self._is_bag(parent)

    def _is_count(self, whole: ast.AST, tests: list[ast.expr], reader: ast.AST) -> bool:
        """Tell whether a comprehension is like `sum(die > 4 for die in bag)` or `sum(1 for … if …)`."""
        match reader:
            case ast.Call(function, [ast.GeneratorExp(item, [_]) as argument], []) if argument is whole:
                is_whole = isinstance(item, ast.Compare) or type(getattr(item, "value", None)) is int
                return self._called(function) is sum and is_whole and all(map(self._is_inert, [item, *tests]))
        return False

    def _is_inert(self, test: ast.expr) -> bool:
        """Tell whether a test of each item leaves no trace, as `in` on an iterator or a defaultdict would."""
        parts = list(ast.walk(test))
        searched = [each.value for each in parts if isinstance(each, ast.Subscript)]
        for each in (each for each in parts if isinstance(each, ast.Compare)):
            searched += [
                it for op, it in zip(each.ops, each.comparators) if isinstance(op, ast.In | ast.NotIn)
            ]
        searched = [each for each in searched if not isinstance(each, ast.Tuple | ast.List | ast.Set)]
        return _only_compares(test) and self._locals.isdisjoint(mentioned(searched))

    def _helper_ignores(self, called: object, arguments: list[ast.expr], bag: ast.AST) -> bool:
        if not isinstance(called, FunctionType) or not is_authored(called) or rule_of(called):
            return False
        names = called.__code__.co_varnames[: called.__code__.co_argcount]
        name = next((name for name, each in zip(names, arguments) if each is bag), None)
        # Another argument could be the same list.
        plain = all(each is bag or (_only_compares(each) and not self._is_bag(each)) for each in arguments)
        return bool(name and plain and ignores_order(called, name, self._depth + 1))

    def _called(self, node: ast.expr) -> object:
        if not isinstance(node, ast.Name) or node.id in (*self._locals, *self._function.__code__.co_freevars):
            return None
        return self._function.__globals__.get(node.id, getattr(builtins, node.id, None))


def _no_key(call: ast.Call) -> bool:
    return all(each.arg in ("reverse", "default") for each in call.keywords)


def _only_compares(node: ast.expr) -> bool:
    """Tell whether an expression runs none of the author's functions and changes nothing."""
    return not any(
        isinstance(each, ast.Call | ast.NamedExpr | ast.Starred | ast.Yield) for each in ast.walk(node)
    )
