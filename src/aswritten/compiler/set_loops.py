"""What a `for` over a set, or over a dict of unknown order, may change: only what no order can affect."""

import ast
import builtins
import itertools
from collections.abc import Callable, Mapping, Sequence

from aswritten.compiler.comparisons import equal
from aswritten.compiler.heap import parts_of, reachable
from aswritten.compiler.merging import first_of, merge
from aswritten.compiler.paths import Path
from aswritten.compiler.sorting import TieBreaks
from aswritten.compiler.symbolic_values import (
    GIVEN,
    NONE,
    Cell,
    Dict,
    Items,
    Known,
    Number,
    Set,
    UnorderedStream,
    Value,
    guarded,
    options_of,
)
from aswritten.compiler.syntax import assigned, mentioned
from aswritten.compiler.tallies import is_plain
from aswritten.terms.evaluate import substitute
from aswritten.terms.lowering import values_of
from aswritten.terms.terms import FALSE, ONE, TRUE, add, and_, const, eq, not_, or_


def sums(loop: ast.For, names: Mapping[str, Value]) -> set[str]:
    """The numbers that the loop only adds to or subtracts from."""
    nodes = [each for part in (loop.target, *loop.body) for each in ast.walk(part)]
    added = {
        each.target
        for each in nodes
        if isinstance(each, ast.AugAssign) and isinstance(each.op, ast.Add | ast.Sub)
    }
    used = {each.id for each in nodes if isinstance(each, ast.Name) and each not in added}
    used |= {each.name or "" for each in nodes if isinstance(each, ast.MatchAs | ast.MatchStar)}
    return {name for name, value in names.items() if isinstance(_held(value), Number)} - used


def extremes(loop: ast.For, names: Mapping[str, Value], value_of: Callable[[ast.expr], Value]) -> set[str]:
    """The numbers that the loop only raises, as in `best = max(best, x)`, or only lowers."""
    nodes = [each for part in (loop.target, *loop.body) for each in ast.walk(part)]
    own: dict[tuple[str, str], set[ast.AST]] = {}
    for node in nodes:
        match node:
            case ast.Assign(
                [ast.Name(name) as target],
                ast.Call(ast.Name("min" | "max") as called, [_, _, *_] as args, []),
            ):
                reads = [each for each in args if isinstance(each, ast.Name) and each.id == name]
                if (
                    reads
                    and called.id not in names
                    and value_of(called) == Known(getattr(builtins, called.id))
                ):
                    own.setdefault((name, called.id), set()).update([target, *reads])
    bound = {each.name for each in nodes if isinstance(each, ast.MatchAs | ast.MatchStar)}
    return {
        name
        for (name, _), uses in own.items()
        if name not in bound
        and isinstance(names.get(name), Number)
        and all(each in uses for each in nodes if isinstance(each, ast.Name) and each.id == name)
    }


def carried(loop: ast.For, names: Mapping[str, Value]) -> set[str]:
    """The plain variables whose values from before the loop can reach a turn or outlast it."""
    fresh, seen = set(assigned(loop.target)), set[str]()
    for statement in loop.body:
        if isinstance(statement, ast.Assign):
            fresh |= set(assigned(statement)) - seen - mentioned([statement.value])
        seen |= mentioned([statement])
    return {name for name, value in names.items() if _is_plain(value)} - fresh


def doubt_order(path: Path, ties: TieBreaks, items: Items, after: Callable[[Items], Value]) -> None:
    """For odds, note where a loop that keeps more than sums could depend on the order of its items.

    Take any of the items, and any one of those. If it never matters whether that one comes in its place or
    last, then by induction each order ends alike.
    """
    outcome, last = path.outcome, ties.choice(max(1, len(items.values)))
    some = [(and_(guard, eq(ties.choice(2), ONE)), value) for guard, value in items.pairs]
    is_last = [eq(last, const(at)) for at in range(len(some))]
    moved = [(and_(guard, not_(each)), value) for (guard, value), each in zip(some, is_last)]
    if some:
        is_there = or_(*(and_(guard, each) for (guard, _), each in zip(some, is_last)))
        moved.append((is_there, first_of(list(zip(is_last, items.values)))))
    marks = len(outcome.failures), len(outcome.doubts), len(outcome.calls)
    a, b = (after(guarded(each, UnorderedStream)) for each in (some, moved))
    either = merge(path.unknown(), a, b)
    is_same = equal(a, b) if all(map(_is_plain, parts_of(either))) else FALSE
    passes_marks = const(len(outcome.calls) > marks[2])
    # Trying each count apart covers more than the dice can show, and is far less work.
    numbers = (it for each in items.values for it in (each, *parts_of(each)) if isinstance(it, Number))
    free = {
        it.term: add(ties.choice(len(values)), values[0])
        for it in numbers
        if it.term.op == "add" and it.term.sort == "int" and (values := values_of(it.term))
    }
    ties.doubts += substitute([or_(not_(is_same), passes_marks, *outcome.failures[marks[0] :])], free)
    del outcome.failures[marks[0] :], outcome.doubts[marks[1] :], outcome.calls[marks[2] :]


def _is_plain(value: Value) -> bool:
    """Tell whether it is None or of one plain kind, so that equal values cannot be told apart."""
    options = [each for _, each in options_of(value) if each != NONE]
    return len(options) < 2 and all(map(is_plain, options))


def own_entries(loop: ast.For, names: Mapping[str, Value], items: Items) -> list[Set | Dict]:
    """The dicts of which each turn touches only its own key, and the sets that the loop only adds to."""
    nodes = [each for part in loop.body for each in ast.walk(part)]
    if any(isinstance(each, ast.Return) for each in nodes):
        return []
    rebound = {name for part in loop.body for name in assigned(part)}
    key, used = _key_name(loop.target, items), mentioned(loop.body) & names.keys()
    found = []
    for name in sorted(used - rebound - set(assigned(loop.target))):
        owner = _held(names[name])
        if not (isinstance(owner, Set | Dict) and owner.home and owner.home.born > GIVEN):
            continue
        uses = [
            each
            for each in nodes
            if any(getattr(it, "id", None) == name for it in ast.iter_child_nodes(each))
        ]
        if isinstance(owner, Set):
            fits = len(uses) == _calls(nodes, f"{name}.add")
        else:
            touches = [f"{name}[{key}]", f"{key} in {name}", f"{key} not in {name}"]
            direct = sum(ast.unparse(each) in touches for each in uses)
            through = sum(_calls(nodes, f"{name}.{method}", key) for method in ("get", "pop", "setdefault"))
            fits = key is not None and key not in rebound and len(uses) == direct + through
        aliases = reachable([*items.values, *(names[other] for other in used - {name}), *parts_of(owner)])
        found += [owner] if fits and not any(each is owner for each in aliases) else []
    return found


def _held(value: Value) -> Value:
    return value.value if isinstance(value, Cell) else value


def _calls(nodes: Sequence[ast.AST], function: str, first: str | None = None) -> int:
    calls = [each for each in nodes if isinstance(each, ast.Call) and ast.unparse(each.func) == function]
    return sum(first is None or [ast.unparse(it) for it in each.args[:1]] == [first] for each in calls)


def _key_name(target: ast.expr, items: Items) -> str | None:
    """The loop's first variable, if it surely differs from turn to turn."""
    keys = items.values
    if isinstance(target, ast.Tuple) and target.elts:
        rows = [each for each in keys if isinstance(each, Items) and each.guards[:1] == (TRUE,)]
        if len(rows) < len(keys):
            return None
        target, keys = target.elts[0], tuple(each.values[0] for each in rows)
    both = itertools.combinations(zip(items.guards, keys), 2)
    distinct = all(and_(g, h, equal(a, b)) is FALSE for (g, a), (h, b) in both)
    return target.id if isinstance(target, ast.Name) and distinct else None
