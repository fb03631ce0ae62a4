"""Gives the faces of dice with their weights, and finds the dice among a program's inputs."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, islice
from math import prod
from typing import Any

from aswritten.authoring.citations import passing
from aswritten.authoring.marks import Dice
from aswritten.authoring.readings import consulted
from aswritten.authoring.shapes import (
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    Shape,
    TupleShape,
    UnionShape,
    describe,
    has_dice,
    parts,
    walk,
)
from aswritten.authoring.unsupported import LimitError, UnsupportedError
from aswritten.terms.layout import decode, slots, width
from aswritten.terms.terms import Scalar, Term

MOST_SUMS = 100_000
MOST_ADDITIONS = 10_000_000


@lru_cache(maxsize=64)
def faces_of(dice: Dice) -> dict[int, int]:
    """Return each sum with the number of ways to roll it. Rolls that explode too often are left out."""
    if dice.highest > MOST_SUMS or dice.n * dice.highest * (dice.explodes + 1) > MOST_ADDITIONS:
        raise LimitError(
            f"{dice.n:,}D{dice.sides:,} has too many sums to work out.", "Roll fewer dice, or smaller ones."
        )
    run = dice.sides - bool(dice.explodes)
    ways = [1]
    for _ in range(dice.n):
        below = [0] * run + list(accumulate(ways + [0] * (run - 1)))
        plain = [high - low for low, high in zip(below, below[run:])]
        ways = [0] * (len(plain) + dice.explodes * dice.sides)
        for times in range(dice.explodes + 1):
            weight = dice.sides ** (dice.explodes - times)
            for at, each in enumerate(plain, times * dice.sides):
                ways[at] += each * weight
    return {total: each for total, each in enumerate(ways, dice.n) if each}


def faces_within(shape: IntShape) -> dict[int, int]:
    """Return the faces of a type's dice that lie within its bounds."""
    assert shape.dice
    faces, low, high = faces_of(shape.dice), shape.low, shape.high
    # Shared, since a pool can have a thousand large dice.
    if (low is None or low <= shape.dice.n) and (high is None or shape.dice.highest <= high):
        return faces
    if not (
        kept := {n: faces[n] for n in faces if (low is None or low <= n) and (high is None or n <= high)}
    ):
        raise UnsupportedError(
            f"No sum of {shape.dice.n}D{shape.dice.sides} lies within the bounds of its type.", "Widen them."
        )
    return kept


def uncut(dice: Dice) -> Fraction:
    """Return the chance that no die explodes more often than is followed."""
    return (1 - Fraction(bool(dice.explodes), dice.sides ** (dice.explodes + 1))) ** dice.n


def decided(shape: Shape, name: str, facts: Mapping[str, Any]) -> Shape:
    """Return a type that is marked `Dice.of`, with the dice and the length that these facts give it."""
    assert shape.decided
    readings, marks = list[Any](), list[Any]()
    listening, marking = consulted.set(readings), passing.set(marks)
    try:
        n, sides = shape.decided.amounts(facts)
        item = shape.item if isinstance(shape, SequenceShape) else shape
        if type(n) is not int:
            raise TypeError(f"the count is {n!r}")
        if isinstance(item, IntShape) and shape.decided.sides and n:
            item = replace(item, dice=Dice(n if item is shape else 1, sides, shape.decided.explodes))
    except Exception as error:
        raise UnsupportedError(
            f"`Dice.of` gives `{name}` no dice for these facts: {type(error).__name__}: {error}.",
            f"Let it give a count from 0, and sides from {1 + bool(shape.decided.explodes)}.",
        ) from None
    finally:
        consulted.reset(listening)
        passing.reset(marking)
    if readings or any(each.kind == "presume" for each in marks):
        raise UnsupportedError(
            f"The Dice.of of `{name}` turns on an open question or a presumption.",
            "Let it give the most dice that can be needed, and let the rule use those that count.",
        )
    fits = not isinstance(item, IntShape) or not (item.dice and sides) or item.holds(item.dice)
    if isinstance(shape, SequenceShape) and fits and shape.shortest <= n <= slots(shape):
        return replace(shape, item=item, shortest=n, longest=n, decided=None)
    if isinstance(item, IntShape) and item is not shape and isinstance(shape, IntShape) and fits:
        return replace(item, decided=None)
    # No dice add up to 0.
    if isinstance(shape, IntShape) and n == 0 and (shape.low or 0) <= 0 <= (shape.high or 0):
        return replace(shape, decided=None)
    dice = f"{n:,} dice" + f" of {sides} sides" * bool(sides)
    raise UnsupportedError(
        f"These facts give `{name}` {dice}, and it is {describe(shape)}.",
        "Widen its type, or change the facts.",
    )


class DiceToRoll(dict[Term, dict[int, int]]):
    """The faces of each die, less the rolls that are cut off."""

    def __init__(self) -> None:
        self.cut: dict[Term, Dice] = {}
        """Those that have such rolls."""

    @property
    def followed(self) -> Fraction:
        """The chance that none is cut off."""
        return prod(map(uncut, self.cut.values()), start=Fraction(1))


def dice_in(
    parameters: Mapping[str, Shape],
    inputs: Mapping[str, Sequence[Term]],
    known: Mapping[Term, Scalar] | None = None,
    facts: Mapping[str, Any] | None = None,
) -> DiceToRoll:
    """Return the faces of each die among the inputs that is not known. An absent one shows 0.

    The length of a pool, and whether an optional die is there, must be known. A `Dice.of` reads what is
    known, and `facts` for the rest. The length that it gives is returned as a one-faced die.
    """
    found = DiceToRoll()

    def value_of(term: Term) -> Any:
        return term.value if term.op == "const" else (known or {}).get(term)

    def fact(name: str) -> Any:
        if facts and name in facts:
            return facts[name]
        if name not in inputs or None in (values := list(map(value_of, inputs[name]))):
            raise UnsupportedError(
                f"`{name}` decides which dice are rolled, and is open.", "Give it one value."
            )
        return decode(parameters[name], values)

    def visit(declared: Shape, name: str, terms: Iterator[Term], present: bool | None) -> None:
        shape = declared
        if declared.decided and present:
            shape = decided(declared, name, {each: fact(each) for each in declared.decided.reads})
        if isinstance(shape, OptionalShape | SequenceShape | UnionShape):
            head, inner = value_of(term := next(terms)), parts(shape)
            if isinstance(shape, SequenceShape) and isinstance(declared, SequenceShape):
                inner = (shape.item,) * slots(declared)
                if head is None and shape is not declared:
                    found[term] = {(head := shape.shortest): 1}
            for at, part in enumerate(inner):
                there = None if head is None else head == at if isinstance(shape, UnionShape) else at < head
                visit(part, name, terms, False if there is False else present and there)
        elif isinstance(shape, RecordShape | TupleShape):
            for part in parts(shape):
                visit(part, name, terms, present)
        else:
            for term in [next(terms) for _ in range(width(shape))]:
                is_die = isinstance(shape, IntShape) and (shape.dice or declared.decided)
                if value_of(term) is None and (is_die or (present is False and parameters[name].decided)):
                    found[term] = _faces(shape, term, present)
                    if present and isinstance(shape, IntShape) and shape.dice and shape.dice.explodes:
                        found.cut[term] = shape.dice

    for name, terms in inputs.items():
        visit(parameters[name], name, iter(terms), True)
    return found


def _faces(shape: Shape, term: Term, present: bool | None) -> dict[int, int]:
    if present is None:
        raise UnsupportedError(
            f"It is open whether the die `{term.value}` is rolled.",
            "Give the pool a length with Len(3, 3), or with Dice.of.",
        )
    if not (present and isinstance(shape, IntShape) and shape.dice):
        return {0: 1}
    return faces_within(shape)


def deciding_dice(parameters: Mapping[str, Shape], inputs: Mapping[str, Sequence[Term]]) -> list[Term]:
    """Return the variables that `dice_in` must know: they decide which dice are rolled."""
    found: list[Term] = []

    def visit(shape: Shape, terms: Iterator[Term]) -> None:
        for name in shape.decided.reads if shape.decided else ():
            if has_dice(parameters[name]):
                raise UnsupportedError(
                    f"`{name}` decides which dice are rolled, and holds dice itself.",
                    "Roll the most dice that can be needed, and use those that count, as in `rolls[:hits]`.",
                )
            found.extend(inputs.get(name, ()))
        if not any(each.decided or getattr(each, "dice", None) for each in walk(shape)) or not parts(shape):
            deque(islice(terms, width(shape)), 0)
            return
        if isinstance(shape, OptionalShape | SequenceShape | UnionShape):
            head = next(terms)
            found.extend([] if shape.decided else [head])
        for part in [shape.item] * slots(shape) if isinstance(shape, SequenceShape) else parts(shape):
            visit(part, terms)

    for name, terms in inputs.items():
        visit(parameters[name], iter(terms))
    return [each for each in dict.fromkeys(found) if each.op == "var"]
