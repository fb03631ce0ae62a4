from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from support import write_files

import aswritten


def chances(outcomes):
    return {each["value"]: Fraction(each["probability"]) for each in outcomes}


def by_single_dice(count, sides, result):
    rolls = Counter(result(*faces) for faces in product(range(1, sides + 1), repeat=count))
    return {value: Fraction(ways, sides**count) for value, ways in rolls.items()}


@pytest.mark.parametrize(
    ("line", "count", "result"),
    [
        ("caught", 4, lambda a, b, c, d: a + b > c + d),
        ("caught heron=2W6 frog=9", 2, lambda a, b: a + b > 9),
        ("caught --reading Ties.HERON", 4, lambda a, b, c, d: a + b >= c + d),
        ("flies_caught needed=5+ rolls=4d6", 4, lambda *rolls: sum(roll >= 5 for roll in rolls)),
        ("flies_caught needed=3 'rolls=6;?;w6'", 2, lambda *rolls: 1 + sum(roll >= 3 for roll in rolls)),
        ("lead stride=1", 2, lambda heron, frog: frog - heron + 1 if frog > heron else None),
        ("punch force=3", 0, lambda: 6),
        ("may_jump ground=swamp", 0, lambda: False),
    ],
)
def test_odds_agree_with_rolling_each_die(pond, command, line, count, result):
    assert chances(command(f"odds {line} --json").json["outcomes"]) == by_single_dice(count, 6, result)


@pytest.mark.parametrize(("count", "sides"), [(1, 1), (1, 20), (3, 4), (5, 3), (4, 10)])
def test_any_sum_of_dice(own_pond, count, sides):
    source = f"""
        from typing import Annotated
        from aswritten import Dice, rule

        @rule("pond:9.1")
        def total(roll: Annotated[int, Dice({count}, {sides})]) -> int:
            return roll
        """
    write_files(own_pond, {"rules/pond/sums.py": source})
    odds = aswritten.load().odds("total")
    assert {each.value: each.probability for each in odds.outcomes} == by_single_dice(
        count, sides, lambda *faces: sum(faces)
    )
    assert odds.mean == Fraction(count * (sides + 1), 2)


def test_readings_that_part_each_get_their_odds(pond, command):
    alternatives = command("odds caught --json").json["alternatives"]
    assert [(each["readings"], chances(each["outcomes"])[True]) for each in alternatives] == [
        ({"Ties": "FROG"}, Fraction(575, 1296)),
        ({"Ties": "HERON"}, Fraction(721, 1296)),
    ]
    assert command("odds caught heron=12 frog=2 --json").json["alternatives"] == []


def test_the_chart_has_fractions_percentages_and_bars(pond, command):
    lines = command("odds caught --lang de").out.splitlines()
    assert lines[1].startswith("  ja    575/1296  44,4 %  █")
    assert lines[2].startswith("  nein  721/1296  55,6 %  █")
    assert lines[1].count("█") < lines[2].count("█")
    assert max(map(len, lines)) <= 60
    assert "- yes: 575/1296 (44.4%)" in command("odds caught --format markdown").out


def test_a_slim_chance_is_not_rounded_to_none(pond, command):
    assert "1/7776  <0.1%" in command("odds flies_caught needed=6 rolls=5d6").out


def test_rolls_that_the_rule_turns_away_keep_their_share(pond, command):
    assert command("odds lead stride=0 --json").json["outcomes"][-1] == {
        "value": None,
        "probability": "7/12",
        "applies": False,
    }
    assert command("odds lead stride=0 heron=6").code == 1


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("flies_caught needed=4", "rolls=3D6"),
        ("flies_caught rolls=2d6", "needed: 2 to 6"),
        ("punch", "the text gives no die"),
        ("may_jump distance=25 ground=grass", "frog.tired"),
    ],
)
def test_it_makes_up_no_die(pond, command, line, says):
    result = command(f"odds {line}")
    assert (result.code, result.out) == (2, "")
    assert says in " ".join(result.err.split())


def test_a_fact_that_only_another_reading_needs_is_not_demanded(pond, command):
    odds = command("odds may_jump distance=20 ground=grass --json").json
    assert chances(odds["outcomes"]) == {True: 1}
    assert [each["missing"] for each in odds["alternatives"]] == [[], ["frog.tired"]]
    assert "It turns on: frog, tired (frog.tired=…)" in command("odds may_jump distance=20 ground=grass").out
