"""Finds how an edit moves a rule's odds: on the facts that show the edit, with their dice still to roll."""

import json
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple

from aswritten.ask.evaluate.odds import outcomes_of
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.results import exactly_printed, mean_of
from aswritten.ask.situation import Blank, KnownFacts
from aswritten.ask.speech import Speech
from aswritten.authoring.declarations import Rule
from aswritten.authoring.facts import Fact, FactPath, facts_of
from aswritten.authoring.shapes import IntShape, RecordShape, SequenceShape, TupleShape, has_dice
from aswritten.authoring.values import show, to_json
from aswritten.light_dataclass import dataclass
from aswritten.problems import Refusal

MOST_SHOWN = 6


class Outcome(NamedTuple):
    applies: bool
    value: Any
    """As JSON."""
    shown: str


@dataclass(frozen=True)
class SideOdds:
    """One version's odds, in a form that can leave the process of its revision."""

    dice: tuple[str, ...]
    chances: Sequence[tuple[Outcome, Fraction]]
    mean: Fraction | None
    refused: str = ""

    @property
    def cut_off(self) -> Fraction:
        """The chance that a die explodes more often than is followed."""
        return 1 - sum((chance for _, chance in self.chances), Fraction(0))


class Shift(NamedTuple):
    outcome: Outcome
    before: Fraction
    after: Fraction


@dataclass(frozen=True)
class MovedOdds:
    facts: Mapping[str, Any]
    """The situation, as JSON. The values of its dice do not count."""
    before: SideOdds
    after: SideOdds

    @property
    def shifts(self) -> list[Shift]:
        """Each outcome of either version, with both chances."""
        found: dict[str, Shift] = {}
        for side, chances in (("after", self.after.chances), ("before", self.before.chances)):
            for outcome, chance in chances:
                key = json.dumps(outcome[:2], sort_keys=True)
                old = found.get(key, Shift(outcome, Fraction(0), Fraction(0)))
                found[key] = old._replace(after=chance) if side == "after" else old._replace(before=chance)
        return list(found.values())

    @property
    def largest(self) -> list[Shift]:
        """The few outcomes whose chances move most, in their usual order."""
        moved = [each for each in self.shifts if each.before != each.after]
        most = sorted(range(len(moved)), key=lambda at: -abs(moved[at].after - moved[at].before))
        return [moved[at] for at in sorted(most[:MOST_SHOWN])]

    @property
    def means(self) -> tuple[str, str] | None:
        """Both means to two places, if both versions have one."""
        if self.before.mean is None or self.after.mean is None:
            return None
        old, new = (Decimal(it.numerator) / it.denominator for it in (self.before.mean, self.after.mean))
        return f"{old:.2f}", f"{new:.2f}"

    def to_json(self) -> dict[str, Any]:
        with exactly_printed():
            return {
                "facts": self.facts,
                "dice": list(self.after.dice),
                "outcomes": [
                    {"value": it.value, "applies": it.applies, "before": str(before), "after": str(after)}
                    for it, before, after in self.shifts
                ],
                "mean_before": to_json(self.before.mean),
                "mean_after": to_json(self.after.mean),
                "cut_off_before": str(self.before.cut_off),
                "cut_off_after": str(self.after.cut_off),
            }


def odds_of(
    rule: Rule, facts: Mapping[str, Any], readings: Sequence[Enum], speech: Speech
) -> SideOdds | None:
    """Return the odds for these facts without the values of their dice, or None if they have no dice."""
    top, whole = facts_of(rule), dict[Fact, Any]()
    entries = dict(_with_dice_open(top, facts, whole))
    situation = KnownFacts(top, entries).changed(whole)
    if not situation.gaps():
        return None
    try:
        chances = outcomes_of(Inquiry(speech, rule, situation, {type(each): each for each in readings}, {}))
    except Refusal as refused:
        return SideOdds((), (), None, refused.problems[0].message)
    outcomes = (
        Outcome(
            it.applies,
            to_json(it.value, rule.signature.result),
            show(it.value) if it.applies else "does not apply",
        )
        for it in chances
    )
    dice = tuple(dict.fromkeys(_pool_of(gap).name for gap in situation.gaps()))
    return SideOdds(dice, [*zip(outcomes, (each.probability for each in chances))], mean_of(chances))


def _pool_of(die: Fact) -> Fact:
    return next((each.whole for each in die.lineage if isinstance(each.path[-1], int)), None) or die


def _with_dice_open(fact: Fact, value: Any, whole: dict[Fact, Any]) -> Iterator[tuple[FactPath, Any]]:
    """Yield the entries that lead to the dice, and put each part that has none into `whole`."""
    shape = fact.inner
    if value is None or not has_dice(shape):
        whole[fact] = value
    elif isinstance(shape, IntShape) or (isinstance(shape, SequenceShape) and shape.decided):
        yield fact.path, Blank.PRESENT
    elif isinstance(shape, SequenceShape | TupleShape):
        yield fact.path, len(value) if isinstance(shape, SequenceShape) else Blank.PRESENT
        for at, item in enumerate(value):
            yield from _with_dice_open(fact.part(at), item, whole)
    elif isinstance(shape, RecordShape) and (not fact.path or type(value) is shape.cls) and not shape.keys:
        yield fact.path, Blank.PRESENT
        for part, item in zip(fact.parts(), shape.take(value).values()):
            yield from _with_dice_open(part, item, whole)
    else:
        whole[fact] = value
