"""Tells a rule's number from a figure that happens to open a paragraph.

A number is no part of the wording, so mistaking `2.5 inches` for one would hide a change to it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from aswritten.texts.blocks import NEWEST_READER, Block, closed
from aswritten.texts.list_marks import FEWEST_COUNTED_RULES, with_marks_settled

_DECIMAL = r"[A-Z]?\d{1,4}(?:\.\d{1,4})+(?:[A-Za-z]|\([a-z]\))?"
# A letter or numeral after a dot is a level only if it ends the number: "4.11.A frog" starts a sentence.
_LETTERED = r"(?:[IVX]{1,6}|[ivx]{1,6}|[A-Za-z])(?![^\W\d]|[ ][a-zß-ÿ]|['’-])|[a-z](?=[ ])"
_LEVEL = rf"\.(?:\d{{1,4}}[a-z](?=\.(?:\d|[ivx]+\b))|\d{{1,4}}|{_LETTERED})"
NUMBER = (
    rf"(?:[A-Z]{{0,3}}\d{{1,4}}(?=\.\d|\.[A-Za-z]\.\d)|(?:[IVX]{{1,6}}|[A-Z])(?=\.\d))(?:{_LEVEL}){{1,8}}"
    r"(?:(?<=\d)[A-Za-z])?(?:\((?:[a-z]|[ivx]{2,5}|\d{1,2})\)){0,3}"
)
_NUMBERED = [
    re.compile(
        rf"""(?: §\s* | (?P<named> (?:Rule|Regel|Règle|Regla|Regola|RULE) \s+ ) )? (?P<number> {number} )
         (?: [.):]? (?:\s+|$) | [.):] (?=[^\W\d]) | (?<=\d) (?=[A-ZÀ-ÖØ-Þ][a-zß-öø-ÿ]) )
       | \[ (?P<square> {number} ) \] (?:\s+|$)
       | \( (?P<round> {number} ) \) \s+
       | §\s* (?P<section> \d{{1,4}}[a-z]? ) [.):]? (?:\s+|$)""",
        re.VERBOSE,
    )
    for number in (_DECIMAL, NUMBER)
]
"""For each version of the readers."""
UNIT = re.compile(r"""["”″'%×x=–-](?![^\W\d])|(?:Zoll|Meter|Zentimeter|Felder|Punkte|Inch(?:es)?|Feet)\b""")


def leading_number(text: str, version: int) -> tuple[str, str] | None:
    """Split a text into what could be a rule's number and the rest, or return None."""
    if not (found := _NUMBERED[version - 1].match(text)):
        return None
    bracketed, rest = found["square"] or found["round"], text[found.end() :]
    # "Rule 4.2 applies" and "(4.2) and" refer to a rule.
    if (bracketed or found["named"]) and rest[:1].islower():
        return None
    number = plain_number(found["number"] or bracketed or found["section"])
    decimal = re.fullmatch(r"\d+\.\d+[A-Z]?\s*", found[0])
    if decimal and (rest[:1].islower() or (UNIT.match(rest) and not re.match(r"[–-] [^\W\d]", rest))):
        return None
    return number, rest


def plain_number(typed: str) -> str:
    """Return a number as ids have it: `4.1(a)` is `4.1a`, and `4.1(a)(ii)` is `4.1a.ii`."""
    return re.sub(r"(?<=\d)\((?=[a-z])|\)", "", typed).replace("(", ".")


def heading_number(heading: str) -> tuple[str, str] | None:
    """Split a heading into its number, which may be a chapter's single figure, and the rest."""
    chapter = re.match(r"(\d{1,4})\.?\s+(.+)", heading)
    return leading_number(heading, NEWEST_READER) or ((chapter[1], chapter[2]) if chapter else None)


def follows(before: str, after: str, version: int) -> bool:
    """Return whether two rule numbers could be neighbours in one scheme."""
    one, other = (re.findall(r"\d+|[A-Za-z]", each) for each in (before, after))
    if one[0].isdecimal() and other[0].isdecimal():
        step = int(other[0]) - int(one[0])
        return (step == 0 and one != other) or (
            step > 0 and all(int(each) <= 1 for each in other[1:] if each.isdecimal())
        )
    # An appendix starts again, at A.1.
    if version > 1 and one[0].isdecimal() and re.fullmatch(r"[A-Z]\.?[01](?:\.[01])*", after):
        return True
    return one[0].isalpha() and other[0].isalpha() and one != other


def next_rule(before: str, after: str, version: int) -> bool:
    """Return whether two lines start neighbouring rules. `(4.2)` below `4.1` is only a reference."""
    one, other = leading_number(before, version), leading_number(after, version)
    frames = {found[0] if (found := re.match(r"[\[(]|R\D", each)) else "" for each in (before, after)}
    return bool(one and other and len(frames) == 1 and follows(one[0], other[0], version))


def numbered(blocks: Sequence[Block], version: int) -> list[Block]:
    """Return the blocks with rule numbers moved from their text into `number`."""
    pieces = [piece for block in blocks for piece in _at_numbers(block, version)]
    found = {at: hit for at, each in enumerate(pieces) if not each.table and (hit := _opening(each, version))}
    sure = {at for at, (_, rest) in found.items() if not rest or pieces[at].text[0] == "§"}
    sure |= {at for at in found if pieces[at].number}
    for before, after in pairwise(found):
        if follows(found[before][0], found[after][0], version):
            sure |= {before, after}
    # In a book that numbers its rules throughout, one out of sequence is still a number.
    if len(sure) >= max(FEWEST_COUNTED_RULES, 0.8 * len(found)):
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
    return with_marks_settled(result, version)


def _opening(block: Block, version: int) -> tuple[str, str] | None:
    if block.number or block.footnote:
        return (block.number, block.text) if block.number else None
    chapter = re.match(r"(\d{1,4})\.?\s+(.)", block.text) if block.level else None
    return leading_number(block.text, version) or ((chapter[1], chapter[2]) if chapter else None)


def _at_numbers(block: Block, version: int) -> Iterator[Block]:
    """Split a block where one numbered rule follows another with no empty line between them."""
    lines = (
        [] if block.table or block.level or block.number or "\n" not in block.text else block.text.split("\n")
    )
    numbers = dict.fromkeys(at for at, line in enumerate(lines) if leading_number(line, version))
    starts = [0]
    for at in numbers:
        if (
            at
            and (closed(lines[at - 1]) or at - 1 == starts[-1])
            and (
                next_rule(lines[starts[-1]], lines[at], version)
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
