"""Typesets a Markdown book in two columns, imports the PDF, and holds it against the Markdown's own import.

`python -m benchmarks.typesetting [FIRST_LINE LAST_LINE]` prints the figures for the SRD, or for a part of it.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import typst

from aswritten.texts.blocks import Block, TextRun
from aswritten.texts.fingerprint import fingerprint, tokens_of
from aswritten.texts.readers.formats import Rulebook, read_document
from benchmarks.harness import SHARED, Row

SRD = SHARED / "rulebooks" / "srd51" / "whole.md"

_SETUP = """
#set page(paper: "us-letter", columns: 2, margin: 2cm, numbering: "1",
  header: context text(8pt, query(heading.where(level: 1).before(here())).at(-1, default: heading[]).body))
#set text(9.5pt)
#set par(justify: true)
#set table(stroke: none, inset: 4pt)
#show table: set par(justify: false)
#show table: set text(8pt)
#show heading: it => {
  set text((22pt, 17pt, 13.5pt, 11.5pt, 9.5pt, 9.5pt, 9.5pt).at(it.level - 1))
  it
}
"""


def measure() -> list[Row]:
    if not SRD.exists():
        return []
    blocks = blocks_of(SRD.read_bytes(), "book.md")
    return [row for tags in (True, False) for row in compare(blocks, typeset(blocks, tags=tags), tags=tags)]


def blocks_of(data: bytes, name: str) -> list[Block]:
    return read_document(Rulebook(Path(name), data)).blocks


def typeset(blocks: Sequence[Block], *, tags: bool) -> bytes:
    """Return the PDF. Without `tags`, it says nothing of its structure, as most published PDFs do not."""
    pdf = typst.compile((_SETUP + "\n\n".join(map(_source, blocks))).encode(), ignore_system_fonts=True)
    return pdf if tags else pdf.replace(b"/StructTreeRoot", b"/StructTreeGone")


def _source(block: Block) -> str:
    if block.level:
        return f"#heading(level: {block.level}, {_string(block.text)})"
    if block.table:
        rows = _cells(block)
        width = max(map(len, rows))
        cells = [[_string(cell) for cell in row + [""] * (width - len(row))] for row in rows]
        head = "".join(f"strong({cell})," for row in cells[: block.head_rows] for cell in row)
        body = "".join(f"{cell}," for row in cells[block.head_rows :] for cell in row)
        table = f"table(columns: {width}, {head and f'table.header({head}),'} {body})"
        # What does not fit into a column runs across the page.
        is_wide = width > 6 and len(rows) < 30
        return f'#place(auto, scope: "parent", float: true, {table})' if is_wide else f"#{table}"
    whole = "".join(run.text for run in block.runs).split() == block.text.split()
    text = "".join(map(_run, block.runs if whole else [TextRun(block.text)]))
    return f"{'-' if block.mark == '•' else block.mark} {text}".lstrip()


def _run(run: TextRun) -> str:
    text = _string(re.sub(r"\s", " ", run.text))
    text = f"emph({text})" if run.italic else text
    return f"#strong({text});" if run.bold else f"#{text};"


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _cells(table: Block) -> list[list[str]]:
    return [[cell.strip() for cell in row[1:-1].split("|")] for row in table.text.split("\n")]


def compare(expected: Sequence[Block], pdf: bytes, *, tags: bool) -> list[Row]:
    found, rows = blocks_of(pdf, "book.pdf"), []
    label = f"{'tagged' if tags else 'untagged'} PDF of the SRD"
    for what, target in (("tables", 0.1), ("paragraphs", 0.05), ("headings", 0.05)):
        wanted, got = (
            Counter(key(each) for each in some if kind(each) == what) for some in (expected, found)
        )
        rows.append(
            Row(f"{label}: {what} not read exactly", (wanted - got).total(), wanted.total(), what, target)
        )
    wanted, got = _words(expected), _words(found)
    rows.append(Row(f"{label}: words lost", (wanted - got).total(), wanted.total(), "words", 0.001))
    return [*rows, Row(f"{label}: words added", (got - wanted).total(), wanted.total(), "words", 0.001)]


def kind(block: Block) -> str:
    return "headings" if block.level else "tables" if block.table else "paragraphs"


def key(block: Block) -> str:
    """Return what two readings of a block must share. Empty cells at the end of a row do not count."""
    return fingerprint(re.sub(r"(?m)( \|)+$", " |", block.text))


def _words(blocks: Iterable[Block]) -> Counter[str]:
    return Counter(token for block in blocks for token in tokens_of(block.text) if token[0].isalnum())


if __name__ == "__main__":
    first, last = map(int, sys.argv[1:] or (1, sys.maxsize))
    book = blocks_of(b"".join(SRD.read_bytes().splitlines(True)[first - 1 : last]), "book.md")
    for tagged in (True, False):
        for row in compare(book, typeset(book, tags=tagged), tags=tagged):
            print(f"{row.what}: {row.measured:,} of {row.against:,}")
