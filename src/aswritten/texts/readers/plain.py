"""Reads plain text, where only the look of a line says whether it is a heading, an item or a paragraph."""

import re
from collections.abc import Iterator
from dataclasses import replace

from aswritten.texts.blocks import BULLET, Block, Document, heading_text, leads_in, titular
from aswritten.texts.readers.plain_lines import (
    COLLAPSED,
    ITEM,
    TextLine,
    end_in_colons,
    groups_of,
    unsure_starts,
)
from aswritten.texts.readers.plain_tables import table_of

_RESULT = re.compile(r"(\d{1,3})(?:[-–]\d{1,3}|\+)?[.):]?\s")


def read_plain(text: str, version: int) -> Document:
    document = Document()
    groups = groups_of(text, document.left_out, version)
    document.blocks = _with_levels(list(_blocks(groups)), version)
    document.unsure_starts = [("", line) for line in unsure_starts(groups)]
    return document


def _blocks(groups: list[list[TextLine]]) -> Iterator[Block]:
    titles = [group[0].text for group in groups if len(group) == 1 and titular(group[0].text)]
    colons = end_in_colons(titles)
    listing = False
    for position, group in enumerate(groups):
        first = group[0]
        listing = not colons and _in_bare_list(groups, position, listing)
        announcing = not colons and _announces_items(groups, position)
        text, line = "\n".join(each.text for each in group), first.number
        if first.row:
            yield table_of(group, first.version)
        elif mark := COLLAPSED.match(text):
            yield Block(heading_text(text[mark.end() :]), line, level=1, collapsed=True)
        elif first.underline:
            yield Block(heading_text(text), line, level=1, mark=first.underline)
        elif (
            len(group) == 1
            and not (listing or announcing or (first.version > 1 and _is_sentence(groups, position, colons)))
            and _heads(groups, position)
            and (not colons or text.endswith(":") or not position)
        ):
            yield Block(heading_text(text), line, level=1)
        elif mark := ITEM.match(text):
            yield Block(text[mark.end() :], line, mark=mark[0].strip())
        else:
            yield Block(text, line)


def _announces_items(groups: list[list[TextLine]], position: int) -> bool:
    text = groups[position][0].text
    listed = any(ITEM.match(each[0].text) for each in groups[position + 1 : position + 2])
    return listed and text.endswith(":") and len(text.split()) > 2


def _is_sentence(groups: list[list[TextLine]], position: int, colons: bool) -> bool:
    """Return whether a short line is wording. As a heading it could be changed without a review."""
    line = groups[position][0]
    if not line.rule:
        return _is_result(groups, position) or (not colons and leads_in(line.text))
    words = line.rule[1].split()
    if line.text.endswith(":"):
        return leads_in(line.text) or (len(words) > 1 and not colons and not line.rule[1].istitle())
    # A rule that its parts complete may lack the colon.
    after = groups[position + 1][0].rule if position + 1 < len(groups) else None
    return sum(word.islower() for word in words) > 3 or bool(after and after[1][:1].islower())


def _is_result(groups: list[list[TextLine]], position: int) -> bool:
    """Return whether a line is one of several in a row that start with rising figures, like a roll's."""

    def figure(at: int) -> int | None:
        found = _RESULT.match(groups[at][0].text) if 0 <= at < len(groups) else None
        return int(found[1]) if found else None

    pairs = ((figure(at), figure(at + 1)) for at in (position - 1, position))
    # Chapter 3 may be followed at once by its section 300.
    return any(a is not None and b is not None and a < b and b // 100 != a for a, b in pairs)


def _in_bare_list(groups: list[list[TextLine]], position: int, continuing: bool) -> bool:
    """Return whether a short line is an item of a list without bullets, and so not a heading."""

    def short(at: int) -> bool:
        return (
            0 < at < len(groups)
            and _heads_alone(groups[at])
            and not (groups[at][0].marked or groups[at][0].closed)
        )

    def figured(at: int) -> bool:
        return bool(re.search(r"""\s[-+−]?\d+[+"”%]?(?: ?[a-z]+)?$""", groups[at][0].text))

    if not short(position):
        return False
    line, before = groups[position][0], groups[position - 1][-1]
    last = position + 1 == len(groups) or groups[position + 1][0].after_gap
    if continuing and not line.after_gap:
        return last or short(position + 1) or figured(position)
    if last or not short(position + 1):
        return False
    return (before.text.endswith(":") and not line.after_gap) or (figured(position) and figured(position + 1))


def _heads(groups: list[list[TextLine]], position: int) -> bool:
    line = groups[position][0]
    before = groups[position - 1][0] if position else None
    after = groups[position + 1][0] if position + 1 < len(groups) else None
    if not titular(line.text) or (before and before.rule and not before.rule[1]):
        return False
    if line.rule:
        # "4.1 Roll a die" is a rule when 4.2 comes next, and a heading when 4.1.1 or other text does.
        child = (
            after and after.rule and after.rule[0].startswith(line.rule[0]) and after.rule[0] != line.rule[0]
        )
        return bool(child or (after and not after.rule and not _heads_alone(groups[position + 1])))
    if ITEM.match(line.text):
        # "3. Movement" is a heading unless 2. stands right before it, or 4. right after.
        count = _count(line)
        in_list = count and (_count(before) == count - 1 or _count(after) == count + 1)
        return bool(count and after and not in_list and titular(line.text.split(maxsplit=1)[1]))
    return True


def _count(line: TextLine | None) -> int | None:
    found = re.match(r"(\d{1,3})\.\s", line.text) if line else None
    return int(found[1]) if found else None


def _heads_alone(group: list[TextLine]) -> bool:
    return len(group) == 1 and titular(group[0].text) and not re.match(BULLET, group[0].text)


def _with_levels(blocks: list[Block], version: int) -> list[Block]:
    """Give the headings their depths. One that is followed at once by another is its parent."""
    level, chapter = 2, 0
    for position, (block, following) in enumerate(zip(blocks, [*blocks[1:], None])):
        if block.level and not block.collapsed:
            parent = following is not None and following.level and not following.collapsed
            depth = (2 if position else 1) if parent else level
            level = 3 if parent and position else level
            if count := re.match(r"\d+(\.\d+)+\.?\s|\d+\.\s", block.text):
                parts = re.findall(r"\d+", count[0])
                # Chapter 3 may number its sections from 300.
                within = version > 1 and chapter > 0 and int(parts[0]) // 100 == chapter
                depth, chapter = 1 + len(parts) + within, chapter if within else int(parts[0])
            elif block.mark:
                depth = 1 if block.mark == "=" else 2
                level = depth + 1
            blocks[position] = replace(block, level=depth, mark="")
    return blocks
