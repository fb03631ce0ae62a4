"""Writes TOML: new content in one fixed style, and edits that keep an author's comments and layout.

The style is one line for each key, so that changes by two people merge. Stored indexes have it too.
tomli-w cannot write it, and tomlkit is too slow for an index of thousands of paragraphs.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aswritten.problems import Place, refusal
from aswritten.project.tomlfile import KeyPath, read_toml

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


def edited_tables(file: Path, changes: Mapping[KeyPath, Mapping[str, object]]) -> str:
    """Return a valid file's content with keys set in the tables at these paths, which may be new."""
    import tomllib

    import tomlkit

    top = read_toml(file, [])
    text, expected = top.source.rstrip("\n") + "\n" * bool(top.source), top.values
    new = {path: values for path, values in changes.items() if len(path) == 1 and path[0] not in expected}
    if len(new) < len(changes):
        document = tomlkit.parse(text)
        for path, values in changes.items():
            _edit_table(document, path, values) if path not in new else None
        text = document.as_string()
    text += "".join(f"\n{toml_table(values, f'[{toml_value(path[0])}]')}" for path, values in new.items())
    for path, values in changes.items():
        table = expected
        for key in path:
            if isinstance(key, str) and not isinstance(table.get(key), dict | list):
                table[key] = {}
            table = table[key]  # type: ignore[index]
        table.update(values)
    try:
        is_right = tomllib.loads(text) == expected
    except tomllib.TOMLDecodeError:
        is_right = False
    if not is_right:
        remedy = "Nothing was changed. Give each table one header, with all its keys below it."
        raise refusal("This file's layout does not allow it to be edited safely.", remedy, Place(file))
    has_crlf = file.exists() and b"\r\n" in file.read_bytes()
    return text.lstrip("\n").replace("\n", "\r\n" if has_crlf else "\n")


def _edit_table(document: Any, path: KeyPath, values: Mapping[str, object]) -> None:
    import tomlkit
    from tomlkit.items import InlineTable

    outer, table = None, document
    for key in path[:-1]:
        table = table[key] if isinstance(key, int) or key in table else table.setdefault(key, tomlkit.table())
    if path:
        outer, table = table, table[path[-1]] if isinstance(path[-1], int) else table.get(path[-1])
    if outer is not None and (isinstance(table, InlineTable) or not isinstance(table, dict)):
        kept = table.unwrap() if isinstance(table, InlineTable) else {}
        outer[path[-1]] = tomlkit.value(toml_value({**kept, **values}))
    else:
        for name, value in values.items():
            table[name] = tomlkit.value(toml_value(value))
