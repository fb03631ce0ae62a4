"""A proved claim about a procedure's states rules out arrows of its diagram, and differences of mutants."""

import pytest
from support import write_files

from aswritten.compiler.steps import procedure_terms
from aswritten.diff import play_comparison
from aswritten.diff.play_comparison import compare_procedures, parts_of, reached_states, versions_of, within
from aswritten.project.code import load_lone_file
from aswritten.prover.known_states import known_of_states
from aswritten.reference.phases import arrows_of

DOOR = """
from dataclasses import dataclass
from enum import Enum, auto
from aswritten import always, assume, procedure

class Stage(Enum):
    SHUT = auto()
    OPEN = auto()
    BROKEN = auto()

@dataclass(frozen=True)
class Door:
    stage: Stage
    locked: bool

def hang() -> Door:
    return Door(Stage.SHUT, True)

def unlock(door: Door) -> Door:
    assume(door.stage is Stage.SHUT)
    return Door(Stage.OPEN, False)

def shut(door: Door) -> Door:
    assume(door.stage is Stage.OPEN)
    return Door(Stage.BROKEN if door.locked else Stage.SHUT, True)

swing = procedure("pond:doors.1", start=hang, steps=[unlock, shut])

@always(swing)
def an_open_door_is_unlocked(door: Door) -> bool:
    return not (door.stage is Stage.OPEN and door.locked)
"""
PROVED = {"an_open_door_is_unlocked"}


def swing(folder, source=DOOR):
    return load_lone_file(write_files(folder, {"door.py": source}) / "door.py").procedures["swing"]


@pytest.mark.parametrize(("proved", "onward"), [((), {0: [1], 1: [0, 2], 2: []}), (PROVED, {0: [1], 1: [0]})])
def test_the_arrows(tmp_path, proved, onward):
    procedure = swing(tmp_path)
    assert arrows_of(procedure_terms(procedure), known_of_states(procedure, proved)).onward == onward


@pytest.mark.parametrize(
    ("proved", "new", "change"),
    [((), "if False", "differs"), (PROVED, "if False", "equivalent"), (PROVED, "if True", "differs")],
)
def test_a_mutant_of_a_procedure_too_large_to_search(tmp_path, monkeypatch, proved, new, change):
    monkeypatch.setattr(play_comparison, "_LARGEST_SEARCHED", 0)
    mutated = versions_of(parts_of(swing(tmp_path, DOOR.replace("if door.locked", new))), {})
    own = versions_of(parts_of(procedure := swing(tmp_path)), {})
    reached = reached_states(procedure, own, proved)
    assert (
        compare_procedures(within(mutated, reached), within(own, reached), procedure, {}, []).change == change
    )


TIED = "max({1, 2 + door.locked}, key=lambda n: n % 2)"
"""While the door is locked, the compiler cannot know which member wins."""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return Door(Stage.OPEN, False)", f"return Door(Stage.OPEN, {TIED} > 5)"),
        ("steps=[unlock, shut]", "steps=[unlock, shut], until=is_stuck"),
    ],
)
def test_a_doubt_on_the_way_hides_no_difference(tmp_path, old, new):
    stuck = f"def is_stuck(door: Door) -> bool:\n    return {TIED} == 3\n\ndef hang"
    source = DOOR.replace(old, new).replace("def hang", stuck)
    mutated = versions_of(parts_of(swing(tmp_path, source.replace("if door.locked", "if True"))), {})
    own = versions_of(parts_of(procedure := swing(tmp_path, source)), {})
    reached = reached_states(procedure, own, ())
    sides = (within({"shut": each["shut"]}, reached) for each in (mutated, own))
    assert compare_procedures(*sides, procedure, {}, []).change == "differs"
