"""Defines the blocks that every reader produces, and groups them into paragraphs under headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

DOT = r"[•◦‣⁃∙·▪▫■□●○◆◇►▶➢➤\uf0b7\uf0a7]"
# "+ 1 to hit" is a bonus, not an item.
BULLET = rf"(?:[-*–—]|\+(?!\s+\d)|o(?=\t|  ))\s+|{DOT}\s*"
LIST_MARK = r"(?:\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|\d{1,3}\.)\s+"

_MAX_HEADING_WORDS = 8
_MAX_HEADING_LENGTH = 64
_CLOSED = re.compile(r"""[.!?:…。][)\]"'”“’»\s]*$""")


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


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    left_out: list[str] = field(default_factory=list)
    """Descriptions, for the author, of what was dropped on purpose."""
    unsure_starts: list[int] = field(default_factory=list)
    """Lines that were joined to the one before, though they may start a paragraph."""


@dataclass(frozen=True)
class RawParagraph:
    """A paragraph that has no id yet. Its text is empty where it stands for a heading with no text."""

    text: str
    line: int
    path: tuple[str, ...]
    number: str | None = None
    page: int | None = None

    @property
    def heading(self) -> str:
        return self.path[-1] if self.path else ""


def passages(blocks: Iterable[Block]) -> Iterator[RawParagraph]:
    """Yield the paragraphs with their headings. A heading without text yields an empty one."""
    above: list[Block] = []
    bare: Block | None = None
    for block in blocks:
        path = tuple(heading.text for heading in above)
        if not block.level:
            yield RawParagraph(block.text, block.line, path, block.number, block.page)
            bare = None
        elif block.collapsed:
            yield RawParagraph("", block.line, (*path, block.text), page=block.page)
            bare = None
        else:
            if bare and bare.level >= block.level:
                yield RawParagraph("", bare.line, path, page=bare.page)
            above = [*(heading for heading in above if heading.level < block.level), block]
            bare = block
    if bare:
        yield RawParagraph("", bare.line, tuple(heading.text for heading in above), page=bare.page)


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


def closed(text: str) -> bool:
    """Return whether a line ends as a sentence does."""
    return bool(_CLOSED.search(text[-8:]))


def table_text(rows: Iterable[Sequence[str]]) -> str:
    """Return a table as text. Its bars are fingerprinted, so no value changes its column unnoticed."""
    return "\n".join(" ".join(f"| {' | '.join(row)} |".split()) for row in rows)


def as_text(blocks: Iterable[Block]) -> str:
    """Return the blocks as plain text, with an empty line after each."""
    return "".join(f"{block.number or ''} {block.text}".lstrip() + "\n\n" for block in blocks)
