import pytest
from ask.conftest import command  # noqa: F401
from play.race import make_race


@pytest.fixture
def race(isolated, tmp_path, monkeypatch):
    """The game, as the current folder."""
    monkeypatch.chdir(make_race(tmp_path / "race"))
    return tmp_path / "race"
