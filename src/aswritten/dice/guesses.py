"""Deals with dice that are compared with a value that they make up, as in `rolls.count(max(rolls))`.

Each die would have to be kept until the value is known. Instead the value is taken as one more die, with
each face once, and only the rolls that bear it out are kept. Each roll bears out exactly one face.
"""

from collections.abc import Collection, Sequence

from aswritten.dice.nodes import Graph, Node

_FEWEST_DICE = 5
_MOST_GUESSES = 3


def below(top: Node) -> list[Node]:
    """List a node and all that it depends on but constants, arguments first."""
    found, stack = {top}, [top]
    for node in stack:
        new = {arg for arg in node.args if arg.dice} - found
        found |= new
        stack += new
    return sorted(found, key=lambda node: node.id)


def worth_guessing(nodes: Sequence[Node]) -> list[Node]:
    met: dict[Node, set[int]] = {}
    for node in nodes:
        if len(node.args) == 2 and node.op != "sort":
            small, large = sorted(node.args, key=lambda arg: arg.dice.bit_count())
            if 0 < 2 * small.dice.bit_count() < large.dice.bit_count():
                met.setdefault(large, set()).add(small.dice)
    many = {node: each for node, each in met.items() if len(each) > 2}

    def waits_for(a: Node, b: Node) -> bool:
        return sum(dice & b.dice == dice for dice in many[a]) > 2

    circles = (
        a
        for a in many
        for b in many
        if (a.dice | b.dice).bit_count() >= _FEWEST_DICE and waits_for(a, b) and waits_for(b, a)
    )
    found = list(dict.fromkeys(circles))
    return found if len(found) <= _MOST_GUESSES else []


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
