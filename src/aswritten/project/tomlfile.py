"""Reads hand-edited TOML so that every fault is reported at its line, and none stops the rest."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Problem, Refusal, nearest
from aswritten.texts.decoding import decode, read_bytes

T = TypeVar("T")
KeyPath = tuple[str | int, ...]

SUBFOLDERS = ("examples", "events", "labels", "paragraphs", "translations")
"""The folders within a book's own that hold TOML files."""

_KEY = r"""(?:[\w-]+|"(?:[^"\\]|\\.)*"|'[^']*')"""
_DOTTED = rf"{_KEY}(?:\s*\.\s*{_KEY})*"
_TEXT_OR_ODD_SPACE = re.compile(
    r"""#.*|"{3}(?s:\\.|[^\\])*?"{3,5}|'{3}(?s:.*?)'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|([^\S \t\n]|\u200b)"""
)
_USUAL_SLIPS = {
    r"^\s*(?:```|~~~)": "This line is Markdown's frame around the TOML. Delete it, and the one at the end.",
    r"""=\s*[“”„«‘’]|^[^"]*"[^"]*[“”»]\s*$""": 'The quotes are curled. Use straight ones: "text".',
    r'=\s*"[^"]*\d"\s*[^\s,}\]#]|\d""\s*$': 'An inch mark ends the text too soon. Write it as \\".',
    r'^[^"]*=\s*"[^"]*$': 'Close the quote. A text that runs over several lines needs three: """text""".',
    r"=\s*\{[^}]*$": "Close the brace. What stands between { and } must stay on one line.",
    r"^\s*date\s*=": "Write year, month and day: date = 2026-03-14.",
    r"=\s*(?:True|False|TRUE|FALSE|(?i:yes|no))\s*(?:[,}#]|$)": "Write true or false, in small letters.",
    r"=\s*-?\d+[,/]\d+\s*(?:[,}#]|$)": 'Write a fraction as 2.5 or "5/2".',
    r"""^[^"']*=\s*[^\W\d][\w.]*\s*(?:[,}#]|$)""": 'Put a name or a word in quotes: "REEDS".',
    r'"[^"]*\\[^"\\nt]': "Within quotes, write a backslash twice.",
    r"^\s*[\w-]+\s*:": "Write = in place of the colon.",
}
_BARE: dict[type, str] = {int: r"-?\d+", bool: "true|false"}
_KINDS: dict[type, str] = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list in square brackets",
    dict: "a table",
}


@dataclass
class _File:
    path: Path
    text: str
    problems: list[Problem]

    @cached_property
    def lines(self) -> dict[KeyPath, int]:
        """The line at which each table and key starts, since tomllib keeps no positions."""
        found: dict[KeyPath, int] = {}
        latest: dict[KeyPath, int] = {}
        table: KeyPath = ()
        for number, line in enumerate(self.text.split("\n"), 1):
            if header := re.match(rf"\s*(\[\[?)\s*({_DOTTED})\s*\]\]?\s*(#.*)?$", line):
                table = ()
                names = _names(header[2])
                for position, name in enumerate(names, 1):
                    table += (name,)
                    found.setdefault(table, number)
                    if header[1] == "[[" and position == len(names):
                        latest[table] = latest.get(table, -1) + 1
                    if table in latest:
                        table += (latest[table],)
                found.setdefault(table, number)
            elif assignment := re.match(rf"\s*({_DOTTED})\s*=", line):
                found.setdefault(table + _names(assignment[1]), number)
        return found


def _names(dotted: str) -> tuple[str, ...]:
    return tuple(name.strip("\"'") for name in re.findall(_KEY, dotted))


@dataclass(frozen=True)
class TomlTable:
    """A TOML table. A getter that meets a fault records a problem and returns nothing."""

    values: dict[str, Any]
    _file: _File
    _path: KeyPath = ()

    @property
    def source(self) -> str:
        """The text of the whole file."""
        return self._file.text

    @property
    def file(self) -> Path:
        return self._file.path

    @property
    def path(self) -> KeyPath:
        """The keys that lead from the top of the file to this table."""
        return self._path

    def place(self, key: str | None = None) -> Place:
        path = self._path if key is None else (*self._path, key)
        while path and path not in self._file.lines:
            path = path[:-1]
        return Place(self._file.path, self._file.lines.get(path, 1))

    def complain(self, key: str | None, message: str, remedy: str) -> None:
        self._file.problems.append(Problem(self.place(key), message, remedy))

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.values.get(key)
        if value is None or type(value) is kind:
            return value
        bare, remedy = str(value).strip().lower(), f"Write {_KINDS[kind]}."
        if isinstance(value, str) and kind in _BARE and re.fullmatch(_BARE[kind], bare):
            remedy = f"Drop the quotes: {bare}."
        self.complain(key, f"`{key}` cannot be {value!r}.", remedy)
        return None

    def need(self, key: str, kind: type[T]) -> T | None:
        if self.values.get(key, "") == "":
            self.complain(key, f"`{key}` is missing.", f"Add `{key} = ` with {_KINDS[kind]}.")
            return None
        return self.get(key, kind)

    def choice(self, key: str, choices: tuple[str, ...]) -> str | None:
        value = self.get(key, str)
        if value is None or value in choices:
            return value
        self.complain(key, f"`{key}` cannot be {value!r}.", f"Write one of: {', '.join(choices)}.")
        return None

    def texts(self, key: str) -> tuple[str, ...]:
        """Return a list of strings. A single string counts as a list of one."""
        value = self.values.get(key, [])
        items = value if isinstance(value, list) else [value]
        if all(isinstance(item, str) for item in items):
            return tuple(items)
        self.complain(key, f"`{key}` cannot be {value!r}.", 'Write texts in quotes: ["one", "two"].')
        return ()

    def table(self, key: str) -> "TomlTable":
        return TomlTable(self.get(key, dict) or {}, self._file, (*self._path, key))

    def tables(self, key: str) -> Iterator["TomlTable"]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            self.complain(key, f"`{key}` is not a list of entries.", f"Start each entry with `[[{key}]]`.")
            return
        for position, item in enumerate(value):
            yield TomlTable(item, self._file, (*self._path, key, position))

    def allow_only(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                remedy = f"Did you mean `{nearest(key, keys)[0]}`? The keys are: {', '.join(keys)}."
                self.complain(key, f"`{key}` means nothing here.", remedy)


def new_table(file: Path, *path: str) -> TomlTable:
    """Return the empty table that stands for one which the file does not have yet."""
    return TomlTable({}, _File(file, "", []), path)


def read_toml(path: Path, problems: list[Problem]) -> TomlTable:
    """Return the file's top table. It is empty if the file is absent, or broken and reported."""
    file = _File(path, "", problems)
    try:
        if path.exists():
            inner = path.parent.name in SUBFOLDERS and path.parent.parent.name != "specs"
            language = language_of(path.parent.parent if inner else path.parent)
            file.text = decode(read_bytes(path), path, language).text
        return TomlTable(_parsed(file), file)
    except Refusal as refused:
        problems.extend(refused.problems)
    except RecursionError:
        problems.append(Problem(Place(path), "The brackets nest too deeply.", "Flatten the entry."))
    except ValueError as error:
        problems.append(_malformed(file, str(error)))
    return TomlTable({}, file)


def language_of(folder: Path) -> str:
    """Return the language in a book's book.toml. It is read from the bytes, since decoding needs it."""
    try:
        data = read_bytes(folder / "book.toml").replace(b"\0", b"")
    except Refusal:
        return "en"
    found = re.search(rb"(?:^|[\r\n])[^\w#\r\n]*language\W+([\w-]+)", data)
    return found[1].decode() if found else "en"


def _parsed(file: _File) -> dict[str, Any]:
    # A command that finds the project in the cache parses nothing.
    import tomllib

    from aswritten.project.written_toml import parse_written

    # Some systems store an umlaut as two characters, and a heading must still match its label.
    file.text = unicodedata.normalize("NFC", file.text)
    try:
        return (file.path.name == "index.toml" and parse_written(file.text)) or tomllib.loads(file.text)
    except tomllib.TOMLDecodeError:
        # Pasting from a web page brings no-break spaces, which TOML allows only within quotes.
        file.text = _TEXT_OR_ODD_SPACE.sub(lambda found: " " if found[1] else found[0], file.text)
        return tomllib.loads(file.text)


def _malformed(file: _File, error: str) -> Problem:
    lines = file.text.rstrip("\n").split("\n")
    position = re.search(r"\(at line (\d+)", error)
    number = min(int(position[1]), len(lines)) if position else len(lines)
    remedy = next(
        (advice for slip, advice in _USUAL_SLIPS.items() if re.search(slip, lines[number - 1][:2000])),
        'Write `key = "text"` or `key = 3`, each key once, and close every quote and bracket.',
    )
    cause = re.sub(r" \(at .*\)$", "", error)
    return Problem(Place(file.path, number), f"This is not valid TOML: {cause}.", remedy)
