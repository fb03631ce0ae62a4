"""Turns a page's nodes into a tree that any docutils writer can take: LaTeX, ePub, plain text."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from docutils import nodes
from docutils.nodes import Element, Node

from aswritten.site.documents.elements import Content, Control, fill, flat

_HOLDS_BLOCKS = (nodes.container, nodes.list_item, nodes.entry, nodes.definition, nodes.block_quote)
_WIDEST_COLUMN = 36
_STRESSED = {"kind", "badge"}


def on_paper(content: Content) -> list[Node]:
    """Drops what is for the screen only and the page's own title, and makes sections of the other headings.

    The given nodes are used up. A node in another language than the page's keeps that in "lang".
    """
    top = nodes.section()
    opened: list[tuple[int, Element]] = [(1, top)]
    for node in _in_blocks(_converted(flat(content))):
        if isinstance(node, nodes.rubric) and (level := node.get("heading-level")):
            while opened[-1][0] >= level:
                opened.pop()
            section = fill(nodes.section(ids=node["ids"]), fill(nodes.title(), node.children))
            fill(opened[-1][1], section)
            opened.append((level, section))
        else:
            fill(opened[-1][1], node)
    return top.children


def _converted(children: Iterable[Node]) -> list[Node]:
    return [each for child in children for each in _convert(child)]


def _convert(node: Node) -> list[Node]:
    if not isinstance(node, Element):
        return [node]
    tag, html = node.attributes.pop("tag", None), node.attributes.pop("html", {})
    if isinstance(node, Control) or node.get("screen-only") or html.get("hidden") or tag == "h1":
        return []
    if html.get("lang"):
        node["lang"] = html["lang"]
    children, node.children = _converted(node.children), []
    if isinstance(node, _HOLDS_BLOCKS):
        children = list(_in_blocks(children))
    elif _STRESSED.intersection(node["classes"]):
        children = [fill(nodes.strong(), children)]
    if isinstance(node, nodes.tgroup):
        _size_columns(fill(node, children))
        return [node]
    if isinstance(node, nodes.container):
        # A section cannot stand inside a container.
        if headings := [each for each in children if isinstance(each, Element) and "heading-level" in each]:
            headings[0]["ids"] += node["ids"]
            return children
        if not node["ids"] and not (children and node["classes"]):
            return children
    elif not children and isinstance(node, nodes.paragraph | nodes.bullet_list | nodes.enumerated_list):
        return []
    return [fill(node, children)]


def _size_columns(table: nodes.tgroup) -> None:
    """The text writer takes a column's width for a number of letters."""
    rows = [row for row in table.findall(nodes.row) if len(row) == table["cols"]]
    for at, column in enumerate(table.findall(nodes.colspec)):
        column["colwidth"] = min(_WIDEST_COLUMN, max([1, *(len(row[at].astext()) + 4 for row in rows)]))


def _in_blocks(children: Iterable[Node]) -> Iterator[Node]:
    for loose, run in groupby(children, _is_inline):
        if not loose:
            yield from run
        elif (paragraph := fill(nodes.paragraph(), list(run))).astext().strip():
            yield paragraph


def _is_inline(node: Node) -> bool:
    return isinstance(node, nodes.Text | nodes.Inline)
