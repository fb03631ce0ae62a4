"""How large a function may be. Work is counted, not timed, so a verdict repeats on any machine."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from aswritten.authoring.unsupported import LimitError

MOST_ITEMS = 1_000
MOST_SCALARS = 5_000
MOST_OPERATIONS = 1_000_000
MOST_OPERATIONS_RUN = 20_000_000
"""With each repeated call counted again, as CPython will run it in a replay."""
MOST_NESTED_CALLS = 64
MOST_BITS = 4_096
HIGHEST_POWER = 64
MOST_TURNS = 100
"""Of a `while` whose end depends on the facts."""
MOST_LOOP_OPERATIONS = 300_000
MOST_QUESTIONS = 500
"""To the solver, about whether a loop or a recursion goes on."""
FINEST_FLOAT, LARGEST_FLOAT = 2**16, 2**36
"""Each multiple of 1 / FINEST_FLOAT up to LARGEST_FLOAT is a float."""

_SIMPLIFY = "Shorten its loops and tuples, or give like things one entry with a count."


class Meter:
    def __init__(self) -> None:
        self.can_hold: Callable[[Sequence[Any]], bool] | None = None
        """Tells whether terms can be true together, and so how far to unroll. The solver puts it here."""
        self.running = False
        self.done = 0
        self.reused = 0

    @contextmanager
    def counting(self) -> Iterator[None]:
        self.running, self.done, self.reused = True, 0, 0
        try:
            yield
        finally:
            self.running = False

    def count(self) -> None:
        self.done += 1
        if self.done > MOST_OPERATIONS and self.running:
            raise LimitError(f"This unfolds past the limit of {MOST_OPERATIONS:,} operations.", _SIMPLIFY)

    def count_reused(self, operations: int) -> None:
        self.reused += operations
        if self.reused > MOST_OPERATIONS_RUN:
            raise LimitError(
                f"Its calls multiply past the limit of {MOST_OPERATIONS_RUN:,} operations.",
                "Call each helper once and keep its result in a variable.",
            )


meter = Meter()


def need_few_items(count: int, what: str) -> None:
    if count > MOST_ITEMS:
        raise LimitError(f"{what} can reach {count:,}, past the limit of {MOST_ITEMS:,}.", _SIMPLIFY)
