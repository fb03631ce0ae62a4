"""The earlier revision is found wherever git keeps it, and its code never sees today's files."""

import json

import pytest
from small_project import commit, git, make_pond
from support import aswritten, edit, write_files

from aswritten.cli.main import main

RULES = "rules/pond/jumps.py"


def pond_with(folder, jump):
    edit(make_pond(folder) / RULES, "FULL_JUMP = 3", jump)
    return folder


@pytest.fixture
def diff(monkeypatch, capsys):
    def run(root, *words):
        monkeypatch.chdir(root)
        main(["diff", "--json", *(words or ["HEAD"])])
        report = json.loads(capsys.readouterr().out)
        if "problems" in report:
            return " ".join(f"{each['message']} {each['remedy']}" for each in report["problems"])
        return [(each["change"], each["after"] - each["before"]) for each in report["rules"]]

    return run


def test_folders_on_the_import_path_are_read_as_they_were(tmp_path):
    """One constant each: at the root, beside the project, in a submodule, and in a large file."""
    jump = "import near, beside, vendored\nFULL_JUMP = near.N + beside.N + vendored.N + int(open('n').read())"
    root, padding = pond_with(tmp_path / "game", jump), " " * 2_000_000
    values = {"game/near.py": 1, "lib/beside.py": 10, "sub/vendored.py": 100}
    write_files(tmp_path, {name: f"N = {n}" for name, n in values.items()} | {"game/n": f"1000{padding}"})
    commit(tmp_path / "sub")
    commit(tmp_path)
    write_files(tmp_path, {name: f"N = {2 * n}" for name, n in values.items()} | {"game/n": "2000"})
    path = f"{root}:../lib:{tmp_path / 'sub'}"
    (rule,) = aswritten("diff", "HEAD", "--json", cwd=root, PYTHONPATH=path).json["rules"]
    assert (rule["change"], rule["before"], rule["after"]) == ("differs", 1111, 2222)


@pytest.mark.parametrize("route", ["absolute path", "link to today", "link out", "caught"])
def test_a_revision_that_reads_todays_files_is_refused(tmp_path, diff, route):
    root = tmp_path / "game"
    data = (tmp_path if route == "link out" else root) / "n"
    jump = f"FULL_JUMP = int(open({'link' if 'link' in route else str(data)!r}).read())"
    pond_with(
        root, f"try:\n    {jump}\nexcept BaseException:\n    FULL_JUMP = 4" if route == "caught" else jump
    )
    data.write_text("3")
    (root / "link").symlink_to(data)
    commit(root)
    data.write_text("4")
    assert f"They read {data} as it is today" in diff(root)


def test_in_a_hook_of_a_linked_worktree(tmp_path, diff, monkeypatch):
    commit(make_pond(tmp_path / "main/game").parent)
    git(tmp_path / "main", "worktree", "add", tmp_path / "linked")
    edit(tmp_path / "linked/game" / RULES, "FULL_JUMP = 3", "FULL_JUMP = 4")
    index = tmp_path / "main/.git/worktrees/linked/index"
    monkeypatch.setenv("GIT_DIR", str(index.parent))
    monkeypatch.setenv("GIT_INDEX_FILE", str(index))
    staged = index.read_bytes()
    assert diff(tmp_path / "linked/game") == [("differs", 1)]
    assert index.read_bytes() == staged


def test_a_repository_that_only_the_environment_names(tmp_path, diff, monkeypatch):
    commit(root := make_pond(tmp_path / "game"))
    monkeypatch.setenv("GIT_DIR", str((root / ".git").rename(tmp_path / "history")))
    monkeypatch.setenv("GIT_WORK_TREE", str(root))
    edit(root / RULES, "FULL_JUMP = 3", "FULL_JUMP = 4")
    assert diff(root) == [("differs", 1)]
    monkeypatch.setenv("GIT_WORK_TREE", str(root / "specs"))
    assert "not among the files of the repository" in diff(root)


def test_a_shallow_clone_is_told_to_fetch(tmp_path, diff):
    commit(origin := make_pond(tmp_path / "origin"))
    commit(write_files(origin, {"notes.txt": "Ideas"}))
    git(tmp_path, "clone", "--depth=1", origin.as_uri(), "clone")
    assert "git fetch --unshallow" in diff(tmp_path / "clone", "HEAD~1")


def test_one_book_follows_a_ruling_in_another(tmp_path, diff):
    pond_with(tmp_path, "from aswritten import reading\nfrom rules.lake.wind import Wind\nFULL_JUMP = 3")
    edit(tmp_path / RULES, "return FULL", "return 5 * (reading(Wind) is Wind.HELPS) + FULL")
    question = (
        "from enum import Enum\nfrom aswritten import question\n"
        "@question('lake:wind.1')\nclass Wind(Enum):\n    IDLE = 1\n    HELPS = 2\n"
    )
    book = 'format = 1\ntitle = "Lake"\nlanguage = "en"\n'
    commit(write_files(tmp_path, {"rules/lake/wind.py": question, "specs/lake/book.toml": book}))
    ruling = (
        '[[ruling]]\nquestion = "Wind"\nreading = "HELPS"\nby = "Judge"\ndate = 2026-01-01\nwhy = "So."\n'
    )
    write_files(tmp_path, {"specs/lake/rulings.toml": ruling})
    assert diff(tmp_path, "HEAD", "--book", "pond") == [("differs", 5)]
