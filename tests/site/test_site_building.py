"""`aswritten site` and the Sphinx extension, as an author meets them."""

import json
import os
import re
import shutil
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from support import aswritten, edit, environment, write_files

from aswritten.problems import Refusal
from aswritten.site.serve import open_server
from aswritten.site.write_folder import MANIFEST, write_site

PRIVATE_WORD = b"unrepeatable"


def snapshot(folder):
    return {
        each.relative_to(folder).as_posix(): each.is_file() and each.read_bytes()
        for each in folder.rglob("*")
    }


def holding(folder, word):
    return sorted(name for name, data in snapshot(folder).items() if data and word in data)


def version_of(site, rule):
    return re.search(r'"version":"(\w+)"', (site / f"en/pond/rules/{rule}.html").read_text())[1]


@pytest.mark.slow
def test_a_build_elsewhere_with_no_cache_gives_the_same_bytes(pond, site):
    shutil.rmtree(pond / ".aswritten_cache")
    done = aswritten("site", "--json", "--out", "../elsewhere", cwd=pond, PYTHONHASHSEED=7)
    assert done.json["out"] == str(pond.parent / "elsewhere")
    assert snapshot(pond.parent / "elsewhere") == snapshot(site)


@pytest.mark.slow
def test_a_rebuild_after_edits_is_a_clean_build(pond, site):
    fighting, limits = pond / "rules/pond/fighting.py", pond / "rules/pond/limits.py"
    text = fighting.read_text()
    fighting.write_text(
        "# A new first line.\n" + re.sub(r'@rule\("pond:3-bewegung.1"\).*?\n\n\n', "", text, flags=re.S)
    )
    was = limits.stat()
    edit(limits, "NEEDED_TO_HIT = 7", "NEEDED_TO_HIT = 6")
    os.utime(limits, ns=(was.st_atime_ns, was.st_mtime_ns))
    shutil.rmtree(pond / "docs")
    assert aswritten("site", cwd=pond).code == 0
    shutil.rmtree(pond / ".aswritten_cache")
    assert aswritten("site", "--out", "clean", cwd=pond).code == 0
    rebuilt = pond / "build/site"
    assert snapshot(rebuilt) == snapshot(pond / "clean")
    assert holding(site, b"muster") and not holding(rebuilt, b"muster")
    assert not holding(rebuilt, b"manual/")
    assert "6 to 12" in (rebuilt / "en/pond/rules/tongue_hits.html").read_text()
    assert version_of(rebuilt, "tongue_hits") != version_of(site, "tongue_hits")
    assert version_of(rebuilt, "wins_duel") == version_of(site, "wins_duel")


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"rules/pond/limits.py": "LONGEST_JUMP = 4\nNEEDED_TO_HIT = 7"}, "no_jump_exceeds_three"),
        ({"docs/index.md": "# Notes\n\n[gone](nowhere.md)"}, "docs/index.md:3"),
        (
            {"docs/index.md": "# Notes\n\n```{aswritten:rule} pond.may_jmup\n```"},
            "Did you mean pond.may_jump?",
        ),
        ({"docs/conf.py": "project = 'Pond'\n1 / 0"}, "docs/conf.py:2"),
    ],
)
@pytest.mark.slow
def test_a_failure_leaves_the_previous_site_whole(pond, site, files, complaint):
    done = aswritten("site", cwd=write_files(pond, files))
    assert (done.code, complaint in done.text) == (1, True), done.text
    assert snapshot(pond / "build/site") == snapshot(site)


def test_a_private_text_appears_only_with_quotes(pond, site):
    assert holding(site, PRIVATE_WORD) == []
    done = aswritten("site", "--with-quotes", cwd=pond)
    assert "Do not publish" in done.err
    assert {"de/pond/index.html", "assets/search-index.js"} <= set(holding(pond / "build/site", PRIVATE_WORD))
    assert "Originalwortlaut" in (pond / "build/site/de/pond/index.html").read_text()


@pytest.mark.parametrize("out", ["notes", "notes/mine.txt", ".", "docs/html"])
def test_out_never_takes_over_what_is_not_its_own(pond, out):
    before = snapshot(write_files(pond, {"notes/mine.txt": "mine"}))
    assert aswritten("site", "--out", out, cwd=pond).code == 2
    assert snapshot(pond) == before


def test_only_its_own_files_are_replaced_or_removed(tmp_path):
    out = tmp_path / "out"
    write_site({"old/page.html": b"old"}, out)
    write_files(tmp_path, {"out/CNAME": "mine", "out/new.html": "mine", "outside.txt": "mine"})
    (out / MANIFEST).write_text(json.dumps({"files": ["old/page.html", "../outside.txt"]}))
    before = snapshot(tmp_path)
    with pytest.raises(Refusal, match=r"new\.html"):
        write_site({"new.html": b"new"}, out)
    assert snapshot(tmp_path) == before
    write_site({"other.html": b"new"}, out)
    assert set(snapshot(out)) == {MANIFEST, "CNAME", "new.html", "other.html"}
    assert (tmp_path / "outside.txt").exists()


def test_serve_listens_on_this_computer_only(pond):
    with open_server(pond, 0) as taken:
        assert taken.server_address[0] == "127.0.0.1"
        assert aswritten("site", "--serve", "--port", taken.server_port, cwd=pond).code == 2
    command = [sys.executable, "-m", "aswritten", "site", "--serve", "--port", "0"]
    with subprocess.Popen(command, cwd=pond, env=environment(), stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stdout if "http://localhost:" in line)
            assert b"Frogs leap" in build_opener(ProxyHandler({})).open(f"{address}en/pond/").read()
        finally:
            process.terminate()
