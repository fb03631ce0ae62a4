"""Proving on all cores: a progress bar on a terminal, and no process left behind."""

import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import environment, process_state, read_terminal, running, wait_for

from aswritten.runtime.process_pool import cores, run_jobs

HARD = """
from typing import Annotated
from annotated_types import Ge
from aswritten import invariant

@invariant
def fifth_powers(a: Annotated[int, Ge(1)], b: Annotated[int, Ge(1)], c: Annotated[int, Ge(1)]) -> bool:
    return a**5 + b**5 != c**5
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("ending", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_outlives_the_command(tmp_path, ending, code):
    (tmp_path / "hard.py").write_text(HARD)
    variables = environment(ASWRITTEN_CACHE=tmp_path / "cache")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with running("prove", "hard.py", cwd=tmp_path, env=variables, **pipes) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        workers = wait_for(lambda: children.read_text().split())
        process.send_signal(ending)
        assert (process.communicate()[0], process.returncode) == (b"", code)
    wait_for(lambda: all(process_state(each) == "Z" for each in workers))


def test_a_terminal_shows_progress(tmp_path):
    (tmp_path / "easy.py").write_text(HARD.replace("a**5 + b**5 != c**5", "a + b > 1"))
    screen, terminal = pty.openpty()
    variables = environment(ASWRITTEN_CACHE=tmp_path / "cache", TERM="xterm")
    with running("prove", "easy.py", cwd=tmp_path, env=variables, stderr=terminal) as process:
        os.close(terminal)
        assert b"Proving" in read_terminal(screen)
        assert process.wait() == 0


def test_jobs_use_every_core_and_keep_their_order():
    results = run_jobs(lambda job: (job, os.getpid()), range(4 * cores()))
    assert [job for job, _ in results] == list(range(4 * cores()))
    assert len({pid for _, pid in results} - {os.getpid()}) == cores()


def test_a_job_whose_process_dies_spoils_no_other():
    def job(number):
        if number % 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    assert run_jobs(job, range(5), lost=lambda number: "lost") == [0, "lost", 2, "lost", 4]
