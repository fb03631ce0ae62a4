"""Finds the top-level statements that depend on another one, by the names that they mention.

A name counts the same in every module, so the answer may hold too much. It misses side effects on import.
"""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place

_ANYTHING = frozenset({"globals", "locals", "vars", "__dict__", "eval", "exec", "getattr"})


@dataclass(frozen=True, eq=False)
class Statement:
    file: Path
    lines: range
    node: ast.stmt
    defines: frozenset[str]
    mentions: frozenset[str]

    def computes_with(self, other: "Statement") -> bool:
        """Return whether this statement mentions the other outside annotations."""
        return not other.defines.isdisjoint(_names(self.node, skipped=("annotation", "returns")))

    def holds(self, place: Place) -> bool:
        return place.file == self.file and place.line in self.lines


class Mentions:
    def __init__(self, sources: Mapping[Path, str]) -> None:
        self.by_file = {
            file: [_statement(file, node) for node in ast.parse(source).body]
            for file, source in sources.items()
        }
        self.statements = [each for statements in self.by_file.values() for each in statements]

    def users_of(self, statement: Statement) -> list[Statement]:
        sought = statement.defines | _ANYTHING
        return [each for each in self.statements if each is not statement and each.mentions & sought]

    def affected_by(
        self, changed: Statement, stop_at: Callable[[Statement], bool] = lambda _: False
    ) -> list[Statement]:
        """Return the statement and all that use it, directly or not, nearest first."""
        found = [changed]
        for statement in found:
            if not stop_at(statement):
                found += [each for each in self.users_of(statement) if each not in found]
        return found


def _statement(file: Path, node: ast.stmt) -> Statement:
    first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))])
    mentions = frozenset(_names(node))
    defines: Iterable[str]
    match node:
        case ast.FunctionDef():
            defines = [node.name]
        case ast.ClassDef():
            methods = (each.name for each in node.body if isinstance(each, ast.FunctionDef))
            defines = [node.name, *methods]
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            defines = [name]
        case ast.Import() | ast.ImportFrom():
            renamed = {each.asname: each.name for each in node.names if each.asname}
            defines, mentions = renamed, frozenset(renamed.values())
        case _:
            defines = mentions
    lines = range(first, (node.end_lineno or first) + 1)
    return Statement(file, lines, node, frozenset(defines), mentions)


def _names(node: ast.AST, skipped: tuple[str, ...] = ()) -> Iterator[str]:
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name):
            yield name
        case ast.MatchClass():
            yield from node.kwd_attrs
        case ast.Constant(value=str(text)) if ":" not in text:
            # It may be an annotation in quotes. With a colon it is a citation.
            yield from re.findall(r"\w+", text)
    for child in children(node, skipped):
        yield from _names(child, skipped)


def children(node: ast.AST, skipped: tuple[str, ...]) -> Iterator[ast.AST]:
    """Yield a node's children, except those in the skipped fields."""
    for name, field in ast.iter_fields(node):
        if name not in skipped:
            yield from (
                each for each in (field if isinstance(field, list) else [field]) if isinstance(each, ast.AST)
            )
