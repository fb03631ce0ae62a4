"""Finds an index's paragraphs in a text by fingerprint alone, so the splitter's guesses play no part."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Protocol

from aswritten.light_dataclass import dataclass
from aswritten.texts.blocks import BULLET, LIST_MARK
from aswritten.texts.fingerprint import TokenStream, compounds, opens, tokens_of, unwrap
from aswritten.texts.rich_text import Markup

_LOOK_AHEAD = 24
_TRIES = 50
_LINE_END_HYPHEN = re.compile(r"[-\u2010][^\S\n]*\n")
_LAST_MARK = re.compile(rf"^[^\S\n]*(?:{BULLET}|{LIST_MARK})\Z", re.MULTILINE)
_DECORATION = re.compile(r"""[-–—−](?!\d)|(?<!\d)\+(?! ?\d)|[#*_=~:>|()\[\]§"]|\.(?!\d)""")


class Sought(Protocol):
    @property
    def fingerprint(self) -> str: ...
    @property
    def words(self) -> int: ...
    @property
    def signs(self) -> int: ...
    @property
    def number(self) -> str | None: ...
    @property
    def path(self) -> tuple[str, ...]: ...
    @property
    def markup(self) -> Markup: ...


@dataclass(frozen=True)
class Match:
    wording: TokenStream
    spans: dict[int, range]
    """The token range of each paragraph that was found, keyed by its position in the index."""
    differing: frozenset[int]
    """Paragraphs that are missing, out of order, or next to words that the index does not know."""

    def quote(self, position: int) -> str:
        span, wording = self.spans[position], self.wording
        text = wording.text[wording.starts[span.start] : wording.ends[span.stop - 1]]
        if text.startswith("|"):
            return "\n".join(map(unwrap, text.split("\n")))
        return unwrap(text, self._compounds if "\n" in text and _LINE_END_HYPHEN.search(text) else ())

    @cached_property
    def _compounds(self) -> set[str]:
        return compounds(self.wording.text)


def match(paragraphs: Sequence[Sought], wording: TokenStream, *, search: bool = True) -> Match:
    """Find the paragraphs in a text. Without `search`, stop early at the first that is out of place."""
    spans = _spans(paragraphs, wording, search)
    differing = {at for at, each in enumerate(paragraphs) if each.words + each.signs and at not in spans}
    found = sorted(spans)
    for previous, following in zip([-1, *found], [*found, len(paragraphs)]):
        if differing.isdisjoint(range(previous + 1, following)):
            differing.update(_blame_gap(paragraphs, wording, spans, previous, following))
    return Match(wording, spans, frozenset(differing))


def _spans(paragraphs: Sequence[Sought], wording: TokenStream, search: bool) -> dict[int, range]:
    spans: dict[int, range] = {}
    claimed = bytearray(len(wording.tokens))
    cursor = skip = 0
    path: tuple[str, ...] = ()
    for position, paragraph in enumerate(paragraphs):
        skip += len(_substance("\n".join(_lead_in(path, paragraph))))
        length, path = paragraph.words + paragraph.signs, paragraph.path
        if not 0 < length <= len(claimed):
            continue

        def free(start: int, length: int = length) -> bool:
            return _stands_apart(wording, start, start + length) and 1 not in claimed[start : start + length]

        # Most paragraphs follow right after the one before, which saves indexing the whole text.
        # Its own heading is passed over first, as that may hold the same words.
        nearby = (
            start
            for start in chain(range(cursor + skip, cursor + 5 * skip + _LOOK_AHEAD), [cursor])
            if start + length <= len(claimed)
            and free(start)
            and opens(wording.tokens, start, length, paragraph.fingerprint)
        )
        start = next(nearby, None)
        if start is None and not search:
            break
        if start is None:
            places = wording.find(paragraph.fingerprint, length)
            ahead = bisect_left(places, cursor)
            start = next(filter(free, (*places[ahead : ahead + _TRIES], *places[:ahead][-_TRIES:])), None)
        if start is not None:
            cursor, skip = start + length, 0
            spans[position] = range(start, cursor)
            claimed[start:cursor] = b"\1" * length
    return spans


def _lead_in(path: tuple[str, ...], paragraph: Sought) -> tuple[str, ...]:
    """Return the headings and the number expected before a paragraph that follows one under `path`."""
    if (own := paragraph.path) == path:
        return (paragraph.number or "",)
    shared = next((at for at, pair in enumerate(zip(path, own)) if pair[0] != pair[1]), len(path))
    return (*own[shared:], paragraph.number or "")


def _stands_apart(wording: TokenStream, start: int, stop: int) -> bool:
    """Return whether no token is attached to the range, so `2 to hit` is not found in `-2 to hit`."""
    tokens, starts, ends = wording.tokens, wording.starts, wording.ends
    glued_before = start > 0 and ends[start - 1] == starts[start] and tokens[start - 1] not in ".:)•"
    glued_after = stop < len(tokens) and ends[stop - 1] == starts[stop] and tokens[stop - 1] not in ".!?"
    return not (glued_before or glued_after)


def _blame_gap(
    paragraphs: Sequence[Sought], wording: TokenStream, spans: dict[int, range], previous: int, following: int
) -> list[int]:
    """Return the paragraphs that differ if the gap holds more than markup, headings and a number."""
    start = wording.ends[spans[previous].stop - 1] if previous in spans else 0
    stop = wording.starts[spans[following].start] if following in spans else len(wording.text)
    expected: list[str] = []
    path = paragraphs[previous].path if previous >= 0 else ()
    for paragraph in paragraphs[previous + 1 : following + 1]:
        expected += _lead_in(path, paragraph)
        path = paragraph.path
    gap = wording.text[start:stop]
    # An item's count is no wording, but another figure in its place may be a roll's result.
    count = re.findall(r"\w+", paragraphs[following].markup.mark) if following in spans else []
    if count and (mark := _LAST_MARK.search(gap)) and re.findall(r"\w+", mark[0]) != count:
        return [following]
    if start <= stop:
        if gap.split() == " ".join(expected).split():
            return []
        seen = (_substance(_LAST_MARK.sub(" ", gap)), _substance(gap))
        # A section may follow a namesake, and then its heading stands again.
        for repeated in range(len(path) + 1):
            words = "\n".join((*path[len(path) - repeated :], *expected))
            if _substance(words) in seen:
                return []
    if previous >= 0 and _substance(gap.partition("\n")[0]) and ("\n" in gap or not any(expected)):
        return [previous]
    return list(range(previous + 1, min(following + 1, len(paragraphs)))) or [previous]


def _substance(text: str) -> list[str]:
    return tokens_of(_DECORATION.sub(" ", unwrap(text))) if text.strip() else []
