"""Parses the TOML that `toml_writer` makes of an index, several times as fast as tomllib does."""

import json
import re
from functools import cache
from typing import Any

_TEXT = r'''"(?:[^"\\\x00-\x1f\x7f]++|\\["\\n])*+"'''
_LINE = re.compile(
    rf"""\[\[ (?P<header> [a-z]+ ) \]\]
       | (?P<key> [a-z_]+ ) [ ]=[ ]
         (?P<value> [1-9][0-9]{{0,9}} | 0 | true | {_TEXT} | \[ {_TEXT} (?: ,[ ] {_TEXT} )*+ \] )
       | (?: \# [ -~]* )?""",
    re.VERBOSE,
)


def parse_written(text: str) -> dict[str, Any] | None:
    """Return what tomllib would, or None if the text has anything but that style's lines."""
    top: dict[str, Any] = {}
    arrays: dict[str, list[dict[str, Any]]] = {}
    table = top
    for parsed in map(cache(_line), text.split("\n")):
        if parsed is None:
            return None
        header, key, value = parsed
        if header:
            arrays.setdefault(header, []).append(table := {})
        elif key:
            if key in table:
                return None
            table[key] = value
    return top | arrays if top.keys().isdisjoint(arrays) else None


def _line(line: str) -> tuple[str | None, str | None, Any] | None:
    found = _LINE.fullmatch(line)
    if not found:
        return None
    header, key, value = found.groups()
    is_plain_text = value and value[0] == '"' and "\\" not in value
    return header, key, value[1:-1] if is_plain_text else value and json.loads(value)
