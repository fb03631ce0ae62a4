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
    """The same for `Große Waffe`, `grosse-waffe` and `GROSSE_WAFFE`. Digits and signs count."""
    return fold(_UNSPOKEN.sub("", unicodedata.normalize("NFC", text).casefold().replace("−", "-")))


def word_starts(text: str) -> set[str]:
    """The longer words, cut short so that most inflections meet."""
    return {fold(word)[:5] for word in split_words(text) if len(word) > 2}


def matching(typed: str, choices: Iterable[tuple[T, Sequence[str]]]) -> list[T]:
    """Each choice comes with its name, then its labels. A name wins over a first label, that over others."""
    listed = list(choices)
    if exact := [choice for choice, names in listed if names[0] == typed]:
        return exact
    wanted = spelling(typed)
    for count in (1, 2, None):
        if found := [choice for choice, names in listed if wanted in map(spelling, names[:count])]:
            return found
    return [choice for choice, names in listed if any(wanted in _short_forms(each) for each in names[1:])]


def _short_forms(label: str) -> set[str]:
    """`tired (Weary, Worn)` is also `tired`, and each of the names in its brackets."""
    written = re.fullmatch(r"(.+) \((.+)\)", label)
    names = [each for each in written[2].split(", ") if each[:1].isupper()] if written else []
    return {spelling(each) for each in (written[1], *names)} if written else set()


def suggestion_among(typed: str, choices: Iterable[Sequence[str]], say: Messages) -> str:
    """Each choice is a name and its labels. A label of another language is answered with the reader's.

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
    """First those that contain what was typed."""
    listed, wanted = list(dict.fromkeys(names)), spelling(typed)
    holding = sorted((name for name in listed if len(wanted) > 2 and wanted in spelling(name)), key=len)
    return list(dict.fromkeys([*holding, *nearest(typed[:200], listed, count=count)]))[:count]
