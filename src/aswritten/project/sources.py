"""Recognises a book's text among the available files by its content, and verifies it against the index."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Literal

from aswritten.light_dataclass import dataclass
from aswritten.problems import Refusal
from aswritten.project.index import Index
from aswritten.project.text_files import private_files, public_files
from aswritten.project.tomlfile import language_of
from aswritten.runtime.cache import Cache, cache_folder, digest
from aswritten.texts.blocks import as_text, passages
from aswritten.texts.fingerprint import TokenStream, fingerprint
from aswritten.texts.locate import Match, match
from aswritten.texts.readers.folders import read_files
from aswritten.texts.readers.formats import Format, Rulebook, read_document, read_rulebook

_RECOGNISED_SHARE = 0.2
_EARLIER_ENCODINGS = ("cp1252", "mac_roman", "cp850", "utf_32", "utf_16_le", "utf_16_be")

_Read = Callable[[Rulebook, Format | None], TokenStream | None]


@dataclass(frozen=True)
class Source:
    status: Literal["verified", "absent", "differs"]
    quotes: dict[str, str] = field(default_factory=dict)
    """The exact text of each paragraph that matches the index. Headings without text are left out."""
    differing: tuple[str, ...] = ()
    file: Path | None = None


def waiting_name(book: str, edition: str, name: str) -> str:
    """Return the hidden name that an import gives a file until the new index is in place."""
    return f".import-{book}-{edition}-{name}"


def verify_source(root: Path, folder: Path, index: Index, *, caching: bool = True) -> Source:
    """Compare the index with the file at hand that is most like the indexed text."""
    if not index.entries:
        return Source("absent")
    files = public_files(folder) + private_files(root)
    # The name only decides what is tried first.
    files.sort(key=lambda file: file.parent != folder and not file.name.startswith(folder.name))
    for place in (folder, root / "sources"):
        files += place.glob(waiting_name("*", index.edition, "*")) if index.edition.isalnum() else ()
    cache = Cache(cache_folder(root) if caching else None)
    if (known := cache.recall(_index_key(index), slot=f"verified {index.file}")) is not None:
        file, content, quotes = Path(known[0]), known[1], known[2]
        if file in files and any(
            sha256(each.data).digest() == content for each in _rulebooks([file], index, "")
        ):
            return Source("verified", quotes, (), file)
    read = lru_cache(maxsize=16)(partial(_wording, cache))
    rulebooks = partial(_rulebooks, index=index, language=language_of(folder))
    for file, wording in _readings(read, lambda: rulebooks(files), index):
        if not (found := match(index.entries, wording, search=False)).differing:
            return _source(index, found, file)
    nearest = _nearest(index, _readings(read, lambda: rulebooks(files), index))
    for rulebook in rulebooks(files if nearest.differing else []):
        for each in _decodings(rulebook, index) if rulebook.path == nearest.file else ():
            if source := _as_imported(index, each):
                return source
    return nearest


def remember_verified(root: Path, index: Index, file: Path, data: bytes, quotes: dict[str, str]) -> None:
    """Record that a file with this content has these words, so that the next command need not read it."""
    known = str(file), sha256(data).digest(), quotes
    Cache(cache_folder(root)).keep(_index_key(index), known, slot=f"verified {index.file}")


def _index_key(index: Index) -> str:
    entries = (
        f"{each.id} {each.fingerprint} {each.number} {each.markup.mark} {each.path}" for each in index.entries
    )
    return digest("verified", index.encoding, str(index.reader), *entries)


def quotes_in(rulebook: Rulebook, index: Index) -> dict[str, str]:
    """Return the words of those paragraphs that this version of a file has unchanged."""
    rulebook = replace(rulebook, version=index.reader)
    return _nearest(index, _readings(partial(_wording, Cache(None)), lambda: [rulebook], index)).quotes


def imported_encoding(rulebook: Rulebook, index: Index) -> str | None:
    """Return the encoding that must be named for this file to be the indexed text, if there is one."""
    if len(decodings := _decodings(replace(rulebook, version=index.reader), index)) > 1:
        for each in decodings:
            wording = _wording(Cache(None), each, each.format)
            if wording and not match(index.entries, wording, search=False).differing:
                return each.encoding
    return None


def _decodings(rulebook: Rulebook, index: Index) -> list[Rulebook]:
    """Return the file in each encoding that it may have been imported in. Fingerprints tell which one it was.

    Version 0.1.0 recorded no encoding. It chose a fixed one, an HTML page's own, or the library's best guess.
    """
    data, names = rulebook.data, [index.encoding]
    plain_utf8 = rulebook.is_text and b"\0" not in data and data.decode(errors="ignore").encode() == data
    if rulebook.is_text and index.entries and not plain_utf8:
        from charset_normalizer import from_bytes

        declared = re.findall(rb"""(?i)(?:charset|encoding)=["']?([\w-]+)""", data[:2048])[:1]
        guess = from_bytes(data).best()
        names += [*map(bytes.decode, declared), *_EARLIER_ENCODINGS, guess.encoding if guess else ""]
    return [rulebook, *(replace(rulebook, encoding=name) for name in dict.fromkeys(names) if name)]


def _as_imported(index: Index, rulebook: Rulebook) -> Source | None:
    """Verify a file, however odd, if importing it gives exactly the indexed paragraphs."""
    try:
        found = [] if rulebook.format == "PDF" else list(passages(read_document(rulebook).blocks))
    except Refusal:
        return None
    made = [(fingerprint(each.text), each.path, each.number) for each in found]
    if made != [(entry.fingerprint, entry.path, entry.number) for entry in index.entries]:
        return None
    quotes = {entry.id: each.text for entry, each in zip(index.entries, found) if each.text}
    return Source("verified", quotes, (), rulebook.path)


def _nearest(index: Index, readings: Iterable[tuple[Path, TokenStream]]) -> Source:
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


def _rulebooks(files: Sequence[Path], index: Index, language: str) -> Iterator[Rulebook]:
    """Yield each folder that has files of the book under their names, and then each file alone."""
    names, at_hand = {Path(name).parts for name in index.files}, set(files)
    depths = {len(name) for name in names}
    folders = (file.parents[depth - 1] for file in files for depth in depths if file.parts[-depth:] in names)
    for folder in dict.fromkeys(folders) if len(files) > 1 else ():
        with suppress(Refusal):
            present = [folder / name for name in index.files if folder / name in at_hand]
            yield replace(read_files(folder, present, language, index.encoding or None), version=index.reader)
    for file in files:
        with suppress(Refusal):
            yield replace(read_rulebook(file, language), version=index.reader)


def _readings(
    read: _Read, rulebooks: Callable[[], Iterable[Rulebook]], index: Index
) -> Iterator[tuple[Path, TokenStream]]:
    """Yield each file read in the obvious way, and then in every other format and encoding it may have."""
    for thorough in (False, True):
        for rulebook in rulebooks():
            for each in _decodings(rulebook, index) if thorough else [rulebook]:
                obvious, *others = _formats(each)
                tried = (others if each is rulebook else [obvious, *others]) if thorough else [obvious]
                yield from ((each.path, wording) for format in tried if (wording := read(each, format)))


def _formats(rulebook: Rulebook) -> list[Format | None]:
    """Return the formats to try, the likeliest first. None stands for the text as typed."""
    if rulebook.format != "plain text" or rulebook.files:
        return [rulebook.format, None] if rulebook.path.suffix == ".txt" else [rulebook.format]
    return (
        [None, "plain text", "Markdown"] if re.search(rb"[#*_\[|`]", rulebook.data) else [None, "plain text"]
    )


def _wording(cache: Cache, rulebook: Rulebook, format: Format | None) -> TokenStream | None:
    try:
        if format is None:
            return TokenStream(rulebook.text)
        contents = (f"{name} {sha256(part.data).hexdigest()}" for name, part in rulebook.parts.items())
        key = digest(
            "text", format, rulebook.language, rulebook.encoding or "", str(rulebook.version), *contents
        )
        if (text := cache.recall(key)) is None:
            text = as_text(read_document(rulebook, format).blocks)
            cache.keep(key, text)
        return TokenStream(text)
    except Refusal:
        return None
