"""Turns runs of styled text into blocks, for the HTML, Markdown and DOCX readers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from aswritten.texts.blocks import BULLET, DOT, LIST_MARK, Block, TextRun, heading_text, leads_in, titular
from aswritten.texts.readers.equations import is_ordinal, script, shifted

UNDESCRIBED = "A picture within a sentence or a table has no description, so it is missing from the text"

_BREAK = re.compile(rf"(\n\s*\n\s*|\n[ \r]*(?={BULLET}|{LIST_MARK})|\r(?={DOT}))")
_TYPED_MARK = re.compile(f"{BULLET}|({LIST_MARK})")
_LONGEST_HEADING = 200
_MOST_WORDS_BEFORE_A_STOP = 6


def spelt_out(runs: Sequence[TextRun], *, in_cell: bool) -> list[TextRun]:
    """Put into the text what only its position shows, and mark the pictures that leave a hole in it."""
    if not any(run.shift or run.picture for run in runs):
        return list(runs)
    worded = [run for run in runs if run.text.strip() and not run.picture]
    # A whole paragraph is raised or lowered for its looks.
    level = all(run.shift for run in worded)
    result: list[TextRun] = []
    for shift, group in groupby(runs, lambda run: run.shift * (not (run.note or run.picture or level))):
        alike = [run._replace(shift=0) for run in group]
        text = "".join(run.text for run in alike)
        if shift and text.strip() and not (shift > 0 and is_ordinal(text) and not re.search("[-+−]", text)):
            alike = [alike[0]._replace(text=script(text, shift))]
        result += alike
    return [
        run._replace(
            text=run.text + " " * (not worded),
            picture=bool(worded),
            doubt=UNDESCRIBED * (not run.text.strip()),
        )
        if run.picture and (worded or in_cell)
        else run
        for run in result
    ]


def blocks_of_runs(runs: Sequence[TextRun], level: int = 0, mark: str = "") -> list[Block]:
    """Join runs into blocks. A picture within a sentence becomes its description; others are dropped."""
    worded = [run for run in runs if run.text.strip() and not run.picture]
    doubts = tuple(run.doubt for run in runs if run.doubt)
    if not worded:
        return [Block("", runs[0].line, doubts=doubts)] if doubts else []
    text = "".join(shifted(run.text, run.shift) for run in runs if not (run.picture and level))
    # A hyphen at the end of a line of markup was typed, so it stays.
    text = re.sub(r"(?<=\w-)\r(?=\w)(?!(?:und|oder|and|or|et|ou)\b)", "", text) if "-\r" in text else text
    bold, line = all(run.bold for run in worded), worded[0].line
    styled = tuple(runs) if any(run.bold or run.italic or run.target for run in runs) else ()
    # Authors give whole sentences a heading's style, and a change to them must still count as a rewording.
    sentence = text.rstrip().endswith(".") and len(text.split()) > _MOST_WORDS_BEFORE_A_STOP
    if level and len(text) <= _LONGEST_HEADING and not sentence:
        doubts = tuple(each for each in doubts if each != UNDESCRIBED)
        return [Block(heading_text(" ".join(text.split())), line, level, runs=styled, doubts=doubts)]
    linked = worded[0].linked and all(run.linked for run in worded if any(map(str.isalpha, run.text)))
    blocks = []
    for piece in _BREAK.split(text.strip()):
        lines = "\n".join(filter(None, (each.strip() for each in piece.replace("\r", "\n").split("\n"))))
        if typed := None if mark else _TYPED_MARK.match(lines):
            # Before a figure, a dash may yet turn out to be its sign.
            kept = typed[1] or re.match(r"[-–]\s+\d", lines)
            lines, mark = lines[typed.end() :], typed[0].strip() if kept else "•"
        if lines:
            blocks.append(Block(lines, line, mark=mark, linked=linked, bold=bold, runs=styled, doubts=doubts))
            mark, doubts = "", ()
        line += piece.count("\r")
    return blocks


def with_bold_headings(blocks: list[Block], version: int) -> list[Block]:
    """Treat short bold lines as headings, if the document uses no heading styles."""
    if sum(block.level > 0 for block in blocks) > 1:
        return blocks
    level = max(block.level for block in blocks) + 1 if blocks else 1

    def heads(block: Block) -> bool:
        looks = block.bold and block.mark != "•" and "\n" not in block.text and titular(block.text)
        return looks and (version == 1 or not (block.footnote or leads_in(block.text)))

    return [
        replace(
            block,
            text=heading_text(f"{block.number or block.mark} {block.text}".strip()),
            level=level,
            mark="",
            number=None,
        )
        if following and heads(block)
        else block
        for block, following in zip(blocks, [*blocks[1:], None])
    ]
