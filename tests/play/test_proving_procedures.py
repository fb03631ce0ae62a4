"""Claims about procedures: the end, and claims that wrap a procedure's steps."""

import cProfile

import pytest
from support import write_files

from aswritten import procedure
from aswritten.project.code import load_lone_file
from aswritten.prover.decide import prove
from aswritten.prover.fuzz.retest import retest
from aswritten.prover.replay import procedure_play

WALK = """
from dataclasses import dataclass
from typing import Annotated
from annotated_types import Interval
from aswritten import always, assume, invariant, machine, possible, procedure, rule

Stride = Annotated[int, Interval(ge=0, le=3)]

def at_home() -> int:
    return 0

def stride(square: int, length: Stride) -> int:
    assume(length > 0)
    return square + 6 // length

def has_arrived(square: int) -> bool:
    return square >= 10

walk = procedure("pond:walking.1", start=at_home, steps=[stride], until=has_arrived)

@always(walk)
def true_it_ends(square: int) -> bool:
    return square <= 15

@always(walk)
def false_it_ends_sooner(square: int) -> bool:
    return square <= 14

@possible(walk)
def false_it_goes_on(before: int, after: int) -> bool:
    return before >= 10

@dataclass(frozen=True)
class Counted:
    square: int
    strides: int

def first() -> Counted:
    return Counted(at_home(), 0)

def counted_stride(so_far: Counted, length: Stride) -> Counted:
    return Counted(stride(so_far.square, length), so_far.strides + 1)

def counted_end(so_far: Counted) -> bool:
    return has_arrived(so_far.square)

counted = machine(start=first, steps=[counted_stride], until=counted_end)

@always(counted)
def true_few_strides(so_far: Counted) -> bool:
    return 2 * so_far.strides <= so_far.square and so_far.strides <= 5

@always(counted)
def false_fewer_strides(so_far: Counted) -> bool:
    return so_far.strides <= 4

@invariant
def true_a_stride_gains(length: Stride) -> bool:
    return stride(0, length) > 0

@invariant
def false_it_fails_before_the_step(length: Stride) -> bool:
    return stride(6 // length, length) > 0

@rule("pond:walking.1")
def refused_in_a_rule(length: Stride) -> int:
    return stride(0, length)

@invariant
def refused_in_a_try(length: Stride) -> bool:
    try:
        return stride(0, length) > 0
    except ValueError:
        return False
"""


def verdicts(folder, source, only=None):
    code = load_lone_file(write_files(folder, {"walk.py": source}) / "walk.py")
    assert not code.problems
    return code, prove(
        [code.checked[only]] if only else list(code.checked.values()), cache=folder / "cache", parallel=False
    )


def test_no_step_follows_the_end_and_a_wrapped_step_keeps_its_conditions(tmp_path):
    code, found = verdicts(tmp_path, WALK)
    retest([v for v in found if v.subject.name == "true_few_strides"], code, None, parallel=False)
    expected = {"true": "proved", "false": "refuted", "refused": "unsupported"}
    assert {v.subject.name: v.status for v in found} == {
        name: expected[name.partition("_")[0]] for name in code.checked
    }
    assert list(code.procedures) == ["walk"]


@pytest.mark.parametrize(
    ("old", "new", "claim", "status"),
    [
        ("square >= 10", "square >= 11", "true_it_ends", "refuted"),
        ("square >= 10", "10 // (square - 6) > 99", "true_it_ends", "refuted"),
        ('walk = procedure("pond:walking.1", ', "walk = machine(", "true_a_stride_gains", "unsupported"),
    ],
)
def test_a_kept_proof_does_not_outlive_an_edit(tmp_path, old, new, claim, status):
    verdicts(tmp_path, WALK, claim)
    _, found = verdicts(tmp_path, WALK.replace(old, new), claim)
    assert next(v.status for v in found if v.subject.name == claim) == status


def test_a_procedure_needs_a_name():
    with pytest.raises(TypeError, match="Assign it to a variable"):
        procedure("pond:walking.1", start=lambda: 0, steps=[lambda square: square])


def test_a_start_cannot_share_the_name_of_a_step():
    def step(square):
        return square

    with pytest.raises(ValueError, match="Two steps are called step"):
        walk = procedure("pond:walking.1", start=step, steps=[step])  # noqa: F841


def test_a_procedure_must_be_provable_under_the_readings_that_it_leaves_out(tmp_path):
    question = "from enum import Enum\nfrom aswritten import question, reading\n"
    question += "@question()\nclass Pace(Enum):\n    EVEN = 1\n    WILD = 2\n"
    source = question + WALK.replace("until=has_arrived)", "until=has_arrived, readings=[Pace.EVEN])")
    source = source.replace(
        "    assume(length", "    if reading(Pace) is Pace.WILD:\n        print()\n    assume(length"
    )
    code = load_lone_file(write_files(tmp_path, {"walk.py": source}) / "walk.py")
    soundness = code.procedures["walk"].soundness
    soundness.given = ()
    assert [each.status for each in prove([soundness], cache=None, parallel=False)] == ["unsupported"]


PHASES = """
from dataclasses import dataclass
from aswritten import always, machine

@dataclass(frozen=True)
class Turn:
    phase: str

def first() -> Turn:
    return Turn("move")

def go_on(turn: Turn) -> Turn:
    return Turn("fight" if turn.phase == "move" else "rest")

def counted(turn: Turn, n: int) -> Turn:
    return Turn(f"round {n}")

turns = machine(start=first, steps=[go_on])

@always(turns)
def refuted(turn: Turn) -> bool:
    return turn.phase != "rest"

@always(turns)
def proved(turn: Turn) -> bool:
    return turn.phase in ("move", "fight", "rest")

@always(machine(start=first, steps=[counted]))
def unsupported(turn: Turn) -> bool:
    return turn.phase != "round 1"
"""


def test_a_text_in_the_state_reaches_the_next_step(tmp_path):
    _, found = verdicts(tmp_path, PHASES)
    assert [each.status for each in found] == ["refuted", "proved", "unsupported"]


def test_a_wrapped_play_is_retraced_under_a_profiler(tmp_path):
    _, (verdict,) = verdicts(tmp_path, WALK, "false_fewer_strides")
    with cProfile.Profile():
        walk, play = procedure_play(verdict.subject, verdict.case)
    assert (walk.name, [each.function.__name__ for each in play]) == ("walk", ["at_home", *["stride"] * 5])
