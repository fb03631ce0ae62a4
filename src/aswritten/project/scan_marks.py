"""Finds the marks that are written in a rule and in the plain helpers that it names, without running it."""

import ast
import linecache
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType

from aswritten.authoring.citations import Mark, because, presume
from aswritten.authoring.declarations import Rule, rule_of
from aswritten.authoring.shapes import EnumShape, RecordShape, walk
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.project.import_hook import PACKAGES


def marks_in(rule: Rule) -> list[Mark]:
    owners: dict[object, None] = {}
    with suppress(UnsupportedError):
        shapes = (part for shape in rule.signature.parameters.values() for part in walk(shape))
        owners = {each.cls: None for each in shapes if isinstance(each, EnumShape | RecordShape)}
    functions = [rule.body]
    marks: list[Mark] = []
    for function in functions:
        assert isinstance(function, FunctionType)
        names = set(_names(function.__code__))
        named = [function.__globals__[name] for name in sorted(names) if name in function.__globals__]
        owners |= {each: None for each in named if isinstance(each, type | ModuleType)}
        spaces = [vars(each) for owner in owners for each in getattr(owner, "__mro__", [owner])]
        named += [space[name] for space in spaces for name in sorted(names) if name in space]
        if any(each is because or each is presume for each in named):
            marks += _written_in(function)
        for each in named:
            helper = each.fget if isinstance(each, property) else getattr(each, "__func__", each)
            if not isinstance(helper, FunctionType) or rule_of(helper) or helper in functions:
                continue
            if helper.__module__ == rule.module or helper.__module__.partition(".")[0] in PACKAGES:
                functions.append(helper)
    return marks


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _written_in(function: FunctionType) -> Iterator[Mark]:
    def value(node: ast.expr) -> object:
        if isinstance(node, ast.Attribute):
            return getattr(value(node.value), node.attr, None)
        return (
            function.__globals__.get(node.id) if isinstance(node, ast.Name) else getattr(node, "value", None)
        )

    file = function.__code__.co_filename
    linecache.checkcache(file)
    definition = _definitions("".join(linecache.getlines(file))).get(function.__code__.co_firstlineno)
    for call in ast.walk(definition) if definition else ():
        if isinstance(call, ast.Call) and call.args and (callee := value(call.func)) in (because, presume):
            first = call.args[0]
            for id in map(value, (first.body, first.orelse) if isinstance(first, ast.IfExp) else [first]):
                if isinstance(id, str):
                    yield Mark("because" if callee is because else "presume", id, file, call.lineno)


@lru_cache(maxsize=64)
def _definitions(source: str) -> dict[int, ast.FunctionDef]:
    """Return each function of a file, keyed by its first line."""
    found = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return {min([node.lineno, *(each.lineno for each in node.decorator_list)]): node for node in found}
