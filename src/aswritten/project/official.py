"""Reads and writes a book's official translations, each in translations/<language>.toml.

The file pairs the translation's paragraphs with the book's. It holds their words only if the book is public.
Otherwise it holds their fingerprints, and the words stay in sources/.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem
from aswritten.project.toml_writer import toml_table
from aswritten.project.tomlfile import TomlTable, read_toml
from aswritten.texts.fingerprint import fingerprint

TRANSLATIONS = "translations"

_HEADER = "# Written by `aswritten import --translation`. Do not edit."


@dataclass(frozen=True)
class Counterpart:
    """A paragraph of an official translation."""

    original: str
    """The fingerprint that the book's paragraph had when the two were paired."""
    fingerprint: str
    line: int
    text: str | None
    """None where the translation is private and not at hand."""


@dataclass(frozen=True)
class Official:
    file: Path
    headings: Mapping[str, str]
    paragraphs: Mapping[str, Counterpart]
    """Keyed by the full id of the book's paragraph."""
    table: TomlTable | None = None

    def place_of(self, id: str) -> Place:
        return self.table.table("paragraphs").place(id.partition(":")[2]) if self.table else Place(self.file)


def official_file(folder: Path, language: str) -> Path:
    return folder / TRANSLATIONS / f"{language}.toml"


def private_words_file(folder: Path, language: str) -> Path:
    return folder.parent.parent / "sources" / f"{folder.name}.{language}.translation.json"


def read_official(folder: Path, problems: list[Problem]) -> dict[str, Official]:
    """Return the book's official translations, keyed by language."""
    files = sorted((folder / TRANSLATIONS).glob("[!.]*.toml"))
    return {file.stem: _read(folder, file, problems) for file in files if "." not in file.stem}


def _read(folder: Path, file: Path, problems: list[Problem]) -> Official:
    top = read_toml(file, problems)
    top.allow_only("headings", "paragraphs")
    headings, paired = top.table("headings"), top.table("paragraphs")
    private = _private_words(private_words_file(folder, file.stem))
    paragraphs = {}
    for name in paired.values:
        table = paired.table(name)
        original, own = table.need("original", str), table.need("fingerprint", str)
        if original and own:
            text = table.get("text", str)
            if text is None and isinstance(kept := private.get(own), str) and fingerprint(kept) == own:
                text = kept
            line = table.get("line", int) or 1
            paragraphs[f"{folder.name}:{name}"] = Counterpart(original, own, line, text)
    return Official(file, {key: headings.get(key, str) or key for key in headings.values}, paragraphs, top)


def _private_words(file: Path) -> dict[str, object]:
    try:
        return dict(json.loads(file.read_bytes())) if file.is_file() else {}
    except (OSError, ValueError, TypeError):
        return {}


def official_files(folder: Path, language: str, official: Official, *, public: bool) -> dict[Path, bytes]:
    """Return the content of each file that stores a translation, in the order in which to write them."""
    rows = {
        id.partition(":")[2]: {
            "original": each.original,
            "fingerprint": each.fingerprint,
            "line": each.line,
            **({"text": each.text} if public else {}),
        }
        for id, each in official.paragraphs.items()
    }
    headings = toml_table(official.headings, "[headings]", quote_keys=True)
    pairs = f"{_HEADER}\n\n{headings}\n{toml_table(rows, '[paragraphs]', quote_keys=True)}"
    words = {each.fingerprint: each.text for each in official.paragraphs.values()}
    private = {private_words_file(folder, language): json.dumps(words, ensure_ascii=False, indent=0).encode()}
    return {**({} if public else private), official.file: pairs.encode()}
