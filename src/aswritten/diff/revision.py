"""What `diff` needs to know of one revision. A process loads one project, so the earlier one gets its own."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, cast

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.diff.equivalence import Outcome, Readings, Version, outcome_of, readings_of, version_of
from aswritten.problems import Problem, refusal
from aswritten.project.code import load_code
from aswritten.prover.decide import prove

T = TypeVar("T")


@dataclass
class Survey:
    """Each mapping is by full name."""

    problems: list[Problem]
    questions: dict[str, Readings] = field(default_factory=dict)
    versions: dict[str, Version | str] = field(default_factory=dict)
    """Of each rule; or why it has none."""
    cites: dict[str, tuple[str, ...]] = field(default_factory=dict)
    reaches: dict[str, list[str]] = field(default_factory=dict)
    statuses: dict[str, str] = field(default_factory=dict)
    """Of each rule and claim."""
    summaries: dict[str, str] = field(default_factory=dict)
    """Of each claim."""


def survey(root: Path, only: Sequence[str], picked: Mapping[str, str], cache: Path) -> Survey:
    code = load_code(root, only)
    if code.problems:
        return Survey(code.problems)
    found = Survey([], readings_of(code, picked))
    for name, rule in code.rules.items():
        found.cites[name] = rule.cites
        try:
            found.versions[name] = (
                f"It is marked unproved: {rule.unproved}" if rule.unproved else version_of(rule)
            )
        except UnsupportedError as error:
            found.versions[name] = error.construct
    for verdict in prove(list(code.checked.values()), cache=cache):
        found.statuses[verdict.subject.name] = verdict.status
        found.reaches[verdict.subject.name] = [each.name for each in verdict.reaches]
    found.summaries = {name: claim.summary for name, claim in code.claims.items()}
    return found


def outcomes(
    root: Path, only: Sequence[str], situations: Mapping[str, tuple[dict[str, Any], dict[str, str]]]
) -> dict[str, Outcome]:
    """What each rule makes of its facts and readings."""
    code = load_code(root, only)
    return {name: outcome_of(code.rules[name], *situation, code) for name, situation in situations.items()}


def in_own_process(function: Callable[..., T], root: Path, *arguments: object) -> T:
    with TemporaryDirectory(prefix="aswritten-") as folder:
        parcel = Path(folder, "parcel")
        parcel.write_bytes(pickle.dumps((function, root, *arguments)))
        command = [sys.executable, "-P", "-c", f"import {__name__} as own; own.serve()", str(parcel)]
        done = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode or not parcel.with_suffix(".done").exists():
            cause = (
                done.stderr.decode(errors="replace").strip().splitlines() or ["It ended without a word."]
            )[-1]
            raise refusal(
                f"The rules of that revision cannot be run. {cause}", "Compare with another revision."
            )
        return cast(T, pickle.loads(parcel.with_suffix(".done").read_bytes()))


def serve() -> None:
    parcel = Path(sys.argv[1])
    function, *arguments = pickle.loads(parcel.read_bytes())
    parcel.with_suffix(".done").write_bytes(pickle.dumps(function(*arguments)))
