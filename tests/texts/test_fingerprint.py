import pytest
from hypothesis import given
from hypothesis import strategies as st
from texts.desk import POND, by_id, rewrap

from aswritten.texts.fingerprint import TokenStream, fingerprint, tokens_of
from aswritten.texts.word_diff import word_difference

SAVED = {
    "mark and bare CR": b"\xef\xbb\xbf" + POND.replace("\n", "\r").encode(),
    "cp1252 and CRLF": POND.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": POND.encode("utf-16"),
    "decomposed": POND.replace("é", "e\u0301"),
    "wrapped at 40": rewrap(POND, 40),
    "wrapped at 72": rewrap(POND, 72),
    "hyphenated": rewrap(POND, 72).replace("a square\nthat", "a squ-\nare that"),
    "other bullets": POND.replace("- A", "•\tA"),
    "counted": POND.replace("- A frog", "1. A frog").replace("- A diving", "2. A diving"),
    "spaced": POND.replace(" ", "  ").replace("\n", " \n\n"),
    "no-break spaces": POND.replace(" square", "\xa0square"),
    "straight quotes": POND.replace("“", '"').replace("”", '"').replace("–", "-"),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_the_same_text_saved_another_way_is_the_same_edition(desk, saved):
    assert saved != POND
    ids = list(by_id(desk.take(saved, "--dry-run")))
    assert ids == ["jumping.1", "jumping.2", "diving.1", "diving.2"]
    desk.take(POND)
    edition = desk.index.edition
    (desk.root / "sources/pond.imported.txt").write_bytes(desk.file(saved).read_bytes())
    assert desk.source.status == "verified"
    assert set(by_id(desk.take(saved), "change").values()) == {"unchanged"}
    assert desk.index.edition == edition


def test_fingerprints_stay_as_users_indexes_hold_them():
    # crc32("A frog jumps") and sha256("A frog jumps 3 squares ."), by the shell's tools.
    assert fingerprint("A frog jumps 3 squares.") == "d648c68f22923f43dda4"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2²", "22"),
        ("-2", "2"),
        ("4+", "4"),
        ("1 2", "12"),
        ("1.5", "15"),
        ('6"', "6'"),
        ("½", "1/2"),
        ("May", "may"),
    ],
)
def test_a_digit_sign_or_word_always_counts(one, other):
    assert fingerprint(f"Add {one} now") != fingerprint(f"Add {other} now")


@pytest.mark.parametrize(
    ("one", "other"), [("2\xa0m", "2 m"), ("−2", "-2"), ("ﬁre", "fire"), ("fi\xadre", "fire")]
)
def test_typography_never_counts(one, other):
    assert fingerprint(f"Add {one} now") == fingerprint(f"Add {other} now")


def test_a_paragraph_that_opens_with_a_quote_after_a_figure_is_verified(desk):
    desk.take("Frogs jump up to 4\n\n‘Hop!’ is the call.")
    assert desk.source.status == "verified"


@given(st.text("ab Z1.,-–'“…²\n\xad\xa0é骨"))
def test_the_quick_way_to_tokens_agrees_with_the_full_one(text):
    assert tokens_of(text) == TokenStream(text).tokens


def test_a_difference_shows_whole_words_and_ignores_typography():
    assert word_difference('Add -1 to "hit" rolls now.', "Then add +1 to “hit” now.") == (
        "[-Add -1-]{+Then add +1+} to “hit” [-rolls-] now."
    )
