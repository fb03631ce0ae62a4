"""Gives a paragraph's verified words their emphasis, links, list mark and table cells.

The index records these as a `Markup`, which counts tokens and holds no word of the text. So it is safe to
commit for a private book, and fits any copy of the text that verifies.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple, cast

from aswritten.light_dataclass import dataclass
from aswritten.texts.fingerprint import TokenStream

SpanKind = Literal["strong", "em", "link", "note"]

_SPAN = re.compile(r"(strong|em|link|note):(\d{1,9})-(\d{1,9})(?:=(\S+))?")


class Span(NamedTuple):
    """A range of a paragraph's tokens. A `note`, the reference to a footnote, is empty."""

    kind: SpanKind
    start: int
    stop: int
    target: str = ""
    """The id, without its book, of the paragraph that a link or a note leads to."""


class Markup(NamedTuple):
    mark: str = ""
    """A list item's bullet or its count, such as `•` or `3.`, or a footnote's label."""
    depth: int = 0
    """How many lists an item lies within, apart from its own."""
    footnote: bool = False
    head_rows: int = 0
    """How many of a table's rows hold the columns' headings."""
    spans: str = ""
    """The spans as `spans_text` writes them. They are parsed only for a paragraph that is shown."""


class Run(NamedTuple):
    text: str
    strong: bool = False
    emphasis: bool = False
    target: str = ""
    """The full id of the paragraph that these words refer to."""
    note: bool = False
    """Whether this refers to the footnote `target`. It then has no text."""


Runs = tuple[Run, ...]


@dataclass(frozen=True)
class RichText:
    markup: Markup
    runs: Runs = ()
    """The text of a paragraph that is no table."""
    rows: tuple[tuple[Runs, ...], ...] = ()
    """A table's cells. All rows have the same length."""

    @property
    def emphasised(self) -> list[str]:
        """The phrases in bold or italics, outside tables."""
        return [run.text for run in self.runs if (run.strong or run.emphasis) and run.text.strip()]

    @property
    def table_headings(self) -> list[str]:
        cells = (cell for row in self.rows[: self.markup.head_rows] for cell in row)
        return list(dict.fromkeys(filter(None, map(plain, cells))))

    @property
    def references(self) -> list[Run]:
        """The cross-references, each with its words and its target."""
        runs = (*self.runs, *(run for row in self.rows for cell in row for run in cell))
        return [run for run in runs if run.target and not run.note]


def plain(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)


def spans_text(spans: Iterable[Span]) -> str:
    return " ".join(f"{kind}:{start}-{stop}{target and '='}{target}" for kind, start, stop, target in spans)


def parse_spans(text: str) -> list[Span]:
    return [Span(cast(SpanKind, kind), int(a), int(b), target) for kind, a, b, target in _SPAN.findall(text)]


def is_table(text: str) -> bool:
    return text.startswith("|") and all(row[:1] == row[-1:] == "|" for row in text.split("\n"))


def rich_text(text: str, markup: Markup, book: str) -> RichText:
    """Apply the markup to the words of a paragraph of this book."""
    spans = list(_in_characters(parse_spans(markup.spans), text, book)) if markup.spans else []
    if not is_table(text):
        return RichText(markup, _runs(text, 0, len(text), spans))
    rows = []
    for row in re.finditer(".+", text):
        within = [span for span in spans if span.start <= row.end() and span.stop >= row.start()]
        bars = [row.start() + bar.start() for bar in re.finditer(r"(?<!\\)\|", row[0])]
        rows.append([_cell(text, a + 1, b, within) for a, b in pairwise(bars)])
    width = max(map(len, rows))
    return RichText(markup, rows=tuple((*row, *[()] * (width - len(row))) for row in rows))


def _in_characters(spans: list[Span], text: str, book: str) -> Iterator[Span]:
    tokens = TokenStream(text)
    for kind, start, stop, target in spans:
        if 0 < stop <= len(tokens.ends) and start <= stop:
            end = tokens.ends[stop - 1]
            yield Span(
                kind, tokens.starts[start] if start < stop else end, end, target and f"{book}:{target}"
            )


def _cell(text: str, start: int, stop: int, spans: list[Span]) -> Runs:
    words = text[start:stop]
    start += len(words) - len(words.lstrip())
    runs = _runs(text, start, start + len(words.strip()), spans)
    return tuple(run._replace(text=run.text.replace("\\|", "|")) for run in runs)


def _runs(text: str, start: int, stop: int, spans: list[Span]) -> Runs:
    edges = {
        start,
        stop,
        *(edge for span in spans for edge in (span.start, span.stop) if start < edge < stop),
    }
    runs = []
    for a, b in pairwise(sorted(edges)):
        over = {span.kind: span.target for span in spans if span.start <= a and b <= span.stop}
        runs.append(Run(text[a:b], "strong" in over, "em" in over, over.get("link", "")))
        runs += (Run("", target=each.target, note=True) for each in spans if each[:3] == ("note", b, b))
    return tuple(runs)
