"""States what is true of a sort's result, so that a solver need not try each order of its items.

The network of swaps is replaced by variables with these properties. The real result has them, so a condition
that is then unsatisfiable was so before. If it is satisfiable, that means nothing.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce

from aswritten.light_dataclass import dataclass
from aswritten.terms.evaluate import in_order, substitute
from aswritten.terms.terms import (
    TRUE,
    ZERO,
    Term,
    add,
    and_,
    const,
    count,
    eq,
    implies,
    ite,
    le,
    lt,
    or_,
    variable,
)

Row = tuple[Term, ...]


@dataclass(frozen=True)
class SortedRows:
    """The rows whose guards are true, and the same in order. The first `keys` columns decide it."""

    guards: Row
    before: tuple[Row, ...]
    after: tuple[Row, ...]
    keys: int
    descending: bool


def without_swaps(condition: Term, sorts: Sequence[SortedRows]) -> Iterator[Term]:
    """Yield conditions that are each satisfiable if this one is. Few properties at a time are quickest."""
    replaced: dict[Term, Term] = {}
    stated = []
    numbers: dict[object, int] = {}
    for sort in dict.fromkeys(sorts):
        number = numbers.setdefault(_identity(sort), len(numbers))
        # An item that is its own key stands in two columns.
        columns = list(zip(*sort.before, *sort.after))
        rows = [
            tuple(
                variable(f"sort {number} row {at} column {columns.index(each)}", term.sort)
                for term, each in zip(row, columns)
            )
            for at, row in enumerate(sort.after)
        ]
        inputs = set(in_order([*sort.guards, *(term for row in sort.before for term in row)]))
        for old, new in zip(sort.after, rows):
            replaced = {
                term: each for term, each in zip(old, new) if term.args and term not in inputs
            } | replaced
        stated.append((sort, rows))
    for properties in ((_ordered, _same_sums), (_ordered, _same_rows), (_ranked,)) if stated else ():
        facts = [fact for sort, rows in stated for each in properties for fact in each(sort, rows)]
        yield and_(*substitute([condition, *facts], replaced))


def _identity(sort: SortedRows) -> object:
    """Return what decides a sort's result. The order of the items does not, if those that tie are equal."""
    columns = list(zip(*sort.before, *sort.after))
    if not set(columns) <= set(columns[: sort.keys]):
        return sort
    return frozenset(Counter(zip(sort.guards, sort.before)).items()), sort.keys, sort.descending


def _present(sort: SortedRows) -> list[Term]:
    size = count(*sort.guards)
    return [lt(const(at), size) for at in range(len(sort.after))]


def _precedes(sort: SortedRows, a: Row, b: Row, *, or_ties: bool) -> Term:
    result = const(or_ties)
    for x, y in reversed(list(zip(a, b))[: sort.keys]):
        result = or_(lt(y, x) if sort.descending else lt(x, y), and_(eq(x, y), result))
    return result


def _ordered(sort: SortedRows, rows: Sequence[Row]) -> Iterator[Term]:
    for present, a, b in zip(_present(sort)[1:], rows, rows[1:]):
        yield implies(present, _precedes(sort, a, b, or_ties=True))


def _same_sums(sort: SortedRows, rows: Sequence[Row]) -> Iterator[Term]:
    def total(guards: Sequence[Term], column: Sequence[Term]) -> Term:
        return reduce(add, (ite(guard, each, ZERO) for guard, each in zip(guards, column)))

    for old, new in zip(zip(*sort.before), zip(*rows)):
        yield TRUE if new[0].sort == "bool" else eq(total(sort.guards, old), total(_present(sort), new))


def _same_rows(sort: SortedRows, rows: Sequence[Row]) -> Iterator[Term]:
    old, new = list(zip(sort.guards, sort.before)), list(zip(_present(sort), rows))
    for ours, theirs in ((old, new), (new, old)):
        for guard, row in ours:
            yield implies(guard, or_(*(and_(there, *map(eq, row, other)) for there, other in theirs)))
    # `eq` spreads over a choice among constants, so `x in result` may hold no term that has a variable.
    for before, after in zip(zip(*sort.before), zip(*sort.after)):
        for guard, each in zip(sort.guards, before):
            if each.op == "const":
                yield implies(
                    guard, or_(*(and_(there, eq(it, each)) for there, it in zip(_present(sort), after)))
                )


def _ranked(sort: SortedRows, rows: Sequence[Row]) -> Iterator[Term]:
    for at, (present, row) in enumerate(zip(_present(sort), rows)):
        earlier, no_later = (
            count(
                *(
                    and_(g, _precedes(sort, each, row, or_ties=ties))
                    for g, each in zip(sort.guards, sort.before)
                )
            )
            for ties in (False, True)
        )
        yield implies(present, and_(le(earlier, const(at)), lt(const(at), no_later)))
