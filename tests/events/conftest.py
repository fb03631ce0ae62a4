import shutil
from functools import partial

import pytest
from events.club import EVENTS, command, make_book
from support import write_files


@pytest.fixture(scope="session")
def club_template(tmp_path_factory):
    return write_files(make_book(tmp_path_factory.mktemp("club")), EVENTS)


@pytest.fixture
def club(club_template, tmp_path, isolated, monkeypatch):
    """A copy to change. All copies share a cache, which must never mislead one of them."""
    monkeypatch.setenv("ASWRITTEN_CACHE", str(club_template.with_name("club-cache")))
    monkeypatch.setenv("COLUMNS", "200")
    return shutil.copytree(club_template, tmp_path / "club")


@pytest.fixture
def run(club):
    return partial(command, club)
