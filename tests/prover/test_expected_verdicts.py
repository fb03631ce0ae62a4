"""The sample claims, whose right verdicts were worked out apart from the prover."""

import json
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest
from support import aswritten

CLAIMS = Path(__file__).parent / "claims"
EXPECTED = json.loads((CLAIMS / "expected.json").read_text())


@pytest.fixture(scope="module")
def proved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("claims")
    results = {}
    for name in EXPECTED:
        (folder / name).write_bytes((CLAIMS / name).read_bytes())
        result = aswritten("prove", name, "--json", cwd=folder, ASWRITTEN_CACHE=folder / "cache")
        assert result.code == 1
        results[name] = {claim["name"]: claim for claim in result.json["claims"]}
    return results


@pytest.mark.parametrize("file", EXPECTED)
def test_every_verdict_is_the_expected_one(proved, file):
    assert {name: claim["status"] for name, claim in proved[file].items()} == EXPECTED[file]


def test_a_counterexample_is_the_smallest(proved):
    assert proved["contracts.py"]["uncapped"]["example"] == {"strength": 6}
    assert proved["semantics.py"]["last_die_exists"]["example"] == {"dice": []}
    assert proved["speed.py"]["one_failure_in_a_million"]["example"] == {"a": 27, "b": 65, "c": 68}


def test_a_refuted_chance_gives_its_facts_and_the_exact_chance(proved):
    claim = proved["chances.py"]["without_it_there_is_none"]
    assert (claim["kind"], claim["example"], claim["chance"]) == ("chance", {"penalty": 3}, "0")
    claim = proved["chances.py"]["but_not_nineteen_times_in_twenty"]
    at_most_three = Fraction(sum(comb(20, n) * 2 ** (20 - n) for n in range(4)), 3**20)
    assert (claim["example"], Fraction(claim["chance"])) == ({"needed": 4}, 1 - at_most_three)


def test_a_counterexample_names_its_readings(proved):
    claim = proved["semantics.py"]["four_is_in_range"]
    assert (claim["example"], claim["readings"]) == ({"distance": 4}, {"Within": "EXCLUSIVE"})


@pytest.mark.parametrize(
    ("name", "length"),
    [
        ("false_after_forty_steps", 40),
        ("leans_on_a_false_lemma", 42),
        ("spending_never_falls", 2),
        ("a_second_action", 2),
        ("a_broken_range_refutes_every_claim", 4),
    ],
)
def test_a_play_is_the_shortest(proved, name, length):
    assert len(proved["machines.py"][name]["steps"]) == length


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("floats", "die * 0.1"),
        ("rolls_its_own_dice", "random.randint"),
        ("changes_a_global", "SEEN.append"),
        ("recursion", "countdown(n - 1)"),
        ("loop_without_a_bound", "range(n)"),
    ],
)
def test_a_refusal_gives_its_line_and_a_remedy(proved, name, code):
    claim = proved["refused.py"][name]
    assert code in (CLAIMS / "refused.py").read_text().splitlines()[claim["line"] - 1]
    assert claim["remedy"]
