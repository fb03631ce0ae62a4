"""The terms of a machine's steps are kept, and never outlive what they were translated from."""

import pytest
from support import edit, write_files

from aswritten.authoring.replacements import replacing
from aswritten.compiler import machine
from aswritten.project.code import load_lone_file
from aswritten.prover.decide import prove
from aswritten.prover.kept_steps import Systems
from aswritten.solver import z3_backend

CLAIMS = """
    from enum import Enum
    from fractions import Fraction
    from typing import Annotated
    from annotated_types import Interval
    from aswritten import always, machine, question, reading, rule

    Height = Annotated[int, Interval(ge=0, le=9)]
    Die = Annotated[int, Interval(ge=0, le=1)]
    TOP = 4

    @question()
    class Wind(Enum):
        CALM = 0
        STRONG = 3

    @rule()
    def stride(die: Die) -> int:
        return die * 1

    @rule()
    def leap(die: Die) -> int:
        return die * 3

    def begin() -> Height:
        return 0

    def climb(height: int, die: Die) -> int:
        return height + stride(die) + reading(Wind).value

    def slip(height: int, depth: Annotated[Fraction, Interval(ge=0, le=1)]) -> int:
        return max(height - (depth > Fraction(1, 2)), 0)

    def is_over(height: int) -> bool:
        return height >= TOP

    @always(machine(start=begin, steps=[climb, slip], until=is_over, readings=[Wind.CALM]))
    def stays_low(height: int) -> bool:
        return height <= 4
"""


@pytest.fixture
def file(tmp_path):
    return write_files(tmp_path, {"claims.py": CLAIMS}) / "claims.py"


@pytest.fixture
def translated(monkeypatch):
    names, translate = [], machine.translate_step
    monkeypatch.setattr(
        machine, "translate_step", lambda it, *rest: names.append(it.__name__) or translate(it, *rest)
    )
    return names


def claim_in(file):
    code = load_lone_file(file)
    assert not code.problems
    return code.claims["stays_low"]


def verdict(claim, file, **options):
    return prove([claim], cache=file.parent / "cache", parallel=False, **options)[0]


@pytest.mark.parametrize(
    ("old", "new", "status", "again"),
    [
        ("height <= 4", "height <= 3", "refuted", []),
        ("die * 1", "die * 2", "refuted", ["climb"]),
        ("ge=0, le=1)]\nTOP", "ge=0, le=2)]\nTOP", "refuted", ["climb"]),
        ("height - (", "height + 2 * (", "refuted", ["slip"]),
        ("return 0", "return 5", "refuted", ["begin"]),
        ("[climb, slip]", "[slip, climb]", "proved", ["slip", "climb"]),
        ("TOP = 4", "TOP = 5", "refuted", ["begin", "climb", "slip"]),
        (" until=is_over,", "", "refuted", ["begin", "climb", "slip"]),
        ("le=9", "le=3", "refuted", ["begin", "climb", "slip"]),
        ("[Wind.CALM]", "[Wind.STRONG]", "refuted", ["begin", "climb", "slip"]),
        ("[Wind.CALM]", "[]", "refuted", ["begin", "climb", "slip"]),
    ],
)
def test_an_edit_translates_the_steps_that_can_read_it(file, translated, old, new, status, again):
    assert verdict(claim_in(file), file).status == "proved"
    translated.clear()
    edit(file, old, new)
    assert (verdict(claim_in(file), file).status, translated) == (status, again)


def test_a_kept_step_has_the_same_terms(file, translated):
    edit(file, "[Wind.CALM]", "[]")
    game = claim_in(file).machine
    fresh, kept = (Systems(file.parent / "cache").of(game) for _ in range(2))
    assert translated == ["begin", "climb", "slip"]
    assert kept == fresh


def test_a_replacement_has_steps_of_its_own(file, translated):
    code = load_lone_file(file)
    claim, rules = code.claims["stays_low"], code.rules
    assert verdict(claim, file).status == "proved"
    translated.clear()
    with replacing({rules["stride"]: rules["leap"]}):
        assert (verdict(claim, file).status, translated) == ("refuted", ["climb"])


def test_a_step_with_an_open_doubt_is_not_kept(file):
    edit(file, "    return max(", "    while height == 2:\n        pass\n    return max(")
    assert [verdict(claim_in(file), file).status for _ in range(2)] == ["unsupported"] * 2


def test_another_solver_version_translates_afresh(file, translated, monkeypatch):
    verdict(claim_in(file), file)
    monkeypatch.setattr(z3_backend, "VERSION", "another")
    verdict(claim_in(file), file)
    assert translated == ["begin", "climb", "slip"] * 2


def test_obligations_include_the_doubts_of_kept_steps(file):
    edit(file, "    return max(", "    while 2 * height == 7:\n        pass\n    return max(")
    verdict(claim_in(file), file)
    assert verdict(claim_in(file), file, obligations=(found := {})).status == "proved"
    assert "subset" in [each.purpose for each in found["stays_low"]]
