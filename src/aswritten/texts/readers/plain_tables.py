"""Finds the cells of a table that is typed with bars, tabs or spaces."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from aswritten.texts.blocks import Block, TextRun, doubted, table_text
from aswritten.texts.numbering import leading_number
from aswritten.texts.readers.plain_lines import TextLine

UNSURE_COLUMNS = "The columns of a table do not line up, so a value may stand under the wrong heading"

_MOST_COLUMNS = 60
_RULER = re.compile(r"(?=.*[-=─]{3})[-=─+|: \t]*")
_CELL = re.compile(r"\S+(?: \S+)*")


def table_of(lines: Sequence[TextLine], version: int) -> Block:
    barred = all(each.text[0] == each.text[-1] == "|" for each in lines)
    if version == 1:
        spaced = "\n".join(" ".join(each.text.split()) for each in lines)
        rows = [each.text.strip("|").split("|") for each in lines]
        return Block(table_text(rows) if barred else spaced, lines[0].number, table=True)
    return _table([each.indent + each.text for each in lines], lines[0].number)


def with_typed_tables(blocks: Sequence[Block], version: int, *, fixed: bool) -> Iterator[Block]:
    """Make a table of the paragraphs that tabs or spaces set in three or more columns.

    Unless the font is `fixed`, only the number of tabs tells which column a value is in.
    """

    def is_row(block: Block) -> bool:
        plain = not (block.footnote or block.mark or block.number or leading_number(block.text, version))
        columned = (line.lstrip()[:1] == "|" or len(_CELL.findall(line)) > 1 for line in _lines(block))
        return bool(block.spaced) and plain and all(columned)

    # A row's footnotes stand between it and the next.
    for _, group in groupby(blocks, lambda block: bool(block.footnote) or is_row(block)):
        run = list(group)
        rows = [each for each in run if is_row(each)]
        lines = [line for each in rows for line in _lines(each)]
        if len(lines) < 2 or not _is_table(lines):
            yield from (doubted(each, UNSURE_COLUMNS) if _has_gap(each) else each for each in run)
            continue
        table = _table(lines, rows[0].line, fixed=fixed)
        runs = tuple(one for each in rows for one in each.runs or [TextRun(each.text)])
        yield replace(
            doubted(table, *(cause for each in rows for cause in each.doubts)),
            runs=runs if any(each.runs for each in rows) else (),
            anchors=tuple(anchor for each in rows for anchor in each.anchors),
        )
        yield from (each for each in run if each.footnote)


def _lines(block: Block) -> list[str]:
    return [line.rstrip(" ") for line in block.spaced.split("\n") if not _RULER.fullmatch(line)]


def _is_table(lines: Sequence[str]) -> bool:
    """Return whether the lines have bars or three columns, and are no contents list."""
    if all(line.lstrip()[0] == "|" for line in lines):
        return True
    cells = _between_tabs(lines) or [_CELL.findall(line) for line in lines]
    titled = (row for row in cells if row[1:] and any(map(str.isalpha, row[-2])))
    pages = [int(row[-1]) for row in titled if re.fullmatch("[0-9]{1,4}", row[-1])]
    is_contents = len(pages) == len(cells) and pages == sorted(pages)
    return (max(map(len, cells)) > 2 or _has_corner(lines)) and not is_contents


def _has_corner(lines: Sequence[str]) -> bool:
    """Return whether the first line starts only above the second line's second cell."""
    first, second = (list(_CELL.finditer(line.expandtabs())) for line in (lines[0], lines[:2][-1]))
    return bool(first and second[1:]) and first[0].start() > second[0].end()


def _between_tabs(lines: Sequence[str]) -> list[list[str]]:
    """Return the cells, less the columns that are empty throughout, if all lines have as many tabs."""
    rows = [line.split("\t") for line in lines]
    if len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
        return []
    return [list(row) for row in zip(*(column for column in zip(*rows) if "".join(column).strip()))]


def _has_gap(block: Block) -> bool:
    """Return whether a line of three or more values seems to leave a column empty."""
    return any(
        len(_CELL.findall(line)) > 2 and re.search(r"\S(?: ?\t){2,} ?\W?\d|\d {4,}\W?\d", line)
        for line in block.spaced.split("\n")
    )


def _table(lines: Sequence[str], number: int, *, fixed: bool = True) -> Block:
    sure = True
    if all(line.lstrip()[0] == "|" for line in lines):
        rows = [re.split(r"(?<!\\)\|", line.strip()[1:].removesuffix("|")) for line in lines]
    else:
        rows, sure = _cells([line.replace("|", "¦") for line in lines], fixed=fixed)
        rows = [[cell.replace("¦", "\\|") for cell in row] for row in rows]
    # A first row with no bare figure is taken for the headings.
    headed = not any(re.fullmatch(r"\W*\d+\W*(?:\d+\W*)?", cell) for cell in rows[0][:1] + rows[0][-1:])
    doubts = () if sure else (UNSURE_COLUMNS,)
    return Block(table_text(rows), number, table=True, head_rows=int(headed), doubts=doubts)


def _cells(lines: Sequence[str], *, fixed: bool) -> tuple[list[list[str]], bool]:
    """Return the rows, and whether each value's column is certain."""
    rows = [_CELL.findall(line) for line in lines]
    if (even := _between_tabs(lines)) and len(even[0]) >= max(map(len, rows)):
        return even, True
    if len(set(map(len, rows))) == 1:
        return rows, not _has_corner(lines)
    # A spreadsheet puts one tab between cells, however long they are.
    tabbed = [line.split("\t") for line in lines]
    if all(len(row) > 1 for row in tabbed) and max(map(len, tabbed)) == max(map(len, rows)):
        return tabbed, fixed
    found = [list(_CELL.finditer(line.expandtabs())) for line in lines]
    columns = [cell.span() for cell in max(found, key=len)]
    if len(columns) > _MOST_COLUMNS:
        return rows, False
    placed, sure = [], fixed
    for cells in found:
        row = [""] * len(columns)
        for cell in cells:
            overlaps = [min(cell.end(), stop) - max(cell.start(), start) for start, stop in columns]
            at = overlaps.index(max(overlaps)) if len(cells) < len(columns) else row.index("")
            sure &= len(cells) == len(columns) or (not row[at] and sum(each > 0 for each in overlaps) == 1)
            row[at] = f"{row[at]} {cell[0]}"
        placed.append(row)
    return placed, sure
