"""Reads Markdown by way of the HTML reader. What only looks like markup, as `2*3*4` does, stays as typed."""

import re
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from aswritten.texts.blocks import Document
from aswritten.texts.readers.html import KNOWN_TAGS, MarkupReader
from aswritten.texts.size_limits import MAX_NESTING, too_deep

_FRONT_MATTER = re.compile(r"---\n(?:[a-z_-]+:.*\n(?:[ -] .*\n)*)+---\n")
_ANCHOR = re.compile(r"\s*\{\s*[#.][^{}]*\}$")
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")
_OPERATOR = re.compile(r"(?:(?<=[^\W_])|(?<=\)))(?:\*(?=[^\W_]|\()|\*\*(?=\d))")
_RAW_TAGS = ("script", "style", "title", "textarea", "select", "template")


def read_markdown(text: str, path: Path) -> Document:
    if deep := re.search(rf"(?:!?\[){{{MAX_NESTING + 1}}}", text):
        raise too_deep(path, text.count("\n", 0, deep.start()) + 1)
    title, text = "", re.sub("[\xa0\u2007\u202f]", " ", text)
    if front := _FRONT_MATTER.match(text):
        title = next(iter(re.findall(r"(?m)^title:(.*)", front[0])), "").strip(" \"'")
        text = "\n" * front[0].count("\n") + text[front.end() :]
    # Homebrewery's and Pandoc's fences only frame what is within them.
    text = re.sub(r"(?m)^(?::{3,}(?: ?[\w-]+| ?\{[^{}\n]*\})?|\\page|\\column|\[TOC\]|\(\S+\)=) *$", "", text)
    lines = text.split("\n")
    parser, reader = _parser(), MarkupReader(path)
    tokens = parser.parse(text)
    row, columns = "", 0
    for position, token in enumerate(tokens):
        reader.line = token.map[0] + 1 if token.map else reader.line
        if token.type == "inline":
            _inline(token.children or [], reader, heading=tokens[position - 1].type == "heading_open")
        elif token.type in ("fence", "code_block"):
            argument = token.info.partition("}")[2] if token.info.startswith("{") else ""
            reader.feed(f"<p>{escape(argument)}</p>")
            reader.line = (reader.line or 1) + (token.type == "fence")
            reader.feed(f"<pre>{escape(token.content)}</pre>")
        elif token.type == "html_block":
            _raw(token.content, reader)
        elif token.nesting > 0:
            row, columns = (lines[token.map[0]], 0) if token.tag == "tr" and token.map else (row, columns + 1)
            reader.handle_starttag(token.tag, [(key, str(value)) for key, value in token.attrs.items()])
        else:
            if token.tag == "tr":
                # The parser drops the cells that a row has too many.
                for cell in re.split(
                    r"(?<!\\)\|", row.lstrip("> \t").strip().removeprefix("|").removesuffix("|")
                )[columns:]:
                    reader.feed(f"<td>{escape(cell)}</td>")
            reader.handle_endtag(token.tag)
    document = reader.finish()
    document.title = title
    return document


def _raw(markup: str, reader: MarkupReader) -> None:
    first = reader.line or 1
    for offset, line in enumerate(markup.split("\n")):
        reader.line = first + offset
        reader.feed(
            _TAG.sub(lambda tag: tag[0] if tag[1].lower() in KNOWN_TAGS else escape(tag[0]), line) + "\n"
        )
    reader.feed("<p></p>")


def _inline(tokens: list[Token], reader: MarkupReader, *, heading: bool) -> None:
    opened: set[str] = set()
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
                name in KNOWN_TAGS and name not in _RAW_TAGS and (paired or "=" in token.content)
            ):
                reader.feed(token.content)
            else:
                reader.handle_data(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            if token.type == "hardbreak":
                reader.handle_starttag("br", [])
            reader.handle_data("\n")
        elif token.type == "image":
            reader.handle_starttag("img", [("alt", token.content)])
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


def _parser() -> MarkdownIt:
    # The parser silently drops what nests deeper than its limit, so the reader's own must be met first.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("emphasis", "times", _times)
    parser.block.ruler.at("reference", _link_target)
    return parser


def _times(state: StateInline, silent: bool) -> bool:
    """Keep the stars of `2*3` and `2**3` as text, instead of reading them as emphasis."""
    stars = _OPERATOR.match(state.src, state.pos)
    if not stars or (stars[0] == "**" and any(each.open for each in state.delimiters[-2:])):
        return False
    state.pending += "" if silent else stars[0]
    state.pos = stars.end()
    return True


def _link_target(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Accept a link definition only if it has an address, so that `[Range]: 12` stays text."""
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    return bool(re.match(r"\[[^^\]][^\]]*\]:\s*<?(?:#|\S*[/.][A-Za-z/]|<>)", line)) and reference(
        state, start, end, silent
    )
