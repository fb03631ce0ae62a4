"""The cache of answers. An entry is named by all that its answer depends on, and carries a checksum."""

import hashlib
import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

from aswritten.project.files import write_cached

_folder: Path | None = None


def use_cache(folder: Path | None) -> None:
    global _folder
    _folder = folder


def digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


@cache
def toolkit_digest() -> str:
    """Of the toolkit's own code, for answers that do not come from the solver alone."""
    package = Path(__file__).parent.parent
    files = [file for part in ("authoring", "symbolic", "checking") for file in (package / part).glob("*.py")]
    return digest(sys.version, *(file.read_text("utf-8") for file in sorted(files)))


def _name(key: str) -> str:
    return f"proofs/{key[:2]}/{key[2:]}"


def recall(key: str) -> Any:
    """The JSON data that was kept; None where it is absent or damaged."""
    try:
        checksum, _, text = (
            (_folder / _name(key)).read_text("ascii").partition("\n") if _folder else ("", "", "")
        )
        return json.loads(text) if checksum == digest(key, text) else None
    except (OSError, ValueError):
        return None


def keep(key: str, data: object) -> None:
    if _folder:
        text = json.dumps(data)
        write_cached(_folder, _name(key), f"{digest(key, text)}\n{text}".encode())
