"""Matches what someone typed against names and labels, forgiving how it is written but never guessing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypeVar

from aswritten.i18n.folding import fold, split_words
from aswritten.i18n.messages import Messages
from aswritten.problems import nearest

T = TypeVar("T")

_UNSPOKEN = re.compile(r"[\s_'’()?!]|(?<=[^\W\d])[-,:](?!\d)")


def spelling(text: str) -> str:
    """Give `Große Waffe`, `grosse-waffe` and `GROSSE_WAFFE` one spelling. Digits and signs are kept."""
    return fold(_UNSPOKEN.sub("", unicodedata.normalize("NFC", text).casefold().replace("−", "-")))


def word_starts(text: str) -> set[str]:
    """Return the longer words of a text, cut short so that most inflections of a word are equal."""
    return {fold(word)[:5] for word in split_words(text) if len(word) > 2}


def matching(typed: str, choices: Iterable[tuple[T, Sequence[str]]]) -> list[T]:
    """Find the choices that match. Each has a name, then labels; a match earlier in that list wins."""
    listed = list(choices)
    if exact := [choice for choice, names in listed if names[0] == typed]:
        return exact
    wanted = spelling(typed)
    for count in (1, 2, None):
        if found := [choice for choice, names in listed if wanted in map(spelling, names[:count])]:
            return found
    return [choice for choice, names in listed if any(wanted in _short_forms(each) for each in names[1:])]


def _short_forms(label: str) -> set[str]:
    """Shorten a label: `tired (Weary, Worn)` may also be typed as `tired`, `Weary` or `Worn`."""
    written = re.fullmatch(r"(.+) \((.+)\)", label)
    names = [each for each in written[2].split(", ") if each[:1].isupper()] if written else []
    return {spelling(each) for each in (written[1], *names)} if written else set()


def suggestion_among(typed: str, choices: Iterable[Sequence[str]], say: Messages) -> str:
    """Suggest the nearest choice. If a label in another language is nearest, suggest the reader's own.

    The choices are listed anyway, so one that is not at all like what was typed would only mislead.
    """
    from difflib import SequenceMatcher

    shown = {name: name if name == names[0] else names[1] for names in choices for name in names}
    wanted = spelling(typed[:200])
    return "".join(
        say("Did you mean {names}?", names=shown[name])
        for name in _nearest(typed, shown, 1)
        if wanted
        and (wanted in spelling(name) or SequenceMatcher(None, wanted, spelling(name)).ratio() >= 0.6)
    )


def suggestion(typed: str, names: Iterable[str], say: Messages, *, count: int = 1) -> str:
    near = _nearest(typed, names, count)
    return say("Did you mean {names}?", names=f" {say('or')} ".join(near)) if near else ""


def _nearest(typed: str, names: Iterable[str], count: int) -> list[str]:
    """Return the names that are most like what was typed, first those that contain it."""
    listed, wanted = list(dict.fromkeys(names)), spelling(typed)
    holding = sorted((name for name in listed if len(wanted) > 2 and wanted in spelling(name)), key=len)
    return list(dict.fromkeys([*holding, *nearest(typed[:200], listed, count=count)]))[:count]
