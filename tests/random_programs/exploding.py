"""Writes results over dice that explode, and finds their chances by following each die far in CPython."""

from collections import Counter
from itertools import product

PARAMETERS = (
    "a: Annotated[int, Dice(1, 3, explodes=1)], b: Annotated[int, Dice(2, 4, explodes=1)], "
    "c: Annotated[int, Dice(1, 2)]"
)
FORMS = [
    *["({} + {})", "({} - {})"] * 2,
    *["({} * {})", "max({}, {})", "min({}, {})", "abs({})", "({} // 2)", "({} % 3)"],
    *["({} if c == 1 else {})", "({} if a > 6 else {})", "({} if a > 7 else {})", "({} if b < 10 else {})"],
    *["({} if b <= 10 else {})", "max(0, {} - 4)", "min({}, 9)"],
]


def write_result(random, depth=2):
    if not depth:
        return random.choice("aabbc27")
    return random.choice(FORMS).format(write_result(random, depth - 1), write_result(random, depth - 1))


def _chances(sides):
    return {n * sides + last: sides ** (-n - 1) for n in range(26) for last in range(1, sides)}


def chances_by_rolling(result):
    two, found = Counter(), Counter()
    for (x, p), (y, q) in product(_chances(4).items(), repeat=2):
        two[x + y] += p * q
    rule = eval(f"lambda a, b, c: {result}")
    for (a, p), (b, q), c in product(_chances(3).items(), two.items(), (1, 2)):
        found[rule(a, b, c)] += p * q / 2
    return found


def mean_by_rolling(result):
    return sum(value * chance for value, chance in chances_by_rolling(result).items())
