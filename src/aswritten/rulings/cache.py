"""Keeps what was read from a project, under a digest of every file that it could depend on.

Sizes and times are never trusted, so a stale entry never answers.
"""

import hashlib
import io
import os
import pickle
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from aswritten.project.files import cache_folder, write_cached

_TOOLKIT = Path(__file__).resolve().parent.parent
_RECORDS = {
    "aswritten.problems": ("Place", "Problem"),
    "aswritten.project.index": ("Entry", "Index", "Pending"),
    "aswritten.project.specs": ("Amendment", "Book", "Paragraph", "Ruling", "Term", "Words"),
    "aswritten.project.tomlfile": ("Table", "_File"),
    "aswritten.rulings.library": ("Library", "WorkedExample"),
    "aswritten.rulings.outline": ("Declared",),
    "datetime": ("date", "datetime", "time", "timedelta", "timezone"),
    type(_TOOLKIT).__module__: (type(_TOOLKIT).__name__,),
}


class _RecordsOnly(pickle.Unpickler):
    """A cache may have come with a stranger's project, so it can name nothing but plain records."""

    def find_class(self, module: str, name: str) -> Any:
        if name not in _RECORDS.get(module, ()):
            raise pickle.UnpicklingError(f"{module}.{name}")
        return super().find_class(module, name)


def digest_of(files: Iterable[Path]) -> str:
    digest = hashlib.sha256(sys.version.encode())
    for file in files:
        try:
            with file.open("rb") if file.is_file() else io.BytesIO() as content:
                digest.update(os.fsencode(file) + b"\0" + hashlib.file_digest(content, "sha256").digest())
        except OSError:
            digest.update(os.fsencode(file) + b"\0unreadable")
    return digest.hexdigest()


def toolkit_files() -> list[Path]:
    """The code that decides what a project's files are read as."""
    folders = ("project", "rulings", "texts")
    return [
        _TOOLKIT / "problems.py",
        *(file for each in folders for file in sorted((_TOOLKIT / each).glob("*.py"))),
    ]


def recall(root: Path, kind: str, digest: str) -> Any:
    """What was kept under this digest, or None."""
    try:
        kept = (cache_folder(root) / _file_name(root, kind)).read_bytes()
        if kept[:32] == _seal(digest, kept[32:]):
            return _RecordsOnly(io.BytesIO(kept[32:])).load()
    except (OSError, pickle.UnpicklingError):
        pass
    return None


def keep(root: Path, kind: str, digest: str, value: object) -> None:
    data = pickle.dumps(value)
    write_cached(cache_folder(root), _file_name(root, kind), _seal(digest, data) + data)


def _seal(digest: str, data: bytes) -> bytes:
    """Covers the data too, so that a damaged file counts as absent."""
    return hashlib.sha256(digest.encode() + data).digest()


def _file_name(root: Path, kind: str) -> str:
    return f"{kind}-{hashlib.sha256(os.fsencode(root)).hexdigest()[:12]}.pickle"
