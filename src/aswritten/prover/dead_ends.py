"""Looks for a reachable state that is not the end and has no step.

"No facts allow a step" has a quantifier, so it is approached from above: a state counts as stuck until a
move is known that it allows. Each state that turns out to have a step adds such a move.
"""

from collections.abc import Sequence

from aswritten.authoring.declarations import Claim, Procedure
from aswritten.compiler.machine import System
from aswritten.prover.findings import Evidence, UndecidedError, decided
from aswritten.prover.machine_claims import with_lemmas
from aswritten.prover.reachability import Search, Target, bound, shortest_play
from aswritten.prover.replay import chosen_readings, play_of
from aswritten.prover.verdicts import Step
from aswritten.solver.query import SolverAnswer, solve
from aswritten.terms.evaluate import in_order, substitute, variables_of
from aswritten.terms.layout import encode
from aswritten.terms.terms import FALSE, TRUE, Term, and_, conjuncts, const, eq, ite, le, not_, or_

_MOST_MOVES = 200


def dead_end(procedure: Procedure, system: System, lemmas: Sequence[Claim]) -> Evidence | None:
    """Return a play that gets stuck, if any does. Raises UndecidedError. The lemmas must be proved."""
    search = Search(system, Target(), system.readings)
    search = with_lemmas(search, lemmas) if lemmas else search
    offers = [and_(step.domain, step.applies) for step in system.steps]
    fixed = {*system.before, *system.readings.values()}
    known = [each for each in offers if fixed.issuperset(variables_of([each]))]
    known.append(system.until.result[0] if system.until else FALSE)
    must_be_reached = False
    for _ in range(_MOST_MOVES):
        stuck, evidence = not_(or_(*known)), None
        if must_be_reached:
            target = Search(system, Target(state=stuck), search.readings, search.known_of_states)
            if (evidence := shortest_play(target)) is None:
                return None
            here = _last_state(procedure, system, evidence)
        else:
            # Most procedures have a step in every state of their type, which needs no search.
            if (found := decided(solve([system.typed, search.known_of_states, stuck]))).status == "unsat":
                return None
            here = {each: const(value) for each, value in zip(fixed, found.values(list(fixed)))}
        pinned = [eq(each, value) for each, value in here.items()]
        if (way_on := decided(solve([*pinned, or_(*offers)]))).status == "sat":
            known += _like(offers[way_on.values(offers).index(True)], way_on, fixed)
        elif evidence:
            return evidence
        else:
            must_be_reached = True
    raise UndecidedError(f"Its steps need other facts in more than {_MOST_MOVES} kinds of state.")


def _last_state(procedure: Procedure, system: System, evidence: Evidence) -> dict[Term, Term]:
    play: Sequence[Step] | None = play_of(procedure, evidence)
    if not play or not play[-1].run.finished:
        raise UndecidedError("The solver's play behaves otherwise in CPython.")
    state = bound(system.before, list(map(const, encode(system.shape, play[-1].run.value))))
    chosen = {type(each): list(type(each)).index(each) for each in chosen_readings(evidence)}
    return state | {term: const(chosen.get(each.readings, 0)) for each, term in system.readings.items()}


def _like(offer: Term, found: SolverAnswer, fixed: set[Term]) -> list[Term]:
    """Where a step is available with the facts found, or with each fact equal to what it is compared with."""
    facts = [each for each in variables_of([offer]) if each not in fixed]
    values = {each: const(value) for each, value in zip(facts, found.values(facts))}
    following = dict(values)
    for test in (each for each in in_order([offer]) if each.op in ("eq", "lt")):
        for fact, other in (test.args, test.args[::-1]):
            is_of_state = fact in values and other.op != "const" and fixed.issuperset(variables_of([other]))
            if is_of_state and fact.sort == other.sort != "bool" and found.values([eq(fact, other)])[0]:
                low, high = fact.bounds
                fits = and_(
                    TRUE if low is None else le(const(low), other),
                    TRUE if high is None else le(other, const(high)),
                )
                following[fact] = ite(fits, other, values[fact])
    return [*substitute([offer], values), *substitute([offer], _refilled(offer, following))]


def _refilled(offer: Term, chosen: dict[Term, Term]) -> dict[Term, Term]:
    """Where a list's length follows the state, give each item a value that suits a list of that length."""
    parts = [(each, variables_of([each])) for each in conjuncts(offer)]
    followers = {fact for fact, value in chosen.items() if value.op != "const"}
    refilled = dict(chosen)
    for fact in chosen.keys() - followers if followers else ():
        low, high = fact.bounds
        if fact.sort == "int" and low is not None and high is not None:
            own = and_(*(part for part, named in parts if fact in named and followers >= {*named} - {fact}))
            refilled[fact] = const(high)
            for value in (const(low), chosen[fact]):
                refilled[fact] = ite(substitute([own], chosen | {fact: value})[0], value, refilled[fact])
    return refilled
