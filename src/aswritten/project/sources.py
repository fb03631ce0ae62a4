"""Recognises a book's text among the files at hand, by content, and verifies it against the index."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Literal

from aswritten.problems import Refusal
from aswritten.project.index import Index
from aswritten.texts.decoding import decode, read_bytes
from aswritten.texts.matching import Match, match
from aswritten.texts.wording import Wording

_RECOGNISED_SHARE = 0.2


@dataclass(frozen=True)
class Source:
    status: Literal["verified", "absent", "differs"]
    quotes: dict[str, str] = field(default_factory=dict)
    """The exact words of each paragraph that is as the index says. A heading with no text has none."""
    differing: tuple[str, ...] = ()
    file: Path | None = None


def source_files(root: Path) -> list[Path]:
    """Every file that verification could read, for any book of the project."""
    public = [file for folder in sorted(root.glob("specs/*")) for file in public_files(folder)]
    return public + private_files(root)


def public_files(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.glob("[!.]*")) if file.suffix != ".toml" and file.is_file()]


def private_files(root: Path) -> list[Path]:
    chosen = [
        Path(each).absolute() for each in os.environ.get("ASWRITTEN_SOURCES", "").split(os.pathsep) if each
    ]
    return list(dict.fromkeys(file for place in (*chosen, root / "sources") for file in _files_in(place)))


def _files_in(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    for folder, subfolders, names in os.walk(place):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


def verify_source(root: Path, folder: Path, index: Index) -> Source:
    """What the file that is most like the indexed text has to say."""
    entries = index.entries
    files = public_files(folder) + private_files(root) if entries else []
    best: tuple[Match, Path] | None = None
    # The name only decides what is tried first.
    for file in sorted(files, key=lambda file: not file.name.startswith(folder.name)):
        for wording in _wordings(file):
            found = match(entries, wording)
            words = sum(entries[position].words for position in found.spans)
            if found.differing and words < _RECOGNISED_SHARE * sum(entry.words for entry in entries):
                continue
            if best is None or len(found.differing) < len(best[0].differing):
                best = found, file
            if not found.differing:
                return _source(index, found, file)
    return _source(index, *best) if best else Source("absent")


def quotes_in(root: Path, data: bytes, file: Path, index: Index) -> dict[str, str]:
    return {}


def _source(index: Index, found: Match, file: Path) -> Source:
    entries = index.entries
    quotes = {entries[at].id: found.quote(at) for at in found.spans if at not in found.differing}
    differing = tuple(entries[at].id for at in sorted(found.differing))
    return Source("differs" if differing else "verified", quotes, differing, file)


def _wordings(file: Path) -> Iterator[Wording]:
    try:
        yield _as_typed(read_bytes(file), file)
    except Refusal:
        return


@lru_cache(maxsize=8)
def _as_typed(data: bytes, file: Path) -> Wording:
    return Wording(decode(data, file))
