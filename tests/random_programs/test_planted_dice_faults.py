"""Each fault that is planted in the dice engine makes a random dice program disagree."""

from functools import cache
from random import Random

import pytest

from aswritten.compiler import by_tally, dicts, set_loops, sorting, tallies
from aswritten.dice import elimination, joins, nodes, pools, residuals, symmetry
from random_programs.dice_programs import write_dice_program
from random_programs.test_planted_faults import assert_caught, plant  # noqa: F401

# The function, the edit, and a text that a program must hold to be tried.
FAULTS = {
    "unlike dice are taken for one pool": (
        elimination._Elimination._find_pools,
        "alike.setdefault((folds, rows), [])",
        "alike.setdefault(next((key for key in alike if key[0] == folds), (folds, rows)), [])",
        "sorted([*a, *b])",
    ),
    "the orders of equal faces are not counted": (pools.by_faces, "comb(left, n) *", "", "count(face)"),
    "a sorted pool is cut short though a sum needs it": (
        pools.by_positions,
        "size if others else",
        "",
        "sorted(a)[1]",
    ),
    "a known die is left out of a sort": (
        nodes.Graph._ranked,
        "[self.const(known[taken - 1])] if taken else []",
        "[self.const(0)] if taken else []",
        "sorted([*",
    ),
    "the last true branch is taken": (nodes.Graph._choice, "each, at) for", "each, -at) for", "elif"),
    "a wrong guess is kept": (joins.Code.apply, '(op == "given")', "0", "a.count(max(a))"),
    "an absent item sorts first": (sorting._padded, "if descending else max(ends)", "", "sorted([x for"),
    "a Counter is taken to be in the order of its faces": (
        dicts._without_order,
        "ordered=False",
        "ordered=True",
        "[*Counter(a)",
    ),
    "a removed die is still counted": (by_tally._remove, "terms.sub(n,", "terms.add(n,", "(without(a, b))"),
    "the tally of the other branch is kept": (
        tallies.merged,
        "ite(condition,",
        "ite(terms.not_(condition),",
        "(without(a, b))",
    ),
    "the last seen wins a tie": (dicts.commonest_first, "not_(lt(own, n))", "lt(n, own)", "commonest(a, 1)"),
    "dice that are used about alike are taken to have no order": (
        symmetry.in_rising_order,
        "if all(",
        "if True or all(",
        "[*a[1:], a[0]]",
    ),
    "a loop over a Counter is taken to have no order": (
        set_loops.doubt_order,
        "not_(is_same),",
        "",
        "leader(a, 1)",
    ),
    "only the first may win a tie": (
        sorting.TieBreaks.favourite,
        "if self.are_free",
        "if False",
        "max(Counter(a), key",
    ),
    "a rolled die is not added": (residuals.Residuals._total, "known += arg.value", "pass", "rerolled(a, b"),
}


@cache
def programs():
    return {seed: write_dice_program(Random(seed)) for seed in range(3_000)}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_planted_in_the_dice_engine_is_caught(fault, plant, monkeypatch):  # noqa: F811
    *edit, needle = FAULTS[fault]
    plant(*edit)
    assert_caught("dice", [seed for seed, text in programs().items() if needle in text], 1, monkeypatch)
