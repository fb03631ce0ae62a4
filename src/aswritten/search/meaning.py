"""Blends the ranking by words with how near a sentence model finds each paragraph to the query."""

from collections.abc import Callable
from functools import partial
from hashlib import sha256

import numpy as np

from aswritten.i18n.folding import fold, split_words
from aswritten.i18n.messages import Messages
from aswritten.project.catalogue import Catalogue
from aswritten.runtime.cache import Cache, cache_folder
from aswritten.search.passages import english_passages
from aswritten.search.rank import Scores, rank
from aswritten.search.sentence_model import SentenceModel, Vectors, load_model
from aswritten.search.stopwords import FILLERS
from aswritten.search.stored_index import index_of

_NEARNESS = 1.2
_COST = 0.004
"""These are weighed against a score by words of at most 1."""
_LEAST_NEARNESS = 0.3
"""A paragraph that has no word of the query needs this much."""
_COMPARED = 10


class MeaningSearch:
    """`tell` shows the user a notice. No model is loaded until a query needs it."""

    def __init__(self, catalogue: Catalogue, say: Messages, tell: Callable[[str], None]) -> None:
        self._catalogue, self._say, self._tell = catalogue, say, tell
        self._index, passages = index_of(catalogue), english_passages(catalogue)
        self._owners = np.array([number for number, _ in passages], np.int64)
        self._texts = [text for _, text in passages]
        self._english = {*map(fold, {*split_words(" ".join(self._texts)), *FILLERS["en"].split()})}
        self._loaded: tuple[SentenceModel, Vectors] | None = None

    def rank(self, query: str, book: str | None = None) -> list[str]:
        if not (self._texts and self._is_english(query)):
            self._tell(self._say("The model knows only English, so this search goes by words alone."))
            return rank(self._index, query, book)
        if self._loaded is None:
            model = load_model(self._say, self._tell)
            self._loaded = model, self._vectors(model)
        model, vectors = self._loaded
        nearness = np.full(len(self._index["ids"]), np.nan, np.float32)
        np.fmax.at(nearness, self._owners, vectors @ model.embed([query])[0])
        return rank(self._index, query, book, partial(self._blend, nearness))

    def _is_english(self, query: str) -> bool:
        """Tell by the words that the books have in English, and those that they have only otherwise."""
        words = [fold(word) for word in split_words(query) if word.isalpha()]
        known = {*self._index["words"], *map(fold, self._index["fillers"])}
        foreign = sum(word not in self._english and (word in known or not word.isascii()) for word in words)
        return not foreign or foreign < sum(word in self._english for word in words)

    def _blend(self, nearness: Vectors, scores: Scores) -> Scores:
        by_words = np.zeros(len(nearness))
        by_words[list(scores)] = np.array(list(scores.values())) / max(scores.values(), default=1)
        # A paragraph with no English text counts as near as the other good matches.
        best = nearness[np.argsort(-by_words)[: min(_COMPARED, len(scores))]]
        near = np.nan_to_num(nearness, nan=0 if np.isnan(best).all() else float(np.nanmean(best)))
        blended = np.exp(by_words + _NEARNESS * near - _COST * np.array(self._index["costs"]))
        found = np.flatnonzero((by_words > 0) | (nearness >= _LEAST_NEARNESS))
        return dict(zip(found.tolist(), blended[found].tolist()))

    def _vectors(self, model: SentenceModel) -> Vectors:
        """Return each passage's vector. After an edit, only the changed passages are embedded again."""
        root = self._catalogue.root
        cache, slot = Cache(cache_folder(root)), f"vectors {root}"
        known: dict[bytes, bytes] = cache.recall(model.digest, slot=slot) or {}
        keys = [sha256(text.encode(errors="replace")).digest()[:12] for text in self._texts]
        if new := {key: text for key, text in zip(keys, self._texts) if key not in known}:
            vectors = model.embed(list(new.values()), self._say("Reading the books with the model, once"))
            known |= {key: vector.astype(np.float16).tobytes() for key, vector in zip(new, vectors)}
            cache.keep(model.digest, {key: known[key] for key in keys}, slot=slot)
        halves = np.frombuffer(b"".join(known[key] for key in keys), np.float16)
        return halves.reshape(len(keys), model.width).astype(np.float32)
