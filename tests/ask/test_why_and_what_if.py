"""Marks, presumptions and permissions in answers, and the changes that `--want` finds."""

import tomllib
from fractions import Fraction
from itertools import product

import pytest
from support import edit, write_files

import aswritten

RULES = """
    from dataclasses import replace
    from enum import Enum, auto
    from typing import Annotated, NamedTuple

    from annotated_types import MaxLen

    from aswritten import because, presume, reading, require, rule

    from .play import D6, Distance, Frog, Ground, Limit, Small, Ties

    class Hop(Enum):
        ALLOWED = auto()
        STUCK = auto()
        TOO_FAR = auto()
        NEVER = auto()

    class Outcome(NamedTuple):
        verdict: Hop
        cost: int

    @rule("pond:7.1", "pond:7.2", permits=[Hop.ALLOWED])
    def hop(squares: Small, ground: Ground, tired: bool) -> Hop:
        if ground is Ground.SWAMP and reading(Ties) is Ties.FROG:
            because("pond:7.2")
            return Hop.STUCK
        because("pond:7.1")
        if squares == 0:
            presume("pond:7.1/spot")
        return Hop.TOO_FAR if squares + tired > 1 else Hop.ALLOWED

    @rule("pond:7.1", "pond:7.2", permits=[True])
    def leap(stuck: bool, length: Distance, frog: Frog) -> bool:
        if stuck:
            because("pond:7.2")
            return False
        because("pond:7.1")
        return length < 6 if frog.tired else 3 * length <= 22

    @rule("pond:7.1", permits={"verdict": [Hop.ALLOWED]})
    def trip(hops: Annotated[tuple[Small, ...], MaxLen(2)], tired: bool) -> Outcome:
        require(len(hops) > 0)
        return Outcome(hop(max(hops), Ground.GRASS, tired), sum(hops))

    @rule("pond:7.1")
    def splashes(roll: D6, wet: bool) -> int:
        if (roll == 6 and wet) or (roll == 1 and reading(Limit) is Limit.EXCLUDED):
            presume("pond:7.1/spot")
        return roll // 4

    @rule("pond:7.1")
    def rested(frog: Frog) -> Frog:
        return replace(frog, tired=False)

    @rule("pond:7.1")
    def wish(want: bool) -> Small | None:
        return 1 if want else None
    """
NOTE = "pond:7.1/spot"
CONFIRMED = '[[ruling]]\npresumption = "7.1/spot"\nby = "Head judge"\ndate = 2026-03-14\nwhy = "Fair."\n'


@pytest.fixture
def project(own_pond):
    write_files(own_pond, {"rules/pond/marked.py": RULES})
    edit(own_pond / "specs/pond/paragraphs.toml", "notes = [{ en", 'notes = [{ id = "spot", en')
    edit(own_pond / "specs/pond/labels.toml", "[values]", '[values]\nwish.None = { en = "no wish" }')
    return aswritten.load(own_pond)


@pytest.fixture
def says(project, command):
    return lambda line: " ".join(command(line).text.split())


@pytest.mark.parametrize(
    ("rule", "facts", "status", "paragraphs", "presumed", "permitted"),
    [
        ("hop", {"squares": 1, "ground": "grass", "tired": False}, "settled", ["7.1"], [], True),
        ("hop", {"squares": 0, "ground": "grass", "tired": False}, "text_silent", ["7.1"], [NOTE], True),
        ("hop", {"squares": 0, "ground": "grass"}, "text_silent", ["7.1"], [NOTE], True),
        ("hop", {"squares": 2, "ground": "swamp", "tired": False}, "depends_on_reading", ["7.2"], [], False),
        ("hop", {"squares": 2, "ground": "swamp"}, "depends_on_reading", ["7.2"], [], False),
        ("hop", {"squares": 0, "ground": "swamp", "tired": True}, "depends_on_reading", ["7.2"], [], None),
        ("hop", {"squares": 2}, "needs_facts", ["7.1", "7.2"], [], False),
        ("hop", {"ground": "grass"}, "needs_facts", ["7.1"], [], None),
        ("leap", {"length": 9}, "settled", ["7.1", "7.2"], [], False),
        ("leap", {"stuck": True}, "settled", ["7.2"], [], False),
        ("trip", {"hops": [0], "tired": False}, "text_silent", ["7.1"], [NOTE], True),
        ("splashes", {"roll": 6}, "text_silent", ["7.1"], [NOTE], None),
        ("splashes", {"roll": 6, "wet": False}, "settled", ["7.1"], [], None),
        ("splashes", {"roll": 1, "wet": False}, "text_silent", ["7.1"], [NOTE], None),
        ("splashes", {"roll": 1}, "text_silent", ["7.1"], [NOTE], None),
    ],
)
def test_an_answer_says_why(project, rule, facts, status, paragraphs, presumed, permitted):
    answer = project.ask(rule, facts).to_json()
    assert (answer["status"], answer["presumed"], answer["permitted"]) == (status, presumed, permitted)
    assert (answer["paragraphs"], answer["estimated"]) == ([f"pond:{id}" for id in paragraphs], False)


def test_a_presumption_is_shown_until_and_after_a_ruling_confirms_it(says, project, own_pond):
    line = "ask hop squares=0 ground=grass tired=no"
    assert "Hop: allowed. The text does not settle this: it rests on a presumption. Presumed: The" in says(
        line
    )
    assert (
        project.odds("splashes", wet=True).status
        == project.odds("splashes", wet=False).status
        == "text_silent"
    )
    write_files(own_pond, {"specs/pond/rulings.toml": CONFIRMED})
    answer = project.ask("hop", squares=0, ground="grass", tired=False)
    assert (answer.status, answer.presumed, answer.rulings[0]["by"]) == ("settled", (NOTE,), "Head judge")
    assert project.odds("splashes", wet=True).status == "settled"
    for shown in (says(line), says(f"cite {NOTE}"), says("odds splashes wet=yes")):
        assert f"how to measure. ({NOTE}) Confirmed by Head judge, 2026-03-14. Why: Fair." in shown


def test_a_saved_example_keeps_its_paragraph_and_presumptions(says, own_pond):
    says("ask hop squares=0 ground=grass tired=no --save")
    says("ask splashes roll=1 wet=no --save")
    first, second = tomllib.loads((own_pond / "specs/pond/examples/saved.toml").read_text())["example"]
    assert (first["paragraph"], first["presumed"], second.get("presumed")) == ("7.1", ["7.1/spot"], None)


def test_what_is_certain_comes_first(says):
    assert says("ask hop squares=2 ground=swamp tired=no").startswith(
        "Hop: no, under every reading. Only the"
    )
    assert says("ask hop squares=2").startswith("Hop: no. The text settles this. Only the reason turns on")


def test_a_changed_record_and_none_are_worded(says):
    assert says("ask rested tired=yes size=2").startswith("Rested: tired yes → no.")
    assert says("ask rested tired=no").startswith("Rested: nothing changes.")
    assert says("ask wish want=no").startswith("Wish: no wish.")


def test_the_items_of_a_list_are_named(says, own_pond):
    edit(own_pond / "specs/pond/labels.toml", "[values]", '[values]\nhops.item = { en = "hop" }')
    assert "• hop 2 = 1, instead of 2" in says("ask trip hops=1,2 tired=no --want yes")


def test_a_way_that_needs_a_reading_says_so(says):
    assert "ground = swamp, instead of grass (depends on the reading)" in says(
        "ask hop squares=1 ground=grass tired=no --want stuck"
    )


def test_ways_are_those_that_brute_force_finds(project):
    hop, types = project.rules["pond.hop"], project.types
    names = ("squares", "ground", "tired")
    everything = list(product(range(3), types["pond.Ground"], (False, True)))
    cases = [(start, member.name) for start in everything[1::4] for member in types["pond.Hop"]]
    for start, wanted in cases:
        changes = [
            {name: getattr(new, "name", new) for name, old, new in zip(names, start, other) if old != new}
            for other in everything
            if hop(*other).name == wanted
        ]
        fewest = [each for each in changes if len(each) == min(map(len, changes))]
        facts = {name: getattr(value, "name", value) for name, value in zip(names, start)}
        ways = project.ask("hop", facts, want=wanted).to_json()["ways"]
        assert sorted(map(sorted, ways)) == sorted(map(sorted, {frozenset(each) for each in fewest}))
        for way in ways:
            moves = [abs(each.get("squares", 0) - start[0]) for each in fewest if each.keys() == way.keys()]
            assert way in fewest and abs(way.get("squares", 0) - start[0]) == min(moves)


@pytest.mark.parametrize(
    ("rule", "facts", "want", "ways"),
    [
        ("leap", {"stuck": False, "length": 9, "tired": False}, True, [{"length": Fraction(22, 3)}]),
        ("leap", {"stuck": False, "length": 9, "tired": True}, True, [{"length": Fraction(59, 10)}]),
        ("leap", {"length": 5}, True, [{"stuck": False}]),
        ("trip", {"hops": [1, 2], "tired": False}, "yes", [{"hops": (1, 1)}]),
        ("trip", {"hops": [1, 2], "tired": False}, "cost=4", [{"hops": (2, 2)}]),
        ("wish", {"want": True}, None, [{"want": False}]),
    ],
)
def test_a_way_is_as_near_as_will_do(project, rule, facts, want, ways):
    assert list(project.ask(rule, facts, want=want).ways) == ways


def test_want_is_still_a_fact_where_a_rule_has_one(project):
    answer = project.ask("wish", want=True)
    assert (answer.value, answer.ways) == (1, None)


def test_ways_in_words(says, command):
    line = "ask hop squares=2 ground=grass tired=no --want"
    assert "one of these will do: • squares = 1, instead of 2" in says(f"{line} yes")
    assert "No change to the facts gives that result." in says(f"{line} never")
    assert "That is the result already." in says(f"{line} too_far")
    assert "The choices are: allowed; stuck; too far; never." in says(f"{line} fly")
    assert command(f"{line} fly").code == command("ask halvings size=4 spare=no --want 1").code == 2
