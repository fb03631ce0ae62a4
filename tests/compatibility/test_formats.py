"""A stored book of format 2 opens, and `upgrade` moves one of format 1 on."""

import shutil
from pathlib import Path

import pytest
from small_project import make_pond, snapshot
from support import edit

import aswritten
from aswritten.check.check_project import check_project
from aswritten.cli.main import main

pytestmark = pytest.mark.usefixtures("isolated")


def test_a_stored_book_of_format_2_passes_and_answers(tmp_path):
    root = shutil.copytree(Path(__file__).with_name("format2"), tmp_path / "project")
    assert check_project(root, hypothesis=False).problems == []
    project = aswritten.load(root)
    silent, confirmed = (project.ask("may_jump", squares=0, tired=each) for each in (False, True))
    assert (silent.status, silent.presumed, silent.permitted) == (
        "text_silent",
        ("pond:1.1/on-the-spot",),
        True,
    )
    assert (confirmed.status, confirmed.paragraphs, confirmed.permitted) == ("settled", ("pond:1.2",), False)
    assert confirmed.rulings[0]["presumption"] == "pond:1.2/even-on-the-spot"


def test_upgrade_changes_one_line_once_the_book_would_pass(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(make_pond(tmp_path))
    book, examples = tmp_path / "specs/pond/book.toml", tmp_path / "specs/pond/examples/jumps.toml"
    edit(book, "complete = true", "# Not yet complete.")
    edit(examples, "jumps.1", "hello.1")
    before = snapshot(tmp_path)
    assert check_project(tmp_path, hypothesis=False).ok
    assert main(["upgrade", "pond"]) == 1
    assert "is decided by pond:jumps.1" in " ".join(capsys.readouterr().out.split())
    assert snapshot(tmp_path) == before
    edit(examples, "hello.1", "jumps.1")
    before = snapshot(tmp_path)
    assert main(["upgrade", "pond"]) == main(["upgrade", "pond"]) == 0
    assert snapshot(tmp_path) == before | {book: before[book].replace(b"format = 1", b"format = 2")}


def test_upgrade_keeps_a_no_that_was_read_from_labels(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(make_pond(tmp_path))
    edit(tmp_path / "specs/pond/book.toml", "complete = true", "")
    rules, labels = tmp_path / "rules/pond/jumps.py", tmp_path / "specs/pond/labels.toml"
    edit(rules, "REEDS = auto()", "REEDS = auto()\n    AIR = auto()")
    rules.write_text(
        f"{rules.read_text()}\n@rule('pond:jumps.1')\ndef may(a: Ground) -> Ground:\n    return a\n"
    )
    edit(labels, '"bank"', '"no, dry"')
    edit(labels, '"reeds"', '"no, wet"')
    assert main(["upgrade", "pond"]) == 1
    assert "permits=[Ground.AIR]" in capsys.readouterr().out
