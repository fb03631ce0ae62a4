"""The files in specs/ as people type, name and save them."""

import unicodedata

import pytest
from small_project import make_pond
from support import edit

from aswritten.problems import Refusal
from aswritten.project.example_files import example_tables
from aswritten.project.specs import read_book
from aswritten.project.tomlfile import read_toml


@pytest.fixture
def folder(tmp_path):
    return make_pond(tmp_path) / "specs" / "pond"


def read(folder):
    problems = []
    book = read_book(folder, problems)
    list(example_tables(book, problems))
    return book, problems


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u3000"])
def test_any_space_outside_quotes_is_a_space(tmp_path, space):
    file = tmp_path / "file.toml"
    file.write_bytes("""_a_=_"x\\"_y"_# it's_so\nb_=_{_c_=_'_'_}\n""".replace("_", space).encode())
    assert read_toml(file, []).values == {"a": f'x"{space}y', "b": {"c": space}}


def test_wrapping_and_split_umlauts_do_not_count(folder):
    edit(folder / "paragraphs.toml", '"A greeting."', '"""\n    A\n    greeting.\n"""')
    labels = folder / "labels.toml"
    labels.write_bytes(unicodedata.normalize("NFD", labels.read_text(encoding="utf-8")).encode())
    book, problems = read(folder)
    assert problems == []
    assert book.paragraphs["pond:hello.1"].restatement.get("en") == "A greeting."
    assert book.label("headings", "Sprünge", language="en") == "Jumps"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("```toml", "Markdown"),
        ("en = “Hop”", "curled"),
        ('en = "Hop”', "curled"),
        ('en = "Hop 6" a turn."', "inch mark"),
        ('en = "Hop 6""', "inch mark"),
        ('en = "Hop\non."', "several lines"),
        ("facts = { a = 1,\nb = 2 }", "one line"),
        ("date = 14.03.2026", "2026-03-14"),
        ("result = yes", "true or false"),
        ("facts = { a = True }", "true or false"),
        ("result = 2,5", "2.5"),
        ('en = "either\\or"', "backslash"),
        ('en: "Hop"', "colon"),
        ("result = REEDS", "in quotes"),
        ("facts = { ground = REEDS, size = 2 }", "in quotes"),
    ],
)
def test_a_usual_slip_is_named(tmp_path, typed, advice):
    file, problems = tmp_path / "file.toml", []
    file.write_bytes(f"[top]\n{typed}\n".encode())
    read_toml(file, problems)
    assert [(each.place.line, advice in each.remedy) for each in problems] == [(2, True)]


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("ruling.toml", "Did you mean rulings.toml?"),
        ("amendments.toml.txt", "Did you mean amendments.toml?"),
        ("examples.toml", "specs/pond/examples/"),
        ("example/more.toml", "specs/pond/examples/"),
        ("examples/deep/more.toml", "no folder in between"),
        ("examples/more.toml.txt", "Rename it to more.toml."),
    ],
)
def test_a_file_that_nothing_reads_is_reported(folder, name, advice):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).touch()
    assert [(each.place.file, advice in each.remedy) for each in read(folder)[1]] == [(folder / name, True)]


def test_what_editors_leave_behind_is_passed_over(folder):
    for name in ("examples/._jumps.toml", "._book.toml", "book.toml~", "labels.toml.bak"):
        (folder / name).write_bytes(b"\0\5\x16")
    assert read(folder)[1] == []


@pytest.mark.parametrize(
    ("file", "good", "bad", "told"),
    [
        ("paragraphs.toml", '["hello.1"]', "[jumps.1]", "jumps.1 has two entries."),
        ("book.toml", '"Teich"', '""', "`title` is missing."),
    ],
)
def test_nothing_is_silently_dropped(folder, file, good, bad, told):
    edit(folder / file, good, bad)
    assert [each.message for each in read(folder)[1]] == [told]


def test_an_index_from_the_future_is_refused_outright(folder):
    edit(folder / "index.toml", "format = 1", "format = 2")
    with pytest.raises(Refusal) as refused:
        read(folder)
    assert [each.remedy for each in refused.value.problems] == ["Upgrade aswritten."]
