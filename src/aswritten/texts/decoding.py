"""Bytes to text, however the file was saved. What cannot be told for sure is refused, not guessed."""

import codecs
import re
import stat
from pathlib import Path

from aswritten.problems import Place, Refusal, refusal
from aswritten.texts.size_limits import MAX_FILE_BYTES, MAX_TEXT_BYTES, too_large

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAVE_AS_UTF8 = "Open the file in an editor, check how it looks, and save it as UTF-8."


def read_text(path: Path) -> str:
    """The file's text, with a line feed for every line end."""
    return decode(read_bytes(path, MAX_TEXT_BYTES), path)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise refusal(f"This is {kind}, not a file.", "Name a file.", Place(path))
        if status.st_size > limit:
            raise too_large(path, "The file", limit)
        return path.read_bytes()
    except OSError as error:
        cause = f"The file cannot be read: {error.strerror}."
        raise refusal(cause, "Check its name and its permissions.", Place(path)) from None


def decode(data: bytes, path: Path, declared: str | None = None) -> str:
    """`declared` is the encoding that the file names for itself, as HTML can."""
    text = _characters(data, path, declared).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise _binary(path)
    # Files glued together keep their byte-order marks, and DOS editors end a file with Ctrl-Z.
    return text.replace("\ufeff", "").removesuffix("\x1a")


def _characters(data: bytes, path: Path, declared: str | None) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _wide(data)
    if encoding is None and b"\0" in data:
        raise _binary(path)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or _mostly_utf8(data):
            before = data[: error.start].decode(encoding or "utf-8", "replace")
            name = (encoding or "utf-8").removesuffix("-sig").upper()
            cause = f"The file is {name}, but this line is cut short or in another encoding."
            raise refusal(cause, _SAVE_AS_UTF8, Place(path, before.count("\n") + 1)) from None
    if len(re.findall(rb"[\x01-\x08\x0e-\x19]", data[:4096])) > len(data[:4096]) // 50:
        raise _binary(path)
    return _legacy(data, path, declared)


def _wide(data: bytes) -> str | None:
    """UTF-16 without a mark shows as a zero in every other byte."""
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) * 4 > len(data[:2000]) and min(even, odd) * 10 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    return whole >= broken


def _legacy(data: bytes, path: Path, declared: str | None) -> str:
    if declared and (text := _attempt(data, declared)) is not None:
        return text
    readings = [text for name in ("cp1252", "mac_roman", "cp850") if (text := _attempt(data, name))]
    western = min(readings, key=_oddities)
    if _oddities(western) * 10 <= sum(byte > 0x7F for byte in data):
        return western

    from charset_normalizer import from_bytes

    guesses = list(from_bytes(data))
    if guesses and guesses[0].coherence >= 0.2:
        best = guesses[0]
        rivals = [each for each in guesses if (each.chaos, each.coherence) == (best.chaos, best.coherence)]
        if len({str(each) for each in rivals}) == 1:
            return str(best)
    first = next(position for position, byte in enumerate(data) if byte > 0x7F)
    cause = f"The file is not UTF-8, and byte 0x{data[first]:02X} could stand for several characters."
    raise refusal(cause, _SAVE_AS_UTF8, Place(path, len(data[: first + 1].splitlines())))


def _attempt(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except (LookupError, ValueError):
        return None


def _oddities(text: str) -> int:
    """How often the text has what Western European writing does not: a sign of the wrong code page."""
    patterns = (
        r"[^\x00-\x7fÀ-ÏÑ-ÖØ-Üß-ïñ-öø-üÿŒœ\xa0\xad¡¿«»‹›„“”‚‘’–—…•·°²³¹¼½¾×÷±§©®™€£¢¥µºª´†¶]",
        r"(?<=[a-z])[À-ÖØ-ÜŒ]",
        r"(?<=[a-zA-Z])[¡¿„‚•°³¹¼½¾÷±§©®™€£¢¥ºª†¶](?=[a-z])",
        r"(?<=[À-ÖØ-öø-ÿ]{3})[À-ÖØ-öø-ÿ]",
        r"(?<![^\W_])[ÐÑÒÓÔÕÇÈ](?![^\W_])",
    )
    return sum(len(re.findall(pattern, text)) for pattern in patterns)


def _binary(path: Path) -> Refusal:
    return refusal(
        "This file holds binary data, not text.",
        "Save it as plain text. A rulebook may also be Markdown, HTML, DOCX or PDF.",
        Place(path),
    )
