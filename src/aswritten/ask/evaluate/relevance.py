"""Asks Z3 which missing facts and open questions can change a rule's outcome.

The outcome is the result, or that the rule does not apply, or that it fails. An input matters if changing it
alone can change the outcome. Inputs vary independently, so if none matters the outcome is fixed.
Where a record's class ties its fields together, those that seem not to matter are also changed all at once.
What Z3 cannot decide counts as mattering.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from enum import Enum
from typing import Any

from aswritten.ask.evaluate.slots import flat
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.authoring.classes import validator_of
from aswritten.authoring.facts import Fact, FactPath
from aswritten.authoring.marks import Supplier
from aswritten.authoring.run import Call
from aswritten.authoring.shapes import RecordShape, Shape, walk
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.light_dataclass import dataclass
from aswritten.solver.query import SolverAnswer, solve
from aswritten.terms.evaluate import substitute, variables_of
from aswritten.terms.layout import decode, encode
from aswritten.terms.terms import TRUE, Term, and_, const, eq, not_, or_, variable


@dataclass(frozen=True)
class Mattering:
    gaps: tuple[Fact, ...]
    certain: bool
    """False where some of them only could not be shown not to matter."""
    provided: tuple[Fact, ...] = ()
    """Those that can only keep the rule from applying."""
    stand_ins: Mapping[FactPath, Any] = field(default_factory=dict)
    """Values for the gaps that their classes accept and, with `provided`, to which the rule applies."""


class Relevance:
    """Raises UnsupportedError for a rule that cannot be translated."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self.program = program = inquiry.program()
        inputs = [term for terms in program.inputs.values() for term in terms]
        slots = list(zip(inputs, flat(inquiry.situation.tree()), strict=True))
        self._known = {
            term: const(slot) for term, slot in slots if term.op == "var" and not isinstance(slot, Fact)
        }
        self._slots: dict[Fact, list[Term]] = {}
        for term, slot in slots:
            if isinstance(slot, Fact):
                self._slots.setdefault(slot, []).append(term)
        self._questions = {question.readings: term for question, term in program.readings.items()}
        self._terms = substitute(
            [program.domain, program.fails, program.applies, *program.result], self._known
        )
        doubt, *_ = substitute([or_(*(term for term, _ in program.doubts))], self._known)
        if program.doubts and solve([self._terms[0], doubt]).status != "unsat":
            raise UnsupportedError("The terms may not be exact for these facts.", "Give every fact.")
        records = (each for each in walk(inquiry.situation.top.shape) if isinstance(each, RecordShape))
        self.tied = any(each.keys or (not each.is_dict and validator_of(each.cls)) for each in records)
        self.stand_ins = self._valid_values() if self.tied else {}
        """Values for the gaps that go with the known facts, where not just any will do."""

    def _valid_values(self) -> dict[FactPath, Any]:
        witness, gaps = solve(self._terms[:1]), self._inquiry.situation.gaps()
        if witness.status == "unsat":
            raise self._inquiry.speech.say.refuse(
                "No value of {facts} goes with the facts that are given.",
                "Change one of them.",
                facts=", ".join(gap.name for gap in gaps),
            )
        if witness.status != "sat":
            raise UnsupportedError("No facts were found that its classes accept.", "Give every fact.")
        return self._values_in(witness)

    def _values_in(self, witness: SolverAnswer) -> dict[FactPath, Any]:
        gaps = self._inquiry.situation.gaps()
        return {gap.path: decode(gap.shape, witness.values(self._slots.get(gap, []))) for gap in gaps}

    def gaps(self, changed: Readings | None, among: Sequence[Fact] | None = None) -> Mattering:
        """The result under the readings in force."""
        return self._mattering(
            self._under(changed), self._inquiry.situation.gaps() if among is None else among
        )

    def needs(self, changed: Readings) -> Mattering:
        """Like `gaps`, but a player's fact that can only break the `require` is not asked for."""
        every, gaps = self.gaps(changed), self._inquiry.situation.gaps()
        domain, fails, applies, *result = self._under(changed)
        if not every.gaps or applies is TRUE:
            return every
        terms = [and_(domain, or_(fails, applies)), fails, applies, *result]
        alone = self._mattering(terms, every.gaps)
        needed = tuple(gap for gap in every.gaps if gap in alone.gaps or gap.supplier is not Supplier.PLAYER)
        # A `require` ties facts together, so some may change the result only as a pair.
        if _can_change(terms, self._variables(gap for gap in gaps if gap not in needed)) is not False:
            return every
        if needed:
            return Mattering(needed, alone.certain)
        if (witness := solve(terms[:1])).status != "sat":
            return every
        return Mattering((), True, every.gaps, self._values_in(witness))

    def may_cease_to_apply(self, changed: Readings) -> bool:
        """Whether the rule applies to some of the missing facts that these other readings would turn away."""
        domain, _, applies, *_ = self._under({})
        return solve([domain, applies, not_(self._under(changed)[2])]).status != "unsat"

    def always_gives(self, values: Iterable[object]) -> bool:
        """Whether the result is one of these, whatever the missing facts and the open readings are."""
        domain, fails, applies, *result = self._under(None)
        shape = self._inquiry.rule.signature.result
        among = or_(*(and_(*map(eq, result, map(const, encode(shape, each)))) for each in values))
        return solve([domain, or_(fails, not_(applies), not_(among))]).status == "unsat"

    def questions(self) -> list[type[Enum]]:
        """The open ones that can matter, and the ruled ones that could if they were open."""
        ruled = [each for each in self._questions if not self._inquiry.is_open(each)]
        return [
            each
            for each, term in self._questions.items()
            if _can_change(substitute(self._terms, self._fixing(set(ruled) - {each}, {})), [term])
            is not False
        ]

    def sure_calls(self) -> list[Call]:
        """The calls that happen, with one result, whatever the missing facts are. Open facts are left out."""
        known = {**self._known, **self._fixing(self._questions, {})}
        try:
            calls = self.program.calls()
        except UnsupportedError:
            return []
        roots = [
            term
            for call in calls
            for terms in ([call.guard], call.result, *call.inputs.values())
            for term in terms
        ]
        fixed = dict(zip(roots, substitute(roots, known)))
        sure = []
        for call in calls:
            shapes = call.rule.signature.parameters
            if fixed[call.guard] is TRUE and (result := _value(call.result_shape, call.result, fixed)):
                facts = {
                    name: value[0]
                    for name, terms in call.inputs.items()
                    if (value := _value(shapes[name], terms, fixed))
                }
                sure.append(Call(call.rule, facts, call.depth, True, result[0]))
        return sure

    def given(self, terms: Sequence[Term], changed: Readings | None) -> list[Term]:
        """Put the known facts and the readings into terms. With None, open questions stay open."""
        return substitute(terms, {**self._known, **self._readings(changed)})

    def _under(self, changed: Readings | None) -> list[Term]:
        return substitute(self._terms, self._readings(changed))

    def _readings(self, changed: Readings | None) -> dict[Term, Term]:
        fixed = [each for each in self._questions if changed is not None or not self._inquiry.is_open(each)]
        return self._fixing(fixed, changed or {})

    def _mattering(self, terms: Sequence[Term], gaps: Iterable[Fact]) -> Mattering:
        verdicts = {gap: _can_change(terms, self._variables([gap])) for gap in gaps}
        idle = [gap for gap, can in verdicts.items() if can is False]
        if self.tied and idle[1:] and _can_change(terms, self._variables(idle)) is not False:
            verdicts.update(dict.fromkeys(idle))
        mattering = tuple(gap for gap, can in verdicts.items() if can is not False)
        return Mattering(mattering, None not in verdicts.values(), stand_ins=self.stand_ins)

    def _variables(self, gaps: Iterable[Fact]) -> list[Term]:
        return [term for gap in gaps for term in self._slots.get(gap, []) if term.op == "var"]

    def _fixing(self, questions: Iterable[type[Enum]], changed: Readings) -> dict[Term, Term]:
        chosen = {each: changed.get(each, self._inquiry.in_force(each)) for each in questions}
        return {self._questions[each]: const(list(each).index(reading)) for each, reading in chosen.items()}


def relevance_of(inquiry: Inquiry) -> Relevance | None:
    try:
        return Relevance(inquiry)
    except UnsupportedError:
        return None


def _can_change(terms: Sequence[Term], variables: Sequence[Term]) -> bool | None:
    if set(variables_of(terms[1:])).isdisjoint(variables):
        return False
    twins = {each: variable(f"other {each.value}", each.sort, each.low, each.high) for each in variables}
    domain, fails, applies, *result = terms
    other_domain, other_fails, other_applies, *other_result = substitute(terms, twins)
    same_result = and_(*map(eq, result, other_result))
    same = and_(
        eq(fails, other_fails), or_(fails, and_(eq(applies, other_applies), or_(not_(applies), same_result)))
    )
    return {"sat": True, "unsat": False}.get(solve([domain, other_domain, not_(same)]).status)


def _value(shape: Shape, terms: Sequence[Term], fixed: Mapping[Term, Term]) -> list[Any]:
    """The value, alone in a list, or an empty list where it is not constant."""
    constants = [fixed[term] for term in terms]
    return (
        [decode(shape, [each.value for each in constants])]
        if all(each.op == "const" for each in constants)
        else []
    )
