"""A player at a rule's page, opened from file://."""

import pytest
from playwright.sync_api import expect

SPY_ON_CLIPBOARD = "() => { navigator.clipboard.writeText = async (text) => { window.copied = text; }; }"


@pytest.fixture
def rule_page(site, visit):
    return lambda rule, language="en": visit(f"{site.as_uri()}/{language}/pond/rules/{rule}.html")


def choose(page, path, value):
    page.locator(f"input[name='{path}'][value='{value}']").check()


def result(page):
    return page.locator(".ruling .result")


def notes(page):
    return page.locator(".ruling .notes")


def message(page, path):
    return page.locator(f"[id='ui:{path}:message']")


def state(page, path):
    return page.locator(f"[id='ui:{path}:state']")


def test_a_form_starts_empty_and_answers_as_soon_as_the_facts_decide(rule_page):
    page = rule_page("may_jump")
    expect(result(page)).to_have_text("No ruling yet")
    expect(state(page, "frog.tired")).to_have_text("assumed")
    page.locator(".ruling .next").click()
    expect(state(page, "squares")).to_have_text("find out next")
    page.keyboard.type("3")
    expect(state(page, "ground")).to_have_text("find out next")
    page.locator("[name=squares]").fill("4")
    expect(result(page)).to_have_text("No")
    expect(state(page, "ground")).to_have_text("does not matter here")

    choose(page, "frog.hits", "?")
    expect(notes(page)).to_have_text("Provided that: “frog › hits” is less than 3.")
    assert "&squares=4&frog.hits=?&frog.tired=no&ground=?&" in page.evaluate("location.hash")
    page.reload()
    expect(result(page)).to_have_text("No")
    expect(page.locator(".link-notices")).to_be_empty()
    page.get_by_text("Clear the form").click()
    expect(result(page)).to_have_text("No ruling yet")


def test_a_default_is_named_as_assumed_until_the_reader_confirms_it(rule_page):
    page = rule_page("reach")
    choose(page, "ground", "WATER")
    expect(result(page)).to_have_text("3")
    expect(page.locator(".ruling .assumed")).to_have_text("Assumed: tired = no")
    expect(state(page, "frog.hits")).to_have_text("does not matter here")
    page.locator("[name='frog.tired'][value=no]").click()
    expect(page.locator(".ruling .assumed")).to_have_count(0)
    choose(page, "frog.tired", "?")
    expect(result(page)).to_have_text("No ruling yet")


def test_a_worked_example_is_one_tap_away_and_labelled_until_it_is_changed(rule_page):
    page = rule_page("may_jump")
    page.get_by_text("Show a worked example").click()
    expect(result(page)).to_have_text("Yes")
    expect(page.locator(".example-name")).to_have_text("Worked example A full jump")
    page.get_by_label("More: squares").click()
    expect(result(page)).to_have_text("No")
    expect(page.locator(".example-name")).to_have_count(0)
    expect(page.locator(".steps li").first).to_contain_text("onerror=alert()>: 3")
    page.locator(".steps a").first.click()
    expect(result(page)).to_have_text("3")
    page.go_back()
    expect(page.locator("[name=squares]")).to_have_value("4")
    page.locator(".presets").select_option(label="Out of the game → The rule does not apply")
    expect(result(page)).to_have_text("The rule does not apply")


def test_each_reading_shows_its_result_and_can_be_picked(rule_page):
    page = rule_page("may_jump")
    page.locator(".presets").select_option(index=2)
    expect(notes(page)).to_have_text("Another reading changes this.")
    expect(page.locator(".reading")).to_have_text(["Slow allNo", "Spare the tiredYes"])
    page.locator(".reading").last.click()
    expect(result(page)).to_have_text("Yes")
    assert "reading-Reeds=SPARE_THE_TIRED" in page.evaluate("location.hash")


def test_readings_that_matter_only_together(rule_page):
    page = rule_page("catches_fly")
    choose(page, "squares", 1)
    expect(notes(page)).to_have_text("No open question changes this.")
    choose(page, "squares", 3)
    expect(result(page)).to_have_text("No")
    expect(page.locator(".parting")).to_contain_text("Only together")
    page.locator(".reading").click()
    expect(result(page)).to_have_text("Yes")


def test_a_form_starts_from_the_recorded_ruling(rule_page):
    page = rule_page("may_jump")
    page.locator("[name=squares]").fill("3")
    choose(page, "ground", "SHALLOWS")
    expect(result(page)).to_have_text("Yes")
    expect(notes(page)).to_have_text("Follows the ruling by Head judge.")
    page.get_by_role("button", name="Forbidden").click()
    expect(result(page)).to_have_text("No")
    expect(notes(page)).to_have_text("Departs from the ruling by Head judge.")


def test_odds_are_exact_and_a_link_shows_the_same(rule_page, visit):
    page = rule_page("wins_duel")
    expect(page.locator(".odds .chance")).to_have_text(["44.4% 575/1296", "55.6% 721/1296"])
    page.locator("[name=other]").fill("7")
    expect(page.locator(".assumes")).to_have_text("Still to roll: own. Already rolled: other = 7.")
    expect(page.locator(".odds .chance")).to_have_text(["41.7% 5/12", "58.3% 7/12"])
    elsewhere = visit(page.url, locale="en")
    for selector in (".assumes", ".odds"):
        expect(elsewhere.locator(selector)).to_have_text(page.locator(selector).text_content())
    page.locator("[name=own]").fill("8")
    expect(page.locator(".chart")).to_have_count(0)


def test_a_worker_that_cannot_start_leaves_the_ruling_and_says_so(rule_page):
    page = rule_page("wins_duel")
    # A module with no script type is refused.
    page.add_init_script("Worker = Worker.bind(null, 'data:,', { type: 'module' })")
    page.reload()
    expect(page.locator(".chart")).to_contain_text("could not be worked out on this device")
    expect(result(page)).to_have_text("No ruling yet")


def test_a_pool_has_odds(rule_page):
    page = rule_page("sixes")
    for _ in range(2):
        page.locator(".add").click()
    expect(page.locator(".odds .quiet")).to_have_text(["25/36", "5/18", "1/36"])
    for _ in range(5):
        page.locator(".add").click()
    expect(page.locator(".odds .quiet").last).to_have_text(f"1/{6**7}")
    expect(page.locator(".assumes")).to_contain_text("(dice: 7)")


def test_lists_sets_and_optional_records(rule_page):
    page = rule_page("muster")
    for _ in range(4):
        page.locator(".add").dispatch_event("click")
    expect(page.locator(".item")).to_have_count(3)
    choose(page, "frogs.1.hits", 2)
    page.get_by_label("Remove: frogs › no. 1").click()
    expect(page.locator(".ruling")).to_contain_text("Certain so farFresh: 2 Hits: 3; 1 Find out next")
    choose(page, "wet", "WATER")
    choose(page, "king:presence", "-")
    expect(result(page)).to_contain_text(
        "Hits: 3; 1 Leader: (hits = 2; tired = no) Dry: reeds <u>&amp;</u>; shallows"
    )
    choose(page, "king:presence", "there")
    expect(result(page)).to_contain_text("Leader: (hits = 0; tired = no)")
    before = result(page).text_content()
    page.reload()
    expect(result(page)).to_have_text(before)


def test_numbers_as_players_type_them(rule_page):
    page = rule_page("drift", "de")
    page.locator("[name=distance]").fill("2,5")
    page.locator("[name=current]").fill("-2")
    page.locator(".absent input").check()
    expect(result(page)).to_have_text("-49/12; -2; -1; -2")
    expect(notes(page)).to_contain_text("was der Schiedsrichter entscheidet: current")
    for path, text, complaint in [
        ("distance", "0", "Erlaubt: mehr als 0\u00a0cm."),
        ("distance", "1/0", "Gib eine Zahl ein, etwa 2,5 oder 7/2."),
        ("distance", "1e3", "Gib eine Zahl ein, etwa 2,5 oder 7/2."),
        ("current", "1,5", "Gib eine ganze Zahl ein."),
        ("current", "-", "Gib eine ganze Zahl ein."),
    ]:
        page.locator(f"[name={path}]").fill(text)
        expect(message(page, path)).to_have_text(complaint)
        expect(result(page)).to_have_text("Noch kein Entscheid")
        expect(page.locator(".share")).to_be_hidden()
        page.locator(f"[name={path}]").fill("1")


def test_a_shared_link_opens_in_the_opponents_language(site, rule_page, visit):
    page = rule_page("may_jump")
    page.locator(".presets").select_option(index=2)
    page.evaluate(SPY_ON_CLIPBOARD)
    page.locator(".share").click()
    published, _, fragment = page.evaluate("copied").partition("#")
    assert published == "https://example.org/pond/ruling.html"
    assert fragment[:-8] == (
        "v1=pond.may_jump&squares=2&frog.hits=0&frog.tired=yes&ground=REEDS"
        "&reading-Reeds=SLOW_ALL&reading-Shallows=LIKE_WATER&rule-version="
    )
    opponent = visit(f"{site.as_uri()}/ruling.html#{fragment}", locale="de-AT")
    expect(opponent.locator(".ruling")).to_contain_text("Sprung erlaubtNein")
    expect(opponent.locator(".link-notices")).to_be_empty()
    opponent.goto(page.evaluate("location.href"))
    opponent.get_by_text("Auf Deutsch lesen").click()
    expect(opponent.locator(".ruling")).to_contain_text("Sprung erlaubtNein")


@pytest.mark.slow
def test_no_part_of_a_link_gives_a_ruling(rule_page):
    page = rule_page("may_jump")
    page.locator("[name=squares]").fill("12")
    ruled = page.evaluate(
        """(whole) => [...whole].map((_, end) => whole.slice(0, end + 1)).slice(2).filter((part) => {
          history.replaceState(null, "", part);
          dispatchEvent(new HashChangeEvent("hashchange"));
          return document.querySelector(".ruling").dataset.tone !== "none";
        })""",
        whole := page.evaluate("location.hash"),
    )
    assert ruled == [whole]


@pytest.mark.slow
def test_a_link_opens_with_the_punctuation_that_a_chat_leaves_after_it(site, rule_page, visit):
    page = rule_page("may_jump")
    page.locator("[name=squares]").fill("12")
    for tail in (".", ").", "%29", "!"):
        opened = visit(f"{site.as_uri()}/ruling.html{page.evaluate('location.hash')}{tail}")
        expect(result(opened)).to_have_text("No")
        expect(opened.locator(".link-notices")).to_be_empty()
    page.goto(f"{site.as_uri()}/en/pond/index.html#degats.2).")
    expect(page.locator(":target")).to_have_id("degats.2")


# No test can raise a keyboard, so this shrinks the visual viewport as one does.
KEYBOARD = """(height) => {
  Object.defineProperty(visualViewport, "height", { value: height, configurable: true });
  visualViewport.dispatchEvent(new Event("resize"));
}"""


def test_the_ruling_and_the_field_stay_above_the_keyboard(site, visit):
    page = visit(f"{site.as_uri()}/de/pond/rules/drift.html", viewport={"width": 360, "height": 640})
    for path in ("distance", "current", "pads"):
        page.locator(f"[name={path}]").fill("2")
    page.evaluate(KEYBOARD, 340)
    field, card = (page.locator(each).bounding_box() for each in ("[name=pads]", ".ruling"))
    assert 0 < field["y"] < field["y"] + field["height"] <= card["y"] < card["y"] + card["height"] <= 340
    page.evaluate(KEYBOARD, 120)
    expect(page.locator(".to-ruling")).to_be_visible()


def test_damaged_links(site, rule_page):
    page = rule_page("may_jump")
    page.locator("[name=squares]").fill("2")
    choose(page, "ground", "WATER")
    whole = page.evaluate("location.href")
    for old, new, path, complaint in [
        ("squares=2", "squares=13", "squares", "Allowed: 1 to 12."),
        ("squares=2", "squares=", "squares", "Enter this to get a ruling."),
        ("squares=2&", "", "squares", "Enter this to get a ruling."),
        ("squares=2", "squares=2&squares=9", "squares", "Enter this to get a ruling."),
        ("squares=2", "squares=%E0%A4", "squares", "Enter a whole number."),
        ("WATER", "<img src=x onerror=alert()>", "ground", "“<img src=x onerror=alert()>” is not one of"),
        ("WATER", "constructor", "ground", "“constructor” is not one of the choices."),
        ("SLOW_ALL", "SLOW", "reading-Reeds", "“SLOW” is not one of the choices."),
    ]:
        page.goto(whole.replace(old, new))
        expect(message(page, path)).to_contain_text(complaint)
        expect(message(page, path)).to_be_visible()
        expect(result(page)).to_have_text("No ruling yet")

    page.goto(whole.replace("squares=2", "squares=2&__proto__=1"))
    expect(result(page)).to_have_text("No ruling yet")
    page.get_by_text("Rule on these facts").click()
    expect(result(page)).to_have_text("Yes")

    fragment = whole.partition("#")[2]
    for old, new, notice in [
        ("may_jump", "toString", "not on this site"),
        ("v1=", "v2=", "newer version"),
    ]:
        page.goto(f"{site.as_uri()}/ruling.html#{fragment.replace(old, new)}")
        expect(page.locator(".notice")).to_contain_text(notice)


def test_a_ruling_by_keyboard_alone(site, visit):
    page = visit(f"{site.as_uri()}/en/index.html")
    page.keyboard.press("/")
    page.keyboard.type("tongue")
    page.keyboard.press("Enter")
    expect(page.locator(".results a").first).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(result(page)).to_have_text("No ruling yet")
    for _ in range(12):
        if page.evaluate("document.activeElement.name") != "roll":
            page.keyboard.press("Tab")
    page.keyboard.type("6")
    expect(result(page)).to_have_text("No")
