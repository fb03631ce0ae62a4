"""Plain text, Markdown and HTML."""

import socket

import pytest
from texts.desk import by_id, read, texts

TEXT_FORMATS = ["rules.txt", "rules.md"]


@pytest.mark.parametrize("name", TEXT_FORMATS)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_numbered_rules(desk, name, gap):
    rules = ["4.1 Jump.", "4.2 Dive twice.", "4.10 Rest.", "4.10a Rest again.", "4.11.All frogs croak."]
    report = desk.take(gap.join(rules), name=name)
    assert list(by_id(report).items()) == [
        ("4.1", "Jump."),
        ("4.2", "Dive twice."),
        ("4.10", "Rest."),
        ("4.10a", "Rest again."),
        ("4.11", "All frogs croak."),
    ]
    assert desk.source.status == "verified"


@pytest.mark.parametrize("name", TEXT_FORMATS)
@pytest.mark.parametrize(
    "text",
    [
        "2.5 inches is a hop.\n\n3.1 inches is a leap.",
        "2.5 Zoll sind ein Satz.\n\n2.7 Zoll nicht.",
        "(c) 2026 by us.",
        "3. Runde: Alle tauchen.",
    ],
)
def test_a_figure_that_opens_a_paragraph_is_wording(name, text):
    assert texts(text, name) == text.split("\n\n")


def test_rules_that_are_counted_through_the_book_take_their_counts(desk):
    rules = "".join(f"{n}. Frog {n} rests.\n" + "\nDiving\n\n" * (n == 6) for n in range(1, 13))
    assert list(by_id(desk.take(f"Jumping\n\n{rules}"))) == [str(n) for n in range(1, 13)]
    assert desk.source.status == "verified"


def test_sections_marked_with_their_sign():
    found = read("§ 1 Frogs jump.\n\n§ 2a Frogs dive.")
    assert [(each.number, each.text) for each in found] == [("1", "Frogs jump."), ("2a", "Frogs dive.")]


@pytest.mark.parametrize(
    "contents",
    [
        "Contents\n\nJumping\nDiving\nResting",
        "Contents\n1. Jumping ..... 1\n2. Diving ..... 2\n3. Resting ..... 2",
        "Jumping . . . . 1\nDiving . . . . 2\nResting . . . . 2",
        "Jumping\nDiving\nResting",
    ],
)
def test_a_number_alone_on_its_line_and_a_contents_list(desk, contents):
    body = "Jumping\n\n4.1\n\nFrogs jump.\n\nDiving\n\n4.2\n\nFrogs dive.\n\nResting\n\n4.3\nFrogs rest.\n"
    report = desk.take(f"Pond Raid\n\n{contents}\n\n{body}")
    assert by_id(report) == {"4.1": "Frogs jump.", "4.2": "Frogs dive.", "4.3": "Frogs rest."}
    assert list(by_id(report, "heading").values()) == ["Jumping", "Diving", "Resting"]
    assert "contents" in report["left_out"][0]
    assert desk.source.status == "verified"


@pytest.mark.parametrize("name", TEXT_FORMATS)
@pytest.mark.parametrize("lead", ["The phases are:", "There are three phases."])
def test_a_list_of_phases_is_no_contents_list(name, lead):
    mark = "# " * name.endswith("md")
    sections = "".join(f"{mark}{each}\n\nDo it.\n\n" for each in ("Jump", "Dive", "Rest"))
    for items in ("- Jump\n- Dive\n- Rest", "1. Jump\n2. Dive\n3. Rest"):
        assert texts(f"{lead}\n\n{items}\n\n{sections}", name)[:4] == [lead, "Jump", "Dive", "Rest"]


@pytest.mark.parametrize(
    "goods", [("6 Dice", "40 Cards"), ("Dice 60", "Cards 40"), ("Dice", "Cards", "A board")]
)
def test_the_contents_of_a_box_are_no_contents_list(goods):
    items = "".join(f"- {each}\n" for each in goods)
    assert texts(f"Contents\n\n{items}\nDice\n\nRoll them.\n\nCards\n\nDraw them.")[:-2] == list(goods)


@pytest.mark.parametrize("mark", ["", "## "])
def test_headings_that_look_alike_or_like_something_else(desk, mark):
    headings = ["Step 2.1 - Fire", "Step 21 Fire", "3. Bewegung", "Constructor", "Search"]
    report = desk.take("".join(f"{mark}{each}\n\nText {n}.\n\n" for n, each in enumerate(headings)))
    ids = ["step-2-1-fire.1", "step-21-fire.1", "3-bewegung.1", "constructor.1", "search.1"]
    assert by_id(report, "heading") == dict(zip(ids, headings))


@pytest.mark.parametrize("name", TEXT_FORMATS)
@pytest.mark.parametrize(
    "text",
    [
        "Score 2*gold + 3*gems if <unit> lives.",
        "Write & and </script> and {{ x }} and <script> here.",
        "<unit> beats <target>, and <s> stands for size.",
        "[Range]: 12.",
        "Use snake_case_names and 4 < 5 > 3.",
    ],
)
def test_what_looks_like_markup_stays_as_typed(desk, name, text):
    assert list(by_id(desk.take(text, name=name)).values()) == [text]
    assert list(desk.source.quotes.values()) == [text]


def test_page_headers_go_and_a_broken_sentence_is_mended():
    pages = ["A frog jumps when it is star-", "tled by a heron.\n\nIt then rests.", "Herons never rest."]
    text = "\f".join(f"Pond Raid, second edition\n\n{page}\n\n{n}\n" for n, page in enumerate(pages, 7))
    assert texts(text) == [
        "A frog jumps when it is startled by a heron.",
        "It then rests.",
        "Herons never rest.",
    ]


def test_a_hyphen_that_the_book_uses_elsewhere_survives_a_line_end():
    assert texts("A well-fed frog is slow, and a well-\nfed heron is slower.") == [
        "A well-fed frog is slow, and a well-fed heron is slower."
    ]


def test_short_lines_of_figures_are_no_headings():
    assert texts("Heron\n\nMove 6\nRange 12\nSave 4+\n\nIt wades.") == [
        "Move 6",
        "Range 12",
        "Save 4+",
        "It wades.",
    ]


TABLE = "| Ground | Cost |\n| Reeds | -1 |\n| Mud | |"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rules.txt", "| Ground | Cost |\n|---|---|\n| Reeds  | -1 |\n| Mud | |"),
        ("rules.md", "Ground | Cost\n---|--:\n*Reeds* | -1\nMud |"),
        ("rules.html", "<table><tr><th>Ground<th>Cost<tr><td><p>Reeds</p><td>-1<tr><td>Mud<td></table>"),
    ],
)
def test_a_table_is_one_paragraph_in_every_format(desk, name, content):
    assert list(by_id(desk.take(content, name=name)).values()) == [TABLE]
    assert list(desk.source.quotes.values()) == [TABLE]


def test_a_table_set_with_spaces_or_tabs():
    assert texts("Costs\n\nGround    Cost\nReeds\t2\n\nPay first.") == [
        "| Ground | Cost |\n| Reeds | 2 |",
        "Pay first.",
    ]


def test_markdown_keeps_a_cell_too_many():
    assert texts("| a | b |\n|---|---|\n| 1 | 2 | 3 |", "rules.md") == ["| a | b |\n| 1 | 2 | 3 |"]


def test_markdown_as_people_write_it():
    found = read(
        """\
        ---
        title: Pond
        ---
        # Jumping {#jump}

        - [Jumping](#jump)
        - [Diving](#diving)
        - [Resting](#resting)

        > **Hop** up to ~~2~~ 3 [squares](board.md), 2<sup>2</sup> when fed.\\
        > \\
        > Roll ![a lily](lily.png) to land.

        ![The board](board.png)
        <!-- not yet -->

        Diving
        ------
        ```{note} Mind
        Deep water only.
        ```
        ## Resting
        Sit.
        """,
        "rules.md",
    )
    assert [(each.line, each.heading, each.text) for each in found] == [
        (10, "Jumping", "Hop up to 3 squares, 2² when fed."),
        (12, "Jumping", "Roll a lily to land."),
        (19, "Diving", "Mind"),
        (20, "Diving", "Deep water only."),
        (23, "Resting", "Sit."),
    ]


@pytest.mark.parametrize(
    "items",
    [
        "- Hop.\n- Dive.",
        "-\xa0Hop.\n-\xa0Dive.",
        "• Hop.\n• Dive.",
        "a) Hop.\n\nb) Dive.",
        "\x1b[1m- Hop.\x1b[0m\n- Dive.",
    ],
)
def test_markdown_with_pasted_spaces_bullets_and_colours(items):
    found = read(f"#\xa0Moves\n\n{items}", "rules.md")
    assert [(each.heading, each.text) for each in found] == [("Moves", "Hop."), ("Moves", "Dive.")]


def test_html_as_people_write_it(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    page = """<html><head><meta charset="windows-1250"><title>Pond</title><link rel=stylesheet href=a.css>
        <style>p {}</style><body><nav><a href=home.html>Home</a></nav><script>let a = "<p>"</script>
        <p class="Heading-2">Skok<p>Żaba&nbsp;skacze <del>2</del> 3<br><br>pola.<![if x]><![odd[ ]>
        <ol><li>One<ul><li>Two</ul><li><p>Three</ol>
        <table><tr><td><h2>Dive</h2><p>Deep.<td>Aside.</table><iframe src=b.html></iframe>"""
    found = read(page.encode("cp1250"), "saved page", "pl")
    assert [(each.line, each.heading, each.text) for each in found] == [
        (3, "Skok", "Żaba skacze 3"),
        (3, "Skok", "pola."),
        (4, "Skok", "One"),
        (4, "Skok", "Two"),
        (4, "Skok", "Three"),
        (5, "Dive", "Deep."),
        (5, "Dive", "Aside."),
    ]


def test_tags_that_are_never_closed_are_no_deep_nesting():
    assert (
        len(read("<ul>" + "<li><font size=2><b>Jump." * 300 + "</ul>" + "<p><a name=x>Dive." * 300, "a.html"))
        == 600
    )


def test_a_sentence_styled_as_a_heading_is_a_paragraph():
    assert texts("<h1>Dice</h1><h3>You may use cards instead of dice, if you like.</h3>", "a.html") == [
        "You may use cards instead of dice, if you like."
    ]


@pytest.mark.parametrize("name", ["rules.txt", "rules.md"])
@pytest.mark.parametrize("spelling", ["[{}] ", "({}) ", "Rule {}: ", "Regel {} ", "{})", "{}:", "{}"])
def test_other_ways_to_number_a_rule(name, spelling):
    rules = [("7.9", "Crouch low."), ("7.10", "Leap far."), ("7.11", "Land well.")]
    found = read("\n".join(spelling.format(number) + text for number, text in rules), name)
    assert [(each.number, each.text) for each in found] == rules


def test_a_letter_after_a_number_in_any_spelling():
    found = read("4.1 Crouch.\n\n4.1(a) Leap.\n\n4.1B Land.")
    assert [each.number for each in found] == ["4.1", "4.1a", "4.1B"]


@pytest.mark.parametrize("text", ["Rule 4.2 holds here.", "(4.2) and others hold.", "4.2M is the width."])
def test_a_reference_or_a_measure_is_no_rule_number(text):
    assert texts(f"4.1 Crouch.\n\n{text}\n\n4.3 Land.") == ["Crouch.", text, "Land."]


@pytest.mark.parametrize("name", ["rules.txt", "rules.md"])
def test_a_dash_before_a_figure_is_a_minus_unless_it_marks_a_list(name):
    assert texts("In reeds, add this.\n\n– 1 to hit.", name)[1] == "– 1 to hit."
    modifiers = ["– 1 in reeds.", "– 2 at night.", "+ 1 if tired."]
    assert (
        texts("\n\n".join(modifiers).replace("+", "+" if name.endswith("txt") else "\\+"), name) == modifiers
    )
    assert texts("– 1 die.\n\n– 2 frogs.", name) == ["1 die.", "2 frogs."]


def test_markdown_keeps_a_power():
    assert texts("Score x**2 and y**3, or **bold**2.", "rules.md") == ["Score x**2 and y**3, or bold2."]


def test_a_cell_that_reaches_down_keeps_the_columns():
    table = "<table><tr><td rowspan=2>Frog<td>1<td rowspan=2>2<td>3<tr><td>4<td>5<tr><td>Newt<td>6</table>"
    assert texts(table, "rules.html") == ["| Frog | 1 | 2 | 3 |\n| Frog | 4 | 2 | 5 |\n| Newt | 6 |"]


def test_a_contents_list_in_one_paragraph_is_dropped():
    book = "# Contents\nJumping .... 2\nDiving .... 3\n\n# Jumping\nLeap.\n\n# Diving\nSink."
    assert texts(book, "rules.md") == ["Leap.", "Sink."]


@pytest.mark.parametrize("end", ["\u2028", "\u2029", "\x85"])
def test_unicode_line_ends(end):
    assert read(f"Jumping{end}{end}Leap.{end}{end}Land.")[1].text == "Land."


def test_a_short_line_within_a_paragraph_is_no_heading_in_a_book_of_colons():
    rule = "Newts crawl along the bed of the pond.\nOnly a\nHeron can reach them."
    book = "\n".join(f"{title}:\nFrogs jump over the reeds and over the\nbank.\n{rule}" for title in "ABCDE")
    assert texts(book) == ["Frogs jump over the reeds and over the bank.", rule.replace("\n", " ")] * 5


@pytest.mark.parametrize("name", ["rules.txt", "rules.md"])
@pytest.mark.parametrize("reference", ["(4.2) Then", "Rule 4.2. Then"])
def test_a_reference_that_wrapping_put_first_stays_in_its_rule(name, reference):
    rule = f"A frog that is hunted by a bird\nmay dive below the surface as in\n{reference} it rests."
    assert texts(f"4.1 {rule}\n\n4.2 Sink.", name) == [rule.replace("\n", " "), "Sink."]
