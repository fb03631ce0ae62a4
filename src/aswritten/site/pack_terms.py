"""Writes a rule's terms as a script. Large ones are recoded to compress well, for static/engine/unpack.js."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from aswritten.site.assets import data_script, joined

_LARGE = 800
_NEAR = 9


def terms_script(program: dict[str, Any]) -> bytes:
    if len(program["nodes"]) < _LARGE:
        return data_script("program", program)
    return data_script("program", packed(program)) + joined(["engine/unpack.js"])


def packed(program: dict[str, Any]) -> dict[str, Any]:
    """A loop repeats its terms over other operands. Counted by how lately each was used, they look alike.

    A negative code is a distance. Any other is a node's number, except in `and` and `or`, whose operands
    may change places: there it is a rank among their recent operands, less the rank before it.
    """
    nodes, recent = list[object](), list[int]()
    for at, (op, *operands) in enumerate(_nested(program["nodes"])):
        if op in ("const", "var"):
            nodes.append([op, *operands])
            continue
        if op not in ("and", "or"):
            nodes.append(_text(op, [each - at if at - each <= _NEAR else each for each in operands]))
            continue
        own = set(operands)
        ranks = [rank for rank, each in enumerate(recent) if each in own]
        new = sorted(own.difference(recent))
        nodes.append(_text(op, [*(b - a for a, b in pairwise([0, *ranks])), *(each - at for each in new)]))
        recent = list(dict.fromkeys([*(recent[rank] for rank in ranks), *new, *recent]))
    guards = [0, *(guard for _, guard in program["paragraphs"])]
    paragraphs = [[id, guard - before] for (id, guard), before in zip(program["paragraphs"], guards)]
    return {**program, "nodes": nodes, "paragraphs": paragraphs}


def _nested(nodes: list[Any]) -> Iterator[list[Any]]:
    """Lets each `and` and `or` name the largest earlier one whose operands it has too, in their place."""
    earlier: dict[tuple[str, int], list[tuple[int, set[int]]]] = defaultdict(list)
    for at, (op, *operands) in enumerate(nodes):
        if op in ("and", "or"):
            own = set(operands)
            within = (it for each in own for it in earlier[op, each] if it[1] < own)
            inner, shared = max(within, key=lambda each: (len(each[1]), each[0]), default=(None, own))
            earlier[op, max(own)].append((at, own))
            operands = operands if inner is None else [inner, *(own - shared)]
        yield [op, *operands]


def _text(op: str, codes: list[int]) -> str:
    return op + "".join(ascii_uppercase[each] if 0 <= each < 26 else f"{each: }" for each in codes)
