"""The mean counts the rolls that are cut off, or there is none."""

from fractions import Fraction
from random import Random

import pytest
from play.race import make_race

import aswritten
from random_programs.exploding import PARAMETERS, mean_by_rolling, write_result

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
    means = {each: project.odds(f"r{at}").mean for at, each in enumerate(results)}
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
