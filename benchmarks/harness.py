"""Measures whole processes. Each benchmark module has `measure() -> list[Row]`."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
ASWRITTEN = (sys.executable, "-m", "aswritten")
_LAUNCHER = Path(__file__).with_name("launcher.py")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak resident memory of the largest process."""
    output: str
    cpu_seconds: float


@dataclass(frozen=True)
class Row:
    what: str
    measured: float
    against: float
    unit: str
    at_most: float
    """The target for measured / against."""

    @property
    def ratio(self) -> float:
        return self.measured / self.against


def cost(
    command: Sequence[str | Path],
    *,
    cwd: Path = ROOT,
    variables: Mapping[str, str] | None = None,
    before: Callable[[], object] | None = None,
    repeat: int = 3,
    exit_code: int | None = 0,
) -> Cost:
    """The median of several runs. `before` prepares each, off the clock. None admits any exit code."""
    runs = []
    for _ in range(repeat):
        if before:
            before()
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as report:
            subprocess.run(
                [sys.executable, "-S", _LAUNCHER, str(report.fileno()), *command],
                cwd=cwd,
                env={**os.environ, **(variables or {})},
                stdout=output,
                stderr=output,
                pass_fds=[report.fileno()],
                check=True,
            )
            output.seek(0)
            report.seek(0)
            seconds, megabytes, cpu_seconds, code = map(float, report.read().split())
            runs.append(Cost(seconds, megabytes, output.read(), cpu_seconds))
        if exit_code not in (None, code):
            raise RuntimeError(f"{command} exited with {code:.0f}:\n{runs[-1].output}")
    return Cost(
        statistics.median(run.seconds for run in runs),
        statistics.median(run.megabytes for run in runs),
        runs[-1].output,
        statistics.median(run.cpu_seconds for run in runs),
    )
