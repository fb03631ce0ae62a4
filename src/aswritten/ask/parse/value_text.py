"""Reads one plain value as players type it. What could mean two things is refused."""

import re
import unicodedata
from enum import Enum
from fractions import Fraction

from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Dice
from aswritten.authoring.shapes import BoolShape, EnumShape, FractionShape, IntShape
from aswritten.authoring.values import misfit
from aswritten.i18n.speech import Speech
from aswritten.i18n.units import unit_named
from aswritten.problems import Refusal
from aswritten.search.fuzzy_names import matching, spelling, suggestion_among

YES = frozenset(map(spelling, ("yes", "y", "true", "ja", "j", "wahr", "oui", "o", "vrai", "1")))
NO = frozenset(map(spelling, ("no", "n", "false", "nein", "falsch", "non", "faux", "0")))
NONE = frozenset(
    ("none", "null", "nothing", "kein", "keine", "keiner", "keins", "nichts", "aucun", "aucune", "rien", "-")
)

_DIGITS = "[0-9]{1,99}"
_NUMBER = re.compile(
    rf"(?P<sign>[-+−–]?)\s*(?:(?:(?P<whole>{_DIGITS})\s+)?(?P<above>{_DIGITS})/(?P<below>{_DIGITS})"
    rf"|(?P<decimal>(?:{_DIGITS})?[.,]{_DIGITS}|{_DIGITS}))\s*(?P<unit>[^\d.,;/\s][^\d,;]*)?"
)


def dice_written(text: str) -> Dice | None:
    written = re.fullmatch(r"(?i)([1-9][0-9]{0,5})?[wd]([1-9][0-9]{0,5})", text)
    return Dice(int(written[1] or 1), int(written[2])) if written else None


def plain_value(speech: Speech, fact: Fact, text: str) -> bool | int | Fraction | Enum:
    shape = fact.inner
    if isinstance(shape, EnumShape):
        return _member(speech, fact, shape, text)
    if isinstance(shape, BoolShape) and spelling(text) in YES | NO:
        return spelling(text) in YES
    if isinstance(shape, IntShape | FractionShape):
        return _number(speech, fact, shape, text)
    raise bad_value(speech, fact, text)


def bad_value(speech: Speech, fact: Fact, text: object, key: str = "bad value", **more: object) -> Refusal:
    return speech.refuse(key, fact=fact.name, value=text, accepts=speech.accepts(fact.shape), **more)


def _member(speech: Speech, fact: Fact, shape: EnumShape, text: str) -> Enum:
    names = [(member, speech.names_of_member(member)) for member in shape.members]
    found = matching(text, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise speech.refuse("ambiguous", typed=text, choices=", ".join(each.name for each in found))
    near = suggestion_among(text, (each for _, each in names), speech.language)
    choices = speech.listed(
        label
        if spelling(label := speech.labels.member(member)) == spelling(member.name)
        else f"{label} ({member.name})"
        for member in shape.members
    )
    raise speech.refuse("bad choice", fact=fact.name, value=text, near=near, choices=choices)


def _number(speech: Speech, fact: Fact, shape: IntShape | FractionShape, text: str) -> int | Fraction:
    spelt_out = re.sub("[¼-¾⅐-⅞]", lambda part: f" {unicodedata.normalize('NFKC', part[0])}", text)
    written = _NUMBER.fullmatch(spelt_out.replace("⁄", "/").strip())
    if written is None or (written["below"] and not int(written["below"])):
        raise bad_value(speech, fact, text)
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]00", written["decimal"] or ""):
        raise bad_value(speech, fact, text, "thousands")
    if written["decimal"]:
        number = Fraction(written["decimal"].replace(",", "."))
    else:
        number = int(written["whole"] or 0) + Fraction(int(written["above"]), int(written["below"]))
    number *= 1 if written["sign"] in "+" else -1
    # "4+" is how players say the roll that they need, so it fits any whole number that is no measure or roll.
    own_unit = shape.unit or ("+" if isinstance(shape, IntShape) and not shape.dice else "")
    if written["unit"] and unit_named(written["unit"]) != unit_named(own_unit):
        raise bad_value(speech, fact, text, "wrong unit" if shape.unit else "no unit", unit=shape.unit)
    if isinstance(shape, IntShape) and number.denominator != 1:
        raise bad_value(speech, fact, text, "not whole")
    value = int(number) if isinstance(shape, IntShape) else number
    if misfit(shape, value, fact.name):
        raise bad_value(speech, fact, text, "out of range")
    return value
