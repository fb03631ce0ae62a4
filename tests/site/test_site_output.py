"""Writing and serving a site on a computer that is full, killed halfway, or running Windows."""

import mimetypes
import resource
import runpy
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import pytest
from support import environment, run_python, write_files

from aswritten.site import serve as serve_module
from aswritten.site.write_folder import MANIFEST, read_folder, write_site

KILLED = """
import os, pathlib, sys
from aswritten.site.write_folder import write_site
replace, left = pathlib.Path.replace, iter(range(int(sys.argv[1])))
pathlib.Path.replace = lambda *paths: os.kill(os.getpid(), 9) if next(left, None) is None else replace(*paths)
write_site({"a.html": b"killed", "gone/b.html": b"killed"}, pathlib.Path("out"))
"""


@pytest.mark.parametrize(
    ("most_bytes", "cause"), [(0, "No usable temporary directory"), (2_000, "File too large")]
)
def test_temporary_files_that_cannot_be_written_end_in_a_refusal(pond, site, most_bytes, cause):
    done = subprocess.run(
        [sys.executable, "-B", "-m", "aswritten", "site"],
        cwd=pond,
        env=environment(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, cause in done.stderr, "TMPDIR" in done.stderr) == (2, True, True), done.stderr
    assert read_folder(pond / "build/site") == read_folder(site)


@pytest.mark.parametrize("renames", range(4))
def test_the_next_build_removes_what_a_killed_one_left(tmp_path, renames):
    out = write_files(tmp_path / "out", {".mine": "mine"})
    assert run_python("-c", KILLED, renames, cwd=tmp_path).code == -signal.SIGKILL
    write_site({"a.html": b"new"}, out)
    assert {each.name for each in out.rglob("*")} == {".mine", MANIFEST, "a.html"}


def test_builds_at_once_leave_one_whole_site(tmp_path):
    sites = [{f"{name}/{page}.html": b"page" for page in range(30)} for name in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda files: write_site(files, tmp_path), sites))
    assert read_folder(tmp_path) in sites


def test_on_windows_the_server_does_not_ask_to_share_its_port(tmp_path, monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        open_server = runpy.run_path(serve_module.__file__)["open_server"]
    with open_server(tmp_path, 0) as server:
        assert not server.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)


def test_a_busy_usual_port_gives_way_to_a_free_one(tmp_path, monkeypatch):
    with serve_module.open_server(tmp_path, 0) as taken:
        monkeypatch.setattr(serve_module, "_USUAL_PORT", taken.server_port)
        with serve_module.open_server(tmp_path) as server:
            assert server.server_port != taken.server_port


@pytest.mark.parametrize(("name", "kind"), [("a.js", "javascript"), ("a.css", "css"), ("a.svg", "svg+xml")])
def test_the_systems_table_of_types_is_not_believed(tmp_path, monkeypatch, serve, name, kind):
    monkeypatch.setitem(mimetypes.types_map, name[1:], "text/plain")
    assert mimetypes.guess_type(name)[0] == "text/plain"
    with serve(write_files(tmp_path, {name: ""})) as server:
        answer = build_opener(ProxyHandler({})).open(f"{server}/{name}")
    assert answer.headers.get_content_subtype() == kind
