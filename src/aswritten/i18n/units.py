"""Recognises the ways in which players write a unit."""

from functools import cache

from aswritten.authoring.shapes import FractionShape, IntShape
from aswritten.i18n.folding import fold
from aswritten.i18n.messages import in_every_language, mark

_SIGNS = {**dict.fromkeys(('"', "″", "”", "“", "''", "′′"), "in"), "'": "ft", "′": "ft"}
_WORDS = mark("in=inch,inches ft=foot,feet m=meter,meters,metre,metres %=percent d=day,days")
_SMALL = mark(
    "cm=centimeter,centimeters,centimetre,centimetres mm=millimeter,millimeters,millimetre,millimetres"
)


@cache
def _words() -> list[tuple[str, str]]:
    """Return each word for a unit, in any language, with the unit's name."""
    lists = (each for say in in_every_language() for each in f"{say(_WORDS)} {say(_SMALL)}".split())
    return [
        (word, unit)
        for unit, _, words in (each.partition("=") for each in lists)
        for word in words.split(",")
    ]


@cache
def unit_named(written: str) -> str:
    """Return one name for all spellings of a unit, in any language. An unknown unit keeps its spelling."""
    folded = fold(written.casefold().removesuffix("."))
    return _SIGNS.get(folded) or next((unit for word, unit in _words() if fold(word) == folded), folded)


def unit_after(shape: IntShape | FractionShape) -> str:
    """Return the unit that may be typed after a number of this shape, or an empty text."""
    # "4+" is how players say the roll that they need, so it fits any whole number that is no measure or roll.
    return shape.unit or ("+" if isinstance(shape, IntShape) and not shape.dice else "")


def spellings_of(unit: str) -> list[str]:
    """Return the known ways to write a unit."""
    name = unit_named(unit)
    others = [word for word, each in (*_SIGNS.items(), *_words()) if each == name]
    return list(dict.fromkeys([unit, name, *others])) if unit else []


def unit_sign(unit: str | None) -> str:
    """Return what follows a number of this unit in plain text."""
    return "" if unit is None else {"in": '"', "+": "+"}.get(unit_named(unit), f" {unit}")
