"""Finds the terms of the index that each word of a query may mean.

site/static/engine/search.js does the same, function for function.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from aswritten.i18n.folding import fold, split_words
from aswritten.search.search_index import SearchIndex

Likeness = dict[int, float]
"""How surely a word of the query means each term, up to 1."""


class Asked(NamedTuple):
    share: float
    likeness: Likeness
    synonyms: set[int]


SURE = 0.7
"""A word counts as found if its likeness is at least this."""
PART_OF_KNOWN_WORD = 0.27
_MOST_WORDS = 40
_LONGEST_WORD = 48
_SYNONYM = 0.85
_INFLECTED = 0.9
_MERELY_ALIKE = 0.55
_WEAK_WORD = 0.35
_PART_OF_UNKNOWN_WORD = 0.85
_PART_OF_ABBREVIATION = 0.68
_NUMBER = 0.85
_FIRST_WORD = 1.1
"""A query often starts with its topic."""
_PARTED_PHRASE = 0.5
"""As in "put the lid on"."""
_WIDEST_PHRASE = 4

_VOWELS = re.compile("[aeiou]")
_PARTICIPLE = re.compile("^(ab|an|auf|aus|durch|ein|mit|nach|um|vor|weg|zu|zuruck|)ge(?=.{5})")


def asked_in(index: SearchIndex, query: str) -> list[Asked]:
    """Return each word of a query, each part of a compound, and each phrase. Empty if none is found."""
    fillers = set(index["fillers"])
    typed = [word[:_LONGEST_WORD] for word in split_words(query)]
    words = [index["spellings"].get(fold(word), fold(word)) for word in typed if word not in fillers]
    del words[_MOST_WORDS:]
    wholes = [_likeness(index, word) or _likeness(index, _PARTICIPLE.sub(r"\1", word)) for word in words]
    _add_meanings(index, wholes)
    asked: dict[str, Asked] = {}
    for word, whole in zip(words, wholes):
        meant = index["short"].get(word, [])
        for part in meant:
            likeness = whole | dict.fromkeys(index["words"].get(part, []), 1.0)
            asked.setdefault(part, Asked(_PART_OF_ABBREVIATION if meant[1:] else 1, likeness, set()))
        if not meant:
            share = _NUMBER if word.isdigit() else _WEAK_WORD if word in index["weak"] else 1
            asked.setdefault(
                word, Asked(share * (1 if asked else _FIRST_WORD), whole, _synonyms(index, word))
            )
    for word in words:
        known = word in index["words"]
        parts = _compound_parts(index, word) if known or not _is_word(index, word) else []
        likenesses = [_likeness(index, part) for part in parts]
        _add_meanings(index, likenesses)
        for part, likeness in zip(parts, likenesses):
            asked.setdefault(
                part, Asked(PART_OF_KNOWN_WORD if known else _PART_OF_UNKNOWN_WORD, likeness, set())
            )
    for phrase, each in _phrases(index, [fold(word) for word in typed[:_MOST_WORDS]]):
        asked.setdefault(phrase, each)

    # A word does not stand for one that the query has anyway.
    sure = {term for each in asked.values() for term, like in each.likeness.items() if like > SURE}
    for _, likeness, synonyms in asked.values():
        synonyms -= sure | {term for term, like in likeness.items() if like >= SURE}
    is_found = any(each.synonyms or max(each.likeness.values(), default=0) >= SURE for each in asked.values())
    return list(asked.values()) if is_found else []


def _phrases(index: SearchIndex, words: list[str]) -> Iterator[tuple[str, Asked]]:
    """Yield two words that the books write as one, and the thesaurus's phrases."""
    for at, word in enumerate(words):
        for gap, second in enumerate(words[at + 1 : at + _WIDEST_PHRASE]):
            if not gap and min(len(word), len(second)) > 2 and word + second in index["words"]:
                yield word + second, Asked(1, dict.fromkeys(index["words"][word + second], 1.0), set())
            for phrase in (f"{base}_{second}" for base in _bases(index, word)):
                if phrase in index["synonyms"]:
                    yield phrase, Asked(_PARTED_PHRASE if gap else 1, {}, set(index["synonyms"][phrase]))


def _bases(index: SearchIndex, word: str) -> list[str]:
    """Return a word, and each word that it may be a form of."""
    bases = [word, index["irregular"].get(word, word)]
    for ending, replaced in index["endings"]:
        if word.endswith(ending) and len(base := word.removesuffix(ending) + replaced) > 2:
            doubled = base[-1] == base[-2] and ending[0] in "ei"
            bases += [base, base[:-1]] if doubled else [base]
    return list(map(fold, bases))


def _synonyms(index: SearchIndex, word: str) -> set[int]:
    return {term for base in _bases(index, word) for term in index["synonyms"].get(base, ())}


def _is_word(index: SearchIndex, word: str) -> bool:
    return any(base in index["words"] or base in index["synonyms"] for base in _bases(index, word))


def _likeness(index: SearchIndex, word: str) -> Likeness:
    likeness = _by_spelling(index, word)
    if word in index["words"] or not _is_word(index, word):
        return likeness
    # A real word is neither mistyped nor cut short.
    inflected = {term: _INFLECTED for base in _bases(index, word) for term in index["words"].get(base, ())}
    return {term: min(like, _MERELY_ALIKE) for term, like in likeness.items()} | inflected


def _by_spelling(index: SearchIndex, word: str) -> Likeness:
    known = word in index["words"]
    likeness = dict.fromkeys(index["words"].get(word, []), 1.0)
    if len(word) < 3 or re.search("[0-9]", word):
        return likeness
    # These tests are only for speed: no other word can be alike.
    words, opening, inside = index["words"], word[:3], word[:-1]
    likes = [(each, _alike(word, each, known)) for each in words if inside in each or each[:3] == opening]
    if not known and all(like < _INFLECTED for _, like in likes):
        others = (each for each in words if each[0] == word[0] or each[-2:] == word[-2:])
        likes += ((each, max(_mistyped(word, each), _contracted(word, each))) for each in others)
    for other, like in likes:
        for term in index["words"][other] if like else ():
            likeness[term] = max(likeness.get(term, 0), like)
    return likeness


def _alike(word: str, other: str, known: bool) -> float:
    """Rate a word as an inflection, prefix or compound of another. A word that the books use rates lower."""
    size, other_size = len(word), len(other)
    shared = 0
    while shared < size and shared < other_size and word[shared] == other[shared]:
        shared += 1
    if shared >= 4 and size - shared <= 2 and other_size - shared <= 2:
        return _INFLECTED if not known and shared >= min(size, other_size, 6) else 0.7
    if shared == size:
        return 0.8 if not known else 0.55 if size >= 4 else 0
    if size >= 4 and other.find(word) >= 3:
        return 0.55 if known else 0.75
    if size >= 6 and other_size >= size + 2 and other.find(word[:-1]) not in (-1, 1, 2):
        return 0.45 if known else 0.7
    if shared >= 5 and 3 * shared >= 2 * min(size, other_size) and size - shared <= 4:
        return 0.4 if known else 0.7
    return 0.7 if shared >= 8 and not known else 0


def _mistyped(word: str, other: str) -> float:
    allowed = 2 if len(word) >= 8 else 1
    if (
        len(word) < 4
        or abs(len(word) - len(other)) > allowed
        or (word[0] != other[0] and word[-2:] != other[-2:])
    ):
        return 0
    slips = _slips(word, other, allowed)
    return 0 if slips > allowed else 0.85 if slips == 1 and word[0] == other[0] else 0.7


def _contracted(word: str, other: str) -> float:
    """Rate a word such as `lvl` as another that is written without its vowels."""
    if word[0] != other[0] or _VOWELS.search(word, 1):
        return 0
    consonants = re.sub("(.)\\1|ck", lambda double: double[0][1], _VOWELS.sub("", other[1:]))
    return _SYNONYM if word[1:] == consonants else 0


def _slips(word: str, other: str, allowed: int) -> int:
    """Count the letters added, dropped, changed or swapped. The count may stop once it exceeds `allowed`."""
    start = 0
    while start < len(word) and start < len(other) and word[start] == other[start]:
        start += 1
    word, other = word[start:], other[start:]
    if not word or not other:
        return len(word) + len(other)
    if allowed == 0 or abs(len(word) - len(other)) > allowed:
        return allowed + 1
    rests = [(word[1:], other[1:]), (word[1:], other), (word, other[1:])]
    if word[1:2] == other[0] and other[1:2] == word[0]:
        rests.append((word[2:], other[2:]))
    return 1 + min(_slips(left, right, allowed - 1) for left, right in rests)


def _compound_parts(index: SearchIndex, word: str) -> list[str]:
    """Find the longest known words that a compound starts and ends with."""
    words: Mapping[str, list[int]] = index["words"]
    cuts = range(3, len(word) - 3)
    head = next((word[:-cut] for cut in cuts if word[:-cut] in words), "")
    tail = next((word[cut:] for cut in cuts if cut >= len(head) and word[cut:] in words), "")
    if head and not tail and len(word) - len(head) >= 4:
        tail = word[len(head) :]
    return [part for part in (head, tail) if part]


def _add_meanings(index: SearchIndex, likenesses: list[Likeness]) -> None:
    """Where words in a row spell a glossary's phrase, each of them also stands for its meaning."""
    for meaning, *terms in index["phrases"]:
        for start in range(len(likenesses) - len(terms) + 1):
            if terms[0] in likenesses[start]:
                row = likenesses[start : start + len(terms)]
                like = min(likeness.get(term, 0) for likeness, term in zip(row, terms))
                for likeness in row if like >= SURE else []:
                    likeness[meaning] = max(likeness.get(meaning, 0), like * _SYNONYM)
