"""Finds the fewest and nearest changes to the facts that give a wanted result. CPython replays each."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any

from aswritten.ask.evaluate.ask import ask
from aswritten.ask.evaluate.slots import flat
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.results import Way
from aswritten.ask.situation import Branch, KnownFacts, Leaf, completed
from aswritten.authoring.facts import Fact
from aswritten.authoring.permits import is_permitted
from aswritten.authoring.shapes import (
    OptionalShape,
    RecordShape,
    SequenceShape,
    Shape,
    TupleShape,
    UnionShape,
    has_any,
)
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import canonical, misfit
from aswritten.compiler.ground_terms import permitted_term
from aswritten.compiler.program import program_of
from aswritten.light_dataclass import dataclass
from aswritten.solver.query import SolverAnswer, solve
from aswritten.terms import terms
from aswritten.terms.evaluate import in_order, substitute
from aswritten.terms.layout import decode, encode, fields_in, laid_out, options_in, slots
from aswritten.terms.terms import FALSE, TRUE, ZERO, Term, and_, const, eq, le, lt, not_, or_

MOST_WAYS = 5
_FINE_GRID, _PLAIN_GRID, _FINEST_GRID = 600, 10, 10**7

Wanted = bool | Leaf | Branch
"""A result, which may leave fields open; or whether the result is to be one that permits."""


class _UndecidedError(Exception):
    pass


@dataclass(frozen=True)
class _Part:
    """A fact that changes as one: a plain value, a list, or something optional."""

    node: Leaf | Branch
    terms: Sequence[Term]
    known: Mapping[Term, Term]
    """The value that each of its variables has now. That of a missing fact has none."""

    @property
    def changed(self) -> Term:
        return not_(and_(*(eq(term, value) for term, value in self.known.items())))


def ways_to(inquiry: Inquiry, wanted: Wanted) -> list[Way]:
    """Return up to five ways, nearest first. All change equally few facts. With none, nothing helps."""
    say = inquiry.speech.say
    try:
        return _Search(inquiry, wanted).ways()
    except (UnsupportedError, _UndecidedError):
        raise say.refuse(
            "It cannot be worked out which changes give that result.",
            "Ask without `--want`, with the changes that you have in mind.",
        ) from None


class _Search:
    def __init__(self, inquiry: Inquiry, wanted: Wanted) -> None:
        self._inquiry, self._wanted = inquiry, wanted
        program = program_of(inquiry.rule)
        if not isinstance(wanted, bool):
            goal = _matches(wanted, program.result_shape, program.result)
        elif permitted := permitted_term(inquiry.rule, program):
            goal = eq(permitted, const(wanted))
        else:
            raise _UndecidedError
        # The terms count a doubt as a failure, which would hide the ways that lead through it.
        if program.exact_doubts and _solved([program.domain, or_(*(it for it, _ in program.exact_doubts))]):
            raise _UndecidedError
        readings = {
            term: const(list(each.readings).index(inquiry.in_force(each.readings)))
            for each, term in program.readings.items()
        }
        roots = [program.domain, and_(program.applies, not_(program.fails), goal), not_(program.applies)]
        self._domain, self._goal, self._turned_away = substitute(roots, readings)
        inputs = iter([term for each in program.inputs.values() for term in each])
        self._parts = list(_parts(inquiry.situation.tree(), inputs))

    def ways(self) -> list[Way]:
        conditions = [self._domain, self._goal]
        count = terms.count(*(part.changed for part in self._parts))
        if (answer := _least(conditions, count)) is None:
            # Where no type is declared, what was typed may have been read as another value than was meant.
            if not isinstance(self._wanted, bool) and has_any(self._wanted.fact.shape):
                raise _UndecidedError
            return []
        conditions.append(eq(count, const(answer.values([count])[0])))
        found: list[tuple[Fraction, list[int], list[_Part], dict[Term, Term]]] = []
        # Several times as many as are shown, so that the nearest are among them.
        while answer and len(found) < 3 * MOST_WAYS:
            flags = answer.values([part.changed for part in self._parts])
            changed = [part for part, flag in zip(self._parts, flags) if flag]
            found.append(self._nearest(changed))
            conditions.append(not_(and_(*(part.changed for part in changed))))
            answer = _solved(conditions)
        return [self._replayed(*each[2:]) for each in sorted(found, key=lambda each: each[:2])[:MOST_WAYS]]

    def _nearest(self, changed: list[_Part]) -> tuple[Fraction, list[int], list[_Part], dict[Term, Term]]:
        kept = {term: old for part in self._parts if part not in changed for term, old in part.known.items()}
        moving = {term: old for part in changed for term, old in part.known.items()}
        conditions = substitute([self._domain, self._goal], kept)
        moved = terms.count(*(not_(eq(term, old)) for term, old in moving.items()))
        fewest = _least(conditions, moved)
        assert fewest is not None
        conditions.append(le(moved, const(fewest.values([moved])[0])))
        distance = ZERO
        for term, old in moving.items():
            if term.sort != "bool":
                distance = terms.add(distance, terms.absolute(terms.sub(term, old)))
        answer = _closest(conditions, distance, moving) or fewest
        free = [term for part in self._parts for term in part.terms if term not in kept]
        values = {**kept, **dict(zip(free, map(const, answer.values(free))))}
        is_choice = [isinstance(part.node, Leaf) and not _is_number(part.node.value) for part in changed]
        size = Fraction(len(changed) if all(is_choice) else answer.values([distance])[0])
        return size, [self._parts.index(part) for part in changed], changed, values

    def _replayed(self, changed: list[_Part], values: dict[Term, Term]) -> Way:
        """Keep only those missing facts that the way needs, and let CPython confirm its result."""
        needed, fixed = list(changed), dict(values)
        for part in self._parts:
            if part not in changed and (
                unknown := {t for t in part.terms if t.op == "var"} - set(part.known)
            ):
                without = {term: value for term, value in fixed.items() if term not in unknown}
                missed = substitute([self._domain, not_(or_(self._goal, self._turned_away))], without)
                if solve(missed).status == "unsat":
                    fixed = without
                else:
                    needed.append(part)
        new = {
            part.node.fact: decode(part.node.fact.shape, [values[t].value for t in part.terms])
            for part in self._parts
        }
        inquiry, changes = self._inquiry, {p.node.fact: new[p.node.fact] for p in self._parts if p in needed}
        whole = KnownFacts(inquiry.situation.top).changed(new)
        outcome = inquiry.run(inquiry.knowing(whole).facts({}), {})
        wanted = self._wanted
        if not outcome.applies or not (
            is_permitted(inquiry.rule, outcome.value) is wanted
            if isinstance(wanted, bool)
            else _is_wanted(wanted, outcome.value)
        ):
            raise _UndecidedError
        return Way(changes, ask(inquiry.knowing(inquiry.situation.changed(changes))))


def _is_number(value: object) -> bool:
    return type(value) in (int, Fraction)


def _parts(node: Leaf | Branch, inputs: Iterator[Term]) -> Iterator[_Part]:
    if (
        isinstance(node, Branch)
        and isinstance(node.fact.shape, RecordShape | TupleShape)
        and not node.variant
    ):
        for part in node.parts:
            yield from _parts(part, inputs)
    # A dict that is a default stays whole, since to give one entry is to drop the others.
    elif (
        isinstance(node, Leaf)
        and node.source == "assumed"
        and isinstance(shape := node.fact.shape, RecordShape)
        and not shape.keys
    ):
        for field, value in zip(node.fact.parts(), shape.take(node.value).values()):
            yield from _parts(Leaf(field, "assumed", value), inputs)
    else:
        pairs = [(next(inputs), slot) for slot in flat(node)]
        known = {term: const(slot) for term, slot in pairs if term.op == "var" and not isinstance(slot, Fact)}
        yield _Part(node, [term for term, _ in pairs], known)


def _is_exact(wanted: Leaf | Branch) -> bool:
    """Tell whether only one value will do. A record may also be of a subclass."""
    if isinstance(wanted, Leaf):
        return wanted.source == "given"
    shape = wanted.fact.shape
    return (not isinstance(shape, RecordShape) or shape.is_dict) and all(map(_is_exact, wanted.parts))


def _matches(wanted: Leaf | Branch, shape: Shape, result: Sequence[Term]) -> Term:
    """Return where the result is as wanted. Its shape may be narrower than the declared one."""
    if _is_exact(wanted):
        value = completed(wanted, {})
        if misfit(shape, value, "result"):
            return FALSE
        return and_(*map(eq, result, map(const, encode(shape, value))))
    if isinstance(wanted, Leaf):
        if wanted.fact.is_variant:
            raise _UndecidedError
        return TRUE
    own = wanted.fact.shape
    if isinstance(shape, OptionalShape):
        return and_(result[0], _matches(wanted, shape.inner, result[1:]))
    if isinstance(own, OptionalShape) or wanted.variant:
        return _matches(wanted.parts[0], shape, result)
    if isinstance(shape, UnionShape):
        options = options_in(shape, result)
        return or_(*(and_(taken, _matches(wanted, option, its)) for taken, option, its in options))
    if isinstance(own, RecordShape):
        if not isinstance(shape, RecordShape) or not (
            shape.is_dict if own.is_dict else issubclass(shape.cls, own.cls)
        ):
            return FALSE
        fields = fields_in(shape, result)
        if not fields.keys() >= dict(own.fields).keys():
            raise _UndecidedError
        return and_(*(_matches(part, *fields[name]) for part, (name, _) in zip(wanted.parts, own.fields)))
    count = len(wanted.parts)
    if isinstance(own, TupleShape) and isinstance(shape, TupleShape) and len(shape.items) == count:
        fits, items = TRUE, laid_out(shape.items, result)
    elif isinstance(own, SequenceShape) and isinstance(shape, SequenceShape):
        fits, items = eq(result[0], const(count)), laid_out([shape.item] * slots(shape), result[1:])
    else:
        raise _UndecidedError
    return and_(fits, *(_matches(part, *item) for part, item in zip(wanted.parts, items)))


def _is_wanted(wanted: Leaf | Branch, value: Any) -> bool:
    shape = wanted.fact.shape
    if _is_exact(wanted):
        return canonical(completed(wanted, {}), shape) == canonical(value, shape)
    if isinstance(wanted, Leaf):
        return True
    if wanted.variant or isinstance(shape, OptionalShape):
        return value is not None and _is_wanted(wanted.parts[0], value)
    if misfit(shape, value, "result"):
        return False
    inside = list(shape.take(value).values() if isinstance(shape, RecordShape) else value)
    return len(inside) == len(wanted.parts) and all(map(_is_wanted, wanted.parts, inside))


def _solved(conditions: Sequence[Term]) -> SolverAnswer | None:
    answer = solve(conditions)
    if answer.status == "unknown":
        raise _UndecidedError
    return answer if answer.status == "sat" else None


def _least(conditions: Sequence[Term], cost: Term) -> SolverAnswer | None:
    """Return a model in which an integer that is never negative is least, or None if there is no model."""
    best, low = _solved(conditions), 0
    while best and low < (high := best.values([cost])[0]):
        aim = (low + high) // 2
        better = _solved([*conditions, le(cost, const(aim))])
        best, low = (better, low) if better else (best, aim + 1)
    return best


def _closest(conditions: list[Term], distance: Term, moving: Mapping[Term, Term]) -> SolverAnswer | None:
    """Return the nearest model. Where a limit is itself excluded there is none, so it goes by tenths."""
    fractions = [term for term in moving if term.sort == "real"]
    if not fractions:
        return _least(conditions, distance)

    def on_grid(steps: int) -> SolverAnswer | None:
        counts = {term: terms.variable(f"steps of {term.value}", "int") for term in fractions}
        placed = [eq(terms.mul(term, const(steps)), counts[term]) for term in fractions]
        return _least([*conditions, *placed], terms.floor(terms.mul(distance, const(steps))))

    constants = (term.value for term in in_order([*conditions, distance]) if term.op == "const")
    steps = lcm(*(each.denominator for each in constants))
    steps = steps if steps < _FINEST_GRID else 1
    for grid in (steps, _FINE_GRID * steps):
        best = on_grid(grid)
        if best and not _solved([*conditions, lt(distance, const(best.values([distance])[0]))]):
            return best
    return on_grid(lcm(_PLAIN_GRID, steps)) or best
