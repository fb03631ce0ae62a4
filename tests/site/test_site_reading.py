"""A reader of the pond's pages: text, search, languages, and doing without scripts or reception."""

import pytest
from playwright.sync_api import expect

TITLE = "Pond & </script><b>Raid</b> {{ 6 * 7 }}"
SCORE = (
    "Score 2*gold + 3*gems if <unit> lives </script><img src=x onerror=alert()> {{ 6 * 7 }} "
    "```{include} x``` & more"
)


@pytest.fixture
def open_page(site, visit):
    return lambda address, **options: visit(f"{site.as_uri()}/{address}", **options)


def paragraph(page, name):
    return page.locator(f"[id='{name}']")


def test_markup_stays_text(open_page, site):
    page = open_page("en/pond/index.html")
    assert page.title() == TITLE
    expect(page.locator("h1")).to_have_text(TITLE)
    expect(paragraph(page, "step-2-1-fire.1").locator(".words")).to_have_text(SCORE)
    page.locator("[name=q]").fill("gold <img src=x onerror=alert()>")
    expect(page.locator(".results .words").first).to_have_text(SCORE)
    expect(page.locator(".results .quiet").first).to_contain_text(TITLE)
    page.goto(f"{site.as_uri()}/manual/index.html")
    expect(page.locator(".aswritten-embed").nth(1)).to_contain_text(SCORE)
    for file in site.rglob("*.html"):
        assert not any(
            markup in file.read_text() for markup in ("<img", "<unit>", "<i>", "<u>&", "<left>")
        ), file


def test_awkward_headings_each_have_a_working_anchor(open_page):
    page = open_page("en/pond/index.html")
    page.get_by_text("Contents").click()
    for heading in ("Step 2.1 - Fire", "Step 21 Fire", "3. Bewegung", "Constructor", "Search"):
        page.locator(".contents").get_by_role("link", name=heading).click()
        expect(page.locator("h2:target")).to_have_text(heading)


def test_search_as_you_type(open_page):
    page = open_page("de/index.html")
    for query, found in [
        ("degats", "degats."),
        ("Faust", "constructor.1"),
        ("schiesst", "constructor.1"),
        ("2d6", "degats.1"),
        ("Flachw", "movement.2"),
        ("greeting", "search.1"),
    ]:
        page.locator("[name=q]").fill(query)
        expect(page.locator(f".results li[data-id^='pond:{found}']").first).to_be_visible()
    page.locator("[name=q]").fill("xylophon")
    expect(page.locator(".results")).to_have_text("Nichts gefunden. Versuche es mit einem anderen Wort.")


def test_a_result_on_the_same_page_and_the_way_back(open_page):
    page = open_page("en/pond/index.html")
    page.locator("[name=q]").fill("greeting")
    page.locator(".results a").first.click()
    expect(paragraph(page, "search.1")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".results li").first).to_contain_text("A greeting.")


def test_the_language_switch_keeps_the_place(open_page):
    page = open_page("en/pond/index.html#movement.1", locale="en-US")
    paragraph(page, "degats.2").evaluate("element => element.scrollIntoView()")
    page.locator(".languages summary").click()
    page.get_by_role("link", name="Deutsch").click()
    page.wait_for_url("**/de/pond/index.html#degats.2")
    # No German restatement: the English one stands in, and says what language it is in.
    expect(paragraph(page, "degats.2").locator(".words").first).to_have_attribute("lang", "en")


@pytest.mark.parametrize(("locale", "language"), [("es-MX", "es"), ("ja", "en")])
def test_the_top_page_follows_the_browser_and_the_interface_falls_back(open_page, locale, language):
    page = open_page("index.html", locale=locale)
    page.wait_for_url(f"**/{language}/index.html")
    expect(page.locator("h1")).to_have_text("What do the rules say?")


def test_side_by_side_and_stacked(open_page):
    page = open_page("en/pond/index.html?beside=de", locale="en-US")
    own, other = paragraph(page, "movement.1").locator("> .versions .words").all()
    assert other.bounding_box()["y"] > own.bounding_box()["y"]
    page.set_viewport_size({"width": 1200, "height": 800})
    assert other.bounding_box()["y"] == own.bounding_box()["y"]
    page.locator("[name=beside]").select_option("")
    expect(other).to_be_hidden()


def test_a_citation_says_that_it_is_restated(open_page):
    page = open_page("en/pond/index.html")
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => { window.copied = text; }; }")
    paragraph(page, "movement.1").get_by_text("Copy citation").click()
    assert page.evaluate("copied").splitlines() == [
        "Restated: Frogs leap 3 squares, or 2 when tired.",
        "Erratum · Rules committee · April 1, 2026: A jump may bend.",
        f"— {TITLE}, The <i>Pond</i> club, edition 2, Movement, line 3 (pond:movement.1)",
        "https://example.org/pond/en/pond/index.html#movement.1",
    ]


def test_from_paragraph_to_code_to_proof_and_back_without_scripts(open_page):
    page = open_page("index.html", java_script_enabled=False)
    for link in ("English", TITLE):
        page.get_by_role("link", name=link).click()
    paragraph(page, "movement.1").get_by_text("Code and proofs").click()
    paragraph(page, "movement.1").locator(".to-code[href$=reach]").click()
    expect(page.locator(":target pre")).to_contain_text("return LONGEST_JUMP - frog.tired")
    page.locator(":target summary").click()
    page.locator(":target").get_by_text("No jump goes further").click()
    expect(page.locator(":target .badge")).to_have_text("Proved")
    page.locator(":target").get_by_text("Code").click()
    expect(page.locator(":target pre")).to_contain_text("def no_jump_exceeds_three")
    page.locator(":target").get_by_role("link", name="Movement §1", exact=True).click()
    expect(page.locator(":target")).to_contain_text("Frogs leap 3 squares")


def test_guarantees_state_their_limits_and_witnesses(open_page):
    page = open_page("en/pond/guarantees.html")
    expect(page.locator("main")).to_contain_text("within their bounds: 12 of 13")
    expect(paragraph(page, "no_jump_exceeds_three")).to_contain_text("hits: 0 to 3")
    expect(paragraph(page, "no_jump_exceeds_three")).to_contain_text("tired frog? Every reading")
    expect(paragraph(page, "the_spared_reach_two").locator("> .read-as")).to_contain_text("Spare the tired")
    expect(paragraph(page, "a_frog_can_leave").locator("ol > li > b")).to_have_text(
        ["Spawn", *["Take hit"] * 3]
    )
    rows = page.locator(".coverage tbody td")
    expect(rows.first).to_have_text("Encoded 1 example 3 guarantees")
    expect(rows.nth(7)).to_have_text("Not encoded yet")
    expect(rows.last).to_have_text("No rule: background")
    paragraph(page, "a_frog_reaches_one_square").locator(".outcome a").click()
    expect(page.locator(".ruling .result")).to_have_text("1")


def test_a_question_shows_where_its_readings_part(open_page):
    page = open_page("en/pond/questions.html")
    expect(paragraph(page, "Shallows")).to_contain_text("Ruling by Head judge, March 14, 2026")
    expect(paragraph(page, "Shallows").locator(".in-force")).to_contain_text("Like water")
    expect(paragraph(page, "Shallows").locator(".outcome u")).to_have_text(["no", "yes"])
    paragraph(page, "Shallows").locator(".outcome a").first.click()
    expect(page.locator(".ruling .result")).to_have_text("No")


def test_an_unproved_rule_has_a_table_and_no_form(open_page):
    page = open_page("en/pond/rules/score.html")
    expect(page.locator(".notice")).to_contain_text("It counts <down> in a loop.")
    expect(page.locator("form.situation")).to_have_count(0)
    expect(page.locator("tbody td")).to_have_text(
        [str(2 * gold + 3 * gems) for gold in range(3) for gems in range(4)]
    )


def test_a_table_marks_what_depends_on_the_reading(open_page):
    page = open_page("en/pond/rules/catches_fly.html")
    expect(page.locator("tbody tr")).to_have_text(["1 yes", "2 to 3 no*"])


def test_a_table_has_bands_where_a_number_meets_only_thresholds(open_page, site):
    page = open_page("en/pond/rules/ground_at.html")
    expect(page.locator("tbody tr")).to_have_text(
        [
            "Flooded: no Depth: more than 0 cm, less than 5 cm shallows",
            "Flooded: no Depth: 5 cm to 7.5 cm reeds <u>&amp;</u>",
            "Flooded: no Depth: more than 7.5 cm water",
            "Flooded: yes Depth: more than 0 cm, less than 2 cm shallows",
            "Flooded: yes Depth: at least 2 cm water",
        ]
    )
    page.goto(f"{site.as_uri()}/en/pond/rules/pad_holds.html")
    expect(page.locator("tbody tr")).to_have_text(["at most 2 yes", "3 no", "4 yes", "at least 5 no"])
    assert "<table" not in (site / "en/pond/rules/speed.html").read_text()


def test_dark_mode_and_paper(open_page):
    page = open_page("en/pond/index.html", color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    dark = page.evaluate(background)
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)" != dark
    expect(page.locator("button:visible, select:visible, input:visible")).to_have_count(0)
    expect(page.get_by_text("A jump may bend.")).to_be_visible()
    page.emulate_media(media="screen")
    page.locator(".colours").click()
    page.reload()
    assert page.evaluate(background) != dark
