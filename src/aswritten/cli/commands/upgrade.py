"""Move a book to the newest format of specs/, in which the newer checks fail instead of warning.

It changes only the line `format` in book.toml, and only if the book then passes `check`.
"""

import argparse
from collections.abc import Iterator

from aswritten.ask.refusing_labels import refusals_by_label
from aswritten.authoring.shapes import EnumShape
from aswritten.check.check_project import Report, check_project
from aswritten.cli.render.verdict_report import print_report
from aswritten.cli.terminal import print_json, print_line
from aswritten.i18n.messages import Messages
from aswritten.problems import Problem
from aswritten.project.labels import Labels
from aswritten.project.root import book_folders, need_root
from aswritten.project.specs import FORMAT, read_book
from aswritten.project.toml_writer import edited_toml
from aswritten.runtime.files import write_atomically, write_lock


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("book", metavar="BOOK", help="the book to move on")


def run(arguments: argparse.Namespace) -> int:
    root, id = need_root(), arguments.book
    folder = book_folders(root, [id])[id]
    is_old = read_book(folder, []).format < FORMAT
    if is_old:
        report = check_project(root, [id], hypothesis=False, as_format=FORMAT)
        report.problems += _undeclared_permissions(report, id) if report.ok else ()
        if not report.ok:
            if arguments.json:
                print_json({**report.to_json(), "upgraded": False})
            else:
                print_report(report, verbose=False)
                print_line(f"Nothing was changed. Put this right, and run `aswritten upgrade {id}` again.")
            return 1
        with write_lock(root / "specs"):
            write_atomically(
                folder / "book.toml", edited_toml(folder / "book.toml", {"format": FORMAT}).encode()
            )
    if arguments.json:
        print_json({"ok": True, "upgraded": is_old})
    else:
        print_line(f"{id} now has format {FORMAT}." if is_old else f"{id} has format {FORMAT} already.")
    return 0


def _undeclared_permissions(report: Report, id: str) -> Iterator[Problem]:
    """Report each rule whose sure "no" would be lost, since only format 1 reads it from labels."""
    book = report.books[id]
    for rule in report.code.rules.values():
        if rule.permits or not isinstance(shape := rule.signature.result, EnumShape):
            continue
        groups = (refusals_by_label(Labels(book, each), Messages(each), shape) for each in book.languages)
        if refusing := [member for group in groups for members in group.values() for member in members]:
            others = ", ".join(str(member) for member in shape.members if member not in refusing)
            yield Problem(
                rule.place,
                f'Format {FORMAT} does not read from labels which results of {rule.name} mean "no".',
                f"Add to @rule those that mean yes, such as permits=[{others}].",
            )
