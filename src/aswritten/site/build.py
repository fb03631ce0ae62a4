"""Builds a whole site from a report that has passed: the reference, and `docs/` as its manual."""

import gc
import io
import re
import sys
import tempfile
import traceback
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from aswritten.check.check_project import Report
from aswritten.problems import Place, Problem, refusal
from aswritten.reference.contents import Contents
from aswritten.site.sphinx.extension import SiteBuild
from aswritten.site.write_folder import write_site

_WITHOUT_CONF = {"html_theme": "aswritten", "myst_heading_anchors": 3}
# Sphinx's search fetches its summaries, which fails from file://.
_ALWAYS = {"html_copy_source": False, "html_show_search_summary": False}
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_WARNING = re.compile(
    r"(?:(?P<file>.+?):(?P<line>\d*):? )?(?:WARNING|ERROR|CRITICAL|SEVERE): (?P<message>.*)"
)
_REMEDY = "Fix this and build again. The previous site is untouched."


def build_site(report: Report, out: Path, *, with_quotes: bool = False) -> list[Problem]:
    """Builds the site and returns Sphinx's warnings. If there are any, nothing has been written."""
    if not report.ok:
        raise ValueError("a site is built only from a check that has passed")
    # The project's objects outlive the build, so Python need not search them for cycles again and again.
    gc.freeze()
    try:
        with tempfile.TemporaryDirectory(prefix="aswritten-") as scratch:
            return _build(Contents(report, with_quotes=with_quotes), Path(scratch), out)
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        remedy = "Check the free space and the permissions, or name another temporary folder in TMPDIR."
        raise refusal(f"The site cannot be built: {error.strerror or error}{where}.", remedy) from None
    finally:
        gc.unfreeze()


def _build(contents: Contents, scratch: Path, out: Path) -> list[Problem]:
    docs = contents.report.root / "docs"
    has_conf = (docs / "conf.py").is_file()
    has_manual = has_conf or any(docs.glob("index.md")) or any(docs.glob("index.rst"))
    if not has_manual:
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
            app = SiteBuild(contents, has_manual, *folders, "html", settings, status=None, warning=warnings)
            app.build()
    except SphinxError as error:
        return [*_problems(warnings.getvalue()), _failure(error, docs)]
    if problems := _problems(warnings.getvalue()):
        return problems
    write_site(app.site_files, out)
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
