"""Scores how alike two paragraphs are, and finds the ones that are worth comparing."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

from rapidfuzz.distance import Indel

from aswritten.texts.fingerprint import tokens_of

_COMMON = 12
"""A phrase that occurs in more paragraphs than this is too common to identify one."""
_CANDIDATES = 4


def words_of(text: str) -> list[str]:
    return [token for token in tokens_of(text.casefold()) if token[0].isalnum()] or text.split()


def in_order(one: list[str], other: list[str]) -> float:
    """Return the share of words that two texts have in common, in the same order."""
    return Indel.normalized_similarity(one, other)


class Similarity:
    """Scores pairs of paragraphs. Rules are formulaic, so rare words count for more than common ones."""

    def __init__(self, old: Mapping[int, str], new: Mapping[int, str], others: Iterable[str]) -> None:
        self.old = {at: words_of(text) for at, text in old.items()}
        self.new = {at: words_of(text) for at, text in new.items()}
        texts = [*self.old.values(), *self.new.values(), *map(words_of, others)]
        spread = Counter(word for words in texts for word in set(words))
        self._weights = {word: math.log(1 + len(texts) / count) for word, count in spread.items()}
        self._rarest = math.log(1 + len(texts))
        self._scores: dict[tuple[int, int], float] = {}
        self._candidates: dict[int, list[int]] = {}
        self._holders: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for at, words in self.new.items():
            for phrase in _phrases(words):
                self._holders[phrase].append(at)

    def between(self, old: int, new: int) -> float:
        if (old, new) not in self._scores:
            self._scores[old, new] = self._score(self.old[old], self.new[new])
        return self._scores[old, new]

    def with_text(self, old: int, text: str) -> float:
        return self._score(self.old[old], words_of(text))

    def candidates(self, old: int) -> list[int]:
        if old not in self._candidates:
            holders = (self._holders.get(phrase, ()) for phrase in _phrases(self.old[old]))
            votes = Counter(at for each in holders if len(each) <= _COMMON for at in each)
            self._candidates[old] = [at for at, _ in votes.most_common(_CANDIDATES)]
        return self._candidates[old]

    def _score(self, one: list[str], other: list[str]) -> float:
        before, after = set(one), set(other)
        shared = self._weight(before & after)
        weighted = 2 * shared / (2 * shared + self._weight(before ^ after) or 1)
        return (2 * weighted + in_order(one, other)) / 3

    def _weight(self, words: set[str]) -> float:
        return math.fsum([self._weights.get(word, self._rarest) for word in words])


def _phrases(words: list[str]) -> Iterable[tuple[str, ...]]:
    return dict.fromkeys([*zip(words), *pairwise(words), *zip(words, words[1:], words[2:], words[3:])])
