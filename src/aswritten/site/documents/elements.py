"""Makes standard docutils nodes. Each also carries the tag and attributes that it has on the website.

A string always becomes a text node, so no markup in it can take effect in any output.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

from docutils import nodes
from docutils.nodes import Element, Node

Content: TypeAlias = Node | str | bool | Iterable["Content"] | None
"""None, booleans and empty collections stand for nothing, so that `condition and el(...)` is content."""

E = TypeVar("E", bound=Element)

_KINDS: dict[str, type[Element]] = {
    "p": nodes.paragraph,
    "ul": nodes.bullet_list,
    "ol": nodes.enumerated_list,
    "li": nodes.list_item,
    "dl": nodes.definition_list,
    "dt": nodes.term,
    "dd": nodes.definition,
    "blockquote": nodes.block_quote,
    "code": nodes.literal,
    "em": nodes.emphasis,
    "sup": nodes.superscript,
    **dict.fromkeys(("b", "strong"), nodes.strong),
    **dict.fromkeys(("span", "u"), nodes.inline),
    **dict.fromkeys(("th", "td"), nodes.entry),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "summary"), nodes.rubric),
    **dict.fromkeys(("div", "article", "section", "header", "details"), nodes.container),
}


class Control(Element):
    """A part of the website that has no meaning on paper, such as a form, a button or navigation."""


def el(selector: str, *children: Content, id: str | None = None, **attributes: object) -> Element:
    """Makes a node, as in el("p.notice", "text", role="status"). A tag with no docutils twin is a Control."""
    tag, *classes = selector.split(".")
    node = fill(_KINDS.get(tag, Control)(), children)
    node.attributes.update(tag=tag, classes=[each for each in classes if each], ids=[id] if id else [])
    if attributes:
        node["html"] = {name.replace("_", "-"): value for name, value in attributes.items()}
    if tag[0] == "h" and tag[1:].isdigit():
        node["heading-level"] = int(tag[1:])
    return node


def fill(node: E, content: Content) -> E:
    for child in flat(content):
        child.parent = node
        node.children.append(child)
    return node


def flat(content: Content) -> list[Node]:
    found: list[Node] = []
    _collect((content,), found)
    return found


def _collect(contents: Iterable[Content], found: list[Node]) -> None:
    for each in contents:
        if isinstance(each, Node):
            found.append(each)
        elif not each or each is True:
            continue
        elif isinstance(each, str):
            found.append(nodes.Text(each))
        else:
            _collect(each, found)


def joined(separator: str, items: Iterable[Content]) -> list[Content]:
    parts: list[Content] = [part for item in items if item for part in (separator, item)]
    return parts[1:]


def screen_only(node: E) -> E:
    node["screen-only"] = True
    return node


def link(address: str, *children: Content, classes: Sequence[str] = (), **attributes: object) -> Element:
    """Links to an address in the reference, given from the language's folder or as "#anchor"."""
    node = fill(nodes.reference(address=address, classes=list(classes)), children)
    if attributes:
        node["html"] = {name.replace("_", "-"): value for name, value in attributes.items()}
    return node


def fold(
    selector: str,
    summary: Content,
    *children: Content,
    level: int = 0,
    open: bool = False,
    id: str | None = None,
) -> Element:
    """Makes a part that the reader can open. With a `level`, its summary is a heading on paper."""
    title = el("summary", summary)
    if level:
        title["heading-level"] = level
    return el(selector, title, children, id=id, open=open)


def definitions(selector: str, pairs: Iterable[tuple[Content, Content]]) -> Element | None:
    items = [
        fill(nodes.definition_list_item(), (el("dt", term), el("dd", meaning))) for term, meaning in pairs
    ]
    return el(selector, items) if items else None


def code_block(code: str, first_line: int) -> Element:
    return nodes.literal_block(code, code, language="python", force=True, first_line=first_line)


def table(
    head: Sequence[Content], body: Iterable[Content], *, classes: Sequence[str] = (), caption: str = ""
) -> Element:
    """Makes a table from rows of el("th") and el("td") cells, which may have `colspan` and `rowspan`."""
    head_rows: list[Any] = [fill(nodes.row(), cells) for cells in head]
    body_rows: list[Any] = [fill(nodes.row(), cells) for cells in body]
    for cell in (cell for row in head_rows + body_rows for cell in row):
        for span, more in (("colspan", "morecols"), ("rowspan", "morerows")):
            if (size := cell.get("html", {}).get(span) or 1) > 1:
                cell[more] = size - 1
    width = max(
        (sum(1 + cell.get("morecols", 0) for cell in row) for row in head_rows + body_rows), default=0
    )
    parts = (
        [nodes.colspec(colwidth=1) for _ in range(width)],
        head_rows and fill(nodes.thead(), head_rows),
        fill(nodes.tbody(), body_rows),
    )
    title = caption and nodes.title("", caption)
    return fill(nodes.table(classes=list(classes)), (title, fill(nodes.tgroup(cols=width), parts)))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
