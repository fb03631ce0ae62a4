"""Extends Sphinx's HTML builders, so that the reference keeps its look and its addresses in any project."""

import gc
from collections.abc import Set
from functools import partial
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.osutil import relative_uri

from aswritten.runtime.cache import Cache, cache_folder
from aswritten.runtime.process_pool import run_jobs
from aswritten.site.batches import Batch, batches
from aswritten.site.sphinx.documents import ReferenceDocuments
from aswritten.site.website import Website
from aswritten.solver.query import answers_kept_in

_WEB_BUILDERS = ("html", "dirhtml", "singlehtml")
_Pages = dict[str, tuple[str, dict[str, bytes]]]
"""Each page's key and files, by its path."""


class WithWebsite(StandaloneHTMLBuilder):
    documents: ReferenceDocuments
    website: Website
    website_folder: str
    """The reference's place, relative to the author's pages."""

    def get_target_uri(self, docname: str, typ: str | None = None) -> str:
        if document := self.documents.documents.get(docname):
            return quote(f"{self.website_folder}/{document.path}.html")
        return super().get_target_uri(docname, typ)

    def get_relative_uri(self, from_: str, to: str, typ: str | None = None) -> str:
        if from_ in self.documents.documents and to in self.documents.documents:
            return relative_uri(self.get_target_uri(from_), self.get_target_uri(to))
        return super().get_relative_uri(from_, to, typ)

    def write_documents(self, docnames: Set[str]) -> None:
        if own := docnames - self.documents.documents.keys():
            super().write_documents(own)
        root = self.website.reference.contents.report.root
        cache, stale = Cache(cache_folder(root)), list[tuple[Batch, _Pages]]()
        for batch in batches(self.website.reference, self.website.manual):
            key, kept = cache.recall("pages", slot=f"pages {batch.books}") or (None, {})
            if batch.key and key == batch.key:
                self._add(kept)
            else:
                stale.append((batch, kept))
        with answers_kept_in(cache.folder):
            written = run_jobs(self._batch_pages, stale, progress="Writing pages")
        for (batch, _), pages in zip(stale, written):
            self._add(pages)
            if batch.key:
                cache.keep("pages", (batch.key, pages), slot=f"pages {batch.books}")

    def _add(self, pages: _Pages) -> None:
        for _, files in pages.values():
            self.website.files |= files

    def _batch_pages(self, job: tuple[Batch, _Pages]) -> _Pages:
        batch, kept = job
        keys = batch.page_keys()
        fresh = {path: each for path, each in kept.items() if each[0] == keys.get(path)}
        # Each doctree is a cycle. To free those, Python need not search the whole project again and again.
        gc.freeze()
        try:
            return {
                path: fresh.get(path) or (keys.get(path, ""), self._page_files(path)) for path in batch.paths
            }
        finally:
            gc.unfreeze()

    def _page_files(self, path: str) -> dict[str, bytes]:
        docname = self.documents.docname(path)
        doctree = self.env.get_doctree(docname)
        self.env.resolve_references(doctree, docname, self)
        section = doctree.next_node(nodes.section)
        assert section is not None
        document = self.documents.documents[docname]
        return self.website.page_files(document, section.children[1:], partial(self._uri_of, docname))

    def _uri_of(self, docname: str, path: str) -> str:
        return self.get_relative_uri(docname, self.documents.docname(path))


def extend_builders(app: Sphinx) -> None:
    """Extends the builders as they are registered by now, since another extension may have replaced one."""
    for name in _WEB_BUILDERS:
        base = app.registry.builders[name]
        both = (WithWebsite,) if base is StandaloneHTMLBuilder else (WithWebsite, base)
        app.add_builder(type(base.__name__, both, {}), override=True)
