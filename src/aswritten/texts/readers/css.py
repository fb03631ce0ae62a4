"""Applies a page's own style sheets, as far as they bear on what its text means."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from aswritten.texts.blocks import Doubt
from aswritten.texts.readers.html_styles import LINKED_STYLES

_STYLE = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<style\b(?P<attributes>[^<>]*)>(?P<css>.*?)(?:</style|\Z)")
_SHORTHANDS = {
    "text-decoration-line": "text-decoration",
    "list-style": "list-style-type",
    "background-color": "background",
    **dict.fromkeys(("mask", "mask-image", "-webkit-mask", "-webkit-mask-image"), "background-image"),
}
_PROPERTIES = frozenset(
    """background background-image bottom color content display float font font-family font-size font-style
    font-variant-position font-weight list-style-type margin margin-left margin-right mso-hide opacity
    padding padding-left padding-right position text-decoration top vertical-align visibility""".split()  # noqa: SIM905
)
# The page is read as a stream, so these would need elements that have not come yet, or are gone.
_OUT_OF_REACH = re.compile(r":(?:nth-)?(?:last|only)-|-of-type|:empty|:has\(|~(?!=)")
_CHANGES_WORDS = re.compile(r"line-through|^(?:none|hidden|super|sub)$")
_WATCHED = ("display", "text-decoration", "vertical-align", "visibility")
_FOR_SCREENS = re.compile(r"(?i)(?:^|,)\s*(?:only\s+)?(?:all|screen|)\s*(?:,|$)")
_MOST_ALIKE = 200
_NOT_APPLIED = "A style that strikes, hides or raises text has a selector that is not applied"

Declarations = dict[str, tuple[bool, str]]
"""Each property's value, after whether it is `!important`."""


def declarations(css: Any) -> Declarations:
    found: Declarations = {}
    for each in tinycss2.parse_blocks_contents(css, skip_comments=True, skip_whitespace=True):
        name = _SHORTHANDS.get(each.lower_name, each.lower_name) if each.type == "declaration" else ""
        if name in _PROPERTIES and each.important >= found.get(name, (False,))[0]:
            value = tinycss2.serialize(each.value).strip()
            found[name] = (each.important, value if name == "content" else value.lower())
    return found


def for_screens(media: str) -> bool:
    return bool(_FOR_SCREENS.search(media))


class Stylesheet:
    def __init__(self, page: str) -> None:
        self.doubts: list[Doubt] = []
        self._matcher = cssselect2.Matcher()
        self._tried: Counter[str | None] = Counter()
        self._inline: dict[str, Declarations] = {}
        self._last_child: dict[int, Any] = {}
        line, cursor = 1, 0
        for found in _STYLE.finditer(page):
            line, cursor = line + page.count("\n", cursor, found.start()), found.start()
            media = re.search(r"""(?i)media\s*=\s*["']?([^"']*)""", found["attributes"] or "")
            if found["css"] and for_screens(media[1] if media else ""):
                self._add(found["css"], line)

    def _add(self, css: str, line: int) -> None:
        rules = tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True)
        for rule in self._rules(rules, line):
            if not (declared := declarations(rule.content)):
                continue
            parts = groupby(rule.prelude, lambda token: token == ",")
            selectors = [tinycss2.serialize(tokens) for is_comma, tokens in parts if not is_comma]
            applied = [self._add_selector(each, declared) for each in selectors]
            watched = (declared[name][1] for name in declared.keys() & _WATCHED)
            if not all(applied) and any(map(_CHANGES_WORDS.search, watched)):
                self.doubts.append(Doubt(_NOT_APPLIED, line + rule.source_line - 1))

    def _add_selector(self, selector: str, declared: Declarations) -> bool:
        """Return whether the selector will be applied as a browser applies it."""
        if _OUT_OF_REACH.search(selector):
            return False
        try:
            (compiled,) = cssselect2.compile_selector_list(selector)
        except (cssselect2.SelectorError, ValueError, OverflowError):
            return True
        # Each of these is tried on every element of its id, class or tag.
        self._tried[key := compiled.id or compiled.class_name or compiled.local_name] += 1
        if self._tried[key] <= _MOST_ALIKE:
            self._matcher.add_selector(compiled, declared)
        return self._tried[key] <= _MOST_ALIKE

    def _rules(self, rules: list[Any], line: int) -> Iterator[Any]:
        for rule in rules:
            if rule.type == "qualified-rule":
                yield rule
            elif rule.type == "at-rule" and rule.lower_at_keyword == "import":
                self.doubts.append(Doubt(LINKED_STYLES, line + rule.source_line - 1))
            elif (
                rule.type == "at-rule"
                and rule.content
                and (
                    rule.lower_at_keyword in ("layer", "supports")
                    or (rule.lower_at_keyword == "media" and for_screens(tinycss2.serialize(rule.prelude)))
                )
            ):
                yield from self._rules(tinycss2.parse_rule_list(rule.content, True, True), line)

    def enter(self, tag: str, attributes: Mapping[str, str], parent: Any, depth: int) -> Any:
        """Return what selectors see of a new element, which is the `parent` of those within it."""
        if not self._matcher.order:
            return None
        previous = self._last_child.get(depth)
        previous = previous if previous is not None and previous.parent is parent else None
        index = 0 if previous is None else previous.index + 1
        node = cssselect2.ElementWrapper(Element(tag, dict(attributes)), parent, index, previous, True)
        self._last_child[depth] = node
        return node

    def cascade(self, node: Any, inline: str) -> dict[str, str]:
        """Return an element's own properties. Generated text is under `before` and `after`."""
        found: Declarations = {}
        matches = self._matcher.match(node) if node is not None else []
        if inline and inline not in self._inline:
            self._inline[inline] = declarations(inline)
        for *_, pseudo, declared in (*matches, (None, self._inline.get(inline, {}))):
            for name, value in declared.items():
                is_picture = name.startswith("background") and "url(" in value[1]
                key = name if not pseudo or is_picture else pseudo if name == "content" else None
                if key and value[0] >= found.get(key, (False,))[0]:
                    found[key] = value
        return {name: value for name, (_, value) in found.items()}
