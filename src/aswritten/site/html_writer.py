"""Writes the nodes of a reference page as the website's HTML, which is leaner than Sphinx's own."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape
from typing import Any

from docutils import nodes
from docutils.nodes import Element, Node
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

_TAGS: dict[type[Element], str] = {
    nodes.paragraph: "p",
    nodes.container: "div",
    nodes.block_quote: "blockquote",
    nodes.bullet_list: "ul",
    nodes.enumerated_list: "ol",
    nodes.list_item: "li",
    nodes.definition_list: "dl",
    nodes.definition_list_item: "div",
    nodes.term: "dt",
    nodes.definition: "dd",
    nodes.table: "table",
    nodes.title: "caption",
    nodes.thead: "thead",
    nodes.row: "tr",
    nodes.entry: "td",
    nodes.reference: "a",
    nodes.inline: "span",
    nodes.strong: "strong",
    nodes.emphasis: "em",
    nodes.literal: "code",
    nodes.superscript: "sup",
    nodes.subscript: "sub",
}
"""The tags of nodes that name none themselves."""
_IN_A_LINE = {"a", "span", "b", "strong", "em", "u", "s", "code", "sup", "sub", "button", "select", "input"}
_VOID = {"input", "br"}


class HtmlWriter:
    def __init__(self, resolve: Callable[[str], str]) -> None:
        """`resolve` gives the URI of a link's address."""
        self._resolve = resolve
        self._out: list[str] = []

    def html(self, content: Iterable[Node]) -> str:
        self._out = []
        self._write(content)
        return "".join(self._out)

    def _write(self, children: Iterable[Node]) -> None:
        for node in children:
            if not isinstance(node, Element):
                self._out.append(escape(str(node), quote=False))
            elif isinstance(node, nodes.literal_block):
                self._out.append(_listing(node.rawsource, node.get("first_line", 1)))
            elif isinstance(node, nodes.raw):
                self._out.append(node.astext())
            elif isinstance(node, nodes.tgroup):
                self._write(each for each in node.children if not isinstance(each, nodes.colspec))
            elif isinstance(node, nodes.tbody):
                self._table_body(node.children)
            else:
                self._element(node)

    def _element(self, node: Element) -> None:
        known, out = node.attributes, self._out
        tag = known.get("tag") or _TAGS[type(node)]
        out.append(f"<{tag}")
        if known["classes"]:
            out.append(f' class="{escape(" ".join(known["classes"]))}"')
        if known["ids"]:
            out.append(f' id="{escape(known["ids"][0])}"')
        if tag == "a":
            out.append(f' href="{escape(self._resolve(known["address"]))}"')
        for name, value in known.get("html", {}).items():
            if value is not None and value is not False:
                out.append(f" {name}" if value is True else f' {name}="{escape(str(value))}"')
        out.append(">")
        if tag not in _VOID:
            self._write(node.children)
            out.append(f"</{tag}>" if tag in _IN_A_LINE else f"</{tag}>\n")

    def _table_body(self, rows: list[Any]) -> None:
        """A row that heads the rows below it starts a group of its own."""
        self._out.append("<tbody>")
        for position, row in enumerate(rows):
            if position and row.children and row[0].get("html", {}).get("scope") == "rowgroup":
                self._out.append("</tbody><tbody>")
            self._element(row)
        self._out.append("</tbody>")


@lru_cache(maxsize=4096)
def _listing(code: str, first_line: int) -> str:
    marked_up = highlight(code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    lines = "".join(
        f'<span class="line">{line}\n</span>' for line in marked_up.removesuffix("\n").split("\n")
    )
    counter = f"counter-reset: line {first_line - 1}"
    return f'<pre class="highlight lines" lang="en" dir="ltr" style="{counter}"><code>{lines}</code></pre>\n'
