"""Writes claims about chances, with a bound at or just past the true one, and holds them against counting."""

from fractions import Fraction
from itertools import product
from unittest import mock

from aswritten.prover import chance_claims
from aswritten.prover.decide import prove
from random_programs.loading import load

HEAD = """
from aswritten import Dice, chance
from annotated_types import Len, MaxLen
D3 = Annotated[int, Dice(1, 3)]
"""
THREE = [1, 2, 3]


def _pools(length, sides=3):
    return list(product(range(1, sides + 1), repeat=length))


# For each type of `dice`: from `n`, the equally likely rolls in each case that a player could choose.
DICE = {
    "tuple[D3, D3]": lambda n: [_pools(2)],
    "Annotated[tuple[D3, ...], Len(4, 4)]": lambda n: [_pools(4)],
    "Annotated[tuple[D3, ...], MaxLen(2)]": lambda n: [_pools(each) for each in range(3)],
    "Annotated[tuple[D3, ...], MaxLen(4), Dice.of(lambda n: n + 1)]": lambda n: [_pools(n + 1)],
    "tuple[Annotated[int, Dice(2, 3)], D3]": lambda n: [[(a + b, c) for a, b, c in _pools(3)]],
    "tuple[D3, Annotated[int, Interval(ge=1, le=2)]]": lambda n: [[(a, b) for a in THREE] for b in (1, 2)],
}
NUMBERS = [
    *("sum(dice)", "max(dice, default=0)", "len(set(dice))", "n", "(extra or 0)", "len(dice)", "2", "3"),
    *(
        "sum(each > n for each in dice)",
        "sum(each + n for each in dice if each != 2)",
        "sum(sorted(dice)[:2])",
    ),
    *("(n if hard else 1)", "(12 // n if n else 0)", "(1 if reading(Edge) is Edge.INSIDE else 3)"),
    *("sum(each * n % 3 for each in dice)", "dice.count(n)", "(dice[n] if n < len(dice) else 0)"),
]
PREMISES = ["n != 1", "hard or n > 0", "reading(Edge) is Edge.INSIDE or hard", "n >= 0", "n >= 0"]


def write_chance(random, tag):
    def number():
        first, second = random.sample(NUMBERS, 2)
        return random.choice([first, f"{first} + {second}", f"{first} - {second}", f"min({first}, {second})"])

    def test():
        return f"{number()} {random.choice(['<', '<=', '==', '>=', '!='])} {number()}"

    while True:
        kind, premise = random.choice(list(DICE)), random.choice(PREMISES)
        goal = random.choice([test(), f"{test()} or {test()}", f"{test()} if hard else {test()}"])
        chances = [each for *_, each in _chances(kind, premise, goal)]
        name, bound, past = random.choice([("at_least", min(chances), 1), ("at_most", max(chances), -1)])
        if 0 < bound < 1:
            bound += random.choice([0, Fraction(past, 1000)])
            return kind, premise, goal, f"{name}={bound!r}"


def _chances(kind, premise, goal):
    holds, admitted = (
        eval(f"lambda dice, extra, n, hard, reading, Edge: {each}") for each in (goal, premise)
    )
    for n, hard, inside, has_extra in product(range(4), (False, True), (True, False), (False, True)):
        others = n, hard, lambda _, inside=inside: inside, mock.Mock(INSIDE=True)
        for rolls in DICE[kind](n) if admitted(None, None, *others) else ():
            results = [
                holds(each, extra, *others) for each in rolls for extra in (THREE if has_extra else [None])
            ]
            yield n, hard, Fraction(sum(results), len(results))


def hold_chance(program, random):
    kind, premise, goal, bound = program
    text = f"""{HEAD}
@chance({bound})
def subject(dice: {kind}, extra: D3 | None, n: Annotated[int, Interval(ge=0, le=3)], hard: bool) -> bool:
    assume({premise})
    return {goal}
"""
    # With no room for the chance as a term, the facts are split into cases.
    with mock.patch.object(chance_claims, "_MOST_OPERATIONS", random.choice([0, 30, 30_000])):
        (verdict,) = prove([load(text)["subject"]], cache=None, parallel=False)
    bounds = {"at_least": 0, "at_most": 1} | eval(f"dict({bound})")
    outside = [
        it for it in _chances(kind, premise, goal) if not bounds["at_least"] <= it[2] <= bounds["at_most"]
    ]
    assert verdict.status in ("refuted" if outside else "proved", "unsupported"), verdict.reason
    if verdict.status == "refuted":
        assert (verdict.case.facts["n"], verdict.case.facts["hard"], verdict.chance) in outside
    return verdict.status
