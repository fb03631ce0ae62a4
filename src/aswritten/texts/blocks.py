"""What every reader makes of its file, and the paragraphs under headings that follow from it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

BULLET = r"(?:[-*+–—]|o(?=\t|  ))\s+|[•◦‣⁃∙·▪▫■□●○◆◇►▶➢➤\uf0b7\uf0a7]\s*"
LIST_MARK = r"(?:\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|\d{1,3}\.)\s+"
RULE_NUMBER = r"(?:§\s*)?(?P<number>[A-Z]?\d{1,4}(?:\.\d{1,4})+[a-z]?)(?:[.):]?(?:\s+|$)|\.(?=[^\W\d]))"


@dataclass(frozen=True)
class Block:
    text: str
    """On one line, without markup, bullet or rule number."""
    line: int
    level: int = 0
    """For a heading its depth, from 1; for a paragraph 0."""
    number: str | None = None
    collapsed: bool = False
    """A heading whose content was folded away. What follows it belongs to the section around it."""
    page: int | None = None


@dataclass(frozen=True)
class Passage:
    """A paragraph that has no id yet. Its text is empty where it stands for a heading with no text."""

    text: str
    line: int
    path: tuple[str, ...]
    number: str | None = None
    page: int | None = None

    @property
    def heading(self) -> str:
        return self.path[-1] if self.path else ""


def passages(blocks: Iterable[Block]) -> Iterator[Passage]:
    """Every heading ends up in some passage's path, so no word is lost."""
    above: list[Block] = []
    bare: Block | None = None
    for block in blocks:
        path = tuple(heading.text for heading in above)
        if not block.level:
            yield Passage(block.text, block.line, path, block.number, block.page)
            bare = None
        elif block.collapsed:
            yield Passage("", block.line, (*path, block.text), page=block.page)
            bare = None
        else:
            if bare and bare.level >= block.level:
                yield Passage("", bare.line, path, page=bare.page)
            above = [*(heading for heading in above if heading.level < block.level), block]
            bare = block
    if bare:
        yield Passage("", bare.line, tuple(heading.text for heading in above), page=bare.page)


def heading_text(text: str) -> str:
    return re.sub(r"\s?:$", "", text) or text
