"""Finds dice whose order a graph provably ignores, and puts them in rising order.

A swap of two dice and a turn of all by one place give every order between them. If neither changes the graph,
up to the order of operands that commute, then no order changes its value.
"""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

from aswritten.dice.guesses import below
from aswritten.dice.nodes import FOLDS, Graph, Node

_SMALLEST_POOL = 4
_COMMUTING = FOLDS | {"eq", "mul"}
_id = attrgetter("id")


def in_rising_order(graph: Graph, top: Node, dice: Mapping[Any, Mapping[int, int]]) -> Node | None:
    """Return a node with the same distribution that reads such pools sorted, or None if there are none."""
    nodes = below(top)
    same, sorted_dice = _with(graph, nodes, {}), dict[Node, Node]()
    for pool in _candidates(nodes, dice):
        orders = [pool[1], pool[0], *pool[2:]], [*pool[1:], pool[0]]
        if all(_with(graph, nodes, dict(zip(pool, order))) is same for order in orders):
            sort = graph.make("sort", sorted((graph.make("single", [die]) for die in pool), key=_id))
            sorted_dice |= {sort: sort} | {die: graph.make("at", [sort], at) for at, die in enumerate(pool)}
    return _with(graph, nodes, sorted_dice) if sorted_dice else None


def _candidates(nodes: Sequence[Node], dice: Mapping[Any, Mapping[int, int]]) -> list[list[Node]]:
    """Group the dice that have the same faces and are used about alike. That proves nothing yet."""
    uses = dict.fromkeys(nodes, 0)
    for node in reversed(nodes):
        use = hash((uses[node], len(node.op), len(node.args), node.dice.bit_count()))
        for arg in node.args:
            uses[arg] = uses.get(arg, 0) + use
    groups: dict[object, list[Node]] = {}
    for node in nodes:
        if node.op == "die":
            groups.setdefault((uses[node], *dice[node.value].items()), []).append(node)
    return [each for each in groups.values() if len(each) >= _SMALLEST_POOL]


def _with(graph: Graph, nodes: Sequence[Node], replaced: Mapping[Node, Node]) -> Node:
    new = dict(replaced)
    for node in nodes:
        if node not in new:
            args = [new.get(arg, arg) for arg in node.args]
            commutes = node.op in _COMMUTING
            new[node] = graph.make(node.op, sorted(args, key=_id) if commutes else args, node.value)
    return new[nodes[-1]]
