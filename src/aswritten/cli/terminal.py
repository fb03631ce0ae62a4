"""Writing to the terminal, so that a user's text stays text."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TextIO

from aswritten.problems import Problem

Style = Literal["bold", "dim", "italic", "underline", "red", "green", "yellow"]

_CODES: dict[Style, int] = {
    "bold": 1,
    "dim": 2,
    "italic": 3,
    "underline": 4,
    "red": 31,
    "green": 32,
    "yellow": 33,
}
_CONTROLS = [*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0)]
_DIRECTION_OVERRIDES = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_ESCAPED = {code: ascii(chr(code))[1:-1] for code in _CONTROLS + _DIRECTION_OVERRIDES}


def inert(text: str) -> str:
    """The text with whatever could steer a terminal spelt out. Line feeds and tabs stay."""
    return text.translate(_ESCAPED)


def styled(text: str, style: Style | None, stream: TextIO | None = None) -> str:
    """Inert text, in colour where the stream is a terminal and NO_COLOR is not set."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if style is None or plain or not (stream or sys.stdout).isatty():
        return inert(text)
    return f"\x1b[{_CODES[style]}m{inert(text)}\x1b[0m"


def write(text: str = "", stream: TextIO | None = None) -> None:
    """Print a line that is already inert, whatever the stream's encoding can hold."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def print_line(text: str = "", style: Style | None = None, stream: TextIO | None = None) -> None:
    write(styled(text, style, stream), stream)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def print_problems(problems: Iterable[Problem], root: Path | None, stream: TextIO | None = None) -> None:
    for problem in problems:
        word = styled("warning", "yellow", stream) if problem.warning else styled("error", "red", stream)
        lines = [*problem.message.splitlines(), *problem.remedy.splitlines()]
        first = problem.place.shown_from(root) if problem.place else lines.pop(0)
        write(f"{word}  {inert(first)}", stream)
        for line in lines:
            print_line(f"  {line}", stream=stream)
