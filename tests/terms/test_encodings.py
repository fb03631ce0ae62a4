"""Random terms as bit-vectors, with their sums regrouped, against plain evaluation on every input."""

import itertools
import random

from aswritten.solver.query import BUDGET, _answer
from aswritten.terms import lowering, terms
from aswritten.terms.bitvectors import bit_script
from aswritten.terms.evaluate import compiled
from aswritten.terms.sums import regrouped

RANGES = {"a": range(-4, 4), "b": range(5), "c": range(-8, -5)}
VARIABLES = [terms.variable(name, "int", values[0], values[-1]) for name, values in RANGES.items()]
INPUTS = list(itertools.product(*RANGES.values()))
OPERATIONS = [*[terms.add, terms.sub] * 2, terms.mul, terms.floordiv, terms.mod, terms.smaller, terms.larger]


def number(chance, depth):
    if depth == 0:
        return chance.choice([*VARIABLES, terms.const(chance.randint(-9, 9))])
    return chance.choice(OPERATIONS)(*(number(chance, chance.randrange(depth)) for _ in range(2)))


def on_every_input(term):
    return [each for (each,) in itertools.starmap(compiled([term], VARIABLES), INPUTS)]


def test_regrouping_keeps_the_meaning():
    chance, changed = random.Random(0), 0
    for _ in range(400):
        condition = chance.choice([terms.eq, terms.lt])(number(chance, 4), number(chance, 4))
        changed += regrouped(condition) is not condition
        assert on_every_input(regrouped(condition)) == on_every_input(condition)
    assert changed > 40


def test_bits_give_exactly_the_values_that_occur(monkeypatch):
    # Else these small products and quotients would reach the solver as linear cases.
    monkeypatch.setattr(lowering, "_by_cases", lambda term, args: None)
    chance = random.Random(0)
    for _ in range(40):
        term = number(chance, 4)
        values = sorted(set(on_every_input(term)))
        others = terms.and_(*(terms.not_(terms.eq(term, terms.const(each))) for each in values))
        assert _answer("check", bit_script(others), BUDGET).status == "unsat"
        wanted = chance.choice(values)
        answer = _answer("check", bit_script(terms.eq(term, terms.const(wanted))), BUDGET)
        assert (answer.status, answer.values([term])) == ("sat", [wanted])
