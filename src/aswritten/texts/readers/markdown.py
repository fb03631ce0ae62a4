"""Reads Markdown by way of the HTML reader. What only looks like markup, as `2*3*4` does, stays as typed."""

import re
from html import escape
from pathlib import Path

from markdown_it.token import Token

from aswritten.runtime.garbage import uncollected
from aswritten.texts.blocks import Document, Doubt, describe_places
from aswritten.texts.list_marks import MODIFIER
from aswritten.texts.readers.html import MarkupReader
from aswritten.texts.readers.html_tags import known_tags
from aswritten.texts.readers.markdown_syntax import markdown_parser
from aswritten.texts.size_limits import MAX_NESTING, too_deep

_SIMPLE_FRONT_MATTER = re.compile(r"---\n(?:[a-z_-]+:.*\n(?:[ -] .*\n)*)+---\n")
_FRONT_MATTER = re.compile(
    r"""--- *\n(?:\#.*\n)* [\w"'-]+:.*\n (?:(?:[\w"'-]+:.*|[ \t\#-].*|)\n)*? (?:---|\.\.\.) *\n
      | \+\+\+ *\n (?:.*\n)*? \+\+\+ *\n""".replace(" *", "[ ]*"),
    re.VERBOSE,
)
_ANCHOR = re.compile(r"\s*\{\s*[#.][^{}]*\}$")
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")
_RAW_TAGS = ("script", "style", "title", "textarea", "select", "template")
_INCLUDED = "The text includes another file here, which is not read"
_SIGN_OR_BULLET = (
    "A `+` or `-` before a figure is a bullet in Markdown, and is dropped; for a sign, write `\\+` or `\\-`"
)
_SIGN_OR_QUOTE = (
    "A `>` before a figure starts a quotation in Markdown, and is dropped; for a sign, write `\\>`"
)
_NO_TABLE = (
    "Lines are typed in columns, but are no table in GitHub's Markdown, so they were read as a sentence"
)
_UNPAIRED_STRIKE = "A tag that strikes text is not closed in its own paragraph, so the text was kept"
_ROW = re.compile(r"(?m)^ *(?:\|.*\||\+[-=]{3}|\S.*?[^\s.!?:](?:\t| {3})[ \t]*\S)")
_INCLUDE = re.compile(r"(?m)^(?:[`:]{3,}\{(?:literal)?include\}|\{\{ ?#include |\{% ?include|--8<--|!\[\[)")


@uncollected()
def read_markdown(text: str, path: Path, version: int) -> Document:
    if deep := re.search(rf"\[(?:!?\[){{{MAX_NESTING}}}", text):
        raise too_deep(path, text.count("\n", 0, deep.start()) + 1)
    title, text = "", re.sub("[\xa0\u2007\u202f]", " ", text)
    if front := (_FRONT_MATTER if version > 1 else _SIMPLE_FRONT_MATTER).match(text):
        title = next(iter(re.findall(r"(?mi)^title ?[:=](.*)", front[0])), "").strip(" \"'")
        text = "\n" * front[0].count("\n") + text[front.end() :]
    included = [Doubt(_INCLUDED, at) for at, line in enumerate(text.split("\n"), 1) if _INCLUDE.match(line)]
    if version > 1 and ")=" in text:
        text = re.sub(r"(?m)^\(([\w.:-]+)\)= *\n(#{1,6} .*)", r"\n\2 {#\1}", text)
    if version > 1 and "[!" in text:
        text = re.sub(r"(?m)^> ?\[!([A-Z]+)\] *$", lambda alert: f"> **{alert[1].title()}:**", text)
    # Homebrewery's and Pandoc's fences only frame what is within them.
    text = re.sub(r"(?m)^(?::{3,}(?: ?[\w-]+| ?\{[^{}\n]*\})?|\\page|\\column|\[TOC\]|\(\S+\)=) *$", "", text)
    document = _Walk(text, path, version).document()
    document.title = title
    document.doubts += included
    keys = re.findall(r"""(?m)^["']?([\w-]+)["']? ?[:=]""", front[0]) if front else []
    if keys := [each for each in keys if each.lower() != "title"]:
        document.left_out.append(describe_places("front matter", "key", keys))
    return document


class _Walk:
    """Hands the parser's tokens to the HTML reader."""

    def __init__(self, text: str, path: Path, version: int) -> None:
        self._lines, self._version = text.split("\n"), version
        self._tokens = markdown_parser(version).parse(text)
        self._reader, self._known = MarkupReader(text, path, version), known_tags(version)
        self._items = _items_by_list(self._tokens) if version > 1 else {}

    def document(self) -> Document:
        reader, tokens = self._reader, self._tokens
        row, columns = "", 0
        for position, token in enumerate(tokens):
            reader.line = token.map[0] + 1 if token.map else reader.line
            if token.type == "inline":
                if self._version > 1 and "\n" in token.content and _ROW.findall(token.content)[1:]:
                    self._doubt(_NO_TABLE)
                self._inline(token.children or [], heading=tokens[position - 1].type == "heading_open")
            elif token.type in ("fence", "code_block"):
                argument = token.info.partition("}")[2] if token.info.startswith("{") else ""
                reader.feed(f"<p>{escape(argument)}</p>")
                reader.line = (reader.line or 1) + (token.type == "fence")
                reader.feed(f"<pre>{escape(token.content)}</pre>")
            elif token.type == "html_block":
                self._raw(token.content)
            elif token.type == "footnote_reference_open":
                reader.start_note(f"^{token.meta['label']}")
            elif token.type == "footnote_reference_close":
                reader.handle_endtag("aside")
            elif token.nesting > 0:
                is_row = token.tag == "tr" and token.map
                row, columns = (self._lines[token.map[0]], 0) if is_row and token.map else (row, columns + 1)
                reader.handle_starttag(token.tag, self._attributes(position))
            else:
                if token.tag == "tr":
                    # The parser drops the cells that a row has too many.
                    cells = row.lstrip("> \t").strip().removeprefix("|").removesuffix("|")
                    for cell in re.split(r"(?<!\\)\|", cells)[columns:]:
                        reader.feed(f"<td>{escape(cell)}</td>")
                reader.handle_endtag(token.tag)
        return reader.finish()

    def _attributes(self, position: int) -> list[tuple[str, str | None]]:
        token = self._tokens[position]
        line = self._lines[token.map[0]] if token.map else ""
        attributes: list[tuple[str, str | None]] = [(key, str(value)) for key, value in token.attrs.items()]
        if token.type == "heading_open" and (
            id := re.search(r"\{[^{}#]*#([^\s{}]+)", self._tokens[position + 1].content)
        ):
            attributes.append(("id", id[1]))
        if items := self._items.get(position):
            # A list that is typed `1. 1. 1.` counts by itself. Other numbers are meant as they stand.
            if token.info and (items[0].info != "1" or any(each.info != "1" for each in (*items[:2], token))):
                attributes.append(("value", token.info))
            figure = re.match(r"[>\s]*[-+] +([dDwW]?\d.*)", line)
            if figure and (token.markup == "+" or len(items) == 1 or MODIFIER.match(figure[1])):
                self._doubt(_SIGN_OR_BULLET)
        elif (
            token.type == "blockquote_open"
            and self._version > 1
            and re.match(r" *>(?:=| ?\d+\b(?![.)]))", line)
        ):
            self._doubt(_SIGN_OR_QUOTE)
        return attributes

    def _doubt(self, cause: str) -> None:
        self._reader.document.doubts.append(Doubt(cause, self._reader.line or 1))

    def _raw(self, markup: str) -> None:
        reader, first = self._reader, self._reader.line or 1
        markup = _TAG.sub(lambda tag: tag[0] if tag[1].lower() in self._known else escape(tag[0]), markup)
        if self._version > 1:
            reader.read(f"{markup}\n", first)
            reader.line = first
        else:
            for reader.line, line in enumerate(markup.split("\n"), first):
                reader.feed(f"{line}\n")
        reader.feed("<p></p>")

    def _inline(self, tokens: list[Token], *, heading: bool) -> None:
        reader, opened = self._reader, set[str]()
        closed = {
            found[1].lower()
            for each in tokens
            if each.content[:2] == "</" and (found := _TAG.match(each.content))
        }
        for token in tokens:
            if token.type == "html_inline":
                name = found[1].lower() if (found := _TAG.match(token.content)) else ""
                paired = (
                    name in opened
                    if token.content[:2] == "</"
                    else name in closed or name in ("br", "img", "wbr", "hr")
                )
                opened.add(name)
                # "<unit>" is a placeholder, and so is "<target>" or "<s>" that nothing closes.
                if not name or (
                    name in self._known and name not in _RAW_TAGS and (paired or "=" in token.content)
                ):
                    reader.feed(token.content)
                else:
                    reader.handle_data(token.content)
                    if self._version > 1 and (name in ("del", "strike") or token.content == "</s>"):
                        self._doubt(_UNPAIRED_STRIKE)
            elif token.type in ("softbreak", "hardbreak"):
                if token.type == "hardbreak":
                    reader.handle_starttag("br", [])
                reader.handle_data("\n")
            elif token.type == "image":
                reader.handle_starttag("img", [("alt", token.content)])
            elif token.type == "footnote_ref":
                reader.refer_to_note(f"^{token.meta['label']}")
            elif token.nesting > 0:
                reader.handle_starttag(token.tag, [("href", str(token.attrs.get("href", "")))])
            elif token.nesting < 0:
                reader.handle_endtag(token.tag)
            elif token is tokens[-1] and token.type == "text":
                reader.handle_data(
                    (_ANCHOR.sub("", token.content) if heading else token.content).removesuffix("\\")
                )
            else:
                reader.handle_data(token.content)


def _items_by_list(tokens: list[Token]) -> dict[int, list[Token]]:
    """Return, for the position of each item, all the items of its list."""
    lists: dict[int, list[Token]] = {}
    found = {}
    for position, token in enumerate(tokens):
        if token.type in ("ordered_list_open", "bullet_list_open"):
            lists[token.level + 1] = []
        elif token.type == "list_item_open":
            lists[token.level].append(token)
            found[position] = lists[token.level]
    return found
