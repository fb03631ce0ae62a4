"""What new editions changed and nobody has reviewed yet, and the words of earlier editions."""

import json
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from aswritten.problems import Problem, Refusal
from aswritten.project.index import INDEX_FILE, Entry, Index, index_text, read_index
from aswritten.project.sources import public_files, quotes_in, verify_source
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
    """The words as they were last accepted, if they are at hand."""
    new: str | None

    @property
    def difference(self) -> str | None:
        if self.old is None or (self.now and self.new is None):
            return None
        return word_difference(self.old, self.new or "")


def unreviewed(root: Path, folder: Path, index: Index) -> list[Unreviewed]:
    """Every paragraph that was reworded or removed since it was last accepted."""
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


def accept_paragraphs(folder: Path, ids: Iterable[str]) -> list[str]:
    """Record that these paragraphs were reviewed. Returns the full ids of those that were waiting."""
    problems: list[Problem] = []
    index = read_index(folder, problems)
    if problems:
        raise Refusal(*problems)
    named = {id if ":" in id else f"{folder.name}:{id}" for id in ids}
    waiting = tuple(each for each in index.pending if each.was.id not in named)
    if len(waiting) < len(index.pending):
        write_atomically(folder / INDEX_FILE, index_text(replace(index, pending=waiting)).encode())
    return [each.was.id for each in index.pending if each.was.id in named]


def words_at_hand(root: Path, folder: Path, index: Index) -> dict[str, str]:
    """By fingerprint: the words of the indexed and the unreviewed paragraphs, as far as they can be found."""
    archived = archived_words(root, folder.name)
    entries = (*index.entries, *(each.was for each in index.pending))
    words = {each.fingerprint: text for each in entries if (text := _checked(archived, each)) is not None}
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
        return subprocess.run(command, cwd=file.parent, capture_output=True, check=True, timeout=10).stdout
    except (OSError, subprocess.SubprocessError):
        return None


def archive_file(root: Path, book: str, *, public: bool) -> Path:
    """Where an import leaves its paragraphs' words, so that they outlast an edit of the text itself."""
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
