"""Makes the pack of a checked project."""

from collections.abc import Sequence
from pathlib import Path

from aswritten.authoring.replacements import replacing
from aswritten.check.check_project import Report
from aswritten.pack.selection import pack_of
from aswritten.pack.typeset import MissingGlyphsError, typeset
from aswritten.problems import Place, Problem, Refusal
from aswritten.reference.contents import Contents
from aswritten.reference.events import EventContents


def build_pack(
    report: Report,
    languages: Sequence[str],
    *,
    event: str | None,
    site: str | None,
    paper: str,
    without: Sequence[str],
    with_quotes: bool,
    font_folders: Sequence[Path],
) -> bytes:
    contents = Contents(report.usual or report, with_quotes=with_quotes)
    contents = contents if event is None else EventContents(contents, event)
    with replacing(contents.code.replacements):
        pack = pack_of(contents, list(contents.books.values()), languages, site, without)
    try:
        return typeset(pack, paper, font_folders)
    except MissingGlyphsError as error:
        raise Refusal(*(_no_glyph(each, report) for each in error.texts)) from None


def _no_glyph(text: str, report: Report) -> Problem:
    codes = " ".join(f"U+{ord(each):04X}" for each in text)
    remedy = "Install a font that has it, name a folder of fonts with --fonts, or write it another way."
    return Problem(_first_place(text, report), f"No font has “{text}” ({codes}).", remedy)


def _first_place(text: str, report: Report) -> Place | None:
    specs = [
        file for book in report.books.values() for file in sorted(book.folder.rglob("*.*")) if file.is_file()
    ]
    for file in (*specs, *report.code.files):
        before, found, _ = file.read_bytes().partition(text.encode())
        if found:
            return Place(file, before.count(b"\n") + 1)
    return None
