"""Works out which of the books' terms each word of the thesaurus may stand for."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from aswritten.i18n.folding import fold
from aswritten.search.vocabulary import Vocabulary

_FOLDER = Path(__file__).parent


def synonyms_of(vocabulary: Vocabulary, languages: set[str]) -> dict[str, list[int]]:
    """Return the index's `synonyms`. A word that leads nowhere is kept, so as not to be taken for a typo."""
    found: dict[str, set[int]] = {}
    term_of = cache(vocabulary.term_of)
    for language in sorted(languages):
        for words, meanings in _groups(language):
            terms = {term for each in meanings if (term := term_of(each, language)) is not None}
            for word in words:
                found.setdefault("_".join(map(fold, word.split("_"))), set()).update(terms)
    return {word: sorted(terms) for word, terms in found.items()}


def _groups(language: str) -> Iterator[tuple[list[str], list[str]]]:
    file = _FOLDER / f"thesaurus_{language}.txt"
    for line in file.read_text("utf-8").splitlines() if file.exists() else ():
        words, _, meanings = line.partition("#")[0].partition(">")
        yield words.split(), [each for each in (meanings or words).split() if "_" not in each]
