"""Reads plain text, where only the look of a line says whether it is a heading, an item or a continuation."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from aswritten.texts.blocks import BULLET, LIST_MARK, RULE_NUMBER, Block, heading_text
from aswritten.texts.wording import tidy, unwrap

_MAX_HEADING_WORDS = 8
_MAX_HEADING_LENGTH = 64
_MIN_WRAP_WIDTH = 30

_ITEM = re.compile(rf"{BULLET}|{LIST_MARK}|>\s+(?=\D)")
_NUMBERED = re.compile(RULE_NUMBER)
_COLLAPSED = re.compile(r"[(\[]\+[)\]]\s*")
_CLOSED = re.compile(r"""[.!?:…。][)\]"'”“’»\s]*$""")


@dataclass(frozen=True)
class Line:
    text: str
    number: int
    width: int
    after_gap: bool

    @property
    def closed(self) -> bool:
        return bool(_CLOSED.search(self.text[-8:]))

    @property
    def marked(self) -> bool:
        return bool(_ITEM.match(self.text) or _NUMBERED.match(self.text) or _COLLAPSED.match(self.text))


def read_plain(text: str) -> list[Block]:
    lines = _lines(tidy(text))
    wrap = _Wrap.measure(lines)
    groups: list[list[Line]] = []
    for line, following in zip(lines, [*lines[1:], None]):
        if groups and _continues(groups[-1], line, following, wrap):
            groups[-1].append(line)
        else:
            groups.append([line])
    return _with_levels(_blocks(groups))


def _lines(text: str) -> list[Line]:
    lines: list[Line] = []
    after_gap = True
    for number, raw in enumerate(text.split("\n"), 1):
        if stripped := raw.strip():
            lines.append(Line(stripped, number, len(raw.rstrip()), after_gap))
        after_gap = not stripped
    return lines


@dataclass(frozen=True)
class _Wrap:
    """Where the text was wrapped, as far as the lines that break in mid-sentence show."""

    least: float
    most: float

    @classmethod
    def measure(cls, lines: list[Line]) -> "_Wrap":
        broken = [
            (line, following)
            for line, following in pairwise(lines)
            if not (line.closed or following.after_gap or following.marked)
            and _reach(line, following) >= _MIN_WRAP_WIDTH
        ]
        if not any(following.text[0].islower() or not _titular(line.text) for line, following in broken):
            return cls(float("inf"), 0)
        reaches = sorted(_reach(line, following) for line, following in broken)
        widths = sorted(line.width for line, _ in broken)
        return cls(0.93 * reaches[len(reaches) // 4], 1.2 * widths[len(widths) * 9 // 10])

    def broke(self, line: Line, following: Line | None) -> bool:
        """Whether the next word had no room on the line."""
        if following is None or following.after_gap:
            return False
        return _reach(line, following) >= self.least and line.width <= self.most


def _reach(line: Line, following: Line) -> int:
    return line.width + 1 + len(following.text.split(maxsplit=1)[0])


def _continues(group: list[Line], line: Line, following: Line | None, wrap: _Wrap) -> bool:
    last = group[-1]
    if line.after_gap:
        return False
    full = wrap.broke(last, line)
    if line.marked:
        # Wrapping can put a dash or a cross-reference at the start of a line.
        return full and not last.closed and not group[0].marked
    if line.text[0].islower():
        return full or not last.closed
    if not last.closed:
        return full or not (len(group) == 1 and _titular(last.text)) and not _titular(line.text)
    return full and not (_titular(line.text) and following and not wrap.broke(line, following))


def _titular(text: str) -> bool:
    """Whether a line has the shape of a heading."""
    return (
        len(text) <= _MAX_HEADING_LENGTH
        and len(text.split()) <= _MAX_HEADING_WORDS
        and any(map(str.isalpha, text))
        and not text[0].islower()
        and not re.search(r"""[.,;!?…。][)\]"'”“’»]*$""", text)
    )


def _blocks(groups: list[list[Line]]) -> list[Block]:
    titles = [group[0].text for group in groups if len(group) == 1 and _titular(group[0].text)]
    colons = sum(title.endswith(":") for title in titles) > 0.75 * len(titles) and len(titles) > 3
    blocks = []
    for position, group in enumerate(groups):
        text, line = unwrap("\n".join(each.text for each in group)), group[0].number
        if mark := _COLLAPSED.match(text):
            blocks.append(Block(heading_text(text[mark.end() :]), line, level=1, collapsed=True))
        elif mark := _ITEM.match(text):
            blocks.append(Block(text[mark.end() :], line))
        elif len(group) == 1 and _titular(text) and (not colons or text.endswith(":") or not position):
            blocks.append(Block(heading_text(text), line, level=1))
        else:
            blocks.append(Block(text, line))
    return blocks


def _with_levels(blocks: list[Block]) -> list[Block]:
    """A heading that is followed at once by another stands above the headings after it."""
    level = 2
    for position, (block, following) in enumerate(zip(blocks, [*blocks[1:], None])):
        if block.level and not block.collapsed:
            parent = following is not None and following.level and not following.collapsed
            blocks[position] = replace(block, level=(2 if position else 1) if parent else level)
            level = 3 if parent and position else level
    return blocks
