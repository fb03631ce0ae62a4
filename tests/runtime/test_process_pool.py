"""Proving on all cores: a progress bar on a terminal, and no process left behind."""

import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import environment

from aswritten.runtime.process_pool import cores, run_jobs

HARD = """
from typing import Annotated
from annotated_types import Ge
from aswritten import invariant

@invariant
def fifth_powers(a: Annotated[int, Ge(1)], b: Annotated[int, Ge(1)], c: Annotated[int, Ge(1)]) -> bool:
    return a**5 + b**5 != c**5
"""


def wait_for(condition):
    for _ in range(3_000):
        if found := condition():
            return found
        time.sleep(0.02)
    pytest.fail("it never happened")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("ending", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_outlives_the_command(tmp_path, ending, code):
    (tmp_path / "hard.py").write_text(HARD)
    process = subprocess.Popen(
        [sys.executable, "-m", "aswritten", "prove", "hard.py"],
        cwd=tmp_path,
        env=environment(ASWRITTEN_CACHE=tmp_path / "cache"),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    workers = wait_for(lambda: Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split())
    process.send_signal(ending)
    assert (process.communicate()[0], process.returncode) == (b"", code)
    wait_for(lambda: not any(map(is_running, workers)))


def test_a_terminal_shows_progress(tmp_path):
    (tmp_path / "easy.py").write_text(HARD.replace("a**5 + b**5 != c**5", "a + b > 1"))
    screen, terminal = pty.openpty()
    variables = environment(ASWRITTEN_CACHE=tmp_path / "cache", TERM="xterm")
    command = [sys.executable, "-m", "aswritten", "prove", "easy.py"]
    subprocess.run(
        command, cwd=tmp_path, env=variables, stdout=subprocess.DEVNULL, stderr=terminal, check=True
    )
    os.close(terminal)
    assert b"Proving" in os.read(screen, 65_536)
    os.close(screen)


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
