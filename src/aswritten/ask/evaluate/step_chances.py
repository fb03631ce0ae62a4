"""Finds, for one step in one state, each choice that a player has and where its dice can lead."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import cast

from aswritten.ask.evaluate.slots import flat
from aswritten.ask.plays import Move
from aswritten.ask.situation import Blank, KnownFacts, dice_of
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Supplier
from aswritten.authoring.shapes import (
    IntShape,
    OptionalShape,
    SequenceShape,
    SetShape,
    Shape,
    UnionShape,
    parts,
    walk,
)
from aswritten.compiler.steps import StepTerms
from aswritten.dice.by_state import (
    COST_OF_A_ROLL,
    Effort,
    GivenState,
    RollPlan,
    State,
    Values,
    reading_any,
    size_of,
)
from aswritten.dice.faces import dice_in, faces_within
from aswritten.light_dataclass import dataclass
from aswritten.solver.query import SolverAnswer, solve
from aswritten.terms.evaluate import bounds_given, in_order, simplest, substitute, variables_of
from aswritten.terms.layout import decode, fresh, slots, width
from aswritten.terms.terms import FALSE, TRUE, Scalar, Term, and_, const, not_, or_

_MOST_CHOICES = 10_000
_FEW_CHOICES = 16
CUT_OFF: State = cast(State, (None,))
"""Where a play goes when a die explodes more often than is followed."""


class NoOddsError(Exception):
    """Why there are no odds: "fails", "dice decide", "no start", or the facts that are "open"."""

    def __init__(self, why: str, step: str = "", facts: Sequence[Fact] = ()) -> None:
        self.why, self.step, self.facts = why, step, facts


@dataclass(frozen=True)
class Options:
    rows: list[dict[State, Fraction]]
    """For each choice, the chance of each next state."""
    notes: frozenset[str]
    """The presumptions that take part in any of that."""


class StepChances:
    def __init__(self, part: StepTerms, move: Move, effort: Effort) -> None:
        program, self._part, self._effort = part.program, part, effort
        self.name, self._before = part.step.short_name, [] if part.role == "start" else part.before
        self._shapes = dict(part.step.signature.parameters)
        inputs = [term for terms in program.inputs.values() for term in terms]
        self.situation = (
            move.situation if part.role == "start" or move.situation.entries else _with_choices(move)
        )
        laid_out = [
            (term, slot) for term, slot in zip(inputs, flat(self.situation.tree())) if term.op == "var"
        ]
        self._given: Values = {term: slot for term, slot in laid_out if not isinstance(slot, Fact)}
        self._gaps = {term: slot for term, slot in laid_out if isinstance(slot, Fact)}
        self._typed_dice = {
            term: faces_within(gap.shape)
            for term, gap in self._gaps.items()
            if isinstance(gap.shape, IntShape) and (dice := dice_of(gap)) and not dice.explodes
        }
        marked = (
            it for name, terms in program.inputs.items() for it in _dice(self._shapes[name], iter(terms))
        )
        self._rolled = {*marked, *self._typed_dice} & self._gaps.keys()
        self._free = [each for each in self._gaps if each not in self._rolled]
        self._unwritten = {each for each in self._free if self._gaps[each].supplier is not Supplier.PLAYER}
        self.is_left_open = False
        """Whether it could turn on one of those facts, which are no player's choice, in a state so far."""
        self._notes = dict(part.reach.presumed)
        broken = or_(program.fails, *(doubt for doubt, _ in program.exact_doubts))
        roots = [and_(program.domain, program.applies), broken, *self._notes.values(), *program.result]
        self.roots = substitute(roots, {term: const(value) for term, value in self._given.items()})
        """Whether it is available, whether it fails, each note, and the next state."""
        self._head = 2 + len(self._notes)
        reads = {
            name
            for shape in self._shapes.values()
            for it in walk(shape)
            if it.decided
            for name in it.decided.reads
        }
        self._deciding = [term for name in reads for term in program.inputs.get(name, self._before)]
        self._readings = list(program.readings.values())
        self._fixed = [*self._before, *self._readings, *self._free]
        self._gate = GivenState(self.roots[:1], self._before)
        self._known: dict[Hashable, Options] = {}
        self._chosen: dict[Hashable, list[Values]] = {}
        self._possible = {FALSE: False}
        self._live: dict[tuple[Term, ...], list[Term]] = {}
        self._in_notes, self._in_all = (
            GivenState(reading_any(each, {*self._readings, *self._free}), self._before)
            for each in (self.roots[2 : self._head], [*self.roots, *self._deciding])
        )
        self._plan = RollPlan(self.roots, self._fixed, self._rolled)
        self.dice: dict[Fact, None] = {}
        """Those that were rolled so far."""

    def needs(self, slots: set[int]) -> set[Term]:
        """The variables that decide its availability, its dice, and these slots of the next state."""
        results = self.roots[self._head :]
        return {*variables_of([*self.roots[: self._head], *self._deciding, *(results[at] for at in slots)])}

    def options(self, state: State, readings: Values) -> tuple[Options, list[Term]]:
        """Return the options under these readings, and the variables of the readings that can matter."""
        [gate] = self._gate.at(state, self._effort)
        if gate is FALSE and not self._notes:
            return _NONE, []
        live = self._variables(state, gate)
        asked = [each for each in self._readings if each in live]
        if (key := (state, *(readings[each] for each in asked))) not in self._known:
            self._effort.spend(40)
            known = {**dict(zip(self._before, state)), **{each: readings[each] for each in self._readings}}
            [gate] = substitute([gate], {each: const(readings[each]) for each in asked})
            rows, notes = [], set[str]()
            free = tuple(each for each in self._free if each in live)
            self.is_left_open |= gate is not FALSE and not self._unwritten.isdisjoint(free)
            if (choices := self._chosen.get((gate, free))) is None:
                choices = list(self._choices(gate, list(free), known))
                if all(0 < size_of(each) < _MOST_CHOICES for each in free):
                    self._chosen[gate, free] = choices
            for chosen in choices:
                row = self._row({**{each: simplest(each) for each in self._free}, **known, **chosen}, notes)
                rows += [row] if row else []
            if (free or not rows) and self._notes.keys() - notes:
                # A presumption may be the very reason why the step, or one choice in it, is not available.
                here = substitute(
                    self.roots[2 : self._head], {t: const(v) for t, v in known.items() if t.op == "var"}
                )
                notes |= {
                    note
                    for note, term in zip(self._notes, here)
                    if term is not FALSE and (not rows or self._is_possible(and_(term, not_(gate))))
                }
            self._known[key] = Options(rows, frozenset(notes))
        return self._known[key], asked

    def _is_possible(self, condition: Term) -> bool:
        if condition not in self._possible:
            self._effort.spend(COST_OF_A_ROLL)
            self._possible[condition] = solve([condition]).status != "unsat"
        return self._possible[condition]

    def _variables(self, state: State, gate: Term) -> list[Term]:
        """The readings and choices that can matter in this state. Few choices are not worth narrowing."""
        sizes = [size_of(each) for each in self._free]
        if (
            self._before
            and not (self._readings or self._unwritten)
            and 0 not in sizes
            and prod(sizes) <= _FEW_CHOICES
        ):
            return self._free
        left = tuple((self._in_notes if gate is FALSE else self._in_all).at(state, self._effort))
        if left not in self._live:
            self._live[left] = [each for each in variables_of(left) if each not in self._rolled]
        return self._live[left]

    def _choices(self, gate: Term, free: list[Term], known: Values) -> Iterator[Values]:
        """Yield each way to fill in these facts that the step's conditions may allow."""
        if free and self._part.role == "start":
            raise NoOddsError("open", self.name, [self._gaps[each] for each in free])
        stack: list[tuple[Term, list[Term], Values]] = [(gate, free, {})]
        for _ in range(_MOST_CHOICES):
            while stack and stack[-1][0] is FALSE:
                stack.pop()
            if not stack:
                return
            gate, rest, chosen = stack.pop()
            in_gate = set(variables_of([gate])) if rest else set()
            ranges = {each: _values(each, gate) if each in in_gate else _values(each, TRUE) for each in rest}
            finite = {each: values for each, values in ranges.items() if values is not None}
            if testing := [each for each in finite if each in in_gate]:
                first = min(testing, key=lambda each: len(finite[each]))
                self._effort.spend(len(finite[first]) * 5 * len(in_order([gate])))
                others = [each for each in rest if each is not first]
                stack += [
                    (substitute([gate], {first: const(value)})[0], others, {**chosen, first: value})
                    for value in finite[first]
                ]
                continue
            if wide := [each for each in rest if each not in finite]:
                fixed = {
                    term: const(value) for term, value in {**known, **chosen}.items() if term.op == "var"
                }
                self._effort.spend(self._plan.size * 5 + COST_OF_A_ROLL)
                if (found := solve([gate])).status == "unsat":
                    continue
                deciding = set(variables_of(substitute([*self.roots[1:], *self._deciding], fixed)))
                # The solver does not know how long a `Dice.of` makes a list.
                deciding.update(it for it in wide if any(at.inner.decided for at in self._gaps[it].lineage))
                if (
                    found.status != "sat"
                    or deciding.intersection(wide)
                    or not _suit_any_dice(gate, wide, found)
                ):
                    raise NoOddsError(
                        "open",
                        self.name,
                        [self._gaps[it] for it in wide if it in deciding] or [self._gaps[it] for it in wide],
                    )
                chosen = {**chosen, **dict(zip(wide, found.values(wide)))}
            if prod(map(len, finite.values())) > _MOST_CHOICES:
                break
            yield from ({**chosen, **dict(zip(finite, values))} for values in product(*finite.values()))
        raise NoOddsError("open", self.name, [self._gaps[each] for each in free])

    def _row(self, known: Values, notes: set[str]) -> dict[State, Fraction]:
        """The chance of each next state for one choice. It is empty if the choice is not available."""
        (dice, followed), weights, unavailable = self._faces(known), dict[State, int](), 0
        rows, total = self._plan.rows(known, dice, self._effort)
        for (available, broken, *rest), weight in rows:
            if available and broken:
                raise NoOddsError("fails", self.name)
            notes.update(note for note, counts in zip(self._notes, rest) if counts)
            state = tuple(rest[self._head - 2 :])
            weights[state] = weights.get(state, 0) + weight
            unavailable += not available
        if 0 < unavailable < len(rows):
            raise NoOddsError("dice decide", self.name)
        if unavailable:
            return {}
        self.dice.update((self._gaps[die], None) for die, faces in dice.items() if len(faces) > 1)
        row = {state: Fraction(weight, total) for state, weight in weights.items()}
        if followed == 1:
            return row
        return {state: chance * followed for state, chance in row.items()} | {CUT_OFF: Fraction(1 - followed)}

    def _faces(self, known: Values) -> tuple[Mapping[Term, Mapping[int, int]], Fraction | int]:
        """Return the faces of each die, and the chance that none explodes more often than is followed."""
        if not self._rolled:
            return {}, 1
        facts = {}
        if self._before and self._deciding:
            facts[next(iter(self._shapes))] = decode(self._part.shape, [known[each] for each in self._before])
        self._effort.spend(10 * len(self._gaps))
        found = dice_in(self._shapes, self._part.program.inputs, {**known, **self._given}, facts)
        return {**dict.fromkeys(self._rolled, _ABSENT), **found, **self._typed_dice}, found.followed


_NONE = Options([], frozenset())
_ABSENT = {0: 1}


def _values(choice: Term, gate: Term) -> Sequence[Scalar] | None:
    if choice.sort == "bool":
        return False, True
    low, high = bounds_given(choice, [gate]) if choice.sort == "int" else (None, None)
    return (
        None if low is None or high is None or high - low >= _MOST_CHOICES else range(int(low), int(high) + 1)
    )


def _suit_any_dice(gate: Term, facts: list[Term], found: SolverAnswer) -> bool:
    """The solver has picked dice too, so its facts must also do for all others that allow the step."""
    [picked] = substitute([gate], dict(zip(facts, map(const, found.values(facts)))))
    return picked is TRUE or solve([gate, not_(picked)]).status == "unsat"


def _dice(shape: Shape, terms: Iterator[Term]) -> Iterator[Term]:
    """Yield the variables that are rolled, and the lengths that `Dice.of` decides."""
    is_rolled = (shape.decided and shape.decided.sides) or (isinstance(shape, IntShape) and shape.dice)
    if is_rolled or isinstance(shape, SetShape) or not parts(shape):
        own = [next(terms) for _ in range(width(shape))]
        yield from own if is_rolled else ()
    else:
        if isinstance(shape, OptionalShape | SequenceShape | UnionShape):
            head = next(terms)
            yield from [head] if shape.decided else ()
        for part in [shape.item] * slots(shape) if isinstance(shape, SequenceShape) else parts(shape):
            yield from _dice(part, terms)


def _with_choices(move: Move) -> KnownFacts:
    """Where nothing is said of a step, a fact with a default is a choice too, if it has few values."""
    situation = move.situation
    while opened := [
        leaf.fact.path
        for leaf in situation.leaves("assumed")
        if all(size_of(each) for each in variables_of(fresh(leaf.fact.shape, "choice")[0]))
    ]:
        situation = situation.having(dict.fromkeys(opened, Blank.UNKNOWN))
    return situation
