"""Moves each footnote to just after the paragraph that first refers to it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from aswritten.texts.blocks import Block, doubted

_UNUSED = "Nothing refers to this footnote, which was kept as a paragraph"
_POWER = "A raised figure after a number may be a footnote's mark, and not a power"
_RAISED = "[⁰¹²³⁴-⁹]+"


def with_footnotes_in_place(blocks: Sequence[Block]) -> list[Block]:
    notes: dict[str, list[Block]] = {}
    for block in blocks:
        if block.footnote:
            notes.setdefault(f"#{block.footnote}", []).append(block)
    if not notes:
        return list(blocks)
    placed: list[Block] = []
    waiting = [block for block in reversed(blocks) if not block.footnote]
    while waiting:
        placed.append(block := waiting.pop())
        # The pieces of a paragraph that was split at its line breaks share their runs.
        if block.runs and not (waiting and waiting[-1].runs is block.runs):
            following = [each for run in block.runs if run.note for each in notes.pop(run.target, ())]
            waiting += reversed(following)
    unused = (each for note in notes.values() for each in note)
    return [*placed, *(replace(each, footnote="", doubts=(*each.doubts, _UNUSED)) for each in unused)]


def with_typed_marks_doubted(blocks: list[Block]) -> list[Block]:
    """Report each `12¹` if a paragraph starts with `¹`, as a footnote does that was typed by hand."""
    marks = {found[0] for each in blocks if (found := re.match(_RAISED, each.text))}
    return [
        doubted(each, _POWER) if marks and marks & set(re.findall(rf"\d({_RAISED})", each.text)) else each
        for each in blocks
    ]
