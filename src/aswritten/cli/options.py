"""Defines the options and the first steps that `cite`, `ask`, `play` and `odds` share."""

import argparse
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from aswritten.cli.screen import Screen
from aswritten.cli.terminal import print_problems, write
from aswritten.i18n.messages import Messages
from aswritten.i18n.negotiate import choose_language
from aswritten.problems import Problem, Refusal
from aswritten.project.catalogue import Catalogue, read_catalogue
from aswritten.project.labels import Labels
from aswritten.project.root import bundled_root, find_root

FORMATS = ("text", "markdown")


def add_event(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--event", metavar="ID", help="with this event's rulings and house rules")


def add_common(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--book", metavar="ID", help="look in this book only")
    add_event(parser)
    parser.add_argument(
        "--lang", metavar="LANG", help="answer in this language, such as de (default: your locale's)"
    )
    parser.add_argument("--format", choices=FORMATS, help="print a short form, to paste into a forum or chat")


def add_situation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="a rule's name or title, or the id of its paragraph")
    parser.add_argument("facts", metavar="FACT=VALUE", nargs="*", default=[], help="what you know")
    add_readings(parser)
    add_common(parser)


def add_readings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--reading", action="append", default=[], metavar="QUESTION.READING", help="try this reading"
    )


def answering(
    arguments: argparse.Namespace,
    answer: Callable[[argparse.Namespace, Catalogue, Messages], int],
    *,
    runs_rules: bool = True,
) -> int:
    """Open the books under the event, choose the language, and show a refusal in it."""
    root = find_root()
    catalogue = read_catalogue(root or bundled_root())
    say = choose_language(arguments.lang, catalogue)
    errors = Screen(sys.stderr)
    if root is None:
        errors.line(say("No project here: using the bundled books."), style="dim")
    try:
        if arguments.json and arguments.format:
            raise say.refuse("--json and --format exclude each other.", "Keep one.")
        catalogue = catalogue.under(arguments.event)
        with _rules_of(catalogue) if runs_rules else nullcontext():
            if catalogue.event and not arguments.json:
                _name_event(catalogue, say, arguments.format)
            code = answer(arguments, catalogue, say)
    except Refusal as refused:
        _warn([each for each in catalogue.problems if each not in refused.problems])
        if arguments.json:
            raise
        show_refusal(refused, say, errors)
        return 2
    _warn(catalogue.problems)
    return code


def _rules_of(catalogue: Catalogue) -> AbstractContextManager[None]:
    from aswritten.ask.load_rules import event_in_force

    return event_in_force(catalogue)


def _name_event(catalogue: Catalogue, say: Messages, format: str | None) -> None:
    from aswritten.ask.explain.blocks_of_text import Sentence
    from aswritten.cli.render.explanation import render

    book = next(each for each in catalogue.books.values() if each.event)
    render(iter([Sentence(say.pair(say("Event"), Labels(book, say.language).event()), "doubtful")]), format)
    if format == "markdown":
        write("")


def _warn(problems: Iterable[Problem]) -> None:
    print_problems((replace(each, warning=True) for each in problems), Path.cwd(), sys.stderr)


def show_refusal(refused: Refusal, say: Messages, screen: Screen) -> None:
    for problem in refused.problems:
        if problem.place:
            print_problems([problem], Path.cwd(), screen.stream)
            continue
        screen.line(say.pair(say("error"), problem.message), style="red", hang=2)
        for line in problem.remedy.splitlines():
            screen.line(line, indent=2 + len(line) - len(line.lstrip(" ")))
