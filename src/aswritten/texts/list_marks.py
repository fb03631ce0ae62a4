"""Tells a list's bullets and counts, which are no wording, from signs and figures that look like them."""

import re
from dataclasses import field, replace
from itertools import groupby, pairwise

from aswritten.light_dataclass import dataclass
from aswritten.texts.blocks import SIGNS, Block, doubted

FEWEST_COUNTED_RULES = 10

_SIGN_OR_BULLET = "A dash or a plus before a figure was taken for a bullet, but it may be the figure's sign"
_FIGURE = re.compile(r"[dDwW]?[\d¼-¾⅐-⅞]")
MODIFIER = re.compile(
    r"\S+(?:$|\s+(?:to|in|on|at|if|for|per|when|while|against|auf|bei|im|für|wenn|pro|gegen"
    r"|à|aux?|en|si|par|pour|sur|contre)\b)"
)
"""A figure that counts nothing, as in `1 to hit`."""
_DIE = re.compile(r"\b1?[dDwW](\d{1,3})\b")
_OPEN_LISTS = 12
_ONES = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_ROMAN = [tens + ones for tens in ("", "x", "xx") for ones in _ONES]


def with_marks_settled(blocks: list[Block], version: int) -> list[Block]:
    """Put back into the text each mark that means something, and turn a count of the rules into numbers."""
    if version == 1:
        blocks = _with_minuses(blocks)
        return _counted(_as_wording(blocks, _lone(blocks)), 0)
    blocks = _counted(_with_signs(blocks), 0.8)
    return _as_wording(blocks, _uncounted(blocks))


def _is_bonus(block: Block) -> bool:
    return bool(re.match(r"\+\s+\d", block.text))


def _with_signs(blocks: list[Block]) -> list[Block]:
    """Keep a typed dash or plus before a figure as its sign, or else report that it may be one."""
    result: list[Block] = []
    for _, run in groupby(blocks, lambda block: bool(block.mark or block.footnote) or _is_bonus(block)):
        items = list(run)
        typed = {at: each for at, each in enumerate(items) if each.mark in SIGNS}
        figured = {at for at, each in typed.items() if _FIGURE.match(each.text)}
        worded = {each.mark for at, each in typed.items() if at not in figured}
        signed = (
            len(typed) == 1
            or any(map(_is_bonus, items))
            or all(typed[at].mark not in worded and MODIFIER.match(typed[at].text) for at in figured)
        )
        result += (
            _as_wording(items, figured)
            if signed
            else (doubted(each, _SIGN_OR_BULLET) if at in figured else each for at, each in enumerate(items))
        )
    return result


def _with_minuses(blocks: list[Block]) -> list[Block]:
    """Treat the dash of `– 1 to hit` as a minus if it is alone, or in a list with `+ 1 to hit`."""
    result: list[Block] = []
    for _, run in groupby(blocks, lambda block: bool(block.mark) or _is_bonus(block)):
        items = list(run)
        signed = len(items) == 1 or any(map(_is_bonus, items))
        result += (
            replace(each, text=f"{each.mark} {each.text}", mark="")
            if signed and each.mark in ("-", "–") and each.text[:1].isdigit()
            else each
            for each in items
        )
    return result


def _as_wording(blocks: list[Block], positions: set[int]) -> list[Block]:
    return [
        replace(block, text=f"{block.mark} {block.text}", mark="") if at in positions else block
        for at, block in enumerate(blocks)
    ]


def _lone(blocks: list[Block]) -> set[int]:
    """Return the items whose mark continues no list, as in `(c) 2016` or `3. Runde`."""
    counts = {at: _counts(block.mark) for at, block in enumerate(blocks) if any(map(str.isalnum, block.mark))}
    listed = {at for at, readings in counts.items() if any(count == 1 for _, count in readings)}
    latest: dict[tuple[str, int], int] = {}
    for at, readings in counts.items():
        for kind, count in readings:
            if (kind, count - 1) in latest:
                listed |= {at, latest[kind, count - 1]}
            latest[kind, count] = at
    return counts.keys() - listed


@dataclass
class _List:
    kind: str
    count: int
    counts_from_one: bool
    items: list[int] = field(default_factory=list)


def _uncounted(blocks: list[Block]) -> set[int]:
    """Return the items of each list that does not simply count 1, 2, 3, such as the results of a roll."""
    lists: list[_List] = []
    adjoining: dict[int, _List] = {}
    for at, block in enumerate(blocks):
        if block.number or not any(map(str.isalnum, block.mark)):
            adjoining = adjoining if block.depth or block.footnote else {}
            continue
        readings = dict(_counts(block.mark))
        recent = filter(None, (adjoining.get(block.depth), *lists[: -_OPEN_LISTS - 1 : -1]))
        own = next((each for each in recent if readings.get(each.kind) == each.count + 1), None)
        if own is None:
            kind, count = min(readings.items(), key=lambda each: each[1], default=("", 0))
            before = adjoining.get(block.depth)
            if count != 1 and before and before.kind in readings:
                before.counts_from_one = False
            counts_down = before and (before.kind, before.count, before.items) == (kind, 2, [at - 1])
            lists.append(own := _List(kind, count - 1, count == 1 and not counts_down))
        own.count += 1
        own.items.append(at)
        adjoining[block.depth] = own
    return {at for each in lists if not each.counts_from_one or _is_rolled(each, blocks) for at in each.items}


def _is_rolled(found: _List, blocks: list[Block]) -> bool:
    """Return whether a list has an item for each face of a die that the two lines above it name."""
    above = blocks[max(found.items[0] - 2, 0) : found.items[0]]
    return found.kind == "digits" and any(str(found.count) in _DIE.findall(each.text) for each in above)


def _counts(mark: str) -> list[tuple[str, int]]:
    name = mark.strip("().").lower()
    if name.isdecimal():
        return [("digits", int(name[:9]))]
    letter = [("letters", ord(name) - ord("a") + 1)] if len(name) == 1 else []
    return letter + ([("roman", _ROMAN.index(name) + 1)] if name in _ROMAN else [])


def _counted(blocks: list[Block], steady: float) -> list[Block]:
    """Treat `1.`, `2.` … as rule numbers if they run through the whole book and never restart.

    At least the share `steady` of them must be one more than the last.
    """
    counts = {at: block.mark[:-1] for at, block in enumerate(blocks) if re.fullmatch(r"\d+\.", block.mark)}
    paragraphs = sum(not block.level for block in blocks)
    if len(counts) < max(FEWEST_COUNTED_RULES, paragraphs / 2) or any(block.number for block in blocks):
        return blocks
    steps = [int(b) - int(a) for a, b in pairwise(counts.values())]
    if min(steps) < 1 or steps.count(1) < steady * len(steps):
        return blocks
    return [replace(block, number=counts[at]) if at in counts else block for at, block in enumerate(blocks)]
