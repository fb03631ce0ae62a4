"""Record that what went stale was reviewed.

A paragraph's id accepts its new wording, with all that rests on it, and the translations of its
restatement. `aswritten check` gives the id of each thing that needs a review.
"""

import argparse

from aswritten.check.accept import acceptances
from aswritten.cli.terminal import print_json, print_line
from aswritten.problems import Problem, Refusal, refusal
from aswritten.project.code import load_code
from aswritten.project.root import need_root
from aswritten.project.specs import read_books
from aswritten.runtime.files import write_lock

_LISTED = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a paragraph, an amendment or a label")
    parser.add_argument("--all", action="store_true", help="accept everything that is stale or new")
    parser.add_argument("--book", metavar="ID", help="only in this book")


def run(arguments: argparse.Namespace) -> int:
    if arguments.all == bool(arguments.ids):
        raise refusal(
            "Both ids and --all were given." if arguments.all else "Nothing was named.",
            "Give either the ids that `aswritten check` shows, or --all.",
        )
    root = need_root()
    only = [arguments.book] if arguments.book is not None else []
    with write_lock(root / "specs"):
        problems: list[Problem] = []
        books = read_books(root, problems, only)
        if problems:
            # Part of a faulty file goes unread, and its records would be dropped as no longer needed.
            raise Refusal(*problems)
        planned = acceptances(books, load_code(root, only), None if arguments.all else arguments.ids)
        for each in planned:
            each.write()
    accepted = [id for each in planned for id in each.ids]
    if arguments.json:
        print_json({"accepted": accepted})
    elif accepted:
        for id in accepted[:_LISTED]:
            print_line(f"accepted  {id}")
        if len(accepted) > _LISTED:
            print_line(f"and {len(accepted) - _LISTED} more")
    else:
        print_line("Nothing needed a review.")
    return 0
