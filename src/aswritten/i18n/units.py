"""Recognises the ways in which players write a unit."""

from functools import cache

from aswritten.i18n.folding import fold
from aswritten.i18n.messages import in_every_language, mark

_SIGNS = {**dict.fromkeys(('"', "″", "”", "“", "''", "′′"), "in"), "'": "ft", "′": "ft"}
_WORDS = mark("in=inch,inches ft=foot,feet m=meter,meters,metre,metres %=percent d=day,days")
_SMALL = mark(
    "cm=centimeter,centimeters,centimetre,centimetres mm=millimeter,millimeters,millimetre,millimetres"
)


@cache
def unit_named(written: str) -> str:
    """Return one name for all spellings of a unit, in any language. An unknown unit keeps its spelling."""
    folded = fold(written.casefold().removesuffix("."))
    lists = (each for say in in_every_language() for each in f"{say(_WORDS)} {say(_SMALL)}".split())
    spellings = (each.partition("=") for each in lists)
    named = (unit for unit, _, words in spellings if folded in map(fold, words.split(",")))
    return _SIGNS.get(folded) or next(named, folded)


def unit_sign(unit: str | None) -> str:
    """Return what follows a number of this unit in plain text."""
    return "" if unit is None else {"in": '"', "+": "+"}.get(unit_named(unit), f" {unit}")
