"""Writes rules over pools of dice, and holds the dice engine against every roll of them in CPython."""

import itertools
from collections import Counter
from contextlib import ExitStack, suppress
from fractions import Fraction
from math import prod

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.for_odds import programs_for_odds, tie_breakers
from aswritten.dice.faces import dice_in
from aswritten.dice.joins import MOST_OPERATIONS, Work
from aswritten.dice.rolling import distribution, ways_to_roll
from aswritten.terms.terms import or_
from random_programs.loading import load

HEAD = """from collections import Counter
from fractions import Fraction
from typing import Annotated
from annotated_types import Len
from aswritten import Dice, rule

def tally(pool):
    counts = {}
    for x in pool:
        counts[x] = counts.get(x, 0) + 1
    return counts

def without(pool, others):
    left = list(pool)
    for x in others:
        if x in left:
            left.remove(x)
    return left

def commonest(pool, place):
    rows = Counter(pool).most_common()
    return rows[place - 1][0] if len(rows) >= place else 0

def rerolled(pool, spare, low):
    used = total = 0
    for x in pool:
        if x <= low and used < len(spare):
            x = spare[used]
            used += 1
        total += x
    return total

def peak(pool):
    best = 0
    for x in set(pool):
        best = max(best, x * list(pool).count(x))
    return best

def symbols(pool):
    text = "".join(("", "x", "xy", "xx")[x % 4] for x in pool)
    for x in pool:
        text += "y" if x == 1 else "zx"
    return text

def leader(pool, kind):
    most, best, changes = 0, None, 0
    for x, n in Counter(pool).items():
        if n > most or (n == most and (kind == 1 or kind == 2 and x > best)):
            most, best = n, x
            changes += kind == 3
    return 10 * most + (best or 0) * (kind < 3) + changes

def record(pool, kind):
    high, low = 0, 9
    for x in pool:
        if x != kind:
            high = max(high, x)
        if x > kind and x < low:
            low = x
    return 10 * high + low

def paired(pool):
    total = 0
    for x in pool:
        if pool.count(x) > 1:
            total += x
    return total

"""
MOST_ROLLS = 1_500

# In each, P is a pool, N a number, T a test of the item x, F a function of it, and K a small constant.
POOLS = [
    *["a", "a", "a", "b", "b"] * 2,
    *["sorted(P)", "sorted(P, reverse=True)"] * 2,
    *["sorted(P)[-K:]", "sorted(P, reverse=True)[:K]", "sorted(P)[1:]", "sorted(P, key=lambda x: F)"],
    *[
        "[F for x in P]",
        "[x for x in P if T]",
        "[*P, *P]",
        "[*P, K]",
        "sorted([*a, *b])",
        "list(P)[:K]",
        "list(P)[: N]",
    ],
    *["[y if T else x for x, y in zip(P, P)]", "[x - y for x, y in zip(P, P)]"],
    *["without(P, P)", "without(P, [N])", "without(a, [min(a)]) + [N]", "[x for x in P if a.count(x) > 1]"],
    *["[list(P).count(face) for face in range(1, 5)]", "sorted(Counter(P).values())", "sorted(set(P))"],
]
NUMBERS = [
    *["sum(P)", "sum(P)", "sum(T for x in P)", "max(P, default=0)", "min(P, default=9)", "len(P)"],
    *["list(P).count(K)", "len(set(P))", "[*sorted(P), 0][0]", "[0, *sorted(P)][-1]", "sorted(a)[1]"],
    *["sum(x > y for x, y in zip(sorted(P), sorted(P)))", "max(a.count(face) for face in range(1, 5))"],
    *["sum(min(a.count(face), b.count(face)) for face in range(1, 5))", "max(a.count(x) for x in a)"],
    *["sum(face * (face in a) + (a.count(face) > 1) for face in range(1, 5))", "Counter(P)[K]"],
    *["max(Counter(P).values(), default=0)", "sum(x * n for x, n in Counter(P).items() if n > 1)"],
    *["Counter(a).most_common(1)[0][0]", "Counter(a).most_common(1)[0][1]", "[*Counter(P), 0][0]"],
    *["max([(n, x) for x, n in Counter(a).items()])[1]", "next((x for x in P if T), 0)"],
    *["int(any(T for x in P))", "int(all(T for x in P))", "(N + N)", "(N - N)", "N * K", "N // K", "N % 3"],
    *["a.count(max(a))", "sum(x > min(b) for x in a) - sum(x > max(a) for x in b)"],
    *["max(tally(P).values(), default=0)", "[*tally(P), 0][0]", "sum(x * n for x, n in tally(P).items())"],
    *["len(without(P, P))", "list(P).count(N)", "int(N in P)", "commonest(P, K)", "rerolled(P, P, K)"],
    *["sum(a.count(x) * x for x in P)", "max(P, key=lambda x: (a.count(x), x), default=0)", "paired(a)"],
    *["int(bool(without(P, P)))", "max(P, key=lambda x: F, default=0)", "sum(x > y for x in P for y in P)"],
    *["sum(x > y for x, y in zip(a, [*a[1:], a[0]]))"],
    *["a.count(max(set(a), key=a.count))", "max(Counter(a), key=a.count)", "max(a, key=a.count)", "peak(P)"],
    *["symbols(P).count('x')", "len(symbols(P))", "int('y' in symbols(P))"],
    *["leader(P, K)", "leader(P, K)", "record(P, K)", "sum(x * y for x, y in sorted(zip(P, P))[:K])"],
    *["[*sorted(zip(P, P), key=lambda x: x[0] // 2, reverse=True), (0, 0)][0][1]"],
    *["max(N, N)", "min(N, K)", "(N if N > N else N)", "(K if N == N else N)", "int(Fraction(N, 3) * N)"],
]
TESTS = ["x > K", "x == K", "x != K", "x % 2 == 0", "x <= K", "x > b[0]"]
FUNCTIONS = ["-x", "x // 2", "max(x, 2)", "(3 if T else x)", "x * x", "[0, 2, 2, 1][x % 4]"]
TURNS = [
    *["n += F", "m += 1", "n = max(n, F)", "n, m = m + x, n", "n -= 1", "n = x"] * 2,
    *["break", "continue", "return n, m + K", "return x, K"],
]


def write_dice_program(random, _=None):
    def filled(template, depth):
        def part(letter):
            options = {"P": POOLS, "N": NUMBERS, "T": TESTS, "F": FUNCTIONS, "K": "123"}[letter]
            if depth > 2 and letter in "PN":
                options = ["a", "a", "b"] if letter == "P" else ["sum(a)", "b[0]", "max(a)"]
            return filled(random.choice(options), depth + 1)

        letters = zip(template, template[1:] + " ")
        return "".join(part(c) if c in "PNTFK" and not after.isalpha() else c for c, after in letters)

    while True:
        dice = [random.choice([(1, 2), (1, 3), (1, 3), (1, 4), (2, 2)]) for _ in "ab"]
        dice[1] = random.choice(dice)
        sizes = random.randint(3, 5), random.randint(1, 4)
        if prod((n * (sides - 1) + 1) ** size for (n, sides), size in zip(dice, sizes)) <= MOST_ROLLS:
            break
    lines = [filled(random.choice(["n, m = N, 0", "n, m = N, 0", "n, m = N, N", "n, m = 0, 0"]), 0)]
    if lines[0].endswith("= 0, 0") or random.random() < 0.15:
        lines.append(filled("for x in P:", 1))
        for word in random.choice([["if"], ["if", "if"], ["if", "elif"], ["if", "elif", "elif"]]):
            test = random.choice(["T", "T", "n > K * 2", "m == K"])
            lines += [filled(f"    {word} {test}:", 2), filled(f"        {random.choice(TURNS)}", 2)]
        lines += [filled(f"    {random.choice(TURNS[:6])}", 2)] * random.randint(0, 1)
    pools = (
        f"{name}: Annotated[list[Annotated[int, Dice{die}]], Len({size}, {size + spare})]"
        for name, die, size, spare in zip("ab", dice, sizes, (random.choice([0, 0, 2]), 0))
    )
    body = "".join(f"    {line}\n" for line in [*lines, "return n, m"])
    return f"{HEAD}@rule()\ndef roll({', '.join(pools)}) -> tuple[int, int]:\n{body}"


def situation_for(text, random):
    """The plain function, and for each of its pools the weighted faces of each die. Some have been rolled."""
    names = {"rule": lambda: lambda function: function, "Dice": lambda *dice: dice}
    exec(text.replace("from aswritten import Dice, rule", ""), names)
    pools, share_rolled = {}, random.choice([0, 0, 0.3])
    for name in "ab":
        hint = names["roll"].__annotations__[name]
        n, sides = hint.__origin__.__args__[0].__metadata__[0]
        ways = Counter(map(sum, itertools.product(range(1, sides + 1), repeat=n)))
        pools[name] = [
            {random.choice(list(ways)): 1} if random.random() < share_rolled else ways
            for _ in range(hint.__metadata__[0].min_length)
        ]
    return names["roll"], pools


def by_every_roll(function, pools):
    dice, counts = [*pools["a"], *pools["b"]], Counter()
    for roll in itertools.product(*dice):
        result = function(list(roll[: len(pools["a"])]), list(roll[len(pools["a"]) :]))
        counts[result] += prod(ways[face] for ways, face in zip(dice, roll))
    return {result: Fraction(count, counts.total()) for result, count in counts.items()}


def known_in(program, pools):
    known = {}
    for name, (length, *terms) in program.inputs.items():
        known[length] = len(pools[name])
        known |= {term: next(iter(ways)) for term, ways in zip(terms, pools[name]) if len(ways) == 1}
    return known


def hold_dice_program(text, random):
    function, pools = situation_for(text, random)
    [rule] = load(text).values()
    expected = {(False, *result): chance for result, chance in by_every_roll(function, pools).items()}
    verdict = "unsupported"
    # Each form and each way must be right, and not only the one that would finish first.
    with suppress(UnsupportedError):
        for program, _ in programs_for_odds(rule, rule.signature.parameters):
            known = known_in(program, pools)
            dice = dice_in(rule.signature.parameters, program.inputs, known)
            doubt = or_(*(term for term, _ in program.doubts))
            if (True,) in distribution([doubt], dice | tie_breakers(doubt), known):
                continue
            for way in ways_to_roll([program.fails, *program.result], dice, known):
                work = Work(ExitStack())
                work.room = MOST_OPERATIONS
                assert way(work) == expected
                verdict = "uncertain" if len(expected) > 1 else "certain"
    return verdict
