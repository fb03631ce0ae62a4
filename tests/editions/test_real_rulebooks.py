"""Other people's books, which are read from ../shared and never committed."""

import html
import re
import shutil
import zipfile
from collections import Counter

import pypdf
import pytest
from support import ROOT
from texts.desk import by_id, rewrap

from aswritten.editions.plan import plan_import
from aswritten.project.index import index_text, read_index
from aswritten.project.sources import verify_source
from aswritten.texts.readers.formats import Rulebook, read_document

BUNDLED = ["activation", "assault", "combat", "skirmish", "tunnels"]


@pytest.mark.parametrize("book", BUNDLED)
def test_each_bundled_index_is_what_the_importer_makes(desk, shared, book):
    bundled, text = ROOT / "specs" / book, shared / "sources" / f"{book}.txt"
    (folder := desk.root / "specs" / book).mkdir()
    for file in bundled.glob("splitting.toml"):
        shutil.copy(file, folder)
    expected = (bundled / "index.toml").read_text(encoding="utf-8")
    assert index_text(plan_import(desk.root, text, book, language="de").index) == expected
    assert index_text(plan_import(ROOT, text, book).index) == expected


@pytest.mark.parametrize("book", BUNDLED)
@pytest.mark.parametrize("width", [60, 80])
def test_a_bundled_text_rewrapped_is_the_same_edition(desk, shared, monkeypatch, book, width):
    file = desk.file(rewrap((shared / "sources" / f"{book}.txt").read_text(encoding="utf-8"), width).encode())
    monkeypatch.setenv("ASWRITTEN_SOURCES", str(file))
    folder = ROOT / "specs" / book
    assert verify_source(desk.root, folder, read_index(folder, [])).status == "verified"
    assert {each.change for each in plan_import(ROOT, file, book).paragraphs} == {"unchanged"}


@pytest.mark.parametrize("book", BUNDLED)
def test_any_changed_digit_of_a_bundled_text_is_noticed_and_named(desk, shared, monkeypatch, book):
    text, folder = (shared / "sources" / f"{book}.txt").read_text(encoding="utf-8"), ROOT / "specs" / book
    index = read_index(folder, [])
    monkeypatch.setenv("ASWRITTEN_SOURCES", str(desk.file(text.encode())))
    quotes = verify_source(desk.root, folder, index).quotes
    for digit in list(re.finditer("[0-9]", text))[::6]:
        desk.file(f"{text[: digit.start()]}{(int(digit[0]) + 1) % 10}{text[digit.end() :]}".encode())
        source = verify_source(desk.root, folder, index)
        assert (source.status, len(source.differing)) == ("differs", 1)
        assert digit[0] in quotes[source.differing[0]] + index.by_id[source.differing[0]].heading


def untagged(markup, inline):
    return html.unescape(re.sub(r"<[^>@]*>", " ", re.sub(rf"</?(?:{inline})\b[^>]*>", "", markup)))


def extracted(file):
    """The text by cruder means that share no code with the readers."""
    if file.suffix == ".pdf":
        pages = (page.extract_text(extraction_mode="layout") for page in pypdf.PdfReader(file).pages)
        return re.sub(r"page \d of 4", "", "\n".join(pages))
    if file.suffix == ".docx":
        xml = zipfile.ZipFile(file).read("word/document.xml").decode()
        xml = re.sub(r"(?s)<(mc:Fallback|w:sdt|wp:position[HV]|wp14:sizeRel[HV])\b.*?</\1>", "", xml)
        return untagged(xml, r"w:(?!p\b|br\b|tab\b)\w+")
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".md":
        text = re.sub(r"\|\s*!\[(.*?)\]\(.*?\)", r"| \1", text)
        text = re.sub(r"(?m)!\[.*?\]\(.*?\)|\]\(.*?\)|\{#.*?\}|^[> ]*\d+\. |<(?=http)", " ", text)
    return untagged(text, "span|a|b|i")


def words(text):
    return Counter(re.findall(r"[^\W_]+", text.replace("ﬁ", "fi").replace("ﬂ", "fl").replace("\xad", "")))


@pytest.mark.parametrize(
    "name",
    [
        "fate/fate-accelerated-SRD.html",
        "free5e/Rechtliches.md",
        "free5e/Wie_man_spielt.md",
        "knights/Rulebook.docx",
        "srd51/combat.md",
        "wargame/Simple-Plastic-Wargame.pdf",
        "wargame/rules-2016-06-23.md",
        "wargame/rules-2016-06-26.md",
    ],
)
def test_no_word_is_lost_or_doubled(desk, shared, name):
    file = shared / "rulebooks" / name
    blocks = read_document(Rulebook(file, file.read_bytes())).blocks
    found, expected = words(" ".join(block.text for block in blocks)), words(extracted(file))
    assert (found - expected, expected - found) == ({}, {})
    paragraphs = [text for text in by_id(desk.take(file)).values() if text]
    assert paragraphs == [block.text for block in blocks if not block.level]
    assert (desk.source.status, list(desk.source.quotes.values())) == ("verified", paragraphs)


def test_the_wargame_through_its_editions(desk, shared):
    folder = shared / "rulebooks" / "wargame"
    assert len(desk.take(folder / "rules-2016-06-23.md")["paragraphs"]) == 19
    report = desk.take(folder / "rules-2016-06-26.md")
    changes = by_id(report, "change")
    assert [id for id in changes if changes[id] == "reworded"] == [
        "moving.3",
        "ranged-attack.3",
        "ranged-attack.4",
    ]
    assert Counter(changes.values()) == {"unchanged": 9, "moved": 3, "reworded": 3, "added": 14}
    assert len(report["removed"]) == 4
    # The PDF prints a link's address, and a row of captions as a plain line.
    printed = by_id(desk.take(folder / "Simple-Plastic-Wargame.pdf"), "change")
    assert list(printed) == list(changes)
    assert [id for id in printed if printed[id] != "unchanged"] == ["moving.4", "copyright.1"]
