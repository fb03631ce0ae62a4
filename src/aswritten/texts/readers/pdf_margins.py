"""Finds what a PDF's pages hold beside their text: headers, footers, page numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from aswritten.texts.blocks import titular
from aswritten.texts.readers.page_furniture import FIRST_PAGE
from aswritten.texts.readers.pdf_layout import Body, PdfLine, margin_lines
from aswritten.texts.readers.pdf_lines import Piece

_LEAST_EVIDENCE = 0.6
_PAGE_NUMBER = re.compile(r"(?<![\d.,+−])\d{1,4}(?![\d.,+]\S|\d)")


def running_lines(lines: Sequence[PdfLine], body: Body) -> set[int]:
    """Return the positions of the headers and footers.

    They are judged together by their height on the page. Where ordinary text stands at that height on other
    pages, a line that happens to recur there is text too.
    """
    candidates = set(margin_lines(lines, body))
    heights = {round(lines[at].y) + step for at in candidates for step in (-1, 0, 1)}
    at_height = sorted(
        (at for at, line in enumerate(lines) if round(line.y) in heights), key=lambda at: lines[at].y
    )
    bands: list[list[int]] = []
    for at in at_height:
        if not bands or lines[at].y - lines[bands[-1][0]].y > 2:
            bands.append([])
        bands[-1].append(at)
    titles = {
        _key(line.text)
        for at, line in enumerate(lines)
        if at not in candidates and (line.bold or body.large(line))
    }
    running: set[int] = set()
    for band in bands:
        possible = [at for at in band if at in candidates and not _heads_columns(lines, at)]
        evident = _evident(lines, possible, titles)
        pages = {lines[at].page for at in evident}
        if (
            len(pages) > 1
            and len(evident) >= _LEAST_EVIDENCE * len(band)
            and not _are_headings(lines, evident, body)
        ):
            looks = {(lines[at].size, lines[at].bold) for at in evident}
            running.update(at for at in possible if (lines[at].size, lines[at].bold) in looks)
    numbered = (at for at in candidates if FIRST_PAGE.fullmatch(lines[at].text))
    return running | set(numbered if len(lines) > 1 and lines[-1].page == 1 else ())


def _key(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def _evident(lines: Sequence[PdfLine], band: list[int], titles: set[str]) -> list[int]:
    """Return the lines that recur, count the pages, or echo a heading."""

    def marks(line: PdfLine) -> set[object]:
        numbers = _PAGE_NUMBER.finditer(line.text)
        return {line.text, *(int(each[0]) - line.page for each in numbers)}

    seen = Counter(mark for _, mark in {(lines[at].page, mark) for at in band for mark in marks(lines[at])})
    return [
        at
        for at in band
        if any(seen[mark] > 1 for mark in marks(lines[at]))
        or re.fullmatch("[ivxlc]{1,7}", lines[at].text)
        or any(_key(each) and _key(each) in titles for each in (lines[at].text, *lines[at].cells))
    ]


def _heads_columns(lines: Sequence[PdfLine], at: int) -> bool:
    """Return whether the line is a table's row, which a long table repeats on each page."""
    line, beside = lines[at], (*lines[max(at - 1, 0) : at], *lines[at + 1 : at + 2])
    return len(line.cells) > 1 and any(
        each.page == line.page and len(each.cells) == len(line.cells) and abs(each.y - line.y) < 3 * line.size
        for each in beside
    )


def _are_headings(lines: Sequence[PdfLine], band: list[int], body: Body) -> bool:
    """Return whether each line looks like a heading, and stands right above text of its own."""

    def heads(at: int) -> bool:
        line, below = lines[at], lines[at + 1 : at + 2]
        stands_out = line.bold or line.text.isupper()
        looks = stands_out and line.size >= 0.98 * body.size and len(line.cells) == 1 and titular(line.text)
        return bool(line.level) or (
            looks
            and any(each.page == line.page and 0 < line.y - each.y < 3.5 * line.size for each in below)
            and not (body.large(below[0]) or below[0].text[0].islower())
        )

    return all(map(heads, band))


def footnotes(rows: Sequence[Sequence[Piece]], body: Body) -> dict[int, tuple[str, bool]]:
    """Return, by position, the label of the footnote that a line is part of, and whether it starts it."""
    found: dict[int, tuple[str, bool]] = {}
    for _, members in groupby(range(len(rows)), lambda at: rows[at][0].page.number):
        raised: set[str] = set()
        label, note = "", dict[int, tuple[str, bool]]()
        for at in members:
            row = rows[at]
            small = all(piece.size < 0.96 * body.size for piece in row)
            opening = row[0].words[0].text.rstrip(".)")
            if small and opening in raised and sum(len(piece.words) for piece in row) > 1:
                label, note[at] = opening, (opening, True)
                raised.remove(opening)
            elif label and small and 0 < rows[at - 1][0].y - row[0].y < 2 * row[0].size:
                note[at] = label, False
            else:
                # Footnotes end their column, so text right below shows that these were none.
                is_below = label and 0 < rows[at - 1][0].y - row[0].y < 3 * body.size
                found |= {} if is_below else note
                label, note = "", {}
                raised |= {run.text.strip() for piece in row for run in piece.runs[1:] if run.shift > 0}
        found |= note
    return found
