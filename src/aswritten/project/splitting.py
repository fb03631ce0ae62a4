"""A book's splitting.toml: the author's corrections to how its text is cut into paragraphs."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast, get_args

from aswritten.problems import Place, Problem
from aswritten.project.tomlfile import Table, read_toml
from aswritten.texts.corrections import Action, Anchor, Correction

SPLITTING_FILE = "splitting.toml"

_HEADER = """\
# Corrections to the splitting, written by `aswritten import`. Delete an entry to undo it.
# `before` and `after` are fingerprints of the words on either side of the spot.
"""


def read_corrections(folder: Path, problems: list[Problem]) -> dict[Correction, Place]:
    top = read_toml(folder / SPLITTING_FILE, problems)
    top.allow_only("correction")
    corrections = {}
    for table in top.tables("correction"):
        table.allow_only("action", "line", "before", "after", "length", "level")
        action = table.need("action", str) and table.choice("action", get_args(Action))
        before = _anchor(table, "before", table.need("before", str))
        after = _anchor(table, "after", table.get("after", str))
        length, level = (max(table.get(key, int) or 0, 0) for key in ("length", "level"))
        if action and before:
            corrections[Correction(cast(Action, action), before, after, length, level)] = table.place()
    return corrections


def _anchor(table: Table, key: str, value: str | None) -> Anchor | None:
    if value is None:
        return None
    fingerprint, _, length = value.partition("/")
    if length.isdecimal() and len(length) < 9 and int(length):
        return Anchor(fingerprint, int(length))
    table.complain(key, f"`{key}` cannot be {value!r}.", "Delete this entry and make the correction again.")
    return None


def corrections_text(corrections: Iterable[tuple[Correction, int | None]]) -> str:
    """The content of splitting.toml. The line at which each correction applies is for the reader's eye."""
    parts = [_HEADER]
    for each, line in corrections:
        anchors = {"before": each.before, "after": each.after}
        numbers = {"line": line, "length": each.length, "level": each.level}
        parts.append(
            f'[[correction]]\naction = "{each.action}"\n'
            + "".join(f"{key} = {number}\n" for key, number in numbers.items() if number)
            + "".join(f'{key} = "{at.fingerprint}/{at.length}"\n' for key, at in anchors.items() if at)
        )
    return "\n".join(parts)
