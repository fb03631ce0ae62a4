"""Imports a project's Python from its source alone.

Cached bytecode is trusted on size and time, so it could run an old constant under a new proof.
"""

import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType

from aswritten.runtime.installed import is_own_file

PACKAGES = ("rules", "proofs")


class SourceLoader(SourceFileLoader):
    """Keeps the text that it ran, which the prover then reads."""

    text: str | None = None

    def get_source(self, fullname: str) -> str:
        if self.text is None:
            self.text = read_python(Path(self.path))
        return self.text

    def get_code(self, fullname: str | None) -> CodeType:
        # Imported here, since `cite` runs no rule.
        from aswritten.authoring.annotations import compile_module

        return compile_module(self.get_source(self.name), self.path)

    def exec_module(self, module: ModuleType) -> None:
        from aswritten.authoring.replacements import importing

        with importing(module):
            super().exec_module(module)


def source_files_in(folder: Path, above: tuple[Path, ...] = ()) -> list[Path]:
    """The Python files that are not hidden, in order. Like Python, it follows links to folders."""
    if not folder.is_dir() or (real := folder.resolve()) in above:
        return []
    found = []
    for each in sorted(folder.iterdir()):
        if not each.name.startswith((".", "__pycache__")):
            found += (
                [each]
                if each.suffix == ".py" and not each.is_dir()
                else source_files_in(each, (*above, real))
            )
    return found


def read_python(path: Path) -> str:
    return decode_source(path.read_bytes())


class ProjectFinder:
    """Finds `rules` and `proofs` under the root, and other modules in the given folders."""

    def __init__(self, root: Path | None, folders: Sequence[Path], edits: Mapping[Path, str]) -> None:
        self.root = root
        self.folders = [folder for folder in (*folders, root) if folder is not None]
        self.edits = edits
        self.loaded: dict[str, SourceLoader] = {}
        self.spoiled = False
        """Whether a loaded module was changed in memory, so that all must be imported again."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.startswith("aswritten."):
            return None
        if name in PACKAGES and self.root:
            spec = PathFinder.find_spec(name, [str(self.root)])
            if spec and spec.origin is None:
                # A namespace package would otherwise look for its parts on sys.path.
                spec.submodule_search_locations = [str(self.root / name)]
        elif path is None:
            spec = PathFinder.find_spec(name, [*sys.path, *map(str, self.folders)])
            if name in sys.stdlib_module_names or not (spec and self._owns(spec)):
                return None
        elif name.partition(".")[0] in (*PACKAGES, *self.loaded) or any(map(self._is_ours, path)):
            spec = PathFinder.find_spec(name, path)
        else:
            return None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = self.loader_for(name, Path(spec.origin))
        return spec

    def loader_for(self, name: str, file: Path) -> SourceLoader:
        loader = self.loaded[name] = SourceLoader(name, str(file))
        loader.text = self.edits.get(file)
        return loader

    def _owns(self, spec: ModuleSpec) -> bool:
        return any(
            map(self._is_ours, [spec.origin] if spec.origin else spec.submodule_search_locations or [])
        )

    def _is_ours(self, location: str) -> bool:
        return any(is_own_file(Path(location), folder) for folder in self.folders)

    def is_current(self) -> bool:
        """Whether every file that it has run is still the same on disk."""
        try:
            return not self.spoiled and all(
                each.text == read_python(Path(each.path)) for each in self.loaded.values()
            )
        except (OSError, SyntaxError, ValueError):
            return False


def current_finder() -> ProjectFinder:
    """Return the finder that `install` put in place."""
    return next(each for each in sys.meta_path if isinstance(each, ProjectFinder))


def install(root: Path | None, folders: Sequence[Path], edits: Mapping[Path, str]) -> ProjectFinder:
    """Make a project importable. Modules that are already loaded stay only if they are its current ones."""
    old = next((each for each in sys.meta_path if isinstance(each, ProjectFinder)), None)
    new = ProjectFinder(root, folders, edits)
    for cached in sys.path_importer_cache.values():
        if cached and hasattr(cached, "invalidate_caches"):
            cached.invalidate_caches()
    if old and (old.root, old.folders) == (root, new.folders) and not edits and old.is_current():
        old.edits = {}
        return old
    if old:
        sys.meta_path.remove(old)
    if old or edits or not _imported_from(root):
        for name in list(sys.modules):
            if (old and name in old.loaded) or name.partition(".")[0] in PACKAGES:
                del sys.modules[name]
    sys.meta_path.insert(0, new)
    return new


def _imported_from(root: Path | None) -> bool:
    """Whether the caller imported this project's rules itself, and so holds their classes."""
    return root is not None and str(root / "rules") in getattr(sys.modules.get("rules"), "__path__", ())
