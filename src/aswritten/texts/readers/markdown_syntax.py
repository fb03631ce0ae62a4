"""Sets up the parser: CommonMark with GitHub's extensions, less what would swallow a rule's signs."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.rules_core import StateCore, inline, text_join
from markdown_it.rules_inline import StateInline, emphasis
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from aswritten.texts.size_limits import MAX_NESTING

_OPERATOR = re.compile(r"(?:(?<=[^\W_])|(?<=\)))(?:\*(?=[^\W_]|\()|\*\*(?=\d))")
_RANGE = re.compile(r"(?<=[^\W_])~(?=\d)")
_EAST_ASIAN = re.compile("[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]")


def markdown_parser(version: int) -> MarkdownIt:
    # The parser silently drops what nests deeper than its limit, so the reader's own must be met first.
    options = {"maxNesting": MAX_NESTING + 10, "strikethrough_single_tilde": version > 1}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.inline.ruler.before("emphasis", "times", _times)
    parser.disable("text_join").core.ruler.at("inline", _inlines)
    parser.block.ruler.at("reference", _link_target)
    if version > 1:
        parser.inline.ruler.before("strikethrough", "range", _range)
        parser.inline.ruler.before("times", "east_asian", _east_asian_emphasis)
        parser.use(footnote_plugin, inline=False, move_to_end=False).use(deflist_plugin)
    return parser


def _inlines(state: StateCore) -> None:
    """Parse equal paragraphs once, since stat blocks repeat most of their lines. They share their tokens."""
    tokens = [each for each in state.tokens if each.type == "inline"]
    distinct = {each.content: each for each in tokens}
    for rule in (inline, text_join):
        rule(StateCore(state.src, state.md, state.env, list(distinct.values())))
    for each in tokens:
        each.children = distinct[each.content].children


def _times(state: StateInline, silent: bool) -> bool:
    """Keep the stars of `2*3` and `2**3` as text, instead of reading them as emphasis."""
    stars = _OPERATOR.match(state.src, state.pos)
    if not stars or (stars[0] == "**" and any(each.open for each in state.delimiters[-2:])):
        return False
    state.pending += "" if silent else stars[0]
    state.pos = stars.end()
    return True


def _range(state: StateInline, silent: bool) -> bool:
    """Keep the tilde of `1~3` as text, unless it closes one, or two ranges would strike what lies between."""
    if not _RANGE.match(state.src, state.pos):
        return False
    if any(each.marker == ord("~") and each.open and not each.close for each in state.delimiters[-1:]):
        return False
    state.pending += "" if silent else "~"
    state.pos += 1
    return True


def _east_asian_emphasis(state: StateInline, silent: bool) -> bool:
    """Let stars beside Chinese, Japanese or Korean mark emphasis. CommonMark expects spaces between words."""
    if silent or state.src[state.pos] != "*" or state.src.isascii():
        return False
    start, stop = state.pos, state.pos + state.scanDelims(state.pos, True).length
    before, after = state.src[start - 1 : start] or " ", state.src[stop : stop + 1] or " "
    if not _EAST_ASIAN.search(before + after) or (stop - start == 1 and after.isdigit()):
        return False
    emphasis.tokenize(state, silent)
    for each in state.delimiters[start - stop :]:
        each.open, each.close = not after.isspace(), not before.isspace()
    return True


def _link_target(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Accept a link definition only if it has an address, so that `[Range]: 12` stays text."""
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    return bool(re.match(r"\[[^^\]][^\]]*\]:\s*<?(?:#|\S*[/.][A-Za-z/]|<>)", line)) and reference(
        state, start, end, silent
    )
