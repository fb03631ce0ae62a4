"""Translates the toolkit's messages with the gettext catalogues in `locale/`, one file for each language.

A message is written in English where it is used: in Python, in a template or in a script. `make messages`
copies the literal text of each call of `say`, `refuse` and `mark` into the catalogues.
"""

import ast
import datetime
import gettext
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from aswritten.problems import Refusal, refusal
from aswritten.runtime.cache import Cache, cache_folder, files_digest
from aswritten.texts.language_tags import best_language, language_tag

LOCALE = Path(__file__).parent / "locale"

_Translations = tuple[str, dict[str, list[str]]]
"""A language's plural rule, and the forms of each message by its key."""
_PLAIN = str.maketrans("\u00a0’", " '")


def mark(message: str) -> str:
    """Mark a message for the catalogues where it is defined, so that it can be passed to `say` later."""
    return message


_NAMES = {
    "erratum": mark("Erratum"),
    "faq": mark("FAQ"),
    "house_rule": mark("House rule"),
    "flavour": mark("background"),
    "advice": mark("advice"),
    "example": mark("an example"),
    "procedure": mark("procedure"),
    "missing": mark("missing from the text"),
    "not_in_text": mark("not in the text"),
    "judge": mark("the judge decides"),
    "proved": mark("Proved"),
    "unproved": mark("Tested, not proved"),
    "fails": mark("the rule gives no answer"),
    "not_applicable": mark("the rule does not apply"),
    "needs_facts": mark("more facts are needed"),
    "depends_on_reading": mark("depends on the reading"),
    "text_silent": mark("the text does not say"),
    "judge_decides": mark("the judge decides"),
}


class Messages:
    """The messages in one language, by convention named `say`. A language without a catalogue gets English.

    Only with `typeset` does text keep its no-break spaces and curly apostrophes, as a page needs them.
    """

    def __init__(self, language: str, *, typeset: bool = False) -> None:
        self.language, self.tag, self.typeset = language, language_tag(language), typeset
        self.spoken = best_language([language], _languages(LOCALE)) or "en"
        """The language that the messages are really in."""
        self._plural_rule, self._forms = _catalogue(LOCALE, self.spoken)

    def __call__(self, message: str, /, *, context: str = "", plural: str = "", **values: Any) -> str:
        """Translate a message and fill in its placeholders. With `plural`, the value `n` picks the form."""
        if forms := self._forms.get(_key(message, context)):
            message = forms[gettext.c2py(self._plural_rule)(values["n"]) if plural else 0]
        elif plural and values["n"] != 1:
            message = plural
        return (message if self.typeset else message.translate(_PLAIN)).format(**values)

    def refuse(self, cause: str, remedy: str, /, **values: Any) -> Refusal:
        return refusal(self(cause, **values), self(remedy, **values).strip(" "))

    def name_of(self, key: str) -> str:
        """Return the words for a status or a kind, given the key that it has in files and JSON."""
        return self(_NAMES[key])

    def pair(self, label: str, value: str) -> str:
        """Join a label and its value with a colon, unless the label is a question."""
        return f"{label}{' ' if label.endswith('?') else self(mark(': '))}{value}".rstrip()

    def listed(self, parts: Iterable[str]) -> str:
        return self(mark("; ")).join(parts)

    def for_scripts(self, scripts: Iterable[Path]) -> dict[str, str]:
        """Return the translations of just those messages that these scripts use."""
        keys = (_key(message, context) for file in scripts for message, context, _ in messages_in(file))
        return {key: self._forms[key][0] for key in keys if key in self._forms}

    def date(self, date: datetime.date) -> str:
        from babel.dates import format_date

        return format_date(date, "long", locale=self.spoken)

    @property
    def name(self) -> str:
        """The name of the language in that language."""
        from babel import Locale, UnknownLocaleError

        try:
            name = Locale.parse(self.tag, sep="-").get_display_name() or self.language
        except (UnknownLocaleError, ValueError):
            name = self.language
        return name[0].upper() + name[1:]


def interface_languages() -> list[str]:
    return _languages(LOCALE)


def in_every_language() -> list[Messages]:
    return [Messages(language) for language in interface_languages()]


def messages_in(file: Path) -> Iterator[tuple[str, str, str]]:
    """Yield each message of a source file, with its context and its plural, which may be empty.

    Babel's extractors miss calls inside f-strings, and calls of methods in templates.
    """
    text = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
    call = rf"(?:\b|_)(?:say|mark|refuse)\(\s*({text})(?:,[\s{{]*(?:(context|plural)[=:] ?)?({text}))?"
    for first, role, second in re.findall(call, file.read_text("utf-8")):
        message, other = ast.literal_eval(first), ast.literal_eval(second or "''")
        yield message, other if role == "context" else "", other if role == "plural" else ""
        if other and not role:
            yield other, "", ""


def _key(message: str, context: str | None) -> str:
    return f"{context}\x04{message}" if context else message


@cache
def _languages(folder: Path) -> list[str]:
    return ["en", *sorted(file.stem for file in folder.glob("*.po"))]


@cache
def _catalogue(folder: Path, language: str) -> _Translations:
    """A parsed catalogue is cached on disk, since importing Babel would slow down `cite` and `ask`."""
    if not (file := folder / f"{language}.po").exists():
        return "n != 1", {}
    kept, slot = Cache(cache_folder(None)), f"messages {file}"
    catalogue: _Translations | None = kept.recall(key := files_digest([file]), slot=slot)
    if catalogue is None:
        kept.keep(key, catalogue := _read(file), slot=slot)
    return catalogue


def _read(file: Path) -> _Translations:
    from babel.messages.pofile import read_po

    with file.open("rb") as content:
        catalogue = read_po(content, locale=file.stem)
    translations = {}
    for each in catalogue:
        ids, forms = ([one] if isinstance(one, str) else list(one or ()) for one in (each.id, each.string))
        if ids[0] and all(forms) and not each.fuzzy:
            translations[_key(ids[0], each.context)] = forms
    return catalogue.plural_expr, translations
