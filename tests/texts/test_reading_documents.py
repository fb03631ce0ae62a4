"""DOCX and PDF."""

import shutil
from io import BytesIO

import docx as python_docx
import pypdf
import pytest
import typst
from texts.desk import by_id, docx, drawn, paragraph_of, pdf, read, run_of, texts

from benchmarks import typesetting


def test_a_docx_from_another_writer(desk):
    document, data = python_docx.Document(), BytesIO()
    document.sections[0].header.paragraphs[0].text = "Second edition"
    document.add_heading("Pond Raid", 0)
    document.add_heading("Jumping", 1)
    document.add_paragraph("Score 2").add_run("2").font.superscript = True
    document.add_paragraph("Crouch.", "List Number")
    document.add_paragraph("Leap.", "List Bullet")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Reeds", "-1")):
        cell.text = text
    document.save(data)
    report = desk.take(data.getvalue(), name="rules.docx")
    assert list(by_id(report).values()) == ["Score 2²", "Crouch.", "Leap.", "| Reeds | -1 |"]
    assert {entry.path for entry in desk.index.entries} == {("Pond Raid", "Jumping")}


def test_docx_changes_boxes_notes_and_fields():
    box = f"<w:txbxContent>{paragraph_of('Mind the heron.')}</w:txbxContent>"
    runs = (
        run_of("Jump ")
        + f"<w:del>{run_of('2')}</w:del><w:ins>{run_of('3')}</w:ins>{run_of('4', '<w:strike/>')}"
        + "<w:r><w:tab/><w:instrText>PAGEREF x</w:instrText><w:noBreakHyphen/><w:t>1.</w:t></w:r>"
        + f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        + '</mc:AlternateContent><w:footnoteReference w:id="2"/></w:r>'
    )
    body = paragraph_of("Jumping 3", '<w:pStyle w:val="TOC1"/>') + paragraph_of(runs)
    notes = f'<w:footnote w:id="2">{paragraph_of("Not uphill.")}</w:footnote>'
    assert texts(docx(body, footnotes=notes)) == ["Jump 3 -1.", "Not uphill.", "Mind the heron."]


def test_docx_numbers_that_word_works_out():
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="{start}"/>'
        f'<w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for at, (start, kind, text) in enumerate(
            [(4, "decimal", "%1."), (1, "decimal", "%1.%2"), (1, "lowerLetter", "%1.%2%3")]
        )
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="7">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
    )
    styles = '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
    body = "".join(
        paragraph_of(
            text,
            '<w:pStyle w:val="berschrift1"/>' * (not at)
            + f'<w:numPr><w:ilvl w:val="{at}"/><w:numId w:val="1"/></w:numPr>',
        )
        for at, text in [
            (0, "Jumping"),
            (1, "Crouch."),
            (1, "Leap."),
            (2, "Land."),
            (0, "Diving"),
            (1, "Sink."),
        ]
    )
    assert [(each.heading, each.number) for each in read(docx(body, numbering=numbering, styles=styles))] == [
        ("4. Jumping", "4.1"),
        ("4. Jumping", "4.2"),
        ("4. Jumping", "4.2a"),
        ("5. Diving", "5.1"),
    ]


def test_docx_headings_that_are_only_bold():
    body = "".join(paragraph_of(run_of(each, "<w:b/>")) + paragraph_of("Do it.") for each in ("Jump", "Dive"))
    assert [each.heading for each in read(docx(body))] == ["Jump", "Dive"]


def framed(number, *lines):
    return [(50, 810, 8, "Pond Raid, second edition"), *lines, (290, 30, 8, str(number))]


BOOKLET = pdf(
    framed(1, (50, 760, 16, "Contents"), (50, 730, 10, "Jumping ...... 2"), (50, 718, 10, "Diving ...... 3")),
    framed(
        2,
        (50, 760, 16, "Jumping"),
        (50, 730, 10, "A frog jumps up to 3 squares when a"),
        (50, 718, 10, "heron comes near it, and is then star-"),
        (50, 706, 10, "tled for a round."),
        (50, 686, 10, "• It scores 2"),
        (103, 690, 6, "2"),
        (107, 686, 10, " points."),
        (50, 666, 10, "A second frog may follow it into the"),
        (320, 760, 10, "next column, and from there on to the"),
    ),
    framed(
        3,
        (50, 760, 10, "next page."),
        (50, 730, 16, "Diving"),
        (50, 700, 10, "Depth"),
        (200, 700, 10, "Cost"),
        (50, 688, 10, "Deep"),
        (200, 688, 10, "-1"),
    ),
)


def test_a_pdf_with_headers_contents_columns_and_a_table(desk):
    report = desk.take(BOOKLET, name="rules.pdf")
    assert by_id(report) == {
        "jumping.1": "A frog jumps up to 3 squares when a heron comes near it, "
        "and is then startled for a round.",
        "jumping.2": "It scores 2² points.",
        "jumping.3": "A second frog may follow it into the next column, and from there on to the next page.",
        "diving.1": "| Depth | Cost |\n| Deep | -1 |",
    }
    assert [entry.page for entry in desk.index.entries] == [2, 2, 2, 3]
    assert len(report["left_out"]) == 2


def test_rules_that_look_alike_at_the_top_of_each_page_are_no_headers():
    rules = [f"Frog {page} may jump {page} squares." for page in range(1, 6)]
    assert texts(pdf(*([(50, 800, 10, rule)] for rule in rules))) == rules
    assert texts("\f".join(f"{rule}\n" for rule in rules)) == rules


def test_text_in_a_pdf_form_is_read_once():
    page = drawn([(50, 760, 10, "Frogs jump.")]) + b"/X Do\n" + drawn([(50, 600, 10, "Frogs rest.")])
    form = drawn([(50, 700, 10, "Frogs dive."), (50, 660, 10, "Frogs hide.")])
    assert texts(pdf(page, form=form)) == ["Frogs jump.", "Frogs dive.", "Frogs hide.", "Frogs rest."]


def test_a_page_with_no_text_is_reported(desk):
    report = desk.take(pdf([(50, 760, 10, "Frogs jump.")], b""), name="rules.pdf")
    assert report["left_out"] == ["pages that have no text layer (2)"]


def test_a_pdf_that_opens_without_a_password_is_read():
    writer, data = pypdf.PdfWriter(clone_from=BytesIO(BOOKLET)), BytesIO()
    writer.encrypt("", "owner", algorithm="AES-128")
    writer.write(data)
    assert texts(data.getvalue()) == texts(BOOKLET)


@pytest.mark.parametrize(
    "content", [BOOKLET, docx(paragraph_of("Frogs jump.") + paragraph_of("Frogs dive."))], ids=["pdf", "docx"]
)
def test_the_kept_copy_and_the_file_itself_are_both_recognised(desk, content):
    expected = {each["id"]: each["text"] for each in desk.take(content, name="rules")["paragraphs"]}
    assert (desk.source.status, desk.source.quotes) == ("verified", expected)
    shutil.rmtree(desk.root / "sources")
    assert desk.source.status == "absent"
    (desk.root / "sources").mkdir()
    (desk.root / "sources" / "download (1)").write_bytes(content)
    assert (desk.source.status, desk.source.quotes) == ("verified", expected)


@pytest.mark.parametrize("shape", [b"40 %d 3 3 re f\n", b"q 1 0 0 1 40 %d cm 0 0 m 3 0 3 3 0 3 c S Q\n"])
def test_bullets_that_are_drawn_start_items(shape):
    items = ["catch a fly", "hide in the reeds", "croak"]
    page = drawn([(50, 760 - 12 * at, 10, item) for at, item in enumerate(items)])
    assert texts(pdf(page + b"".join(shape % (762 - 12 * at) for at in range(3)))) == items


def test_a_table_is_found_by_the_widths_of_its_letters():
    rows = [
        ("A frog that sits still in the tall reeds", "-1"),
        ("A frog that is tired after it has dived", "+1"),
    ]
    page = [(x, 760 - 12 * at, 10, cell) for at, row in enumerate(rows) for x, cell in zip((50, 240), row)]
    narrow = b"/FirstChar 0 /Widths [%b]" % (b"380 " * 128)
    assert texts(pdf(page, font=narrow)) == ["\n".join(f"| {what} | {value} |" for what, value in rows)]


@pytest.mark.parametrize(("indent", "count"), [(0, 2), (10, 3)])
def test_an_indent_tells_whether_a_paragraph_goes_on_overleaf(indent, count):
    opening = "A frog may jump over the reeds and"
    first = [opening, "land.", opening, "over the bank if it is not too tired."]
    second = ["It then rests for as long as it would", "like."]
    pages = [
        [(50 + 10 * (text == opening), 760 - 12 * at, 10, text) for at, text in enumerate(first)],
        [(50 + indent * (not at), 760 - 12 * at, 10, text) for at, text in enumerate(second)],
    ]
    assert len(texts(pdf(*pages))) == count


def test_a_narrow_item_is_not_cut_before_a_capital():
    lines = [(50, "Frogs jump over the reeds, over the bank and over all"), (50, "else."), (60, "1. Ask the")]
    page = [(x, 760 - 12 * at, 10, text) for at, (x, text) in enumerate([*lines, (70, "Judge first.")])]
    assert texts(pdf(page))[1:] == ["Ask the Judge first."]


def test_a_single_page_loses_its_number():
    assert texts(pdf([(50, 760, 10, "Frogs jump."), (290, 30, 8, "1")])) == ["Frogs jump."]


def in_bold(*lines):
    return drawn(lines).replace(b"/F ", b"/B ")


def test_a_heading_that_recurs_at_the_top_stays_and_a_header_that_changes_goes():
    beasts = ["Badger", "Stoat", "Owl"]
    pages = [
        drawn([(40, 810, 10, beast.upper())])
        + in_bold((40, 775, 10, "Actions"))
        + drawn([(40, 750, 10, "It bites once."), (40, 700, 16, beast)])
        + drawn([(40, 680, 10, "It lives near the pond and hunts by"), (40, 668, 10, "night.")])
        for beast in beasts
    ]
    assert [each.heading for each in read(pdf(*pages))] == [
        each for beast in beasts for each in ("Actions", beast)
    ]


def test_a_table_with_narrow_gaps_keeps_its_first_row_and_its_heading():
    columns = (40, 78, 116)
    page = (
        drawn([(40, 550, 16, "Badger"), (40, 525, 10, "A heavy beast that sleeps by day.")])
        + in_bold(*((x, 495, 10, text) for x, text in zip(columns, ("DIG", "BITE", "NOSE"))))
        + drawn([*((x, 480, 10, "14 (+2)") for x in columns), (40, 450, 10, "It never swims.")])
    )
    assert [(each.heading, each.text) for each in read(pdf(page))][1:] == [
        ("Badger", "| DIG | BITE | NOSE |\n| 14 (+2) | 14 (+2) | 14 (+2) |"),
        ("Badger", "It never swims."),
    ]


@pytest.mark.parametrize("drop", [0, 6, 12], ids=["top", "middle", "bottom"])
def test_a_table_whose_cells_wrap_and_which_goes_on_overleaf(drop):
    def part(*rolls):
        lines = [
            line
            for y, roll in zip((680, 648), rolls)
            for line in (
                (40, y - drop, 10, roll),
                (90, y, 10, "The rope snaps, and you"),
                (90, y - 12, 10, "fall."),
            )
        ]
        return in_bold((40, 700, 10, "Roll"), (90, 700, 10, "Result")) + drawn(lines)

    rows = (f"| {roll} | The rope snaps, and you fall. |" for roll in "123")
    assert texts(pdf(part("1", "2"), part("3"))) == ["\n".join(("| Roll | Result |", *rows))]


def test_an_empty_cell_keeps_its_column_and_is_reported(desk):
    rows = [("Bow", "Near", "Far"), ("Short", "", "6+"), ("Long", "3+", "4+")]
    cells = [
        (x, 700 - 14 * at, 10, text)
        for at, row in enumerate(rows)
        for x, text in zip((40, 100, 160), row)
        if text
    ]
    report = desk.take(pdf(cells))
    assert by_id(report) == {"preamble.1": "| Bow | Near | Far |\n| Short | | 6+ |\n| Long | 3+ | 4+ |"}
    assert [(each["page"], "empty or merged" in each["cause"]) for each in report["doubts"]] == [(1, True)]


def test_what_a_line_strikes_out_and_a_watermark_are_left_out(desk):
    page = drawn([(50, 700, 10, "Jump 43 squares.")]) + b"76 702.5 5.4 0.6 re f\n50 698 20 0.6 re f\n"
    report = desk.take(pdf(page + b"BT /F 40 Tf .7 .7 -.7 .7 99 99 Tm (DRAFT) Tj ET"))
    assert list(by_id(report).values()) == ["Jump 3 squares."]
    assert report["left_out"] == [
        "struck-out text (page 1)",
        "text that is turned against the rest of its page (page 1)",
    ]


def test_a_footnote_follows_its_paragraph_which_goes_on_overleaf():
    first = [(50, 700, 10, "A frog jumps 3"), (116.5, 704, 6, "1"), (123, 700, 10, "squares, or else it")]
    first += [
        (50, 688, 10, "rests in the reeds for as long as it"),
        (50, 63, 5, "1"),
        (54, 60, 8, "Or 1 in mud."),
    ]
    assert texts(pdf(first, [(50, 700, 10, "likes."), (50, 670, 10, "It then dives.")])) == [
        "A frog jumps 3 squares, or else it rests in the reeds for as long as it likes.",
        "Or 1 in mud.",
        "It then dives.",
    ]


def test_a_plus_that_wrapping_put_first_is_no_bullet():
    lines = [
        "The score that a frog needs to jump the",
        "reeds equals 8 and half of its own speed",
        "+ its skill.",
    ]
    assert texts(pdf([(50, 700 - 12 * at, 10, text) for at, text in enumerate(lines)])) == [" ".join(lines)]


@pytest.mark.parametrize("tags", [True, False])
def test_a_typeset_chapter_reads_as_its_markdown_does(shared, tags):
    chapter = (shared / "rulebooks/srd51/combat.md").read_bytes()
    blocks = typesetting.blocks_of(chapter, "combat.md")
    rows = typesetting.compare(blocks, typesetting.typeset(blocks, tags=tags), tags=tags)
    assert [row.what for row in rows if row.ratio > (0 if tags else row.at_most)] == []


def test_a_tagged_table_has_its_merged_and_empty_cells():
    table = (
        "#table(columns: 3, table.header[Bow][Near][Far], [Short], table.cell(rowspan: 2)[3+], [],"
        " [Long], [4+], [Sling], table.cell(colspan: 2)[5+])"
    )
    (found,) = read(typst.compile(table.encode(), ignore_system_fonts=True))
    assert found.text == "| Bow | Near | Far |\n| Short | 3+ | |\n| Long | 3+ | 4+ |\n| Sling | 5+ | 5+ |"
    assert found.block.head_rows == 1


def test_a_fonts_own_raised_and_lowered_figures_and_a_lettered_list():
    source = '#set enum(numbering: "a.")\nScore 2#super[3] or x#sub[2].\n+ Hop.\n+ Dive.'
    assert texts(typst.compile(source.encode(), ignore_system_fonts=True)) == [
        "Score 2³ or x₂.",
        "a. Hop.",
        "b. Dive.",
    ]
