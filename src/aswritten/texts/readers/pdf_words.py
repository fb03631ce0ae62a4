"""Takes the words of a PDF from PDFium, with their exact places and looks, and the shapes among them."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import field
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from aswritten.light_dataclass import dataclass
from aswritten.runtime.progress import tracked
from aswritten.texts.readers.pdf_tags import Structure, Tag

# PDFium puts \x02 for a hyphen at the end of a line, and no line break after it.
_WORD = re.compile("[^\\s\x02\ufffe]*[\x02\ufffe]|[^\\s\x02\ufffe]+")
_MAY_BE_SCRIPT = re.compile(r"[0-9]|[A-Za-z](?![A-Za-z])")
_BOLD = re.compile(r"(?i)bold|black|heavy|demi|CMBX")
_ITALIC = re.compile(r"(?i)ital|obli|CMTI|-\w*It$")
_PICTURES = re.compile(r"(?i)dings|dingbat|awesome|icons")
_LARGEST_DOT = 9
_THICKEST_RULE = 2.5
_MOST_SHAPES = 2_000


class Look(NamedTuple):
    size: float
    bold: bool
    italic: bool
    pictorial: bool
    turn: int
    """The direction of writing, in degrees."""
    content: int
    """The id of its marked content, or -1."""


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    look: Look
    spaced: bool
    """Whether a space comes before it. A word that changes its look is several, with none between."""
    drawn_apart: bool
    """Whether it is drawn by another operation than the word before, with no space character between."""


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


@dataclass
class PdfPage:
    number: int
    words: list[Word] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    """The horizontal lines."""
    dots: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    tags: dict[int, Tag] = field(default_factory=dict)
    left_out: set[str] = field(default_factory=set)


def read_pages(data: bytes, name: str) -> Iterator[PdfPage]:
    document, structure = pypdfium2.PdfDocument(data), Structure()
    try:
        for at in tracked(range(len(document)), f"Reading {name}"):
            source, page = document[at], PdfPage(at + 1)
            _add_shapes(source, page)
            text = source.get_textpage()
            _add_words(_Characters(text.raw), page)
            page.tags = structure.tags(source.raw, {word.look.content for word in page.words} - {-1})
            text.close()
            source.close()
            yield page
    finally:
        document.close()


def _add_shapes(source: Any, page: PdfPage) -> None:
    sides = [ctypes.c_float() for _ in range(4)]
    for at in range(pdfium.FPDFPage_CountObjects(source.raw)):
        thing = pdfium.FPDFPage_GetObject(source.raw, at)
        kind = pdfium.FPDFPageObj_GetType(thing)
        if kind in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE) and pdfium.FPDFPageObj_GetBounds(
            thing, *sides
        ):
            box = Box(*(side.value for side in sides))
            wide, high = box.right - box.left, box.top - box.bottom
            if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                page.pictures.append(box)
            elif high <= _THICKEST_RULE and wide > 1.6 * high:
                page.rules.append(box)
            elif min(wide, high) > 1.5 and max(wide, high) < min(_LARGEST_DOT, 1.5 * min(wide, high)):
                page.dots.append(box)
    # A map or a drawing has more, and none of them belongs to the text.
    del page.rules[_MOST_SHAPES:], page.dots[_MOST_SHAPES:], page.pictures[_MOST_SHAPES:]
    for at in range(min(pdfium.FPDFPage_GetAnnotCount(source.raw), _MOST_SHAPES)):
        note = pdfium.FPDFPage_GetAnnot(source.raw, at)
        if pdfium.FPDFAnnot_GetSubtype(note) == pdfium.FPDF_ANNOT_STRIKEOUT:
            page.rules += _struck_by(note)
        pdfium.FPDFPage_CloseAnnot(note)


def _struck_by(note: Any) -> Iterator[Box]:
    corners = pdfium.FS_QUADPOINTSF()
    for at in range(pdfium.FPDFAnnot_CountAttachmentPoints(note)):
        if pdfium.FPDFAnnot_GetAttachmentPoints(note, at, corners):
            xs, y = (corners.x1, corners.x2, corners.x3, corners.x4), (corners.y1 + corners.y4) / 2
            yield Box(min(xs), y, max(xs), y)


class _Characters:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        codes = (pdfium.FPDFText_GetUnicode(handle, at) for at in range(pdfium.FPDFText_CountChars(handle)))
        self.text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._sides = [ctypes.c_double() for _ in range(4)]
        self._name = ctypes.create_string_buffer(256)
        self._looks: dict[int, Look] = {}
        self._fonts: dict[int, tuple[bool, bool, bool]] = {}

    def drawn_by(self, at: int) -> tuple[int, Look] | None:
        """Return the operation that draws a character, and its look."""
        if not (thing := pdfium.FPDFText_GetTextObject(self._handle, at)):
            return None
        if (key := ctypes.addressof(thing.contents)) not in self._looks:
            matrix = self._matrix
            pdfium.FPDFText_GetMatrix(self._handle, at, matrix)
            size = abs(pdfium.FPDFText_GetFontSize(self._handle, at)) * math.hypot(matrix.c, matrix.d)
            turn = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
            content = pdfium.FPDFPageObj_GetMarkedContentID(thing)
            self._looks[key] = Look(round(size, 1) or 1, *self._font(thing), turn, content)
        return key, self._looks[key]

    def _font(self, thing: Any) -> tuple[bool, bool, bool]:
        if not (font := pdfium.FPDFTextObj_GetFont(thing)):
            return False, False, False
        if (key := ctypes.addressof(font.contents)) not in self._fonts:
            self._name.value = b""
            pdfium.FPDFFont_GetBaseFontName(font, self._name, len(self._name))
            name = self._name.value.decode("latin-1")
            self._fonts[key] = (
                bool(_BOLD.search(name)),
                bool(_ITALIC.search(name)),
                bool(_PICTURES.search(name)),
            )
        return self._fonts[key]

    def is_typed(self, at: int) -> bool:
        return at >= 0 and self.text[at] in " \xa0" and not pdfium.FPDFText_IsGenerated(self._handle, at)

    def rise(self, at: int, y: float, look: Look) -> int:
        """Return 1 or -1 for a font's own raised or lowered letter, whose size and baseline look usual."""
        if look.turn or not (self.text[at].isascii() and self.text[at].isalnum()):
            return 0
        pdfium.FPDFText_GetCharBox(self._handle, at, *self._sides)
        bottom, top = ((side.value - y) / look.size for side in self._sides[2:])
        return (bottom > 0.22) - (self.text[at].isdigit() and bottom < -0.05 and top < 0.34)

    def place(self, first: int, last: int, turn: int) -> tuple[float, float, float]:
        """Return where these characters start and end, and their baseline, as if they ran left to right."""
        pdfium.FPDFText_GetCharOrigin(self._handle, first, self._x, self._y)
        pdfium.FPDFText_GetLooseCharBox(self._handle, last, self._box)
        x, y, box = self._x.value, self._y.value, self._box
        if not turn:
            return x, box.right, y
        return {90: (y, box.top, -x), 180: (-x, -box.left, -y)}.get(turn, (-y, -box.bottom, x))


def _add_words(characters: _Characters, page: PdfPage) -> None:
    rules: dict[int, list[Box]] = {}
    for rule in page.rules:
        rules.setdefault(int(rule.top + rule.bottom) // 8, []).append(rule)
    previous = 0
    for found in _WORD.finditer(characters.text):
        start, stop = found.span()
        if not (first := characters.drawn_by(start)):
            continue
        last = characters.drawn_by(stop - 1) or first
        apart = first[0] != previous and not characters.is_typed(start - 1)
        word = Word(found[0], *characters.place(start, stop - 1, first[1].turn), first[1], True, apart)
        previous = last[0]
        # PDFium may take a page of short lines for vertical writing, and then breaks after each letter.
        if characters.text[start - 1] != " " and page.words and _touches(page.words[-1], word):
            word = word._replace(spaced=False)
        strokes = _strokes(word, rules) if rules else []
        is_even = first[0] == last[0] or (first[1] == last[1] and found[0].isalpha())
        scripts = (start + each.start() for each in _MAY_BE_SCRIPT.finditer(found[0]))
        if is_even and not strokes and not any(characters.rise(at, word.y, word.look) for at in scripts):
            if not word.spaced and (before := page.words[-1]).look == word.look and before.y == word.y:
                word = page.words.pop()._replace(
                    text=before.text.replace("\x02", "-") + word.text, right=word.right
                )
            page.words.append(word)
        else:
            page.words += _by_character(characters, range(start, stop), word, strokes, page)
    usual = Counter(word.look.turn for word in page.words).most_common(1)
    if len(upright := [word for word in page.words if word.look.turn == usual[0][0]]) < len(page.words):
        page.words = upright
        page.left_out.add("text that is turned against the rest of its page")


def _touches(before: Word, word: Word) -> bool:
    size = max(before.look.size, word.look.size)
    return -0.3 * size < word.left - before.right < 0.12 * size and abs(word.y - before.y) < 0.75 * size


def _strokes(word: Word, rules: dict[int, list[Box]]) -> list[Box]:
    """Return the lines that run through a word at the height of its small letters."""
    low, high = word.y + 0.15 * word.look.size, word.y + 0.45 * word.look.size
    near = (
        rule
        for key in range(int(low) // 4, min(int(high), int(low) + 40) // 4 + 1)
        for rule in rules.get(key, ())
    )
    return [
        rule
        for rule in near
        if low < (rule.top + rule.bottom) / 2 < high and rule.left < word.right and rule.right > word.left
    ]


def _by_character(
    characters: _Characters, span: range, word: Word, strokes: list[Box], page: PdfPage
) -> list[Word]:
    """Split a word where its look or its baseline changes, and drop what is struck out."""
    pieces: list[Word] = []
    for at in span:
        look = (characters.drawn_by(at) or (0, word.look))[1]
        left, right, y = characters.place(at, at, look.turn)
        if rise := characters.rise(at, y, look):
            look, y = look._replace(size=round(0.7 * look.size, 1)), y + rise * 0.3 * look.size
        if any(rule.left < (left + right) / 2 < rule.right for rule in strokes):
            page.left_out.add("struck-out text")
        elif pieces and pieces[-1].look == look and abs(pieces[-1].y - y) < 0.1 * look.size:
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + characters.text[at], right=right)
        else:
            # What is struck out still takes its room, and must not look like the gap between two cells.
            left = left if pieces else word.left
            pieces.append(
                Word(
                    characters.text[at],
                    left,
                    right,
                    y,
                    look,
                    word.spaced and not pieces,
                    word.drawn_apart and not pieces,
                )
            )
    return pieces or [word._replace(text="")]
