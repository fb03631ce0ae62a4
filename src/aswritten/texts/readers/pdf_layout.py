"""Groups the lines of a PDF into headings, paragraphs and tables, by their size, spacing and indent.

Lines are taken in the order in which the file draws them, which keeps columns apart.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from aswritten.texts.blocks import Block, Document, closed, heading_text, table_text, titular
from aswritten.texts.fingerprint import tidy
from aswritten.texts.numbering import leading_number, next_rule
from aswritten.texts.readers import page_furniture
from aswritten.texts.readers.equations import shifted
from aswritten.texts.readers.pdf_drawing import Dot
from aswritten.texts.readers.plain_lines import ITEM

_LARGER = 1.12
_LONGEST_HEADING = 120
_MARGIN_LINES = 3
_MOST_DOTS = 500


class Fragment(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    bold: bool
    letter: float
    """The mean width of its letters, as a share of its size."""

    @property
    def width(self) -> float:
        return len(self.text.strip()) * self.letter * self.size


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
    """The line's natural width, before justification."""
    row: bool = False

    @property
    def marked(self) -> bool:
        return bool(ITEM.match(self.text) or leading_number(self.text, 1))


def lines_of(fragments: Iterable[Fragment], dots: Sequence[Dot], page: int) -> list[PdfLine]:
    rows: list[list[Fragment]] = []
    for fragment in fragments:
        for offset, text in enumerate(fragment.text.strip("\n").split("\n")):
            piece = fragment._replace(text=text, y=fragment.y - 1.2 * fragment.size * offset)
            if not text.strip():
                if rows:
                    rows[-1][-1] = rows[-1][-1]._replace(
                        text=f"{rows[-1][-1].text} " if fragment.text else rows[-1][-1].text
                    )
            elif rows and abs(piece.y - rows[-1][0].y) < 0.6 * max(piece.size, rows[-1][0].size):
                # Shadows and false bold draw the same words twice.
                last = rows[-1][-1]
                if not (
                    len(text) > 2 and text.strip() == last.text.strip() and 0 < abs(piece.x - last.x) < 2
                ):
                    rows[-1].append(piece)
            else:
                rows.append([piece])
    return [_with_bullet(line, dots) for row in rows if (line := _line(row, page)).text]


def _with_bullet(line: PdfLine, dots: Sequence[Dot]) -> PdfLine:
    """Prefix the line with a bullet if one is drawn before it, as browsers and word processors do."""
    if not line.marked and any(
        0.3 * line.size < line.x - dot.x < 2.5 * line.size and 0 < dot.y - line.y < 0.6 * line.size
        for dot in dots[:_MOST_DOTS]
    ):
        return replace(line, text=f"• {line.text}")
    return line


def _line(row: list[Fragment], page: int) -> PdfLine:
    main = max(
        row,
        key=lambda each: (
            len(each.text.strip()) > 2,
            each.size if len(each.text.strip()) <= 2 else 0,
            len(each.text),
        ),
    )
    cells = [""]
    for before, each in zip([row[0], *row], row):
        if each.x - before.x > 1.15 * before.width + 1.5 * before.size:
            cells.append("")
        rise = (each.y - main.y) / main.size if each.size < 0.9 * main.size else 0
        cells[-1] += (
            shifted(each.text.strip(), 1 if rise > 0 else -1) + " " * each.text.endswith(" ")
            if abs(rise) > 0.12
            else each.text
        )
    cells = [" ".join(tidy(f"{cell}\n").replace("\0", "\ufffd").split()) for cell in cells]
    return PdfLine(
        " ".join(filter(None, cells)),
        tuple(cells),
        page,
        row[0].x,
        main.y,
        round(main.size, 1),
        all(each.bold for each in row),
        sum(each.width for each in row) + 0.25 * main.size * (len(row) - 1),
    )


@dataclass(frozen=True)
class _Body:
    """The measurements of the book's body text."""

    size: float
    leading: float
    width: float
    """The usual width of a wrapped line."""
    spaced: bool
    """Whether paragraphs are separated by vertical space."""
    indented: bool
    """Whether paragraphs start with an indent."""

    @classmethod
    def measure(cls, lines: Sequence[PdfLine]) -> "_Body":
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
        return cls(size, leading, width or 1, sum(ends) * 3 > len(ends), sum(indents) * 3 > len(indents))

    def apart(self, upper: PdfLine, lower: PdfLine) -> bool:
        return upper.y - lower.y > 1.15 * self.leading * max(
            upper.size / self.size, lower.size / self.size, 0.9
        )

    def large(self, line: PdfLine) -> bool:
        return line.size >= _LARGER * self.size


def lay_out(pages: Sequence[Sequence[PdfLine]]) -> Document:
    document = Document()
    lines = [line for page in pages for line in page]
    body = _Body.measure(lines)
    lines = _with_rows(_without_furniture(lines, body, len(pages), document.left_out))
    groups: list[list[PdfLine]] = []
    for line, following in zip(lines, [*lines[1:], None]):
        if groups and _continues(groups[-1], line, following, body):
            groups[-1].append(line)
        else:
            groups.append([line])
    headings = {at for at, group in enumerate(groups) if _heads(group, groups[at + 1 : at + 2], body)}
    sizes = sorted({groups[at][0].size for at in headings}, reverse=True)
    for at, group in enumerate(groups):
        text, first = "\n".join(line.text for line in group), group[0]
        if first.row:
            block = Block(table_text(line.cells for line in group), 1, table=True)
        elif at in headings:
            block = Block(heading_text(" ".join(text.split())), 1, level=sizes.index(first.size) + 1)
        else:
            mark = ITEM.match(text)
            block = Block(text[mark.end() :], 1, mark=mark[0].strip()) if mark else Block(text, 1)
        document.blocks.append(replace(block, page=first.page))
    return document


def _without_furniture(lines: list[PdfLine], body: _Body, pages: int, left_out: list[str]) -> list[PdfLine]:
    margins = []
    for page, members in groupby(range(len(lines)), lambda at: lines[at].page):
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
                    margins.append((at, page, f"{line.text} @{round(line.y / 4)}x"))
    running = page_furniture.running_lines(margins, pages)
    if pages == 1 and len(lines) > 1:
        running |= {
            at for at, _, _ in margins if re.fullmatch(r"(?i)(?:page )?1(?: ?(?:/|of) ?1)?", lines[at].text)
        }
    if running:
        left_out.append(page_furniture.describe_running([lines[at].text for at in sorted(running)]))
    lines = [line for at, line in enumerate(lines) if at not in running]
    as_blocks = [Block(line.text, 1, page=line.page) for line in lines]
    for run in reversed(page_furniture.contents(as_blocks, 1)):
        left_out.append(page_furniture.describe_contents(as_blocks, run))
        del lines[run.start : run.stop]
    return lines


def _with_rows(lines: list[PdfLine]) -> list[PdfLine]:
    """Mark two or more consecutive lines that are set in columns as the rows of a table."""

    def in_columns(line: PdfLine) -> bool:
        return len(line.cells) > 1 and not (len(line.cells) == 2 and line.marked and len(line.cells[1]) > 20)

    for at in range(1, len(lines)):
        if in_columns(lines[at - 1]) and in_columns(lines[at]):
            lines[at - 1 : at + 1] = (replace(each, row=True) for each in lines[at - 1 : at + 1])
    return lines


def _continues(group: list[PdfLine], line: PdfLine, following: PdfLine | None, body: _Body) -> bool:
    first, last = group[0], group[-1]
    if line.row or last.row:
        return line.row and last.row
    lowercase, ended = line.text[0].islower(), closed(last.text)
    if abs(line.size - last.size) > 0.06 * last.size:
        return False
    elsewhere = line.page != last.page or line.y >= last.y
    if body.large(line):
        return not elsewhere and last.y - line.y < 1.6 * line.size and not line.marked
    if not elsewhere and body.apart(last, line):
        return False
    if (alone := leading_number(last.text, 1)) and not alone[1] and len(group) == 1:
        return not line.marked
    needed = last.width + line.width * (len(line.text.split()[0]) + 1) / len(line.text)
    # A sidebar is narrower than the running text.
    reach = needed / min(body.width, max((each.width for each in group[-4:-1]), default=body.width) or 1)
    if line.marked:
        sibling = next_rule(first.text, line.text, 1) or bool(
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
        if leading_number(first.text, 1):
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


def _heads(group: list[PdfLine], following: list[list[PdfLine]], body: _Body) -> bool:
    line, text = group[0], " ".join(each.text for each in group)
    if line.row or len(text) > _LONGEST_HEADING or not any(map(str.isalpha, text)):
        return False
    if body.large(line):
        return not text.endswith((".", ",", ";")) or len(text.split()) < 4
    if not following or len(group) > 1 or not titular(text) or re.match(r"[^\w§]", text):
        return False
    after = following[0][0]
    return (line.bold and not after.bold and not after.row) or (
        text.isupper() and not after.text.isupper() and not line.marked
    )
