"""`diff`, `mutate` and a new edition treat a procedure as they treat a rule."""

import shlex

import pytest
from play.race import PLAYS, RULES, edit
from small_project import commit
from support import write_files

from aswritten.check.check_project import read_project
from aswritten.diff.play_comparison import compare_procedures, parts_of, versions_of
from aswritten.editions.plan import plan_import
from aswritten.editions.write import carry_out
from aswritten.mutate.run_mutants import mutate_book
from aswritten.project.code import load_code
from aswritten.project.example_files import example_tables
from aswritten.project.specs import read_book
from aswritten.project.worked_plays import plays_from


@pytest.mark.parametrize(
    ("old", "new", "change", "moves"),
    [
        ("roll == 6 or", "roll > 5 or", "equivalent", None),
        ("tired=False, noise=0", "tired=False, noise=race.noise // 7", "equivalent", None),
        ("tired=False, noise=0", "tired=False, noise=race.noise // 6", "differs", ["jump", "rest"]),
        ("race.to_go == 0", "race.to_go == 0 and not race.tired", "differs", ["jump"]),
        ("Race(length, False, 0)", "Race(length, length == 20, 0)", "differs", []),
        ("steps=[jump, rest]", "steps=[jump]", "signature", None),
    ],
)
def test_two_versions_differ_only_if_a_play_tells_them_apart(race, old, new, change, moves):
    before = versions_of(parts_of(load_code(race).procedures["pond.race"]), {})
    edit(race / RULES, old, new)
    code = load_code(race)
    procedure = code.procedures["pond.race"]
    found = compare_procedures(before, versions_of(parts_of(procedure), {}), procedure, code.questions, [])
    assert (found.change, found.moves and [name for name, _ in found.moves.steps]) == (change, moves)


COUNTING = """
from fractions import Fraction
from typing import Annotated
from annotated_types import Interval, MaxLen
from aswritten import Dice, procedure

Rolls = Annotated[list[Annotated[int, Dice(1, 6)]], MaxLen(2), Dice.of(lambda: 1)]

class Bonus:
    def __init__(self, level: bool):
        self.points: Annotated[int, Interval(ge=0, le=3)] = level * 2

def start() -> Fraction:
    return Fraction(0)

def add(total: Fraction, rolls: Rolls, bonus: Bonus) -> Fraction:
    return total - 1 if total < 0 else total + sum(rolls) + bonus.points

def is_over(total: Fraction) -> bool:
    return total > 5

count = procedure("pond:jumps.1", start=start, steps=[add], until=is_over)
"""
UNREACHED = ("total - 1", "total - 2")


@pytest.mark.parametrize(
    ("edits", "change", "note"),
    [
        ([UNREACHED], "equivalent", "no play reaches"),
        ([UNREACHED, ("lambda: 1", "lambda: 2")], "signature", "other dice"),
        ([UNREACHED, ("level * 2", "level * 3")], "unknown", "derive its fields"),
        ([("() -> Fraction", "() -> Annotated[Fraction, Interval(le=6)]")], "signature", "The state was"),
    ],
)
def test_steps_that_agree_in_each_play_hide_no_other_change(race, edits, change, note):
    write_files(race, {"rules/pond/counting.py": COUNTING})
    before = versions_of(parts_of(load_code(race).procedures["pond.count"]), {})
    for old, new in edits:
        edit(race / "rules/pond/counting.py", old, new)
    procedure = load_code(race).procedures["pond.count"]
    found = compare_procedures(before, versions_of(parts_of(procedure), {}), procedure, {}, [])
    assert found.change == change and note in found.notes[-1]


def test_equal_states_of_other_classes_are_not_equivalent(race, command):
    # After the edit, CPython divides an int, and a float of 0.1 is not a tenth.
    text = COUNTING.replace("total > 5", "total > 5 or (total + 1) / 10 == Fraction(1, 10)")
    commit(write_files(race, {"rules/pond/counting.py": text}))
    edit(race / "rules/pond/counting.py", "return Fraction(0)", "return 0")
    changes = {each["name"]: each["change"] for each in command("diff HEAD --json").json["rules"]}
    assert (changes["pond.count"], changes["pond.race"]) == ("unknown", "equivalent")


@pytest.mark.soak
def test_diff_prints_a_play_that_shows_the_change(race, command):
    commit(race)
    edit(race / RULES, "    return roll\n", "    return roll + (roll == 4)\n")
    text = command("diff HEAD").out.partition("differs    pond.race\n")[2]
    assert "It calls pond.noise_of." in text and "noise=4" in text and "noise=5" in text
    words = shlex.split(text.splitlines()[0].partition("For aswritten")[2])
    assert command("", *words, "--json").json["state"]["noise"] == 5
    notes = command("diff HEAD --format markdown").out.partition("### Race")[2]
    assert "Jump; roll: 4" in notes and "noise = 5" in notes


def test_mutate_finds_what_no_worked_play_notices(race, command):
    report = command("mutate --json").json
    survivors = {(each["original"], each["mutated"]): each for each in report["survivors"]}
    assert not report["undecided"] and report["books"][0]["killed"] > 10
    assert survivors["5", "4"]["play"]["steps"][-1]["choices"] in ({"roll": 4}, {"roll": 5})
    assert ("6", "5") not in survivors and ("not race.tired", "race.tired") not in survivors
    assert [each["part"] for each in report["survivors"] if "because" in each["original"]] == ["<start>"]


def test_a_new_edition_makes_a_procedure_and_its_plays_stale(race, tmp_path):
    text = "# Hello\n\nA frog that rests is fresh again.\n\n# Jumps\n\nA frog jumps as far as its roll.\n"
    (race / "specs/pond/index.toml").unlink()
    kept = {file: file.read_text() for file in (race / "specs/pond").rglob("*.toml")}
    for file in kept:
        file.unlink()
    carry_out(plan_import(race, write_files(tmp_path, {"1.md": text}) / "1.md", "pond", language="en"))
    write_files(race, {PLAYS: kept[race / PLAYS]})
    later = write_files(tmp_path, {"2.md": text.replace("fresh again", "fresh again, at once")})
    carry_out(plan_import(race, later / "2.md", "pond", language="en"))
    stale = [each.message.partition(" is stale")[0] for each in read_project(race).problems]
    assert {"The procedure pond.race", 'The play "A short race" of pond.race'} <= set(stale)


STROLL = """
from typing import Annotated
from annotated_types import Interval
from aswritten import presume, procedure, rule

Pads = Annotated[int, Interval(ge=0, le=9)]

def begin(pads: Annotated[int, Interval(ge=0, le=2)]) -> Pads:
    return pads

def hop(pads: Pads, far: Annotated[int, Interval(ge=0, le=0)]) -> Pads:
    return 0 if pads == 7 else max(pads - 1, far)

def leap(pads: Pads) -> Pads:
    return 7

stroll = procedure("pond:jumps.1", start=begin, steps=[hop])
"""
STROLLED = """
[[play]]
name = "A stroll"
procedure = "stroll"
paragraph = "jumps.1"
facts = {{ pads = {} }}
steps = [{{ step = "{}", facts = {{ {} }} }}]
"""


@pytest.mark.parametrize(
    ("wider", "worked"),
    [(("[hop]", "[hop, leap]"), (0, "leap", "")), (("le=2", "le=7"), (7, "hop", "far = 0"))],
)
@pytest.mark.parametrize(
    ("changed", "change"), [(("0 if", "1 if"), "signature"), (("0 if pads == 7", "3 if pads > 1"), "differs")]
)
def test_a_play_that_only_the_new_version_accepts_is_no_difference(race, wider, worked, changed, change):
    file = write_files(race, {"rules/pond/stroll.py": STROLL}) / "rules/pond/stroll.py"
    before = versions_of(parts_of(load_code(race).procedures["pond.stroll"]), {})
    edit(file, *wider)
    edit(file, *changed)
    write_files(race, {PLAYS: STROLLED.format(*worked)})
    code, book = load_code(race), read_book(race / "specs/pond", [])
    procedure, [play] = (
        code.procedures["pond.stroll"],
        plays_from(example_tables(book, [], "play"), book, code),
    )
    found = compare_procedures(before, versions_of(parts_of(procedure), {}), procedure, {}, [play])
    assert found.change == change
    if change == "differs":
        assert (found.moves.facts, found.moves.steps) == ({"pads": 2}, [("hop", {"far": 0})])


def fates_in(race, rules):
    write_files(race, {RULES: rules, PLAYS: ""})
    result = mutate_book(race, read_book(race / "specs/pond", []))
    assert not result.problems
    return {(each.mutant.before, each.mutant.after): each for each in result.fates}


def test_a_step_that_presumes_elsewhere_is_not_equivalent(race):
    marks = "if pads in (1, 5):\n        presume('pond:jumps.1/splash')\n    return 0 if"
    fates = fates_in(race, STROLL.replace("return 0 if", marks))
    assert (fates["(1, 5)", "(5,)"].status, fates["(1, 5)", "(5,)"].moves.facts) == ("survived", {"pads": 1})
    # No play has more than 2 pads.
    assert fates["(1, 5)", "(1,)"].status == "equivalent"


def test_other_results_that_mean_yes_are_not_equivalent(race):
    rule = (
        'YES = [True]\n@rule("pond:jumps.1", permits=YES)\ndef is_near(pads: Pads) -> bool: return pads < 3'
    )
    assert fates_in(race, STROLL + rule)["True", "False"].status == "bound"
