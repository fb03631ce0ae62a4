"""Sets the size limits for rulebooks. A thousand pages are about 4 MB of text and 20,000 paragraphs."""

from collections import Counter
from pathlib import Path

from aswritten.problems import Place, Refusal, refusal

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 300 * MEGABYTE
"""This applies to PDF and DOCX, which are mostly pictures."""
MAX_TEXT_BYTES = 32 * MEGABYTE
MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_UNPACKED_FILE_BYTES = 1_000 * MEGABYTE
MAX_LINES = 1_000_000
MAX_PARAGRAPHS = 100_000
MAX_CELLS = 1_000_000
MAX_FILES = 2_000
MAX_PAGES = 5_000
MAX_NESTING = 100

SPLIT_THE_BOOK = "Split it, and import each part as a book of its own."


def too_large(path: Path, what: str, limit: int) -> Refusal:
    return refusal(f"{what} is larger than the limit of {limit // MEGABYTE} MB.", SPLIT_THE_BOOK, Place(path))


def too_many(path: Path, what: str, limit: int) -> Refusal:
    subject = "The book" if path.is_dir() else "The file"
    return refusal(f"{subject} has more {what} than the limit of {limit:,}.", SPLIT_THE_BOOK, Place(path))


class Tally:
    """Adds up what a book's files take, so that each limit holds for them together."""

    def __init__(self, path: Path) -> None:
        self._path, self._sums = path, Counter[str]()

    def count(self, what: str, amount: int, limit: int) -> None:
        self._sums[what] += amount
        if self._sums[what] > limit:
            raise too_many(self._path, what, limit)

    def weigh(self, what: str, size: int, limit: int) -> None:
        self._sums[what] += size
        if self._sums[what] > limit:
            raise too_large(self._path, what, limit)


def too_deep(path: Path, line: int = 1) -> Refusal:
    return refusal(
        f"Lists, quotations or tags nest deeper than the limit of {MAX_NESTING} levels.",
        "Flatten them, or save the rulebook as plain text.",
        Place(path, line),
    )
