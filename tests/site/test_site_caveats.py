"""No page passes a result off as settled where `aswritten ask` or `odds` would not."""

import shutil
from textwrap import dedent

import pytest
from playwright.sync_api import expect
from support import aswritten, edit, write_files

HERON = {
    "rules/pond/heron.py": """
        from dataclasses import dataclass
        from enum import Enum, auto
        from typing import Annotated

        from annotated_types import Interval, MaxLen

        from aswritten import Dice, JudgesCall, NotInText, question, reading, require, rule

        from .moving import Frog, Ground, Shallows, may_jump

        Squares = Annotated[int, Interval(ge=0, le=3)]


        @dataclass(frozen=True)
        class Hiding:
            deep: bool
            covered: Annotated[bool, JudgesCall]


        @question("pond:degats.2")
        class Tie(Enum):
            FROG_WINS = auto()
            HERON_WINS = auto()


        @rule("pond:degats.2")
        def is_seen(awake: bool, squares: Squares, sight: Annotated[Squares, NotInText]) -> bool:
            return awake and squares <= sight


        @rule("pond:degats.2")
        def is_safe(places: Annotated[tuple[Hiding, ...], MaxLen(2)]) -> bool:
            return any(each.deep or each.covered for each in places)


        @rule("pond:degats.2")
        def is_spared(mercy: Annotated[bool, JudgesCall]) -> bool:
            return reading(Tie) is Tie.HERON_WINS and mercy


        @rule("pond:degats.2")
        def escapes(roll: Annotated[int, Dice(1, 6)], needed: Annotated[int, NotInText] = 4) -> bool:
            require(needed <= 6)
            return roll == 1 or roll > needed or (roll == needed and reading(Tie) is Tie.FROG_WINS)


        @rule("pond:degats.2")
        def may_flee(awake: bool, hurt: bool) -> bool:
            \"""A frog that is not `hurt` flees if `may_jump` allows.\"""
            require(not hurt)
            return awake and may_jump(1, Frog(), Ground.SHALLOWS)


        @rule("pond:degats.2")
        def may_wade() -> bool:
            return reading(Shallows) is Shallows.LIKE_WATER
    """,
    "rules/pond/diving.py": """
        from enum import Enum, auto
        from fractions import Fraction
        from typing import Annotated

        from annotated_types import Ge, Interval, MaxLen, Unit

        from aswritten import because, presume, reading, rule

        from .heron import Tie


        class Dive(Enum):
            ALLOWED = auto()
            TOO_DEEP = auto()
            TIRED = auto()
            WATCHED = auto()


        @rule("pond:degats.1", "pond:degats.2", "pond:movement.2", permits=[Dive.ALLOWED])
        def may_dive(depth: Annotated[Fraction, Ge(0), Unit("in")], tired: bool, watched: bool) -> Dive:
            if watched and reading(Tie) is Tie.HERON_WINS:
                because("pond:movement.2")
                return Dive.WATCHED
            if tired:
                because("pond:degats.2")
                return Dive.TIRED
            because("pond:degats.1")
            if depth == 0:
                presume("pond:degats.2/on-the-spot")
            if depth == 6:
                presume("pond:degats.2/the-limit")
            return Dive.TOO_DEEP if depth > 6 else Dive.ALLOWED


        @rule("pond:degats.2", permits=[True])
        def may_fly(legs: Annotated[int, Interval(ge=0, le=4)]) -> bool:
            return legs * legs == 5


        @rule("pond:degats.2")
        def nearest_pad(pads: Annotated[tuple[Annotated[int, Ge(0)], ...], MaxLen(3)]) -> int | None:
            return min(pads) if pads else None
    """,
    "proofs/pond/heron.py": """
        from aswritten import assume, invariant, reading
        from rules.pond.heron import may_wade
        from rules.pond.moving import Shallows


        @invariant
        def nobody_wades() -> bool:
            \"""No frog wades.\"""
            assume(reading(Shallows) is Shallows.FORBIDDEN)
            return not may_wade()
    """,
}

ADDED = {
    "paragraphs.toml": """
        [["degats.2".notes]]
        id = "on-the-spot"
        en = "A dive of no depth counts as a dive."

        [["degats.2".notes]]
        id = "the-limit"
        en = "The limit itself is allowed."
    """,
    "rulings.toml": """
        [[ruling]]
        presumption = "degats.2/the-limit"
        by = "Second judge"
        date = 2026-03-15
        why = "It always was."
    """,
}
VALUES = 'pads.item = { en = "pad" }\nnearest_pad.None = { en = "nowhere to land" }\n'


@pytest.fixture(scope="module")
def heron(built_pond, tmp_path_factory):
    """The pond with more rules, and with an erratum that no rule follows."""
    root = write_files(shutil.copytree(built_pond, tmp_path_factory.mktemp("heron") / "pond"), HERON)
    edit(root / "rules/pond/moving.py", ', "pond:erratum.1"', "")
    for file, text in ADDED.items():
        with (root / "specs/pond" / file).open("a") as specs:
            specs.write(dedent(text))
    edit(root / "specs/pond/labels.toml", "[values]\n", f"[values]\n{VALUES}")
    assert (done := aswritten("site", cwd=root)).code == 0, done.text
    return root


@pytest.fixture
def open_page(heron, visit):
    return lambda page: visit(f"{heron.as_uri()}/build/site/en/{page}")


def choose(page, **facts):
    for path, value in facts.items():
        page.locator(f"input[name='{path}'][value='{value}']").check()


def expect_card(page, tone, caveats):
    expect(page.locator(".ruling .notes")).to_have_text(caveats)
    expect(page.locator(".ruling")).to_have_attribute("data-tone", tone)


def test_a_fact_that_the_text_omits_is_named_only_where_it_counts(open_page):
    page = open_page("pond/rules/is_seen.html")
    choose(page, awake="yes", squares=2, sight=3)
    expect_card(page, "open", "Rests on what the text does not say: sight.")
    choose(page, awake="no")
    expect_card(page, "no", "")
    choose(page, awake="yes", sight="?")
    expect(page.locator(".result")).to_have_text("The text does not say")
    expect(page.locator("table")).to_contain_text("Sight (not in the text)")


def test_a_judges_call_inside_a_list(open_page):
    page = open_page("pond/rules/is_safe.html")
    page.locator(".add").click()
    choose(page, **{"places.0.deep": "no"})
    expect_card(page, "open", "Rests on what the judge decides: places › no. 1 › covered.")
    choose(page, **{"places.0.deep": "yes"})
    expect_card(page, "yes", "")


def test_a_judges_call_that_only_another_reading_asks_for(open_page):
    page = open_page("pond/rules/is_spared.html")
    choose(page, mercy="no")
    expect_card(page, "open", "Rests on what the judge decides: mercy.")
    choose(page, mercy="?")
    expect_card(page, "open", "Another reading changes this.")
    expect(page.locator(".reading")).to_have_text(["Frog winsNo", "Heron winsMore facts needed"])


def test_odds_have_their_own_doubts(open_page):
    page = open_page("pond/rules/escapes.html")
    expect(page.locator(".odds .quiet")).to_have_text(["2/3", "1/3", "1/2", "1/2"])
    expect(page.locator(".explanation .open")).to_contain_text("Heron wins")
    expect(page.locator(".explanation .caution")).to_have_text("Rests on what the text does not say: needed.")


def test_an_amendment_that_no_rule_follows_even_to_a_step(open_page):
    page = open_page("pond/rules/may_flee.html")
    choose(page, awake="yes", hurt="no")
    expect_card(page, "open", "An amendment may overturn this. Follows the ruling by Head judge.")
    expect(page.locator(".explanation .amendment")).to_contain_text("A jump may bend.")
    expect(page.locator(".background .caution")).to_contain_text("Erratum: Movement")
    choose(page, awake="no")
    expect_card(page, "no", "No open question changes this.")
    expect(open_page("pond/index.html").locator(".amendment")).to_contain_text("do not follow this amendment")


def test_an_amendment_that_is_followed_is_shown_without_caution(site, visit):
    page = visit(f"{site.as_uri()}/en/pond/rules/may_jump.html")
    page.get_by_text("Show a worked example").click()
    expect(page.locator(".explanation .amendment")).to_contain_text("A jump may bend.")
    expect(page.locator(".amendment .caution")).to_have_count(0)
    expect(page.locator(".ruling")).to_have_attribute("data-tone", "yes")


def test_a_rule_that_does_not_apply_names_the_condition(open_page):
    page = open_page("pond/rules/may_flee.html")
    choose(page, hurt="yes")
    expect_card(page, "neutral", "It applies only where: “hurt” is false.")


def test_a_rule_that_no_roll_makes_apply_has_no_odds(open_page):
    page = open_page("pond/rules/escapes.html")
    page.locator("[name=needed]").fill("7")
    expect(page.locator(".result")).to_have_text("The rule does not apply")
    expect(page.locator(".chart")).to_have_count(0)


def test_a_docstring_names_no_code_to_players(open_page):
    lead = open_page("pond/rules/may_flee.html").locator(".lead")
    expect(lead).to_have_text("A frog that is not “hurt” flees if “Jump allowed” allows.")


def test_a_departure_from_a_ruling_is_named_even_where_it_changes_nothing(open_page):
    page = open_page("pond/rules/may_flee.html")
    choose(page, awake="no", hurt="no")
    page.locator(".fields summary").click()
    choose(page, **{"reading-Shallows": "FORBIDDEN"})
    expect_card(page, "open", "Departs from the ruling by Head judge.")


def test_a_guarantee_says_when_a_ruling_has_picked_another_reading(open_page):
    page = open_page("pond/guarantees.html")
    expect(page.locator(".claim:has(.caution) h3")).to_have_text(["No frog wades."])
    page = open_page("pond/index.html")
    claims = page.locator(".claims li")
    expect(claims.filter(has_text="No frog wades.")).to_contain_text("A ruling has picked another")
    expect(claims.filter(has_text="Every frog reaches 2").first).to_contain_text("Not under every reading.")


def test_a_question_with_a_ruling_is_not_counted_as_open(open_page):
    expect(open_page("index.html").locator(".counts")).to_contain_text("4 open questions")


def dive(open_page, depth, **facts):
    page = open_page("pond/rules/may_dive.html")
    page.locator("[name=depth]").fill(depth)
    choose(page, **facts)
    return page


def test_a_presumption_is_amber_until_it_is_confirmed(open_page):
    page = dive(open_page, "0", tired="no", watched="no")
    expect(page.locator(".result")).to_have_text("Allowed")
    expect_card(page, "open", "The text does not settle this: it rests on a presumption.")
    expect(page.locator(".presumptions .words")).to_have_text("A dive of no depth counts as a dive.")
    page.locator("[name=depth]").fill('6"')
    expect_card(page, "yes", "Follows the ruling by Second judge.")
    expect(page.locator(".presumptions")).to_contain_text("Confirmed by Second judge, March 15, 2026")
    page.locator("[name=depth]").fill("5½")
    expect_card(page, "yes", "No open question changes this.")
    expect(page.locator(".presumptions")).to_have_count(0)
    expect(page.locator("tr:has(.presumed)")).to_have_count(2)
    expect(page.locator("tr:has(.presumed)").first).to_contain_text("Depth: 0″")
    note = open_page("pond/questions.html").locator("[id='degats.2/the-limit']")
    expect(note).to_contain_text("Confirmed by Second judge, March 15, 2026 It always was.")


def test_the_marks_name_the_paragraph_and_a_rule_without_them_lists_its_citations(open_page):
    page = dive(open_page, "9", tired="yes", watched="no")
    expect(page.locator(".grounds .words:visible")).to_have_text("After 3 hits a frog is out.")
    choose(page, tired="no")
    expect(page.locator(".grounds .words:visible")).to_have_text("Roll 2D6: from 7 the tongue lands.")
    page = open_page("pond/rules/may_jump.html")
    page.get_by_text("Show a worked example").click()
    expect(page.locator(".grounds")).to_have_text("Rests on: Movement §1, Movement §2")


def test_a_certain_no_comes_first_and_one_tap_makes_it_legal(open_page):
    page = dive(open_page, "9")
    expect(page.locator(".result")).to_have_text("No, whatever the missing facts are")
    expect(page.locator(".way")).to_have_text(["Depth: 9″ → 6″Then it depends on the missing facts."])
    choose(page, tired="yes", watched="yes")
    expect(page.locator(".result")).to_have_text("No, under every reading")
    expect(page.locator(".ruling")).to_have_attribute("data-tone", "no")
    expect(page.locator(".way")).to_have_text(["Depth: 9″ → 6″Tired: yes → no"])
    page.locator(".way").click()
    expect(page.locator(".result")).to_have_text("Allowed")
    expect(page.locator(".remedies")).to_have_count(0)
    expect(open_page("pond/rules/may_fly.html").locator(".remedies p")).to_have_text(
        "No change to the facts helps."
    )


def test_items_and_none_have_their_own_names_and_a_changed_record_shows_the_change(open_page):
    page = open_page("pond/rules/nearest_pad.html")
    choose(page, **{"pads:presence": 0})
    expect(page.locator(".result")).to_have_text("Nowhere to land")
    page.locator(".add").click()
    page.get_by_label("More: pad 1").click()
    expect(page.locator(".result")).to_have_text("0")
    page = open_page("pond/rules/after_hit.html")
    choose(page, **{"frog.tired": "yes"})
    expect(page.locator(".result")).to_have_text("Hits: 0 → 1 The rest is unchanged.")
