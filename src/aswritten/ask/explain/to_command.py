"""Writes a situation as the command that asks about it, and a play as the one that repeats it."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping

from aswritten.authoring.values import CLASS_KEY

_SPLITS = r"""[\s'"\\]"""


def ask_command(
    rule: str, facts: Mapping[str, object], readings: Iterable[str] = (), event: str | None = None
) -> str:
    """Return the shell command for facts as in JSON or TOML, and readings written `Question.READING`."""
    return shlex.join(ask_words(rule, facts, readings, event))


def ask_words(
    rule: str,
    facts: Mapping[str, object],
    readings: Iterable[str] = (),
    event: str | None = None,
    *,
    yes_no: tuple[str, str] = ("yes", "no"),
) -> list[str]:
    assignments = [word for name, data in facts.items() for word in _assignments(name, data, yes_no)]
    return ["aswritten", "ask", rule, *assignments, *_options(readings, event)]


def play_words(
    procedure: str,
    facts: Mapping[str, object],
    steps: Iterable[tuple[str, Mapping[str, object]]],
    readings: Iterable[str] = (),
    event: str | None = None,
) -> list[str]:
    words = ["aswritten", "play", procedure, *ask_words("", facts)[3:]]
    for step, choices in steps:
        pairs = (word.partition("=") for word in ask_words("", choices)[3:])
        quoted = (f"{name}={shlex.quote(it) if re.search(_SPLITS, it) else it}" for name, _, it in pairs)
        words.append(f"--step={' '.join([step, *quoted])}")
    return [*words, *_options(readings, event)]


def _options(readings: Iterable[str], event: str | None) -> list[str]:
    return [*(f"--reading={each}" for each in readings), *([f"--event={event}"] if event else [])]


def _assignments(name: str, data: object, yes_no: tuple[str, str]) -> Iterator[str]:
    if isinstance(data, Mapping) and CLASS_KEY in data:
        fields = {field: part for field, part in data.items() if field != CLASS_KEY}
        yield f"{name}={data[CLASS_KEY]}"
        yield from _assignments(name, fields, yes_no) if fields else ()
    elif isinstance(data, Mapping) and data:
        for field, part in data.items():
            yield from _assignments(f"{name}.{field}", part, yes_no)
    elif isinstance(data, list) and any(
        isinstance(item, Mapping | list) or item in (None, "none") for item in data
    ):
        for number, item in enumerate(data, 1):
            yield from _assignments(f"{name}.{number}", item, yes_no)
    elif isinstance(data, list):
        yield f"{name}={';'.join(_scalar(item, yes_no) for item in data) or '[]'}"
    else:
        yield f"{name}={_scalar(data, yes_no)}"


def _scalar(data: object, yes_no: tuple[str, str]) -> str:
    if isinstance(data, bool):
        return yes_no[not data]
    return "none" if data is None else str(data)
