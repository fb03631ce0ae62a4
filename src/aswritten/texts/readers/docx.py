"""Reads DOCX from its XML, since python-docx passes over text boxes, tracked changes, notes and numbering."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from aswritten.problems import Place, Refusal, refusal
from aswritten.texts import size_limits
from aswritten.texts.blocks import Block, Document
from aswritten.texts.numbering import leading_number
from aswritten.texts.readers.docx_styles import Numbering, Styles, switched_on, value
from aswritten.texts.readers.styled import Row, TextRun, blocks_of_runs, blocks_of_table

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Word stores a text box twice, the second time for older programs.
_UNSEEN = frozenset(("Fallback", "del", "moveFrom", "pPr", "rPr", "rPrChange", "pPrChange"))
# The Symbol font's own codes for the signs that rules use.
_SYMBOLS = dict(zip(b"\xa3\xb3\xb4\xb8\xb1\xb9\xae\xac\xb0-+<=>", "≤≥×÷±≠→←°−+<=>"))
_MAX_ELEMENTS = 3_000_000
_SAVE_AGAIN = "Open it in a word processor and save it again as DOCX."


def read_docx(data: bytes, path: Path) -> Document:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            parts = _parts(archive, path)
    except (
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        EOFError,
        OSError,
        ValueError,
        LookupError,
        NotImplementedError,
    ):
        raise refusal("The file is damaged, or is no DOCX.", _SAVE_AGAIN, Place(path)) from None
    reader = _DocxReader(parts)
    blocks = reader.blocks(parts["document"])
    if not blocks and parts["document"].find(".//blip") is not None:
        raise refusal(
            "The file holds pictures, but no text.", "Run text recognition (OCR) on them first.", Place(path)
        )
    return Document(blocks, left_out=list(reader.left_out))


def _parts(archive: zipfile.ZipFile, path: Path) -> dict[str, Element]:
    wanted = r"word/(document|styles|numbering|footnotes|endnotes)\d?\.xml"
    members = {
        found[1]: each for each in archive.infolist() if (found := re.fullmatch(wanted, each.filename))
    }
    if "document" not in members:
        cause = "This is a ZIP archive but no DOCX; it may be an ODT, EPUB or spreadsheet."
        raise refusal(cause, "Save the rulebook as DOCX, PDF, HTML, Markdown or plain text.", Place(path))
    if any(each.flag_bits & 1 for each in members.values()):
        raise refusal("The file is encrypted.", "Save a copy without a password.", Place(path))
    if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members.values()):
        raise NotImplementedError
    if sum(each.file_size for each in members.values()) > size_limits.MAX_UNPACKED_BYTES:
        raise size_limits.too_large(path, "The unpacked text", size_limits.MAX_UNPACKED_BYTES)
    if sum(each.file_size for each in archive.infolist()) > size_limits.MAX_UNPACKED_FILE_BYTES:
        raise size_limits.too_large(path, "The unpacked file", size_limits.MAX_UNPACKED_FILE_BYTES)
    for member in members.values():
        _weigh(archive, member, path)
    return {name: _tree(archive, member, path) for name, member in members.items()}


def _weigh(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    """Refuse an oversized part by counting its tags, which is much cheaper than parsing it."""
    elements = paragraphs = 0
    with archive.open(member) as stream:
        while chunk := stream.read(size_limits.MEGABYTE):
            elements += chunk.count(b"<") - chunk.count(b"</")
            paragraphs += chunk.count(b"</w:p>")
    if paragraphs > 3 * size_limits.MAX_PARAGRAPHS:
        raise size_limits.too_many(path, "paragraphs", size_limits.MAX_PARAGRAPHS)
    if elements > _MAX_ELEMENTS:
        raise size_limits.too_many(path, "XML elements", _MAX_ELEMENTS)


def _tree(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> Element:
    """Parse a part and drop its namespaces, which differ between the format's editions."""
    builder, parser, depth = TreeBuilder(), expat.ParserCreate(), 0
    local: dict[str, str] = {}

    def name(full: str) -> str:
        return local.get(full) or local.setdefault(full, full.rpartition(":")[2])

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > size_limits.MAX_NESTING:
            raise size_limits.too_deep(path)
        builder.start(name(tag), {name(key): text for key, text in attributes.items() if "rsid" not in key})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(name(tag))

    def doctype(*_: object) -> Refusal:
        raise refusal(
            "The file declares XML entities, which no word processor does.", _SAVE_AGAIN, Place(path)
        )

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    with archive.open(member) as stream:
        while chunk := stream.read(8 * size_limits.MEGABYTE):
            parser.Parse(chunk)
    parser.Parse(b"", True)
    return builder.close()


class _DocxReader:
    def __init__(self, parts: dict[str, Element]) -> None:
        self.left_out: dict[str, None] = {}
        self._styles = Styles(parts.get("styles"))
        self._numbering = Numbering(parts.get("numbering"))
        self._notes = {
            (f"{kind}Reference", note.get("id")): note
            for kind in ("footnote", "endnote")
            for note in parts.get(f"{kind}s", ())
        }

    def blocks(self, holder: Element) -> list[Block]:
        blocks: list[Block] = []
        for child in holder:
            if child.tag == "p":
                blocks += self._paragraph(child)
            elif child.tag == "tbl":
                blocks += blocks_of_table(
                    [self._row(row) for row in _within(child, "tr") if row.find("trPr/del") is None]
                )
            elif (
                child.tag == "sdt" and value(child, "sdtPr/docPartObj/docPartGallery") == "Table of Contents"
            ):
                self.left_out["a contents list"] = None
            elif child.tag not in _UNSEEN:
                blocks += self.blocks(child)
        return blocks

    def _row(self, row: Element) -> Row:
        cells: Row = []
        for cell in _within(row, "tc"):
            span = value(cell, "tcPr/gridSpan") or ""
            cells += [self.blocks(cell)] + [[]] * (int(span) - 1 if re.fullmatch("[0-9]{1,2}", span) else 0)
        return cells

    def _paragraph(self, paragraph: Element) -> list[Block]:
        style = self._styles.of(paragraph)
        if style.contents:
            self.left_out["a contents list"] = None
            return []
        asides: list[Element] = []
        runs = list(self._runs(paragraph, TextRun("", bold=style.bold), asides))
        label = (
            self._numbering.label(style.list_id, style.list_level)
            if paragraph.find("pPr/rPr/del") is None
            else ""
        )
        # An automatic number counts as the rule's number, just as a typed one does.
        if runs and label != "•" and (leading_number(label) or (style.level and label) or " " in label):
            runs, label = [TextRun(f"{label} ", bold=runs[0].bold), *runs], ""
        blocks = blocks_of_runs(runs, style.level, label)
        return blocks + [replace(each, linked=False) for aside in asides for each in self.blocks(aside)]

    def _runs(self, holder: Element, style: TextRun, asides: list[Element]) -> Iterator[TextRun]:
        """Yield an element's runs of text. Text boxes and notes go to `asides`, to follow the paragraph."""
        for child in holder:
            if child.tag in _UNSEEN:
                continue
            if child.tag == "t":
                yield style._replace(text=child.text or "")
            elif child.tag in _SIGNS:
                yield style._replace(text=_SIGNS[child.tag])
            elif child.tag == "sym" and re.fullmatch(
                "[0-9A-Ca-cEeFf][0-9A-Fa-f]{3}", code := child.get("char", "")
            ):
                known = _SYMBOLS.get(int(code[2:], 16)) if child.get("font") == "Symbol" else None
                yield style._replace(text=known or chr(int(code, 16)))
            elif child.tag == "txbxContent":
                asides.append(child)
            elif (note := self._notes.pop((child.tag, child.get("id")), None)) is not None:
                asides.append(note)
            elif child.tag == "r" and any(
                switched_on(child, f"rPr/{each}") for each in ("strike", "dstrike", "vanish")
            ):
                self.left_out["struck-out or hidden text"] = None
            elif child.tag == "r":
                shift = {"superscript": 1, "subscript": -1}.get(value(child, "rPr/vertAlign") or "", 0)
                bold = switched_on(child, "rPr/b") if child.find("rPr/b") is not None else style.bold
                yield from self._runs(child, style._replace(bold=bold, shift=shift), asides)
            else:
                linked = style.linked or (child.tag == "hyperlink" and "anchor" in child.attrib)
                yield from self._runs(child, style._replace(linked=linked), asides)


def _within(holder: Element, tag: str) -> Iterator[Element]:
    """Yield the children with this tag, including those inside a content control."""
    for child in holder:
        if child.tag == tag:
            yield child
        elif child.tag in ("sdt", "sdtContent", "customXml", "ins"):
            yield from _within(child, tag)
