"""Stops Python code that runs too long, such as a loop in an unproved rule."""

import _thread
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class TimeLimitReached(BaseException):
    """This is not an Exception, so that the code that is running does not catch it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TimeLimitReached after so much processor time. A busy machine does not shorten the limit."""
    over, end = threading.Event(), time.process_time() + seconds
    # A timer also interrupts long native calls, during which no other thread runs. Windows has none.
    has_timer = hasattr(signal, "setitimer")
    number = signal.SIGVTALRM if has_timer else signal.SIGABRT

    def expire(*_: object) -> None:
        if not over.is_set():
            raise TimeLimitReached

    def watch() -> None:
        while not over.wait(0.05):
            if time.process_time() > end:
                _thread.interrupt_main(number)

    handler, watcher = signal.signal(number, expire), threading.Thread(target=watch)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.05) if has_timer else watcher.start()
    try:
        yield
    finally:
        over.set()
        signal.setitimer(signal.ITIMER_VIRTUAL, 0) if has_timer else watcher.join()
        signal.signal(number, handler)
