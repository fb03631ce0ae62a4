"""Completes a command line that has been typed up to the cursor."""

import argparse
import re
from collections.abc import Iterable

from aswritten.cli.main import COMMANDS, command_parser
from aswritten.i18n.negotiate import choose_language, languages_of
from aswritten.problems import Refusal
from aswritten.project.catalogue import Catalogue, read_catalogue
from aswritten.project.root import bundled_root, find_root


def completions(line: str) -> list[str]:
    *before, word = re.split(r"\s+", line.lstrip())
    try:
        candidates = _candidates(before[1:], word)
    except Refusal:
        return []
    # A project's names end up on the command line, so none may mean anything to the shell.
    return sorted({each for each in candidates if each.startswith(word) and re.fullmatch(r"[\w.:=-]+", each)})


def _candidates(before: list[str], word: str) -> Iterable[str]:
    if not before:
        return [*COMMANDS, "--help", "--version"]
    if before[0] not in COMMANDS:
        return []
    command, actions = before[0], command_parser(before[0])._actions
    options = {
        name: action
        for action in actions
        for name in action.option_strings
        if action.help != argparse.SUPPRESS
    }
    takes_value = {name for name, action in options.items() if action.nargs != 0}
    positional = [
        each for last, each in zip(before, before[1:]) if last not in takes_value and each[0] != "-"
    ]
    option, equals, _ = word.partition("=")
    if equals and option in takes_value:
        return [f"{option}={each}" for each in _values(options[option], positional)]
    if before[-1] in takes_value:
        return _values(options[before[-1]], positional)
    if word.startswith("-"):
        return options
    if command == "play" and not positional:
        return [each.name for each in _catalogue().declared("procedure")]
    if command in ("ask", "odds") and positional:
        return _facts(positional, word)
    if command in ("ask", "odds", "cite", "accept"):
        return _names(_catalogue(), word, rules=command != "accept", paragraphs=command in ("cite", "accept"))
    if command in ("mutate", "upgrade", "translate"):
        return _catalogue().books
    return [str(choice) for action in actions if not action.option_strings for choice in action.choices or ()]


def _catalogue() -> Catalogue:
    return read_catalogue(find_root() or bundled_root())


def _values(action: argparse.Action, positional: list[str]) -> Iterable[str]:
    if "--book" in action.option_strings:
        return _catalogue().books
    if "--event" in action.option_strings:
        return _catalogue().event_outlines
    if "--step" in action.option_strings:
        named = (
            each
            for each in _catalogue().declared("procedure")
            if {each.name, each.short_name} & {*positional}
        )
        return [step for each in named for step in each.parts[1:]]
    if "--lang" in action.option_strings:
        return languages_of(_catalogue())
    if "--reading" in action.option_strings:
        catalogue = _catalogue()
        books = {
            each.book for each in catalogue.declared("rule") if {each.name, each.short_name} & {*positional}
        }
        questions = (
            each for each in catalogue.declared("question") if each.book in (books or catalogue.books)
        )
        return [f"{each.short_name}.{reading}" for each in questions for reading in each.parts]
    return map(str, action.choices or ())


def _names(catalogue: Catalogue, word: str, *, rules: bool, paragraphs: bool) -> list[str]:
    """Offer books first and then their names, so that the first Tab does not list hundreds."""
    if not re.search("[.:]", word):
        signs = "." * rules + ":" * paragraphs
        short_names = [each.short_name for each in catalogue.declared("rule") if rules and word]
        return [
            book + sign for book in catalogue.books if book.startswith(word) for sign in signs
        ] or short_names
    ids = [id for book in catalogue.books.values() for id in book.paragraphs]
    return [*ids, *(each.name for each in catalogue.declared("rule") if rules)]


def _facts(positional: list[str], word: str) -> list[str]:
    from aswritten.ask.parse.build_inquiry import inquiry_about
    from aswritten.ask.parse.fact_names import find_facts
    from aswritten.ask.situation import nameable
    from aswritten.authoring.shapes import BoolShape, EnumShape, OptionalShape, RecordShape, SetShape

    catalogue = _catalogue()
    inquiry = inquiry_about(catalogue, positional[0], (), (), choose_language(None, catalogue))
    speech, top = inquiry.speech, inquiry.situation.top
    name, equals, _ = word.partition("=")
    if not equals:
        given = {each.partition("=")[0] for each in positional[1:]}
        facts = list(nameable(top))
        # The fields of a variant and the keys of a dict come after a dot.
        for whole in find_facts(speech, top, word.rpartition(".")[0]) if "." in word else ():
            facts += [part for each in (whole, *whole.variants()) for part in each.parts()]
        return [f"{fact.name}=" for fact in facts if fact.name not in given]
    values = []
    for fact in find_facts(speech, top, name):
        shape = fact.inner.item if isinstance(fact.inner, SetShape) else fact.inner
        values += ["none"] if isinstance(fact.shape, OptionalShape) else []
        values += [speech.say("yes"), speech.say("no")] if isinstance(shape, BoolShape) else []
        members = list(shape.names) if isinstance(shape, EnumShape) else []
        members += [str(each.path[-1]) for each in fact.variants() if isinstance(each.inner, RecordShape)]
        values += members if word[len(name) + 1 :][:1].isupper() else map(str.lower, members)
    return [f"{name}={value}" for value in values]
