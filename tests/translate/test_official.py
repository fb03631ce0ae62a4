"""An official translation is paired with its book, quoted beside it, and checked."""

import random
import shutil

import pytest
from support import edit, write_files

from aswritten.check.check_project import read_project
from aswritten.translate.alignment import Passage, align

ENGLISH = """\
# Digging

A mole digs 3 squares.

Clay stops a mole at once.

A mole may rest instead.

# Fighting

Roll 2D6 and add 1.

The loser runs away.
"""
RULE = 'from aswritten import rule\n\n\n@rule("pond:digging.1")\ndef reach() -> int:\n    return 3\n'
GERMAN = """\
# Graben

Ein Maulwurf gräbt 3 Felder weit.

Lehm hält ihn sofort auf.

Er darf stattdessen ruhen.

# Kämpfen

Wirf 2W6 und addiere 1.

Der Verlierer läuft davon.
"""


def translate(desk, text, *flags):
    file = desk.file(text, "de.md")
    return desk.run("import", file, "--book", "pond", "--language", "de", "--translation", *flags)


def quoted(desk, query):
    return desk.run("cite", query, "--lang", "de", "--json").json["results"][0]


def problems(desk):
    return [each for each in read_project(desk.root, ["pond"]).problems if "official" in each.message]


@pytest.fixture
def book(desk, isolated):
    desk.take(ENGLISH, "--public", name="en.md")
    return desk


def test_it_is_quoted_beside_the_original_and_found_by_its_words(book):
    assert "5 paired, 0 untranslated, 0 unpaired" in translate(book, GERMAN).out
    shown = " ".join(book.run("cite", "Verlierer", "--lang", "de").out.split())
    assert "Kämpfen „The loser runs away.“ Offizielle Übersetzung: „Der Verlierer läuft davon.“" in shown
    assert problems(book) == []


def test_a_private_translation_stays_out_of_specs(desk, isolated):
    desk.take(ENGLISH, name="en.md")
    translate(desk, GERMAN)
    assert quoted(desk, "pond:digging.2")["translation"] == "Lehm hält ihn sofort auf."
    assert [name for name, data in desk.files.items() if data and b"Lehm" in data] == [
        "sources/pond.de.translation.json"
    ]
    assert translate(desk, GERMAN, "--public").code == 2


@pytest.mark.parametrize("flags", [["--public"], []])
def test_the_site_quotes_it_only_where_it_quotes_the_original(desk, isolated, flags):
    shutil.rmtree(desk.root / "specs/other")
    write_files(desk.root, {"rules/pond/digging.py": RULE, "proofs/__init__.py": ""})
    desk.take(ENGLISH, *flags, name="en.md")
    translate(desk, GERMAN)
    write_files(desk.folder, {"paragraphs.toml": '["digging.2"]\nde = "Lehm stoppt."\n'})
    assert desk.run("site").code == 0
    site = desk.root / "build/site"
    assert ("Lehm stoppt" in (site / "en/search.js").read_text("utf-8")) == (not flags)
    having = {
        file.relative_to(site).as_posix() for file in site.rglob("*.*") if b"erlierer" in file.read_bytes()
    }
    assert having >= {"de/pond/index.html", "de/search.js", "assets/search-index.js"} if flags else not having


def test_rule_numbers_pair_whatever_the_order(desk, isolated):
    desk.take("# A\n\n1.1 Moles dig.\n\n1.2 Moles rest.\n\n1.3 Moles eat.\n", "--public", name="en.md")
    report = translate(desk, "# A\n\n1.1 Sie graben.\n\n1.3 Sie fressen.\n\n1.4 Sie singen.\n", "--json").json
    assert [(each["id"], each["text"]) for each in report["paired"]] == [
        ("pond:1.1", "Sie graben."),
        ("pond:1.3", "Sie fressen."),
    ]
    assert (report["untranslated"], report["unpaired"][0]["text"]) == (["pond:1.2"], "Sie singen.")


def test_what_is_in_doubt_is_listed_until_it_is_named(book):
    shorter = GERMAN.replace("Lehm hält ihn sofort auf.\n\n", "")
    report = translate(book, shorter, "--json").json
    assert report["untranslated"] == ["pond:digging.2", "pond:digging.3"]
    assert [each["line"] for each in report["unpaired"]] == [5]
    assert translate(book, shorter, "--json", "--same", "digging.3=5").json["unpaired"] == []
    assert translate(book, shorter, "--json").json["untranslated"] == ["pond:digging.2"]


def test_another_number_fails_the_check(book):
    assert "only de has `4`" in translate(book, GERMAN.replace("3 Felder", "4 Felder")).err
    (problem,) = problems(book)
    assert not problem.warning
    edit(book.folder / "book.toml", "format = 2", "format = 1")
    assert problems(book)[0].warning


def test_it_is_not_quoted_for_a_reworded_paragraph(book):
    translate(book, GERMAN)
    book.take(ENGLISH.replace("may rest", "may not rest"), name="en.md")
    assert quoted(book, "pond:digging.3")["translation"] is None
    assert "pond:digging.3 was reworded" in problems(book)[0].message
    assert "the same as before" in translate(book, GERMAN).err


def test_a_dry_run_and_another_book_change_nothing(book):
    before = book.files
    assert translate(book, GERMAN, "--dry-run").code == 0
    assert translate(book, "Ein ganz anderer Text.\n").code == 2
    assert book.files == before


@pytest.mark.parametrize("seed", range(10))
def test_sections_that_are_sorted_by_name_or_cut_are_never_paired_wrongly(seed):
    draw = random.Random(seed)
    sections = [
        [
            Passage(
                ("Spells", str(at)), None, draw.randint(5, 80), tuple(sorted(draw.sample("123456789", n)))
            )
            for n in draw.choices([0, 0, 1, 2, 4], k=draw.randint(1, 5))
        ]
        for at in range(40)
    ]
    original = [each for section in sections for each in section]
    translation = [each for section in draw.sample(sections, 38) for each in section]
    pairs = align(original, translation, {}).paragraphs
    assert [at for at, other in pairs.items() if original[at] is not translation[other]] == []
    assert len(pairs) > len(original) / 2


def test_a_list_that_each_language_sorts_by_name_is_not_paired_in_order(desk, isolated):
    desk.take(
        "# A\n\nStates are these.\n\nBlind. No eyes.\n\nDeaf. No ears.\n\nSlow. Digs 2.\n",
        "--public",
        name="en.md",
    )
    german = (
        "# A\n\nEs gibt diese Zustände.\n\nBlind. Ohne Augen.\n\nLangsam. Gräbt 2.\n\nTaub. Ohne Ohren.\n"
    )
    report = translate(desk, german, "--json").json
    assert [(each["original"], each["text"], each["by_order"]) for each in report["paired"]] == [
        ("States are these.", "Es gibt diese Zustände.", True),
        ("Blind. No eyes.", "Blind. Ohne Augen.", True),
        ("Slow. Digs 2.", "Langsam. Gräbt 2.", False),
    ]


@pytest.mark.parametrize(
    ("rows", "warnings"),
    [
        ("Fledermaus 1 4, Fuchs 2 5, Maulwurf 3 6", []),
        ("Flughund 1 4, Grabtier 3 6, Rotfuchs 2 5", []),
        ("Fledermaus 2 5, Rotfuchs 1 4, Maulwurf 3 6", [True]),
        ("Fledermaus 2 4, Fuchs 1 5, Maulwurf 3 6", [False]),
    ],
)
def test_a_table_is_compared_row_by_row(desk, isolated, rows, warnings):
    def table(rows):
        return "|X|A|B|\n|-|-|-|\n" + "".join(f"|{'|'.join(row.split())}|\n" for row in rows.split(","))

    desk.take(table("Bat 1 4, Fox 2 5, Mole 3 6"), "--public", name="en.md")
    translate(desk, table(rows))
    assert [each.warning for each in problems(desk)] == warnings


def test_an_alphabetical_list_pairs_in_order_where_many_entries_show_that_it_kept_its_order():
    def entries(ending):
        figures = [(str(at), "20", "30") if at < 6 else () for at in range(9)]
        return [Passage(("A",), None, 9, each, name + ending) for name, each in zip("abcdefghi", figures)]

    assert align(entries("x"), entries("y"), {}).paragraphs == {at: at for at in range(9)}
