"""Cuts text into words, and gives the spellings of one word a single form."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)+[a-z]?|[0-9]*[wd][0-9]+|[0-9]+|[^\W\d_]+")
_ASCII_WORD = re.compile(r"[a-ce-vx-z][a-z]*|" + _WORD.pattern, re.ASCII)
"""It finds the same in lower-case ASCII, and tries the common case first."""
_DICE = re.compile(r"([0-9]*)[wd]([0-9]+)")
_UNSPACED = "([々\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff]+)"
"""Slow to compile, and seldom needed."""
_SPELT_UMLAUT = re.compile("(?<=[aou])e+")
_LIGATURES = str.maketrans({"ß": "ss", "œ": "o", "æ": "a"})


def split_words(text: str) -> list[str]:
    """Return the words of a text in lower case, with their accents."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\u00ad", "")
    if text.isascii():
        return _ASCII_WORD.findall(text)
    parts = enumerate(re.split(_UNSPACED, text))
    return [word for at, part in parts for word in (_pieces(part) if at % 2 else _WORD.findall(part))]


def _pieces(run: str) -> Iterator[str]:
    """Chinese and Japanese have no spaces, so each ideograph and each pair of characters counts as a word."""
    for at, character in enumerate(run):
        if character >= "\u3400":
            yield character
        if at + 1 < len(run):
            yield run[at : at + 2]


def fold(word: str) -> str:
    """Give `Fäuste`, `Faeuste` and `Fauste` one spelling, and likewise `1W6` and `d6`."""
    if dice := _DICE.fullmatch(word):
        return f"{'' if dice[1] == '1' else dice[1]}d{dice[2]}"
    if not word.isascii():
        word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.translate(_LIGATURES)))
    return _SPELT_UMLAUT.sub("", word)


def is_alphabetical(names: Sequence[str]) -> bool:
    """Return whether three or more names are sorted. Each language sorts a few in its own way."""
    keys = [[fold(word) for word in split_words(name)] for name in names]
    steps = [one < other for one, other in pairwise(keys)]
    return len(keys) > 2 and sum(steps) >= 0.85 * len(steps)
