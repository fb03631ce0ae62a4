"""Encoding a book a chapter at a time: marks on sections, split files, and a report that stays short."""

import pytest
from support import edit, write_files

from aswritten.project.specs import read_book

MONSTERS = "".join(f"## Beast {name}\n\nIt is big.\n\n### Actions\n\nIt bites.\n\n" for name in "ABCDEFGHIJ")
COMBAT = "# Combat\n\nRoll 1D6.\n\n## Example\n\nAnn rolls 4.\n\n"
TEXT = f"# Welcome\n\nHello.\n\nHave fun.\n\n{COMBAT}# Beasts\n\n{MONSTERS}"
RULE = (
    'from aswritten import rule\n\n\n@rule("pond:combat.1")\ndef hits(high: bool) -> bool:\n    return high\n'
)
EXAMPLE = '[[example]]\nrule = "hits"\nparagraph = "combat.1"\nfacts = { high = true }\nresult = true\n'


@pytest.fixture
def book(desk, isolated):
    desk.take(TEXT, "--public", name="rules.md")
    write_files(desk.root, {"rules/pond/__init__.py": "", "rules/pond/combat.py": RULE})
    write_files(desk.folder, {"examples/combat.toml": EXAMPLE})
    return desk


def complete(book):
    edit(book.folder / "book.toml", 'language = "en"', 'language = "en"\ncomplete = true')


def problems_of(book, files):
    write_files(book.folder, files)
    problems = []
    read_book(book.folder, problems)
    return [f"{each.place.shown_from(book.folder)} {each.message} {each.remedy}" for each in problems]


def test_the_innermost_mark_counts_and_a_complete_book_leaves_the_rest_alone(book):
    complete(book)
    marks = '"*" = "not_yet"\nWelcome = "flavour"\nCombat = "encode"\n"combat > example" = "example"\n'
    files = {
        "sections.toml": marks,
        "labels/combat.toml": '[rules]\nhits = { en = "Hit" }\n',
        "labels/more.toml": '[facts]\nhigh = { en = "high" }\n',
    }
    write_files(book.folder, files)
    report = book.run("check", "--book", "pond", "--json").json
    assert report["problems"] == []
    (counts,) = report["books"]
    assert [counts[key] for key in ("encoded", "not_rules", "not_yet", "uncovered")] == [1, 3, 20, 0]


def test_a_long_report_leads_with_what_to_do_and_folds_what_repeats(book):
    complete(book)
    result = book.run("check", "--book", "pond")
    assert result.code == 1
    first, second, *rest = result.out.splitlines()
    assert first == "What to do next:"
    assert second.endswith("or mark their sections in sections.toml (23 errors)")
    assert sum("is uncovered" in line for line in rest) == 3
    assert "... and 20 more like these." in result.out
    assert book.run("check", "--book", "pond", "--verbose").out.count("is uncovered") == 23


@pytest.mark.parametrize(
    ("marks", "told"),
    [
        ('Combta = "not_yet"', 'Did you mean "Combat"?'),
        ('Actions = "not_yet"', 'Add the headings above it, as in "Beasts > Beast A > Actions"'),
        ('Combat = "later"', "Write one of: not_yet, encode, flavour"),
        ('Combat = "encode"\ncombat = "advice"', "marked twice"),
        ('[Combat]\nno_rule = "advice"', "has no mark"),
    ],
)
def test_a_faulty_mark_is_named(book, marks, told):
    (problem,) = problems_of(book, {"sections.toml": marks})
    assert problem.startswith("sections.toml:")
    assert told in problem


@pytest.mark.parametrize(
    ("name", "entry"),
    [("paragraphs", '["combat.1"]\nen = "Roll."\n'), ("labels", '[rules]\nhits.en = "Hit"\n')],
)
def test_an_entry_in_two_files_names_both(book, name, entry):
    (problem,) = problems_of(book, {f"{name}/a.toml": entry, f"{name}/b.toml": entry})
    assert problem.startswith(f"{name}/b.toml:")
    assert f"The other is at {name}/a.toml:" in problem


def test_a_part_in_the_wrong_folder_is_not_passed_over(book):
    (problem,) = problems_of(book, {"label/a.toml": ""})
    assert "Move it to specs/pond/labels/" in problem
