"""A program that was written against a release keeps working: nothing that it documented has gone."""

import json
import subprocess

import pytest
from compatibility import surface
from support import ROOT, environment, run_python, write_files

pytestmark = pytest.mark.parametrize("release", surface.RELEASES, ids=lambda folder: folder.name)


def lost(release, part, today):
    released = json.loads((release / "surface.json").read_text("utf-8"))[part]
    assert released
    return sorted(set(released) - set(today))


def test_the_python_api(release, tmp_path):
    today = surface.in_process(surface.python_api, surface.open_stored(release, tmp_path))
    assert lost(release, "python", today) == []


def test_commands_and_flags(release):
    assert lost(release, "commands", surface.commands()) == []


@pytest.mark.slow
def test_json_keys(release, tmp_path):
    assert lost(release, "json", surface.json_keys(surface.open_stored(release, tmp_path))) == []


def test_names_and_paragraph_ids_of_the_bundled_books(release):
    assert lost(release, "bundled names", surface.in_process(surface.bundled_names)) == []


def test_site_addresses(release, stored_site):
    assert lost(release, "addresses", surface.addresses(stored_site(release))) == []


@pytest.mark.soak
def test_site_addresses_of_the_bundled_books(release, installed, tmp_path):
    """Built by the installed wheel in an empty folder. The checkout's cache spares proving them again."""
    variables = environment(ASWRITTEN_CACHE=ROOT / ".aswritten_cache")
    done = subprocess.run([installed / "aswritten", "site"], cwd=tmp_path, env=variables, capture_output=True)
    assert done.returncode == 0 and b"bundled" in done.stderr, done.stdout + done.stderr
    assert lost(release, "bundled addresses", surface.addresses(tmp_path / "build/site")) == []


@pytest.mark.slow
def test_the_sphinx_extension_with_its_settings_roles_and_directives(release, tmp_path):
    root = surface.open_stored(release, tmp_path)
    settings = "aswritten_root = '..'\naswritten_folder = 'book'\naswritten_with_quotes = True"
    write_files(
        root, {"docs/conf.py": f"extensions = ['aswritten.site']\nhtml_theme = 'aswritten'\n{settings}"}
    )
    done = run_python("-m", "sphinx", "-W", "docs", "out", cwd=root)
    assert done.code == 0, done.text
    assert "book/en/pond/rules/may_jump.html" in (root / "out/index.html").read_text("utf-8")
    assert "unrepeatable wording" in (root / "out/book/en/pond/index.html").read_text("utf-8")
