"""Read a rulebook into the project, or a new edition of one that is there.

  aswritten import rules.pdf --book pond --language en --dry-run
  aswritten import rules.pdf --book pond --language en
  aswritten import second-edition.docx --book pond
  aswritten import regeln.pdf --book pond --language de --translation
  aswritten import chapters/ --book pond --language en

A file is plain text, Markdown, HTML, DOCX, or PDF with a text layer. Several files are one book, in the
order given; those in a folder are taken in the order of their names.
"""

import argparse
import re
import sys
from contextlib import nullcontext
from pathlib import Path

from aswritten.cli.render.import_report import print_report, report_json
from aswritten.cli.terminal import print_json, print_problems
from aswritten.editions.doubts import warnings_of
from aswritten.editions.plan import plan_import
from aswritten.editions.splitting import Request
from aswritten.editions.write import carry_out
from aswritten.problems import Place, Problem, refusal
from aswritten.project.root import find_root, root_without_books
from aswritten.runtime.files import write_lock
from aswritten.texts.readers.formats import Rulebook


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", type=Path, nargs="+", help="the rulebook, its files or their folder"
    )
    parser.add_argument(
        "--book", metavar="ID", required=True, help="a short name, which starts every paragraph's id"
    )
    parser.add_argument("--language", metavar="L", help="of the text, such as en; needed for a new book")
    parser.add_argument("--encoding", metavar="NAME", help="of a text that is misread, such as mac_roman")
    parser.add_argument("--title", help="the book's title, if not its first heading")
    parser.add_argument("--public", action="store_true", help="you may publish the text: commit and quote it")
    parser.add_argument(
        "--translation", action="store_true", help="it is the book's official translation into --language"
    )
    parser.add_argument("--dry-run", action="store_true", help="list every paragraph, and write nothing")
    parser.add_argument(
        "--same",
        metavar="OLD=NEW",
        action="append",
        default=[],
        help="the removed paragraph OLD became the added NEW, which takes its id",
    )
    group = parser.add_argument_group(
        "corrections to the splitting, each repeatable and kept for later editions"
    )
    for flag, effect in {
        "--split": "start a new paragraph at these words",
        "--join": "join the paragraph that starts with these words to the one before",
        "--heading": 'make these words a heading; "## Range|Bows" adds a depth, and the words after it',
        "--text": "make the heading that starts with these words a paragraph",
    }.items():
        group.add_argument(flag, metavar="WORDS", action="append", default=[], help=effect)


def run(arguments: argparse.Namespace) -> int:
    root = find_root() or root_without_books()
    if root is None:
        raise refusal(
            "A rulebook is imported into a project, and there is none in this folder or above it.",
            "Make one with `aswritten init DIR`, change into DIR, and import again.",
        )
    if any(re.match(r"(?i)https?:", str(file)) and not file.exists() for file in arguments.files):
        raise refusal(
            "This is a web address, and nothing is fetched.", "Save the page, and import that file."
        )
    with nullcontext() if arguments.dry_run else write_lock(root / "specs"):
        if arguments.translation:
            from aswritten.cli.import_translation import import_translation

            return import_translation(root, arguments, [_pair(each) for each in arguments.same])
        plan = plan_import(
            root,
            [file.absolute() for file in arguments.files],
            arguments.book,
            language=arguments.language,
            encoding=arguments.encoding,
            public=arguments.public,
            title=arguments.title,
            corrections=_corrections(arguments),
            same=[_pair(each) for each in arguments.same],
        )
        if not arguments.dry_run:
            carry_out(plan)
    if arguments.json:
        print_json(report_json(plan, written=not arguments.dry_run))
    else:
        print_report(plan, arguments.files, written=not arguments.dry_run)
    guessed = [each for part in plan.rulebook.parts.values() for each in _guessed_encoding(part)]
    print_problems([*warnings_of(plan), *guessed], root, sys.stderr)
    return 0


def _guessed_encoding(rulebook: Rulebook) -> list[Problem]:
    """Warn of a code page, since the bytes alone cannot prove that it is the right one."""
    if (
        not (rulebook.is_text and rulebook.data)
        or rulebook.encoding
        or rulebook.decoded.encoding.startswith("utf")
    ):
        return []
    message = f"The file is not UTF-8, and was read as {rulebook.decoded.encoding}."
    remedy = "If any letters look wrong, import it again with --encoding, such as --encoding mac_roman."
    return [Problem(Place(rulebook.path), message, remedy, warning=True)]


def _corrections(arguments: argparse.Namespace) -> list[Request]:
    requests = [Request("split", each) for each in arguments.split]
    requests += (Request("join", each) for each in arguments.join)
    requests += (Request("text", each) for each in arguments.text)
    for each in arguments.heading:
        depth = re.match(r"(#{1,6}) +|", each)
        assert depth
        requests.append(Request("heading", each[depth.end() :], len(depth[1] or "")))
    return requests


def _pair(written: str) -> tuple[str, str]:
    old, _, new = written.partition("=")
    if not (old and new):
        raise refusal(f"{written!r} is not a pair of ids.", "Write it as in --same moving.2=moving.5.")
    return old.strip(), new.strip()
