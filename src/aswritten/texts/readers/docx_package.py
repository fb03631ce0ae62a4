"""Unpacks the parts of a DOCX into trees without namespaces, within the limits."""

import re
import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from aswritten.problems import Place, Refusal, refusal
from aswritten.texts import size_limits

_MAX_ELEMENTS = 3_000_000
_SAVE_AGAIN = "Open it in a word processor and save it again as DOCX."
_DAMAGE = (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, OSError, ValueError, LookupError)


def unpack(data: bytes, path: Path, tally: size_limits.Tally) -> dict[str, Element]:
    """Return the document, and such of its styles, numbering, footnotes and endnotes as it has."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            return _parts(archive, path, tally)
    except (*_DAMAGE, NotImplementedError):
        raise refusal("The file is damaged, or is no DOCX.", _SAVE_AGAIN, Place(path)) from None


def _parts(archive: zipfile.ZipFile, path: Path, tally: size_limits.Tally) -> dict[str, Element]:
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
    text, whole = (sum(each.file_size for each in some) for some in (members.values(), archive.infolist()))
    tally.weigh("The unpacked text", text, size_limits.MAX_UNPACKED_BYTES)
    tally.weigh("The unpacked file", whole, size_limits.MAX_UNPACKED_FILE_BYTES)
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
