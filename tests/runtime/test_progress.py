import os
import pty
import sys

from support import read_terminal

from aswritten.runtime.progress import progress, tracked


def test_a_terminal_shows_the_count_and_ends_on_an_empty_line(monkeypatch):
    screen, terminal = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    with os.fdopen(terminal, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        assert list(tracked("abc", "Reading \x07bell.md")) == ["a", "b", "c"]
    shown = read_terminal(screen)
    assert b"Reading bell.md [" in shown
    assert b"0/3" in shown
    assert shown.endswith(b"\r\x1b[K")


def test_a_pipe_gets_nothing(capsys):
    with progress("Reading", 3) as advance:
        advance(2)
    assert capsys.readouterr() == ("", "")
