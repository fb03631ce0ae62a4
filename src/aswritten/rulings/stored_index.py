"""A project's search index, from the cache where it is current."""

from aswritten.rulings.library import Library
from aswritten.rulings.search import SearchIndex
from aswritten.runtime.cache import Cache, cache_folder


def index_of(library: Library) -> SearchIndex:
    cache, slot = Cache(cache_folder(library.root)), f"search {library.root}"
    index: SearchIndex | None = cache.recall(library.digest, slot=slot)
    if index is None:
        # Imported here, since a warm `cite` needs no stemmer.
        from aswritten.rulings.search_index import build_index

        index = build_index(library.books, library.outline, library.quotes)
        cache.keep(library.digest, index, slot=slot)
    return index
