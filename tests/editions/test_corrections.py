import pytest
from texts.desk import by_id

RUN_ON = (
    "Jumping A frog jumps up to 3 squares in a line. It may not land on another piece of any colour. "
    "Diving A frog in deep water may dive instead.\n\nIt then hides for one round.\n\nSee above\n\nThe end.\n"
)
FLAGS = [
    "--heading",
    "Jumping",
    "--split",
    "It may not",
    "--heading",
    "Diving",
    "--join",
    "It then",
    "--text",
    "See above",
]


def test_corrections_hold_none_of_the_words_and_outlast_editions(desk):
    assert by_id(desk.take(RUN_ON, *FLAGS)) == {
        "jumping.1": "A frog jumps up to 3 squares in a line.",
        "jumping.2": "It may not land on another piece of any colour.",
        "diving.1": "A frog in deep water may dive instead. It then hides for one round.",
        "diving.2": "See above",
        "diving.3": "The end.",
    }
    assert desk.source.status == "verified"
    assert "frog" not in (desk.folder / "splitting.toml").read_text()
    second = "Welcome to the pond.\n\n" + RUN_ON.replace("It may not", "It must never")
    assert list(by_id(desk.take(second), "change").values()) == [
        "added",
        "unchanged",
        "reworded",
        *["unchanged"] * 3,
    ]
    third = second.replace("in a line", "in any direction")
    assert by_id(desk.take(third))["jumping.2"] == "It must never land on another piece of any colour."


def test_a_correction_after_the_import_and_its_undoing(desk):
    text = "Frogs jump up to 3 squares in a line. Newts crawl."
    desk.take(text)
    assert by_id(desk.take(text, "--split", "Newts"), "change") == {
        "preamble.1": "reworded",
        "preamble.2": "added",
    }
    (desk.folder / "splitting.toml").unlink()
    assert by_id(desk.take(text)) == {"preamble.1": text}


@pytest.mark.parametrize("in_use", [False, True])
def test_a_correction_needs_a_review_only_once_something_may_rest_on_the_book(desk, in_use):
    desk.take("Frogs jump up to 3 squares in a line. Newts crawl.")
    if in_use:
        (desk.root / "rules" / "pond").mkdir(parents=True)
    desk.take(desk.outside / "rules.txt", "--split", "Newts")
    assert [each.was.id for each in desk.index.pending] == ["pond:preamble.1"] * in_use


def test_a_correction_that_no_longer_applies_is_reported_and_kept(desk):
    desk.take("Frogs jump. Newts crawl.", "--split", "Newts")
    result = desk.attempt("Herons wade. Pikes lurk.")
    assert "splitting.toml:4" in result.err
    assert "no longer applies" in result.err
    assert len(desk.take("Frogs jump. Newts crawl.")["paragraphs"]) == 2


@pytest.mark.parametrize(
    ("words", "cause"), [("A frog", "occurs 2 times"), ("A toad", "has no"), ("", "has no")]
)
def test_words_that_name_no_one_place_are_refused(desk, words, cause):
    before = desk.files
    result = desk.attempt(RUN_ON, "--split", words)
    assert (result.code, desk.files) == (2, before)
    assert cause in result.err
