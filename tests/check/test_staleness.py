import shutil

import pytest
from support import write_files

from aswritten.check.staleness import stale_problems
from aswritten.cli.main import main
from aswritten.editions.plan import plan_import
from aswritten.editions.write import carry_out
from aswritten.project.code import load_code
from aswritten.project.examples import read_examples
from aswritten.project.specs import read_books

JUMP = "A frog jumps up to 3 squares in a straight line."
SWIM = "A swimming frog cannot be caught by the heron."
SONG = "At dusk all the frogs sing together on the bank."
SPARE = "Bring a pencil and some paper to keep the score."

FILES = {
    "rules/pond/moves.py": """
        from enum import Enum
        from aswritten import question, rule

        @rule("pond:moves.1")
        def reach() -> int:
            return 3

        @rule("pond:moves.2")
        def safe(swims: bool) -> bool:
            return swims

        @rule("pond:faq.1")
        def may_turn() -> bool:
            return False

        @question("pond:moves.1")
        class Diagonals(Enum):
            COUNT = 1
            DO_NOT = 2
    """,
    "specs/pond/paragraphs.toml": """
        ["moves.1"]
        en = "Jumps reach 3 squares."
        ["moves.3"]
        no_rule = "flavour"
    """,
    "specs/pond/examples/moves.toml": """
        [[example]]
        rule = "reach"
        paragraph = "moves.1"
        result = 3
    """,
    "specs/pond/rulings.toml": """
        [[ruling]]
        question = "Diagonals"
        reading = "COUNT"
        by = "Judge"
        date = 2026-01-01
        why = "Habit."
    """,
    "specs/pond/amendments.toml": """
        [[amendment]]
        id = "faq.1"
        kind = "faq"
        date = 2026-01-01
        author = "Club"
        amends = "moves.1"
        text = "No turning in the air."
    """,
}


def bring(root, *paragraphs):
    file = root.parent / "edition.md"
    file.write_text("\n\n".join(["# Moves", *paragraphs]) + "\n")
    carry_out(plan_import(root, file, "pond", language="en"))


def stale(root):
    book, code = read_books(root, [])["pond"], load_code(root)
    assert not code.problems
    return stale_problems(root, book, code, read_examples(book, code, []))


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = write_files(tmp_path / "project", FILES)
    bring(root, JUMP, SWIM, SONG, SPARE)
    monkeypatch.chdir(root)
    return root


def test_all_that_rests_on_a_reworded_paragraph_is_stale_until_it_is_named(root):
    bring(root, JUMP.replace("3", "4"), SWIM, SONG, SPARE)
    problems = stale(root)
    assert [each.place.shown_from(root) for each in problems] == [
        "rules/pond/moves.py:4",
        "rules/pond/moves.py:12",
        "rules/pond/moves.py:16",
        "specs/pond/rulings.toml:1",
        "specs/pond/examples/moves.toml:1",
        "specs/pond/amendments.toml:1",
        "specs/pond/paragraphs.toml:1",
    ]
    assert f"old: {JUMP}" in problems[0].message
    assert f"new: {JUMP.replace('3', '4')}" in problems[0].message
    assert "[-3-]{+4+}" in problems[0].message
    assert all("`aswritten accept pond:moves.1`" in each.remedy for each in problems)
    assert main(["accept", "pond:moves.2"]) == 0
    assert stale(root) == problems
    assert main(["accept", "pond:moves.1"]) == 0
    assert stale(root) == []


def test_a_move_or_a_change_that_nothing_rests_on_needs_no_review(root):
    bring(root, SPARE.replace("pencil", "pen"), "Herons hunt alone.", SWIM, SONG, JUMP)
    assert stale(root) == []


def test_flavour_may_have_become_a_rule(root):
    bring(root, JUMP, SWIM, f"{SONG} Score 1.", SPARE)
    (problem,) = stale(root)
    assert problem.place.shown_from(root) == "specs/pond/paragraphs.toml:4"


def test_a_removed_paragraph_shows_its_last_words(root):
    bring(root, JUMP, SONG, SPARE)
    (problem,) = stale(root)
    assert f"pond.safe is stale: a new edition removed pond:moves.2.\n  old: {SWIM}" in problem.message
    assert main(["accept", "--all"]) == 0
    assert stale(root) == []


def test_without_the_private_text_it_is_still_stale_and_says_where_to_look(root):
    bring(root, JUMP, SWIM.replace("cannot", "can"), SONG, SPARE)
    shutil.rmtree(root / "sources")
    (problem,) = stale(root)
    assert "old: not available; see Moves, line 5" in problem.message


def test_a_table_keeps_its_rows(root):
    table = "| Ground | Squares |\n|---|---|\n| Bank | 3 |\n| Reeds | 2 |"
    bring(root, JUMP, SWIM, SONG, SPARE, table)
    write_files(root, {"specs/pond/paragraphs.toml": '["moves.5"]\nen = "Jumps by ground."\n'})
    bring(root, JUMP, SWIM, SONG, SPARE, table.replace("2", "1"))
    (problem,) = stale(root)
    assert [line.strip() for line in problem.message.splitlines()[-3:]] == [
        "changed: | Ground | Squares |",
        "| Bank | 3 |",
        "| Reeds | [-2-]{+1+} |",
    ]
