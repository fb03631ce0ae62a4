"""Writes files safely: no reader finds half a file, and no writer overwrites another's change."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from aswritten.problems import Place, refusal

DRAFT_PREFIX = ".aswritten-draft-"
"""The next `write_lock` on a folder removes its subfolders that have this prefix."""

_LOCK_FILE = ".aswritten.lock"
_DRAFT_SUFFIX = f".{'[0-9a-f]' * 12}.tmp"


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file so that a reader, or a kill at any moment, finds the whole old or new content."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def drafts_of(path: Path) -> list[Path]:
    """Return the temporary files that unfinished calls of `write_atomically` have for this path."""
    # A pattern with the name in it would be compiled for each file.
    drafts = path.parent.glob(f".*{_DRAFT_SUFFIX}")
    return [each for each in drafts if each.name.rsplit(".", 2)[0] == f".{path.name}"]


@contextmanager
def write_lock(folder: Path) -> Iterator[None]:
    """Wait until no other process writes in this folder, and keep the others out until the block ends.

    Every writer holds the lock, and the system releases it when a process dies. So temporary files that
    are there on entry belong to a killed run, and are removed. An `OSError` becomes a refusal.
    """
    import shutil

    from filelock import FileLock

    try:
        with FileLock(folder / _LOCK_FILE):
            try:
                remove(*folder.rglob(f".*{_DRAFT_SUFFIX}"))
                for draft in list(folder.glob(f"{DRAFT_PREFIX}*")):
                    shutil.rmtree(draft, ignore_errors=True)
                yield
            finally:
                # This is safe while the lock is held: filelock retries if it has locked a deleted file.
                remove(folder / _LOCK_FILE)
    except OSError as error:
        cause = f"Cannot write here: {error.strerror}."
        raise refusal(cause, "Check the free space and the permissions.", Place(folder)) from None


def holds(path: Path, data: bytes) -> bool:
    """Return whether the file exists with exactly this content."""
    try:
        return path.is_file() and path.read_bytes() == data
    except OSError:
        return False


def remove(*paths: Path) -> None:
    """Remove these files and empty folders, skipping those that cannot be removed."""
    for path in paths:
        with suppress(OSError):
            path.rmdir() if path.is_dir() else path.unlink()
