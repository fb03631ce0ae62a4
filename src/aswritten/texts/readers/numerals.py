"""Writes a list's count in the styles that ECMA-376 (`numFmt`) and CSS (`list-style-type`) name."""

_ROMAN = dict(
    zip(
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
    )
)
_ALPHABETS = {
    "Letter": "abcdefghijklmnopqrstuvwxyz",
    "russian": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "greek": "αβγδεζηθικλμνξοπρστυφχψω",
    "chicago": "*†‡§",
    "ganada": "가나다라마바사아자차카타파하",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
}
_ZEROS = {"decimalFullWidth": "０", "decimalFullWidth2": "０", "thaiNumbers": "๐", "hindiNumbers": "०"}
_ENCLOSED = {"decimalEnclosedCircle": "①", "decimalEnclosedParen": "⑴", "decimalEnclosedFullstop": "⒈"}
_COUNTING = ("japaneseCounting", "chineseCounting", "chineseCountingThousand", "taiwaneseCounting")
_CARDINALS = (
    "Zero One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen "
    "Seventeen Eighteen Nineteen Twenty"
)
_ORDINALS = (
    "Zeroth First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth "
    "Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth Twentieth"
)


def letters_or_digits(count: int, style: str) -> str:
    """Write the count in Latin letters or Roman numerals if the style says so, and else in digits."""
    text = f"{count:02}" if style == "decimalZero" else str(count)
    if style.endswith("Letter"):
        text = _repeated(count, _ALPHABETS["Letter"])
    elif style.endswith("Roman"):
        text = ""
        for letters, worth in _ROMAN.items():
            times, count = divmod(count, worth)
            text += letters * times
    return text.upper() if style.startswith("upper") else text


def numeral(count: int, style: str, language: str = "en") -> str | None:
    """Write the count in this style, or return None if the style is not known."""
    if style == "none":
        return ""
    if style in ("decimal", "decimalHalfWidth", "decimalZero") or style.endswith(("Letter", "Roman")):
        return letters_or_digits(count, style) if 0 < count < 10_000 else str(count)
    if alphabet := _ALPHABETS.get(style.removesuffix("Lower").removesuffix("Upper")):
        return _repeated(count, alphabet.upper() if style.endswith("Upper") else alphabet) or None
    if style in _ZEROS:
        return "".join(chr(ord(_ZEROS[style]) + int(digit)) for digit in str(abs(count)))
    if first := _ENCLOSED.get(style.removesuffix("Chinese")):
        return chr(ord(first) + count - 1) if 0 < count <= 20 else str(count)
    if style in _COUNTING and 0 < count < 100:
        tens, ones = (" 一二三四五六七八九"[digit].strip() for digit in divmod(count, 10))
        return f"{tens.strip('一')}{tens and '十'}{ones}"
    if language.startswith("en") and style in ("cardinalText", "ordinalText") and 0 <= count <= 20:
        return (_CARDINALS if style == "cardinalText" else _ORDINALS).split()[count]
    ending = "th" if count % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th")
    ordinal = f"{count}{ending}" if language.startswith("en") else f"{count}."
    return {"hex": f"{count:X}", "numberInDash": f"- {count} -", "ordinal": ordinal}.get(style)


def _repeated(count: int, alphabet: str) -> str:
    return alphabet[(count - 1) % len(alphabet)] * ((count + len(alphabet) - 1) // len(alphabet))
