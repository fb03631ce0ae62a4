"""Places the cells of an HTML table in a grid, as the table model of the HTML standard does."""

import re
from collections.abc import Mapping
from dataclasses import field

from aswritten.light_dataclass import dataclass
from aswritten.texts.blocks import Block
from aswritten.texts.readers.table_grid import Cell, Row

_WIDEST_CELL = 50


def whole(text: str, otherwise: int) -> int:
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else otherwise


def integer(text: str, otherwise: int) -> int:
    """Parse an attribute as browsers do, which allow a sign, spaces before it and anything after it."""
    found = re.match(r"\s*([-+]?[0-9]{1,9})", text) if text else None
    return int(found[1]) if found else otherwise


@dataclass
class Grid:
    outer: list[Block]
    """The blocks that the table stands among."""
    version: int
    rows: list[Row] = field(default_factory=list)
    size: int = 0
    """The number of places that are taken."""
    shades: dict[int, str] = field(default_factory=dict)
    """The cells' backgrounds, by their `id`."""
    _groups: list[str] = field(default_factory=list)
    _group: str = "tbody"
    _data: list[tuple[int, Cell]] = field(default_factory=list)
    """Each `<td>`, after its row."""
    _spanned: dict[int, tuple[int, Cell]] = field(default_factory=dict)
    """For each column that a cell with `rowspan` occupies, its last row and what it leaves in each."""

    def start_group(self, tag: str) -> None:
        self._end_row()
        self._group = tag
        if self.version > 1:
            self._spanned = {}

    def start_row(self) -> None:
        self._end_row()
        self.rows.append([])
        self._groups.append(self._group)

    def start_cell(self, tag: str, attributes: Mapping[str, str]) -> Cell:
        if not self.rows:
            self.start_row()
        row, cell = self.rows[-1], Cell()
        while self._spanned.get(len(row), (0,))[0] >= len(self.rows):
            row.append(self._spanned[len(row)][1])
        parse, repeated = (integer, cell) if self.version > 1 else (whole, [])
        across, down = (parse(attributes.get(each, ""), 1) for each in ("colspan", "rowspan"))
        down = 65_534 if down == 0 and self.version > 1 else down
        first = len(row)
        row += [cell] + [repeated] * (min(across, _WIDEST_CELL) - 1)
        if down > 1 and (first < _WIDEST_CELL or self.version > 1):
            self._spanned |= dict.fromkeys(range(first, len(row)), (len(self.rows) + down - 1, repeated))
        if tag == "td":
            self._data.append((len(self.rows) - 1, cell))
        return cell

    def finish(self) -> tuple[list[Row], list[Row]]:
        """Return the rows in the order in which they are shown, and those of them that are headings."""
        self._end_row()
        with_data = {at for at, cell in self._data if cell}
        head = [row for at, row in enumerate(self.rows) if self._groups[at] == "thead" or at not in with_data]
        ranks = {"thead": -1, "tfoot": 1} if self.version > 1 else {}
        order = sorted(range(len(self.rows)), key=lambda at: ranks.get(self._groups[at], 0))
        return [self.rows[at] for at in order], head

    def _end_row(self) -> None:
        if self.rows and self.version > 1:
            row = self.rows[-1]
            self._spanned = {at: each for at, each in self._spanned.items() if each[0] >= len(self.rows)}
            row += (
                self._spanned.get(at, (0, []))[1]
                for at in range(len(row), max(self._spanned, default=-1) + 1)
            )
            self.size += len(row)
