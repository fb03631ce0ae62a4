"""Wraps inert text to the terminal's width."""

import re
import shlex
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import TextIO

from aswritten.cli.terminal import Style, inert, styled, write

_WIDEST, _NARROWEST = 100, 30
_GLUE = "\0"
"""Holds a place where a line must not break. Inert text cannot contain it."""
_IN_ASCII = str.maketrans(
    {"→": "->", "•": "-", "≈": "~", "≤": "<=", "≥": ">=", "≠": "!=", "∈": "in", "∉": "not in"}
)
_NO_BREAK = re.compile(r"(?<=[«•→]) | (?=[:;?!»%])|(?<=\d) (?=[cm]?m\b)")


class Screen:
    def __init__(self, stream: TextIO | None = None) -> None:
        self.stream = stream or sys.stdout
        self.has_unicode = (self.stream.encoding or "").lower().startswith("utf")
        self.width = max(_NARROWEST, min(_WIDEST, shutil.get_terminal_size().columns))

    def gap(self) -> None:
        write("", self.stream)

    def line(self, text: str, *, indent: int = 0, hang: int = 0, style: Style | None = None) -> None:
        for line in self.wrapped(text, indent=indent, hang=hang):
            self.exactly(line, style)

    def wrapped(self, text: str, *, indent: int, hang: int) -> list[str]:
        """Wrap a paragraph. Its own line breaks are dropped, so that a label cannot fake a line."""
        lines = textwrap.wrap(
            _NO_BREAK.sub(_GLUE, one_line(text)),
            self.width,
            initial_indent=" " * indent,
            subsequent_indent=" " * (indent + hang),
            break_long_words=False,
            break_on_hyphens=False,
        )
        return [line.replace(_GLUE, " ") for line in lines]

    def exactly(self, line: str, style: Style | None = None) -> None:
        self.styled([(line, style)])

    def styled(self, pieces: Sequence[tuple[str, Style | None]]) -> None:
        """Print one line, each piece in its own style."""
        table = {} if self.has_unicode else _IN_ASCII
        write(
            "".join(styled(text.translate(table), style, self.stream) for text, style in pieces), self.stream
        )

    def command(self, words: Sequence[str], *, indent: int) -> None:
        """Print a command, wrapped with backslashes so that it can still be pasted into a shell."""
        line = " " * (indent - 1)
        for word in map(_quoted, words):
            if line.strip() and len(f"{line} {word} \\") > self.width:
                self.exactly(f"{line} \\", "green")
                line = " " * (indent + 1)
            line += f" {word}"
        self.exactly(line, "green")


def one_line(text: str) -> str:
    return inert(re.sub("[ \t\n\u2028\u2029]+", " ", text).strip())


def _quoted(word: str) -> str:
    name, equals, value = one_line(word).partition("=")
    return equals.join(
        part if re.fullmatch(r"[\w.+/-]*", part) else shlex.quote(part) for part in (name, value)
    )
