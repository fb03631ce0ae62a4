"""Odds at the sizes that tables roll, and dice that explode or that other facts decide."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import pytest
from plain_dice_forms import FORMS, source_of
from support import ROOT, write_files

import aswritten

SHARED = ROOT.parent / "shared" / "odds"
RULES = """
    from collections import Counter
    from dataclasses import dataclass
    from typing import Annotated
    from annotated_types import Interval, Len, MaxLen
    from aswritten import Dice, rule

    D6 = Annotated[int, Dice(1, 6)]
    Few = Annotated[int, Interval(ge=0, le=12)]

    @dataclass(frozen=True)
    class Sting:
        dice: Few
        sides: Few

    @dataclass(frozen=True)
    class Haul:
        sixes: int
        rolls: tuple[int, ...]

    @rule("pond:9.1")
    def sting(
        kind: Sting,
        roll: Annotated[int, Interval(ge=0, le=40), Dice.of(lambda kind: kind.dice, lambda kind: kind.sides)],
    ) -> int:
        return roll

    @rule("pond:9.1")
    def swarm(gnats: Few, rolls: Annotated[list[D6], MaxLen(20), Dice.of(lambda gnats: 2 * gnats)]) -> int:
        return rolls.count(6)

    @rule("pond:9.1")
    def best(rolls: Annotated[list[Few], MaxLen(900)]) -> int:
        return sum(sorted(rolls)[-1:])

    @rule("pond:9.1")
    def upper(rolls: Annotated[list[Annotated[int, Interval(ge=1, le=100_000)]], MaxLen(900)]) -> int:
        return sum(sorted(rolls)[len(rolls) // 2 :])

    @rule("pond:9.1")
    def over(rolls: Annotated[list[Annotated[int, Interval(ge=1, le=100_000)]], MaxLen(900)]) -> int:
        return max(rolls)

    @rule("pond:9.1")
    def wild(roll: Annotated[int, Dice(2, 3, explodes=2)]) -> int:
        return roll

    @rule("pond:9.1")
    def haul(rolls: Annotated[list[D6], Len(40, 40)]) -> Haul:
        return Haul(rolls.count(6), tuple(rolls))

    @rule("pond:9.1")
    def alike(rolls: Annotated[list[D6], Len(30, 30)]) -> bool:
        return Counter(rolls).most_common(1)[0][1] > 15

    @rule("pond:9.1")
    def brittle(rolls: Annotated[list[D6], Len(30, 30)]) -> int:
        return 60 // (sum(rolls) - 30)

    @rule("pond:9.1", unproved="it is a test")
    def opaque(rolls: Annotated[list[D6], MaxLen(9)]) -> int:
        return sum(rolls[1:])

    @rule("pond:9.1")
    def heap(roll: Annotated[int, Dice(1_000_000, 6)]) -> int:
        return roll

    @rule("pond:9.1")
    def hoard(rolls: Annotated[list[D6], Len(1_000_000, 1_000_000)]) -> int:
        return sum(rolls)

    @rule("pond:9.1")
    def tally(rolls: Annotated[list[D6], Len(12, 12)]) -> int:
        # Each die is compared with what they all make up.
        left, highest = rolls.count(max(rolls)), 0
        while left > 0:
            left, highest = left - 1, highest + 1
        return highest

    @rule("pond:9.1")
    def mound(roll: Annotated[int, Dice(30, 6)]) -> int:
        return roll
    """


@pytest.fixture
def pools(own_pond):
    write_files(own_pond, {"rules/pond/pools.py": RULES})


def chances(result):
    return {each["value"]: Fraction(each["probability"]) for each in result.json["outcomes"]}


def binomial(n):
    return {k: Fraction(comb(n, k) * 5 ** (n - k), 6**n) for k in range(n + 1)}


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared")
def test_six_pools_agree_with_icepool(own_pond):
    source = (SHARED / "pools.py").read_text("utf-8").replace("@rule()", '@rule("pond:9.1")')
    write_files(own_pond, {"rules/pond/pools.py": source})
    for name, expected in json.loads((SHARED / "expected.json").read_text("utf-8"))["pools.py"].items():
        outcomes = aswritten.load().odds(name).to_json()["outcomes"]
        assert {it["value"]: it["probability"] for it in outcomes} == dict(expected["outcomes"])


def test_other_facts_decide_the_count_and_the_size(pools, command):
    sums = Counter(map(sum, product(range(1, 5), repeat=3)))
    assert chances(command("odds sting dice=3 sides=4 --json")) == {n: Fraction(sums[n], 64) for n in sums}
    assert chances(command("odds sting dice=0 sides=4 --json")) == {0: 1}
    assert "(3D4)" in command("odds sting dice=3 sides=4").out
    assert chances(command("odds swarm gnats=9 --json")) == binomial(18)
    assert chances(command("odds swarm gnats=0 --json")) == {0: 1}


def test_the_player_gives_the_size_that_the_type_leaves_open(pools, command):
    highest = {n: Fraction(n**20 - (n - 1) ** 20, 8**20) for n in range(1, 9)}
    assert chances(command("odds best rolls=20d8 --json")) == highest
    assert chances(command("odds best 'rolls=d4;d12;3' --json"))[3] == Fraction(3 * 3, 4 * 12)


def test_the_tail_of_exploding_dice_has_its_own_mass(pools, command):
    def total(rolls):
        """The sum up to the first roll that does not explode, or None."""
        return next((sum(rolls[: at + 1]) for at, roll in enumerate(rolls) if roll < 3), None)

    one = list(map(total, product((1, 2, 3), repeat=3)))
    sums = Counter(None if None in pair else sum(pair) for pair in product(one, one))
    result = command("odds wild --json")
    assert (Fraction(result.json["cut_off"]), result.json["mean"]) == (Fraction(sums.pop(None), 729), "6")
    assert chances(result) == {n: Fraction(sums[n], 729) for n in sums}
    assert "Not in the chart: 53/729" in command("odds wild").out


def test_one_field_has_odds_though_the_whole_result_is_too_large(pools, command):
    result = command("odds haul --of sixes --json")
    assert (result.json["of"], chances(result)) == ("sixes", binomial(40))
    at_least = [sum(list(binomial(40).values())[n:]) for n in range(41)]
    assert [each.at_least for each in aswritten.load().odds("haul", of="sixes").outcomes] == at_least


def test_a_counter_is_rolled_face_by_face(pools, command):
    assert chances(command("odds alike --json"))[True] == 6 * sum(list(binomial(30).values())[16:])


def test_dice_that_equal_the_highest(pools, command):
    ways = {n: sum(comb(12, n) * below ** (12 - n) for below in range(6)) for n in range(1, 13)}
    assert chances(command("odds tally --json")) == {n: Fraction(each, 6**12) for n, each in ways.items()}


@pytest.mark.parametrize(("body", "expected"), FORMS)
def test_plain_forms_are_exact_for_twelve_dice(own_pond, body, expected):
    odds = aswritten.load(write_files(own_pond, {"rules/pond/plain.py": source_of(body)})).odds("roll")
    assert {each.value: each.probability for each in odds.outcomes}.items() >= expected.items()


def test_the_chart_of_151_outcomes_is_short(pools, command):
    lines = command("odds mound").out.splitlines()
    rows = [line.split() for line in lines if "%" in line]
    assert lines[1].split() == ["exactly", "at", "least"]
    assert len(rows) <= 30 and (rows[0][0], rows[-1][2]) == ("30", "180")
    assert all(int(a[2]) + 1 == int(b[0]) for a, b in zip(rows, rows[1:]))
    assert max(map(len, lines)) <= 60


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("best rolls=1000000d6", "cannot have 1000000 entries"),
        ("best rolls=3d0", "d0: a die needs at least one side"),
        ("best rolls=3d20", "0 to 12"),
        ("heap", "1,000,000D6 has too many sums"),
        ("hoard", "1000000 values or more"),
        ("sting dice=2", "kind.sides"),
        ("sting dice=2 sides=0", "Dice(2, 0) needs whole numbers from 1"),
        ("sting dice=12 sides=12", "12 dice of 12 sides"),
        ("swarm gnats=11", "22 dice"),
        ("haul", "rolls (40 × D6) are too much work"),
        ("upper rolls=9d200", "too much work"),
        ("over rolls=30d1000", "too much work"),
        ("haul --of fives", "sixes, rolls"),
        ("mound --of sum", "no fields"),
        ("brittle", "fails on some of these rolls"),
        ("opaque rolls=7d6", "more than 100,000 ways"),
    ],
)
def test_a_refusal_names_the_cause(pools, command, monkeypatch, line, says):
    monkeypatch.setattr("aswritten.dice.joins.MOST_BYTES", 4_000_000)
    monkeypatch.setattr("aswritten.dice.joins.MOST_MOVES", 10_000)
    result = command(f"odds {line}")
    assert (result.code, result.out) == (2, "")
    assert says in " ".join(result.err.split())


@pytest.mark.parametrize(
    ("mark", "says"),
    [
        ("Dice(1, 0)", "whole numbers from 1"),
        ("Dice(1, 6, explodes=True)", "explodes=5"),
        ("Dice.of(lambda size: size, 6)", "no other parameter"),
        ("Dice.of(lambda n: n)", "a count and sides"),
    ],
)
def test_a_bad_declaration_is_refused(own_pond, command, mark, says):
    source = f"""
        from typing import Annotated
        from aswritten import Dice, rule

        @rule("pond:9.1")
        def total(n: int, roll: Annotated[int, {mark}]) -> int:
            return roll
        """
    write_files(own_pond, {"rules/pond/sums.py": source})
    result = command("odds total n=1")
    assert result.code == 2 and says in " ".join(result.err.split())
