"""Programs that are too large or too hard end with the limit's name, and spoil no other verdict."""

import json
import resource
import subprocess
import sys

import pytest
from support import environment

from aswritten.prover import reachability
from aswritten.prover.decide import prove
from random_programs.loading import load

HELPERS = "\n".join(
    f"def same{n}(x): return same{n - 1}(x) + same{n - 1}(x)\ndef other{n}(x): return other{n - 1}(2 * x) + other{n - 1}(x + 1)"
    for n in range(1, 41)
)
FILE = f"""
from fractions import Fraction
from typing import Annotated
from annotated_types import Ge, Len
from aswritten import invariant

Positive = Annotated[int, Ge(1)]
def same0(x): return x
def other0(x): return x
{HELPERS}

@invariant
def cubes(a: Positive, b: Positive, c: Positive) -> bool:
    return a**3 + b**3 != c**3

@invariant
def root_of_two(a: Fraction) -> bool:
    return a * a != 2

@invariant
def billion_turns(a: Positive) -> bool:
    total = 0
    for _ in range(10**9):
        total += a
    return total > 0

@invariant
def long_tuple(a: Annotated[tuple[int, ...], Len(10_000, 10_000)]) -> bool:
    return len(a) > 0

@invariant
def doubling_calls(a: Positive) -> bool:
    return same40(a) > 0

@invariant
def diverging_calls(a: Positive) -> bool:
    return other40(a) > 0

@invariant
def squared_again_and_again() -> bool:
    number = 3
    for _ in range(60):
        number *= number
    return number > 0

@invariant
def easy(a: Positive) -> bool:
    return a + a > 1
"""


@pytest.fixture(scope="module")
def claims(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    (folder / "large.py").write_text(FILE)
    done = subprocess.run(
        [sys.executable, "-m", "aswritten", "prove", "large.py", "--json"],
        cwd=folder,
        env=environment(ASWRITTEN_CACHE=folder / "cache"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (1, "")
    return {claim["name"]: claim for claim in json.loads(done.stdout)["claims"]}


LIMITS = [
    ("cubes", "unknown", "limit of"),
    ("root_of_two", "unknown", "irrational"),
    ("billion_turns", "unsupported", "limit of 1,000."),
    ("long_tuple", "unsupported", "limit of 1,000."),
    ("doubling_calls", "unsupported", "limit of 20,000,000 operations"),
    ("diverging_calls", "unsupported", "limit of 1,000,000 operations"),
    ("squared_again_and_again", "unsupported", "limit of 4,096 bits"),
]


# One test, so that only one of pytest's processes has to run the file.
@pytest.mark.slow
def test_each_limit_is_named_and_the_other_claims_get_their_verdicts(claims):
    for name, status, limit in LIMITS:
        assert (claims[name]["status"], limit in claims[name]["message"]) == (status, True), claims[name]
    assert claims["easy"]["status"] == "proved"


COUNTER = """
def start() -> int:
    return 0
def count(at: int, by: Small) -> int:
    return at + 2 * (by > 0)
@always(machine(start=start, steps=[count]))
def subject(at: int) -> bool:
    return at != %d
"""


@pytest.fixture
def plays_only(monkeypatch):
    monkeypatch.setattr(reachability, "_HORN_BUDGET", 10)
    monkeypatch.setattr(reachability, "_MOST_EXPLORATION", 0)
    monkeypatch.setattr(reachability, "LONGEST_PLAY", 32)


def test_an_undecided_machine_names_the_state_that_a_lemma_must_exclude(plays_only):
    (verdict,) = prove([load(COUNTER % 7)["subject"]], cache=None, parallel=False)
    assert verdict.status == "unknown"
    assert "rule out the state 5, from which count breaks the claim" in verdict.reason.message


def test_a_play_is_found_past_lengths_that_are_too_hard_and_has_no_circles(plays_only, monkeypatch):
    def only_sixteen_steps(plays, length, budget):
        while len(plays._hits) <= length:
            plays._unroll()
        return (16, reachability.solve([plays._hits[16]])) if length == 16 else None

    monkeypatch.setattr(reachability._Plays, "within", only_sixteen_steps)
    (verdict,) = prove([load(COUNTER % 6)["subject"]], cache=None, parallel=False)
    # The last step may be one that changes nothing.
    assert [step.run.value for step in verdict.case.play] in ([0, 2, 4, 6], [0, 2, 4, 6, 6])
