"""Computes fingerprints, which decide whether two texts have the same wording.

Spacing, wrapping, hyphenation and the style of quotes and dashes do not count. Every word, digit and sign
does. Fingerprints are kept in users' indexes, so nothing here can change without a new index format.
"""

import re
import unicodedata
from array import array
from collections.abc import Container, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import accumulate
from zlib import crc32

_OPENING_TOKENS = 3
_OPENING_DIGITS = 4

# Scripts that are written without spaces wrap anywhere, so each of their characters is a token.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_TOKEN = rf"[a-zA-Z]+{_LETTER}*|{_LETTER}+|\d+(?:[.,]\d+)*|\.\.\.|-{{2,3}}(?!\d)|\S"
"""Slow to compile, and not needed for an answer from the cache. The first choice only saves time."""
_INVISIBLE = re.compile("[\u200b\u2060\ufe0e\ufe0f\ufeff\ufffc\u200e\u200f]|\xad(?!\n)")
_BROKEN = re.compile(r"\b(\w{1,60})([-\xad\u2010])[^\S\n]*\n\s*(\w+)")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_SINGLE_QUOTES = frozenset("'‘’‚‛‹›′´`")
_PLAIN = {
    **dict.fromkeys([*"“”„‟«»″", *_SINGLE_QUOTES], '"'),
    **dict.fromkeys([*"\xad\u2010\u2011\u2012–—―−", "--", "---"], "-"),
    "…": "...",
}


def tidy(text: str) -> str:
    """Return the text in NFC, without ligatures and invisible characters. Line ends are kept."""
    if text.isascii():
        return text
    text = _INVISIBLE.sub("", re.sub("[ﬀ-ﬆ]", lambda found: _LIGATURES[found[0]], text))
    return unicodedata.normalize("NFC", text)


class TokenStream:
    """A text as a stream of tokens (words, numbers and signs), each with its place in `text`."""

    def __init__(self, text: str) -> None:
        self.text = tidy(text)
        self.tokens: list[str] = []
        self.starts = array("q")
        self.ends = array("q")
        tokens, starts, ends = self.tokens, self.starts, self.ends
        known: dict[str, str] = {}
        last = ""
        for found in re.finditer(_TOKEN, self.text):
            token, (start, end) = found[0], found.span()
            token = known.setdefault(token, token)
            if token in _PLAIN:
                feet = token in _SINGLE_QUOTES and self.text[start - 1 : start].isdigit()
                token = "'" if feet else _PLAIN[token]
            elif last == "-" and len(tokens) > 1 and self._ends_broken_word(token, start):
                del tokens[-1], starts[-1], ends[-1]
                last = tokens[-1] = tokens[-1] + token
                ends[-1] = end
                continue
            tokens.append(last := token)
            starts.append(start)
            ends.append(end)

    def _ends_broken_word(self, token: str, start: int) -> bool:
        """Return whether the token continues a word after a hyphen, which a line end may have added."""
        before = self.tokens[-2]
        return (
            self.text[self.ends[-2] : self.ends[-1]] in ("-", "\xad", "\u2010", "\u2011")
            and min(len(before), len(token)) > 1
            and before[-1].isalpha()
            and token[0].islower()
            and self.text.count("\n", self.ends[-1], start) < 2
        )

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.tokens)

    def find(self, fingerprint: str, length: int) -> Sequence[int]:
        """Return every position from which `length` tokens have this fingerprint."""
        opening, size = fingerprint[:_OPENING_DIGITS], min(length, _OPENING_TOKENS)
        if (opening, length) not in self._found:
            table = self._found[opening, length] = {}
            joined, offsets = self._joined
            for start in self._openings(size).get(opening, ()):
                if start + length < len(offsets):
                    digest = _digest(joined[offsets[start] : offsets[start + length] - 1])
                    table.setdefault(opening + digest, []).append(start)
        return self._found[opening, length].get(fingerprint, ())

    @cached_property
    def _joined(self) -> tuple[bytes, list[int]]:
        sizes = (len(token.encode()) + 1 for token in self.tokens)
        return " ".join(self.tokens).encode(), [0, *accumulate(sizes)]

    @cached_property
    def _found(self) -> dict[tuple[str, int], dict[str, list[int]]]:
        return {}

    @cached_property
    def _by_opening(self) -> dict[int, dict[str, list[int]]]:
        return {}

    def _openings(self, size: int) -> dict[str, list[int]]:
        if size not in self._by_opening:
            table = self._by_opening[size] = {}
            for start in range(len(self.tokens) - size + 1):
                table.setdefault(_opening(self.tokens[start : start + size]), []).append(start)
        return self._by_opening[size]


def tokens_of(text: str) -> list[str]:
    """Return `TokenStream(text).tokens`, more quickly if the text has no quote or dash."""
    tokens: list[str] = re.findall(_TOKEN, tidy(text))
    return tokens if "-" not in tokens and _PLAIN.keys().isdisjoint(tokens) else TokenStream(text).tokens


def measure(text: str) -> tuple[str, int, int]:
    """Return a paragraph's fingerprint, and its numbers of words and of signs."""
    tokens = tokens_of(text)
    words = len([token for token in tokens if token[0].isalnum()])
    return fingerprint_of(tokens), words, len(tokens) - words


def fingerprint(text: str) -> str:
    return measure(text)[0]


def fingerprint_of(tokens: Sequence[str]) -> str:
    """Return 4 hex digits that hash the first tokens, for searching, and 16 that hash them all."""
    return _opening(tokens[:_OPENING_TOKENS]) + _digest(" ".join(tokens).encode())


def _digest(joined: bytes) -> str:
    return sha256(joined).hexdigest()[:16]


def opens(tokens: Sequence[str], start: int, length: int, fingerprint: str) -> bool:
    """Return whether the `length` tokens from `start` have this fingerprint."""
    first = tokens[start : start + min(length, _OPENING_TOKENS)]
    return (
        fingerprint.startswith(_opening(first))
        and fingerprint_of(tokens[start : start + length]) == fingerprint
    )


def same_opening(one: str, other: str) -> bool:
    """Return whether the texts behind two fingerprints very likely start with the same words."""
    return one[:_OPENING_DIGITS] == other[:_OPENING_DIGITS]


def _opening(tokens: Sequence[str]) -> str:
    return f"{crc32(' '.join(tokens).encode()) & 0xFFFF:04x}"


def unwrap(text: str, hyphenated: Container[str] = ()) -> str:
    """Join the lines and mend hyphenated words. The compounds in `hyphenated` keep their hyphen."""
    if "\n" in text:
        text = _BROKEN.sub(lambda broken: _mend(broken, hyphenated), text)
    return " ".join(text.split())


def compounds(text: str) -> set[str]:
    """Return the pairs of words that the text joins with a hyphen within a line."""
    return {pair.casefold() for pair in re.findall(r"\b(?=(\w{1,60}-\w{1,60}))", text)}


def _mend(broken: re.Match[str], hyphenated: Container[str]) -> str:
    before, hyphen, after = broken.groups()
    if hyphen == "\xad":
        return before + after
    # "Schuss- und Nahkampfwaffen" leaves its hyphen hanging on purpose.
    if after in ("und", "oder", "bzw", "sowie", "and", "or", "et", "ou"):
        return broken[0]
    syllables = before[-2:].isalpha() and after[:2].isalpha() and min(len(before), len(after)) > 1
    end = broken.end()
    chained = "-" in (broken.string[broken.start() - 1 : broken.start()], broken.string[end : end + 1])
    if syllables and after[0].islower() and not chained and f"{before}-{after}".casefold() not in hyphenated:
        return before + after
    return f"{before}-{after}"
