"""`odds` against icepool, as whole processes, and 400 attacks against 40. The fractions must agree."""

import json
import re
import sys
from fractions import Fraction
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.dice_project import DICE, write_project
from benchmarks.harness import ASWRITTEN, Cost, Row, cost

_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}
_TURNS = 5
_TWINS = {
    "pools": "with_icepool",
    "mechanics": "with_icepool",
    "games": "games_with_icepool",
    "more_games": "more_games_with_icepool",
}


def measure() -> list[Row]:
    times = {module: _against_icepool(module) for module in _TWINS}
    ratios = {
        module: sorted(ours / theirs for ours, theirs in each.values()) for module, each in times.items()
    }
    pools = ratios.pop("pools")
    return [
        *(Row(f"`odds {name}`, against icepool", *pair, "CPU s", 5) for name, pair in times["pools"].items()),
        Row("Six pools: the median ratio", median(pools), 1, "×", 1.5),
        Row("Six pools: the best ratio", pools[0], 1, "×", 1),
        *(
            Row(f"`{it}.py`: without an exact answer", 14 - len(ratios[it]), 14, "rules", 1 / 14)
            for it in ratios
        ),
        *(Row(f"`{it}.py`: the median ratio", median(ratios[it]), 1, "×", 3) for it in ratios),
        *_volleys(),
    ]


def _odds(root: Path, name: str, repeat: int = 1) -> Cost:
    command = [*ASWRITTEN, "odds", name, "--json"]
    return cost(command, cwd=root, variables=_BYTECODE, repeat=repeat, exit_code=None)


def _against_icepool(module: str) -> dict[str, tuple[float, float]]:
    """The CPU time of both, for each rule that `odds` answers."""
    source, times = (DICE / f"{module}.py").read_text("utf-8"), {}
    with TemporaryDirectory() as folder:
        root = write_project(Path(folder), **{module: source})
        for name in re.findall(r"@rule\(\)\ndef (\w+)", source):
            twin = [sys.executable, DICE / f"{_TWINS[module]}.py", name]
            if (
                outcomes := json.JSONDecoder().raw_decode(_odds(root, name).output)[0].get("outcomes")
            ) is None:
                print(f"`odds {name}` is refused.", file=sys.stderr)
                continue
            # In turns, so that a busy moment slows both.
            runs = [(_odds(root, name), cost(twin, variables=_BYTECODE, repeat=1)) for _ in range(_TURNS)]
            ours = _chances((each["value"], each["probability"]) for each in outcomes)
            assert ours == _chances(json.loads(runs[0][1].output)), f"icepool disagrees on {name}"
            times[name] = tuple(median(each.cpu_seconds for each in side) for side in zip(*runs))
    return times


def _chances(pairs):
    def key(value):
        value = list(value.values()) if isinstance(value, dict) else value
        return tuple(value) if isinstance(value, list) else value

    return {key(value): Fraction(chance) for value, chance in pairs if Fraction(chance)}


def _volleys() -> list[Row]:
    source, costs = (DICE / "pools.py").read_text("utf-8"), []
    for size in (400, 40):
        with TemporaryDirectory() as folder:
            root = write_project(Path(folder), pools=source.replace("Len(40, 40)", f"Len({size}, {size})"))
            costs.append(_odds(root, "volley_kills", repeat=3))
            assert len(json.loads(costs[-1].output)["dice"]) == 4 * size
    return [
        Row("400 attacks against 40", costs[0].cpu_seconds, costs[1].cpu_seconds, "CPU s", 150),
        Row("400 attacks, against the limit", costs[0].megabytes, 500, "MB", 1),
    ]
