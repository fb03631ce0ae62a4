"""Tells a rule's number from a figure that happens to open a paragraph.

A number is no part of the wording, so mistaking `2.5 inches` for one would hide a change to it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from aswritten.texts.blocks import Block, closed

_NUMBER = r"[A-Z]?\d{1,4}(?:\.\d{1,4})+(?:[A-Za-z]|\([a-z]\))?"
_NUMBERED = re.compile(
    rf"""(?: §\s* | (?P<named> (?:Rule|Regel|Règle|Regla|Regola|RULE) \s+ ) )? (?P<number> {_NUMBER} )
         (?: [.):]? (?:\s+|$) | [.):] (?=[^\W\d]) | (?<=\d) (?=[A-ZÀ-ÖØ-Þ][a-zß-öø-ÿ]) )
       | \[ (?P<square> {_NUMBER} ) \] (?:\s+|$)
       | \( (?P<round> {_NUMBER} ) \) \s+
       | §\s* (?P<section> \d{{1,4}}[a-z]? ) [.):]? (?:\s+|$)""",
    re.VERBOSE,
)
_UNIT = re.compile(r"""["”″'%×x=–-](?![^\W\d])|(?:Zoll|Meter|Zentimeter|Felder|Punkte|Inch(?:es)?|Feet)\b""")
_FEWEST_COUNTED_RULES = 10
_ONES = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_ROMAN = [tens + ones for tens in ("", "x", "xx") for ones in _ONES]


def leading_number(text: str) -> tuple[str, str] | None:
    """Split a text into what could be a rule's number and the rest, or return None."""
    if not (found := _NUMBERED.match(text)):
        return None
    bracketed, rest = found["square"] or found["round"], text[found.end() :]
    # "Rule 4.2 applies" and "(4.2) and" refer to a rule.
    if (bracketed or found["named"]) and rest[:1].islower():
        return None
    number = re.sub("[()]", "", found["number"] or bracketed or found["section"])
    decimal = re.fullmatch(r"\d+\.\d+[A-Z]?\s*", found[0])
    if decimal and (rest[:1].islower() or (_UNIT.match(rest) and not re.match(r"[–-] [^\W\d]", rest))):
        return None
    return number, rest


def follows(before: str, after: str) -> bool:
    """Return whether two rule numbers could be neighbours in one scheme."""
    one, other = (re.findall(r"\d+|[A-Za-z]", each) for each in (before, after))
    if one[0].isdecimal() and other[0].isdecimal():
        step = int(other[0]) - int(one[0])
        return (step == 0 and one != other) or (
            step > 0 and all(int(each) <= 1 for each in other[1:] if each.isdecimal())
        )
    return one[0].isalpha() and other[0].isalpha() and one != other


def next_rule(before: str, after: str) -> bool:
    """Return whether two lines start neighbouring rules. `(4.2)` below `4.1` is only a reference."""
    one, other = leading_number(before), leading_number(after)
    frames = {found[0] if (found := re.match(r"[\[(]|R\D", each)) else "" for each in (before, after)}
    return bool(one and other and len(frames) == 1 and follows(one[0], other[0]))


def numbered(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks with rule numbers moved from their text into `number`."""
    pieces = [piece for block in blocks for piece in _at_numbers(block)]
    found = {at: hit for at, each in enumerate(pieces) if not each.table and (hit := _opening(each))}
    sure = {at for at, (_, rest) in found.items() if not rest or pieces[at].text[0] == "§"}
    for before, after in pairwise(found):
        if follows(found[before][0], found[after][0]):
            sure |= {before, after}
    # In a book that numbers its rules throughout, one out of sequence is still a number.
    if len(sure) >= max(_FEWEST_COUNTED_RULES, 0.8 * len(found)):
        sure = set(found)

    result: list[Block] = []
    for at, block in enumerate(pieces):
        if at in sure and not block.level:
            block = replace(block, number=found[at][0], text=found[at][1])
        if result and result[-1].number and not result[-1].text:
            alone = result.pop()
            if block.number or (block.level and at in found):
                result.append(replace(alone, text=alone.number or "", number=None))
            elif block.level:
                block = replace(block, text=f"{alone.number} {block.text}", line=alone.line)
            else:
                block = replace(block, number=alone.number, line=alone.line, page=alone.page)
        result.append(block)
    if result and not result[-1].text:
        result[-1] = replace(result[-1], text=result[-1].number or "", number=None)
    return _counted(_with_lone_marks(_with_signs(result)))


def _opening(block: Block) -> tuple[str, str] | None:
    chapter = re.match(r"(\d{1,4})\.?\s+(.)", block.text) if block.level else None
    return leading_number(block.text) or ((chapter[1], chapter[2]) if chapter else None)


def _at_numbers(block: Block) -> Iterator[Block]:
    """Split a block where one numbered rule follows another with no empty line between them."""
    lines = [] if block.table or block.level else block.text.split("\n")
    numbers = dict.fromkeys(at for at, line in enumerate(lines) if leading_number(line))
    starts = [0]
    for at in numbers:
        if (
            at
            and (closed(lines[at - 1]) or at - 1 == starts[-1])
            and (
                next_rule(lines[starts[-1]], lines[at])
                if starts[-1] in numbers
                else closed(lines[at - 1]) and len(numbers) > 1
            )
        ):
            starts.append(at)
    if len(starts) == 1:
        yield block
        return
    for start, stop in pairwise([*starts, len(lines)]):
        yield replace(block, text="\n".join(lines[start:stop]), line=block.line + start)


def _with_signs(blocks: list[Block]) -> list[Block]:
    """Treat the dash of `– 1 to hit` as a minus if it is alone, or in a list with `+ 1 to hit`."""

    def is_bonus(block: Block) -> bool:
        return bool(re.match(r"\+\s+\d", block.text))

    result: list[Block] = []
    for _, run in groupby(blocks, lambda block: bool(block.mark) or is_bonus(block)):
        items = list(run)
        signed = len(items) == 1 or any(map(is_bonus, items))
        result += (
            replace(each, text=f"{each.mark} {each.text}", mark="")
            if signed and each.mark in ("-", "–") and each.text[:1].isdigit()
            else each
            for each in items
        )
    return result


def _with_lone_marks(blocks: list[Block]) -> list[Block]:
    """Put a list mark that continues no list back into the text, as in `(c) 2016` or `3. Runde`."""
    counts = {at: _counts(block.mark) for at, block in enumerate(blocks) if any(map(str.isalnum, block.mark))}
    listed = {at for at, readings in counts.items() if any(count == 1 for _, count in readings)}
    latest: dict[tuple[str, int], int] = {}
    for at, readings in counts.items():
        for kind, count in readings:
            if (kind, count - 1) in latest:
                listed |= {at, latest[kind, count - 1]}
            latest[kind, count] = at
    return [
        replace(block, text=f"{block.mark} {block.text}", mark="")
        if at in counts and at not in listed
        else block
        for at, block in enumerate(blocks)
    ]


def _counts(mark: str) -> list[tuple[str, int]]:
    name = mark.strip("().").lower()
    if name.isdecimal():
        return [("digits", int(name[:9]))]
    letter = [("letters", ord(name) - ord("a") + 1)] if len(name) == 1 else []
    return letter + ([("roman", _ROMAN.index(name) + 1)] if name in _ROMAN else [])


def _counted(blocks: list[Block]) -> list[Block]:
    """Treat `1.`, `2.` … as rule numbers if they run through the whole book and never restart."""
    counts = {at: block.mark[:-1] for at, block in enumerate(blocks) if re.fullmatch(r"\d+\.", block.mark)}
    paragraphs = sum(not block.level for block in blocks)
    if len(counts) < max(_FEWEST_COUNTED_RULES, paragraphs / 2) or any(block.number for block in blocks):
        return blocks
    if any(int(a) >= int(b) for a, b in pairwise(counts.values())):
        return blocks
    return [replace(block, number=counts[at]) if at in counts else block for at, block in enumerate(blocks)]
