"""The pack, read back as text, bookmarks and pixels."""

import sys

import pypdfium2
import pytest
import zxingcpp
from pypdf import PdfReader
from support import edit

WINTER = "specs/pond/events/winter.toml"
MARKUP = r"#panic() $x$ *b* _i_ @ref <a> \b{x} {{y}} &amp; 'q' -- // `c`"


def text_of(file):
    return " ".join(
        " ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(file)
    )


def code_on_the_cover(file):
    picture = pypdfium2.PdfDocument(file)[0].render(scale=2, grayscale=True)
    pixels = memoryview(picture.buffer).cast("B").cast("B", (picture.height, picture.stride))
    return [each.text for each in zxingcpp.read_barcodes(pixels)]


def test_a_bilingual_pack_has_its_chapters_and_a_code_that_leads_to_the_event(club, run):
    words, file = (
        ["pack", "--event=winter", "--lang=de", "--beside=en", "--paper=A5", "--out"],
        club / "out/w.pdf",
    )
    done = run(*words, file)
    assert (done.code, done.err) == (0, ""), done.text
    pdf, text = PdfReader(file), text_of(file)
    assert code_on_the_cover(file) == ["https://example.org/pond/de/events/winter/index.html"]
    assert [round(float(each) / 72 * 25.4) for each in pdf.pages[1].mediabox[2:]] == [148, 210]
    chapters = [each.title.partition(" · ")[2] for each in pdf.outline if not isinstance(each, list)]
    assert chapters == ["What differs here", "Rulings", "Errata and FAQ", "Quick reference", "Step by step"]
    for expected in (
        *("Winterpokal", "Winter cup", "CC BY 4.0", "Vom Teichverein", "slides 1 square", "rutscht jeder"),
        *(
            "No jump goes further than 4",
            "Sliding is no effort.",
            "3 to 6 yes",
            "The race",
            "1. Hüpfen",
            f"2 / {len(pdf.pages)}",
        ),
    ):
        assert expected in text
    assert "dried up" not in text and "never more than 4" not in text
    assert "5. Dezember 2026 · December 5, 2026" in text
    assert run(*words, "short.pdf", "--without", "tables", "procedures").code == 0
    assert "Errata and FAQ" in text_of(club / "short.pdf") and "Hüpfen" not in text_of(club / "short.pdf")
    assert run(*words, "again.pdf").code == 0
    assert (club / "again.pdf").read_bytes() == file.read_bytes()


def test_the_books_own_pack_has_no_event_and_quotes_only_when_asked(club, run):
    edit(club / "specs/pond/book.toml", 'site = "https://example.org/pond/"', "")
    edit(club / "specs/pond/book.toml", '"Pond Hop"', f'"""{MARKUP}"""'.replace("\\", "\\\\"))
    edit(club / "specs/pond/amendments.toml", '"A jump may bend."', f'"""{MARKUP}!"""'.replace("\\", "\\\\"))
    done = run("pack", "--paper=letter", "--with-quotes", "--out=book.pdf")
    assert done.code == 0 and "no QR code" in done.err and "Do not publish" in done.err
    text = text_of(club / "book.pdf")
    assert list(PdfReader(club / "book.pdf").pages[0].mediabox[2:]) == [612, 792]
    assert PdfReader(club / "book.pdf").metadata.title == MARKUP and f"{MARKUP}!" in text
    assert "never more than 4" in text and "Open questions" in text and "4 to 6 yes" in text
    assert "Winter" not in text and "slides" not in text


def test_a_character_that_no_font_has_is_named_and_the_old_pack_stays(club, run):
    edit(club / WINTER, "no effort", "no \U0010fffd effort \U000f0a0a")
    (club / "old.pdf").write_text("old")
    done = run("pack", "--event=winter", "--out=old.pdf")
    assert done.code == 2 and (club / "old.pdf").read_text() == "old"
    assert all(each in done.err for each in ("U+10FFFD", "U+F0A0A", f"{WINTER}:19", "--fonts")), done.err


@pytest.mark.soak
def test_a_failed_check_makes_no_pack(club, run):
    edit(club / WINTER, 'gives_up = ["never_past_four"]', "")
    done = run("pack", "--event=winter", "--out=w.pdf", "--json")
    assert (done.code, done.json["out"], (club / "w.pdf").exists()) == (1, None, False)


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        ("--event=wintr", "Did you mean winter?"),
        ("--lang=fr", "Choose among en, de"),
        ("--beside=en", "--lang"),
        ("--paper=a3", "a5"),
        ("--site=pond", "https://"),
        ("--fonts=nowhere", "folder of"),
        ("--out=specs/pond/book.toml", "pack.pdf"),
    ],
)
def test_a_bad_call_is_refused(run, words, remedy):
    done = run("pack", "--out=w.pdf", words)
    assert done.code == 2 and remedy in done.err


def test_a_missing_extra_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    done = run("pack", "--out=w.pdf")
    assert done.code == 2 and "aswritten[print]" in done.err
