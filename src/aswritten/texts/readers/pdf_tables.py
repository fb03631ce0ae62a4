"""Makes the tables of a PDF, from its tags or else from the rows that `pdf_rows` finds."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import field, replace
from itertools import groupby, pairwise
from pathlib import Path

from aswritten.light_dataclass import dataclass
from aswritten.texts.blocks import NEWEST_READER, Block, TextRun
from aswritten.texts.fingerprint import unwrap
from aswritten.texts.readers.html_tables import Grid
from aswritten.texts.readers.pdf_layout import Body
from aswritten.texts.readers.pdf_lines import Piece, line_of
from aswritten.texts.readers.pdf_rows import FoundRow, RowFinder, Stack, left, right
from aswritten.texts.readers.pdf_tags import CellTag
from aswritten.texts.readers.table_grid import Row, blocks_of_table

UNSURE_CELLS = "A table has empty or merged cells, which a PDF does not tell apart, so check their columns"
LONE_ROW = "A line is set in columns but is part of no table that was found, so its cells run together"

_MOST_BLOCKS_IN_A_CELL = 8
_WIDEST_GAP = 100


@dataclass
class Table:
    start: int
    stop: int
    """The positions of its pieces."""
    rows: list[list[Stack]]
    """A cell that spans several places is the same list in each."""
    head_rows: int = 0
    doubts: set[str] = field(default_factory=set)


def find_tables(pieces: Sequence[Piece], body: Body) -> list[Table]:
    """Return the tables in order. One with a single row is only text that is set in columns."""
    tables: list[Table] = []
    for run in RowFinder(pieces, body).runs_of_rows():
        table = _placed(run)
        if table and tables and _continues(tables[-1], table, pieces):
            _extend(tables[-1], table)
        elif table:
            tables.append(table)
    return sorted([*tables, *_tagged(pieces)], key=lambda each: each.start)


def blocks_of(table: Table, path: Path, hyphenated: Container[str]) -> list[Block]:
    cells = {id(cell): _cell(cell, hyphenated) for row in table.rows for cell in row}
    rows: list[Row] = [[cells[id(cell)] for cell in row] for row in table.rows]
    first, *rest = blocks_of_table(rows, rows[: table.head_rows], path, NEWEST_READER)
    return [replace(first, doubts=(*first.doubts, *sorted(table.doubts))), *rest]


def _cell(cell: Stack, hyphenated: Container[str]) -> list[Block]:
    lines = [line_of([piece]) for piece in cell]
    runs = tuple(run for line in lines for run in (*line.runs, TextRun(" ")))
    text, bold = unwrap("\n".join(line.text for line in lines), hyphenated), all(line.bold for line in lines)
    doubts = tuple(run.doubt for run in runs if run.doubt)
    return [Block(text, 1, page=lines[0].page, bold=bold, runs=runs, doubts=doubts)] if cell else []


def _tagged(pieces: Sequence[Piece]) -> Iterator[Table]:
    spans: dict[object, list[int]] = {}
    for at, piece in enumerate(pieces):
        if piece.tag.cell:
            spans.setdefault(piece.tag.cell.table, []).append(at)
    done = 0
    for positions in spans.values():
        own = [pieces[at] for at in positions]
        texts = {piece.text for piece in own}
        # What lies between the parts of a table is its repeated headings, or else it is no plain table.
        others = (each for each in pieces[positions[0] : positions[-1]] if not each.tag.cell)
        nested = any(each.tag.cell for each in set(pieces[positions[0] : positions[-1]]) - set(own))
        if positions[0] >= done and not nested and all(_is_made_of(each.text, texts) for each in others):
            if table := _from_tags(own, positions):
                done = table.stop
                yield table
        else:
            for _, part in groupby(enumerate(positions), lambda each: each[1] - each[0]):
                steady = [at for _, at in part]
                if steady[0] >= done and (table := _from_tags([pieces[at] for at in steady], steady)):
                    done = table.stop
                    yield table


def _is_made_of(text: str, texts: set[str]) -> bool:
    return text in texts or set(text.split()) <= {word for each in texts for word in each.split()}


def _from_tags(pieces: list[Piece], positions: list[int]) -> Table | None:
    by_tag: dict[CellTag, Stack] = {}
    for piece in pieces:
        assert piece.tag.cell
        by_tag.setdefault(piece.tag.cell, []).append(piece)
    if any(len({each.tag.block for each in cell}) > _MOST_BLOCKS_IN_A_CELL for cell in by_tag.values()):
        return None
    grid, stacks = Grid([], NEWEST_READER), dict[int, Stack]()
    for _, tags in groupby(sorted(by_tag), lambda tag: tag.row):
        grid.start_row()
        position = 0
        for tag in tags:
            for _ in range(position, min(tag.position, position + _WIDEST_GAP)):
                grid.start_cell("td", {})
            position = tag.position + 1
            spans = {"colspan": str(tag.across), "rowspan": str(tag.down)}
            stacks[id(grid.start_cell("td", spans))] = by_tag[tag]
    rows = [[stacks.get(id(cell), []) for cell in row] for row in grid.finish()[0]]
    width = max(map(len, rows))
    rows = [row + [[] for _ in range(width - len(row))] for row in rows]
    plain = (at for at, row in enumerate(rows) if any(cell and not _is_heading(cell) for cell in row))
    return Table(positions[0], positions[-1] + 1, rows, next(plain, 0)) if width > 1 else None


def _is_heading(cell: Stack) -> bool:
    return bool(cell[0].tag.cell and cell[0].tag.cell.heading)


def _placed(run: list[FoundRow]) -> Table | None:
    """Put each cell into its column, or return None if the rows share no columns."""
    columns = _columns(run)
    table = Table(run[0].start, run[-1].stop, [])
    clashes = 0
    for before, found in zip([None, *run], run):
        row: list[Stack] = [[] for _ in columns]
        for at, cell in enumerate(found.cells):
            under = [at] if len(found.cells) == len(columns) else _overlapped(cell, columns)
            if len(found.cells) == 1 and (len(under) > 1 or not under[0]):
                under = [0]
            if row[under[0]]:
                clashes += 1
                row[under[0]] += cell
            for each in under:
                row[each] = row[each] or list(cell) if len(under) == 1 else row[each] or cell
        if before and _wraps(before, found, row, table.rows[-1]):
            for cell, more in zip(table.rows[-1], row):
                cell += more
        else:
            table.rows.append(row)
            if clashes or (1 < len(found.cells) < len(columns) and (before or row[0])):
                table.doubts.add(UNSURE_CELLS)
    return table if len(columns) > 1 and clashes * 2 < len(run) else None


def _columns(run: list[FoundRow]) -> list[list[float]]:
    """Return the left and right edge of each column, starting from the rows that have most cells."""
    most = max(len(row.cells) for row in run)
    full = zip(*(row.cells for row in run if len(row.cells) == most))
    columns = [[min(map(left, cells)), max(map(right, cells))] for cells in full]
    if any(a[1] > b[0] + 0.5 for a, b in pairwise(columns)):
        columns = []
    sparse = (row for row in run if len(row.cells) > 1 and (not columns or len(row.cells) < most))
    for cell in sorted(
        [cell for row in sparse for cell in row.cells], key=lambda each: right(each) - left(each)
    ):
        met = [each for each in columns if each[0] < right(cell) and left(cell) < each[1]]
        if not met:
            columns.append([left(cell), right(cell)])
        elif len(met) == 1:
            met[0][:] = min(met[0][0], left(cell)), max(met[0][1], right(cell))
    return sorted(columns)


def _overlapped(cell: Stack, columns: list[list[float]]) -> list[int]:
    met = [at for at, (a, b) in enumerate(columns) if a < right(cell) and left(cell) < b]
    return met or [min(range(len(columns)), key=lambda at: abs(sum(columns[at]) - left(cell) - right(cell)))]


def _wraps(before: FoundRow, found: FoundRow, row: list[Stack], above: list[Stack]) -> bool:
    """Return whether this is no row, but more lines of the one above, in a table drawn line by line."""
    filled = [(cell, upper) for cell, upper in zip(row, above) if cell]
    if any(upper and upper[-1].bold and not cell[0].bold for cell, upper in filled):
        return False
    close = before.bottom - found.top < 1.45 * found.first.size
    goes_on = all(upper and cell[0].text[0].islower() for cell, upper in filled)
    if not row[0]:
        return all(upper for _, upper in filled) and (goes_on or (close and len(filled) == 1))
    return close and goes_on and len(filled) < len(row)


def _continues(table: Table, more: Table, pieces: Sequence[Piece]) -> bool:
    """Return whether a table goes on at the top of the next column or page."""
    if table.stop != more.start or len(table.rows[0]) != len(more.rows[0]):
        return False
    last, first = pieces[table.stop - 1], pieces[more.start]
    headed = all(piece.bold for cell in more.rows[0] for piece in cell)
    elsewhere = first.page is not last.page or first.y > last.y
    return elsewhere and (not headed or _texts(more.rows[0]) == _texts(table.rows[0]))


def _extend(table: Table, more: Table) -> None:
    repeated = next((at for at, (a, b) in enumerate(zip(table.rows, more.rows)) if _texts(a) != _texts(b)), 1)
    rows = more.rows[repeated if _texts(more.rows[0]) == _texts(table.rows[0]) else 0 :]
    # A row may break at the foot of the page.
    broken = rows and (not rows[0][0] or (not all(rows[0]) and rows[0][0][0].text[0].islower()))
    if broken and all(upper for cell, upper in zip(rows[0], table.rows[-1]) if cell):
        for upper, cell in zip(table.rows[-1], rows.pop(0)):
            upper += cell
    table.rows += rows
    table.stop, table.doubts = more.stop, table.doubts | more.doubts


def _texts(row: list[Stack]) -> list[str]:
    return [" ".join(piece.text for piece in cell) for cell in row]
