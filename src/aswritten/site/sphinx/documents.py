"""Makes the reference's pages documents of the Sphinx project.

They have no source files. The environment holds each one's title and its place in the contents, and its
body is made when it is written. So a thousand pages are neither parsed nor pickled, and no transform, such
as smart quotes, can change a book's words.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote, urlsplit

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.environment.adapters.toctree import note_toctree
from sphinx.errors import NoUri
from sphinx.util.docutils import new_document
from sphinx.util.nodes import make_refnode

from aswritten.site.documents.elements import Content, el, fill, flat, link
from aswritten.site.documents.embeds import KINDS, embedded, targets
from aswritten.site.documents.paper import on_paper
from aswritten.site.documents.reference import Document, Reference
from aswritten.site.sphinx.domain import Embedded, Location, RulesDomain

_NOT_IN_A_LABEL = re.compile(r"[^A-Za-z0-9._]")


class PageBody(nodes.General, nodes.Element):
    """Stands for a page's content until it is written."""


class ReferenceDocuments:
    def __init__(self, app: Sphinx, reference: Reference, folder: str, language: str, *, web: bool) -> None:
        """A website has all languages. Any other output has the one `language`, without the home page."""
        self.app, self.reference, self.folder, self.web = app, reference, folder, web
        self.home = reference.documents[f"{language}/index"]
        self.top = self.docname("index")
        self.documents = {
            self.docname(path): document
            for path, document in reference.documents.items()
            if web or path == "index" or (document.base == self.home.base and document.page.layout == "page")
        }

    def docname(self, path: str) -> str:
        return f"{self.folder}/{path}"

    @property
    def domain(self) -> RulesDomain:
        domain = self.app.env.get_domain("aswritten")
        assert isinstance(domain, RulesDomain)
        return domain

    def on_env_before_read_docs(self, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        env.found_docs.add(self.top)  # An author's toctree may list it.
        if not self.web and (root := app.config.root_doc) in env.found_docs:
            docnames[:] = [*(each for each in docnames if each != root), root]

    def on_env_updated(self, app: Sphinx, env: BuildEnvironment) -> list[str]:
        below: dict[str, list[str]] = defaultdict(list)
        for docname, document in () if self.web else self.documents.items():
            if docname != self.top:
                below[self.docname(document.parent or "index")].append(docname)
        for docname, document in self.documents.items():
            title = self.home.parts.say("Rules") if docname == self.top else document.page.title
            self._add(docname, title, below[docname])
        self.domain.data["objects"] = objects = {kind: dict[str, Location]() for kind in KINDS}
        for kind, name, title, address in targets(self.home.parts):
            if (location := Location(title, *self._locate(self.home, address))).docname in self.documents:
                objects[kind][name] = location
        return list(self.documents)

    def _add(self, docname: str, title: str, below: list[str]) -> None:
        env, doctree = self.app.env, new_document(docname)
        doctree.settings.env = env
        content = (nodes.title("", title), PageBody(docname=docname), below and _toctree(docname, below))
        doctree += fill(nodes.section(ids=["top"]), content)
        idle = env.current_document
        env.prepare_settings(docname)
        self.app.events.emit("doctree-read", doctree)
        env.current_document = idle
        env.found_docs.add(docname)
        env.all_docs[docname] = 0
        env.metadata[docname]["orphan"] = True
        self.app.builder.write_doctree(docname, doctree)

    def _append_to_root(self, doctree: nodes.document) -> None:
        env, root = self.app.env, self.app.config.root_doc
        if not any(self.top in listed for listed in env.toctree_includes.values()):
            (doctree.next_node(nodes.section) or doctree).append(
                toctree := _toctree(root, [self.top], depth=3)
            )
            note_toctree(env, root, toctree)
            env.note_reread()  # The next builder may share the environment, and be the website's.

    def on_doctree_resolved(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        for node in list(doctree.findall(lambda each: isinstance(each, PageBody | Embedded))):
            assert isinstance(node, nodes.Element)
            if isinstance(node, Embedded):
                content = self._embedded(node["kind"], node["name"], docname)
            elif self.web and node["docname"] == docname:
                content = list(flat(self.documents[docname].page.body()))
            else:
                content = self._printed(node["docname"])
            node.parent.replace(node, content)

    def _embedded(self, kind: str, name: str, docname: str) -> list[nodes.Node]:
        if name not in self.domain.objects[kind]:
            return []  # The link in its title reports it.
        return self._linked(embedded(self.home.parts, kind, name), self.home, docname, anchored=False)

    def _printed(self, docname: str) -> list[nodes.Node]:
        if not self.app.builder.format:
            return []  # Such a builder checks links or collects messages, in the author's pages.
        if docname == self.top:
            onward = self.web and el("p", link("index.html", self.home.page.title))
            return self._linked(onward, self.home, docname, anchored=False)
        document = self.documents[docname]
        return self._linked(document.page.body(), document, docname, anchored=True)

    def _linked(
        self, content: Content, origin: Document, docname: str, *, anchored: bool
    ) -> list[nodes.Node]:
        holder = fill(nodes.section(), on_paper(content))
        for position, node in enumerate(list(holder.findall(nodes.Element, include_self=False))):
            node["ids"] = [_label(id) for id in node["ids"] if anchored]
            if isinstance(node, nodes.section | nodes.table):
                node["ids"] = node["ids"] or [f"part-{position}"]
            elif node["ids"]:
                # LaTeX labels sections and targets, and no other node.
                node.insert(0, nodes.target(ids=node["ids"]))
                node["ids"] = []
            if isinstance(node, nodes.reference):
                node.parent.replace(node, self._link(docname, origin, node["address"], node.children))
        return holder.children

    def _link(
        self, docname: str, origin: Document, address: str, text: Iterable[nodes.Node]
    ) -> nodes.Element:
        words, (target, anchor) = fill(nodes.inline(), text), self._locate(origin, address)
        if target not in self.documents or (target == docname and not anchor):
            return words
        try:
            return make_refnode(self.app.builder, docname, target, anchor, words)
        except NoUri:
            return words

    def _locate(self, origin: Document, address: str) -> tuple[str, str]:
        path, fragment = self.reference.locate(origin, address)
        if self.web:
            return self.docname(path), fragment
        # A fragment with "=" holds the facts of a form, and names no place.
        return self.docname(path), _label(unquote(fragment)) if fragment and "=" not in fragment else ""

    def on_doctree_read(self, app: Sphinx, doctree: nodes.document) -> None:
        if not self.web and app.env.docname == app.config.root_doc:
            self._append_to_root(doctree)
        # MyST would take a link to a page of the reference for one to a missing file.
        for node in doctree.findall(addnodes.pending_xref):
            if node.get("reftype") == "myst" and self._path_of(node["reftarget"], app.env.docname):
                node.attributes.update(refdomain="aswritten", reftype="page")
                app.env.note_reread()

    def _path_of(self, written: str, docname: str) -> str | None:
        """Returns the page that a link names. Under `aswritten site`, the reference is in "../"."""
        file = urlsplit(written).path
        file = (
            posixpath.normpath(posixpath.join(posixpath.dirname(docname), file)).lstrip("/") if file else ""
        )
        for top in (self.app.config.aswritten_folder.strip("/"), ".."):
            if f"{file}/".startswith(f"{top}/"):
                name = re.sub(r"\.(html|md)$", "", file[len(top) + 1 :])
                paths = (name, f"{name}/index".lstrip("/"))
                return next((each for each in paths if each in self.reference.documents), None)
        return None

    def on_warn_missing_reference(
        self, app: Sphinx, domain: object, node: addnodes.pending_xref
    ) -> bool | None:
        """Only by now is it known that intersphinx has not found it either."""
        if node.get("refdomain") != "aswritten" or node["reftype"] not in KINDS:
            return None
        self.domain.report_missing(node)
        app.statuscode = 1  # With or without -W.
        return True

    def on_missing_reference(
        self, app: Sphinx, env: BuildEnvironment, node: addnodes.pending_xref, text: nodes.Element
    ) -> nodes.Element | None:
        if (node.get("refdomain"), node["reftype"]) != ("aswritten", "page"):
            return None
        written, path = urlsplit(node["reftarget"]), self._path_of(node["reftarget"], node["refdoc"]) or ""
        document = self.reference.documents[path]
        words = text if text.astext() else nodes.inline("", document.page.title)
        if self.web:
            uri = app.builder.get_relative_uri(node["refdoc"], self.docname(path))
            return nodes.reference("", "", words, internal=True, refuri=written._replace(path=uri).geturl())
        if document.page.layout != "page":
            document = self.documents[self.top]
        elif document.base != self.home.base:
            document = self.reference.documents[self.home.base + document.page.name]
        return self._link(node["refdoc"], document, f"#{written.fragment}", [words])


def _toctree(docname: str, below: list[str], depth: int = 1) -> addnodes.toctree:
    entries = [(None, each) for each in below]
    plain: dict[str, Any] = dict.fromkeys(("glob", "hidden", "includehidden", "numbered"), False)
    return addnodes.toctree(
        parent=docname,
        entries=entries,
        includefiles=below,
        maxdepth=depth,
        caption=None,
        titlesonly=True,
        **plain,
    )


def _label(id: str) -> str:
    """Spells an id so that LaTeX and XHTML both take it."""
    return "at-" + _NOT_IN_A_LABEL.sub(lambda sign: f"-{ord(sign[0]):x}-", id)
