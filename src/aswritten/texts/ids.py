"""Chooses the part of an id after the book: a heading's slug and a count, or a rule's number."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from aswritten.texts.blocks import RawParagraph

_MAX_SLUG_LENGTH = 48
_SPELT_OUT = str.maketrans(
    {
        "ä": "ae",
        "ö": "oe",
        "ü": "ue",
        "œ": "oe",
        "æ": "ae",
        "ø": "oe",
        "ł": "l",
        "ð": "d",
        "đ": "d",
        "þ": "th",
    }
)


def slug(heading: str) -> str:
    if not heading:
        return "preamble"
    letters = unicodedata.normalize("NFKD", heading.casefold().translate(_SPELT_OUT))
    words = re.findall(r"[a-z0-9]+", "".join(each for each in letters if not unicodedata.combining(each)))
    whole = "-".join(words)
    if len(whole) > _MAX_SLUG_LENGTH:
        whole = whole[: _MAX_SLUG_LENGTH + 1].rpartition("-")[0] or whole[:_MAX_SLUG_LENGTH]
    return whole or "section"


def give_names(passages: Sequence[RawParagraph], kept: Mapping[int, str], taken: Iterable[str]) -> list[str]:
    """Return a name for each paragraph: the one in `kept` at its position, or one never used before."""
    used = {*taken, *kept.values()}
    counts: dict[str, int] = defaultdict(int)
    for each in used:
        stem, _, count = each.rpartition(".")
        if count.isdecimal():
            counts[stem] = max(counts[stem], int(count))
    stems = _stems(passages)
    names = []
    for position, passage in enumerate(passages):
        name = kept.get(position)
        if name is None and passage.number:
            name, repeat = passage.number, 1
            while name in used:
                repeat += 1
                name = f"{passage.number}-{repeat}"
        while name is None or (position not in kept and name in used):
            stem = stems[passage.path]
            counts[stem] += 1
            name = f"{stem}.{counts[stem]}"
        used.add(name)
        names.append(name)
    return names


def _stems(passages: Sequence[RawParagraph]) -> dict[tuple[str, ...], str]:
    """Return each section's slug. Sections of the same name are prefixed with their parent's."""
    stems = {passage.path: slug(passage.heading) for passage in passages}
    namesakes: dict[str, int] = defaultdict(int)
    for stem in stems.values():
        namesakes[stem] += 1
    return {
        path: f"{slug(path[-2])}-{stem}" if namesakes[stem] > 1 and len(path) > 1 else stem
        for path, stem in stems.items()
    }
