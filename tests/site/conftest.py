"""The pond is a small game with every kind of type, and markup in all its texts."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, aswritten, copy_book, environment

collect_ignore = ["pond", "river"]

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def built_pond(tmp_path_factory):
    """The project, with its site in build/site. Tests only read it."""
    root = shutil.copytree(HERE / "pond", tmp_path_factory.mktemp("site") / "pond")
    for command in (["import", "pond.md", "--book", "pond", "--language", "en"], ["site"]):
        done = aswritten(*command, cwd=root)
        assert done.code == 0, done.text
    return root


@pytest.fixture(scope="session")
def river(tmp_path_factory):
    """A project with procedures, and its site in build/site. Tests only read it."""
    root = shutil.copytree(HERE / "river", tmp_path_factory.mktemp("site") / "river")
    for command in (["import", "river.md", "--book", "river", "--language", "en"], ["site"]):
        done = aswritten(*command, cwd=root)
        assert done.code == 0, done.text
    return root


@pytest.fixture
def pond(built_pond, tmp_path):
    """A copy to change."""
    return shutil.copytree(built_pond, tmp_path / "pond")


@pytest.fixture(scope="session")
def site(built_pond):
    return built_pond / "build" / "site"


@pytest.fixture(scope="session")
def consult_oracle():
    def run(root, folder):
        command = [sys.executable, "-P", HERE / "site_oracle.py", root, folder]
        done = subprocess.run(command, env=environment(), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return folder

    return run


@pytest.fixture(scope="session")
def all_books(consult_oracle, tmp_path_factory):
    """A folder with the bundled books' site/, and CPython's rulings in cases/."""
    return consult_oracle(ROOT, tmp_path_factory.mktemp("books"))


@pytest.fixture(scope="session")
def one_book(consult_oracle, tmp_path_factory):
    root = copy_book("tunnels", tmp_path_factory.mktemp("book"))
    return consult_oracle(root, tmp_path_factory.mktemp("books"))


@pytest.fixture(params=["one_book", pytest.param("all_books", marks=pytest.mark.soak)])
def books(request):
    return request.getfixturevalue(request.param)
