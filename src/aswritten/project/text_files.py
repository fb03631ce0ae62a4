"""Lists the files that may hold a book's text."""

import os
from collections.abc import Iterator
from pathlib import Path


def source_files(root: Path) -> list[Path]:
    """Return every file that verification could read, for any book of the project."""
    public = [file for folder in sorted(root.glob("specs/*")) for file in public_files(folder)]
    return public + private_files(root)


def public_files(folder: Path) -> list[Path]:
    return [file for file in _files_in(folder) if file.suffix != ".toml" and file.is_file()]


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
