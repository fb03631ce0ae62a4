"""Turns a book of any format into blocks. Each reader is imported only when it is needed.

A text is verified with the version of the readers that imported it, so what a version reads never changes.
A later version adds steps, each behind a test of `version`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from aswritten.problems import Place, refusal
from aswritten.runtime.progress import tracked
from aswritten.texts.blocks import Block, Document, doubted, with_visible_dashes
from aswritten.texts.fingerprint import compounds, tidy, unwrap
from aswritten.texts.footnotes import with_footnotes_in_place, with_typed_marks_doubted
from aswritten.texts.numbering import numbered
from aswritten.texts.readers import page_furniture
from aswritten.texts.readers.foreign import refuse_foreign
from aswritten.texts.readers.rulebook import Format, Rulebook, read_rulebook
from aswritten.texts.size_limits import MAX_LINES, MAX_PARAGRAPHS, SPLIT_THE_BOOK, Tally, too_deep, too_many

__all__ = ["Format", "Rulebook", "read_document", "read_rulebook"]

_STYLED = ("Markdown", "HTML", "DOCX")
_HEADLESS = "A file starts with no heading, so its text stands under the last heading of the file before"


def read_document(rulebook: Rulebook, format: Format | None = None) -> Document:
    """Read the book's headings and paragraphs, in the given format or else in each file's own."""
    path, version, tally = rulebook.path, rulebook.version, Tally(rulebook.path)
    formats = {name: (None if name else format) or part.format for name, part in rulebook.parts.items()}
    for name, part in rulebook.parts.items():
        refuse_foreign(part)
        _count_roughly(part, formats[name], tally)
    document = Document(left_out=list(rulebook.left_out))
    for name, part in tracked(rulebook.parts.items(), f"Reading {path.name}"):
        _append(document, _read_part(part, formats[name], tally), name, formats[name])
        if len(document.blocks) > MAX_PARAGRAPHS:
            raise too_many(path, "paragraphs", MAX_PARAGRAPHS)
    blocks = document.blocks
    if all(each in _STYLED for each in formats.values()):
        from aswritten.texts.readers.styled import with_bold_headings

        for run in reversed(page_furniture.contents(blocks, version)):
            document.left_out.append(page_furniture.describe_contents(blocks, run))
            del blocks[run.start : run.stop]
        blocks = with_bold_headings(blocks, version)
    blocks = list(_with_headless_files_doubted(blocks)) if rulebook.files else blocks
    hyphenated = (
        compounds("\n".join(block.text for block in blocks))
        if any("-\n" in each.text for each in blocks)
        else ()
    )
    blocks = [
        each if each.table else _with_text(each, tidy(unwrap(each.text, hyphenated)))
        for each in numbered(blocks, version)
    ]
    if not any(character.isalnum() for block in blocks for character in block.text):
        what = "The files hold" if rulebook.files else "The file holds"
        raise refusal(f"{what} no text.", "Check that it is the right file, and saved.", Place(path))
    document.blocks = _with_lines_of_copy(
        blocks, {name for name in formats if formats[name] in ("DOCX", "PDF")}
    )
    return document


def _count_roughly(part: Rulebook, format: Format, tally: Tally) -> None:
    """Refuse at once what would take the readers minutes."""
    if part.data and format not in ("DOCX", "PDF"):
        tally.count("lines", part.text.count("\n"), MAX_LINES)
        pattern, each = (r"(?i)<(?:p|li|tr|h\d)\b", 2) if format == "HTML" else (r"\n\n\S|\n *[-*+•#]+ ", 1)
        starts = sum(1 for _ in islice(re.finditer(pattern, part.text), 2 * MAX_PARAGRAPHS + 2))
        tally.count("paragraphs", starts // each, MAX_PARAGRAPHS)


def _read_part(part: Rulebook, format: Format, tally: Tally) -> Document:
    try:
        document = _read(part, format, tally) if part.data else Document()
    except RecursionError:
        raise too_deep(part.path) from None
    except MemoryError:
        cause = "Reading the file takes more memory than there is."
        raise refusal(cause, SPLIT_THE_BOOK, Place(part.path)) from None
    if part.version > 1 and format in _STYLED and any(each.spaced for each in document.blocks):
        from aswritten.texts.readers.plain_tables import with_typed_tables

        document.blocks = list(with_typed_tables(document.blocks, part.version, fixed=format != "DOCX"))
    blocks: list[Block] = []
    homeless: tuple[str, ...] = ()
    for block in document.blocks:
        if text := tidy(with_visible_dashes(block.text) if part.version > 1 else block.text).strip():
            blocks.append(
                _with_text(replace(block, doubts=homeless + block.doubts) if homeless else block, text)
            )
        homeless = () if text else homeless + block.doubts
    if homeless and blocks:
        blocks[-1] = replace(blocks[-1], doubts=blocks[-1].doubts + homeless)
    document.blocks = with_footnotes_in_place(blocks if format == "PDF" else with_typed_marks_doubted(blocks))
    return document


def _read(part: Rulebook, format: Format, tally: Tally) -> Document:
    if format == "PDF":
        from aswritten.texts.readers.pdf import read_pdf

        return read_pdf(part.data, part.path, part.version, tally)
    if format == "DOCX":
        from aswritten.texts.readers.docx import read_docx

        return read_docx(part, tally)
    if format == "HTML":
        from aswritten.texts.readers.html import read_html

        return read_html(part.text, part.path, part.version)
    if format == "Markdown":
        from aswritten.texts.readers.markdown import read_markdown

        return read_markdown(part.text, part.path, part.version)
    from aswritten.texts.readers.plain import read_plain

    return read_plain(part.text, part.version)


def _append(book: Document, part: Document, name: str, format: Format) -> None:
    blocks = part.blocks
    # Site generators take a chapter's heading from its front matter.
    if name and format == "Markdown" and part.title and not (blocks and blocks[0].level == 1):
        blocks = [Block(part.title, 1, level=1), *blocks]
    book.title = "" if name else part.title
    book.blocks += (replace(each, file=name) for each in blocks) if name else blocks
    book.left_out += (f"{each} in {name}" if name else each for each in part.left_out)
    book.doubts += (each._replace(file=name) for each in part.doubts)
    book.unsure_starts += ((name, line) for _, line in part.unsure_starts)


def _with_headless_files_doubted(blocks: list[Block]) -> Iterator[Block]:
    file, headed = "", False
    for block in blocks:
        yield doubted(block, _HEADLESS) if headed and block.file != file and not block.level else block
        file, headed = block.file, headed or bool(block.level)


def _with_text(block: Block, text: str) -> Block:
    return block if text == block.text else replace(block, text=text)


def _with_lines_of_copy(blocks: list[Block], files: set[str]) -> list[Block]:
    """Number the blocks of these files by their lines in `as_text`, since DOCX and PDF have no lines."""
    line = 1
    for position, block in enumerate(blocks if files else ()):
        if block.file in files:
            blocks[position] = replace(block, line=line)
        line += block.text.count("\n") + 2
    return blocks
