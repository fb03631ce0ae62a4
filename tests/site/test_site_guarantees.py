"""A guarantee states every premise, on screen and on paper, and a situation looks like one at a table."""

import pytest
from playwright.sync_api import expect
from small_project import FILES, make_pond

from aswritten.check.check_project import check_project
from aswritten.cli.render.verdict_report import verdict_lines
from aswritten.reference.contents import Contents
from aswritten.site.build import build_site

RACE = {
    "specs/pond/book.toml": FILES["specs/pond/book.toml"].replace("complete = true", ""),
    "specs/pond/labels.toml": FILES["specs/pond/labels.toml"]
    + """
        [steps]
        hop = { de = "Der Frosch hüpft", en = "The frog hops" }
        [conditions]
        "race.place % 2 == 0" = { de = "das Feld ist gerade", en = "the square is even" }
        [examples]
        "Just in reach" = { de = "Gerade noch erreichbar" }
    """,
    "rules/pond/flies.py": """
        from enum import Enum, auto

        from aswritten import question, reading, require, rule


        @question("pond:jumps.1")
        class Edge(Enum):
            IN = auto()
            OUT = auto()


        @question("pond:jumps.1")
        class Wind(Enum):
            HARMLESS = auto()
            HINDERS = auto()


        @rule("pond:jumps.1")
        def catches(distance: int, tongue: int) -> bool:
            return distance <= tongue if reading(Edge) is Edge.IN else distance < tongue


        @rule("pond:jumps.1")
        def drift(distance: int, wind: int) -> int:
            return distance + wind if wind > 4 and reading(Wind) is Wind.HINDERS else distance


        @rule("pond:jumps.1")
        def leaps(hurt: bool, tired: bool, wet: bool) -> bool:
            require(not hurt and not tired)
            return wet
    """,
    "specs/pond/examples/flies.toml": """
        [[example]]
        rule = "catches"
        paragraph = "jumps.1"
        facts = { distance = 12, tongue = 8 }
        result = false

        [[example]]
        name = "Just in reach"
        rule = "catches"
        paragraph = "jumps.1"
        facts = { distance = 8, tongue = 8 }
        result = true

        [[example]]
        rule = "drift"
        paragraph = "jumps.1"
        facts = { distance = 12, wind = 2 }
        result = 12
    """,
    "proofs/pond/race.py": '''
        from dataclasses import dataclass

        from typing import Annotated

        from aswritten import Dice, always, assume, chance, machine, possible
        from rules.pond.flies import catches
        from rules.pond.jumps import Ground, reach


        @dataclass(frozen=True)
        class Race:
            place: int
            hops: int


        def line_up(lead: int) -> Race:
            assume(lead >= 0)
            return Race(lead, 0)


        def hop(race: Race, ground: Ground) -> Race:
            assume(race.hops < 5 and race.place % 2 == 0)
            return Race(race.place + reach(ground), race.hops + 1)


        def rest(race: Race) -> Race:
            return race


        def slip(race: Race) -> Race:
            assume(race.place // 7 > 0)
            return Race(race.place - 1, race.hops)


        racing = machine(start=line_up, steps=[hop, rest, slip])


        @always(racing)
        def never_behind(race: Race) -> bool:
            """No frog is behind the line."""
            return race.place >= 0


        @always(racing, given=[never_behind])
        def few_hops(race: Race) -> bool:
            """No frog hops more than 5 times."""
            assume(race.place > 1)
            return race.hops <= 5


        @chance(at_least=0.25)
        def a_near_fly_is_caught(distance: int, tongue: Annotated[int, Dice(2, 6)]) -> bool:
            assume(distance <= 7)
            return catches(distance, tongue)


        @possible
        def a_fly_escapes(distance: int, tongue: int) -> bool:
            return not catches(distance, tongue)
    ''',
}


@pytest.fixture(scope="module")
def contents(tmp_path_factory):
    report = check_project(make_pond(tmp_path_factory.mktemp("race"), **RACE), hypothesis=False)
    assert report.ok
    return Contents(report, with_quotes=False)


@pytest.fixture(scope="module")
def pages(contents, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    assert build_site(contents.report, folder) == []
    return folder


def seen(page, selector):
    return " ".join(page.locator(selector).inner_text().lower().split())


def test_a_claim_about_a_machine_states_its_start_and_when_each_step_is_available(pages, visit):
    page = visit(f"{pages.as_uri()}/en/pond/guarantees.html", java_script_enabled=False)
    assert "provided that “place” is more than 1" in seen(page, "#few_hops")
    expect(page.locator("#few_hops .premises")).to_be_hidden()
    page.locator("#few_hops summary").click()
    for premise in (
        "line up lead: any number provided that “lead” is at least 0 → hops: 0",
        "the frog hops ground: bank / reeds available only where “hops” is less than 5 the square is even",
        "rest always available",
        "slip available only where a condition is met that only the code states",
        "the proof builds on proved no frog is behind the line.",
    ):
        assert premise in seen(page, "#few_hops")
    assert seen(page, "main").count("faithful") == 1


def test_print_has_the_premises_of_each_machine_once(pages, visit):
    page = visit(f"{pages.as_uri()}/de/pond/guarantees.html", java_script_enabled=False)
    page.emulate_media(media="print")
    assert seen(page, "main").count("das feld ist gerade") == 1
    assert "das feld ist gerade" in seen(page, "#never_behind")
    assert "denselben schritten, wie: „no frog is behind" in seen(page, "#few_hops")
    assert "boden: ufer / schilf" in seen(page, "#never_far")


def test_a_chance_states_its_bound_and_its_dice(pages, visit):
    page = visit(f"{pages.as_uri()}/de/pond/guarantees.html", java_script_enabled=False)
    page.emulate_media(media="print")
    for premise in (
        "die chance beträgt mindestens 1/4 (25,0 %)",
        "2 bis 12, gewürfelt mit 2w6",
        "höchstens 7",
    ):
        assert premise in seen(page, "#a_near_fly_is_caught")


def test_the_terminal_shows_a_machines_premises(contents):
    lines = verdict_lines(contents.verdicts["pond.few_hops"], None, {})
    assert [line.strip() for line in lines[3:8]] == [
        "start line_up(lead: int)",
        "where lead >= 0",
        "step hop(ground: Ground)",
        "where race.hops < 5",
        "where race.place % 2 == 0",
    ]
    assert lines[-2:] == ["  Where race.place > 1", "  With the lemmas never_behind"]


def test_a_question_is_shown_in_a_worked_example_or_else_near_one(contents):
    assert contents.partings["pond.Edge"].facts == {"distance": 8, "tongue": 8}
    assert contents.partings["pond.Wind"].facts == {"distance": 12, "wind": 5}


def test_a_witness_takes_the_numbers_of_the_examples(contents):
    (witness,) = contents.witnesses.values()
    assert witness.facts == {"distance": 12, "tongue": 8}


def test_summaries_and_example_names_are_translated_and_searched(pages):
    assert "Wie weit ein Frosch springt." in (pages / "de/pond/rules/reach.html").read_text("utf-8")
    assert "How far" not in (pages / "de/pond/rules/reach.html").read_text("utf-8").partition("<pre")[0]
    assert "Gerade noch erreichbar" in (pages / "de/pond/rules/catches.html").read_text("utf-8")
    index = (pages / "assets/search-index.js").read_text("utf-8")
    assert "erreichbar" in index and "weit" in index


def test_a_rules_page_names_the_part_of_a_require_that_is_false(pages, visit):
    page = visit(f"{pages.as_uri()}/en/pond/rules/leaps.html")
    for fact, value, told in (
        ("wet", "yes", "Provided that: “hurt” is false; “tired” is false."),
        ("tired", "yes", "It applies only where: “tired” is false."),
        ("tired", "no", "Provided that: “hurt” is false."),
        ("hurt", "yes", "It applies only where: “hurt” is false."),
    ):
        page.locator(f"input[name='{fact}'][value='{value}']").check()
        expect(page.locator(".ruling")).to_contain_text(told)
