"""Turns runs of styled text into blocks, for the HTML, Markdown and DOCX readers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from unicodedata import normalize

from aswritten.texts.blocks import (
    BULLET,
    DOT,
    LIST_MARK,
    SIGNS,
    Block,
    TextRun,
    heading_text,
    leads_in,
    titular,
)
from aswritten.texts.readers.equations import is_ordinal, script, shifted

UNDESCRIBED = "A picture within a sentence or a table has no description, so it is missing from the text"
UNKNOWN_SYMBOL = "A character is set in a font of symbols, so the text may not show what the page does"
PICTURE_FONT = re.compile(r"(?i)^(?!.*\bUI\b).*(?:dings|dingbat|marlett|symbols?\b|icon|glyph|dice)")

_BREAK = re.compile(rf"(\n\s*\n\s*|\n[ \r]*(?={BULLET}|{LIST_MARK})|\r(?={DOT}))")
_TYPED_MARK = re.compile(f"{BULLET}|({LIST_MARK})")
_SET_FRACTION = re.compile(r"(\d?)([⁰¹²³⁴-⁹]+)[/⁄]([₀-₉]+)")
_PRIVATE = re.compile(rf"(?!{DOT})[\ue000-\uf8ff]")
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
    beside_notes = {at + step for at, run in enumerate(runs) if run.note for step in (-1, 1)}
    runs = [
        run
        for at, run in enumerate(runs)
        if not (at in beside_notes and run.shift and run.text.strip() in ("[", "]", "(", ")", ","))
    ]
    for shift, group in groupby(runs, lambda run: run.shift * (not (run.note or run.picture or level))):
        alike = [run._replace(shift=0) for run in group]
        text = "".join(run.text for run in alike)
        if shift and text.strip() and not (shift > 0 and is_ordinal(text) and not re.search("[-+−]", text)):
            alike = [alike[0]._replace(text=script(text, shift), doubt=max(run.doubt for run in alike))]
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


def blocks_of_runs(
    runs: Sequence[TextRun], level: int, mark: str, version: int, *, fixed: bool = False
) -> list[Block]:
    """Join runs into blocks. A picture within a sentence becomes its description; others are dropped.

    `fixed` says that the text keeps its spaces, in a font whose letters are all as wide.
    """
    if len(runs) == 1 and not (level or fixed) and _is_plain(only := runs[0]):
        return [Block(only.text, only.line, mark=mark)]
    worded = [run for run in runs if run.text.strip() and not run.picture]
    doubts = tuple(run.doubt for run in runs if run.doubt)
    if version > 1 and any(not run.text.isascii() and _PRIVATE.search(run.text) for run in worded):
        doubts += (UNKNOWN_SYMBOL,)
    if not worded:
        return [Block("", runs[0].line, doubts=doubts)] if doubts else []
    text = "".join(shifted(run.text, run.shift) for run in runs if not (run.picture and level))
    # A hyphen at the end of a line of markup was typed, so it stays.
    text = re.sub(r"(?<=\w-)\r(?=\w)(?!(?:und|oder|and|or|et|ou)\b)", "", text) if "-\r" in text else text
    text = _SET_FRACTION.sub(_plain_fraction, text) if version > 1 and not text.isascii() else text
    bold, line = all(run.bold for run in worded), worded[0].line
    styled = tuple(runs) if any(run.bold or run.italic or run.target for run in runs) else ()
    # Authors give whole sentences a heading's style, and a change to them must still count as a rewording.
    sentence = text.rstrip().endswith(".") and len(text.split()) > _MOST_WORDS_BEFORE_A_STOP
    if level and len(text) <= _LONGEST_HEADING and not sentence:
        doubts = tuple(each for each in doubts if each != UNDESCRIBED)
        return [Block(heading_text(" ".join(text.split())), line, level, runs=styled, doubts=doubts)]
    linked = worded[0].linked and all(run.linked for run in worded if any(map(str.isalpha, run.text)))
    blocks, later = [], version > 1
    colours = frozenset(run.colour for run in worded if run.colour)
    before = text[: len(text) - len(text.lstrip())]
    pieces = _BREAK.split(text.strip()) if "\n" in text or "\r" in text else [text.strip()]
    for at, piece in enumerate(pieces, 1):
        spaced = ""
        if later and ("\t" in piece or fixed):
            spaced = (re.split("[\r\n]", before)[-1] + piece).replace("\r", "")
            spaced += "\t" * text.count("\t", len(text.rstrip())) * (at == len(pieces))
            spaced = spaced.expandtabs() if fixed and "  " in spaced else re.sub("  +", " ", spaced)
        lines = "\n".join(filter(None, (each.strip() for each in piece.replace("\r", "\n").split("\n"))))
        if typed := None if mark else _TYPED_MARK.match(lines):
            # Before a figure, a dash may yet turn out to be its sign.
            kept = typed[1] or (lines[0] in SIGNS if later else re.match(r"[-–]\s+\d", lines))
            lines, mark = lines[typed.end() :], typed[0].strip() if kept else "•"
        if lines:
            blocks.append(
                Block(
                    lines.replace("\t", " ") if later else lines,
                    line,
                    mark=mark,
                    linked=linked,
                    bold=bold,
                    runs=styled,
                    doubts=doubts,
                    broken="\n" in piece,
                    spaced=spaced,
                    colours=colours,
                )
            )
            mark, doubts = "", ()
        line, before = line + piece.count("\r"), piece
    return blocks


def _is_plain(run: TextRun) -> bool:
    """Return whether the run is a block as it stands, as most cells of a table are."""
    text = run.text
    is_bare = text.isascii() and text.isprintable() and text == text.strip() != ""
    return is_bare and run == TextRun(text, run.line) and not _TYPED_MARK.match(text)


def _plain_fraction(found: re.Match[str]) -> str:
    return normalize("NFKC", f"{found[1]} {found[2]}/{found[3]}").lstrip()


def with_bold_headings(blocks: list[Block], version: int) -> list[Block]:
    """Treat short bold lines as headings, if the document uses no heading styles."""
    if sum(block.level > 0 for block in blocks) > 1:
        return blocks
    level = max(block.level for block in blocks) + 1 if blocks else 1

    def heads(block: Block) -> bool:
        looks = block.bold and block.mark != "•" and "\n" not in block.text and titular(block.text)
        is_item = block.mark in SIGNS
        return looks and (version == 1 or not (is_item or block.footnote or leads_in(block.text)))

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
