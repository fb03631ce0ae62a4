"""Runs jobs on all cores, in forked processes that never outlive their parent."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from aswritten.runtime.progress import progress as show_progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

J = TypeVar("J")
R = TypeVar("R")

LOST = "The process was ended at the limit of its time or memory."

_PR_SET_PDEATHSIG = 1
_is_worker = False


def in_worker() -> bool:
    return _is_worker


@contextmanager
def deadline(seconds: int) -> Iterator[None]:
    """End a worker that stays in the block too long, even if it is stuck in native code."""
    if _is_worker:
        signal.alarm(seconds)
    try:
        yield
    finally:
        if _is_worker:
            signal.alarm(0)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(
    function: Callable[[J], R],
    jobs: Sequence[J],
    *,
    progress: str | None = None,
    lost: Callable[[J], R] | None = None,
) -> list[R]:
    """Return the results in the jobs' order. `lost` gives the result of a job whose process died."""
    if _is_worker or not hasattr(os, "fork"):
        return [function(job) for job in jobs]
    from multiprocessing.connection import Pipe, wait

    results: dict[int, R] = {}
    waiting = list(reversed(range(len(jobs))))
    pids: dict[Any, int] = {}
    running: dict[Any, int] = {}
    worker: Any

    def employ(worker: "Connection") -> None:
        running[worker] = waiting.pop()
        with suppress(ConnectionError):
            worker.send(running[worker])

    try:
        with show_progress(progress, len(jobs)) as advance:
            while len(results) < len(jobs):
                while waiting and len(pids) < cores():
                    worker, own_end = Pipe()
                    sys.stdout.flush()
                    sys.stderr.flush()
                    parent = os.getpid()
                    with _interrupts_held(), own_end:
                        pids[worker] = os.fork() or _serve(function, jobs, parent, own_end, [worker, *pids])
                    employ(worker)
                for worker in wait(list(pids), 0.2):
                    alive, results[running[worker]] = _receive(worker, jobs[running[worker]], lost)
                    if alive and waiting:
                        employ(worker)
                    else:
                        _stop(worker, pids.pop(worker))
                advance(len(results))
    finally:
        with _interrupts_held():
            for worker, pid in pids.items():
                _stop(worker, pid)
    return [results[at] for at in range(len(jobs))]


def _receive(worker: "Connection", job: J, lost: Callable[[J], R] | None) -> tuple[bool, R]:
    try:
        succeeded, result = worker.recv()
    except (EOFError, OSError):
        if lost is None:
            raise RuntimeError(f"The process that worked on {job!r} ended without an answer.") from None
        return False, lost(job)
    if not succeeded:
        raise RuntimeError(f"A worker failed:\n{result}")
    return True, result


@contextmanager
def _interrupts_held() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(
    function: Callable[[J], R],
    jobs: Sequence[J],
    parent: int,
    pipe: "Connection",
    inherited: list["Connection"],
) -> NoReturn:
    global _is_worker
    try:
        _is_worker = True
        # Looking for garbage among the parent's objects would copy every page that holds one.
        gc.freeze()
        for each in inherited:
            each.close()
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        if sys.platform == "linux":
            _set_up_on_linux()
        # What a rule prints must not end up inside --json output.
        sys.stdout = sys.stderr
        while os.getppid() == parent:
            job = jobs[pipe.recv()]
            try:
                pipe.send((True, function(job)))
            except MemoryError:
                break
            except Exception:
                pipe.send((False, traceback.format_exc()))
    finally:
        os._exit(0)


def _set_up_on_linux() -> None:
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _stop(worker: "Connection", pid: int) -> None:
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    worker.close()
