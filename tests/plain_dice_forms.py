"""Plain ways to write a rule over twelve dice, each with chances that were worked out by formula."""

from fractions import Fraction
from math import comb


def of_twelve(chance):
    return {k: comb(12, k) * chance**k * (1 - chance) ** (12 - k) for k in range(13)}


SIXES = of_twelve(Fraction(1, 6))
FORMS = [
    ("return max(a.count(x) for x in a)", {12: Fraction(6, 6**12), 11: Fraction(6 * 12 * 5, 6**12)}),
    ("n = 0; for x in a: n += a.count(x) > 11; return n", {12: Fraction(6, 6**12)}),
    ("c = list(a); c.remove(min(c)); c.remove(min(c)); return c.count(1)", {9: Fraction(12 * 5, 6**12)}),
    ("return Counter(a[:8]).most_common(1)[0][0]", dict.fromkeys(range(1, 7), Fraction(1, 6))),
    ("return a.count(max(set(a), key=a.count))", {12: Fraction(6, 6**12)}),
    ("c = iter(b); return sum((next(c) if x < 3 else x) == 6 for x in a)", of_twelve(Fraction(2, 9))),
    ("return sum(y > 3 for _, y in zip([x for x in a if x > 2], b))", of_twelve(Fraction(1, 3))),
    ("return ''.join(('', 'x', 'xy')[x % 3] for x in a).count('y')", of_twelve(Fraction(1, 3))),
    ("c = sorted(a); n = 0; while c and c.pop() == 6: n += 1; return n", SIXES),
    ("return sum((x == 6) * (2**52 + 1) for x in a) * -3", {-3 * k * (2**52 + 1): SIXES[k] for k in SIXES}),
    ("return int(sum(Fraction(x == 6, 2**60 + 1) for x in a) * (2**60 + 1))", SIXES),
]


def source_of(body):
    lines = body.replace("; ", "\n    ")
    return (
        "from collections import Counter\nfrom fractions import Fraction\nfrom typing import Annotated\n"
        "from annotated_types import Len\nfrom aswritten import Dice, rule\n"
        "Pool = Annotated[list[Annotated[int, Dice(1, 6)]], Len(12, 12)]\n"
        f"@rule('pond:9.1')\ndef roll(a: Pool, b: Pool) -> int:\n    {lines}\n"
    )
