"""Writes a rule's terms as a script. Large ones are recoded to compress well, for static/engine/unpack.js."""

from itertools import pairwise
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
    nodes, recent = [], list[int]()
    for at, (op, *operands) in enumerate(program["nodes"]):
        near = range(at - _NEAR, at)
        if op not in ("and", "or"):
            nodes.append([op, *(each - at if op != "const" and each in near else each for each in operands)])
            continue
        own = set(operands)
        ranks = [rank for rank, each in enumerate(recent) if each in own]
        new = sorted(own.difference(recent))
        nodes.append([op, *(b - a for a, b in pairwise([0, *ranks])), *(each - at for each in new)])
        recent = list(dict.fromkeys([*(recent[rank] for rank in ranks), *new, *recent]))
    guards = [0, *(guard for _, guard in program["paragraphs"])]
    paragraphs = [[id, guard - before] for (id, guard), before in zip(program["paragraphs"], guards)]
    return {**program, "nodes": nodes, "paragraphs": paragraphs}
