"""Finds a project's rules, procedures and questions, and what they cite, without importing them."""

import ast
import json
import sys
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem
from aswritten.project.event_files import event_of
from aswritten.project.import_hook import current_finder, source_files_in

_DECORATORS = ("rule", "question", "procedure")


@dataclass(frozen=True)
class Declared:
    kind: str
    """One of "rule", "question" and "procedure"."""
    book: str
    module: str
    short_name: str
    cites: tuple[str, ...]
    summary: str
    parts: tuple[str, ...]
    """A rule's parameters, a question's readings, or a procedure's start and steps."""
    event: str | None = None
    """The event whose file declares it."""
    replaced_by: str | None = None
    """If it is a replacement, its function's own name. `short_name` is that of the rule it replaces."""

    @property
    def name(self) -> str:
        return f"{self.book}.{self.short_name}"


class _NeedsRunning(Exception):
    """Only running the file can tell what it declares."""


def rule_files(root: Path) -> list[Path]:
    return source_files_in(root / "rules")


def read_outline(
    root: Path,
    problems: list[Problem] | None = None,
    imported: list[Path] | None = None,
    event: str | None = None,
    replaceable: Collection[str] = (),
) -> list[Declared]:
    """Return the books' own rules and questions, or else an event's, in the order of their files and lines.

    A book that computes its citations is run in another process, and `imported` gains the files that ran.
    So is an event that calls a rule by a name that is not among the `replaceable` ones.
    """
    problems = [] if problems is None else problems
    by_book: dict[str, list[Path]] = {}
    for file in rule_files(root):
        if event_of(root, file) == event:
            by_book.setdefault(file.relative_to(root).parts[1].removesuffix(".py"), []).append(file)
    outline: list[Declared] = []
    for book, files in by_book.items():
        try:
            found = [declared for file in files for declared in _read_file(root, book, file, problems)]
            found = [each for each in found if event or not each.replaced_by]
            if any(each.replaced_by and each.name not in replaceable for each in found):
                raise _NeedsRunning
            outline += found
        except _NeedsRunning:
            outline += _run_elsewhere(root, book, event, problems, [] if imported is None else imported)
    return [replace(each, event=event) for each in outline] if event else outline


def _read_file(root: Path, book: str, file: Path, problems: list[Problem]) -> Iterator[Declared]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, OSError, RecursionError) as error:
        place = Place(file, getattr(error, "lineno", None) or 1)
        problems.append(Problem(place, f"The file cannot be read: {error}.", "Fix it to get its rules back."))
        return
    module = ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    uses = 0
    for node in ast.walk(tree):
        if isinstance(node, ast.alias) and node.name in _DECORATORS and node.asname:
            raise _NeedsRunning
        uses += _decorator(node) is not None
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            for call in node.decorator_list:
                if isinstance(call, ast.Call) and (kind := _decorator(call)):
                    uses -= 1
                    summary = " ".join((ast.get_docstring(node) or "").split("\n\n")[0].split())
                    declared = Declared(kind, book, module, node.name, _literals(call), summary, _parts(node))
                    if name := _replaced(call):
                        declared = replace(declared, short_name=name, replaced_by=node.name)
                    yield declared
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.Call() as call)
            ) if _decorator(call) == "procedure":
                uses -= 1
                yield Declared("procedure", book, module, name, _literals(call), "", _steps(call))
    if uses:
        raise _NeedsRunning


def _decorator(node: ast.AST) -> str | None:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _DECORATORS:
            return name
    return None


def _replaced(call: ast.Call) -> str | None:
    match next((each.value for each in call.keywords if each.arg == "replaces"), None):
        case None:
            return None
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    raise _NeedsRunning


def _literals(call: ast.Call) -> tuple[str, ...]:
    texts = [each.value for each in call.args if isinstance(each, ast.Constant)]
    if len(texts) < len(call.args):
        raise _NeedsRunning
    return tuple(map(str, texts))


def _parts(node: ast.FunctionDef | ast.ClassDef) -> tuple[str, ...]:
    if isinstance(node, ast.FunctionDef):
        return tuple(each.arg for each in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs))
    targets = [target for line in node.body if isinstance(line, ast.Assign) for target in line.targets]
    return tuple(target.id for target in targets if isinstance(target, ast.Name))


def _steps(call: ast.Call) -> tuple[str, ...]:
    match {each.arg: each.value for each in call.keywords}:
        case {"start": start, "steps": ast.List(elts=steps) | ast.Tuple(elts=steps)}:
            if all(isinstance(each, ast.Name | ast.Attribute) for each in (start, *steps)):
                return tuple(ast.unparse(each).rpartition(".")[2] for each in (start, *steps))
    raise _NeedsRunning


def _run_elsewhere(
    root: Path, book: str, event: str | None, problems: list[Problem], imported: list[Path]
) -> list[Declared]:
    import subprocess

    command = [sys.executable, "-P", "-m", __name__, str(root), book, event or ""]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    rows, files = json.loads(done.stdout) if done.stdout.startswith(b"[[") else ([], [])
    if done.returncode or not files:
        message = f"Not all rules of {book} can be imported."
        problems.append(Problem(Place(root / "rules" / book), message, "`aswritten check` says why."))
    imported += map(Path, files)
    return [
        Declared(kind, book, module, name, tuple(cites), summary, tuple(parts), event, replaced_by)
        for kind, module, name, cites, summary, parts, replaced_by in rows
    ]


def _print_by_running(root: Path, book: str, event: str) -> int:
    import inspect

    from aswritten.project.code import load_code
    from aswritten.project.event_code import under_event

    code = load_code(root, [book])
    code = (under_event(code, event).of_event or code) if event else code
    rows = []
    for rule in (each for each in code.rules.values() if each.book == book):
        parameters = list(inspect.signature(rule.body).parameters)
        own_name = rule.replaces and rule.body.__name__
        rows.append(("rule", rule.module, rule.short_name, rule.cites, rule.summary, parameters, own_name))
    for question in (each for each in code.questions.values() if each.book == book):
        readings = [each.name for each in question.readings]
        rows.append(("question", question.module, question.short_name, question.cites, "", readings, None))
    for procedure in (each for each in code.procedures.values() if each.book == book):
        moves = [each.short_name for each in procedure.moves]
        rows.append(("procedure", procedure.module, procedure.short_name, procedure.cites, "", moves, None))
    print(json.dumps([rows, [loader.path for loader in current_finder().loaded.values()]]))
    return 1 if code.problems else 0


if __name__ == "__main__":
    raise SystemExit(_print_by_running(Path(sys.argv[1]), *sys.argv[2:]))
