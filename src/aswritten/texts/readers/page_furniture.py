"""Finds what is on the page but no part of the rules: contents lists, page headers and page numbers.

Dropping a rule is far worse than keeping a header, so each test asks for more than a likeness.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise

from aswritten.texts.blocks import BULLET, Block, closed, titular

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
FIRST_PAGE = re.compile(r"(?i)(?:page )?1(?: ?(?:/|of) ?1)?")
_LONGEST_ENTRY = 200
_FRONT_MATTER_LINES = 6


def contents(lines: Sequence[Block], version: int) -> list[range]:
    """Return the line ranges of the tables of contents, each including its title."""
    entries, found, at = _Entries(lines, version), list[range](), 0
    while at < len(lines):
        titled = bool(_CONTENTS.fullmatch(lines[at].text))
        run = entries.run_from(at + titled, titled=titled)
        if run and entries.are_contents(run, titled=titled, in_front=at <= _FRONT_MATTER_LINES and not found):
            found.append(range(at, run.stop))
        at = max(run.stop, at + 1)
    return found


class _Entries:
    def __init__(self, lines: Sequence[Block], version: int) -> None:
        self._lines, self._version = lines, version
        texts = [line.text for line in lines]
        self._keys = list(map(cache(_key), texts))
        self._last = {key: at for at, key in enumerate(self._keys) if key}
        self._unpaged = list(map(cache(_unpaged), texts))

    def run_from(self, start: int, *, titled: bool) -> range:
        """Return the possible entries from `start`, up to where one of them is repeated as a heading."""
        stop, seen = start, dict[str, set[str]]()
        while stop < len(self._lines):
            key, count = (
                self._keys[stop],
                self._count(stop) if titled or self._lines[stop].text[0].isdigit() else "",
            )
            # Each chapter may have a "General" of its own, under another number.
            again = key in seen and (not count or not seen[key].isdisjoint((count, "")))
            if (again and not self._led(stop)) or not (
                self._is_entry(stop) or (titled and self._heads_group(stop))
            ):
                break
            seen.setdefault(key if self._last.get(key, 0) > stop else self._unpaged[stop][0], set()).add(
                count
            )
            stop += 1
        return range(start, stop)

    def _count(self, at: int) -> str:
        if self._version == 1:
            return ""
        found = _COUNT.match(self._lines[at].text)
        return re.sub(r"^\D+|\W+$", "", found[0] if found and found[0] else self._lines[at].mark)

    def _heads_group(self, at: int) -> bool:
        """Return whether the line is a title within the list, such as `Part One`, with entries below it."""
        line, below = self._lines[at], range(at + 1, min(at + 3, len(self._lines)))
        listed = [
            self._repeated(each) > each and (self._led(each) or self._lines[each].linked) for each in below
        ]
        return self._version > 1 and titular(line.text) and listed == [True, True]

    def are_contents(self, run: range, *, titled: bool, in_front: bool) -> bool:
        lines = self._lines[run.start : run.stop]
        repeats = sum(self._repeated(at) >= run.stop for at in run)
        linked = all(line.linked for line in lines)
        if not linked and self._are_goods(run):
            return False
        if titled:
            return repeats > 0 or linked or all(line.table or "\n" in line.text for line in lines)
        before = self._lines[run.start - 1].text if run.start else ""
        if linked:
            return len(run) >= 3 and in_front and not before.endswith(":")
        if repeats < max(3, 0.8 * len(run)):
            return False
        if all(map(self._led, run)):
            return in_front or not any("\t" in line.text for line in lines)
        return (
            in_front
            and not closed(before)
            and not any(closed(each.text) or _bulleted(each) for each in lines)
        )

    def _are_goods(self, run: range) -> bool:
        """Return whether the list gives the contents of the game's box, such as `6 Dice`, `40 Cards`."""
        texts = [self._lines[at].text for at in run]
        counts = [int(found[1]) for text in texts if (found := re.match(rf"(?:{BULLET})?(\d{{1,4}}) ", text))]
        pages = [
            int(found[0])
            for at, text in zip(run, texts)
            if self._last.get(self._keys[at], 0) <= at and (found := re.search(r"\d{1,4}$", text))
        ]
        goes_on = run.stop < len(self._lines) and _bulleted(self._lines[run.stop])
        chapters = all(b == a + 1 for a, b in pairwise(counts)) and counts[:1] in ([], [0], [1])
        return not chapters or pages != sorted(pages) or (goes_on and _bulleted(self._lines[run[-1]]))

    def _is_entry(self, at: int) -> bool:
        line = self._lines[at]
        if line.table:
            rows = (_unpaged(row.replace("|", " ").strip())[0] for row in line.text.split("\n"))
            return all(self._last.get(row, 0) > at for row in rows)
        if "\n" in line.text and all(
            self._last.get(_unpaged(row)[0], 0) > at for row in line.text.split("\n")
        ):
            return True
        return not line.level and (line.linked or self._led(at) or self._repeated(at) > at)

    def _led(self, at: int) -> bool:
        return self._unpaged[at][1]

    def _repeated(self, at: int) -> int:
        """Return the line's last position in the text, with or without its page number."""
        return max(self._last.get(self._unpaged[at][0], 0), self._last.get(self._keys[at], 0))


def _bulleted(line: Block) -> bool:
    return bool(line.mark and not line.mark[0].isdigit()) or bool(re.match(BULLET, line.text))


def _key(text: str) -> str:
    if len(text) > _LONGEST_ENTRY:
        return ""
    return " ".join(_COUNT.sub("", text).casefold().split()).rstrip(" :.·…_")


def _unpaged(text: str) -> tuple[str, bool]:
    """Return the line without a final page number, and whether dots or a tab led up to that number."""
    found = _PAGE.search(text, max(len(text) - 24, 0)) if len(text) <= _LONGEST_ENTRY else None
    return (_key(text[: found.start()]), bool(found["leader"])) if found else (_key(text), False)


def running_lines(
    margins: Iterable[tuple[int, int, str]], pages: int, *, everywhere: bool = False
) -> set[int]:
    """Return the positions of headers and footers, given (position, page, text) of lines at page edges."""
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
        often = len(by_page) >= max(2, pages / 2) or streak >= 2
        if len(by_page) >= max(3, 0.8 * pages) if everywhere else often:
            running.update(by_page.values())
    return running


def _running_keys(text: str, page: int) -> Iterator[tuple[object, ...]]:
    yield (text,)
    for number in re.finditer(r"(?<![\d.])\d{1,4}(?![\d.])", text):
        yield text[: number.start()], int(number[0]) - page, text[number.end() :]


def page_numbers(texts: Sequence[str]) -> set[int]:
    """Return the positions of lines such as `Page 3 of 12`, in a text that has no page breaks."""
    found = {
        at: int(hit[1] or hit[2]) for at, text in enumerate(texts) if (hit := _PAGE_NUMBER.fullmatch(text))
    }
    return set(found) if len(found) > 1 and all(b == a + 1 for a, b in pairwise(found.values())) else set()


def describe_contents(lines: Sequence[Block], run: range) -> str:
    first, last = lines[run.start], lines[run[-1]]
    place = f"page {first.page}" if first.page else f"lines {first.line} to {last.line}"
    return f"a contents list ({place}){first.file and ' in '}{first.file}"


def describe_running(texts: Sequence[str]) -> str:
    return f"{len(texts)} page headers and footers, such as “{' '.join(texts[0].split())}”"
