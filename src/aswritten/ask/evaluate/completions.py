"""Asks Z3 what holds for some or for all ways to fill in the missing facts. See certainty.py."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from aswritten.ask.evaluate.certainty import Certainty
from aswritten.ask.evaluate.relevance import Relevance
from aswritten.ask.inquiry import Inquiry, Readings
from aswritten.authoring.shapes import RecordShape
from aswritten.compiler.deciding import Guarded
from aswritten.compiler.ground_terms import permitted_term, result_fields
from aswritten.compiler.grounds import Grounds
from aswritten.compiler.presumptions import presumption_terms
from aswritten.solver.query import possible, solve
from aswritten.terms.layout import decode
from aswritten.terms.terms import FALSE, TRUE, Term, and_, const, eq, not_, or_

K = TypeVar("K")


def certainty_of_terms(inquiry: Inquiry, relevance: Relevance, *, decided: bool) -> Certainty:
    """Return what is certain. Unless the result is `decided`, only a note that surely takes part counts."""
    program = relevance.program
    terms = inquiry.ground_terms(program)
    running = and_(program.domain, not_(program.fails))
    ever_applies = solve(relevance.given([running, program.applies], {})).status != "unsat"
    premise = and_(running, program.applies) if ever_applies else running

    permitted, agreed = _agreement(inquiry, relevance)
    notes = dict(terms.presumed)
    presumed, ever = _presumed(relevance, notes)
    decided = decided or permitted is not None
    if not decided:
        avoidable = _possible_here(relevance, premise, {id: not_(notes[id]) for id in presumed}, {})
        presumed = ever = tuple(id for id in presumed if id not in avoidable)
    known, *guards = relevance.given([premise, *(guard for _, guard in terms.paragraphs)], {})
    entries = [(id, guard) for (id, _), guard in zip(terms.paragraphs, guards) if guard is not FALSE]
    paragraphs = _deciding(known, entries) if decided else _bearing(inquiry, known, entries)
    estimated = bool(_possible_here(relevance, premise, {"": terms.estimated}, {}))
    return Certainty(Grounds(paragraphs, estimated, presumed), ever, permitted, agreed)


def presumed_by_terms(inquiry: Inquiry, relevance: Relevance) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the notes that can take part under the readings in force, and under any that are open."""
    return _presumed(relevance, presumption_terms(inquiry.rule, relevance.program))


def _presumed(relevance: Relevance, notes: Mapping[str, Term]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    # A presumption may be the very reason why the rule does not apply, so those completions count too.
    running = and_(relevance.program.domain, not_(relevance.program.fails))
    in_force, ever = (
        _possible_here(relevance, running, notes, {}),
        _possible_here(relevance, running, notes, None),
    )
    return tuple(sorted(in_force)), tuple(sorted(ever))


def _possible_here(
    relevance: Relevance, premise: Term, conditions: Mapping[K, Term], changed: Readings | None
) -> list[K]:
    if all(term is FALSE for term in conditions.values()):
        return []
    known, *rest = relevance.given([premise, *conditions.values()], changed)
    return possible(known, dict(zip(conditions, rest)))


def _standing(entries: Guarded) -> tuple[dict[str, Term], dict[str, Term]]:
    """Return where each paragraph is listed, and where it comes first."""
    listed: dict[str, Term] = {}
    first: dict[str, Term] = {}
    earlier = FALSE
    for id, guard in entries:
        listed[id] = or_(listed.get(id, FALSE), guard)
        first[id] = or_(first.get(id, FALSE), and_(guard, not_(earlier)))
        earlier = or_(earlier, guard)
    return listed, first


def _bearing(inquiry: Inquiry, premise: Term, entries: Guarded) -> tuple[str, ...]:
    """Return the paragraphs that decide whatever is missing, the rule's own that still can, and any other."""
    listed, first = _standing(entries)
    own = {inquiry.amended.get(id, id) for id in inquiry.rule.cites}
    order = dict.fromkeys(id for id, _ in reversed(entries))  # The order in which the rule passes them.
    sure = (id for id, guard in entries if guard is TRUE)
    ours = possible(premise, {id: listed[id] for id in order if id in own})
    others = possible(premise, {id: first[id] for id in order if id not in own})
    return tuple(dict.fromkeys([*sure, *ours, *others]))


def _deciding(premise: Term, entries: Guarded) -> tuple[str, ...]:
    """Return the paragraphs that the known facts lead to, and then any other that could come first."""
    listed, first = _standing(entries)
    leading = possible(premise, first)
    avoidable = possible(premise, {id: not_(term) for id, term in listed.items()})
    # Of several reasons for one result, the one that needs no missing fact is passed last.
    for id in reversed(avoidable):
        if listed[id] is not FALSE and solve([premise, not_(listed[id])]).status == "sat":
            premise = and_(premise, not_(listed[id]))
    passed = solve([premise]).values([guard for _, guard in entries])
    return tuple(dict.fromkeys([*(id for (id, _), is_true in zip(entries, passed) if is_true), *leading]))


def _agreement(inquiry: Inquiry, relevance: Relevance) -> tuple[bool | None, dict[str, Any] | None]:
    program, permits = relevance.program, permitted_term(inquiry.rule, relevance.program)
    fields = result_fields(program)
    nothing: dict[str, Any] | None = {} if isinstance(program.result_shape, RecordShape) else None
    if permits is None and not fields:
        return None, nothing
    domain, fails, applies = relevance.given([program.domain, program.fails, program.applies], None)
    [applies_in_force] = relevance.given([program.applies], {})
    witness = solve([domain, applies])
    unsteady = or_(fails, not_(eq(applies, applies_in_force)))
    if witness.status != "sat" or solve([domain, unsteady]).status != "unsat":
        return None, nothing
    subjects: dict[str | None, Sequence[Term]] = {name: terms for name, (_, terms) in fields.items()}
    subjects[None] = [TRUE if permits is None else permits]
    subjects = {key: relevance.given(terms, None) for key, terms in subjects.items()}
    values = {key: witness.values(terms) for key, terms in subjects.items()}
    differs = {key: not_(and_(*map(eq, terms, map(const, values[key])))) for key, terms in subjects.items()}
    varying = possible(and_(domain, applies), differs)
    agreed = {name: decode(shape, values[name]) for name, (shape, _) in fields.items() if name not in varying}
    return None if permits is None or None in varying else values[None][0], agreed or nothing
