"""Rewrites a DOCX part into what it shows once its tracked changes are accepted."""

from xml.etree.ElementTree import Element

from aswritten.texts.readers.docx_styles import Styles

_GONE = ("del", "moveFrom")
_HOLDERS = ("ins", "moveTo", "sdt", "sdtContent", "customXml")


def accept_changes(holder: Element, styles: Styles) -> None:
    """Drop deleted cells, and join a paragraph whose mark is deleted, moved away or hidden to the next."""
    kept: list[Element] = []
    carried: Element | None = None
    position = 0
    for child in holder:
        if len(child):
            accept_changes(child, styles)
        if child.tag == "tc" and child.find("tcPr/cellDel") is not None:
            continue
        if child.tag == "p":
            if carried is not None:
                # The properties of a paragraph belong to its mark, so the later one's hold.
                at = int(len(child) > 0 and child[0].tag == "pPr")
                child[at:at] = [each for each in carried if each.tag != "pPr"]
                del kept[position]
            carried, position = child if _has_no_mark(child, styles) else None, len(kept)
        elif child.tag == "tbl" or child.tag in _HOLDERS:
            carried = None
        kept.append(child)
    if len(kept) != len(holder):
        holder[:] = kept


def _has_no_mark(paragraph: Element, styles: Styles) -> bool:
    if is_deleted(paragraph):
        return True
    mark = paragraph.find("pPr/rPr")
    # A style separator hides its mark only to set a heading on the same line as its text.
    return styles.look(paragraph, mark).hidden and (mark is None or mark.find("specVanish") is None)


def is_deleted(paragraph: Element) -> bool:
    return any(paragraph.find(f"pPr/rPr/{each}") is not None for each in _GONE)
