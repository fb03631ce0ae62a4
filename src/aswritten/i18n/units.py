"""The ways in which players write a unit."""

from aswritten.i18n.folding import fold

_SPELLINGS = {
    "in": "in inch inches \" ″ ” “ '' ′′ zoll pouce pouces po ps",
    "cm": "cm zentimeter centimeter centimeters centimetre centimetres",
    "mm": "mm millimeter millimeters millimetre millimetres",
    "m": "m meter metern meters metre metres",
    "ft": "ft foot feet ' ′ fuß pied pieds",
    "%": "% percent prozent pourcent",
    "d": "d day days tag tage tagen jour jours",
}
_UNITS = {fold(word): unit for unit, words in _SPELLINGS.items() for word in words.split()}
_SIGNS = {"in": '"', "+": "+"}


def unit_named(written: str) -> str:
    """One name for all spellings of a unit. A unit that is not listed has just its own."""
    folded = fold(written.casefold().removesuffix("."))
    return _UNITS.get(folded, folded)


def with_unit(number: str, unit: str | None) -> str:
    if unit is None:
        return number
    return number + _SIGNS.get(unit_named(unit), f" {unit}")
