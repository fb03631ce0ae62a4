"""Deals with dice that are compared with a value that they make up, as in `rolls.count(max(rolls))`.

Each die would have to be kept until the value is known. Instead the value is taken as one more die, with
each face once, and only the rolls that bear it out are kept. Each roll bears out exactly one face.
"""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import or_

from aswritten.dice.nodes import Graph, Node

_FEWEST_DICE = 5
_MOST_GUESSES = 3
_MOST_OPERANDS = 4


def below(top: Node) -> list[Node]:
    """List a node and all that it depends on but constants, arguments first."""
    found, stack = {top}, [top]
    for node in stack:
        new = {arg for arg in node.args if arg.dice} - found
        found |= new
        stack += new
    return sorted(found, key=lambda node: node.id)


def worth_guessing(nodes: Sequence[Node]) -> list[list[Node]]:
    """Return the sets of nodes to try: those that meet their own dice, alone and then among others."""
    strictly, loosely = (_met_by_their_dice(nodes, is_loose) for is_loose in (False, True))
    return [each for each in (strictly, loosely * (loosely != strictly)) if 0 < len(each) <= _MOST_GUESSES]


def _met_by_their_dice(nodes: Sequence[Node], is_loose: bool) -> list[Node]:
    met: dict[Node, set[int]] = {}
    for node in nodes:
        if 2 <= len(node.args) <= (_MOST_OPERANDS if is_loose else 2) and node.op != "sort":
            *others, large = sorted(node.args, key=lambda arg: arg.dice.bit_count())
            small = reduce(or_, (arg.dice for arg in others))
            if 0 < 2 * small.bit_count() < large.dice.bit_count():
                met.setdefault(large, set()).add(small)
    many = {node: each for node, each in met.items() if len(each) > 2}

    def waits_for(a: Node, b: Node) -> bool:
        return sum(bool(dice & b.dice) if is_loose else dice & b.dice == dice for dice in many[a]) > 2

    circles = (
        a
        for a in many
        for b in many
        if (a.dice | b.dice).bit_count() >= _FEWEST_DICE and waits_for(a, b) and waits_for(b, a)
    )
    return list(dict.fromkeys(circles))


def with_guesses(graph: Graph, nodes: Sequence[Node], guessed: Collection[Node]) -> Node:
    """Return the last of the nodes with a die for each guessed one, and an operand more that checks them."""
    new: dict[Node, Node] = {}
    checks = []
    for node in nodes:
        new[node] = graph.make(node.op, (new.get(arg, arg) for arg in node.args), node.value)
        if node in guessed:
            real, new[node] = new[node], graph.make("die", value=node)
            checks.append(graph.make("given", [real, new[node]]))
    return graph.make("roots", [*new[nodes[-1]].args, *checks])
