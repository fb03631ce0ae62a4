"""Narrows a query to short lists and to some rows of its large tables. A model is easier to find there."""

import random
from collections.abc import Iterator

from aswritten.terms.evaluate import in_order, substitute
from aswritten.terms.terms import FALSE, Term, and_, or_, variable

_LARGE = 64
_SHORT = 4
_FIRST_ROWS, _SCATTERED_ROWS = 24, 48


def narrowed_queries(whole: Term) -> Iterator[Term]:
    """Yield conditions that imply the whole. A table is a variable that is compared with many constants."""
    compared: dict[Term, list[Term]] = {}
    lengths = []
    for term in in_order([whole]):
        if term.op == "var" and "len(" in term.value and (term.low or 0) <= _SHORT < (term.high or 0):
            lengths.append(term)
        if term.op == "eq" and term.args[0].op == "var" and term.args[1].op == "const":
            compared.setdefault(term.args[0], []).append(term)
    tables = [
        sorted(rows, key=lambda row: row.args[1].value) for rows in compared.values() if len(rows) > _LARGE
    ]
    if not tables:
        return
    # Neighbours tend to belong together, as a faction's units do. The first row is also an absent value's.
    first = [rows[:_FIRST_ROWS] for rows in tables]
    scattered = [[rows[0], *random.Random(0).sample(rows[1:], _SCATTERED_ROWS)] for rows in tables]
    short = {each: variable(each.value, "int", each.low, _SHORT) for each in lengths}
    for samples, shortened in [(first, short)] * bool(short) + [(first, {}), (scattered, {})]:
        kept = {row for rows in samples for row in rows}
        (narrow,) = substitute(
            [whole], {row: FALSE for rows in tables for row in rows if row not in kept} | shortened
        )
        yield and_(narrow, *(or_(*rows) for rows in samples))
