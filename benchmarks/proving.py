"""`prove` against CrossHair and hand-written Z3, at ten times the size, after an edit, and against 0.1.0."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.harness import ASWRITTEN, ROOT, Cost, Row, cost

CLAIMS = ROOT / "tests/prover/claims"
FIRST_RELEASE = "bfa4e0e"
RULE = """
@rule()
def rule{n}(strength: Stat, cover: bool, rolls: Pool) -> Annotated[int, Interval(ge=0, le={n} + 4)]:
    needed = 4 + cover - (strength > {n} % 10)
    hits = sum(roll >= needed for roll in rolls)
    return hits + {n} - min(strength, {n}) if hits > strength else len(rolls) - hits
"""
HEAD = """
from typing import Annotated
from annotated_types import Interval, MaxLen
from aswritten import rule
Stat = Annotated[int, Interval(ge=1, le=10)]
Pool = Annotated[tuple[Annotated[int, Interval(ge=1, le=6)], ...], MaxLen(4)]
"""


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _against_peers(folder)
        yield from _at_ten_times_the_size(folder)
        yield _after_an_edit(folder)
        yield _against_the_first_release(folder)


def _cold(folder: Path, *words: str | Path, repeat: int = 3, exit_code: int = 0) -> Cost:
    return cost(
        [*ASWRITTEN, "prove", *words],
        cwd=folder,
        variables={"ASWRITTEN_CACHE": str(folder / "cache")},
        before=partial(shutil.rmtree, folder / "cache", ignore_errors=True),
        repeat=repeat,
        exit_code=exit_code,
    )


def _against_peers(folder: Path) -> Iterator[Row]:
    expected = json.loads((CLAIMS / "expected.json").read_text())["speed.py"]
    ours = _cold(folder, shutil.copy(CLAIMS / "speed.py", folder), "--json", repeat=7, exit_code=1)
    by_hand = cost([sys.executable, ROOT / "benchmarks/by_hand.py"], repeat=7)
    assert {each["name"]: each["status"] for each in json.loads(ours.output)["claims"]} == expected
    assert dict(line.split() for line in by_hand.output.splitlines()) == expected
    yield Row("Six claims, against Z3 by hand", ours.seconds, by_hand.seconds, "s", 3)

    command = [sys.executable, "-m", "crosshair", "check", "--report_all", "--per_condition_timeout=45"]
    paths = {"PYTHONPATH": str(ROOT / "tests")}
    theirs = cost([*command, ROOT / "benchmarks/crosshair_claims.py"], variables=paths, repeat=1, exit_code=1)
    decided = theirs.output.count("Confirmed over all paths") + theirs.output.count("error: false when")
    yield Row(
        f"Six claims, against CrossHair, which decided {decided}", ours.seconds, theirs.seconds, "s", 0.01
    )


def _at_ten_times_the_size(folder: Path) -> Iterator[Row]:
    def proving(size: int) -> Cost:
        (folder / "many.py").write_text(HEAD + "".join(RULE.format(n=n) for n in range(size)))
        return _cold(folder, "many.py")

    few, many = proving(200), proving(2_000)
    yield Row("2,000 rules against 200", many.seconds, few.seconds, "s", 12)
    yield Row("2,000 rules against 200, peak memory", many.megabytes, few.megabytes, "MB", 4)


def _after_an_edit(folder: Path) -> Row:
    for part in ("specs", "rules", "proofs"):
        shutil.copytree(ROOT / part, folder / part)
    file = folder / "rules/assault/weapons.py"
    original, factors = file.read_text("utf-8"), count(3)
    assert original.count("2 * strength") == 1

    def edit() -> None:
        # Each run gets a rule with a new meaning, which no cache has seen.
        file.write_text(original.replace("2 * strength", f"{next(factors)} * strength"), "utf-8")

    cold = _cold(folder)
    warm = cost(
        [*ASWRITTEN, "prove"], cwd=folder, variables={"ASWRITTEN_CACHE": str(folder / "cache")}, before=edit
    )
    return Row("The five books after an edit to one rule, against cold", warm.seconds, cold.seconds, "s", 0.2)


def _against_the_first_release(folder: Path) -> Row:
    """Each toolkit proves its own five books. Those of the first release have no procedures."""
    old = folder / FIRST_RELEASE
    old.mkdir()
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x"], cwd=old, input=archive.stdout, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", old / "src"], check=True)

    def cold(root: Path) -> Cost:
        return cost(
            [*ASWRITTEN, "prove"],
            cwd=root,
            variables={"ASWRITTEN_CACHE": str(folder / "cache"), "PYTHONPATH": str(root / "src")},
            before=partial(shutil.rmtree, folder / "cache", ignore_errors=True),
            repeat=1,
        )

    # In turns, so that a slow moment of the machine slows both.
    ours, theirs = zip(*((cold(ROOT).seconds, cold(old).seconds) for _ in range(5)))
    return Row(f"The five books, cold, against {FIRST_RELEASE}", median(ours), median(theirs), "s", 1.5)
