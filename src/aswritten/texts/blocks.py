"""Defines the blocks that every reader produces, and groups them into paragraphs under headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import field, replace
from typing import NamedTuple

from aswritten.light_dataclass import dataclass

NEWEST_READER = 2
"""The version of the readers that an import uses. Version 0.1.0 of the toolkit had version 1."""

DOT = r"[•◦‣⁃∙·▪▫■□●○◆◇►▶➢➤\uf0b7\uf0a7]"
# "+ 1 to hit" is a bonus, not an item.
BULLET = rf"(?:[-*–—]|\+(?!\s+\d)|o(?=\t|  ))\s+|{DOT}\s*"
SIGNS = ("-", "–", "—", "+")
"""The bullets that may be the sign of a figure instead."""
LIST_MARK = r"(?:\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|\d{1,3}\.)\s+"

_MOST_PLACES = 12
_QUOTED = 30
_MAX_HEADING_WORDS = 8
_MAX_HEADING_LENGTH = 64
_STRAY_SOFT_HYPHEN = re.compile(
    r"(?<![^\W\d])(?<![-\u2010\xad\u0300-\u036f])\xad(?![-\u2010\u2011])|\xad(?=\s*\d)"
)
_CLOSED = re.compile(r"""[.!?:…。][)\]"'”“’»\s]*$""")


class TextRun(NamedTuple):
    text: str
    """A line feed is a break that the reader sees; a carriage return is one in the file only."""
    line: int = 1
    bold: bool = False
    shift: int = 0
    """1 for raised text, -1 for lowered."""
    struck: bool = False
    linked: bool = False
    picture: bool = False
    italic: bool = False
    target: str = ""
    """Where in the book this links to, as a relative address."""
    note: bool = False
    """Whether this is the reference to a footnote, which has no text."""
    doubt: str = ""
    colour: str = ""


class Doubt(NamedTuple):
    """A reason to doubt the text that lies outside every block, as a style sheet does."""

    cause: str
    line: int
    file: str = ""


@dataclass(frozen=True)
class Block:
    text: str
    """The text without markup or bullet. `read_document` also unwraps it and removes its number."""
    line: int
    level: int = 0
    """A heading's depth, from 1, or 0 for a paragraph."""
    number: str | None = None
    collapsed: bool = False
    """Whether this is a heading whose content is folded away. What follows is not under it."""
    page: int | None = None
    mark: str = ""
    """A list item's bullet, or its number such as `3.`."""
    table: bool = False
    """Whether this is a table. Its text then has a line for each row."""
    linked: bool = False
    """Whether it is nothing but a link to another part of the book."""
    bold: bool = False
    depth: int = 0
    """How many lists it lies within, apart from an item's own."""
    head_rows: int = 0
    footnote: str = ""
    """The anchor of the footnote that this is part of."""
    runs: tuple[TextRun, ...] = ()
    """The text as its reader found it, if any of it is emphasised or linked."""
    anchors: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    """Why its text may not mean what the book does."""
    file: str = ""
    broken: bool = False
    """Whether the reader sees a break within it. Other line ends in its text are only the file's."""
    spaced: str = ""
    """The text as it was typed, if tabs or a fixed font may set it in columns."""
    colours: frozenset[str] = frozenset()


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    left_out: list[str] = field(default_factory=list)
    """Descriptions, for the author, of what was dropped on purpose."""
    unsure_starts: list[tuple[str, int]] = field(default_factory=list)
    """Files and lines that were joined to the one before, though they may start a paragraph."""
    doubts: list[Doubt] = field(default_factory=list)


@dataclass(frozen=True)
class RawParagraph:
    """A paragraph that has no id yet. Its text is empty where it stands for a heading with no text."""

    text: str
    line: int
    path: tuple[str, ...]
    number: str | None = None
    page: int | None = None
    block: Block | None = field(default=None, compare=False)
    opened: tuple[Block, ...] = field(default=(), compare=False)
    """The headings that stand between this paragraph and the one before."""

    @property
    def file(self) -> str:
        return self.block.file if self.block else self.opened[-1].file if self.opened else ""

    @property
    def heading(self) -> str:
        return self.path[-1] if self.path else ""


def passages(blocks: Iterable[Block]) -> Iterator[RawParagraph]:
    """Yield the paragraphs with their headings. A heading without text yields an empty one."""
    above: list[Block] = []
    opened: tuple[Block, ...] = ()
    path: tuple[str, ...] = ()
    for block in blocks:
        if not block.level:
            yield RawParagraph(block.text, block.line, path, block.number, block.page, block, opened)
            opened = ()
        elif block.collapsed:
            yield RawParagraph("", block.line, (*path, block.text), page=block.page, opened=(*opened, block))
            opened = ()
        else:
            if opened and opened[-1].level >= block.level:
                yield RawParagraph("", opened[-1].line, path, page=opened[-1].page, opened=opened)
                opened = ()
            above = [*(heading for heading in above if heading.level < block.level), block]
            opened, path = (*opened, block), tuple(heading.text for heading in above)
    if opened:
        yield RawParagraph("", opened[-1].line, path, page=opened[-1].page, opened=opened)


def doubted(block: Block, *causes: str) -> Block:
    return replace(block, doubts=(*block.doubts, *causes))


def heading_text(text: str) -> str:
    return re.sub(r"\s?:$", "", text) or text


def titular(text: str) -> bool:
    """Return whether a line looks like a heading: short, capitalised and without final punctuation."""
    return (
        len(text) <= _MAX_HEADING_LENGTH
        and len(text.split()) <= _MAX_HEADING_WORDS
        and any(map(str.isalpha, text))
        and not text[0].islower()
        and not re.search(r"""[.,;!?…。][)\]"'”“’»]*$""", text)
    )


def leads_in(text: str) -> bool:
    """Return whether a short line is the start of a sentence that goes on below it, and so no heading."""
    words = [word for word in text.split() if word[0].isalpha()]
    small = sum(word.islower() for word in words)
    return text.endswith(":") and len(words) > 2 and small > 1


def closed(text: str) -> bool:
    """Return whether a line ends as a sentence does."""
    return bool(_CLOSED.search(text[-8:]))


def table_text(rows: Iterable[Sequence[str]]) -> str:
    """Return a table as text. Its bars are fingerprinted, so no value changes its column unnoticed."""
    return "\n".join(" ".join(f"| {' | '.join(row)} |".split()) for row in rows)


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _QUOTED else f"{text[: _QUOTED - 1]}…"


def describe_places(what: str, unit: str, places: Sequence[object]) -> str:
    listed = ", ".join(map(str, places[:_MOST_PLACES]))
    more = f" and {len(places) - _MOST_PLACES:,} more" if places[_MOST_PLACES:] else ""
    label = f"{unit}{'s' * (len(places) > 1)} " if unit else ""
    return f"{what} ({label}{listed}{more})"


def with_visible_dashes(text: str) -> str:
    """Turn a soft hyphen into a hyphen where no word can break: between digits, or next to a space."""
    return _STRAY_SOFT_HYPHEN.sub("-", text) if "\xad" in text else text


def as_text(blocks: Iterable[Block]) -> str:
    """Return the blocks as plain text, with an empty line after each."""
    return "".join(f"{block.number or ''} {block.text}".lstrip() + "\n\n" for block in blocks)
