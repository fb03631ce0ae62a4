"""Rolls a pool without regard to its order: face by face, or from one end of its sorted order.

A pool is several independent tables with equal rows, which feed the same folds in the same way and nothing
else. So no order of them can matter. Either way to roll it is a series of draws. Each draw takes a small
state to the next, gives some operands, and has the number of rolls that it stands for as its weight.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from math import comb
from typing import Any, NamedTuple

from aswritten.dice.nodes import Node

Row = tuple[Any, ...]
Rows = Mapping[Row, int]


class Draw(NamedTuple):
    gives: list[Node]
    """The folds that each get an operand, and the positions of a sort that get their value."""
    moves: Callable[[Any], Iterator[tuple[Row, int]]]
    """From a state, each row of the next state and what is given, with its weight. The first state is 0."""


def by_faces(size: int, folds: Sequence[Node], rows: Rows) -> list[Draw] | None:
    """Draw how many dice show each face. That pays where several folds each look at one face alone."""
    idle = [_idle(fold.op, column) for fold, column in zip(folds, zip(*rows))]
    touched = {row: [at for at, value in enumerate(row) if value != idle[at]] for row in rows}
    counts = [sum(at in each for each in touched.values()) for at in range(len(folds))]
    if counts.count(1) < 3:
        return None
    faces = [row for row in rows if touched[row]]
    faces.sort(key=lambda row: min((counts[at] > 1, at) for at in touched[row]))
    blank = sum(weight for row, weight in rows.items() if not touched[row])

    def moves(face: Row, columns: Sequence[int], used: int) -> Iterator[tuple[Row, int]]:
        left = size - used
        for n in range(left + 1):
            values = (_repeated(folds[at].op, face[at], n) if n else idle[at] for at in columns)
            rest = blank ** (left - n) if face is faces[-1] else 1
            if rest:
                yield (used + n, *values), comb(left, n) * rows[face] ** n * rest

    touched[faces[0]] += [at for at, count in enumerate(counts) if not count]
    return [Draw([folds[at] for at in touched[face]], partial(moves, face, touched[face])) for face in faces]


def _repeated(op: str, value: Any, times: int) -> Any:
    return value * times if op in ("sum", "sort") else value


def _idle(op: str, column: Sequence[Any]) -> Any:
    """Return an operand that does not change a fold of one or more of these values."""
    if op in ("sum", "sort"):
        return 0 if op == "sum" else ()
    return min(column) if op in ("or", "max") else max(column)


def by_positions(
    size: int, folds: Sequence[Node], rows: Rows, sort: Node, read: Sequence[Node]
) -> list[Draw]:
    """Draw the dice in sorted order, only as far as they are `read` if no other fold needs them.

    The state is the face that was drawn last, and how many more dice show it.
    """
    column = folds.index(sort)
    columns = list(zip(*rows))
    others = [at for at in range(len(folds)) if at != column and len(set(columns[at])) > 1]
    steady = [at for at in range(len(folds)) if at != column and at not in others]
    positions = {node.value: node for node in read}
    from_top, from_bottom = size - min(positions), max(positions) + 1
    falling = from_top < from_bottom or (from_top == from_bottom and 2 * read[0].value >= size)
    length = size if others else min(from_top, from_bottom)
    faces = sorted(rows, key=lambda row: row[column], reverse=falling)
    later = list(accumulate((rows[row] for row in faces[:0:-1]), initial=0))[::-1]

    def moves(done: int, is_read: bool, state: Any) -> Iterator[tuple[Row, int]]:
        def row(face: int, more: int) -> Row:
            return (face, more), *(faces[face][at] for at in others), *faces[face][column] * is_read

        last, more = state or (-1, 0)
        if more:
            yield row(last, more - 1), 1
            return
        left, wanted = size - done, length - done
        for face in range(last + 1, len(faces)):
            weight, rest = rows[faces[face]], later[face]
            ways = [comb(left, n) * weight**n for n in range(wanted)]
            for n in range(1, wanted) if rest else ():
                yield row(face, n - 1), ways[n]
            # All the rolls in which this face fills the positions that are left to draw.
            fewer = sum(each * rest ** (left - n) for n, each in enumerate(ways))
            yield row(face, wanted - 1), (weight + rest) ** left - fewer

    draws = []
    for done in range(length):
        node = positions.get(size - 1 - done if falling else done)
        gives = [folds[at] for at in others] + ([node] if node else [])
        draws.append(Draw(gives, partial(moves, done, bool(node))))
    # What is the same for each face, such as a check that cannot fail, is given at once.
    given = tuple(_repeated(folds[at].op, columns[at][0], size) for at in steady)
    return [Draw([folds[at] for at in steady], lambda state: iter([((state, *given), 1)])), *draws]
