"""Claims about chances, beyond the samples in claims/chances.py."""

from fractions import Fraction

import pytest
from support import aswritten

from aswritten import chance
from aswritten.project.code import load_lone_file
from aswritten.prover.decide import prove

HEAD = """
from fractions import Fraction
from typing import Annotated
from annotated_types import Interval, Len, MaxLen
from aswritten import Dice, assume, chance
D6 = Annotated[int, Dice(1, 6)]
Few = Annotated[int, Interval(ge=1, le=5)]
"""
CLAIMS = {
    "facts with no bounds": (
        "at_least=Fraction(7, 12)",
        "roll: Annotated[int, Dice(2, 6)], inches: Fraction, bonus: int",
        "assume(inches - bonus <= 7); return roll + bonus >= inches",
        ("proved", None),
    ),
    "just past them": (
        "at_least=Fraction(7, 12)",
        "roll: Annotated[int, Dice(2, 6)], inches: Fraction, bonus: int",
        "assume(inches - bonus < 8); return roll + bonus >= inches",
        ("refuted", Fraction(15, 36)),
    ),
    "a fact that meets each of many dice": (
        "at_least=0.999",
        "rolls: Annotated[tuple[D6, ...], Len(30, 30)], needed: Few",
        "return sum(roll > needed for roll in rolls) >= 1",
        ("refuted", 1 - Fraction(5, 6) ** 30),
    ),
    "it raises on one roll": ("at_most=0.5", "roll: D6", "return 1 // (roll - 1) > 0", ("refuted", None)),
    "a premise on a die": (
        "at_least=1",
        "roll: D6",
        "assume(roll > 3); return roll > 2",
        ("unsupported", None),
    ),
    "no dice": ("at_least=0.5", "n: Few", "return n > 0", ("unsupported", None)),
    "no facts": ("at_least=0.5", "roll: D6, n: Few", "assume(n > 5); return roll > 5", ("vacuous", None)),
    "a die that decides how many dice": (
        "at_least=0.25",
        "shots: D6, rolls: Annotated[list[D6], MaxLen(6), Dice.of(lambda shots: shots)]",
        "return 6 in rolls",
        ("unsupported", None),
    ),
    "a die that explodes": (
        "at_most=0.5",
        "roll: Annotated[int, Dice(1, 6, explodes=1)]",
        "return roll > 6",
        ("proved", None),
    ),
    # 5 of 36 rolls show 7 to 11, and one is cut off.
    "a bound that the cut-off rolls decide": (
        "at_most=0.15",
        "roll: Annotated[int, Dice(1, 6, explodes=1)]",
        "return 6 < roll < 15",
        ("unsupported", None),
    ),
    "a bound that fails whatever they do": (
        "at_least=0.17",
        "roll: Annotated[int, Dice(1, 6, explodes=1)]",
        "return 6 < roll < 15",
        ("refuted", Fraction(5, 36)),
    ),
    "a bound that is met exactly, however far the die goes on": (
        "at_least=0.5",
        "roll: Annotated[int, Dice(1, 6, explodes=1)]",
        "return roll >= 4",
        ("proved", None),
    ),
    "a bound that only a power of a long roll breaks": (
        "at_most=0",
        "roll: Annotated[int, Dice(1, 6, explodes=1)], base: Annotated[int, Interval(ge=1, le=2)] | None",
        "return base is not None and base**roll > 5000",
        ("unsupported", None),
    ),
    "a bound that fails by the rolls that go on": (
        "at_most=0.15",
        "roll: Annotated[int, Dice(1, 6, explodes=1)]",
        "return roll > 6",
        ("refuted", Fraction(1, 6)),
    ),
}


def text_of(bound, parameters, body):
    lines = body.replace("; ", "\n    ")
    return f"{HEAD}@chance({bound})\ndef subject({parameters}) -> bool:\n    {lines}\n"


def verdict_on(folder, text):
    (folder / "claims.py").write_text(text)
    subject = load_lone_file(folder / "claims.py").claims["subject"]
    (verdict,) = prove([subject], cache=folder / "cache", parallel=False)
    return verdict.status, verdict.chance


@pytest.mark.parametrize("name", CLAIMS)
def test_the_verdict_and_the_chance(name, tmp_path):
    *claim, expected = CLAIMS[name]
    assert verdict_on(tmp_path, text_of(*claim)) == expected


@pytest.mark.parametrize(("old", "new", "found"), [("0.3", "0.4", "11/36"), ("n + 1", "n + 0", "1/6")])
def test_a_cached_proof_ends_with_an_edit_to_its_bound_or_its_dice(old, new, found, tmp_path):
    pool = "n: Few, rolls: Annotated[tuple[D6, ...], MaxLen(6), Dice.of(lambda n: n + 1)]"
    text = "LIKELY = 0.3" + text_of("at_least=LIKELY", pool, "return 6 in rolls")
    assert verdict_on(tmp_path, text) == ("proved", None)
    assert verdict_on(tmp_path, text.replace(old, new)) == ("refuted", Fraction(found))


def test_a_refutation_is_printed_with_its_facts_and_its_chance(tmp_path):
    (tmp_path / "claims.py").write_text(text_of("at_most=0.5", "roll: D6, n: Few", "return roll > 7 - n"))
    done = aswritten("prove", "claims.py", cwd=tmp_path, ASWRITTEN_CACHE=tmp_path / "cache")
    assert "The chance is 2/3 (66.7%), above 1/2.\n  Fails for n=5\n" in done.text


@pytest.mark.parametrize(
    "bounds", [{}, {"at_least": 50}, {"at_least": "1/2"}, {"at_least": 1, "at_most": 0.5}]
)
def test_bounds_that_say_nothing_are_refused(bounds):
    with pytest.raises(ValueError, match="as in @chance"):
        chance(**bounds)
