"""Each wording is written from the condition's meaning. None means that the author must give a label."""

import itertools
import textwrap
from dataclasses import replace

import pytest
from small_project import make_pond

from aswritten.conditions.conjuncts import conditions_of
from aswritten.conditions.wording import in_words
from aswritten.i18n.format_values import Formatter
from aswritten.i18n.messages import Messages
from aswritten.project.code import load_code
from aswritten.project.labels import Labels
from aswritten.project.specs import read_books
from aswritten.project.words import Words

MODULE = """
from dataclasses import dataclass
from typing import Annotated
from annotated_types import MaxLen
from aswritten import assume, assume as given, invariant, rule
from rules.pond.jumps import Ground, reach

LIMIT = 3
WET = (Ground.REEDS,)

@dataclass(frozen=True)
class Frog:
    size: int
    tired: bool

Frogs = Annotated[tuple[Frog, ...], MaxLen(2)]

@rule("pond:jumps.1")
def fits(a: int, calm: bool = True) -> bool:
    return calm and a < 3

def odd(a: int) -> bool:
    return a % 2 == 1
"""
CLAIM = """
@invariant
def case_{number}(
    a: int, b: int, wet: bool, ground: Ground, frog: Frog, frogs: Frogs, seen: frozenset[Ground]
) -> bool:
{body}
    return True
"""
CASES = {
    "assume(a < b and (wet and b <= LIMIT))": ["“a” is less than “b”", "“wet” is true", "“b” is at most 3"],
    "given(not a < b)": ["“a” is at least “b”"],
    "assume(-1 < a)": ["“a” is more than -1"],
    "assume(not 1 <= a < b)": ["“a” is less than 1 or “a” is at least “b”"],
    "assume(not (wet or frog.tired))": ["“wet” is false and “frog › tired” is false"],
    "assume(wet or not (a == 1 or b != 2))": ["“wet” is true or (“a” is not 1 and “b” is 2)"],
    "assume(a - (b - 1) >= 2 * b)": ["“a” − (“b” − 1) is at least 2 × “b”"],
    "assume(ground not in WET)": ["“ground” is not “reeds”"],
    "assume(not a in (1, 2, b))": ["“a” is neither 1, 2 nor “b”"],
    "assume(ground in seen)": ["“ground” is among “seen”"],
    "assume(not any(f.tired for f in frogs))": ["for every entry of “frogs”, “entry › tired” is false"],
    "assume(not all(f.size > a for f in frogs))": [
        "for at least one entry of “frogs”, “entry › size” is at most “a”"
    ],
    "assume(reach(ground) == 3)": ["“Reach” is 3"],
    "assume(reach(Ground.BANK) == 3)": ["“Reach” (with “ground” = “bank”) is 3"],
    "assume(fits(b))": ["“Fits” (with “a” = “b”; “calm” = yes) is true"],
    "gap = a - b\nassume(2 * gap > 0)": ["2 × (“a” − “b”) is more than 0"],
    "LIMIT = b\nassume(a < LIMIT)": ["“a” is less than “b”"],
    "if wet:\n    assume(a > 0)\nelse:\n    assume(b > 0)": [
        "if “wet” is true, then “a” is more than 0",
        "if “wet” is false, then “b” is more than 0",
    ],
    "if wet:\n    return True\nassume(a > 0)": ["if “wet” is false, then “a” is more than 0"],
    "if wet:\n    if b > 0:\n        return True\nassume(a > 0)": [None],
    "for _ in frogs:\n    assume(a > 0)": [None],
    "a = a + 1\nassume(a > 0)": [None],
    "old = a\na = b\nassume(old > 0)": [None],
    "both = [a]\nboth.append(b)\nassume(len(both) > 1)": [None],
    "min = max\nassume(min(a, b) > 0)": ["the greatest of (“a”; “b”) is more than 0"],
    "assume(a)": [None],
    "assume(a is b)": [None],
    "assume(a // 2 > 0)": [None],
    "assume(odd(a))": [None],
    "assume(seen <= seen)": [None],
    "assume(any(f.tired for f in frogs if f.size > 0))": [None],
    "assume(any(frog.tired for frog in frogs))": [None],
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    claims = (CLAIM.format(number=n, body=textwrap.indent(body, "    ")) for n, body in enumerate(CASES))
    root = make_pond(tmp_path_factory.mktemp("pond"), **{"proofs/pond/jumps.py": MODULE + "".join(claims)})
    code = load_code(root)
    bodies = {body: code.claims[f"pond.case_{n}"].body for n, body in enumerate(CASES)}
    return read_books(root, [])["pond"], bodies


def worded(book, function, language="en", states=0):
    formatter = Formatter(Labels(book, language), Messages(language))
    return [in_words(each, formatter, states=states) for each in conditions_of(function)]


@pytest.mark.parametrize("body", CASES)
def test_the_words_say_what_the_code_says(project, body):
    book, bodies = project
    assert worded(book, bodies[body]) == CASES[body]


def test_the_words_are_in_the_readers_language(project):
    book, bodies = project
    assert worded(book, bodies["assume(ground not in WET)"], "de") == ["„Boden“ ist nicht „Schilf“"]


def test_a_label_stands_for_just_the_code_that_it_quotes(project):
    book, bodies = project
    labels = {("conditions", "odd(a)"): Words({"en": "a is odd"}, None)}
    assert worded(replace(book, labels=labels), bodies["assume(odd(a))"]) == ["a is odd"]
    assert worded(replace(book, labels=labels), bodies["assume(odd(a))"], "de") == [None]
    assert worded(replace(book, labels=labels), bodies["assume(a // 2 > 0)"]) == [None]


def test_two_facts_with_one_label_are_not_worded(project):
    book, bodies = project
    labels = {("facts", name): Words({"en": "size"}, None) for name in "ab"}
    assert worded(replace(book, labels=labels), bodies["given(not a < b)"]) == [None]


@pytest.mark.parametrize(
    "body", [each for each in CASES if "frog" not in each and "ground" not in each.lower()]
)
def test_a_condition_is_called_false_only_where_the_function_turns_the_facts_away(project, body):
    function = project[1][body]
    for a, b, wet in itertools.product(range(-1, 4), range(-1, 4), (False, True)):
        known = {"a": a, "b": b, "wet": wet}
        try:
            admitted = function(**known, ground=None, frog=None, frogs=(), seen=frozenset())
        except ValueError:
            admitted = False
        said = [each.holds_for(known) for each in conditions_of(function)]
        assert False not in said if admitted else not all(said)
