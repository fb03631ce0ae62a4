"""The odds of a battle of 30 against 30, as whole processes, beside Storm's exact engine."""

import json
import sys
from fractions import Fraction
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.dice_project import DICE, write_project
from benchmarks.harness import ASWRITTEN, Row, cost

SIZE = 30


def measure() -> list[Row]:
    with TemporaryDirectory() as folder:
        root = write_project(Path(folder), battle=(DICE / "battle.py").read_text("utf-8"))
        words = ["odds", "battle", f"attackers={SIZE}", f"defenders={SIZE}", "--of", "defenders", "--json"]
        ours = cost([*ASWRITTEN, *words], cwd=root)
    storm = cost([sys.executable, DICE / "with_storm.py", str(SIZE)])
    won = next(each["probability"] for each in json.loads(ours.output)["outcomes"] if each["value"] == 0)
    if Fraction(won) != Fraction(storm.output.split()[-1]):
        raise RuntimeError(f"aswritten finds {won}, and Storm {storm.output}")
    return [
        Row(f"Odds of a battle of {SIZE} against {SIZE}, beside Storm", ours.seconds, storm.seconds, "s", inf)
    ]
