"""What every reader makes of its file, and the paragraphs under headings that follow from it."""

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
    """Without markup or bullet. Once a reading is finished: on one line, tables aside, and without number."""
    line: int
    level: int = 0
    """For a heading its depth, from 1; for a paragraph 0."""
    number: str | None = None
    collapsed: bool = False
    """A heading whose content was folded away. What follows it belongs to the section around it."""
    page: int | None = None
    mark: str = ""
    """What made it an item of a list: a bullet, or a count such as `3.`."""
    table: bool = False
    """A whole table, with a line for each row."""
    linked: bool = False
    """Whether it is nothing but a link to another part of the book."""
    bold: bool = False


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    left_out: list[str] = field(default_factory=list)
    """What was dropped on purpose, in words for the author."""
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
    """Every heading ends up in some passage's path, so no word is lost."""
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
    """Whether a line has the shape of a heading."""
    return (
        len(text) <= _MAX_HEADING_LENGTH
        and len(text.split()) <= _MAX_HEADING_WORDS
        and any(map(str.isalpha, text))
        and not text[0].islower()
        and not re.search(r"""[.,;!?…。][)\]"'”“’»]*$""", text)
    )


def closed(text: str) -> bool:
    """Whether a line ends as a sentence does."""
    return bool(_CLOSED.search(text[-8:]))


def table_text(rows: Iterable[Sequence[str]]) -> str:
    """The bars count as wording, so that a value cannot change its column unnoticed."""
    return "\n".join(" ".join(f"| {' | '.join(row)} |".split()) for row in rows)


def as_text(blocks: Iterable[Block]) -> str:
    """The blocks as plain text, with an empty line after each."""
    return "".join(f"{block.number or ''} {block.text}".lstrip() + "\n\n" for block in blocks)
