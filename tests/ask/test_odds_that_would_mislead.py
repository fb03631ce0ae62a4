"""Declarations of dice for which a plain count of the rolls would give a wrong figure."""

from fractions import Fraction

import pytest
from play.race import make_race

import aswritten
from aswritten.problems import Refusal
from aswritten.project.code import load_code
from aswritten.site.export_terms import export

HEAD = """
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated
from annotated_types import Ge, Interval, Len, MaxLen
from aswritten import Dice, assume, presume, procedure, reading, rule
from rules.pond.race import D6, Five

Few = Annotated[int, Interval(ge=0, le=4)]

@rule("pond:jumps.1")
def leaps(n: Few) -> int:
    if n == 4:
        presume("pond:jumps.1/splash")
        return 0
    return n

@dataclass(frozen=True)
class Pair:
    low: D6
    high: D6

    def __post_init__(self):
        if self.low > self.high:
            raise ValueError

@dataclass(frozen=True)
class Shot:
    roll: D6
    aimed: bool
"""
RULE = """
@rule("pond:jumps.1")
def subject({}) -> int:
    return {}
"""
PROCEDURE = """
def begin() -> int:
    return -1

def step(score: int, {}) -> int:
    {}

def is_over(score: int) -> bool:
    return score >= 0

subject = procedure("pond:jumps.1", start=begin, steps=[step], until=is_over)
"""
READ = "Annotated[list[D6], MaxLen(4), Dice.of(lambda: 1 + (reading(Five) is Five.TIRES))]"
PRESUMED = "n: Few, rolls: Annotated[list[D6], MaxLen(4), Dice.of(lambda n: leaps(n))]"


@pytest.fixture
def odds(isolated, tmp_path):
    def of(form, parameters, body, **facts):
        make_race(tmp_path, **{"rules/pond/more.py": HEAD + form.format(parameters, body)})
        return aswritten.load(tmp_path).odds("subject", facts)

    return of


def chances(found):
    return {each.value: each.probability for each in found.outcomes}


@pytest.mark.parametrize(
    ("parameters", "result", "facts", "why"),
    [
        (f"rolls: {READ}", "sum(rolls)", {}, "an open question"),
        (PRESUMED, "sum(rolls)", {"n": 4}, "a presumption"),
        ("rolls: Annotated[list[D6], Len(2, 2), Dice.of(2, 4)]", "sum(rolls)", {}, "plain ints"),
        ("rolls: Annotated[list[D6], MaxLen(2), Dice.of(2, explodes=1)]", "0", {}, "needs the sides"),
        ("roll: Annotated[int, Dice(1, 3, explodes=1), Ge(2)]", "roll", {}, "its exploding dice"),
        ("roll: Annotated[D6, Ge(7)]", "roll", {}, "No sum of 1D6"),
        ("pair: Pair, idle: bool", "pair.high", {}, "do not go together"),
    ],
)
def test_it_is_refused(odds, parameters, result, facts, why):
    with pytest.raises(Refusal, match=why):
        odds(RULE, parameters, result, **facts)


@pytest.mark.parametrize("parameters", [f"rolls: {READ}", PRESUMED])
def test_a_page_has_no_odds_of_dice_that_the_text_leaves_open(isolated, tmp_path, parameters):
    make_race(tmp_path, **{"rules/pond/more.py": HEAD + RULE.format(parameters, "sum(rolls)")})
    assert "hasDice" not in export(load_code(tmp_path).rules["pond.subject"]).data


def test_a_tail_is_cut_off_though_no_followed_roll_matters(odds):
    found = odds(RULE, "roll: Annotated[int, Dice(1, 3, explodes=1)], idle: bool", "int(roll > 6)")
    assert (chances(found), found.cut_off) == ({0: Fraction(8, 9)}, Fraction(1, 9))


def test_a_named_die_stands_beside_one_that_the_rule_sizes(odds):
    found = odds(RULE, "rolls: Annotated[list[Few], MaxLen(2), Dice.of(2, 2)]", "sum(rolls)", rolls="d4;?")
    assert chances(found)[6] == Fraction(1, 8)


def test_a_default_is_taken_in_its_declared_type(odds):
    pool = "rolls: Annotated[list[D6], Len(4, 4)], k: Fraction = 1"
    found = odds(PROCEDURE, pool, "return int(sum(rolls) * (k / 10) == Fraction(2, 5))")
    assert chances(found)[1] == Fraction(1, 6**4)


@pytest.mark.parametrize(
    ("item", "hit", "least", "most"),
    [("Shot", "it.roll + it.aimed >= 6", Fraction(1, 6), Fraction(1, 3)), ("Few", "it > 3", 0, 1)],
)
def test_what_is_no_die_in_a_decided_list_is_a_choice(odds, item, hit, least, most):
    shots = f"shots: Annotated[list[{item}], MaxLen(2), Dice.of(1)]"
    _, one = odds(PROCEDURE, shots, f"return sum({hit} for it in shots)").outcomes
    assert (one.value, one.least, one.most) == (1, least, most)


@pytest.mark.parametrize(("limit", "status"), [("leaps(n) == n", "text_silent"), ("n < 4", "settled")])
def test_a_presumption_that_bars_one_choice_shows(odds, limit, status):
    found = odds(PROCEDURE, "n: Few, roll: D6", f"assume({limit})\n    return int(roll <= leaps(n))")
    assert (found.status, found.outcomes[1].most) == (status, Fraction(1, 2))
