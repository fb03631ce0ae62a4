"""Reads DOCX from its XML, since python-docx passes over text boxes, tracked changes, notes and numbering."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from aswritten.problems import Place, refusal
from aswritten.texts.blocks import SIGNS, Block, Document, TextRun, describe_places, shortened
from aswritten.texts.numbering import leading_number
from aswritten.texts.readers.docx_changes import accept_changes, is_deleted
from aswritten.texts.readers.docx_numbering import Label, Numbering
from aswritten.texts.readers.docx_package import unpack
from aswritten.texts.readers.docx_runs import UNSEEN, RunReader
from aswritten.texts.readers.docx_styles import Styles, switched_on, value
from aswritten.texts.readers.rulebook import Rulebook
from aswritten.texts.readers.styled import blocks_of_runs, spelt_out
from aswritten.texts.readers.table_grid import Row, blocks_of_table
from aswritten.texts.size_limits import MAX_CELLS, Tally, too_many

_INSERTED = "Another document is embedded here, which is not read; saving the file in Word merges it"


def read_docx(rulebook: Rulebook, tally: Tally) -> Document:
    parts = unpack(rulebook.data, rulebook.path, tally)
    reader = _DocxReader(parts, rulebook)
    blocks = reader.blocks(parts["document"])
    if not any(block.text for block in blocks) and parts["document"].find(".//blip") is not None:
        remedy = "Run text recognition (OCR) on them first."
        raise refusal("The file holds pictures, but no text.", remedy, Place(rulebook.path))
    left_out = ["a contents list"] * reader.has_contents
    if reader.dropped:
        left_out.append(describe_places("struck-out or hidden text", "", reader.dropped))
    if reader.pictures:
        left_out.append(describe_places("pictures", "", reader.pictures))
    if parts["document"].find(".//delText") is not None or parts["document"].find(".//moveFrom") is not None:
        left_out.append("what tracked changes delete")
    return Document(blocks, left_out=left_out)


class _DocxReader:
    def __init__(self, parts: dict[str, Element], rulebook: Rulebook) -> None:
        self.has_contents = False
        self.dropped: list[str] = []
        self.pictures: list[str] = []
        self._last_words = ""
        self._path, self._version = rulebook.path, rulebook.version
        self._styles = Styles(parts.get("styles"), self._version)
        self._numbering = Numbering(parts.get("numbering"), self._styles, rulebook.language, self._version)
        self._anchors: list[str] = []
        self._cells = 0
        if self._version > 1:
            for name in parts.keys() - {"styles", "numbering"}:
                accept_changes(parts[name], self._styles)
        notes = {
            (f"{kind}Reference", note.get("id")): note
            for kind in ("footnote", "endnote")
            for note in parts.get(f"{kind}s", ())
        }
        self._runs = RunReader(self._styles, notes, self._version)

    def blocks(self, holder: Element) -> list[Block]:
        blocks: list[Block] = []
        for child in holder:
            if child.tag == "p":
                blocks += self._paragraph(child)
            elif child.tag == "tbl":
                blocks += self._table(child)
            elif (
                child.tag == "sdt" and value(child, "sdtPr/docPartObj/docPartGallery") == "Table of Contents"
            ):
                self.has_contents = True
            elif child.tag == "bookmarkStart":
                self._anchors.append(child.get("name", ""))
            elif self._version > 1 and child.tag == "altChunk":
                blocks.append(Block("", 1, doubts=(_INSERTED,)))
            elif child.tag not in UNSEEN and (
                self._version == 1 or child.find("sdtPr/showingPlcHdr") is None
            ):
                blocks += self.blocks(child)
        return blocks

    def _table(self, table: Element) -> list[Block]:
        outer, style = self._styles.table, value(table, "tblPr/tblStyle") or ""
        shown = [row for row in _within(table, "tr") if row.find("trPr/del") is None]
        rows: list[Row] = []
        shades: dict[int, str] = {}
        for row in shown:
            ends = ["firstRow"] * (not rows) + ["lastRow"] * (row is shown[-1])
            self._styles.table = (style, *(each for each in ends if _formats(table, each)))
            rows.append(self._row(row, rows[-1] if rows else [], shades))
        self._styles.table = outer
        head = [cells for row, cells in zip(shown, rows) if switched_on(row, "trPr/tblHeader")]
        return blocks_of_table(rows, head, self._path, self._version, shades)

    def _row(self, row: Element, above: Row, shades: dict[int, str]) -> Row:
        later = self._version > 1
        cells: Row = [[]] * (_count(value(row, "trPr/gridBefore"), 0) if later else 0)
        for cell in _within(row, "tc"):
            blocks = self.blocks(cell)
            if later and value(cell, "tcPr/vMerge") in ("", "continue") and len(cells) < len(above):
                blocks = above[len(cells)]
            elif later and value(cell, "tcPr/hMerge") in ("", "continue") and cells:
                blocks = cells[-1]
            shades.setdefault(id(blocks), _shade(cell))
            cells += [blocks] + [blocks if later else []] * (_count(value(cell, "tcPr/gridSpan"), 1) - 1)
        self._cells += len(cells)
        if self._cells > MAX_CELLS:
            raise too_many(self._path, "cells in its tables", MAX_CELLS)
        return cells

    def _paragraph(self, paragraph: Element) -> list[Block]:
        style, later = self._styles.of(paragraph), self._version > 1
        if style.contents:
            self.has_contents = True
            return []
        content = self._runs.content_of(paragraph)
        runs = spelt_out(content.runs, in_cell=bool(self._styles.table)) if later else content.runs
        unnumbered = is_deleted(paragraph) if later else paragraph.find("pPr/rPr/del") is not None
        label = Label() if unnumbered else self._numbering.label(paragraph, style)
        blocks = self._labelled(runs, style.level, label)
        if content.dropped.strip():
            where = f" at “{shortened(blocks[0].text)}”" if blocks else ""
            self.dropped.append(f"“{shortened(content.dropped)}”{where}")
        self._last_words = blocks[-1].text if blocks else self._last_words
        if content.has_picture and not (blocks and any(run.picture for run in content.runs)):
            self.pictures.append(
                f"after “{shortened(self._last_words)}”" if self._last_words else "at the start"
            )
        self._anchors += content.anchors
        if blocks and self._anchors:
            blocks[0], self._anchors = replace(blocks[0], anchors=tuple(self._anchors)), []
        for aside, anchor in content.asides:
            blocks += (
                replace(each, linked=False, footnote=each.footnote or anchor) for each in self.blocks(aside)
            )
        return blocks

    def _labelled(self, runs: list[TextRun], level: int, label: Label) -> list[Block]:
        mark, number, later = label.text, leading_number(label.text, self._version), self._version > 1
        mark = "•" if mark in SIGNS and later and level else mark
        runs = [*runs, TextRun("", doubt=label.doubt)] if label.doubt else runs
        if later and self._styles.table and mark != "•" and not any(run.text.strip() for run in runs):
            # A column of results may hold nothing but automatic numbers.
            runs, mark, number = [TextRun(mark), *runs], "", None
        certain = number[0] if later and number and not number[1] and not level else None
        # An automatic number counts as the rule's number, just as a typed one does.
        if runs and not certain and mark != "•" and (number or (level and mark) or " " in mark):
            runs, mark = [TextRun(f"{mark} ", bold=runs[0].bold), *runs], ""
        blocks = blocks_of_runs(runs, level, mark, self._version)
        if blocks and certain:
            blocks[0] = replace(blocks[0], number=certain, mark="")
        return (
            [replace(each, depth=label.depth) for each in blocks]
            if label.depth and mark and not certain
            else blocks
        )


def _count(text: str | None, otherwise: int) -> int:
    return int(text) if text and re.fullmatch("[0-9]{1,2}", text) else otherwise


def _shade(cell: Element) -> str:
    """Return a cell's fill, pattern and diagonal lines as one text, which is empty for a plain cell."""
    shading = next(cell.iterfind("tcPr/shd"), Element("shd"))
    diagonals = (value(cell, f"tcPr/tcBorders/{each}") for each in ("tl2br", "tr2bl"))
    parts = (shading.get("fill", "").lower(), shading.get("val"), *diagonals)
    return " ".join(each for each in parts if each and each not in ("auto", "ffffff", "clear", "nil", "none"))


def _formats(table: Element, rows: str) -> bool:
    """Return whether the table asks for its style's format for the `firstRow` or the `lastRow`."""
    look = table.find("tblPr/tblLook")
    if look is None or rows in look.attrib:
        return look is not None and look.get(rows) in ("1", "true", "on")
    bits = re.fullmatch("[0-9A-Fa-f]{1,4}", look.get("val", ""))
    return bool(bits and int(bits[0], 16) & (0x20 if rows == "firstRow" else 0x40))


def _within(holder: Element, tag: str) -> Iterator[Element]:
    """Yield the children with this tag, including those inside a content control."""
    for child in holder:
        if child.tag == tag:
            yield child
        elif child.tag in ("sdt", "sdtContent", "customXml", "ins"):
            yield from _within(child, tag)
