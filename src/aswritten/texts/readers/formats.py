"""Turns a file of any format into blocks. Each reader is imported only when it is needed."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Literal

from aswritten.problems import Place, refusal
from aswritten.texts.blocks import Block, Document
from aswritten.texts.decoding import Decoded, decode, read_bytes
from aswritten.texts.fingerprint import compounds, tidy, unwrap
from aswritten.texts.numbering import numbered
from aswritten.texts.readers import page_furniture
from aswritten.texts.size_limits import (
    MAX_FILE_BYTES,
    MAX_LINES,
    MAX_PARAGRAPHS,
    MAX_TEXT_BYTES,
    SPLIT_THE_BOOK,
    too_large,
    too_many,
)

Format = Literal["plain text", "Markdown", "HTML", "DOCX", "PDF"]

_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".myst"), "Markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "HTML"),
    ".docx": "DOCX",
    ".pdf": "PDF",
}
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": (
        "This is an old Word file, or one that is encrypted with a password.",
        "Open it, remove any password, and save it as DOCX.",
    ),
    b"{\\rtf": ("This is an RTF file.", "Open it in a word processor and save it as DOCX."),
}


@dataclass(frozen=True)
class Rulebook:
    """A rulebook's file, with what is needed to decode it."""

    path: Path
    data: bytes
    language: str = "en"
    encoding: str | None = None
    """The encoding that the author named, if any."""

    @cached_property
    def format(self) -> Format:
        return _format_of(self.data, self.path)

    @property
    def is_text(self) -> bool:
        return self.format not in ("DOCX", "PDF")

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
        return re.sub("\x1b\\[[0-9;]*m", "", text)


def read_rulebook(path: Path, language: str, encoding: str | None = None) -> Rulebook:
    """Read a file. Only PDF and DOCX, which are mostly pictures, may be larger than a text."""
    try:
        with path.open("rb") if path.is_file() else BytesIO() as stream:
            start = stream.read(1024)
    except OSError:
        start = b""
    limit = MAX_TEXT_BYTES if Rulebook(path, start).is_text else MAX_FILE_BYTES
    return Rulebook(path, read_bytes(path, limit), language, encoding)


def _format_of(data: bytes, path: Path) -> Format:
    """Tell the format by the content first, since a file may have any name."""
    if data.startswith(b"PK\x03\x04"):
        return "DOCX"
    if re.search(rb"(?m)^%PDF-\d", data[:1024]):
        return "PDF"
    start = data[:200_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    named = _BY_SUFFIX.get(path.suffix.lower())
    if re.match(rb"(?i)<(?:!doctype html|html|\?xml)", start):
        return "HTML"
    if named:
        return named
    if re.match(rb"(?i)<(?:h[1-6]|p|div|body|head|meta)[ >]", start):
        return "HTML"
    return "Markdown" if len(re.findall(rb"(?<![^\r\n])#{1,6} \S", start)) > 1 else "plain text"


def read_document(rulebook: Rulebook, format: Format | None = None) -> Document:
    """Read the file's headings and paragraphs, in the given format or else in its own."""
    data, path, format = rulebook.data, rulebook.path, format or rulebook.format
    for start, (cause, remedy) in _FOREIGN.items():
        if data.startswith(start):
            raise refusal(cause, remedy, Place(path))
    try:
        document = _read(rulebook, format) if data else Document()
    except MemoryError:
        raise refusal(
            "Reading the file takes more memory than there is.", SPLIT_THE_BOOK, Place(path)
        ) from None
    blocks = [replace(each, text=text) for each in document.blocks if (text := tidy(each.text).strip())]
    if len(blocks) > MAX_PARAGRAPHS:
        raise too_many(path, "paragraphs", MAX_PARAGRAPHS)
    if format in ("Markdown", "HTML", "DOCX"):
        from aswritten.texts.readers.styled import with_bold_headings

        for run in reversed(page_furniture.contents(blocks)):
            document.left_out.append(page_furniture.describe_contents(blocks, run))
            del blocks[run.start : run.stop]
        blocks = with_bold_headings(blocks)
    hyphenated = (
        compounds("\n".join(block.text for block in blocks))
        if any("-\n" in each.text for each in blocks)
        else ()
    )
    blocks = [
        each if each.table else replace(each, text=tidy(unwrap(each.text, hyphenated)))
        for each in numbered(blocks)
    ]
    if not any(character.isalnum() for block in blocks for character in block.text):
        raise refusal("The file holds no text.", "Check that it is the right file, and saved.", Place(path))
    document.blocks = _with_lines_of_copy(blocks) if format in ("DOCX", "PDF") else blocks
    return document


def _read(rulebook: Rulebook, format: Format) -> Document:
    data, path = rulebook.data, rulebook.path
    if format == "PDF":
        from aswritten.texts.readers.pdf import read_pdf

        return read_pdf(data, path)
    if format == "DOCX":
        from aswritten.texts.readers.docx import read_docx

        return read_docx(data, path)
    text = rulebook.text
    # A rough count refuses at once what would take the readers minutes.
    starts = re.finditer(r"(?i)<(?:p|li|tr|h\d)\b" if format == "HTML" else r"\n\n\S|\n *[-*+•#]+ ", text)
    if next(islice(starts, MAX_PARAGRAPHS * (2 if format == "HTML" else 1), None), None):
        raise too_many(path, "paragraphs", MAX_PARAGRAPHS)
    if format == "HTML":
        from aswritten.texts.readers.html import read_html

        return read_html(text, path)
    if format == "Markdown":
        from aswritten.texts.readers.markdown import read_markdown

        return read_markdown(text, path)
    from aswritten.texts.readers.plain import read_plain

    return read_plain(text)


def _with_lines_of_copy(blocks: list[Block]) -> list[Block]:
    """Number the blocks by their lines in `as_text`, since DOCX and PDF have no lines of their own."""
    line = 1
    for position, block in enumerate(blocks):
        blocks[position] = replace(block, line=line)
        line += block.text.count("\n") + 2
    return blocks
