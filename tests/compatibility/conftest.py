from functools import cache

import pytest
from compatibility.surface import open_stored
from support import aswritten

collect_ignore_glob = ["*/pond"]


@pytest.fixture(scope="session")
def stored_site(tmp_path_factory):
    """Builds today's site of the project that a release stored."""

    @cache
    def build(release):
        root = open_stored(release, tmp_path_factory.mktemp("stored"))
        done = aswritten("site", cwd=root)
        assert done.code == 0, done.text
        return root / "build/site"

    return build
