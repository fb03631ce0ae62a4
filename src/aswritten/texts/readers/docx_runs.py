"""Reads the runs of a DOCX paragraph, with their fields, symbols, equations, pictures and notes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import field
from xml.etree.ElementTree import Element

from aswritten.light_dataclass import dataclass
from aswritten.texts.blocks import TextRun
from aswritten.texts.readers.docx_styles import Styles, switched_on, value, whole
from aswritten.texts.readers.equations import UNSURE_EQUATION, Equation
from aswritten.texts.readers.styled import PICTURE_FONT, UNKNOWN_SYMBOL

# Word stores a text box twice, the second time for older programs.
UNSEEN = frozenset(("Fallback", "del", "moveFrom", "pPr", "rPr", "rPrChange", "pPrChange"))

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The Symbol font's own codes for the signs that rules use.
_FIRST_SYMBOLS = dict(zip(b"\xa3\xb3\xb4\xb8\xb1\xb9\xae\xac\xb0-+<=>", "≤≥×÷±≠→←°−+<=>"))
_SYMBOLS = {
    **{code: chr(code) for code in b" !#%&(),./0123456789:;?[]_{|}"},
    **dict(zip(b"abcdefghijklmnopqrstuvwxyz", "αβχδεφγηιϕκλμνοπθρστυϖωξψζ")),
    **dict(zip(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ")),
    **dict(zip(b"*~\xa2\xa4\xa5\xa7\xa8\xa9\xaa\xab\xad\xaf\xb2\xb7\xba\xbb\xbc\xbe", "∗∼′⁄∞♣♦♥♠↔↑↓″•≡≈…—")),
    **dict(zip(b"\xd6\xd7\xdb\xdc\xde\xe5\xe9\xeb\xf9\xfb", "√⋅⇔⇐⇒∑⌈⌊⌉⌋")),
    **_FIRST_SYMBOLS,
}
_DEEPEST_FIELD = 20
# Word describes pictures by itself, and says so.
_GUESSED = re.compile(r"(?i)automati\w+ ge?n|généré|AI-generated|KI-generiert|with \w+ confidence")
_EMBEDDED = "An embedded object, such as an old equation, a chart or a diagram, is not read"
_UNCOMPUTED = "A field computes a number or an equation that the file does not store"

Notes = Mapping[tuple[str, str | None], Element]


@dataclass
class _Field:
    instruction: str = ""
    shown: bool = False
    """Whether its result has begun. What comes before is part of the instruction."""


@dataclass
class Content:
    runs: list[TextRun] = field(default_factory=list)
    asides: list[tuple[Element, str]] = field(default_factory=list)
    """The text boxes and notes that follow the paragraph, each with its anchor if it is a note."""
    anchors: list[str] = field(default_factory=list)
    dropped: str = ""
    """The text that is struck out or hidden."""
    has_picture: bool = False


class RunReader:
    def __init__(self, styles: Styles, notes: Notes, version: int) -> None:
        self._styles, self._notes, self._later = styles, dict(notes), version > 1
        self._note_ids = set(notes)
        self._fields: list[_Field] = []
        self._paragraph, self._content = Element("p"), Content()

    def content_of(self, paragraph: Element) -> Content:
        self._paragraph, self._content = paragraph, Content()
        # An instruction that a damaged file never ends must not hide all that follows.
        self._fields = [each for each in self._fields if each.shown]
        self._content.runs += self._runs(paragraph, TextRun("", bold=self._styles.of(paragraph).bold), "")
        return self._content

    def _runs(self, holder: Element, style: TextRun, font: str) -> Iterator[TextRun]:
        custom_mark = False
        for child in holder:
            tag, key = child.tag, (child.tag, child.get("id"))
            if tag in UNSEEN or (custom_mark and tag in ("t", "sym")):
                continue
            if tag in ("tab", "ptab") and self._later:
                yield from [style._replace(text="\t")] * all(each.shown for each in self._fields)
            elif tag == "t" or tag in _SIGNS:
                if all(each.shown for each in self._fields):
                    yield self._text(_SIGNS.get(tag) or child.text or "", style, font)
            elif tag == "sym" and re.fullmatch(
                "[0-9A-Ca-cEeFf][0-9A-Fa-f]{3}", code := child.get("char", "")
            ):
                yield self._symbol(int(code, 16), child.get("font", ""), style)
            elif tag == "txbxContent":
                self._content.asides.append((child, ""))
            elif key in self._note_ids:
                anchor = f"{tag}{key[1]}" * self._later
                custom_mark = self._later and child.get("customMarkFollows", "0") not in ("0", "false", "off")
                if (note := self._notes.pop(key, None)) is not None:
                    self._content.asides.append((note, anchor))
                if anchor:
                    yield TextRun("", target=f"#{anchor}", note=True)
            elif tag == "r":
                yield from self._run(child, style)
            elif self._later and (special := self._special(child, style)) is not None:
                yield from special
            elif tag == "hyperlink" and "anchor" in child.attrib:
                yield from self._runs(
                    child, style._replace(linked=True, target=f"#{child.get('anchor')}"), font
                )
            else:
                yield from self._runs(child, style, font)

    def _run(self, run: Element, style: TextRun) -> Iterator[TextRun]:
        look = self._styles.look(self._paragraph, run.find("rPr"))
        if look.struck or look.hidden:
            self._content.dropped += "".join(each.text or "" for each in run.iter("t"))
            # A field's ends are often hidden along with its instruction.
            for each in run.iter("fldChar") if self._later else ():
                self._field(each, style)
        else:
            is_link = style.target or self._fields or style.linked
            italic = look.italic or (look.underlined and not is_link)
            colour = "" if is_link else look.colour
            style = style._replace(bold=look.bold, italic=italic, shift=look.shift, colour=colour)
            yield from self._runs(run, style, look.font)

    def _text(self, text: str, style: TextRun, font: str) -> TextRun:
        target = style.target or next(filter(None, (_target(each.instruction) for each in self._fields)), "")
        if font == "Symbol":
            known = [_SYMBOLS.get(ord(each) - 0xF000 * (each >= "\uf000")) for each in text]
            doubt = "" if all(known) else UNKNOWN_SYMBOL
            return style._replace(text="".join(a or b for a, b in zip(known, text)), doubt=doubt)
        pictorial = font and text.strip() and text < "\u0100" and PICTURE_FONT.search(font)
        return style._replace(text=text, target=target, doubt=UNKNOWN_SYMBOL if pictorial else "")

    def _symbol(self, code: int, font: str, style: TextRun) -> TextRun:
        known = (_SYMBOLS if self._later else _FIRST_SYMBOLS).get(code % 256) if font == "Symbol" else None
        unsure = self._later and not known and (0xE000 <= code < 0xF900 or PICTURE_FONT.search(font))
        return style._replace(text=known or chr(code), doubt=UNKNOWN_SYMBOL if unsure else "")

    def _special(self, element: Element, style: TextRun) -> list[TextRun] | None:
        """Return the runs of what is more than a holder of runs, or None."""
        match element.tag:
            case "oMath" | "oMathPara":
                equation = Equation(self._shown(element))
                before = self._content.runs[-1].text[-1:] if self._content.runs else ""
                gap = " " * (before.isdecimal() and equation.text[:1].isdecimal())
                return [
                    style._replace(text=gap + equation.text, doubt=UNSURE_EQUATION * (not equation.exact))
                ]
            case "hyperlink" if "anchor" not in element.attrib:
                # It leads out of the book, but its colour and underline are no emphasis either.
                runs = self._runs(element, style._replace(linked=True), "")
                return [each._replace(linked=False) for each in runs]
            case "softHyphen":
                return [style._replace(text="\xad")]
            case "bookmarkStart":
                self._content.anchors.append(element.get("name", ""))
                return []
            case "rt":
                return []
            case "sdt" if element.find("sdtPr/showingPlcHdr") is not None:
                return []
            case "instrText" if self._fields:
                self._fields[-1].instruction += element.text or ""
                return []
            case "fldChar":
                return self._field(element, style)
            case "fldSimple":
                instruction = element.get("instr", "")
                result = list(self._runs(element, style._replace(target=_target(instruction)), ""))
                return result or self._computed(instruction, style)
            case "object" | "subDoc" | "contentPart":
                return [TextRun("", doubt=_EMBEDDED)]
            case "drawing" | "pict" if element.find(".//txbxContent") is None:
                if any(element.find(f".//{each}") is not None for each in ("chart", "relIds")):
                    return [TextRun("", doubt=_EMBEDDED)]
                return self._picture(element, style)
            case "symEx" if re.fullmatch("1?[0-9A-Ca-cEeFf][0-9A-Fa-f]{3}", code := element.get("char", "")):
                return [self._symbol(int(code, 16), element.get("font", ""), style)]
        return None

    def _picture(self, element: Element, style: TextRun) -> list[TextRun]:
        """Return a picture's description, unless it floats beside the text. In a cell it may be a value."""
        holder = next((each for path in ("*/docPr", "shape") for each in element.iterfind(path)), None)
        if holder is None:
            return []
        self._content.has_picture |= any(
            element.find(f".//{each}") is not None for each in ("blip", "imagedata")
        )
        floats = element.find("anchor") is not None or "absolute" in holder.get("style", "")
        description = holder.get("descr") or holder.get("title") or holder.get("alt", "")
        text = "" if _GUESSED.search(description) else " ".join(description.split())
        return [] if floats and not self._styles.table else [style._replace(text=text, picture=True)]

    def _shown(self, equation: Element) -> Element:
        """Remove from an equation what is deleted, struck out or hidden."""
        for holder in list(equation.iter()):
            looks = {
                each: self._styles.look(self._paragraph, own)
                for each in holder
                for own in each.findall("rPr")
            }
            gone = [each for each, look in looks.items() if look.struck or look.hidden]
            holder[:] = [each for each in holder if each.tag not in ("del", "moveFrom") and each not in gone]
        return equation

    def _field(self, mark: Element, style: TextRun) -> list[TextRun]:
        kind = mark.get("fldCharType")
        if kind == "begin":
            self._fields = [*self._fields[-_DEEPEST_FIELD:], _Field()]
            return [style._replace(text=entry) for entry in _form_entry(mark)]
        if kind == "separate" and self._fields:
            self._fields[-1].shown = True
        elif kind == "end" and self._fields and not (ended := self._fields.pop()).shown:
            return self._computed(ended.instruction, style)
        return []

    def _computed(self, instruction: str, style: TextRun) -> list[TextRun]:
        """Return what a field shows that has no stored result."""
        if symbol := re.match(r'(?i)\s*SYMBOL\s+(\d{1,4})\b(?:.*\\f\s*"?([^"\\]*))?', instruction):
            return [self._symbol(max(int(symbol[1]), 32), (symbol[2] or "").strip(), style)]
        if fraction := re.fullmatch(r"(?i)\s*EQ\s+\\f\s*\((\w+)[,;]\s*(\w+)\)\s*", instruction):
            return [style._replace(text=f" {fraction[1]}/{fraction[2]}")]
        computes = re.match(r"(?i)\s*(?:EQ|LISTNUM|AUTONUM\w*|SEQ|REF|INCLUDETEXT|=)(?!\w)", instruction)
        return [TextRun("", doubt=_UNCOMPUTED)] if computes else []


def _form_entry(mark: Element) -> list[str]:
    """Return what a form's checkbox or list shows, which its field holds in place of a result."""
    if (box := mark.find("ffData/checkBox")) is not None:
        ticked = switched_on(box, "default" if box.find("checked") is None else "checked")
        return ["[x] " if ticked else "[ ] "]
    if (menu := mark.find("ffData/ddList")) is None:
        return []
    chosen = whole(value(menu, "result") or value(menu, "default"), 0)
    return [each.get("val", "") for each in menu.findall("listEntry")[chosen : chosen + 1]]


def _target(instruction: str) -> str:
    found = re.match(r'(?i)\s*(?:(?:PAGE)?REF\s+|HYPERLINK\s+\\l\s+)"?([^\s"]+)', instruction)
    return f"#{found[1]}" if found else ""
