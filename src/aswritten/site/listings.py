"""Splits a project's Python files at each rule, procedure, claim and question."""

import ast
from collections.abc import Container, Iterable
from pathlib import Path

from aswritten.authoring.declarations import Declaration
from aswritten.light_dataclass import dataclass
from aswritten.project.import_hook import read_python


@dataclass(frozen=True)
class CodeExcerpt:
    declared: Declaration | None
    first_line: int
    code: str


def passages_of(file: Path, declarations: Iterable[Declaration]) -> list[CodeExcerpt]:
    """Splits the whole file into excerpts, leaving out only the blank lines between them."""
    text = read_python(file)
    lines, tree = text.split("\n"), ast.parse(text)
    spans = {
        decorator.lineno: (node.decorator_list[0].lineno, node.end_lineno or node.lineno)
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        for decorator in node.decorator_list
    }
    spans |= {
        node.lineno: (node.lineno, node.end_lineno or node.lineno)
        for node in tree.body
        if isinstance(node, ast.Assign)
    }
    passages = []

    def add(declared: Declaration | None, first: int, last: int) -> None:
        if filled := [number for number in range(first, last + 1) if lines[number - 1].strip()]:
            passages.append(CodeExcerpt(declared, filled[0], "\n".join(lines[filled[0] - 1 : filled[-1]])))

    reached = 0
    for declared in sorted(declarations, key=lambda each: each.place.line):
        first, last = spans.get(declared.place.line, (declared.place.line, declared.place.line))
        add(None, reached + 1, first - 1)
        add(declared, first, last)
        reached = max(reached, last)
    add(None, reached + 1, len(lines))
    return passages


def without_bodies(file: Path, first_lines: Container[int]) -> list[str]:
    """Returns a file's lines, but of the top-level functions that start there only the head and docstring."""
    text = read_python(file)
    lines = text.split("\n")
    for node in reversed(ast.parse(text).body):
        if isinstance(node, ast.FunctionDef) and _first_line(node) in first_lines:
            first = node.body[0]
            if ast.get_docstring(node) is not None:
                del lines[first.end_lineno : node.end_lineno]
            elif not lines[first.lineno - 1][: first.col_offset].strip():
                del lines[first.lineno - 1 : node.end_lineno]
    return lines


def _first_line(node: ast.FunctionDef) -> int:
    return min([node.lineno, *(each.lineno for each in node.decorator_list)])
