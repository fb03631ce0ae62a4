"""Ranks paragraphs for a query, from an index that `build_index` made.

site/static/engine/search.js does the same, function for function, and a test compares the two.
All knowledge of languages is in the index, so neither side needs a stemmer.
"""

import math
import re
from collections.abc import Iterator, Mapping
from typing import TypedDict

from aswritten.i18n.folding import fold, split_words


class SearchIndex(TypedDict):
    ids: list[str]
    """A paragraph's number is its place in this list."""
    names: dict[str, list[int]]
    """The paragraphs that an id, a rule's name or a heading stands for, by `name_key`."""
    words: dict[str, list[int]]
    """The terms of each folded word. Inflections of one word share a term."""
    terms: list[list[int]]
    """For each term: a paragraph, the term's weight in it in hundredths, the next paragraph, and so on."""
    phrases: list[list[int]]
    """From the glossaries: the term of an entry's meaning, then the terms that spell one way to say it."""
    fillers: list[str]
    weak: list[str]
    spellings: dict[str, str]


Likeness = dict[int, float]
"""How surely a word of the query means each term, up to 1."""

MOST_WORDS = 40
_LONGEST_WORD = 48
_SURE = 0.7
"""A word counts as found if its likeness is at least this."""
_SYNONYM = 0.85
_INFLECTED = 0.9
_WEAK_WORD = 0.5
_PART_OF_KNOWN_WORD = 0.3
_PART_OF_UNKNOWN_WORD = 0.8
_NUMBER = 0.6
_WEAKEST_SHARE = 0.15

_PARTICIPLE = re.compile("^(ab|an|auf|aus|durch|ein|mit|nach|um|vor|weg|zu|zuruck|)ge(?=.{5})")


def name_key(text: str) -> str:
    return " ".join(map(fold, split_words(text)))


def rank(index: SearchIndex, query: str, book: str | None = None) -> list[str]:
    """Return the ids of the paragraphs that match a query, best first."""
    wanted = {number for number, id in enumerate(index["ids"]) if book in (None, id.partition(":")[0])}
    scores = {number: score for number, score in _scores(index, query).items() if number in wanted}
    weakest = _WEAKEST_SHARE * max(scores.values(), default=0)
    # Rounded, so that the last bit of a logarithm cannot order two engines differently.
    by_score = sorted(scores, key=lambda number: (-math.floor(scores[number] * 1e6 + 0.5), number))
    named = [number for number in index["names"].get(name_key(query), []) if number in wanted]
    found = dict.fromkeys([*named, *(number for number in by_score if scores[number] >= weakest)])
    return [index["ids"][number] for number in found]


def _scores(index: SearchIndex, query: str) -> dict[int, float]:
    fillers = set(index["fillers"])
    typed = [word[:_LONGEST_WORD] for word in split_words(query) if word not in fillers][:MOST_WORDS]
    words = [index["spellings"].get(fold(word), fold(word)) for word in typed]
    wholes = [_likeness(index, word) or _likeness(index, _PARTICIPLE.sub(r"\1", word)) for word in words]
    _add_meanings(index, wholes)
    asked: dict[str, tuple[float, Likeness]] = {}
    for word, whole in zip(words, wholes):
        asked.setdefault(
            word, (_NUMBER if word.isdigit() else _WEAK_WORD if word in index["weak"] else 1, whole)
        )
    for word in words:
        parts = _compound_parts(index, word)
        likenesses = [_likeness(index, part) for part in parts]
        _add_meanings(index, likenesses)
        share = _PART_OF_KNOWN_WORD if word in index["words"] else _PART_OF_UNKNOWN_WORD
        for part, likeness in zip(parts, likenesses):
            asked.setdefault(part, (share, likeness))
    scores: dict[int, float] = {}
    if any(like >= _SURE for _, likeness in asked.values() for like in likeness.values()):
        for share, likeness in asked.values():
            for number, score in _word_scores(index, likeness).items():
                scores[number] = scores.get(number, 0) + share * score
    return scores


def _word_scores(index: SearchIndex, likeness: Likeness) -> dict[int, float]:
    """Score paragraphs for one word. Rarity is counted over all terms that match at least as well."""
    best: dict[int, float] = {}
    seen: set[int] = set()
    for level in sorted(set(likeness.values()), reverse=True):
        found = [each for term, like in likeness.items() if like == level for each in _postings(index, term)]
        seen.update(number for number, _ in found)
        rarity = math.log(1 + (len(index["ids"]) - len(seen) + 0.5) / (len(seen) + 0.5))
        for number, weight in found:
            best[number] = max(best.get(number, 0), level * math.sqrt(rarity) * weight)
    return best


def _postings(index: SearchIndex, term: int) -> Iterator[tuple[int, int]]:
    flat = index["terms"][term]
    return zip(flat[::2], flat[1::2])


def _likeness(index: SearchIndex, word: str) -> Likeness:
    known = word in index["words"]
    likeness = dict.fromkeys(index["words"].get(word, []), 1.0)
    if len(word) < 3 or re.search("[0-9]", word):
        return likeness
    first, last, inside = word[0], word[-2:], word[:-1]
    # The first test is only for speed: no other word can be alike.
    others = [each for each in index["words"] if each[0] == first or each[-2:] == last or inside in each]
    likes = {other: _alike(word, other, known) for other in others}
    if not known and max(likes.values(), default=0) < _INFLECTED:
        likes = {other: max(like, _mistyped(word, other)) for other, like in likes.items()}
    for other, like in likes.items():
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
                for likeness in row if like >= _SURE else []:
                    likeness[meaning] = max(likeness.get(meaning, 0), like * _SYNONYM)
