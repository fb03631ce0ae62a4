"""Helpers that tests share."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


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
    dropped = ("ASWRITTEN_SOURCES", "GITHUB_ACTIONS", "LANGUAGE", "LC_", "PYTEST_", "NO_COLOR", "COLUMNS")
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


def write_files(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


def copy_book(book, folder):
    """Make a project of one bundled book."""
    for part in ("specs", "rules", "proofs"):
        shutil.copytree(
            ROOT / part / book, folder / part / book, ignore=shutil.ignore_patterns("__pycache__")
        )
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1, f"{old!r} stands {text.count(old)} times in {path}"
    path.write_text(text.replace(old, new), encoding="utf-8")
