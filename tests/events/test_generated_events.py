"""Holds generated books and events against an interpreter of their expression trees."""

from itertools import product
from random import Random

import pytest
from events.club import BOOK
from support import write_files

import aswritten
from aswritten.authoring.replacements import replacing
from aswritten.check.check_project import check_project
from aswritten.compiler.machine import system_of
from aswritten.compiler.program import program_of
from aswritten.terms.evaluate import evaluate

RULES, MODULUS = 4, 5
INPUTS = list(product(range(3), (False, True)))
CALLS = [
    "r{n}({a}, {b})",
    "alias{n}(b={b}, a={a})",
    "TABLE[{n}]({a}, {b})",
    "helper{n}({a}, {b})",
    "apply(r{n}, {a}, {b})",
    "sum(map(r{n}, [{a}], [{b}]))",
    "sum(r{n}(x, {b}) for x in [{a}])",
    "partial(r{n}, {a})({b})",
    "Pair({a}, {b}).call{n}()",
    "by_default{n}({a}, {b})",
]
SIGNATURE = "(a: Small, b: bool) -> int"
HEADER = """\
from dataclasses import dataclass
from functools import partial
from typing import Annotated
from annotated_types import Interval
from aswritten import *
Small = Annotated[int, Interval(ge=0, le=2)]
"""


def tree(random, lower, depth=2):
    """An expression. It calls the `lower` rules freely, and any rule on a smaller `a`, so it ends."""
    kind = random.choice(["constant", "a"] if depth == 0 else ["+", "+", "if", "call", "call", "down"])
    if kind in ("+", "if"):
        return kind, tree(random, lower, depth - 1), tree(random, lower, depth - 1)
    if kind == "down" or (kind == "call" and lower):
        return (
            kind,
            random.choice(range(RULES) if kind == "down" else lower),
            random.choice(CALLS),
            random.random() < 0.3,
        )
    return ("a",) if kind == "a" else ("constant", random.randrange(4))


def source(node):
    match node:
        case ("+", left, right):
            return f"({source(left)} + {source(right)})"
        case ("if", left, right):
            return f"({source(left)} if b else {source(right)})"
        case ("call", n, form, flips):
            return form.format(n=n, a="a", b="not b" if flips else "b")
        case ("down", n, form, flips):
            return f"({form.format(n=n, a='a - 1', b='not b' if flips else 'b')} if a > 0 else 1)"
    return str(node[-1])


def result(book, event, n, a, b, caller=None):
    """`caller` is the number of the replacement that makes the call, if one does."""
    own = n if n in event and caller != n else None

    def value(node):
        match node:
            case ("+", left, right):
                return value(left) + value(right)
            case ("if", left, right):
                return value(left if b else right)
            case ("call", other, _, flips):
                return result(book, event, other, a, b != flips, own)
            case ("down", other, _, flips):
                return result(book, event, other, a - 1, b != flips, own) if a else 1
        return a if node == ("a",) else node[1]

    return value(book[n] if own is None else event[n]) % MODULUS


def reachable(book, event, n):
    """The states of a machine whose step calls rule `n`, with `a` as the state."""
    states = {0}
    for _ in range(MODULUS):
        states |= {result(book, event, n, a, b) % 3 for a in states for b in (False, True)}
    return states


def files_of(book, events):
    numbers = range(RULES)
    rules = HEADER + "".join(
        f'@rule("pond:1.1")\ndef r{n}{SIGNATURE}:\n    return {source(book[n])} % {MODULUS}\n'
        f"alias{n} = r{n}\n"
        f"def helper{n}(a, b):\n    return r{n}(a, b)\n"
        f"def by_default{n}(a, b, f=r{n}):\n    return f(a, b)\n"
        for n in numbers
    )
    rules += "TABLE = {0: r0, 1: r1, 2: r2, 3: r3}\ndef apply(f, a, b):\n    return f(a, b)\n"
    rules += "@dataclass(frozen=True)\nclass Pair:\n    a: int\n    b: bool\n"
    rules += "".join(f"    def call{n}(self):\n        return r{n}(self.a, self.b)\n" for n in numbers)
    claims = "from rules.pond.jumping import *\ndef start() -> Small:\n    return 0\n"
    for n in numbers:
        values = {result(book, {}, n, *each) for each in INPUTS}
        claims += (
            f"@invariant\ndef usual{n}(a: Small, b: bool) -> bool:\n"
            f"    return r{n}(a, b) in {tuple(values)}\n"
            f"def step{n}(a: Small, b: bool) -> Small:\n    return r{n}(a, b) % 3\n"
            f"@always(machine(start=start, steps=[step{n}]))\n"
            f"def stays{n}(a: Small) -> bool:\n    return a in {tuple(reachable(book, {}, n))}\n"
        )
    files = {"specs/pond/book.toml": BOOK["specs/pond/book.toml"], "rules/pond/jumping.py": rules}
    files["proofs/pond/claims.py"] = claims
    for id, event in events.items():
        files[f"specs/pond/events/{id}.toml"] = 'title = "An event"'
        files[f"rules/pond/events/{id}.py"] = "from rules.pond.jumping import *\n" + "".join(
            f'@rule("pond:1.1", replaces={name})\n'
            f"def new{n}{SIGNATURE}:\n    return {source(body)} % {MODULUS}\n"
            for n, body in event.items()
            for name in [f"alias{n}" if n % 2 else f"r{n}"]
        )
    return files


def by_terms(rule, a, b):
    program = program_of(rule)
    values = {program.inputs["a"][0].value: a, program.inputs["b"][0].value: b}
    fails, value = evaluate([program.fails, *program.result], values)
    return None if fails else value


def by_step(system, a, b):
    (step,) = system.steps
    return evaluate(step.result, {system.before[0].value: a, step.inputs["b"][0].value: b})[0]


def generated(seed):
    random = Random(seed)
    book = [tree(random, range(n)) for n in range(RULES)]
    events = {
        id: {n: tree(random, range(n + 1)) for n in random.sample(range(RULES), random.choice([1, 1, 2]))}
        for id in ("one", "two")
    }
    return book, events


def hold(root, book, events, *, hypothesis=False):
    write_files(root, files_of(book, events))
    report, broken = check_project(root, hypothesis=hypothesis), 0
    for id, event in [*events.items(), (None, {})]:
        seen, project = report.events[id] if id else report, aswritten.load(root, event=id)
        functions = project.rules
        for n in range(RULES):
            expected = [result(book, event, n, *each) for each in INPUTS]
            assert [functions[f"pond.r{n}"](*each) for each in INPUTS] == expected
            with replacing(seen.code.replacements):
                assert [by_terms(seen.code.rules[f"pond.r{n}"], *each) for each in INPUTS] == expected
                system = system_of(seen.code.claims[f"pond.stays{n}"].machine)
                assert [by_step(system, *each) for each in INPUTS] == [each % 3 for each in expected]
            holds = {
                f"r{n}": True,
                f"usual{n}": set(expected) <= {result(book, {}, n, *each) for each in INPUTS},
                f"stays{n}": reachable(book, event, n) <= reachable(book, {}, n),
            }
            statuses = {name: seen.verdicts[f"pond.{name}"].status for name in holds}
            assert statuses == {name: "proved" if true else "refuted" for name, true in holds.items()}
            broken += not all(holds.values())
        assert project.ask(f"r{min(event, default=0)}", a=1, b=True).value == result(
            book, event, min(event, default=0), 1, True
        )
        partly = project.ask(f"r{n}", a=2)
        assert (partly.status == "needs_facts") == (expected[-2] != expected[-1])
        assert partly.status == "needs_facts" or partly.value == expected[-1]
    return broken


def test_a_helper_that_a_replacement_shares_gives_each_caller_its_own_rule(tmp_path, isolated):
    direct, helped = (("call", 0, CALLS[form], False) for form in (0, 3))
    book = [("a",), ("+", direct, helped), ("a",), ("a",)]
    assert hold(tmp_path, book, {"one": {0: ("+", helped, ("constant", 1))}})


@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 60), marks=pytest.mark.soak)])
def test_results_and_verdicts_under_events_are_those_of_brute_force(tmp_path, isolated, seeds):
    """All seeds share one folder and one cache, so a digest that missed the event would show."""
    assert (
        sum(hold(tmp_path, *generated(seed), hypothesis=seed % 10 == 9) for seed in seeds) >= len(seeds) // 2
    )
