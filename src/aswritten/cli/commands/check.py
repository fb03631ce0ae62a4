"""Check citations, coverage, languages and examples, prove every rule and claim, and test them.

Checking runs the project's Python, so check only what you trust.
"""

import argparse
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from aswritten.cli.terminal import print_json, print_line
from aswritten.project.root import book_folders, need_root

_UNWATCHED = ("build", "node_modules", "__pycache__", "venv")
_PAUSE = 0.3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--book", action="append", default=[], metavar="ID", help="only this book")
    parser.add_argument("--event", metavar="ID", help="only as it is played at this event")
    parser.add_argument("--watch", action="store_true", help="check again whenever a file is saved")
    parser.add_argument(
        "--verbose", "-v", action="store_true", help="also show what is proved, and for which types"
    )


def run(arguments: argparse.Namespace) -> int:
    root = need_root()
    book_folders(root, arguments.book)
    if arguments.watch:
        flags = [f"--{name}" for name in ("json", "verbose") if getattr(arguments, name)]
        flags += [] if arguments.event is None else [f"--event={arguments.event}"]
        _watch(root, [*flags, *(f"--book={id}" for id in arguments.book)])
    from aswritten.check.check_project import check_project
    from aswritten.cli.render.verdict_report import print_report

    report = check_project(root, arguments.book, event=arguments.event, carry_over=False)
    if arguments.json:
        print_json(report.to_json())
    else:
        print_report(report, verbose=arguments.verbose)
    return 0 if report.ok else 1


def _watch(root: Path, flags: list[str]) -> NoReturn:
    """Check after each change, in a new process, so that nothing is left over from the last check."""
    while True:
        checked = _snapshot(root)
        subprocess.run([sys.executable, "-m", "aswritten", "check", *flags], cwd=root, check=False)
        print_line("Watching for changes. Ctrl-C ends it.\n", "dim", sys.stderr)
        while _snapshot(root) == checked:
            time.sleep(_PAUSE)


def _snapshot(root: Path) -> dict[Path, tuple[int, int, int]]:
    found = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _UNWATCHED]
        for file in (Path(folder, name) for name in names if not name.startswith(".")):
            if file.suffix == ".py" or file.relative_to(root).parts[0] in ("specs", "sources"):
                with suppress(OSError):  # An editor is replacing it.
                    status = file.stat()
                    found[file] = status.st_mtime_ns, status.st_ctime_ns, status.st_size
    return found
