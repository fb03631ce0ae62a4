"""Commands that write at the same time, or after a run was killed."""

import os
import threading
import tomllib
from pathlib import Path

import pytest

from aswritten.cli.main import main
from aswritten.problems import Refusal
from aswritten.runtime.files import DRAFT_PREFIX, write_lock

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="forks"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]


@pytest.fixture
def project(tmp_path, monkeypatch):
    assert main(["init", str(tmp_path / "game"), "--languages", "en,de"]) == 0
    monkeypatch.chdir(tmp_path / "game")
    return tmp_path / "game"


def at_once(*lines, replace=Path.replace):
    children = []
    for line in lines:
        if not (child := os.fork()):
            try:
                Path.replace = replace
                os._exit(main(line.split()))
            finally:
                os._exit(99)
        children.append(child)
    return [os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in children]


def slowly(draft, target):
    """Gives every other run the time to read the old content."""
    if "specs" in target.parts:
        threading.Event().wait(0.1)
    os.replace(draft, target)  # noqa: PTH105


def fatally(draft, target):
    os._exit(9) if "specs" in target.parts else os.replace(draft, target)  # noqa: PTH105


def hidden(project):
    return [file.name for file in project.glob("specs/**/.*")]


def test_saves_at_once_all_end_in_the_file(project):
    rule = tomllib.loads((project / "specs/pond/examples/jumping.toml").read_text())["example"][0]["rule"]
    (project / "specs/pond/examples/jumping.toml").unlink()
    lines = [f"ask {rule} roll={roll} in_reeds=yes --save" for roll in (1, 2, 3, 4, 5, 6, 6)]
    assert at_once(*lines, replace=slowly) == [0] * 7
    saved = tomllib.loads((project / "specs/pond/examples/saved.toml").read_text())["example"]
    assert sorted(each["facts"]["roll"] for each in saved) == [1, 2, 3, 4, 5, 6]
    assert hidden(project) == []


def test_accepts_at_once_are_all_recorded(project):
    file = project / "specs/pond/reviewed.toml"
    file.unlink()
    assert at_once("accept 1.1", "accept 1.2", "accept 1.3", replace=slowly) == [0] * 3
    assert {"1.1", "1.2", "1.3"} <= set(tomllib.loads(file.read_text()))


def test_imports_at_once_follow_one_another(project):
    for name in "ab":
        (project / f"{name}.txt").write_text({"a": "Apples\n\nEat one.", "b": "Boats\n\nRow hard."}[name])
    lines = [f"import {name}.txt --book new --language en --public" for name in "ab"]
    assert at_once(*lines, replace=slowly) == [0, 0]
    index = tomllib.loads((project / "specs/new/index.toml").read_text())
    assert {*index["retired"], index["paragraph"][0]["id"]} == {"apples.1", "boats.1"}


@pytest.mark.parametrize(
    "line",
    [
        "ask jump_length roll=5 in_reeds=yes --save",
        "accept --all",
        "import README.md --book new --language en",
    ],
)
def test_the_next_run_removes_what_a_killed_one_left(project, line):
    (project / "specs/pond/reviewed.toml").unlink()
    (project / "specs/pond/examples/jumping.toml").unlink()
    assert at_once(line, replace=fatally) == [9]
    assert len(hidden(project)) > 1
    assert main(line.split()) == 0
    assert hidden(project) == []


def test_the_drafts_of_a_live_run_and_the_files_of_the_user_stay(tmp_path):
    def second():
        with write_lock(tmp_path):
            pass

    (tmp_path / ".notes.tmp").touch()
    waiting = threading.Thread(target=second)
    with write_lock(tmp_path):
        draft = tmp_path / f"{DRAFT_PREFIX}1" / "page"
        draft.parent.mkdir()
        draft.touch()
        waiting.start()
        waiting.join(0.2)
        assert draft.exists()
    waiting.join()
    assert [each.name for each in tmp_path.iterdir()] == [".notes.tmp"]


def test_a_folder_that_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Refusal, match="Cannot write here"), write_lock(tmp_path / "file" / "specs"):
        pass
