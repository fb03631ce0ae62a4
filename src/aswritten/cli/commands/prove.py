"""Prove rules and claims with Z3: those of the project, or those in the files that you name.

A file needs no project. Proving runs its Python, so prove only what you trust.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from aswritten.authoring.replacements import replacing
from aswritten.cli.render import verdict_report
from aswritten.cli.terminal import print_json, print_problems
from aswritten.problems import Place, Problem, Refusal, refusal
from aswritten.project.code import Code, load_code, load_lone_file, nothing_to_check
from aswritten.project.event_code import under_event
from aswritten.project.event_files import event_of
from aswritten.project.import_hook import PACKAGES
from aswritten.project.root import book_folders, find_root, need_root
from aswritten.prover.decide import Subject, prove
from aswritten.prover.verdicts import Verdict
from aswritten.runtime.cache import cache_folder
from aswritten.solver.query import Obligation

if TYPE_CHECKING:
    from aswritten.project.books import Book


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="a Python file of rules or claims"
    )
    parser.add_argument("--book", action="append", default=[], metavar="ID", help="only this book")
    parser.add_argument("--event", metavar="ID", help="with this event's house rules")
    parser.add_argument("--smt", type=Path, metavar="DIR", help="write each obligation there, as SMT-LIB")
    parser.add_argument(
        "--verbose", "-v", action="store_true", help="also show what is proved, and for which types"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.files and arguments.book:
        raise refusal("Both files and --book are given.", "Give one or the other.")
    for file in arguments.files:
        if not (file.is_file() and file.suffix == ".py"):
            raise refusal(
                f"{file} is not a Python file.", "Name a .py file, or none to prove the whole project."
            )
    files = list(dict.fromkeys(file.resolve() for file in arguments.files))
    root = find_root(files[0].parent) if files else need_root()
    verdicts: list[Verdict] = []
    problems: list[Problem] = []
    obligations: dict[str, list[Obligation]] | None = {} if arguments.smt else None
    event = arguments.event
    if event is None and root:
        # A replacement means nothing without its event.
        event = next(
            filter(None, (event_of(root, each) for each in files if each.is_relative_to(root))), None
        )
    books = {} if event is None else _books(root or need_root(), event)
    for code, subjects in _batches(root, files, arguments.book, event, problems):
        problems += [each for each in code.problems if each not in problems]
        with replacing(code.replacements):
            verdicts += prove(subjects, cache=cache_folder(root), obligations=obligations)
    if event is not None:
        from aswritten.check.event_checks import give_up

        verdicts = give_up(books, verdicts, problems)
    if obligations is not None:
        _write_obligations(arguments.smt, obligations)

    ok = not problems and all(verdict.passed for verdict in verdicts)
    shown_from = root or Path.cwd()
    if arguments.json:
        claims = [verdict.to_json(shown_from) for verdict in verdicts]
        print_json({"ok": ok, "claims": claims, "problems": [each.to_json(shown_from) for each in problems]})
    else:
        verbose = arguments.verbose or bool(files)
        books = books or (_books(root, None) if verbose or not ok else {})
        verdict_report.print_verdicts(verdicts, shown_from, books, verbose=verbose)
        print_problems(problems, shown_from)
        verdict_report.annotate(verdicts, problems, shown_from, books)
        verdict_report.print_summary(verdicts, problems)
    return 0 if ok else 1


def _batches(
    root: Path | None, files: Sequence[Path], books: Sequence[str], event: str | None, problems: list[Problem]
) -> Iterator[tuple[Code, list[Subject]]]:
    """Yield the code to prove one batch at a time, since loading another project unloads the last."""
    if root and not files:
        book_folders(root, books)
        code = under_event(load_code(root, books), event, books)
        problems += nothing_to_check(code, Place(root / "rules"))
        yield code, list(code.subjects.values())
    for file in files:
        home = find_root(file.parent)
        if home and any(file.is_relative_to(home / package) for package in PACKAGES):
            code = load_code(home, [file.relative_to(home).parts[1].removesuffix(".py")])
        else:
            code = load_lone_file(file, home)
        own = [each for each in code.subjects.values() if each.place.file == file]
        code = under_event(code, event if home == root else None)
        subjects = [code.subjects[each.name] for each in own]
        subjects += [
            each for each in code.subjects.values() if each.place.file == file and each not in subjects
        ]
        if not subjects and not code.problems:
            problems += nothing_to_check(Code(home), Place(file))
        yield code, subjects


def _books(root: Path | None, event: str | None) -> Mapping[str, "Book"]:
    """Read the books, for cited paragraphs and the event. Other faults in the specs are left to `check`."""
    if root is None:
        return {}
    from aswritten.project.books import books_under
    from aswritten.project.specs import read_books

    books = books_under(read_books(root, []), event)
    if faults := [each for book in books.values() if book.event for each in book.event.problems]:
        raise Refusal(*faults)
    return books


def _write_obligations(folder: Path, obligations: Mapping[str, Sequence[Obligation]]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, each in obligations.items():
            for stale in folder.glob(f"{name}.[0-9]*-*.smt2"):
                stale.unlink()
            for number, obligation in enumerate(each, 1):
                header = f"(set-logic ALL)\n(set-info :status {obligation.status})\n"
                file = folder / f"{name}.{number}-{obligation.purpose}.smt2"
                file.write_text(f"{header}{obligation.text}(check-sat)\n", "ascii")
    except OSError as error:
        raise refusal(
            f"{folder} cannot be written: {error.strerror}.", "Give --smt another folder."
        ) from None
