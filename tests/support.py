"""Helpers that tests share."""

import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PATIENCE = 60
"""Seconds after which a wait counts as a hang. No test may depend on anything being faster than this."""


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def text(self):
        return self.out + self.err


def environment(**changes):
    """The caller's environment, less what would change the product's output."""
    dropped = (
        "ASWRITTEN_SOURCES",
        "GITHUB_ACTIONS",
        "CI",
        "BUILD_NUMBER",
        "LANGUAGE",
        "LC_",
        "PYTEST_",
        "NO_COLOR",
        "COLUMNS",
    )
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return {**kept, "LANG": "C.UTF-8", **{name: str(value) for name, value in changes.items()}}


def aswritten(*words, cwd=ROOT, **variables):
    """Run the command line in a process of its own. It must never show a traceback."""
    done = run_python("-m", "aswritten", *words, cwd=cwd, **variables)
    assert "Traceback (most recent call last)" not in done.text, done.err
    return done


def run_python(*words, cwd=ROOT, **variables):
    done = subprocess.run(
        [sys.executable, *map(str, words)],
        cwd=cwd,
        env=environment(**variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    return Result(done.returncode, done.stdout, done.stderr)


@contextmanager
def running(*words, **options):
    """Starts the command line so that Ctrl-C reaches it, and kills it if it outlives the block."""
    # A shell makes its background jobs ignore SIGINT, and their children inherit that.
    options = {
        "env": environment(),
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    }
    with subprocess.Popen([sys.executable, "-m", "aswritten", *words], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    end = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return found


def process_state(pid):
    """Linux's letter for it: R for running, S for waiting, and Z for ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def read_terminal(screen):
    """Reads a pseudo-terminal until its process ends. A terminal that nobody reads would block it."""
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    return shown


def copy_checkout(name, target):
    """Copies a folder of the repository without its bytecode, which other tests write at the same time."""
    return shutil.copytree(ROOT / name, target, ignore=shutil.ignore_patterns("__pycache__"))


def write_files(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


def copy_book(book, folder):
    """Make a project of one bundled book."""
    for part in ("specs", "rules", "proofs"):
        copy_checkout(f"{part}/{book}", folder / part / book)
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1, f"{old!r} stands {text.count(old)} times in {path}"
    path.write_text(text.replace(old, new), encoding="utf-8")
