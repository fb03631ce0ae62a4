"""Reads HTML, and what Markdown is turned into. Nothing that a page links to is ever fetched."""

import re
from collections.abc import Container, Mapping
from dataclasses import replace
from functools import cached_property
from html.parser import HTMLParser
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element, SubElement

from aswritten.light_dataclass import dataclass
from aswritten.problems import Place, Refusal, refusal
from aswritten.texts.blocks import Document, Doubt, TextRun, describe_places, doubted, shortened
from aswritten.texts.readers import html_styles
from aswritten.texts.readers.equations import UNSURE_EQUATION, Equation
from aswritten.texts.readers.html_tables import Grid, integer, whole
from aswritten.texts.readers.html_tags import (
    BLOCK,
    FALLBACKS,
    GROUPS,
    IMPLIED_ENDS,
    INLINE,
    LATER_ENDS,
    UNSEEN,
    VOID,
)
from aswritten.texts.readers.styled import UNKNOWN_SYMBOL, blocks_of_runs, spelt_out
from aswritten.texts.readers.table_grid import blocks_of_table
from aswritten.texts.size_limits import MAX_CELLS, MAX_NESTING, MAX_PARAGRAPHS, too_deep, too_many

if TYPE_CHECKING:
    from aswritten.texts.readers.css import Stylesheet


_HEADING_CLASS = re.compile(
    r"(?i)(?:^|[\s_-]|mso)(?:(sub)?head(?:ing|er|line)?|überschrift|titre)(?:[-_ ]?([1-6]))?(?![a-z])"
)
_ICON_CLASS = re.compile(r"(?i)icon|glyph|symbol|sprite|\b(?:ico|fa|bi)\b")
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[a-z]|[*†‡§]{1,3})[\])]?")
_VALUE = re.compile(r"\W?[dDwW]?\d[\d\WdDwW]{0,8}")
_STYLING = frozenset(("class", "style"))
_PLAIN_ATTRIBUTES = frozenset(("href", "align", "colspan", "rowspan"))
"""They say nothing of an element's boxes, font or background, and most elements have no others."""
_SPACE = re.compile(r"\s{2,}|[^\S ]")
_UNSTYLED = TextRun("")
_AFTER_TERM = TextRun(": ")
_LOWEST_LEVEL = 7
_SWALLOWED = "A `<` opens a tag that is not closed before the next, and hides the words between them"
_ARRANGED = "A style sets values in rows or columns, and they were read one after another"
_FUSED = "Figures in separate tags were read as one number, though a style may set them apart"
_FOLDED = "This is hidden until a reader opens its tab or panel, and was read without that label"
_RAISED_LINK = "A raised link may be a footnote's mark, but its note was not found below it"
_GENERATED = "A style adds a counter or a symbol here, which is not read"


@dataclass
class _Element:
    """An open tag, with what it passes on to its content."""

    tag: str
    line: int = 1
    level: int = 0
    unseen: bool = False
    pre: bool = False
    style: TextRun = _UNSTYLED
    count: int | None = None
    """The number of the next item, if this is a list."""
    hidden: bool = False
    """Whether a style hides it. Unlike what is `unseen`, that is reported."""
    invisible: bool = False
    lists: int = 0
    footnote: str = ""
    list_style: str = "decimal"
    countdown: list[int] | None = None
    """For a list that counts down to 1, the positions of its items among the blocks."""
    step: int = 1
    after: str = ""
    """The text that follows its content."""
    icon: str | None = None
    """Its description, if it is an icon wherever it has no text."""
    start: int = 0
    """How many texts were added before it."""
    pictorial: bool = False
    first_block: int = 0
    boxes: list[str] | None = None
    """If a style arranges its children in rows or columns, the first words of each."""
    background: str = ""
    link: tuple[str, str] | None = None
    """For a link: its address and its own id."""
    node: Any = None
    math: Element | None = None


class MarkupReader(HTMLParser):
    def __init__(self, source: str, path: Path, version: int) -> None:
        super().__init__()
        self.line: int | None = None
        """The current line, if the caller knows it better than the parser does."""
        self.document = Document()
        self._source, self._path, self._version = source, path, version
        self._blocks = self.document.blocks
        self._open = [_Element("")]
        self._tables: list[Grid] = []
        self._runs: list[TextRun] = []
        self._mark = ""
        self._anchors: list[str] = []
        self._line_offset = 0
        self._left_out: dict[str, dict[int, str]] = {}
        self._navigation = False
        self._unclosed_strike = ""
        self._notes: dict[str, str] = {}
        """The mark of each footnote that was referred to, by its id."""
        self._seen: set[str] = set()
        self._texts: list[TextRun] = []
        """Every run so far that has words, or is a picture."""
        self._ended = -1
        """How many texts had been added when an inline element last ended."""
        self._note_references: set[str] = set()
        self._has_styles = version > 1 and bool(re.search(r"(?i)<style\b", source))

    def read(self, markup: str, line: int) -> None:
        """Read a piece of markup that starts in this line, and must leave no tag or comment open."""
        self.line, self._line_offset = None, line - self.getpos()[0]
        self.feed(markup)
        if re.match("<[A-Za-z!?/]", self.rawdata) and not self.cdata_elem:
            raise self._never_closed("A comment" if self.rawdata[:4] == "<!--" else "A tag", self._here())
        # The parser holds back the last words until a tag follows.
        self.feed("<wbr>")

    def feed(self, data: str) -> None:
        # Python refuses to convert thousands of digits, and no character has more than seven.
        super().feed(re.sub(r"&#0*([0-9]{1,8})[0-9]*", r"&#\1", data) if "&#" in data else data)

    def finish(self) -> Document:
        self.close()
        if unclosed := next((each for each in self._open if each.unseen and each.tag in UNSEEN), None):
            raise self._never_closed(f"<{unclosed.tag}>", unclosed.line)
        self._close_from(1)
        self._flush()
        document = self.document
        document.title = " ".join(document.title.split())
        for what, places in self._left_out.items():
            quoted = [f"{line} “{words}”" if words else line for line, words in places.items()]
            document.left_out.append(describe_places(what, "line", quoted))
        document.left_out += ["the page's menus"] * self._navigation
        document.doubts += self._stylesheet.doubts if self._has_styles else ()
        return document

    def _never_closed(self, what: str, line: int) -> Refusal:
        end = {"A comment": "-->", "A tag": ">"}.get(what) or f"</{what[1:]}"
        return refusal(
            f"{what} is never closed, which would hide the rest of the text.",
            f"Close it with {end}, or write &lt; for its <.",
            Place(self._path, line),
        )

    @cached_property
    def _stylesheet(self) -> "Stylesheet":
        from aswritten.texts.readers.css import Stylesheet

        return Stylesheet(self._source if self._has_styles else "")

    @cached_property
    def _ids(self) -> set[str]:
        return set(re.findall(r"""(?i)\s(?:id|name)\s*=\s*["']?([^\s"'>]+)""", self._source))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Word writes `<![if …]>`; the parser's own method raises on other such marks.
        return self.parse_bogus_comment(i)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        later = self._version > 1
        attributes = {name: value or "" for name, value in (reversed(attrs) if later else attrs)}
        if later and ("<" in tag or "<" in "".join(attributes)):
            self._add("", doubt=_SWALLOWED)
        if tag == "dd" and later:
            self._close(("dt",), ("dl", "table"))
        if tag in BLOCK or tag == "hr":
            self._close(("p", "h1", "h2", "h3", "h4", "h5", "h6"), ("td", "th", "li", "div", "table"))
            if not (later and tag in ("dd", "p") and self._runs and self._runs[-1] is _AFTER_TERM):
                self._flush()
        if ends := IMPLIED_ENDS.get(tag) or (later and LATER_ENDS.get(tag)):
            self._close(*ends)
        if tag == "br":
            self._add("\n", broken=True)
        elif tag in ("img", "input") and later:
            self._add_picture(tag, attributes)
        elif tag in ("img", "svg") and (later or tag == "img"):
            self._add(attributes.get("alt") or attributes.get("aria-label", "") * later, picture=True)
        elif tag == "link" and later and "stylesheet" in attributes.get("rel", "").lower():
            self.document.doubts.append(Doubt(html_styles.LINKED_STYLES, self._here()))
        elif tag in ("iframe", "embed", "object", "frame") and later:
            self._left_out.setdefault("embedded pages", {})[self._here()] = ""
        elif tag in ("select", "noscript", "template", "canvas") and later and not self._open[-1].unseen:
            self._left_out.setdefault(f"<{tag}> with what it holds", {})[self._here()] = ""
        # Old pages open <font> in every line and never close it.
        if tag in VOID or (
            tag == "font" == self._open[-1].tag and not (later and attributes.keys() & _STYLING)
        ):
            return
        if len(self._open) > MAX_NESTING:
            raise too_deep(self._path, self._here())
        element = self._push(tag, attributes)
        self._navigation |= tag == "nav"
        if tag == "table":
            self._tables.append(Grid(self._blocks, self._version))
        elif element.hidden:
            return
        elif tag == "li":
            self._start_item(attributes)
        elif tag in ("tr", "td", "th", *GROUPS) and self._tables:
            self._start_cell(tag, attributes)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in VOID:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._close((tag,), ("table",) if tag in BLOCK or tag in UNSEEN else BLOCK)
        if tag == self._unclosed_strike or tag in ("td", "th", "table"):
            self._unclosed_strike = ""

    def handle_data(self, data: str) -> None:
        element = self._open[-1]
        if element.tag == "title" and not any(each.tag == "svg" for each in self._open):
            self.document.title += data
        if element.math is not None:
            element.math.text = (element.math.text or "") + data
        else:
            self._add(data.replace("\n", "\n\r") if element.pre else data, broken=element.pre)

    def refer_to_note(self, id: str, mark: str = "") -> None:
        self._notes[id] = mark
        self._add("", note=id)

    def start_note(self, id: str) -> None:
        """Open an <aside> that holds this footnote."""
        self._notes[id] = ""
        self.handle_starttag("aside", [("id", id)])

    def _here(self) -> int:
        return self.line or self.getpos()[0] + self._line_offset

    def _add_picture(self, tag: str, attributes: dict[str, str]) -> None:
        """Add an image or a form's field, which a style may hide like any other element."""
        self._push(tag, attributes)
        if tag == "img":
            self._add(
                attributes.get("alt") or attributes.get("aria-label") or attributes.get("title", ""),
                picture=True,
            )
        elif entry := html_styles.entry_of(attributes):
            self._add(f"{entry} ", picture=True)
        self._open.pop()

    def _push(self, tag: str, attributes: dict[str, str]) -> _Element:
        parent, classes = self._open[-1], attributes.get("class", "")
        level = parent.level
        if tag[0] == "h" and re.fullmatch("h[1-6]", tag):
            level = int(tag[1])
        elif tag == "p" and (named := _HEADING_CLASS.search(classes)):
            level = int(named[2] or _LOWEST_LEVEL)
        unseen = parent.unseen or tag in UNSEEN or "headerlink" in classes
        element = _Element(tag, self._here(), level, unseen, parent.pre or tag == "pre")
        self._open.append(element)
        element.start, element.first_block = len(self._texts), len(self._blocks)
        if self._version > 1:
            self._apply_styles(element, parent, attributes)
            self._apply_roles(element, parent, attributes)
        else:
            element.style = html_styles.inline_style(tag, attributes, parent.style)
            element.count = whole(attributes.get("start", ""), 1) if tag == "ol" else None
        return element

    def _apply_styles(self, element: _Element, parent: _Element, attributes: Mapping[str, str]) -> None:
        tag, css = element.tag, dict[str, str]()
        if self._has_styles or ("style" in attributes and html_styles.MATTERS.search(attributes["style"])):
            element.node = self._stylesheet.enter(tag, attributes, parent.node, len(self._open))
            css = self._stylesheet.cascade(element.node, attributes.get("style", ""))
        element.style = html_styles.cascaded_style(tag, attributes, css, parent.style)
        element.hidden = parent.hidden or html_styles.is_hidden(tag, attributes, css)
        if element.hidden and not parent.hidden and tag in BLOCK and html_styles.is_folded(attributes):
            element.hidden = False
            self._add("", doubt=_FOLDED)
        element.pictorial, element.invisible = parent.pictorial, parent.invisible
        if css or not _PLAIN_ATTRIBUTES.issuperset(attributes):
            arranges = tag not in ("table", "tr") and html_styles.arranges(attributes, css)
            element.boxes = [] if arranges else None
            element.pictorial = html_styles.is_pictorial(attributes, css, parent.pictorial)
            element.background = html_styles.background(attributes, css)
            element.invisible = html_styles.is_invisible(css, parent.invisible)
        element.lists = parent.lists + (tag in ("ul", "ol", "menu"))
        if tag in ("ul", "ol", "menu", "li"):
            usual = parent.list_style if tag == "li" else "decimal" if tag == "ol" else "none"
            element.list_style = html_styles.list_style(attributes, css, usual)
        if tag in ("ul", "ol", "menu"):
            element.count = integer(attributes.get("start", ""), 1)
            element.step = -1 if "reversed" in attributes else 1
            element.countdown = [] if "reversed" in attributes and "start" not in attributes else None
        spaced = parent.boxes is not None or (
            css and not element.style.shift and html_styles.stands_apart(css)
        )
        if tag not in BLOCK and spaced:
            self._add(" ")
            element.after = " "
        elif tag == "q":
            self._add("“")
            element.after = "”"
        if not css:
            return
        before, after = (html_styles.generated_text(css.get(each, "none")) for each in ("before", "after"))
        if before is None or after is None:
            self._add("", doubt=_GENERATED)
            element.list_style = "decimal" if parent.tag == "ol" else element.list_style
        if before and tag != "li":
            self._add(before)
        element.after += after or ""

    def _apply_roles(self, element: _Element, parent: _Element, attributes: Mapping[str, str]) -> None:
        """Note what an element is, beyond its look: an anchor, a footnote, an equation or an icon."""
        tag, classes, href = element.tag, attributes.get("class", ""), attributes.get("href", "")
        element.footnote = parent.footnote
        element.unseen |= tag in FALLBACKS or "katex-html" in classes
        if tag == "dt":
            element.style = element.style._replace(bold=True)
        if tag == "math" or parent.math is not None:
            named = dict(attributes)
            element.math = Element(tag, named) if parent.math is None else SubElement(parent.math, tag, named)
        if tag in ("meter", "progress") or "-" in tag:
            element.icon = attributes.get("aria-label") or attributes.get("title", "")
        elif tag in INLINE or (tag in ("div", "td") and "url(" in element.background):
            label = attributes.get("aria-label") or attributes.get("title", "")
            drawn = element.background or attributes.get("role") == "img" or _ICON_CLASS.search(classes)
            element.icon = label if (label or drawn) and tag != "a" else None
        if not (href or "id" in attributes or "name" in attributes):
            return
        ids = [each for each in (attributes.get("id"), tag == "a" and attributes.get("name")) if each]
        self._anchors += ids
        self._seen.update(ids)
        for id in (each for each in ids if each in self._notes and not element.level):
            for each in reversed(self._open):
                each.footnote = id
                if each.tag in BLOCK:
                    break
        if href[:1] == "#" and (
            href[1:] in self._note_references or (element.footnote and "back" in classes)
        ):
            element.unseen = True
        elif href and html_styles.is_note_reference(attributes) and href[1:] in self._ids:
            self.refer_to_note(href[1:])
            self._note_references.update(ids or self._anchors[-1:])
            element.unseen = True
        elif href and tag == "a":
            element.link = href, next(iter(ids or self._anchors[-1:]), "")

    def _start_item(self, attributes: Mapping[str, str]) -> None:
        item, holder = self._open[-1], self._open[-2]
        self._mark = "•"
        if holder.count is not None:
            count = (integer if self._version > 1 else whole)(attributes.get("value", ""), holder.count)
            holder.count = count + holder.step
            self._mark = html_styles.item_mark(count, item.list_style)
            if holder.countdown is not None:
                holder.countdown.append(len(self._blocks))

    def _start_cell(self, tag: str, attributes: dict[str, str]) -> None:
        grid = self._tables[-1]
        if tag in GROUPS:
            grid.start_group(tag)
        elif tag == "tr":
            grid.start_row()
        else:
            self._blocks = grid.start_cell(tag, attributes)
            grid.shades[id(self._blocks)] = self._open[-1].background
            self._unclosed_strike = ""
        if len(grid.rows) > MAX_PARAGRAPHS:
            raise too_many(self._path, "rows in a table", MAX_PARAGRAPHS)
        if grid.size > MAX_CELLS:
            raise too_many(self._path, "cells in a table", MAX_CELLS)

    def _add(
        self, text: str, *, broken: bool = False, picture: bool = False, note: str = "", doubt: str = ""
    ) -> None:
        element, marker = self._open[-1], bool(note or doubt or (picture and self._version > 1))
        begun = self._runs and self._runs[-1] is not _AFTER_TERM
        if element.unseen or not (begun or marker or text.strip()):
            return
        line = self._here()
        if self.line is None:
            line += text.count("\n", 0, len(text) - len(text.lstrip()))
        style, hidden = element.style, element.hidden or element.invisible
        if hidden or style.struck or self._unclosed_strike:
            if text.strip() and element.tag != "input":
                places = self._left_out.setdefault("hidden text" if hidden else "struck-out text", {})
                places.setdefault(line, shortened(text) if hidden else "")
            return
        if (
            element.footnote
            and not begun
            and text.strip().strip("[]()") == self._notes[element.footnote] != ""
        ):
            self._notes[element.footnote] = ""
            return
        if element.start == len(self._texts) and self._version > 1 and self._fuses(text, style):
            if re.match(r"\d+[/⁄]\d", text):
                text = f" {text}"
            elif self._ended == element.start:
                doubt = _FUSED
        # Word sets its bullets in such a font.
        if element.pictorial and text.strip() and (begun or text.strip() not in "·§"):
            doubt = UNKNOWN_SYMBOL
        # Only a <br> or <pre> can make an empty line, which ends a paragraph.
        if not broken and ("  " in text or not text.isprintable()):
            text = _SPACE.sub(lambda gap: "\r" if "\n" in gap[0] else " ", text)
        target = f"#{note}" if note else style.target
        self._runs.append(
            TextRun(
                text,
                line,
                style.bold,
                style.shift,
                False,
                style.linked,
                picture,
                style.italic,
                target,
                bool(note),
                doubt,
                style.colour,
            )
        )
        if picture or text.strip():
            self._texts.append(self._runs[-1])

    def _fuses(self, text: str, style: TextRun) -> bool:
        last = self._runs[-1] if self._runs else _UNSTYLED
        return last.shift == style.shift and last.text[-1:].isdecimal() and text[:1].isdecimal()

    def _flush(self) -> None:
        if not self._runs:
            return
        element, runs = self._open[-1], self._runs
        level = element.level * (not element.footnote)
        if self._version > 1:
            in_cell = bool(self._tables) and self._blocks is not self._tables[-1].outer
            runs = spelt_out(runs[:-1] if runs[-1] is _AFTER_TERM else runs, in_cell=in_cell)
        if blocks := blocks_of_runs(runs, level, self._mark, self._version, fixed=element.pre):
            if self._anchors:
                blocks[0] = replace(blocks[0], anchors=tuple(self._anchors))
            if element.lists or element.footnote:
                note, depth = element.footnote, element.lists - bool(self._mark)
                blocks = [
                    replace(each, footnote=note, mark="") if note else replace(each, depth=depth)
                    for each in blocks
                ]
            self._blocks += blocks
            self._mark, self._anchors = "", []
        elif self._version > 1 and (pictures := [run for run in runs if run.picture]):
            self._left_out.setdefault("pictures", {})[pictures[0].line] = ""
        self._runs = []
        if len(self._blocks) > 2 * MAX_PARAGRAPHS:
            raise too_many(self._path, "paragraphs", MAX_PARAGRAPHS)

    def _close(self, tags: Container[str], within: Container[str]) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag in tags:
                self._close_from(depth)
                return
            if self._open[depth].tag in within:
                return

    def _close_from(self, depth: int) -> None:
        closing = self._open[depth:]
        for at in range(len(self._open) - 1, depth - 1, -1) if self._version > 1 else ():
            self._end_inline(self._open[at], self._open[at - 1])
        if self._version > 1 and closing and closing[0].tag == "dt" and self._runs:
            self._runs[-1] = self._runs[-1]._replace(text=self._runs[-1].text.rstrip(": \r"))
            self._runs.append(_AFTER_TERM)
        elif self._runs and not BLOCK.isdisjoint([each.tag for each in closing]):
            self._flush()
        while len(self._open) > depth:
            element = self._open.pop()
            tag = element.tag
            # A browser opens these again in the next paragraph, until their own end tag comes.
            if tag in ("s", "strike") and len(self._open) > depth and self._version > 1:
                self._unclosed_strike = tag
            elif tag == "li":
                self._mark = ""
            elif tag in ("td", "th") and self._tables:
                self._blocks = self._tables[-1].outer
            elif tag == "table":
                grid = self._tables.pop()
                self._blocks = grid.outer
                self._blocks += blocks_of_table(*grid.finish(), self._path, self._version, grid.shades)
            elif element.countdown:
                for count, at in enumerate(reversed(element.countdown), 1):
                    mark = html_styles.item_mark(count, element.list_style)
                    self._blocks[at : at + 1] = (
                        replace(each, mark=mark) for each in self._blocks[at : at + 1]
                    )

    def _end_inline(self, element: _Element, parent: _Element) -> None:
        own = self._texts[element.start : element.start + 4]
        words = "".join(run.text for run in own).strip() if element.link or parent.boxes is not None else ""
        if element.link and own and all(run.shift > 0 for run in own) and _NOTE_MARK.fullmatch(words):
            self._end_raised_link(*element.link, own, words.strip("[]()"))
        if parent.boxes is not None:
            parent.boxes.append(words)
        if element.boxes and element.boxes[1:] and any(map(_VALUE.fullmatch, element.boxes)):
            if self._runs:
                self._add("", doubt=_ARRANGED)
            elif element.first_block < len(self._blocks):
                self._blocks[element.first_block] = doubted(self._blocks[element.first_block], _ARRANGED)
        if element.icon is not None and not own and not element.after.strip():
            self._add(element.icon, picture=True)
        if element.after:
            self._add(element.after)
        self._ended = len(self._texts) if own else self._ended
        if element.tag == "math" and element.math is not None:
            equation = Equation(element.math)
            self._add(equation.text, doubt="" if equation.exact else UNSURE_EQUATION)

    def _end_raised_link(self, href: str, own_id: str, runs: list[TextRun], mark: str) -> None:
        """Read a raised figure that links to something further down as the reference to a footnote."""
        id = href[1:]
        if href[0] != "#" or id not in self._ids or (id in self._seen and id not in self._notes):
            self._add("", doubt=_RAISED_LINK)
            return
        self._runs[-8:] = [each for each in self._runs[-8:] if not any(each is run for run in runs)]
        self._note_references.update(filter(None, [own_id]))
        self.refer_to_note(id, mark)


def read_html(text: str, path: Path, version: int) -> Document:
    reader = MarkupReader(text, path, version)
    if version > 1:
        reader.read(text, 1)
    else:
        reader.feed(text)
    return reader.finish()
