"""The cache of answers. An entry is named by all that its answer depends on, and carries a checksum."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from aswritten.project.files import write_cached

_folder: Path | None = None


def use_cache(folder: Path | None) -> None:
    global _folder
    _folder = folder


def digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def remembered(key: str, compute: Callable[[], Any], *, keep: Callable[[Any], bool]) -> Any:
    """JSON data from the cache; where that is absent or damaged, from `compute`."""
    if _folder is None:
        return compute()
    name = f"proofs/{key[:2]}/{key[2:]}"
    try:
        checksum, _, text = (_folder / name).read_text("ascii").partition("\n")
        if checksum == digest(key, text):
            return json.loads(text)
    except (OSError, ValueError):
        pass
    data = compute()
    if keep(data):
        text = json.dumps(data)
        write_cached(_folder, name, f"{digest(key, text)}\n{text}".encode())
    return data
