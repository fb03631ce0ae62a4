"""Works out how an HTML element's text looks, from its tag, its attributes and its CSS."""

import re
from collections.abc import Mapping
from functools import lru_cache

from aswritten.texts.blocks import TextRun
from aswritten.texts.readers.numerals import numeral
from aswritten.texts.readers.styled import PICTURE_FONT

STRUCK_TAGS = frozenset(("del", "s", "strike"))
LINKED_STYLES = "The page links to a style sheet, which is not read, and may strike, hide or raise text"
MATTERS = re.compile(
    r"(?i)display|font|list|hide|opacity|decoration|vertical|visibility|background|mask|color|float|position"
    r"|margin|padding"
)
"""Finds the inline styles that are worth parsing."""

_LIST_STYLES = {
    **dict.fromkeys(("a", "lower-alpha", "lower-latin"), "lowerLetter"),
    **dict.fromkeys(("A", "upper-alpha", "upper-latin"), "upperLetter"),
    **dict.fromkeys(("i", "lower-roman"), "lowerRoman"),
    **dict.fromkeys(("I", "upper-roman"), "upperRoman"),
    **dict.fromkeys(("1", "decimal"), "decimal"),
    **dict.fromkeys(("disc", "circle", "square", "none"), "none"),
    "decimal-leading-zero": "decimalZero",
    "lower-greek": "greek",
    "cjk-ideographic": "japaneseCounting",
}
_SHIFTS = {"sup": 1, "super": 1, "sub": -1, "baseline": 0}
_SLANTED = ("i", "em", "dfn", "cite", "u", "mark")
_STYLING_TAGS = frozenset(("b", "strong", "sup", "sub", "font", *_SLANTED, *STRUCK_TAGS))
_TAB = re.compile(
    r"(?i)(?:^|[\s_-])(?:tabs?(?:bed|pane|panel|content)?|collapse|accordion|carousel)(?![a-z])"
)
_LEAST_GAP = {"px": 3, "pt": 2, "mm": 1, "%": 1}
_NOTE = re.compile(r"(?i)#_?(?:user-content-|sd)?(?:fn|ftn|edn|(?:foot|end|cite_)?note)(?![a-z])")


def inline_style(tag: str, attributes: Mapping[str, str], outer: TextRun) -> TextRun:
    """Return the look that version 1 of the readers saw, which is that of tags and `style` alone."""
    css = attributes.get("style", "").replace(" ", "").lower()
    return TextRun(
        "",
        bold=outer.bold or tag in ("b", "strong") or "font-weight:bold" in css,
        shift=outer.shift or (tag == "sup" or "vertical-align:super" in css) - (tag == "sub"),
        struck=outer.struck or tag in STRUCK_TAGS or "line-through" in css,
        linked=outer.linked or attributes.get("href", "").startswith("#"),
    )


def cascaded_style(
    tag: str, attributes: Mapping[str, str], css: Mapping[str, str], outer: TextRun
) -> TextRun:
    href = attributes.get("href", "")
    if not (css or href or tag in _STYLING_TAGS):
        return outer
    return _restyled(tag, href, attributes.get("color"), tuple(css.items()), outer)


@lru_cache(maxsize=1024)
def _restyled(
    tag: str, href: str, colour: str | None, rules: tuple[tuple[str, str], ...], outer: TextRun
) -> TextRun:
    css = dict(rules)
    font = css.get("font", "").split()
    weight = css.get("font-weight", "bold" if tag in ("b", "strong") or "bold" in font else "inherit")
    underlined = "underline" in css.get("text-decoration", "") and not href
    slant = css.get(
        "font-style", "italic" if tag in _SLANTED or "italic" in font or underlined else "inherit"
    )
    align = css.get("vertical-align", tag) if tag not in ("td", "th", "tr") else ""
    align = variant if (variant := css.get("font-variant-position", "")) in _SHIFTS else align
    # Style resets raise <sup> by its position, and set its alignment to the baseline.
    if css.get("position") == "relative" and (tag in _SHIFTS or "font-size" in css):
        for side, sign in (("top", -1), ("bottom", 1)):
            if offset := re.match(r"(-?)[0.]*[1-9]", css.get(side, "")):
                align = "super" if (sign > 0) != bool(offset[1]) else "sub"
    length = re.fullmatch(r"(-?)[0-9.]*[1-9][0-9.]*(?:%|[a-z]+)", align) if "font-size" in css else None
    return outer._replace(
        bold=outer.bold if weight == "inherit" else bool(re.match("bold|[6-9]00", weight)),
        italic=outer.italic if slant == "inherit" else slant != "normal",
        shift=outer.shift or (_SHIFTS.get(align, 0) if length is None else -1 if length[1] else 1),
        struck=outer.struck
        or "line-through" in css.get("text-decoration", "line-through" * (tag in STRUCK_TAGS)),
        linked=outer.linked or href.startswith("#"),
        target=href if href and not re.match(r"[A-Za-z][\w+.-]*:|//", href) else outer.target,
        colour=outer.colour if href else css.get("color", outer.colour if colour is None else colour),
    )


def stands_apart(css: Mapping[str, str]) -> bool:
    """Return whether an inline element is a box of its own, or has a gap at its side."""
    if css.get("display", "inline") not in ("inline", "none", "contents"):
        return True
    if css.get("float", "none") != "none" or css.get("position") in ("absolute", "fixed"):
        return True
    gaps = [css.get(f"{name}-{side}", "") for name in ("margin", "padding") for side in ("left", "right")]
    for lengths in (css.get(name, "").split() for name in ("margin", "padding")):
        gaps += lengths[1::2] or lengths
    found = (re.fullmatch(r"(\d*\.?\d+)([a-z%]+)", each) for each in gaps)
    return any(each and float(each[1]) >= _LEAST_GAP.get(each[2], 0.2) for each in found)


def arranges(attributes: Mapping[str, str], css: Mapping[str, str]) -> bool:
    """Return whether the element makes a box of each of its children, as a flex box does."""
    return attributes.get("role") == "row" or bool(
        re.search("flex|grid|table-row|table$", css.get("display", ""))
    )


def is_pictorial(attributes: Mapping[str, str], css: Mapping[str, str], outer: bool) -> bool:
    """Return whether the element's font shows symbols in place of letters."""
    family = css.get("font-family") or attributes.get("face")
    return bool(PICTURE_FONT.search(family.partition(",")[0])) if family else outer


def background(attributes: Mapping[str, str], css: Mapping[str, str]) -> str:
    parts = (attributes.get("bgcolor", "").lower(), css.get("background"), css.get("background-image"))
    return " ".join(
        each for each in parts if each and each not in ("none", "transparent", "white", "#fff", "#ffffff")
    )


def is_folded(attributes: Mapping[str, str]) -> bool:
    """Return whether a hidden block is one that a click shows, such as another tab."""
    return bool(_TAB.search(f"{attributes.get('role', '')} {attributes.get('class', '')}"))


def entry_of(attributes: Mapping[str, str]) -> str:
    """Return what an `<input>` shows."""
    kind = attributes.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return "[x]" if "checked" in attributes else "[ ]"
    return attributes.get("value", "") if kind in ("text", "number", "range") else ""


def is_hidden(tag: str, attributes: Mapping[str, str], css: Mapping[str, str]) -> bool:
    """Return whether a browser shows nothing of the element, whatever the elements within it say."""
    unshown = attributes.get("hidden", "until-found") != "until-found" or (
        tag == "dialog" and "open" not in attributes
    )
    return (
        css.get("display", "none" if unshown else "") == "none"
        or css.get("mso-hide") == "all"
        or ("opacity" in css and bool(re.fullmatch(r"0*\.?0+%?", css["opacity"])))
    )


def is_invisible(css: Mapping[str, str], outer: bool) -> bool:
    """Return whether the element's own text is invisible. An element within it may show its text again."""
    if "font-size" in css and re.fullmatch(r"0*\.?0+(?:[a-z]+|%)?", css["font-size"]):
        return True
    if css.get("visibility") in ("hidden", "collapse"):
        return True
    return outer and css.get("visibility") != "visible" and "font-size" not in css


def list_style(attributes: Mapping[str, str], css: Mapping[str, str], otherwise: str) -> str:
    names = (*css.get("list-style-type", "").split(), attributes.get("type", ""))
    return next((_LIST_STYLES[name] for name in names if name in _LIST_STYLES), otherwise)


def item_mark(count: int, style: str) -> str:
    return "•" if style == "none" else f"{numeral(count, style) or count}."


def is_note_reference(attributes: Mapping[str, str]) -> bool:
    roles = " ".join(attributes.get(name, "") for name in ("role", "epub:type", "class"))
    href = attributes.get("href", "")
    named = "noteref" in roles or "footnote-ref" in roles
    return href.startswith("#") and (named or bool(_NOTE.match(href) and re.search(r"\d", href)))


def generated_text(content: str) -> str | None:
    """Return the text that a `content` property adds, or None if it is computed, as a counter is."""
    if content in ("none", "normal") or re.fullmatch(r"(?:no-)?(?:open|close)-quote", content):
        return ""
    strings = r""""((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'"""
    text = "".join(a or b for a, b in re.findall(strings, content))
    if re.sub(strings, "", content).strip() or re.search("[\ue000-\uf8ff]", text):
        return None
    return text.replace("\\A ", " ").replace("\\", "")
