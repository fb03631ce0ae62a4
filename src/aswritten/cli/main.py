"""Finds the command that was asked for, runs it, and turns refusals into exit codes.

A command's module has `add_arguments(parser)` and `run(arguments) -> int`.
"""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword
from pathlib import Path
from typing import NoReturn

from aswritten.cli.terminal import print_json, print_problems
from aswritten.problems import Refusal, refusal

COMMANDS = {
    "cite": "find paragraphs by id, rule name or your own words",
    "ask": "rule on a situation",
    "play": "go through a procedure step by step",
    "odds": "give the exact chances of a rule's results",
    "check": "check citations, coverage, languages, examples and claims",
    "prove": "prove rules and claims with Z3",
    "site": "check, then build the rules website",
    "pack": "check, then make a PDF to hand out at an event",
    "mutate": "find changes to rules that nothing notices",
    "diff": "show how rulings changed since a git revision",
    "init": "make a working starter project",
    "import": "read a rulebook, or a new edition of one",
    "translate": "exchange a book's texts with translators as PO files",
    "accept": "record that what went stale was reviewed",
    "upgrade": "move a book to the newest format",
    "completion": "print a script for shell completion",
}
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise refusal(f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    # A large book is a great many objects that stay. The collector would search them often, and on exit.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    try:
        return _dispatch(words)
    except Refusal as refused:
        if "--json" in words:
            print_json({"ok": False, "problems": [each.to_json(Path.cwd()) for each in refused.problems]})
        print_problems(refused.problems, Path.cwd(), sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes stdout once more on exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def command_parser(name: str) -> argparse.ArgumentParser:
    module = import_module(f"aswritten.cli.commands.{name}{'_' * iskeyword(name)}")
    parser = _Parser(
        prog=f"aswritten {name}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    module.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(run=module.run)
    return parser


def _parsed(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """An option that a command names as `repeated` is gathered here, since argparse takes quadratic time."""
    if (name := parser.get_default("repeated")) is None:
        return parser.parse_intermixed_args(words)
    values, others, rest = [], [], iter(words)
    for word in rest:
        flag, equals, value = word.partition("=")
        if flag == f"--{name}" and (given := value if equals else next(rest, None)) is not None:
            values.append(given)
        else:
            others.append(word)
    return parser.parse_intermixed_args(others, argparse.Namespace(**{name: values}))


def _dispatch(words: list[str]) -> int:
    if words and words[0] in COMMANDS:
        arguments = _parsed(command_parser(words[0]), words[1:])
        status: int = arguments.run(arguments)
        return status
    parser = _Parser(prog="aswritten", description="Rules as code for tabletop games.")
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if parser.parse_args(words).version:
        from importlib.metadata import version

        print(f"aswritten {version('aswritten')}")
        return 0
    parser.print_help(sys.stderr)
    return 2
