"""Finds the cells of a table that is typed with bars, tabs or spaces."""

import re
from collections.abc import Sequence

from aswritten.texts.blocks import Block, table_text
from aswritten.texts.readers.plain_lines import TextLine

UNSURE_COLUMNS = "The columns of a table do not line up, so a value may stand under the wrong heading"

_MOST_COLUMNS = 60
_CELL = re.compile(r"\S+(?: \S+)*")


def table_of(lines: Sequence[TextLine], version: int) -> Block:
    barred = all(each.text[0] == each.text[-1] == "|" for each in lines)
    if version == 1:
        spaced = "\n".join(" ".join(each.text.split()) for each in lines)
        rows = [each.text.strip("|").split("|") for each in lines]
        return Block(table_text(rows) if barred else spaced, lines[0].number, table=True)
    sure = True
    if all(each.text[0] == "|" for each in lines):
        rows = [re.split(r"(?<!\\)\|", each.text[1:].removesuffix("|")) for each in lines]
    else:
        rows, sure = _cells([(each.indent + each.text).replace("|", "¦") for each in lines])
        rows = [[cell.replace("¦", "\\|") for cell in row] for row in rows]
    # A first row with no bare figure is taken for the headings.
    headed = not any(re.fullmatch(r"\W*\d+\W*(?:\d+\W*)?", cell) for cell in rows[0][:1] + rows[0][-1:])
    doubts = () if sure else (UNSURE_COLUMNS,)
    return Block(table_text(rows), lines[0].number, table=True, head_rows=int(headed), doubts=doubts)


def _cells(lines: Sequence[str]) -> tuple[list[list[str]], bool]:
    """Return the rows, and whether each value's column is certain."""
    rows = [_CELL.findall(line) for line in lines]
    if len(set(map(len, rows))) == 1:
        return rows, True
    # A spreadsheet puts one tab between cells, however long they are.
    tabbed = [line.split("\t") for line in lines]
    if all(len(row) > 1 for row in tabbed) and max(map(len, tabbed)) == max(map(len, rows)):
        return tabbed, True
    found = [list(_CELL.finditer(line.expandtabs())) for line in lines]
    columns = [cell.span() for cell in max(found, key=len)]
    if len(columns) > _MOST_COLUMNS:
        return rows, False
    placed, sure = [], True
    for cells in found:
        row = [""] * len(columns)
        for cell in cells:
            overlaps = [min(cell.end(), stop) - max(cell.start(), start) for start, stop in columns]
            at = overlaps.index(max(overlaps)) if len(cells) < len(columns) else row.index("")
            sure &= len(cells) == len(columns) or (not row[at] and sum(each > 0 for each in overlaps) == 1)
            row[at] = f"{row[at]} {cell[0]}"
        placed.append(row)
    return placed, sure
