"""The claims of a machine share a worker, yet each keeps a verdict of its own."""

import os

import pytest
from support import write_files

from aswritten.project.code import load_lone_file
from aswritten.prover import decide

CLAIMS = """
from aswritten import always, machine

def start() -> int:
    return 0

def step(count: int) -> int:
    return count + 2

counting = machine(start=start, steps=[step])

@always(counting)
def positive(count: int) -> bool:
    return count >= 0

@always(counting)
def fatal(count: int) -> bool:
    return count != 1

@always(counting, given=[positive, fatal])
def small(count: int) -> bool:
    return count < 4
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs workers")
def test_a_claim_that_ends_its_worker_takes_no_other_with_it(tmp_path, monkeypatch):
    code = load_lone_file(write_files(tmp_path, {"claims.py": CLAIMS}) / "claims.py")
    usual = decide._decide
    monkeypatch.setattr(decide, "cores", lambda: 0)
    monkeypatch.setattr(decide, "_decide", lambda *it: os._exit(1) if it[-1].name == "fatal" else usual(*it))

    verdicts = decide.prove(list(code.checked.values()), cache=None)

    statuses = {each.subject.name: each.status for each in verdicts}
    assert statuses == {"positive": "proved", "fatal": "unknown", "small": "refuted"}
