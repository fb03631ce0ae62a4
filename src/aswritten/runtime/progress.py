"""Shows how far a long job has come, on one line of the terminal that is erased when the job ends."""

import os
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_INTERVAL = 0.1
_BAR = 20
_ERASE = "\r\x1b[K"


@contextmanager
def progress(label: str | None, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show the label while the block runs, and yield a function that takes the number of steps done.

    Nothing is shown without a label, or unless standard error is a terminal. Jobs may nest.
    """
    if label is None or total == 0 or not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield lambda done: None
        return
    start, due = time.monotonic(), 0.0

    def advance(done: int) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + _INTERVAL
            _draw(_line(label, done, total, now - start))

    try:
        advance(0)
        yield advance
    finally:
        _draw("")


def tracked(items: Collection[T], label: str) -> Iterator[T]:
    """Yield the items, and show how many of them are done."""
    with progress(label, len(items)) as advance:
        for done, item in enumerate(items):
            advance(done)
            yield item


def _line(label: str, done: int, total: int | None, seconds: float) -> str:
    if total:
        count = f"[{'#' * (_BAR * min(done, total) // total):{_BAR}}] {done:,}/{total:,}"
    else:
        count = f"{done:,}" if done else "..."
    return f"{''.join(filter(str.isprintable, label))} {count}" + (f" {seconds:.0f} s" * (seconds >= 1))


def _draw(line: str) -> None:
    # A line that wraps could not be erased.
    width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
    sys.stderr.write(_ERASE + line[: width - 1])
    sys.stderr.flush()
