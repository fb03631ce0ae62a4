"""What is said of the rolls that are not followed, against rolling on."""

from fractions import Fraction
from random import Random

import pytest
from play.race import make_race

import aswritten
from random_programs.exploding import PARAMETERS, chances_by_rolling, mean_by_rolling, write_result

HEAD = """
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated
from annotated_types import Ge, Le, Len
from aswritten import Dice, presume, reading, require, rule
from rules.pond.race import Five

Wild = Annotated[int, Dice(1, 3, explodes=1)]

@dataclass(frozen=True)
class Shot:
    roll: Wild
    raises: int

@rule("pond:jumps.1")
def twice(roll: Wild) -> int:
    return 2 * roll

@rule("pond:jumps.1")
def small(n: Annotated[int, Le(6)]) -> int:
    return n
"""


def project_of(folder, functions):
    rules = (f'\n@rule("pond:jumps.1")\ndef r{at}{each}\n' for at, each in enumerate(functions))
    make_race(folder, **{"rules/pond/more.py": HEAD + "".join(rules)})
    return aswritten.load(folder)


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 1_000), marks=pytest.mark.soak)])
def test_random_means_agree_with_rolling_on(isolated, tmp_path, seeds):
    results = [write_result(Random(seed)) for seed in seeds]
    project = project_of(tmp_path, [f"({PARAMETERS}) -> int: return {each}" for each in results])
    found = {each: project.odds(f"r{at}") for at, each in enumerate(results)}
    for result, odds in found.items():
        far = chances_by_rolling(result)
        missing = sum(abs(far.pop(each.value) - each.probability) for each in odds.outcomes)
        assert missing + sum(far.values()) == pytest.approx(odds.cut_off, abs=1e-9), result
    means = {result: odds.mean for result, odds in found.items()}
    given = {each: mean for each, mean in means.items() if mean is not None}
    assert given == {each: pytest.approx(mean_by_rolling(each), abs=1e-4) for each in given}
    assert len(given) > len(means) / 3


def test_what_surrounds_a_mean(isolated, tmp_path):
    # One such die shows 3 on average, and at most 5 where it is followed.
    expected = {
        "(roll: Wild) -> int: return twice(roll)": 6,
        "(roll: Wild) -> Fraction: return Fraction(roll, 2)": Fraction(3, 2),
        "(rolls: Annotated[list[Wild], Len(40, 40)]) -> int: return sum(rolls)": 120,
        "(roll: Annotated[int, Dice.of(2, 3, explodes=1), Ge(0), Le(12)]) -> int: return roll": 6,
        "(roll: Wild) -> int: return max(0, roll - 9)": Fraction(3, 3**3),
        "(a: Wild, b: Annotated[int, Dice(1, 2)]) -> int: return max(0, (a if b > 1 else 0) - 3)": 0.5,
        "(roll: Wild) -> int: return small(roll)": None,
        "(roll: Wild) -> Annotated[int, Le(6)]: return roll": None,
        "(roll: Wild) -> int | None: return roll if roll < 7 else None": None,
        "(roll: Wild) -> int:\n    require(roll < 7)\n    return roll": None,
        "(roll: Wild, idle: bool) -> int: return roll + (idle and roll > 6)": None,
        "(roll: Wild) -> int: return roll + (roll > 6 and reading(Five) is Five.TIRES)": None,
        "(roll: Wild) -> int:\n    if roll > 6: presume('pond:jumps.1/splash')\n    return roll": None,
        "(roll: Wild) -> int: return sum(range(roll))": None,
        "(roll: Wild) -> int:\n    while roll > 2: roll -= 2\n    return roll": None,
    }
    project = project_of(tmp_path, [*expected, "(roll: Wild) -> Shot: return Shot(roll, roll // 4)"])
    assert {each: project.odds(f"r{at}").mean for at, each in enumerate(expected)} == expected
    assert [project.odds(f"r{len(expected)}", of=each).mean for each in ("roll", "raises")] == [3, None]


def test_nothing_is_cut_off_where_further_explosions_change_nothing(isolated, tmp_path):
    expected = {
        "(roll: Wild) -> bool: return roll >= 4": 0,
        "(roll: Wild) -> bool: return roll >= 7": Fraction(1, 9),
        "(roll: Wild, spare: Wild) -> int: return roll": Fraction(1, 9),
        "(roll: Wild) -> bool: return roll >= 4 or 1 // (roll - 8) > 0": 0,
        "(roll: Wild) -> bool: return 1 // (roll - 8) > 0 or True": Fraction(1, 9),
        "(roll: Wild) -> bool: return roll > 6 and reading(Five) is Five.TIRES": Fraction(1, 9),
        "(roll: Wild, aim: Annotated[int, Dice(1, 2)]) -> bool:\n    base = 2 if aim > 1 else None\n"
        "    return base is not None and base**roll > 200": Fraction(1, 9),
    }
    project = project_of(tmp_path, expected)
    assert {each: project.odds(f"r{at}").cut_off for at, each in enumerate(expected)} == expected
    assert [each.probability for each in project.odds("r0").outcomes] == [Fraction(1, 3), Fraction(2, 3)]


def test_what_the_command_says(isolated, tmp_path, command, monkeypatch):
    pair, pool = "(roll: Wild) -> tuple[int, int]: return roll // 2, max(0, roll - 6)", "list[int], Len(0, 3)"
    project_of(tmp_path, [pair, f"(rolls: Annotated[{pool}]) -> int: return sum(rolls)"])
    monkeypatch.chdir(tmp_path)
    assert "No mean is given" in command("odds r0 --of 1").out
    assert "Mean: 1/3" in command("odds r0 --of 2").out
    assert "does not let these dice" in command("odds r1 rolls=2d6!").err
    assert "at least one side" in command("odds r1 rolls=2d0").err
