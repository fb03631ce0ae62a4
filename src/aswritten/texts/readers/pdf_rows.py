"""Finds the rows of a table in a PDF that does not tag them, from where its text lies and when it is drawn.

A row is drawn cell by cell, from left to right, and a cell line by line. Where a page's next column starts,
the text also moves to the right, so a cell must be short, and level with the rest of its row.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from aswritten.light_dataclass import dataclass
from aswritten.texts.blocks import closed
from aswritten.texts.readers.pdf_layout import Body
from aswritten.texts.readers.pdf_lines import Piece

Stack = list[Piece]
"""The lines of one cell."""

_MOST_LINES = 24
_MOST_LONE_LINES = 3


def left(cell: Stack) -> float:
    return min(piece.left for piece in cell)


def right(cell: Stack) -> float:
    return max(piece.right for piece in cell)


@dataclass
class FoundRow:
    start: int
    stop: int
    """The positions of its pieces."""
    cells: list[Stack]

    @property
    def top(self) -> float:
        return max(cell[0].y for cell in self.cells)

    @property
    def bottom(self) -> float:
        return min(cell[-1].y for cell in self.cells)

    @property
    def first(self) -> Piece:
        return self.cells[0][0]


class RowFinder:
    def __init__(self, pieces: Sequence[Piece], body: Body) -> None:
        self._pieces, self._body = pieces, body
        full = [round(piece.left) for piece in pieces if self._is_full(piece)]
        self._margins = {x for x, count in Counter(full).items() if count > max(0.05 * len(full), 3)}

    def runs_of_rows(self) -> Iterator[list[FoundRow]]:
        """Yield each run of rows that lie one below the other."""
        run: list[FoundRow] = []
        for row in self._rows():
            if run and (between := self._between(run[-1], row)) is not None:
                run += (*between, row)
            else:
                if run:
                    yield self._with_tail(run, row.start)
                run = [row]
        if run:
            yield self._with_tail(run, len(self._pieces))

    def _rows(self) -> Iterator[FoundRow]:
        at, done = 1, 0
        while at < len(self._pieces):
            if at > done and (row := self._row(at, done)):
                yield row
                at = done = row.stop
            at += 1

    def _row(self, second: int, done: int) -> FoundRow | None:
        """Return the row whose second cell starts at this position."""
        before, piece = self._pieces[second - 1 : second + 1]
        if not self._is_beside(piece, [before]) or before.tag.cell or self._body.is_large(before.size):
            return None
        row, at = FoundRow(second, second, [[before]]), second
        while at < len(self._pieces) and self._is_beside(self._pieces[at], row.cells[-1]):
            if (cell := self._cell(at, row)) and len(row.cells) == 1:
                row.cells[0] = self._first_cell(second, done, cell)
                row.start -= len(row.cells[0])
            # A heading may be centred beside two rows of others.
            slack = piece.size * (1.1 if piece.bold and before.bold else 0.8)
            if not cell or cell[0].y < row.bottom - slack or cell[-1].y > row.top + slack:
                break
            row.cells.append(cell)
            at = row.stop = at + len(cell)
        return row if len(row.cells) > 1 else None

    def _is_beside(self, piece: Piece, cell: Stack) -> bool:
        return piece.page is cell[0].page and piece.left > right(cell) - 0.5 and not piece.tag.cell

    def _is_full(self, piece: Piece) -> bool:
        return piece.size == self._body.size and 0.85 < (piece.right - piece.left) / self._body.width < 1.15

    def _cell(self, start: int, row: FoundRow) -> Stack:
        """Return the lines of the cell that starts here, or none if this is the page's next column."""
        cell, edge = [self._pieces[start]], right(row.cells[-1])
        for piece in self._pieces[start + 1 : start + _MOST_LINES + 1]:
            last = cell[-1]
            if piece.left < edge or not self._is_below(piece, last, 2) or self._is_ruled(last, piece):
                break
            if not self._is_below(piece, last) and piece.y < row.bottom - 0.5 * piece.size:
                break
            cell.append(piece)
        in_column = any(self._is_full(each) and round(each.left) in self._margins for each in cell)
        return [] if len(cell) > _MOST_LINES or in_column or self._body.is_large(cell[0].size) else cell

    def _first_cell(self, second: int, done: int, beside: Stack) -> Stack:
        """Return the lines of a row's first cell, which follow the text above it without any sign."""
        cell = [self._pieces[second - 1]]
        for at in range(second - 2, max(done, second - _MOST_LINES) - 1, -1):
            piece, below = self._pieces[at], cell[0]
            if (
                piece.right > left(beside)
                or not self._is_below(below, piece, 2)
                or self._is_ruled(piece, below)
            ):
                break
            if piece.y > beside[0].y + 0.3 * piece.size:
                # Above the next cell it may as well be a caption, or a row of its own.
                above = self._pieces[at - 1] if at else None
                crowded = at == done and above and self._is_near(piece, above)
                alike = piece.bold == below.bold and not closed(piece.text)
                if crowded or not (alike and self._is_below(below, piece)):
                    break
            cell.insert(0, piece)
        return cell

    def _is_near(self, piece: Piece, above: Piece, lines: float = 1.15) -> bool:
        pitch = self._body.leading * piece.size / self._body.size
        return piece.page is above.page and 0.5 * piece.size < above.y - piece.y < lines * pitch

    def _is_below(self, piece: Piece, above: Piece, lines: float = 1.15) -> bool:
        """Return whether the piece may be the next line of the same cell."""
        overlaps = piece.left < above.right and above.left < piece.right
        return overlaps and abs(piece.size - above.size) < 0.3 and self._is_near(piece, above, lines)

    def _is_ruled(self, above: Piece, below: Piece) -> bool:
        return any(
            below.y + 0.6 * below.size < rule.top
            and rule.bottom < above.y - 0.22 * above.size
            and rule.left < below.left + 1 < rule.right
            for rule in above.page.rules
        )

    def _between(self, upper: FoundRow, lower: FoundRow) -> list[FoundRow] | None:
        """Return the rows of one cell that lie between two rows, or None if these are not of one table."""
        lone = self._pieces[upper.stop : lower.start]
        size, edges = lower.first.size, (right(each.cells[-1]) for each in (upper, lower))
        heights = [upper.bottom, *(each.y for each in lone), lower.top]
        if (
            upper.first.page is not lower.first.page
            or len(lone) > _MOST_LONE_LINES
            or not all(0.5 * size < a - b < 3.2 * size for a, b in pairwise(heights))
            or left(lower.cells[0]) > min(edges)
            or any(abs(each.size - size) > 0.3 or self._is_prose(each, upper) for each in lone)
            # Bold headings below plain values start another table.
            or (_is_bold(lower) and not _is_bold(upper) and (lone or upper.bottom - lower.top > 2.4 * size))
        ):
            return None
        rows: list[FoundRow] = []
        for at, piece in enumerate(lone, upper.stop):
            if rows and self._is_below(piece, lone[at - upper.stop - 1]) and piece.text[0].islower():
                rows[-1].cells[0].append(piece)
            else:
                rows.append(FoundRow(at, at + 1, [[piece]]))
        return rows

    def _is_prose(self, piece: Piece, row: FoundRow) -> bool:
        outside = piece.left < left(row.cells[0]) - 0.3 * piece.size and round(piece.left) in self._margins
        return piece.left < right(row.cells[0]) and (outside or closed(piece.text) or self._is_full(piece))

    def _with_tail(self, run: list[FoundRow], stop: int) -> list[FoundRow]:
        """Add the lines that go on below the last row, clear of its first column."""
        edge = right(run[-1].cells[0])
        for at in range(run[-1].stop, min(stop, run[-1].stop + _MOST_LINES)):
            piece = self._pieces[at]
            if piece.left < edge or not self._is_below(piece, self._pieces[at - 1], 1.6) or piece.bold:
                break
            run.append(FoundRow(at, at + 1, [[piece]]))
        return run


def _is_bold(row: FoundRow) -> bool:
    return all(piece.bold for cell in row.cells for piece in cell)
