"""Where a project is, where its cache is, and writing a file all at once."""

import os
from collections.abc import Sequence
from pathlib import Path

from aswritten.problems import refusal

_PACKAGE = Path(__file__).resolve().parent.parent


def find_root(start: Path | None = None) -> Path | None:
    """The nearest folder, from here upwards, that holds a book."""
    here = (start or Path.cwd()).resolve()
    return next((folder for folder in (here, *here.parents) if any(folder.glob("specs/*/book.toml"))), None)


def need_root(start: Path | None = None) -> Path:
    root = find_root(start)
    if root is None:
        raise refusal(
            f"No project is at {start or Path.cwd()} or above it: there is no specs/<book>/book.toml.",
            "Change to a project's folder, or make one with `aswritten init DIR`.",
        )
    return root


def book_folders(root: Path, only: Sequence[str] = ()) -> dict[str, Path]:
    folders = {file.parent.name: file.parent for file in sorted(root.glob("specs/*/book.toml"))}
    for wanted in only:
        if wanted not in folders:
            raise refusal(f"There is no book {wanted!r}.", f"The books are: {', '.join(folders)}.")
    return {id: folder for id, folder in folders.items() if not only or id in only}


def bundled_root() -> Path:
    """The project of the five books: inside the wheel, or the checkout for an editable install."""
    packed = _PACKAGE / "bundled"
    return packed if (packed / "specs").is_dir() else _PACKAGE.parent.parent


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
    except OSError:
        pass


def write_atomically(path: Path, data: bytes) -> None:
    """A reader, or a kill at any moment, finds the old content or the new, whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
