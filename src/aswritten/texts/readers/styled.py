"""Turns runs of styled text, and tables of them, into blocks for the HTML, Markdown and DOCX readers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from aswritten.texts.blocks import BULLET, DOT, LIST_MARK, Block, heading_text, table_text, titular
from aswritten.texts.numbering import leading_number

Row = list[list[Block]]

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")
_LONGEST_HEADING = 200
_MOST_WORDS_BEFORE_A_STOP = 6
_MOST_BLOCKS_IN_A_CELL = 5


class TextRun(NamedTuple):
    text: str
    """A line feed is a break that the reader sees; a carriage return is one in the file only."""
    line: int = 1
    bold: bool = False
    shift: int = 0
    """1 for raised text, -1 for lowered."""
    struck: bool = False
    linked: bool = False
    picture: bool = False


def shifted(text: str, shift: int) -> str:
    """Write raised or lowered digits as superscripts or subscripts, so that 2² does not become 22."""
    return text.translate(_RAISED if shift > 0 else _LOWERED) if shift else text


def blocks_of_runs(runs: Sequence[TextRun], level: int = 0, mark: str = "") -> list[Block]:
    """Join runs into blocks. A picture within a sentence becomes its description; others are dropped."""
    worded = [run for run in runs if run.text.strip() and not run.picture]
    if not worded:
        return []
    text = "".join(shifted(run.text, run.shift) for run in runs if not (run.picture and level))
    # A hyphen at the end of a line of markup was typed, so it stays.
    text = re.sub(r"(?<=\w-)\r(?=\w)(?!(?:und|oder|and|or|et|ou)\b)", "", text)
    bold, line = all(run.bold for run in worded), worded[0].line
    # Authors give whole sentences a heading's style, and a change to them must still count as a rewording.
    sentence = text.rstrip().endswith(".") and len(text.split()) > _MOST_WORDS_BEFORE_A_STOP
    if level and len(text) <= _LONGEST_HEADING and not sentence:
        return [Block(heading_text(" ".join(text.split())), line, level)]
    linked = all(run.linked for run in worded if any(map(str.isalpha, run.text))) and worded[0].linked
    blocks = []
    for piece in re.split(rf"(\n\s*\n\s*|\n[ \r]*(?={BULLET}|{LIST_MARK})|\r(?={DOT}))", text.strip()):
        lines = "\n".join(filter(None, (each.strip() for each in re.split("[\r\n]", piece))))
        if typed := None if mark else re.match(f"{BULLET}|({LIST_MARK})", lines):
            # Before a figure, a dash may yet turn out to be its sign.
            kept = typed[1] or re.match(r"[-–]\s+\d", lines)
            lines, mark = lines[typed.end() :], typed[0].strip() if kept else "•"
        if lines:
            blocks.append(Block(lines, line, mark=mark, linked=linked, bold=bold))
            mark = ""
        line += piece.count("\r")
    return blocks


def blocks_of_table(rows: Sequence[Row]) -> list[Block]:
    """Return one block for a table of values, or the cells' own blocks for a layout table."""
    rows = [row for row in rows if any(row)]
    # A column of pictures leaves a column of nothing.
    filled = {column for row in rows for column, cell in enumerate(row) if cell}
    rows = [[cell for column, cell in enumerate(row) if column in filled] for row in rows]
    inner = [block for row in rows for cell in row for block in cell]
    cells = [
        [" ".join(" ".join(f"{each.mark.strip('•')} {each.text}" for each in cell).split()) for cell in row]
        for row in rows
    ]
    if (
        all(len(row) < 2 for row in rows)
        or any(block.table for block in inner)
        or any(
            len(cell) > _MOST_BLOCKS_IN_A_CELL or (len(cell) > 1 and cell[0].level)
            for row in rows
            for cell in row
        )
    ):
        return inner
    numbers = [
        len(row) == 2 and (hit := leading_number(row[0])) and not hit[1] and len(row[1].split()) > 3
        for row in cells
    ]
    if all(numbers):
        return inner
    return [Block(table_text(cells), inner[0].line, table=True)]


def with_bold_headings(blocks: list[Block]) -> list[Block]:
    """Treat short bold lines as headings, if the document uses no heading styles."""
    if sum(block.level > 0 for block in blocks) > 1:
        return blocks
    level = max(block.level for block in blocks) + 1 if blocks else 1
    return [
        replace(block, text=heading_text(f"{block.mark} {block.text}".strip()), level=level, mark="")
        if block.bold and block.mark != "•" and "\n" not in block.text and titular(block.text) and following
        else block
        for block, following in zip(blocks, [*blocks[1:], None])
    ]


def describe_struck(lines: Sequence[int]) -> list[str]:
    return [f"struck-out text, first in line {lines[0]}"] if lines else []
