"""Rewrites a DOCX part into what it shows once its tracked changes are accepted."""

from xml.etree.ElementTree import Element

from aswritten.texts.readers.docx_styles import Styles

_GONE = ("del", "moveFrom")
_HOLDERS = ("ins", "moveTo", "sdt", "sdtContent", "customXml")


def accept_changes(holder: Element, styles: Styles) -> None:
    """Drop deleted cells, and join a paragraph whose mark is deleted, moved away or hidden to the next."""
    kept: list[Element] = []
    unmarked: list[Element] = []
    for child in holder:
        if len(child):
            accept_changes(child, styles)
        if child.tag == "p" and _has_no_mark(child, styles):
            unmarked.append(child)
        elif child.tag != "tc" or child.find("tcPr/cellDel") is None:
            if unmarked and child.tag in ("p", "tbl", *_HOLDERS):
                kept += _joined([*unmarked, child]) if child.tag == "p" else [*_joined(unmarked), child]
                unmarked = []
            else:
                kept.append(child)
    holder[:] = [*kept, *_joined(unmarked)]


def _joined(paragraphs: list[Element]) -> list[Element]:
    """Move all text into the last paragraph, whose mark is the one that holds the properties."""
    for last in paragraphs[-1:]:
        last[:] = [*last.findall("pPr"), *(each for one in paragraphs for each in one if each.tag != "pPr")]
    return paragraphs[-1:]


def _has_no_mark(paragraph: Element, styles: Styles) -> bool:
    frame = paragraph.find("pPr/framePr")
    # A drop cap is stored as a paragraph of its own.
    if is_deleted(paragraph) or (frame is not None and frame.get("dropCap", "none") != "none"):
        return True
    mark = paragraph.find("pPr/rPr")
    # A style separator hides its mark only to set a heading on the same line as its text.
    return styles.look(paragraph, mark).hidden and (mark is None or mark.find("specVanish") is None)


def is_deleted(paragraph: Element) -> bool:
    return any(paragraph.find(f"pPr/rPr/{each}") is not None for each in _GONE)
