"""Computes the number that Word prints before a paragraph, as ECMA-376 part 1, 17.9 has it."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from aswritten.texts.blocks import SIGNS
from aswritten.texts.readers.docx_styles import LEVELS, Style, Styles, switched_on, value, whole
from aswritten.texts.readers.numerals import letters_or_digits, numeral

_UNKNOWN_FORMAT = "A list is numbered in a script or in words that are not known, so digits stand for them"


class Label(NamedTuple):
    text: str = ""
    depth: int = 0
    doubt: str = ""


class Numbering:
    def __init__(self, part: Element | None, styles: Styles, language: str, version: int) -> None:
        part = Element("numbering") if part is None else part
        self._styles, self._language, self._later = styles, language, version > 1
        self._schemes = {each.get("abstractNumId", ""): each for each in part.findall("abstractNum")}
        self._lists = {each.get("numId", ""): each for each in part.findall("num")}
        self._levels: dict[str, tuple[str, list[Element]]] = {}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def label(self, paragraph: Element, style: Style) -> Label:
        """Advance the list's counter and return the label. Call this once for each paragraph, in order."""
        list_id = style.list_id
        if list_id not in self._lists or (self._later and list_id == "0"):
            return Label()
        if list_id not in self._levels:
            self._levels[list_id] = self._definitions(self._lists[list_id])
        scheme, levels = self._levels[list_id]
        level = self._level(paragraph, style, levels)
        counts = self._counts.setdefault(scheme, {})
        self._advance(list_id, level, levels, counts)
        own = levels[level]
        if _format(own) == "bullet" or not (len(own) if self._later else _format(own)):
            # Word turns a typed "- 1 to hit" into a list by itself.
            bullet = value(own, "lvlText") or ""
            return Label(bullet if self._later and bullet in SIGNS else "•", level)
        if self._later and switched_on(own, "rPr/vanish"):
            return Label("", level)
        unknown: list[str] = []

        def part(slot: re.Match[str]) -> str:
            depth = int(slot[1]) - 1
            count, format = counts.get(depth, self._start(list_id, depth, levels)), _format(levels[depth])
            if not self._later:
                return letters_or_digits(count, format or "")
            if depth > level or format == "bullet":
                return ""
            if switched_on(own, "isLgl") and format not in ("decimalZero", "none"):
                format = "decimal"
            padded = levels[depth].find("AlternateContent/Choice/numFmt")
            if digits := re.match(r"0{1,8}1,", "" if padded is None else padded.get("format", "")):
                return f"{count:0{len(digits[0]) - 1}}"
            if (text := numeral(count, format or "decimal", self._language)) is None:
                unknown.append(_UNKNOWN_FORMAT)
            return str(count) if text is None else text

        text = re.sub("%([1-9])", part, (value(own, "lvlText") or "")[:100]).strip()
        return Label(text, level, "".join(unknown[:1]))

    def _definitions(self, list_: Element) -> tuple[str, list[Element]]:
        """Return the scheme whose counters a list shares, and the definition of each of its levels."""
        chain, scheme = [list_], value(list_, "abstractNumId") or ""
        while self._later and len(chain) < LEVELS and (link := self._find(scheme, "numStyleLink")):
            linked = self._lists.get(value(self._styles.element(link), "pPr/numPr/numId") or "")
            named = (id for id in self._schemes if self._find(id, "styleLink") == link)
            chain.append(Element("num") if linked is None else linked)
            scheme = next(named, None) or value(chain[-1], "abstractNumId") or ""
        levels = []
        for depth in range(LEVELS):
            own = [each.find(f"lvlOverride[@ilvl='{depth}']/lvl") for each in chain]
            shared = self._schemes.get(scheme, Element("")).find(f"lvl[@ilvl='{depth}']")
            levels.append(next((each for each in (*own, shared) if each is not None), Element("lvl")))
        return scheme, levels

    def _find(self, scheme: str, name: str) -> str | None:
        return value(self._schemes[scheme], name) if scheme in self._schemes else None

    def _level(self, paragraph: Element, style: Style, levels: list[Element]) -> int:
        """Return the paragraph's own level, or else the one that names its style."""
        if self._later and paragraph.find("pPr/numPr/ilvl") is None:
            named = {value(each, "pStyle"): depth for depth, each in enumerate(levels)}
            for id in self._styles.chain(self._styles.id_of(paragraph)):
                if id in named:
                    return named[id]
        return style.list_level

    def _override(self, list_id: str, depth: int, otherwise: int) -> int:
        return whole(value(self._lists[list_id], f"lvlOverride[@ilvl='{depth}']/startOverride"), otherwise)

    def _start(self, list_id: str, depth: int, levels: list[Element]) -> int:
        if not self._later:
            return whole(value(levels[depth], "start"), 1)
        return self._override(list_id, depth, whole(value(levels[depth], "start"), 0))

    def _advance(self, list_id: str, level: int, levels: list[Element], counts: dict[int, int]) -> None:
        # An item that skips a level begins that level too.
        for depth in range(level + 1) if self._later else [level]:
            if depth not in counts:
                counts[depth] = self._start(list_id, depth, levels)
            elif depth == level:
                counts[depth] += 1
            if (list_id, depth) not in self._begun:
                counts[depth] = self._override(list_id, depth, counts[depth])
                self._begun.add((list_id, depth))
        for deeper in range(level + 1, LEVELS):
            # `lvlRestart` counts levels from 1, and 0 means never.
            if not self._later or level < whole(value(levels[deeper], "lvlRestart"), deeper):
                counts.pop(deeper, None)


def _format(level: Element) -> str | None:
    return value(level, "numFmt")
