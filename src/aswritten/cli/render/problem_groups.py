"""Keeps a long list of problems readable: it says what to do first, and shortens what repeats."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from aswritten.cli.terminal import print_line, print_problems
from aswritten.problems import Problem

_FEW = 8
"""So many problems are simply listed."""
_SAMPLES = 3
_MOST_TASKS = 5
_PARTICULARS = re.compile(r'`[^`]*`|"[^"]*"|\S*[\w][:./]\w\S*|\d+')


def print_tasks(problems: Sequence[Problem], failed_proofs: int, root: Path) -> None:
    """List what to do. Faults in files come first, since they may be the cause of the rest."""
    if len(problems) + failed_proofs <= _FEW:
        return
    counts = Counter(
        (each.warning, bool(each.task), each.task or _correcting(each, root)) for each in problems
    )
    tasks = [
        ((warning, 2 * named), f"{task} ({count:,} {'warning' if warning else 'error'}{'s' * (count > 1)})")
        for (warning, named, task), count in counts.items()
    ]
    if failed_proofs:
        tasks.append(((False, 1), f"Correct the rules and claims that fail ({failed_proofs:,})"))
    print_line("What to do next:", "bold")
    for number, (_, task) in enumerate(sorted(tasks, key=lambda each: each[0])[:_MOST_TASKS], 1):
        print_line(f"  {number}. {task}")
    print_line()


def _correcting(problem: Problem, root: Path) -> str:
    return f"Correct {problem.place.path_from(root)}" if problem.place else problem.remedy


def print_grouped(
    problems: Sequence[Problem], root: Path, *, more: str = "check --verbose", stream: TextIO | None = None
) -> None:
    """Print problems of one kind together, and only the first few where there are many."""
    groups: dict[object, list[Problem]] = {}
    for each in problems:
        groups.setdefault((each.warning, each.task or _PARTICULARS.sub("", each.remedy)), []).append(each)
    for group in groups.values():
        print_problems(group[:_SAMPLES] if len(group) > _FEW else group, root, stream)
        if len(group) > _FEW:
            rest = f"... and {len(group) - _SAMPLES:,} more like these. `{more}` lists them all.\n"
            print_line(rest, "bold", stream)
