"""Lets plain `pytest` collect each rule, procedure, claim and event under rules/ and proofs/ as a test.

pytest loads this in every project that has the package installed, so it imports the toolkit only on need.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from aswritten.problems import Place

if TYPE_CHECKING:
    from aswritten.prover.decide import Subject


class LoadedProject:
    """A project's code, imported from its source as `check` imports it.

    The tests may have imported the same modules with their assertions rewritten or optimised away. They
    then keep their copies, and ours are in `sys.modules` only while a proof runs.
    """

    def __init__(self, root: Path, first_file: Path) -> None:
        from aswritten.project.code import load_code
        from aswritten.runtime.installed import own_modules

        self.root, self.first_file = root, first_file
        theirs = {name: sys.modules.pop(name) for name in own_modules(root)}
        self.code = load_code(root)
        self._modules = {name: sys.modules[name] for name in own_modules(root)}
        if theirs.keys() & self._modules.keys():
            for name in self._modules:
                del sys.modules[name]
        sys.modules.update(theirs)
        # pytest's importer goes first again, so that it still rewrites the assertions of later tests.
        sys.meta_path.sort(key=lambda finder: not type(finder).__module__.startswith("_pytest."))

    @contextmanager
    def imported(self) -> Iterator[None]:
        theirs = {name: sys.modules.pop(name) for name in self._modules if name in sys.modules}
        sys.modules.update(self._modules)
        try:
            yield
        finally:
            for name in self._modules:
                sys.modules.pop(name, None)
            sys.modules.update(theirs)


_PROJECTS = pytest.StashKey[dict[Path, LoadedProject]]()


def _root_of(path: Path) -> Path | None:
    """Return the project that has this path under rules/ or proofs/."""
    roots = (each.parent for each in path.parents if each.name in ("rules", "proofs"))
    return next((root for root in roots if any(map(_is_book, root.glob("specs/*/book.toml")))), None)


def _is_book(file: Path) -> bool:
    """Tell our book.toml, even a broken one, from mdBook's, which has no index and no top-level `format`."""
    top_level = re.split(rb"(?m)^\s*\[", file.read_bytes())[0]
    return file.with_name("index.toml").exists() or bool(re.search(rb"\bformat\s*=", top_level))


def _is_test_file(file: Path, parent: pytest.Collector) -> bool:
    return any(map(file.match, parent.config.getini("python_files")))


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """Enter a folder of rules even if pytest would skip it for its name, such as `build`."""
    skipped = collection_path.name in config.getini("norecursedirs")
    return False if skipped and _root_of(collection_path) else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    taken_below = parent.session.isinitpath(file_path) and not _is_test_file(file_path, parent)
    if file_path.suffix == ".py" and not taken_below and _root_of(file_path):
        return RulesFile.from_parent(parent, path=file_path)
    return None


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> Any:
    """Take a file of rules that is named on the command line, which pytest would import as a test."""
    if _root_of(module_path) and not _is_test_file(module_path, parent):
        return RulesFile.from_parent(parent, path=module_path)
    return None


class RulesFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from aswritten.project.code import python_files
        from aswritten.project.event_files import event_of

        root = _root_of(self.path)
        assert root is not None
        file, root = root.resolve() / self.path.relative_to(root), root.resolve()
        projects = self.config.stash.setdefault(_PROJECTS, {})
        if root not in projects:
            projects[root] = LoadedProject(root, file)
        project = projects[root]

        def belongs_here(place: Place | None) -> bool:
            """The first file that is collected also takes whatever has its place in no such file."""
            return file == (place.file if place and place.file in project.code.files else project.first_file)

        if problems := [each for each in project.code.problems if belongs_here(each.place)]:
            lines = (
                f"{p.place.shown_from(root) if p.place else ''}: {p.message} {p.remedy}" for p in problems
            )
            raise self.CollectError("\n".join(lines))
        for subject in project.code.subjects.values():
            if belongs_here(subject.place):
                yield Proof.from_parent(self, name=subject.name, subject=subject, project=project)
        if (event := event_of(root, file)) and file == python_files(root, event=event)[0]:
            yield EventProof.from_parent(self, name=f"event {event}", event=event, root=root)


class EventProof(pytest.Item):
    """Proves an event's books under it, in another process, so that its code never meets the other tests."""

    def __init__(self, *, event: str, root: Path, **others: Any) -> None:
        super().__init__(**others)
        self.event, self.root = event, root

    def runtest(self) -> None:
        books = (f"--book={each.parts[-3]}" for each in self.root.glob(f"specs/*/events/{self.event}.toml"))
        command = [sys.executable, "-P", "-m", "aswritten", "prove", f"--event={self.event}", *books]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        if done.returncode:
            pytest.fail(done.stdout + done.stderr, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class Proof(pytest.Item):
    def __init__(self, *, subject: "Subject", project: LoadedProject, **others: Any) -> None:
        super().__init__(**others)
        self.subject, self.project = subject, project

    def runtest(self) -> None:
        from aswritten.cli.render.verdict_report import verdict_lines
        from aswritten.cli.terminal import inert
        from aswritten.project.specs import read_books
        from aswritten.prover.decide import prove
        from aswritten.prover.fuzz.retest import retest
        from aswritten.runtime.cache import cache_folder

        root = self.project.root
        with self.project.imported():
            (verdict,) = prove([self.subject], cache=cache_folder(root), parallel=False)
            retest([verdict], self.project.code, cache_folder(root), parallel=False)
        if not verdict.passed:
            pytest.fail(inert("\n".join(verdict_lines(verdict, root, read_books(root, [])))), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.subject.place.file, self.subject.place.line - 1, self.name
