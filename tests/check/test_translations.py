import json
from dataclasses import replace

import pytest
from small_project import make_pond, snapshot
from support import edit

from aswritten.check.translations.completeness import language_problems
from aswritten.cli.main import main
from aswritten.project.code import load_code
from aswritten.project.specs import read_books


@pytest.fixture
def pond(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(make_pond(tmp_path))
    assert main(["accept", "--all"]) == 0
    capsys.readouterr()
    return tmp_path


def checked(root):
    problems, whole = language_problems(read_books(root, [])["pond"], load_code(root))
    return [f"{each.place.shown_from(root)} {each.message} {each.remedy}" for each in problems], whole


def test_a_whole_book_passes(pond):
    assert checked(pond) == ([], ["de", "en"])


@pytest.mark.parametrize(
    ("file", "old", "told", "left"),
    [
        ("paragraphs", 'en = "A greeting."', "pond:hello.1 has no restatement in en", "de"),
        ("labels", ', en = "Reach"', "rule reach is missing in en", "de"),
        ("labels", 'de = "Schilf", ', "Ground.REEDS is missing in de", "en"),
        ("labels", '"Sprünge" = { en = "Jumps" }', 'heading "Sprünge" is missing in en', "de"),
        ("labels", 'de = "Kein Sprung geht weiter als 3 Felder."', "never_far is missing in de", "en"),
    ],
)
def test_a_gap_fails_only_a_complete_book(pond, file, old, told, left):
    edit(pond / f"specs/pond/{file}.toml", old, "")
    (problem,), whole = checked(pond)
    assert told in problem
    assert whole == [left]
    edit(pond / "specs/pond/book.toml", "complete = true", "")
    assert checked(pond) == ([], [left])


def test_another_sign_is_shown_at_its_line(pond):
    edit(pond / "specs/pond/paragraphs.toml", "-1 in reeds", "+1 in reeds")
    (problem,), whole = checked(pond)
    assert problem.startswith("specs/pond/paragraphs.toml:8 ")
    assert "only de has `-1`; only en has `+1`" in problem
    assert whole == ["de"]


@pytest.mark.parametrize(
    ("file", "old", "new", "id"),
    [
        ("specs/pond/paragraphs.toml", "springt", "hüpft", "pond:jumps.1"),
        ("specs/pond/labels.toml", "Sprungweite", "Weite", "pond:rules/reach"),
        ("proofs/pond/jumps.py", "No jump", "No first jump", "pond:claims/never_far"),
    ],
)
def test_an_edited_original_is_stale_until_accepted(pond, capsys, file, old, new, id):
    edit(pond / file, old, new)
    (problem,), _ = checked(pond)
    assert f"`aswritten accept {id}`" in problem
    assert main(["accept", "hello.1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"accepted": []}
    assert checked(pond)[0] == [problem]
    assert main(["accept", id, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"accepted": [id]}
    assert checked(pond) == ([], ["de", "en"])


def test_respacing_an_original_or_editing_a_translation_needs_no_review(pond):
    edit(pond / "specs/pond/paragraphs.toml", "Ein Frosch", "Ein  Frosch")
    edit(pond / "specs/pond/paragraphs.toml", "A frog jumps", "A frog hops")
    assert checked(pond)[0] == []


def test_deleting_the_record_is_no_way_round(pond):
    (pond / "specs/pond/reviewed.toml").unlink()
    (problem,), whole = checked(pond)
    assert "not accepted yet" in problem
    assert whole != ["de", "en"]


def test_a_misspelt_label_gets_the_nearest_key(pond):
    edit(pond / "specs/pond/labels.toml", "Ground.REEDS", "Ground.REDS")
    assert any("Did you mean `Ground.REEDS`?" in problem for problem in checked(pond)[0])


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ([], "Nothing was named"),
        (["jumps.1", "--all"], "Both ids and --all"),
        (["jumps.1", "pond:jump.1"], "Did you mean pond:jumps.1?"),
        (["pond.reach"], "pond:jumps.1"),
        (["--all", "--book", "../x"], "There is no book '../x'"),
    ],
)
def test_a_wrong_call_changes_nothing(pond, capsys, words, told):
    edit(pond / "specs/pond/paragraphs.toml", "springt", "hüpft")
    before = snapshot(pond)
    assert main(["accept", *words]) == 2
    assert told in capsys.readouterr().err
    assert snapshot(pond) == before


@pytest.mark.parametrize(
    ("file", "old", "new", "status"),
    [
        ("specs/pond/labels.toml", "[rules]", "[rules", 2),
        ("specs/pond/book.toml", "format = 1", "format = 3", 2),
        ("proofs/pond/jumps.py", "import invariant", "import nothing", 0),
    ],
)
def test_a_broken_file_loses_no_record(pond, file, old, new, status):
    edit(pond / file, old, new)
    before = snapshot(pond)
    assert main(["accept", "--all"]) == status
    assert snapshot(pond) == before


def test_a_damaged_record_is_reported_and_made_anew_only_by_all(pond):
    (pond / "specs/pond/reviewed.toml").write_text("<<<<<<< HEAD\n")
    (problem,), _ = checked(pond)
    assert "not valid TOML" in problem
    assert main(["accept", "jumps.1"]) == 2
    assert main(["accept", "--all"]) == 0
    assert checked(pond)[0] == []


NEWER_FAULTS = [
    (
        "specs/pond/labels.toml",
        'de = "Wie weit ein Frosch springt."',
        "",
        "summary of the rule reach is missing",
    ),
    ("specs/pond/labels.toml", "Wie weit ein", "Wie weit 1", "only de has `1`"),
    ("rules/pond/jumps.py", "How far", "How high", "`aswritten accept pond:summaries/reach`"),
    (
        "specs/pond/examples/jumps.toml",
        "result",
        'name = "A \\"dry\\" start"\nresult',
        '"A \\"dry\\" start" = { de',
    ),
    (
        "specs/pond/labels.toml",
        "[summaries]",
        '[examples]\nOld = { de = "Alt" }\n[summaries]',
        "matches nothing",
    ),
    (
        "proofs/pond/jumps.py",
        "ground: Ground)",
        "ground: Ground, wet: bool)",
        "the fact wet is missing in de, en",
    ),
    (
        "proofs/pond/jumps.py",
        "    return",
        "    assume(reach(ground) % 2 == 1)\n    return",
        '"reach(ground) % 2 == 1" = { de = "…", en = "…" }',
    ),
]


@pytest.mark.parametrize(("file", "old", "new", "told"), NEWER_FAULTS)
def test_a_newer_check_only_warns_in_format_1(pond, file, old, new, told):
    edit(pond / "proofs/pond/jumps.py", "import invariant", "import assume, invariant")
    edit(pond / file, old, new)
    book, code = read_books(pond, [])["pond"], load_code(pond)
    for version in (1, 2):
        (problem,), whole = language_problems(replace(book, format=version), code)
        assert told in f"{problem.message} {problem.remedy}"
        assert problem.warning == (version == 1)
        assert (whole == ["de", "en"]) == (version == 1 or told == "matches nothing")
