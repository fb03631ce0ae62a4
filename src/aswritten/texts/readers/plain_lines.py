"""Gathers the lines of a plain text that belong together, undoing its wrapping and its pages."""

import re
from dataclasses import replace
from functools import cached_property
from itertools import groupby, pairwise

from aswritten.light_dataclass import dataclass
from aswritten.texts.blocks import (
    BULLET,
    LIST_MARK,
    Block,
    closed,
    titular,
)
from aswritten.texts.fingerprint import tidy
from aswritten.texts.numbering import leading_number, next_rule
from aswritten.texts.readers import page_furniture

ITEM = re.compile(rf"{BULLET}|{LIST_MARK}|>\s+(?=\D)")

_MIN_WRAP_WIDTH = 30
COLLAPSED = re.compile(r"[(\[]\+[)\]]\s*")
_RULED = re.compile(r"(?:[-=_*~] ?){3,}|[|+][-=+|: ]*[-=]{3}[-=+|: ]*")
_RULER = re.compile(r"[-=─][-=─ \t]{2,}")
_COLUMNS = re.compile(r"[^\s.!?:](?:\t| {3})")


@dataclass(frozen=True)
class TextLine:
    text: str
    number: int
    width: int
    after_gap: bool
    page: int
    version: int
    indent: str
    underline: str = ""
    row: bool = False

    @cached_property
    def closed(self) -> bool:
        return closed(self.text)

    @cached_property
    def rule(self) -> tuple[str, str] | None:
        return leading_number(self.text, self.version)

    @cached_property
    def marked(self) -> bool:
        return bool(ITEM.match(self.text) or self.rule or COLLAPSED.match(self.text))


def groups_of(text: str, left_out: list[str], version: int) -> list[list[TextLine]]:
    """Return the lines of each paragraph, item, heading or table."""
    lines = _with_rows(_without_furniture(_lines(tidy(text), version), left_out, version))
    wrap = _Wrap.measure(lines)
    # The last line of a paragraph can look like a heading, but it follows a full one.
    colons = end_in_colons(
        [
            line.text
            for before, line, following in zip(lines, lines[1:], lines[2:])
            if _stands_out(line, following, wrap) and not wrap.broke(before, line)
        ]
    )
    groups: list[list[TextLine]] = []
    for line, following in zip(lines, [*lines[1:], None]):
        heading = _stands_out(line, following, wrap) and (line.text.endswith(":") or not colons)
        if groups and _continues(groups[-1], line, wrap, heading=heading):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def unsure_starts(groups: list[list[TextLine]]) -> list[int]:
    """Return the lines that were joined to a full line before them, but may start a paragraph."""
    parted_by_line_ends = any(
        before[-1].closed and not (first.after_gap or first.marked or first.row) and (rest or first.closed)
        for before, (first, *rest) in pairwise(groups)
    )
    return [
        line.number
        for group in (groups if parted_by_line_ends else ())
        for last, line in pairwise(group)
        if last.closed and not (line.row or line.text[0].islower())
    ]


def end_in_colons(titles: list[str]) -> bool:
    """Return whether this book usually ends its headings with a colon."""
    return len(titles) > 3 and sum(title.endswith(":") for title in titles) > 0.7 * len(titles)


def _lines(text: str, version: int) -> list[TextLine]:
    lines: list[TextLine] = []
    after_gap, page = True, 1
    for number, raw in enumerate(text.split("\n"), 1):
        page += raw.count("\f")
        stripped = raw.strip()
        # A line below the headings of columns is no underline, and does not end the table.
        if version > 1 and not after_gap and _RULER.fullmatch(stripped) and _COLUMNS.search(lines[-1].text):
            continue
        if len(stripped) < 400 and _RULED.fullmatch(stripped):
            if stripped[0] in "=-~" and not after_gap and titular(lines[-1].text):
                lines[-1] = replace(lines[-1], underline=stripped[0])
            after_gap |= stripped[0] not in "|+"
            continue
        if stripped:
            indent = raw[: len(raw) - len(raw.lstrip())]
            lines.append(TextLine(stripped, number, len(raw.rstrip()), after_gap, page, version, indent))
        after_gap = not stripped
    return lines


def _without_furniture(lines: list[TextLine], left_out: list[str], version: int) -> list[TextLine]:
    running = _running(lines)
    if running:
        left_out.append(page_furniture.describe_running([lines[at].text for at in sorted(running)]))
    kept: list[TextLine] = []
    for at, line in enumerate(lines):
        if at in running:
            continue
        if kept and (at - 1 in running or line.page != kept[-1].page):
            unfinished = not kept[-1].closed and (line.text[0].islower() or not titular(kept[-1].text))
            line = replace(line, after_gap=not unfinished)
        kept.append(line)
    as_blocks = [Block(line.text, line.number) for line in kept]
    for run in reversed(page_furniture.contents(as_blocks, version)):
        left_out.append(page_furniture.describe_contents(as_blocks, run))
        kept[run.start : run.stop + 1] = [
            replace(each, after_gap=True) for each in kept[run.stop : run.stop + 1]
        ]
    return kept


def _running(lines: list[TextLine]) -> set[int]:
    """Return the positions of headers and footers. An inner line counts only if most pages have it."""
    running = page_furniture.page_numbers([each.text for each in lines])
    pages = [list(page) for _, page in groupby(range(len(lines)), lambda at: lines[at].page)]
    for inner in (False, True, True):
        left = filter(None, ([at for at in page if at not in running] for page in pages))
        edges = [(at, lines[at].page, lines[at].text) for page in left for at in {page[0], page[-1]}]
        running |= page_furniture.running_lines(
            (each for each in edges if not closed(each[2])), len(pages), everywhere=inner
        )
    return running


def _with_rows(lines: list[TextLine]) -> list[TextLine]:
    """Mark two or more consecutive lines that are set in columns as the rows of a table."""

    def in_columns(line: TextLine) -> bool:
        # A row may start with a figure that looks like a mark, if more than one column follows.
        marked = line.marked and (line.version == 1 or len(_COLUMNS.findall(line.text)) < 2)
        return line.text[0] == "|" or (not marked and bool(_COLUMNS.search(line.text)) and not line.closed)

    columned = [in_columns(line) and not line.underline for line in lines]
    rows = list(lines)
    for at in range(1, len(lines)):
        alone = all(each.after_gap for each in lines[at - 1 : at + 2]) and lines[at].text[0] != "|"
        if columned[at - 1] and columned[at] and (alone or not lines[at].after_gap):
            rows[at - 1] = replace(rows[at - 1], row=True)
            rows[at] = replace(rows[at], row=True, after_gap=False)
    return rows


@dataclass(frozen=True)
class _Wrap:
    """The width at which the text was wrapped, estimated from lines that break in mid-sentence."""

    least: float
    most: float

    @classmethod
    def measure(cls, lines: list[TextLine]) -> "_Wrap":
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
        # An editor wraps at an exact column; a page, with its letters of many widths, only near one.
        if reaches[len(reaches) // 2] > widest:
            return cls(widest + 1, widest)
        return cls(0.93 * reaches[len(reaches) // 4], 1.2 * widths[len(widths) * 9 // 10])

    def broke(self, line: TextLine, following: TextLine | None) -> bool:
        """Return whether the next word had no room on the line."""
        if following is None or following.after_gap:
            return False
        return _reach(line, following) >= self.least and line.width <= self.most


def _reach(line: TextLine, following: TextLine) -> int:
    return line.width + 1 + len(following.text.split(maxsplit=1)[0])


def _stands_out(line: TextLine, following: TextLine | None, wrap: _Wrap) -> bool:
    """Return whether a line looks like a heading with its text right below."""
    return bool(
        following and titular(line.text) and not following.after_gap and not wrap.broke(line, following)
    )


def _continues(group: list[TextLine], line: TextLine, wrap: _Wrap, *, heading: bool) -> bool:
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
    if len(group) == 1 and titular(last.text) and not last.closed:
        return full
    return (full and not heading) if last.closed else (full or not heading)


def _siblings(one: TextLine, other: TextLine) -> bool:
    """Return whether two lines are marked as neighbours in one list."""
    if one.rule and other.rule:
        return next_rule(one.text, other.text, one.version) and bool(other.rule[1])
    marks = [
        re.sub(r"\w+", "1", found[0].strip()) for each in (one, other) if (found := ITEM.match(each.text))
    ]
    return len(marks) == 2 and marks[0] == marks[1]
