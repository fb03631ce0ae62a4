"""Puts the words of a PDF page into lines, and parts each line where a gap may lie between two cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from aswritten.light_dataclass import dataclass
from aswritten.texts.blocks import BULLET, DOT, NEWEST_READER, TextRun, with_visible_dashes
from aswritten.texts.fingerprint import tidy
from aswritten.texts.numbering import leading_number
from aswritten.texts.readers.pdf_layout import PdfLine
from aswritten.texts.readers.pdf_tags import Tag
from aswritten.texts.readers.pdf_words import PdfPage, Word
from aswritten.texts.readers.plain_lines import ITEM
from aswritten.texts.readers.styled import UNDESCRIBED, spelt_out

UNKNOWN_SYMBOL = "A character is set in a font of symbols, or one that does not say which letter it shows"
NOTE_OR_POWER = "A raised figure after a number was taken for a footnote's mark, and may be a power"
STACKED = "Figures are stacked, as in a fraction or an equation, and may be out of order"

_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
_NO_TAG = Tag()


@dataclass(frozen=True, eq=False)
class Piece:
    """Words on one baseline with no wide gap between them."""

    words: tuple[Word, ...]
    page: PdfPage
    y: float
    size: float
    """The baseline and the size of its line's main text."""

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @cached_property
    def bold(self) -> bool:
        return all(word.look.bold for word in self.words if word.text != "•")

    @cached_property
    def tag(self) -> Tag:
        return self.page.tags.get(self.words[-1].look.content, _NO_TAG)

    @cached_property
    def runs(self) -> list[TextRun]:
        runs: list[TextRun] = []
        for at, word in enumerate(self.words):
            look, text = word.look, " " * (word.spaced and at > 0) + _readable(word.text)
            rise = (word.y - self.y) / self.size if look.size < 0.9 * self.size else 0
            shift = (rise > 0.12) - (rise < -0.12)
            unknown = (look.pictorial or _UNREADABLE.search(text)) and not re.fullmatch(DOT, text)
            doubt = UNKNOWN_SYMBOL if unknown else ""
            if (
                at
                and word.left < self.words[at - 1].right - 0.3 * look.size
                and word.y != self.words[at - 1].y
            ):
                doubt = STACKED
            run = TextRun(text, bold=look.bold, italic=look.italic, shift=shift, doubt=doubt)
            if runs and run[1:] == runs[-1][1:]:
                runs[-1] = runs[-1]._replace(text=runs[-1].text + text)
            else:
                runs.append(run)
        return runs

    @cached_property
    def text(self) -> str:
        return _text(spelt_out(self.runs, in_cell=False))


def _readable(text: str) -> str:
    if text.isascii() and text[-1:] != "\x02":
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub("[\x02\ufffe]$", "-", text)


def _text(runs: Sequence[TextRun]) -> str:
    return " ".join(tidy(with_visible_dashes("".join(run.text for run in runs) + "\n")).split())


def pieces_of(page: PdfPage) -> Iterator[list[Piece]]:
    """Yield the pieces of each line, in the order in which the page draws them."""
    rows: list[list[Word]] = []
    for word in page.words:
        row = rows[-1] if rows else None
        if row and _on_the_line(word, row):
            row.append(word)
        else:
            rows.append([word])
    for row in rows:
        if worded := [word for word in row if word.text]:
            main = max(worded, key=lambda each: (len(each.text) > 2, each.look.size))
            parts = _parted(row, page)
            pieces = [
                _piece(each, main, page) for words in parts if (each := [word for word in words if word.text])
            ]
            yield _with_marks(pieces, page)


def _on_the_line(word: Word, row: list[Word]) -> bool:
    last = row[-1]
    size = max(word.look.size, last.look.size)
    # Raised and lowered text is smaller, and touches what it belongs to.
    scripted = word.look.size != last.look.size and -size < word.left - last.right < 0.6 * size
    level = abs(word.y - last.y) < (0.75 if scripted else 0.3) * size
    stacked = (
        word.look.size == last.look.size < 0.9 * row[0].look.size
        and abs(word.y - row[0].y) < 0.6 * row[0].look.size
    )
    return (level or stacked) and word.left > last.left - 2 * size


def _piece(words: list[Word], main: Word, page: PdfPage) -> Piece:
    own = max(words, key=lambda each: (len(each.text) > 2, each.look.size))
    main = own if len(own.text) > 2 or abs(own.y - main.y) < 0.1 else main
    return Piece(tuple(words), page, main.y, main.look.size)


def _parted(row: list[Word], page: PdfPage) -> list[list[Word]]:
    gaps = [(b.left - a.right) / max(a.look.size, b.look.size) for a, b in pairwise(row)]
    within = [gap for gap, word in zip(gaps, row[1:]) if word.spaced and not word.drawn_apart and gap > 0.1]
    usual = min(within, default=0.28)
    # A justified line spreads its words evenly, however far.
    prose = sum(word.text[:1].islower() for word in row) * 2 >= len(row) and len(within) > 1
    usual = usual if prose and max(within) < 1.2 * usual else min(usual, 0.55)
    parts = [[row[0]]]
    for gap, (before, word) in zip(gaps, pairwise(row)):
        one, other = (page.tags.get(each.look.content, _NO_TAG).cell for each in (before, word))
        least = max(1.5 * usual, 0.42) if word.drawn_apart else max(2.2 * usual, 0.9)
        if one != other if one or other else gap > least:
            parts.append([])
        parts[-1].append(word)
    return parts


def _with_marks(pieces: list[Piece], page: PdfPage) -> list[Piece]:
    """Join a bullet or a number to its item, and add a bullet that is drawn as a shape."""
    first = pieces[0]
    number = leading_number(first.text, NEWEST_READER)
    if len(pieces) > 1 and not first.tag.cell:
        marked = re.fullmatch(rf"{ITEM.pattern}|(?i:[a-z]|[ivx]+)\. ", f"{first.text} ") or (
            number and not number[1] and len(pieces[1].words) > 3
        )
        if re.fullmatch(DOT, first.text) or (marked and len(pieces) == 2):
            second = pieces[1].words
            return [
                replace(pieces[1], words=(*first.words, second[0]._replace(spaced=True), *second[1:])),
                *pieces[2:],
            ]
    for dot in page.dots if not re.match(BULLET, first.text) else ():
        x, y = (dot.left + dot.right) / 2, (dot.top + dot.bottom) / 2
        if 0.3 * first.size < first.left - x < 2.5 * first.size and 0 < y - first.y < 0.6 * first.size:
            bullet = first.words[0]._replace(text="•", left=dot.left, right=dot.right, y=first.y)
            return [replace(first, words=(bullet, *first.words)), *pieces[1:]]
    return pieces


def line_of(pieces: Sequence[Piece], notes: dict[str, str] | None = None) -> PdfLine:
    """Join pieces into a line. `notes` has the anchor of each footnote of the page, by its label."""
    runs = [run for piece in pieces for run in (*piece.runs, TextRun(" "))]
    if notes:
        runs = [
            TextRun(
                "",
                target=f"#{notes[run.text.strip()]}",
                note=True,
                doubt=NOTE_OR_POWER * before.text[-1:].isdigit(),
            )
            if run.shift > 0 and run.text.strip() in notes
            else run
            for before, run in zip([TextRun(""), *runs], runs)
        ]
    runs, main = spelt_out(runs, in_cell=False), max(pieces, key=lambda each: len(each.words))
    left, right = pieces[0].left, pieces[-1].right
    if any(
        left - main.size < box.left < right + main.size
        and box.bottom < main.y + main.size / 2 < box.top < box.bottom + 2.5 * main.size
        and box.right - box.left < 4 * main.size
        for box in main.page.pictures
    ):
        runs.append(TextRun("", doubt=UNDESCRIBED))
    return PdfLine(
        _text(runs),
        tuple(each.text for each in pieces),
        main.page.number,
        left,
        main.y,
        main.size,
        all(each.bold for each in pieces),
        right - left,
        version=NEWEST_READER,
        runs=tuple(runs),
        block=pieces[-1].tag.block,
        level=main.tag.level,
    )
