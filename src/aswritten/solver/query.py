"""Asks Z3 whether terms can be true together. `unknown` is an answer of its own, and never passes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import field
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from aswritten.light_dataclass import dataclass
from aswritten.runtime.cache import Cache, digest
from aswritten.solver.table_samples import narrowed_queries
from aswritten.terms import bitvectors, smtlib, terms
from aswritten.terms.evaluate import compiled, evaluate, holds_at_simplest, in_order, simplest, variables_of
from aswritten.terms.limits import meter
from aswritten.terms.smtlib import Clause, Script
from aswritten.terms.terms import FALSE, ZERO, Scalar, Term, const, ite

if TYPE_CHECKING:
    from aswritten.solver.z3_backend import Reply

K = TypeVar("K")

BUDGET = 20_000_000
"""The work allowed for one query, in Z3's resource units, which are the same on every machine."""

_FAR = 10**6
_MOST_TRIED = 200_000
_FIRST_SHARE, _BITS_SHARE = 20, 3
_LIMITS = {
    "budget": "Z3 used up its budget, the limit of {budget:,} resource units.",
    "time": "Z3 reached the limit of {seconds} seconds.",
    "memory": "Z3 reached the limit of {megabytes:,} MB of memory.",
    "irrational": "Z3 found only an irrational number, which is no Fraction.",
    "gave up": "Z3 gave up: the arithmetic is beyond the limit of what it can decide.",
}
_PRICE_OF_A_READING, _PRICE_OF_A_FRACTION = 1_000, 50


@dataclass(frozen=True)
class SolverAnswer:
    status: Literal["sat", "unsat", "unknown"]
    model: Mapping[str, Scalar] = field(default_factory=dict)
    """Each variable's value, by name. A variable that is left out takes its simplest value."""
    why: str = ""
    """If the status is unknown, this sentence names the limit that Z3 reached."""
    over_budget: bool = False
    """Whether the limit was the budget, so that a larger one might help."""

    def values(self, roots: Sequence[Term]) -> list[Any]:
        return evaluate(roots, self.model)


@dataclass(frozen=True)
class Obligation:
    purpose: str
    status: str
    text: str


_log: ContextVar[list[Obligation] | None] = ContextVar("obligations", default=None)
_cache: ContextVar[Cache] = ContextVar("answers")
_tries_all: ContextVar[bool] = ContextVar("tries all", default=False)


@contextmanager
def trying_small_queries() -> Iterator[None]:
    """Within the block, a query with few cases is decided by trying each: that beats starting Z3."""
    token = _tries_all.set(True)
    try:
        yield
    finally:
        _tries_all.reset(token)


@contextmanager
def answers_kept_in(folder: Path | None) -> Iterator[None]:
    """Within the block, Z3 is asked only the queries whose answers are not in this cache folder."""
    token = _cache.set(Cache(folder))
    try:
        yield
    finally:
        _cache.reset(token)


@contextmanager
def recording(log: list[Obligation] | None) -> Iterator[None]:
    """Add each query that has a purpose to the list, even one that needed no solver."""
    token = _log.set(log)
    try:
        yield
    finally:
        _log.reset(token)


def solve(
    conditions: Sequence[Term],
    *,
    small: bool = False,
    hasty: bool = False,
    budget: int = BUDGET,
    purpose: str = "",
) -> SolverAnswer:
    """Decide whether all the conditions can be true together.

    With `small`, the model has small values and prefers default readings. `hasty` skips the longest attempt.
    """
    whole = terms.and_(*conditions)
    if whole is FALSE:
        answer = SolverAnswer("unsat")
    elif holds_at_simplest(whole):
        answer = SolverAnswer("sat")
    elif _tries_all.get() and not small and (tried := _tried(whole)):
        answer = tried
    else:
        samples = (_search(each, small, True, budget) for each in narrowed_queries(whole))
        answer = next((each for each in samples if each.status == "sat"), None) or _search(
            whole, small, hasty, budget
        )
    if purpose and (log := _log.get()) is not None:
        log.append(Obligation(purpose, answer.status, smtlib.script(conditions).text))
    return answer


def possible(premise: Term, conditions: Mapping[K, Term]) -> list[K]:
    """Return the keys of the conditions that can be true where the premise is."""
    unseen = {key: term for key, term in conditions.items() if term is not FALSE}
    while unseen and (answer := solve([premise, terms.or_(*unseen.values())])).status == "sat":
        seen = answer.values(list(unseen.values()))
        unseen = {key: term for (key, term), is_true in zip(unseen.items(), seen) if not is_true}
    impossible = unseen if unseen and answer.status == "unsat" else {}
    return [key for key, term in conditions.items() if term is not FALSE and key not in impossible]


def _tried(whole: Term) -> SolverAnswer | None:
    variables = variables_of([whole])
    if any(each.sort == "real" or (each.sort == "int" and None in each.bounds) for each in variables):
        return None
    ends = [
        (0, 1) if each.sort == "bool" else (int(each.low or 0), int(each.high or 0)) for each in variables
    ]
    if prod(high - low + 1 for low, high in ends) * len(in_order([whole])) > _MOST_TRIED:
        return None
    options = [(False, True) if v.sort == "bool" else range(a, b + 1) for v, (a, b) in zip(variables, ends)]
    run = compiled([whole], variables)
    found = next((values for values in product(*options) if run(*values)[0]), None)
    if found is None:
        return SolverAnswer("unsat")
    return SolverAnswer("sat", {each.value: value for each, value in zip(variables, found)})


def _can_hold(conditions: Sequence[Term]) -> bool:
    """No proof rests on this: where a loop is cut off, the prover must show that no input gets there."""
    # The largest inputs mostly keep a loop going longest, and trying them spares a search.
    largest = {
        each.value: each.sort == "bool" or (_FAR if each.high is None else each.high)
        for each in variables_of(conditions)
    }
    if all(evaluate(conditions, largest)):
        return True
    return solve(conditions, hasty=True, budget=BUDGET // 4).status == "sat"


meter.can_hold = _can_hold


def _search(whole: Term, small: bool, hasty: bool, budget: int) -> SolverAnswer:
    """Try integer arithmetic briefly, then bit-vectors, which suit counts, products and long plays."""
    plain = smtlib.script([whole])
    longest = budget // (_BITS_SHARE if hasty else 1)
    # Where bit-vectors are no option, a brief attempt would only be repeated.
    brief = budget // _FIRST_SHARE if all(map(bitvectors.fits, plain.variables)) else longest
    first = answer = _answer("check", plain, brief)
    in_bits = bitvectors.bit_script(whole) if first.status == "unknown" else None
    if in_bits:
        answer = _answer("check", in_bits, budget // _BITS_SHARE)
    if answer.status == "unknown" and first.over_budget and brief < longest and not (hasty and in_bits):
        answer, in_bits = _answer("check", plain, longest), None
    if small and answer.status == "sat":
        size = _size(variables_of([whole]))
        script = (in_bits and bitvectors.bit_script(whole, size)) or smtlib.script([whole], size)
        shrunk = _answer("minimise", script, budget // (_BITS_SHARE if in_bits else 1))
        return shrunk if shrunk.status == "sat" else answer
    return answer


def find_invariant(clauses: Sequence[Clause], state: Sequence[Term], budget: int) -> SolverAnswer:
    """Answer `unsat` if no forbidden state is reachable. Plain queries check the invariant that Z3 finds."""
    reply = _ask("solve_horn", smtlib.horn_script(clauses, state), budget)
    if reply.status != "sat":
        return (
            SolverAnswer("sat")
            if reply.status == "unsat"
            else SolverAnswer("unknown", why=_why(reply, budget))
        )
    checks = []
    for clause in clauses:
        script = smtlib.breach_script(clause, state, reply.model[smtlib.REACHABLE])
        if (answer := _answer("check", script, BUDGET)).status != "unsat":
            return SolverAnswer("unknown", why=answer.why or "Z3 offered an invariant that does not hold.")
        checks.append(Obligation("found-invariant", "unsat", script.text))
    if (log := _log.get()) is not None:
        log += checks
    return SolverAnswer("unsat")


def _size(variables: Sequence[Term]) -> Term:
    total = ZERO
    for each in variables:
        if each.sort == "bool":
            size = terms.count(each)
        else:
            size = terms.floor(terms.absolute(terms.sub(each, const(simplest(each)))))
        for multiple in (each, terms.add(each, each)) if each.sort == "real" else ():
            whole = terms.eq(terms.floor(multiple), multiple)
            size = terms.add(size, ite(whole, ZERO, const(_PRICE_OF_A_FRACTION)))
        if each.value.startswith("reading "):
            size = terms.mul(size, const(_PRICE_OF_A_READING))
        total = terms.add(total, size)
    return total


def _answer(method: str, script: Script, budget: int) -> SolverAnswer:
    reply = _ask(method, script.text, budget)

    def value(variable: Term, text: str) -> Scalar:
        if variable.sort != "int":
            return text == "true" if variable.sort == "bool" else Fraction(text)
        return (
            bitvectors.from_bits(variable, int(text)) if script.text.startswith(smtlib.IN_BITS) else int(text)
        )

    named = {f"v{n}": each for n, each in enumerate(script.variables)}
    model = {
        each.value: value(each, reply.model[name]) for name, each in named.items() if name in reply.model
    }
    return SolverAnswer(reply.status, model, _why(reply, budget), reply.limit == "budget")


def _ask(method: str, text: str, budget: int) -> "Reply":
    from aswritten.solver import z3_backend

    cache, key = _cache.get(Cache(None)), digest(z3_backend.VERSION, method, str(budget), text)
    reply: Reply | None = cache.recall(key, classes=[z3_backend.Reply])
    if reply is None:
        reply = z3_backend.ask(getattr(z3_backend, method), text, budget)
        if reply.limit not in ("time", "memory"):
            cache.keep(key, reply)
    return reply


def _why(reply: "Reply", budget: int) -> str:
    from aswritten.solver.z3_backend import MEGABYTES, SECONDS

    return _LIMITS.get(reply.limit or "", "").format(budget=budget, seconds=SECONDS, megabytes=MEGABYTES)
