"""Turns a grid of cells into a table. A cell that spans several places is the same list in each."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from pathlib import Path

from aswritten.texts.blocks import Block, TextRun, doubted, table_text
from aswritten.texts.numbering import leading_number
from aswritten.texts.size_limits import MAX_TEXT_BYTES, too_large

Cell = list[Block]
Row = list[Cell]

FLATTENED = "A table holds other tables, headings or long passages, so its cells were read one after another"

_COLOURED = "Some cells of a table are marked by a colour or a pattern, which the text does not show"
_MOST_BLOCKS_IN_A_CELL = 5
_ENDS_IN_A_FIGURE = re.compile(r"""[\d¼-¾][+"”″%]?$""")
_STARTS_WITH_A_FIGURE = re.compile(r"[-+−–]? ?[dDwW]?[\d¼-¾]")


def blocks_of_table(
    rows: Sequence[Row], head: Sequence[Row], path: Path, version: int, shades: Mapping[int, str] = {}
) -> list[Block]:
    """Return one block for a table of values, or the cells' own blocks for a layout table.

    `head` has the rows that the file marks as headings, and `shades` the cells' backgrounds, by their `id`.
    """
    doubts: list[str] = []
    for cell in (cell for row in rows for cell in row if cell and not any(each.text for each in cell)):
        doubts += (doubt for block in cell for doubt in block.doubts)
        cell.clear()
    blocks = _blocks(rows, head, path, version)
    marked = set(map(id, head))
    body = [row for row in rows[1:] if id(row) not in marked or not any(row[1:])]
    if version > 1 and _colour_tells([row[1:] for row in body], shades):
        doubts.append(_COLOURED)
    return _doubted(blocks or [Block("", 1)], *doubts) if doubts else blocks


def _doubted(blocks: list[Block], *doubts: str) -> list[Block]:
    return [doubted(blocks[0], *doubts), *blocks[1:]]


def _colour_tells(rows: Sequence[Row], shades: Mapping[int, str]) -> bool:
    """Return whether colours pick out cells. Stripes along whole rows or columns are only for the eye."""
    if not (any(shades.values()) or any(block.colours for row in rows for cell in row for block in cell)):
        return False
    across: dict[tuple[str, int], set[object]] = {}
    down: dict[tuple[str, int], set[object]] = {}
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            looks: dict[str, object] = {"shade": shades.get(id(cell), "")}
            if cell:
                looks["ink"] = frozenset(colour for block in cell for colour in block.colours)
            for kind, look in looks.items():
                across.setdefault((kind, y), set()).add(look)
                down.setdefault((kind, x), set()).add(look)
    uneven = [{kind for (kind, _), seen in each.items() if len(seen) > 1} for each in (across, down)]
    blank = any(shades.get(id(cell)) and not cell for row in rows for cell in row)
    return bool(uneven[0] & uneven[1]) or (blank and "shade" in uneven[0])


def _blocks(rows: Sequence[Row], head: Sequence[Row], path: Path, version: int) -> list[Block]:
    marked = set(map(id, head))
    rows = [row for row in rows if any(row)]
    head_rows = len(list(takewhile(lambda row: id(row) in marked, rows)))
    # A column of pictures leaves a column of nothing, and so does one in which no cell starts.
    filled = {at for row in rows for at, cell in enumerate(row) if cell and not (at and cell is row[at - 1])}
    rows = [[cell for column, cell in enumerate(row) if column in filled] for row in rows]
    distinct = {id(cell): cell for row in rows for cell in row}
    inner = [block for cell in distinct.values() for block in cell]
    if version > 1:
        # A cell as wide as the table heads the rows below it, and is no column's value.
        for row in rows:
            if len(row) == len(filled) and all(each is row[0] for each in row):
                row[1:] = ([] for _ in row[1:])
    stacked = {id(cell) for row in rows for cell in _stacked(row)} if version > 1 else set()
    words = {key: _words(cell, version, key in stacked) for key, cell in distinct.items()}
    cells = [[words.get(id(cell), "") for cell in row] for row in rows]
    if sum(len(cell) for row in cells for cell in row) > MAX_TEXT_BYTES:
        raise too_large(path, "A table", MAX_TEXT_BYTES)
    if all(len(row) < 2 for row in rows) or all(_is_numbered_rule(row, version) for row in cells):
        return inner
    passages = any(
        len(cell) > _MOST_BLOCKS_IN_A_CELL or (len(cell) > 1 and cell[0].level) for cell in distinct.values()
    )
    if any(block.table for block in inner) or (passages and not (version > 1 and head_rows)):
        is_grid = sum(sum(map(bool, row)) > 1 for row in rows) > 1
        return _doubted(inner, FLATTENED) if is_grid else inner
    bold = (all(block.bold or block.level for cell in row for block in cell) for row in rows)
    head_rows = head_rows or len(list(takewhile(bool, bold)))
    table = Block(
        table_text(cells),
        inner[0].line,
        table=True,
        page=inner[0].page,
        head_rows=head_rows if head_rows < len(rows) else int(len(rows) > 1 and bool(marked)),
        runs=_runs(rows, cells),
        anchors=tuple(anchor for block in inner for anchor in block.anchors),
        doubts=tuple(doubt for block in inner for doubt in block.doubts),
    )
    return [table, *(block for block in inner if block.footnote and version > 1)]


def _lines(cell: Cell, version: int) -> list[str]:
    lines = []
    for each in (each for each in cell if version == 1 or not each.footnote):
        text = f"{each.number or each.mark.strip('•')} {each.text}"
        lines += [" ".join(line.split()) for line in (text.split("\n") if each.broken else [text])]
    return list(filter(None, lines))


def _stacked(row: Row) -> list[Cell]:
    """Return the cells that hold a value on each line, as a list or `1` above `1/2` does, and their like."""
    lines = [(cell, _lines(cell, 2)) for cell in row if len(cell) > 1 or (cell and cell[0].broken)]
    heights = {
        len(own)
        for cell, own in lines
        if sum(bool(each.mark) for each in cell) > 1
        or any(_ENDS_IN_A_FIGURE.search(a) and _STARTS_WITH_A_FIGURE.match(b) for a, b in pairwise(own))
    }
    return [cell for cell, own in lines if len(own) in heights]


def _words(cell: Cell, version: int, stacked: bool) -> str:
    lines = _lines(cell, version)
    ended = (line + ";" * (stacked and line[-1] not in ".,;:/") for line in lines[:-1])
    words = " ".join((*ended, *lines[-1:]))
    return words.replace("|", "\\|") if version > 1 else words


def _is_numbered_rule(row: Sequence[str], version: int) -> bool:
    return bool(
        len(row) == 2 and (hit := leading_number(row[0], version)) and not hit[1] and len(row[1].split()) > 3
    )


def _runs(rows: Sequence[Row], cells: Sequence[Sequence[str]]) -> tuple[TextRun, ...]:
    """Return the runs of the table's text, with its bars, or none if no cell has any style."""
    if not any(block.runs for row in rows for cell in row for block in cell):
        return ()
    runs: list[TextRun] = []
    for row, texts in zip(rows, cells):
        for cell, text in zip(row, texts):
            styled = {
                id(each.runs or each): each.runs or (TextRun(each.text),)
                for each in cell
                if not each.footnote
            }
            own = [run for each in styled.values() for run in each] if any(each.runs for each in cell) else []
            runs += (TextRun("|"), *(own or [TextRun(text)]))
        runs.append(TextRun("|"))
    return tuple(runs)
