"""Finds what is on the page but no part of the rules: contents lists, page headers and page numbers.

Dropping a rule is far worse than keeping a header, so each test asks for more than a likeness.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from aswritten.texts.blocks import BULLET, Block, closed

_CONTENTS = re.compile(
    r"(?i)((table of )?contents|inhalt(sverzeichnis|sübersicht)?|sommaire|table des matières|[íi]ndice"
    r"|contenidos?|inhoud(sopgave)?|spis treści|содержание)\s?:?"
)
_PAGE = re.compile(r"(?P<leader>(?:[.·…_] ?){2}|…|\t)? *(?<![^\s.·…_])(?:\d{1,4}|[ivx]{1,5})$")
_COUNT = re.compile(rf"^(?:{BULLET})?(?:§? ?[A-Z]?\d[\d.]*[a-z]?\)?\s+)?")
_PAGE_NUMBER = re.compile(
    r"(?i)(?:page|seite|página|pagina) (\d{1,4})(?: ?(?:of|von|sur|de|di|van|/) ?\d{1,4})?"
    r"|[-–] (\d{1,4}) [-–]"
)
_LONGEST_ENTRY = 200
_FRONT_MATTER_LINES = 6


def contents(lines: Sequence[Block]) -> list[range]:
    """The runs of lines that only repeat the lines or headings after them, each with its title."""
    keys = [_key(line.text) for line in lines]
    last = {key: at for at, key in enumerate(keys) if key}
    unpaged = [_unpaged(line.text) for line in lines]

    def entry(at: int) -> bool:
        line, (key, led) = lines[at], unpaged[at]
        if line.table:
            return all(
                last.get(_unpaged(row.replace("|", " ").strip())[0], 0) > at for row in line.text.split("\n")
            )
        return not line.level and (line.linked or last.get(key, 0) > at or last.get(keys[at], 0) > at or led)

    found, at, prose = [], 0, False
    while at < len(lines):
        titled = bool(_CONTENTS.fullmatch(lines[at].text))
        stop, seen = at + titled, set[str]()
        # The list is over where its first entry comes again, as a heading.
        while stop < len(lines) and (unpaged[stop][1] or keys[stop] not in seen) and entry(stop):
            seen.add(keys[stop] if last.get(keys[stop], 0) > stop else unpaged[stop][0])
            stop += 1
        run = range(at + titled, stop)
        repeats = sum(max(last.get(unpaged[each][0], 0), last.get(keys[each], 0)) >= stop for each in run)
        announced = at > 0 and lines[at - 1].text.endswith(":")
        if titled:
            evident = bool(run) and (
                repeats > 0 or all(lines[each].linked or lines[each].table for each in run)
            )
        else:
            pointing = all(lines[each].linked or unpaged[each][1] for each in run)
            bare = not any(closed(lines[each].text) or _bulleted(lines[each]) for each in run)
            evident = repeats >= max(3, 0.8 * len(run)) and not announced and (pointing or bare) and not prose
            evident |= (
                repeats >= max(3, 0.8 * len(run))
                and all(unpaged[each][1] for each in run)
                and _rising(lines, run)
            )
        if evident:
            found.append(range(at, stop))
        stop = max(stop, at + 1)
        # A list that the author did not call a contents list is one only at the start of the book.
        prose = prose or (stop > _FRONT_MATTER_LINES or bool(found))
        at = stop
    return found


def _bulleted(line: Block) -> bool:
    return bool(line.mark and not line.mark[0].isdigit()) or bool(re.match(BULLET, line.text))


def _rising(lines: Sequence[Block], run: range) -> bool:
    """Whether the lines end in numbers that could be pages, as a price list's seldom do."""
    pages = [int(found[0]) for at in run if (found := re.search(r"\d{1,4}$", lines[at].text))]
    return pages == sorted(pages) and all("\t" not in lines[at].text for at in run)


def _key(text: str) -> str:
    if len(text) > _LONGEST_ENTRY:
        return ""
    return " ".join(_COUNT.sub("", text).casefold().split()).rstrip(" :.·…_")


def _unpaged(text: str) -> tuple[str, bool]:
    """The line without a page number at its end, and whether dots or a tab led to that."""
    found = _PAGE.search(text, max(len(text) - 24, 0)) if len(text) <= _LONGEST_ENTRY else None
    return (_key(text[: found.start()]), bool(found["leader"])) if found else (_key(text), False)


def running_lines(margins: Iterable[tuple[int, int, str]], pages: int) -> set[int]:
    """Of the lines at the edges of pages (position, page, text): those that only repeat or count pages."""
    alike: dict[tuple[object, ...], dict[int, int]] = defaultdict(dict)
    for position, page, text in margins:
        if len(text) <= _LONGEST_ENTRY:
            for key in _running_keys(" ".join(text.split()), page):
                alike[key].setdefault(page, position)
    running: set[int] = set()
    for by_page in alike.values():
        # A chapter's own header stands on neighbouring pages, or on every other one.
        streak = max(
            len(list(run)) * near for near, run in groupby(b - a <= 2 for a, b in pairwise([-9, *by_page]))
        )
        if len(by_page) >= max(2, pages / 2) or streak >= 2:
            running.update(by_page.values())
    return running


def _running_keys(text: str, page: int) -> Iterator[tuple[object, ...]]:
    yield (text,)
    for number in re.finditer(r"(?<![\d.])\d{1,4}(?![\d.])", text):
        yield text[: number.start()], int(number[0]) - page, text[number.end() :]


def page_numbers(texts: Sequence[str]) -> set[int]:
    """The lines such as `Page 3 of 12`, in a text that does not mark its pages."""
    found = {
        at: int(hit[1] or hit[2]) for at, text in enumerate(texts) if (hit := _PAGE_NUMBER.fullmatch(text))
    }
    return set(found) if len(found) > 1 and all(b == a + 1 for a, b in pairwise(found.values())) else set()


def describe_contents(lines: Sequence[Block], run: range) -> str:
    first, last = lines[run.start], lines[run[-1]]
    return f"a contents list ({f'page {first.page}' if first.page else f'lines {first.line} to {last.line}'})"


def describe_running(texts: Sequence[str]) -> str:
    return f"{len(texts)} page headers and footers, such as “{' '.join(texts[0].split())}”"
