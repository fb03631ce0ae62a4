"""Code whose result depends on when CPython reads or changes something is translated exactly, or refused."""

import textwrap

import pytest

from aswritten.prover.decide import prove
from random_programs.loading import load

EXACT = {
    "a key sees an empty list": "xs = [1, 2, 2]\nxs.sort(key=xs.count, reverse=True)\nreturn xs",
    "** is read at once": "d = {'a': 1}\nreturn (lambda **k: len(k))(**d, z=d.pop('a'))",
    "a sum of cards that are drawn": "xs = [1, 2, 3]\nreturn sum(xs.pop() for _ in range(2)), xs",
    "a cached state of two kinds": "@cache\ndef f(t): return t[0]\nreturn f((1, True)), f((2, False))",
    "a later position is assigned": "xs = [1, 2, 3]\nfor i, x in enumerate(xs): xs[i - 2] = x * 5\nreturn xs",
    "a later key is assigned": "d = {1: 1, 2: 2}\nfor k, v in d.items(): d[2] += v\nreturn d",
}
REFUSED = {
    "a list shrinks in its loop": "xs = [1, 2]\nfor i, x in enumerate(xs): xs.pop()\nreturn xs",
    "a dict grows in its loop": "d = {1: 1}\nfor k, v in d.items(): d[n] = v\nreturn d",
    "a key between items": "xs = [1, 2]\nreturn min((xs.pop(0) for _ in range(2)), key=lambda v: len(xs))",
    "a start before the items": "xs = [1, 2]\nreturn sum((xs.pop() for _ in range(1)), xs[-1])",
    "an item changed after it is given": "a = []\nreturn sum((a for _ in range(2) if not a.append(1)), [])",
    "* is read last": "xs = [1, 2]\nreturn (lambda *a, k: len(a))(*xs, k=xs.pop())",
    "unpacking stops early": (
        "xs = [1, 2, 3, 4]\ntry: a, b = (xs.pop() for _ in range(4))\nexcept ValueError: pass\nreturn xs"
    ),
    "half an update": "d = {}\ntry: d.update([(1, 2), (3,)])\nexcept ValueError: pass\nreturn d",
    "a handler that varies": (
        "try: return [1][n]\nexcept ((KeyError, IndexError) if n == 1 else (KeyError,)): return 5"
    ),
    "a list of exceptions": "try: return [1][n]\nexcept [IndexError]: return 5",
    "1 and True within a cached key": (
        "@cache\ndef f(t): return isinstance(t[0], bool)\nreturn f((1,)), f((True,))"
    ),
}


def helper(body):
    return f"from functools import cache\ndef helper(n):\n{textwrap.indent(body, '    ')}\n"


def status_of(body, condition):
    claim = f"@invariant\ndef subject(n: Small) -> bool:\n    return {condition}\n"
    (verdict,) = prove([load(helper(body) + claim)["subject"]], cache=None, parallel=False)
    return verdict.status


@pytest.mark.parametrize("name", EXACT)
def test_the_result_is_that_of_cpython(name):
    exec(helper(EXACT[name]), names := {})
    expected = names["helper"](0)
    assert status_of(EXACT[name], f"helper(n) == {expected!r}") == "proved"


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_not_modelled_is_refused(name):
    assert status_of(REFUSED[name], "helper(n) is not None") == "unsupported"
