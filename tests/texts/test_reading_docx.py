"""What ECMA-376 says a DOCX shows: styles, tracked changes, numbers, tables, equations and fields."""

import pytest
from texts.desk import by_id, docx, paragraph_of, read, run_of, texts


def tag(name, value=None, inner=""):
    return f"<w:{name}{'' if value is None else f' w:val={str(value)!r}'}>{inner}</w:{name}>"


def style_of(id, kind, properties, more=""):
    return f'<w:style w:type="{kind}" w:styleId="{id}">{more}<w:rPr>{properties}</w:rPr></w:style>'


STYLES = "".join(
    [
        style_of("Old", "character", tag("strike")),
        style_of("Older", "character", "", tag("basedOn", "Old")),
        style_of("Twice", "character", tag("dstrike")),
        style_of("Hid", "character", tag("vanish")),
        style_of("Up", "character", tag("vertAlign", "superscript")),
        style_of("Secret", "paragraph", tag("vanish")),
    ]
)


@pytest.mark.parametrize(
    ("look", "expected"),
    [
        (tag("rStyle", "Old"), "Dig 2."),
        (tag("rStyle", "Older"), "Dig 2."),
        (tag("rStyle", "Twice"), "Dig 2."),
        (tag("rStyle", "Hid"), "Dig 2."),
        (tag("rStyle", "Old") + tag("strike", 0), "Dig 23."),
        (tag("rStyle", "Up"), "Dig 2³."),
        (tag("rStyle", "Up") + tag("vertAlign", "baseline"), "Dig 23."),
        (tag("position", 8), "Dig 2³."),
        (tag("position", 1), "Dig 23."),
    ],
)
def test_a_style_counts_like_direct_formatting(look, expected):
    body = paragraph_of(run_of("Dig 2") + run_of("3", look) + run_of("."))
    assert texts(docx(body, styles=STYLES)) == [expected]


def test_a_hidden_paragraph_is_reported_and_a_second_style_toggles_it_back(desk):
    secret = tag("pStyle", "Secret")
    body = paragraph_of("Lie.", secret) + paragraph_of(run_of("Dig.", tag("rStyle", "Hid")), secret)
    report = desk.take(docx(body, styles=STYLES))
    assert (list(by_id(report).values()), report["left_out"]) == (
        ["Dig."],
        ["struck-out or hidden text (“Lie.” at “Dig.”)"],
    )


def level(at, text, format="decimal", more="", start=1):
    parts = (start is not None and tag("start", start), tag("numFmt", format), more, tag("lvlText", text))
    return f'<w:lvl w:ilvl="{at}">{"".join(filter(None, parts))}</w:lvl>'


def scheme(*levels, id=0):
    return f'<w:abstractNum w:abstractNumId="{id}">{"".join(levels)}</w:abstractNum>'


def list_of(id=1, scheme=0, more=""):
    return f'<w:num w:numId="{id}">{tag("abstractNumId", scheme)}{more}</w:num>'


def item(depth, text="Dig.", id=1, mark=""):
    return paragraph_of(
        text, tag("numPr", inner=tag("ilvl", depth) + tag("numId", id)) + tag("rPr", inner=mark)
    )


def labels(body, numbering, styles=""):
    found = read(docx(body, numbering=numbering, styles=styles))
    return " ".join(
        each.number or each.block.mark or each.text.removesuffix("Dig.").strip() or "-" for each in found
    )


PLAIN = scheme(level(0, "%1."), level(1, "%1.%2"))
RESTART = f'<w:lvlOverride w:ilvl="1">{tag("startOverride", 5)}</w:lvlOverride>'


@pytest.mark.parametrize(
    ("depths", "numbering", "expected"),
    [
        ("011", scheme(level(0, "%1.", "upperRoman"), level(1, "%1.%2", more=tag("isLgl"))), "I. 1.1 1.2"),
        ("011", scheme(level(0, "%1.", "upperRoman"), level(1, "%1.%2")), "I. I.1 I.2"),
        ("0101", scheme(level(0, "%1."), level(1, "%1.%2", more=tag("lvlRestart", 0))), "1. 1.1 2. 2.2"),
        (
            "0121202",
            scheme(level(0, "%1."), level(1, "%1.%2"), level(2, "%1.%2.%3", more=tag("lvlRestart", 1))),
            "1. 1.1 1.1.1 1.2 1.2.2 2. 2.1.1",
        ),
        ("101", PLAIN, "1.1 2. 2.1"),
        ("011", scheme(level(0, "%1."), level(1, "%1.%2", start=None)), "1. 1.0 1.1"),
        ("01", scheme(level(0, "%1", "none"), level(1, "%1%2)", "lowerLetter")), "- a)"),
        ("01", scheme(level(0, "%1."), level(1, "%1.%2", "decimalZero")), "1. 1.01"),
        ("00", scheme(level(0, "%1", "ordinal")), "1st 2nd"),
        ("00", scheme(level(0, "%1", "ordinalText")), "First Second"),
        ("00", scheme(level(0, "%1", "decimalEnclosedCircle")), "① ②"),
        ("00", scheme(level(0, "第%1条", "japaneseCounting", start=10)), "第十条 第十一条"),
        ("00", scheme(level(0, "%1.", start=7)), "7. 8."),
    ],
)
def test_numbering_properties(depths, numbering, expected):
    assert labels("".join(map(item, depths)), numbering + list_of()) == expected


def test_lists_of_one_scheme_share_its_count_until_one_overrides_it():
    body = item(0) + item(1) + item(1, id=2) + item(1, id=3) + item(1, id=3) + item(1, id=0)
    assert labels(body, PLAIN + list_of() + list_of(2) + list_of(3, more=RESTART)) == "1. 1.1 1.2 1.5 1.6 -"


def test_a_list_style_and_a_paragraph_style_lead_to_their_levels():
    numbering = scheme(tag("numStyleLink", "Rules"), id=1) + scheme(
        tag("styleLink", "Rules"), level(0, "%1."), level(1, "%1.%2", more=tag("pStyle", "Rule"))
    )
    styles = style_of("Rule", "paragraph", "", tag("pPr", inner=tag("numPr", inner=tag("numId", 1))))
    body = item(0) + paragraph_of("Dig.", tag("pStyle", "Rule")) * 2
    assert labels(body, numbering + list_of(1, 1), styles) == "1. 1.1 1.2"


@pytest.mark.parametrize("mark", ["del", "moveFrom", "vanish"])
def test_a_paragraph_without_its_mark_joins_the_next_and_takes_no_number(mark):
    moved = item(1, tag("moveFrom", inner=run_of("Swim.")), mark=tag("moveFrom"))
    body = item(0) + moved + item(1, "Jump ", mark=tag(mark)) + item(1, "twice.") + item(1, "Rest.")
    found = read(docx(body, numbering=PLAIN + list_of()))
    assert [(each.number, each.text) for each in found[1:]] == [("1.1", "Jump twice."), ("1.2", "Rest.")]


def cell(text, properties=""):
    return tag("tc", inner=tag("tcPr", inner=properties) + (text if text[:1] == "<" else paragraph_of(text)))


def row(*cells, properties=""):
    return tag("tr", inner=tag("trPr", inner=properties) + "".join(cells))


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        (row(cell("4+"), properties=tag("gridBefore", 2)), "| | | 4+ |"),
        (row(cell("Long"), cell("", tag("vMerge")), cell("4+")), "| Long | 3+ | 4+ |"),
        (row(cell("Long"), cell("4+", tag("gridSpan", 2))), "| Long | 4+ | 4+ |"),
        (
            row(cell("Long"), cell("4+", tag("hMerge", "restart")), cell("", tag("hMerge"))),
            "| Long | 4+ | 4+ |",
        ),
        (row(cell("Long"), cell("x", tag("cellDel")), cell("4+"), cell("5+")), "| Long | 4+ | 5+ |"),
        (row(cell(item(0, "")), cell("4+"), cell("5+")), "| 1. | 4+ | 5+ |"),
    ],
)
def test_each_value_stays_in_its_column(last, expected):
    first = row(cell("Short"), cell("3+", tag("vMerge", "restart")), cell("6+"))
    found = texts(docx(tag("tbl", inner=first + last), numbering=PLAIN + list_of()))
    assert found == [f"| Short | 3+ | 6+ |\n{expected}"]


def math(name, settings="", **parts):
    inner = (tag(key, inner=each if each[:1] == "<" else run_of(each)) for key, each in parts.items())
    return tag(name, inner=tag(f"{name}Pr", inner=settings) + "".join(inner))


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        (math("f", num="1", den="2"), "1/2"),
        (run_of("1") + math("f", num="1", den="2"), "1 1/2"),
        (math("f", num="1", den="2") + run_of("S"), "(1/2)S"),
        (math("f", num="S+1", den="2T"), "(S+1)/(2T)"),
        (math("f", num=math("f", num="a", den="b"), den="c"), "(a/b)/c"),
        (math("sSup", e="2", sup="3"), "2³"),
        (math("sSup", e="2", sup="n-1"), "2^(n-1)"),
        (math("sSubSup", e="x", sub="1", sup="2"), "x₁²"),
        (math("d", e="S+1") + run_of("×2"), "(S+1)×2"),
        (math("d", tag("begChr", "⌊") + tag("endChr", "⌋"), e=math("f", num="S", den="2")), "⌊S/2⌋"),
        (math("rad", deg="", e="S+1"), "√(S+1)"),
        (math("nary", tag("chr", "∑"), sub="i=1", sup="3", e="i"), "∑_(i=1)³ i"),
        (math("func", fName="max", e="a,b"), "max(a,b)"),
        (run_of("2") + tag("del", inner=run_of("4")) + run_of("5", tag("strike")), "2"),
    ],
)
def test_an_equation_is_written_out(equation, expected):
    assert texts(docx(paragraph_of(run_of("Take ") + tag("oMath", inner=equation)))) == [f"Take {expected}"]


def field(instruction, result=None):
    def mark(kind):
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    inner = instruction if instruction[0] == "<" else f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return mark("begin") + inner + ("" if result is None else mark("separate") + run_of(result)) + mark("end")


@pytest.mark.parametrize(
    ("runs", "expected", "doubt"),
    [
        (field(field("DOCPROPERTY edition", "2"), "3"), "3", None),
        (field("SYMBOL 179 \\f Symbol"), "≥", None),
        (run_of("1") + field("EQ \\f(1,2)"), "1 1/2", None),
        (run_of("³4", '<w:rFonts w:ascii="Symbol"/>'), "≥4", None),
        (run_of("6") + "<w:r><w:softHyphen/></w:r>" + run_of("9"), "6-9", None),
        ('<w:r><w:drawing><w:inline><w:docPr descr="a coin"/></w:inline></w:drawing></w:r>', "a coin", None),
        ("<w:r><w:drawing><w:inline><w:docPr/></w:inline></w:drawing></w:r>", "", "no description"),
        (run_of("J", '<w:rFonts w:ascii="Wingdings"/>'), "J", "font of symbols"),
        ('<w:r><w:pict><w:shape alt="a coin"><w:imagedata/></w:shape></w:pict></w:r>', "a coin", None),
        ('<w:r><w:symEx w:font="Segoe UI Emoji" w:char="1F480"/></w:r>', "\U0001f480", None),
        ("<w:r><w:object/></w:r>", "", "embedded object"),
        (field("LISTNUM"), "", "does not store"),
    ],
)
def test_fields_symbols_and_pictures_are_read_or_reported(desk, runs, expected, doubt):
    report = desk.take(docx(paragraph_of("Dig.") + paragraph_of(run_of("Pay ") + runs + run_of(" now."))))
    assert by_id(report)["preamble.2"].split() == f"Pay {expected} now.".split()
    assert [(each["id"], doubt in each["cause"]) for each in report["doubts"]] == [
        ("pond:preamble.2", True)
    ] * bool(doubt)


def test_a_reference_to_a_bookmark_is_a_link(desk):
    target = paragraph_of('<w:bookmarkStart w:name="_Ref1"/>' + run_of("Clay is slow."))
    desk.take(docx(paragraph_of(run_of("Mind ") + field("REF _Ref1 \\h", "the clay") + run_of(".")) + target))
    (link,) = desk.index.entries[0].rich("Mind the clay.").references
    assert (link.text, link.target) == ("the clay", "pond:preamble.2")


def tabbed(*lines):
    return "".join(paragraph_of(run_of(line).replace("\t", "</w:t><w:tab/><w:t>")) for line in lines)


def box(settings):
    begin = f'<w:fldChar w:fldCharType="begin">{tag("ffData", inner=settings)}</w:fldChar>'
    return field("FORMFIELD").replace('<w:fldChar w:fldCharType="begin"/>', begin)


@pytest.mark.parametrize(
    ("body", "expected", "doubt"),
    [
        (tabbed("– 1 in fog", "– 2 at night"), ["– 1 in fog", "– 2 at night"], ""),
        (item(0) + item(0) + tabbed("- 1 to hit"), ["Dig.", "Dig.", "- 1 to hit"], ""),
        (item(1, "1 to hit") + item(1, "2 in fog"), ["- 1 to hit", "- 2 in fog"], ""),
        (
            tabbed("\tNear\tFar", "Bow\t\t4", "Axe\t3\t"),
            ["| | Near | Far |\n| Bow | | 4 |\n| Axe | 3 | |"],
            "",
        ),
        (tabbed("Arm\tNear\tFar", "Bow\t\t\t4\t5"), ["| Arm | Near | Far |\n| Bow | 4 | 5 |"], ""),
        (tabbed("Arm\tNear\tFar", "Bow\t4"), ["| Arm | Near | Far |\n| Bow | 4 |"], "do not line up"),
        (tabbed("Bow\t\t4\t5"), ["Bow 4 5"], "do not line up"),
        (tabbed("1.1\tDig\tOnce.", "1.2\tRest\tTwice."), ["Dig Once.", "Rest Twice."], ""),
        (paragraph_of("D", '<w:framePr w:dropCap="drop"/>') + paragraph_of("ig."), ["Dig."], ""),
        (
            paragraph_of(box(tag("checkBox", inner=tag("default", 0) + tag("checked"))) + run_of("Fly")),
            ["[x] Fly"],
            "",
        ),
        (
            paragraph_of(
                box(tag("ddList", inner=tag("result", 1) + tag("listEntry", 3) + tag("listEntry", 4)))
            ),
            ["4"],
            "",
        ),
        (
            tag("tbl", inner=row(cell(tabbed("Sword", "Axe")), cell(tabbed("1", "1/2")))),
            ["| Sword; Axe | 1; 1/2 |"],
            "",
        ),
        (
            tag(
                "tbl",
                inner=row(*map(cell, "ABC"))
                + row(cell("a"), cell("", '<w:shd w:fill="000000"/>'), cell("1")),
            ),
            ["| A | B | C |\n| a | | 1 |"],
            "a colour",
        ),
    ],
)
def test_what_is_typed_for_the_eye_is_read_or_reported(desk, body, expected, doubt):
    bullets = scheme(level(0, "•", "bullet"), level(1, "-", "bullet")) + list_of()
    report = desk.take(docx(body, numbering=bullets))
    assert list(by_id(report).values()) == list(desk.source.quotes.values()) == expected
    assert [doubt in each["cause"] for each in report["doubts"]] == [True] * bool(doubt)


def test_an_underlined_value_is_emphasised(desk):
    desk.take(docx(paragraph_of(run_of("Keep 3, ") + run_of("4", tag("u", "single")) + run_of("."))))
    assert desk.index.entries[0].rich("Keep 3, 4.").emphasised == ["4"]
