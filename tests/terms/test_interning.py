"""Equal terms are one object for as long as they are used, and take no memory afterwards."""

from aswritten.terms import terms
from aswritten.terms.terms import ONE, add, variable


def chain(name):
    term = variable(name, "int")
    for _ in range(1_000):
        term = add(term, ONE)
    return term


def test_a_sweep_forgets_exactly_the_terms_that_are_not_used():
    used = chain("used")
    terms._sweep()
    before = len(terms._interned)
    chain("dropped")
    terms._sweep()
    assert len(terms._interned) <= before
    assert chain("used") is used
