"""Runs a project's Python and gathers its rules, questions and claims. A file that fails is a problem."""

import sys
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import field
from functools import partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from aswritten.authoring.classes import authored
from aswritten.authoring.declarations import (
    Claim,
    Declaration,
    Machine,
    Procedure,
    Question,
    Rule,
    Step,
    declared_in,
)
from aswritten.authoring.run import is_interruption
from aswritten.authoring.shapes import EnumShape, RecordShape, walk
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem
from aswritten.project.event_files import event_of
from aswritten.project.import_hook import PACKAGES, ProjectFinder, install, source_files_in


@dataclass
class Code:
    """Each mapping is by full name, in the order of files and lines."""

    root: Path | None
    rules: dict[str, Rule] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    claims: dict[str, Claim] = field(default_factory=dict)
    procedures: dict[str, Procedure] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    replacements: Mapping[Rule, Rule] = field(default_factory=dict)
    """An event's, keyed by the rules that they replace. Run and compile the code within `replacing` them."""
    of_event: "Code | None" = None
    """The part that an event's own files declare."""

    @property
    def declarations(self) -> dict[str, Declaration]:
        return {**self.rules, **self.questions, **self.claims, **self.procedures}

    @property
    def checked(self) -> dict[str, Rule | Claim]:
        return {**self.rules, **self.claims}

    @property
    def subjects(self) -> dict[str, Rule | Claim]:
        """All that gets a verdict."""
        return {
            **self.rules,
            **{name: each.soundness for name, each in self.procedures.items()},
            **self.claims,
        }

    @property
    def steps(self) -> dict[str, Step]:
        """The start, the steps and the end of each procedure, as `<book>.<procedure>.<function>`."""
        return {part.name: part for procedure in self.procedures.values() for part in procedure.parts}

    @property
    def encoded(self) -> dict[str, Rule | Procedure]:
        """What encodes paragraphs."""
        return {**self.rules, **self.procedures}

    @property
    def machines(self) -> list[Machine]:
        claimed = [claim.machine for claim in self.claims.values() if claim.machine]
        return list(dict.fromkeys([*claimed, *self.procedures.values()]))

    @property
    def types(self) -> dict[str, type]:
        """The questions, and the enums and records in rules' signatures, as `<book>.<Class>`."""
        types: dict[str, type] = {name: question.readings for name, question in self.questions.items()}
        for rule in self.rules.values():
            try:
                shapes = [*rule.signature.parameters.values(), rule.signature.result]
            except UnsupportedError:
                continue
            for shape in (part for each in shapes for part in walk(each)):
                if isinstance(shape, EnumShape | RecordShape) and authored(shape.cls):
                    types[".".join(filter(None, (rule.book, shape.cls.__name__)))] = shape.cls
        return types


def nothing_to_check(code: Code, place: Place) -> list[Problem]:
    if code.checked or code.procedures or code.problems:
        return []
    remedy = (
        "Mark a function with @rule, @invariant, @possible or @always; in a project, under rules/ or proofs/."
    )
    return [Problem(place, "There is no rule and no claim to check.", remedy)]


def python_files(root: Path, only: Sequence[str] = (), *, event: str | None = None) -> list[Path]:
    """The books' own files, or else those of one event."""
    files = [file for package in PACKAGES for file in source_files_in(root / package)]
    files = [file for file in files if event_of(root, file) == event]
    return [file for file in files if not only or file.relative_to(root).parts[1].removesuffix(".py") in only]


def module_name(root: Path, file: Path) -> str:
    return ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def load_code(root: Path, only: Sequence[str] = (), *, edits: Mapping[Path, str] | None = None) -> Code:
    """The code of all books, or of `only` these. `edits` stand in for files, which stay untouched."""
    finder = install(root, [], edits or {})
    code = Code(root, files=python_files(root, only))
    gather_files(code, finder)
    return code


def gather_files(code: Code, finder: ProjectFinder, event: str | None = None) -> None:
    """Import the code's files, and add what they declare."""
    assert code.root is not None
    importers = {file: partial(import_module, module_name(code.root, file)) for file in code.files}
    _gather(code, finder, importers, event)


def load_lone_file(file: Path, root: Path | None = None) -> Code:
    """A file outside `rules/` and `proofs/`. It may import its neighbours, and the project at `root`."""
    file = file.resolve()
    finder = install(root, [file.parent], {})

    def import_file() -> ModuleType:
        name = f"aswritten_file_{file.stem.replace('.', '_')}"
        spec = spec_from_file_location(name, file, loader=finder.loader_for(name, file))
        assert spec is not None and spec.loader is not None
        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    code = Code(root or file.parent, files=[file])
    _gather(code, finder, {file: import_file})
    return code


def _gather(
    code: Code,
    finder: ProjectFinder,
    importers: Mapping[Path, Callable[[], ModuleType]],
    event: str | None = None,
) -> None:
    modules: list[ModuleType] = []
    for file, importer in importers.items():
        try:
            # What a module prints must not end up inside --json output.
            with redirect_stdout(sys.stderr):
                module = importer()
        except BaseException as error:
            if is_interruption(error):
                raise
            problem = _import_problem(error, file, (loader.path for loader in finder.loaded.values()))
            if problem not in code.problems:
                code.problems.append(problem)
            continue
        if (
            other := Path(getattr(module, "__file__", None) or file.parent)
        ) != file and other.resolve() != file.resolve():
            shown = Place(other).path_from(code.root)
            message = f"Python imports {shown} in place of this file, so nothing here is checked."
            code.problems.append(Problem(Place(file), message, "Rename one of the two."))
        else:
            modules.append(module)
    named: dict[str, Declaration] = {}
    for declared in (each for module in modules for each in declared_in(module)):
        replaces = isinstance(declared, Rule) and declared.replaces
        if replaces and event is None:
            code.problems.append(_stray_replacement(declared))
            continue
        first = named.setdefault(declared.name, declared)
        if first is not declared and replaces and getattr(first, "replaces", None):
            message = f"{event} already replaces {declared.name}, at {first.place.shown_from(code.root)}."
            code.problems.append(Problem(declared.place, f"The event {message}", "Merge the two into one."))
        elif first is not declared:
            message = f"The name {declared.name} is already taken, at {first.place.shown_from(code.root)}."
            code.problems.append(Problem(declared.place, message, "Rename one of the two."))
        elif isinstance(declared, Rule):
            code.rules[declared.name] = declared
        elif isinstance(declared, Claim):
            code.claims[declared.name] = declared
        elif isinstance(declared, Question):
            code.questions[declared.name] = declared
        elif isinstance(declared, Procedure):
            code.procedures[declared.name] = declared
    for procedure in code.procedures.values():
        claims = (each for each in code.claims.values() if each.machine is procedure)
        procedure.soundness.given = tuple(each for each in claims if each.kind == "always")


def _stray_replacement(rule: Declaration) -> Problem:
    folder, book = rule.place.file.parent.name, rule.book or "<book>"
    remedy = (
        f"Describe the event in specs/{book}/events/{rule.place.file.stem}.toml."
        if folder == "events"
        else f"Move it to rules/{book}/events/<event>.py, beside a specs/{book}/events/<event>.toml."
    )
    return Problem(rule.place, f"This replaces {rule.name}, but its file belongs to no event.", remedy)


def _import_problem(error: BaseException, file: Path, own_files: Iterable[str]) -> Problem:
    own = {str(file), *own_files}
    place, cause = Place(file), str(error)
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename in own:
            place = Place(Path(frame.f_code.co_filename), line)
    if isinstance(error, SyntaxError) and error.filename in own:
        place, cause = Place(Path(error.filename), error.lineno or 1), error.msg
    return Problem(
        place,
        f"The file fails to import. {type(error).__name__}: {cause}",
        "Fix this line. Until then nothing in the file, or in those that import it, is checked.",
    )
