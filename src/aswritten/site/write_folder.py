"""Puts a finished site into its folder. Only files that an earlier build listed as its own are removed."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from aswritten.problems import refusal
from aswritten.runtime.files import DRAFT_PREFIX, holds, remove, write_atomically, write_lock

MANIFEST = ".aswritten-site.json"
_FORMAT = 1
_ELSEWHERE = "Name a new or empty folder for the site."


def own_files(folder: Path) -> set[str]:
    """Returns the files that the last build wrote, and refuses a folder that has other files but no site."""
    try:
        if not folder.exists():
            return set()
        if not folder.is_dir():
            raise refusal(f"{folder} is a file, not a folder.", _ELSEWHERE)
        if not (folder / MANIFEST).exists():
            if any(not each.name.startswith(".") for each in folder.iterdir()):
                raise refusal(f"{folder} holds files that `aswritten site` did not write.", _ELSEWHERE)
            return set()
        listed = json.loads((folder / MANIFEST).read_bytes())["files"]
        return {name for name in listed if _is_inside(name)}
    except OSError as error:
        raise refusal(f"{folder} cannot be read: {error.strerror}.", _ELSEWHERE) from None
    except (ValueError, KeyError, TypeError):
        message = f"{folder / MANIFEST} is damaged, so the site's files cannot be told from yours."
        raise refusal(message, "Remove the folder yourself, or name another.") from None


def _is_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts and "\\" not in name


def read_folder(folder: Path) -> dict[str, bytes]:
    files = sorted(file for file in folder.rglob("*") if file.is_file() and file.name != MANIFEST)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def write_site(files: Mapping[str, bytes], folder: Path) -> None:
    """Writes all files aside before it replaces any, so that a full disk leaves the old site whole."""
    with write_lock(folder), tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=folder) as drafts:
        before = own_files(folder)
        changed = [name for name, data in files.items() if not holds(folder / name, data)]
        for number, name in enumerate(changed):
            if name not in before and (folder / name).exists():
                message = f"The site would replace {folder / name}, which `aswritten site` did not write."
                raise refusal(message, "Move that file away.")
            Path(drafts, str(number)).write_bytes(files[name])
        _write_manifest(folder, before | set(files))
        for number, name in enumerate(changed):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            Path(drafts, str(number)).replace(folder / name)
        for name in before - set(files):
            (folder / name).unlink(missing_ok=True)
            remove(*(folder / parent for parent in PurePosixPath(name).parents[:-1]))
        _write_manifest(folder, set(files))


def _write_manifest(folder: Path, names: set[str]) -> None:
    manifest = {"format": _FORMAT, "files": sorted(names)}
    write_atomically(folder / MANIFEST, json.dumps(manifest, indent=0).encode())
