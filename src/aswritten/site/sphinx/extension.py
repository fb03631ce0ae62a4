"""Checks the project when Sphinx's builder starts, and adds the reference to its documents."""

import posixpath
import re
from functools import partial
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn, cast

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config
from sphinx.util import logging
from sphinx.util.inventory import InventoryFile
from sphinx.util.typing import ExtensionMetadata

from aswritten.check.check_project import check_project
from aswritten.i18n.messages import Messages
from aswritten.problems import Refusal
from aswritten.project.root import find_root
from aswritten.reference.contents import Contents
from aswritten.site.assets import asset_addresses, bundles
from aswritten.site.documents.reference import Reference
from aswritten.site.offline import offline_files
from aswritten.site.sphinx.builders import WithWebsite, extend_builders
from aswritten.site.sphinx.documents import ReferenceDocuments
from aswritten.site.sphinx.domain import RulesDomain
from aswritten.site.sphinx.latex import declare_signs
from aswritten.site.sphinx.math import use_mathml
from aswritten.site.website import THEME, Website
from aswritten.site.write_folder import read_folder, write_site
from aswritten.texts.language_tags import best_language

logger = logging.getLogger(__name__)

_UNNAMED = "Project name not set"
_AFTER_OTHERS = 900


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
    app.add_html_theme("aswritten", str(THEME))
    app.connect("config-inited", on_config_inited)
    app.connect("builder-inited", on_builder_inited, priority=0)
    return {
        "version": version("aswritten"),
        "env_version": 3,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def _needs_markdown(app: Sphinx) -> bool:
    """Returns whether to load MyST, which can turn a README.md into a page or clash with a parser."""
    if "myst_nb" in app.config.extensions:
        return False
    return isinstance(app, SiteBuild) or Path(app.srcdir, f"{app.config.root_doc}.md").is_file()


def on_config_inited(app: Sphinx, config: Config) -> None:
    extend_builders(app)
    use_mathml(app)
    declare_signs(config)
    in_rst = Path(app.srcdir, f"{config.root_doc}.rst").is_file()
    if isinstance(app, SiteBuild) and in_rst and not {"myst_parser", "myst_nb"} & set(config.extensions):
        config.exclude_patterns = [*config.exclude_patterns, *_stray_markdown(Path(app.srcdir))]


def _stray_markdown(docs: Path) -> list[str]:
    """Returns the Markdown files, such as a README.md, that no page lists in a toctree."""
    pages = "\n".join(
        each.read_text("utf-8", "replace") for each in (*docs.rglob("*.rst"), *docs.rglob("*.md"))
    )

    def is_listed(name: str) -> bool:
        entry = rf"(?m)(^|[\s</]){re.escape(name)}(\.md)?>?\s*$"
        return bool(re.search(entry, pages)) or (":glob:" in pages and name != "README")

    return [each.relative_to(docs).as_posix() for each in docs.rglob("*.md") if not is_listed(each.stem)]


def on_builder_inited(app: Sphinx) -> None:
    contents = app.contents if isinstance(app, SiteBuild) else _checked_contents(app)
    language = best_language([app.config.language], contents.languages) or contents.main_language
    reference = Reference(contents, None if app.config.project == _UNNAMED else app.config.project)
    builder, folder = app.builder, _folder(app)
    documents = ReferenceDocuments(app, reference, folder, language, web=isinstance(builder, WithWebsite))
    app.connect("env-before-read-docs", documents.on_env_before_read_docs)
    app.connect("doctree-read", documents.on_doctree_read)
    app.connect("env-updated", documents.on_env_updated)
    app.connect("missing-reference", documents.on_missing_reference, priority=_AFTER_OTHERS)
    app.connect("warn-missing-reference", documents.on_warn_missing_reference)
    app.connect("doctree-resolved", documents.on_doctree_resolved, priority=_AFTER_OTHERS)
    address = ".." if isinstance(app, SiteBuild) else folder
    theme = {
        "aswritten_folder": address,
        "aswritten_language": language,
        "aswritten_languages": contents.languages,
        "aswritten_say": Messages(app.config.language, typeset=True),
        "aswritten_assets": asset_addresses(bundles()),
    }

    def on_html_page_context(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
        context.update(theme)
        if page in documents.documents:
            context["sourcename"] = ""

    app.connect("html-page-context", on_html_page_context)
    if isinstance(builder, WithWebsite):
        builder.documents, builder.website_folder = documents, address
        builder.website = Website(reference, _manual_address(app, address))
        app.connect("build-finished", partial(on_build_finished, builder))


def _manual_address(app: Sphinx, folder: str) -> str | None:
    """Returns the address of the author's first page, from the reference's folder."""
    if isinstance(app, SiteBuild) and not app.has_manual:
        return None
    first = app.builder.get_target_uri(app.config.root_doc).partition("#")[0]
    return posixpath.relpath(posixpath.join("/top/manual", first), posixpath.join("/top/manual", folder))


def on_build_finished(builder: WithWebsite, app: Sphinx, error: Exception | None) -> None:
    if error or app.statuscode:
        return
    reference = builder.website.reference
    files, title = builder.website.finish(), reference.title(reference.main)
    if isinstance(app, SiteBuild):
        built = read_folder(Path(app.outdir)) if app.has_manual else {}
        own = {f"manual/{name}": data for name, data in built.items() if not name.startswith(".")}
        # GitHub Pages would otherwise drop the manual's folders that start with an underscore.
        more = {"objects.inv": _inventory(app), ".nojekyll": b""}
        app.site_files = {**files, **offline_files(files, own, title), **own, **more}
        return
    try:
        write_site({**files, **offline_files(files, {}, title)}, Path(app.outdir, builder.website_folder))
    except Refusal as refused:
        _stop(f"{refused} (See aswritten_folder in conf.py.)")


def _inventory(app: Sphinx) -> bytes:
    """Returns objects.inv for the top of a site, where the author's pages are in manual/."""
    uris = SimpleNamespace(
        get_target_uri=lambda docname: posixpath.normpath(f"manual/{app.builder.get_target_uri(docname)}")
    )
    InventoryFile.dump(file := Path(app.doctreedir, "objects.inv"), app.env, cast(Builder, uris))
    return file.read_bytes()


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
    """Returns the folder of the reference's documents, which must hold none of the author's."""
    folder = str(app.config.aswritten_folder).strip("/")
    if isinstance(app, SiteBuild):
        while Path(app.srcdir, folder).exists():
            folder = f"_{folder}"
    elif any(Path(app.srcdir, f"{folder}/index{suffix}").exists() for suffix in app.config.source_suffix):
        if isinstance(app.builder, WithWebsite):
            _stop(f"Your own pages are in {folder}/. Name another aswritten_folder in conf.py.")
        folder = f"_{folder}"
    return folder
