"""Make a working starter project: a tiny game with a cited rule, a claim, examples and a CI workflow.

The folder may exist, but nothing in it is overwritten.
"""

import argparse
import re
import shlex
from pathlib import Path

from aswritten.cli.terminal import print_json, print_line
from aswritten.problems import refusal
from aswritten.project.words import LANGUAGE
from aswritten.starter.create import GAME, make_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="where to make it")
    parser.add_argument(
        "--book", metavar="ID", help="start from a copy of this bundled book, for house rules"
    )
    parser.add_argument(
        "--languages", metavar="de,fr", help="the site's languages (default: en, or the bundled book's)"
    )


def run(arguments: argparse.Namespace) -> int:
    if not arguments.folder:
        raise refusal("The folder's name is empty.", "Name one, or write . for this folder.")
    folder = Path(arguments.folder).absolute()
    make_project(folder, arguments.book, _languages(arguments.languages))
    if arguments.json:
        print_json({"path": str(folder.resolve())})
        return 0
    book = arguments.book or GAME
    print_line(f"Made a project in {arguments.folder}, with the book {book}.", "bold")
    print_line(f"Its rules are in rules/{book}/, and README.md explains the rest. Next:\n")
    if folder.resolve() != Path.cwd():
        print_line(f"  cd {shlex.quote(arguments.folder)}")
    print_line("  aswritten check\n  aswritten site --serve")
    if arguments.book:
        print_line(f"\nHouse rules go into specs/{book}/events/NAME.toml: see the manual's page on events.")
    else:
        print_line("  aswritten import YOUR-RULEBOOK --book ID --language en")
    return 0


def _languages(written: str | None) -> list[str]:
    codes = [] if written is None else list(dict.fromkeys(re.split(r"\s*,\s*|\s+", written.strip())))
    for code in codes:
        if not LANGUAGE.fullmatch(code):
            raise refusal(
                f"{code!r} is not a language code.", "Write codes with commas, such as de,fr,pt-BR."
            )
    return codes
