"""What an answer says beside its result: provisos, doubtful defaults, and how sure its paragraph is."""

import re

import pytest
from ask.pond import ERRATUM, RULING
from support import ROOT, edit, write_files

RULES = """
    from enum import Enum, auto
    from typing import Annotated, NamedTuple

    from annotated_types import MaxLen

    from aswritten import JudgesCall, reading, require, rule

    from .play import Frog, Limit, Small

    Frogs = Annotated[tuple[Frog, ...], MaxLen(2)]

    class Dive(Enum):
        ALLOWED = auto()
        TIRED = auto()
        SHALLOW = auto()

    class Landing(NamedTuple):
        wet: bool
        points: int

    def all_unlike(frogs):
        return len(frogs) < 2 or frogs[0] != frogs[1]

    @rule("pond:9.3")
    def may_dive(tired: bool, deep: bool) -> Dive:
        return Dive.SHALLOW if not deep else Dive.TIRED if tired else Dive.ALLOWED

    @rule("pond:9.3")
    def splash(size: Small, toad: bool = False, green: bool = True) -> int:
        return size + toad

    @rule("pond:9.3")
    def twins(a: Small, b: Small) -> int:
        require(a == b)
        return a

    @rule("pond:9.3")
    def croak(allowed: Annotated[bool, JudgesCall]) -> int:
        require(allowed)
        return 1

    @rule("pond:9.3")
    def chorus(frogs: Frogs, most: Small) -> int:
        require(any(frog.size > 0 for frog in frogs))
        require(all_unlike(frogs))
        require(len(frogs) + 1 <= 2 * most)
        return 1

    @rule("pond:7.2", "pond:7.1")
    def landing(size: Small) -> Landing:
        return Landing(True, size if reading(Limit) is Limit.INCLUDED else 0)

    @rule("pond:9.3")
    def portion(empty: bool) -> int:
        return 6 // (1 - empty)
    """
LABELS = """
Dive.ALLOWED = { en = "yes" }
Dive.TIRED = { en = "no, too tired" }
Dive.SHALLOW = { en = "no, too shallow" }
Ground.REEDS = { en = "tall plants (Bulrush, Sedge)" }
Ground.SWAMP"""


@pytest.fixture
def says(own_pond, command):
    write_files(own_pond, {"rules/pond/more.py": RULES})
    edit(own_pond / "specs/pond/labels.toml", "\nGround.SWAMP", LABELS)
    edit(
        own_pond / "specs/pond/labels.toml", "force =", 'all_unlike = { de = "lauter verschiedene" }\nforce ='
    )
    return lambda line: " ".join(command(line).text.split())


def test_a_fact_that_can_only_break_the_require_is_a_proviso(says, command):
    assert command("ask lead heron=5 stride=0 --json").json["provided"] == ["frog"]
    for options in ("", "--format text"):
        shown = says(f"ask lead heron=5 stride=0 {options}")
        assert "Provided that: “frog” is more than “heron”" in shown
        assert "No other fact" not in shown
    assert command("ask twins --json").json["missing"] == ["a", "b"]
    assert command("ask croak --json").json["status"] == "judge_decides"


def test_a_requirement_shows_python_only_for_want_of_a_label(says):
    assert "for at least one entry of “frogs”, “entry › size” is more than 0" in says(
        "ask chorus frogs=no,0 most=2"
    )
    assert "only where: `all_unlike(frogs)`" in says("ask chorus frogs='no,1;no,1' most=2")
    assert "wenn gilt: „lauter verschiedene“ („frogs“) trifft zu" in says(
        "ask chorus frogs='no,1;no,1' most=2 --lang de"
    )
    assert "(the number of entries in “frogs”) + 1 is at most 2 × “most”" in says(
        "ask chorus frogs='no,1;no,2' most=1"
    )


def test_where_only_the_reason_is_open_the_verdict_is_given(says, command):
    assert says("ask may_dive tired=yes").startswith("May dive: no. The text settles this. Only the reason")
    assert command("ask may_dive tired=yes --json").json["status"] == "needs_facts"
    assert says("ask may_dive tired=no").startswith("May dive: more facts are needed.")


@pytest.mark.parametrize(
    ("word", "shown"), [("not allowed", "not allowed"), ("yes", "more facts are needed")]
)
def test_any_refusal_is_a_verdict_but_a_yes_may_have_conditions(says, own_pond, word, shown):
    for reason in ("too tired", "too shallow"):
        edit(own_pond / "specs/pond/labels.toml", f"no, {reason}", f"{word}, {reason}")
    assert says("ask may_dive tired=yes").startswith(f"May dive: {shown}.")


def test_a_default_that_decides_is_pointed_out(says):
    for options in ("", "--format text"):
        shown = says(f"ask splash size=1 {options}")
        assert "but with toad=yes → 2" in shown
        assert "green=" not in shown


def test_a_case_that_nobody_gave_cannot_fail_the_answer(says, command):
    assert command("ask portion --format text").code == 0


def test_without_marks_all_citations_are_listed(says, command):
    for line, estimated in (
        ("may_jump distance=40 tired=yes ground=swamp", True),
        ("may_jump distance=6 tired=no ground=swamp", True),
        ("punch force=1", False),
    ):
        assert command(f"ask {line} --json").json["estimated"] is estimated
        for options in ("", "--format text"):
            assert ("does not say which" in says(f"ask {line} {options}")) is estimated
        assert ("is an estimate" in says(f"ask {line} --save")) is estimated


def test_of_a_record_the_sure_fields_come_first_and_then_those_that_differ(says, command):
    assert command("ask landing size=2 --json").json["agreed"] == {"wet": True}
    assert command("ask landing --json").json["agreed"] == {"wet": True}
    assert command("ask landing size=0 --json").json["agreed"] == {"wet": True, "points": 0}
    assert "In every case: wet = yes" in says("ask landing size=2")
    assert "out of reach → points = 0 --reading" in says("ask landing size=2")


def test_a_paragraph_and_its_amendment_are_not_a_choice(own_pond, command):
    write_files(own_pond, {"specs/pond/amendments.toml": ERRATUM})
    edit(own_pond / "rules/pond/play.py", '@rule("pond:8.2")', '@rule("pond:erratum.1", "pond:7.2")')
    answer = command("ask punch force=1 --json").json
    assert (answer["paragraphs"], answer["estimated"]) == (["pond:7.2"], False)


def test_a_print_in_a_rule_stays_out_of_the_answer(own_pond, command):
    edit(
        own_pond / "rules/pond/play.py", "require(frog > heron)", "print('noise')\n    require(frog > heron)"
    )
    for line in ("ask lead heron=1 frog=2 --json", "ask lead heron=2 frog=2", "odds lead --json"):
        assert "noise" not in command(f"{line} stride=0").out


def test_an_unproved_rule_that_waits_for_facts_names_no_ruling(own_pond, command):
    write_files(own_pond, {"specs/pond/rulings.toml": RULING})
    assert command("ask halvings size=8 --json").json["rulings"] == []


def test_a_misnamed_file_is_refused_since_it_could_hold_a_ruling(own_pond, command):
    write_files(own_pond, {"specs/pond/ruling.toml": RULING})
    assert command("ask punch force=1").code == 2


def test_a_heading_that_is_the_title_is_cited_once(own_pond, command):
    edit(own_pond / "specs/pond/book.toml", "Pond Raid", "Sprünge")
    assert command("cite pond:7.1 --json").json["results"][0]["citation"].count("Sprünge") == 1


def test_the_manual_names_each_json_key(pond, command):
    manual = (ROOT / "docs/disputes.md").read_text(encoding="utf-8")
    named = set(" ".join(re.findall(r"`([a-z_ ]+)`", manual.partition("## From scripts")[2])).split())
    [found] = command("cite pond:7.1 --json").json["results"]
    asked = command("ask may_jump distance=20 tired=yes ground=grass --json").json
    odds = command("odds caught --json").json
    parts = [asked["trace"][0], asked["alternatives"][0], odds["outcomes"][0], odds["alternatives"][0]]
    assert {key for each in (found, asked, odds, *parts) for key in each} <= named


def test_a_record_is_named_once(says):
    given = "Given: frogs 1 (tired = no; size = 1); frogs 2 (tired = yes; size = 2); rider = none"
    assert given in says("ask weight frogs='no,1;yes,2' rider=none")


def test_hints(says):
    assert "Ties.HERON makes no difference" in says("ask punch force=1 --reading Ties.HERON")
    assert "no difference" not in says("ask caught heron=7 frog=7 --reading Ties.HERON")
    assert "(pond:7.2)" in says("odds may_jump distance=1 ground=grass")
    assert "`odds`" in says("ask caught heron=7")
    assert "`odds`" not in says("ask may_dive tired=no")
    assert "The facts are: force" in says("ask pond.punch 6")


def test_a_label_may_be_typed_without_its_brackets_or_by_a_name_in_them(says):
    for typed in ("tall-plants", "sedge"):
        assert "the judge decides" in says(f"ask hidden ground={typed}")
    assert "Did you mean" not in says("ask hidden ground=motorway")
    assert "Did you mean" in says("ask hidden ground=swmap")


@pytest.mark.parametrize(
    "file",
    ["specs/pond/labels.toml", "specs/pond/glossary.toml", "specs/pond/paragraphs.toml", "rules/pond/x.py"],
)
def test_a_fault_that_can_hide_no_ruling_only_warns(own_pond, command, file):
    write_files(own_pond, {file: "[broken\n"})
    for line in ("cite pond:8.2", "ask punch force=3", "odds punch force=3"):
        result = command(line)
        assert (result.code, "Energiefäuste" in result.out) == (0, True)
        assert f"warning  {file}:" in result.err
