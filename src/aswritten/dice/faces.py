"""Gives the faces of dice with their weights, and finds the dice among a program's inputs."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from aswritten.authoring.marks import Dice
from aswritten.authoring.shapes import (
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    Shape,
    TupleShape,
    UnionShape,
    parts,
)
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.terms.layout import slots, width
from aswritten.terms.terms import Scalar, Term

MOST_FACES = 100_000
MOST_SUMMED = 1_000


@lru_cache(maxsize=64)
def faces_of(dice: Dice) -> dict[int, int]:
    """Return each sum with the number of ways to roll it."""
    if dice.n > MOST_SUMMED or dice.n * (dice.sides - 1) >= MOST_FACES or dice.n**2 * dice.sides > 2e7:
        raise LimitError(f"{dice.n:,} dice of {dice.sides:,} sides have too many sums.", "Roll fewer.")
    ways = [1]
    for _ in range(dice.n):
        below = [0] * dice.sides + list(accumulate(ways + [0] * (dice.sides - 1)))
        ways = [high - low for low, high in zip(below, below[dice.sides :])]
    return dict(enumerate(ways, dice.n))


def dice_in(
    parameters: Mapping[str, Shape],
    inputs: Mapping[str, Sequence[Term]],
    known: Mapping[Term, Scalar] | None = None,
) -> dict[Term, dict[int, int]]:
    """Return the faces of each die among the inputs that is not known. An absent one shows 0.

    The length of a pool, and whether an optional die is there, must be known.
    """
    found: dict[Term, dict[int, int]] = {}

    def value_of(term: Term) -> Scalar | None:
        return term.value if term.op == "const" else (known or {}).get(term)

    def visit(shape: Shape, terms: Iterator[Term], present: bool | None) -> None:
        if isinstance(shape, OptionalShape | SequenceShape | UnionShape):
            head = value_of(next(terms))
            inner = [shape.item] * slots(shape) if isinstance(shape, SequenceShape) else parts(shape)
            for at, part in enumerate(inner):
                there = None if head is None else head == at if isinstance(shape, UnionShape) else at < head
                visit(part, terms, False if there is False else present and there)
        elif isinstance(shape, RecordShape | TupleShape):
            for part in parts(shape):
                visit(part, terms, present)
        else:
            for term in [next(terms) for _ in range(width(shape))]:
                if isinstance(shape, IntShape) and shape.dice and value_of(term) is None:
                    if present is None:
                        raise UnsupportedError(
                            f"It is open whether the die `{term.value}` is rolled.",
                            "Give the pool a fixed length, as with Len(3, 3).",
                        )
                    found[term] = faces_within(shape, shape.dice) if present else {0: 1}

    for name, terms in inputs.items():
        visit(parameters[name], iter(terms), True)
    return found


def faces_within(shape: IntShape, dice: Dice) -> dict[int, int]:
    """Return the faces that lie within the bounds of a type."""
    faces, low, high = faces_of(dice), shape.low, shape.high
    return {n: ways for n, ways in faces.items() if (low is None or low <= n) and (high is None or n <= high)}
