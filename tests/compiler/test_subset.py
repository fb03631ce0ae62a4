"""The edge of the provable Python: what is refused, with its line, and what is still decided."""

import textwrap

import pytest

from aswritten.prover.decide import prove
from random_programs.loading import load

IMPORTS = """\
import dataclasses, functools, itertools, statistics
from collections import defaultdict
from enum import IntFlag
from annotated_types import MultipleOf, Predicate
"""


def verdict_of(text):
    text = IMPORTS + textwrap.dedent(text)
    (verdict,) = prove([load(text)["subject"]], cache=None, parallel=False)
    return verdict, text.splitlines()


def claim(body, parameters="n: Small", before=""):
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"{textwrap.dedent(before)}\n@invariant\ndef subject({parameters}) -> bool:\n{body}\n"


def with_class(definition):
    return claim("return Own(1) == Own(1)  # here", before=definition)


REFUSED = {
    "a variable exponent": claim("return 2**n > 0  # here"),
    "a negative exponent": claim("return n**-1 < 2  # here"),
    "a method of any text": claim("return name.startswith('a')  # here", "name: str"),
    "a long text compared": claim("return f'{n}' != 'a'  # here", "n: int"),
    "a generator read twice": claim("g = (x for x in (1, 2))\nreturn sum(g) == sum(g)  # here"),
    "an iterator read twice": claim("z = zip((1,), (2,))\nreturn tuple(z) == tuple(z)  # here"),
    "is on numbers": claim("return n * 999 is n * 999  # here"),
    "is on tuples": claim("return (n,) is (n,)  # here"),
    "a set's order": claim("return tuple(s)[:1] != (1,)  # here", "s: frozenset[Trait]"),
    "a tie within a set": claim(
        "return not s or max(s, key=lambda t: 0) in s  # here", "s: frozenset[Trait]"
    ),
    "a raise that a set's order decides": claim(
        "return any(PENALTY[t] == 0 for t in s) or True  # here", "s: frozenset[Trait]"
    ),
    "a last member of a set": claim(
        "t = None\nfor t in s:\n    pass\nreturn t is None  # here", "s: frozenset[Trait]"
    ),
    "a running total over a set": claim(
        "a = b = 0\nfor t in s:\n    a += t.value  # here\n    b += a\nreturn b < 9", "s: frozenset[Trait]"
    ),
    "a running maximum that a total reads": claim(
        "a = b = 0\nfor t in s:\n    a = max(a, t.value)  # here\n    b += a\nreturn b < 9",
        "s: frozenset[Trait]",
    ),
    "a tuple that grows over a set": claim(
        "a = ()\nfor t in s:\n    a += (t,)  # here\nreturn len(a) < 9", "s: frozenset[Trait]"
    ),
    "a list in a set's order": claim("return [t for t in s] != [1]  # here", "s: frozenset[Trait]"),
    "a generator that may not get to its raise": claim("return 6 in (6 // x for x in (1, n))  # here"),
    "a generator that reads what its loop changes": claim(
        "for x in (y for y in (1, 2) if y > n):  # here\n    n = 9\nreturn True"
    ),
    "printing": claim("print(n)  # here\nreturn True"),
    "a library function": claim("return statistics.mean((n, n)) < 9  # here"),
    "an endless iterator": claim("return next(itertools.count(n)) == n  # here"),
    "a defaultdict": claim("return TABLE[n] == 0  # here", before="TABLE = defaultdict(int)"),
    "a decorator over a rule": "def other(f):\n    return f\n@other  # here\n@rule()\ndef subject() -> int:\n    return 1",
    "assume in a helper": claim(
        "return helper(n)", before="def helper(n):\n    assume(n > 9)  # here\n    return True"
    ),
    "assume in a rule": "@rule()\ndef subject(n: Small) -> int:\n    assume(n > 0)  # here\n    return n",
    "assume in an expression": claim("return assume(n > 9) or False  # here"),
    "require in a claim": claim("require(n > 9)  # here\nreturn False"),
    "an unproved rule": claim(
        "return odd() == 1  # here", before="@rule(unproved='floats')\ndef odd() -> int:\n    return 1"
    ),
    "an __eq__ that denies itself": with_class(
        "@dataclass(frozen=True)\nclass Own:\n    a: int\n    def __eq__(self, other):\n        return False"
    ),
    "eq=False": with_class("@dataclass(frozen=True, eq=False)\nclass Own:\n    a: int"),
    "an IntFlag with a gap": with_class("class Own(IntFlag):\n    A = 2"),
    "an own __getattr__": with_class(
        "@dataclass\nclass Own:\n    a: int\n    def __getattr__(self, name):\n        return 1"
    ),
    "a predicate": "@invariant\ndef subject(n: Annotated[int, Predicate(bool)]) -> bool:  # here\n    return True",
    "a default outside its type": "@rule()\ndef subject(n: Tiny = 0) -> int:  # here\n    return n",
    "no annotation": "@invariant\ndef subject(n) -> bool:  # here\n    return True",
    "a tuple of any length": "@invariant\ndef subject(n: tuple[int, ...]) -> bool:  # here\n    return True",
}


@pytest.mark.parametrize("construct", REFUSED)
def test_what_is_outside_is_refused_at_its_line(construct):
    verdict, lines = verdict_of(REFUSED[construct])
    assert verdict.status == "unsupported"
    assert lines[verdict.reason.place.line - 1].endswith("# here")
    assert verdict.reason.message and verdict.reason.remedy


DECIDED = {
    "a loop bounded by assume": (claim("assume(n <= 5)\nreturn triangle(n) <= 10", "n: int"), "proved"),
    "a helper's loop under two bounds": (
        claim("if n <= 3 and triangle(n) > 3:\n    return False\nreturn n > 6 or triangle(n) < 15", "n: int"),
        "refuted",
    ),
    "a loop bounded by min": (claim("return triangle(min(n, 4)) <= 6", "n: int"), "proved"),
    "a loop bounded by a rule's type": (
        claim("assume(0 < n * n < 9 and n > 0)\nreturn turns(n) <= 3", "n: int",
              "@rule()\ndef turns(n: Tiny) -> int:\n    return triangle(n)"),
        "proved",
    ),
    "a set of what is not None here": (
        claim("if t is None:\n    return True\nreturn t in frozenset({t})", "t: Trait | None"),
        "proved",
    ),
    "/ on what is a Fraction here": (claim("return n < 1 or max(HALF * n, 0) / 2 > 0"), "proved"),
    "an unbound local": (claim("if n > -3:\n    m = 1\nreturn m == 1"), "refuted"),
    "a local that hides a global": (claim("if n > 9:\n    HALF = 1\nreturn HALF > 0"), "refuted"),
    "a comprehension that hides nothing": (claim("xs = [HALF for HALF in (1,)]\nreturn HALF < xs[0]"), "proved"),
    "a raise of what is no Exception": (claim("raise GeneratorExit"), "refuted"),
    "a raise before assume": (claim("m = 1 // n\nassume(n != 0)\nreturn m < 9"), "refuted"),
    "a claim that returns no bool": (claim("return 1"), "refuted"),
    "a list for a tuple": ("@rule()\ndef subject(n: Small) -> tuple[int, ...]:\n    return [n]", "refuted"),
    "an empty range": (claim("return False", "n: Annotated[int, Interval(ge=2, le=1)]"), "vacuous"),
    "an empty range beside None": (claim("return False", "n: Annotated[int, Interval(ge=2, le=1)] | None"), "refuted"),
    "an open end": (claim("return x > -2", "x: Share"), "proved"),
    "a fraction between the integers": (claim("return x <= 0 or x >= 1", "x: Share"), "refuted"),
    "a dict display": (claim("return {Trait.FAST: n, Trait.HEAVY: 1}[t] < 4", "n: Small, t: Trait"), "refuted"),
    "a closure": (
        claim("return below(n)", before="def make(k):\n    def test(n):\n        return n < k\n    return test\nbelow = make(3)"),
        "refuted",
    ),
    "static and class methods": (
        claim(
            "return Own.of(n).a == Own.twice(n) == Own(0).twice(n)",
            before="""
            @dataclass(frozen=True, slots=True)
            class Own:
                a: int
                @staticmethod
                def twice(n):
                    return 2 * n
                @classmethod
                def of(cls, n):
                    return cls(cls.twice(n))
            """,
        ),
        "proved",
    ),
    "a generator unpacked": (claim("a, b = (6 // x for x in (1, n))\nreturn a >= b"), "refuted"),
    "a loop over a generator": (claim("for i, x in enumerate(y for y in (n, 5) if y > 3):\n    return i == 0\nreturn False"), "proved"),
    "a sum over a set": (claim("a = 0\nfor t in s:\n    b = t.value\n    a += b\nreturn a < 4", "s: frozenset[Trait]"), "refuted"),
    "a running maximum over a set": (claim("a = 0\nfor t in s:\n    a = max(a, t.value)\nreturn a == max(0, max([t.value for t in s], default=0))", "s: frozenset[Trait]"), "proved"),
    "the letters of a long text": (claim("w = ''.join(('a', 'ab', '')[n >> i & 1] for i in range(12))\nreturn w.count('b') + 12 == len(w)"), "proved"),
    "the best of a set": (claim("return not s or max(s, key=Trait.bonus).value >= min([t.value for t in s])", "s: frozenset[Trait]"), "proved"),
    "a table with names in it": (claim("name, shots = GUNS[t].value\nreturn shots < 4", "t: Trait"), "proved"),
    "a range around any number": (claim("return sum(around(n, 1)) == 3 * n", "n: int"), "proved"),
    "a spread that leaves one number": (claim("return max(0, *p) < 2", "p: Pool"), "refuted"),
    "a length past a machine word": (claim("return len(range(n)) >= 0", "n: int"), "refuted"),
    "copies past a machine word": (claim("return n > 0 or (1,) * n == ()", "n: int"), "refuted"),
    "a count of twenty dice": (
        claim("return sum(d > n for d in p) <= sum(d >= n for d in p)", "n: Tiny, p: Annotated[tuple[Tiny, ...], MaxLen(20)]"),
        "proved",
    ),
    "twenty dice by their faces": (
        claim("return sum(p.count(face) for face in (1, 2, 3)) == len(p)", "p: Annotated[tuple[Tiny, ...], MaxLen(20)]"), "proved"
    ),
    "a prime": (claim("return a * b != 100_003", "a: Large, b: Large", "Large = Annotated[int, Interval(ge=2, le=999)]"), "proved"),
    "a deep play with many dice": (
        """
        Die = Annotated[int, Interval(ge=1, le=6)]
        def start() -> int:
            return 0
        def run(at: int, a: Die, b: Die) -> int:
            return at + (a + b) // 6
        def rest(at: int, a: Die, b: Die) -> int:
            return at + (a == b)
        def slip(at: int, a: Die, b: Die, c: Die) -> int:
            return max(at - a * b * c, 0)
        @always(machine(start=start, steps=[run, rest, slip]))
        def subject(at: int) -> bool:
            return at < 200
        """,
        "refuted",
    ),
    "spread arguments": (claim("return Spot(*(n, 1)).x == n"), "proved"),
    "huge numbers": (claim("return n * 10**40 // 10**40 == n", "n: int"), "proved"),
    "an unused parameter": (claim("return n < 3", "n: Small, unused: Hand, other: Fighter"), "refuted"),
    "a play of 600 steps": (
        """
        def start() -> int:
            return 0
        def tick(n: int) -> int:
            return n + 1 if n % 7 else n + 2
        @always(machine(start=start, steps=[tick]))
        def subject(n: int) -> bool:
            return n < 700
        """,
        "refuted",
    ),
    "a float": (claim("return n * 0.5 < 9"), "proved"),
    "/ on ints": (claim("return n / 2 < 9"), "proved"),
    "/ on what may be an int": (claim("return max(HALF * n, 0) / 2 < 9"), "proved"),
    "bits": (claim("return n & 1 < 2"), "proved"),
    "while": (claim("while False:\n    pass\nreturn True"), "proved"),
    "try": (claim("try:\n    return 1 // n < 2\nexcept Exception:\n    return True"), "proved"),
    "a generator function": (claim("return True\nyield"), "refuted"),
    "a walrus": (claim("return (m := n) < 9"), "proved"),
    "a nested def": (claim("def inner():\n    return True\nreturn inner()"), "proved"),
    "append": (claim("xs = [n]\nxs.append(1)\nreturn len(xs) == 1"), "refuted"),
    "+= on an aliased list": (claim("xs = [n]\nys = xs\nys += [1]\nreturn len(xs) == 1"), "refuted"),
    "|= on an aliased set": (claim("a = {Trait.FAST}\nb = a\nb |= {Trait.HEAVY}\nreturn len(a) == 1"), "refuted"),
    "an assigned item": (claim("xs = [n]\nxs[0] = 9\nreturn xs[0] < 9"), "refuted"),
    "a loop over a set": (claim("for each in s:\n    return True\nreturn True", "s: frozenset[Trait]"), "proved"),
    "constant sets of tuples compared": (claim("return BEATS == BEATS"), "proved"),
    "a cached helper": (claim("return one() == 1", before="@functools.cache\ndef one():\n    return 1"), "proved"),
    "mutual recursion": (claim("return even(2)", before="def even(n):\n    return n == 0 or odd(n - 1)\ndef odd(n):\n    return even(n - 1)"), "proved"),
    "a late require": ("@rule()\ndef subject(n: Small) -> int:\n    m = n\n    require(m > 0)\n    return n", "proved"),
}  # fmt: skip


@pytest.mark.parametrize("construct", DECIDED)
def test_what_is_inside_is_decided(construct):
    text, status = DECIDED[construct]
    verdict, _ = verdict_of(text)
    assert verdict.status == status, verdict.reason
