"""A text of `specs/` in each language that it is written in."""

import re
from collections.abc import Mapping

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, nearest
from aswritten.project.tomlfile import TomlTable

LANGUAGE = re.compile(r"[a-z]{2,3}([-_][A-Za-z0-9]{2,8})*")


@dataclass(frozen=True)
class Words:
    """One text in each of the languages that it has been written in."""

    by_language: Mapping[str, str]
    table: TomlTable

    @property
    def place(self) -> Place:
        return self.table.place()

    def get(self, language: str) -> str | None:
        return self.by_language.get(language)


def unwrapped(text: str | None) -> str:
    """Join wrapped lines. Only an empty line starts a new paragraph, and a table keeps its rows."""
    paragraphs = re.split(r"\n\s*\n", (text or "").strip())
    return "\n\n".join(
        ("\n" if each.lstrip().startswith("|") else " ").join(map(str.strip, each.split("\n")))
        for each in paragraphs
    )


def words_in(table: TomlTable, *other_keys: str) -> Words:
    texts = {}
    for key in table.values:
        if key in other_keys:
            continue
        if not LANGUAGE.fullmatch(key):
            guess = "".join(f" Or did you mean `{near}`?" for near in nearest(key, other_keys))
            table.complain(key, f"`{key}` is not a language code.", f'Write one such as de = "…".{guess}')
        elif text := unwrapped(table.get(key, str)):
            texts[key] = text
    return Words(texts, table)


def text_or_words(table: TomlTable, key: str, language: str) -> Words:
    """Read a string as a text in the book's language, or a table as one in several languages."""
    if isinstance(table.values.get(key), dict) and table.values[key]:
        return words_in(table.table(key))
    text = unwrapped(table.need(key, str))
    return Words({language: text} if text else {}, table)


def optional_words(table: TomlTable, key: str, language: str) -> Words:
    return text_or_words(table, key, language) if table.values.get(key, "") != "" else Words({}, table)
