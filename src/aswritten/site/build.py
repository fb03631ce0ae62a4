"""Builds a whole site from a report that has passed: the reference, and `docs/` as its manual."""

import io
import re
import sys
import tempfile
import traceback
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from aswritten.check.check_project import Report
from aswritten.problems import Place, Problem, refusal
from aswritten.site.sphinx.extension import Job, jobs
from aswritten.site.write_folder import write_site

_WITHOUT_CONF = {"html_theme": "aswritten", "myst_heading_anchors": 3}
# Sphinx's search fetches its summaries, which fails from file://.
_ALWAYS = {"html_copy_source": False, "html_show_search_summary": False}
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_WARNING = re.compile(
    r"(?:(?P<file>.+?):(?P<line>\d*):? )?(?:WARNING|ERROR|CRITICAL|SEVERE): (?P<message>.*)"
)
_REMEDY = "Fix this and build again. The previous site is untouched."


class _Application(Sphinx):
    """Loads the extension whether or not conf.py names it."""

    def __init__(self, job: Job, *arguments: Any, **keywords: Any) -> None:
        jobs[self] = job
        super().__init__(*arguments, **keywords)

    def preload_builder(self, name: str) -> None:
        self.setup_extension("aswritten.site")
        super().preload_builder(name)


def build_site(report: Report, out: Path, *, with_quotes: bool = False) -> list[Problem]:
    """Builds the site and returns Sphinx's warnings. If there are any, nothing has been written."""
    if not report.ok:
        raise ValueError("a site is built only from a check that has passed")
    try:
        with tempfile.TemporaryDirectory(prefix="aswritten-") as scratch:
            return _build(report, Path(scratch), out, with_quotes)
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        remedy = "Check the free space and the permissions, or name another temporary folder in TMPDIR."
        raise refusal(f"The site cannot be built: {error.strerror or error}{where}.", remedy) from None


def _build(report: Report, scratch: Path, out: Path, with_quotes: bool) -> list[Problem]:
    docs = report.root / "docs"
    has_conf = (docs / "conf.py").is_file()
    job = Job(
        report, with_quotes, has_manual=has_conf or any(docs.glob("index.md")) or any(docs.glob("index.rst"))
    )
    if not job.has_manual:
        docs = scratch / "docs"
        docs.mkdir()
        (docs / "index.md").write_text("# Rules\n")
    confdir = docs if has_conf else None
    settings: dict[str, Any] = {**({} if has_conf else _WITHOUT_CONF), **_ALWAYS}
    warnings = io.StringIO()
    try:
        # What conf.py prints must not end up inside --json output.
        with redirect_stdout(sys.stderr), patch_docutils(confdir), docutils_namespace():
            folders = (docs, confdir, scratch / "html", scratch / "doctrees")
            _Application(job, *folders, "html", settings, status=None, warning=warnings).build()
    except SphinxError as error:
        return [*_problems(warnings.getvalue()), _failure(error, docs)]
    if problems := _problems(warnings.getvalue()):
        return problems
    write_site(job.files, out)
    return []


def _problems(warnings: str) -> list[Problem]:
    problems: list[Problem] = []
    for line in _COLOUR.sub("", warnings).splitlines():
        if found := _WARNING.fullmatch(line):
            place = Place(Path(found["file"]), int(found["line"] or 1)) if found["file"] else None
            problems.append(Problem(place, found["message"], _REMEDY))
        elif line.strip() and problems:
            problems[-1] = replace(problems[-1], message=f"{problems[-1].message}\n{line}")
        elif line.strip():
            problems.append(Problem(None, line, _REMEDY))
    return problems


def _failure(error: SphinxError, docs: Path) -> Problem:
    """Reduces Sphinx's message about conf.py, which holds a whole traceback, to the line and the cause."""
    conf, cause = docs / "conf.py", error.__cause__
    if isinstance(cause, SyntaxError) and cause.filename == str(conf):
        return Problem(Place(conf, cause.lineno or 1), f"SyntaxError: {cause.msg}", _REMEDY)
    frames = traceback.walk_tb(cause.__traceback__) if cause else ()
    if lines := [line for frame, line in frames if frame.f_code.co_filename == str(conf)]:
        return Problem(Place(conf, lines[-1]), f"{type(cause).__name__}: {cause}", _REMEDY)
    return Problem(None, f"{error.category}: {error}", _REMEDY)
