"""Reads HTML, and what Markdown is turned into. Nothing that a page links to is ever fetched."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from aswritten.problems import Place, refusal
from aswritten.texts.blocks import Block, Document
from aswritten.texts.readers.styled import Row, TextRun, blocks_of_runs, blocks_of_table, describe_struck
from aswritten.texts.size_limits import MAX_NESTING, MAX_PARAGRAPHS, too_deep, too_many


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_VOID = _tags("area base br col colgroup embed hr img input link meta param source track wbr")
_BLOCK = _tags(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 head header hgroup html legend li main menu nav ol p pre section
    summary table tbody td tfoot th thead tr ul"""
)
_UNSEEN = _tags("script style template title nav select svg iframe noscript")
_STRUCK = _tags("del s strike")
_INLINE = _tags("a abbr b big cite code em font i ins kbd mark q samp small span strong sub sup tt u var")
KNOWN_TAGS = _VOID | _BLOCK | _UNSEEN | _STRUCK | _INLINE
# Opening one of these closes its like, as far out as the nearest container.
_IMPLIED_ENDS = {
    "li": (("li",), ("ul", "ol", "menu", "table")),
    "dt": (("dt", "dd"), ("dl", "table")),
    "dd": (("dt", "dd"), ("dl", "table")),
    "td": (("td", "th"), ("table",)),
    "th": (("td", "th"), ("table",)),
    "tr": (("tr", "caption"), ("table",)),
    "body": (("head",), ()),
    "a": (("a",), tuple(_BLOCK)),
}
_HEADING_CLASS = re.compile(
    r"(?i)(?:^|[\s_-]|mso)(?:(sub)?head(?:ing|er|line)?|überschrift|titre)(?:[-_ ]?([1-6]))?(?![a-z])"
)
_LOWEST_LEVEL = 7
_WIDEST_CELL = 50


@dataclass
class _Element:
    """An open tag, with what it passes on to its content."""

    tag: str
    line: int = 1
    level: int = 0
    unseen: bool = False
    pre: bool = False
    style: TextRun = field(default_factory=lambda: TextRun(""))
    count: int | None = None
    """The number of the next item, if this is a numbered list."""


@dataclass
class _Table:
    outer: list[Block]
    rows: list[Row] = field(default_factory=list)
    spanned: dict[int, int] = field(default_factory=dict)
    """The last row of each column that a cell with `rowspan` occupies."""


class MarkupReader(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.line: int | None = None
        """The current line, if the caller knows it better than the parser does."""
        self._path = path
        self._document = Document()
        self._blocks = self._document.blocks
        self._open = [_Element("")]
        self._tables: list[_Table] = []
        self._runs: list[TextRun] = []
        self._mark = ""
        self._struck: list[int] = []
        self._navigation = False

    def finish(self) -> Document:
        self.close()
        if unclosed := next((each for each in self._open if each.unseen and each.tag in _UNSEEN), None):
            cause = f"<{unclosed.tag}> is never closed, which would hide the rest of the text."
            raise refusal(
                cause,
                f"Close it with </{unclosed.tag}>, or write &lt; for its <.",
                Place(self._path, unclosed.line),
            )
        self._close_from(1)
        self._flush()
        self._document.title = " ".join(self._document.title.split())
        self._document.left_out += describe_struck(self._struck) + ["the page's menus"] * self._navigation
        return self._document

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Word writes `<![if …]>`; the parser's own method raises on other such marks.
        return self.parse_bogus_comment(i)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if tag in _BLOCK or tag == "hr":
            self._close(("p", "h1", "h2", "h3", "h4", "h5", "h6"), ("td", "th", "li", "div", "table"))
            self._flush()
        if tag in _IMPLIED_ENDS:
            self._close(*_IMPLIED_ENDS[tag])
        if tag == "br":
            self._add("\n", broken=True)
        elif tag == "img":
            self._add(attributes.get("alt", ""), picture=True)
        if tag in _VOID:
            return
        # Old pages open <font> in every line and never close it.
        if tag == "font" == self._open[-1].tag:
            return
        if len(self._open) > MAX_NESTING:
            raise too_deep(self._path, self._here())
        self._open.append(self._element(tag, attributes))
        self._navigation |= tag == "nav"
        if tag == "li":
            self._mark = self._item_mark(attributes.get("value", ""))
        elif tag == "table":
            self._tables.append(_Table(self._blocks))
        elif tag in ("tr", "td", "th") and self._tables:
            self._start_cell(tag, attributes)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in _VOID:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._close((tag,), ("table",) if tag in _BLOCK or tag in _UNSEEN else tuple(_BLOCK))

    def handle_data(self, data: str) -> None:
        if self._open[-1].tag == "title" and not any(each.tag == "svg" for each in self._open):
            self._document.title += data
        pre = self._open[-1].pre
        self._add(data.replace("\n", "\n\r") if pre else data, broken=pre)

    def _here(self) -> int:
        return self.line or self.getpos()[0]

    def _element(self, tag: str, attributes: dict[str, str]) -> _Element:
        parent = self._open[-1]
        css, classes = attributes.get("style", "").replace(" ", "").lower(), attributes.get("class", "")
        level = parent.level
        if re.fullmatch("h[1-6]", tag):
            level = int(tag[1])
        elif tag == "p" and (named := _HEADING_CLASS.search(classes)):
            level = int(named[2] or _LOWEST_LEVEL)
        style = parent.style
        return _Element(
            tag,
            self._here(),
            level,
            unseen=parent.unseen or tag in _UNSEEN or "headerlink" in classes,
            pre=parent.pre or tag == "pre",
            style=TextRun(
                "",
                bold=style.bold or tag in ("b", "strong") or "font-weight:bold" in css,
                shift=style.shift or (tag == "sup" or "vertical-align:super" in css) - (tag == "sub"),
                struck=style.struck or tag in _STRUCK or "line-through" in css,
                linked=style.linked or attributes.get("href", "").startswith("#"),
            ),
            count=_whole(attributes.get("start", ""), 1) if tag == "ol" else None,
        )

    def _item_mark(self, value: str) -> str:
        holder = self._open[-2]
        if holder.count is None:
            return "•"
        holder.count = _whole(value, holder.count) + 1
        return f"{holder.count - 1}."

    def _start_cell(self, tag: str, attributes: dict[str, str]) -> None:
        rows, spanned = self._tables[-1].rows, self._tables[-1].spanned
        if tag == "tr" or not rows:
            rows.append([])
        if tag != "tr":
            self._blocks = []
            while spanned.get(len(rows[-1]), 0) >= len(rows):
                rows[-1].append([])
            across, down = (_whole(attributes.get(each, ""), 1) for each in ("colspan", "rowspan"))
            first = len(rows[-1])
            rows[-1] += [self._blocks] + [[]] * (min(across, _WIDEST_CELL) - 1)
            if down > 1 and first < _WIDEST_CELL:
                spanned |= dict.fromkeys(range(first, len(rows[-1])), len(rows) + down - 1)
        if len(rows) > MAX_PARAGRAPHS:
            raise too_many(self._path, "rows in a table", MAX_PARAGRAPHS)

    def _add(self, text: str, *, broken: bool = False, picture: bool = False) -> None:
        element = self._open[-1]
        if element.unseen or not (self._runs or text.strip()):
            return
        style = element.style
        line = self._here() + text.count("\n", 0, len(text) - len(text.lstrip())) * (self.line is None)
        if style.struck and text.strip():
            self._struck.append(line)
        elif not style.struck:
            # Only a <br> or <pre> can make an empty line, which ends a paragraph.
            text = text if broken else re.sub(r"\s+", lambda gap: "\r" if "\n" in gap[0] else " ", text)
            self._runs.append(TextRun(text, line, style.bold, style.shift, False, style.linked, picture))

    def _flush(self) -> None:
        if blocks := blocks_of_runs(self._runs, self._open[-1].level, self._mark):
            self._blocks += blocks
            self._mark = ""
        self._runs = []
        if len(self._blocks) > 2 * MAX_PARAGRAPHS:
            raise too_many(self._path, "paragraphs", MAX_PARAGRAPHS)

    def _close(self, tags: tuple[str, ...], within: tuple[str, ...]) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag in tags:
                self._close_from(depth)
                return
            if self._open[depth].tag in within:
                return

    def _close_from(self, depth: int) -> None:
        if any(each.tag in _BLOCK for each in self._open[depth:]):
            self._flush()
        while len(self._open) > depth:
            tag = self._open.pop().tag
            if tag == "li":
                self._mark = ""
            elif tag in ("td", "th") and self._tables:
                self._blocks = self._tables[-1].outer
            elif tag == "table":
                table = self._tables.pop()
                self._blocks = table.outer
                self._blocks += blocks_of_table(table.rows)


def _whole(text: str, otherwise: int) -> int:
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else otherwise


def read_html(text: str, path: Path) -> Document:
    reader = MarkupReader(path)
    reader.feed(text)
    return reader.finish()
