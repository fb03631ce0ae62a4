"""Learns from a book's own text what its abbreviations, and the initials of its set phrases, stand for."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import pairwise

from aswritten.i18n.folding import fold, split_words
from aswritten.search.vocabulary import ALL_FILLERS

_LEAST_USES = 4
_LEAST_BOND = 0.15
"""Two words are a set phrase if this share of their uses, by Dice's coefficient, is side by side."""
_AS_HEADING = 10
_DEFINITION = re.compile(r" \(([A-Z]{2,4}|[a-z]{2})s?\)")


def initials(headings: Collection[str]) -> dict[str, list[str]]:
    """Return the words of each heading of three to five words, by initials that no other heading has."""
    found: dict[str, list[list[str]]] = {}
    for words in map(split_words, sorted(headings)):
        if 3 <= len(words) <= 5 and (short := fold("".join(word[0] for word in words))).isalpha():
            found.setdefault(short, []).append([fold(word) for word in words if word not in ALL_FILLERS])
    return {short: each[0] for short, each in found.items() if len(each) == 1}


def abbreviations(text: str, headings: Collection[str]) -> dict[str, list[str]]:
    """Return the words that each abbreviation stands for, all folded. `headings` are in lower case."""
    # A line's end and each sign part two words.
    tokens = re.findall(r"[a-zA-Z]+[^\W\d_]*|[^\W\d_]+|[^ ][\W\d_]*", text)
    written, pairs = Counter(tokens), Counter(pairwise(tokens))
    uses: Counter[str] = Counter()
    for word, count in written.items():
        uses[word.lower()] += count
    capitals = {
        word.lower() for word, count in written.items() if word.isupper() and 2 * count > uses[word.lower()]
    }
    together: dict[tuple[str, str], int] = defaultdict(int)
    proper: Counter[str] = Counter()
    for (one, two), count in pairs.items():
        if len(one) > 2 and len(two) > 2 and one[0].isalpha() and two[0].isalpha():
            together[one.lower(), two.lower()] += count
            if two[0].isupper() and one.islower():
                proper[two.lower()] += count

    ranked = []
    for (one, two), count in together.items():
        if count >= _LEAST_USES and ALL_FILLERS.isdisjoint((one, two)):
            short, bond = one[0] + two[0], 2 * count / (uses[one] + uses[two])
            bond *= _AS_HEADING if f"{one} {two}" in headings else 1
            # A book does not abbreviate a phrase that it hardly uses.
            if bond >= _LEAST_BOND and (short in capitals or not uses[short]) and count >= uses[short]:
                ranked.append((count * bond, short, [one, two]))
    # A table's heading, such as STR, cuts off a name.
    ranked += ((n, word[:3], [word]) for word, n in proper.items() if word[4:] and word[:3] in capitals)
    meanings = {short: words for _, short, words in sorted(ranked)}

    for definition in _DEFINITION.finditer(text):
        short = definition[1].lower()
        words = text[max(0, definition.start() - 80) : definition.start()].lower().split()[-len(short) :]
        if "".join(word[0] for word in words) == short and all(map(str.isalpha, words)):
            meanings[short] = words
    return {fold(short): list(map(fold, words)) for short, words in sorted(meanings.items())}
