"""Gives a number, its term, to each stem of the books' words and to each meaning in their glossaries."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any

from aswritten.i18n.folding import fold, split_words
from aswritten.search.stopwords import FILLERS, IRREGULAR, NUMBER_WORDS, STEMMERS
from aswritten.texts.language_tags import primary_language

ALL_FILLERS = frozenset(word for words in FILLERS.values() for word in words.split())
SPELLINGS = {fold(word): digits for digits, words in NUMBER_WORDS.items() for word in words.split()}
BASE_FORMS = {
    form: entry.partition(":")[0]
    for entry in IRREGULAR.split()
    for form in entry.partition(":")[2].split(",")
}

_VERB_FORM = re.compile(r"(.{4,}?)(?:e?t|e?nd)(?:e[mnrs]?)?")
_SEVERAL_DICE = re.compile(r"[02-9]([wdWD][0-9]+)")
_FILLER = -1


class _Terms(dict[str, int]):
    """The term of each word of one language, worked out when the word is first met."""

    def __init__(self, vocabulary: "Vocabulary", language: str) -> None:
        self._vocabulary, self._language = vocabulary, language

    def __missing__(self, word: str) -> int:
        term = self[word] = _FILLER if word in ALL_FILLERS else self._vocabulary.add(word, self._language)
        return term


class Vocabulary:
    def __init__(self, german: Iterable[str]) -> None:
        """`german` has all German texts, in which the infinitives of verbs are looked up."""
        self.words: dict[str, list[int]] = {}
        self.phrases: dict[tuple[int, ...], None] = {}
        self._numbers: dict[object, int] = {}
        self._known: dict[str, _Terms] = {}
        self._starting: dict[str, dict[int, list[tuple[int, list[int]]]]] = defaultdict(dict)
        self._german = set(split_words(" ".join(german)))

    @property
    def size(self) -> int:
        return len(self._numbers)

    def number(self, key: object) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def _forms(self, word: str, language: str) -> tuple[str, str]:
        """Return a word as a query's word is compared with it, and its stem."""
        folded = fold(word)
        folded = SPELLINGS.get(folded, folded)
        plain = _infinitive(word, self._german) if language == "de" else word
        plain = BASE_FORMS.get(word, word) if primary_language(language) == "en" else plain
        stemmer = _stemmer(language) if folded.isalpha() else None
        return folded, fold(stemmer.stemWord(plain)) if stemmer else folded

    def term_of(self, word: str, language: str) -> int | None:
        """Return a word's term, if it has one already."""
        known = self._known[language].get(word, _FILLER) if language in self._known else _FILLER
        return self._numbers.get(self._forms(word, language)[1]) if known == _FILLER else known

    def add(self, word: str, language: str) -> int:
        folded, stem = self._forms(word, language)
        term = self.number(stem)
        if term not in self.words.setdefault(folded, []):
            self.words[folded].append(term)
        return term

    def add_meaning(self, key: object, language: str, phrases: Iterable[str]) -> None:
        """Record that these phrases say the same thing."""
        meaning = self.number(key)
        for terms in filter(None, (self.terms(phrase, language) for phrase in phrases)):
            self.phrases[meaning, *terms] = None
            self._starting[language].setdefault(terms[0], []).append((meaning, terms))

    def terms(self, text: str, language: str) -> list[int]:
        known = self._known.get(language)
        if known is None:
            known = self._known[language] = _Terms(self, language)
        return [term for term in map(known.__getitem__, split_words(text)) if term != _FILLER]

    def phrases_in(self, terms: list[int], language: str) -> list[tuple[int, int, int]]:
        """Return the start, the end and the meaning of each phrase of a glossary among these terms."""
        starting = self._starting[language]
        return [
            (start, start + len(phrase), meaning)
            for start, term in enumerate(terms if starting else ())
            for meaning, phrase in starting.get(term, ())
            if terms[start : start + len(phrase)] == phrase
        ]

    def uses(self, text: str, language: str) -> Counter[int]:
        """Return how often the text has each term."""
        terms = self.terms(text, language)
        meanings = dict.fromkeys((start, meaning) for start, _, meaning in self.phrases_in(terms, language))
        # "2D6" is also found as "D6".
        dice = self.terms(" ".join(found), language) if (found := _SEVERAL_DICE.findall(text)) else []
        return Counter(terms + dice + [meaning for _, meaning in meanings])


def _infinitive(word: str, known: set[str]) -> str:
    """Return a German verb's infinitive if it is known. Snowball does not, for `schießt` or `eingeholte`."""
    form = _VERB_FORM.fullmatch(word)
    stems = (form[1], form[1].replace("ge", "", 1)) if form else ()
    return next((stem + end for stem in stems for end in ("en", "n") if stem + end in known), word)


@cache
def _stemmer(language: str) -> Any:
    # Not snowballstemmer.stemmer(), which changes its algorithms where PyStemmer is installed.
    name = STEMMERS.get(primary_language(language))
    return name and getattr(import_module(f"snowballstemmer.{name}_stemmer"), f"{name.capitalize()}Stemmer")()
