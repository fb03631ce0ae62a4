"""Plays a procedure step by step, and finds which steps can follow."""

from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import field
from functools import cached_property
from itertools import accumulate
from typing import Any

from aswritten.ask.evaluate.ask import ask
from aswritten.ask.evaluate.relevance import Relevance
from aswritten.ask.evaluate.step_inquiry import StepInquiry, step_inquiry
from aswritten.ask.plays import Move, Play, PlayedStep, Script, Turn, Unavailable, facts_of_step
from aswritten.ask.position import Position
from aswritten.ask.results import Answer, Status
from aswritten.ask.situation import Blank, KnownFacts
from aswritten.authoring.permits import is_permitted
from aswritten.authoring.run import run
from aswritten.authoring.shapes import OptionalShape, RecordShape, Shape
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.grounds import deciding_paragraphs
from aswritten.compiler.steps import ProcedureTerms, StepTerms, procedure_terms
from aswritten.conditions.wording import in_words
from aswritten.light_dataclass import dataclass
from aswritten.problems import Refusal
from aswritten.runtime.progress import tracked
from aswritten.solver.query import possible, solve, trying_small_queries
from aswritten.terms.layout import decode, width
from aswritten.terms.terms import Term, and_, const, eq, not_

_MOST_OPEN_MOVES = 50
_MOST_TERMS = 20_000
_WEAKEST_FIRST: tuple[Status, ...] = (
    "needs_facts",
    "text_silent",
    "judge_decides",
    "depends_on_reading",
    "settled",
)


@dataclass
class Game:
    """A play in progress."""

    script: Script
    turns: list[Turn] = field(default_factory=list)
    """The start, and each step that was taken."""
    positions: list[Position] = field(default_factory=lambda: [Position()])
    """Before the start, and after each turn."""
    _going_on: Position | None = None
    _end: tuple[StepInquiry, Answer] | None = None
    """These two are for the last turn, once they have been needed."""

    @cached_property
    def terms(self) -> ProcedureTerms:
        try:
            return procedure_terms(self.script.procedure)
        except UnsupportedError as error:
            raise Refusal(error.at(self.script.procedure.place).problem) from None

    def inquiry(self, move: Move) -> StepInquiry:
        """Ask what this move would give now."""
        if not self.turns:
            return self._inquiry(self.positions[-1], self.terms.start, move)
        self._going_on = self._going_on or self.positions[-1].going_on(self.terms.until)
        return self._inquiry(self._going_on, self.terms.steps[move.step.short_name], move)

    @trying_small_queries()
    def take(self, move: Move) -> Unavailable | None:
        """Make the move, or say why it cannot be made."""
        inquiry = self.inquiry(move)
        answer = ask(inquiry)
        if answer.status == "not_applicable":
            return self._unavailable(inquiry, answer)
        after = inquiry.program().after.trimmed()
        if len(after.open_moves) > _MOST_OPEN_MOVES or after.size > _MOST_TERMS:
            raise inquiry.speech.say.refuse(
                "By step {n}, too much is left open to go on.",
                "Give more of the facts, or pick readings in rulings.toml.",
                n=inquiry.number,
            )
        has_proviso = any(gap.name in answer.provided for gap in move.situation.gaps())
        proviso = _conditions(inquiry) if has_proviso else ""
        self.turns.append(Turn(move, inquiry, _played(inquiry, answer), proviso))
        self.positions.append(after)
        self._going_on = self._end = None
        return None

    def undo(self) -> None:
        del self.turns[-1], self.positions[-1]
        self._going_on = self._end = None

    @trying_small_queries()
    def end(self) -> tuple[StepInquiry, Answer] | None:
        """Ask whether the play is over."""
        if self._end is None and self.turns and (until := self.terms.until):
            inquiry = self._inquiry(self.positions[-1], until, _open_move(until))
            self._end = inquiry, ask(inquiry)
        return self._end

    @trying_small_queries()
    def play(self, stopped: Unavailable | None = None) -> Play:
        name, played = self.script.procedure.name, [turn.answer for turn in self.turns]
        if not played:
            return Play(name, None, False, "not_applicable", (), (), None, (), stopped)
        end = self.end()
        statuses = [played[-1].status, *([end[1].status] if end else [])]
        offers = {step: self._why_not(part) for step, part in self.terms.steps.items()}
        return Play(
            procedure=name,
            state=played[-1].state,
            over=end[1].value if end else False,
            status="not_applicable" if stopped else min(statuses, key=_WEAKEST_FIRST.index),
            available=tuple(step for step, why in offers.items() if why is None),
            unavailable=tuple(filter(None, offers.values())),
            start=played[0],
            steps=tuple(played[1:]),
            stopped=stopped,
        )

    def _inquiry(self, before: Position, part: StepTerms, move: Move) -> StepInquiry:
        inquiry = step_inquiry(self.script, before, part, move, len(self.turns))
        try:
            program = inquiry.program()
        except UnsupportedError as error:
            raise Refusal(error.at(part.step.place).problem) from None
        for doubt, problem in program.doubts:
            if solve([program.domain, doubt]).status != "unsat":
                raise Refusal(problem)
        return inquiry

    def _why_not(self, part: StepTerms) -> Unavailable | None:
        inquiry = self.inquiry(_open_move(part))
        program = inquiry.program()
        if solve(inquiry.in_force_here([program.domain, program.applies])).status != "unsat":
            return None
        return self._unavailable(inquiry, ask(inquiry))

    def _unavailable(self, inquiry: StepInquiry, answer: Answer) -> Unavailable:
        say, name = inquiry.speech.say, inquiry.part.step.short_name
        if (end := self.end()) and end[1].value:
            return Unavailable(
                name, say("The play is over."), () if end[1].estimated else end[1].paragraphs, answer
            )
        condition = _conditions(inquiry)
        why = say.pair(say("Not met"), f"{condition}.") if condition else say("Its conditions are not met.")
        verdict, paragraphs = _refusing_rule(inquiry)
        return Unavailable(
            name, f"{verdict} {why}".strip(), tuple(dict.fromkeys([*paragraphs, *answer.paragraphs])), answer
        )


def play_through(script: Script) -> tuple[Game, Unavailable | None]:
    """Take the script's moves, up to the first that cannot be taken, and say why that one cannot."""
    game = Game(script)
    for move in tracked(script.moves, "Playing"):
        if stopped := game.take(move):
            return game, stopped
    if script.unread:
        return game, Unavailable(script.unread[0], " ".join(str(script.unread[1]).split()))
    return game, None


def _open_move(part: StepTerms) -> Move:
    """The move with no fact known, not even by its default."""
    top = facts_of_step(part.step, takes_state=True)
    situation = KnownFacts(top)
    while assumed := situation.leaves("assumed"):
        situation = situation.having({leaf.fact.path: Blank.UNKNOWN for leaf in assumed})
    return Move(part.step, situation)


def _conditions(inquiry: StepInquiry) -> str:
    states = int(inquiry.part.role != "start")
    texts = (in_words(each, inquiry.speech, states=states) or f"`{each.source}`" for each in inquiry.unmet())
    return inquiry.speech.say.listed(texts)


def _refusing_rule(inquiry: StepInquiry) -> tuple[str, tuple[str, ...]]:
    """If the last rule that a step called said no, its words and the paragraphs that decided it."""
    calls = [call for call in Relevance(inquiry).sure_calls() if call.depth == 0]
    if not calls or is_permitted(rule := calls[-1].rule, calls[-1].value) is not False:
        return "", ()
    speech, facts = inquiry.speech, calls[-1].facts
    words = speech.say.pair(speech.title(rule), speech.result(rule, calls[-1].value)).removesuffix(".") + "."
    if facts.keys() != rule.signature.parameters.keys():
        return words, ()
    with redirect_stdout(None):
        paragraphs, estimated = deciding_paragraphs(
            rule, run(rule, facts, inquiry.readings.values()), inquiry.amended
        )
    return words, () if estimated else paragraphs[:1]


def _played(inquiry: StepInquiry, answer: Answer) -> PlayedStep:
    choices, shapes = inquiry.move.choices, dict(answer._shapes)
    shapes["choices"] = RecordShape(dict, tuple((fact.name, fact.shape) for fact in choices), {})
    shapes["state"], state = shapes["value"], answer.value
    if answer.missing:
        program = inquiry.program()
        known, *terms = inquiry.in_force_here([and_(program.domain, program.after.alive), *program.result])
        fixed = _fixed(program.result_shape, terms, _steady(terms, known))
        shapes["state"], state = fixed or (shapes["value"], None)
    return PlayedStep(
        **{**vars(answer), "_shapes": shapes},
        step=inquiry.part.step.short_name,
        choices={fact.name: value for fact, value in choices.items()},
        state=state,
    )


def _steady(terms: Sequence[Term], known: Term) -> dict[Term, Any]:
    """The value of each term that no missing fact can change."""
    if (witness := solve([known])).status != "sat":
        return {}
    values = dict(zip(terms, witness.values(terms)))
    varying = set(possible(known, {term: not_(eq(term, const(value))) for term, value in values.items()}))
    return {term: value for term, value in values.items() if term not in varying}


def _fixed(shape: Shape, terms: Sequence[Term], steady: Mapping[Term, Any]) -> tuple[Shape, Any] | None:
    """The value that the steady terms make up. Of a record, it may be a dict of some fields."""
    if all(term in steady for term in terms):
        return shape, decode(shape, [steady[term] for term in terms])
    if isinstance(shape, OptionalShape) and steady.get(terms[0]):
        return _fixed(shape.inner, terms[1:], steady)
    if not isinstance(shape, RecordShape) or shape.keys:
        return None
    ends = accumulate(width(part) for _, part in shape.fields)
    found = {
        name: _fixed(part, terms[end - width(part) : end], steady)
        for (name, part), end in zip(shape.fields, ends)
    }
    fixed = {name: each for name, each in found.items() if each}
    fields = tuple((name, part) for name, (part, _) in fixed.items())
    return RecordShape(dict, fields, {}), {name: value for name, (_, value) in fixed.items()}
