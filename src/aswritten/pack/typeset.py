"""Hands a pack's nodes to Typst as data, and gives back the PDF."""

import datetime
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

import segno
import typst
from docutils import nodes
from docutils.nodes import Element, Node

from aswritten.i18n.messages import Messages
from aswritten.light_dataclass import dataclass
from aswritten.texts.language_tags import primary_language

PAPERS = {"a4": "a4", "a5": "a5", "letter": "us-letter"}
_LETTERS_IN_A_COLUMN = {"a4": 46, "a5": 36, "letter": 46}
"""How much fits into one of two columns, across a table."""
_LAYOUT = Path(__file__).with_name("layout.typ")
_NO_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed')
_MOST_MISSING = 8


@dataclass(frozen=True)
class Cover:
    """Each list has its lines in one language and then in the other."""

    titles: list[str]
    subtitles: list[str]
    notes: list[str]
    address: str | None
    invitations: list[str]
    credits: list[str]


@dataclass(frozen=True)
class Chapter:
    titles: list[str]
    entries: list[list[list[Node]]]
    """Each entry's nodes, in each language."""
    dense: bool
    """Whether its entries are narrow enough for two columns, on a large page in one language."""


@dataclass(frozen=True)
class Pack:
    title: str
    date: datetime.date
    languages: Sequence[Messages]
    cover: Cover
    chapters: Sequence[Chapter]


class MissingGlyphsError(Exception):
    def __init__(self, texts: list[str]) -> None:
        self.texts = texts


def typeset(pack: Pack, paper: str, font_folders: Sequence[Path]) -> bytes:
    """Return the PDF. The system's fonts are used only if needed, so most packs are alike anywhere."""
    data = json.dumps(_data(pack, paper), ensure_ascii=False)
    fonts = typst.Fonts(include_system_fonts=False)
    pdf = _compiled(data, fonts, pack.date)
    if isinstance(pdf, str):
        fonts = typst.Fonts(font_paths=list(font_folders))
        pdf = _compiled(data, fonts, pack.date)
    missing: list[str] = []
    while isinstance(pdf, str) and pdf not in missing and len(missing) < _MOST_MISSING:
        missing.append(pdf)
        data = data.replace(json.dumps(pdf, ensure_ascii=False)[1:-1], "")
        pdf = _compiled(data, fonts, pack.date)
    if missing or isinstance(pdf, str):
        raise MissingGlyphsError(missing)
    return pdf


def _compiled(data: str, fonts: typst.Fonts, date: datetime.date) -> bytes | str:
    """Return the PDF, or the first text that no font has. PDF/A forbids the empty box, so Typst names it."""
    compiler = typst.Compiler(_LAYOUT.read_bytes(), font_paths=fonts, sys_inputs={"pack": data})
    noon = datetime.datetime.combine(date, datetime.time(12), datetime.UTC)
    try:
        pdf = compiler.compile(format="pdf", pdf_standards=["a-2b"], timestamp=noon)
    except typst.TypstError as error:
        if found := _NO_GLYPH.search(error.message):
            return re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), found[1])
        raise
    assert isinstance(pdf, bytes)
    return pdf


def _data(pack: Pack, paper: str) -> dict[str, object]:
    def entry(versions: list[list[Node]]) -> dict[str, object]:
        tables = [table for each in versions for node in each for table in node.findall(nodes.table)]
        return {
            "versions": [
                [_node(node, say, 0) for node in each] for each, say in zip(versions, pack.languages)
            ],
            "has_table": bool(tables),
            "wide": any(_least_width(table) > _LETTERS_IN_A_COLUMN[paper] for table in tables),
        }

    address = pack.cover.address
    code = address and segno.make_qr(address, error="m").svg_inline(omitsize=True, light="white")
    return {
        "title": _text(pack.title),
        "date": {"year": pack.date.year, "month": pack.date.month, "day": pack.date.day},
        "paper": PAPERS[paper],
        "languages": [primary_language(say.language) for say in pack.languages],
        "contents": [say("Contents") for say in pack.languages],
        "cover": {
            **{
                key: list(map(_text, each))
                for key, each in asdict(pack.cover).items()
                if isinstance(each, list)
            },
            "address": address,
            "code": code and code.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ', 1),
        },
        "chapters": [
            {
                "titles": list(map(_text, each.titles)),
                "entries": list(map(entry, each.entries)),
                "dense": each.dense,
            }
            for each in pack.chapters
        ],
    }


def _text(words: str) -> str:
    """Drop control characters, which are invisible on the site too."""
    return "".join(each for each in words if each == "\n" or unicodedata.category(each) != "Cc")


def _node(node: Node, say: Messages, sections: int) -> object:
    if not isinstance(node, Element):
        return _text(node.astext().replace("\t", " "))
    kind = (
        "subtitle"
        if isinstance(node, nodes.rubric) or (node.tagname == "title" and sections > 1)
        else node.tagname
    )
    data: dict[str, Any] = {"kind": kind, "classes": node["classes"]}
    if "lang" in node:
        data["lang"] = primary_language(node["lang"])
    if isinstance(node, nodes.table):
        head, body = (
            [_node(each, say, 2) for each in _cells(node, part)] for part in (nodes.thead, nodes.tbody)
        )
        caption = "".join(each.astext() for each in node.children if isinstance(each, nodes.title))
        if axes := node.get("axes"):
            down, across = ({**cast(dict[str, object], head[0]), "children": [_text(it)]} for it in axes)
            caption, head = "", [down | {"rowspan": 2}, across | {"colspan": len(head) - 1}, *head[1:]]
        return data | {"caption": _text(caption), "columns": _columns(node), "head": head, "body": body}
    if isinstance(node, nodes.entry):
        data |= {"colspan": node.get("morecols", 0) + 1, "rowspan": node.get("morerows", 0) + 1}
        data["heads_row"] = bool(node.get("heads-row"))
    if isinstance(node, nodes.enumerated_list):
        data["start"] = node.get("start", 1)
    if isinstance(node, nodes.definition_list):
        data["colon"] = say(": ")
    if isinstance(node, nodes.definition) and len(node.children) == 1:
        node = node.next_node(nodes.paragraph) or node  # It stays on its term's line.
    sections += isinstance(node, nodes.section)
    return data | {"children": [_node(child, say, sections) for child in node.children]}


def _cells(table: Element, part: type[Element]) -> Iterator[nodes.entry]:
    return (cell for rows in table.findall(part) for cell in rows.findall(nodes.entry))


def _columns(table: Element) -> int:
    return max(1, len(list(table.findall(nodes.colspec))))


def _least_width(table: Element) -> int:
    """Return the letters across a table in which only spaces break a line."""
    longest = [0] * _columns(table)
    for row in table.findall(nodes.row):
        for at, cell in zip(range(len(longest)), row.children) if len(row.children) > 1 else ():
            longest[at] = max(longest[at], *map(len, ["", *re.split("[ \n]", cell.astext())]))
    return sum(each + 2 for each in longest)
