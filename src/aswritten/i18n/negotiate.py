"""Which language to answer in."""

import os
import re

from aswritten.i18n.phrases import LANGUAGES, refuse
from aswritten.project.catalogue import Catalogue


def languages_of(catalogue: Catalogue) -> list[str]:
    return sorted({*LANGUAGES, *(code for book in catalogue.books.values() for code in book.languages)})


def choose_language(wanted: str | None, catalogue: Catalogue) -> str:
    """The one asked for, else the locale's, else English."""
    known = languages_of(catalogue)
    by_tag = {_tag(code): code for code in known}

    def offered(written: str) -> str | None:
        return by_tag.get(_tag(written)) or by_tag.get(_tag(written).partition("-")[0])

    spoken = next(filter(None, map(offered, _locales())), "en")
    if wanted is None:
        return spoken
    if chosen := offered(wanted):
        return chosen
    raise refuse(spoken, "no language", wanted=wanted, languages=", ".join(known))


def _tag(written: str) -> str:
    """`de_CH.UTF-8` becomes `de-ch`."""
    return re.split("[.@]", written)[0].replace("_", "-").lower()


def _locales() -> list[str]:
    """In gettext's order."""
    names = ("LC_ALL", "LC_MESSAGES", "LANG")
    chosen = next(filter(None, map(os.environ.get, names)), None)
    if chosen is None and os.name == "nt":
        import locale

        chosen = (locale.getlocale()[0] or "").partition("_")[0]
        chosen = locale.normalize(chosen.lower())
    return [*os.environ.get("LANGUAGE", "").split(":"), chosen or ""]
