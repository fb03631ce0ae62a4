"""Chooses the language to answer in."""

import os

from aswritten.i18n.messages import Messages, interface_languages
from aswritten.project.catalogue import Catalogue
from aswritten.texts.language_tags import best_language


def languages_of(catalogue: Catalogue) -> list[str]:
    """Return the languages that the toolkit or any book is translated into."""
    of_books = (code for book in catalogue.books.values() for code in book.languages)
    return sorted({*interface_languages(), *of_books})


def choose_language(wanted: str | None, catalogue: Catalogue) -> Messages:
    """Return the messages in the language that was asked for, else in the locale's, else in English."""
    known = languages_of(catalogue)
    say = Messages(best_language(_locales(), known) or "en")
    if wanted is None:
        return say
    if chosen := best_language([wanted], known):
        return Messages(chosen)
    raise say.refuse(
        "There is no language “{wanted}”.",
        "The languages are: {languages}.",
        wanted=wanted,
        languages=", ".join(known),
    )


def _locales() -> list[str]:
    """Return the user's locales, in the order in which gettext tries them."""
    names = ("LC_ALL", "LC_MESSAGES", "LANG")
    chosen = next(filter(None, map(os.environ.get, names)), None)
    if chosen is None and os.name == "nt":
        import locale

        chosen = (locale.getlocale()[0] or "").partition("_")[0]
        chosen = locale.normalize(chosen.lower())
    return [*os.environ.get("LANGUAGE", "").split(":"), chosen or ""]
