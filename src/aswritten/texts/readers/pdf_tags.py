"""Reads what a tagged PDF says of its text: which paragraph, heading or table cell each piece is part of."""

import ctypes
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from aswritten.texts.size_limits import MAX_NESTING

Key = tuple[int, ...]
"""An element's place in the tree, which is the same on every page."""

_BLOCKS = frozenset(("P", "H", "LI", "LBody", "Caption", "TOCI", "Title", "BlockQuote", "Div", "TD", "TH"))


class CellTag(NamedTuple):
    table: Key
    row: Key
    position: int
    """Among the cells of its row, empty ones too."""
    across: int
    down: int
    heading: bool


class Tag(NamedTuple):
    block: Key = ()
    level: int = 0
    cell: CellTag | None = None


class Structure:
    def __init__(self) -> None:
        self._buffer = ctypes.create_string_buffer(128)
        self._resume: dict[Key, int] = {}
        self._found: dict[int, Tag] = {}
        self._wanted: set[int] = set()

    def tags(self, page: Any, ids: set[int]) -> dict[int, Tag]:
        """Return the tag of each piece of the page's marked content, by its id."""
        self._found, self._wanted = {}, set(ids)
        if ids and (tree := pdfium.FPDF_StructTree_GetForPage(page)):
            for at in range(pdfium.FPDF_StructTree_CountChildren(tree)):
                if child := pdfium.FPDF_StructTree_GetChildAtIndex(tree, at):
                    self._walk(child, (at,), Tag(), ())
            pdfium.FPDF_StructTree_Close(tree)
        return self._found

    def _walk(self, element: Any, key: Key, tag: Tag, table: Key, *, in_head: bool = False) -> None:
        size = pdfium.FPDF_StructElement_GetType(element, self._buffer, len(self._buffer))
        kind = (
            self._buffer.raw[: size - 2].decode("utf-16-le", "replace") if size <= len(self._buffer) else ""
        )
        if kind[:1] == "H" and kind[1:].isdecimal():
            tag = tag._replace(block=key, level=int(kind[1:]))
        elif kind in _BLOCKS and not tag.level:
            tag = tag._replace(block=key)
        if kind in ("TD", "TH") and table:
            across, down = (_number(element, name) for name in (b"ColSpan", b"RowSpan"))
            tag = tag._replace(cell=CellTag(table, key[:-1], key[-1], across, down, in_head or kind == "TH"))
        count = pdfium.FPDF_StructElement_CountChildren(element) if len(key) < MAX_NESTING else 0
        # A book's root has a child for each paragraph, and a page's come right after those of the last.
        first = self._resume.get(key, 0)
        for step in range(count):
            at = (first + step) % count
            if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, at):
                within = key if kind == "Table" else table
                self._walk(child, (*key, at), tag, within, in_head=in_head or kind == "THead")
            elif (id := pdfium.FPDF_StructElement_GetChildMarkedContentID(element, at)) in self._wanted:
                self._found[id] = tag
                self._wanted.remove(id)
            if not self._wanted:
                self._resume[key] = at
                break


def _number(element: Any, name: bytes) -> int:
    number = ctypes.c_float(1)
    for at in range(pdfium.FPDF_StructElement_GetAttributeCount(element)):
        attributes = pdfium.FPDF_StructElement_GetAttributeAtIndex(element, at)
        if attributes and (value := pdfium.FPDF_StructElement_Attr_GetValue(attributes, name)):
            pdfium.FPDF_StructElement_Attr_GetNumberValue(value, number)
    return int(number.value) if 1 <= number.value < 10_000 else 1
