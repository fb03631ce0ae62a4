import shutil

import pytest
from ask.conftest import command  # noqa: F401
from every_type.game import make_fair


@pytest.fixture(scope="session")
def pristine_fair(tmp_path_factory):
    return make_fair(tmp_path_factory.mktemp("fair"))


@pytest.fixture
def fair(pristine_fair, isolated, tmp_path, monkeypatch):
    root = shutil.copytree(pristine_fair, tmp_path / "fair")
    monkeypatch.chdir(root)
    return root
