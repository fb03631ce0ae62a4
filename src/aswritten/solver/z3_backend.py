"""Passes SMT-LIB text to Z3 and returns plain data. No other module imports Z3.

Each query gets a context of its own, so that its answer does not depend on what was asked before.
"""

import ctypes
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import field
from typing import Any, Literal

import z3

from aswritten.light_dataclass import dataclass
from aswritten.runtime.process_pool import deadline, in_worker
from aswritten.terms.smtlib import COST, COST_BITS, IN_BITS, REACHABLE

SECONDS = 60
MEGABYTES = 1_200
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3

VERSION: str = z3.get_full_version()
z3.set_param("memory_max_size", MEGABYTES)

# Each query's context takes megabytes. Returning them to the kernel costs more than most queries.
if sys.platform == "linux" and hasattr(_libc := ctypes.CDLL(None), "mallopt"):
    _libc.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
    _libc.mallopt(_M_TRIM_THRESHOLD, 128 * 2**20)


@dataclass(frozen=True)
class Reply:
    status: Literal["sat", "unsat", "unknown"]
    model: dict[str, str] = field(default_factory=dict)
    """Each value is written as `true`, `3` or `7/2`. For Horn clauses, the model is the invariant."""
    limit: Literal["budget", "irrational", "time", "memory", "gave up"] | None = None


def ask(method: Callable[[Any, str, int], Reply], text: str, budget: int) -> Reply:
    """Run one query. Ctrl-C interrupts it, and is raised as usual."""
    context = z3.Context()
    try:
        if in_worker():
            with deadline(SECONDS + 15):
                return method(context, text, budget)
        # Z3's own handler would take Ctrl-C for a time limit, so Python's stays, and this thread waits.
        with ThreadPoolExecutor(1) as pool:
            query = pool.submit(method, context, text, budget)
            try:
                while not query.done():
                    wait([query], 0.1)
            finally:
                while not query.done():
                    context.interrupt()
                    wait([query], 0.01)
            return query.result()
    except z3.Z3Exception as error:
        if "memory" not in str(error):
            raise
        return Reply("unknown", limit="memory")


def _loaded(solver: Any, text: str, budget: int) -> Any:
    solver.set("rlimit", budget, "timeout", SECONDS * 1000, "ctrl_c", False)
    solver.from_string(text)
    return solver


def _solver_for(context: Any, text: str, budget: int) -> Any:
    solver = z3.Tactic("qfbv", context).solver() if text.startswith(IN_BITS) else z3.SimpleSolver(ctx=context)
    return _loaded(solver, text, budget)


def check(context: Any, text: str, budget: int) -> Reply:
    return _reply(_solver_for(context, text, budget), budget)


def _reply(solver: Any, budget: int, *assumptions: Any) -> Reply:
    status = solver.check(*assumptions)
    if status != z3.sat:
        return Reply("unsat") if status == z3.unsat else _unknown(solver, budget)
    model = solver.model()
    values = {name.name(): model[name] for name in model.decls() if name.arity() == 0}
    if any(z3.is_algebraic_value(value) for value in values.values()):
        return Reply("unknown", limit="irrational")
    texts = {
        name: value.sexpr() if z3.is_bool(value) else value.as_string() for name, value in values.items()
    }
    return Reply("sat", texts)


def _unknown(solver: Any, budget: int) -> Reply:
    reason, statistics = solver.reason_unknown(), solver.statistics()
    if "memory" in reason:
        return Reply("unknown", limit="memory")
    if "rlimit count" in statistics.keys() and statistics.get_key_value("rlimit count") >= budget:  # noqa: SIM118
        return Reply("unknown", limit="budget")
    return Reply("unknown", limit="time" if "timeout" in reason or "cancel" in reason else "gave up")


def minimise(context: Any, text: str, budget: int) -> Reply:
    """Find a model with the least `cost` that the budget allows."""
    solver = _solver_for(context, text, budget)
    cost = z3.BitVec(COST, COST_BITS, context) if text.startswith(IN_BITS) else z3.Int(COST, context)
    best = _reply(solver, budget)
    solver.set("rlimit", budget // 20)
    least, misses = 0, 0
    while best.status == "sat" and least < int(best.model[COST]) and misses < 3:
        # Small costs are the likely ones, so the search starts low.
        aim = min((least + int(best.model[COST])) // 2, 4 * least + 8)
        reply = _reply(solver, budget // 20, cost <= aim)
        misses += reply.status == "unknown"
        best, least = (reply, least) if reply.status == "sat" else (best, aim + 1)
    return best


def solve_horn(context: Any, text: str, budget: int) -> Reply:
    solver = z3.SolverFor("HORN", ctx=context)
    # Inlining would give an invariant with quantifiers, which is hard to check again.
    for option in ("xform.inline_linear", "xform.inline_eager", "xform.slice"):
        solver.set(option, False)
    status = _loaded(solver, text, budget).check()
    if status != z3.sat:
        return Reply("unsat") if status == z3.unsat else _unknown(solver, budget)
    model = solver.model()
    relation = next((name for name in model.decls() if name.name() == REACHABLE), None)
    if relation is None:
        return Reply("unknown", limit="gave up")
    state = [z3.Const(f"s{n}", relation.domain(n)) for n in range(relation.arity())]
    return Reply("sat", {REACHABLE: model.eval(relation(*state)).sexpr()})
