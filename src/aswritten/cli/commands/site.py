"""Check the project, then build its rules website.

If the check fails or Sphinx warns, the previous site stays as it is.
Outside any project, this builds the bundled books.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from aswritten.cli.terminal import print_json, print_line, print_problems
from aswritten.problems import refusal
from aswritten.project.root import bundled_root, find_root
from aswritten.site.serve import open_server
from aswritten.site.write_folder import own_files

if TYPE_CHECKING:
    from aswritten.check.check_project import Report

_INPUTS = ("specs", "rules", "proofs", "docs", "sources")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="where to build it (default: build/site)")
    parser.add_argument("--serve", action="store_true", help="then serve it to this computer, until Ctrl-C")
    parser.add_argument("--port", type=int, help="the port for --serve (default: 8000, or a free one)")
    parser.add_argument(
        "--with-quotes",
        action="store_true",
        help="include the words of private texts; do not publish the result",
    )


def run(arguments: Namespace) -> int:
    project = find_root()
    root = project or bundled_root()
    out = Path(arguments.out or (project or Path.cwd()) / "build" / "site").resolve()
    if arguments.port is not None and not (arguments.serve and 0 <= arguments.port <= 65535):
        raise refusal("--port needs --serve, and a number up to 65535.", "Try --serve --port 8000.")
    if out == root or any(out.is_relative_to(root / name) for name in _INPUTS):
        raise refusal(f"{out} holds what the site is built from.", "Name another folder, such as build/site.")
    own_files(out)
    if project is None:
        print_line("No project is here, so this is the site of the bundled books.", "dim", sys.stderr)
    if not arguments.serve:
        return _build(root, out, arguments, None)
    with open_server(out, arguments.port) as server:
        status = _build(root, out, arguments, f"http://localhost:{server.server_port}/")
        if status == 0:
            sys.stdout.flush()
            with suppress(KeyboardInterrupt):
                server.serve_forever()
        return status


def _build(root: Path, out: Path, arguments: Namespace, address: str | None) -> int:
    from aswritten.check.check_project import check_project
    from aswritten.cli.render.verdict_report import print_report
    from aswritten.site.build import build_site

    report = check_project(root)
    if not arguments.json:
        print_report(report)
    problems = build_site(report, out, with_quotes=arguments.with_quotes) if report.ok else []
    built = report.ok and not problems
    if arguments.json:
        checked = replace(report, problems=[*report.problems, *problems]).to_json()
        print_json({**checked, "out": str(out) if built else None, "address": address if built else None})
    elif not built:
        print_problems(problems, root)
        print_line("The site was not built.", "red")
    else:
        print_line(f"Built the site. Open {address or (out / 'index.html').as_uri()}", "green")
    if built and arguments.with_quotes:
        _note_quotes(report)
    return 0 if built else 1


def _note_quotes(report: "Report") -> None:
    private = [id for id, book in report.books.items() if not book.public]
    if quoted := [id for id in private if report.sources[id].quotes]:
        print_line(f"It quotes private texts ({', '.join(quoted)}). Do not publish it.", "yellow", sys.stderr)
    if absent := [id for id in private if id not in quoted]:
        print_line(f"No text to quote for {', '.join(absent)}. Put it into sources/.", "yellow", sys.stderr)
