"""Checks the project when Sphinx's builder starts, and writes the reference when it has finished."""

import posixpath
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from aswritten.check.check_project import check_project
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


class SiteBuild(Sphinx):
    """This application is what `aswritten site` runs. It brings its own report and ignores the settings."""

    def __init__(self, contents: Contents, has_manual: bool, *arguments: Any, **keywords: Any) -> None:
        self.contents, self.has_manual = contents, has_manual
        self.site_files: dict[str, bytes] = {}
        super().__init__(*arguments, **keywords)

    def preload_builder(self, name: str) -> None:
        self.setup_extension("aswritten.site")  # conf.py need not name it.
        super().preload_builder(name)


def connect(app: Sphinx) -> ExtensionMetadata:
    if _needs_markdown(app):
        app.setup_extension("myst_parser")
    app.add_config_value("aswritten_root", None, "env", types=(str, type(None)))
    app.add_config_value("aswritten_folder", "reference", "env", types=(str,))
    app.add_config_value("aswritten_with_quotes", False, "env", types=(bool,))
    app.add_domain(RulesDomain)
    app.add_html_theme("aswritten", str(Path(__file__).parent.parent / "theme"))
    app.connect("builder-inited", on_builder_inited)
    return {
        "version": version("aswritten"),
        "env_version": 2,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def _needs_markdown(app: Sphinx) -> bool:
    """Returns whether to load MyST, which can turn a README.md into a page or clash with a parser."""
    if "myst_nb" in app.config.extensions:
        return False
    return isinstance(app, SiteBuild) or Path(app.srcdir, f"{app.config.root_doc}.md").is_file()


def on_builder_inited(app: Sphinx) -> None:
    contents = app.contents if isinstance(app, SiteBuild) else _checked_contents(app)
    language = best_language([app.config.language], contents.languages) or contents.main_language
    app.env.domaindata["aswritten"].update(
        catalogue=catalogue(contents, language, _folder(app)), broken=False
    )
    app.connect("build-finished", partial(on_build_finished, contents))
    theme = {
        "aswritten_folder": _folder(app),
        "aswritten_language": language,
        "aswritten_say": Messages(app.config.language, typeset=True),
        "aswritten_assets": asset_addresses(bundles()),
    }
    app.connect("html-page-context", lambda app, page, template, context, doctree: context.update(theme))


def on_build_finished(contents: Contents, app: Sphinx, error: Exception | None) -> None:
    if app.env.domaindata["aswritten"]["broken"]:
        app.statuscode = 1
    if error or app.statuscode or app.builder.name not in BUILDERS_WITH_REFERENCE:
        return
    title = None if app.config.project == _UNNAMED else app.config.project
    start = posixpath.join("/top/manual", app.builder.get_target_uri(app.config.root_doc).partition("#")[0])
    manual = posixpath.relpath(start, posixpath.join("/top/manual", _folder(app)))
    has_manual = not isinstance(app, SiteBuild) or app.has_manual
    reference = Reference(contents, title=title, manual=manual if has_manual else None)
    files, name = reference.render(), reference.site_title(reference.views[contents.main_language])
    if isinstance(app, SiteBuild):
        built = read_folder(Path(app.outdir)) if has_manual else {}
        own = {f"manual/{name}": data for name, data in built.items() if not name.startswith(".")}
        # GitHub Pages would otherwise drop the manual's folders that start with an underscore.
        app.site_files = {**files, **offline_files(files, own, name), **own, ".nojekyll": b""}
        return
    try:
        write_site({**files, **offline_files(files, {}, name)}, Path(app.outdir, _folder(app)))
    except Refusal as refused:
        _stop(f"{refused} (See aswritten_folder in conf.py.)")


def _checked_contents(app: Sphinx) -> Contents:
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
    return Contents(report, with_quotes=app.config.aswritten_with_quotes)


def _stop(message: str) -> NoReturn:
    """Ends the build. An ordinary exception would make Sphinx show a traceback and ask for a bug report."""
    logger.error("%s", message)
    raise SystemExit(1)


def _folder(app: Sphinx) -> str:
    """Returns the reference's folder, relative to Sphinx's own pages."""
    return ".." if isinstance(app, SiteBuild) else str(app.config.aswritten_folder).strip("/")
