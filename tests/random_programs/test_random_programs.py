"""Random programs: terms, solver and verdicts against CPython and enumeration. `make soak` runs many more."""

import os
from collections import Counter
from random import Random

import pytest
from hypothesis import given, note, seed, settings
from hypothesis import strategies as st

from aswritten.prover import reachability
from aswritten.solver import query
from random_programs.generator import write_function, write_machine
from random_programs.oracle import hold_function, hold_machine

SOAK_PARTS = 8
SEED = int(os.environ.get("SOAK_SEED", "1"))


def hold_programs(write, hold, count, first_seed):
    statuses, texts = Counter(), set()

    @seed(first_seed)
    @settings(max_examples=count)
    @given(st.randoms(use_true_random=True))
    def agrees(random):
        text = write(random)
        note(text)
        texts.add(text)
        statuses[hold(text, random).partition(":")[0]] += 1

    agrees()
    print(f"{len(texts)} distinct programs: {dict(statuses)}")
    # Agreement would mean little if the programs were mostly refused, or all had one verdict.
    assert len(texts) > 0.9 * count
    assert statuses["unsupported"] + statuses["unknown"] < 0.03 * count
    assert min(statuses["proved"], statuses["refuted"]) > 0.15 * count


def test_random_functions_agree_with_cpython():
    hold_programs(write_function, hold_function, 300, 0)


def test_random_machines_agree_with_enumeration():
    hold_programs(write_machine, lambda text, _: hold_machine(text), 80, 0)


@pytest.mark.parametrize("count", [pytest.param(600, marks=pytest.mark.soak), 30])
@pytest.mark.parametrize("method", ["visiting states", "plays in bits"])
def test_the_later_methods_agree_with_enumeration(monkeypatch, method, count):
    """Machines this small get as far as these only if the earlier ones give up."""
    if method == "visiting states":
        plays = reachability._Plays.shortest_up_to
        monkeypatch.setattr(reachability._Plays, "shortest_up_to", lambda it, _, budget: plays(it, 0, budget))
        monkeypatch.setattr(reachability, "_induction", lambda search: query.Answer("unknown"))
        monkeypatch.setattr(reachability, "_HORN_BUDGET", 10)
    else:
        monkeypatch.setattr(query, "_FIRST_SHARE", query.BUDGET // 10)
    for number in range(count):
        text = write_machine(Random(number))
        if "Share" not in text:
            hold_machine(text)


@pytest.mark.soak
@pytest.mark.parametrize("part", range(SOAK_PARTS))
def test_soak_functions(part):
    hold_programs(write_function, hold_function, 24_000 // SOAK_PARTS, 100 * SEED + part)


@pytest.mark.soak
@pytest.mark.parametrize("part", range(SOAK_PARTS))
def test_soak_machines(part):
    hold_programs(write_machine, lambda text, _: hold_machine(text), 2_400 // SOAK_PARTS, 100 * SEED + part)
