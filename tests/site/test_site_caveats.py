"""No page passes a result off as settled where `aswritten ask` or `odds` would not."""

import shutil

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


@pytest.fixture(scope="module")
def heron(built_pond, tmp_path_factory):
    """The pond with more rules, and with an erratum that no rule follows."""
    root = write_files(shutil.copytree(built_pond, tmp_path_factory.mktemp("heron") / "pond"), HERON)
    edit(root / "rules/pond/moving.py", ', "pond:erratum.1"', "")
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


def test_a_rule_that_does_not_apply_names_the_fact(open_page):
    page = open_page("pond/rules/may_flee.html")
    choose(page, hurt="yes")
    expect_card(page, "neutral", "Because of: hurt.")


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
