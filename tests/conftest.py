import os
import shutil
import subprocess
import sys
import sysconfig
import threading
import venv
from contextlib import contextmanager
from functools import cache

import pytest
from hypothesis import HealthCheck, settings
from support import PATIENCE, ROOT, environment
from texts.desk import Desk

from aswritten.site.serve import open_server

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

PHONE = {"viewport": {"width": 360, "height": 740}, "locale": "en-GB", "service_workers": "block"}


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


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    """Installs the toolkit into a new environment that borrows this one's packages, and gives its `bin`."""

    def into_new_environment(requirement):
        folder = tmp_path_factory.mktemp("environment")
        venv.create(folder, symlinks=True)
        python = folder / "bin" / "python"
        # A path in a .pth file is not searched for further .pth files, so the checkout stays out of reach.
        (packages,) = folder.glob("lib/*/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
        subprocess.run([python, "-m", "pip", "install", *options, requirement], check=True, env=environment())
        return python.parent

    return into_new_environment


@pytest.fixture(scope="session")
def installed(install, tmp_path_factory):
    """The `bin` folder of an environment that has the wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return install(next(folder.glob("*.whl")))


# Not for the session: Playwright's loop would stay in the way of other tests that start their own.
@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens an address on a phone. Script errors, dialogs and requests to other hosts fail the test."""
    phones, faults = [], []

    def new_phone(**options):
        phones.append(browser.new_context(**{**PHONE, **options}))
        return phones[-1]

    # No test shares a phone with another, since what a page stores would reach the next.
    usual_phone = cache(new_phone)

    def open_page(address, **options):
        """Given options, it is a second phone."""
        context = new_phone(**options) if options else usual_phone()
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        own = ("file:", "data:", "http://127.0.0.1:")
        page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
        page.on("dialog", lambda dialog: (faults.append(f"{page.url}: a dialog"), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(address)
        return page

    yield open_page
    # Chromium may never finish closing a page that is reloading. This way of closing does not wait for it,
    # and the phones end with the browser.
    for page in [page for phone in phones for page in phone.pages]:
        page.close(run_before_unload=True)
    assert not faults


@pytest.fixture
def desk(tmp_path, monkeypatch):
    for name in ("ASWRITTEN_SOURCES", "ASWRITTEN_CACHE"):
        monkeypatch.delenv(name, raising=False)
    return Desk(tmp_path)


@pytest.fixture
def isolated(monkeypatch):
    """A process loads one project, so what other tests have imported is set aside and put back."""

    def loaded():
        return [name for name in sys.modules if name.partition(".")[0] in ("rules", "proofs")]

    before = {name: sys.modules.pop(name) for name in loaded()}
    finders = [each for each in sys.meta_path if type(each).__name__ != "ProjectFinder"]
    monkeypatch.setattr(sys, "meta_path", finders)
    for name in ("ASWRITTEN_SOURCES", "ASWRITTEN_CACHE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", environment()["LANG"])
    monkeypatch.setenv("COLUMNS", "60")
    yield
    for name in loaded():
        del sys.modules[name]
    sys.modules.update(before)


@pytest.fixture(scope="session")
def serve():
    @contextmanager
    def serving(folder, reachable=lambda: True):
        """While not `reachable()` it drops connections. It keeps its port, which another test could take."""
        with open_server(folder, 0) as server:
            server.verify_request = lambda *_: reachable()
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    return serving
