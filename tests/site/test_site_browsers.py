"""The main paths in Firefox ESR and WebKitGTK. A script in the page drives them, so they need no driver."""

import os
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Empty, Queue
from urllib.parse import parse_qs, urlsplit

import pytest
from support import PATIENCE

pytestmark = pytest.mark.soak

PAGE = '<!doctype html><iframe width="360" height="640"></iframe><script src="main_paths.js"></script>'


def firefox(folder, port):
    program = shutil.which("firefox-esr") or pytest.skip("Debian's firefox-esr is not installed")
    # What Firefox would ask of its makers goes to the test's server, which has nothing for it.
    preferences = {"network.proxy.type": 1, "network.proxy.failover_direct": "false", "network.trr.mode": 5}
    preferences |= {"network.proxy.allow_bypass": "false", "network.dns.disabled": "true"}
    for scheme in ("http", "ssl"):
        preferences |= {f"network.proxy.{scheme}": '"127.0.0.1"', f"network.proxy.{scheme}_port": port}
    (folder / "user.js").write_text(
        "".join(f'user_pref("{key}", {value});\n' for key, value in preferences.items())
    )
    return [program, "--headless", "--no-remote", "--profile", folder]


def webkit(folder, port):
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    if not program or not shutil.which("xvfb-run"):
        pytest.skip("Debian's webkit2gtk-driver, xvfb and xauth are not installed")
    return ["xvfb-run", "--auto-servernum", program]


@contextmanager
def serving(folder, told):
    reception = threading.Event()
    reception.set()

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

        def do_GET(self):
            address = urlsplit(self.path)
            if address.path == "/tell":
                query = parse_qs(address.query, keep_blank_values=True)
                if query["what"] == ["no reception"]:
                    reception.clear()
                told.put((query["what"][0], query["text"][0]))
                self.send_response(204)
                self.end_headers()
            elif reception.is_set():
                super().do_GET()

        def end_headers(self):
            # Otherwise the browser's own cache could stand in for the saved copy.
            self.send_header("Cache-Control", "no-store")
            super().end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@pytest.mark.parametrize("browser_command", [firefox, webkit])
def test_search_a_ruling_and_a_play_with_and_without_reception(browser_command, river, tmp_path):
    served, home, told = tmp_path / "served", tmp_path / "home", Queue()
    home.mkdir()
    shutil.copytree(river / "build/site", served / "site")
    shutil.copy(Path(__file__).with_name("main_paths.js"), served)
    (served / "index.html").write_text(PAGE)
    variables = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    with serving(served, told) as port:
        command = [*browser_command(home, port), f"http://127.0.0.1:{port}/"]
        process = subprocess.Popen(command, env={**variables, "HOME": str(home)}, start_new_session=True)
        passed, text = [], "the browser to start"
        try:
            while "offline" not in passed:
                what, text = told.get(timeout=3 * PATIENCE)
                assert what != "failed", text
                passed += [text] * (what == "passed")
        except Empty:
            pytest.fail(f"After {passed}, it waits in vain for {text}")
        finally:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()
    assert passed == ["saving", "search", "ruling", "play", "offline"]
