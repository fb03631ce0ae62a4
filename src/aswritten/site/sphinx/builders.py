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

_WEB_BUILDERS = ("html", "dirhtml", "singlehtml")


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
        cache, stale = Cache(cache_folder(root)), []
        for batch in batches(self.website.reference, self.website.manual):
            if kept := batch.key and cache.recall(batch.key, slot=f"pages {batch.books}"):
                self.website.files |= kept
            else:
                stale.append(batch)
        for batch, files in zip(stale, run_jobs(self._batch_files, stale, progress="Writing pages")):
            self.website.files |= files
            if batch.key:
                cache.keep(batch.key, files, slot=f"pages {batch.books}")

    def _batch_files(self, batch: Batch) -> dict[str, bytes]:
        # Each doctree is a cycle. To free those, Python need not search the whole project again and again.
        gc.freeze()
        try:
            return {name: data for path in batch.paths for name, data in self._page_files(path).items()}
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
