"""Reads and writes gettext's PO format.

Babel's reader forgives a cut or unclosed string, merges duplicates and rewraps comments. Here a damaged file
must be refused at its line, and comments must come back as they were written.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import field
from pathlib import Path
from unicodedata import normalize

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Refusal, refusal
from aswritten.texts.decoding import decode, read_bytes

_KEYWORDS = ("msgctxt", "msgid", "msgstr")
_LINE = re.compile(r'(msgctxt|msgid_plural|msgid|msgstr(?:\[\d+\])?|)\s*((?:"(?:[^"\\]|\\.)*"\s*)+)')
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", '"': '"', "\\": "\\"}
_ESCAPED = str.maketrans({character: f"\\{letter}" for letter, character in _ESCAPES.items()})
_REPAIR = "Nothing was changed. Correct this line, or save the file again from a PO editor."


@dataclass
class PoEntry:
    msgctxt: str = ""
    msgid: str = ""
    msgstr: str = ""
    comments: list[str] = field(default_factory=list)
    """The translators' own comments, a line each."""
    hints: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    previous: str = ""
    """The original that a fuzzy translation was made from, where that is known."""
    obsolete: bool = False
    line: int = 1

    @property
    def fuzzy(self) -> bool:
        return "fuzzy" in self.flags

    @property
    def is_header(self) -> bool:
        return not (self.msgctxt or self.msgid)


def header_fields(header: str) -> dict[str, str]:
    return {key.strip(): value.strip() for key, value in re.findall(r"(?m)^([^:\n]+):(.*)$", header)}


def read_po(path: Path, language: str) -> list[PoEntry]:
    data = read_bytes(path)
    if data[:4] in (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde"):
        raise refusal("This is a compiled MO file.", "Import the PO file that it was made from.", Place(path))
    text = decode(data, path, language, _declared_encoding(data)).text
    entries = list(_entries(normalize("NFC", text), path))
    seen = set()
    for entry in (each for each in entries if not each.obsolete):
        if (key := entry.msgctxt or entry.msgid) in seen:
            message = f"{key!r} has a second entry here." if key else "The file has a second header here."
            raise refusal(message, "Nothing was changed. Keep one of the two.", Place(path, entry.line))
        seen.add(key)
    return entries


def _declared_encoding(data: bytes) -> str | None:
    """Return the header's charset, unless it is UTF-8 or an editor has since saved the file as that."""
    found = re.search(rb"(?i)charset=(?!utf-?8|charset|ascii)([\w-]+)", data[:65536])
    return found[1].decode() if found and data.decode(errors="ignore").encode() != data else None


def _entries(text: str, path: Path) -> Iterator[PoEntry]:
    entry, keyword, number = PoEntry(), "", 1

    def damaged(cause: str) -> Refusal:
        return refusal(f"This is not a valid PO file: {cause}.", _REPAIR, Place(path, number))

    for number, raw in enumerate(text.rstrip().split("\n"), 1):
        line = raw.strip()
        obsolete = line.startswith("#~") and not line.startswith("#~|")
        line = line[2:].strip() if obsolete else line
        if not line:
            continue
        found = _LINE.fullmatch(line)
        if not (found or line.startswith("#")):
            quoted = line.startswith(("msg", '"'))
            raise damaged('a text must stand between two ", with \\" inside' if quoted else "stray text")
        if keyword == "msgstr" and (not found or found[1] in ("msgctxt", "msgid")):
            yield entry
            entry, keyword = PoEntry(), ""
        if not found:
            if keyword:
                raise damaged("the entry above has no msgstr")
            _add_comment(entry, line)
            continue
        if found[1] and found[1] not in _KEYWORDS:
            raise damaged("it has plural forms, which no exported entry has")
        expected = {"": ("msgctxt", "msgid"), "msgctxt": ("", "msgid"), "msgid": ("", "msgstr")}
        if found[1] not in (wanted := expected.get(keyword, ("",))):
            raise damaged(f"{wanted[-1] or 'a new entry'} was expected here")
        if not keyword:
            entry.line, entry.obsolete = number, obsolete
        keyword = found[1] or keyword
        try:
            setattr(entry, keyword, getattr(entry, keyword) + _unquoted(found[2]))
        except KeyError as unknown:
            raise damaged(f"\\{unknown.args[0]} means nothing, so write the backslash twice") from None
    if keyword == "msgstr":
        yield entry
    elif keyword or entry.hints or entry.references or entry.flags:
        raise damaged("it ends in the middle of an entry")
    elif entry.comments:
        yield PoEntry(msgid="#", comments=entry.comments, obsolete=True)


def _add_comment(entry: PoEntry, line: str) -> None:
    if line.startswith("#,"):
        entry.flags += filter(None, map(str.strip, line[2:].split(",")))
    elif line.startswith("#."):
        entry.hints.append(line[2:].strip())
    elif line.startswith("#:"):
        entry.references.append(line[2:].strip())
    elif not line.startswith(("#|", "#~|")):
        entry.comments.append(line[1:].removeprefix(" "))


def _unquoted(strings: str) -> str:
    inside = "".join(re.findall(r'"((?:[^"\\]|\\.)*)"', strings))
    return re.sub(r"\\(.)", lambda escape: _ESCAPES[escape[1]], inside)


def po_text(entries: Iterable[PoEntry]) -> str:
    return "\n".join("".join(f"{line}\n" for line in _lines(entry)) for entry in entries)


def _lines(entry: PoEntry) -> Iterator[str]:
    for mark, texts in (("#", entry.comments), ("#.", entry.hints), ("#:", entry.references)):
        yield from (f"{mark} {line}".rstrip() for text in texts for line in re.split("[\r\n]", text))
    if entry.flags:
        yield f"#, {', '.join(entry.flags)}"
    if entry.previous:
        yield from (f"#| {line}" for line in _quoted("msgid", entry.previous))
    for keyword in _KEYWORDS if entry.msgctxt else _KEYWORDS[1:]:
        yield from ("#~ " * entry.obsolete + line for line in _quoted(keyword, getattr(entry, keyword)))


def _quoted(keyword: str, text: str) -> list[str]:
    lines = [f'"{line.translate(_ESCAPED)}"' for line in re.findall(r"[^\n]*\n|[^\n]+", text)]
    return [f"{keyword} {lines[0]}"] if len(lines) == 1 else [f'{keyword} ""', *lines]
