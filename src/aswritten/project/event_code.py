"""Loads an event's Python, and gives the project's code as it is under the event."""

import inspect
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from aswritten.authoring.declarations import Rule
from aswritten.authoring.shapes import describe
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import canonical, show
from aswritten.problems import Place, Problem
from aswritten.project.code import Code, gather_files, python_files
from aswritten.project.event_files import event_of
from aswritten.project.import_hook import current_finder


def under_event(code: Code, event: str | None, only: Sequence[str] = ()) -> Code:
    """Return the code with the event's declarations, each replacement in the place of the rule it replaces.

    The replacements are those of all books, whatever `only` says, since a rule may call another book's.
    """
    if event is None or code.root is None:
        return code
    own = Code(code.root, files=python_files(code.root, event=event))
    before = _globals_of_books(code.root)
    gather_files(own, current_finder(), event)
    own.problems += _changed_globals(before, own.files)
    replacements: dict[Rule, Rule] = {}
    for rule in list(own.rules.values()):
        if rule.replaces and (problem := _misfit(rule, rule.replaces, code.root)):
            own.problems.append(problem)
            del own.rules[rule.name]
        elif rule.replaces:
            replacements[rule.replaces] = rule
    for name, declared in own.declarations.items():
        if (first := code.declarations.get(name)) and first not in replacements:
            message = f"The name {name} is already taken, at {first.place.shown_from(code.root)}."
            remedy = "Rename it. To stand in for a rule, give it another name and `replaces=`."
            own.problems.append(Problem(declared.place, message, remedy))
    for table in (own.rules, own.questions, own.claims, own.procedures) if only else ():
        for name in [name for name in table if name.partition(".")[0] not in only]:
            del table[name]
    return replace(
        code,
        rules=code.rules | own.rules,
        questions=code.questions | own.questions,
        claims=code.claims | own.claims,
        procedures=code.procedures | own.procedures,
        files=code.files + own.files,
        problems=list(dict.fromkeys(code.problems + own.problems)),
        replacements=replacements,
        of_event=own,
    )


def _misfit(rule: Rule, replaced: Rule, root: Path) -> Problem | None:
    name, file = rule.body.__name__, replaced.place.file
    if replaced.book != rule.book or (file.is_relative_to(root) and event_of(root, file)):
        message = f"{name} replaces {replaced.name}, which is not a rule of the book {rule.book}."
        return Problem(rule.place, message, "An event replaces only the rules of its own book.")
    if replaced.called_on_import:
        message = f"This calls {replaced.name} while the file is imported, so it would miss {name}."
        return Problem(replaced.called_on_import, message, "Call the rule in the function that needs it.")
    try:
        if difference := next(_differences(rule, replaced), None):
            message = f"{name} cannot replace {replaced.name}: {difference}."
            remedy = f"Copy the parameters and the result from {replaced.place.shown_from(root)}."
            return Problem(rule.place, message, remedy)
    except UnsupportedError as error:
        return error.problem
    return None


def _differences(rule: Rule, replaced: Rule) -> Iterator[str]:
    new, old = rule.signature, replaced.signature
    if (written := _bare(new.python)) != (wanted := _bare(old.python)):
        yield f"it takes {written}, not {wanted}"
    for name, shape in old.parameters.items():
        if new.parameters[name] != shape:
            yield f"its `{name}` is {describe(new.parameters[name])}, not {describe(shape)}"
        ours, theirs = ([each.defaults[name]] if name in each.defaults else [] for each in (new, old))
        if canonical(ours) != canonical(theirs):
            yield f"its `{name}` has {_default(ours)}, not {_default(theirs)}"
    if new.result != old.result:
        yield f"its result is {describe(new.result)}, not {describe(old.result)}"


def _default(found: list[object]) -> str:
    return f"the default {show(found[0])}" if found else "no default"


def _bare(signature: inspect.Signature) -> str:
    parameters = (inspect.Parameter(each.name, each.kind) for each in signature.parameters.values())
    return str(inspect.Signature(list(parameters)))


_Globals = Mapping[tuple[str, str], tuple[object, str]]


def _globals_of_books(root: Path) -> _Globals:
    """Return each global of the modules that belong to no event, with its contents if it is a container."""
    found = {}
    for module, loader in current_finder().loaded.items():
        file = Path(loader.path)
        if module in sys.modules and not (file.is_relative_to(root) and event_of(root, file)):
            for name, value in vars(sys.modules[module]).items():
                if not name.startswith("__"):
                    found[module, name] = value, _contents(value)
    return found


def _contents(value: object) -> str:
    return repr(value) if isinstance(value, list | dict | set) else ""


def _changed_globals(before: _Globals, files: list[Path]) -> Iterator[Problem]:
    for (module, name), (value, contents) in before.items():
        now = vars(sys.modules[module]).get(name)
        if now is not value or _contents(now) != contents:
            current_finder().spoiled = True
            message = f"Importing the event changes {module}.{name}, which would change the book too."
            remedy = "Leave it as it is, and replace the rules that read it."
            yield Problem(Place(files[0]), message, remedy)
