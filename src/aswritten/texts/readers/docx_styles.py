"""Resolves the styles of a DOCX paragraph and of its runs, as ECMA-376 part 1, 17.7 has them."""

import re
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from aswritten.light_dataclass import dataclass

LEVELS = 9

_TOGGLES = ("b", "i", "strike", "vanish")
_VALUES = ("dstrike", "vertAlign", "position", "rFonts", "u", "color", "highlight")
_OFF = (None, "0", "false", "off")
_LEAST_RISE = 4
"""In half-points. Typesetters shift text by less to align it."""

Properties = dict[str, str]


def value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get("val", "")


def switched_on(element: Element, path: str) -> bool:
    return value(element, path) not in _OFF


def whole(text: str | None, otherwise: int) -> int:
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
        outline = whole(value(element, "pPr/outlineLvl"), -1)
        return replace(
            self,
            level=self.level if outline < 0 else (outline + 2) * (outline < LEVELS),
            bold=self.bold if element.find("rPr/b") is None else switched_on(element, "rPr/b"),
            list_id=value(element, "pPr/numPr/numId") or self.list_id,
            list_level=min(whole(value(element, "pPr/numPr/ilvl"), self.list_level), LEVELS - 1),
        )


class Look(NamedTuple):
    bold: bool = False
    italic: bool = False
    struck: bool = False
    hidden: bool = False
    shift: int = 0
    font: str = ""
    underlined: bool = False
    colour: str = ""


class Styles:
    def __init__(self, part: Element | None, version: int) -> None:
        part = Element("styles") if part is None else part
        self._version = version
        self._elements = {each.get("styleId", ""): each for each in part.iter("style")}
        self._defaults = {
            each.get("type", "paragraph"): id
            for id, each in self._elements.items()
            if version > 1 and each.get("default") not in _OFF
        }
        self._base = _properties(part.find("docDefaults/rPrDefault/rPr"))
        self._known: dict[str, Style] = {}
        self._last = part, ""
        self._inherited: dict[tuple[str, ...], Properties] = {}
        self.table: tuple[str, ...] = ()
        """Within a cell: the table's style, and the names of its conditional formats that apply there."""

    def id_of(self, paragraph: Element) -> str:
        # Each of its runs asks, and a search that fails goes through them all.
        if self._last[0] is not paragraph:
            self._last = paragraph, value(paragraph, "pPr/pStyle") or self._defaults.get("paragraph", "")
        return self._last[1]

    def of(self, paragraph: Element) -> Style:
        if (id := self.id_of(paragraph)) not in self._known:
            self._known[id] = self._resolve(id)
        return self._known[id].under(paragraph)

    def look(self, paragraph: Element, direct: Element | None) -> Look:
        """Return how a run of this paragraph looks, given the run's own `rPr`."""
        found = _properties(direct)
        if self._version > 1:
            character = None if direct is None else value(direct, "rStyle")
            key = (self.id_of(paragraph), character or self._defaults.get("character", ""), *self.table)
            if key not in self._inherited:
                self._inherited[key] = self._inherit(*key)
            found = self._inherited[key] | found
        else:
            found = {"b": str(int(self.of(paragraph).bold))} | found | {"position": "", "rFonts": ""}
        if not found:
            return Look()
        bold, italic, strike, hidden, double = (
            found.get(each) not in _OFF for each in (*_TOGGLES, "dstrike")
        )
        rise = re.fullmatch(r"(-?[0-9]{1,4}(?:\.[0-9]+)?)(pt)?", found.get("position", ""))
        steps = int(float(rise[1]) * (2 if rise[2] else 1) / _LEAST_RISE) if rise else 0
        shift = {"superscript": 1, "subscript": -1}.get(found.get("vertAlign", ""), max(min(steps, 1), -1))
        inks = (found.get(each, "") for each in ("color", "highlight"))
        colour = " ".join(each for each in inks if each not in ("", "auto", "000000", "none"))
        underlined = found.get("u", "none") != "none"
        font = found.get("rFonts", "")
        return Look(bold, italic, strike or double, hidden, shift, font, underlined, colour)

    def chain(self, id: str) -> list[str]:
        """Return the ids of a style and of those that it is based on, the nearest first."""
        chain: list[str] = []
        while id and id not in chain and len(chain) < 20:
            chain.append(id)
            id = value(self._elements[id], "basedOn") or "" if id in self._elements else ""
        return chain

    def element(self, id: str) -> Element:
        return self._elements.get(id, Element("style"))

    def _inherit(self, paragraph: str, character: str, table: str = "", *conditions: str) -> Properties:
        found, toggled = dict(self._base), set[str]()
        paths = ["rPr", *(f"tblStylePr[@type='{each}']/rPr" for each in conditions)]
        for id in (table, paragraph, character):
            own: Properties = {}
            for path in paths:
                for each in reversed(self.chain(id)):
                    own |= _properties(self.element(each).find(path))
            found |= {name: text for name, text in own.items() if name not in _TOGGLES}
            # Between kinds of style these toggle: italics within an italic paragraph are upright.
            toggled ^= {name for name in _TOGGLES if own.get(name) not in _OFF}
        return found | dict.fromkeys(toggled, "1")

    def _resolve(self, id: str) -> Style:
        style = Style()
        for each in reversed(self.chain(id)):
            element = self.element(each)
            # Word stores the English names, whatever language it speaks.
            name = (value(element, "name") or each).lower().replace(" ", "")
            style = style.under(element)
            if heading := re.fullmatch("heading([1-9])|title|subtitle", name):
                style = replace(style, level=int(heading[1]) + 1 if heading[1] else int(name == "title"))
            style = replace(style, contents=bool(re.fullmatch("(toc|contents)([1-9]|heading)", name)))
        return style


def _properties(holder: Element | None) -> Properties:
    wanted = (
        each for each in (() if holder is None else holder) if each.tag in _TOGGLES or each.tag in _VALUES
    )
    found = (
        (each.tag, each.get("ascii") if each.tag == "rFonts" else each.get("val", "")) for each in wanted
    )
    return {name: text for name, text in found if text is not None}
