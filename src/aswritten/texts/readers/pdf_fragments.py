"""Reads a PDF's lines as version 1 of the readers did, from pypdf's fragments, whose widths are estimates."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from aswritten.texts.blocks import Document
from aswritten.texts.fingerprint import tidy
from aswritten.texts.readers import page_furniture
from aswritten.texts.readers.equations import shifted
from aswritten.texts.readers.pdf_drawing import Dot, Dots, Widths, codes_shown
from aswritten.texts.readers.pdf_layout import Body, PdfLine, blocks_of_lines, contents_among, margin_lines

if TYPE_CHECKING:
    from pypdf import PageObject, PdfReader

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


def estimated_lines(reader: "PdfReader") -> list[list[PdfLine]]:
    widths = Widths()
    return [_lines_of(*_drawn(page, widths), number) for number, page in enumerate(reader.pages, 1)]


def lay_out(pages: Sequence[Sequence[PdfLine]]) -> Document:
    lines = [line for page in pages for line in page]
    body = Body.measure(lines)
    margins = [
        (at, lines[at].page, f"{lines[at].text} @{round(lines[at].y / 4)}x")
        for at in margin_lines(lines, body)
    ]
    running = page_furniture.running_lines(margins, len(pages))
    if len(pages) == 1 and len(lines) > 1:
        running |= {at for at, _, _ in margins if page_furniture.FIRST_PAGE.fullmatch(lines[at].text)}
    lines = [line for at, line in enumerate(lines) if at not in running]
    dropped = contents_among(lines, [])
    return Document(
        blocks_of_lines(_with_rows([each for at, each in enumerate(lines) if at not in dropped]), body)
    )


def _drawn(page: "PageObject", widths: Widths) -> tuple[list[Fragment], list[Dot]]:
    fragments: list[Fragment] = []
    forms: list[int] = []
    dots, shown = Dots(), bytearray()

    def visit(text: str, outer: Sequence[float], inner: Sequence[float], font: Any, size: float) -> None:
        x = inner[4] * outer[0] + inner[5] * outer[2] + outer[4]
        y = inner[4] * outer[1] + inner[5] * outer[3] + outer[5]
        scale = math.hypot(
            inner[2] * outer[0] + inner[3] * outer[2], inner[2] * outer[1] + inner[3] * outer[3]
        )
        bold = bool(font and re.search(r"(?i)bold|black|heavy|demi|CMBX", str(font.get("/BaseFont", ""))))
        clean = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        letter = widths.mean(font, bytes(shown)) if text.strip() else 0
        fragments.append(Fragment(clean, x, y, abs(size * scale) or 1, bold, letter))
        if text.strip():
            shown.clear()

    def before(operator: bytes, operands: Sequence[Any], outer: Sequence[float], _: Any) -> None:
        if operator == b"Do":
            forms.append(len(fragments))
        dots.follow(operator, operands, outer)

    def after(operator: bytes, operands: Sequence[Any], *_: Any) -> None:
        shown.extend(codes_shown(operator, operands))
        # pypdf reports a form's text piece by piece, and then once more as a whole.
        if operator == b"Do" and forms and len(fragments) > (start := forms.pop()) + 1:
            whole = "".join(fragments[-1].text.split())
            if whole and "".join("".join(each.text.split()) for each in fragments[start:-1]).endswith(whole):
                fragments.pop()

    page.extract_text(visitor_text=visit, visitor_operand_before=before, visitor_operand_after=after)
    return fragments, dots.found


def _lines_of(fragments: Iterable[Fragment], dots: Sequence[Dot], page: int) -> list[PdfLine]:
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


def _with_rows(lines: list[PdfLine]) -> list[PdfLine]:
    """Mark two or more consecutive lines that are set in columns as the rows of a table."""

    def in_columns(line: PdfLine) -> bool:
        return len(line.cells) > 1 and not (len(line.cells) == 2 and line.marked and len(line.cells[1]) > 20)

    for at in range(1, len(lines)):
        if in_columns(lines[at - 1]) and in_columns(lines[at]):
            lines[at - 1 : at + 1] = (replace(each, row=True) for each in lines[at - 1 : at + 1])
    return lines
