"""Applies an author's corrections to paragraph breaks. They refer to words by fingerprint only."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Literal

from aswritten.light_dataclass import dataclass
from aswritten.problems import refusal
from aswritten.texts.blocks import Block, TextRun, heading_text
from aswritten.texts.fingerprint import TokenStream, fingerprint_of

Action = Literal["split", "join", "heading", "text"]

_ANCHOR_TOKENS = 6


@dataclass(frozen=True)
class Anchor:
    fingerprint: str
    length: int


@dataclass(frozen=True)
class Correction:
    action: Action
    before: Anchor
    """The correction applies before these words."""
    after: Anchor | None
    """The words that precede the position. They locate it if those in `before` are reworded."""
    length: int = 0
    """How many tokens a heading has."""
    level: int = 0
    """A heading's depth, or 0 for the depth of the heading before it."""


@dataclass(frozen=True)
class Cut:
    """A correction whose position in a text has been found."""

    action: Action
    position: int
    length: int = 0
    level: int = 0


class Draft:
    """A reader's blocks as one stream of tokens, which can be split again."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.wording = TokenStream("\n\n".join(block.text for block in blocks))
        self._offsets = [0, *accumulate(len(block.text) + 2 for block in blocks)]

    def block_at(self, position: int) -> int:
        return bisect_right(self._offsets, self.wording.starts[position]) - 1

    def edges(self) -> list[int]:
        """Return the position of each block's first token, followed by the end position."""
        return [bisect_left(self.wording.starts, offset) for offset in self._offsets]

    def fingerprint_between(self, start: int, stop: int) -> str:
        return fingerprint_of(self.wording.tokens[start:stop])

    def correction(self, action: Action, phrase: str, level: int = 0) -> Correction:
        """Return the correction at the phrase, which must occur once. A `|` ends a heading within it."""
        title, _, context = phrase.partition("|") if action == "heading" else (phrase, "", "")
        sought = TokenStream(f"{title} {context}")
        found = self.wording.find(sought.fingerprint, len(sought.tokens)) if sought.tokens else ()
        if not found:
            raise refusal(f"The text has no “{phrase}”.", "Copy the words exactly, with their capitals.")
        if len(found) > 1:
            lines = ", ".join(str(self.blocks[self.block_at(each)].line) for each in found[:8])
            more = (
                "Add `|` and the words that follow the heading." if action == "heading" else "Add more words."
            )
            raise refusal(f"“{phrase}” occurs {len(found)} times in the text, in lines {lines}.", more)
        length = len(TokenStream(title).tokens) if action == "heading" else 0
        return self.anchored(Cut(action, found[0], length, level))

    def anchored(self, cut: Cut) -> Correction:
        before = self._anchor(cut.position, 1)
        assert before is not None
        return Correction(cut.action, before, self._anchor(cut.position, -1), cut.length, cut.level)

    def _anchor(self, position: int, direction: int) -> Anchor | None:
        """Return the shortest run of at least six tokens beside a position that occurs only once."""
        length = _ANCHOR_TOKENS
        while True:
            first, last = sorted((position, max(0, position + direction * length)))
            tokens = self.wording.tokens[first:last]
            if not tokens:
                return None
            anchor = Anchor(fingerprint_of(tokens), len(tokens))
            if len(tokens) < length or len(self.wording.find(anchor.fingerprint, anchor.length)) == 1:
                return anchor
            length *= 2

    def locate(self, correction: Correction) -> Cut | None:
        before, after = correction.before, correction.after
        starts = set(self.wording.find(before.fingerprint, before.length))
        ends = (
            {at + after.length for at in self.wording.find(after.fingerprint, after.length)}
            if after
            else set()
        )
        for found in (starts & ends, starts, ends):
            if len(found) == 1 and max(found) + max(correction.length, 1) <= len(self.wording.tokens):
                return Cut(correction.action, found.pop(), correction.length, correction.level)
        return None

    def cut(self, cuts: Sequence[Cut]) -> list[Block]:
        by_block: dict[int, dict[int, Cut]] = {}
        for each in cuts:
            by_block.setdefault(self.block_at(each.position), {})[each.position] = each
        result: list[Block] = []
        level = 1
        for index, block in enumerate(self.blocks):
            for piece, cut in self._pieces(index, by_block[index]) if index in by_block else [(block, None)]:
                if cut and cut.action == "heading":
                    piece = replace(
                        piece, text=heading_text(piece.text), level=cut.level or piece.level or level
                    )
                elif cut and cut.action == "join" and result:
                    words = (result[-1].text, piece.number, piece.text)
                    runs = (
                        *(result[-1].runs or [TextRun(result[-1].text)]),
                        *(piece.runs or [TextRun(piece.text)]),
                    )
                    text, doubts = " ".join(filter(None, words)), result[-1].doubts + piece.doubts
                    result[-1] = replace(result[-1], text=text, runs=runs, doubts=doubts)
                    continue
                elif cut:
                    piece = replace(piece, level=0, collapsed=False)
                level = piece.level or level
                result.append(piece)
        return result

    def _pieces(self, index: int, cuts: dict[int, Cut]) -> list[tuple[Block, Cut | None]]:
        block, wording = self.blocks[index], self.wording
        start, stop = self._offsets[index], self._offsets[index + 1] - 2
        edges: dict[int, Cut | None] = {start: None}
        for position, cut in sorted(cuts.items()):
            edges[wording.starts[position]] = cut
            rest = position + cut.length
            rest += wording.tokens[rest : rest + 1] == [":"]
            if cut.length and rest < len(wording.tokens) and wording.starts[rest] < stop:
                edges[wording.starts[rest]] = Cut("split", rest)
        offsets = sorted(edges)
        return [
            (
                replace(block, text=wording.text[a:b].strip())
                if a == start
                else replace(block, text=wording.text[a:b].strip(), number=None, mark="", head_rows=0),
                edges[a],
            )
            for a, b in zip(offsets, [*offsets[1:], stop])
        ]
