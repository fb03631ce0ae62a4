import shlex
import shutil

import pytest
from ask.pond import FILES, TEXT
from support import Result, write_files

from aswritten.cli.main import main
from aswritten.editions.plan import plan_import
from aswritten.editions.write import carry_out


@pytest.fixture(scope="session")
def pristine_pond(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("text"), {"pond.md": TEXT})
    root = tmp_path_factory.mktemp("pond")
    carry_out(plan_import(root, folder / "pond.md", "pond", language="de"))
    return write_files(root, FILES)


@pytest.fixture
def pond(pristine_pond, isolated, monkeypatch):
    """The game, as the current folder. Tests that change it take `own_pond`."""
    monkeypatch.chdir(pristine_pond)
    return pristine_pond


@pytest.fixture
def own_pond(pristine_pond, isolated, tmp_path, monkeypatch):
    root = shutil.copytree(pristine_pond, tmp_path / "pond")
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def command(capsys):
    """Runs the command line in this process. One text is split as a shell would."""

    def run(line, *words):
        code = main([*shlex.split(line), *words])
        return Result(code, *capsys.readouterr())

    return run
