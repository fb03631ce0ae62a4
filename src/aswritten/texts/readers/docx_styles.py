"""Resolves a DOCX paragraph's style, and computes the number that Word would print before it."""

import re
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

_LEVELS = 9
_ROMAN = {
    "m": 1000,
    "cm": 900,
    "d": 500,
    "cd": 400,
    "c": 100,
    "xc": 90,
    "l": 50,
    "xl": 40,
    "x": 10,
    "ix": 9,
    "v": 5,
    "iv": 4,
    "i": 1,
}


def value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get("val", "")


def switched_on(element: Element, path: str) -> bool:
    return value(element, path) not in (None, "0", "false", "off")


def _whole(text: str | None, otherwise: int) -> int:
    return int(text) if text and re.fullmatch("[0-9]{1,4}", text) else otherwise


@dataclass(frozen=True)
class Style:
    level: int = 0
    bold: bool = False
    contents: bool = False
    list_id: str = ""
    list_level: int = 0

    def under(self, element: Element) -> "Style":
        """Return this style, overridden by the properties of a derived style or a paragraph."""
        if not element.findall("pPr/*") and element.find("rPr") is None:
            return self
        outline = _whole(value(element, "pPr/outlineLvl"), -1)
        return replace(
            self,
            level=self.level if outline < 0 else (outline + 2) * (outline < _LEVELS),
            bold=self.bold if element.find("rPr/b") is None else switched_on(element, "rPr/b"),
            list_id=value(element, "pPr/numPr/numId") or self.list_id,
            list_level=min(_whole(value(element, "pPr/numPr/ilvl"), self.list_level), _LEVELS - 1),
        )


class Styles:
    def __init__(self, part: Element | None) -> None:
        self._elements = (
            {each.get("styleId", ""): each for each in part.iter("style")} if part is not None else {}
        )
        self._known: dict[str, Style] = {}

    def of(self, paragraph: Element) -> Style:
        id = value(paragraph, "pPr/pStyle") or ""
        if id not in self._known:
            self._known[id] = self._resolve(id)
        return self._known[id].under(paragraph)

    def _resolve(self, id: str) -> Style:
        chain: list[str] = []
        while id and id not in chain and len(chain) < 20:
            chain.append(id)
            id = value(self._elements[id], "basedOn") or "" if id in self._elements else ""
        style = Style()
        for each in reversed(chain):
            element = self._elements.get(each, Element("style"))
            # Word stores the English names, whatever language it speaks.
            name = (value(element, "name") or each).lower().replace(" ", "")
            style = style.under(element)
            if heading := re.fullmatch("heading([1-9])|title|subtitle", name):
                style = replace(style, level=int(heading[1]) + 1 if heading[1] else int(name == "title"))
            style = replace(style, contents=bool(re.fullmatch("(toc|contents)([1-9]|heading)", name)))
        return style


class Numbering:
    def __init__(self, part: Element | None) -> None:
        part = Element("numbering") if part is None else part
        self._schemes = {each.get("abstractNumId", ""): each for each in part.findall("abstractNum")}
        self._lists = {each.get("numId", ""): each for each in part.findall("num")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def label(self, list_id: str, level: int) -> str:
        """Advance the list's counter and return the label. Call this once for each paragraph, in order."""
        if (list_ := self._lists.get(list_id)) is None:
            return ""
        scheme = value(list_, "abstractNumId") or ""

        def definition(depth: int) -> Element:
            own = list_.find(f"lvlOverride[@ilvl='{depth}']/lvl")
            shared = self._schemes.get(scheme, Element("")).find(f"lvl[@ilvl='{depth}']")
            return next((each for each in (own, shared) if each is not None), Element("lvl"))

        def count(depth: int) -> int:
            return counts.get(depth, _whole(value(definition(depth), "start"), 1))

        counts = self._counts.setdefault(scheme, {})
        counts[level] = count(level) + (level in counts)
        if (list_id, level) not in self._begun:
            counts[level] = _whole(value(list_, f"lvlOverride[@ilvl='{level}']/startOverride"), counts[level])
            self._begun.add((list_id, level))
        for deeper in range(level + 1, _LEVELS):
            counts.pop(deeper, None)
        if value(definition(level), "numFmt") in ("bullet", None):
            return "•"

        def part(slot: re.Match[str]) -> str:
            depth = int(slot[1]) - 1
            return _numeral(count(depth), value(definition(depth), "numFmt") or "")

        return re.sub("%([1-9])", part, (value(definition(level), "lvlText") or "")[:100]).strip()


def _numeral(count: int, kind: str) -> str:
    text = f"{count:02}" if kind == "decimalZero" else str(count)
    if kind.endswith("Letter"):
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif kind.endswith("Roman"):
        text = ""
        for letters, worth in _ROMAN.items():
            times, count = divmod(count, worth)
            text += letters * times
    return text.upper() if kind.startswith("upper") else text
