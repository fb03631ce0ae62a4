"""Lets plain `pytest` collect each rule and claim under rules/ and proofs/ as a test.

pytest loads this in every project that has the package installed, so it imports the toolkit only on need.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from aswritten.project.code import Code
    from aswritten.prover.decide import Subject

_PACKAGES = ("rules", "proofs")


@cache
def _root_of(folder: Path) -> Path | None:
    """The project in whose rules/ or proofs/ the folder lies."""
    roots = (each.parent for each in (folder, *folder.parents) if each.name in _PACKAGES)
    return next((root for root in roots if any(root.glob("specs/*/book.toml"))), None)


@cache
def _code_of(root: Path) -> "Code":
    from aswritten.project.code import load_code

    return load_code(root)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # pytest asks `pytest_pycollect_makemodule` about a file that is named on the command line.
    if (
        file_path.suffix == ".py"
        and _root_of(file_path.parent.resolve())
        and not _is_module(file_path, parent)
    ):
        return RulesFile.from_parent(parent, path=file_path)
    return None


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> Any:
    if _root_of(module_path.parent.resolve()) and not _is_test_file(module_path, parent):
        return RulesFile.from_parent(parent, path=module_path)
    return None


def _is_test_file(path: Path, parent: pytest.Collector) -> bool:
    return any(map(path.match, parent.config.getini("python_files")))


def _is_module(path: Path, parent: pytest.Collector) -> bool:
    return parent.session.isinitpath(path) or _is_test_file(path, parent)


class RulesFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        file = self.path.resolve()
        root = _root_of(file.parent)
        assert root is not None
        code = _code_of(root)
        own = [each for each in code.problems if each.place and each.place.file == file]
        strays = [each for each in code.problems if not each.place or each.place.file not in code.files]
        if problems := own or (strays if file in code.files[:1] else []):
            lines = [
                f"{p.place.shown_from(root) if p.place else ''}: {p.message} {p.remedy}" for p in problems
            ]
            raise self.CollectError("\n".join(lines))
        for subject in code.checked.values():
            if subject.place.file == file:
                yield Proof.from_parent(self, name=subject.name, subject=subject, code=code)


class Proof(pytest.Item):
    def __init__(self, *, subject: "Subject", code: "Code", **others: Any) -> None:
        super().__init__(**others)
        self.subject = subject
        self.code = code

    def runtest(self) -> None:
        from aswritten.cli.render.verdict_report import verdict_lines
        from aswritten.cli.terminal import inert
        from aswritten.project.specs import read_books
        from aswritten.prover.decide import prove
        from aswritten.prover.fuzz.retest import retest
        from aswritten.runtime.cache import cache_folder

        root = self.code.root
        assert root is not None
        (verdict,) = prove([self.subject], cache=cache_folder(root), parallel=False)
        retest([verdict], self.code, cache_folder(root), parallel=False)
        if not verdict.passed:
            pytest.fail(inert("\n".join(verdict_lines(verdict, root, read_books(root, [])))), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.subject.place.line - 1, self.name
