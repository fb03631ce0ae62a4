"""Computes the exact distribution of a rule's result over the dice that were not given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from functools import cache, partial
from math import prod
from typing import TYPE_CHECKING, Any, TypeVar

from aswritten.ask.dice_to_roll import asked_for, with_decided_dice
from aswritten.ask.evaluate.ask import are_in_force, assumed_facts, rulings_followed, status_with
from aswritten.ask.evaluate.certainty import Certainty
from aswritten.ask.evaluate.compare_readings import compare_readings
from aswritten.ask.evaluate.each_roll import MOST_CASES, EachRoll, Tally, pools_of, runs_for
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.ask.notes import amendments_on, notes_named
from aswritten.ask.results import Chance, Odds, OtherOdds, mean_of, shapes_for
from aswritten.ask.situation import dice_of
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
    explodes,
    parts,
)
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import actual_shape, option_of
from aswritten.dice.faces import faces_within, uncut
from aswritten.problems import Refusal, refusal

if TYPE_CHECKING:
    from aswritten.ask.evaluate.endless_rolls import EndlessRolls
    from aswritten.ask.evaluate.relevance import Relevance
    from aswritten.ask.evaluate.rolled_terms import RolledTerms

T = TypeVar("T")
_Found = tuple[tuple[Chance, ...], tuple[str, ...], Fraction | None]
"""The outcomes under some readings, the facts that they lack, and their mean."""

FEW_CASES = 500
"""Up to this many rolls, running the rule on each is quicker than translating it."""
_WORTH_PRUNING = 16
"""Up to this many dice, Z3 is also asked which of them matter, if it is started anyway."""


def odds(inquiry: Inquiry, field: Fact | None = None) -> Odds:
    """Return the odds of the result, or of one `field` of it."""
    inquiry = with_decided_dice(inquiry)
    gaps, relevance = inquiry.situation.gaps(), None
    unrolled, dice = [gap for gap in gaps if not dice_of(gap)], [gap for gap in gaps if dice_of(gap)]
    if unrolled:
        from aswritten.ask.evaluate.relevance import relevance_of

        relevance = relevance_of(inquiry)
        if relevance is None or relevance.gaps({}, unrolled).gaps:
            raise _needs_facts(inquiry, relevance.gaps({}, unrolled).gaps if relevance else unrolled)
        if len(dice) <= _WORTH_PRUNING and not relevance.tied:
            # The terms say nothing of the rolls that are cut off, so a die that explodes may matter.
            mattering = relevance.gaps(None, dice).gaps
            dice = [die for die in dice if die in mattering or explodes(die.shape)]
    stand_ins = relevance.stand_ins if relevance else {}
    to_roll = _Dice(inquiry, field, dice)
    return _rolled(inquiry, field, to_roll, stand_ins, partial(_odds, inquiry, field, relevance, to_roll))


def outcomes_of(inquiry: Inquiry) -> tuple[Chance, ...]:
    """Return only the outcomes under the readings in force. Each missing fact must be a die."""
    inquiry = with_decided_dice(inquiry)
    gaps, shape = inquiry.situation.gaps(), inquiry.rule.signature.result
    if unrolled := [gap for gap in gaps if not dice_of(gap)]:
        raise _needs_facts(inquiry, unrolled)
    dice = _Dice(inquiry, None, gaps)
    return _rolled(
        inquiry, None, dice, {}, lambda rolls: chances_of(rolls.tally({})[0], shape, dice.followed)
    )


class _Dice:
    """The dice to roll, with their faces."""

    def __init__(self, inquiry: Inquiry, field: Fact | None, dice: Sequence[Fact]) -> None:
        try:
            self.faces = {die: faces_within(die.shape) for die in dice if isinstance(die.shape, IntShape)}
        except UnsupportedError as error:
            raise refusal(error.construct, error.instead, inquiry.rule.place) from None
        cut = {die: kind for die in dice if (kind := dice_of(die)) and kind.explodes}
        self.endless: EndlessRolls | None = None
        if cut:
            from aswritten.ask.evaluate import endless_rolls
            from aswritten.dice.tails import faces_with_edge

            with suppress(UnsupportedError):
                self.endless = endless_rolls.EndlessRolls(inquiry, field)
                self.faces |= {die: faces_with_edge(cut.pop(die)) for die in dice if die in self.endless.idle}
        self.followed = prod(map(uncut, cut.values()), start=Fraction(1))
        """The chance that no roll is cut off."""


def _rolled(
    inquiry: Inquiry,
    field: Fact | None,
    dice: _Dice,
    stand_ins: Mapping[FactPath, Any],
    use: Callable[["EachRoll | RolledTerms"], T],
) -> T:
    """Use the rule's terms, unless the rolls are few, or the terms will not do and the rolls can be run."""
    faces = dice.faces
    singly = [[die] for die in faces]
    are_many = runs_for(singly, faces) > FEW_CASES
    pools = cache(lambda: pools_of(inquiry, faces) if are_many else singly)

    def can_run() -> bool:
        return runs_for(pools(), faces) <= MOST_CASES

    if are_many:
        from aswritten.compiler.order_blind import has_while

        # The solver takes longer to unroll a `while` over a pool than CPython to run it on each handful.
        if not (has_while(inquiry.rule.body) and can_run() and len(pools()) < len(faces)):
            from aswritten.ask.evaluate.rolled_terms import RolledTerms, too_large

            try:
                return use(RolledTerms(inquiry, field, faces, stand_ins))
            except UnsupportedError as error:
                if not can_run():
                    raise too_large(inquiry, error, list(faces)) from None
    return use(EachRoll(inquiry, field, faces, stand_ins, pools()))


def _odds(
    inquiry: Inquiry,
    field: Fact | None,
    relevance: "Relevance | None",
    dice: _Dice,
    rolls: "EachRoll | RolledTerms",
) -> Odds:
    unrolled = [gap for gap in inquiry.situation.gaps() if not dice_of(gap)]
    questions = relevance.questions() if relevance else None
    shape = field.shape if field else inquiry.rule.signature.result
    shapes = {**shapes_for(inquiry.rule), "value": shape}

    def trial(changed: Readings) -> tuple[_Found, Iterable[type[Enum]]]:
        if relevance and questions and (needed := relevance.gaps(changed, unrolled).gaps):
            return ((), tuple(gap.name for gap in needed), None), questions
        tally, consulted = rolls.tally(changed)
        consulted = list(questions or consulted)
        outcomes = chances_of(tally, shape, dice.followed)
        mean = mean_of(outcomes)
        if dice.endless and dice.followed < 1 and all(each.at_least for each in outcomes):
            mean = dice.endless.mean(changed, consulted)
        return (outcomes, (), mean), consulted

    compared = compare_readings(inquiry, trial)
    outcomes, _, mean = compared.result
    cited = tuple(dict.fromkeys(id for rule in rolls.rules for id in rule.cites))
    certainty = rolls.certainty(with_notes=not relevance)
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
        dice=tuple(die.name for die in dice.faces),
        of=field.name if field else None,
        outcomes=outcomes,
        cut_off=1 - dice.followed,
        mean=mean,
        _shapes=shapes,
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


def _needs_facts(inquiry: Inquiry, gaps: Sequence[Fact]) -> Refusal:
    return inquiry.speech.say.refuse(
        "The odds turn on facts for which the text gives no die.",
        "Add:\n{facts}",
        facts=asked_for(inquiry, gaps),
    )


def chances_of(tally: Tally, shape: Shape, share: Fraction = Fraction(1)) -> tuple[Chance, ...]:
    """Put outcomes in order, and give each number the chance of that much or more. They add up to `share`."""
    rows = sorted(tally.values(), key=lambda row: (not row.applies, _rank(shape, row.value)))
    numbers = all(type(row.value) in (int, Fraction, float) for row in rows if row.value is not None)
    above, chances = Fraction(0), []
    for applies, value, chance in reversed(rows):
        above += chance * share * (value is not None)
        at_least = above if numbers and value is not None else None
        chances.append(Chance(value, chance * share, applies, at_least, _shapes={"value": shape}))
    return tuple(reversed(chances))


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
