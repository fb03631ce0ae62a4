"""The site's own words in one language. A language without a locale file gets the English ones."""

import datetime
import re
import tomllib
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.dates import format_date

LOCALES = Path(__file__).parent / "locales"


class Interface:
    def __init__(self, language: str) -> None:
        self.language = language
        self.tag = language_tag(language)
        base = re.split("[-_]", language)[0]
        self.spoken = base if (LOCALES / f"{base}.toml").is_file() else "en"
        """The language that the interface is really in."""
        words = tomllib.loads((LOCALES / f"{self.spoken}.toml").read_text(encoding="utf-8"))
        self.for_scripts: dict[str, str] = words["script"]
        self._words: dict[str, Any] = {**words["page"], **words["script"]}
        self._locale = _locale(language)

    def __call__(self, key: str, **values: object) -> str:
        words: str = self._words[key]
        return words.format(**values)

    def count(self, key: str, n: int) -> str:
        singular, plural = self._words[key]
        return str(singular if n == 1 or (n == 0 and self.spoken == "fr") else plural).format(n=n)

    def date(self, date: datetime.date) -> str:
        return format_date(date, "long", locale=self.spoken)

    @property
    def name(self) -> str:
        """What the language calls itself."""
        name = (self._locale and self._locale.get_display_name()) or self.language
        return name[0].upper() + name[1:]


def language_tag(language: str) -> str:
    return language.replace("_", "-")


def _locale(language: str) -> Locale | None:
    try:
        return Locale.parse(language_tag(language), sep="-")
    except (UnknownLocaleError, ValueError):
        return None
