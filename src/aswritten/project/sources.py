"""Recognises a book's text among the files at hand, by content, and verifies it against the index."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

from aswritten.problems import Refusal
from aswritten.project.index import Index
from aswritten.runtime.cache import Cache, cache_folder, digest
from aswritten.texts.blocks import as_text, passages
from aswritten.texts.fingerprint import Wording, fingerprint
from aswritten.texts.locate import Match, match
from aswritten.texts.readers import formats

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


def waiting_name(book: str, edition: str, name: str) -> str:
    """What an import calls its copy of the text until the index of that edition is in place."""
    return f".import-{book}-{edition}-{name}"


def verify_source(root: Path, folder: Path, index: Index, *, caching: bool = True) -> Source:
    """What the file that is most like the indexed text has to say."""
    if not index.entries:
        return Source("absent")
    files = public_files(folder) + private_files(root)
    # The name only decides what is tried first.
    files.sort(key=lambda file: file.parent != folder and not file.name.startswith(folder.name))
    for place in (folder, root / "sources"):
        files += place.glob(waiting_name("*", index.edition, "*")) if index.edition.isalnum() else ()
    cache = Cache(cache_folder(root) if caching else None)
    for file, wording in _readings(cache, files):
        if not (found := match(index.entries, wording, search=False)).differing:
            return _source(index, found, file)
    nearest = _nearest(index, _readings(cache, files))
    return (_as_imported(index, nearest.file) if nearest.file and nearest.differing else None) or nearest


def _as_imported(index: Index, file: Path) -> Source | None:
    """However odd a file is, it is verified if the importer makes just these paragraphs of it."""
    try:
        data = formats.read_rulebook(file)
        slow = formats.format_of(data, file) == "PDF"
        found = [] if slow else list(passages(formats.read_document(data, file).blocks))
    except Refusal:
        return None
    made = [(fingerprint(each.text), each.path, each.number) for each in found]
    if made != [(entry.fingerprint, entry.path, entry.number) for entry in index.entries]:
        return None
    return Source(
        "verified", {entry.id: each.text for entry, each in zip(index.entries, found) if each.text}, (), file
    )


def quotes_in(data: bytes, file: Path, index: Index) -> dict[str, str]:
    """The words of the paragraphs that one version of a file has as the index says."""
    wordings = (
        each for thorough in (False, True) for each in _wordings(Cache(None), data, file, thorough=thorough)
    )
    return _nearest(index, ((file, each) for each in wordings)).quotes


def _nearest(index: Index, readings: Iterable[tuple[Path, Wording]]) -> Source:
    entries, best = index.entries, Source("absent")
    for file, wording in readings:
        found = match(entries, wording)
        words = sum(entries[position].words for position in found.spans)
        recognised = words >= _RECOGNISED_SHARE * sum(entry.words for entry in entries)
        if recognised and (best.file is None or len(found.differing) < len(best.differing)):
            best = _source(index, found, file)
    return best


def _source(index: Index, found: Match, file: Path) -> Source:
    entries = index.entries
    quotes = {entries[at].id: found.quote(at) for at in found.spans if at not in found.differing}
    differing = tuple(entries[at].id for at in sorted(found.differing))
    return Source("differs" if differing else "verified", quotes, differing, file)


def _readings(cache: Cache, files: Sequence[Path]) -> Iterator[tuple[Path, Wording]]:
    for thorough in (False, True):
        for file in files:
            try:
                data = formats.read_rulebook(file)
            except Refusal:
                continue
            yield from ((file, each) for each in _wordings(cache, data, file, thorough=thorough))


def _wordings(cache: Cache, data: bytes, file: Path, *, thorough: bool) -> Iterator[Wording]:
    """First by the file's evident format, with plain text as typed; when thorough, by what else it may be."""
    format = formats.format_of(data, file)
    tried: list[formats.Format | None] = [None if format == "plain text" else format]
    if thorough and format == "plain text":
        tried = ["plain text", "Markdown"] if re.search(rb"[#*_\[|`]", data) else ["plain text"]
    elif thorough:
        tried = [None] if file.suffix == ".txt" else []
    return filter(None, (_wording(cache, data, file, each) for each in tried))


@lru_cache(maxsize=16)
def _wording(cache: Cache, data: bytes, file: Path, format: formats.Format | None) -> Wording | None:
    try:
        if format is None:
            return Wording(formats.text_of(data, file))
        key = digest("text", format, sha256(data).hexdigest())
        if (text := cache.recall(key)) is None:
            text = as_text(formats.read_document(data, file, format).blocks)
            cache.keep(key, text)
        return Wording(text)
    except Refusal:
        return None
