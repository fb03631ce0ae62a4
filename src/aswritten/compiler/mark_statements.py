"""Translates `because` and `presume`. They are recorded under the path's guard and change no value."""

import ast
from types import ModuleType

from aswritten.authoring.citations import Mark, because, presume
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.expressions import Expressions
from aswritten.terms.terms import Term, and_, not_


def is_mark(body: Expressions, node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and _callee(body, node.value) in (because, presume)


def record_mark(body: Expressions, call: ast.Call) -> None:
    if len(call.args) != 1 or call.keywords:
        raise UnsupportedError("A mark takes one id.", "Give each its own line.")

    def record(argument: ast.expr, guard: Term) -> None:
        id = argument.value if isinstance(argument, ast.Constant) else _global(body, argument)
        if not isinstance(id, str):
            raise UnsupportedError(
                "The id in a mark is computed.", "Write it in quotes, and choose between marks with `if`."
            )
        kind = _callee(body, call) is because
        mark = Mark("because" if kind else "presume", id, str(body.path.file), call.lineno)
        body.path.outcome.calls.append((guard, mark))

    argument, guard = call.args[0], body.path.reached
    if isinstance(argument, ast.IfExp):
        test = body.condition(argument.test)
        record(argument.body, and_(guard, test))
        record(argument.orelse, and_(guard, not_(test)))
    else:
        record(argument, guard)


def _callee(body: Expressions, node: ast.expr) -> object:
    found = _global(body, node.func) if isinstance(node, ast.Call) else None
    return found if found is because or found is presume else None


def _global(body: Expressions, node: ast.expr) -> object:
    """Return what a name of the module stands for, or a name in a module that it imports."""
    if isinstance(node, ast.Attribute):
        module = _global(body, node.value)
        return getattr(module, node.attr, None) if isinstance(module, ModuleType) else None
    if not isinstance(node, ast.Name) or node.id in body.names:
        return None
    cells = dict(zip(body.function.__code__.co_freevars, body.function.__closure__ or ()))
    return cells[node.id].cell_contents if node.id in cells else body.function.__globals__.get(node.id)
