"""A parameter ranges over every value of its type, and a cached proof ends with an edit to that type."""

import textwrap

import pytest
from support import write_files

from aswritten.project.code import load_lone_file
from aswritten.prover.decide import prove

IMPORTS = """\
from __future__ import annotations
from dataclasses import dataclass
from enum import Enum, IntEnum, IntFlag
from typing import Annotated, NamedTuple, TypedDict
from annotated_types import Interval, Len
from aswritten import invariant, rule
Small = Annotated[int, Interval(ge=0, le=3)]
"""
UNIT = "class Unit:\n def __init__(self, hp: Small): self.hp = hp\n"
ACTS = "@dataclass(frozen=True)\nclass Act: pass\n@dataclass(frozen=True)\nclass Twice(Act):\n inner: Act\n"

# The definitions, the type of `x`, a claim, the `x` that breaks it in CPython, and the verdict.
FALSE = {
    "key from another module": (
        "from base import Base\nclass T(Base): pass",
        *("T", "x['level'] <= 3", "{'level': 9}", "refuted"),
    ),
    "positional only": (
        "class T:\n def __init__(self, hp: Small, /): self.hp = hp",
        *("T | None", "x is None", "T(1)", "refuted"),
    ),
    "starred": (
        "class T:\n def __init__(self, *dice: Small): self.dice = dice",
        *("T | None", "x is None", "T(1)", "unsupported"),
    ),
    "wider subclass": (
        UNIT + "class T(Unit):\n def __init__(self, hp: int): super().__init__(hp)",
        *("T", "x.hp <= 3", "T(9)", "refuted"),
    ),
    "computed for the base": (
        UNIT + "class T(Unit):\n def __init__(self, hp: Small): Unit.__init__(self, hp=hp * 9)",
        *("T", "x.hp <= 3", "T(1)", "unsupported"),
    ),
    "item changed": (
        "class T:\n def __init__(self, a: Annotated[list[Small], Len(1, 1)]):\n"
        "  self.a = a; self.b: Small = 0; self.a[0] = 9",
        *("T", "x.a[0] <= 3", "T([1])", "unsupported"),
    ),
    "handed on by keyword": (
        "def boost(unit): unit.a = 9\n"
        "class T:\n def __init__(self, a: Small): self.a = a; self.b: Small = 0; boost(unit=self)",
        *("T", "x.a <= 3", "T(1)", "unsupported"),
    ),
    "equal members": (
        "class A(IntEnum): X = 1\nclass B(IntEnum): Y = 1",
        *("frozenset[A | B]", "all(isinstance(each, A) for each in x)", "frozenset({B.Y})", "unsupported"),
    ),
    "IntFlag in a pattern": (
        "class T(IntFlag): A = 1\ndef is_int(x):\n match x:\n  case int(): return True\n return False",
        *("T", "not is_int(x)", "T.A", "refuted"),
    ),
    "unhashable": (
        "@dataclass(frozen=True)\nclass T:\n n: int\n __hash__ = None",
        *("T", "len({x}) == 1", "T(1)", "unsupported"),
    ),
    "no slot": (
        "class T:\n __slots__ = ('a',)\n def __init__(self): self.a = 1; self.b = 2",
        *("bool", "T().a == 1", "True", "unsupported"),
    ),
    "field declared again without @dataclass": (
        "@dataclass(frozen=True)\nclass Base:\n hp: int\nclass T(Base):\n hp: Small",
        *("T", "x.hp <= 3", "T(9)", "unsupported"),
    ),
    "result cached before a global changed": (
        "from functools import cache\nMOST = 9\n@cache\ndef most(): return MOST\nFIRST = most()\nMOST = 3",
        *("bool", "most() <= 3", "True", "unsupported"),
    ),
    "family that holds itself": (ACTS, "Act", "not isinstance(x, Twice)", "Twice(Act())", "unsupported"),
}


def decided(folder, text):
    write_files(folder, {"claims.py": IMPORTS + text})
    code = load_lone_file(folder / "claims.py")
    assert not code.problems
    subject = code.checked["subject"]
    return subject.body, prove([subject], cache=folder / "cache", parallel=False)[0].status


def claim(hint, condition):
    return f"\n@invariant\ndef subject(x: {hint}) -> bool:\n    return {condition}\n"


@pytest.mark.parametrize("case", FALSE)
def test_no_value_of_a_type_is_left_out(case, tmp_path):
    definitions, hint, condition, breaking, verdict = FALSE[case]
    write_files(
        tmp_path, {"base.py": IMPORTS.replace("le=3", "le=9") + "class Base(TypedDict): level: Small"}
    )
    body, status = decided(tmp_path, definitions + claim(hint, condition))
    if case in ("unhashable", "no slot"):
        with pytest.raises((TypeError, AttributeError)):
            body(eval(breaking, body.__globals__))
    else:
        assert body(eval(breaking, body.__globals__)) is False
    assert status == verdict


def test_a_base_class_is_a_result_whatever_its_family(tmp_path):
    assert decided(tmp_path, ACTS + "@rule()\ndef subject(x: bool) -> Act: return Act()")[1] == "proved"


EDITS = {
    "base of a named tuple": (
        "x.bonus() == 1",
        "return 1",
        "return 2",
        """
        class Base(NamedTuple):
            n: bool
            def bonus(self): return 1
        class T(Base): pass
        """,
    ),
    "borrowed __str__": (
        "str(x) == 'a'",
        "str.__str__",
        "str.__repr__",
        """
        class T(str, Enum):
            A = "a"
            __str__ = str.__str__
        """,
    ),
}


@pytest.mark.parametrize("case", EDITS)
def test_a_cached_proof_ends_with_an_edit(case, tmp_path):
    condition, old, new, definitions = EDITS[case]
    text = textwrap.dedent(definitions) + claim("T", condition)
    assert decided(tmp_path, text)[1] == "proved"
    assert decided(tmp_path, text.replace(old, new))[1] == "refuted"
