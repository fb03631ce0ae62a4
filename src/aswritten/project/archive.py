"""Lists the changes that await review, and keeps the text of earlier editions to compare them with."""

import json
import subprocess
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal

from aswritten.light_dataclass import dataclass
from aswritten.project.index import Entry, Index, index_text
from aswritten.project.sources import quotes_in, verify_source
from aswritten.project.text_files import public_files
from aswritten.project.tomlfile import language_of
from aswritten.runtime.cache import cache_folder
from aswritten.runtime.files import write_atomically
from aswritten.texts.fingerprint import fingerprint
from aswritten.texts.readers.formats import Rulebook
from aswritten.texts.word_diff import word_difference

_ARCHIVE_FORMAT = 1


@dataclass(frozen=True)
class Unreviewed:
    id: str
    change: Literal["reworded", "removed"]
    was: Entry
    now: Entry | None
    old: str | None
    """The text as it was last accepted, if it is available."""
    new: str | None

    @property
    def difference(self) -> str | None:
        if self.old is None or (self.now and self.new is None):
            return None
        return word_difference(self.old, self.new or "")


def unreviewed(root: Path, folder: Path, index: Index) -> list[Unreviewed]:
    """Return every paragraph that was reworded or removed since it was last accepted."""
    if not index.pending:
        return []
    archived, quotes = archived_words(root, folder.name), verify_source(root, folder, index).quotes
    changes = []
    for each in index.pending:
        was, now = each.was, index.by_id.get(each.was.id)
        old = each.text or _checked(archived, was)
        new = quotes.get(now.id) or _checked(archived, now) if now else None
        if now and now.fingerprint == was.fingerprint:
            old, new = " > ".join(was.path), " > ".join(now.path)
        changes.append(Unreviewed(was.id, each.change, was, now, old, new))
    return changes


def accept_paragraphs(index: Index, ids: Collection[str]) -> None:
    """Record in the index's file that these paragraphs were reviewed."""
    waiting = tuple(each for each in index.pending if each.was.id not in ids)
    if waiting != index.pending:
        write_atomically(index.file, index_text(replace(index, pending=waiting)).encode())


def words_at_hand(root: Path, folder: Path, index: Index, current: Mapping[str, str]) -> dict[str, str]:
    """Return the available text of the indexed and the unreviewed paragraphs, keyed by fingerprint.

    `current` holds the new edition in the same way. Text that it shares need not be fingerprinted again.
    """
    archived = archived_words(root, folder.name)
    entries = (*index.entries, *(each.was for each in index.pending))
    words = {key: text for key, text in current.items() if archived.get(key) == text}
    unchecked = (each for each in entries if each.fingerprint not in words)
    words |= {each.fingerprint: text for each in unchecked if (text := _checked(archived, each)) is not None}
    words |= {each.was.fingerprint: each.text for each in index.pending if each.text}

    def lacking() -> bool:
        return any(entry.fingerprint not in words for entry in index.entries)

    def take(quotes: Mapping[str, str]) -> None:
        words.update((index.by_id[id].fingerprint, text) for id, text in quotes.items())

    if lacking():
        take(verify_source(root, folder, index, caching=False).quotes)
    # A public text that was edited in place has its last edition in version control.
    for file in public_files(folder):
        if lacking() and (data := _committed(file)):
            take(quotes_in(Rulebook(file, data, language_of(folder)), index))
    return words


def _committed(file: Path) -> bytes | None:
    try:
        command = ["git", "show", f"HEAD:./{file.name}"]
        return subprocess.run(command, cwd=file.parent, capture_output=True, check=True, timeout=60).stdout
    except (OSError, subprocess.SubprocessError):
        return None


def archive_file(root: Path, book: str, *, public: bool) -> Path:
    """Return the file in which an import keeps the paragraphs, in case the text is edited in place."""
    return (cache_folder(root) / "editions" if public else root / "sources" / ".editions") / f"{book}.json"


def archive_data(words: Mapping[str, str]) -> bytes:
    return json.dumps({"format": _ARCHIVE_FORMAT, "words": words}, ensure_ascii=False, indent=0).encode()


def archived_words(root: Path, book: str) -> dict[str, str]:
    words: dict[str, str] = {}
    for file in (archive_file(root, book, public=True), archive_file(root, book, public=False)):
        try:
            words |= json.loads(file.read_bytes())["words"] if file.is_file() else {}
        except (OSError, ValueError, LookupError, TypeError):
            continue
    return words


def _checked(words: Mapping[str, str], entry: Entry) -> str | None:
    text = "" if entry.empty else words.get(entry.fingerprint)
    return text if isinstance(text, str) and fingerprint(text) == entry.fingerprint else None
