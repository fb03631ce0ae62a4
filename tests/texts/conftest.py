import pytest
from texts.desk import Desk


@pytest.fixture
def desk(tmp_path, monkeypatch):
    for name in ("ASWRITTEN_SOURCES", "ASWRITTEN_CACHE"):
        monkeypatch.delenv(name, raising=False)
    return Desk(tmp_path)
