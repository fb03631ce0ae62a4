"""Opens a PDF, and refuses one that is damaged, locked, too large or without text."""

import logging
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aswritten.problems import Place, Refusal, refusal
from aswritten.texts import size_limits
from aswritten.texts.blocks import Document

if TYPE_CHECKING:
    from pypdf import PageObject, PdfReader

_INSTALL = "Install it with: pip install 'pypdf[crypto]' pypdfium2"
_RECOGNISE = "Run text recognition on it, for example with `ocrmypdf`, and import the result."
_DAMAGE = re.compile(r"(?i)decompress|not defined|could not find object")
_MAX_PAGE_BYTES = 10 * size_limits.MEGABYTE


def read_pdf(data: bytes, path: Path, version: int, tally: size_limits.Tally) -> Document:
    try:
        import pypdf
        import pypdfium2  # noqa: F401
    except ImportError:
        raise refusal(
            "Reading PDF needs the extra `pdf`, which is not installed.", _INSTALL, Place(path)
        ) from None
    from aswritten.texts.readers.pdf_book import read_book
    from aswritten.texts.readers.pdf_fragments import estimated_lines, lay_out
    from aswritten.texts.readers.pdf_words import read_pages

    damaged = refusal("The file is damaged, or is no PDF.", "Download or export it again.", Place(path))
    # A file that was cut short may still open, with pages missing.
    if b"%%EOF" not in data[-4096:]:
        raise damaged
    try:
        with _complaints() as complaints:
            reader = pypdf.PdfReader(BytesIO(data))
            _check(reader, path, tally)
            pages = list(read_pages(data, path.name)) if version > 1 else []
            lines = [] if version > 1 else estimated_lines(reader)
            title = str(reader.metadata.title or "") if reader.metadata else ""
    except (Refusal, MemoryError):
        raise
    except pypdf.errors.DependencyError:
        raise refusal(
            "The file is encrypted, and reading it needs `cryptography`.", _INSTALL, Place(path)
        ) from None
    except pypdf.errors.LimitReachedError:
        raise size_limits.too_large(path, "An unpacked page", _MAX_PAGE_BYTES) from None
    except Exception:  # pypdf raises errors of every kind for a damaged file.
        raise damaged from None
    if any(_DAMAGE.search(each.getMessage()) for each in complaints):
        raise damaged

    texts = ["".join(word.text for word in page.words) for page in pages]
    texts += ("".join(line.text for line in page) for page in lines)
    text, blank = "".join(texts), [number for number, each in enumerate(texts, 1) if not each]
    if len(blank) * 10 >= len(texts) * 9 or not any(map(str.isalpha, text)):
        raise refusal("The PDF has no text layer: its pages are scanned, or empty.", _RECOGNISE, Place(path))
    if len(re.findall("[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]", text)) * 5 > len(text):
        raise refusal("The PDF's fonts do not say which letters they show.", _RECOGNISE, Place(path))
    document = read_book(pages, path) if version > 1 else lay_out(lines)
    document.title = title
    if blank:
        listed = ", ".join(map(str, blank[:12])) + (" and more" if len(blank) > 12 else "")
        document.left_out.append(f"pages that have no text layer ({listed})")
    return document


@contextmanager
def _complaints() -> Iterator[list[logging.LogRecord]]:
    """Collect pypdf's log messages about what it skips, and keep them off the user's terminal."""
    logger, listener = logging.getLogger("pypdf"), BufferingHandler(capacity=sys.maxsize)
    logger.addHandler(listener)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield listener.buffer
    finally:
        logger.removeHandler(listener)


def _check(reader: "PdfReader", path: Path, tally: size_limits.Tally) -> None:
    # Many published files are encrypted with the empty password, and open in any viewer.
    if reader.is_encrypted and not reader.decrypt(""):
        raise refusal(
            "The PDF is encrypted with a password.", "Open it, and save a copy without one.", Place(path)
        )
    tally.count("pages", len(reader.pages), size_limits.MAX_PAGES)
    for page in reader.pages:
        size = 0
        for stream in _streams(page, path):
            if (size := size + len(stream.get_data())) > _MAX_PAGE_BYTES:
                raise size_limits.too_large(path, "An unpacked page", _MAX_PAGE_BYTES)
        tally.weigh("The unpacked text", size, size_limits.MAX_UNPACKED_BYTES)


def _streams(page: "PageObject", path: Path) -> Iterator[Any]:
    """Yield the streams that draw a page: its contents, and the forms that they may call."""
    contents: Any = page["/Contents"] if "/Contents" in page else []  # noqa: SIM401 (`get` does not resolve)
    listed = (each.get_object() for each in (contents if isinstance(contents, list) else [contents]))
    yield from (each for each in listed if hasattr(each, "get_data"))
    seen: set[int] = set()
    holders: list[tuple[Any, int]] = [(page, 0)]
    while holders:
        holder, depth = holders.pop()
        if depth > size_limits.MAX_NESTING:
            raise size_limits.too_deep(path)
        if "/Resources" in holder and "/XObject" in holder["/Resources"]:
            for form in (each.get_object() for each in holder["/Resources"]["/XObject"].values()):
                if id(form) not in seen and form.get("/Subtype") == "/Form":
                    seen.add(id(form))
                    holders.append((form, depth + 1))
                    yield form
