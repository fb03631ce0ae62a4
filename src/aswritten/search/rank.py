"""Ranks paragraphs for a query, from an index that `build_index` made.

site/static/engine/search.js does the same, function for function, and a test compares the two.
A word's strength in a paragraph adds up from its texts, its labels, the rest of its section and the headings
above it, and then saturates, as in BM25F. A paragraph in a long list of sections, such as a catalogue of
cards, is seldom meant unless the query names its section.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from aswritten.i18n.folding import fold, split_words
from aswritten.search.query_words import PART_OF_KNOWN_WORD, SURE, Asked, Likeness, asked_in
from aswritten.search.search_index import SearchIndex

Scores = dict[int, float]

_RARITY = 0.1
_LIKENESS = 0.75
_SYNONYM_DOUBT = 0.35
"""This is shared among a query's words: the fewer they are, the more each is meant as typed."""
_SYNONYM_IN_NAME = 0.5
_IN_SECTION = 0.45
_IN_HEADING = 1.05
_NAMED_HEADING = 0.8
"""The logarithm of what a heading gains if the query has all its words."""
_NAMED_LABEL = 1.9
_LABEL_REFUND = 10
_SECTION_SIZE = -0.08
"""A heading says less about a paragraph, the more of them it has."""
_WEAKEST_SHARE = 0.25


def name_key(text: str) -> str:
    return " ".join(map(fold, split_words(text)))


def rank(
    index: SearchIndex, query: str, book: str | None = None, rescore: Callable[[Scores], Scores] = dict
) -> list[str]:
    """Return the ids of the paragraphs that match a query, best first."""
    ids, typed = index["ids"], query.strip().lower()

    def wanted(numbers: Iterable[int]) -> list[int]:
        return [number for number in numbers if book is None or ids[number].startswith(f"{book}:")]

    scores = rescore(_scores(index, asked_in(index, query)))
    scored = wanted(scores)
    weakest = _WEAKEST_SHARE * max(map(scores.__getitem__, scored), default=0)
    # Rounded, so that the last bit of a logarithm cannot order two engines differently.
    by_score = sorted((-math.floor(scores[n] * 1e6 + 0.5), n) for n in scored if scores[n] >= weakest)
    identified = (n for n, id in enumerate(ids) if id.endswith(typed) and typed in (id, id.partition(":")[2]))
    named = wanted([*index["names"].get(name_key(query), []), *identified])
    return [ids[number] for number in dict.fromkeys([*named, *(number for _, number in by_score)])]


def _scores(index: SearchIndex, asked: list[Asked]) -> Scores:
    """Score the paragraphs that have a word of the query, or stand under a heading that has."""
    sections = [at for at, (start, stop) in enumerate(pairwise(index["starts"])) for _ in range(start, stop)]
    titles, labels = _coverage(index, asked)
    of_section: Scores = {}
    beyond_section: Scores = {}
    for word in asked:
        around: Scores = {}
        within: Scores = {}
        for term, worth in _worths(index, word, len(asked)):
            context, own = _strengths(index, term, sections, titles, labels)
            for section, strength in context.items():
                if (score := worth * strength / (1 + strength)) > around.get(section, 0):
                    around[section] = score
            for number, strength in own.items():
                strength += context.get(sections[number], 0)
                if (score := worth * strength / (1 + strength)) > within.get(number, 0):
                    within[number] = score
        for section, score in around.items():
            of_section[section] = of_section.get(section, 0) + score
        for number, score in within.items():
            gain = max(0, score - around.get(sections[number], 0))
            beyond_section[number] = beyond_section.get(number, 0) + gain

    for_title: Scores = {}
    for_label: Scores = {}
    for title, covered in titles.items():
        start, stop, refund, *_ = index["titles"][title]
        _raise(for_title, range(start, stop), refund * covered * math.sqrt(covered))
    for label, covered in labels.items():
        _raise(for_label, index["bearers"][label], _LABEL_REFUND * covered * covered)
    starts, costs = index["starts"], index["costs"]
    named = {section for title in titles for section in range(*index["titles"][title][:2])}
    headed = (n for section in named for n in range(starts[section], starts[section + 1]))
    return {
        n: (of_section.get(sections[n], 0) + beyond_section.get(n, 0))
        * math.exp((for_title.get(sections[n], 0) + for_label.get(n, 0) - costs[n]) / 100)
        for n in {*beyond_section, *headed}
    }


def _coverage(index: SearchIndex, asked: list[Asked]) -> tuple[Scores, Scores]:
    """Return how much of each heading and of each label the query has, up to 1. Rare words count more."""
    likes: Likeness = {}
    for share, likeness, synonyms in asked:
        _raise(likes, synonyms, _SYNONYM_IN_NAME)
        for term, like in likeness.items():
            _raise(likes, [term], like / 2 if share == PART_OF_KNOWN_WORD else like)

    def covered(terms: list[int]) -> float:
        found = whole = 0.0
        for term in terms:
            rarity = math.sqrt(math.log(1 + _scarcity(index, _uses(index, term))))
            found, whole = found + rarity * likes.get(term, 0), whole + rarity
        return found / whole

    sure = [[term for term, like in each.likeness.items() if like > SURE] for each in asked]
    in_a_row = {(one, two) for first, second in pairwise(sure) for one in first for two in second}
    titles = {}
    for title in {title for term in likes for title in index["titled"][term]}:
        part = covered(terms := index["titles"][title][3:])
        titles[title] = part if in_a_row.isdisjoint(pairwise(terms)) else (1 + part) / 2
    labels = {label for term in likes for label in index["labelled"][term]}
    return titles, {label: covered(index["labels"][label][1:]) for label in labels}


def _worths(index: SearchIndex, word: Asked, words: int) -> Iterator[tuple[int, float]]:
    """Yield what each of a word's terms scores at most. Its uses include those of all likelier terms."""
    uses = as_typed = 0
    for level in sorted(set(word.likeness.values()), reverse=True):
        terms = [term for term, like in word.likeness.items() if like == level]
        uses += sum(_uses(index, term) for term in terms)
        as_typed = as_typed or (uses if level >= SURE else 0)
        worth = word.share * level**_LIKENESS * _scarcity(index, uses) ** _RARITY
        yield from ((term, worth) for term in terms)
    share = word.share * math.exp(-_SYNONYM_DOUBT / words)
    for term in word.synonyms:
        yield term, share * _scarcity(index, as_typed + _uses(index, term)) ** _RARITY


def _strengths(
    index: SearchIndex,
    term: int,
    sections: Sequence[int],
    titles: Mapping[int, float],
    labels: Mapping[int, float],
) -> tuple[Scores, Scores]:
    """Return a term's strength in whole sections, and what single paragraphs add to that."""
    flat, starts = index["terms"][term], index["starts"]
    own = {number: strength / 100 for number, strength in zip(accumulate(flat[::2]), flat[1::2])}
    best: Scores = {}
    for number, strength in own.items():
        if strength > best.get(sections[number], 0):
            best[sections[number]] = strength
    context: Scores = {}
    for title in index["titled"][term]:
        start, stop, *_ = index["titles"][title]
        size = (starts[stop] - starts[start]) ** _SECTION_SIZE
        _raise(context, range(start, stop), _IN_HEADING * math.exp(_NAMED_HEADING * titles[title]) * size)
    for section, strength in best.items():
        context[section] = context.get(section, 0) + _IN_SECTION * strength / (1 + strength)
    in_label: Scores = {}
    for label in index["labelled"][term]:
        strength = index["labels"][label][0] / 100 * math.exp(_NAMED_LABEL * labels[label])
        _raise(in_label, index["bearers"][label], strength)
    for number, strength in in_label.items():
        own[number] = own.get(number, 0) + strength
    return context, own


def _uses(index: SearchIndex, term: int) -> int:
    return len(index["terms"][term]) // 2 + len(index["titled"][term])


def _scarcity(index: SearchIndex, uses: int) -> float:
    return (len(index["ids"]) + 1) / (uses + 0.5)


def _raise(values: Scores, keys: Iterable[int], least: float) -> None:
    for key in keys:
        if least > values.get(key, 0):
            values[key] = least
