"""What HTML, CSS, CommonMark and GFM say that a text means, and the lists and numbers of plain text."""

import pytest
from support import write_files
from texts.desk import by_id, read, texts


def page(body, css=""):
    return f"<!doctype html><style>{css}</style>{body}"


@pytest.mark.parametrize(
    ("body", "css", "expected"),
    [
        ("Jump <span class=old>4</span>3.", ".old { text-decoration: red line-through }", "Jump 3."),
        ("Jump <span class=old>4</span>3.", "p > .old { text-decoration-line: line-through }", "Jump 3."),
        ("Jump <span class=old>4</span>.", "div .old { text-decoration: line-through }", "Jump 4."),
        ("Jump <b id=a class=x>4</b>.", "#a { display: inline } .x { display: none }", "Jump 4."),
        ("Jump<b class=x style='display:inline'>4</b>.", ".x { display: none !important }", "Jump."),
        ("Jump <b class=x>4</b>.", "@media print { .x { display: none } }", "Jump 4."),
        ("Jump<b class=x>4</b>.", "@media screen { .x { visibility: hidden } }", "Jump."),
        ("Jump <s>4</s>.", "s { text-decoration: none }", "Jump 4."),
        ("Jump<span hidden> 4</span>.", "", "Jump."),
        ("Jump<span style='mso-hide:all'> 4</span><span style='font-size:0'>5</span>.", "", "Jump."),
        ("Jump <i style='visibility:hidden'>4<b style='visibility:visible'>3</b></i>.", "", "Jump 3."),
        ("Score 2<span class=up>3</span>.", ".up { vertical-align: super }", "Score 2³."),
        ("Score x<span style='vertical-align: sub'>2</span>.", "", "Score x₂."),
        (
            "Score 2<sup>n</sup> or 2<sup>n+1</sup> on the 1<sup>st</sup>.",
            "",
            "Score 2^n or 2^(n+1) on the 1st.",
        ),
        ("Save on <span class=plus>4</span>.", ".plus::after { content: '+' }", "Save on 4+."),
        ("Move <b>6</b><b>12</b>.", "b { display: inline-block }", "Move 6 12 ."),
        ("<b>4</b><b>3</b>", "b { margin: 0 1em }", "4 3"),
        ("<b>Move</b><b>far</b>", "p { display: flex }", "Move far"),
        (
            "Score 2<sup>3</sup>.",
            "sup { vertical-align: baseline; position: relative; top: -.5em }",
            "Score 2³.",
        ),
        ("Score 2<b>3</b>.", "b { font-variant-position: super }", "Score 2³."),
        ("Move 1<sup>1</sup>&frasl;<sub>2</sub>.", "", "Move 1 1/2."),
        ("Pay 2 <span class=g title=gold></span>.", ".g { background: url(g.png) }", "Pay 2 gold."),
        ("<input type=checkbox checked>Fly <input type=radio>Swim <input value=4>", "", "[x] Fly [ ] Swim 4"),
        ("Hop<img alt=twice><input type=checkbox>.", "img, input { display: none }", "Hop."),
        ("Move 1<small>1/2</small> or 1<b>0</b>.", "", "Move 1 1/2 or 10."),
        ("+ D6 squares", "", "+ D6 squares"),
        ("Say <q>hop</q>.", "", "Say “hop”."),
        ("<ruby>蛙<rp>(<rt>かえる<rp>)</ruby>は跳ぶ。", "", "蛙は跳ぶ。"),
        (
            "Move <math><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math> squares.",
            "",
            "Move 1 1/2 squares.",
        ),
        (
            "Roll <math><semantics><mfrac><mrow><mi>S</mi><mo>+</mo><mn>1</mn></mrow><msup>"
            "<mn>2</mn><mn>3</mn>"
            "</msup></mfrac><annotation>\\frac</annotation></semantics></math>.",
            "",
            "Roll (S+1)/(2³).",
        ),
        ("Jump <b><s>4</b>5</s>3.", "", "Jump 3."),
        (f"Jump &#{'0' * 5000}51; &#{'9' * 5000};.", "", "Jump 3 \ufffd."),
    ],
)
def test_html_reads_as_a_browser_shows_it(body, css, expected):
    assert texts(page(f"<p>{body}</p>", css), "a.html") == [expected]


def test_what_a_style_strikes_or_hides_is_reported_by_line(desk):
    body = "\n<p>Jump <s>4</s>3.\n<p class=gm>Lie.\n<p><s>Dive.\n<p>Sink.</s> Rest."
    report = desk.take(page(body, ".gm { display: none }"), name="a.html")
    assert list(by_id(report).values()) == ["Jump 3.", "Rest."]
    assert report["left_out"] == ["struck-out text (lines 2, 4, 5)", "hidden text (line 3 “Lie.”)"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.html", "<p>Hop.\n<p>Pay 2 <img src=coin.png> to dive.", "has no description"),
        ("a.html", "<p>Hop.\n<p>Pay 2 <i class='icon-coin'></i> to dive.", "has no description"),
        ("a.md", "Hop.\n\nPay 2 ![](coin.png) to dive.", "has no description"),
        ("a.html", "<p>Hop.\n<p>Dive.<link rel=stylesheet href=a.css>", "style sheet"),
        ("a.html", "<p>Hop.\n<p>Dive.<style>p:last-child { display: none }</style>", "not applied"),
        ("a.html", "<p>Hop.\n<p id=a>Dive.<style>#a:before { content: counter(rule) }</style>", "a counter"),
        ("a.html", "<p>Hop.\n<p>Roll <math><mover><mi>x</mi><mo>¯</mo></mover></math>.", "An equation"),
        ("a.html", "<p>Hop.\n<table><tr><td><h3>A</h3>a<td>b<tr><td>c<td>d</table>", "one after another"),
        ("a.html", "<p>Hop.\n<p>Dig if x<y holds.</p>", "not closed before the next"),
        ("a.html", "<p>Hop.\n<p>Pay 2 <b style='background:url(g.png)'></b>.", "has no description"),
        ("a.html", "<p>Hop.\n<p style=display:flex><b>4</b><b>3</b></p>", "rows or columns"),
        (
            "a.html",
            "<p>Hop.</p><div style=display:grid><div>4</div><div></div></div><p>Dig.",
            "rows or columns",
        ),
        ("a.html", "<p>Hop.\n<p><span class=a>4</span><span class=a>3</span>", "one number"),
        ("a.html", "<p>Hop.\n<div role=tabpanel hidden><p>Dig.</div>", "opens its tab"),
        ("a.html", "<p>Hop.\n<p>Dig 12<sup><a href=notes.html>1</a></sup>.", "A raised link"),
        ("a.html", "<p>Hop.\n<p>Dig 12<sup>1</sup>.<p><sup>1</sup> Not in clay.", "not a power"),
        ("a.html", "<p>Hop.\n<table><tr><th>A<th>B<th>C<tr><td>a<td bgcolor=black><td>1</table>", "a colour"),
        ("a.txt", "Hop.\n\n- 1 die.\n- Two frogs.", "the figure's sign"),
        ("a.md", "Hop.\n\n- 1 in fog\n- Rest.", "is a bullet"),
        ("a.html", "<p>Hop.\n<p>Roll <font face=Symbol>³</font>4.", "font of symbols"),
        ("a.html", "<p>Hop.\n<p>Pay 2 &#xe901;.", "font of symbols"),
        ("a.html", "<p>Hop.\n<div role=row><span>4</span><span></span></div>", "rows or columns"),
        ("a.md", "Hop.\n\n<del>Dig.", "not closed in its own"),
        ("a.md", "Hop.\n\n>6 is a hit.", "starts a quotation"),
        ("a.md", "Hop.\n\n| A | B |\n|---|\n| | 2 |", "no table"),
        ("a.md", "Hop.\n\n+ 1 to hit in reeds.", "is a bullet"),
        ("a.md", "Hop.\n\n[^1]: Dive.", "Nothing refers"),
        ("a.md", "Hop.\n\n{{#include dive.md}}", "includes another file"),
        ("a.txt", "Hop.\n\nBow     Near   Far\nLong     3+ or 4+ if wet", "do not line up"),
    ],
)
def test_where_meaning_may_be_lost_the_report_names_the_paragraph(desk, name, content, cause):
    report = desk.take(content, name=name)
    assert [cause in each["cause"] for each in report["doubts"]] == [True]
    for doubt, problem in zip(report["doubts"], report["problems"], strict=True):
        assert doubt["id"] == report["paragraphs"][1]["id"] and doubt["id"] in problem["message"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td>a<td rowspan=2>3+<td>b<tr><td>c<td>d", ["a 3+ b", "c 3+ d"]),
        ("<tr><td>a<td rowspan=2>3+<tr><td>c", ["a 3+", "c 3+"]),
        ("<tr><td>a<td colspan=2>3+<tr><td>b<td>c<td>d", ["a 3+ 3+", "b c d"]),
        ("<tr><td rowspan=0>a<td>b<tr><td>c<tr><td>d", ["a b", "a c", "a d"]),
        ("<thead><tr><th rowspan=9>a<th>b<tbody><tr><td>c<td>d", ["a b", "c d"]),
        ("<tfoot><tr><td>e<td>f<tbody><tr><td>a<td>b", ["a b", "e f"]),
        ("<tr><td>a<td hidden>x<td>b<tr hidden><td>y<td>z<tr><td>c<td>d", ["a b", "c d"]),
        ("<tr><td>a<td><img alt=yes><tr><td>b<td><img alt=no>", ["a yes", "b no"]),
        ("<tr><td>a<td>1\n<tr><td>b<td><input type=checkbox checked>", ["a 1", "b [x]"]),
        ("<tr><td>a|b<td>c", ["a\\|b c"]),
    ],
)
def test_each_value_of_an_html_table_stays_under_its_heading(rows, expected):
    assert texts(f"<table>{rows}</table>", "a.html") == [
        "\n".join(f"| {' | '.join(r.split())} |" for r in expected)
    ]


@pytest.mark.parametrize(
    "table",
    [
        "Bow     Near   Far\nShort          6+\nLong    3+     4+",
        "Bow     Near   Far\n------- ------ ---\nShort          6+\nLong    3+     4+",
        "Bow\tNear\tFar\nShort\t\t6+\nLong\t3+\t4+",
    ],
)
@pytest.mark.parametrize(
    ("name", "frame"), [("a.txt", "{}"), ("a.md", "```\n{}\n```"), ("a.html", "<pre>{}</pre>")]
)
def test_an_empty_cell_of_a_typed_table_keeps_its_place(table, name, frame):
    assert texts(frame.format(table), name) == ["| Bow | Near | Far |\n| Short | | 6+ |\n| Long | 3+ | 4+ |"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Sword<br>Axe<td>1<br>1/2", "| Sword; Axe | 1; 1/2 |"),
        ("Long<br>bow<td>1\n1/2", "| Long bow | 1 1/2 |"),
        ("<ul><li>Sword<li>Axe</ul><td>14<br>(+2)<br>or less", "| Sword; Axe | 14 (+2) or less |"),
        ("– 1<td>+ Strength", "| – 1 | + Strength |"),
    ],
)
def test_the_values_of_one_cell_stay_apart(cells, expected):
    assert texts(f"<table><tr><td>{cells}</table>", "a.html") == [expected]


def test_a_picture_that_stands_alone_is_listed(desk):
    assert desk.take("Roll.\n\n![Results](table.png)", name="a.md")["left_out"] == ["pictures (line 3)"]


def test_stripes_are_not_reported(desk):
    rows = "<tr><td>a<td>1<td bgcolor=red>2<tr><td>b<td>3<td bgcolor=red>4"
    assert desk.take(f"<table><tr><th>A<th>B<th>C{rows}</table>", name="a.html")["doubts"] == []


def test_a_cited_item_that_gets_another_count_is_named(desk):
    desk.take("1. Calm.\n2. Wind.\n3. Sink.", name="a.md")
    write_files(desk.root, {"rules/pond/storm.py": '@rule("pond:preamble.3")'})
    (problem,) = desk.take("1. Sink.\n2. Calm.\n3. Wind.", name="a.md")["problems"]
    assert "pond:preamble.3 was item 3 of its list, and is now item 1" in problem["message"]


def test_a_footnote_of_a_heading_goes_with_each_paragraph_below_it(desk):
    desk.take(
        "# Diving[^1]\n\nDive.\n\n## Deep\n\nSink.\n\n# Resting\n\nRest.\n\n[^1]: Optional.", name="a.md"
    )
    index = desk.index
    assert [len(index.footnotes(each)) for each in index.entries] == [0, 1, 1, 0]
    assert index.footnotes(index.entries[2]) == [index.entries[0]]


def test_front_matter_and_a_file_without_a_heading_are_reported(desk):
    files = {"1.md": "---\ntitle: End\ncost: 3\n---\nWin.", "2.txt": "Orcs cost 3."}
    report = desk.take(write_files(desk.outside / "book", files))
    assert report["left_out"] == ["front matter (key cost) in 1.md"]
    assert [(each["file"], "no heading" in each["cause"]) for each in report["doubts"]] == [("2.txt", True)]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.md",
            "2. Snap.\n7. Hold.\n12. Cut.",
            [(None, "2. Snap."), (None, "7. Hold."), (None, "12. Cut.")],
        ),
        ("a.txt", "1. Snap.\n2. Hold.\n6. Cut.", [(None, "1. Snap."), (None, "2. Hold."), (None, "6. Cut.")]),
        (
            "a.txt",
            "Roll.\n\n2. It snaps\n\n7. It holds",
            [(None, "Roll."), (None, "2. It snaps"), (None, "7. It holds")],
        ),
        ("a.txt", "1-3 It snaps\n4+ It holds", [(None, "1-3 It snaps"), (None, "4+ It holds")]),
        ("a.txt", "2) Snap.\n3) Hold.", [(None, "2) Snap."), (None, "3) Hold.")]),
        ("a.md", "1. Snap.\n1. Hold.\n1. Cut.", [("1.", "Snap."), ("2.", "Hold."), ("3.", "Cut.")]),
        ("a.md", "1. Snap.\n   1. Hold.\n2. Cut.", [("1.", "Snap."), ("1.", "Hold."), ("2.", "Cut.")]),
        ("a.md", "1. Snap.\n\nHold.\n\n2. Cut.", [("1.", "Snap."), (None, "Hold."), ("2.", "Cut.")]),
        ("a.html", "<ol><li>Snap.<li value=7>Hold.</ol>", [(None, "1. Snap."), (None, "7. Hold.")]),
        ("a.html", "<ol reversed><li>Snap.<li>Hold.</ol>", [(None, "2. Snap."), (None, "1. Hold.")]),
        (
            "a.md",
            "Roll 1D2:\n1. Snap.\n2. Hold.",
            [(None, "Roll 1D2:"), (None, "1. Snap."), (None, "2. Hold.")],
        ),
        ("a.md", "Roll 1D6:\n1. Snap.\n2. Hold.", [(None, "Roll 1D6:"), ("1.", "Snap."), ("2.", "Hold.")]),
        ("a.html", "<ol start=-1><li>Snap.</ol>", [(None, "-1. Snap.")]),
        ("a.html", "<ol type=I><li>Snap.<li>Hold.</ol>", [("I.", "Snap."), ("II.", "Hold.")]),
        ("a.html", "<ol style='list-style: lower-alpha'><li>Snap.</ol>", [("a.", "Snap.")]),
    ],
)
def test_a_list_keeps_its_numbers_as_marks_if_it_counts_and_else_as_wording(desk, name, content, expected):
    assert [(each["mark"], each["text"]) for each in desk.take(content, name=name)["paragraphs"]] == expected
    assert desk.source.status == "verified"


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_a_changed_result_is_reworded_and_an_item_that_is_pushed_down_is_moved(desk, name):
    lists = "Roll.\n\n2. It snaps.\n{}. It holds.\n12. Cut.\n\nGo on.\n\n1. Crouch.\n{}. Leap.\n".format
    desk.take(lists(7, 2), name=name)
    changes = by_id(desk.take(lists(9, "2. Wait.\n3"), name=name), "change")
    assert {id: each for id, each in changes.items() if each != "unchanged"} == {
        "preamble.3": "reworded",
        "preamble.8": "added",
        "preamble.7": "moved",
    }
    (copy,) = desk.root.glob("sources/pond.*")
    copy.write_text(lists(9, "2. Wait.\n6"))
    assert "pond:preamble.7" in desk.source.differing


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Jump ~4~ 3 or ~~5~~2, or ~6~1.", "Jump 3 or 2, or 1."),
        ("Roll 1~3 or 4~6, about ~5 times.", "Roll 1~3 or 4~6, about ~5 times."),
        ("泥では**停止（ストップ）**する。*必ず*守る。", "泥では停止（ストップ）する。必ず守る。"),
        ("Spade\n: Adds 1 square.", "Spade: Adds 1 square."),
        ("---\nTitle: Pond\n# draft\ntags:\n  - a\n\nrev: 2\n---\nHop.", "Hop."),
        ('+++\ntitle = "Pond"\n+++\nHop.', "Hop."),
        ("Hop[^none].", "Hop[^none]."),
        ("Range 6&shy;9, hop&shy;ping.", "Range 6-9, hopping."),
    ],
)
def test_markdown_as_github_shows_it(content, expected):
    assert texts(content, "a.md") == [expected]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", '<p>Dig 3<sup>[<a href="#n">7</a>]</sup>.<p>Rest.<p id=n><sup>7</sup> Or 1 in clay.'),
        ("a.md", "Dig 3<sup>[1](#n)</sup>.\n\nRest.\n\n<a id=n></a>1. Or 1 in clay."),
        ("a.md", "Dig 3[^clay].\n\nRest.\n\n[^clay]: Or 1 in clay."),
        (
            "a.html",
            '<p>Dig 3<a href="#fn1" id="fnref1" role="doc-noteref"><sup>1</sup></a>.<p>Rest.'
            '<ol><li id="fn1"><p>Or 1 in clay.<a href="#fnref1">↩</a></ol>',
        ),
        (
            "a.html",
            '<p>Dig 3<a href="#_ftn1" name="_ftnref1">[1]</a>.<p>Rest.'
            '<div><p><a href="#_ftnref1" name="_ftn1">[1]</a> Or 1 in clay.</div>',
        ),
    ],
)
def test_a_footnote_follows_its_paragraph(desk, name, content):
    assert list(by_id(desk.take(content, name=name)).values()) == ["Dig 3.", "Or 1 in clay.", "Rest."]
    first, note, _ = desk.index.entries
    assert [(run.text, run.target) for run in first.rich("Dig 3.").runs] == [
        ("Dig 3", ""),
        ("", note.id),
        (".", ""),
    ]
    assert (note.markup.footnote, note.markup.mark) == (True, "1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0 \xad 5 or 6\xad9.", "0 - 5 or 6-9."),
        (
            "Dig. Then take \xad1 on each and every D6\xadroll of 3\xad\n4.",
            "Dig. Then take -1 on each and every D6-roll of 3-4.",
        ),
        ("A star\xadtled frog is star\xad\ntled.", "A startled frog is startled."),
    ],
)
def test_a_soft_hyphen_is_a_dash_unless_it_breaks_a_word(desk, text, expected):
    assert list(by_id(desk.take(text)).values()) == list(desk.source.quotes.values()) == [expected]


@pytest.mark.parametrize(
    "numbers",
    [
        ("16.1.1", "16.1.1.I", "16.1.1.II", "A.1"),
        ("1.2.a", "1.2.b", "1.2.b.i", "1.2.b.ii"),
        ("IV.1", "IV.2", "V.1"),
        ("B.2.1", "B.2.2", "CR1.1", "CR1.2"),
    ],
)
def test_numbers_with_letters_and_numerals(numbers):
    assert [each.number for each in read("".join(f"{each} Dig once.\n\n" for each in numbers))] == list(
        numbers
    )


def test_levels_in_brackets_and_a_sentence_that_starts_with_a_letter():
    found = read("4.1(a) Hop.\n\n4.1(a)(ii) Dig.\n\n4.2.A frog rests.")
    assert [(each.number, each.text) for each in found][1:] == [("4.1a.ii", "Dig."), ("4.2", "A frog rests.")]


@pytest.mark.parametrize(
    "lead", ["Worms are {}lost as follows:", "A mole {}loses its worms when", "Worms {}go:"]
)
def test_a_rule_that_leads_into_its_parts_is_wording(desk, lead):
    book = f"300.1. Dig.\n\n300.2. {lead}\n\n300.2a It digs clay.\n\n300.3. Blind\n\n300.3a It cannot bite."
    assert list(by_id(desk.take(book.format("")))) == ["300.1", "300.2", "300.2a", "300.3a"]
    assert by_id(desk.take(book.format("never ")), "change")["300.2"] == "reworded"


@pytest.mark.parametrize(
    "contents",
    [
        "1. Basics\n100. General\n101. Moles\n\n2. Digging\n200. General\n201. Clay",
        "Part One\n100. General .... 2\n101. Moles .... 2\n\nPart Two\n200. General .... 3\n201. Clay .... 3",
    ],
)
def test_a_contents_list_in_groups_is_dropped_whole(contents):
    body = (
        "1. Basics\n\n100. General\n\n100.1. Play.\n\n101. Moles\n\n101.1. Sit.\n\n"
        "2. Digging\n\n200. General\n\n200.1. Dig.\n\n201. Clay\n\n201.1. Stop."
    )
    found = read(f"Mole Wars\n\nContents\n\n{contents}\n\n{body}")
    assert [each.number for each in found] == ["100.1", "101.1", "200.1", "201.1"]
    assert found[-1].path == ("Mole Wars", "2. Digging", "201. Clay")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tex", "Dig 3. % was 4", "LaTeX"),
        ("a.txt", "\\section{Digging}\nDig 3. % was 4", "pandoc"),
        ("a.YAML", "Dig: 3", "YAML"),
        ("a", "# one\n# two\n- name: Digging\n  children:\n    - text: Dig 3.", "YAML"),
        ("a.rst", "Dig 3.\n\n.. was 4", "reStructuredText"),
        ("a.html", "<p>Dig." + "<a " * 10_000, "never closed"),
        ("a.html", "<p>Dig.<!-- was 4<p>Rest.", "never closed"),
        ("a.md", "Dig.\n\n<div " + "<a \n" * 10_000, "never closed"),
    ],
)
def test_what_would_be_misread_is_refused_by_name(desk, name, content, cause):
    result = desk.attempt(content, name=name)
    assert (result.code, cause in result.err) == (2, True)
