"""A book of several files."""

import shutil

import pytest
from texts.desk import by_id, docx, paragraph_of, pdf

from aswritten.texts import size_limits

CHAPTERS = {
    "10-resting.md": "# Resting\n\nA frog rests after a [dive](#diving).\n",
    "2-diving/index.md": "# Diving\n\nA frog dives after a [jump](../1-jumping.md#far-jumps).\n",
    "2-diving/deep.md": "---\ntitle: Deep Water\n---\nA frog sinks 2 squares.\n",
    "1-jumping.md": "# Jumping\n\nA frog jumps 3 squares.\n\n## Far jumps\n\nA fed frog jumps 4.\n",
}
IDS = ["jumping.1", "far-jumps.1", "diving.1", "deep-water.1", "resting.1"]


def folder_of(place, files):
    for name, content in files.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return place


def test_a_folder_is_one_book_in_the_order_of_its_names(desk):
    others = {".draft.md": "Lie.", "~$lock.docx": "x", "map.png": "x", "empty.md": ""}
    report = desk.take(folder_of(desk.outside / "book", CHAPTERS | others))
    assert list(by_id(report)) == IDS
    assert report["left_out"] == ["files of other kinds (map.png)"]
    assert desk.source.status == "verified"
    diving = desk.index.by_id["pond:diving.1"]
    assert [each.target for each in diving.rich(by_id(report)["diving.1"]).references] == ["pond:far-jumps.1"]
    assert desk.index.by_id["pond:resting.1"].targets("link") == ["pond:diving.1"]
    (cited,) = desk.run("cite", "pond:diving.1", "--json").json["results"]
    assert "2-diving/index.md, line 3" in cited["citation"]


def test_files_of_any_format_are_taken_in_the_order_given(desk):
    files = {"a.docx": docx(paragraph_of("Frogs rest.")), "b.html": "<p>Frogs dive.", "c.txt": "Frogs jump."}
    place = folder_of(desk.outside / "book", files)
    report = desk.run(
        "import", *(place / each for each in reversed(files)), "--book", "pond", "--language", "en", "--json"
    ).json
    assert list(by_id(report).values()) == ["Frogs jump.", "Frogs dive.", "Frogs rest."]
    assert desk.source.status == "verified"


def test_a_summary_gives_the_order_and_cannot_lead_outside(desk):
    desk.file("A secret.", "secret.md")
    summary = "- [Rest](10-resting.md)\n- [Out](../secret.md)\n- [Jump](./1-jumping.md#top)\n"
    report = desk.take(folder_of(desk.outside / "book", CHAPTERS | {"SUMMARY.md": summary}))
    assert report["files"] == ["10-resting.md", "1-jumping.md"]
    assert "deep.md" in report["left_out"][0] and "../secret.md" in report["left_out"][1]


def test_a_link_that_leads_out_of_the_folder_is_not_followed(desk):
    place = folder_of(desk.outside / "book", CHAPTERS)
    secrets = folder_of(desk.outside / "secrets", {"secret.md": "A secret."})
    for name, target in {"3.md": secrets / "secret.md", "4": secrets, "5": place, "6.md": "6.md"}.items():
        (place / name).symlink_to(target)
    report = desk.take(place)
    assert list(by_id(report)) == IDS
    assert report["left_out"][0] == "links that lead out of the folder (3.md, 4)"


@pytest.mark.parametrize("public", [False, True])
def test_a_folder_that_is_in_place_is_verified_there(desk, public):
    place = folder_of(desk.folder / "text" if public else desk.root / "sources" / "book", CHAPTERS)
    assert desk.root / desk.take(place, *["--public"] * public)["kept"] == place
    assert desk.source.status == "verified"
    (place / "2-diving/deep.md").write_text(CHAPTERS["2-diving/deep.md"].replace("2", "3"))
    assert desk.source.differing == ("pond:deep-water.1",)
    assert by_id(desk.take(place), "difference")["deep-water.1"] == "A frog sinks [-2-]{+3+} squares."


def test_a_colleague_has_the_folder_under_another_name(desk):
    desk.take(place := folder_of(desk.outside / "book", CHAPTERS))
    shutil.rmtree(desk.root / "sources")
    shutil.copytree(place, desk.root / "sources" / "download")
    assert desk.source.status == "verified"


PAGE = [(50, 700, 10, "Frogs jump.")]


@pytest.mark.parametrize(
    ("limit", "value", "suffix", "content", "cause"),
    [
        ("size_limits.MAX_FILES", 2, "md", "Jump.", "more files"),
        ("size_limits.MAX_TEXT_BYTES", 12, "md", "Jump.", "The text is larger"),
        ("size_limits.MAX_FILE_BYTES", 12, "md", "Jump.", "The book is larger"),
        ("readers.formats.MAX_LINES", 5, "md", "Jump.\n\n", "more lines"),
        ("readers.formats.MAX_PARAGRAPHS", 2, "md", "Jump.", "more paragraphs"),
        ("size_limits.MAX_PAGES", 2, "pdf", pdf(PAGE), "more pages"),
        ("size_limits.MAX_UNPACKED_BYTES", 700, "docx", docx(paragraph_of("Jump.")), "unpacked text"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_each_limit_holds_for_the_files_together(desk, monkeypatch, limit, value, suffix, content, cause):
    monkeypatch.setattr(f"{size_limits.__package__}.{limit}", value)
    place = folder_of(desk.outside / "book", {f"{at}.{suffix}": content for at in range(2)})
    assert desk.attempt(place, "--dry-run").code == 0
    before, result = desk.files, desk.attempt(folder_of(place, {f"2.{suffix}": content}))
    assert (result.code, cause in result.err, desk.files) == (2, True, before)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"1.md": "Jump.", "2.tex": "Dive."}, "LaTeX"),
        ({"1.yml": "a: b"}, "YAML"),
        ({"rules.md": "Jump.", "rules.html": "<p>Jump."}, "the same text"),
        ({"1.md": "Jump.", "2.docx": "Dive."}, "2.docx"),
    ],
)
def test_a_folder_that_would_be_misread_is_refused(desk, files, cause):
    result = desk.attempt(folder_of(desk.outside / "book", files))
    assert (result.code, cause in result.err) == (2, True)
