"""Reads plain text, where only the look of a line says whether it is a heading, an item or a continuation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from aswritten.texts import furniture
from aswritten.texts.blocks import (
    BULLET,
    LIST_MARK,
    Block,
    Document,
    closed,
    heading_text,
    table_text,
    titular,
)
from aswritten.texts.numbering import follows, leading_number
from aswritten.texts.wording import tidy

ITEM = re.compile(rf"{BULLET}|{LIST_MARK}|>\s+(?=\D)")

_MIN_WRAP_WIDTH = 30
_COLLAPSED = re.compile(r"[(\[]\+[)\]]\s*")
_RULED = re.compile(r"(?:[-=_*~] ?){3,}|[|+][-=+|: ]*[-=]{3}[-=+|: ]*")
_COLUMNS = re.compile(r"[^\s.!?:](?:\t| {3})")


@dataclass(frozen=True)
class Line:
    text: str
    number: int
    width: int
    after_gap: bool
    page: int
    underline: str = ""
    row: bool = False

    @cached_property
    def closed(self) -> bool:
        return closed(self.text)

    @cached_property
    def rule(self) -> tuple[str, str] | None:
        return leading_number(self.text)

    @cached_property
    def marked(self) -> bool:
        return bool(ITEM.match(self.text) or self.rule or _COLLAPSED.match(self.text))


def read_plain(text: str) -> Document:
    document = Document()
    lines = _with_rows(_without_furniture(_lines(tidy(text)), document.left_out))
    wrap = _Wrap.measure(lines)
    groups: list[list[Line]] = []
    for line, following in zip(lines, [*lines[1:], None]):
        if groups and _continues(groups[-1], line, following, wrap):
            groups[-1].append(line)
        else:
            groups.append([line])
    document.blocks = _with_levels(list(_blocks(groups)))
    return document


def _lines(text: str) -> list[Line]:
    lines: list[Line] = []
    after_gap, page = True, 1
    for number, raw in enumerate(text.split("\n"), 1):
        page += raw.count("\f")
        stripped = raw.strip()
        if len(stripped) < 400 and _RULED.fullmatch(stripped):
            if stripped[0] in "=-~" and not after_gap and titular(lines[-1].text):
                lines[-1] = replace(lines[-1], underline=stripped[0])
            after_gap |= stripped[0] not in "|+"
            continue
        if stripped:
            lines.append(Line(stripped, number, len(raw.rstrip()), after_gap, page))
        after_gap = not stripped
    return lines


def _without_furniture(lines: list[Line], left_out: list[str]) -> list[Line]:
    pages = [list(page) for _, page in groupby(range(len(lines)), lambda at: lines[at].page)]
    margins = [
        (at, lines[at].page, lines[at].text)
        for page in pages
        for at in {page[0], page[-1]}
        if not lines[at].closed
    ]
    running = furniture.running_lines(margins, len(pages)) | furniture.page_numbers(
        [each.text for each in lines]
    )
    if running:
        left_out.append(furniture.describe_running([lines[at].text for at in sorted(running)]))
    kept: list[Line] = []
    for at, line in enumerate(lines):
        if at in running:
            continue
        if kept and (at - 1 in running or line.page != kept[-1].page):
            unfinished = not kept[-1].closed and (line.text[0].islower() or not titular(kept[-1].text))
            line = replace(line, after_gap=not unfinished)
        kept.append(line)
    as_blocks = [Block(line.text, line.number) for line in kept]
    for run in reversed(furniture.contents(as_blocks)):
        left_out.append(furniture.describe_contents(as_blocks, run))
        kept[run.start : run.stop + 1] = [
            replace(each, after_gap=True) for each in kept[run.stop : run.stop + 1]
        ]
    return kept


def _with_rows(lines: list[Line]) -> list[Line]:
    """Two or more lines in a row that are set in columns make a table."""

    def in_columns(line: Line) -> bool:
        return line.text[0] == "|" or (
            not line.marked and bool(_COLUMNS.search(line.text)) and not line.closed
        )

    columned = [in_columns(line) and not line.underline for line in lines]
    for at in range(1, len(lines)):
        if columned[at - 1] and columned[at] and not lines[at].after_gap:
            lines[at - 1 : at + 1] = (replace(each, row=True) for each in lines[at - 1 : at + 1])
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
            if not (line.closed or line.row or following.after_gap or following.marked)
            and _reach(line, following) >= _MIN_WRAP_WIDTH
        ]
        widest = max((line.width for line in lines), default=0)
        if not any(
            following.text[0].islower() or not titular(line.text) or _reach(line, following) > widest
            for line, following in broken
        ):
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
    if line.after_gap or line.underline:
        return False
    if line.row or last.row:
        return line.row and last.row
    full = wrap.broke(last, line)
    if line.marked:
        # Wrapping can put a dash or a cross-reference at the start of a line.
        return full and not last.closed and not _siblings(group[0], line)
    if line.text[0].islower():
        return full or not last.closed
    if not last.closed:
        return full or (not (len(group) == 1 and titular(last.text)) and not titular(line.text))
    return full and not (titular(line.text) and following and not wrap.broke(line, following))


def _siblings(one: Line, other: Line) -> bool:
    """Whether two lines are marked as neighbours in one list."""
    if one.rule and other.rule:
        return follows(one.rule[0], other.rule[0]) and bool(other.rule[1])
    marks = [
        re.sub(r"\w+", "1", found[0].strip()) for each in (one, other) if (found := ITEM.match(each.text))
    ]
    return len(marks) == 2 and marks[0] == marks[1]


def _blocks(groups: list[list[Line]]) -> Iterator[Block]:
    titles = [group[0].text for group in groups if len(group) == 1 and titular(group[0].text)]
    colons = sum(title.endswith(":") for title in titles) > 0.75 * len(titles) and len(titles) > 3
    listing = False
    for position, group in enumerate(groups):
        first = group[0]
        listing = not colons and _in_bare_list(groups, position, listing)
        announcing = not colons and _announces_items(groups, position)
        text, line = "\n".join(each.text for each in group), first.number
        if first.row:
            rows = (each.text.strip("|").split("|") for each in group)
            spaced = "\n".join(" ".join(each.text.split()) for each in group)
            barred = all(each.text[0] == each.text[-1] == "|" for each in group)
            yield Block(table_text(rows) if barred else spaced, line, table=True)
        elif mark := _COLLAPSED.match(text):
            yield Block(heading_text(text[mark.end() :]), line, level=1, collapsed=True)
        elif first.underline:
            yield Block(heading_text(text), line, level=1, mark=first.underline)
        elif (
            len(group) == 1
            and not (listing or announcing)
            and _heads(groups, position)
            and (not colons or text.endswith(":") or not position)
        ):
            yield Block(heading_text(text), line, level=1)
        elif mark := ITEM.match(text):
            yield Block(text[mark.end() :], line, mark=mark[0].strip())
        else:
            yield Block(text, line)


def _announces_items(groups: list[list[Line]], position: int) -> bool:
    text = groups[position][0].text
    listed = any(ITEM.match(each[0].text) for each in groups[position + 1 : position + 2])
    return listed and text.endswith(":") and len(text.split()) > 2


def _in_bare_list(groups: list[list[Line]], position: int, continuing: bool) -> bool:
    """Short lines in a row, after a sentence that announces them or with figures in them, are no headings."""

    def short(at: int) -> bool:
        return (
            0 < at < len(groups)
            and _heads_alone(groups[at])
            and not (groups[at][0].marked or groups[at][0].closed)
        )

    def figured(at: int) -> bool:
        return bool(re.search(r"""\s[-+−]?\d+[+"”%]?(?: ?[a-z]+)?$""", groups[at][0].text))

    if not short(position):
        return False
    line, before = groups[position][0], groups[position - 1][-1]
    last = position + 1 == len(groups) or groups[position + 1][0].after_gap
    if continuing and not line.after_gap:
        return last or short(position + 1) or figured(position)
    if last or not short(position + 1):
        return False
    return (before.text.endswith(":") and not line.after_gap) or (figured(position) and figured(position + 1))


def _heads(groups: list[list[Line]], position: int) -> bool:
    line = groups[position][0]
    before = groups[position - 1][0] if position else None
    after = groups[position + 1][0] if position + 1 < len(groups) else None
    if not titular(line.text) or (before and before.rule and not before.rule[1]):
        return False
    if line.rule:
        # "4.1 Roll a die" is a rule when 4.2 comes next, and a heading when 4.1.1 or other text does.
        child = (
            after and after.rule and after.rule[0].startswith(line.rule[0]) and after.rule[0] != line.rule[0]
        )
        return bool(child or (after and not after.rule and not _heads_alone(groups[position + 1])))
    if ITEM.match(line.text):
        # "3. Movement" is a heading unless 2. stands right before it, or 4. right after.
        count = _count(line)
        in_list = count and (_count(before) == count - 1 or _count(after) == count + 1)
        return bool(count and after and not in_list and titular(line.text.split(maxsplit=1)[1]))
    return True


def _count(line: Line | None) -> int | None:
    found = re.match(r"(\d{1,3})\.\s", line.text) if line else None
    return int(found[1]) if found else None


def _heads_alone(group: list[Line]) -> bool:
    return len(group) == 1 and titular(group[0].text) and not re.match(BULLET, group[0].text)


def _with_levels(blocks: list[Block]) -> list[Block]:
    """A heading that is followed at once by another stands above the headings after it."""
    level = 2
    for position, (block, following) in enumerate(zip(blocks, [*blocks[1:], None])):
        if block.level and not block.collapsed:
            parent = following is not None and following.level and not following.collapsed
            depth = (2 if position else 1) if parent else level
            level = 3 if parent and position else level
            if count := re.match(r"\d+(\.\d+)+\.?\s|\d+\.\s", block.text):
                depth = 1 + len(re.findall(r"\d+", count[0]))
            elif block.mark:
                depth = 1 if block.mark == "=" else 2
                level = depth + 1
            blocks[position] = replace(block, level=depth, mark="")
    return blocks
