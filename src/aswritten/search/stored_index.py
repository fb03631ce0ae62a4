"""Gets a project's search index from the cache, or builds it if the project has changed."""

from aswritten.project.catalogue import Catalogue
from aswritten.runtime.cache import Cache, cache_folder
from aswritten.runtime.garbage import uncollected
from aswritten.search.search_index import SearchIndex


@uncollected()
def index_of(catalogue: Catalogue) -> SearchIndex:
    cache, slot = Cache(cache_folder(catalogue.root)), f"search {catalogue.root} {catalogue.event}"
    index: SearchIndex | None = cache.recall(catalogue.digest, slot=slot)
    if index is None:
        # Imported here, since a warm `cite` needs no stemmer.
        from aswritten.search.build_index import build_index

        index = build_index(catalogue.books, catalogue.outline, catalogue.quotes)
        cache.keep(catalogue.digest, index, slot=slot)
    return index
