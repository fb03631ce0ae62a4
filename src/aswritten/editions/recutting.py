"""Splits unchanged text as in the last edition, for formats in which paragraph breaks are guessed."""

from bisect import bisect_right
from collections.abc import Sequence

from aswritten.texts.blocks import Block, RawParagraph
from aswritten.texts.corrections import Cut, Draft
from aswritten.texts.fingerprint import TokenStream, opens
from aswritten.texts.locate import Sought, match

_LOOK_AHEAD = 8


def same_edition(known: Sequence[Sought], text: str) -> list[RawParagraph] | None:
    """Return the known paragraphs with their new line numbers, or None if the text has changed."""
    wording = TokenStream(text)
    found = match(known, wording, search=False)
    if found.differing:
        return None
    breaks = [at for at, character in enumerate(wording.text) if character == "\n"]
    passages, cursor = [], 0
    for position, paragraph in enumerate(known):
        if span := found.spans.get(position):
            start, stop = wording.starts[span.start], wording.ends[span.stop - 1]
            lead = paragraph.number
        else:
            start = stop = (
                wording.starts[after.start] if (after := found.spans.get(position + 1)) else len(wording.text)
            )
            lead = paragraph.path[-1].split()[0] if paragraph.path else None
        if lead and span and (at := wording.text.rfind(lead, cursor, start)) >= 0:
            start = at
        elif not span and (at := wording.text.find(paragraph.path[-1], cursor, start)) >= 0:
            start, stop = at, at + len(paragraph.path[-1])
        elif not span:
            start = stop = cursor
        words = found.quote(position) if span else ""
        passages.append(
            RawParagraph(words, bisect_right(breaks, start) + 1, paragraph.path, paragraph.number)
        )
        cursor = stop
    return passages


def recut(blocks: Sequence[Block], known: Sequence[Sought]) -> list[Block]:
    """Split again those blocks that consist only of known paragraphs, so an added sentence still shows."""
    draft = Draft(blocks)
    tokens = draft.wording.tokens
    edges = draft.edges()
    starts = {edge: at for at, edge in enumerate(edges)}
    known = [each for each in known if each.words + each.signs]
    positions = {each.fingerprint: at for at, each in enumerate(known)}
    headings = {heading for each in known for heading in each.path}
    cuts: list[Cut] = []
    at = expected = 0
    while at < len(blocks):
        block = blocks[at]
        seen = positions.get(draft.fingerprint_between(edges[at], edges[at + 1]))
        if seen is not None or (block.level and block.text in headings):
            if seen is not None and block.level and block.text not in headings:
                cuts.append(Cut("text", edges[at]))
            at, expected = at + 1, expected if seen is None else seen + 1
            continue
        for first in range(expected, min(expected + _LOOK_AHEAD, len(known))):
            bounds = [edges[at]]
            for each in known[first : first + _LOOK_AHEAD * 8]:
                length = each.words + each.signs
                if not opens(tokens, bounds[-1], length, each.fingerprint) or (
                    len(bounds) > 1 and each.number
                ):
                    break
                bounds.append(bounds[-1] + length)
                if bounds[-1] in starts:
                    break
            if len(bounds) > 1 and bounds[-1] in starts:
                stop = starts[bounds[-1]]
                cuts += (Cut("join", edge) for edge in edges[at + 1 : stop])
                cuts += (Cut("split", bound) for bound in bounds[:-1])
                at, expected = stop - 1, first + len(bounds) - 1
                break
        at += 1
    return draft.cut(cuts) if cuts else list(blocks)
