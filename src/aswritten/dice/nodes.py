"""Rewrites terms so that as much as possible can be folded in any order.

A chain of additions, of `and`, of `or`, of minima or of maxima becomes one node over all its operands, and so
does a sort. Each rewriting keeps the value for every roll. A boolean counts as 0 or 1.
"""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from aswritten.terms.evaluate import MEANINGS, simplest, variables_of
from aswritten.terms.terms import Scalar, Term, ranked_among, unnarrowed

FOLDS = frozenset({"sum", "and", "or", "min", "max", "sort"})
"""The operations whose operands can be combined in any order and any grouping."""

_Sum = dict["Node", Any]
"""A coefficient for each summand. The constant is that of `Graph.one`."""


class Node:
    __slots__ = ("args", "dice", "id", "op", "value")

    def __init__(self, id: int, op: str, args: tuple["Node", ...], value: Any) -> None:
        self.id, self.op, self.args = id, op, args
        self.value = value
        """A constant's value, a die's variable, a coefficient, or a position in a sort or a choice."""
        self.dice = 0
        """One bit for each die that it depends on."""
        for arg in args:
            self.dice |= arg.dice


class Graph:
    """Equal nodes are one object, and each has a higher id than its arguments."""

    def __init__(self, dice: Container[Term], known: Mapping[Term, Scalar]) -> None:
        self._rolled, self._known = dice, known
        self._nodes: dict[tuple[Any, ...], Node] = {}
        self._of: dict[Term, Node] = {}
        self._dice = 0
        self.one = self.const(1)

    def make(self, op: str, args: Iterable[Node] = (), value: Any = None) -> Node:
        key = op, tuple(args), value
        if (node := self._nodes.get(key)) is None:
            node = self._nodes[key] = Node(len(self._nodes), *key)
            if op == "die":
                node.dice, self._dice = 1 << self._dice, self._dice + 1
        return node

    def const(self, value: Any) -> Node:
        return self.make("const", value=int(value) if isinstance(value, bool) else value)

    def of(self, roots: Sequence[Term]) -> list[Node]:
        self._roots = roots
        uses, stack = Counter(roots), list(set(roots))
        while stack:
            for operand in _operands(stack.pop()):
                uses[operand] += 1
                if uses[operand] == 1:
                    stack.append(operand)
        stack = list(reversed(roots))
        while stack:
            if (term := stack[-1]) in self._of:
                stack.pop()
                continue
            operands = _cases(term, uses) if term.op == "ite" and not _extreme(term) else _operands(term)
            if missing := [each for each in operands if each not in self._of]:
                stack += reversed(missing)
            else:
                self._of[term] = self._translated(term, [self._of[each] for each in operands])
        return [self._of[root] for root in roots]

    def _translated(self, term: Term, args: list[Node]) -> Node:
        op = term.op
        if op == "const" or term in self._known:
            return self.const(self._known.get(term, term.value))
        if op == "var":
            return self.make("die", value=term) if term in self._rolled else self._idle(term)
        if ranked := ranked_among(term):
            return self._ranked(*ranked, args)
        if op == "ite":
            return self._fold(extreme, args) if (extreme := _extreme(term)) else self._choice(args)
        if all(each.op == "const" for each in args):
            return self.const(MEANINGS[op](*(each.value for each in args)))
        if op in ("and", "or"):
            return self._fold(op, args)
        if op in ("add", "sub"):
            return self._total(self._plus(args[0], args[1], 1 if op == "add" else -1))
        if op == "mul" and "const" in (args[0].op, args[1].op):
            factor, other = args if args[0].op == "const" else args[::-1]
            return self._total({each: n * factor.value for each, n in self._summands(other).items()})
        if op in ("eq", "lt") and args[0].op == args[1].op == "sum" and args[0].dice & args[1].dice:
            # One running difference takes fewer values than two running sums.
            args = [self._total(self._plus(args[0], args[1], -1)), self.const(0)]
            return self.make(op, args) if args[0].dice else self.const(MEANINGS[op](args[0].value, 0))
        return args[0] if op == "real" else self.make(op, args)

    def _idle(self, variable: Term) -> Node:
        """Stand in for a variable that only the mark of a rank still names, so that it cannot matter."""
        assert variable not in variables_of(self._roots), f"{variable.value} is neither rolled nor known"
        return self.const(simplest(variable))

    def _summands(self, node: Node) -> _Sum:
        found: _Sum = {}
        for each in node.args if node.op == "sum" else [node]:
            if each.op == "const":
                found[self.one] = each.value
            elif each.op == "times":
                found[each.args[0]] = each.value
            else:
                found[each] = 1
        return found

    def _plus(self, a: Node, b: Node, sign: int) -> _Sum:
        found = self._summands(a)
        for each, n in self._summands(b).items():
            found[each] = found.get(each, 0) + sign * n
        return found

    def _total(self, summands: _Sum) -> Node:
        args = [
            self.const(n) if each is self.one else each if n == 1 else self.make("times", [each], n)
            for each, n in summands.items()
            if n
        ]
        return self.make("sum", sorted(args, key=_id)) if args[1:] else args[0] if args else self.const(0)

    def _fold(self, op: str, operands: Sequence[Node]) -> Node:
        """Return `and`, `or`, `min` or `max` of the operands."""
        flat = {each for node in operands for each in (node.args if _is_spread(node, op) else [node])}
        args = [each for each in flat if each.op != "const"]
        if values := [each.value for each in flat if each.op == "const"]:
            value = min(values) if op in ("and", "min") else max(values)
            if not args or (op, value) in (("and", 0), ("or", 1)):
                return self.const(value)
            args += [self.const(value)] if op in ("min", "max") else []
        return self.make(op, sorted(args, key=_id)) if args[1:] else args[0]

    def _choice(self, args: Sequence[Node]) -> Node:
        """Return the value of the first test that holds. `args` has tests and values, then a default."""
        tests, values, default = [], [], args[-1]
        for test, value in zip(args[::2], args[1::2]):
            if test.op != "const":
                tests.append(test)
                values.append(value)
            elif test.value:
                default = value
                break
        # What all branches add is added outside, so that `if hit: wounds += 1` is a sum.
        sums = [self._summands(each) for each in (*values, default)]
        shared = set(sums[0].items()).intersection(*(each.items() for each in sums[1:]))
        common = {each: n for each, n in sums[0].items() if (each, n) in shared}
        rests = [self._total({each: n for each, n in one.items() if each not in common}) for one in sums]
        chosen = rests[-1]
        if len(set(rests)) > 1 and len(tests) == 1:
            chosen = self.make("ite", [tests[0], *rests])
        elif len(set(rests)) > 1:
            cases = [self.make("case", each, at) for at, each in enumerate(zip([*tests, self.one], rests))]
            cases[-1] = cases[-1] if chosen.dice else self.const((len(tests), chosen.value))
            chosen = self.make("taken", [self.make("min", cases)])
        return self._total(self._plus(self._total(common), chosen, 1))

    def _ranked(self, at: int, items: Sequence[Term], args: Sequence[Node]) -> Node:
        """Return the item at this position in rising order. Only the rolled items are sorted."""
        rolled = [(item, node) for item, node in zip(items, args) if node.dice]
        known = sorted(node.value for node in args if not node.dice)
        if not rolled:
            return self.const(known[at])
        singles = (self.make("single", [node]) for _, node in rolled)
        order = self.make("sort", sorted(singles, key=_id)) if rolled[1:] else None
        lows, highs = [item.low for item, _ in rolled], [item.high for item, _ in rolled]
        # Of the `at + 1` smallest, some are known and the others rolled. Each split gives an upper bound.
        below = sum(all(low is not None and each <= low for low in lows) for each in known)
        above = sum(all(high is not None and each >= high for high in highs) for each in known[below:])
        if not below <= at < len(args) - above:
            return self.const(known[at if at < below else at - len(rolled)])
        at, known, bounds = at - below, known[below : len(known) - above], []
        for taken in range(max(0, at + 1 - len(rolled)), min(len(known), at + 1) + 1):
            last = [self.const(known[taken - 1])] if taken else []
            if taken <= at:
                last.append(self.make("at", [order], at - taken) if order else rolled[0][1])
            bounds.append(self._fold("max", last))
        return self._fold("min", bounds)


def _is_spread(node: Node, op: str) -> bool:
    """A fold with far more operands than dice is no pool, and spreading a chain of them is quadratic."""
    return node.op == op and len(node.args) <= 32 + 8 * node.dice.bit_count()


def _id(node: Node) -> int:
    return node.id


def _extreme(term: Term) -> str | None:
    """Tell whether a term is the `min` or the `max` of its two branches."""
    if term.op != "ite" or term.args[0].op != "lt":
        return None
    compared, branches = [*map(unnarrowed, term.args[0].args)], [*map(unnarrowed, term.args[1:])]
    return "min" if compared == branches else "max" if compared == branches[::-1] else None


def _operands(term: Term) -> Sequence[Term]:
    ranked = ranked_among(term)
    return ranked[1] if ranked else term.args[1:] if _extreme(term) else term.args


def _cases(term: Term, uses: Mapping[Term, int]) -> list[Term]:
    """Return the tests and values of a chain of `elif`, and its default."""
    found = list(term.args)
    while (last := found[-1]).op == "ite" and uses[last] == 1 and not _extreme(last):
        found[-1:] = last.args
    return found


def scalar(value: Any, term: Term) -> Scalar:
    """Return a node's value as the kind of value that its term has."""
    return bool(value) if term.sort == "bool" else int(value) if term.sort == "int" else Fraction(value)
