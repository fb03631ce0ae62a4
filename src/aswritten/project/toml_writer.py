"""Writes TOML: new content in one fixed style, and edits that keep an author's comments and layout.

The style is one line for each key, so that changes by two people merge. Stored indexes have it too.
tomli-w cannot write it, and tomlkit is too slow for an index of thousands of paragraphs.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from aswritten.project.tomlfile import read_toml

_BARE_KEY = re.compile(r"[A-Za-z0-9_]+")
_json = json.JSONEncoder(ensure_ascii=False).encode


def toml_table(values: Mapping[str, object], header: str = "", *, quote_keys: bool = False) -> str:
    """Return the header line, if any, and a line for each value that is not None."""
    key = toml_value if quote_keys else _key
    lines = (f"{key(name)} = {toml_value(value)}\n" for name, value in values.items() if value is not None)
    return (header and f"{header}\n") + "".join(lines)


def toml_value(value: object) -> str:
    """Return a value on one line. TOML has no null, so None is written as "none"."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(name)} = {toml_value(part)}' for name, part in value.items())} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    if type(value) is int:
        return str(value)
    # JSON's strings and booleans are valid TOML, except that TOML bans a bare DEL.
    return _json("none" if value is None else value).replace("\x7f", "\\u007f")


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else toml_value(name)


def edited_toml(file: Path, changes: Mapping[str, object], **comments: str) -> str:
    """Return a valid file's content with these top-level keys set. A value of None removes its key."""
    import tomlkit

    document = tomlkit.parse(read_toml(file, []).source.rstrip("\n") + "\n")
    for name, value in changes.items():
        if value is None:
            document.pop(name, None)
        else:
            item = document[name] = tomlkit.value(toml_value(value))
            if name in comments:
                item.comment(comments[name])
    return document.as_string()
