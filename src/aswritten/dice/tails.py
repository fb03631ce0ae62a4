"""Lets exploding dice run on for ever, for a mean. The site's tails.js is its twin.

Where terms are linear in a die over all the sums that are cut off, whatever the other dice show, those sums
count only through their own mean. Two faces with that mean then stand for all of them.
"""

from collections.abc import Mapping, Sequence

from aswritten.authoring.marks import Dice
from aswritten.dice.faces import faces_of
from aswritten.terms.partial import Partial
from aswritten.terms.ranges import EITHER, TOP, Bounded, End, Range
from aswritten.terms.terms import Term

MOST_STEPS = 200_000
_CONSTANT, _LINEAR, _OTHER = range(3)


def faces_with_tail(dice: Dice) -> dict[int, int]:
    n, sides = dice.n, dice.sides
    # One such die has the mean sides * (sides + 1) / scale.
    scale, rolls = 2 * (sides - 1), sides ** (n * (dice.explodes + 1))
    faces = {face: scale * ways for face, ways in faces_of(dice).items()}
    weight = scale * rolls - sum(faces.values())
    moment = n * sides * (sides + 1) * rolls - sum(face * ways for face, ways in faces.items())
    face, above = divmod(moment, weight)
    for each, ways in ((face, weight - above), (face + 1, above)):
        faces[each] = faces.get(each, 0) + ways
    return {face: ways for face, ways in faces.items() if ways}


def are_linear(roots: Sequence[Term], dice: Mapping[Term, Dice], known: Mapping[Term, Bounded]) -> bool:
    """Tell whether the roots are sure to be linear in each tail, and to read only dice and what is known."""
    whole = Partial(roots, known)
    tails = {die: each.sides * (each.explodes + 1) + each.n for die, each in dice.items() if each.explodes}
    if len(tails) * len(whole.values) > MOST_STEPS or not whole.variables() <= dice.keys():
        return False
    return all(
        die.high is None and _degree(roots, die, {**known, die: Range(End(first), TOP, True)}) <= _LINEAR
        for die, first in tails.items()
    )


def _degree(roots: Sequence[Term], die: Term, given: Mapping[Term, Bounded]) -> int:
    values, degrees = Partial(roots, given).values, dict[Term, int]()
    for term, value in values.items():
        own = [degrees[each] for each in term.args]
        if term.op == "ite" and (test := values[term.args[0]]) is not EITHER:
            degrees[term] = own[1 if test else 2]
        elif not isinstance(value, Range) or not any(own):
            degrees[term] = _LINEAR if term is die else _CONSTANT
        elif term.op in ("add", "sub", "real", "ite"):
            degrees[term] = max(own)
        elif term.op == "mul" or (term.op == "div" and not own[1]):
            degrees[term] = min(sum(own), _OTHER)
        else:
            degrees[term] = _OTHER
    return max(degrees[root] for root in roots)
