"""Finds odds from a rule's terms, with the dice engine."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from functools import partial
from typing import Any

from aswritten.ask.evaluate.certainty import Certainty
from aswritten.ask.evaluate.each_roll import MOST_CASES, Faces, Tally, count_in, field_of
from aswritten.ask.evaluate.slots import flat
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.ask.situation import Branch, KnownFacts, Leaf, any_value, dice_of
from aswritten.authoring.facts import Fact, FactPath
from aswritten.authoring.shapes import OptionalShape, RecordShape, SequenceShape, Shape, TupleShape, parts
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.for_odds import programs_for_odds, tie_breakers
from aswritten.compiler.ground_terms import ground_terms
from aswritten.compiler.grounds import Grounds
from aswritten.compiler.program import Program
from aswritten.dice.joins import TooLargeError, Work, WrongWayError, first_to_finish
from aswritten.dice.rolling import Chances, distribution, ways_to_roll
from aswritten.i18n.messages import mark
from aswritten.problems import Refusal, refusal
from aswritten.terms.layout import blank, decode, width
from aswritten.terms.partial import Partial
from aswritten.terms.terms import FALSE, Scalar, Term, and_, const, not_, or_


class _FailsError(UnsupportedError):
    def __init__(self, chance: Fraction) -> None:
        super().__init__("", "")
        self.chance = chance


class RolledTerms:
    """Raises UnsupportedError where the rule has no terms, they are too large, or some roll fails."""

    def __init__(
        self, inquiry: Inquiry, field: Fact | None, faces: Faces, stand_ins: Mapping[FactPath, Any]
    ) -> None:
        self._inquiry, self._field = inquiry, field
        rule, situation = inquiry.rule, inquiry.situation
        idle = {
            gap: stand_ins.get(gap.path, any_value(gap.shape)) for gap in situation.gaps() if gap not in faces
        }
        parameters, slots = laid_out(situation.changed(idle))
        self._tried: list[Readings] = []
        # The doubts of a later program are looked at first, so that it cannot finish with a refusal.
        ways = (
            way
            for at, (program, is_ordinary) in enumerate(programs_for_odds(rule, parameters))
            for way in self._ways(slots, faces, program, is_ordinary and not at)
        )
        try:
            self._first = first_to_finish(ways)
        except WrongWayError:
            self._refuse_doubts(None)
            raise
        self._grounds = ground_terms(rule, self._program, inquiry.amended)
        self.rules = (rule, *self._program.reaches)

    def _ways(
        self, slots: Sequence[Any], faces: Faces, program: Program, is_sure: bool
    ) -> Iterator[Callable[[Work], Chances]]:
        """Yield the ways to roll one program under the readings in force. Each makes it the one in use."""
        inputs = list(zip((term for terms in program.inputs.values() for term in terms), slots, strict=True))
        dice = {term: faces[slot] for term, slot in inputs if isinstance(slot, Fact)}
        known = {term: slot for term, slot in inputs if term.op == "var" and term not in dice}
        doubt = FALSE if is_sure else or_(*(term for term, _ in program.exact_doubts))
        stuck: tuple[int, int, int] | None = None

        def roll(way: Callable[[Work], Chances], work: Work) -> Chances:
            nonlocal doubt, stuck
            self._program, self._dice, self._known = program, dice, known
            if stuck and not 0 < stuck[2] <= work.room:
                raise TooLargeError(*stuck)
            try:
                doubt = const(self._can_hold(doubt, None, work))
            except TooLargeError as error:
                stuck = error.dice, error.states, error.room
                raise
            if doubt.value:
                raise WrongWayError
            return way(work)

        self._program, self._dice, self._known = program, dice, known
        return (partial(roll, way) for way in ways_to_roll(self._roots(), dice, self._under({})))

    def _roots(self) -> list[Term]:
        program = self._program
        result = blanked(program.result_shape, program.result, self._field.path if self._field else ())
        return [or_(program.fails, not_(program.domain)), program.applies, *result]

    def tally(self, changed: Readings) -> tuple[Tally, Iterable[type[Enum]]]:
        """Return the outcomes with these readings changed, and the questions that can change anything."""
        program, roots, tally = self._program, self._roots(), Tally()
        rows = distribution(roots, self._dice, self._under(changed)) if changed else self._first
        self._tried.append(changed)
        if failing := sum((chance for row, chance in rows.items() if row[0]), Fraction(0)):
            self._refuse_doubts(changed)
            raise _FailsError(failing)
        shape = self._field.shape if self._field else self._inquiry.rule.signature.result
        for (_, applies, *scalars), chance in rows.items():
            value = field_of(decode(program.result_shape, scalars), self._field) if applies else None
            count_in(tally, shape, bool(applies), value, chance)
        roots += [term for _, term in self._grounds.presumed]
        read = Partial(roots, self._known).variables() if program.readings else set()
        return tally, [question.readings for question, term in program.readings.items() if term in read]

    def _refuse_doubts(self, changed: Readings | None) -> None:
        for term, problem in self._program.exact_doubts:
            if (changed is None or not tie_breakers(term)) and self._can_hold(term, changed):
                raise UnsupportedError(problem.message, problem.remedy, problem.place)

    def certainty(self, *, with_notes: bool) -> Certainty:
        """Return the grounds of all rolls, under the readings tried so far. One that can be first leads."""
        first: dict[str, Term] = {}
        listed: dict[str, Term] = {}
        earlier = FALSE
        for id, guard in self._grounds.paragraphs:
            first[id] = or_(first.get(id, FALSE), and_(guard, not_(earlier)))
            listed[id], earlier = or_(listed.get(id, FALSE), guard), or_(earlier, guard)
        ids = [id for id, term in first.items() if self._can_hold(term, {})]
        ids += [id for id, term in listed.items() if id not in ids and self._can_hold(term, {})]
        notes = self._grounds.presumed if with_notes else ()
        presumed = tuple(id for id, term in notes if self._can_hold(term, {}))
        ever = (
            id
            for id, term in notes
            if id in presumed or any(self._can_hold(term, it) for it in self._tried[1:])
        )
        return Certainty(
            Grounds(tuple(ids), self._can_hold(self._grounds.estimated, {}), presumed), tuple(ever)
        )

    def _can_hold(self, condition: Term, changed: Readings | None, work: Work | None = None) -> bool:
        """Tell whether some roll makes it true. With None, any readings will do."""
        if changed is None:
            readings = {
                term: dict.fromkeys(range(len(it.readings)), 1) for it, term in self._program.readings.items()
            }
            return (True,) in distribution(
                [condition], self._dice | readings | tie_breakers(condition), self._known, work
            )
        return (True,) in distribution([condition], self._dice, self._under(changed))

    def _under(self, changed: Readings) -> dict[Term, Scalar]:
        chosen = {
            term: list(it.readings).index(changed.get(it.readings, self._inquiry.in_force(it.readings)))
            for it, term in self._program.readings.items()
        }
        return self._known | chosen


def laid_out(situation: KnownFacts) -> tuple[dict[str, Shape], list[Any]]:
    """Return the parameters to translate the rule for, and the value or the gap in each of their slots."""
    shape = _with_lengths(situation.tree())
    assert isinstance(shape, RecordShape)
    narrowed = KnownFacts(replace(situation.top, shape=shape), situation.entries)
    return dict(shape.fields), list(flat(narrowed.tree()))


def _with_lengths(node: Leaf | Branch) -> Shape:
    """Return a fact's type with the lengths that its lists have here, so that no more is translated."""
    shape = node.fact.shape
    if isinstance(node, Leaf) or node.variant:
        return shape
    if isinstance(shape, SequenceShape):
        return replace(shape, shortest=len(node.parts), longest=len(node.parts))
    if isinstance(shape, RecordShape) and not node.fact.path:
        return replace(
            shape, fields=tuple((str(each.fact.path[0]), _with_lengths(each)) for each in node.parts)
        )
    return shape


def blanked(shape: Shape, terms: Sequence[Term], path: FactPath) -> list[Term]:
    """Return a result's terms with constants for all that lies beside one field, which then costs nothing."""
    if path and isinstance(shape, OptionalShape):
        return [terms[0], *blanked(shape.inner, terms[1:], path)]
    if not path or not isinstance(shape, RecordShape | TupleShape):
        return list(terms)
    keys = [name for name, _ in shape.fields] if isinstance(shape, RecordShape) else range(len(shape.items))
    kept: list[Term] = []
    for key, part in zip(keys, parts(shape)):
        own = terms[len(kept) : len(kept) + width(part)]
        kept += blanked(part, own, path[1:]) if key == path[0] else map(const, blank(part))
    return kept


def too_large(inquiry: Inquiry, error: UnsupportedError, dice: Sequence[Fact]) -> Refusal:
    """Say why there are no odds for more rolls than can be run one by one."""
    say = inquiry.speech.say
    pools = Counter((die.path[0], kind) for die in dice if (kind := dice_of(die)))
    named = say.listed(
        f"{name} ({f'{n} × ' * (n > 1)}{inquiry.speech.dice(kind)})" for (name, kind), n in pools.items()
    )

    def number(n: int) -> str:
        return f"{n:,}".replace(",", say(",", context="thousands separator"))

    if isinstance(error, _FailsError):
        cause = say(
            "The rule {rule} fails on some of these rolls: {dice}.", rule=inquiry.rule.name, dice=named
        )
        remedy = say("This is a fault in the rule; `aswritten check` shows it to its author.")
        return refusal(cause, remedy, inquiry.rule.place)
    if isinstance(error, TooLargeError):
        return say.refuse(
            "The odds of {dice} are too much work: {n} of the dice already make {states} different cases.",
            mark("Roll fewer dice, give the result of some, or ask for one field with --of.")
            if parts(inquiry.rule.signature.result)
            else mark("Roll fewer dice, or give the result of some."),
            dice=named,
            n=number(error.dice),
            states=number(error.states),
        )
    cause = say(
        "{dice} can fall in more than {limit} ways, and the rule can only be run on each.",
        dice=named,
        limit=number(MOST_CASES),
    )
    return refusal(f"{cause}\n{error.construct}", error.instead, error.place)
