"""Computes the exact joint distribution of terms over independent dice, in whichever way finishes first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any

from aswritten.dice.elimination import eliminated
from aswritten.dice.guesses import below, with_guesses, worth_guessing
from aswritten.dice.joins import FIRST_ROOM, TooLargeError, Work, first_to_finish
from aswritten.dice.nodes import Graph, Node, scalar
from aswritten.dice.pools import Rows
from aswritten.terms.terms import Scalar, Term

MOST_OUTCOMES = 100_000

Chances = dict[tuple[Scalar, ...], Fraction]
_Dice = Mapping[Any, Mapping[int, int]]


def distribution(
    roots: Sequence[Term], dice: _Dice, known: Mapping[Term, Scalar] | None = None, work: Work | None = None
) -> Chances:
    """Return the chance of each row of values that the roots can take.

    `dice` has the weight of each face. Every other variable must be `known`.
    """
    return first_to_finish(ways_to_roll(roots, dice, known), work)


def ways_to_roll(
    roots: Sequence[Term], dice: _Dice, known: Mapping[Term, Scalar] | None
) -> Iterator[Callable[[Work], Chances]]:
    certain = {die: next(iter(faces)) for die, faces in dice.items() if len(faces) == 1}
    graph = Graph(dice, {**certain, **(known or {})})
    nodes = graph.of(roots)
    top = graph.make("roots", dict.fromkeys(node for node in nodes if node.dice))
    places = {node: at for at, node in enumerate(top.args)}

    def chances(way: Callable[[Work], Rows], work: Work) -> Chances:
        if len(rows := way(work)) > MOST_OUTCOMES:
            raise TooLargeError(top.dice.bit_count(), len(rows))
        total = sum(rows.values())
        return {
            tuple(
                scalar(row[places[node]] if node.dice else node.value, root)
                for node, root in zip(nodes, roots)
            ): Fraction(weight, total)
            for row, weight in rows.items()
        }

    return (partial(chances, way) for way in (_ways(graph, top, dice) if places else [lambda _: {(): 1}]))


def _ways(graph: Graph, top: Node, dice: _Dice) -> Iterator[Callable[[Work], Rows]]:
    nodes = below(top)
    for guessed in worth_guessing(nodes):
        yield partial(_by_guessing, graph, top, dice, guessed)
    yield partial(eliminated, top, dice)
    # Most rules never get here.
    from aswritten.dice.residuals import Residuals, picks_among_dice
    from aswritten.dice.symmetry import in_rising_order

    if rising := in_rising_order(graph, top, dice):
        yield partial(eliminated, rising, dice)
    residuals = cache(lambda: Residuals(top, dice))

    def one_at_a_time(work: Work) -> Rows:
        work.spend(0, 0, 0, room=2 * FIRST_ROOM)
        return residuals().rows(work)

    if picks_among_dice(nodes):
        yield one_at_a_time


def _by_guessing(graph: Graph, top: Node, dice: _Dice, guessed: Sequence[Node], work: Work) -> Rows:
    values = {
        node: first_to_finish(_ways(graph, graph.make("roots", [node]), dice), work) for node in guessed
    }
    guesses = {node: {row[0]: 1 for row in rows} for node, rows in values.items()}
    return eliminated(with_guesses(graph, below(top), guesses), {**dice, **guesses}, work)
