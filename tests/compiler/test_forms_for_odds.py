"""Each form of a rule that the odds may use, and each way to roll it, against every roll in CPython."""

from collections import Counter
from contextlib import ExitStack
from fractions import Fraction
from itertools import product

import pytest
from support import write_files

from aswritten.compiler.for_odds import programs_for_odds, tie_breakers
from aswritten.dice.joins import Work
from aswritten.dice.rolling import distribution, ways_to_roll
from aswritten.project.code import load_lone_file
from aswritten.terms.terms import or_

HEAD = """
from collections import Counter
from typing import Annotated
from annotated_types import Len
from aswritten import Dice, rule

def top(counts):
    return counts.most_common(1)[0][0]

def same(counts):
    return counts

@rule("pond:9.1")
def roll(a: Annotated[list[Annotated[int, Dice(1, 3)]], Len(4, 4)]) -> int:
"""
BODIES = {
    "equal counts of items in another order": """
    return 10 * top(Counter(sorted(a))) + top(Counter(sorted(a, reverse=True)))
    """,
    "a helper hands back one of two such Counters": """
    rising, falling = same(Counter(sorted(a))), same(Counter(sorted(a, reverse=True)))
    return 10 * rising.most_common(1)[0][0] + falling.most_common(1)[0][0]
    """,
    "a loop's order shows only after one winner of a tie": """
    counts, last = Counter(a), 0
    winner = max(counts, key=counts.get)
    for face in counts:
        if winner == 3 and counts[1] == counts[3] == 2:
            last = face - 3
    return last
    """,
}


@pytest.mark.parametrize("name", BODIES)
def test_a_form_without_doubts_is_exact(tmp_path, name):
    [rule] = load_lone_file(write_files(tmp_path, {"r.py": HEAD + BODIES[name]}) / "r.py").rules.values()
    results = Counter(rule.body(list(each)) for each in product((1, 2, 3), repeat=4))
    expected, tried = {(False, value): Fraction(n, 81) for value, n in results.items()}, 0
    for form, _ in programs_for_odds(rule, rule.signature.parameters):
        dice = {each: dict.fromkeys((1, 2, 3), 1) for each in form.inputs["a"] if each.op == "var"}
        doubt = or_(*(term for term, _ in form.exact_doubts))
        if (True,) not in distribution([doubt], dice | tie_breakers(doubt)):
            for way in ways_to_roll([form.fails, *form.result], dice, {}):
                work, tried = Work(ExitStack()), tried + 1
                work.room = 10**8
                assert way(work) == expected
    assert tried
