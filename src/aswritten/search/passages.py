"""Cuts the books' English texts into passages that are short enough for a sentence model."""

import math
import re
from collections.abc import Iterator

from aswritten.project.books import Book, Paragraph
from aswritten.project.catalogue import Catalogue
from aswritten.texts.language_tags import primary_language
from aswritten.texts.rich_text import is_table

_WORDS = 60
_HEADINGS = 2


def english_passages(catalogue: Catalogue) -> list[tuple[int, str]]:
    """Return each passage, with its nearest headings, after its paragraph's number in the search index."""
    paragraphs = ((book, each) for book in catalogue.books.values() for each in book.paragraphs.values())
    return [
        (number, f"{_headings(book, paragraph)}: {piece}")
        for number, (book, paragraph) in enumerate(paragraphs)
        for language, text in _wordings(book, paragraph, catalogue.quotes.get(paragraph.id))
        if text and _is_english(language)
        for piece in (_rows(text) if is_table(text) else _sentences(text))
    ]


def _is_english(language: str) -> bool:
    return primary_language(language) == "en"


def _wordings(book: Book, paragraph: Paragraph, quote: str | None) -> Iterator[tuple[str, str | None]]:
    yield book.language, quote
    yield from ((language, book.official_text(paragraph.id, language)) for language in book.official)
    amendments = (each.text for each in book.amendments.values() if paragraph.id in each.paragraphs)
    for words in (paragraph.restatement, *paragraph.notes, *amendments):
        yield from words.by_language.items()


def _headings(book: Book, paragraph: Paragraph) -> str:
    # A chapter's name says little about one of its sections.
    path = paragraph.entry.path[1:][-_HEADINGS:] or paragraph.entry.path
    if _is_english(book.language):
        return ", ".join(path)
    labels = (book.labels.get(("headings", each)) for each in path)
    return ", ".join(filter(None, (each.get("en") for each in labels if each)))


def _rows(table: str) -> list[str]:
    head, *rows = ([cell.strip() for cell in row.strip("|").split("|")] for row in table.split("\n"))
    return ["; ".join(f"{name} {cell}" for name, cell in zip(head, row) if cell) for row in rows] or [table]


def _sentences(text: str) -> list[str]:
    """Return runs of whole sentences, of about equal length."""
    if (count := math.ceil(len(text.split()) / _WORDS)) < 2:
        return [text]
    pieces: dict[int, list[str]] = {}
    start = 0
    for sentence in re.split(r"(?<=[.!?])\s+", text):
        pieces.setdefault(int((start + len(sentence) / 2) * count / len(text)), []).append(sentence)
        start += len(sentence) + 1
    return list(map(" ".join, pieces.values()))
