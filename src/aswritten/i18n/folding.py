"""Cuts text into words, and gives the spellings of one word a single form."""

import re
import unicodedata

_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)+[a-z]?|[0-9]*[wd][0-9]+|[0-9]+|[^\W\d_]+")
_DICE = re.compile(r"([0-9]*)[wd]([0-9]+)")
_LIGATURES = str.maketrans({"ß": "ss", "œ": "o", "æ": "a"})


def split_words(text: str) -> list[str]:
    """Return the words of a text in lower case, with their accents."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("\u00ad", ""))


def fold(word: str) -> str:
    """Give `Fäuste`, `Faeuste` and `Fauste` one spelling, and likewise `1W6` and `d6`."""
    if dice := _DICE.fullmatch(word):
        return f"{'' if dice[1] == '1' else dice[1]}d{dice[2]}"
    letters = unicodedata.normalize("NFD", word.translate(_LIGATURES))
    return re.sub("([aou])e+", r"\1", re.sub("[\u0300-\u036f]", "", letters))
