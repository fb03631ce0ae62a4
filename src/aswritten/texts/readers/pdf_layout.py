"""Groups the lines of a PDF into headings, paragraphs and tables, by their size, spacing and indent.

Lines are taken in the order in which the file draws them, which keeps columns apart.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from aswritten.light_dataclass import dataclass
from aswritten.texts.blocks import DOT, Block, TextRun, closed, heading_text, leads_in, table_text, titular
from aswritten.texts.numbering import leading_number, next_rule
from aswritten.texts.readers import page_furniture
from aswritten.texts.readers.plain_lines import ITEM

_LARGER = 1.12
_LONGEST_HEADING = 120
_MARGIN_LINES = 3
_MOST_FLOATS = 4


@dataclass(frozen=True)
class PdfLine:
    text: str
    cells: tuple[str, ...]
    page: int
    x: float
    y: float
    size: float
    bold: bool
    width: float
    """In version 1 this is an estimate, and leaves justification out."""
    row: bool = False
    version: int = 1
    runs: tuple[TextRun, ...] = ()
    block: tuple[int, ...] = ()
    """Which paragraph a tagged PDF says that it is part of."""
    level: int = 0
    """The depth of the heading that a tagged PDF says that it is."""
    table: tuple[Block, ...] = ()
    """The table that this stands for."""
    doubt: str = ""

    @property
    def marked(self) -> bool:
        return bool(ITEM.match(self.text) or leading_number(self.text, self.version))


@dataclass(frozen=True)
class Body:
    """The measurements of the book's body text."""

    size: float
    leading: float
    width: float
    """The usual width of a wrapped line."""
    spaced: bool
    """Whether paragraphs are separated by vertical space."""
    indented: bool
    """Whether paragraphs start with an indent."""
    indents: frozenset[int]
    """Where the first lines of paragraphs start."""
    right_edges: frozenset[int]
    """Where the lines of justified text end."""

    @classmethod
    def measure(cls, lines: Sequence[PdfLine]) -> "Body":
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        size = sizes.most_common(1)[0][0]
        pairs = [
            (a, b) for a, b in pairwise(lines) if a.size == b.size == size and a.page == b.page and a.y > b.y
        ]
        wrapped = [(a, b) for a, b in pairs if not closed(a.text) and b.text[0].islower()] or [
            (a, b) for a, b in pairs if not (closed(a.text) or titular(a.text) or b.marked)
        ]
        steps, widths = sorted(a.y - b.y for a, b in wrapped), sorted(a.width for a, _ in wrapped)
        leading = steps[len(steps) // 2] if steps else 1.2 * size
        ends = [a.y - b.y > 1.15 * leading for a, b in pairs if closed(a.text)]
        indents = [0.5 < (b.x - a.x) / size < 5 for a, b in pairs if closed(a.text) and not b.marked]
        width = widths[len(widths) // 2] if widths else max(line.width for line in lines)
        spaced, indented = (sum(each) * 3 > len(each) for each in (ends, indents))
        starts = [b.x for a, b in pairs if closed(a.text) and not b.marked and 0.5 < (b.x - a.x) / size < 5]
        stops = [a.x + a.width for a, _ in wrapped]
        # Punctuation may hang into the margin.
        edges = frozenset(each + step for each in _frequent(stops, 0.1) for step in range(4))
        edges = edges if sum(round(each) in edges for each in stops) > 0.7 * len(stops) else frozenset()
        return cls(size, leading, width or 1, spaced, indented, _frequent(starts, 0.15), edges)

    def is_full(self, line: PdfLine, following: PdfLine) -> bool:
        """Return whether the next word had no room on the line."""
        word = following.width * (len(following.text.split()[0]) + 1) / len(following.text)
        return line.width + word > self.width

    def apart(self, upper: PdfLine, lower: PdfLine) -> bool:
        return upper.y - lower.y > 1.15 * self.leading * max(
            upper.size / self.size, lower.size / self.size, 0.9
        )

    def large(self, line: PdfLine) -> bool:
        return self.is_large(line.size)

    def is_large(self, size: float) -> bool:
        return size >= _LARGER * self.size


def _frequent(positions: Sequence[float], share: float) -> frozenset[int]:
    """Return the whole points at or next to which this share of the positions lies."""
    counts = Counter(round(each) + step for each in positions for step in (-1, 0, 1))
    return frozenset(at for at, count in counts.items() if count > max(share * len(positions), 5))


def margin_lines(lines: Sequence[PdfLine], body: Body) -> Iterator[int]:
    """Yield the positions of the lines at the top or foot of a page that may be no part of its text."""
    for _, members in groupby(range(len(lines)), lambda at: lines[at].page):
        downwards = sorted(members, key=lambda at: -lines[at].y)
        for order in (downwards, downwards[::-1]):
            # A header is set off from the text by more than paragraphs are from each other, or is smaller.
            edge = [lines[at] for at in order[: _MARGIN_LINES + 1]]
            set_off = [
                n
                for n, (a, b) in enumerate(pairwise(edge), 1)
                if abs(a.y - b.y) > 1.9 * body.leading or a.size < 0.95 * body.size <= b.size
            ]
            for at in order[: max(set_off, default=1)]:
                line = lines[at]
                sentence = (
                    closed(line.text)
                    and line.size >= 0.95 * body.size
                    and not re.search("©|(?i:copyright)", line.text)
                )
                if (
                    not body.large(line)
                    and not sentence
                    and (set_off or len(edge) == 1 or re.search(r"\d", line.text))
                ):
                    yield at


def contents_among(lines: Sequence[PdfLine], left_out: list[str]) -> set[int]:
    """Return the positions of the lines that are a contents list."""
    as_blocks = [Block(line.text, 1, page=line.page) for line in lines]
    runs = page_furniture.contents(as_blocks, lines[0].version) if lines else []
    left_out += (page_furniture.describe_contents(as_blocks, run) for run in runs)
    return {at for run in runs for at in run}


def blocks_of_lines(lines: Sequence[PdfLine], body: Body) -> list[Block]:
    groups: list[list[PdfLine]] = []
    for line, following in zip(lines, [*lines[1:], None]):
        if groups and _continues(groups[-1], line, following, body):
            groups[-1].append(line)
        elif (interrupted := _interrupted(groups, line)) is not None:
            groups.append([*groups.pop(interrupted), line])
        else:
            groups.append([line])
    levels = _levels(groups, body)
    blocks: list[Block] = []
    for at, group in enumerate(groups):
        text, first = "\n".join(line.text for line in group), group[0]
        if first.row:
            rows = table_text(line.cells for line in group)
            blocks += first.table or [Block(rows, 1, page=first.page, table=True)]
            continue
        runs = tuple(run for line in group for run in line.runs)
        doubts = tuple(filter(None, (each.doubt for some in (runs, group) for each in some)))
        block = Block(text, 1, page=first.page, runs=runs, doubts=doubts)
        if at in levels:
            block = replace(block, text=heading_text(" ".join(text.split())), level=levels[at])
        elif mark := ITEM.match(text):
            block = replace(block, text=text[mark.end() :], mark=mark[0].strip())
        blocks.append(block)
    return blocks


def _interrupted(groups: Sequence[list[PdfLine]], line: PdfLine) -> int | None:
    """Return where the paragraph is that this line goes on with, if a table or a box was set into it."""
    if line.version == 1 or line.row or line.marked:
        return None
    for at in range(len(groups) - 2, max(len(groups) - 2 - _MOST_FLOATS, -1), -1):
        last = groups[at][-1]
        if last.size == line.size and not last.row:
            tagged = bool(line.block) and line.block == last.block
            broken = line.text[0].islower() and not (closed(last.text) or titular(last.text))
            is_inset = groups[-1][0].row or groups[-1][0].size != line.size
            return at if is_inset and (tagged or broken) else None
    return None


def _levels(groups: Sequence[list[PdfLine]], body: Body) -> dict[int, int]:
    """Return the depth of each heading: the one that its tag gives, or else the rank of its size."""
    tagged = {at: group[0].level for at, group in enumerate(groups) if group[0].level and not group[0].row}
    seeming = [at for at, group in enumerate(groups) if _heads(group, groups[at + 1 : at + 2], body)]
    if len(tagged) * 2 > len(seeming):
        by_size = {groups[at][0].size: level for at, level in tagged.items()}
        large = {at: groups[at][0].size for at in seeming if body.large(groups[at][0])}
        return {
            at: by_size[min(by_size, key=lambda each: abs(each - size))] for at, size in large.items()
        } | tagged
    sizes = sorted({groups[at][0].size for at in seeming}, reverse=True)
    return {at: sizes.index(groups[at][0].size) + 1 for at in seeming}


def _continues(group: list[PdfLine], line: PdfLine, following: PdfLine | None, body: Body) -> bool:
    first, last = group[0], group[-1]
    if line.row or last.row:
        return line.row and last.row and not line.table
    lowercase, ended = line.text[0].islower(), closed(last.text)
    if abs(line.size - last.size) > 0.06 * last.size:
        return False
    elsewhere = line.page != last.page or line.y >= last.y
    if line.version > 1 and (known := _known_to_continue(group, line, body, elsewhere=elsewhere)) is not None:
        return known
    if body.large(line):
        return not elsewhere and last.y - line.y < 1.6 * line.size and not line.marked
    if not elsewhere and body.apart(last, line):
        return False
    if (alone := leading_number(last.text, line.version)) and not alone[1] and len(group) == 1:
        return not line.marked
    needed = last.width + line.width * (len(line.text.split()[0]) + 1) / len(line.text)
    # A sidebar is narrower than the running text.
    reach = needed / min(body.width, max((each.width for each in group[-4:-1]), default=body.width) or 1)
    if line.marked:
        sibling = next_rule(first.text, line.text, line.version) or bool(
            ITEM.match(first.text) and line.x <= first.x + 1
        )
        return not (ended or sibling or reach < 0.9 or not re.match(r"[-–—\w(§]", line.text))
    if last.bold != line.bold and len(group) == 1 and last.bold and titular(last.text) and reach < 0.9:
        return False
    if not ended:
        return lowercase or reach > 0.8 or (first.marked and not elsewhere and line.x > first.x + 1)
    if lowercase:
        return reach > 0.8
    hanging = len(group) == 1 and first.marked
    if elsewhere:
        if leading_number(first.text, line.version):
            return reach > 0.92 and not line.bold
        # Space between paragraphs is lost at the top of a page or column, but an indent is not.
        below = following if following and following.page == line.page and following.y < line.y else None
        flush = below is not None and line.x < below.x + 0.5 * line.size
        return body.indented and flush and reach > 0.92 and not line.bold
    indented = line.x > last.x + 0.5 * line.size and not hanging
    outdented = line.x < last.x - 0.5 * line.size and len(group) > 1
    return not (indented or outdented or (line.bold and not last.bold and titular(line.text))) and reach > (
        0.6 if body.spaced else 0.92
    )


def _known_to_continue(group: list[PdfLine], line: PdfLine, body: Body, *, elsewhere: bool) -> bool | None:
    """Answer where tags or exact widths tell whether a line goes on with the paragraph."""
    last = group[-1]
    mid_sentence = line.text[0].islower() and not closed(last.text)
    if line.block and last.block:
        if line.block != last.block:
            # Some programs tag each line as a paragraph.
            return None if mid_sentence and len(last.text) > 20 and not line.marked else False
        if not re.match(DOT, line.text) and (elsewhere or line.level or not body.apart(last, line)):
            return None if line.marked and closed(last.text) else True
    # Wrapping can put the sign of a sum first.
    if re.match(r"[+*] ", line.text) and group[0].text[0] != line.text[0] and last.width > 0.85 * body.width:
        return not closed(last.text) and (elsewhere or not body.apart(last, line))
    if mid_sentence or line.marked or body.large(line) or (not elsewhere and body.apart(last, line)):
        return None
    if body.indented and round(line.x) in body.indents and not group[0].marked:
        return False
    is_flush = round(last.x + last.width) in body.right_edges
    opens_in_bold = line.runs[0].bold and not last.runs[-2].bold
    italics_end = not line.runs[0].italic and all(each.italic for each in last.runs if each.text.strip())
    if (opens_in_bold or (italics_end and len(group) == 1)) and (elsewhere or not body.is_full(last, line)):
        return False
    # Only a paragraph's last line falls short of the edge, unless it lies in a box of its own width.
    if (
        body.right_edges
        and not last.bold
        and (is_flush or round(group[0].x + group[0].width) in body.right_edges)
    ):
        return is_flush and (body.indented or body.spaced or not closed(last.text) or None)
    return None


def _heads(group: list[PdfLine], following: Sequence[list[PdfLine]], body: Body) -> bool:
    line, text = group[0], " ".join(each.text for each in group)
    if line.row or len(text) > _LONGEST_HEADING or not any(map(str.isalpha, text)):
        return False
    if body.large(line):
        return not text.endswith((".", ",", ";")) or len(text.split()) < 4
    if not following or len(group) > 1 or not titular(text) or re.match(r"[^\w§]", text):
        return False
    after = following[0][0]
    if line.version > 1 and leads_in(text):
        return False
    if line.version > 1 and line.bold and after.bold and not after.row:
        return titular(after.text) and not body.large(after) and body.apart(line, after)
    return (line.bold and not after.bold and not after.row) or (
        text.isupper() and not after.text.isupper() and not line.marked
    )
