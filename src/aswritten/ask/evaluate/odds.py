"""Computes the exact distribution of a rule's result over the dice that were not given."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from itertools import product, zip_longest
from math import comb, prod
from typing import Any

from aswritten.ask.cite import amendments_on, notes_named
from aswritten.ask.evaluate.ask import are_in_force, assumed_facts, rulings_followed, status_with
from aswritten.ask.evaluate.certainty import Certainty
from aswritten.ask.evaluate.compare_readings import compare_readings
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.ask.results import Chance, Odds, OtherOdds, mean_of, shapes_for
from aswritten.ask.situation import any_value, completed, dice_of
from aswritten.authoring.declarations import Rule
from aswritten.authoring.facts import Fact, FactPath
from aswritten.authoring.shapes import (
    EnumShape,
    IntShape,
    OptionalShape,
    RecordShape,
    SequenceShape,
    SetShape,
    Shape,
    TupleShape,
    UnionShape,
    parts,
    walk,
)
from aswritten.authoring.values import actual_shape, canonical, option_of
from aswritten.compiler.grounds import Grounds, deciding_paragraphs, notes_passed, presumed_in, route_of
from aswritten.problems import Refusal

MOST_CASES = 100_000
_WORTH_PRUNING = 5_000
"""Up to this many cases, rolling a die that cannot matter is quicker than starting Z3."""

_Result = tuple[bool, Hashable]


def odds(inquiry: Inquiry) -> Odds:
    gaps, relevance = inquiry.situation.gaps(), None
    if _unrolled(gaps) or _count(gaps) > _WORTH_PRUNING:
        from aswritten.ask.evaluate.relevance import relevance_of

        relevance = relevance_of(inquiry)
        if needed := _unrolled(relevance.gaps({}).gaps if relevance else gaps):
            raise _needs_facts(inquiry, needed)
        gaps = list(relevance.gaps(None).gaps) if relevance else gaps
    dice = [gap for gap in gaps if dice_of(gap)]
    if _count(dice) > MOST_CASES:
        mark = inquiry.speech.say(",", context="thousands separator")
        count, limit = (f"{number:,}".replace(",", mark) for number in (_count(dice), MOST_CASES))
        raise inquiry.speech.say.refuse(
            "These dice make {count} cases, and the limit is {limit}.",
            "Give the result of some of them.",
            count=count,
            limit=limit,
        )
    rolls = _Rolls(inquiry, dice, relevance.stand_ins if relevance else {}, with_notes=not relevance)
    questions = relevance.questions() if relevance and _unrolled(gaps) else None

    def trial(changed: Readings) -> tuple[tuple[tuple[Chance, ...], tuple[str, ...]], Iterable[type[Enum]]]:
        if relevance and questions and (needed := _unrolled(relevance.gaps(changed).gaps)):
            return ((), tuple(gap.name for gap in needed)), questions
        counts, consulted = rolls.count(changed)
        return (_outcomes(inquiry.rule, counts, rolls.values), ()), questions or consulted

    compared = compare_readings(inquiry, trial)
    outcomes, _ = compared.result
    cited = tuple(dict.fromkeys(id for rule in rolls.rules for id in rule.cites))
    certainty = rolls.certainty()
    if relevance:
        from aswritten.ask.evaluate.completions import presumed_by_terms

        presumed, ever = presumed_by_terms(inquiry, relevance)
        certainty = Certainty(replace(certainty.grounds, presumed=presumed), ever)
    status, presumed = status_with(inquiry, certainty, bool(compared.others))
    notes = notes_named(inquiry.speech.catalogue, presumed, inquiry.speech.say)
    return Odds(
        rule=inquiry.rule.name,
        status=status,
        paragraphs=certainty.grounds.paragraphs,
        estimated=certainty.grounds.estimated,
        presumed=presumed,
        notes=notes,
        dice=tuple(die.name for die in dice),
        outcomes=outcomes,
        mean=mean_of(outcomes),
        _shapes=shapes_for(inquiry.rule),
        assumed=assumed_facts(inquiry),
        readings=tuple(map(inquiry.in_force, compared.consulted)),
        rulings=rulings_followed(inquiry, compared.consulted, notes),
        amendments=amendments_on(inquiry.speech.catalogue, cited, inquiry.speech.say),
        unreviewed=inquiry.speech.catalogue.unreviewed(cited),
        alternatives=tuple(
            OtherOdds(readings, are_in_force(inquiry, readings), *result)
            for readings, result in compared.others
        ),
    )


def _sums(die: Fact) -> range:
    assert isinstance(die.shape, IntShape) and die.shape.low is not None and die.shape.high is not None
    return range(die.shape.low, die.shape.high + 1)


def _count(dice: Iterable[Fact]) -> int:
    return prod(_sums(die).stop - _sums(die).start for die in dice)


def _ways(die: Fact) -> list[tuple[int, int]]:
    """Return each sum with the number of ways to roll it, counted by inclusion and exclusion."""
    dice = dice_of(die)
    assert dice is not None
    n, sides = dice.n, dice.sides
    return [
        (
            total,
            sum(
                (-1) ** k * comb(n, k) * comb(total - sides * k - 1, n - 1)
                for k in range((total - n) // sides + 1)
            ),
        )
        for total in _sums(die)
    ]


def _unrolled(gaps: Iterable[Fact]) -> list[Fact]:
    return [gap for gap in gaps if dice_of(gap) is None]


def _needs_facts(inquiry: Inquiry, gaps: Sequence[Fact]) -> Refusal:
    speech, lines = inquiry.speech, []
    for gap in gaps:
        dice = next((each.dice for each in walk(gap.shape) if isinstance(each, IntShape) and each.dice), None)
        hint = speech.accepts(gap.shape)
        if dice and isinstance(gap.inner, SequenceShape) and isinstance(gap.inner.item, IntShape):
            count = min(max(3, gap.inner.shortest), gap.inner.longest or 1)
            pool = f"{count}{speech.dice(dice)}" if dice.n == 1 else f"{count}x{speech.dice(dice)}"
            hint = speech.say("say how many dice, as in {example}", example=f"{gap.name}={pool}")
        elif dice and isinstance(gap.inner, IntShape):
            hint = speech.either(speech.dice(dice), speech.say("none"))
        lines += [f"  {gap.name}", f"    {speech.say.pair(speech.fact(gap), hint)}"]
    return speech.say.refuse(
        "The odds turn on facts for which the text gives no die.", "Add:\n{facts}", facts="\n".join(lines)
    )


class _Rolls:
    def __init__(
        self, inquiry: Inquiry, dice: Sequence[Fact], stand_ins: Mapping[FactPath, Any], *, with_notes: bool
    ) -> None:
        self._inquiry = inquiry
        self._tree = inquiry.situation.tree()
        self._stand_ins = {gap.path: any_value(gap.shape) for gap in inquiry.situation.gaps()} | dict(
            stand_ins
        )
        self.values: dict[Hashable, Any] = {}
        """One value for each key by which results are counted."""
        self._paths = [die.path for die in dice]
        self._rolls = list(product(*map(_ways, dice)))
        self.rules = {inquiry.rule: None}
        self._routes: dict[Hashable, tuple[tuple[str, ...], bool]] = {}
        self._with_notes = with_notes
        self._presumed: set[str] = set()
        self._presumed_otherwise: set[str] = set()
        self._in_force = [self._run(roll, {}) for roll in self._rolls]

    def certainty(self) -> Certainty:
        """Return the grounds of the rolls that were run so far. Paragraphs that come first in any lead."""
        lists = [paragraphs for paragraphs, _ in self._routes.values()]
        ids = dict.fromkeys(id for place in zip_longest(*lists) for id in place if id)
        estimated = any(estimated for _, estimated in self._routes.values())
        grounds = Grounds(tuple(ids), estimated, tuple(sorted(self._presumed)))
        return Certainty(grounds, tuple(sorted(self._presumed | self._presumed_otherwise)))

    def count(self, changed: Readings) -> tuple[Mapping[_Result, int], Iterable[type[Enum]]]:
        counts: Counter[_Result] = Counter()
        consulted: dict[type[Enum], None] = {}
        for roll, (result, asked) in zip(self._rolls, self._in_force):
            if any(question in changed for question in asked):
                result, asked = self._run(roll, changed)
            counts[result] += prod(ways for _, ways in roll)
            consulted.update(dict.fromkeys(asked))
        return counts, consulted

    def _run(
        self, roll: Sequence[tuple[int, int]], changed: Readings
    ) -> tuple[_Result, tuple[type[Enum], ...]]:
        filling = {**self._stand_ins, **{path: total for path, (total, _) in zip(self._paths, roll)}}
        inquiry, facts = self._inquiry, completed(self._tree, filling)
        outcome = inquiry.run(facts, changed)
        if not changed and (route := (outcome.applies, route_of(outcome))) not in self._routes:
            self._routes[route] = deciding_paragraphs(inquiry.rule, outcome, inquiry.amended)
        presumed = self._presumed_otherwise if changed else self._presumed
        if self._with_notes and notes_passed(outcome) - presumed:
            presumed.update(presumed_in(inquiry.rule, facts, outcome))
        self.rules.update((call.rule, None) for call in outcome.calls)
        self.values.setdefault(key := canonical(outcome.value), outcome.value)
        return (outcome.applies, key), tuple(map(type, outcome.readings))


def _outcomes(
    rule: Rule, counts: Mapping[_Result, int], values: Mapping[Hashable, Any]
) -> tuple[Chance, ...]:
    total, shapes = sum(counts.values()), shapes_for(rule)
    ordered = sorted(counts, key=lambda each: (not each[0], _rank(rule.signature.result, values[each[1]])))
    return tuple(
        Chance(values[key], Fraction(counts[applies, key], total), applies, _shapes=shapes)
        for applies, key in ordered
    )


def _rank(declared: Shape, value: Any) -> tuple[Any, ...]:
    """Return a sort key that puts yes before no, numbers in rising order, and members as declared."""
    if value is None:
        return ()
    if isinstance(declared, OptionalShape):
        return _rank(declared.inner, value)
    shape = actual_shape(declared, value)
    option = option_of(declared, value) if isinstance(declared, UnionShape) else 0
    kind = (
        option,
        "" if shape is declared or isinstance(value, Fraction | int | float) else type(value).__name__,
    )
    match shape:
        case RecordShape():
            return kind, list(map(_rank, parts(shape), shape.take(value).values()))
        case TupleShape():
            return kind, list(map(_rank, shape.items, value))
        case SequenceShape() | SetShape():
            ranks = [_rank(shape.item, item) for item in shape.take(value)]
            return kind, ranks if isinstance(value, tuple | list) else sorted(ranks)
        case EnumShape():
            return kind, shape.index(value)
    return kind, not value if isinstance(value, bool) else value
