"""Finds a project's root folder and its books."""

from collections.abc import Sequence
from pathlib import Path

from aswritten.problems import refusal

_PACKAGE = Path(__file__).resolve().parent.parent


def find_root(start: Path | None = None) -> Path | None:
    """Return the nearest folder, from here upwards, that holds a book."""
    here = (start or Path.cwd()).resolve()
    return next((folder for folder in (here, *here.parents) if any(folder.glob("specs/*/book.toml"))), None)


def root_without_books(start: Path | None = None) -> Path | None:
    """Return the nearest folder, from here upwards, that `init` made, even if its books were removed."""
    here = (start or Path.cwd()).resolve()
    for folder in (here, *here.parents):
        emptied = all((folder / name).is_dir() for name in ("specs", "rules", "proofs"))
        # Git keeps no empty folder, so in a fresh clone only the vendored toolkit marks the project.
        if emptied or any(folder.glob("vendor/aswritten-*.whl")):
            return folder
    return None


def need_root(start: Path | None = None) -> Path:
    root = find_root(start)
    if root is None and (empty := root_without_books(start)):
        remedy = "Add one with `aswritten import FILE --book ID --language en`."
        raise refusal(f"The project at {empty} has no book.", remedy)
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
    """Return the root of the bundled books: inside the wheel, or the checkout for an editable install."""
    packed = _PACKAGE / "bundled"
    return packed if (packed / "specs").is_dir() else _PACKAGE.parent.parent
