"""Presents one move of a play, with all that is open before it, as an inquiry that `ask` can answer."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from aswritten.ask.evaluate.slots import flat
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.ask.plays import Move, Script
from aswritten.ask.position import OpenMove, PlayProgram, Position
from aswritten.ask.situation import KnownFacts
from aswritten.ask.speech import Speech
from aswritten.authoring.declarations import Rule, Step
from aswritten.authoring.facts import Fact
from aswritten.authoring.run import Failure, Run, run
from aswritten.authoring.shapes import RecordShape
from aswritten.authoring.values import misfit
from aswritten.compiler.ground_terms import GroundTerms
from aswritten.compiler.program import Program
from aswritten.compiler.steps import StepTerms
from aswritten.conditions.conjuncts import Condition, conditions_of
from aswritten.light_dataclass import dataclass
from aswritten.solver.query import solve
from aswritten.terms.evaluate import evaluate, substitute
from aswritten.terms.layout import decode, encode
from aswritten.terms.terms import Term, and_, const, not_, variable


@dataclass(frozen=True)
class _PlaySpeech(Speech):
    earlier: Mapping[str, OpenMove]

    def title(self, rule: Rule) -> str:
        return self.labels.step(rule.short_name) if isinstance(rule, Step) else super().title(rule)

    def _step(self, fact: Fact) -> str:
        if not (earlier := self.earlier.get(str(fact.path[0]))) or fact.path[2:]:
            return super()._step(fact)
        if fact.path[1:]:
            return self.labels.fact(earlier.move.step.short_name, str(fact.path[1]))
        return (
            self.say("Step {n}", n=earlier.number)
            if earlier.number
            else self.say("Start", context="of a play")
        )


@dataclass(frozen=True)
class StepInquiry(Inquiry):
    """Its facts are the move's own, and for each earlier move that left some out, a record of them."""

    before: Position
    part: StepTerms
    own: Fact
    number: int
    key: str
    """What later moves will call this one."""

    has_history = True

    @property
    def move(self) -> Move:
        entries = self.situation.entries.items()
        own = {path: entry for path, entry in entries if path[0] not in self.before.open_moves}
        return Move(self.part.step, KnownFacts(self.own, own))

    def program(self) -> PlayProgram:
        return self._program

    @cached_property
    def _program(self) -> PlayProgram:
        last, before, move = self.part.program, self.before, self.move
        slots = [term for terms in last.inputs.values() for term in terms]
        facts = {
            term: variable(f"{self.key}.{term.value}", term.sort, term.low, term.high)
            if isinstance(slot, Fact)
            else const(slot)
            for term, slot in zip(slots, flat(move.situation.tree()), strict=True)
            if term.op == "var"
        }
        after, bound = before.through(self.part, facts), {**before.bound(self.part), **facts}
        domain, *inputs = substitute([last.domain, *slots], facts)
        if move.situation.gaps():
            # A default that was taken is reported once, with its own move.
            fixed = move.situation.changed({it.fact: it.value for it in move.situation.leaves("assumed")})
            opened = OpenMove(self.number, Move(move.step, fixed), inputs, domain)
            after = replace(after, open_moves={**after.open_moves, self.key: opened})
        doubts = substitute([term for term, _ in last.doubts], bound)
        return PlayProgram(
            parameters=self.rule.signature.parameters,
            inputs={**{key: each.inputs for key, each in before.open_moves.items()}, "": inputs},
            domain=and_(before.domain, domain),
            readings=dict(after.readings),
            applies=after.applies,
            fails=after.fails,
            reaches=last.reaches,
            unmet={},
            doubts=tuple((and_(before.alive, term), why) for term, (_, why) in zip(doubts, last.doubts)),
            _declared=last.result_shape,
            effects=last.effects,
            after=after,
            last=last,
            bound=bound,
        )

    def ground_terms(self, program: Program) -> GroundTerms:
        own = self.part.grounds(self.amended)
        estimated, *guards = substitute(
            [own.estimated, *(it for _, it in own.paragraphs)], self._program.bound
        )
        paragraphs = [(id, guard) for (id, _), guard in zip(own.paragraphs, guards)]
        return GroundTerms(paragraphs, estimated, self._program.after.presumed)

    def in_force_here(self, terms: list[Term]) -> list[Term]:
        """Put the readings in force into terms."""
        chosen = {
            term: const(list(each.readings).index(self.in_force(each.readings)))
            for each, term in self._program.readings.items()
        }
        return substitute(terms, chosen)

    def unmet(self) -> list[Condition]:
        """The first of the move's conditions that is surely false, or else all that may be."""
        program = self._program
        conditions = {
            each: program.last.unmet[at]
            for each in conditions_of(self.part.step.body)
            if (at := (each.test.lineno, each.test.col_offset)) in program.last.unmet
        }
        false = substitute(list(conditions.values()), program.bound)
        known, *false = self.in_force_here([and_(program.domain, self.before.alive), *false])
        undecided = []
        for condition, term in zip(conditions, false):
            if solve([known, not_(term)]).status == "unsat":
                return [condition]
            if solve([known, term]).status != "unsat":
                undecided.append(condition)
        return undecided

    def outcome(self, facts: Mapping[str, Any], readings: Readings) -> Run:
        """Run this move in CPython, from the state that these facts and readings lead to."""
        before, step = self.before, self.part.step
        values = dict(self._values(facts, readings))
        applies, fails, *state = evaluate([before.applies, before.fails, *before.state], values)
        if fails:
            return Run(failure=Failure(self.speech.say("an earlier step fails"), step.place))
        if not applies:
            return Run(applies=False)
        own = {name: value for name, value in facts.items() if name not in before.open_moves}
        if self.part.role != "start":
            own[next(iter(step.signature.parameters))] = decode(self.part.shape, state)
        outcome = run(step, own, readings.values())
        if outcome.finished and (why := misfit(self._program.result_shape, outcome.value, "state")):
            outcome.failure = Failure(why, step.place)
        return outcome

    def _values(self, facts: Mapping[str, Any], readings: Readings) -> Iterator[tuple[Any, Any]]:
        for key, each in self.before.open_moves.items():
            scalars = encode(each.move.situation.top.shape, facts[key])
            yield from ((term.value, it) for term, it in zip(each.inputs, scalars) if term.op == "var")
        for question, term in self.before.readings.items():
            members = list(question.readings)
            yield term.value, members.index(readings.get(question.readings, members[0]))

    def result_in_words(self, applies: bool, value: object) -> str:
        if not applies:
            return self.speech.say("this play is not allowed")
        return self.speech.value(self._program.result_shape, value)


def step_inquiry(script: Script, before: Position, part: StepTerms, move: Move, number: int) -> StepInquiry:
    key = f"step{number}" if number else "start"
    while any(key in each.signature.parameters for each in script.procedure.moves):
        key += "_"
    own, earlier = move.situation.top, before.open_moves
    assert isinstance(own.shape, RecordShape)
    fields = (*((name, each.move.situation.top.shape) for name, each in earlier.items()), *own.shape.fields)
    entries = {
        (name, *path): it
        for name, each in earlier.items()
        for path, it in each.move.situation.entries.items()
    }
    situation = KnownFacts(
        replace(own, shape=replace(own.shape, fields=fields)), {**entries, **move.situation.entries}
    )
    rule = replace(part.step)
    rule.signature = replace(part.step.signature, parameters=dict(fields), result=part.program.result_shape)
    speech = _PlaySpeech(script.speech.labels, script.speech.say, script.speech.catalogue, earlier)
    return StepInquiry(speech, rule, situation, script.ruled, script.tried, before, part, own, number, key)
