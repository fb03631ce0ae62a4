"""What a `for` over a set, or over a dict of unknown order, may change: only what no order can affect."""

import ast
import builtins
import itertools
from collections.abc import Callable, Mapping, Sequence

from aswritten.compiler.comparisons import equal
from aswritten.compiler.heap import parts_of, reachable
from aswritten.compiler.symbolic_values import GIVEN, Cell, Dict, Items, Known, Number, Set, Value
from aswritten.compiler.syntax import assigned, mentioned
from aswritten.terms.terms import FALSE, TRUE, and_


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
