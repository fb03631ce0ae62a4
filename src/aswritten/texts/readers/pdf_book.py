"""Reads a PDF's pages into a document: lines first, then margins, footnotes, tables and paragraphs."""

import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from aswritten.texts.blocks import Block, Document, describe_places
from aswritten.texts.fingerprint import compounds
from aswritten.texts.readers import page_furniture
from aswritten.texts.readers.pdf_layout import Body, PdfLine, blocks_of_lines, contents_among
from aswritten.texts.readers.pdf_lines import Piece, line_of, pieces_of
from aswritten.texts.readers.pdf_margins import footnotes, running_lines
from aswritten.texts.readers.pdf_tables import LONE_ROW, blocks_of, find_tables
from aswritten.texts.readers.pdf_words import PdfPage

Rows = list[list[Piece]]


def read_book(pages: list[PdfPage], path: Path) -> Document:
    document = Document()
    rows = [row for page in pages for row in pieces_of(page) if any(piece.text for piece in row)]
    lines = [line_of(row) for row in rows]
    if not lines:
        return document
    body = Body.measure([line for line in lines if len(line.cells) == 1] or lines)
    if running := running_lines(lines, body):
        document.left_out.append(page_furniture.describe_running([lines[at].text for at in sorted(running)]))
    kept = [at for at in range(len(lines)) if at not in running]
    dropped = contents_among([lines[at] for at in kept], document.left_out)
    made = {id(rows[at]): lines[at] for at in kept}
    rows = [rows[at] for position, at in enumerate(kept) if position not in dropped]
    rows, notes = _without_footnotes(rows, body, made)
    document.blocks = [*blocks_of_lines(_with_tables(rows, body, made, path), body), *notes]
    for what in sorted({each for page in pages for each in page.left_out}):
        places = [page.number for page in pages if what in page.left_out]
        document.left_out.append(describe_places(what, "page", places))
    return document


def _without_footnotes(rows: Rows, body: Body, made: dict[int, PdfLine]) -> tuple[Rows, list[Block]]:
    """Take out the footnotes, and turn their marks in the lines `made` of the other rows into references."""
    found = footnotes(rows, body)
    notes: list[Block] = []
    anchors: dict[int, dict[str, str]] = {}
    for at, (label, starts) in found.items():
        row = rows[at]
        if starts:
            rest = [replace(row[0], words=row[0].words[1:])] if row[0].words[1:] else []
            line = line_of([*rest, *row[1:]])
            anchor = anchors.setdefault(line.page, {}).setdefault(label, f"note{at}")
            notes.append(Block(line.text, 1, page=line.page, footnote=anchor, runs=line.runs))
        else:
            line = made[id(row)]
            notes[-1] = replace(
                notes[-1], text=f"{notes[-1].text}\n{line.text}", runs=notes[-1].runs + line.runs
            )
    rows = [row for at, row in enumerate(rows) if at not in found]
    made.update((id(row), line_of(row, own)) for row in rows if (own := anchors.get(row[0].page.number)))
    return rows, notes


def _with_tables(rows: Rows, body: Body, made: dict[int, PdfLine], path: Path) -> list[PdfLine]:
    """Return the lines, with one line in the place of each table."""
    pieces = [piece for row in rows for piece in row if piece.text]
    row_of = {piece: row for row in rows for piece in row}
    hyphenated = compounds("\n".join(line.text for line in made.values() if "-" in line.text))
    lines: list[PdfLine] = []
    lone: set[Piece] = set()

    def add_text(some: list[Piece]) -> None:
        for key, group in groupby(some, lambda piece: id(row_of[piece])):
            own = list(group)
            line = made[key] if len(own) == len(row_of[own[0]]) else line_of(own)
            # Two columns of prose run together where a file draws them line by line.
            in_columns = lone.intersection(own) or sum(len(piece.words) > 4 for piece in own) > 1
            lines.append(replace(line, doubt=LONE_ROW) if in_columns else line)

    done = 0
    for table in find_tables(pieces, body):
        if len(table.rows) > 1 and table.start >= done:
            add_text(pieces[done : table.start])
            first = line_of([pieces[table.start]])
            lines.append(replace(first, row=True, table=tuple(blocks_of(table, path, hyphenated))))
            done = table.stop
        elif sum(bool(re.search(r"\d", piece.text)) for piece in pieces[table.start : table.stop]) > 1:
            lone.add(pieces[table.start])
    add_text(pieces[done:])
    return lines
