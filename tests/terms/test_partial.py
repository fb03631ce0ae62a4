"""One pass over random terms: against brute force, and against its twin and its cases in the browser."""

import json
import random
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from aswritten.site.assets import STATIC
from aswritten.site.export_terms import Graph
from aswritten.terms import terms
from aswritten.terms.evaluate import compiled, in_order
from aswritten.terms.partial import Partial
from aswritten.terms.ranges import BOTTOM, EITHER, TOP, End, Range, high_of, low_of

THIRD, HUGE = Fraction(1, 3), 10**400
VARIABLES = [
    terms.variable(name, sort) for name, sort in zip("pqijx", ("bool", "bool", "int", "int", "real"))
]
# Each range comes with the values that brute force tries in it.
CHOICES = {
    "bool": [(EITHER, [False, True]), (EITHER, [False, True]), (True, [True]), (False, [False])],
    "int": [
        (Range(End(-2), End(2), True), [-2, -1, 0, 1, 2]),
        (Range(End(1), End(3), True), [1, 2, 3]),
        (Range(End(0), TOP, True), [0, 1, 3, HUGE]),
        (Range(BOTTOM, End(-1), True), [-HUGE, -2, -1]),
        (2, [2]),
    ],
    "real": [
        (Range(End(0, 1), End(2, -1), False), [Fraction(1, HUGE), THIRD, Fraction(1), 2 - Fraction(1, HUGE)]),
        (Range(End(-THIRD), End(1), False), [-THIRD, Fraction(0), THIRD, Fraction(1)]),
        (Range(End(THIRD, 1), TOP, False), [Fraction(1, 2), Fraction(2), Fraction(HUGE)]),
        (THIRD, [THIRD]),
    ],
}


def random_case(seed):
    """Returns a root, and for each variable its range and the values to try."""
    chance = random.Random(seed)
    truths, numbers = VARIABLES[:2], [*VARIABLES[2:], *map(terms.const, (-1, 0, 2, THIRD))]
    for _ in range(12):
        (p, q), (a, b) = chance.choices(truths[-4:], k=2), chance.choices(numbers, k=2)
        whole = terms.floor(a), terms.floor(b)
        sums = [
            each(a, b) for each in (terms.add, terms.sub, terms.mul, terms.div, terms.smaller, terms.larger)
        ]
        numbers.append(chance.choice([*sums, terms.floordiv(*whole), terms.mod(*whole), terms.ite(p, a, b)]))
        tests = [terms.lt(a, b), terms.eq(a, b), terms.ite(terms.lt(a, b), p, q), terms.eq(p, q)]
        truths.append(chance.choice([*tests, terms.and_(p, terms.not_(q)), terms.or_(p, q)]))
    root = chance.choice([truths[-1], terms.ite(truths[-1], numbers[-1], numbers[-2])])
    return root, {each: chance.choice(CHOICES[each.sort]) for each in VARIABLES}


def brute_force(root, choices):
    """Returns each term with the values that it takes, and the variables that change the root alone."""
    inner = in_order([root])
    run = compiled(inner, VARIABLES)
    table = {point: run(*point) for point in product(*(tried for _, tried in choices.values()))}
    mattering = set()
    for at, variable in enumerate(VARIABLES):
        seen = {}
        if any(seen.setdefault((p[:at], p[at + 1 :]), row[-1]) != row[-1] for p, row in table.items()):
            mattering.add(variable)
    return dict(zip(inner, map(set, zip(*table.values())))), mattering


@pytest.fixture(scope="module")
def cases():
    found = [random_case(seed) for seed in range(400)]
    return [
        (root, {each: bounds for each, (bounds, _) in choices.items()}, *brute_force(root, choices))
        for root, choices in found
    ]


def test_a_range_holds_every_value_and_no_variable_that_matters_is_omitted(cases):
    decided = 0
    for root, given, taken, mattering in cases:
        partial = Partial([root], given)
        for term, values in taken.items():
            assert low_of(partial.values[term]) <= End(min(values))
            assert End(max(values)) <= high_of(partial.values[term])
        assert mattering <= partial.variables()
        decided += root.op != "const" and not partial.variables()
    assert decided > 40


def written(value):
    if value is EITHER or isinstance(value, bool):
        return None if value is EITHER else value
    return [[str(end.number), end.side] for end in (low_of(value), high_of(value))]


def test_the_browser_finds_the_same_and_its_cases_omit_nothing(cases, browser):
    page = browser.new_page()
    for name in ("messages", "fractions", "evaluator", "ranges", "partial", "facts", "cases"):
        page.add_script_tag(path=STATIC / "engine" / f"{name}.js")
    graphs, sent = [Graph() for _ in cases], []
    for graph, (root, given, *_) in zip(graphs, cases):
        variables = [[graph.number(each), written(value)] for each, value in given.items()]
        sent.append({"variables": variables, "root": graph.number(root), "nodes": graph.nodes})
    finer = 0
    found = page.evaluate(Path(__file__).with_name("partial_twin.js").read_text(), json.dumps(sent))
    for graph, (root, given, _, mattering), twin in zip(graphs, cases, found, strict=True):
        partial = Partial([root], given)
        assert [twin["values"][graph.number(each)] for each in partial.values] == [
            written(each) for each in partial.values.values()
        ]
        assert set(twin["variables"]) == set(map(graph.number, partial.variables()))
        assert set(map(graph.number, mattering)) <= set(twin["mattering"]) <= set(twin["variables"])
        finer += len(twin["mattering"]) < len(twin["variables"])
    assert finer > 20
