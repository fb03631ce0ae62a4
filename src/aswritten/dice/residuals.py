"""Rolls one die at a time, and merges the rolls that leave the same work to do.

What is left to do is the graph with the rolled faces put in and simplified. A die that a roll has made
pointless is gone from it and is never rolled. So this suits rules in which dice decide which other dice
count, as where each reroll takes the next spare die. A state costs far more here than in elimination.py.
"""

from collections.abc import Mapping, Sequence
from math import prod
from operator import attrgetter
from typing import Any

from aswritten.dice.guesses import below
from aswritten.dice.joins import TooLargeError, Work
from aswritten.dice.nodes import FOLDS, Node
from aswritten.dice.pools import Rows
from aswritten.terms.evaluate import MEANINGS

_COST_OF_A_NODE = 130
"""In the operations that joins.py counts."""
_MOST_NODES = 600_000
_id, _low, _high = map(attrgetter, ("id", "low", "high"))


class _Rest:
    """A node of what is left to do. Equal ones are one object."""

    __slots__ = ("args", "dice", "high", "id", "low", "needed", "op", "value", "waiting")

    def __init__(self, id: int, op: str, args: tuple["_Rest", ...], value: Any) -> None:
        self.id, self.op, self.args, self.value = id, op, args, value
        dice = needed = waiting = 0
        for arg in args:
            dice, needed, waiting = dice | arg.dice, needed | arg.needed, waiting | arg.waiting
        self.dice: int = dice
        self.needed: int = args[0].needed | args[1].needed & args[2].needed if op == "ite" else needed
        """The dice that it reads whichever branches are taken."""
        self.waiting: int = waiting
        """Each die that alone keeps some earlier roll from being forgotten."""
        self.low, self.high = _bounds(op, args, value)


def _bounds(op: str, args: Sequence[_Rest], value: Any) -> tuple[Any, Any]:
    if op in ("and", "or", "not", "eq", "lt"):
        return 0, 1
    if op == "const" and not isinstance(value, tuple):
        return value, value
    if op not in ("sum", "plus", "times", "min", "max", "ite"):
        return None, None
    lows, highs = [*map(_low, args[op == "ite" :])], [*map(_high, args[op == "ite" :])]
    if None in lows:
        return None, None
    if op == "plus":
        return lows[0] + value, highs[0] + value
    if op == "times":
        return min(ends := (lows[0] * value, highs[0] * value)), max(ends)
    fold: Any = {"sum": sum, "min": min, "max": max}.get(op)
    return (fold(lows), fold(highs)) if fold else (min(lows), max(highs))


def picks_among_dice(nodes: Sequence[Node]) -> bool:
    """Tell whether some dice decide if another one is read. Elsewhere this way gains nothing."""
    return any(
        arg.dice.bit_count() == 1 and not arg.dice & node.args[0].dice
        for node in nodes
        if node.op in ("ite", "case")
        for arg in node.args[1:]
    )


class Residuals:
    def __init__(self, top: Node, dice: Mapping[Any, Mapping[int, int]]) -> None:
        self._nodes: dict[tuple[Any, ...], _Rest] = {}
        self._faces: dict[int, dict[_Rest, int]] = {}
        self._rolled: dict[tuple[_Rest, int], tuple[_Rest, ...]] = {}
        self._steps = 0
        nodes, made = below(top), dict[Node, _Rest]()
        bits = {die: 1 << at for at, die in enumerate(dice)}
        read: dict[Node, list[int]] = {}
        for node in nodes:
            if node.op == "at":
                read.setdefault(node.args[0], []).append(node.value)
        for node in nodes:
            made |= {arg: self._const(arg.value) for arg in node.args if not arg.dice}
            args, value = [made[arg] for arg in node.args], node.value
            if node.op == "die":
                made[node] = self._die(bits[value], dice[value])
            elif node.op == "taken":
                made[node] = self._chain(node, made)
            elif node.op == "case" or (node.op == "min" and any(arg.op == "case" for arg in node.args)):
                made[node] = args[0]
            else:
                if sort := node if node.op == "sort" else node.args[0] if node.op == "at" else None:
                    # A sort keeps as much as reaches from one end to the positions that are read.
                    from_top, from_bottom = len(sort.args) - min(read[sort]), max(read[sort]) + 1
                    reach = -from_top if from_top < from_bottom else from_bottom
                    value = reach if node is sort else value - len(sort.args) * (reach < 0)
                made[node] = self._make(node.op, args, value)
        self._top, self._spent = made[top], 0
        self._states: list[dict[_Rest, int]] = [{} for _ in range(self._top.dice.bit_count())]
        """By the number of dice left. Each roll leaves fewer, so a state is complete before its turn."""
        self._states.append({self._top: prod(sum(each.values()) for each in self._faces.values())})

    def rows(self, work: Work) -> Rows:
        """Return the weight of each row of the top node's operands. Given more room, it goes on."""
        count, states = self._top.dice.bit_count(), self._states
        for left in range(count, 0, -1):
            work.share, size = 1 - left / count, len(states[left])
            while states[left]:
                self._spent += (cost := self._steps * _COST_OF_A_NODE)
                work.spend(cost, count - left, size, room=self._spent)
                if len(self._nodes) > _MOST_NODES:
                    raise TooLargeError(count - left, size)
                state, weight = states[left].popitem()
                # Any order is right. This one takes first what a roll has brought into play.
                dice = state.needed & ~self._top.needed or state.waiting or state.needed
                faces, self._steps = self._faces[die := dice & -dice], 1
                share = weight // sum(faces.values())
                for after, ways in zip(self._roll(state, die), faces.values()):
                    later = states[after.dice.bit_count()]
                    later[after] = later.get(after, 0) + share * ways
        return {tuple(arg.value for arg in state.args): weight for state, weight in states[0].items()}

    def _roll(self, top: _Rest, die: int) -> tuple[_Rest, ...]:
        """Return what is left of a node after each face of a die."""
        rolled, stack, sides = self._rolled, [top], len(self._faces[die])
        while stack:
            if ((node := stack[-1]), die) in rolled:
                stack.pop()
            elif missing := [arg for arg in node.args if arg.dice & die and (arg, die) not in rolled]:
                stack += missing
            else:
                rows = [*zip(*[rolled[arg, die] if arg.dice & die else (arg,) * sides for arg in node.args])]
                made = {args: self._make(node.op, args, node.value) for args in dict.fromkeys(rows)}
                rolled[node, die] = tuple([made[args] for args in rows])
                self._steps += (1 + len(made)) * (1 + len(node.args) // 10)
        return rolled[top, die]

    def _die(self, bit: int, weights: Mapping[int, int]) -> _Rest:
        die = self._intern("die", (), bit)
        faces = self._faces[bit] = {self._const(face): ways for face, ways in weights.items() if ways}
        die.dice = die.needed = bit
        die.low, die.high = min(map(_low, faces)), max(map(_high, faces))
        self._rolled[die, bit] = tuple(faces)
        return die

    def _chain(self, taken: Node, made: Mapping[Node, _Rest]) -> _Rest:
        """Return the cases of a choice as tests in a row, of which the first that holds ends the rest."""
        *cases, last = taken.args[0].args
        chain = made[last.args[1]] if last.dice else self._const(last.value[1])
        for case in reversed(cases):
            chain = self._make("ite", [*(made[arg] for arg in case.args), chain], None)
        return chain

    def _const(self, value: Any) -> _Rest:
        return self._intern("const", (), int(value) if isinstance(value, bool) else value)

    def _intern(self, op: str, args: tuple[_Rest, ...], value: Any) -> _Rest:
        if (node := self._nodes.get(key := (op, args, value))) is None:
            node = self._nodes[key] = _Rest(len(self._nodes), *key)
            if self._steps and not node.dice & (node.dice - 1):
                node.waiting = node.dice
        return node

    def _make(self, op: str, args: Sequence[_Rest], value: Any) -> _Rest:
        if op == "ite":
            test, a, b = args
            if not test.dice or a is b:
                return a if test.dice or test.value else b
        elif op in ("sum", "plus"):
            return self._total(args, value or 0)
        elif op in FOLDS:
            args = self._folded(op, args, value)
            if len(args) == 1 and (op != "sort" or not args[0].dice):
                return args[0]
        elif op != "roots" and not any(arg.dice for arg in args):
            return self._const(_evaluated(op, [arg.value for arg in args], value))
        elif op in ("eq", "lt") and (holds := _by_bounds(op, *args)) is not None:
            return self._const(holds)
        return self._intern(op, tuple(args), value)

    def _total(self, args: Sequence[_Rest], known: Any) -> _Rest:
        """Keep the constant outside, so that states that differ only in it share the sum of the others."""
        parts: list[_Rest] = []
        for arg in args:
            if arg.op in ("const", "plus"):
                known += arg.value
                parts += arg.args
            else:
                parts.append(arg)
        if not parts:
            return self._const(known)
        rest = self._intern("sum", tuple(sorted(parts, key=_id)), None) if parts[1:] else parts[0]
        return self._intern("plus", (rest,), known) if known else rest

    def _folded(self, op: str, args: Sequence[_Rest], reach: int) -> list[_Rest]:
        """Return the operands of a fold in a fixed order, with its constants as one."""
        open_, known = [arg for arg in args if arg.dice], [arg.value for arg in args if not arg.dice]
        open_ = sorted(open_ if op == "sort" else set(open_), key=_id)
        if not known:
            return open_
        if op == "sort":
            items = sorted(item for each in known for item in each)
            return [*open_, self._const(tuple(items[reach:] if reach < 0 else items[:reach]))]
        if op in ("and", "or"):
            decides = (op == "or") in map(bool, known)
            return [self._const(decides == (op == "or"))] if decides or not open_ else open_
        if op == "min":
            end = min(known)
            open_ = [arg for arg in open_ if arg.low is None or arg.low < end]
        else:
            end = max(known)
            open_ = [arg for arg in open_ if arg.high is None or arg.high > end]
        return [*open_, self._const(end)]


def _by_bounds(op: str, a: _Rest, b: _Rest) -> bool | None:
    if a.low is None or b.low is None:
        return None
    if a.high < b.low:
        return op == "lt"
    return False if b.high < a.low or (op == "lt" and b.high == a.low) else None


def _evaluated(op: str, args: Sequence[Any], value: Any) -> Any:
    if op == "times":
        return args[0] * value
    return tuple(args) if op == "single" else args[0][value] if op == "at" else MEANINGS[op](*args)
