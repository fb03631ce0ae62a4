import signal
import threading

import pytest

from aswritten.solver import z3_backend

HARD = """
(declare-const a Int) (declare-const b Int) (declare-const c Int)
(assert (and (> a 0) (> b 0) (> c 0) (= (+ (* a a a a a) (* b b b b b)) (* c c c c c))))
"""


def test_ctrl_c_while_z3_works_is_raised_and_is_no_time_limit(monkeypatch):
    reply = z3_backend._reply
    timer = threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    monkeypatch.setattr(z3_backend, "_reply", lambda *given: timer.start() or reply(*given))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            z3_backend.ask(z3_backend.check, HARD, 2_000_000_000)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
