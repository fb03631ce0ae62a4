"""Runs jobs on all cores, in forked processes that never outlive their parent."""

import os
import pickle
import select
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, BinaryIO, NoReturn, TypeVar

J = TypeVar("J")
R = TypeVar("R")

LOST = "The process was ended at the limit of its time or memory."

_PR_SET_PDEATHSIG = 1
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_is_worker = False


@dataclass
class _Worker:
    pid: int
    orders: BinaryIO
    replies: BinaryIO
    job: int = -1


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
    results: dict[int, R] = {}
    waiting = list(reversed(range(len(jobs))))
    workers: dict[BinaryIO, _Worker] = {}

    def employ(worker: _Worker) -> None:
        worker.job = waiting.pop()
        with suppress(BrokenPipeError):
            worker.orders.write(worker.job.to_bytes(8))

    try:
        with _progress_bar(progress, len(jobs)) as advance:
            while len(results) < len(jobs):
                while waiting and len(workers) < cores():
                    with _interrupts_held():
                        worker = _start(function, jobs, list(workers.values()))
                        workers[worker.replies] = worker
                    employ(worker)
                for replies in select.select(list(workers), [], [], 0.2)[0]:
                    worker = workers[replies]
                    alive, results[worker.job] = _receive(worker, jobs[worker.job], lost)
                    if alive and waiting:
                        employ(worker)
                    else:
                        _stop(workers.pop(replies))
                advance(len(results))
    finally:
        with _interrupts_held():
            for worker in workers.values():
                _stop(worker)
    return [results[at] for at in range(len(jobs))]


def _receive(worker: _Worker, job: J, lost: Callable[[J], R] | None) -> tuple[bool, R]:
    try:
        succeeded, result = pickle.load(worker.replies)
    except (EOFError, pickle.UnpicklingError):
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


def _start(function: Callable[[J], R], jobs: Sequence[J], others: list[_Worker]) -> _Worker:
    (order_out, order_in), (reply_out, reply_in) = os.pipe(), os.pipe()
    sys.stdout.flush()
    sys.stderr.flush()
    parent = os.getpid()
    if pid := os.fork():
        os.close(order_out)
        os.close(reply_in)
        return _Worker(pid, os.fdopen(order_in, "wb", buffering=0), os.fdopen(reply_out, "rb"))
    for descriptor in (order_in, reply_out, *(end.fileno() for w in others for end in (w.orders, w.replies))):
        os.close(descriptor)
    _serve(function, jobs, parent, order_out, reply_in)


def _serve(function: Callable[[J], R], jobs: Sequence[J], parent: int, orders: int, answers: int) -> NoReturn:
    global _is_worker
    try:
        _is_worker = True
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        if sys.platform == "linux":
            _set_up_on_linux()
        # What a rule prints must not end up inside --json output.
        sys.stdout = sys.stderr
        replies = os.fdopen(answers, "wb")
        while os.getppid() == parent and (order := os.read(orders, 8)):
            try:
                reply = pickle.dumps((True, function(jobs[int.from_bytes(order)])))
            except MemoryError:
                break
            except Exception:
                reply = pickle.dumps((False, traceback.format_exc()))
            replies.write(reply)
            replies.flush()
    finally:
        os._exit(0)


def _set_up_on_linux() -> None:
    import ctypes

    libc = ctypes.CDLL(None)
    libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # Each query's Z3 context takes megabytes. Returning them to the kernel costs more than most proofs.
    if hasattr(libc, "mallopt"):
        libc.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        libc.mallopt(_M_TRIM_THRESHOLD, 128 * 2**20)


def _stop(worker: _Worker) -> None:
    os.kill(worker.pid, signal.SIGKILL)
    os.waitpid(worker.pid, 0)
    worker.orders.close()
    worker.replies.close()


@contextmanager
def _progress_bar(label: str | None, total: int) -> Iterator[Callable[[int], Any]]:
    if label is None or not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    # It is drawn from this thread alone, since a fork would copy another thread's locks.
    bar = Progress(
        *(TextColumn(label, markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    with bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done, refresh=True)
