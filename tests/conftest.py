import os
import shutil

import pytest
from hypothesis import HealthCheck, settings
from support import ROOT

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def absent(reason):
    if os.environ.get("ASWRITTEN_TESTS_NEED_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "sources").is_dir():
        absent("the rulebook texts are not in ../shared")
    return folder


@pytest.fixture(scope="session")
def chromium():
    """The path of the browser."""
    found = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    return found or absent("Chromium is not on PATH, and CHROMIUM is not set")
