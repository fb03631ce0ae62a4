"""Which functions are taken not to see the order of a list, from their source alone."""

from collections import defaultdict
from itertools import permutations, product

import pytest

from aswritten.compiler.order_blind import ignores_order


def top(dice):
    return sorted(dice)[-1]


def first(dice):
    return dice[0]


def greedy(dice):
    left = [die for die in dice if die > 1]
    n = 0
    left.sort(reverse=True)
    while left:
        n += left.pop() * len(left)
    return n


def rebound(dice):
    dice = sorted(dice + [2])  # noqa: RUF005
    return dice[0] + dice[2]


def cut_down(dice):
    left = list(dice)
    while left and sum(left) > 4:
        left.remove(max(left))
    return top(dice) + len(set(left)) + sum(die > 1 for die in dice) + (3 in left)


def sorted_too_late(dice):
    left = list(dice)
    n = left[0]
    left.sort()
    return n


def sorted_sometimes(dice):
    left = list(dice)
    if len(left) > 5:
        left.sort()
    return left[0]


def filled_again(dice):
    left = sorted(dice)
    left = list(dice)
    return left[0]


def by_a_key(dice):
    return sorted(dice, key=lambda die: die % 2)[0]


def in_a_helper(dice):
    return first(dice)


def added_on(dice):
    left = []
    left += dice
    return left[0]


def read_late(dice):
    left = [0]
    late = (left[0] for _ in range(1))
    left = list(dice)
    return next(late)


def by_its_own_sorted(dice):
    sorted = list
    return sorted(dice)[0]


def either(dice):
    return (dice or [0])[0]


def through_an_iterator(dice):
    needed = iter([3, 2])
    return sum(die in needed for die in dice)


def through_a_table(dice):
    seen = defaultdict(int)
    return sum(seen[die] == 0 for die in dice) + next(iter(seen))


def after_a_float(dice):
    return sum([2.0**53] + dice)  # noqa: RUF005


BLIND = [top, greedy, rebound, cut_down]
OTHERS = [first, sorted_too_late, sorted_sometimes, filled_again, by_a_key, in_a_helper, added_on]
OTHERS += [through_an_iterator, through_a_table, after_a_float]


@pytest.mark.parametrize("function", [*BLIND, *OTHERS, read_late, by_its_own_sorted, either])
def test_it_agrees_with_trying_each_order(function):
    rolls = product(range(1, 4), repeat=3)
    is_blind = all(len({function(list(each)) for each in permutations(roll)}) == 1 for roll in rolls)
    assert ignores_order(function, "dice") == is_blind == (function in BLIND)
