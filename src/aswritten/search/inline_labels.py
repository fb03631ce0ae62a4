"""Finds what names a part of a paragraph: phrases in bold, and the headings of a table's rows and columns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from aswritten.project.index import Entry
from aswritten.texts.fingerprint import tokens_of
from aswritten.texts.rich_text import is_table

_BOLD = re.compile(r"strong:(\d+)-(\d+)")
_LONGEST = 10
_TOKEN_ROOM = 25
_IN_BOLD, _IN_TABLE = 11, 50


class Label(NamedTuple):
    strength: int
    text: str


def labels_of(entry: Entry, quote: str) -> Iterator[Label]:
    if is_table(quote):
        rows, head = quote.split("\n"), max(1, entry.markup.head_rows)
        cells = (*"".join(rows[:head]).split("|"), *(row.split("|")[1] for row in rows[head:]))
        yield from (Label(_IN_TABLE, cell) for cell in cells)
    elif spans := [(int(a), int(b)) for a, b in _BOLD.findall(entry.markup.spans)]:
        tokens = tokens_of(quote[: _TOKEN_ROOM * max(b for _, b in spans)])
        yield from (Label(_IN_BOLD, " ".join(tokens[a:b])) for a, b in spans if b - a <= _LONGEST)
