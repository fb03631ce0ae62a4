"""Extracts a sentence's numbers, signs and dice terms, in a form that is the same in every language."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

from aswritten.i18n.units import spellings_of, unit_named
from aswritten.light_dataclass import dataclass
from aswritten.project.conversions import Conversion, Measure
from aswritten.texts.language_tags import primary_language

_DICE_LETTERS = {
    **dict.fromkeys(("cs", "hr", "hu", "pl", "sk", "sl"), "k"),
    **dict.fromkeys(("da", "nb", "nn", "no", "sv"), "t"),
    **dict.fromkeys(("ru", "uk"), "кд"),
    "fi": "n",
}
_NUMBER_WORDS = {
    "de": "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "en": "two three four five six seven eight nine ten eleven twelve",
    "fr": "deux trois quatre cinq six sept huit neuf dix onze douze",
}
"""The lists start at two, because the word for one is also an article."""
_SPELLINGS = {"<=": "≤", ">=": "≥", "+/-": "±", "+/−": "±", "*": "×", "＋": "+", "－": "-"}
_DASHES = "-‐‑‒–—"
_SIGN = re.compile(rf"(<=|>=|\+/[-−]|[+−＋－±<>≤≥×÷*{re.escape(_DASHES)}])(\s*)$")
# "Au moins 3" is at least 3, and "de plus 3" in addition.
_SIGN_WORD = re.compile(r"(?i)\b(?<!\bau )(?<!\b[de][en] )(?:(plus)|minus|moins)\s+$")
_UNITS = re.compile(r"""[\s‐‑-]?([^\W\d_]+|["'″′”])(?: ([^\W\d_]{3,}))?""")
_NO_LENGTHS = ("square", "cubic")
_METRES = {"km": Fraction(1000), "m": Fraction(1), "cm": Fraction(1, 100), "mm": Fraction(1, 1000)}
_LINK = re.compile(r"\s*(?:[^\W\d_]{1,3}|[,×–/-])\s*")
"""What stands between two numbers that share a unit, as in "5 by 10 feet"."""


@dataclass(frozen=True)
class Figure:
    written: str
    value: str
    sign: str = ""
    sign_is_optional: bool = False
    """The dash in `1-3` may be no minus, and a language may say `≥` in words."""
    in_words: bool = False
    units: tuple[str, ...] = ()
    """The word after it, if any, and then the unit that it may have from a later word or number."""
    twice: bool = False
    """Whether it is a measure that stands in brackets after another, or that other."""
    implied: bool = False
    """Whether this is a unit with no number, as in "every foot", which may be converted like one foot."""
    measure: str = ""
    """The figure with the word after it."""

    def shown(self, conversions: Sequence[Conversion]) -> str:
        return self.measure if replace(self, units=self.units[:1]).is_measure(conversions) else self.written

    def agrees_with(self, other: "Figure", conversions: Sequence[Conversion] = ()) -> bool:
        if self.sign != other.sign and (
            (self.sign and other.sign) or not (self.sign_is_optional or other.sign_is_optional)
        ):
            return False
        if _decimal(self.value) == _decimal(other.value) and not (self.implied or other.implied):
            ours, theirs = self.units[:1], other.units[:1]
            # Under a declared conversion, "5 ft" is not "5 m".
            if ours == theirs or not (ours and theirs):
                return True
            if not any(_scales(a.unit, ours) and _scales(b.unit, theirs) for a, b in _both_ways(conversions)):
                return True
        return self.converts_to(other, conversions)

    def converts_to(self, other: "Figure", conversions: Sequence[Conversion]) -> bool:
        """Return whether both are the same measure. A bare number in a table or a range may have any unit."""
        return any(
            (ours := _multiples(self.value, self.units, one))
            and ours & _multiples(other.value, other.units, two)
            for one, two in _both_ways(conversions)
        )

    def is_measure(self, conversions: Sequence[Conversion]) -> bool:
        return any(self.units and _scales(one.unit, self.units) for one, _ in _both_ways(conversions))


def _both_ways(conversions: Sequence[Conversion]) -> Iterator[Conversion]:
    for one, two in conversions:
        yield from ((one, two), (two, one))


def _scales(unit: str, units: Sequence[str]) -> list[Fraction]:
    """Return how many of a declared unit each of these is. What is declared in m holds for cm too."""
    name = _unit(unit)
    if not units or name in units:
        return [Fraction(1)]
    return [_METRES[each] / _METRES[name] for each in units if each in _METRES and name in _METRES]


@cache
def _decimal(value: str) -> str:
    """Return `1/2` as `0.5`, and `1.50` as `1.5`."""
    if found := re.fullmatch("([1357])/([248])", value):
        return str(int(found[1]) / int(found[2])) if found[1] < found[2] else value
    return value.rstrip("0").rstrip(".") if re.fullmatch(r"\d+\.\d+", value) else value


@cache
def _multiples(value: str, units: tuple[str, ...], of: Measure) -> set[tuple[Fraction, ...]]:
    """Return what a value may be in multiples of a measure. The range `20/60` has two values."""
    if not _scales(of.unit, units) or not re.fullmatch(
        r"\d{1,12}(\.\d{1,12})?(/\d{1,12}(\.\d{1,12})?)?", value
    ):
        return set()
    return {
        tuple(Fraction(part) * scale / Fraction(of.amount) for part in reading.split("/"))
        for scale in _scales(of.unit, units)
        for reading in {value, _decimal(value)}
    }


def _unit(word: str) -> str:
    return unit_named(word).removesuffix("s") or word


def disagreement(
    ours: list[Figure], theirs: list[Figure], conversions: Sequence[Conversion] = ()
) -> tuple[list[Figure], list[Figure]]:
    """Return the figures that only one side or the other has. Order is ignored, but repetitions count."""
    partners: dict[int, int] = {}
    # Digits find their partners first, since a spare word is forgiven and a spare digit is not.
    ours, theirs = (sorted(side, key=lambda figure: figure.in_words) for side in (ours, theirs))

    def pair(one: int, tried: set[int]) -> bool:
        # A free partner comes first, which spares a long table most of the search.
        for other in sorted(range(len(theirs)), key=partners.__contains__):
            if other not in tried and ours[one].agrees_with(theirs[other], conversions):
                tried.add(other)
                if other not in partners or pair(partners[other], tried):
                    partners[other] = one
                    return True
        return False

    lost = [figure for one, figure in enumerate(ours) if not pair(one, set())]
    added = [figure for other, figure in enumerate(theirs) if other not in partners]
    # "1,5 m (5 ft)" gives one measure twice.
    lost, added = (
        [
            each
            for each in spare
            if not each.implied and not any(_repeats(each, other, conversions) for other in side)
        ]
        for spare, side in ((lost, theirs), (added, ours))
    )
    if lost and added:
        return lost, added
    # "Both" is "les deux", and "twice" is "deux fois".
    return [each for each in lost if not each.in_words], [each for each in added if not each.in_words]


def _repeats(spare: Figure, other: Figure, conversions: Sequence[Conversion]) -> bool:
    return spare.twice and spare.is_measure(conversions) and spare.agrees_with(other, conversions)


def figures_in(text: str, language: str) -> list[Figure]:
    text = re.sub("[¼-¾⅐-⅞]", lambda half: " " + unicodedata.normalize("NFKC", half[0]), text)
    text = re.sub(r"([-+−]) (?=\d⁄)", r"\1", text).replace("⁄", "/")
    figures: list[Figure] = []
    counted: set[int] = set()
    end, after_dice = 0, False
    language = primary_language(language)
    for found in _pattern(language).finditer(text):
        sign, first = _SIGN.search(text, end, found.start()), len(figures)
        for position, value in enumerate(_values(found)):
            if sign and position == 0:
                follows_dice = after_dice and not text[end : sign.start()].strip()
                meaning = "-" if sign[1] in f"−{_DASHES}" else _SPELLINGS.get(sign[1], sign[1])
                written = text[sign.start() : found.end()]
                figures.append(Figure(written, value, meaning, _is_optional(sign, follows_dice)))
            elif position == 0 and (named := _SIGN_WORD.search(text, end, found.start())):
                figures.append(
                    Figure(text[named.start() : found.end()], value, "+" if named[1] else "-", True)
                )
            else:
                figures.append(Figure(value if found["list"] else found[0], value))
        is_bare = text.startswith("|") or ("/" in found[0] and not found["whole"])
        units = _units_after(text, found.end()) or (() if is_bare else ("",))
        word = _UNITS.match(text, found.end())
        counted |= {word.end(1), word.end()} if word else set()
        after = text[found.end() : word.end(1)] if word else ""
        figures[first:] = (
            replace(each, units=units, measure=each.written + after) for each in figures[first:]
        )
        if first and _LINK.fullmatch(text, end, found.start()):
            figures[first - 1] = replace(figures[first - 1], units=figures[first - 1].units + units)
        elif first and re.fullmatch(r"\s?[^\s(]*\s?\(", text[end : found.start()]):
            figures[first - 1 :] = (replace(each, twice=True) for each in figures[first - 1 :])
        end, after_dice = found.end(), bool(found["sides"])
    numbers = {word: str(value) for value, word in enumerate(_NUMBER_WORDS.get(language, "").split(), 2)}
    for each in re.finditer(r"\w+", text):
        if (name := each[0].lower()) in numbers:
            units = _units_after(text, each.end())
            counted |= {word.end(1)} if (word := _UNITS.match(text, each.end())) else set()
            figures.append(Figure(each[0], numbers[name], in_words=True, units=units, measure=each[0]))
        elif name in _length_words() and each.end() not in counted:
            figures.append(Figure(each[0], "1", in_words=True, units=(_unit(name),), implied=True))
    return figures


@cache
def _length_words() -> frozenset[str]:
    return frozenset(word.lower() for unit in ("ft", "in", "m") for word in spellings_of(unit) if word[2:])


def _units_after(text: str, position: int) -> tuple[str, ...]:
    """Return the next word, and the one after it if that is a length, as in "1 extra foot"."""
    if not (found := _UNITS.match(text, position)):
        return ()
    is_length = found[2] and found[2].lower() in _length_words() and found[1].lower() not in _NO_LENGTHS
    return tuple(map(_unit, found.groups() if is_length else [found[1]]))


@cache
def _pattern(language: str) -> re.Pattern[str]:
    die = f"[dw{_DICE_LETTERS.get(language, '')}]"
    gap = "\u00a0\u202f\u2009" + ("" if language in ("de", "en") else " ")
    return re.compile(
        rf"""(?: (?: (?P<count>\d+) | (?<![^\W\d]) ) {die} (?P<sides>\d+)
               | (?P<whole> \d{{1,9}} ) [ \xa0\u202f‐‑-]{{1,2}}
                 (?P<part> 1/2 | [13]/4 | [1357]/8 ) (?![.,/]?\d)
               | (?P<thousands> [1-9]\d{{0,2}} (?: [.,{gap}] \d{{3}} )+ ) (?![.,]?\d)
               | (?P<list> \d+ (?: [.,/] \d+ ){{2,}} )
               | (?P<number> \d+ (?: [.,/] \d+ )? )
             )
             (?P<power> [⁰¹²³⁴-⁹]* ) (?P<or_more> \+ (?! {die}?\d ) )?""",
        re.VERBOSE | re.IGNORECASE,
    )


def _values(found: re.Match[str]) -> Iterator[str]:
    if found["sides"]:
        numbers = [f"{found['count'] or 1}D{found['sides']}"]
    elif found["whole"]:
        numbers = [found["whole"] + _decimal(found["part"])[1:]]
    elif found["thousands"]:
        numbers = [re.sub(r"\D", "", found["thousands"])]
    elif re.fullmatch(r"\d+([.,]\d+)?/\d+([.,]\d+)?", found["list"] or ""):
        numbers = [found["list"].replace(",", ".")]
    else:
        numbers = re.split(r"\D", found["list"]) if found["list"] else [found["number"].replace(",", ".")]
    numbers[-1] += found["power"] + (found["or_more"] or "")
    for number in numbers:
        yield re.sub(r"\d", lambda digit: str(int(digit[0])), number)


def _is_optional(sign: re.Match[str], follows_dice: bool) -> bool:
    if sign[1] not in _DASHES:
        return sign[1][0] not in "+−＋－±"
    if follows_dice and (sign[1] == "-" or not sign[2]):
        return False
    joins_a_word = sign.string[max(sign.start() - 1, 0) : sign.start()].isalnum()
    return joins_a_word or bool(sign[2])
