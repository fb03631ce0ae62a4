"""Finds odds by running a rule on each roll: for a few dice, and for a rule that has no terms."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from functools import cache, partial
from itertools import combinations_with_replacement, product, zip_longest
from math import comb, factorial, prod
from typing import Any, NamedTuple

from aswritten.ask.evaluate.certainty import Certainty
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.ask.situation import any_value, completed
from aswritten.authoring.facts import Fact, FactPath
from aswritten.authoring.shapes import RecordShape, SequenceShape, Shape
from aswritten.authoring.values import canonical
from aswritten.compiler.grounds import Grounds, deciding_paragraphs, notes_passed, presumed_in, route_of
from aswritten.runtime.progress import progress

MOST_CASES = 100_000
_WORTH_SHOWING = 5_000


class Counted(NamedTuple):
    applies: bool
    value: Any
    chance: Fraction


Faces = Mapping[Fact, Mapping[int, int]]
Tally = dict[Hashable, Counted]


def count_in(tally: Tally, shape: Shape, applies: bool, value: Any, chance: Fraction) -> None:
    key = applies, canonical(value, shape)
    old = tally.get(key)
    tally[key] = old._replace(chance=old.chance + chance) if old else Counted(applies, value, chance)


def field_of(value: Any, field: Fact | None) -> Any:
    """Return a field of a result. Where the record that would hold it is None, so is the field."""
    for step in field.lineage if field else ():
        assert step.whole
        whole, key = step.whole.inner, step.path[-1]
        if value is not None:
            value = whole.take(value)[str(key)] if isinstance(whole, RecordShape) else value[key]
    return value


def pools_of(inquiry: Inquiry, faces: Faces) -> list[list[Fact]]:
    """Group like dice of each list whose order the rule cannot see. Any other die is a group of its own."""
    from aswritten.compiler.order_blind import ignores_order

    is_blind = cache(partial(ignores_order, inquiry.rule.body))
    groups: dict[object, list[Fact]] = {}
    for die, ways in faces.items():
        in_list = len(die.path) == 2 and die.whole and isinstance(die.whole.shape, SequenceShape)
        key = (die.path[0], *ways.items()) if in_list and is_blind(die.path[0]) else die
        groups.setdefault(key, []).append(die)
    return list(groups.values())


def runs_for(pools: Sequence[Sequence[Fact]], faces: Faces) -> int:
    return prod(comb(len(faces[pool[0]]) + len(pool) - 1, len(pool)) for pool in pools)


def _handfuls(ways: Mapping[int, int], size: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yield what these many dice can show in rising order, with the number of rolls that show it."""
    for shown in combinations_with_replacement(ways, size):
        orders = factorial(size) // prod(map(factorial, Counter(shown).values()))
        yield shown, orders * prod(ways[face] for face in shown)


class EachRoll:
    def __init__(
        self,
        inquiry: Inquiry,
        field: Fact | None,
        faces: Faces,
        stand_ins: Mapping[FactPath, Any],
        pools: Sequence[Sequence[Fact]],
    ) -> None:
        """`pools` has the dice in groups. One order of each group's faces stands for all."""
        self._inquiry, self._field = inquiry, field
        self._tree = inquiry.situation.tree()
        self._stand_ins = {gap.path: any_value(gap.shape) for gap in inquiry.situation.gaps()} | dict(
            stand_ins
        )
        self._paths = [die.path for pool in pools for die in pool]
        self._rolls = [
            ([face for shown, _ in roll for face in shown], prod(ways for _, ways in roll))
            for roll in product(*(_handfuls(faces[pool[0]], len(pool)) for pool in pools))
        ]
        self._total = prod(sum(each.values()) for each in faces.values())
        self.rules = {inquiry.rule: None}
        self._routes: dict[Hashable, tuple[tuple[str, ...], bool]] = {}
        self._presumed: set[str] = set()
        self._presumed_otherwise: set[str] = set()
        self._in_force = []
        label = inquiry.speech.say("Odds") if len(self._rolls) > _WORTH_SHOWING else None
        with progress(label, len(self._rolls)) as advance:
            for done, (roll, _) in enumerate(self._rolls):
                advance(done)
                self._in_force.append(self._run(roll, {}))

    def certainty(self, *, with_notes: bool) -> Certainty:
        """Return the grounds of the rolls that were run so far. Paragraphs that come first in any lead."""
        lists = [paragraphs for paragraphs, _ in self._routes.values()]
        ids = dict.fromkeys(id for place in zip_longest(*lists) for id in place if id)
        estimated = any(estimated for _, estimated in self._routes.values())
        grounds = Grounds(tuple(ids), estimated, tuple(sorted(self._presumed)) * with_notes)
        return Certainty(grounds, tuple(sorted(self._presumed | self._presumed_otherwise)) * with_notes)

    def tally(self, changed: Readings) -> tuple[Tally, Iterable[type[Enum]]]:
        """Return the outcomes with these readings changed, and the questions that were consulted."""
        tally: Tally = {}
        shape = self._field.shape if self._field else self._inquiry.rule.signature.result
        consulted: dict[type[Enum], None] = {}
        for (roll, ways), (applies, value, asked) in zip(self._rolls, self._in_force):
            if any(question in changed for question in asked):
                applies, value, asked = self._run(roll, changed)
            count_in(tally, shape, applies, value, Fraction(ways, self._total))
            consulted.update(dict.fromkeys(asked))
        return tally, consulted

    def _run(self, roll: Sequence[int], changed: Readings) -> tuple[bool, Any, tuple[type[Enum], ...]]:
        filling = {**self._stand_ins, **dict(zip(self._paths, roll))}
        inquiry, facts = self._inquiry, completed(self._tree, filling)
        outcome = inquiry.run(facts, changed)
        if not changed and (route := (outcome.applies, route_of(inquiry.rule, outcome))) not in self._routes:
            self._routes[route] = deciding_paragraphs(inquiry.rule, outcome, inquiry.amended)
        presumed = self._presumed_otherwise if changed else self._presumed
        if notes_passed(outcome) - presumed:
            presumed.update(presumed_in(inquiry.rule, facts, outcome))
        self.rules.update((call.rule, None) for call in outcome.calls)
        return outcome.applies, field_of(outcome.value, self._field), tuple(map(type, outcome.readings))
