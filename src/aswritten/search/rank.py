"""Ranks paragraphs for a query, from an index that `build_index` made.

site/static/engine/search.js does the same, function for function, and a test compares the two.
A word scores in a paragraph's own texts, as in BM25, and in the headings above it. A paragraph in a long list
of sections, such as a catalogue of cards, is seldom meant unless the query names its section.

All knowledge of languages is in the index, so neither side needs a stemmer.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import TypedDict

from aswritten.i18n.folding import fold, split_words


class SearchIndex(TypedDict):
    ids: list[str]
    """A paragraph's number is its place in this list."""
    costs: list[int]
    """How unlikely each paragraph is to be meant, in hundredths of a natural logarithm."""
    names: dict[str, list[int]]
    """The paragraphs that a rule's number, a rule's name or a heading stands for, by `name_key`."""
    words: dict[str, list[int]]
    """The terms of each folded word. Inflections of one word share a term."""
    terms: list[list[int]]
    """For each term: a paragraph, the term's weight in it in hundredths, the next paragraph, and so on."""
    titles: list[list[int]]
    """For each heading: its range of paragraphs, the cost that naming it refunds, and then its terms."""
    titled: list[list[int]]
    """For each term, the places in `titles` that have it."""
    phrases: list[list[int]]
    """From the glossaries: the term of an entry's meaning, then the terms that spell one way to say it."""
    synonyms: list[list[int]]
    """Groups of terms that may stand for each other."""
    short: dict[str, list[str]]
    """The words that each abbreviation stands for."""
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
_PART_OF_ABBREVIATION = 0.6
_NUMBER = 0.8
_EVERYDAY_SYNONYM = 0.5
_IN_HEADING = 32
_IN_NAMED_HEADING = 54
"""This is added as far as the query has the heading's other words too."""
_SECTION_SIZE = -0.09
"""A heading says less about a paragraph, the more of them it has."""
_REPEATED = 0.25
"""The share of the lesser score, where a word is both in a paragraph and in a heading above it."""
_WEAKEST_SHARE = 0.15

_VOWELS = re.compile("[aeiou]")
_PARTICIPLE = re.compile("^(ab|an|auf|aus|durch|ein|mit|nach|um|vor|weg|zu|zuruck|)ge(?=.{5})")


def name_key(text: str) -> str:
    return " ".join(map(fold, split_words(text)))


def rank(index: SearchIndex, query: str, book: str | None = None) -> list[str]:
    """Return the ids of the paragraphs that match a query, best first."""
    ids, typed = index["ids"], query.strip().lower()

    def wanted(numbers: Iterable[int]) -> list[int]:
        return [number for number in numbers if book is None or ids[number].startswith(f"{book}:")]

    scores = _scores(index, _asked(index, query))
    scored = wanted(scores)
    weakest = _WEAKEST_SHARE * max(map(scores.__getitem__, scored), default=0)
    # Rounded, so that the last bit of a logarithm cannot order two engines differently.
    by_score = sorted((-math.floor(scores[n] * 1e6 + 0.5), n) for n in scored if scores[n] >= weakest)
    identified = (n for n, id in enumerate(ids) if id.endswith(typed) and typed in (id, id.partition(":")[2]))
    named = wanted([*index["names"].get(name_key(query), []), *identified])
    return [ids[number] for number in dict.fromkeys([*named, *(number for _, number in by_score)])]


def _asked(index: SearchIndex, query: str) -> list[tuple[float, Likeness]]:
    """Return the weight and the terms of each word of a query, and of each part of a compound."""
    fillers = set(index["fillers"])
    typed = [word[:_LONGEST_WORD] for word in split_words(query) if word not in fillers][:MOST_WORDS]
    words = [index["spellings"].get(fold(word), fold(word)) for word in typed]
    wholes = [_likeness(index, word) or _likeness(index, _PARTICIPLE.sub(r"\1", word)) for word in words]
    _add_meanings(index, wholes)
    _add_synonyms(index, wholes)
    asked: dict[str, tuple[float, Likeness]] = {}
    for word, whole in zip(words, wholes):
        meant = index["short"].get(word, [])
        for part in meant:
            likeness = whole | dict.fromkeys(index["words"].get(part, []), 1.0)
            asked.setdefault(part, (_PART_OF_ABBREVIATION if meant[1:] else 1, likeness))
        if not meant:
            share = _NUMBER if word.isdigit() else _WEAK_WORD if word in index["weak"] else 1
            asked.setdefault(word, (share, whole))
    for word in words:
        parts = _compound_parts(index, word)
        likenesses = [_likeness(index, part) for part in parts]
        _add_meanings(index, likenesses)
        share = _PART_OF_KNOWN_WORD if word in index["words"] else _PART_OF_UNKNOWN_WORD
        for part, likeness in zip(parts, likenesses):
            asked.setdefault(part, (share, likeness))
    is_found = any(like >= _SURE for _, likeness in asked.values() for like in likeness.values())
    return list(asked.values()) if is_found else []


def _scores(index: SearchIndex, asked: list[tuple[float, Likeness]]) -> dict[int, float]:
    coverage = _coverage(index, asked)
    scores: dict[int, float] = {}
    for share, likeness in asked:
        for number, score in _word_scores(index, likeness, coverage).items():
            scores[number] = scores.get(number, 0) + share * score
    refunds: dict[int, float] = {}
    for title, covered in coverage.items():
        start, stop, refund, *_ = index["titles"][title]
        _raise(refunds, range(start, stop), refund * covered * math.sqrt(covered))
    costs = index["costs"]
    return {n: score * math.exp((refunds.get(n, 0) - costs[n]) / 100) for n, score in scores.items()}


def _coverage(index: SearchIndex, asked: list[tuple[float, Likeness]]) -> dict[int, float]:
    """Return how much of each heading the query has, up to 1. Rare words, and words in a row, count more."""
    likes: Likeness = {}
    for share, likeness in asked:
        for term, like in likeness.items():
            _raise(likes, [term], like / 2 if share == _PART_OF_KNOWN_WORD else like)
    sure = [[term for term, like in likeness.items() if like > _SURE] for _, likeness in asked]
    in_a_row = {(one, two) for first, second in pairwise(sure) for one in first for two in second}
    coverage = {}
    for title in {title for term in likes for title in index["titled"][term]}:
        found = whole = 0.0
        for term in (terms := index["titles"][title][3:]):
            rarity = _rarity(index, len(index["terms"][term]) // 2 + len(index["titled"][term]))
            found, whole = found + rarity * likes.get(term, 0), whole + rarity
        coverage[title] = found / whole if in_a_row.isdisjoint(pairwise(terms)) else (1 + found / whole) / 2
    return coverage


def _word_scores(index: SearchIndex, likeness: Likeness, coverage: Mapping[int, float]) -> dict[int, float]:
    """Score paragraphs for one word. Rarity is counted over all terms that match at least as well."""
    in_text: dict[int, float] = {}
    in_heading: dict[int, float] = {}
    seen: set[int] = set()
    seen_titles: set[int] = set()
    for level in sorted(set(likeness.values()), reverse=True):
        terms = [term for term, like in likeness.items() if like == level]
        found = [each for term in terms for each in _postings(index, term)]
        titles = {title for term in terms for title in index["titled"][term]}
        seen.update(number for number, _ in found)
        seen_titles |= titles
        worth = level * _rarity(index, len(seen) + len(seen_titles))
        for number, weight in found:
            in_text[number] = max(in_text.get(number, 0), worth * weight)
        for title in titles:
            start, stop, *_ = index["titles"][title]
            strength = (_IN_HEADING + _IN_NAMED_HEADING * coverage[title]) * (stop - start) ** _SECTION_SIZE
            _raise(in_heading, range(start, stop), worth * strength)
    for number, score in in_text.items():
        other = in_heading.get(number, 0)
        in_heading[number] = max(score, other) + _REPEATED * min(score, other)
    return in_heading


def _rarity(index: SearchIndex, uses: int) -> float:
    return math.sqrt(math.log(1 + (max(0, len(index["ids"]) - uses) + 0.5) / (uses + 0.5)))


def _raise(values: dict[int, float], keys: Iterable[int], least: float) -> None:
    for key in keys:
        if least > values.get(key, 0):
            values[key] = least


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
        likes = {
            other: max(like, _mistyped(word, other), _contracted(word, other))
            for other, like in likes.items()
        }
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
                for likeness in row if like >= _SURE else []:
                    likeness[meaning] = max(likeness.get(meaning, 0), like * _SYNONYM)


def _add_synonyms(index: SearchIndex, likenesses: list[Likeness]) -> None:
    """Let a word stand for its synonyms, apart from those that the query has anyway."""
    typed = {term for likeness in likenesses for term, like in likeness.items() if like > _SURE}
    for group in index["synonyms"]:
        for likeness in likenesses:
            if any(likeness.get(term, 0) > _SURE for term in group):
                _raise(likeness, (term for term in group if term not in typed), _EVERYDAY_SYNONYM)
