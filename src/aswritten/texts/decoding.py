"""Reads a file's bytes and turns them into text, for rulebooks and spec files alike."""

import re
import stat
from pathlib import Path
from typing import NamedTuple

from aswritten.problems import Place, refusal
from aswritten.texts.size_limits import MAX_TEXT_BYTES, too_large

# Windows saves text in these code pages, and in cp1252 for any other language.
_CODE_PAGES = {
    "cp874": "th",
    "cp932": "ja",
    "gb18030": "zh",
    "cp949": "ko",
    "cp950": "zh-hant zh-hk zh-mo zh-tw",
    "cp1250": "bs cs hr hu pl ro sk sl sq sr-latn tk",
    "cp1251": "be bg kk ky mk mn ru sr tg tt uk",
    "cp1253": "el",
    "cp1254": "az tr uz",
    "cp1255": "he yi",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
}
_REMEDY = "Save it as UTF-8. For a rulebook, you can name its encoding instead: `import --encoding NAME`."


class Decoded(NamedTuple):
    text: str
    """The text, with a line feed for every line end."""
    encoding: str


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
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


def code_page(language: str) -> str:
    """Return the Windows code page for a language tag such as `hu` or `zh-TW`."""
    pages = {each: page for page, languages in _CODE_PAGES.items() for each in languages.split()}
    parts = re.split("[-_]", language.lower())
    return pages.get("-".join(parts[:2])) or pages.get(parts[0], "cp1252")


def decode(data: bytes, path: Path, language: str, encoding: str | None = None) -> Decoded:
    """Read the bytes in the given encoding, or else as UTF-8, UTF-16 or the language's Windows code page."""
    if encoding:
        try:
            text = data.decode(encoding)
        except LookupError:
            remedy = "Give --encoding a name such as cp1250, mac_roman or shift_jis."
            raise refusal(f"There is no encoding {encoding!r}.", remedy) from None
        except ValueError:
            raise refusal(f"The file is not in {encoding}.", _REMEDY, Place(path)) from None
    else:
        from charset_normalizer import from_bytes

        page = code_page(language)
        best = from_bytes(data, cp_isolation=["utf_8", "utf_16", page]).best()
        if best is None:
            cause = f"The file is binary, or in another encoding than UTF-8, UTF-16 and {page}."
            raise refusal(cause, _REMEDY, Place(path))
        text, encoding = str(best), best.encoding
    if re.search("[\0\ud800-\udfff]", text):
        raise refusal(f"The file is binary, or in another encoding than {encoding}.", _REMEDY, Place(path))
    # Files glued together keep their byte-order marks, and DOS editors end a file with Ctrl-Z.
    return Decoded(re.sub("\r\r\n|\r\n?", "\n", text).replace("\ufeff", "").removesuffix("\x1a"), encoding)
