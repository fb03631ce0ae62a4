"""The blocks that an explanation consists of. They are all that a renderer knows of an answer."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from aswritten.texts.rich_text import Run

Tone = Literal["strong", "firm", "doubtful", "alarming", "aside"]


class Sentence(NamedTuple):
    text: str
    tone: Tone | None = None
    indent: int = 0
    kind: Literal["gap", "headline", "text", "item", "quote", "source", "gist"] = "text"
    """An `item` is an entry of a list, and a `gist` may be cut short to fit on one line."""
    marker: str = ""
    """A bullet or a number, with its space."""
    link: str | None = None
    runs: Sequence[Run] = ()
    """A quote's text once more, with its emphasis."""


class Table(NamedTuple):
    rows: Sequence[Sequence[str]]
    head_rows: int
    indent: int


class Command(NamedTuple):
    words: Sequence[str]
    indent: int


class Bar(NamedTuple):
    label: str
    probability: Fraction
    fraction: str
    """It is empty where the fractions are too long to read."""
    percent: str
    at_least: str = ""


class Chart(NamedTuple):
    bars: Sequence[Bar]
    heads: tuple[str, str] | None = None
    """The words for `percent` and `at_least`, if the bars have both."""


Blocks = Iterator[Sentence | Table | Command | Chart]
GAP = Sentence("", kind="gap")


def items(texts: Iterable[str], tone: Tone | None = None, indent: int = 0, marker: str = "") -> Blocks:
    return (Sentence(text, tone, indent, "item", marker) for text in texts)
