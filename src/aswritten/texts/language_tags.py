"""Parses language tags, such as `de`, `pt-BR` and `de_CH.UTF-8`, and picks the best of several."""

import re
from collections.abc import Iterable


def language_tag(written: str) -> str:
    """Return the tag as HTML spells it: `de_CH.UTF-8` becomes `de-CH`."""
    return re.split("[.@]", written)[0].replace("_", "-")


def primary_language(written: str) -> str:
    """Return the language without its region or script: `de_CH` becomes `de`."""
    return language_tag(written).partition("-")[0].lower()


def best_language(wanted: Iterable[str], offered: Iterable[str]) -> str | None:
    """Return the first wanted language that is offered, with its region if possible and else without."""
    by_tag = {language_tag(each).lower(): each for each in offered}
    tags = (tag for each in wanted for tag in (language_tag(each).lower(), primary_language(each)))
    return next((by_tag[tag] for tag in tags if tag in by_tag), None)
