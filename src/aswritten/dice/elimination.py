"""Rolls the dice of a graph by variable elimination.

The work is held as independent tables, at first one for each die. A table's columns are the values that some
node still needs, and its rows have weights. Where a node needs values of two tables, they are joined, all
that can then be computed is computed, and rows that have become equal are merged. Nodes that depend on fewer
dice come first, so independent parts are finished apart. Pools are rolled by pools.py.
"""

from collections.abc import Mapping, Sequence
from heapq import heapify, heappop, heappush
from typing import Any

from aswritten.dice.guesses import below
from aswritten.dice.joins import Code, Partners, Work
from aswritten.dice.nodes import FOLDS, Node
from aswritten.dice.pools import Draw, Row, Rows, by_faces, by_positions

_Slot = tuple[Node, int]
"""A node, and the place of one of its operands."""
_SMALLEST_POOL = 3


def eliminated(top: Node, dice: Mapping[Any, Mapping[int, int]], work: Work) -> Rows:
    """Return the weight of each row of the top node's operands."""
    work.held = 0
    return _Elimination(top, dice, work).rows()


class _Table:
    def __init__(self, columns: list[list[_Slot]], rows: Rows, dice: int) -> None:
        self.columns = columns
        """For each column, the operands that it is."""
        self.rows, self.dice = rows, dice
        self.size = 0
        """In bytes, once it is held."""


class _Pool:
    def __init__(self, state: Node, draws: list[Draw]) -> None:
        self.state = state
        """Stands for the draws to come. Its one operand is the state between two draws."""
        self.draws = draws
        """Those to come, the next one last."""


class _Elimination:
    def __init__(self, top: Node, dice: Mapping[Any, Mapping[int, int]], work: Work) -> None:
        self._top, self._dice, self._work = top, dice, work
        self._users: dict[Node, list[_Slot]] = {top: []}
        self._left: dict[Node, int] = {}
        """For each node that is not computed yet, the number of its operands that are no constants."""
        self._held: dict[Node, dict[int, _Table]] = {}
        """For each of those, the tables that hold an operand."""
        self._drawn: dict[Node, _Pool] = {}
        """The nodes that will come about as one pool is drawn."""
        nodes = below(top)
        for node in nodes:
            slots = [(arg, (node, at)) for at, arg in enumerate(node.args) if arg.dice]
            self._left[node], self._held[node] = len(slots), {}
            for arg, slot in slots:
                self._users.setdefault(arg, []).append(slot)
        self._by_id = {node.id: node for node in nodes}
        self._places = max(len(node.args) for node in nodes)
        self._seen: dict[tuple[Any, ...], tuple[Rows, Rows, Rows]] = {}

    def rows(self) -> Rows:
        unit, faces = {(): 1}, dict[tuple[tuple[int, int], ...], Rows]()
        for node in sorted(self._left, key=lambda node: (node.dice.bit_count(), node.id)):
            if node.op == "die":
                weights = tuple(self._dice[node.value].items())
                rows = faces.get(weights) or faces.setdefault(weights, {(n,): w for n, w in weights if w})
                del self._left[node]
                self._join(_Table([], unit, 0), _Table([self._users[node]], rows, node.dice))
            elif node in self._left:
                self._compute(node)
        table = self._held[self._top][0]
        column = {at: n for n, slots in enumerate(table.columns) for _, at in slots}
        order = [column[at] for at in range(len(self._top.args))]
        return {tuple(row[n] for n in order): weight for row, weight in table.rows.items()}

    def _compute(self, node: Node) -> None:
        if node.op in FOLDS:
            self._find_pools(node)
        coming = [arg for arg in node.args if arg in self._left]
        pools = dict.fromkeys(self._drawn[each] for each in (node, *coming) if each in self._drawn)
        held = self._held[node]
        if len(pools) == 1 and not held and node is not self._top:
            # Left for later, so that two pools that are compared are drawn in step.
            self._drawn[node] = next(iter(pools))
            return
        for arg in coming:
            while arg in self._left:
                self._draw(self._drawn[arg])
        while node in self._left and node in self._drawn and self._drawn[node].draws:
            self._draw(self._drawn[node])
        self._drawn.pop(node, None)
        tables = list(dict.fromkeys(held[at] for at in sorted(held))) if node in self._left else []
        if node.op not in FOLDS:
            tables.sort(key=lambda table: len(table.rows))
        for table in tables[1:]:
            tables[0] = self._join(tables[0], table)

    def _find_pools(self, fold: Node) -> None:
        alike: dict[tuple[tuple[Node, ...], frozenset[tuple[Row, int]]], list[_Table]] = {}
        tables = dict.fromkeys(self._held[fold].values())
        for table in tables if len(tables) >= _SMALLEST_POOL else ():
            users = sorted((node.id, n) for n, slots in enumerate(table.columns) for node, _ in slots)
            folds = tuple(self._by_id[id] for id, _ in users)
            if all(each.op in FOLDS for each in folds):
                rows = frozenset((tuple(row[n] for _, n in users), w) for row, w in table.rows.items())
                alike.setdefault((folds, rows), []).append(table)
        for (folds, rows), members in alike.items():
            size, faces = len(members), dict(sorted(rows))
            if size < _SMALLEST_POOL or any(each in self._drawn for each in folds):
                continue
            sort = next((each for each in folds if each.op == "sort" and len(each.args) == size), None)
            read = sorted((node for node, _ in self._users[sort]), key=lambda node: node.id) if sort else []
            draws = by_positions(size, folds, faces, sort, read) if sort else by_faces(size, folds, faces)
            if draws:
                self._replace(members, draws)
                if sort:
                    del self._left[sort]

    def _replace(self, members: Sequence[_Table], draws: list[Draw]) -> None:
        pool = _Pool(Node(-1 - len(self._by_id), "state", (), None), draws[::-1])
        self._by_id[pool.state.id] = pool.state
        for node, at in (slot for table in members for slots in table.columns for slot in slots):
            del self._held[node][at]
            self._left[node] -= 1
        for node in (node for draw in draws for node in draw.gives):
            self._left[node] += node.op in FOLDS
            self._drawn[node] = pool
        dice = sum(table.dice for table in members)
        self._held[pool.state] = {0: _Table([[(pool.state, 0)]], {(0,): 1}, dice)}

    def _draw(self, pool: _Pool) -> None:
        table, draw = self._held[pool.state][0], pool.draws.pop()
        column = table.columns.index([(pool.state, 0)])
        table.columns[column] = []
        self._places += 1
        given = [[(pool.state, 0)] if pool.draws else []]
        for node in draw.gives:
            given.append([(node, self._places)] if node.op in FOLDS else self._users[node])
            if node.op not in FOLDS:
                del self._left[node]
        moves = self._work.moves(draw, table.rows, column, table.dice.bit_count())
        pairs = sum(len(moves(row[column])) for row in table.rows)
        source, code, columns = self._plan(table.columns, given, f"a{column}")
        rows = self._run(source, code, table, moves, pairs, columns, 0)
        self._hold(_Table(columns, rows, table.dice), table.size)

    def _join(self, a: _Table, b: _Table) -> _Table:
        a, b = (b, a) if len(b.rows) > len(a.rows) > 1 else (a, b)
        source, code, columns = self._plan(a.columns, b.columns, "0")
        # Like parts, such as the attacks of a volley, are worked out once.
        key = source, tuple(code.constants), id(a.rows), id(b.rows)
        if key in self._seen:
            rows = self._seen[key][0]
        else:
            items = b.rows.items()
            rows = self._run(source, code, a, lambda _: items, len(a.rows) * len(items), columns, b.dice)
            if len(a.rows) * len(b.rows) < 10_000:
                self._seen[key] = rows, a.rows, b.rows
        return self._hold(_Table(columns, rows, a.dice | b.dice), a.size + b.size)

    def _run(
        self,
        source: str,
        code: Code,
        table: _Table,
        partners: Partners,
        pairs: int,
        kept: list[Any],
        more: int,
    ) -> Rows:
        dice = (table.dice | more).bit_count()
        self._work.share = 1 - len(self._left) / len(self._by_id)
        return self._work.run(source, code, table.rows, partners, pairs, len(kept), dice)

    def _hold(self, table: _Table, freed: int) -> _Table:
        table.size = len(table.rows) * (200 + 8 * len(table.columns))
        self._work.hold(table.size - freed, len(table.rows), table.dice.bit_count())
        for slots in table.columns:
            for node, at in slots:
                self._held[node][at] = table
        return table

    def _plan(
        self, left: Sequence[list[_Slot]], right: Sequence[list[_Slot]], state: str
    ) -> tuple[str, Code, list[list[_Slot]]]:
        """Compute all that these columns allow. Return the code for it, and the columns that remain."""
        code, names = (
            Code(),
            [[f"{side}{n}" for n in range(len(each))] for side, each in zip("ab", (left, right))],
        )
        got: dict[Node, dict[int, str]] = {}
        for slots, name in zip([*left, *right], [*names[0], *names[1]]):
            for node, at in slots:
                got.setdefault(node, {})[at] = name
                self._held[node].pop(at, None)
        heapify(queue := [node.id for node in got])
        kept: dict[str, list[_Slot]] = {}
        while queue:
            operands = got[node := self._by_id[heappop(queue)]]
            if len(operands) == self._left.get(node) and node is not self._top:
                del self._left[node]
                name = self._apply(code, node, operands, whole=True)
                for user, at in self._users[node]:
                    if user not in got:
                        heappush(queue, user.id)
                    got.setdefault(user, {})[at] = name
                continue
            if node.op in FOLDS and len(operands) > 1:
                self._left[node] -= len(operands) - 1
                operands = {min(operands): self._apply(code, node, operands, whole=False)}
            for at, name in operands.items():
                kept.setdefault(name, []).append((node, at))
        return code.source(names[0], names[1], state, list(kept)), code, list(kept.values())

    def _apply(self, code: Code, node: Node, operands: Mapping[int, str], *, whole: bool) -> str:
        if node.op in FOLDS:
            args = sorted(operands.values())
            args += [code.constant(each.value) for each in (node.args if whole else ()) if not each.dice]
            if len(args) == 1:
                return args[0]
        else:
            args = [operands.get(at) or code.constant(each.value) for at, each in enumerate(node.args)]
        if node.op not in ("sort", "at"):
            return code.apply(node.op, args, node.value)
        # Only as much of a sort is kept as reaches from one end to the positions that are read.
        sort = node if node.op == "sort" else node.args[0]
        read = [user.value for user, _ in self._users[sort]]
        from_top, from_bottom = len(sort.args) - min(read), max(read) + 1
        if node is sort:
            return code.apply("sort", args, f"-{from_top}:" if from_top < from_bottom else f":{from_bottom}")
        return code.apply("at", args, node.value - len(sort.args) * (from_top < from_bottom))
