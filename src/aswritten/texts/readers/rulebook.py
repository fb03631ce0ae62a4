"""A rulebook's file, or its files in order, and how to tell their format and decode them."""

import re
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Literal

from aswritten.light_dataclass import dataclass
from aswritten.texts.blocks import NEWEST_READER, with_visible_dashes
from aswritten.texts.decoding import Decoded, decode, read_bytes
from aswritten.texts.size_limits import MAX_FILE_BYTES, MAX_LINES, MAX_TEXT_BYTES, too_large, too_many

Format = Literal["plain text", "Markdown", "HTML", "DOCX", "PDF"]

BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".myst"), "Markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "HTML"),
    ".docx": "DOCX",
    ".pdf": "PDF",
}


@dataclass(frozen=True)
class Rulebook:
    """A rulebook's file, with what is needed to decode it."""

    path: Path
    data: bytes
    language: str = "en"
    encoding: str | None = None
    """The encoding that the author named, if any."""
    version: int = NEWEST_READER
    files: tuple[tuple[str, bytes], ...] = ()
    """The names and contents of the files, if the book has several. `path` is then their folder."""
    left_out: tuple[str, ...] = ()
    """Descriptions of what the folder holds besides."""

    @cached_property
    def parts(self) -> dict[str, "Rulebook"]:
        """Each file by its name. A book of one file is its own part, and needs no name."""
        settings = self.language, self.encoding, self.version
        return {name: Rulebook(self.path / name, data, *settings) for name, data in self.files} or {"": self}

    @cached_property
    def format(self) -> Format:
        return self.parts[self.files[0][0]].format if self.files else _format_of(self.data, self.path)

    @property
    def is_text(self) -> bool:
        """Whether this is one file that can be read as typed."""
        return not self.files and self.format not in ("DOCX", "PDF")

    @cached_property
    def decoded(self) -> Decoded:
        if len(self.data) > MAX_TEXT_BYTES:
            raise too_large(self.path, "The text", MAX_TEXT_BYTES)
        return decode(self.data, self.path, self.language, self.encoding)

    @cached_property
    def text(self) -> str:
        """The content as typed, with a line feed for each kind of line end and no terminal colours."""
        text = self.decoded.text
        # Unicode has line ends of its own. Among ordinary ones, U+0085 is more likely a garbled ellipsis.
        text = text if "\n" in text else text.replace("\x85", "\n")
        text = text.replace("\u2028", "\n").replace("\u2029", "\n\n")
        if text.count("\n") > MAX_LINES:
            raise too_many(self.path, "lines", MAX_LINES)
        text = re.sub("\x1b\\[[0-9;]*m", "", text)
        return with_visible_dashes(text) if self.version > 1 and self.format == "plain text" else text


def read_rulebook(path: Path, language: str, encoding: str | None = None) -> Rulebook:
    """Read a file. Only PDF and DOCX, which are mostly pictures, may be larger than a text."""
    return Rulebook(
        path, read_bytes(path, MAX_TEXT_BYTES if holds_text(path) else MAX_FILE_BYTES), language, encoding
    )


def holds_text(path: Path) -> bool:
    try:
        with path.open("rb") if path.is_file() else BytesIO() as stream:
            start = stream.read(1024)
    except OSError:
        start = b""
    return Rulebook(path, start).is_text


def _format_of(data: bytes, path: Path) -> Format:
    """Tell the format by the content first, since a file may have any name."""
    if data.startswith(b"PK\x03\x04"):
        return "DOCX"
    if re.search(rb"(?m)^%PDF-\d", data[:1024]):
        return "PDF"
    start = data[:200_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    named = BY_SUFFIX.get(path.suffix.lower())
    if re.match(rb"(?i)<(?:!doctype html|html|\?xml)", start):
        return "HTML"
    if named:
        return named
    if re.match(rb"(?i)<(?:h[1-6]|p|div|body|head|meta)[ >]", start):
        return "HTML"
    return "Markdown" if len(re.findall(rb"(?<![^\r\n])#{1,6} \S", start)) > 1 else "plain text"
