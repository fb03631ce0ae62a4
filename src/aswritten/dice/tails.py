"""Deals with the tails of exploding dice: the sums past the cut-off. The site's tails.js is its twin.

Where terms are constant over a tail, whatever the other dice show, one face stands for all its sums. Where
they are linear, those sums count for a mean only through their own mean, and two faces stand for them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from aswritten.authoring.marks import Dice
from aswritten.dice.faces import faces_of
from aswritten.terms.partial import Partial
from aswritten.terms.ranges import EITHER, TOP, Bounded, End, Range
from aswritten.terms.terms import Term

MOST_STEPS = 200_000
_MOST_SPLITS = 3
_FURTHER = (0, 5, 25)
"""How many more explosions are followed for a mean, in turn."""
_CONSTANT, _LINEAR, _OTHER = range(3)


def _start(dice: Dice) -> int:
    return dice.sides * (dice.explodes + 1) + dice.n


def _edge(dice: Dice) -> int:
    """Return a sum of the declared type, with the whole tail at or above it."""
    return min(_start(dice), dice.highest)


def _rolls(dice: Dice) -> int:
    rolls: int = dice.sides ** (dice.n * (dice.explodes + 1))
    return rolls


def faces_with_edge(dice: Dice) -> dict[int, int]:
    faces, edge = faces_of(dice), _edge(dice)
    return dict(sorted((faces | {edge: faces.get(edge, 0) + _rolls(dice) - sum(faces.values())}).items()))


def faces_with_mean(dice: Dice) -> dict[int, int]:
    # One such die has the mean sides * (sides + 1) / scale.
    scale, whole = 2 * (dice.sides - 1), dice.n * dice.sides * (dice.sides + 1) * _rolls(dice)
    faces = {face: scale * ways for face, ways in faces_of(dice).items()}
    weight = scale * _rolls(dice) - sum(faces.values())
    face, above = divmod(whole - sum(face * ways for face, ways in faces.items()), weight)
    for each, ways in ((face, weight - above), (face + 1, above)):
        faces[each] = faces.get(each, 0) + ways
    return {face: ways for face, ways in sorted(faces.items()) if ways}


class Tails:
    """Tells how terms behave over the tails of their dice. Where it is not sure, it says less."""

    def __init__(
        self, roots: Sequence[Term], dice: Mapping[Term, Dice], known: Mapping[Term, Bounded]
    ) -> None:
        self._roots, self._dice, self._known = roots, dice, known
        self._steps = 0

    def idle(self) -> list[Term]:
        """Return the dice that `faces_with_edge` serves."""
        return [die for die, each in self._dice.items() if self._keeps_to(_CONSTANT, die, _edge(each))]

    def linear(self) -> dict[Term, Dice] | None:
        """Return the dice followed so far that `faces_with_mean` serves them, or None."""
        found = {}
        for die, dice in self._dice.items():
            tries = (replace(dice, explodes=min(100, dice.explodes + more)) for more in _FURTHER)
            if not (far := next((it for it in tries if self._keeps_to(_LINEAR, die, _start(it))), None)):
                return None
            found[die] = far
        return found

    def _keeps_to(self, degree: int, die: Term, start: int) -> bool:
        def holds(given: Mapping[Term, Bounded], splits: int) -> bool:
            if self._steps > MOST_STEPS:
                return False
            values = Partial(self._roots, given).values
            self._steps += len(values)
            degrees = _degrees(values, die)
            if all(degrees[root] <= degree for root in self._roots):
                return True
            # A die that only counts after a hit has a plainer range once the hit is supposed.
            tests = (term.args[0] for term in values if term.op == "ite" and degrees[term])
            test = next((each for each in tests if values[each] is EITHER and not degrees[each]), None)
            if not (splits and test):
                return False
            return all(holds({**given, test: each}, splits - 1) for each in (True, False))

        return die.high is None and holds({**self._known, die: Range(End(start), TOP, True)}, _MOST_SPLITS)


def _degrees(values: Mapping[Term, Bounded], die: Term) -> dict[Term, int]:
    degrees: dict[Term, int] = {}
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
    return degrees
