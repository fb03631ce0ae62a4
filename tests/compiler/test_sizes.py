"""Plain code whose terms must not double with each turn of a loop."""

from random import Random

import pytest

from aswritten.compiler.program import program_of
from aswritten.dice.guesses import below
from aswritten.dice.nodes import Graph
from aswritten.terms.evaluate import in_order
from aswritten.terms.terms import and_, const, eq, mod, not_, or_, variable
from random_programs.hold_terms import hold_function
from random_programs.loading import load

RULE = """from collections import Counter
@rule()
def subject(n: Annotated[int, Interval(ge=-1, le=2)], b: bool, p: Hand) -> tuple[int, ...]:
    ds = Counter(p)
    for _ in range(7):
        {}
    return (*ds, *ds.values())
"""


@pytest.mark.parametrize(
    "turn",
    [
        "for k, v in ds.items():\n            ds[k] = v + n",
        "ds -= ds",
        # The key is there only where it was put in, or has not been taken out.
        "if b:\n            ds.pop(p[0], 0)\n        if n > 0:\n            ds[p[0]] = n",
    ],
)
def test_a_dict_does_not_grow_by_keys_that_it_has(turn):
    text = RULE.format(turn)
    assert len(program_of(load(text)["subject"]).result) < 30
    assert hold_function(text, Random(0)) != "unsupported"


def test_a_long_chain_of_tests_on_one_die_is_not_spread():
    die = variable("die", "int", 1, 1_000)
    none_yet = [not_(eq(die, const(1)))]
    for n in range(2, 1_000):
        none_yet.append(and_(none_yet[-1], not_(eq(mod(die, const(n)), const(1)))))
    [top] = Graph([die], {}).of([root := or_(*none_yet)])
    assert sum(len(node.args) for node in below(top)) < 20 * len(in_order([root]))
