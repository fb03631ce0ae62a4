"""Emphasis, lists, tables, footnotes and cross-references, from the file to each output."""

import re
from io import StringIO

import pytest
from docutils import nodes
from texts.desk import by_id

from aswritten.check.check_project import check_project
from aswritten.reference.contents import Contents
from aswritten.site.documents.elements import flat
from aswritten.site.documents.paper import on_paper
from aswritten.site.documents.reference import Reference
from aswritten.site.html_writer import HtmlWriter

BOOK = """\
# Beasts

## Fox

### Actions

***Claw.*** A mole loses -1 worm[^1], as with the [owl](#actions-1).

1. Crouch.
2. Leap *far*.
   - Mind the &lt;b&gt;hedge.

| Prey | Near | Far |
|---|---|---|
| Mole \\| vole | **3+** | 6+ |

[^1]: Or *2* in winter.

## Owl

### Actions

Swoop.
"""


def rich(desk, id):
    return desk.index.by_id[f"pond:{id}"].rich(desk.source.quotes[f"pond:{id}"])


def test_the_index_has_the_markup_and_none_of_the_words(desk):
    desk.take(BOOK, name="a.md")
    claw, table = rich(desk, "fox-actions.1"), rich(desk, "fox-actions.6")
    assert claw.emphasised == ["Claw."]
    assert [(each.text, each.target) for each in claw.references] == [("owl", "pond:owl-actions.1")]
    assert table.table_headings == ["Prey", "Near", "Far"]
    assert [[(run.text, run.strong) for run in cell] for cell in table.rows[1]] == [
        [("Mole | vole", False)],
        [("3+", True)],
        [("6+", False)],
    ]
    assert [entry.markup[:2] for entry in desk.index.entries[2:5]] == [("1.", 0), ("2.", 0), ("•", 1)]
    assert not re.search("Claw|Prey|winter", (desk.folder / "index.toml").read_text())


def test_emphasis_follows_its_words_through_numbers_corrections_and_another_copy(desk):
    book = "**4.1** A *well-\nfed* frog **jumps**. It then *rests*.\n\n**4.2** Dive."
    desk.take(book, "--split", "It then", name="a.md")
    (desk.root / "sources/pond.imported.md").write_text(
        book.replace("well-\nfed", "wellfed").replace("*", "")
    )
    assert [rich(desk, id).emphasised for id in ("4.1", "preamble.1")] == [["wellfed", "jumps"], ["rests"]]


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("Dig (see 4.3).", ["4.3"]),
        ("Dig as in 4.3, or rule 4.2.", ["4.3", "4.2"]),
        ("Siehe 4.2 und 4.3.", ["4.2", "4.3"]),
        ("Mind 4.3.1 too.", ["4.3.1"]),
        ("See “Clay” and see section 5.", ["5.1", "5.1"]),
        ("Dig 4.3 inches, or in 4.2 cm of clay (4.3%).", []),
        ("See 4.9, and see 4.31.", []),
    ],
)
def test_a_cross_reference_is_a_link_and_a_measure_is_not(desk, text, targets):
    desk.take(
        f"# 4 Mud\n\n4.1 {text}\n\n4.2 Hop.\n\n4.3 Rest.\n\n4.3.1 Nap.\n\n# 5 Clay\n\n5.1 Stop.", name="a.md"
    )
    assert [each.target for each in rich(desk, "4.1").references] == [f"pond:{each}" for each in targets]


def test_a_cross_reference_leads_to_todays_number(desk):
    desk.take("4.1 Hop.\n\n4.2 Dive deep into the pond.")
    desk.take("4.1 Hop, but see 4.2.\n\n4.2 Rest.\n\n4.3 Dive deep into the pond.")
    first = desk.index.entries[0]
    assert first.targets("link") == ["pond:4.2-2"]


def test_an_id_that_is_now_another_paragraphs_number_is_pointed_out(desk):
    desk.take("4.1 Hop.\n\n4.2 Dive deep.")
    (desk.root / "rules/pond").mkdir(parents=True)
    rules = (
        f'@rule("pond:{id}")\ndef r{at}(a: bool) -> bool:\n    return a\n'
        for at, id in enumerate(("4.1", "4.2"))
    )
    (desk.root / "rules/pond/a.py").write_text("\n".join(("from aswritten import rule\n", *rules)))
    assert by_id(desk.take("4.1 Hop.\n\n4.2 Rest.\n\n4.3 Dive deep."), "number")["4.2"] == "4.3"
    checked = desk.run("check", "--json").json
    (warning,) = (each for each in checked["warnings"] if "Today's" in each["message"])
    assert "pond.r1 cites pond:4.2" in warning["message"] and "pond:4.2-2" in warning["remedy"]
    assert "Rule 4.2 is now pond:4.2-2" in " ".join(desk.run("cite", "pond:4.2").out.split())
    assert "Caution" not in desk.run("cite", "pond:4.1").out


def test_cite_shows_the_path_the_footnote_the_count_and_the_columns(desk):
    desk.take(BOOK, name="a.md")
    shown = desk.run("cite", "pond:fox-actions").out
    for line in (
        "Fox > Actions",
        "“Claw. A mole loses -1 worm[1], as with the owl.”\n  [1] “Or 2 in winter.”",
        "See also pond:owl-actions.1",
        "2. “Leap far.”",
        "  Prey         Near  Far\n  -----------  ----  ---\n  Mole | vole  3+    6+\n",
    ):
        assert line in shown
    pasted = desk.run("cite", "pond:fox-actions", "--format", "markdown", "--limit", "9").out
    assert "> “***Claw.*** A mole" in pasted and "> | Mole \\| vole | 3+ | 6+ |" in pasted


def test_a_terminal_gets_the_emphasis_and_a_narrow_one_gets_each_value_after_its_heading(desk, monkeypatch):
    headings = "|".join(f"Distance{at}" for at in range(4))
    desk.take(f"A *tired* frog.\n\n|{headings}|\n|-|-|-|-|\n|a|b||d|", name="a.md")
    monkeypatch.setenv("COLUMNS", "30")
    assert "Distance0: a | Distance1: b | Distance3: d" in " ".join(
        desk.run("cite", "pond:preamble.2").out.split()
    )
    monkeypatch.setattr("texts.desk.StringIO", type("Terminal", (StringIO,), {"isatty": lambda _: True}))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    assert "“A \x1b[3mtired\x1b[0m frog.”" in desk.run("cite", "pond:preamble.1").out


def test_the_site_and_paper_have_the_same_structure(desk):
    desk.take(BOOK, "--public", name="a.md")
    contents = Contents(check_project(desk.root, hypothesis=False), with_quotes=False)
    parts = Reference(contents).parts["en"]

    def words(id):
        return on_paper(parts.words(contents.paragraphs[f"pond:fox-actions.{id}"]))[0]

    page = HtmlWriter(str).html(flat(parts.words(each) for each in contents.paragraphs.values()))
    for markup in (
        "<strong><em>Claw.</em></strong> A mole",
        '<sup><a href="pond/index.html#fox-actions.2">1</a></sup>',
        '<a href="pond/index.html#owl-actions.1">owl</a>',
        '<span class="mark">2.</span> Leap <em>far</em>.',
        "Mind the &lt;b&gt;hedge.",
        "<th>Prey</th>",
        "<td><strong>3+</strong></td>",
    ):
        assert markup in page
    assert "1 Or 2 in winter." in words(1).astext()
    assert [len(row) for row in words(6).findall(nodes.row)] == [3, 3]
    assert parts.view.reference("pond:owl-actions.1") == "Owl › Actions"
