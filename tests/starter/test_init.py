import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from small_project import snapshot
from support import ROOT, aswritten, environment

from aswritten.cli.main import main
from aswritten.project.specs import read_books
from aswritten.starter import create


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checked(folder):
    result = aswritten("check", "--json", cwd=folder)
    assert result.code == 0, result.text
    assert not result.json.get("warnings")
    (book,) = result.json["books"]
    return book


def test_the_starter_passes_check_and_pytest_and_catches_every_mutant(tmp_path, capsys):
    assert main(["init", "my game", "--json"]) == 0
    folder = tmp_path / "my game"
    assert json.loads(capsys.readouterr().out) == {"path": str(folder)}
    book = checked(folder)
    assert (book["uncovered"], book["source"], book["languages"]) == (0, "verified", ["en"])
    tests = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=folder, env=environment(), capture_output=True
    )
    assert tests.returncode == 0, tests.stdout.decode()
    assert aswritten("mutate", "--at-least", "100", cwd=folder).code == 0


@pytest.mark.slow
def test_any_languages_give_a_site_in_each(tmp_path):
    assert main(["init", ".", "--languages", "pt-BR, fr,de"]) == 0
    assert checked(tmp_path)["languages"] == ["fr", "de"]
    assert read_books(tmp_path, [])["pond"].language == "fr"
    built = aswritten("site", cwd=tmp_path)
    assert built.code == 0, built.text
    assert {each.parts[-3] for each in tmp_path.glob("build/site/*/pond/index.html")} == {"pt-BR", "fr", "de"}


def test_a_bundled_book_can_be_copied_into_a_language_that_it_lacks(tmp_path):
    assert main(["init", "club", "--book", "skirmish", "--languages", "de,nl"]) == 0
    problems = []
    (book,) = read_books(tmp_path / "club", problems).values()
    assert (book.id, book.languages, book.complete, problems) == ("skirmish", ("de", "nl"), False, [])
    assert list((tmp_path / "club/proofs/skirmish").glob("*.py"))


def test_ci_installs_the_toolkit_from_the_project_and_never_by_name(tmp_path):
    main(["init", "."])
    workflow = (tmp_path / ".github/workflows/rules.yml").read_text()
    assert re.findall(r"pip install.*", workflow) == ["pip install -r requirements.txt"]
    (wanted,) = (line for line in (tmp_path / "requirements.txt").read_text().splitlines() if line[0] != "#")
    assert wanted.startswith("./vendor/")
    names = zipfile.ZipFile(tmp_path / wanted).namelist()
    assert {"aswritten/cli/main.py", "aswritten/starter/project/README.md.in"} <= set(names)
    assert {name.split("/")[1] for name in names if ".dist-info/" in name} >= {"METADATA", "entry_points.txt"}


@pytest.mark.parametrize("mine", ["README.md", "rules/pond/jumping.py", "vendor", "specs/chess/book.toml"])
def test_nothing_is_overwritten_and_nothing_is_left_behind(tmp_path, mine):
    (tmp_path / mine).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / mine).write_text("mine")
    before = snapshot(tmp_path), sorted(tmp_path.rglob("*"))
    assert main(["init", "."]) == 2
    assert (snapshot(tmp_path), sorted(tmp_path.rglob("*"))) == before


@pytest.mark.parametrize("removed", ["pond", ""])
def test_a_project_whose_sample_book_was_removed_takes_a_new_one(tmp_path, capsys, removed):
    main(["init", "."])
    for name in ("specs", "rules", "proofs"):
        shutil.rmtree(tmp_path / name / removed)
    assert main(["check"]) == 2
    assert "aswritten import" in capsys.readouterr().err
    (tmp_path / "mine.txt").write_text("Moving\n\nA rook moves in a line.")
    assert main(["import", "mine.txt", "--book", "chess", "--language", "en"]) == 0
    assert list(read_books(tmp_path, [])["chess"].paragraphs) == ["chess:moving.1"]


def test_the_workflow_uses_no_action_that_runs_on_node_20(tmp_path):
    main(["init", "."])
    used = dict(re.findall(r"actions/(.+)@v(\d+)", (tmp_path / ".github/workflows/rules.yml").read_text()))
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "upload-pages-artifact": 5, "deploy-pages": 5}
    assert used.keys() == first_on_node_24.keys()
    assert [name for name in used if int(used[name]) < first_on_node_24[name]] == []


def test_no_pypdf_is_admitted_that_extracts_other_text():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert tuple(map(int, extras["pdf"][0].partition(">=")[2].split("."))) >= (6, 19)


def test_other_files_may_be_there(tmp_path):
    (tmp_path / "rulebook.txt").write_text("mine")
    assert main(["init", "."]) == 0
    assert (tmp_path / "rulebook.txt").read_text() == "mine"


def test_a_full_disk_leaves_nothing(tmp_path, monkeypatch, capsys):
    opened = create.Path.open

    def fill_up(path, mode="r", *arguments, **keywords):
        if mode == "xb" and path.suffix == ".whl":
            raise OSError(28, os.strerror(28))
        return opened(path, mode, *arguments, **keywords)

    monkeypatch.setattr(create.Path, "open", fill_up)
    assert main(["init", "new/game"]) == 2
    assert "No space left" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["game", "--book", "../x"], "No book '../x' is bundled"),
        (["game", "--book", "asault"], "Did you mean assault?"),
        (["game", "--languages", "de,German"], "'German' is not a language code"),
        (["game", "--languages", ""], "not a language code"),
        ([""], "name is empty"),
        (["x" * 300], "cannot be written"),
    ],
)
def test_a_wrong_call_makes_nothing(tmp_path, capsys, words, told):
    assert main(["init", *words]) == 2
    assert told in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
