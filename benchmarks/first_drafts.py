"""Ten games that were written with no regard to the subset, proved by aswritten and by CrossHair."""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from aswritten.authoring.declarations import Claim, declared_in
from aswritten.authoring.shapes import (
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TupleShape,
    UnionShape,
    parts,
)
from benchmarks.harness import ASWRITTEN, ROOT, Row, cost

GAMES = ROOT / "tests/compiler/first_drafts/games"
SECONDS_A_CLAIM = 7
_HEAD = """
from typing import get_type_hints
from aswritten.authoring.premises import UnmetPremiseError
import {game} as game
"""
_CONTRACT = """
HINTS = get_type_hints(game.{name})
def {name}({parameters}) -> bool:
    '''
    pre: {bounds}
    post: _
    '''
    try:
        return bool(game.{name}({arguments}))
    except UnmetPremiseError:
        return True
"""
_VERDICTS = {"Confirmed over all paths": "proved", "error: false when": "refuted"}


def measure(only: Sequence[str] = ()) -> Iterator[Row]:
    expected = json.loads((GAMES / "expected.json").read_text())
    sys.path.insert(0, str(GAMES))
    ours = theirs = 0
    our_seconds = their_seconds = 0.0
    files = only or list(expected)
    with tempfile.TemporaryDirectory() as name:
        variables = {"ASWRITTEN_CACHE": f"{name}/cache", "PYTHONPATH": str(GAMES)}
        for file in files:
            proved = cost(
                [*ASWRITTEN, "prove", GAMES / file, "--json"],
                cwd=Path(name),
                variables=variables,
                repeat=1,
                exit_code=1,
            )
            claims = json.loads(proved.output)["claims"]
            ours += sum(expected[file].get(each["name"]) == each["status"] for each in claims)
            our_seconds += proved.seconds
            for claim, verdict in expected[file].items():
                (contract := Path(name, "contract.py")).write_text(_contract(Path(file).stem, claim))
                command = [
                    "-m",
                    "crosshair",
                    "check",
                    "--report_all",
                    f"--per_condition_timeout={SECONDS_A_CLAIM}",
                ]
                checked = cost(
                    [sys.executable, *command, contract], variables=variables, repeat=1, exit_code=None
                )
                theirs += any(
                    words in checked.output for words, means in _VERDICTS.items() if means == verdict
                )
                their_seconds += checked.seconds
    total = sum(len(expected[file]) for file in files)
    what = f"{total} claims of first drafts"
    yield Row(
        f"{what}: those that CrossHair decides at {SECONDS_A_CLAIM} s a claim, against ours",
        theirs,
        ours,
        "",
        1,
    )
    yield Row(f"{what}, cold, against CrossHair", our_seconds, their_seconds, "s", 1)


def _contract(game: str, name: str) -> str:
    """Return a claim as a contract. CrossHair ignores `Annotated`, so the bounds stand as a precondition."""
    (claim,) = (
        each
        for each in declared_in(import_module(game))
        if isinstance(each, Claim) and each.short_name == name
    )
    shapes = claim.signature.parameters
    return _HEAD.format(game=game) + _CONTRACT.format(
        name=name,
        parameters=", ".join(f"{each}: HINTS[{each!r}]" for each in shapes),
        arguments=", ".join(shapes),
        bounds=_all(_bounds(shape, each) for each, shape in shapes.items()),
    )


def _all(conditions: Iterator[str]) -> str:
    return " and ".join(each for each in conditions if each != "True") or "True"


def _between(low: int | None, value: str, high: int | None) -> str:
    ends = ("True" if low is None else f"{low} <= {value}", "True" if high is None else f"{value} <= {high}")
    return _all(iter(ends))


def _bounds(shape: Shape, value: str) -> str:
    match shape:
        case IntShape():
            return _between(shape.low, value, shape.high)
        case OptionalShape():
            return f"({value} is None or {_bounds(shape.inner, value)})"
        case TupleShape():
            return _all(_bounds(part, f"{value}[{at}]") for at, part in enumerate(shape.items))
        case RecordShape(keys=None):
            access = "{}[{!r}]" if shape.is_dict else "{}.{}"
            return _all(_bounds(part, access.format(value, name)) for name, part in shape.fields)
        case RecordShape():
            return f"all({_bounds(parts(shape)[0], 'entry')} for entry in {value}.values())"
        case SequenceShape() | SetShape():
            size = _between(shape.shortest, f"len({value})", shape.longest)
            return f"{size} and all({_bounds(shape.item, 'item')} for item in {value})"
        case UnionShape():
            records = (each for each in shape.options if isinstance(each, RecordShape))
            return _all(
                f"(not isinstance({value}, game.{each.cls.__name__}) or {_bounds(each, value)})"
                for each in records
            )
    return "True"
