"""A game with a table of 300 units: a witness, `ask` against the first release, and what `mutate` tries."""

import json
import runpy
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from aswritten.mutate.affected_code import Mentions
from aswritten.mutate.mutants import mutants_of
from aswritten.mutate.sample_tables import sampled
from benchmarks.army_game import write_game
from benchmarks.harness import ASWRITTEN, ROOT, Row, cost

RELEASE = "bfa4e0e"
_ASK = (*ASWRITTEN, "ask", "is_legal", "limit=500", "--json")


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["git", "archive", "-o", folder / "old.tar", RELEASE, "src"], cwd=ROOT, check=True)
        subprocess.run(["tar", "xf", "old.tar"], cwd=folder, check=True)
        from_csv = write_game(folder / "csv", 300, as_constants=False)
        written = write_game(folder / "constants", 300, as_constants=True)
        for game in (from_csv, written):
            claims = json.loads(cost([*ASWRITTEN, "prove", "--json"], cwd=game, repeat=1).output)["claims"]
            assert {each["status"] for each in claims} == {"proved"}
        now = cost(_ASK, cwd=from_csv)
        before = cost(_ASK, cwd=from_csv, variables={"PYTHONPATH": str(folder / "src")}, repeat=1)
        assert json.loads(now.output)["missing"] == json.loads(before.output)["missing"] == ["army"]
        yield Row(
            f"`ask` with no army list, on 300 units, against {RELEASE}", now.seconds, before.seconds, "s", 0.1
        )
        yield _mutants(written)


def _mutants(game: Path) -> Row:
    file = game / "rules/army/units.py"
    source = file.read_text("utf-8")
    every = mutants_of(file, source, runpy.run_path(str(file)))
    tried, _ = sampled(every, Mentions({file: source}).by_file)
    return Row(
        "Mutants of that table's constants that `mutate` tries, against all", len(tried), len(every), "", 0.1
    )
