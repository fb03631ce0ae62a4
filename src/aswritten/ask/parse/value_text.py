"""Reads one plain value as players type it. What could mean two things is refused."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

from aswritten.ask.speech import Speech
from aswritten.authoring.facts import Fact
from aswritten.authoring.marks import Dice
from aswritten.authoring.shapes import BoolShape, EnumShape, FractionShape, IntShape, name_of
from aswritten.authoring.values import misfit
from aswritten.i18n.format_values import MOST_LISTED
from aswritten.i18n.messages import Messages, in_every_language, mark
from aswritten.i18n.units import unit_after, unit_named
from aswritten.problems import Refusal
from aswritten.search.fuzzy_names import matching, spelling, suggestion_among

_DIGITS = "[0-9]{1,99}"
_NUMBER = (
    rf"(?P<sign>[-+−–]?)\s*(?:(?:(?P<whole>{_DIGITS})\s+)?(?P<above>{_DIGITS})/(?P<below>{_DIGITS})"
    rf"|(?P<decimal>(?:{_DIGITS})?[.,]{_DIGITS}|{_DIGITS}))\s*(?P<unit>[^\d.,;/\s][^\d,;]*)?"
)


def boolean_written(own: Messages, text: str) -> bool | None:
    """Read yes or no in any language. Where languages disagree on a word, only the player's own counts."""
    for languages in ([own], in_every_language()):
        yes = _is_among(text, (say("yes y true", context="typed for yes") + " 1" for say in languages))
        no = _is_among(text, (say("no n false", context="typed for no") + " 0" for say in languages))
        if yes != no:
            return yes
    return None


def is_none(text: str) -> bool:
    lists = (say("none null nothing", context="typed for none") for say in in_every_language())
    return _is_among(text, ["-", *lists])


def _is_among(text: str, lists: Iterable[str]) -> bool:
    return spelling(text) in {spelling(word) for words in lists for word in words.split()}


def die_pattern() -> str:
    """Return a regular expression for the letter that stands for a die, in any language."""
    letters = (re.escape(say("D", context="die, as in 2D6")) for say in in_every_language())
    return f"(?i:{'|'.join(letters)})"


def dice_written(text: str) -> Dice | None:
    written = re.fullmatch(f"([1-9][0-9]{{0,5}})?{die_pattern()}([1-9][0-9]{{0,5}})!?", text)
    return Dice(int(written[1] or 1), int(written[2])) if written else None


def plain_value(speech: Speech, fact: Fact, text: str) -> object:
    shape = fact.inner
    if isinstance(shape, EnumShape):
        return _member(speech, fact, shape, text)
    if isinstance(shape, BoolShape) and (boolean := boolean_written(speech.say, text)) is not None:
        return boolean
    if isinstance(shape, IntShape | FractionShape):
        return _number(speech, fact, shape, text)
    raise bad_value(speech, fact, text)


def bad_value(speech: Speech, fact: Fact, text: object, cause: str = "", **more: object) -> Refusal:
    cause, remedy = cause or mark("{fact} cannot be “{value}”."), mark("It takes: {accepts}.")
    return speech.say.refuse(
        cause, remedy, fact=fact.name, value=text, accepts=speech.accepts(fact.shape), **more
    )


def _member(speech: Speech, fact: Fact, shape: EnumShape, text: str) -> object:
    names = [(member, speech.names_of_member(member)) for member in shape.members]
    found = matching(text, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise speech.say.refuse(
            "“{typed}” can mean several things.",
            "Write one of: {choices}.",
            typed=text,
            choices=", ".join(map(name_of, found)),
        )
    near = suggestion_among(text, (each for _, each in names), speech.say)
    labelled = ((speech.member(member), name) for member, name in zip(shape.members, shape.names))
    choices = speech.say.listed(
        label if spelling(label) == spelling(name) else f"{label} ({name})" for label, name in labelled
    )
    choices = choices if len(names) <= MOST_LISTED else speech.accepts(shape)
    raise speech.say.refuse(
        "{fact} cannot be “{value}”.",
        "{near} The choices are: {choices}.",
        fact=fact.name,
        value=text,
        near=near,
        choices=choices,
    )


def _number(speech: Speech, fact: Fact, shape: IntShape | FractionShape, text: str) -> int | Fraction:
    spelt_out = re.sub("[¼-¾⅐-⅞]", lambda part: f" {unicodedata.normalize('NFKC', part[0])}", text)
    written = re.fullmatch(_NUMBER, spelt_out.replace("⁄", "/").strip())
    if written is None or (written["below"] and not int(written["below"])):
        raise bad_value(speech, fact, text)
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]00", written["decimal"] or ""):
        raise speech.say.refuse(
            "{fact}={value} could be thousands or a decimal.",
            "Leave out the separator, or the last zeros.",
            fact=fact.name,
            value=text,
        )
    if written["decimal"]:
        number = Fraction(written["decimal"].replace(",", "."))
    else:
        number = int(written["whole"] or 0) + Fraction(int(written["above"]), int(written["below"]))
    number *= 1 if written["sign"] in "+" else -1
    if written["unit"] and unit_named(written["unit"]) != unit_named(unit_after(shape)):
        if shape.unit:
            raise bad_value(
                speech,
                fact,
                text,
                mark("{fact}={value} has the wrong unit: the rule measures in “{unit}”."),
                unit=shape.unit,
            )
        raise bad_value(
            speech, fact, text, mark("{fact}={value} has a unit or a sign after it, and this fact has none.")
        )
    if isinstance(shape, IntShape) and number.denominator != 1:
        raise bad_value(speech, fact, text, mark("{fact}={value} is not a whole number."))
    value = int(number) if isinstance(shape, IntShape) else number
    if misfit(shape, value, fact.name):
        raise bad_value(speech, fact, text, mark("{fact}={value} is out of range."))
    return value
