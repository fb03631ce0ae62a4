"""`cite --by-meaning`. Only the last test runs the real model."""

import pytest
from support import edit

from aswritten.project.catalogue import read_catalogue
from aswritten.search.passages import english_passages

TEXT = """# Rules

## Digging

A mole digs 3 squares.

## Sickness

A mole that eats a toadstool loses 1 turn.

## Shop

| Tool | Worms |
|---|---|
| Rake | 5 |
"""
TOPICS = [("toadstool", "fungus"), ("digs",), ("rake",)]


class Model:
    """Knows that a toadstool is a fungus, and notes what it is asked to read."""

    digest, width = "topics", len(TOPICS)

    def __init__(self, numpy):
        self.numpy, self.read = numpy, []

    def embed(self, texts, label=None):
        self.read += texts
        rows = [[any(word in text.lower() for word in topic) for topic in TOPICS] for text in texts]
        return self.numpy.array(rows, "float32")


@pytest.fixture
def book(desk):
    desk.take(TEXT, "--public", name="rules.md")
    return desk


@pytest.fixture
def extra():
    pytest.importorskip("tokenizers")
    return pytest.importorskip("numpy")


@pytest.fixture
def model(extra, monkeypatch):
    monkeypatch.setattr("aswritten.search.meaning.load_model", lambda say, tell: made)
    return (made := Model(extra))


def found(desk, *words):
    return [each["id"] for each in desk.run("cite", *words, "--json").json["results"]]


def test_a_tables_rows_are_passages_under_their_heading(book):
    assert english_passages(read_catalogue(book.root))[2:] == [(2, "Shop: Tool Rake; Worms 5")]


def test_only_the_flag_asks_the_model_and_only_an_edit_is_read_again(book, model):
    assert (found(book, "fungus"), model.read) == ([], [])
    assert found(book, "fungus", "--by-meaning") == ["pond:sickness.1"]
    assert found(book, "xyzzy", "--by-meaning") == []
    book.take(TEXT.replace("3 squares", "4 squares"), name="rules.md")
    model.read.clear()
    assert found(book, "fungus", "--by-meaning") == ["pond:sickness.1"]
    assert model.read == ["Digging: A mole digs 4 squares.", "fungus"]


def test_another_language_is_searched_by_its_words(book, model):
    edit(book.folder / "book.toml", 'language = "en"', 'language = "en"\nlanguages = ["en", "de"]')
    (book.folder / "paragraphs.toml").write_text(
        '["digging.1"]\nde = "Ein Maulwurf wühlt 3 Felder."\n', "utf-8"
    )
    result = book.run("cite", "-m", "was darf der Maulwurf", "--lang", "en")
    assert ("pond:digging.1" in result.out, "only English" in result.err, model.read) == (True, True, [])


def test_a_missing_extra_is_named(book, monkeypatch):
    monkeypatch.setattr("aswritten.cli.commands.cite.find_spec", lambda name: None)
    result = book.run("cite", "-m", "fungus")
    assert (result.code, "pip install" in result.err) == (2, True)


def test_a_folder_without_a_model_is_refused(book, extra, monkeypatch):
    monkeypatch.setenv("ASWRITTEN_MODEL", str(book.outside))
    result = book.run("cite", "-m", "fungus")
    assert (result.code, "ASWRITTEN_MODEL" in result.err) == (2, True)


@pytest.mark.soak
def test_the_model_knows_what_the_words_do_not(book, extra):
    assert found(book, "poisonous mushrooms") == []
    assert found(book, "poisonous mushrooms", "--by-meaning")[0] == "pond:sickness.1"
