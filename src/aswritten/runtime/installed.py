"""Tells a project's own files from installed ones, which may lie inside it, as in a `.venv`."""

import os
import sys
from pathlib import Path

_INSTALLED = Path(__file__).resolve().parent.parent, Path(os.__file__).parent


def is_own_file(path: Path, folder: Path) -> bool:
    """Return whether a path is in the folder and belongs to neither Python, a library nor the toolkit."""
    installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts[len(folder.parts) :])
    return not installed and path.is_relative_to(folder) and not any(map(path.is_relative_to, _INSTALLED))


def own_modules(folder: Path) -> list[str]:
    """Return the names of the imported modules that came from the folder's own files."""
    found = []
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        places = ([spec.origin] if spec.has_location else spec.submodule_search_locations) if spec else None
        paths = (path for each in places or () for path in (Path(each), Path(each).resolve()))
        if name != "__main__" and any(is_own_file(path, folder) for path in paths):
            found.append(name)
    return found
