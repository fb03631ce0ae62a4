"""Keys that are equal and yet differ. Each form of a rule is refused, or agrees with CPython on each roll."""

from contextlib import suppress
from itertools import product

import pytest
from support import write_files

from aswritten.authoring.unsupported import UnsupportedError
from aswritten.compiler.for_odds import programs_for_odds
from aswritten.project.code import load_lone_file
from aswritten.terms.evaluate import compiled

HEAD = """
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, cached_property
from typing import Annotated, NamedTuple
from annotated_types import Len
from aswritten import Dice, rule

class Across(NamedTuple):
    x: int
    y: int

class Down(NamedTuple):
    y: int
    x: int

class Name(StrEnum):
    PAD = "pad"

@dataclass(frozen=True)
class Pad:
    size: int
    flies: int = field(compare=False, repr=False)

    @cached_property
    def meal(self):
        return self.size + self.flies

ACROSS, DOWN = frozenset({Across(1, 2)}), frozenset({Down(1, 2)})
BARE, BUSY = frozenset({Pad(1, 1)}), frozenset({Pad(1, 2)})

def xs(spots):
    return sum(each.x for each in spots)

def flies(pads):
    return sum(each.flies for each in pads)

def truths(members):
    return sum(isinstance(each, bool) for each in members)

@cache
def kept(read, key):
    return read(key)

def is_name(text):
    return int(isinstance(text, Name))

@rule("pond:9.1")
def roll(a: Annotated[list[Annotated[int, Dice(1, 3)]], Len(3, 3)]) -> int:
    """
DECIDED = [
    "return 10 * xs(ACROSS) + xs(DOWN)",
    "return 10 * flies(BARE) + flies(BUSY)",
    "return flies(BARE if a[0] > 1 else BUSY)",
    "return flies({Pad(1, face) for face in Counter(a)})",
    "return flies(Counter(Pad(1, face) for face in Counter(a)))",
    "return truths(set([True if die == 3 else 1 for die in a]))",
    "pads = set()\n    for face in Counter(a):\n        pads.add(Pad(1, face))\n    return flies(pads)",
    "return flies({Pad(face, face) for face in set(a)} & BARE)",
    "return 10 * Pad(1, a[0]).meal + Pad(1, a[1]).meal",
]
MAY_BE_REFUSED = [
    "return flies({*(Pad(1, face) for face in Counter(a))})",
    "return 10 * kept(flies, (Pad(1, a[0]),)) + kept(flies, (Pad(1, a[1]),))",
    "return 10 * kept(xs, (Across(a[0], a[1]),)) + kept(xs, (Down(a[0], a[1]),))",
    "return 10 * kept(is_name, 'pad') + kept(is_name, Name.PAD)",
    "return xs({Across(a[0], a[1]), Across(0, 0)} & {Down(a[0], a[1])})",
    "return flies({Pad(a[0], 1), Pad(0, 0)} & {Pad(a[1], 2)})",
    "return flies({Pad(1, face) for face in {a[0], 8}})",
]


@pytest.mark.parametrize("body", DECIDED + MAY_BE_REFUSED)
def test_no_form_keeps_the_wrong_one(tmp_path, body):
    [rule] = load_lone_file(write_files(tmp_path, {"r.py": HEAD + body}) / "r.py").rules.values()
    rolls, forms = list(product((1, 2, 3), repeat=3)), []
    with suppress(UnsupportedError):
        forms += programs_for_odds(rule, rule.signature.parameters)
    assert forms or body in MAY_BE_REFUSED
    for form, _ in forms:
        run = compiled([form.fails, *form.result], form.inputs["a"][1:])
        assert [run(*each) for each in rolls] == [(False, rule.body(list(each))) for each in rolls]
