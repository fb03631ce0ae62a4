"""Keeps results that can be made again, each under a key that names all that it depends on.

An entry also depends on every file of the toolkit. Sizes and times are never trusted, so a stale or damaged
entry counts as absent.
"""

import hashlib
import io
import os
import pickle
import sys
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any

from aswritten.light_dataclass import dataclass
from aswritten.runtime.files import drafts_of, remove, write_atomically

_PACKAGE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Cache:
    """An entry with a `slot` replaces the slot's last entry, so that large results do not pile up."""

    folder: Path | None
    """None keeps nothing."""

    def recall(
        self, key: str, *, slot: str = "", classes: Collection[type] = (), live: Sequence[object] = ()
    ) -> Any:
        """The value that was kept under this key, or None. It may hold plain data and these classes."""
        try:
            kept = (self.folder / _file_name(slot or key)).read_bytes() if self.folder else b""
            if kept and kept[:32] == _checksum(key, kept[32:]):
                return _Unpickler(kept[32:], classes, live).load()
        except (OSError, pickle.UnpicklingError):
            pass
        return None

    def keep(self, key: str, value: object, *, slot: str = "", live: Sequence[object] = ()) -> None:
        """Keep a value. The objects in `live` are stored as positions, and `recall` is given their like."""
        if self.folder:
            data = _Pickler.dumps(value, live) if live else pickle.dumps(value)
            write_cached(self.folder, _file_name(slot or key), _checksum(key, data) + data)


class _Pickler(pickle.Pickler):
    positions: dict[int, int]

    @classmethod
    def dumps(cls, value: object, live: Sequence[object]) -> bytes:
        pickler = cls(buffer := io.BytesIO())
        pickler.positions = {id(each): at for at, each in enumerate(live)}
        pickler.dump(value)
        return buffer.getvalue()

    def persistent_id(self, thing: object) -> int | None:
        return self.positions.get(id(thing))


class _Unpickler(pickle.Unpickler):
    """A cache may have come with a stranger's project, so it must not be able to name a function."""

    def __init__(self, data: bytes, classes: Collection[type], live: Sequence[object]) -> None:
        super().__init__(io.BytesIO(data))
        self.classes = {(cls.__module__, cls.__qualname__): cls for cls in classes}
        self.live = live

    def persistent_load(self, position: int) -> object:
        return self.live[position]

    def find_class(self, module: str, name: str) -> type:
        if (module, name) not in self.classes:
            raise pickle.UnpicklingError(f"{module}.{name}")
        return self.classes[module, name]


def digest(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def files_digest(files: Iterable[Path]) -> str:
    """A digest of the files' paths and contents. A file that cannot be read counts too."""
    # Opening a pipe would wait for a writer.
    return digest(*(f"{it} {os.path.isfile(it) and _content_digest(it).hex()}" for it in files))  # noqa: PTH113


@cache
def toolkit_digest(package: Path = _PACKAGE) -> str:
    """A digest of Python's version and of every file in the package, wherever it is installed."""
    hashed = hashlib.sha256(sys.version.encode())
    folders: list[Path | str] = [package]
    # Every command does this for hundreds of files, so it keeps clear of pathlib, of `stat` and of buffers.
    for folder in folders:
        with os.scandir(folder) as found:
            entries = sorted(found, key=attrgetter("name"))
        for entry in entries:
            if entry.is_file():
                hashed.update(os.fsencode(entry.name) + _content_digest(entry.path))
            elif entry.is_dir(follow_symlinks=False) and entry.name not in ("__pycache__", "bundled"):
                folders.append(entry.path)
    return hashed.hexdigest()


def _content_digest(file: Path | str) -> bytes:
    try:
        descriptor, hashed = os.open(file, os.O_RDONLY | getattr(os, "O_BINARY", 0)), hashlib.sha256()
        try:
            while chunk := os.read(descriptor, 2**16):
                hashed.update(chunk)
        finally:
            os.close(descriptor)
    except OSError:
        return b"unreadable"
    return hashed.digest()


def _checksum(key: str, data: bytes) -> bytes:
    return hashlib.sha256(digest(toolkit_digest(), key).encode() + data).digest()


def _file_name(key: str) -> str:
    name = digest(key)
    return f"entries/{name[:2]}/{name[2:]}"


def cache_folder(root: Path | None) -> Path:
    """Where results that can be made again are kept. The folder may not exist yet."""
    if chosen := os.environ.get("ASWRITTEN_CACHE"):
        return Path(chosen)
    if root is not None and not root.is_relative_to(_PACKAGE):
        return root / ".aswritten_cache"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "aswritten"


def write_cached(folder: Path, name: str, data: bytes) -> None:
    """Keep data in a cache folder. A cache that cannot be written only costs time."""
    try:
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / ".gitignore").write_text("*\n")
        write_atomically(folder / name, data)
        # A killed run may have left one. A live run needs its own no longer, now that the entry exists.
        remove(*drafts_of(folder / name))
    except OSError:
        pass
