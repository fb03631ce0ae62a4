"""Imports the module of one rule, procedure or question, and no more of the project than that needs."""

import sys
from contextlib import AbstractContextManager, redirect_stdout
from importlib import import_module

from aswritten.authoring.declarations import Declaration, Procedure, Question, Rule, callee_of, declared_in
from aswritten.authoring.replacements import replacing
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.i18n.messages import Messages
from aswritten.problems import Refusal
from aswritten.project.catalogue import Catalogue
from aswritten.project.import_hook import install
from aswritten.project.scan_rules import Declared


def event_in_force(catalogue: Catalogue) -> AbstractContextManager[None]:
    """Return the context in which to load and run the catalogue's rules."""
    if catalogue.event is None:
        return replacing({})
    from aswritten.project.code import load_code
    from aswritten.project.event_code import under_event

    taking_part = [id for id, book in catalogue.books.items() if book.event]
    code = under_event(load_code(catalogue.root, taking_part), catalogue.event)
    if code.of_event and code.of_event.problems:
        raise Refusal(*code.of_event.problems)
    return replacing(code.replacements)


def load_rule(catalogue: Catalogue, declared: Declared, say: Messages) -> Rule:
    if problems := catalogue.grave_problems(declared.book):
        raise Refusal(*problems)
    install(catalogue.root, [], {})
    rule = loaded_rule(catalogue, declared.name, say)
    try:
        rule.signature  # noqa: B018
    except UnsupportedError as error:
        raise Refusal(error.problem) from None
    return rule


def load_procedure(catalogue: Catalogue, declared: Declared, say: Messages) -> Procedure:
    if problems := catalogue.grave_problems(declared.book):
        raise Refusal(*problems)
    install(catalogue.root, [], {})
    procedure = _load(catalogue, declared, say)
    assert isinstance(procedure, Procedure)
    try:
        for step in procedure.moves:
            step.signature  # noqa: B018
    except UnsupportedError as error:
        raise Refusal(error.problem) from None
    return procedure


def loaded_rule(catalogue: Catalogue, name: str, say: Messages) -> Rule:
    """Return a rule by its full name. `load_rule` must have made the project importable first."""
    declared = next((each for each in catalogue.outline if each.name == name and each.kind == "rule"), None)
    if declared is None:
        raise say.refuse(
            "The rule {rule} is declared outside rules/.",
            "Its author can move it to its book’s folder there.",
            rule=name,
        )
    rule = _load(catalogue, declared, say)
    assert isinstance(rule, Rule)
    return callee_of(rule, None)


def _load(catalogue: Catalogue, declared: Declared, say: Messages) -> Declaration:
    try:
        with redirect_stdout(sys.stderr):
            module = import_module(declared.module)
    except (Exception, SystemExit):
        module = None
    found = [each for each in declared_in(module) if each.name == declared.name] if module else []
    if len(found) == 1 and sum(each.name == declared.name for each in catalogue.outline) == 1:
        return found[0]
    from aswritten.project.code import load_code

    if problems := load_code(catalogue.root, [declared.book]).problems:
        raise Refusal(*problems)
    raise say.refuse(
        "{name} cannot be loaded.",
        "Its author can declare it with aswritten’s own decorator.",
        name=declared.name,
    )


def load_question(catalogue: Catalogue, declared: Declared, say: Messages) -> Question:
    question = _load(catalogue, declared, say)
    assert isinstance(question, Question)
    return question
