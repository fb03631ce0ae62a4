"""The Sphinx wiring: check when the builder starts, and write the reference when it has finished."""

import posixpath
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn
from weakref import WeakKeyDictionary

from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from aswritten.check.check_project import Report, check_project
from aswritten.i18n.messages import Messages
from aswritten.problems import Refusal
from aswritten.project.root import find_root
from aswritten.reference.contents import Contents
from aswritten.site.assets import asset_addresses, bundles
from aswritten.site.offline import offline_files
from aswritten.site.pages import Reference
from aswritten.site.sphinx.domain import BUILDERS_WITH_REFERENCE, RulesDomain, catalogue
from aswritten.site.write_folder import read_folder, write_site
from aswritten.texts.language_tags import best_language

logger = logging.getLogger(__name__)

_UNNAMED = "Project name not set"


@dataclass
class Job:
    """What `aswritten site` brings, in place of the check and the settings."""

    report: Report
    with_quotes: bool
    has_manual: bool
    files: dict[str, bytes] = field(default_factory=dict)
    """The finished site, with Sphinx's own pages as its manual."""


jobs: WeakKeyDictionary[Sphinx, Job] = WeakKeyDictionary()
_contents: WeakKeyDictionary[Sphinx, Contents] = WeakKeyDictionary()


def connect(app: Sphinx) -> ExtensionMetadata:
    if _needs_markdown(app):
        app.setup_extension("myst_parser")
    app.add_config_value("aswritten_root", None, "env", types=(str, type(None)))
    app.add_config_value("aswritten_folder", "reference", "env", types=(str,))
    app.add_config_value("aswritten_with_quotes", False, "env", types=(bool,))
    app.add_domain(RulesDomain)
    app.add_html_theme("aswritten", str(Path(__file__).parent.parent / "theme"))
    app.connect("builder-inited", on_builder_inited)
    app.connect("build-finished", on_build_finished)
    return {
        "version": version("aswritten"),
        "env_version": 1,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def _needs_markdown(app: Sphinx) -> bool:
    """Elsewhere MyST would turn an existing project's README.md into a page, or clash with its own parser."""
    if "myst_nb" in app.config.extensions:
        return False
    return app in jobs or Path(app.srcdir, f"{app.config.root_doc}.md").is_file()


def on_builder_inited(app: Sphinx) -> None:
    if job := jobs.get(app):
        contents = Contents(job.report, with_quotes=job.with_quotes)
    else:
        contents = Contents(_check(app), with_quotes=app.config.aswritten_with_quotes)
    _contents[app] = contents
    domain = _domain(app)
    domain.data["catalogue"] = catalogue(contents, _language(app), _folder(app))
    domain.broken = False
    theme = {
        "aswritten_folder": _folder(app),
        "aswritten_language": _language(app),
        "aswritten_say": Messages(app.config.language, typeset=True),
        "aswritten_assets": asset_addresses(bundles()),
    }
    app.connect("html-page-context", lambda app, page, template, context, doctree: context.update(theme))


def on_build_finished(app: Sphinx, error: Exception | None) -> None:
    if _domain(app).broken:
        app.statuscode = 1
    if error or app.statuscode or app.builder.name not in BUILDERS_WITH_REFERENCE:
        return
    job = jobs.get(app)
    title = None if app.config.project == _UNNAMED else app.config.project
    start = posixpath.join("/top/manual", app.builder.get_target_uri(app.config.root_doc).partition("#")[0])
    manual = posixpath.relpath(start, posixpath.join("/top/manual", _folder(app)))
    has_manual = job is None or job.has_manual
    files = Reference(_contents[app], title=title, manual=manual if has_manual else None).render()
    if job:
        built = read_folder(Path(app.outdir)) if has_manual else {}
        own = {f"manual/{name}": data for name, data in built.items() if not name.startswith(".")}
        # GitHub Pages would otherwise drop the manual's folders that start with an underscore.
        job.files = {**files, **offline_files(files, own), **own, ".nojekyll": b""}
        return
    try:
        write_site({**files, **offline_files(files, {})}, Path(app.outdir, _folder(app)))
    except Refusal as refused:
        _stop(f"{refused} (See aswritten_folder in conf.py.)")


def _check(app: Sphinx) -> Report:
    start = Path(app.confdir, app.config.aswritten_root or ".").resolve()
    root = find_root(start)
    if root is None or (app.config.aswritten_root and root != start):
        _stop(f"There is no specs/<book>/book.toml in {start}. Set aswritten_root in conf.py.")
    try:
        report = check_project(root)
    except Refusal as refused:
        _stop(str(refused))
    if not report.ok:
        faults = [f"{each.status}: {name}" for name, each in report.verdicts.items() if not each.passed]
        for problem in report.problems:
            if not problem.warning:
                place = f"{problem.place.shown_from(report.root)}: " if problem.place else ""
                faults.append(f"{place}{problem.message}")
        _stop("\n".join(["The rules fail their check; `aswritten check` says more.", *faults]))
    return report


def _stop(message: str) -> NoReturn:
    """Sphinx would show an exception as a traceback, and ask for a report to its developers."""
    logger.error("%s", message)
    raise SystemExit(1)


def _folder(app: Sphinx) -> str:
    """Where the reference stands, from Sphinx's own pages."""
    return ".." if app in jobs else str(app.config.aswritten_folder).strip("/")


def _language(app: Sphinx) -> str:
    contents = _contents[app]
    return best_language([app.config.language], contents.languages) or contents.main_language


def _domain(app: Sphinx) -> RulesDomain:
    domain = app.env.get_domain(RulesDomain.name)
    assert isinstance(domain, RulesDomain)
    return domain
