"""Loads an event's Python, and gives the project's code as it is under the event."""

import inspect
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from aswritten.authoring.declarations import Rule
from aswritten.authoring.shapes import describe
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import canonical, show
from aswritten.problems import Place, Problem
from aswritten.project.code import Code, gather_files, module_name, python_files
from aswritten.project.event_files import event_of
from aswritten.project.import_hook import current_finder
from aswritten.project.shared_objects import SharedObjects


def under_event(code: Code, event: str | None, only: Sequence[str] = ()) -> Code:
    """Return the code with the event's declarations, each replacement in the place of the rule it replaces.

    The replacements are those of all books, whatever `only` says, since a rule may call another book's.
    """
    if event is None or code.root is None:
        return code
    own = Code(code.root, files=python_files(code.root, event=event))
    is_new = any(module_name(code.root, file) not in sys.modules for file in own.files)
    shared = _shared_with(event, code.root) if is_new else None
    gather_files(own, current_finder(), event)
    if shared and (changes := list(_changes(shared, Place(own.files[0])))):
        current_finder().spoiled = True
        own.problems += changes
    replacements: dict[Rule, Rule] = {}
    for rule in list(own.rules.values()):
        if rule.replaces and (problem := _misfit(rule, rule.replaces, code.root, event)):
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


def _misfit(rule: Rule, replaced: Rule, root: Path, event: str) -> Problem | None:
    name, file = rule.body.__name__, replaced.place.file
    if replaced.book != rule.book or _of_event(root, file):
        message = f"{name} replaces {replaced.name}, which is not a rule of the book {rule.book}."
        return Problem(rule.place, message, "An event replaces only the rules of its own book.")
    for place in replaced.called_on_import:
        if _of_event(root, place.file) in (None, event):
            message = f"This calls {replaced.name} while the file is imported, so it would miss {name}."
            return Problem(place, message, "Call the rule in the function that needs it.")
    try:
        if difference := next(_differences(rule, replaced), None):
            message = f"{name} cannot replace {replaced.name}: {difference}."
            where = replaced.place.shown_from(root)
            remedy = f"Copy the parameters and the result from {where}, with the imports that they need."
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


def _of_event(root: Path, file: Path) -> str | None:
    return event_of(root, file) if file.is_relative_to(root) else None


def _shared_with(event: str, root: Path) -> SharedObjects:
    loaded = current_finder().loaded.items()
    return SharedObjects(
        {name: None for name, it in loaded if name in sys.modules and _of_event(root, Path(it.path)) != event}
    )


def _changes(shared: SharedObjects, place: Place) -> Iterator[Problem]:
    for name in dict.fromkeys(shared.changed()):
        message = f"Importing the event changes {name}, which would change the book too."
        yield Problem(place, message, "Leave it as it is, and replace the rules that read it.")
    for family, kind in shared.new_kinds():
        message = (
            f"The event adds {kind.__name__} to the kinds of {family.__name__}, and so to the book's too."
        )
        remedy = f"Give it no base class of the book, and let a new rule of the event take a {kind.__name__}."
        yield Problem(place, message, remedy)
