"""PO files go out, through gettext's own tools, and back."""

import shutil
import subprocess
from unicodedata import normalize

import pytest
from support import edit, write_files

from aswritten.check.check_project import read_project
from aswritten.project.specs import read_book
from aswritten.translate.po_file import po_text, read_po

TEXT = """\
# Jumping

A frog jumps 4 squares.

It says "croak" 50% of the time, within 10 feet.

| Die | Squares |
|---|---|
| 1 | 2 |

# Diving

A frog dives for 1D6 turns.
"""
FILES = {
    "rules/pond/__init__.py": "",
    "rules/pond/jumping.py": '''
        from aswritten import rule


        @rule("pond:jumping.1")
        def reach(tired: bool) -> int:
            """How far a frog jumps."""
            return 4 - tired
    ''',
    "specs/pond/labels/jumping.toml": """
        # Kept short for phones.
        [rules]
        reach = { en = "Reach", de = "Weite" }  # not "range"
    """,
    "specs/pond/paragraphs/jumping.toml": """
        # The first chapter.
        ["jumping.1"]
        de = "Ein Frosch springt 4 Felder."  # checked

        [["jumping.1".notes]]
        en = "Diagonals are open."

        # About tables.
        ["jumping.3"]
        no_rule = "example"
    """,
    "specs/pond/amendments.toml": """
        [[amendment]]
        id = "faq.1"
        kind = "faq"
        date = 2026-04-01
        author = "Committee"
        amends = "diving.1"
        text = "Even in reeds."  # asked twice
    """,
}
FRENCH = {
    "pond:jumping.1": "Une grenouille saute de 4 cases.",
    "pond:jumping.2": 'Elle dit "coa" 50% du temps, à 10 pieds.',
    "pond:jumping.3": "| Dé | Cases |\n| 1 | 2 |",
    "pond:diving.1": "Une grenouille plonge 1D6 tours.",
    "pond:jumping.1/note1": "Les diagonales restent ouvertes.",
    "pond:faq.1/text": "Même dans les roseaux.",
    "pond:rules/reach": "Portée",
    "pond:summaries/reach": "Jusqu'où saute une grenouille.",
    "pond:facts/tired": "fatiguée",
    "pond:headings/Jumping": "Sauter",
    "pond:headings/Diving": "Plonger",
    "pond:book/title": "Étang",
}


class Translator:
    def __init__(self, desk):
        self.desk, self.file = desk, desk.outside / "fr.po"

    def run(self, *flags):
        return self.desk.run("translate", "pond", "--lang", "fr", *flags)

    def export(self, *flags):
        self.file.unlink(missing_ok=True)
        result = self.run("--export", self.file, *flags)
        assert result.code == 0, result.text
        return {each.msgctxt: each for each in read_po(self.file, "fr")}

    def translate(self, texts=FRENCH):
        entries = self.export()
        for context, text in texts.items():
            entries[context].msgstr = text
        return self.save(entries)

    def save(self, entries):
        self.file.write_text(po_text(entries.values()), encoding="utf-8")
        return entries

    def send(self):
        result = self.run("--import", self.file, "--json")
        assert result.code == 0, result.text
        return result.json

    @property
    def errors(self):
        return [each.message for each in read_project(self.desk.root, ["pond"]).problems if not each.warning]


@pytest.fixture
def translator(desk, isolated):
    desk.take(TEXT, "--public", name="rules.md")
    write_files(desk.root, FILES)
    return Translator(desk)


@pytest.fixture
def gettext():
    if not shutil.which("msgfmt"):
        pytest.skip("gettext is not installed")
    return lambda *words: subprocess.run(list(map(str, words)), check=True, capture_output=True)


def test_everything_comes_back_and_the_authors_comments_stay(translator):
    assert set(translator.translate()) == {"", *FRENCH}
    assert set(translator.send()["added"]) == set(FRENCH)
    assert {key: each.msgstr for key, each in translator.export().items() if key} == FRENCH
    book = read_book(translator.desk.folder, [])
    assert book.languages == ("en", "fr")
    assert book.amendments["pond:faq.1"].text.by_language == {
        "en": "Even in reeds.",
        "fr": FRENCH["pond:faq.1/text"],
    }
    assert book.paragraphs["pond:jumping.2"].restatement.place.file.name == "jumping.toml"
    for name, text in FILES.items():
        stored = (translator.desk.root / name).read_text("utf-8")
        assert all(line[line.index("#") :] in stored for line in text.splitlines() if "#" in line)
    assert translator.errors == []
    before = translator.desk.files
    assert translator.send()["written"] == []
    assert translator.desk.files == before


def test_gettext_accepts_and_rewrites_it_and_no_comment_is_lost(translator, gettext):
    entries = translator.translate()
    entries[""].comments = ["Traduit par le club."]
    entries["pond:jumping.1"].comments = ["« case », pas « carré ».", "", "  " + "très " * 30 + "long"]
    entries["pond:diving.1"].flags = ["fuzzy"]
    entries["pond:facts/tired"].msgstr, entries["pond:facts/tired"].comments = "", ["À voir."]
    translator.save(entries)
    file = translator.file
    gettext("msgfmt", "--check", "-o", file.with_suffix(".mo"), file)
    gettext("msgcat", "--width=30", "--sort-output", "--to-code=CP1252", "-o", file, file)
    assert translator.send()["fuzzy"] == ["pond:diving.1"]
    assert not read_book(translator.desk.folder, []).paragraphs["pond:diving.1"].restatement.get("fr")
    again = translator.export()
    for key, each in entries.items():
        assert (again[key].comments, again[key].flags) == (each.comments, each.flags)
        assert not key or again[key].msgstr == each.msgstr
    gettext("msgfmt", "--check", "-o", file.with_suffix(".mo"), file)
    assert "compiled MO file" in translator.run("--import", file.with_suffix(".mo")).err


def test_a_new_edition_makes_entries_fuzzy_or_obsolete(translator, gettext):
    entries = translator.translate()
    entries["pond:jumping.2"].comments = ["Onomatopée."]
    translator.save(entries)
    translator.send()
    second = TEXT.replace("dives for 1D6", "dives for 2D6").replace(entries["pond:jumping.2"].msgid, "")
    translator.desk.take(second, name="rules.md")
    assert translator.send()["outdated"] == ["pond:diving.1"]
    entries = translator.export()
    gettext("msgfmt", "--check", "-o", translator.file.with_suffix(".mo"), translator.file)
    assert [key for key, each in entries.items() if each.fuzzy] == ["pond:diving.1"]
    assert '#| msgid "A frog dives for 1D6 turns."' in translator.file.read_text("utf-8")
    assert (entries["pond:jumping.2"].obsolete, entries["pond:jumping.2"].comments) == (True, ["Onomatopée."])
    entries["pond:diving.1"].msgstr, entries["pond:diving.1"].flags = "Elle plonge 2D6 tours.", []
    translator.save(entries)
    assert translator.send()["changed"] == ["pond:diving.1"]
    assert not translator.export()["pond:diving.1"].fuzzy


def test_one_language_does_not_vouch_for_another(translator):
    translator.translate()
    translator.send()
    assert translator.desk.run("accept", "--all", "--book", "pond").code == 0
    edit(translator.desk.folder / "labels/jumping.toml", '"Reach"', '"Length"')
    entries = translator.export()
    assert entries["pond:rules/reach"].fuzzy
    entries["pond:rules/reach"].flags = []
    translator.save(entries)
    translator.send()
    (error,) = translator.errors
    assert "was changed in en after de had been accepted" in error


def test_a_wrong_number_is_named_at_once_and_fails_the_check(translator):
    translator.translate({"pond:jumping.1": "Elle saute de 5 cases.", "pond:jumping.2": "50%, à 3 m."})
    assert len(translator.send()["warnings"]) == 2
    assert ["only en has `4`; only fr has `5`" in each for each in translator.errors] == [True, False]
    with (translator.desk.folder / "book.toml").open("a") as details:
        details.write('[conversions]\n"5 ft" = "1,5 m"\n')
    assert len(translator.errors) == 1
    edit(translator.desk.folder / "book.toml", "format = 2", "format = 1")
    edit(translator.desk.folder / "paragraphs/jumping.toml", "de = ", "# ")
    assert translator.errors == []


def test_a_restatement_may_leave_a_number_out_but_not_bring_one_in(translator):
    file = (
        write_files(translator.desk.folder, {"paragraphs.toml": '["diving.1"]\nen = "It dives."\n'})
        / "paragraphs.toml"
    )
    assert translator.errors == []
    edit(file, "It dives.", "It dives 2D6 turns.")
    assert "has `2D6`, and the text does not" in translator.errors[0]
    edit(file, "en =", 'other_figures = ["en"]\nen =')
    assert translator.errors == []


def test_a_chapter_goes_out_alone(translator):
    chapter = set(translator.export("--section", "Diving"))
    assert {"pond:diving.1", "pond:headings/Diving"} <= chapter
    assert not {"pond:jumping.1", "pond:jumping.1/note1", "pond:headings/Jumping"} & chapter


def test_a_private_text_stays_out(translator):
    edit(translator.desk.folder / "book.toml", '"public"', '"private"')
    result = translator.run("--export", translator.file, "--json")
    assert result.json["withheld"] == ["pond:jumping.2", "pond:jumping.3", "pond:diving.1"]
    assert "dives" not in translator.file.read_text("utf-8")


def test_an_export_overwrites_no_work(translator):
    translator.translate()
    assert "work that the book has not taken" in translator.run("--export", translator.file).err
    translator.send()
    assert translator.run("--export", translator.file).code == 0
    assert "is no PO file of" in translator.run("--export", translator.desk.folder / "book.toml").err


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        (lambda text: text[: text.index("Portée")], 'between two "'),
        (lambda text: text[: text.index('msgstr "Portée')], "ends in the middle"),
        (lambda text: text.replace('\\"coa\\"', '"coa"'), 'between two "'),
        (lambda text: text.replace('msgstr "Portée"\n', ""), "has no msgstr"),
        (lambda text: text.replace("Portée", "Port\\ée"), "backslash"),
        (lambda text: text.replace("#. This is the title", "<<<<<<< ours\n#."), "stray text"),
        (lambda text: text + "\n" + text.split("\n\n")[1], "second entry"),
        (lambda text: text.replace('"pond:', '"marsh:'), "for the book `marsh`"),
        (lambda text: text.replace("Language: fr", "Language: de"), "is in `de`"),
        (lambda text: 'msgid "Open"\nmsgstr "Ouvrir"\n', "no msgctxt"),
        (lambda text: "", "no entries"),
    ],
)
def test_a_damaged_or_foreign_file_changes_nothing(translator, damage, told):
    translator.translate()
    translator.file.write_text(damage(translator.file.read_text("utf-8")), encoding="utf-8")
    before = translator.desk.files
    result = translator.run("--import", translator.file)
    assert (result.code, translator.desk.files) == (2, before)
    assert told in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it_reads_the_same(translator, encoding):
    entries = translator.translate()
    text = normalize("NFC" if encoding == "cp1252" else "NFD", po_text(entries.values()))
    translator.file.write_text(text, encoding=encoding, newline="\r\n")
    assert {each.msgctxt: each.msgstr for each in read_po(translator.file, "fr") if each.msgctxt} == FRENCH


def test_an_editors_correction_outlives_the_translators_copy(translator):
    file, id = translator.desk.folder / "paragraphs/jumping.toml", "pond:jumping.1"
    entries = translator.translate()
    translator.send()
    edit(file, "Une grenouille saute", "La grenouille saute")
    assert translator.send()["kept"] == [id]
    entries[id].msgstr = "Elle saute de 4 cases."
    translator.save(entries)
    report = translator.send()
    assert (report["conflicting"], "La grenouille saute" in file.read_text("utf-8")) == ([id], True)
    entries = translator.export()
    assert (entries[id].fuzzy, entries[id].msgstr) == (True, "Elle saute de 4 cases.")
    assert "The book now has: La grenouille saute de 4 cases." in entries[id].hints
    entries[id].flags = []
    translator.save(entries)
    before = translator.desk.files
    assert f"Changed ({id})" in translator.run("--import", translator.file, "--dry-run").out
    assert translator.desk.files == before
    assert translator.send()["changed"] == [id]


def test_a_correction_outlives_a_file_that_was_out_meanwhile(translator):
    file = translator.desk.folder / "paragraphs/jumping.toml"
    edit(file, "de = ", 'fr = "Elle saute de 4."\nde = ')
    translator.export()
    edit(file, "Elle saute", "Elle bondit")
    assert translator.send()["kept"] == ["pond:jumping.1"]
    assert translator.export()["pond:jumping.1"].msgstr == "Elle bondit de 4."


def test_a_second_translators_file_wipes_no_draft_or_comment(translator):
    hers, his = translator.export(), translator.export()
    draft = hers["pond:diving.1"]
    draft.msgstr, draft.flags, draft.comments = "Elle plonge.", ["fuzzy"], ["À voir."]
    for entries in (hers, his):
        translator.save(entries)
        translator.send()
    kept = translator.export()["pond:diving.1"]
    assert (kept.msgstr, kept.fuzzy, kept.comments) == ("Elle plonge.", True, ["À voir."])


def test_one_figure_can_be_excused_and_a_measure_is_named_with_its_unit(translator):
    with (translator.desk.folder / "book.toml").open("a") as details:
        details.write('[conversions]\n"5 ft" = "1,5 m"\n')
    entries = translator.translate({"pond:jumping.2": "50%, à 10 mètres, page 12."})
    assert "Measures may be converted: 5 ft = 1.5 m" in entries["pond:jumping.2"].hints
    translator.send()
    edit(
        translator.desk.folder / "paragraphs/jumping.toml", 'fr = "50', 'other_figures = ["fr: 12"]\nfr = "50'
    )
    (error,) = translator.errors
    assert "only en has `10 feet`; only fr has `10 mètres`." in error


def test_figures_that_changed_places_are_named(translator):
    translator.translate(
        {"pond:jumping.2": "À 10 pieds, 50%.", "pond:jumping.3": "| Dé | Cases |\n| 2 | 1 |"}
    )
    order, table = translator.send()["warnings"]
    assert "pond:jumping.2 has its figures in another order" in order["message"]
    (error,) = translator.errors
    assert all("values changed places" in each for each in (error, table["message"]))
