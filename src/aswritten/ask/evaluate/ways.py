"""Finds the fewest and nearest changes to the facts that give a wanted result. CPython replays each."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from math import lcm
from typing import Any

from aswritten.ask.evaluate.ask import ask
from aswritten.ask.evaluate.slots import flat
from aswritten.ask.inquiry import Inquiry
from aswritten.ask.results import Way
from aswritten.ask.situation import Branch, KnownFacts, Leaf, completed, leaves_of
from aswritten.authoring.facts import Fact
from aswritten.authoring.shapes import OptionalShape, RecordShape, Shape, TupleShape, UnionShape
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.authoring.values import canonical, misfit
from aswritten.compiler.ground_terms import permitted_term
from aswritten.compiler.program import program_of
from aswritten.light_dataclass import dataclass
from aswritten.solver.query import SolverAnswer, solve
from aswritten.terms import terms
from aswritten.terms.evaluate import in_order, substitute
from aswritten.terms.layout import decode, encode, width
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
        if isinstance(wanted, bool):
            goal = eq(permitted_term(inquiry.rule, program) or FALSE, const(wanted))
        else:
            goal = _matches(wanted, program.result_shape, program.result)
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
        slots = terms.count(*(not_(eq(term, old)) for term, old in moving.items()))
        fewest = _least(conditions, slots)
        assert fewest is not None
        conditions.append(le(slots, const(fewest.values([slots])[0])))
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
        if isinstance(self._wanted, bool):
            confirmed = inquiry.rule.permits and inquiry.rule.permits.cover(outcome.value) is self._wanted
        else:
            confirmed = outcome.applies and _is_wanted(self._wanted, outcome.value)
        if not (outcome.applies and confirmed):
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
    elif isinstance(node, Leaf) and node.source == "assumed" and isinstance(node.fact.shape, RecordShape):
        for field, value in zip(node.fact.parts(), node.fact.shape.take(node.value).values()):
            yield from _parts(Leaf(field, "assumed", value), inputs)
    else:
        slots = [(next(inputs), slot) for slot in flat(node)]
        known = {term: const(slot) for term, slot in slots if term.op == "var" and not isinstance(slot, Fact)}
        yield _Part(node, [term for term, _ in slots], known)


def _is_whole(wanted: Leaf | Branch) -> bool:
    return all(leaf.source == "given" for leaf in leaves_of(wanted))


def _matches(wanted: Leaf | Branch, shape: Shape, result: Sequence[Term]) -> Term:
    if _is_whole(wanted):
        value = completed(wanted, {})
        return (
            FALSE
            if misfit(shape, value, "result")
            else and_(*map(eq, result, map(const, encode(shape, value))))
        )
    if isinstance(wanted, Leaf):
        return TRUE
    if isinstance(shape, OptionalShape):
        return and_(result[0], _matches(wanted, shape.inner, result[1:]))
    if isinstance(wanted.fact.shape, OptionalShape) or wanted.variant:
        return _matches(wanted.parts[0], shape, result)
    if not (
        isinstance(own := wanted.fact.shape, RecordShape) and isinstance(shape, RecordShape | UnionShape)
    ):
        raise _UndecidedError
    if isinstance(shape, UnionShape):
        starts = accumulate(map(width, shape.options), initial=1)
        return or_(
            *(
                and_(
                    eq(result[0], const(at)), _matches(wanted, option, result[start : start + width(option)])
                )
                for at, (option, start) in enumerate(zip(shape.options, starts))
                if isinstance(option, RecordShape)
            )
        )
    if not (own.is_dict and shape.is_dict) and (
        shape.is_dict or own.is_dict or not issubclass(shape.cls, own.cls)
    ):
        return FALSE
    found, start = [], 0
    for part, (_, inner) in zip(wanted.parts, shape.fields):
        found.append(_matches(part, inner, result[start : start + width(inner)]))
        start += width(inner)
    return and_(*found)


def _is_wanted(wanted: Leaf | Branch, value: Any) -> bool:
    if _is_whole(wanted):
        return canonical(completed(wanted, {})) == canonical(value)
    if isinstance(wanted, Branch) and (wanted.variant or isinstance(wanted.fact.shape, OptionalShape)):
        return value is not None and _is_wanted(wanted.parts[0], value)
    if isinstance(wanted, Branch) and isinstance(shape := wanted.fact.shape, RecordShape):
        if not (shape.is_dict or isinstance(value, shape.cls)):
            return False
        return all(map(_is_wanted, wanted.parts, shape.take(value).values()))
    return True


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
