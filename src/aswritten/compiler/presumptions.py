"""Finds where each presumption takes part in a rule's outcome.

The rule is translated again, with a variable in place of the result of each called rule that presumes.
A presumption takes part where such a variable reaches the outcome. Only a condition that no presumption
reaches can shut it out: as the test of an `if`, or as the part that decides an `and` or an `or`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from aswritten.authoring.citations import Mark
from aswritten.authoring.declarations import Rule
from aswritten.authoring.shapes import walk
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.variants import subclasses_of
from aswritten.compiler import contracts
from aswritten.compiler.calls import OnReturn
from aswritten.compiler.paths import CallEffects
from aswritten.compiler.program import Program, role_of, translate
from aswritten.compiler.result_shapes import settled
from aswritten.light_dataclass import dataclass
from aswritten.terms import layout
from aswritten.terms.evaluate import in_order, rebuilt, substitute
from aswritten.terms.limits import meter
from aswritten.terms.terms import FALSE, TRUE, Term, and_, eq, ite, not_, or_, variable

Translated = Callable[[OnReturn], Program]
"""Translates the function again."""


@dataclass(frozen=True)
class _StandIn:
    """What a variable stands for: one slot of a call's result."""

    actual: Term
    notes: Mapping[str, Term]
    """Where that call passes each note."""


class Reach:
    """Where a presumption reaches an outcome: whether it fails, whether it applies, and each slot.

    For a step, the terms also read which slots of the state an earlier presumption has reached: `this` says
    so for the note at hand, and `some` for any note.
    """

    def __init__(self, program: Program, translated: Translated, state: Sequence[Term]) -> None:
        self._program, self._translated, self._state = program, translated, state
        self._passed, self._own = _passed(program.effects, {}), _own_notes(program.effects)
        self.this = [variable(f"this note in {at}", "bool") for at in range(len(state))]
        self.some = [variable(f"some note in {at}", "bool") for at in range(len(state))]

    @cached_property
    def presumed(self) -> dict[str, Term]:
        """For each note that can be passed, where it is passed and takes part in the outcome."""
        if self._passed == self._own:
            return self._passed
        clean, applies = dict.fromkeys([*self.this, *self.some], FALSE), self._program.applies
        return {
            note: or_(
                self._own.get(note, FALSE),
                *substitute([or_(*reached[:2], and_(applies, or_(*reached[2:])))], clean),
            )
            for note, reached in self.notes.items()
        }

    @cached_property
    def carried(self) -> list[Term]:
        """Where a note that the state holds goes on to."""
        everywhere = [or_(*self.this)] * (2 + len(self._program.result))
        return self._spread(None) if self._spread else everywhere

    @cached_property
    def notes(self) -> dict[str, list[Term]]:
        """Where each note that can be passed goes. One in the function itself goes everywhere."""
        program, found = self._program, {}
        for note, passed in self._passed.items():
            own = self._own.get(note, FALSE)
            spread = self._spread if passed is not own else None
            reached = (spread and spread(note)) or [TRUE] * (2 + len(program.result))
            found[note] = [or_(own, and_(passed, each)) for each in reached]
            if program.applies is TRUE and passed is own:
                found[note][1] = FALSE
        return found

    @cached_property
    def _spread(self) -> Callable[[str | None], list[Term]] | None:
        carriers = {
            slot: (this, some)
            for slot, this, some in zip(self._state, self.this, self.some)
            if slot.op == "var"
        }
        try:
            with meter.counting():
                return _spreading(self._program, self._translated, carriers)
        except UnsupportedError:
            return None


def presumption_terms(rule: Rule, program: Program) -> dict[str, Term]:
    """Return, for each note that the rule can pass, where it is passed and takes part in the outcome."""
    signature = replace(rule.signature, parameters=program.parameters)
    return Reach(
        program, lambda veil: translate(rule.body, signature, role_of(rule), "", on_return=veil), ()
    ).presumed


def own_steps(effects: CallEffects, reached: Term = TRUE) -> Iterator[tuple[Term, Mark | CallEffects]]:
    """Yield the marks and the calls of rules in a function and in its plain helpers, each with its guard."""
    for guard, step in effects.calls:
        if isinstance(step, Mark) or step.rule:
            yield and_(reached, guard), step
        else:
            yield from own_steps(step, and_(reached, guard))


def _own_notes(effects: CallEffects) -> dict[str, Term]:
    notes: dict[str, Term] = {}
    for guard, step in own_steps(effects):
        if isinstance(step, Mark) and step.kind == "presume":
            notes[step.id] = or_(notes.get(step.id, FALSE), guard)
    return notes


def _passed(effects: CallEffects, done: dict[int, dict[str, Term]]) -> dict[str, Term]:
    if id(effects) not in done:
        notes = done[id(effects)] = _own_notes(effects)
        for guard, step in own_steps(effects):
            for note, inner in () if isinstance(step, Mark) else _passed(step, done).items():
                notes[note] = or_(notes.get(note, FALSE), and_(guard, inner))
    return done[id(effects)]


def _spreading(
    program: Program, translated: Translated, carriers: Mapping[Term, tuple[Term, Term]]
) -> Callable[[str | None], list[Term]] | None:
    """Return what follows a note, or with None one that the state holds. It gives [] if it cannot tell."""
    stand_ins: dict[Term, _StandIn] = {}
    always_counting: set[str] = set()

    def veil(call: CallEffects) -> None:
        if call.rule and call.value and (notes := _own_notes(call)):
            shape = settled(call.rule.signature.result, [call.value])
            if shape != call.rule.signature.result or any(map(subclasses_of, walk(shape))):
                # Its type leaves room for results that no variable of this shape could stand for.
                always_counting.update(notes)
            variables, _ = layout.fresh(shape, f"presumed {len(stand_ins)}")
            for each, actual in zip(variables, contracts.to_layout(shape, call.value), strict=True):
                if each.op == "var":
                    stand_ins[each] = _StandIn(actual, notes)
            call.value = contracts.from_layout(shape, variables)

    callees = (step for _, step in own_steps(program.effects) if not isinstance(step, Mark))
    twin = translated(veil) if any(_passed(each, {}) for each in callees) else program
    if twin.result_shape != program.result_shape:
        return None
    outcome = [twin.fails, twin.applies, *twin.result]
    # What a variable stands for holds only earlier variables, so it is listed before that variable.
    order = in_order(
        [*(t for each in stand_ins.values() for t in (each.actual, *each.notes.values())), *outcome]
    )
    actual: dict[Term, Term] = {}
    for term in order:
        actual[term] = (
            actual[stand_ins[term].actual]
            if term in stand_ins
            else rebuilt(term, [actual[a] for a in term.args])
        )

    def spread(
        source: Callable[[_StandIn], Term], held: Mapping[Term, Term], by_any: Mapping[Term, Term] | None
    ) -> dict[Term, Term]:
        reached: dict[Term, Term] = {}
        for term in order:
            if stand_in := stand_ins.get(term):
                # A presumption also takes part where it decides whether another one is passed.
                inputs = (stand_in.actual, *stand_in.notes.values())
                reached[term] = or_(source(stand_in), *(reached[each] for each in inputs))
            else:
                reached[term] = (
                    held[term] if term in held else _reached(term, reached, by_any or reached, actual)
                )
        return reached

    this, some = ({slot: pair[at] for slot, pair in carriers.items()} for at in (0, 1))
    by_any = spread(lambda each: or_(*(actual[guard] for guard in each.notes.values())), some, None)
    # The twin forgets a result's exact type. Where that shows, every presumption counts.
    differs = not_(
        and_(*map(eq, (actual[each] for each in outcome), [program.fails, program.applies, *program.result]))
    )
    differs = and_(differs, or_(program.applies, actual[twin.applies]))

    def reaching(note: str | None) -> list[Term]:
        if note is None:
            reached, anyway = spread(lambda _: FALSE, this, by_any), and_(differs, or_(*this.values()))
        elif note in always_counting or all(note not in each.notes for each in stand_ins.values()):
            return []
        else:
            reached = spread(
                lambda each: actual[each.notes[note]] if note in each.notes else FALSE, {}, by_any
            )
            anyway = differs
        return [or_(reached[each], anyway) for each in outcome]

    return reaching


def _reached(
    term: Term, reached: Mapping[Term, Term], by_any: Mapping[Term, Term], actual: Mapping[Term, Term]
) -> Term:
    """Return where a presumption reaches a term, given where it reaches the term's arguments."""
    somewhere = or_(*(reached[each] for each in term.args))
    if somewhere is FALSE:
        return FALSE
    if term.op == "ite":
        test, then, otherwise = term.args
        return ite(by_any[test], somewhere, ite(actual[test], reached[then], reached[otherwise]))
    if term.op in ("and", "or"):
        decides = [actual[each] if term.op == "or" else not_(actual[each]) for each in term.args]
        return and_(somewhere, not_(or_(*(and_(d, not_(by_any[a])) for d, a in zip(decides, term.args)))))
    return somewhere
