import re
from contextlib import suppress
from html import escape
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from texts.desk import Desk, by_id, docx, paragraph_of, pdf, read, rewrap

from aswritten.problems import Refusal
from aswritten.texts.readers.formats import Rulebook, read_document

WORDS = [
    "frog",
    "Heron",
    "jumps",
    "über",
    "3",
    "-2",
    "4+",
    "2W6",
    "well-fed",
    "(twice)",
    "it,",
    "<unit>",
    "&",
]
sentences = st.lists(st.sampled_from(WORDS), min_size=2, max_size=25).map(
    lambda words: f"The {' '.join(words)} rests."
)
books = st.dictionaries(
    st.sampled_from(["Jumping", "Deep Water", "Café"]),
    st.lists(sentences, min_size=1, max_size=3),
    min_size=2,
)


def in_format(book, suffix, width):
    parts = [
        (level, text)
        for heading, rules in book.items()
        for level, text in ((1, heading), *((0, each) for each in rules))
    ]
    if suffix in ("txt", "md"):
        return "\n\n".join("# " * (level and suffix == "md") + rewrap(text, width) for level, text in parts)
    if suffix == "html":
        return "".join(
            f"<h2>{text}</h2>" if level else f"<p>{escape(rewrap(text, width))}" for level, text in parts
        )
    if suffix == "docx":
        return docx(
            "".join(paragraph_of(escape(text), '<w:outlineLvl w:val="0"/>' * level) for level, text in parts)
        )
    lines, y = [], 830
    for level, text in parts:
        y -= 10
        lines += [(50, y := y - 12, 10 + 5 * level, line) for line in rewrap(text, width).split("\n")]
    return pdf(lines)


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "docx", "pdf"])
@settings(max_examples=40)
@given(book=books, width=st.integers(40, 90))
def test_every_reader_gives_back_the_book(suffix, book, width):
    found = read(in_format(book, suffix, width), f"rules.{suffix}")
    assert [(each.heading, each.text) for each in found] == [
        (heading, rule) for heading in book for rule in book[heading]
    ]


PIECES = [
    *(
        "\n",
        "\n",
        "\n\n",
        "\n\n",
        " ",
        " ",
        "\t",
        "   ",
        "\f",
        "- ",
        "* ",
        "+ ",
        "•",
        "1. ",
        "2. ",
        "(a) ",
        "4.1",
        "4.2 ",
        "§ 3",
    ),
    *(
        "# ",
        "## ",
        "> ",
        "|",
        "---",
        "===",
        "(+) ",
        ":",
        ".",
        "-",
        "\xad",
        "\\",
        "*",
        "**",
        "~~",
        "`",
        "[",
        "](#a)",
        "2",
    ),
    *("<p>", "<td>", "<table>", "</table>", "<li>", "<br>", "<h1>", "<sup>", "<!--", "&amp;"),
    *(
        "Range",
        "Range",
        "Bows",
        "Contents",
        "frogs jump",
        "A frog rests.",
        "Newts crawl along the bottom of the pond",
    ),
]
jumbles = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@pytest.mark.parametrize("suffix", ["txt", "md", "html"])
@settings(max_examples=40)
@given(text=jumbles, second=jumbles)
@example(text="<h1>- Range-<p>Range- ", second="")
@example(text="Frogs jump.\n\n§ 3", second="")
def test_whatever_is_imported_is_then_verified_and_unchanged(tmp_path_factory, suffix, text, second):
    desk, name = Desk(tmp_path_factory.mktemp("desk")), f"rules.{suffix}"
    for edition in (text.encode(), (text + second).encode()):
        if desk.attempt(edition, name=name).code == 0:
            assert desk.source.status == "verified"
            assert set(by_id(desk.take(edition, name=name), "change").values()) == {"unchanged"}


@settings(max_examples=150)
@given(st.lists(st.sampled_from([each for each in PIECES if each[0] not in "#<"]), max_size=30))
def test_plain_text_loses_no_sentence_and_doubles_none(pieces):
    text = "".join(
        f" Rule x{at}x holds." if piece == "A frog rests." else piece for at, piece in enumerate(pieces)
    )
    blocks = read_document(Rulebook(Path("rules.txt"), f"Jump.\n{text}".encode())).blocks
    assert re.findall(r"x\d+x", " ".join(each.text for each in blocks)) == re.findall(r"x\d+x", text)


@pytest.mark.parametrize("suffix", ["docx", "pdf"])
@settings(max_examples=80)
@given(at=st.integers(0, 10_000), junk=st.binary(min_size=1, max_size=4))
def test_a_damaged_file_is_read_or_refused(suffix, at, junk):
    data = in_format({"Jumping": ["The frog rests."]}, suffix, 60)
    at %= len(data)
    with suppress(Refusal):
        assert read(data[:at] + junk + data[at + len(junk) :], f"rules.{suffix}")
