"""A procedure's page, as two players use it on a phone. Expected states follow from river/river.md."""

import re

import pytest
from playwright.sync_api import expect

PAGE = "river/procedures/cross.html"
READINGS = "v1=river.cross&reading-Diving=TIRES&reading-Reeds=HALVE"
IN_THE_WATER = "take-step=gather&frogs=2&width=9&courage=4&take-step=set_out&rolls=2&rolls.0=3&rolls.1=6"


def swim(roll, *, reeds="no", pushes="no"):
    return f"take-step=swim&roll={roll}&pushes_on={pushes}&in_reeds={reeds}"


@pytest.fixture(scope="module")
def version(river):
    return re.search(r"rule-version=(\w{8})", (river / "build/site/en/river/guarantees.html").read_text())[1]


@pytest.fixture
def play(river, visit, version):
    """Opens a play on a new phone, since the page stores it."""

    def opened(*moves, ending=None):
        ending = f"&rule-version={version}" if ending is None else ending
        fragment = f"#{'&'.join([READINGS, *moves])}{ending}" if moves else ""
        return visit(
            f"{(river / 'build/site/en' / PAGE).as_uri()}{fragment}", viewport={"width": 360, "height": 640}
        )

    return opened


def choose(page, **facts):
    for name, value in facts.items():
        page.locator(f"input[name='{name.replace('__', '.')}'][value='{value}']").click()


def row(page, path):
    return page.locator(f".standing [data-path='the-state.{path}'] dd")


def test_a_whole_play_with_undo_a_reload_and_a_fact_supplied_late(play):
    page = play()
    choose(page, frogs=0)
    expect(page.locator(".ruling")).to_contain_text("Available only where: “frogs” is more than 0.")
    expect(page.locator(".take")).to_be_hidden()
    choose(page, frogs=3)
    page.locator("[name=width]").fill("5")
    page.get_by_role("button", name="Leave this open and go on").click()

    # The one available step is open, with a die for each frog. Nothing asks for the courage yet.
    expect(page.locator(".situation h2")).to_have_text("Set out")
    expect(page.locator(".fields .item")).to_have_count(3)
    choose(page, rolls__0=2, rolls__1=3, rolls__2=6)
    expect(page.locator(".ruling .result")).to_have_text("Stage: bank → water Party › Frogs: 3 → 2")
    page.get_by_role("button", name="Take this step").click()
    expect(page.locator("[data-phase].current")).to_contain_text("Water")

    page.locator(".choice[name=swim]").click()
    choose(page, roll=4, pushes_on="yes")
    page.locator(".take").click()
    expect(row(page, "to_go")).to_have_text("1")
    page.locator(".unavailable summary").click()
    expect(page.locator(".unavailable li", has_text="Dive")).to_contain_text("May dive: Too tired.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.get_by_role("button", name="Undo").click()
    expect(row(page, "to_go")).to_have_text("5")
    choose(page, roll=5)
    page.reload()
    page.locator(".take").click()
    expect(row(page, "party.tired")).to_have_text("yes")

    choose(page, roll=3)
    page.locator(".ruling .next", has_text="Gather › Courage").click()
    choose(page, courage=3)
    page.get_by_role("button", name="Apply the change").click()
    page.get_by_role("button", name="Take this step").click()
    expect(page.locator(".standing h2")).to_have_text("The play is over")
    expect(row(page, "score")).to_have_text("2")
    expect(page.locator(".standing")).to_have_attribute("data-tone", "plain")

    page.goto(page.url.partition("#")[0].replace("/en/", "/de/"))
    expect(page.locator(".log > li p:first-child > b").nth(1)).to_have_text("Schwimmen")
    page.locator(".anew").click()
    expect(page.locator(".standing")).to_be_hidden()
    page.go_back()
    expect(row(page, "score")).to_have_text("2")


def test_what_is_open_carries_forward_until_it_cannot_matter(play):
    page = play(IN_THE_WATER, swim(4, reeds="yes"), swim(2))
    expect(row(page, "to_go")).to_have_text("5")
    expect(page.locator(".standing .notes")).to_have_text("Another reading changes this.")
    page.locator(".reading", has_text="Squares to go: 3").click()
    expect(row(page, "to_go")).to_have_text("3")
    assert "reading-Reeds=IGNORED" in page.url

    page.locator(".choice[name=swim]").click()
    choose(page, roll=6, pushes_on="no")
    page.locator(".take").click()
    expect(page.locator(".standing .notes")).to_have_text("No open question changes this.")


def test_a_presumption_and_a_fact_that_the_text_omits_stay_in_view(play):
    page = play(IN_THE_WATER, swim(1, reeds="yes"), "take-step=dive&depth=2", swim(1, pushes="yes"))
    expect(page.locator(".standing .notes")).to_contain_text("it rests on a presumption")
    expect(page.locator(".standing .notes")).to_contain_text("what the text does not say: Depth")
    expect(page.locator(".so-far .presumptions")).to_contain_text("how to halve 1")


def test_a_step_leaves_out_what_cannot_matter(play):
    page = play(IN_THE_WATER, swim(1, pushes="yes"))
    page.locator(".choice[name=swim]").click()
    expect(page.locator(".fields > .field:visible .caption > :first-child")).to_have_text(
        [re.compile("Roll"), "In reeds"]
    )


NOTE_WHAT_IS_MADE = """() => {
  window.made = [];
  for (const [{ prototype }, name] of [[aswritten.StepForm, "open"], [aswritten.PlayView, "standing"]]) {
    const method = prototype[name];
    prototype[name] = function (...given) {
      made.push(name);
      return method.apply(this, given);
    };
  }
}"""
NEAR_THE_SHORE = (IN_THE_WATER, swim(6), "open-step=swim&roll=?&pushes_on=no&in_reeds=no")


def tap_and_wait_for_the_next_screen(page, selector):
    page.evaluate("made.length = 0")
    page.locator(selector).click()
    page.wait_for_function("made.length > 1")


def test_the_next_screen_is_made_ahead_from_the_latest_facts(play):
    page = play(*NEAR_THE_SHORE)
    expect(row(page, "to_go")).to_have_text("3")
    page.evaluate(NOTE_WHAT_IS_MADE)
    tap_and_wait_for_the_next_screen(page, "[name=roll][value='4']")
    tap_and_wait_for_the_next_screen(page, "[name=pushes_on][value=yes]")
    expect(row(page, "to_go")).to_have_text("3")
    expect(page.locator(".log > li")).to_have_count(3)

    page.locator(".take").click()
    assert page.evaluate("made") == ["open", "standing"]
    expect(row(page, "party.tired")).to_have_text("yes")
    shown = page.locator(".playing").aria_snapshot()
    page.reload()
    expect(page.locator(".situation h2")).to_have_text("Land")
    assert page.locator(".playing").aria_snapshot() == shown


def test_a_tap_may_come_before_the_next_screen_is_made(play):
    page = play(*NEAR_THE_SHORE)
    page.locator("[name=roll][value='4']").evaluate(
        "(roll) => [roll, document.querySelector('.take')].forEach((each) => each.click())"
    )
    expect(page.locator(".situation h2")).to_have_text("Land")
    expect(page.locator(".log > li")).to_have_count(4)


def test_the_whole_state_stays_unfolded_on_a_screen_that_was_made_ahead(play):
    page = play(*NEAR_THE_SHORE)
    page.evaluate(NOTE_WHAT_IS_MADE)
    tap_and_wait_for_the_next_screen(page, "[name=roll][value='4']")
    page.locator(".whole-state").click()
    page.locator(".take").click()
    expect(row(page, "stage")).to_have_text("shore")
    expect(row(page, "courage")).to_have_text("4")


def test_a_faulty_link_is_replayed_as_far_as_it_goes(play, version):
    page, whole = play(), f"&rule-version={version}"
    for rest, notice, to_go in [
        (f"&take-step=fly<b>&{swim(1)}{whole}", "before step 3, “fly<b>”. .* no such step", 7),
        (f"&take-step=rest{whole}", "before step 3, “Rest”. .*“party › tired” is true", 7),
        (f"&take-step=rest&{swim(1)}{whole}", r"Taking another step drops the later steps \(1\)", 7),
        (f"&{swim(7)}{whole}", "before step 3, .* missing or not allowed", 7),
        (f"&{swim(1)}&roll=2{whole}", "before step 3, .* missing or not allowed", 7),
        (
            f"&{swim(6)}&{swim(1)}&take-step=land&roll=1&take-step=rest{whole}",
            "before step 6, .* already over",
            0,
        ),
        ("&take-step=swim&roll=1&pushes_on=n", "cut short.*before step 3", 7),
        (f"&{swim(1)}&rule-version=00000000", "procedure has changed", 6),
        (f"{'&take-step=rest' * 10_000}{whole}", "at most 10000 steps", None),
    ]:
        page.evaluate(
            "(fragment) => (location.hash = fragment)", f"{READINGS}&{IN_THE_WATER}&{swim(2)}{rest}"
        )
        expect(page.locator(".link-notices")).to_contain_text(re.compile(notice))
        expect(row(page, "to_go")).to_have_text([] if to_go is None else [str(to_go)])


def test_a_witness_opens_as_a_play_in_the_readers_language(river, visit):
    site = river / "build/site"
    page = visit((site / "en/river/guarantees.html").as_uri(), locale="de")
    page.locator("#all_four_can_score").get_by_role("link", name="Replay this step by step").click()
    expect(row(page, "stage")).to_have_text("bank")
    page.locator(".remaining").click()
    expect(row(page, "score")).to_have_text("4")
    page.goto(f"{(site / 'ruling.html').as_uri()}#{page.url.partition('#')[2]}")
    expect(page.locator("h1")).to_have_text("Den Fluss queren")
    expect(row(page, "score")).to_have_text("4")
    expect(page.locator(".link-notices")).to_be_empty()


def test_the_witness_of_a_wrapping_machine_is_taken_step_by_step(river, visit):
    page = visit((river / "build/site/en/river/guarantees.html").as_uri())
    page.locator("#twelve_squares_take_two_strokes").get_by_role("link", name="Replay this").click()
    for to_go in ("12", "12", "6"):
        expect(row(page, "to_go")).to_have_text(to_go)
        page.get_by_role("button", name="Take this step").click()
    expect(row(page, "stage")).to_have_text("shore")


def test_a_correction_loses_no_later_step_and_can_be_undone(play):
    page = play(IN_THE_WATER, swim(2), swim(3))
    page.get_by_role("button", name="Change: Gather").click()
    choose(page, frogs=3)
    page.get_by_role("button", name="Apply the change").click()
    expect(page.locator(".stopped")).to_contain_text(
        re.compile(r"before step 1.*Frogs: 3.*later steps \(2\)")
    )
    expect(page.locator(".stopped")).to_be_in_viewport()
    choose(page, rolls__2=4)
    page.get_by_role("button", name="Take this step").click()
    expect(row(page, "to_go")).to_have_text("4")
    expect(row(page, "party.frogs")).to_have_text("3")

    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".stopped")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(row(page, "party.frogs")).to_have_text("2")
    for button, to_go in (("Undo", "7"), ("Undo", "9"), ("Take this step", "7"), ("Take this step", "4")):
        page.get_by_role("button", name=button).click()
        expect(row(page, "to_go")).to_have_text(to_go)


def test_a_missing_fact_that_decides_the_next_step_is_named(play):
    page = play(IN_THE_WATER, swim(5), swim("?"))
    expect(page.locator(".next-steps .caveats")).to_contain_text(re.compile("depends on: 3. Swim.* › Roll"))


def test_without_scripts_it_is_a_numbered_list_with_a_diagram(river, visit):
    page = visit((river / "build/site/en/river/index.html").as_uri(), java_script_enabled=False)
    page.get_by_role("link", name="Crossing <b>the</b> river").first.click()
    steps = page.locator("ol.procedure-steps > li")
    expect(steps).to_have_count(5)
    expect(steps.nth(1)).to_contain_text("Swim </script><img src=x onerror=alert()>")
    expect(steps.nth(2)).to_contain_text(
        "Rest (Swimming §2) Available only where: “stage” is “water”; “party › tired” is true"
    )
    expect(page.locator("svg [data-phase]")).to_have_count(4)
    arrows = ["Bank → water; done", "Water → shore", "Shore → done", "Done"]
    expect(page.locator("svg + ul li")).to_have_text(arrows)
    page.goto((river / "build/site/manual/index.html").as_uri())
    expect(page.locator("ol.procedure-steps > li")).to_have_count(5)


def test_search_finds_a_procedure_by_its_name(river, visit):
    page = visit((river / "build/site/de/index.html").as_uri() + "?q=Fluss+queren")
    expect(page.locator(".results").get_by_role("link", name="Den Fluss queren").first).to_be_visible()


def test_many_changes_show_one_of_each_record_first_and_all_on_request(play):
    page = play()
    page.evaluate(
        """(all) => {
          const changes = all.map((titles) => ({ titles, was: "1", words: "2" }));
          document.querySelector("main").prepend(aswritten.el("p.tried", {}, aswritten.rows.lines(changes)));
        }""",
        [["Frogs", each] for each in "ABCDE"] + [["Toads", "F"]],
    )
    lines = page.locator(".tried > span")
    expect(lines).to_contain_text(["Frogs › A", "Frogs › B", "Frogs › C", "Toads › F"])
    page.get_by_role("button", name="Further changes: 2").click()
    expect(lines).to_have_count(6)
