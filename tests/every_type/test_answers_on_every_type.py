"""Statuses, grounds, ways and comparisons, where Python's `==` or a flat layout would blur a result."""

import pytest
from support import write_files

import aswritten
from aswritten.authoring.values import to_json
from aswritten.check.coverage import example_problem
from aswritten.check.play_checks import play_problems
from aswritten.diff.equivalence import compare, version_of
from aswritten.mutate.mark_mutants import other_grounds
from aswritten.problems import Refusal
from aswritten.project.code import load_code
from aswritten.project.example_files import example_tables
from aswritten.project.examples import read_examples
from aswritten.project.specs import read_book
from aswritten.project.worked_plays import plays_from
from random_programs.loading import SPECS, load

A, B, NOTE = "pond:jumps.1", "pond:hello.1", "pond:jumps.1/odd"
TYPES = f"""
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum
from typing import Annotated, Any, Literal, NamedTuple, TypedDict
from annotated_types import Interval
from aswritten import Dice, because, presume, procedure, question, reading, rule

A, B, NOTE = {A!r}, {B!r}, {NOTE!r}
N = Annotated[int, Interval(ge=0, le=3)]

class Hit(NamedTuple):
    n: int
class Heal(NamedTuple):
    n: int
@dataclass(frozen=True)
class Outcome:
    ok: bool
@dataclass(frozen=True)
class Critical(Outcome):
    pass
@dataclass(frozen=True)
class Unit:
    size: N
    def flies(self): return False
@dataclass(frozen=True)
class Bird(Unit):
    def flies(self): return True
"""
RULES = """
@question(A)
class Mood(Enum):
    HARSH = 1
    KIND = 2
class Rank(IntEnum):
    LOW = 1
class Cover(IntEnum):
    SOFT = 1
class Word(StrEnum):
    FINE = "fine"
class Bill(TypedDict):
    ok: bool
    cost: int
class Box:
    def __init__(self, n: int):
        self.n = n

@rule(A)
def effect(n: N, spare: bool) -> Hit | Heal:
    return Hit(n) if reading(Mood) is Mood.HARSH else Heal(n)
@rule(A)
def level(n: N, spare: bool) -> Rank | Cover:
    return Rank.LOW if reading(Mood) is Mood.HARSH else Cover.SOFT
@rule(A)
def cost(n: N, spare: bool) -> int | Literal[False]:
    return n if reading(Mood) is Mood.HARSH else False
@rule(A)
def bonus(n: N, spare: bool) -> int:
    return n if reading(Mood) is Mood.HARSH else False
@rule(A)
def rolled(roll: Annotated[int, Dice(1, 3)]) -> Hit | Heal:
    return Hit(1) if roll == 1 else Heal(1)

@rule(A)
def guess(n: N) -> Outcome:
    presume(NOTE)
    return Outcome(True)
@rule(A)
def is_critical(n: N, spare: bool) -> bool:
    return isinstance(guess(n), Critical)
@rule(A)
def lands(unit: Unit) -> bool:
    return guess(1).ok if unit.flies() or unit.size == 3 else False

@rule(A, permits={"ok": [True]})
def bill(n: N, spare: bool) -> Bill:
    return {"ok": n < 2, "cost": n}
@rule(A, permits={"ok": [True]})
def strike(n: N, spare: bool) -> Outcome:
    return Critical(True) if n < 2 else Outcome(False)
@rule(A, permits=[Word.FINE])
def verdict(n: N, spare: bool) -> str:
    return "fine" if n < 2 else "too far"
@rule(A, permits=[Hit(0), Hit(1)])
def blow(n: N, spare: bool) -> Hit | Heal:
    return Hit(n) if n < 2 else Heal(n - 2)
@rule(A)
def pair(n: N) -> tuple[int, Outcome]:
    return 1, Critical(n < 2)
@rule(A)
def anything(n: N) -> Any:
    return Rank.LOW if n else Word.FINE
@rule(A, permits=[True])
def builds(stock: dict[Literal["wood", "wool"], N] = {"wood": 2}) -> bool:
    return stock.get("wood", 0) > 1 and stock.get("wool", 0) > 0
@rule(A, permits=[True])
def inexact(n: N) -> bool:
    return n > 1 and n / 3 * 2 > 1

@rule(B)
def box(n: N) -> Box:
    because(B)
    return Box(n)
@rule(B)
def hit(n: N) -> Hit:
    because(B)
    return Hit(n)
@rule(B)
def side(n: N) -> Literal["left", "right"]:
    because(B)
    return "left"
@rule(B)
def message(n: int) -> str:
    because(B)
    return f"rolled {n}"
@rule(A)
def same_box(n: N, spare: bool) -> Box:
    return box(n)
@rule(A)
def same_hit(n: N, spare: bool) -> Hit | Heal:
    return hit(n)
@rule(A)
def same_side(n: N, spare: bool) -> str:
    return side(n)
@rule(A)
def heal(n: N, spare: bool) -> Heal:
    return Heal(hit(n).n)
@rule(A)
def same_message(n: int) -> str:
    return message(n) if n else "nothing"
@rule(A)
def announced(n: int, spare: bool) -> bool:
    same_message(n)
    return True

def struck() -> Hit | Heal:
    return Hit(1)
def tend(last: Hit | Heal) -> Hit | Heal:
    return Heal(1)
bout = procedure(A, start=struck, steps=[tend])
"""
EXAMPLE = """
    [[example]]
    rule = "rolled"
    paragraph = "jumps.1"
    facts = { roll = 1 }
    result = { class = "Heal", n = 1 }

    [[play]]
    procedure = "bout"
    paragraph = "jumps.1"
    state = { class = "Heal", n = 1 }
    steps = [{ step = "tend" }]
    """


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {"rules/pond/all.py": TYPES + RULES, "specs/pond/examples/all.toml": EXAMPLE}
    return write_files(tmp_path_factory.mktemp("blurred"), SPECS | files)


@pytest.fixture(scope="module")
def project(root):
    return aswritten.load(root)


@pytest.mark.parametrize(
    ("rule", "n", "key", "expected"),
    [
        *((rule, 0, "status", "depends_on_reading") for rule in ("effect", "level", "cost")),
        ("bonus", 0, "status", "settled"),
        ("is_critical", 0, "presumed", (NOTE,)),
        *((rule, n, "permitted", n < 2) for rule in ("bill", "strike", "verdict", "blow") for n in (1, 2)),
        *((rule, 1, "paragraphs", (B, A)) for rule in ("same_box", "same_hit", "same_side")),
        *((rule, 1, "paragraphs", (A, B)) for rule in ("heal", "announced")),
    ],
)
def test_an_answer_from_runs_and_from_terms(project, rule, n, key, expected):
    for spare in ({"spare": True}, {}):
        assert getattr(project.ask(rule, n=n, **spare), key) == expected


def test_a_presumption_that_only_a_subclass_reaches(project):
    statuses = [project.ask("lands", unit=unit).status for unit in ("size=1", "Bird(size=1)")]
    assert statuses == ["settled", "text_silent"]


def test_odds_keep_equal_tuples_of_two_classes_apart(project):
    outcomes = project.odds("rolled").outcomes
    assert {type(each.value).__name__: each.probability * 3 for each in outcomes} == {"Hit": 1, "Heal": 2}


@pytest.mark.parametrize(
    ("rule", "want"),
    [("bill", "yes"), ("strike", "yes"), ("strike", "ok=yes"), ("verdict", "yes"), ("pair", "1;yes")],
)
def test_the_nearest_way(project, rule, want):
    assert project.ask(rule, n=3, want=want).ways == ({"n": 1},)


def test_a_way_keeps_the_entries_of_a_default(project):
    assert project.ask("builds", want="yes").ways == ({"stock": {"wood": 2, "wool": 1}},)


@pytest.mark.parametrize(("rule", "want"), [("anything", "LOW"), ("inexact", "yes")])
def test_no_change_is_ruled_out_on_a_guess(project, rule, want):
    with pytest.raises(Refusal, match="cannot be worked out"):
        project.ask(rule, n=0, want=want)


def test_an_example_and_a_play_must_name_the_right_class(root):
    book, code = read_book(root / "specs/pond", []), load_code(root)
    [example], [play] = (
        read_examples(book, code, []),
        plays_from(example_tables(book, [], "play"), book, code),
    )
    assert "expects Heal(n=1)" in next(play_problems(play, {})).message
    assert "expects Heal(n=1)" in example_problem(example).message


def declared(result, body):
    return load(f"{TYPES}@rule(A)\ndef subject(unit: Unit) -> {result}:\n    {body}\n")["subject"]


@pytest.mark.parametrize(
    ("result", "old", "new", "change"),
    [
        ("Outcome", "Outcome(True)", "Critical(True)", "differs"),
        ("list[Outcome]", "[Critical(True)]", "[Outcome(True)]", "differs"),
        ("Outcome", "Critical(True)", "Critical(unit.size < 9)", "equivalent"),
        ("Any", "Hit(1)", "Heal(1)", "differs"),
        ("int | bool", "1", "True", "differs"),
        ("Any", "{1}", "{'1'}", "differs"),
    ],
)
def test_a_results_class_is_a_part_of_it(result, old, new, change):
    assert (
        compare(*(version_of(declared(result, f"return {it}"), {}) for it in (old, new)), []).change == change
    )


def test_json_names_the_class_of_a_dicts_value():
    rule = declared("dict[str, Hit | Heal]", "return {'a': Heal(1)}")
    assert to_json(rule.function(None), rule.signature.result) == {"a": {"class": "Heal", "n": 1}}


def test_a_mark_that_only_a_subclass_reaches_is_no_equivalent_mutant():
    old, new = (declared("int", f"if unit.flies(): {it}\n    return 1") for it in ("presume(NOTE)", "pass"))
    assert other_grounds(old, new, {}).inputs.facts["unit"]["class"] == "Bird"
