"""Writes files so that nobody ever finds half of one."""

import os
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """A reader, or a kill at any moment, finds the old content or the new, whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
